/* Turns the target column into classes, or into the values of a regression. */
#include "base/parallel.h"
#include "data/dataset/loader.h"
#include "data/text/cell_shape.h"

#include <math.h>
#include <string.h>
#include <strings.h>

rx_status rx_outcome_class(const rx_outcome *outcome, rx_name label, size_t *index,
                           rx_error *error) {
    *index = rx_find_label(outcome->labels, outcome->classes, label.text);
    if (*index != RX_NONE)
        return RX_OK;
    return RX_INVALID_AT(error, label.place, "\"%s\" is no class of \"%s\"; choose among %s",
                         label.text, outcome->name,
                         rx_list_some(outcome->labels, outcome->classes).chars);
}

static rx_place target_place(const rx_loader *loader) {
    const rx_data_options *options = loader->options;
    if (options->synthetic.shape)
        return options->synthetic.place;
    return options->target.text ? options->target.place : options->path.place;
}

static rx_status keep_values(rx_loader *loader, rx_cells *cells, rx_error *error) {
    const rx_table *table = &loader->table;
    rx_number_profile profile = rx_profile_numbers(table, cells);
    if (profile.is_constant)
        return RX_INVALID_AT(error, target_place(loader),
                             "the target \"%s\" has one value in all rows, so there is nothing to "
                             "predict; choose another column",
                             cells->field.name);
    rx_check_data(loader->findings, RX_CHECK_VALUES,
                  (rx_evidence){table, cells->field.name, .numbers = profile});
    double *values = RX_NEW(loader->arena, double, table->rows);
    for (size_t row = 0; row < table->rows; row++)
        values[row] = rx_cell_number(cells, row);
    loader->dataset->truth.values = values;
    loader->dataset->columns[loader->target].reason = "numbers, for a regression";
    return RX_OK;
}

static size_t first_row_of(const rx_table *table, const rx_cells *cells, const rx_levels *levels,
                           const char *label) {
    size_t row = 0;
    while (row + 1 < table->rows && levels->names[levels->of_word[rx_word_at(cells, row)]] != label)
        row++;
    return row;
}

typedef struct {
    const rx_cells *cells;
    const rx_label *of_word;
    rx_label *labels;
} labelling;

static void label_rows(void *context, rx_piece piece) {
    const labelling job = *(const labelling *)context;
    const rx_cells cells = *job.cells;
    for (size_t row = piece.first; row < piece.end; row++)
        job.labels[row] = job.of_word[rx_word_at(&cells, row)];
}

/* Each row's class. NULL `class_of_level` makes each level a class. */
static rx_label *labels_of(const rx_loader *loader, const rx_cells *cells, const rx_levels *levels,
                           const rx_label *class_of_level) {
    size_t words = rx_dictionary_count(cells->words);
    rx_label *of_word = RX_NEW(loader->scratch, rx_label, words);
    for (size_t word = 0; word < words; word++) {
        int32_t level = levels->of_word[word];
        of_word[word] = class_of_level && level >= 0 ? class_of_level[level] : (rx_label)level;
    }
    labelling job = {cells, of_word, RX_NEW(loader->arena, rx_label, loader->table.rows)};
    rx_parallel_pieces(loader->table.rows, label_rows, &job);
    return job.labels;
}

/* The weight of each label's rows in the first file. There may be too many labels for classes. */
static double *weigh_labels(const rx_loader *loader, const rx_cells *cells,
                            const rx_levels *levels) {
    rx_truth own = loader->dataset->truth;
    own.rows = loader->table.own_rows;
    if (own.labels)
        return rx_class_totals(loader->scratch, &own, levels->count);
    double *totals = RX_NEW(loader->scratch, double, levels->count);
    for (size_t row = 0; row < own.rows; row++)
        totals[levels->of_word[rx_word_at(cells, row)]] += rx_row_weight(&own, row);
    return totals;
}

static bool looks_continuous(const rx_loader *loader, const rx_levels *levels) {
    enum { FEW_CLASSES = 20 };
    bool has_fraction = false;
    for (size_t i = 0; i < levels->count; i++) {
        rx_amount amount;
        if (!rx_read_amount(levels->names[i], rx_table_decimal(&loader->table), &amount))
            return false;
        has_fraction |= amount.value != floor(amount.value);
    }
    return levels->count > FEW_CLASSES && (has_fraction || levels->count > RX_MAX_CLASSES) &&
           !(loader->roles[loader->target] & RX_IS_CATEGORICAL);
}

