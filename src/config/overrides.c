/* Applies --set KEY=VALUE to an experiment, or to the options for reading a data file. */
#include "config/overrides.h"

#include "config/document.h"
#include "config/values.h"

#include <string.h>

/* The shell has taken its quotes off already, so only a list, a map or quoted text is YAML.
 * Anything else, >50K too, stands for itself. Nothing at all removes the key. */
static rx_status parse_value(rx_arena *arena, const char *text, rx_place place, rx_yaml **value,
                             rx_error *error) {
    size_t length = strlen(text);
    *value = NULL;
    if (length == 0)
        return RX_OK;
    bool quoted = length > 1 && strchr("\"'", text[0]) && text[length - 1] == text[0];
    if (quoted || strchr("[{", text[0]))
        return rx_yaml_parse(arena, place.file, text, length, rx_experiment_limits, value, error);
    *value = rx_scalar_new(arena, text, place);
    return RX_OK;
}

static rx_status split(rx_arena *arena, const char *override, rx_name *key, rx_yaml **value,
                       rx_error *error) {
    size_t length = strcspn(override, "=");
    key->text = rx_strndup(arena, override, length);
    key->place = (rx_place){.file = rx_format(arena, "--set %.200s", key->text)};
    if (!override[length])
        return RX_INVALID_AT(error, key->place,
                             "there is no value; write KEY=VALUE, as in --set validation.folds=10");
    return parse_value(arena, override + length + 1, key->place, value, error);
}

/* What follows `above` and a dot in `key`; NULL if it is no key below that one. */
static const char *below(const char *above, const char *key) {
    size_t length = strlen(above);
    return !strncmp(above, key, length) && key[length] == '.' ? key + length + 1 : NULL;
}

/* The items of a list are models, and go by their names. */
static bool holds_dotted(const rx_yaml *value, const char *dotted) {
    for (size_t i = 0; dotted && value && i < value->count; i++) {
        const rx_yaml *name =
            value->kind == RX_YAML_MAP ? value->keys[i] : rx_yaml_find(value->items[i], "name");
        if (name && name->text &&
            (!strcmp(name->text, dotted) ||
             holds_dotted(value->items[i], below(name->text, dotted))))
            return true;
    }
    return false;
}

/* Takes out of the sweep what would overwrite the value. */
static rx_status pin(rx_arena *arena, const rx_yaml **document, rx_name key, const rx_yaml *value,
                     rx_error *error) {
    const rx_yaml *sweep = rx_yaml_find(*document, "sweep"), *rest = sweep;
    for (size_t i = 0; sweep && sweep->kind == RX_YAML_MAP && i < sweep->count; i++) {
        const char *swept = sweep->keys[i]->text;
        if (below(swept, key.text))
            return RX_INVALID_AT(
                error, key.place,
                "the sweep sets all of `%.80s`, and would undo this; set that key as a whole",
                swept);
        if (!strcmp(swept, key.text) || holds_dotted(value, below(key.text, swept)))
            rest = rx_map_with(arena, rest, (rx_name){swept, sweep->place}, NULL);
    }
    if (rest != sweep)
        *document = rx_map_with(arena, *document, (rx_name){"sweep", sweep->place}, rest);
    return RX_OK;
}

rx_status rx_document_override(rx_arena *arena, const rx_yaml **document, const char *override,
                               rx_error *error) {
    rx_name key;
    rx_yaml *value;
    RX_TRY(split(arena, override, &key, &value, error));
    RX_TRY(pin(arena, document, key, value, error));
    return rx_document_set(arena, document, key, value, error);
}

static bool is_about_reading(const rx_key *key) {
    size_t start = offsetof(rx_experiment, data.read);
    return key->offset >= start && key->offset < start + sizeof(rx_read_options);
}

static rx_status refuse_other_key(rx_arena *arena, rx_place place, rx_error *error) {
    rx_text keys = rx_text_new(arena);
    for (const rx_key *key = rx_data_section.keys; key->name; key++)
        if (is_about_reading(key))
            rx_text_item(&keys, ", ", "data.%s", key->name);
    return RX_INVALID_AT(error, place, "the saved model settles this; set one of: %s", keys.chars);
}

static rx_name_map with_other_columns(rx_arena *arena, rx_name_map given, rx_name_map saved) {
    rx_name_map all = {0};
    for (size_t i = 0; i < given.count + saved.count; i++) {
        rx_name_entry entry = i < given.count ? given.items[i] : saved.items[i - given.count];
        bool is_replaced = false;
        for (size_t k = 0; i >= given.count && entry.key.text && k < given.count; k++)
            is_replaced |= !strcmp(given.items[k].key.text, entry.key.text);
        if (!is_replaced)
            *RX_PUSH(arena, all.items, all.count) = entry;
    }
    return all;
}

rx_status rx_read_options_override(rx_arena *arena, const char *const *overrides, size_t count,
                                   rx_read_options *options, rx_error *error) {
    const rx_yaml *document = NULL;
    /* Setting the codes of one column keeps those of the others. */
    static const char *const by_column[] = {"missing_values", "not_missing"};
    bool sets_some[RX_COUNT(by_column)] = {0}, sets_all[RX_COUNT(by_column)] = {0};
    for (size_t i = 0; i < count; i++) {
        rx_name key;
        rx_yaml *value;
        rx_key_path path;
        RX_TRY(split(arena, overrides[i], &key, &value, error));
        if (strncmp(key.text, "data.", 5) != 0)
            return refuse_other_key(arena, key.place, error);
        RX_TRY(rx_key_path_parse(arena, document, key, &path, error));
        if (!is_about_reading(path.keys[1]))
            return refuse_other_key(arena, key.place, error);
        for (size_t k = 0; k < RX_COUNT(by_column); k++)
            (path.count > 2 ? sets_some : sets_all)[k] |= !strcmp(path.parts[1], by_column[k]);
        if (!value)
            value = rx_scalar_new(arena, "", key.place);
        RX_TRY(rx_document_set(arena, &document, key, value, error));
    }
    rx_experiment experiment = {.data.read = *options};
    rx_key_context context = {.arena = arena, .experiment = &experiment, .error = error};
    const rx_yaml *data = rx_yaml_find(document, "data");
    for (size_t i = 0; data && i < data->count; i++) {
        const rx_key *key = rx_key_find(&rx_data_section, data->keys[i]->text);
        RX_TRY(key->type->read(&context, key, data->items[i], (char *)&experiment + key->offset));
    }
    rx_name_map *codes[] = {&experiment.data.read.missing_values,
                            &experiment.data.read.not_missing};
    const rx_name_map saved[] = {options->missing_values, options->not_missing};
    for (size_t k = 0; k < RX_COUNT(by_column); k++)
        if (sets_some[k] && !sets_all[k])
            *codes[k] = with_other_columns(arena, *codes[k], saved[k]);
    *options = experiment.data.read;
    if (rx_yaml_find(data, "header") && options->header == RX_YES && !rx_yaml_find(data, "columns"))
        options->columns = (rx_names){0};
    return RX_OK;
}
