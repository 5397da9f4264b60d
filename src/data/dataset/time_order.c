/* Parses the time columns and ranks the rows by them. */
#include "base/number.h"
#include "base/parallel.h"
#include "base/system/calendar.h"
#include "base/system/sort.h"
#include "data/dataset/loader.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Whole seconds and their fraction are kept apart, since one double would round off nanoseconds. */
typedef struct {
    double whole, fraction;
} moment;

enum { LONGEST_TIME = 128 };

static bool parse_whole_seconds(const char *text, const char *format, moment *time) {
    struct tm parts = {.tm_mday = 1, .tm_year = 72}; /* a leap year, so that 29 February fits */
    const char *rest = rx_strptime(text, format, &parts);
    if (!rest || *rest)
        return false;
    if (strstr(format, "%p")) /* strptime() applies it to %I alone */
        parts.tm_hour =
            parts.tm_hour % 12 + (strcasestr(text, "pm") || parts.tm_hour > 12 ? 12 : 0);
    long offset = parts.tm_gmtoff;
    int day = parts.tm_mday;
    time->whole = (double)timegm(&parts) - (double)offset;
    return parts.tm_mday == day; /* timegm() makes 30 February a day of March */
}

/* Where the text's seconds end; NULL if the format has none, or the text does not fit so far. */
static const char *behind_seconds(const char *text, const char *format) {
    const char *seconds = strstr(format, strstr(format, "%T") ? "%T" : "%S");
    char start[LONGEST_TIME] = {0};
    if (!seconds || seconds + 2 - format >= LONGEST_TIME)
        return NULL;
    memcpy(start, format, (size_t)(seconds + 2 - format));
    return rx_strptime(text, start, &(struct tm){0});
}

/* strptime() knows no fractions of a second. */
static bool parse_formatted(const char *text, const char *format, moment *time) {
    time->fraction = 0;
    if (parse_whole_seconds(text, format, time))
        return true;
    const char *mark = strpbrk(text, ".,") ? behind_seconds(text, format) : NULL;
    if (!mark || (*mark != '.' && *mark != ',') || strlen(text) >= LONGEST_TIME)
        return false;
    char whole[LONGEST_TIME];
    size_t length = 1 + strspn(mark + 1, "0123456789");
    snprintf(whole, sizeof whole, "%.*s%s", (int)(mark - text), text, mark + length);
    return rx_parse_number(mark, length, *mark, &time->fraction) &&
           parse_whole_seconds(whole, format, time);
}

static bool parse_iso(const char *text, moment *time) {
    static const char *const formats[] = {"%Y-%m-%d",
                                          "%Y-%m-%dT%H:%M:%S",
                                          "%Y-%m-%d %H:%M:%S",
                                          "%Y-%m-%dT%H:%M:%S%z",
                                          "%Y-%m-%dT%H:%M",
                                          "%Y-%m-%d %H:%M",
                                          "%Y-%m-%d %H:%M:%S%z",
                                          "%Y-%m-%dT%H:%M%z",
                                          "%Y-%m-%d %H:%M%z",
                                          "%Y-%m",
                                          "%Y%m%dT%H%M%S",
                                          "%Y%m%dT%H%M%S%z",
                                          "%H:%M:%S",
                                          "%H:%M"};
    size_t digits = strspn(text, "0123456789");
    if (digits < 4 && text[digits] != ':') /* strptime() would take 01-02-03 for the year 1 */
        return false;
    for (size_t i = 0; i < RX_COUNT(formats); i++)
        if (parse_formatted(text, formats[i], time))
            return true;
    return false;
}

/* Drops Python's ".%f", and refuses week numbers that strptime() would parse and then ignore. */
static rx_status prepare_format(rx_arena *arena, rx_name given, const char **format,
                                rx_error *error) {
    rx_text kept = rx_text_new(arena), fields = rx_text_new(arena);
    for (const char *at = given.text; at && *at;) {
        size_t length = *at == '%' ? strnlen(at, 2 + strspn(at + 1, "EO_-0^#")) : 1;
        bool is_fraction = strchr(".,", *at) && !strncmp(at + 1, "%f", 2);
        rx_text_append(&fields, at + length - 1, *at == '%');
        rx_text_append(&kept, at, is_fraction ? 0 : length);
        at += is_fraction ? 3 : length;
    }
    *format = given.text ? kept.chars : NULL;
    if (strchr(fields.chars, 'Z'))
        return RX_INVALID_AT(error, given.place,
                             "%%Z in `time_format` would pass over the zone's name, which has no "
                             "one meaning; write offsets such as +0900 and use %%z, or spell out "
                             "the name in the format if all rows share it");
    const char *forgotten = strpbrk(fields.chars, "aAuw") ? "GgV" : "GgVUW";
    bool has_date = strpbrk(fields.chars, "cDFsx") ||
                    (strpbrk(fields.chars, "dej") && strpbrk(fields.chars, "Yy"));
    if (!has_date && strpbrk(fields.chars, forgotten))
        return RX_INVALID_AT(error, given.place,
                             "strptime passes over this format's weeks; write the year as %%Y and "
                             "the week as %%j, which puts weeks from 1 in their order");
    return RX_OK;
}

