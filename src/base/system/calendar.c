/* The conversions of strptime() that musl lacks, and that macOS applies to local time. */
#include "base/system/calendar.h"

#include <ctype.h>
#include <string.h>

static const char SPACES[] = " \t\n\v\f\r";

static int two_digits(const char *text) {
    return isdigit((unsigned char)text[0]) && isdigit((unsigned char)text[1])
               ? 10 * (text[0] - '0') + text[1] - '0'
               : -1;
}

static const char *read_offset(const char *text, struct tm *parts) {
    parts->tm_gmtoff = 0;
    if (*text == 'Z')
        return text + 1;
    int hours = *text == '+' || *text == '-' ? two_digits(text + 1) : -1;
    if (hours < 0)
        return NULL;
    const char *rest = text + 3 + (text[3] == ':');
    int minutes = two_digits(rest);
    parts->tm_gmtoff = (*text == '-' ? -60L : 60L) * (60 * hours + (minutes < 0 ? 0 : minutes));
    return minutes < 0 ? text + 3 : minutes < 60 ? rest + 2 : NULL;
}

const char *rx_strptime(const char *text, const char *format, struct tm *parts) {
    const char *own = strchr(format, '%');
    while (own && own[1] && !strchr("FZz", own[1]))
        own = strchr(own + 2, '%');
    char before[256];
    if (!own || !own[1] || own - format >= (long)sizeof before)
        return strptime(text, format, parts);
    memcpy(before, format, (size_t)(own - format));
    before[own - format] = '\0';
    if (!(text = strptime(text, before, parts)))
        return NULL;
    text += strspn(text, SPACES);
    if (own[1] == 'F')
        text = strptime(text, "%Y-%m-%d", parts);
    else
        text = own[1] == 'z' ? read_offset(text, parts) : text + strcspn(text, SPACES);
    return text ? rx_strptime(text, own + 2, parts) : NULL;
}
