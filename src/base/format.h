/* Numbers and lists formatted for people: in messages, in the verdict, on the page and in figures.
 * Numbers that a program will read back are written by base/number.h. */
#ifndef RX_BASE_FORMAT_H
#define RX_BASE_FORMAT_H

#include "base/arena.h"

/* What a table shows for an undefined value. */
#define RX_UNDEFINED "-"

/* "1,234,567". A count below 100 that is not whole keeps one decimal. */
char *rx_format_count(rx_arena *arena, double count);
/* "95%" */
const char *rx_format_confidence(rx_arena *arena, double confidence);

/* For the cells of a table, which line up and may be undefined. */

/* About four significant digits, on any scale. */
const char *rx_format_significant(rx_arena *arena, double value);
/* Three decimals, with no sign on a value that rounds to 0. */
const char *rx_format_decimals(rx_arena *arena, double value);
/* Three decimals, which never round an imperfect score up to 1 or down to 0. */
const char *rx_format_proportion(rx_arena *arena, double value);
const char *rx_format_p_value(rx_arena *arena, double p_value);
/* A number of rows, which weights or a mean over repeats can make fractional. */
const char *rx_format_rows(rx_arena *arena, double rows);
/* "1.52 (1.10 to 2.09)", with more decimals where two would blur a narrow interval. Without limits
 * it is the ratio alone. */
const char *rx_format_ratio_interval(rx_arena *arena, double ratio, double low, double high);
/* "12 (17.9%)" */
const char *rx_format_count_of(rx_arena *arena, double count, double total);

/* For sentences. */

/* "0.213", "12.48", "1,204" */
const char *rx_format_rounded(rx_arena *arena, double value);
/* "0.213 against 0.124", with as many digits as tell the two apart. */
const char *rx_format_versus(rx_arena *arena, double a, double b);
/* "1.5%", with as many digits as keep it from reading 0% or 100%. */
const char *rx_format_percent(rx_arena *arena, double share);
/* "1 row", "1,204 rows" */
const char *rx_counted(rx_arena *arena, size_t count, const char *noun);
/* All the items, with commas between them and `last`, such as " and ", before the last one. */
const char *rx_join(rx_arena *arena, const char *const *items, size_t count, const char *last);
/* "a, b and c". A long list gives its first few items and the number of the others. */
const char *rx_format_list(rx_arena *arena, const char *const *items, size_t count);
/* A copy whose first letter is in upper case, if that letter is ASCII. */
const char *rx_capitalized(rx_arena *arena, const char *text);

#endif
