/* Writes and reads the keys that all saved models have; each type handles its own state. */
#include "model/saved.h"

#include "base/dictionary.h"
#include "base/files.h"
#include "data/table/levels.h"
#include "model/saved/parts.h"

#include <math.h>
#include <string.h>

enum { LARGEST_FILE = INT32_MAX, LATEST_FORMAT = 2 };

static unsigned format_of_levels(rx_arena *arena, const rx_predictor *predictor) {
    rx_wanted_columns columns = rx_predictor_columns(arena, predictor);
    for (size_t i = 0; !predictor->read.as_format_1 && i < columns.count; i++)
        if (columns.items[i].kind == RX_COLUMN_LEVELS &&
            rx_levels_need_format_2(arena, columns.items[i].levels, columns.items[i].level_count))
            return 2;
    return 1;
}

/* A model is written in the first format that can hold all its parts, so that older releases read
 * it if they can predict with it, and refuse it otherwise. */
static unsigned needed_format(rx_arena *arena, const rx_predictor *predictor) {
    const rx_model_type *type = predictor->type;
    const unsigned parts[] = {type->saved_format, rx_reading_format(&predictor->read),
                              format_of_levels(arena, predictor),
                              type->state_format ? type->state_format(predictor->state) : 1,
                              predictor->calibration.of_log_odds ? 2 : 1};
    unsigned format = 1;
    for (size_t i = 0; i < RX_COUNT(parts); i++)
        format = parts[i] > format ? parts[i] : format;
    return format;
}

void rx_save_parameters(rx_text *out, const double *parameters, size_t count) {
    rx_save_numbers(out, "parameters", parameters, count);
}

static void put_outcome(rx_text *out, const rx_outcome *outcome) {
    rx_save_text(out, "target", outcome->name);
    rx_save_texts(out, "classes", outcome->labels, outcome->classes);
    if (outcome->kind == RX_TWO_CLASSES)
        rx_save_text(out, "positive", outcome->labels[outcome->positive]);
}

const char *rx_predictor_save(rx_arena *arena, const rx_predictor *predictor) {
    rx_text out = rx_text_new(arena);
    rx_text_printf(&out, "# A fitted model: runexp predict THIS_FILE DATA\nformat: %u",
                   needed_format(arena, predictor));
    rx_save_text(&out, "name", predictor->name);
    rx_save_text(&out, "type", predictor->type->name);
    put_outcome(&out, &predictor->outcome);
    if (predictor->id_count)
        rx_save_texts(&out, "id", predictor->ids, predictor->id_count);
    rx_save_reading(&out, &predictor->read);
    predictor->type->save(predictor->state, &out);
    if (predictor->means.values)
        rx_save_numbers(&out, "training_means", predictor->means.values, predictor->means.count);
    rx_save_calibration(&out, &predictor->calibration);
    rx_save_profile(&out, predictor->profile);
    rx_save_number(&out, "threshold", predictor->threshold);
    rx_text_put(&out, "\nend: true\n"); /* so that a file cut short cannot pass for a whole one */
    return out.chars;
}

void rx_save_nested(rx_text *out, const rx_predictor *predictor, int indent) {
    rx_arena *scratch = rx_arena_new(out->arena);
    /* The first line is a comment, and the last one is empty. */
    const char *line = strchr(rx_predictor_save(scratch, predictor), '\n') + 1;
    for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
        rx_text_printf(out, "\n%*s", indent, "");
        rx_text_append(out, line, (size_t)(end - line));
    }
    rx_arena_free(scratch);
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
        return rx_saved_invalid(root, "classes", error);
    outcome->kind = outcome->classes ? rx_kind_of_classes(outcome->classes) : RX_REGRESSION;
    if (outcome->kind != RX_TWO_CLASSES)
        return RX_OK;
    RX_TRY(rx_yaml_get_text(root, "positive", &positive, error));
    outcome->positive = strcmp(positive, labels[0]) != 0;
    outcome->reference = 1 - outcome->positive;
    if (strcmp(positive, labels[outcome->positive]) != 0)
        return rx_saved_invalid(root, "positive", error);
    return RX_OK;
}

