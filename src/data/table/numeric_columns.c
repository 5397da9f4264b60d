/* Converts text to numbers, and looks for sentinel values and row identifiers. */
#include "data/table/numeric_columns.h"

#include "base/parallel.h"
#include "data/text/cell_shape.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

rx_text_profile rx_profile_text(const rx_table *table, const rx_cells *cells) {
    size_t words = rx_dictionary_count(cells->words);
    uint32_t *uses = RX_NEW(table->arena, uint32_t, words);
    rx_text_profile profile = {0};
    for (size_t row = 0; row < table->own_rows; row++)
        uses[rx_word_at(cells, row)]++;
    for (size_t i = 0; i < words; i++) {
        if (cells->word_is_missing[i] || !uses[i])
            continue;
        const char *word = rx_dictionary_word(cells->words, i);
        profile.filled += uses[i];
        profile.distinct++;
        if (rx_is_amount(word) || rx_resembles_amount(word)) {
            profile.numbers += uses[i];
            profile.distinct_with_unit += rx_has_unit(word);
            continue;
        }
        if (!profile.distinct_words++)
            profile.first_word = word;
        if (rx_is_detection_limit(word)) {
            profile.first_limit = profile.limits ? profile.first_limit : word;
            profile.limits += uses[i];
        }
        profile.dates += rx_looks_like_date(word) ? uses[i] : 0;
        for (const char *space = word; (space = strchr(space, ' ')); space++)
            profile.spaces += uses[i];
    }
    rx_release(uses);
    return profile;
}

/* What is wrong with the word as a number, and the remedy; NULL if nothing is. */
static const char *read_word(const rx_table *table, rx_cells *cells, const char *word,
                             rx_amount *amount) {
    bool has_decimal_commas = table->decimal == ',';
    if (!(has_decimal_commas && table->options->as_format_1) && rx_is_grouped_won_or_yen(word) &&
        rx_read_amount(word, '.', amount) && isfinite(amount->value)) {
        cells->needs_format_2 |= has_decimal_commas;
        return NULL;
    }
    if (!rx_read_amount(word, rx_table_decimal(table), amount)) {
        if (rx_is_detection_limit(word))
            return "is a limit of detection, not a measurement; " RX_LIMIT_REMEDY;
        if (!has_decimal_commas && rx_is_list_of_choices(word) && rx_is_amount(word))
            return "needs a decimal comma, unless it is a list of choices; mend it, or set "
                   "`decimal: \",\"`";
        if (!rx_is_amount(word))
            return "is no number; mend it, or list it under `missing_values` if it marks a missing "
                   "value";
        return rx_table_decimal(table) == '.'
                   ? "needs a decimal comma, but the file is read with points; mend it, or set "
                     "`decimal: \",\"`"
                   : "needs a decimal point, but the file is read with commas; mend it, or set "
                     "`decimal: \".\"`";
    }
    if (isinf(amount->value))
        return "is infinite; mend it, or list it under `missing_values`";
    if (!table->decimal && strchr(word, ',') && !rx_decimal_shown(word))
        return RX_AMBIGUOUS_COMMA;
    return NULL;
}

typedef struct {
    const char *unit;
    bool has_bare_number;
} units;

static bool unit_fits(units *above, rx_amount amount) {
    if (amount.unit && above->unit && !rx_units_agree(amount.unit, above->unit))
        return false;
    above->unit = amount.unit ? amount.unit : above->unit;
    above->has_bare_number |= !amount.unit && amount.value != 0;
    return !(above->has_bare_number && above->unit) || rx_units_agree(above->unit, "");
}

