/* Recognises missing-value codes, amounts with units and thousands separators, and dates. */
#include "data/text/cell_value.h"

#include "base/number.h"
#include "data/text/cell_shape.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_AMOUNT = 64 };

void rx_missing_codes_add(rx_arena *arena, rx_missing_codes *codes, rx_names names) {
    for (size_t i = 0; i < names.count; i++) {
        const char *text = names.items[i].text ? names.items[i].text : "";
        double value;
        if (rx_parse_number(text, strlen(text), '.', &value) ||
            rx_parse_number(text, strlen(text), ',', &value))
            *RX_PUSH(arena, codes->values, codes->value_count) = value;
        *RX_PUSH(arena, codes->texts, codes->text_count) = text;
    }
}

static bool is_among(const char *const *words, size_t count, const char *chars, size_t length) {
    for (size_t i = 0; i < count; i++)
        if (strlen(words[i]) == length && !strncasecmp(words[i], chars, length))
            return true;
    return false;
}

bool rx_is_builtin_missing(const char *chars, size_t length) {
    static const char *const codes[] = {"", "NA", "N/A", "NaN", "null", "?", "#N/A"};
    return length <= 4 && is_among(codes, RX_COUNT(codes), chars, length);
}

void rx_missing_codes_exempt(rx_arena *arena, rx_missing_codes *codes, rx_names names) {
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i].text && *names.items[i].text)
            *RX_PUSH(arena, codes->not_missing.items, codes->not_missing.count) = names.items[i];
}

bool rx_is_missing_in(rx_builtin_codes set, const rx_missing_codes *codes, const char *chars,
                      size_t length) {
    bool is_code = rx_is_builtin_missing(chars, length) ||
                   (set >= RX_CODES_OF_LABELS && length == 2 && !memcmp(chars, "\\N", 2)) ||
                   (set == RX_CODES_OF_NUMBERS && rx_stands_for_no_number(chars, length));
    for (size_t i = 0; is_code && codes && i < codes->not_missing.count; i++)
        is_code = !is_among(&codes->not_missing.items[i].text, 1, chars, length);
    return is_code;
}

bool rx_is_missing_text(const rx_missing_codes *codes, const char *chars, size_t length) {
    return is_among(codes->texts, codes->text_count, chars, length);
}

bool rx_is_missing_number(const rx_missing_codes *codes, double value) {
    for (size_t i = 0; i < codes->value_count; i++)
        if (codes->values[i] == value)
            return true;
    return false;
}

/* Advances past the first of `words` that the text starts with, and returns that word. */
static const char *take(const char **at, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (**at == words[i][0] && !strncmp(*at, words[i], strlen(words[i]))) {
            *at += strlen(words[i]);
            return words[i];
        }
    return NULL;
}

static const char *take_unit(const char **at) {
    static const char *const units[] = {"%",  "$",   "€",   "£",   "¥",   "₩",   "₹",  "₽",
                                        "₺",  "₪",   "₫",   "₱",   "₴",   "₦",   "฿",  "¢",
                                        "￥", "￦",  "원",  "円",  "元",  "zł",  "Kč", "US$",
                                        "R$", "USD", "EUR", "GBP", "CHF", "JPY", "KRW"};
    return take(at, units, RX_COUNT(units));
}

static const char *take_space(const char **at) {
    static const char *const spaces[] = {" ", "\u00a0", "\u2009", "\u202f"};
    return take(at, spaces, RX_COUNT(spaces));
}

/* These also start labels such as TRY1, so before a number they need a space. */
static const char *take_currency_code(const char **at) {
    static const char *const codes[] = {"AUD", "BRL", "CAD", "CNY", "CZK", "DKK", "HKD", "HUF",
                                        "INR", "MXN", "NOK", "NZD", "PLN", "RMB", "RUB", "SEK",
                                        "SGD", "TRY", "ZAR", "kr.", "kr",  "Rs.", "Rs",  "Rp"};
    return take(at, codes, RX_COUNT(codes));
}

static const char *take_leading_unit(const char **at) {
    const char *next = *at, *unit = take_unit(&next),
               *code = unit ? NULL : take_currency_code(&next);
    if (!(unit || code) || (!take_space(&next) && code && next[-1] != '.'))
        return NULL;
    *at = next;
    return unit ? unit : code;
}

