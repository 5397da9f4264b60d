/* The keys `data` and `calibration` of a saved model, and what all writers and readers of keys
 * share. */
#include "model/saved/parts.h"

#include <math.h>
#include <string.h>

/* The format's own words, in the order of their enumerations. */
static const char *const CHOICES[] = {"unset", "false", "true", NULL};
static const char *const MISSING[] = {"impute", "drop", "error", NULL};
static const char *const METHODS[] = {"none", "platt", "isotonic", NULL};

void rx_save_text(rx_text *out, const char *key, const char *text) {
    rx_text_printf(out, "\n%s: ", key);
    rx_yaml_put_text(out, text);
}

void rx_save_number(rx_text *out, const char *key, double value) {
    rx_text_printf(out, "\n%s: ", key);
    rx_yaml_put_number(out, value);
}

/* A long list goes on in lines that are indented further than its key. */
static size_t list_indent(const char *key) {
    return strspn(key, " -") + 2;
}

void rx_save_texts(rx_text *out, const char *key, const char *const *texts, size_t count) {
    rx_text_printf(out, "\n%s: ", key);
    rx_yaml_put_texts(out, texts, count, list_indent(key));
}

void rx_save_numbers(rx_text *out, const char *key, const double *values, size_t count) {
    rx_text_printf(out, "\n%s: ", key);
    rx_yaml_put_numbers(out, values, count, list_indent(key));
}

rx_status rx_saved_invalid(const rx_yaml *map, const char *key, rx_error *error) {
    const rx_yaml *node = rx_yaml_find(map, key);
    return RX_INVALID_AT(error, (node ? node : map)->place, "'%s' does not fit the model", key);
}

rx_status rx_saved_finite(rx_arena *arena, const rx_yaml *map, const char *key, double **values,
                          size_t *count, rx_error *error) {
    RX_TRY(rx_yaml_get_numbers(arena, map, key, values, count, error));
    for (size_t i = 0; i < *count; i++)
        if (!isfinite((*values)[i]))
            return rx_saved_invalid(map, key, error);
    return RX_OK;
}

rx_status rx_load_numbers(rx_arena *arena, const rx_yaml *map, const char *key, size_t count,
                          double least, double **values, rx_error *error) {
    size_t found;
    RX_TRY(rx_saved_finite(arena, map, key, values, &found, error));
    bool sound = found == count;
    for (size_t i = 0; i < found; i++)
        sound &= (*values)[i] >= least;
    return sound ? RX_OK : rx_saved_invalid(map, key, error);
}

static rx_status get_word(const rx_yaml *map, const char *key, const char *const *words,
                          unsigned *index, rx_error *error) {
    const char *text;
    RX_TRY(rx_yaml_get_text(map, key, &text, error));
    for (*index = 0; words[*index]; ++*index)
        if (strcmp(text, words[*index]) == 0)
            return RX_OK;
    return rx_saved_invalid(map, key, error);
}

static void put_character(rx_text *out, const char *key, char character) {
    rx_save_text(out, key, (char[]){character, '\0'});
}

static rx_status get_character(const rx_yaml *map, const char *key, char *character,
                               rx_error *error) {
    const char *text;
    RX_TRY(rx_yaml_get_text(map, key, &text, error));
    *character = text[0];
    return strlen(text) <= 1 ? RX_OK : rx_saved_invalid(map, key, error);
}

static void put_names(rx_text *out, rx_names names) {
    const char **texts = RX_NEW(out->arena, const char *, names.count);
    for (size_t i = 0; i < names.count; i++)
        texts[i] = names.items[i].text;
    rx_yaml_put_texts(out, texts, names.count, 6);
}

static rx_status get_names(rx_arena *arena, const rx_yaml *map, const char *key, rx_names *names,
                           rx_error *error) {
    const char **texts;
    RX_TRY(rx_yaml_get_texts(arena, map, key, &texts, &names->count, error));
    names->items = RX_NEW(arena, rx_name, names->count);
    for (size_t i = 0; i < names->count; i++)
        names->items[i] = (rx_name){texts[i], map->place};
    return RX_OK;
}

static void put_by_column(rx_text *out, const char *key, const char *what, rx_name_map map) {
    rx_text_printf(out, "\n  %s:%s", key, map.count ? "" : " []");
    for (size_t i = 0; i < map.count; i++) {
        const rx_name_entry *entry = &map.items[i];
        rx_text_printf(out, "\n  - %s: ", what);
        put_names(out, entry->values);
        if (entry->key.text)
            rx_save_text(out, "    column", entry->key.text);
    }
}

