/* Spellings that pass for numbers, or stand among them, but may mean something else. */
#ifndef RX_DATA_TEXT_CELL_SHAPE_H
#define RX_DATA_TEXT_CELL_SHAPE_H

#include "data/text/scanner.h"

/* A zero before another digit, as in 0420 or 038.9. */
static inline bool rx_has_leading_zero(const char *text) {
    text += *text == '-' || *text == '+';
    return text[0] == '0' && rx_is_digit(text[1]);
}

/* Digits alone, of which the first is a needless zero. */
bool rx_is_zero_padded(const char *chars, size_t length);

/* What programs write for a number that they lack: the ".", ".a" and "._" of Stata and SAS, and a
 * spreadsheet's errors in any language, such as #DIV/0! or #WERT!. */
bool rx_stands_for_no_number(const char *chars, size_t length);

/* Rising whole numbers joined by commas, as a form saves ticked boxes: 1,3 or 2,5,11. */
bool rx_is_list_of_choices(const char *text);

/* A bound in place of a measurement: <0.5, >= 200 or <LOD. */
bool rx_is_detection_limit(const char *text);

/* Whether a comma in the text marks thousands because the amount is in won or yen. */
bool rx_is_grouped_won_or_yen(const char *text);

/* The month from 1 to 12 of a number that reads like 03.2021 or 2021.03; else 0. */
int rx_month_in_number(double value);

#endif