/* -1 or 1; 0 without a sign. */
static int take_sign(const char **at) {
    static const char *const signs[] = {"+", "-", "\u2212"};
    const char *sign = take(at, signs, RX_COUNT(signs));
    return !sign ? 0 : sign == signs[0] ? 1 : -1;
}

static size_t count_digits(const char *at) {
    return strspn(at, "0123456789");
}

/* Copies the integer part without its thousands marks. Groups have three digits, but between commas
 * all except the last may have two, as in India. */
static bool take_whole_part(const char **at, char decimal, char **out) {
    const char *const marks[] = {decimal == '.' ? "," : ".", "'", "\u2019"}, *first_mark = NULL;
    size_t digits = count_digits(*at);
    bool may_group = digits >= 1 && digits <= 3 && **at != '0';
    for (;;) {
        memcpy(*out, *at, digits);
        *out += digits;
        *at += digits;
        const char *next = *at, *mark = take(&next, marks, RX_COUNT(marks));
        mark = mark ? mark : take_space(&next);
        if (!mark || !rx_is_digit(*next))
            return !first_mark || digits == 3;
        digits = count_digits(next);
        if (!may_group || (first_mark && mark != first_mark) ||
            !(digits == 3 || (digits == 2 && *mark == ',')))
            return false;
        first_mark = mark;
        *at = next;
    }
}

static bool take_magnitude(const char **at, char decimal, double *value) {
    static const char *const endless[] = {"inf", "infinity", "∞"};
    if (is_among(endless, RX_COUNT(endless), *at, strlen(*at))) {
        *at += strlen(*at);
        *value = INFINITY;
        return true;
    }
    char digits[LONGEST_AMOUNT], *out = digits;
    if (!take_whole_part(at, decimal, &out))
        return false;
    size_t rest = **at == decimal ? 1 + count_digits(*at + 1) : 0;
    if ((*at)[rest] == 'e' || (*at)[rest] == 'E') {
        size_t exponent = strspn(*at + rest + 1, "+-0123456789");
        rest += exponent ? exponent + 1 : 0;
    }
    memcpy(out, *at, rest);
    out += rest;
    *at += rest;
    *out = '\0';
    return rx_parse_number(digits, (size_t)(out - digits), decimal, value);
}

/* East Asian keyboards type ASCII's full-width forms, U+FF01 to U+FF5E. */
static void copy_narrow(const char *text, size_t length, char *out) {
    for (const char *end = text + length; text < end;) {
        uint32_t code;
        bool is_wide = *text == '\xef' && rx_utf8_decode(text, (size_t)(end - text), &code) &&
                       code >= 0xff01 && code <= 0xff5e;
        *out++ = (char)(is_wide ? (char)(code - 0xff01 + '!') : *text);
        text += is_wide ? 3 : 1;
    }
    *out = '\0';
}

bool rx_read_amount(const char *text, char decimal, rx_amount *amount) {
    size_t length = strlen(text);
    *amount = (rx_amount){0};
    if (rx_parse_number(text, length, decimal, &amount->value))
        return true;
    if (length >= LONGEST_AMOUNT)
        return false;
    char narrow[LONGEST_AMOUNT];
    copy_narrow(text, length, narrow);
    const char *at = narrow;
    int sign = take_sign(&at);
    amount->unit = take_leading_unit(&at);
    if (amount->unit && !strcmp(at + strspn(at, " "), "-")) /* a spreadsheet's 0: "$ -" */
        return true;
    bool bracketed = !sign && *at == '('; /* an accountant's minus */
    at += bracketed;
    if (bracketed && !amount->unit)
        amount->unit = take_leading_unit(&at);
    if (!sign)
        sign = bracketed ? -1 : take_sign(&at);
    if (!take_magnitude(&at, decimal, &amount->value))
        return false;
    if (!amount->unit) {
        take_space(&at);
        if (!(amount->unit = take_unit(&at)))
            amount->unit = take_currency_code(&at);
    }
    if (!sign && !strcmp(at, "-")) /* as ledgers write it */
        sign = take_sign(&at);
    if (sign < 0)
        amount->value = -amount->value;
    return !strcmp(at, bracketed ? ")" : "");
}