rx_cell_error rx_cells_to_numbers(const rx_table *table, rx_cells *cells,
                                  const char *other_remedy) {
    if (cells->storage != RX_STORAGE_WORDS || cells->numbers)
        return (rx_cell_error){0};
    size_t words = rx_dictionary_count(cells->words);
    double *values = RX_NEW(cells->words_arena, double, words);
    bool *is_read = RX_NEW(cells->words_arena, bool, words);
    double *numbers = RX_NEW(table->arena, double, table->rows);
    units above = {0};
    /* Among numbers, every format takes the same codes for missing. */
    cells->needs_format_2 = false;
    for (size_t row = 0; row < (cells->in_second_file ? table->rows : table->own_rows); row++) {
        size_t code = cells->codes[row];
        if (!is_read[code] && !cells->word_is_missing[code]) {
            const char *word = rx_dictionary_word(cells->words, code);
            rx_amount amount;
            const char *problem = read_word(table, cells, word, &amount);
            if (!problem && !unit_fits(&above, amount))
                problem = "has another unit than the cells above; give them all one unit";
            if (!strcmp(word, cells->field.name) && problem)
                problem = "repeats the header; remove this line";
            if (problem)
                return (rx_cell_error){rx_format(table->arena, "\"%.60s\" in column \"%s\" %s%s%s",
                                                 word, cells->field.name, problem,
                                                 other_remedy ? ", or " : "",
                                                 other_remedy ? other_remedy : ""),
                                       row, cells};
            values[code] = amount.value;
            is_read[code] = true;
        }
        numbers[row] = cells->word_is_missing[code] ? NAN : values[code];
    }
    cells->numbers = numbers;
    cells->unit = above.unit;
    return (rx_cell_error){0};
}

/* The two lowest and the two highest distinct values. */
typedef struct {
    double lowest, second_lowest, second_highest, highest;
} extremes;

static void widen_extremes(extremes *range, double value) {
    if (value < range->second_lowest && value != range->lowest) {
        range->second_lowest = value < range->lowest ? range->lowest : value;
        range->lowest = fmin(value, range->lowest);
    }
    if (value > range->second_highest && value != range->highest) {
        range->second_highest = value > range->highest ? range->highest : value;
        range->highest = fmax(value, range->highest);
    }
}

/* Nearly every block lies within the extremes so far, which a loop that vectorises can tell. */
static void widen_by_block(extremes *range, const int32_t *counts, size_t count) {
    int32_t low = (int32_t)fmin(range->second_lowest, INT32_MAX);
    int32_t high = (int32_t)fmax(range->second_highest, INT32_MIN), outside = 0;
    for (size_t i = 0; i < count; i++)
        outside |= (counts[i] < low) | (counts[i] > high);
    for (size_t i = 0; outside && i < count; i++)
        widen_extremes(range, counts[i]);
}

static extremes find_extremes(const rx_cells *cells, size_t first, size_t end, size_t *missing) {
    enum { BLOCK = 256 };
    extremes range = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    if (cells->bytes) {
        bool occurs[UINT8_MAX + 1] = {0};
        for (const uint8_t *byte = cells->bytes + first; byte < cells->bytes + end; byte++)
            occurs[*byte] = true;
        for (int byte = 0; byte <= UINT8_MAX; byte++)
            if (occurs[byte])
                widen_extremes(&range, byte);
        return range;
    }
    if (cells->fixed) {
        for (size_t row = first; row < end; row += BLOCK)
            widen_by_block(&range, cells->fixed + row, rx_min(BLOCK, end - row));
        double divisor = rx_fixed_divisor(cells->decimals);
        return (extremes){range.lowest / divisor, range.second_lowest / divisor,
                          range.second_highest / divisor, range.highest / divisor};
    }
    for (const double *value = cells->numbers + first; value < cells->numbers + end; value++)
        if (!(*value >= range.second_lowest && *value <= range.second_highest)) {
            *missing += isnan(*value) != 0;
            widen_extremes(&range, *value);
        }
    return range;
}

/* The values from `outer` to `inner` at one end of a column's range, which are judged as one, and
 * the others, which run from `nearest` to `farthest`. */
typedef struct {
    double outer, inner, nearest, farthest;
} range_end;

/* Codes for kinds of missing answer are the last numbers of one length (7, 8, 9 or 997, 998, 999),
 * or repeat a high digit (77, 88, 99). Returns that length with the value's sign, or 0 for any
 * other value. */
