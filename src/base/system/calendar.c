/* The conversions of strptime() that musl lacks, and that macOS applies to local time. */
#include "base/system/calendar.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_FORMAT = 256 };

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

static const char *read_fields(const char *text, const char *format, struct tm *parts) {
    const char *own = strchr(format, '%');
    while (own && own[1] && !strchr("FZz", own[1]))
        own = strchr(own + 2, '%');
    char before[LONGEST_FORMAT];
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
    return text ? read_fields(text, own + 2, parts) : NULL;
}

/* The day of the year, from 0, that a week's number (%U or %W at `week`) and a weekday name. */
static int day_from_week(const char *text, const char *format, const char *week,
                         const struct tm *parts) {
    char before[LONGEST_FORMAT] = {0};
    memcpy(before, format, (size_t)(week - format) % sizeof before);
    const char *number = read_fields(text, before, &(struct tm){0});
    if (!number)
        return 0;
    number += strspn(number, SPACES);
    int weeks = two_digits(number) < 0 ? *number - '0' : two_digits(number);
    int first_weekday = week[1] == 'W';
    struct tm new_year = {.tm_year = parts->tm_year, .tm_mday = 1};
    timegm(&new_year);
    return (7 + first_weekday - new_year.tm_wday) % 7 + 7 * (weeks - 1) +
           (7 + parts->tm_wday - first_weekday) % 7;
}

const char *rx_strptime(const char *text, const char *format, struct tm *parts) {
    int month = parts->tm_mon, day = parts->tm_mday;
    const char *rest = read_fields(text, format, parts);
    if (!rest || parts->tm_mon != month || parts->tm_mday != day)
        return rest;
    /* musl reads days of the year and weeks, but works out no date from them. */
    const char *week = strstr(format, strstr(format, "%W") ? "%W" : "%U");
    bool has_day_of_year = strstr(format, "%j");
    if (week || has_day_of_year) {
        struct tm date = {.tm_year = parts->tm_year};
        date.tm_mday =
            1 + (has_day_of_year ? parts->tm_yday : day_from_week(text, format, week, parts));
        timegm(&date);
        parts->tm_year = date.tm_year;
        parts->tm_mon = date.tm_mon;
        parts->tm_mday = date.tm_mday;
    }
    return rest;
}
