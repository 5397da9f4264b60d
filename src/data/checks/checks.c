/* The data checks. Each trigger returns what it saw, or NULL, and its row adds the remedy. */
#include "data/checks/checks.h"

#include "base/number.h"
#include "data/formats/format.h"

#include <math.h>
#include <string.h>

/* Numbers that count up, such as years, are names. */
static bool has_numbers_for_names(const rx_table *table) {
    size_t numbers = 0, named = 0;
    double value, previous = NAN;
    bool counts_up = true;
    for (size_t i = 0; i < table->column_count; i++) {
        const rx_field *field = &table->columns[i].field;
        named += !field->unnamed;
        if (field->unnamed ||
            !rx_parse_number(field->name, strlen(field->name), rx_table_decimal(table), &value))
            continue;
        counts_up &= !numbers++ || value == previous + 1;
        previous = value;
    }
    return 2 * numbers >= named && !counts_up;
}

static const char *header_like_data(rx_arena *arena, const rx_evidence *data) {
    enum { MOST_HEADER_ROWS = 3 };
    const rx_table *table = data->table;
    const char *target = data->target->field.name, *why = NULL;
    if (!table->file_count || table->files->format->read_head != rx_read_csv_head ||
        table->options->header == RX_NO)
        return NULL;
    if (table->files->full_rows_above >= MOST_HEADER_ROWS)
        why = rx_format(arena, "%zu rows of its shape stand above it and were passed over",
                        table->files->full_rows_above);
    else if (has_numbers_for_names(table))
        why = "half or more of its cells are numbers";
    else if (data->target->words &&
             rx_dictionary_find(data->target->words, target, strlen(target)) != RX_NONE)
        why = "the target's name is also among its labels";
    return why ? rx_format(arena, "the row taken for the header looks like data, as %s", why)
               : NULL;
}

/* A categorical column that would be numeric but for a few words, which may be missing-value codes.
 */
static const char *words_among_numbers(rx_arena *arena, const rx_evidence *data) {
    enum { FEW_WORDS = 3, FEW_NUMBERS = 10 };
    rx_text_profile text = data->text;
    if (!text.first_word || text.distinct_words > FEW_WORDS || 2 * text.numbers < text.filled ||
        (text.distinct - text.distinct_words <= FEW_NUMBERS && !strchr("#-.", *text.first_word)))
        return NULL;
    return rx_format(arena,
                     "column \"%s\" is mostly numbers, but cells such as \"%s\" make it text",
                     data->name, text.first_word);
}

static const char *limits_among_numbers(rx_arena *arena, const rx_evidence *data) {
    rx_text_profile text = data->text;
    if (!text.limits || !text.numbers || 2 * (text.numbers + text.limits) < text.filled)
        return NULL;
    return rx_format(
        arena, "column \"%s\" holds numbers, but limits of detection such as \"%s\" make it text",
        data->name, text.first_limit);
}

static bool is_two_capitals(const char *word) {
    return strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 2 && !word[2];
}

/* A saved model's levels stand for the column's other cells, of which a batch may have none. */
static const char *na_among_codes(rx_arena *arena, const rx_evidence *data) {
    const rx_cells *cells = data->cells;
    size_t na = cells->words ? rx_dictionary_find(cells->words, "NA", 2) : RX_NONE;
    if (na == RX_NONE || !cells->word_is_missing[na] ||
        rx_is_missing_text(&cells->missing_codes, "NA", 2))
        return NULL;
    size_t labels = cells->field.level_count, codes = 0;
    for (size_t i = 0; i < labels; i++)
        codes += is_two_capitals(cells->field.levels[i]);
    for (size_t i = 0; !cells->field.level_count && i < rx_dictionary_count(cells->words); i++) {
        labels += !cells->word_is_missing[i];
        codes += !cells->word_is_missing[i] && is_two_capitals(rx_dictionary_word(cells->words, i));
    }
    if (2 * codes <= labels)
        return NULL;
    return rx_format(arena,
                     "NA in column \"%s\" is read as a missing value, but among codes of two "
                     "capitals it may be one of them, such as Namibia or North America",
                     data->name);
}

static const char *lists_of_choices(rx_arena *arena, const rx_evidence *data) {
    if (!data->cells->may_be_lists || data->table->decimal != ',' ||
        data->cells->storage == RX_STORAGE_WORDS)
        return NULL;
    return rx_format(arena,
                     "column \"%s\" is read with decimal commas, but each of them joins rising "
                     "whole numbers, as in a list of choices such as 1,3",
                     data->name);
}

