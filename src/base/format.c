/* Numbers and lists formatted for people. */
#include "base/format.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

char *rx_format_count(rx_arena *arena, double count) {
    if (fabs(count) < 100 && count != round(count))
        return rx_format(arena, "%.1f", count);
    const char *digits = rx_format(arena, "%.0f", fabs(count));
    rx_text text = rx_text_new(arena);
    rx_text_put(&text, count < 0 ? "-" : "");
    for (size_t left = strlen(digits); left; left--) {
        rx_text_append(&text, digits++, 1);
        rx_text_put(&text, left > 1 && left % 3 == 1 ? "," : "");
    }
    return text.chars;
}

const char *rx_format_confidence(rx_arena *arena, double confidence) {
    return rx_format(arena, "%g%%", 100 * confidence);
}

const char *rx_format_significant(rx_arena *arena, double value) {
    double size = fabs(value);
    if (isnan(value))
        return RX_UNDEFINED;
    if (size == 0)
        return "0";
    if (size < 1e-4 || size >= 1e12)
        return rx_format(arena, "%.3g", value);
    if (size >= 999.95)
        return rx_format(arena, "%s%s", value < 0 ? "-" : "", rx_format_count(arena, round(size)));
    return rx_format(arena, "%#.*g", size < 1 ? 3 : 4, value);
}

const char *rx_format_decimals(rx_arena *arena, double value) {
    if (!(fabs(value) < 10))
        return rx_format_significant(arena, value);
    return rx_format(arena, "%.3f", fabs(value) < 0.0005 ? 0 : value);
}

const char *rx_format_proportion(rx_arena *arena, double value) {
    if (value > 0 && value < 0.0005)
        return "<0.001";
    if (value < 1 && value >= 0.9995)
        return ">0.999";
    return rx_format_decimals(arena, value);
}

const char *rx_format_p_value(rx_arena *arena, double p_value) {
    return p_value < 0.001 ? "<0.001" : rx_format_proportion(arena, p_value);
}

const char *rx_format_rows(rx_arena *arena, double rows) {
    if (!isfinite(rows))
        return RX_UNDEFINED;
    if (rows == round(rows) || rows >= 1000)
        return rx_format_count(arena, round(rows));
    return rows < 1 ? rx_format_significant(arena, rows) : rx_format(arena, "%.1f", rows);
}

/* `extra` decimals are added to the usual ones, which give two or three significant digits. */
static const char *ratio_with(rx_arena *arena, double ratio, int extra) {
    if (!isfinite(ratio))
        return RX_UNDEFINED;
    if (ratio < 1e-4 || ratio >= 1e6)
        return rx_format(arena, "%.*e", 1 + extra, ratio);
    if (ratio >= 999.5)
        return rx_format_count(arena, round(ratio));
    int decimals = ratio >= 99.95 ? 0 : ratio >= 9.995 ? 1 : 2;
    if (ratio < 0.0995)
        decimals = 1 - (int)floor(log10(ratio));
    return rx_format(arena, "%.*f", decimals + extra, ratio);
}

const char *rx_format_ratio_interval(rx_arena *arena, double ratio, double low, double high) {
    enum { MOST_EXTRA = 6 };
    if (isnan(low + high))
        return ratio_with(arena, ratio, 0);
    /* The last decimal should be at most a third of the interval's width. */
    int extra = 0;
    while (extra < MOST_EXTRA && (high - low) / ratio < 0.03 * pow(10, -extra))
        extra++;
    /* A limit that reads 1.00 would hide whether the interval holds 1. */
    if (extra == 0 && fmin(fabs(low - 1), fabs(high - 1)) < 0.005)
        extra = 1;
    return rx_format(arena, "%s (%s to %s)", ratio_with(arena, ratio, extra),
                     ratio_with(arena, low, extra), ratio_with(arena, high, extra));
}

const char *rx_format_count_of(rx_arena *arena, double count, double total) {
    const char *rows = rx_format_rows(arena, count);
    return total > 0 ? rx_format(arena, "%s (%s)", rows, rx_format_percent(arena, count / total))
                     : rows;
}

const char *rx_capitalized(rx_arena *arena, const char *text) {
    char *copy = rx_strdup(arena, text);
    if (copy[0] >= 'a' && copy[0] <= 'z')
        copy[0] = (char)(copy[0] - 'a' + 'A');
    return copy;
}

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

const char *rx_format_rounded(rx_arena *arena, double value) {
    return with_digits(arena, value, USUAL_DIGITS);
}

const char *rx_format_versus(rx_arena *arena, double a, double b) {
    int digits = USUAL_DIGITS;
    while (digits < MOST_DIGITS && a != b &&
           strcmp(with_digits(arena, a, digits), with_digits(arena, b, digits)) == 0)
        digits++;
    return rx_format(arena, "%s against %s", with_digits(arena, a, digits),
                     with_digits(arena, b, digits));
}

const char *rx_format_percent(rx_arena *arena, double share) {
    double margin = fmin(share, 1 - share);
    int decimals = margin > 0 ? (int)fmax(1, ceil(-log10(100 * margin))) : 0;
    return rx_format(arena, "%.*f%%", decimals, 100 * share);
}

const char *rx_counted(rx_arena *arena, size_t count, const char *noun) {
    return rx_format(arena, "%s %s%s", rx_format_count(arena, (double)count), noun,
                     count == 1 ? "" : "s");
}

const char *rx_join(rx_arena *arena, const char *const *items, size_t count, const char *last) {
    rx_text text = rx_text_new(arena);
    for (size_t i = 0; i < count; i++)
        rx_text_printf(&text, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : last, items[i]);
    return text.chars;
}

const char *rx_format_list(rx_arena *arena, const char *const *items, size_t count) {
    if (count <= MOST_LISTED)
        return rx_join(arena, items, count, " and ");
    size_t shown = MOST_LISTED - 1;
    return rx_format(arena, "%s and %zu others", rx_join(arena, items, shown, ", "), count - shown);
}