/* One key of the order: a column, or all columns joined by spaces under one format. */
typedef struct {
    size_t count;
    const rx_cells **joined;
    enum { BY_FORMAT, BY_NUMBER, BY_ISO } reading;
    const char *format;
    char decimal;    /* 0: nothing shows it */
    moment *moments; /* per row */
} time_key;

static const char *text_at(rx_text *text, const time_key *key, size_t row) {
    rx_text_clear(text);
    for (size_t i = 0; i < key->count; i++) {
        rx_text_put(text, i ? " " : "");
        rx_text_put(text,
                    rx_dictionary_word(key->joined[i]->words, rx_word_at(key->joined[i], row)));
    }
    return text->chars;
}

static bool parse_time(const time_key *key, const char *text, moment *time) {
    rx_amount amount;
    if (key->reading == BY_FORMAT)
        return key->format && parse_formatted(text, key->format, time);
    if (key->reading == BY_ISO)
        return parse_iso(text, time);
    if (!rx_read_amount(text, (char)(key->decimal ? key->decimal : '.'), &amount))
        return false;
    *time = (moment){amount.value, 0};
    return !amount.unit && isfinite(amount.value);
}

/* The first row decides how all are read. */
static bool choose_reading(time_key *key, rx_text *text) {
    moment time;
    for (key->reading = BY_FORMAT; key->reading <= BY_ISO; key->reading++)
        if (parse_time(key, text_at(text, key, 0), &time))
            return true;
    key->reading = key->format ? BY_FORMAT : BY_ISO;
    return false;
}

/* Time columns take no part in finding the file's decimal mark, since 31.12 may be a day. So their
 * own cells decide first. */
static char decimal_of(const rx_table *table, const rx_cells *cells) {
    for (size_t i = 0; i < rx_dictionary_count(cells->words); i++) {
        const char *word = rx_dictionary_word(cells->words, i);
        if (strpbrk(word, ".,") && rx_decimal_shown(word))
            return rx_decimal_shown(word);
    }
    return table->decimal;
}

/* As a number, 11.2020 would come after 03.2021. With the year first, the order is right. */
static rx_status refuse_months(const rx_loader *loader, const time_key *key, rx_error *error) {
    const rx_table *table = &loader->table;
    if (key->reading != BY_NUMBER || table->options->decimal || key->moments->whole >= 13)
        return RX_OK;
    rx_cells times = {.numbers = RX_NEW(loader->scratch, double, table->rows)};
    for (size_t row = 0; row < table->rows; row++)
        times.numbers[row] = key->moments[row].whole;
    if (!rx_are_months(&times, 0, table->rows) || rx_is_stored_as_number(table, key->joined[0]))
        return RX_OK;
    return RX_INVALID_AT(error, rx_table_place(table, 0, key->joined[0]),
                         "the times in column \"%s\" look like months; set `time_format: "
                         "\"%%m.%%Y\"` if they are, or `decimal` if they are numbers",
                         key->joined[0]->field.name);
}

/* The first second of a year, in seconds since 1970. */
static double new_year(int year) {
    return (double)timegm(&(struct tm){.tm_year = year - 1900, .tm_mday = 1});
}

/* strptime() takes 23 for the year 23, and 230415 under %Y%m%d for 5 January 2304. */
static bool has_short_year(const time_key *key, const char *text, moment time) {
    static const double year_1000 = -30610224000;
    size_t longest = 0, run = 0;
    for (const char *at = text; *at; at++)
        longest = rx_max(longest, run = rx_is_digit(*at) ? run + 1 : 0);
    return time.whole < year_1000 || (strstr(key->format, "%Y%m%d") && longest < 8) ||
           (strstr(key->format, "%Y%m") && longest < 6);
}

/* %y reads 68 as 2068 and 69 as 1969. */
static void check_century(const rx_loader *loader, const time_key *key) {
    if (key->reading != BY_FORMAT || !key->format ||
        !(strstr(key->format, "%y") || strstr(key->format, "%D")))
        return;
    double late = new_year(2060), early = new_year(1980);
    size_t late_rows = 0, early_rows = 0;
    for (size_t row = 0; row < loader->table.rows; row++) {
        late_rows += key->moments[row].whole >= late;
        early_rows += key->moments[row].whole < early;
    }
    rx_check_data(
        loader->findings, RX_CHECK_TIMES,
        (rx_evidence){.name = key->joined[0]->field.name, .count = early_rows ? late_rows : 0});
}