static const char *padded_numbers(rx_arena *arena, const rx_evidence *data) {
    if (!data->feature || data->feature->kind != RX_COLUMN_NUMBER || !data->cells->is_zero_padded)
        return NULL;
    return rx_format(arena,
                     "column \"%s\" is used as a quantity, but has whole numbers with leading "
                     "zeros, as codes do",
                     data->name);
}

static const char *months(rx_arena *arena, const rx_evidence *data) {
    if (!data->numbers.is_months || data->table->options->decimal)
        return NULL;
    return rx_format(arena,
                     "column \"%s\" is read as decimal numbers, but all of them look like months, "
                     "such as 03.2021 or 2021.03",
                     data->name);
}

static const char *merged_labels(rx_arena *arena, const rx_evidence *data) {
    if (!data->levels.merged[0])
        return NULL;
    return rx_format(arena, "column \"%s\" has both \"%s\" and \"%s\", which count as one label",
                     data->name, data->levels.merged[0], data->levels.merged[1]);
}

static const char *left_out(rx_arena *arena, const rx_evidence *data) {
    return rx_format(arena, "column \"%s\" is left out (%s)", data->name, data->reason);
}

/* An empty column that nobody named comes from a stray separator, and is not worth a finding. */
static const char *empty(rx_arena *arena, const rx_evidence *data) {
    const rx_read_options *options = data->table->options;
    if (data->cells->field.unnamed || (options->header == RX_NO && !options->columns.count))
        return NULL;
    return rx_format(arena, "column \"%s\" is empty and is left out", data->name);
}

static const char *rows_dropped(rx_arena *arena, const rx_evidence *data) {
    if (!data->count)
        return NULL;
    const char *count = rx_format_count(arena, (double)data->count), *why = "a weight of 0";
    if (data->cause == RX_DROPPED_IN_PREDICT)
        return rx_format(
            arena, "no answer for %s of %s rows, which have a missing value under `missing: drop`",
            count, rx_format_count(arena, (double)data->rows));
    if (data->cause == RX_DROPPED_NO_TARGET)
        why = rx_format(arena, "want of a value in the target \"%s\"", data->name);
    else if (data->cause != RX_DROPPED_NO_WEIGHT)
        why = rx_format(arena, "a missing value in \"%s\"", data->name);
    return rx_format(arena, "%s %s left out for %s", count,
                     data->count == 1 ? "row is" : "rows are", why);
}

static const char *stray_rows(rx_arena *arena, const rx_evidence *data) {
    const rx_table *table = data->table;
    rx_text lines = rx_text_new(arena);
    size_t total = 0, named = 0;
    for (size_t i = 0; i < table->file_count; i++) {
        const rx_strays *strays = &table->files[i].strays;
        for (size_t k = 0; k < strays->total && k < RX_COUNT(strays->named); k++)
            rx_text_printf(&lines, "%s%s%s", named++ ? ", " : "", strays->named[k],
                           i ? " of the second file" : "");
        total += strays->total;
    }
    if (!total)
        return NULL;
    return rx_format(arena, "%s %s left out: %s%s", rx_format_count(arena, (double)total),
                     total == 1 ? "row is no observation and is"
                                : "rows are no observations and are",
                     lines.chars, named < total ? " and more" : "");
}

static const char *two_centuries(rx_arena *arena, const rx_evidence *data) {
    if (!data->count)
        return NULL;
    return rx_format(arena,
                     "column \"%s\" has years of two digits on both sides of 69, so those up to 68 "
                     "are read as 2068 or before, and come after those from 1969 on",
                     data->name);
}

static const char *constant(rx_arena *arena, const rx_evidence *data) {
    if (!data->numbers.is_constant)
        return NULL;
    return rx_format(arena, "column \"%s\" has one value in all rows, so %s", data->name,
                     data->cause ? "it is left out" : "no model can learn from it");
}

static const char *sentinel(rx_arena *arena, const rx_evidence *data) {
    char value[RX_NUMBER_SIZE], last[RX_NUMBER_SIZE];
    if (!data->numbers.sentinel_count)
        return NULL;
    rx_format_number(data->numbers.sentinel, value);
    rx_format_number(data->numbers.last_sentinel, last);
    const char *values = strcmp(value, last) ? rx_format(arena, "values from %s to %s", value, last)
                                             : rx_format(arena, "the value %s", value);
    return rx_format(arena, "column \"%s\" has %s in %s rows, far from all its others", data->name,
                     values, rx_format_count(arena, (double)data->numbers.sentinel_count));
}

