/* Naive Bayes in a saved model. docs/model-format.md gives the keys. */
#include "model/bayes/bayes.h"
#include "model/saved/parts.h"

#include <math.h>
#include <string.h>

void rx_bayes_save(const rx_bayes *model, rx_text *out) {
    rx_save_number(out, "smoothing", model->smoothing);
    rx_save_numbers(out, "class_counts", model->class_weights, model->classes);
    rx_text_put(out, "\ncolumns:");
    for (size_t c = 0; c < model->inputs.input_count; c++) {
        const rx_feature_input *input = &model->inputs.inputs[c];
        rx_save_text(out, "  - name", input->name);
        if (input->kind == RX_COLUMN_NUMBER) {
            rx_save_numbers(out, "    means", model->columns[c].means, model->classes);
            rx_save_numbers(out, "    variances", model->columns[c].variances, model->classes);
            continue;
        }
        rx_save_texts(out, input->kind == RX_COLUMN_TEXT ? "    words" : "    levels", input->names,
                      input->count);
        rx_save_numbers(out, "    counts", model->columns[c].counts, input->count * model->classes);
    }
}

static size_t count_positive(const double *values, size_t count) {
    size_t positive = 0;
    for (size_t i = 0; i < count; i++)
        positive += values[i] > 0;
    return positive;
}

static rx_status load_column(rx_arena *arena, const rx_yaml *map, size_t classes,
                             rx_feature_input *input, rx_bayes_column *column, rx_error *error) {
    RX_TRY(rx_yaml_get_text(map, "name", &input->name, error));
    if (rx_yaml_find(map, "means")) {
        input->kind = RX_COLUMN_NUMBER;
        RX_TRY(rx_load_numbers(arena, map, "means", classes, -INFINITY, &column->means, error));
        RX_TRY(rx_load_numbers(arena, map, "variances", classes, 0, &column->variances, error));
        size_t positive = count_positive(column->variances, classes);
        return !positive || positive == classes ? RX_OK : rx_saved_invalid(map, "variances", error);
    }
    bool has_words = rx_yaml_find(map, "words");
    input->kind = has_words ? RX_COLUMN_TEXT : RX_COLUMN_LEVELS;
    RX_TRY(rx_load_input_names(arena, map, has_words ? "words" : "levels", input, error));
    return rx_load_numbers(arena, map, "counts", input->count * classes, 0, &column->counts, error);
}

rx_status rx_bayes_load(rx_arena *arena, const rx_yaml *root, size_t classes, rx_bayes *model,
                        rx_error *error) {
    const rx_yaml *list;
    RX_TRY(rx_yaml_get(root, "columns", RX_YAML_LIST, &list, error));
    rx_feature_input *inputs = RX_NEW(arena, rx_feature_input, list->count);
    *model = (rx_bayes){.inputs = {.inputs = inputs, .input_count = list->count},
                        .columns = RX_NEW(arena, rx_bayes_column, list->count),
                        .classes = classes};
    RX_TRY(rx_yaml_get_number(root, "smoothing", &model->smoothing, error));
    if (!isfinite(model->smoothing) || model->smoothing <= 0)
        return rx_saved_invalid(root, "smoothing", error);
    RX_TRY(rx_load_numbers(arena, root, "class_counts", classes, 0, &model->class_weights, error));
    if (!count_positive(model->class_weights, classes))
        return rx_saved_invalid(root, "class_counts", error);
    rx_dictionary *names = rx_dictionary_new(arena);
    for (size_t c = 0; c < list->count; c++) {
        RX_TRY(load_column(arena, list->items[c], classes, &inputs[c], &model->columns[c], error));
        rx_dictionary_add(names, inputs[c].name, strlen(inputs[c].name));
    }
    if (!list->count || rx_dictionary_count(names) != list->count)
        return rx_saved_invalid(root, "columns", error);
    return RX_OK;
}
