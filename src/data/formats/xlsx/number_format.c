/* A workbook stores dates, percentages and codes such as 0420 as plain numbers. Only a cell's
 * number format tells them apart. */
#include "base/number.h"
#include "data/formats/xlsx/workbook.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_CODE = 30 };

/* ECMA-376 part 1, 18.8.30. Numbers 27 to 36 and 50 to 58 are Chinese, Japanese and Korean, and
 * those from 59 on are Thai. */
rx_number_format rx_builtin_number_format(size_t id) {
    static const struct {
        size_t first, last;
        rx_number_format format;
    } ranges[] = {{9, 10, {.kind = RX_SHOWN_AS_PERCENT}},
                  {14, 17, {.kind = RX_SHOWN_AS_DATE}},
                  {18, 21, {.kind = RX_SHOWN_AS_TIME}},
                  {22, 22, {.kind = RX_SHOWN_AS_DATE_AND_TIME}},
                  {27, 31, {.kind = RX_SHOWN_AS_DATE}},
                  {32, 33, {.kind = RX_SHOWN_AS_TIME}},
                  {34, 36, {.kind = RX_SHOWN_AS_DATE}},
                  {45, 47, {.kind = RX_SHOWN_AS_DURATION}},
                  {50, 58, {.kind = RX_SHOWN_AS_DATE}},
                  {67, 68, {.kind = RX_SHOWN_AS_PERCENT}},
                  {71, 74, {.kind = RX_SHOWN_AS_DATE}},
                  {75, 76, {.kind = RX_SHOWN_AS_TIME}},
                  {77, 77, {.kind = RX_SHOWN_AS_DATE_AND_TIME}},
                  {78, 80, {.kind = RX_SHOWN_AS_DURATION}},
                  {81, 81, {.kind = RX_SHOWN_AS_DATE}}};
    for (size_t i = 0; i < RX_COUNT(ranges); i++)
        if (id >= ranges[i].first && id <= ranges[i].last)
            return ranges[i].format;
    return (rx_number_format){0};
}

/* The length of the literal text, padding, colour or locale that starts here; 0 if none does. */
static size_t decoration_length(const char *at) {
    if (*at == '"' || *at == '[') {
        const char *close = strchr(at + 1, *at == '"' ? '"' : ']');
        return close ? (size_t)(close + 1 - at) : strlen(at);
    }
    if (strchr("\\_*", *at))
        return at[1] ? 2 : 1;
    return strncasecmp(at, "General", 7) ? 0 : 7;
}

/* Only the section for positive numbers is read. An m is a minute beside hours or seconds, and
 * otherwise a month. */
rx_number_format rx_custom_number_format(const char *code) {
    bool has_date = false, has_m = false, has_time = false, is_duration = false,
         has_percent = false;
    size_t zeros = 0, other_digits = 0;
    for (const char *at = code; *at && *at != ';';) {
        size_t skipped = decoration_length(at);
        if (*at == '[' && skipped > 2)
            is_duration |= strspn(at + 1, "hHmMsS") == skipped - 2;
        if (!skipped) {
            has_date |= strchr("yYdD", *at) != NULL;
            has_m |= *at == 'm' || *at == 'M';
            has_time |= strchr("hHsS", *at) != NULL;
            has_percent |= *at == '%';
            zeros += *at == '0' && !has_time && !is_duration;
            other_digits += strchr("#?.,Ee/", *at) != NULL;
        }
        at += skipped ? skipped : 1;
    }
    if (has_percent)
        return (rx_number_format){.kind = RX_SHOWN_AS_PERCENT};
    if (zeros > 1 && zeros <= LONGEST_CODE && !other_digits)
        return (rx_number_format){RX_SHOWN_AS_CODE, (int)zeros};
    if (zeros)
        return (rx_number_format){0};
    if (is_duration)
        return (rx_number_format){.kind = RX_SHOWN_AS_DURATION};
    if (has_time)
        return (rx_number_format){.kind = has_date ? RX_SHOWN_AS_DATE_AND_TIME : RX_SHOWN_AS_TIME};
    return (rx_number_format){.kind = has_date || has_m ? RX_SHOWN_AS_DATE : RX_SHOWN_AS_NUMBER};
}

/* Moves the decimal point, since multiplying would make 7.000000000000001% of 0.07. */
static void write_percent(rx_converted *out, double value) {
    char digits[2 * RX_NUMBER_SIZE];
    size_t length = rx_format_exact(value, digits);
    if (strchr(digits, 'e'))
        value *= 100;
    else
        rx_parse_number(digits, (size_t)(stpcpy(digits + length, "e2") - digits), '.', &value);
    rx_write_number(out, value);
    rx_text_put(&out->text, "%");
}

static void write_moment(rx_converted *out, double days, rx_number_format format,
                         bool counts_from_1904) {
    enum { DAY = 86400, DAYS_FROM_1900 = 25569, DAYS_FROM_1904 = 24107, FALSE_LEAP_DAY = 60 };
    bool lacks_day = days >= 0 && days < 1 &&
                     (format.kind == RX_SHOWN_AS_TIME || (days > 0 && !counts_from_1904));
    if (format.kind == RX_SHOWN_AS_DURATION || lacks_day) {
        rx_write_time(out, days * DAY, RX_TIME_OF_DAY);
        return;
    }
    /* The 1900 system counts a 29 February 1900, which never was. */
    days -=
        counts_from_1904 ? DAYS_FROM_1904 : DAYS_FROM_1900 - (days >= 1 && days < FALSE_LEAP_DAY);
    rx_write_time(out, days * DAY, format.kind == RX_SHOWN_AS_DATE ? RX_DATE : RX_DATE_AND_TIME);
}

void rx_write_formatted(rx_converted *out, double value, rx_number_format format,
                        bool counts_from_1904) {
    const double year_1 = -693593, year_10000 = counts_from_1904 ? 2957004 : 2958466;
    char code[2 * LONGEST_CODE];
    if (format.kind == RX_SHOWN_AS_PERCENT)
        write_percent(out, value);
    else if (format.kind == RX_SHOWN_AS_CODE && value >= 0 && value < 1e15 && value == floor(value))
        rx_write_text(out, code,
                      (size_t)snprintf(code, sizeof code, "%0*.0f", format.digits, value + 0.0));
    else if (format.kind >= RX_SHOWN_AS_DATE && value >= year_1 && value < year_10000)
        write_moment(out, value, format, counts_from_1904);
    else
        rx_write_number(out, value);
}