static const char *similar_labels(rx_arena *arena, const rx_evidence *data) {
    if (!data->levels.similar[0])
        return NULL;
    return rx_format(arena, "column \"%s\" has both \"%s\" and \"%s\", which count as two levels",
                     data->name, data->levels.similar[0], data->levels.similar[1]);
}

static const char *alike_labels(rx_arena *arena, const rx_evidence *data) {
    if (!data->levels.alike[0])
        return NULL;
    return rx_format(
        arena,
        "column \"%s\" has both \"%s\" and \"%s\", which differ only by width, spacing "
        "or a final period but count as two",
        data->name, data->levels.alike[0], data->levels.alike[1]);
}

static const char *imputed(rx_arena *arena, const rx_evidence *data) {
    const rx_column *column = data->feature;
    if (!column || !column->missing_count || column->kind == RX_COLUMN_TEXT)
        return NULL;
    return rx_format(arena, "column \"%s\" has %s missing value%s in %s rows, filled with %s",
                     data->name, rx_format_count(arena, (double)column->missing_count),
                     column->missing_count == 1 ? "" : "s",
                     rx_format_count(arena, (double)data->table->rows),
                     column->kind == RX_COLUMN_NUMBER
                         ? "the training rows' mean"
                         : "the level (missing), or the commonest one if they are under 1%");
}

static const char *weights_unlike_counts(rx_arena *arena, const rx_evidence *data) {
    enum { MOST_USUAL_COPIES = 10 };
    double sum = 0, rows = (double)data->table->rows;
    for (size_t row = 0; row < data->table->rows; row++) {
        if (data->weights[row] != floor(data->weights[row]))
            return rx_format(arena,
                             "the weights in \"%s\" are not whole numbers, so they cannot count "
                             "rows, and there are no standard errors, intervals or tests",
                             data->name);
        sum += data->weights[row];
    }
    if (sum <= MOST_USUAL_COPIES * rows)
        return NULL;
    return rx_format(arena,
                     "the weights in \"%s\" are read as counts, so intervals and tests take %s "
                     "rows for %s observations",
                     data->name, rx_format_count(arena, rows), rx_format_count(arena, sum));
}

static const char *new_indices(rx_arena *arena, const rx_evidence *data) {
    rx_index_range trained = data->trained, met = data->met;
    if (!trained.end || !met.end || (met.first >= trained.first && met.end <= trained.end))
        return NULL;
    return rx_format(arena,
                     "the training rows have values at the indices %zu to %zu, so one such as %zu "
                     "is passed over",
                     trained.first, trained.end - 1,
                     met.first < trained.first ? met.first : met.end - 1);
}

static const double BEYOND_CHANCE = 0.001; /* a p-value */

/* "37 of 150 new rows" */
static const char *of_new_rows(rx_arena *arena, size_t count, const rx_column_drift *drift) {
    return rx_format(arena, "%s of %s new row%s", rx_format_count(arena, (double)count),
                     rx_format_count(arena, (double)drift->rows), drift->rows == 1 ? "" : "s");
}

static const char *out_of_range(rx_arena *arena, const rx_evidence *data) {
    const rx_column_drift *drift = data->drift;
    const rx_column_profile *training = drift->training;
    if (drift->beyond_share <= 0.01 && !drift->has_far_value)
        return NULL;
    bool is_above = drift->highest - training->high >= training->low - drift->lowest;
    return rx_format(arena,
                     "column \"%s\" lies far outside its training range, %.10g to %.10g, in %s, as "
                     "far as %.10g, so their predictions rest on no data",
                     data->name, training->low, training->high,
                     of_new_rows(arena, drift->beyond, drift),
                     is_above ? drift->highest : drift->lowest);
}

static const char *new_gaps(rx_arena *arena, const rx_evidence *data) {
    const rx_column_drift *drift = data->drift;
    double rise = drift->missing_share - drift->training->missing_share;
    if (rise <= 0.1 + 1e-9 || !(drift->missing_p < BEYOND_CHANCE))
        return NULL;
    return rx_format(arena,
                     "column \"%s\" is missing in %s (%.0f%%, against %.0f%% in training), so "
                     "those rows get a poorer prediction or none",
                     data->name, of_new_rows(arena, drift->missing, drift),
                     100 * drift->missing_share, 100 * drift->training->missing_share);
}

static const char *unseen_levels(rx_arena *arena, const rx_evidence *data) {
    if (!data->drift->unseen)
        return NULL;
    return rx_format(arena,
                     "\"%s\" has levels that the training rows lack, such as \"%s\", in %s, and "
                     "they count as no level",
                     data->name, data->drift->first_unseen,
                     of_new_rows(arena, data->drift->unseen, data->drift));
}