static rx_status check_labels(const rx_loader *loader, const rx_cells *cells,
                              const rx_levels *levels, const double *totals, rx_error *error) {
    const rx_table *table = &loader->table;
    const char *name = cells->field.name, *own_label = "", *new_label = NULL;
    RX_TRY(rx_table_report(table, levels->undeclared, error));
    if (levels->similar[0]) {
        size_t a = first_row_of(table, cells, levels, levels->similar[0]);
        size_t b = first_row_of(table, cells, levels, levels->similar[1]);
        return RX_INVALID_AT(
            error, rx_table_place(table, a > b ? a : b, cells),
            "the target \"%s\" has both \"%s\" and \"%s\"; set `ignore_case: true` "
            "to make them one class, or `false` to keep them apart",
            name, levels->similar[0], levels->similar[1]);
    }
    size_t own = 0;
    for (size_t i = 0; i < levels->count; i++) {
        own += totals[i] > 0;
        *(totals[i] > 0 ? &own_label : &new_label) = levels->names[i];
    }
    if (own < 2)
        return RX_INVALID_AT(
            error, target_place(loader),
            "the target \"%s\" has only one class, \"%.60s\"; a model needs rows of "
            "at least two",
            name, own_label);
    /* Else "yes." in the second file would silently count as not "yes". */
    if (own == 2 && new_label)
        return RX_INVALID_AT(
            error, rx_table_place(table, first_row_of(table, cells, levels, new_label), cells),
            "\"%.60s\" is neither of the two classes that \"%s\" has in the first file; spell the "
            "labels alike in both",
            new_label, name);
    if (loader->options->positive.count)
        return RX_OK;
    if (rx_wants_values(loader->options) && levels->count > 2)
        return RX_INVALID_AT(error, target_place(loader),
                             "the target \"%s\" holds labels such as \"%.60s\", but a regression "
                             "needs numbers; use `type: softmax` and no `task`, or set `positive`",
                             name, levels->names[0]);
    if (looks_continuous(loader, levels))
        return RX_INVALID_AT(error, target_place(loader),
                             "the target \"%s\" holds %zu distinct numbers, which look like "
                             "measurements rather than classes (at most 1,000); for a regression, "
                             "set `task: regression` and use `type: linear` or `boosting`; for "
                             "classes, list it under `categorical`",
                             name, levels->count);
    if (levels->count > RX_MAX_CLASSES)
        return RX_INVALID_AT(
            error, target_place(loader),
            "the target \"%s\" has %zu classes, more than the limit of 1,000; check "
            "that it is the right column, or set `positive`",
            name, levels->count);
    return RX_OK;
}

static size_t usual_positive(const char *const *labels, const double *totals) {
    static const char *const pairs[][2] = {
        {"0", "1"}, {"-1", "1"}, {"false", "true"}, {"no", "yes"}};
    for (size_t i = 0; i < RX_COUNT(pairs); i++) {
        size_t positive = rx_find_label(labels, 2, pairs[i][1]);
        if (positive != RX_NONE && rx_find_label(labels, 2, pairs[i][0]) != RX_NONE)
            return positive;
    }
    return totals[0] < totals[1] ? 0 : 1;
}

static rx_status find_class(const rx_loader *loader, rx_name name, size_t *index, rx_error *error) {
    name = rx_label_for_code(&loader->table.columns[loader->target].field, name);
    return rx_outcome_class(&loader->dataset->outcome, name, index, error);
}

/* Makes the named labels one class, and all others a second one. */
static rx_status merge_classes(rx_loader *loader, rx_label *class_of_level, rx_error *error) {
    rx_outcome *outcome = &loader->dataset->outcome;
    rx_names positive = loader->options->positive;
    rx_text joined = rx_text_new(loader->arena);
    bool *is_positive = RX_NEW(loader->scratch, bool, outcome->classes);
    size_t count = 0;
    for (size_t i = 0; i < positive.count; i++) {
        RX_TRY(find_class(loader, positive.items[i], &outcome->positive, error));
        if (!is_positive[outcome->positive])
            rx_text_printf(&joined, "%s%s", count++ ? "+" : "", outcome->labels[outcome->positive]);
        is_positive[outcome->positive] = true;
    }
    if (count == outcome->classes)
        return RX_INVALID_AT(error, positive.items[0].place,
                             "`positive` names every class of \"%s\"; leave at least one out",
                             outcome->name);
    if (outcome->kind == RX_TWO_CLASSES)
        return RX_OK;
    for (size_t level = 0; level < outcome->classes; level++)
        class_of_level[level] = is_positive[level];
    const char *labels[] = {strcasecmp(joined.chars, "other") ? "other" : "rest", joined.chars};
    outcome->labels = rx_copy(loader->arena, labels, 2, sizeof *labels);
    outcome->kind = RX_TWO_CLASSES;
    outcome->classes = 2;
    outcome->positive = 1;
    return RX_OK;
}

static rx_status choose_reference(rx_loader *loader, rx_error *error) {
    rx_outcome *outcome = &loader->dataset->outcome;
    rx_name_map references = loader->options->reference;
    for (const rx_name_entry *entry = references.items; references.count--; entry++) {
        if (!entry->key.text || !entry->values.count ||
            rx_loader_column(loader, entry->key) != loader->target)
            continue;
        RX_TRY(find_class(loader, entry->values.items[0], &outcome->reference, error));
        if (loader->options->positive.count && outcome->reference == outcome->positive)
            return RX_INVALID_AT(error, entry->values.items[0].place,
                                 "\"%s\" is the positive class, so it cannot be the reference; "
                                 "change one of the two",
                                 outcome->labels[outcome->positive]);
        if (outcome->kind == RX_TWO_CLASSES)
            outcome->positive = 1 - outcome->reference;
    }
    if (outcome->kind == RX_TWO_CLASSES)
        outcome->reference = 1 - outcome->positive;
    return RX_OK;
}

