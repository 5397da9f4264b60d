/* Reads one map of an experiment by its part of the key table. */
#include "config/defaults.h"
#include "config/values.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

const rx_key *rx_key_find(const rx_section *section, const char *name) {
    for (const rx_key *key = rx_keys_of(section); key->name; key++)
        if (strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

const char *rx_key_default(const rx_key_context *context, const rx_key *key) {
    if (key->only == RX_LISTS_HYPERPARAMETER)
        return rx_default_grid(context->model, key->name);
    return key->derive ? key->derive(context) : key->fallback;
}

const char *rx_key_word(const rx_key *key, size_t index) {
    return key->words ? key->words[index] : key->word(index);
}

size_t rx_key_word_index(const rx_key *key, const char *word) {
    for (size_t i = 0; word[0] && rx_key_word(key, i); i++)
        if (strcasecmp(rx_key_word(key, i), word) == 0)
            return i;
    return RX_NONE;
}

bool rx_key_is_off(const rx_key *key, const rx_yaml *node) {
    static const char *const off[][2] = {{"none", "none"}, {"none", "null"},   {"none", "~"},
                                         {"auto", "auto"}, {"false", "false"}, {"0", "0"}};
    for (size_t i = 0; key->fallback && node->text && i < RX_COUNT(off); i++)
        if (strcmp(key->fallback, off[i][0]) == 0 && strcasecmp(node->text, off[i][1]) == 0)
            return true;
    return false;
}

/* ---- Keys that do not apply ---- */

static size_t variant_of(const rx_key_context *context, const rx_section *section,
                         const rx_yaml *map) {
    const rx_key *chooser = rx_key_find(section, section->chooser);
    const rx_yaml *given = rx_yaml_find(map, chooser->name);
    return rx_key_word_index(chooser, given ? given->text : rx_key_default(context, chooser));
}

static bool variant_takes(const rx_section *section, size_t variant, const rx_key *key) {
    return section->takes ? section->takes(variant, key) : (key->only >> variant & 1) != 0;
}

bool rx_key_applies(const rx_key_context *context, const rx_section *section, const rx_yaml *map,
                    const rx_key *key) {
    if (!key->only)
        return true;
    if (section->alternative)
        return !rx_yaml_find(map, section->alternative);
    size_t variant = variant_of(context, section, map);
    return variant != RX_NONE && variant_takes(section, variant, key);
}

static rx_status refuse_inapplicable(const rx_key_context *context, const rx_section *section,
                                     const rx_yaml *map, const rx_key *key, rx_place place) {
    if (section->alternative)
        return RX_INVALID_AT(context->error, place,
                             "`%s` does not apply beside `%s`; remove one of the two", key->name,
                             section->alternative);
    const rx_key *chooser = rx_key_find(section, section->chooser);
    rx_text others = rx_text_new(context->arena);
    for (size_t i = 0; rx_key_word(chooser, i); i++)
        if (rx_key_word(chooser, i)[0] && variant_takes(section, i, key))
            rx_text_item(&others, ", ", "%s", rx_key_word(chooser, i));
    const rx_yaml *chosen = rx_yaml_find(map, chooser->name);
    bool by_override = chosen && chosen->place.file != context->experiment->path;
    return RX_INVALID_AT(
        context->error, place,
        "`%s` does not apply to the %s %s; remove it%s, or set `%s` to one that "
        "takes it: %s",
        key->name, chooser->name, rx_key_word(chooser, variant_of(context, section, map)),
        by_override ? " (as --set KEY= does, with no value)" : "", chooser->name, others.chars);
}

/* ---- Unknown keys ---- */

static void list_homes(const rx_section *section, const char *name, rx_text *homes) {
    if (rx_key_find(section, name))
        rx_text_item(homes, " or ", "%s", section->place);
    for (const rx_key *key = rx_keys_of(section); key->name; key++)
        if (key->section)
            list_homes(key->section, name, homes);
}

static void list_keys(rx_arena *arena, const rx_section *section, bool below, const char ***names,
                      size_t *count) {
    for (const rx_key *key = rx_keys_of(section); key->name; key++) {
        *RX_PUSH(arena, *names, *count) = key->name;
        if (below && key->section)
            list_keys(arena, key->section, below, names, count);
    }
}

static const char *remedy_for_key(rx_arena *arena, const rx_section *section, const char *name) {
    if (strchr(name, ':'))
        return "put a space after the colon";
    if (strchr(name, '='))
        return "write `key: value`, with a colon";
    if (name[0] == '-')
        return "put a space after the hyphen";

    const char **names = NULL;
    size_t count = 0;
    list_keys(arena, section, false, &names, &count);
    size_t own = count;
    const char *near = rx_suggest(name, names, own);
    rx_text homes = rx_text_new(arena);
    list_homes(&rx_top_section, name, &homes);
    if (homes.length)
        return rx_format(arena, "it belongs %s, so move it or check the indent%s", homes.chars,
                         near ? rx_format(arena, "; or did you mean `%s`?", near) : "");
    if (near)
        return rx_format(arena, "did you mean `%s`?", near);

    list_keys(arena, &rx_top_section, true, &names, &count);
    near = rx_suggest(name, names + own, count - own);
    const char *choices = rx_format(arena, "use one of: %s", rx_join(arena, names, own, ", "));
    if (!near)
        return choices;
    list_homes(&rx_top_section, near, &homes);
    return rx_format(arena, "did you mean `%s`, %s? Otherwise %s", near, homes.chars, choices);
}

rx_status rx_refuse_key(rx_arena *arena, const rx_section *section, const char *name,
                        rx_place place, rx_error *error) {
    return RX_INVALID_AT(error, place, "unknown key `%.80s` %s; %s", name, section->place,
                         remedy_for_key(arena, section, name));
}

static rx_status check_keys_known(const rx_key_context *context, const rx_section *section,
                                  const rx_yaml *map) {
    for (size_t i = 0; i < map->count; i++) {
        const rx_yaml *name = map->keys[i];
        if (rx_key_find(section, name->text))
            continue;
        /* {ignore: a, b} is the key `ignore`, and then a key `b` without a value. */
        if (i > 0 && rx_yaml_is_blank(map->items[i]) && !strpbrk(name->text, ":=") &&
            name->place.line == map->items[i - 1]->place.line)
            return RX_INVALID_AT(context->error, name->place,
                                 "the comma makes `%.80s` a key of its own; put a list in square "
                                 "brackets, and text that holds a comma in quotes",
                                 name->text);
        return rx_refuse_key(context->arena, section, name->text, name->place, context->error);
    }
    return RX_OK;
}

/* ---- Reading ---- */

static rx_status read_key(const rx_key_context *context, const rx_section *section,
                          const rx_yaml *map, const rx_key *key) {
    const rx_yaml *node = NULL, *name = NULL;
    for (size_t i = 0; i < map->count; i++)
        if (strcmp(map->keys[i]->text, key->name) == 0) {
            name = map->keys[i];
            node = map->items[i];
        }
    if (!rx_key_applies(context, section, map, key))
        return !node || rx_key_is_off(key, node)
                   ? RX_OK
                   : refuse_inapplicable(context, section, map, key, name->place);
    if (!node && key->required)
        return RX_INVALID_AT(context->error, map->place, "`%s` is missing %s; add it (%c%s)",
                             key->name, section->place, tolower(key->summary[0]), key->summary + 1);

    /* An absent section still has defaults, unless it is the alternative to other keys. */
    rx_yaml fallback = {.place = map->place};
    if (!node) {
        bool is_alternative = section->alternative && strcmp(section->alternative, key->name) == 0;
        fallback.text =
            key->type == &rx_section_type && !is_alternative ? "" : rx_key_default(context, key);
        if (!fallback.text)
            return RX_OK;
        node = &fallback;
    }
    bool is_none = rx_key_is_off(key, node) && strcmp(key->fallback, "none") == 0;
    if (is_none || !key->type->read)
        return RX_OK;
    char *base = section->of_model ? (char *)context->model : (char *)context->experiment;
    return key->type->read(context, key, node, base + key->offset);
}

rx_status rx_section_read(const rx_key_context *context, const rx_section *section,
                          const rx_yaml *map) {
    RX_TRY(check_keys_known(context, section, map));
    for (const rx_key *key = rx_keys_of(section); key->name; key++)
        RX_TRY(read_key(context, section, map, key));
    return RX_OK;
}
