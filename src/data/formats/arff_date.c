/* Translates the pattern of an ARFF date, which is that of Java's SimpleDateFormat, for strptime.
 */
#include "data/formats/format.h"

#include <string.h>

/* The conversion for `count` times one letter; NULL if strptime has none. */
static const char *conversion(char letter, size_t count) {
    static const char letters[] = "dDHhmsaEZX";
    static const char *const conversions[] = {"%d", "%j", "%H", "%I", "%M",
                                              "%S", "%p", "%a", "%z", "%z"};
    if (letter == 'y' || letter == 'Y')
        return count == 2 ? "%y" : "%Y";
    if (letter == 'M' || letter == 'L')
        return count > 2 ? "%b" : "%m";
    const char *found = strchr(letters, letter);
    return found ? conversions[found - letters] : NULL;
}

const char *rx_translate_arff_date(rx_arena *arena, const char *pattern) {
    rx_text format = rx_text_new(arena);
    bool is_quoted = false;
    for (const char *at = pattern; *at; at++) {
        if (*at == '\'' && at[1] == '\'') {
            rx_text_append(&format, at++, 1);
        } else if (*at == '\'') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && strchr(".,", *at) && at[1] == 'S') {
            at += strspn(at + 1, "S"); /* %S takes a fraction by itself */
        } else if (is_quoted || !rx_is_letter(*at)) {
            rx_text_append(&format, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
        } else {
            size_t count = strspn(at, (char[]){*at, '\0'});
            if (!conversion(*at, count))
                return NULL;
            rx_text_put(&format, conversion(*at, count));
            at += count - 1;
        }
    }
    return format.chars;
}
