/* Recognises codes, lists, months, limits of detection and stand-ins for a missing number. */
#include "data/text/cell_shape.h"

#include "data/text/cell_value.h"

#include <math.h>
#include <string.h>

bool rx_is_zero_padded(const char *chars, size_t length) {
    if (length < 2 || *chars != '0')
        return false;
    while (length && rx_is_digit(chars[length - 1]))
        length--;
    return !length;
}

bool rx_stands_for_no_number(const char *chars, size_t length) {
    static const char *const unpunctuated[] = {"#NV", "#N/D", "#N/B", "#Н/Д", "#GETTING_DATA"};
    if (length && *chars == '.')
        return length == 1 || (length == 2 && (rx_is_letter(chars[1]) || chars[1] == '_'));
    if (length == 7 && !memcmp(chars, "Err:", 4)) /* LibreOffice's Err:502 */
        return rx_is_digit(chars[4]);
    if (length < 3 || *chars != '#')
        return false;
    for (size_t i = 0; i < RX_COUNT(unpunctuated); i++)
        if (strlen(unpunctuated[i]) == length && !memcmp(chars, unpunctuated[i], length))
            return true;
    return chars[length - 1] == '!' || chars[length - 1] == '?';
}

/* Long decimals, as in 3,14159, always rise, so a choice of over two digits must be as long as the
 * one before it. */
bool rx_is_list_of_choices(const char *text) {
    size_t before = 0;
    for (const char *at = text;; at += before + 1) {
        size_t digits = strspn(at, "0123456789");
        if (!digits || rx_has_leading_zero(at) || digits < before)
            return false;
        if (before && (digits == before ? memcmp(at - before - 1, at, digits) >= 0 : digits > 2))
            return false;
        if (at[digits] != ',')
            return before && !at[digits];
        before = digits;
    }
}

bool rx_is_detection_limit(const char *text) {
    static const char *const signs[] = {"<=", ">=", "<", ">", "≤", "≥", "≦", "≧", "＜", "＞"};
    static const char *const names[] = {"LOD", "LOQ", "LLOD", "LLOQ", "ULOQ",
                                        "DL",  "MDL", "LoD",  "LoQ"};
    for (size_t i = 0; i < RX_COUNT(signs); i++) {
        if (*text != *signs[i] || strncmp(text, signs[i], strlen(signs[i])) != 0)
            continue;
        text += strlen(signs[i]);
        text += strspn(text, " ");
        for (size_t k = 0; k < RX_COUNT(names); k++)
            if (!strcmp(text, names[k]))
                return true;
        return rx_is_amount(text);
    }
    return false;
}

bool rx_is_grouped_won_or_yen(const char *text) {
    rx_amount amount;
    return strchr(text, ',') && rx_read_amount(text, '.', &amount) && amount.unit &&
           (rx_units_agree(amount.unit, "₩") || rx_units_agree(amount.unit, "¥"));
}

int rx_month_in_number(double value) {
    enum { FIRST_YEAR = 1900, LAST_YEAR = 2099 };
    bool year_leads = value >= FIRST_YEAR;
    double whole = floor(value), scaled = (value - whole) * (year_leads ? 100 : 10000);
    double month = year_leads ? round(scaled) : whole, year = year_leads ? whole : round(scaled);
    bool fits = fabs(scaled - round(scaled)) < 1e-6 && month >= 1 && month <= 12 &&
                year >= FIRST_YEAR && year <= LAST_YEAR;
    return fits ? (int)month : 0;
}