bool rx_units_agree(const char *a, const char *b) {
    static const char *const spellings[][4] = {{"$", "US$", "USD"},
                                               {"€", "EUR"},
                                               {"£", "GBP"},
                                               {"¥", "￥", "円", "JPY"},
                                               {"₩", "￦", "원", "KRW"},
                                               {"₹", "Rs.", "Rs", "INR"},
                                               {"kr.", "kr"}};
    if (!*a || !*b)
        return *a != '%' && *b != '%';
    for (size_t i = 0; i < RX_COUNT(spellings); i++) {
        size_t found = 0;
        for (size_t k = 0; k < RX_COUNT(*spellings) && spellings[i][k]; k++)
            found += !strcmp(a, spellings[i][k]) || !strcmp(b, spellings[i][k]);
        if (found == 2)
            return true;
    }
    return !strcmp(a, b);
}

bool rx_is_amount(const char *text) {
    rx_amount amount;
    return rx_read_amount(text, '.', &amount) || rx_read_amount(text, ',', &amount);
}

bool rx_has_unit(const char *text) {
    rx_amount amount;
    return (rx_read_amount(text, '.', &amount) || rx_read_amount(text, ',', &amount)) &&
           amount.unit;
}

bool rx_resembles_amount(const char *text) {
    enum { MOST_LETTERS = 2 };
    size_t signs = 0, numbers = 0, letters = 0;
    while (*text && letters <= MOST_LETTERS) {
        if (rx_is_digit(*text)) {
            text += strspn(text, "0123456789.,'");
            numbers++;
        } else if (strchr(" -()", *text)) {
            text++;
        } else if (rx_is_letter(*text)) {
            text++;
            letters++;
        } else if (take_unit(&text)) {
            signs++;
        } else {
            return false;
        }
    }
    return !*text && signs == 1 && numbers == 1 && letters <= MOST_LETTERS;
}

char rx_decimal_shown(const char *text) {
    rx_amount amount;
    bool point = rx_read_amount(text, '.', &amount), comma = rx_read_amount(text, ',', &amount);
    if (point == comma)
        return 0;
    return point ? '.' : ',';
}

/* One letter for a run of letters: M for a month, nothing for other words of dates, else x. */
static const char *word_shape(const char *word, size_t length) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    static const char *const fillers[] = {
        "t",   "z",      "am",      "pm",        "utc",      "gmt",    "st",       "nd",
        "rd",  "th",     "mon",     "tue",       "wed",      "thu",    "fri",      "sat",
        "sun", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};
    for (size_t i = 0; i < RX_COUNT(months); i++)
        if (length >= 3 && !strncasecmp(months[i], word, length))
            return "M";
    return is_among(fillers, RX_COUNT(fillers), word, length) ? " " : "x";
}

/* "3 March 2004, 18:00" has the shape "n M Y n:n": n is one or two digits, and Y a year. */
static void date_shape(const char *text, char *shape) {
    static const char *const counters[] = {"년", "월", "일", "年", "月", "日"};
    const char *letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (char *out = shape; (*out = *text);) {
        size_t digits = count_digits(text), length = strspn(text, letters);
        if (digits == 4 && (text[0] == '1' || text[0] == '2'))
            *out = 'Y';
        else if (digits)
            *out = digits <= 2 ? 'n' : '9';
        else if (length)
            *out = *word_shape(text, length);
        else if (*text == ',')
            *out = ' ';
        if (take(&text, counters, RX_COUNT(counters)))
            *out = '.';
        else
            text += digits + length ? digits + length : 1;
        out += *out != ' ' || (out > shape && !strchr(" .", out[-1]));
    }
}

bool rx_looks_like_date(const char *text) {
    static const char *const starts[] = {
        "Y-n-n", "Y/n/n", "Y.n.n", "n/n/Y", "n-n-Y", "n.n.Y", "n/n/n", "n-n-n",   "n.n.n", "n:n",
        "n M Y", "n-M-Y", "n-M-n", "n/M/Y", "n.M Y", "M n Y", "M.n Y", "M n n:n", "Y-M-n", "nMY",
        "n M n", "M Y",   "M-Y",   "M-n",   "n-M",   "Y-n",   "Y/n",   "n/Y"};
    char shape[LONGEST_AMOUNT];
    if (strlen(text) >= sizeof shape)
        return false;
    date_shape(text, shape);
    const char *rest = shape, *start = take(&rest, starts, RX_COUNT(starts));
    /* A time, a fraction or a zone may follow, but not a fourth part as in an IP address. */
    return start && !(*rest == '.' && rest[1] && strchr(start, '.')) &&
           (!strchr(rest, 'x') || strchr(shape, ':')) && strlen(rest) < 16 &&
           strchr(rest, 'x') == strrchr(rest, 'x');
}
