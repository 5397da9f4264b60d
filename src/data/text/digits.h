/* Fast parsers for plain numbers, which avoid hard-to-predict branches on their length. Most bytes
 * of a large file pass through here. Each function may read 8 bytes past the number's end. */
#ifndef RX_DATA_TEXT_DIGITS_H
#define RX_DATA_TEXT_DIGITS_H

#include "data/table/fixed_point.h"
#include "data/text/scanner.h"

#include <string.h>

/* Eight characters as a word of small integers, the first lowest, in which a digit is its value. */
static inline uint64_t rx_digit_word(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        word = __builtin_bswap64(word);
    return word ^ 0x3030303030303030;
}

/* Sets the top bit of the first byte that is no digit, and of none before it. */
static inline uint64_t rx_bytes_above_nine(uint64_t word) {
    return ((word + 0x7676767676767676) | word) & 0x8080808080808080;
}

static inline uint64_t rx_value_of_digits(uint64_t word) {
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff; /* pairs, then fours, then all */
    word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
    return word * (10000ULL << 32 | 1) >> 32;
}

/* Appends up to 8 digits to `number` and counts them. */
static inline size_t rx_scan_some_digits(const char *at, uint64_t *number) {
    uint64_t word = rx_digit_word(at), above_nine = rx_bytes_above_nine(word);
    size_t count = above_nine ? (size_t)__builtin_ctzll(above_nine) / 8 : 8;
    if (!count)
        return 0;
    *number = *number * rx_power_of_ten(count) + rx_value_of_digits(word << (64 - 8 * count));
    return count;
}

/* Appends up to 16 digits. */
static inline size_t rx_scan_digits(const char *at, uint64_t *number) {
    size_t count = rx_scan_some_digits(at, number);
    return count < 8 ? count : 8 + rx_scan_some_digits(at + 8, number);
}

/* Whether a number has no digit, or a leading zero. The latter is left to the slow path, which
 * notes that the column may hold codes such as 0420. */
static inline bool rx_is_not_plain(const char *digits, size_t whole, size_t decimals) {
    return (whole + decimals == 0) | ((whole > 1) & (*digits == '0'));
}

/* Like rx_scan_decimal(), for the 17 to 19 digits and the exponents that programs print. */
const char *rx_scan_long_decimal(const char *at, char mark, double *value);

/* Reads -?digits[.digits] and returns its end; NULL leaves the text to rx_parse_number(). Up to
 * 15 digits the numerator and its power of ten are both exact, so the one division rounds correctly
 * (Clinger, 1990). */
static inline const char *rx_scan_decimal(const char *at, char mark, double *value) {
    static const double powers[2][16] = {
        {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15},
        {-1e0, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8, -1e9, -1e10, -1e11, -1e12, -1e13,
         -1e14, -1e15}};
    const char *start = at;
    bool negative = *at == '-';
    uint64_t numerator = 0;
    size_t whole = rx_scan_digits(at += negative, &numerator), decimals = 0;
    at += whole;
    if (*at == mark) {
        decimals = rx_scan_digits(at + 1, &numerator);
        at += 1 + decimals;
    }
    if (rx_is_not_plain(start + negative, whole, decimals))
        return NULL;
    if (decimals > 15 || whole > 15 - decimals || (*at | 0x20) == 'e')
        return rx_scan_long_decimal(start, mark, value);
    *value = (double)(int64_t)numerator / powers[negative][decimals];
    return at;
}

/* Like rx_scan_decimal(), into fixed point; NULL if the number does not fit. An exponent is left
 * unread. */
static inline const char *rx_scan_fixed(const char *at, char mark, size_t decimals,
                                        int32_t *count) {
    bool negative = *at == '-';
    uint64_t numerator = 0;
    const char *digits = at + negative;
    size_t whole = rx_scan_digits(digits, &numerator), given = 0;
    at = digits + whole;
    if (*at == mark) {
        given = rx_scan_digits(at + 1, &numerator);
        at += 1 + given;
    }
    if (rx_is_not_plain(digits, whole, given) || given > decimals || whole + decimals > 19)
        return NULL;
    numerator *= rx_power_of_ten(decimals - given);
    *count = (int32_t)(negative ? -numerator : numerator);
    return numerator <= INT32_MAX ? at : NULL;
}

/* Reads the plain spelling of 0 to 255 and returns its end, else NULL. */
static inline const char *rx_scan_byte(const char *at, uint8_t *byte) {
    unsigned first = (unsigned char)(at[0] - '0'), second = (unsigned char)(at[1] - '0');
    unsigned third = (unsigned char)(at[2] - '0');
    unsigned two = second < 10, three = two & (third < 10);
    unsigned value = first + two * (9 * first + second);
    value += three * (9 * value + third);
    *byte = (uint8_t)value;
    return (first > 9) | (value > 255) | (two & (first == 0)) ? NULL : at + 1 + two + three;
}

#endif