static int code_length(double value) {
    double size = fabs(value), ones = 1;
    int length = 1;
    for (; size > 9 * ones && length < 10; length++)
        ones = 10 * ones + 1;
    bool is_code = (size >= 6 * ones && fmod(size, ones) == 0) ||
                   (length > 1 && size == floor(size) && size >= 9 * ones - 9);
    return !is_code || size > 9 * ones ? 0 : value < 0 ? -length : length;
}

static bool may_be_far(range_end at, bool is_nines) {
    return (is_nines ? 2 : 1) * fabs(at.inner - at.nearest) > fabs(at.farthest - at.nearest);
}

/* Widens the end to the run of codes that it starts, if there is one that may stand apart. */
static range_end take_run_of_codes(const rx_cells *cells, size_t first, size_t end, range_end at) {
    int length = code_length(at.outer);
    if (!length || code_length(at.nearest) != length)
        return at;
    range_end run = {at.outer, at.nearest, at.farthest, at.farthest};
    for (size_t row = first; row < end; row++) {
        double value = rx_cell_number(cells, row), distance = fabs(value - at.outer);
        if (!(distance < fabs(run.nearest - at.outer)))
            continue;
        if (code_length(value) != length)
            run.nearest = value;
        else if (distance > fabs(run.inner - at.outer))
            run.inner = value;
        bool are_sole_negatives = length < 0 && run.nearest >= 0;
        if (fabs(run.inner - at.outer) >= fabs(run.nearest - at.outer) ||
            !(are_sole_negatives || may_be_far(run, true)))
            return at;
    }
    return run;
}

/* How often the end's values occur, if they look like missing-value codes; else 0. docs/findings.md
 * states the rule. */
static size_t count_sentinel(const rx_cells *cells, size_t first, size_t end, range_end at) {
    enum { LEAST_REPEATS = 3, LEAST_DISTINCT = 5 };
    double value = at.inner, nearest = at.nearest, distance = fabs(value - nearest);
    bool is_run = at.inner != at.outer;
    bool is_sole_negative = value <= (is_run ? -6 : -9) && nearest >= 0 && value == floor(value);
    bool is_nines = fabs(value) >= 9 && log10(fabs(value) + 1) == round(log10(fabs(value) + 1));
    if (!is_sole_negative && !may_be_far(at, is_nines || is_run))
        return 0;
    double sum = 0, squares = 0, distinct[LEAST_DISTINCT];
    size_t repeats = 0, others = 0, distinct_count = 0;
    for (size_t row = first; row < end; row++) {
        double other = rx_cell_number(cells, row);
        bool is_code = at.outer < nearest ? other <= value : other >= value;
        repeats += is_code;
        if (is_code || isnan(other))
            continue;
        others++;
        sum += other - nearest;
        squares += (other - nearest) * (other - nearest);
        bool is_new = distinct_count < LEAST_DISTINCT;
        for (size_t i = 0; is_new && i < distinct_count; i++)
            is_new = distinct[i] != other;
        if (is_new)
            distinct[distinct_count++] = other;
    }
    if (repeats < LEAST_REPEATS || distinct_count < LEAST_DISTINCT)
        return 0;
    double mean = sum / (double)others, variance = squares / (double)others - mean * mean;
    bool is_far = is_sole_negative || distance * distance > 9 * variance;
    /* 0 and 1 are usually real values, such as none bought or a share of 100%. */
    bool is_natural = (value == 0 || value == 1) && (distance < 10 || 4 * repeats > others);
    return is_far && !is_natural ? repeats : 0;
}

/* Rates near 1.2010 have one month, and 1.2, 2.2 and 3.2 are not the year 2000. */
bool rx_are_months(const rx_cells *cells, size_t first, size_t end) {
    unsigned months = 0;
    bool are_round = true;
    for (size_t row = first; row < end; row++) {
        double value = rx_cell_number(cells, row);
        if (isnan(value))
            continue;
        int month = rx_month_in_number(value);
        if (!month)
            return false;
        months |= 1u << month;
        are_round &= value < 13 && fmod(round(value * 10000), 100) == 0;
    }
    return (months & (months - 1)) && !are_round;
}