static rx_status make_classes(rx_loader *loader, rx_cells *cells, rx_error *error) {
    const rx_table *table = &loader->table;
    rx_outcome *outcome = &loader->dataset->outcome;
    rx_levels levels = rx_levels_of_labels(table, cells);
    rx_truth *truth = &loader->dataset->truth;
    if (levels.count <= RX_MAX_CLASSES)
        truth->labels = labels_of(loader, cells, &levels, NULL);
    const double *totals = weigh_labels(loader, cells, &levels);
    RX_TRY(check_labels(loader, cells, &levels, totals, error));
    rx_check_data(loader->findings, RX_CHECK_VALUES,
                  (rx_evidence){table, cells->field.name, .levels = levels});
    outcome->labels = levels.names;
    outcome->kind = rx_kind_of_classes(levels.count);
    outcome->classes = levels.count;
    rx_label *class_of_level = RX_NEW(loader->scratch, rx_label, levels.count);
    if (loader->options->positive.count)
        RX_TRY(merge_classes(loader, class_of_level, error));
    else if (outcome->kind == RX_TWO_CLASSES)
        outcome->positive = usual_positive(levels.names, totals);
    if (outcome->classes < levels.count) {
        rx_release(truth->labels);
        truth->labels = labels_of(loader, cells, &levels, class_of_level);
    }
    loader->dataset->columns[loader->target].reason =
        rx_format(loader->arena, "%zu classes", outcome->classes);
    return choose_reference(loader, error);
}

static bool is_numeric(const rx_table *table, const rx_cells *cells) {
    if (cells->field.type)
        return cells->field.type == RX_DECLARED_NUMERIC;
    if (cells->storage != RX_STORAGE_WORDS)
        return true;
    rx_text_profile profile = rx_profile_text(table, cells);
    return rx_is_nearly_all(profile.numbers, profile.filled);
}

/* A word among numeric class labels is more likely a typing error than a class. */
static rx_cell_error find_stray_word(const rx_table *table, const rx_cells *cells) {
    size_t words = rx_dictionary_count(cells->words);
    bool *is_stray = RX_NEW(cells->words_arena, bool, words);
    for (size_t word = 0; word < words; word++) {
        const char *text = rx_dictionary_word(cells->words, word);
        rx_amount amount;
        is_stray[word] =
            !rx_is_amount(text) || (rx_read_amount(text, '.', &amount) && isinf(amount.value));
    }
    for (size_t row = 0; row < table->rows; row++)
        if (is_stray[cells->codes[row]])
            return (rx_cell_error){
                rx_format(table->arena,
                          "\"%.60s\" in column \"%s\" is %s, as the other "
                          "labels are; mend it, list it under `missing_values`, or "
                          "name the column under `categorical`",
                          rx_dictionary_word(cells->words, cells->codes[row]), cells->field.name,
                          rx_is_detection_limit(rx_dictionary_word(cells->words, cells->codes[row]))
                              ? "a limit of detection and no number"
                              : "no finite number"),
                row, cells};
    return (rx_cell_error){0};
}

/* Limits of detection can be so many that a measured target does not pass for numbers. */
static rx_status check_limits(const rx_loader *loader, rx_cells *cells, rx_error *error) {
    const rx_table *table = &loader->table;
    rx_text_profile text = rx_profile_text(table, cells);
    if (!text.limits)
        return RX_OK;
    if (rx_wants_values(loader->options) && text.distinct > 2)
        return rx_table_report(table, rx_cells_to_numbers(table, cells, NULL), error);
    rx_check_data(loader->findings, RX_CHECK_KIND,
                  (rx_evidence){table, cells->field.name, .text = text});
    return RX_OK;
}

rx_status rx_build_outcome(rx_loader *loader, rx_error *error) {
    rx_table *table = &loader->table;
    rx_cells *cells = &table->columns[loader->target];
    loader->dataset->outcome = (rx_outcome){.name = cells->field.name, .positive = RX_NONE};
    bool has_numbers =
        !(loader->roles[loader->target] & RX_IS_CATEGORICAL) && is_numeric(table, cells);
    if (has_numbers && rx_wants_values(loader->options)) {
        RX_TRY(rx_table_report(table, rx_cells_to_numbers(table, cells, NULL), error));
        return keep_values(loader, cells, error);
    }
    if (!has_numbers && cells->words && !(loader->roles[loader->target] & RX_IS_CATEGORICAL) &&
        !cells->field.type)
        RX_TRY(check_limits(loader, cells, error));
    if (has_numbers && cells->storage == RX_STORAGE_WORDS)
        RX_TRY(rx_table_report(table, find_stray_word(table, cells), error));
    return make_classes(loader, cells, error);
}
