/* Matching a transform's inputs to a dataset's columns, levels and words. */
#include "features/transform/evaluate.h"

#include <math.h>
#include <string.h>

static const size_t *find_positions(rx_arena *arena, const rx_feature_input *input,
                                    const char *const *names, size_t count) {
    const rx_dictionary *dictionary = input->dictionary;
    if (!dictionary) {
        rx_dictionary *made = rx_dictionary_new(arena);
        for (size_t k = 0; k < input->count; k++)
            rx_dictionary_add(made, input->names[k], strlen(input->names[k]));
        dictionary = made;
    }
    size_t *positions = RX_NEW(arena, size_t, count);
    for (size_t k = 0; k < count; k++)
        positions[k] = rx_dictionary_find(dictionary, names[k], strlen(names[k]));
    return positions;
}

static rx_status bind_input(rx_arena *arena, const rx_dataset *dataset, size_t index,
                            rx_binding *binding, rx_error *error) {
    const rx_feature_input *input = &binding->transform->inputs[index];
    const rx_column *column = input->column;
    if (dataset == binding->transform->dataset) {
        binding->columns[index] = column;
        binding->bags[index] = input->bags;
        binding->positions[index] = input->positions;
        return RX_OK;
    }
    RX_TRY(rx_dataset_column(dataset, (rx_name){.text = input->name}, &column, error));
    if (column->kind != input->kind ||
        (column->kind == RX_COLUMN_SPARSE && column->sparse.width > input->count))
        return RX_INVALID_AT(error, ((rx_place){.file = dataset->sources[0].path}),
                             "the column \"%s\" is not of the kind that the model was trained on; "
                             "give it as in the training data",
                             input->name);
    binding->columns[index] = column;
    if (column->kind == RX_COLUMN_LEVELS)
        binding->positions[index] =
            find_positions(arena, input, column->levels, column->level_count);
    if (column->kind == RX_COLUMN_TEXT) {
        const rx_bags *bags = binding->bags[index] =
            rx_bags_make(arena, column, dataset->read.as_format_1);
        binding->positions[index] = find_positions(arena, input, bags->words, bags->word_count);
    }
    return RX_OK;
}

static rx_status check_positive(const rx_binding *binding, const rx_dataset *dataset,
                                const rx_term_factor *factor, rx_rows rows, rx_error *error) {
    const rx_feature_input *input = &binding->transform->inputs[factor->input];
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rx_row_at(rows, i);
        double cell = rx_number_at(binding->columns[factor->input], row);
        if ((isnan(cell) ? input->mean : cell) > 0)
            continue;
        const char *file = dataset->sources[row >= dataset->own_rows].path;
        return RX_INVALID_AT(error, input->log_place,
                             "%s(%s) needs positive values, but row %zu of %s %s %g; leave the "
                             "term out, or list the value under `missing_values`",
                             rx_bases[factor->basis].function, input->name,
                             rx_row_number(dataset, row), file ? file : "the data",
                             isnan(cell) ? "has a missing value that is filled with" : "has",
                             isnan(cell) ? input->mean : cell);
    }
    return RX_OK;
}

rx_status rx_bind(rx_arena *arena, const rx_transform *transform, const rx_dataset *dataset,
                  rx_rows rows, rx_binding *binding, rx_error *error) {
    size_t count = transform->input_count;
    *binding = (rx_binding){.transform = transform,
                            .columns = RX_NEW(arena, const rx_column *, count),
                            .bags = RX_NEW(arena, const rx_bags *, count),
                            .positions = RX_NEW(arena, const size_t *, count)};
    for (size_t i = 0; i < count; i++)
        RX_TRY(bind_input(arena, dataset, i, binding, error));
    for (size_t p = 0; p < transform->product_count; p++)
        for (size_t f = 0; f < transform->products[p].factor_count; f++) {
            const rx_term_factor *factor = &transform->products[p].factors[f];
            if (rx_bases[factor->basis].needs_positive)
                RX_TRY(check_positive(binding, dataset, factor, rows, error));
        }
    return RX_OK;
}

void rx_find_unseen_levels(const rx_binding *binding, rx_rows rows, rx_findings *findings) {
    for (size_t index = 0; findings && index < binding->transform->input_count; index++) {
        const rx_column *column = binding->columns[index];
        for (size_t i = 0; column->kind == RX_COLUMN_LEVELS && i < rows.count; i++) {
            int32_t code = column->codes[rx_row_at(rows, i)];
            if (code == RX_MISSING_LEVEL || binding->positions[index][code] != RX_NONE)
                continue;
            rx_findings_add(
                findings, RX_FINDING_UNSEEN_LEVEL, NULL, column->name,
                "\"%s\" has levels that the training rows lack, such as \"%s\", and they "
                "count as no level; merge rare levels, or check their spelling",
                column->name, column->levels[code]);
            break;
        }
    }
}