rx_number_profile rx_profile_numbers(const rx_table *table, const rx_cells *cells) {
    rx_number_profile profile = {0};
    size_t first = 0, end = table->own_rows;
    extremes range = find_extremes(cells, first, end, &profile.missing);
    profile.is_constant = !(range.lowest < range.highest);
    profile.is_months = rx_are_months(cells, first, end) && !rx_is_stored_as_number(table, cells);
    if (!(range.second_lowest < range.second_highest))
        return profile;
    const range_end ends[] = {{range.lowest, range.lowest, range.second_lowest, range.highest},
                              {range.highest, range.highest, range.second_highest, range.lowest}};
    for (size_t i = 0; i < 2 * RX_COUNT(ends) && !profile.sentinel_count; i++) {
        range_end at = i % 2 ? ends[i / 2] : take_run_of_codes(cells, first, end, ends[i / 2]);
        if (i % 2 == 0 && at.inner == at.outer)
            continue;
        profile.sentinel = fmin(at.outer, at.inner);
        profile.last_sentinel = fmax(at.outer, at.inner);
        profile.sentinel_count = count_sentinel(cells, first, end, at);
    }
    return profile;
}

/* A name that merely ends in "id" may be "customerid" or "acid", so its values must also be nearly
 * consecutive. */
typedef enum { OTHER_NAME, ENDS_IN_ID, IDENTIFIER_NAME } name_kind;

static name_kind judge_name(rx_arena *arena, const char *name) {
    static const char *const identifiers[] = {
        "id",       "rownames", "rowname", "row",      "rowid", "rownumber", "rownum",
        "rowno",    "index",    "idx",     "no",       "nr",    "obs",       "serial",
        "serialno", "slno",     "sno",     "srno",     "#",     "caseno",    "번호",
        "unnamed0", "recordid", "caseid",  "rowindex", "순번",  "idno",      "idnumber"};
    char *plain = rx_fold_case(arena, name), *out = plain;
    for (const char *at = plain; *at; at++)
        if (!strchr(" ._:-", *at))
            *out++ = *at;
    *out = '\0';
    for (size_t i = 0; i < RX_COUNT(identifiers); i++)
        if (!strcmp(plain, identifiers[i]))
            return IDENTIFIER_NAME;
    size_t length = strlen(name);
    if (length < 3 || (name[length - 2] | 0x20) != 'i' || (name[length - 1] | 0x20) != 'd')
        return (name[0] | 0x20) == 'i' && (name[1] | 0x20) == 'd' && name[2] == '_'
                   ? IDENTIFIER_NAME
                   : OTHER_NAME;
    char before = name[length - 3];
    return !rx_is_letter(before) || (before >= 'a' && name[length - 2] == 'I') ? IDENTIFIER_NAME
                                                                               : ENDS_IN_ID;
}

bool rx_is_row_identifier(const rx_table *table, const rx_cells *cells) {
    rx_arena *scratch = rx_arena_new(table->arena);
    name_kind kind = judge_name(scratch, cells->field.name);
    bool holds = kind != OTHER_NAME, rises = true;
    double *sorted = RX_NEW(scratch, double, holds ? table->own_rows : 0);
    size_t count = 0;
    for (size_t row = 0; holds && row < table->own_rows; row++) {
        double value = rx_cell_number(cells, row);
        if (isnan(value))
            continue;
        holds = value == floor(value);
        rises = rises && (!count || value >= sorted[count - 1]);
        sorted[count++] = value;
    }
    holds = holds && count > 2;
    if (holds && !rises)
        gsl_sort(sorted, 1, count);
    for (size_t i = 1; holds && i < count; i++)
        holds = sorted[i] != sorted[i - 1];
    if (holds && kind == ENDS_IN_ID)
        holds = sorted[count - 1] - sorted[0] < 2 * (double)count;
    rx_arena_free(scratch);
    return holds;
}