static rx_status load_parts(rx_arena *arena, const rx_yaml *root, rx_predictor *predictor,
                            rx_error *error) {
    const char *type;
    bool whole;
    RX_TRY(rx_yaml_get_bool(root, "end", &whole, error));
    if (!whole)
        return rx_saved_invalid(root, "end", error);
    RX_TRY(rx_yaml_get_text(root, "name", &predictor->name, error));
    RX_TRY(rx_yaml_get_text(root, "type", &type, error));
    if (!(predictor->type = rx_model_type_find(type)))
        return rx_saved_invalid(root, "type", error);
    RX_TRY(load_outcome(arena, root, &predictor->outcome, error));
    if (rx_yaml_find(root, "id"))
        RX_TRY(rx_yaml_get_texts(arena, root, "id", &predictor->ids, &predictor->id_count, error));
    RX_TRY(rx_load_reading(arena, root, &predictor->read, error));
    predictor->read.as_format_1 = predictor->file_format == 1;
    predictor->read.needs_format_2 = !predictor->read.as_format_1;
    if (!rx_model_can(predictor->type, rx_ability_for(&predictor->outcome)))
        return rx_saved_invalid(root, "type", error);
    RX_TRY(predictor->type->load(arena, root, predictor, error));
    if (rx_yaml_find(root, "training_means")) {
        double *means;
        RX_TRY(rx_yaml_get_numbers(arena, root, "training_means", &means, &predictor->means.count,
                                   error));
        predictor->means.values = means;
    }
    RX_TRY(rx_load_calibration(arena, root, &predictor->outcome, &predictor->calibration, error));
    RX_TRY(rx_load_profile(arena, root, rx_predictor_columns(arena, predictor), &predictor->profile,
                           error));
    RX_TRY(rx_yaml_get_number(root, "threshold", &predictor->threshold, error));
    if (predictor->outcome.kind == RX_TWO_CLASSES && isnan(predictor->threshold))
        return rx_saved_invalid(root, "threshold", error);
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
    /* A model is as large as its terms make it, but has no aliases to multiply its nodes. */
    rx_yaml_limits limits = {.bytes = length, .depth = 64, .nodes = length + 1};
    if (rx_yaml_parse(arena, file, text, length, limits, &root, error) != RX_OK)
        return damaged(error);
    return rx_load_nested(arena, root, predictor, error);
}

rx_status rx_load_nested(rx_arena *arena, const rx_yaml *root, rx_predictor **predictor,
                         rx_error *error) {
    size_t format;
    if (!rx_yaml_find(root, "format"))
        return RX_INVALID_AT(error, root->place,
                             "this is no saved model; give one of a report's models/NAME.yaml");
    if (rx_yaml_get_integer(root, "format", UINT32_MAX, &format, error) != RX_OK ||
        (format == 0 && rx_saved_invalid(root, "format", error) != RX_OK))
        return damaged(error);
    if (format > LATEST_FORMAT)
        return RX_INVALID_AT(
            error, rx_yaml_find(root, "format")->place,
            "the model has format %zu and this runexp reads up to format %d; install a "
            "later runexp",
            format, LATEST_FORMAT);
    *predictor = RX_NEW(arena, rx_predictor, 1);
    (*predictor)->file_format = (unsigned)format;
    return load_parts(arena, root, *predictor, error) == RX_OK ? RX_OK : damaged(error);
}

rx_status rx_predictor_load(rx_arena *arena, const char *path, rx_predictor **predictor,
                            rx_error *error) {
    rx_text contents;
    RX_TRY(rx_read_file(arena, path, LARGEST_FILE, &contents, error));
    return rx_predictor_parse(arena, rx_strdup(arena, path), contents.chars, contents.length,
                              predictor, error);
}
