#include "model/saved.h"

#include "base/dictionary.h"
#include "base/files.h"
#include "model/saved/parts.h"

#include <math.h>
#include <string.h>

enum { FORMAT = 1, LARGEST_FILE = INT32_MAX };

static void put_entry(rx_text *out, const char *key, const char *text) {
    rx_text_printf(out, "\n%s: ", key);
    rx_yaml_put_text(out, text);
}

static void put_outcome(rx_text *out, const rx_outcome *outcome) {
    put_entry(out, "target", outcome->name);
    rx_text_put(out, "\nclasses: ");
    rx_yaml_put_texts(out, outcome->labels, outcome->classes, 2);
    if (outcome->classes == 2)
        put_entry(out, "positive", outcome->labels[outcome->positive]);
}

static void put_fit(rx_text *out, const rx_predictor *predictor) {
    const rx_linear_fit *fit = &predictor->fit;
    if (predictor->columns) {
        rx_text_put(out, "\ncolumns: ");
        rx_yaml_put_texts(out, predictor->columns, fit->outputs, 2);
    }
    if (predictor->transform) {
        rx_text_put(out, "\nfeatures:\n");
        rx_transform_save(predictor->transform, out);
        rx_text_put(out,
                    out->chars[out->length - 1] == '\n' ? "coefficients: " : "\ncoefficients: ");
        rx_yaml_put_numbers(out, fit->beta, fit->outputs * fit->width, 2);
    }
    rx_text_put(out, "\nparameters: ");
    rx_yaml_put_numbers(out, fit->parameters, fit->parameter_count, 2);
}

const char *rx_predictor_save(rx_arena *arena, const rx_predictor *predictor) {
    rx_text out = rx_text_new(arena);
    rx_text_printf(&out, "# A fitted model: runexp predict THIS_FILE DATA\nformat: %d", FORMAT);
    put_entry(&out, "name", predictor->name);
    put_entry(&out, "type", predictor->type->name);
    put_outcome(&out, &predictor->outcome);
    if (predictor->id_count) {
        rx_text_put(&out, "\nid: ");
        rx_yaml_put_texts(&out, predictor->ids, predictor->id_count, 2);
    }
    rx_save_reading(&out, &predictor->read);
    put_fit(&out, predictor);
    rx_save_calibration(&out, &predictor->calibration);
    rx_text_put(&out, "\nthreshold: ");
    rx_yaml_put_number(&out, predictor->threshold);
    rx_text_put(&out, "\nend: true\n"); /* so that a file cut short cannot pass for a whole one */
    return out.chars;
}

static rx_status load_outcome(rx_arena *arena, const rx_yaml *root, rx_outcome *outcome,
                              rx_error *error) {
    const char **labels, *positive;
    RX_TRY(rx_yaml_get_text(root, "target", &outcome->name, error));
    RX_TRY(rx_yaml_get_texts(arena, root, "classes", &labels, &outcome->classes, error));
    outcome->labels = labels;
    outcome->positive = RX_NONE;
    rx_dictionary *distinct = rx_dictionary_new(arena);
    for (size_t c = 0; c < outcome->classes; c++)
        rx_dictionary_add(distinct, labels[c], strlen(labels[c]));
    if (outcome->classes == 1 || outcome->classes > RX_MAX_CLASSES ||
        outcome->classes != rx_dictionary_count(distinct))
        return rx_saved_misfit(root, "classes", error);
    outcome->kind = outcome->classes ? rx_kind_of_classes(outcome->classes) : RX_REGRESSION;
    if (outcome->classes != 2)
        return RX_OK;
    RX_TRY(rx_yaml_get_text(root, "positive", &positive, error));
    outcome->positive = strcmp(positive, labels[0]) != 0;
    outcome->reference = 1 - outcome->positive;
    if (strcmp(positive, labels[outcome->positive]) != 0)
        return rx_saved_misfit(root, "positive", error);
    return RX_OK;
}

