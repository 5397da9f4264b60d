/* --set KEY=VALUE */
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

rx_status rx_document_override(rx_arena *arena, const rx_yaml **document, const char *override,
                               rx_error *error) {
    rx_name key;
    rx_yaml *value;
    RX_TRY(split(arena, override, &key, &value, error));
    /* Otherwise the sweep would overwrite it. */
    const rx_yaml *sweep = rx_yaml_find(*document, "sweep");
    if (rx_yaml_find(sweep, key.text))
        *document = rx_map_with(arena, *document, (rx_name){"sweep", sweep->place},
                                rx_map_with(arena, sweep, key, NULL));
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
            rx_text_printf(&keys, "%sdata.%s", keys.length ? ", " : "", key->name);
    return RX_INVALID_AT(error, place, "the saved model settles this; set one of: %s", keys.chars);
}

rx_status rx_read_options_override(rx_arena *arena, const char *const *overrides, size_t count,
                                   rx_read_options *options, rx_error *error) {
    const rx_yaml *document = NULL;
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
        if (!value)
            value = rx_scalar_new(arena, "", key.place);
        RX_TRY(rx_document_set(arena, &document, key, value, error));
    }
    rx_experiment experiment = {.data.read = *options};
    rx_reader reader = {.arena = arena, .experiment = &experiment, .error = error};
    const rx_yaml *data = rx_yaml_find(document, "data");
    for (size_t i = 0; data && i < data->count; i++) {
        const rx_key *key = rx_key_find(&rx_data_section, data->keys[i]->text);
        RX_TRY(key->type->read(&reader, key, data->items[i], (char *)&experiment + key->offset));
    }
    *options = experiment.data.read;
    if (rx_yaml_find(data, "header") && options->header == RX_YES && !rx_yaml_find(data, "columns"))
        options->columns = (rx_names){0};
    return RX_OK;
}