static const char *describe_bin(rx_arena *arena, const rx_column_profile *profile, size_t bin) {
    bool is_last = bin + 1 == profile->bin_count;
    if (profile->column.kind == RX_COLUMN_LEVELS)
        return is_last ? "rare or new levels"
                       : rx_format(arena, "\"%s\"", profile->common_levels[bin]);
    if (is_last)
        return rx_format(arena, "values over %.10g", profile->cuts[bin - 1]);
    if (bin == 0)
        return rx_format(arena, "values up to %.10g", profile->cuts[0]);
    return rx_format(arena, "values over %.10g and up to %.10g", profile->cuts[bin - 1],
                     profile->cuts[bin]);
}

static const char *shifted(rx_arena *arena, const rx_evidence *data) {
    enum { FEWEST_ROWS = 200 };
    const rx_column_drift *drift = data->drift;
    if (drift->observations < FEWEST_ROWS || drift->stability_index <= 0.25 ||
        !(drift->shift_p < BEYOND_CHANCE))
        return NULL;
    return rx_format(arena,
                     "column \"%s\" is distributed differently in the new rows (population "
                     "stability index %.2f): the share of %s went from %.0f%% to %.0f%%, so what "
                     "was learned from the training rows may not hold for them",
                     data->name, drift->stability_index,
                     describe_bin(arena, drift->training, drift->grown_bin),
                     100 * drift->grown_from, 100 * drift->grown_to);
}