static rx_status load_fit(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                          rx_error *error) {
    rx_linear_fit *fit = &predictor->fit;
    if (rx_model_can(predictor->type, RX_TAKES_COLUMNS)) {
        const char **columns;
        RX_TRY(rx_yaml_get_texts(arena, root, "columns", &columns, &fit->outputs, error));
        predictor->columns = columns;
    }
    if (rx_model_can(predictor->type, RX_TAKES_FEATURES)) {
        const rx_yaml *node = rx_yaml_find(root, "features");
        rx_transform *transform;
        size_t count;
        if (!node)
            return rx_saved_misfit(root, "features", error);
        RX_TRY(rx_transform_load(arena, node, &transform, error));
        RX_TRY(rx_saved_finite(arena, root, "coefficients", &fit->beta, &count, error));
        predictor->transform = transform;
        fit->width = rx_transform_width(transform);
        fit->outputs = count / fit->width;
        if (count % fit->width || !count)
            return rx_saved_misfit(root, "coefficients", error);
    }
    RX_TRY(
        rx_saved_finite(arena, root, "parameters", &fit->parameters, &fit->parameter_count, error));
    size_t classes = predictor->outcome.classes;
    rx_ability task = classes > 2 ? RX_FOR_MANY_CLASSES
                      : classes   ? RX_FOR_TWO_CLASSES
                                  : RX_FOR_REGRESSION;
    if (!rx_model_can(predictor->type, task))
        return rx_saved_misfit(root, "type", error);
    if (!predictor->type->well_formed(fit, &predictor->outcome))
        return rx_saved_misfit(root, fit->parameter_count ? "parameters" : "type", error);
    return RX_OK;
}

static rx_status load_parts(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                            rx_error *error) {
    const char *type;
    bool whole;
    RX_TRY(rx_yaml_get_bool(root, "end", &whole, error));
    if (!whole)
        return rx_saved_misfit(root, "end", error);
    RX_TRY(rx_yaml_get_text(root, "name", &predictor->name, error));
    RX_TRY(rx_yaml_get_text(root, "type", &type, error));
    if (!(predictor->type = rx_model_type_find(type)))
        return rx_saved_misfit(root, "type", error);
    RX_TRY(load_outcome(arena, root, &predictor->outcome, error));
    if (rx_yaml_find(root, "id"))
        RX_TRY(rx_yaml_get_texts(arena, root, "id", &predictor->ids, &predictor->id_count, error));
    RX_TRY(rx_load_reading(arena, root, &predictor->read, error));
    RX_TRY(load_fit(arena, root, predictor, error));
    RX_TRY(rx_load_calibration(arena, root, &predictor->outcome, &predictor->calibration, error));
    RX_TRY(rx_yaml_get_number(root, "threshold", &predictor->threshold, error));
    if (predictor->outcome.classes == 2 && isnan(predictor->threshold))
        return rx_saved_misfit(root, "threshold", error);
    return RX_OK;
}

static rx_status damaged(rx_error *error) {
    if (strstr(error->message, "is damaged"))
        return RX_INVALID;
    return RX_INVALID_AT(
        error, RX_NOWHERE,
        "%s (this saved model is damaged; run its experiment again to get a new one)",
        error->message);
}

rx_status rx_predictor_parse(rx_arena *arena, const char *file, const char *text, size_t length,
                             rx_predictor **predictor, rx_error *error) {
    rx_yaml *root;
    size_t format;
    /* A model is as large as its terms make it, but has no aliases to multiply its nodes. */
    rx_yaml_limits limits = {.bytes = length, .depth = 16, .nodes = length + 1};
    if (rx_yaml_parse(arena, file, text, length, limits, &root, error) != RX_OK)
        return damaged(error);
    if (!rx_yaml_find(root, "format"))
        return RX_INVALID_AT(error, root->place,
                             "this is no saved model; give one of a report's models/NAME.yaml");
    if (rx_yaml_get_integer(root, "format", UINT32_MAX, &format, error) != RX_OK ||
        (format == 0 && rx_saved_misfit(root, "format", error) != RX_OK))
        return damaged(error);
    if (format > FORMAT)
        return RX_INVALID_AT(error, rx_yaml_find(root, "format")->place,
                             "the model has format %zu and this runexp reads format %d; install a "
                             "later runexp",
                             format, FORMAT);
    *predictor = RX_NEW(arena, rx_predictor, 1);
    return load_parts(arena, root, *predictor, error) == RX_OK ? RX_OK : damaged(error);
}

rx_status rx_predictor_load(rx_arena *arena, const char *path, rx_predictor **predictor,
                            rx_error *error) {
    rx_text contents;
    RX_TRY(rx_read_file(arena, path, LARGEST_FILE, &contents, error));
    return rx_predictor_parse(arena, rx_strdup(arena, path), contents.chars, contents.length,
                              predictor, error);
}
