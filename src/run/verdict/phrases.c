#include "run/verdict/phrases.h"

#include <math.h>
#include <string.h>

enum { USUAL_DIGITS = 3, MOST_DIGITS = 7, MOST_LISTED = 4 };

static const char *with_digits(rx_arena *arena, double value, int digits) {
    double size = fabs(value);
    if (isinf(value))
        return "infinity";
    if (size < 1 && size >= 0.001)
        return rx_format(arena, "%.*f", digits, value);
    bool whole = size >= pow(10, digits) || size == round(size);
    return whole && size < 1e15 ? rx_format_count(arena, value)
                                : rx_format(arena, "%#.*g", digits + 1, value);
}

const char *rx_rounded(rx_arena *arena, double value) {
    return with_digits(arena, value, USUAL_DIGITS);
}

const char *rx_versus(rx_arena *arena, double a, double b) {
    int digits = USUAL_DIGITS;
    while (digits < MOST_DIGITS && a != b &&
           strcmp(with_digits(arena, a, digits), with_digits(arena, b, digits)) == 0)
        digits++;
    return rx_format(arena, "%s against %s", with_digits(arena, a, digits),
                     with_digits(arena, b, digits));
}

const char *rx_percent(rx_arena *arena, double share) {
    double margin = fmin(share, 1 - share);
    int decimals = margin > 0 ? (int)fmax(1, ceil(-log10(100 * margin))) : 0;
    return rx_format(arena, "%.*f%%", decimals, 100 * share);
}

const char *rx_listed(rx_arena *arena, const char *const *items, size_t count) {
    size_t shown = count > MOST_LISTED ? MOST_LISTED - 1 : count;
    rx_text text = rx_text_new(arena);
    for (size_t i = 0; i < shown; i++) {
        if (i > 0)
            rx_text_put(&text, i + 1 == count ? " and " : ", ");
        rx_text_put(&text, items[i]);
    }
    if (shown < count)
        rx_text_printf(&text, " and %zu others", count - shown);
    return text.chars;
}