/* Of two rows that give a column the same code, the earlier stands. */
static const struct {
    rx_check_stage stage;
    rx_finding_code code;
    const char *(*trigger)(rx_arena *arena, const rx_evidence *data);
    const char *remedy;
    unsigned cause;  /* the row applies to this cause alone; 0: to any */
    const char *key; /* under which `init` lists a column that is left out for that cause */
} checks[] = {
    {RX_CHECK_FILE, RX_FINDING_HEADER_LOOKS_LIKE_DATA, header_like_data,
     .remedy = "if the file has no header, set `header: false`"},
    {RX_CHECK_STRAYS, RX_FINDING_ROWS_LEFT_OUT, stray_rows,
     .remedy = "set `keep_rows: true` if such rows are data"},
    {RX_CHECK_TIMES, RX_FINDING_CENTURY_AMBIGUOUS, two_centuries,
     .remedy = "write the years with four digits, and %Y in `time_format`"},

    {RX_CHECK_CELLS, RX_FINDING_CODES_SUSPECTED, lists_of_choices,
     .remedy = "list the column under `categorical` if they are lists, or set `decimal: \",\"` if "
               "they are numbers"},
    {RX_CHECK_CELLS, RX_FINDING_GAP_MAY_BE_LABEL, na_among_codes,
     .remedy = "list NA under `not_missing` if it is a label, or else under `missing_values`"},

    {RX_CHECK_KIND, RX_FINDING_CODES_SUSPECTED, padded_numbers,
     .remedy = "if they are codes, list the column under `categorical`"},
    {RX_CHECK_KIND, RX_FINDING_SENTINEL_SUSPECTED, limits_among_numbers,
     .remedy = "for each, " RX_LIMIT_REMEDY
               ", or list the column under `categorical` if its values are levels"},
    {RX_CHECK_KIND, RX_FINDING_SENTINEL_SUSPECTED, words_among_numbers,
     .remedy = "if they mark missing values, list them under `missing_values`"},
    {RX_CHECK_KIND, RX_FINDING_COLUMN_LEFT_OUT, left_out,
     "list it under `id` to copy it beside the predictions, or under `features`, `categorical` or "
     "`text` to use it",
     RX_LEFT_OUT_IDENTIFIER, "id"},
    {RX_CHECK_KIND, RX_FINDING_COLUMN_LEFT_OUT, left_out, "list it under `text` to use its words",
     RX_LEFT_OUT_FREE_TEXT, "text"},
    {RX_CHECK_KIND, RX_FINDING_COLUMN_LEFT_OUT, left_out,
     "list it under `categorical` to use it, or order the folds by it with `validation.method: "
     "time`",
     RX_LEFT_OUT_DATE, "ignore"},
    {RX_CHECK_KIND, RX_FINDING_COLUMN_LEFT_OUT, left_out,
     "list its number under `features` to use it", RX_LEFT_OUT_UNNAMED, "ignore"},
    {RX_CHECK_KIND, RX_FINDING_CONSTANT_COLUMN, empty, "list it under `ignore` to say so",
     RX_LEFT_OUT_CONSTANT, "ignore"},

    {RX_CHECK_DROPPED, RX_FINDING_ROWS_LEFT_OUT, rows_dropped, "fill the target to use them",
     .cause = RX_DROPPED_NO_TARGET},
    {RX_CHECK_DROPPED, RX_FINDING_ROWS_LEFT_OUT, rows_dropped, "give them a weight to use them",
     .cause = RX_DROPPED_NO_WEIGHT},
    {RX_CHECK_DROPPED, RX_FINDING_ROWS_LEFT_OUT, rows_dropped,
     "fill in the values, set `missing: impute`, or `ignore` the column",
     .cause = RX_DROPPED_MISSING_FEATURE},
    {RX_CHECK_DROPPED, RX_FINDING_ROWS_LEFT_OUT, rows_dropped, "fill in the values",
     .cause = RX_DROPPED_MISSING_REQUIRED},
    {RX_CHECK_DROPPED, RX_FINDING_ROWS_LEFT_OUT, rows_dropped,
     "--set data.missing=impute fills them in instead", .cause = RX_DROPPED_IN_PREDICT},

    {RX_CHECK_VALUES, RX_FINDING_CONSTANT_COLUMN, constant, "list it under `ignore` to say so",
     .cause = RX_LEFT_OUT_CONSTANT},
    {RX_CHECK_VALUES, RX_FINDING_CONSTANT_COLUMN, constant,
     .remedy = "remove it from the features"},
    {RX_CHECK_VALUES, RX_FINDING_CODES_SUSPECTED, months,
     .remedy =
         "list the column under `categorical` if they are, or set `decimal` if they are numbers"},
    {RX_CHECK_VALUES, RX_FINDING_SIMILAR_LABELS, merged_labels,
     .remedy = "set `exact_labels: true` to keep them apart, or `false` to leave them one"},
    {RX_CHECK_VALUES, RX_FINDING_SENTINEL_SUSPECTED, sentinel,
     .remedy = "if it marks a missing value, list it under `missing_values`"},
    {RX_CHECK_VALUES, RX_FINDING_SIMILAR_LABELS, similar_labels,
     .remedy = "set `ignore_case: true` to make them one, or `false` to keep them apart"},
    {RX_CHECK_VALUES, RX_FINDING_SIMILAR_LABELS, alike_labels,
     .remedy = "spell them alike if they are one, or set `exact_labels: true` if they are two"},
    {RX_CHECK_VALUES, RX_FINDING_MISSING_IMPUTED, imputed,
     .remedy = "a few do little harm, and where they are many compare a run that has the column "
               "under `ignore`, or `missing: drop` to leave such rows out"},

    {RX_CHECK_WEIGHTS, RX_FINDING_WEIGHT_KIND_UNSET, weights_unlike_counts,
     .remedy = "set `weight_kind: sampling` if each row is one observation, as in a survey, or "
               "`frequency` if a weight counts copies of its row"},

    {RX_CHECK_DRIFT, RX_FINDING_OUT_OF_RANGE, out_of_range,
     .remedy = "check the column's units, list a code for a missing value under `missing_values`, "
               "or train on rows that cover such values"},
    {RX_CHECK_DRIFT, RX_FINDING_NEW_GAPS, new_gaps,
     .remedy = "find out why the values are absent, or train with the column under `ignore`"},
    {RX_CHECK_DRIFT, RX_FINDING_UNSEEN_LEVEL, unseen_levels,
     .remedy = "merge rare levels, or check their spelling"},
    {RX_CHECK_DRIFT, RX_FINDING_SHIFTED, shifted,
     .remedy = "check the column's units and coding, and if the population has changed, judge the "
               "model on rows from it or train on them"},

    {RX_CHECK_NEW_ROWS, RX_FINDING_UNSEEN_LEVEL, new_indices,
     .remedy = "check that both files count from the same number"}};

void rx_check_data(rx_findings *findings, rx_check_stage stage, rx_evidence evidence) {
    if (!findings)
        return;
    rx_arena *scratch = rx_arena_new(findings->arena);
    for (size_t i = 0; i < RX_COUNT(checks); i++) {
        if (checks[i].stage != stage || (checks[i].cause && checks[i].cause != evidence.cause))
            continue;
        const char *observed = checks[i].trigger(scratch, &evidence);
        if (observed)
            rx_findings_add(findings, checks[i].code, NULL, evidence.name, "%s; %s", observed,
                            checks[i].remedy);
    }
    rx_arena_free(scratch);
}

const char *rx_left_out_key(rx_left_out why) {
    for (size_t i = 0; i < RX_COUNT(checks); i++)
        if (checks[i].key && checks[i].cause == why)
            return checks[i].key;
    return "";
}
