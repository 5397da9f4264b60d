/* What the text of one cell means: a missing value, an amount or a date. */
#ifndef RX_DATA_TEXT_CELL_VALUE_H
#define RX_DATA_TEXT_CELL_VALUE_H

#include "base/arena.h"
#include "data/options.h"

/* A column's own missing-value codes, beyond the built-in ones such as NA. */
typedef struct {
    const char **texts;
    size_t text_count;
    double *values;
    size_t value_count;
    rx_names not_missing; /* built-in codes that are labels in this column */
} rx_missing_codes;

void rx_missing_codes_add(rx_arena *arena, rx_missing_codes *codes, rx_names names);
void rx_missing_codes_exempt(rx_arena *arena, rx_missing_codes *codes, rx_names names);
/* The codes of every set below: an empty cell, NA and the like. */
bool rx_is_builtin_missing(const char *chars, size_t length);
/* Which of the built-in codes hold; each set includes the one before it. */
typedef enum { RX_CODES_OF_FORMAT_1, RX_CODES_OF_LABELS, RX_CODES_OF_NUMBERS } rx_builtin_codes;
/* `codes` may be NULL, which exempts nothing. */
bool rx_is_missing_in(rx_builtin_codes set, const rx_missing_codes *codes, const char *chars,
                      size_t length);
bool rx_is_missing_text(const rx_missing_codes *codes, const char *chars, size_t length);
bool rx_is_missing_number(const rx_missing_codes *codes, double value);

static inline bool rx_is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

typedef struct {
    double value;     /* infinite for "inf" and on overflow */
    const char *unit; /* "%", a currency or NULL */
} rx_amount;

/* A number with `decimal` as its mark, maybe with thousands separators and a unit: 12, -$1,234.50,
 * 45%, (3.20). */
bool rx_read_amount(const char *text, char decimal, rx_amount *amount);

/* Whether two units may share a column. "" stands for a bare number, which may stand among dollars
 * but not among percentages, where 0.5 is ambiguous. */
bool rx_units_agree(const char *a, const char *b);

/* These two accept a decimal point or a decimal comma. */
bool rx_is_amount(const char *text);
bool rx_has_unit(const char *text);
/* Whether the text is one number with a currency or percent sign and at most two letters, readable
 * or not: "HK$12", "$1.2M". A range or a bound, as in "<$50K", is a label. */
bool rx_resembles_amount(const char *text);
/* The decimal mark that alone makes the text an amount; 0 if both or neither do. */
char rx_decimal_shown(const char *text);

/* Whether it has the shape of a date or a time of day, in any common order. */
bool rx_looks_like_date(const char *text);

#endif