static void save_training_form(rx_text *out, const rx_training_form *seen) {
    if (seen->header.count) {
        rx_text_put(out, "\n  header_has: ");
        put_names(out, seen->header);
    }
    if (seen->knows_units)
        put_by_column(out, "units", "unit", seen->units);
    if (seen->indices.end)
        rx_text_printf(out, "\n  first_index: %zu\n  index_limit: %zu", seen->indices.first,
                       seen->indices.end);
}

static const char **format_words(rx_arena *arena) {
    const char **words = NULL;
    for (size_t count = 0; !count || words[count - 1];) {
        const char *word = count ? rx_data_format_word(count) : "auto";
        *RX_PUSH(arena, words, count) = word;
    }
    return words;
}

unsigned rx_reading_format(const rx_read_options *read) {
    return read->needs_format_2 || read->exact_labels == RX_YES || read->not_missing.count ? 2 : 1;
}

void rx_save_reading(rx_text *out, const rx_read_options *read) {
    rx_text_printf(out, "\ndata:\n  format: %s\n  header: %s\n  columns: ",
                   format_words(out->arena)[read->format],
                   read->header == RX_NO ? "false" : "true");
    put_names(out, read->columns);
    put_character(out, "  separator", read->separator);
    put_character(out, "  decimal", read->decimal);
    put_character(out, "  quote", (char)(read->no_quote ? '\0' : read->quote ? read->quote : '"'));
    rx_text_printf(out, "\n  skip: %zu", read->skip);
    rx_save_text(out, "  encoding", read->encoding.text ? read->encoding.text : "utf-8");
    /* Indicators are terms of the model, and change nothing in how rows are read. */
    rx_text_printf(
        out, "\n  ignore_case: %s\n  missing: %s", CHOICES[read->ignore_case],
        MISSING[read->missing == RX_MISSING_INDICATOR ? RX_MISSING_IMPUTE : read->missing]);
    put_by_column(out, "missing_values", "marks", read->missing_values);
    if (read->not_missing.count)
        put_by_column(out, "not_missing", "marks", read->not_missing);
    if (read->exact_labels == RX_YES)
        rx_text_put(out, "\n  exact_labels: true");
    if (!read->keep_rows)
        rx_text_put(out, "\n  keep_rows: false");
    save_training_form(out, &read->training);
}

static rx_status get_by_column(rx_arena *arena, const rx_yaml *data, const char *key,
                               const char *what, rx_name_map *map, rx_error *error) {
    const rx_yaml *list;
    RX_TRY(rx_yaml_get(data, key, RX_YAML_LIST, &list, error));
    for (size_t i = 0; i < list->count; i++) {
        rx_name_entry *entry = RX_PUSH(arena, map->items, map->count);
        entry->key.place = list->items[i]->place;
        RX_TRY(get_names(arena, list->items[i], what, &entry->values, error));
        if (rx_yaml_find(list->items[i], "column"))
            RX_TRY(rx_yaml_get_text(list->items[i], "column", &entry->key.text, error));
    }
    return RX_OK;
}

static rx_status load_training_form(rx_arena *arena, const rx_yaml *data, rx_training_form *seen,
                                    rx_error *error) {
    if (rx_yaml_find(data, "header_has"))
        RX_TRY(get_names(arena, data, "header_has", &seen->header, error));
    seen->knows_units = rx_yaml_find(data, "units");
    if (seen->knows_units)
        RX_TRY(get_by_column(arena, data, "units", "unit", &seen->units, error));
    for (size_t i = 0; i < seen->units.count; i++)
        if (!seen->units.items[i].key.text || seen->units.items[i].values.count != 1)
            return rx_saved_invalid(data, "units", error);
    if (!rx_yaml_find(data, "index_limit"))
        return RX_OK;
    RX_TRY(rx_yaml_get_integer(data, "first_index", INT32_MAX, &seen->indices.first, error));
    return rx_yaml_get_integer(data, "index_limit", INT32_MAX, &seen->indices.end, error);
}