static rx_status read_key(const rx_loader *loader, time_key *key, rx_text *text, rx_error *error) {
    const rx_table *table = &loader->table;
    static const char *const wanted[] = {[BY_FORMAT] = "does not fit `time_format`",
                                         [BY_NUMBER] = "is no number, as the first time is",
                                         [BY_ISO] = "is no ISO 8601 time such as 2024-03-31 18:00"};
    key->moments = RX_NEW(loader->scratch, moment, table->rows);
    for (size_t row = 0; row < table->rows; row++) {
        if (row && key->count == 1 &&
            rx_word_at(key->joined[0], row) == rx_word_at(key->joined[0], row - 1))
            key->moments[row] = key->moments[row - 1];
        else if (!parse_time(key, text_at(text, key, row), &key->moments[row]))
            return RX_INVALID_AT(error, rx_table_place(table, row, key->joined[0]),
                                 "\"%.60s\" in column \"%s\" %s; mend it, or describe the times "
                                 "with a `time_format` such as \"%%d/%%m/%%Y %%H:%%M\"",
                                 text->chars, key->joined[0]->field.name, wanted[key->reading]);
        else if (key->reading == BY_FORMAT && has_short_year(key, text->chars, key->moments[row]))
            return RX_INVALID_AT(error, rx_table_place(table, row, key->joined[0]),
                                 "\"%.60s\" in column \"%s\" has no year of four digits, which %%Y "
                                 "stands for; write %%y in `time_format` for a year of two",
                                 text->chars, key->joined[0]->field.name);
        else if (key->reading == BY_NUMBER && !key->decimal && strchr(text->chars, ','))
            return RX_INVALID_AT(error, rx_table_place(table, row, key->joined[0]),
                                 "\"%.60s\" in column \"%s\" " RX_AMBIGUOUS_COMMA, text->chars,
                                 key->joined[0]->field.name);
    }
    check_century(loader, key);
    return refuse_months(loader, key, error);
}

/* An ARFF date is read by its declared pattern, unless the experiment has a `time_format`. */
static rx_status follow_pattern(const rx_loader *loader, time_key *key, rx_error *error) {
    const rx_field *field = &key->joined[0]->field;
    key->reading = BY_FORMAT;
    key->format = rx_translate_arff_date(loader->scratch, field->date_pattern);
    if (key->format)
        return RX_OK;
    return RX_INVALID_AT(error, rx_data_file_place(loader->table.files, field->offset),
                         "the date format \"%s\" of \"%s\" has a part that cannot be read, such as "
                         "a zone's name or a week; describe the times with a `time_format`",
                         field->date_pattern, field->name);
}

typedef struct {
    time_key *items;
    size_t count;
} time_keys;

static int compare_rows(const void *a, const void *b, void *context) {
    const time_keys *keys = context;
    for (size_t i = 0; i < keys->count; i++) {
        moment x = keys->items[i].moments[*(const uint32_t *)a];
        moment y = keys->items[i].moments[*(const uint32_t *)b];
        if (x.whole != y.whole)
            return x.whole < y.whole ? -1 : 1;
        if (x.fraction != y.fraction)
            return x.fraction < y.fraction ? -1 : 1;
    }
    return 0;
}

static rx_status read_keys(rx_loader *loader, time_keys *keys, rx_error *error) {
    rx_names names = loader->options->time;
    rx_text text = rx_text_new(loader->scratch);
    const rx_cells **columns = RX_NEW(loader->scratch, const rx_cells *, names.count);
    for (size_t i = 0; i < names.count; i++) {
        rx_cells *cells = &loader->table.columns[rx_loader_column(loader, names.items[i])];
        rx_cells_to_words(&loader->table, cells);
        columns[i] = cells;
    }
    time_key all = {.count = names.count, .joined = columns};
    RX_TRY(prepare_format(loader->scratch, loader->options->time_format, &all.format, error));
    if (choose_reading(&all, &text) && all.reading == BY_FORMAT) {
        *RX_PUSH(loader->scratch, keys->items, keys->count) = all;
        return read_key(loader, keys->items, &text, error);
    }
    bool format_is_unused = all.format;
    for (size_t i = 0; i < names.count; i++) {
        time_key *key = RX_PUSH(loader->scratch, keys->items, keys->count);
        *key = (time_key){.count = 1,
                          .joined = columns + i,
                          .format = all.format,
                          .decimal = decimal_of(&loader->table, columns[i])};
        choose_reading(key, &text);
        if (!all.format && columns[i]->field.date_pattern)
            RX_TRY(follow_pattern(loader, key, error));
        format_is_unused &= key->reading != BY_FORMAT;
    }
    if (format_is_unused)
        keys->items[0].reading = BY_FORMAT; /* so that its first row is refused */
    for (size_t i = 0; i < keys->count; i++)
        RX_TRY(read_key(loader, &keys->items[i], &text, error));
    return RX_OK;
}

rx_status rx_rank_times(rx_loader *loader, rx_error *error) {
    size_t rows = loader->table.rows;
    time_keys keys = {RX_NEW(loader->scratch, time_key, loader->options->time.count), 0};
    RX_TRY(read_keys(loader, &keys, error));
    uint32_t *order = RX_NEW(loader->scratch, uint32_t, rows);
    uint32_t *ranks = RX_NEW(loader->arena, uint32_t, rows);
    for (size_t row = 0; row < rows; row++)
        order[row] = (uint32_t)row;
    rx_sort_with(order, rows, sizeof *order, compare_rows, &keys);
    for (size_t i = 1; i < rows; i++)
        ranks[order[i]] =
            ranks[order[i - 1]] + (compare_rows(&order[i - 1], &order[i], &keys) != 0);
    loader->dataset->time_ranks = ranks;
    return RX_OK;
}
