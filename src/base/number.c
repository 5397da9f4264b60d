/* Parses and formats numbers.
 *
 * strtod and printf cost about 200 ns a number, which is most of the time of a large table. So
 * the usual numbers take exact shortcuts, and the C library does the rest. */
#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_POWER = 22,      /* the largest power of ten that a double holds exactly */
    EXACT_LONG_POWER = 27, /* and that 64 bits do */
    DECISIVE_DIGITS = 780, /* no digit past these can move a double, except by not being 0 */
    TABLE_DIGITS = 12
};

static const long double POWERS[EXACT_LONG_POWER + 1] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool read_sign(const char **at, const char *end) {
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

static bool read_exponent(const char *at, const char *end, long *exponent) {
    if (at == end)
        return true;
    if (*at != 'e' && *at != 'E')
        return false;
    at++;
    bool negative = read_sign(&at, end);
    const char *first = at;
    long value = 0;
    for (; at < end && is_digit(*at); at++)
        value = value < 100000000 ? 10 * value + (*at - '0') : value;
    *exponent += negative ? -value : value;
    return at == end && at > first;
}

bool rx_parse_number(const char *text, size_t length, char point, double *value) {
    const char *at = text, *end = text + length;
    bool negative = read_sign(&at, end), any_digit = false, past_point = false;
    char digits[DECISIVE_DIGITS + RX_NUMBER_SIZE];
    size_t count = 0;
    uint64_t whole = 0;
    long exponent = 0;
    for (; at < end && (is_digit(*at) || (*at == point && !past_point)); at++) {
        if (*at == point) {
            past_point = true;
            continue;
        }
        any_digit = true;
        exponent -= past_point;
        if (count == DECISIVE_DIGITS) {
            exponent++;
            if (*at != '0')
                digits[count - 1] = '1';
        } else if (count || *at != '0') {
            digits[count++] = *at;
            whole = 10 * whole + (uint64_t)(*at - '0');
        }
    }
    if (!any_digit || !read_exponent(at, end, &exponent))
        return false;

    double size = (double)whole;
    if (count < 20 && whole < 1ULL << DBL_MANT_DIG && labs(exponent) <= EXACT_POWER) {
        size = exponent < 0 ? size / (double)POWERS[-exponent] : size * (double)POWERS[exponent];
    } else if (count) {
        /* The text has no decimal mark, so the locale cannot affect it. */
        snprintf(digits + count, RX_NUMBER_SIZE, "e%ld", exponent);
        size = strtod(digits, NULL);
    }
    *value = negative ? -size : size;
    return true;
}

/* Writes the TABLE_DIGITS digits of a number, as three groups that do not wait for each other. */
static void put_table_digits(uint64_t whole, char *digits) {
    static const char pairs[] = "0001020304050607080910111213141516171819202122232425262728293031"
                                "3233343536373839404142434445464748495051525354555657585960616263"
                                "6465666768697071727374757677787980818283848586878889909192939495"
                                "96979899";
    uint32_t low = (uint32_t)(whole % 100000000);
    const uint32_t groups[] = {(uint32_t)(whole / 100000000), low / 10000, low % 10000};
    for (size_t i = 0; i < RX_COUNT(groups); i++) {
        memcpy(digits + 4 * i, pairs + 2 * (size_t)(groups[i] / 100), 2);
        memcpy(digits + 4 * i + 2, pairs + 2 * (size_t)(groups[i] % 100), 2);
    }
}

/* Like leading_digits() for TABLE_DIGITS, in plain doubles. The one product is off by less than
 * 0.0001, so it rounds as the exact one does unless it lies near a tie. False if it cannot tell. */
static bool table_digits(double size, char *digits, int *exponent) {
    static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (size < 1e-10 || size >= 1e11)
        return false;
    /* Adding 100 makes the cast round down. The shift may be one too large at first. */
    int shift = TABLE_DIGITS - 1 - ((int)(log10(2.0) * ilogb(size) + 100) - 100);
    shift -= size * powers[shift] >= powers[TABLE_DIGITS];
    double scaled = size * powers[shift];
    int64_t whole = (int64_t)(scaled + 0.5);
    if (fabs(scaled - (double)whole) > 0.499 || (double)whole >= powers[TABLE_DIGITS])
        return false;
    put_table_digits((uint64_t)whole, digits);
    *exponent = TABLE_DIGITS - 1 - shift;
    return true;
}

/* The first `count` digits of a positive number, and the power of ten of the first. */
static int leading_digits(double size, int count, char *digits) {
    int exponent = (int)floor(log10(2.0) * ilogb(size));
    for (int attempt = 0; attempt < 3 && LDBL_MANT_DIG >= 64; attempt++, exponent++) {
        int shift = count - 1 - exponent;
        if (abs(shift) > EXACT_LONG_POWER)
            break;
        long double scaled = shift < 0 ? size / POWERS[-shift] : size * POWERS[shift];
        if (scaled + 0.5L >= POWERS[count])
            continue;
        uint64_t whole = (uint64_t)llrintl(scaled);
        for (int i = count - 1; i >= 0; i--, whole /= 10)
            digits[i] = (char)('0' + whole % 10);
        return exponent;
    }
    char printed[2 * RX_NUMBER_SIZE];
    snprintf(printed, sizeof printed, "%.*e", count - 1, size);
    const char *mark = strchr(printed, 'e');
    digits[0] = printed[0];
    memcpy(digits + 1, mark - (count - 1), (size_t)count - 1);
    return (int)strtol(mark + 1, NULL, 10);
}

/* Lays a number out as %g does. */
static size_t format_digits(double value, int precision, char *out) {
    if (!isfinite(value) || value == 0) {
        const char *word = isnan(value) ? "" : value == 0 ? "0" : value > 0 ? "inf" : "-inf";
        return (size_t)(stpcpy(out, word) - out);
    }
    char digits[RX_NUMBER_SIZE] = {0}, *at = out;
    int exponent = 0, count = precision;
    if (precision != TABLE_DIGITS || !table_digits(fabs(value), digits, &exponent))
        exponent = leading_digits(fabs(value), precision, digits);
    while (count > 1 && digits[count - 1] == '0')
        count--;
    bool scientific = exponent < -4 || exponent >= precision;
    int before_point = scientific ? 1 : exponent + 1;
    *at = '-';
    at += value < 0;
    if (before_point <= 0) {
        memcpy(at, "0.000", sizeof "0.000");
        at += 2 - before_point;
        memcpy(at, digits, DBL_DECIMAL_DIG);
        at += count;
    } else {
        memcpy(at, digits, DBL_DECIMAL_DIG);
        at += before_point;
        if (count > before_point) {
            *at++ = '.';
            memcpy(at, digits + before_point, (size_t)(count - before_point));
            at += count - before_point;
        }
    }
    *at = '\0';
    if (scientific)
        at += sprintf(at, "e%+03d", exponent);
    return (size_t)(at - out);
}

size_t rx_format_number(double value, char out[RX_NUMBER_SIZE]) {
    return format_digits(value, TABLE_DIGITS, out);
}

size_t rx_format_exact(double value, char out[RX_NUMBER_SIZE]) {
    if (value == 0 && signbit(value))
        return (size_t)(stpcpy(out, "-0") - out);
    double read_back = 0;
    size_t length = format_digits(value, DBL_DIG, out);
    if (rx_parse_number(out, length, '.', &read_back) && read_back != value)
        length = format_digits(value, DBL_DECIMAL_DIG, out);
    return length;
}

double rx_shortest_decimal(float value) {
    for (int digits = FLT_DIG; value != floorf(value) && digits <= FLT_DECIMAL_DIG; digits++) {
        char text[RX_NUMBER_SIZE] = {0};
        double decimal;
        if (rx_parse_number(text, format_digits(value, digits, text), '.', &decimal) &&
            (float)decimal == value)
            return decimal;
    }
    return value;
}