rx_status rx_load_reading(rx_arena *arena, const rx_yaml *root, rx_read_options *read,
                          rx_error *error) {
    const rx_yaml *data;
    const char *encoding;
    unsigned format, ignore_case, missing, exact_labels = RX_UNSET;
    bool header;
    RX_TRY(rx_yaml_get(root, "data", RX_YAML_MAP, &data, error));
    RX_TRY(get_word(data, "format", format_words(arena), &format, error));
    RX_TRY(rx_yaml_get_bool(data, "header", &header, error));
    RX_TRY(get_word(data, "ignore_case", CHOICES, &ignore_case, error));
    RX_TRY(get_word(data, "missing", MISSING, &missing, error));
    RX_TRY(rx_yaml_get_text(data, "encoding", &encoding, error));
    if (format == RX_FORMAT_AUTO) /* none was set, and a binary file knows its own */
        encoding = NULL;
    *read = (rx_read_options){.format = format,
                              .header = header ? RX_YES : RX_NO,
                              .ignore_case = ignore_case,
                              .missing = missing,
                              .encoding = {encoding, data->place}};
    RX_TRY(get_names(arena, data, "columns", &read->columns, error));
    RX_TRY(get_character(data, "separator", &read->separator, error));
    RX_TRY(get_character(data, "decimal", &read->decimal, error));
    RX_TRY(get_character(data, "quote", &read->quote, error));
    read->no_quote = !read->quote;
    RX_TRY(rx_yaml_get_integer(data, "skip", UINT32_MAX, &read->skip, error));
    RX_TRY(get_by_column(arena, data, "missing_values", "marks", &read->missing_values, error));
    if (rx_yaml_find(data, "not_missing"))
        RX_TRY(get_by_column(arena, data, "not_missing", "marks", &read->not_missing, error));
    if (rx_yaml_find(data, "exact_labels"))
        RX_TRY(get_word(data, "exact_labels", CHOICES, &exact_labels, error));
    read->exact_labels = exact_labels;
    read->keep_rows = true; /* a model without the key answers every row */
    if (rx_yaml_find(data, "keep_rows"))
        RX_TRY(rx_yaml_get_bool(data, "keep_rows", &read->keep_rows, error));
    return load_training_form(arena, data, &read->training, error);
}

void rx_save_calibration(rx_text *out, const rx_calibration *calibration) {
    rx_text_printf(out, "\ncalibration:\n  method: %s\n  maps:%s", METHODS[calibration->method],
                   calibration->map_count ? "" : " []");
    for (size_t i = 0; i < calibration->map_count; i++) {
        const rx_calibration_map *map = &calibration->maps[i];
        if (calibration->method == RX_CALIBRATE_PLATT) {
            rx_save_numbers(out, "  - line", (double[]){map->intercept, map->slope}, 2);
            continue;
        }
        rx_save_numbers(out, "  - scores", map->raw, map->points);
        rx_save_numbers(out, "    probabilities", map->probability, map->points);
    }
    if (calibration->of_log_odds)
        rx_text_put(out, "\n  of_log_odds: true");
}

static rx_status load_map(rx_arena *arena, const rx_yaml *node, rx_calibrate method,
                          rx_calibration_map *map, rx_error *error) {
    if (method == RX_CALIBRATE_PLATT) {
        double *line;
        RX_TRY(rx_load_numbers(arena, node, "line", 2, -INFINITY, &line, error));
        *map = (rx_calibration_map){.intercept = line[0], .slope = line[1]};
        return RX_OK;
    }
    RX_TRY(rx_saved_finite(arena, node, "scores", &map->raw, &map->points, error));
    RX_TRY(rx_load_numbers(arena, node, "probabilities", map->points, 0, &map->probability, error));
    bool sound = map->points > 0;
    for (size_t i = 0; sound && i < map->points; i++)
        sound = map->probability[i] <= 1 && (!i || map->raw[i] > map->raw[i - 1]);
    return sound ? RX_OK : rx_saved_invalid(node, "probabilities", error);
}

rx_status rx_load_calibration(rx_arena *arena, const rx_yaml *root, const rx_outcome *outcome,
                              rx_calibration *calibration, rx_error *error) {
    const rx_yaml *node, *maps;
    unsigned method;
    RX_TRY(rx_yaml_get(root, "calibration", RX_YAML_MAP, &node, error));
    RX_TRY(get_word(node, "method", METHODS, &method, error));
    RX_TRY(rx_yaml_get(node, "maps", RX_YAML_LIST, &maps, error));
    if (maps->count != (method ? rx_score_columns(outcome) : 0) ||
        (method && outcome->kind == RX_REGRESSION))
        return rx_saved_invalid(node, "maps", error);
    *calibration = (rx_calibration){method, RX_NEW(arena, rx_calibration_map, maps->count),
                                    maps->count, false};
    if (rx_yaml_find(node, "of_log_odds"))
        RX_TRY(rx_yaml_get_bool(node, "of_log_odds", &calibration->of_log_odds, error));
    for (size_t i = 0; i < maps->count; i++)
        RX_TRY(load_map(arena, maps->items[i], method, &calibration->maps[i], error));
    return RX_OK;
}
