/* Edits and prints an experiment's YAML tree: default model names, dotted keys and flow style. */
#include "config/document.h"

#include "base/dictionary.h"
#include "base/number.h"
#include "config/values.h"

#include <string.h>

const rx_yaml_limits rx_experiment_limits = {.bytes = 1 << 20, .depth = 32, .nodes = 100000};

rx_yaml *rx_scalar_new(rx_arena *arena, const char *text, rx_place place) {
    return rx_copy(arena, &(rx_yaml){.place = place, .text = text}, 1, sizeof(rx_yaml));
}

rx_yaml *rx_map_with(rx_arena *arena, const rx_yaml *map, rx_name key, const rx_yaml *value) {
    size_t count = map && map->kind == RX_YAML_MAP ? map->count : 0;
    rx_yaml *copy = RX_NEW(arena, rx_yaml, 1);
    *copy = (rx_yaml){.kind = RX_YAML_MAP,
                      .place = count ? map->place : key.place,
                      .keys = RX_NEW(arena, rx_yaml *, count + 1),
                      .items = RX_NEW(arena, rx_yaml *, count + 1)};
    size_t at = RX_NONE;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(map->keys[i]->text, key.text) == 0) {
            at = copy->count;
            copy->count += value != NULL;
        } else {
            copy->keys[copy->count] = map->keys[i];
            copy->items[copy->count++] = map->items[i];
        }
    }
    if (value) {
        at = at == RX_NONE ? copy->count++ : at;
        copy->keys[at] = rx_scalar_new(arena, key.text, key.place);
        copy->items[at] = (rx_yaml *)value;
    }
    return copy;
}

static rx_yaml *list_copy(rx_arena *arena, const rx_yaml *node) {
    rx_yaml *list = RX_NEW(arena, rx_yaml, 1);
    *list = (rx_yaml){.kind = RX_YAML_LIST, .place = node->place, .count = rx_item_count(node)};
    list->items = RX_NEW(arena, rx_yaml *, list->count);
    for (size_t i = 0; i < list->count; i++)
        list->items[i] = (rx_yaml *)rx_item(node, i);
    return list;
}

/* ---- Models by name ---- */

static const char *text_in(const rx_yaml *map, const char *key) {
    const rx_yaml *node = rx_yaml_find(map, key);
    return node ? node->text : NULL;
}

const rx_yaml *rx_document_name_models(rx_arena *arena, const rx_yaml *document) {
    const rx_yaml *given = rx_yaml_find(document, "models");
    if (!given || rx_yaml_is_blank(given))
        return document;
    rx_yaml *models = list_copy(arena, given);
    rx_arena *scratch = rx_arena_new(arena);
    rx_dictionary *types = rx_dictionary_new(scratch);
    size_t *type_of = RX_NEW(scratch, size_t, models->count);
    size_t *unnamed = RX_NEW(scratch, size_t, models->count);
    size_t *numbered = RX_NEW(scratch, size_t, models->count);
    for (size_t i = 0; i < models->count; i++) {
        rx_yaml *model = models->items[i];
        if (model->text && model->text[0] && !strchr(model->text, ':'))
            models->items[i] = rx_map_with(arena, NULL, (rx_name){"type", model->place}, model);
        const char *type = text_in(models->items[i], "type");
        bool needs_name = type && type[0] && !rx_yaml_find(model, "name");
        type_of[i] = needs_name ? rx_dictionary_add(types, type, strlen(type)) : RX_NONE;
        if (needs_name)
            unnamed[type_of[i]]++;
    }
    for (size_t i = 0; i < models->count; i++) {
        if (type_of[i] == RX_NONE)
            continue;
        const rx_yaml *model = models->items[i];
        const char *name = text_in(model, "type");
        if (unnamed[type_of[i]] > 1)
            name = rx_format(arena, "%s%zu", name, ++numbered[type_of[i]]);
        models->items[i] = rx_map_with(arena, model, (rx_name){"name", model->place},
                                       rx_scalar_new(arena, name, model->place));
    }
    rx_arena_free(scratch);
    return rx_map_with(arena, document, (rx_name){"models", given->place}, models);
}

/* A name may hold dots, so the longest one that `rest` starts with is meant. */
static rx_status find_model(rx_arena *arena, const rx_yaml *models, const char *rest,
                            rx_place place, const char **found, rx_error *error) {
    *found = NULL;
    size_t count = models && models->kind == RX_YAML_LIST ? models->count : 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = text_in(models->items[i], "name");
        size_t length = name ? strlen(name) : 0;
        if (length && strncmp(rest, name, length) == 0 && strchr(".", rest[length]) &&
            (!*found || length > strlen(*found)))
            *found = name;
    }
    if (*found)
        return RX_OK;
    rx_text names = rx_text_new(arena);
    for (size_t i = 0; i < count; i++)
        if (text_in(models->items[i], "name"))
            rx_text_item(&names, ", ", "%s", text_in(models->items[i], "name"));
    return RX_INVALID_AT(error, place,
                         "no model is named \"%.*s\"; write models.NAME.KEY with one of: %s",
                         (int)strcspn(rest, "."), rest, names.chars);
}

/* ---- Dotted keys ---- */

rx_status rx_key_path_parse(rx_arena *arena, const rx_yaml *document, rx_name dotted,
                            rx_key_path *path, rx_error *error) {
    *path = (rx_key_path){0};
    const rx_section *section = &rx_top_section;
    const rx_key *above = NULL;
    for (const char *rest = dotted.text;; rest++) {
        const char *part = rest;
        const rx_key *key = NULL;
        if (above && above->type == &rx_models_type) {
            RX_TRY(find_model(arena, rx_yaml_find(document, above->name), rest, dotted.place, &part,
                              error));
        } else if (above && !above->section && !above->type->is_map) {
            return RX_INVALID_AT(error, dotted.place,
                                 "`%s` has no keys below it; remove \".%.80s\"", above->name, rest);
        } else if (section) {
            part = rx_strndup(arena, rest, strcspn(rest, "."));
            key = rx_key_find(section, part);
            if (!key)
                return rx_refuse_key(arena, section, part, dotted.place, error);
            section = key->section;
        }
        path->parts[path->count] = part;
        path->keys[path->count++] = above = key;
        rest += strlen(part);
        if (!*rest)
            return RX_OK;
    }
}

typedef struct {
    rx_arena *arena;
    rx_key_path path;
    rx_place place;
    const rx_yaml *value;
    rx_error *error;
} change;

static rx_status change_below(const change *c, size_t depth, const rx_yaml **node);

static rx_status change_model(const change *c, size_t depth, const rx_yaml **node) {
    rx_yaml *models = list_copy(c->arena, *node);
    size_t at = 0;
    while (text_in(models->items[at], "name") != c->path.parts[depth])
        at++;
    const rx_yaml *model = models->items[at];
    RX_TRY(change_below(c, depth + 1, &model));
    /* A model that is replaced whole keeps its name, unless it is given one. */
    const rx_yaml *name = rx_yaml_find(models->items[at], "name");
    if (model && model->kind == RX_YAML_MAP && !rx_yaml_find(model, "name"))
        model = rx_map_with(c->arena, model, (rx_name){"name", name->place}, name);
    models->items[at] = (rx_yaml *)model;
    if (!model)
        memmove(models->items + at, models->items + at + 1,
                (--models->count - at) * sizeof *models->items);
    *node = models;
    return RX_OK;
}

/* Replaces `*node`, which the first `depth` parts lead to and which may be NULL. */
static rx_status change_below(const change *c, size_t depth, const rx_yaml **node) {
    if (depth == c->path.count) {
        *node = c->value;
        return RX_OK;
    }
    const rx_key *key = depth ? c->path.keys[depth - 1] : NULL;
    const rx_yaml *old = *node;
    if (key && key->type == &rx_models_type)
        return change_model(c, depth, node);
    if (!old && !c->value)
        return RX_OK;
    bool is_default = key && old && old->text && key->fallback && !strcmp(old->text, key->fallback);
    if (key && old && old->kind != RX_YAML_MAP && !rx_yaml_is_blank(old) && !is_default &&
        key->type != &rx_threshold_type)
        return RX_INVALID_AT(c->error, c->place,
                             "`%s` is %s in the experiment, and no map; set all of it, as in "
                             "%s={KEY: VALUE}",
                             key->name, rx_yaml_kind_name(old->kind), key->name);
    const rx_yaml *child = rx_yaml_find(old, c->path.parts[depth]);
    RX_TRY(change_below(c, depth + 1, &child));
    *node = rx_map_with(c->arena, old, (rx_name){c->path.parts[depth], c->place}, child);
    return RX_OK;
}

rx_status rx_document_set(rx_arena *arena, const rx_yaml **document, rx_name dotted,
                          const rx_yaml *value, rx_error *error) {
    change c = {.arena = arena, .place = dotted.place, .value = value, .error = error};
    RX_TRY(rx_key_path_parse(arena, *document, dotted, &c.path, error));
    RX_TRY(change_below(&c, 0, document));
    if (c.path.count < 3 && strncmp(dotted.text, "models", 6) == 0)
        *document = rx_document_name_models(arena, *document);
    return RX_OK;
}

/* ---- Writing ---- */

void rx_document_put(rx_text *out, const rx_yaml *node) {
    if (node->kind == RX_YAML_SCALAR) {
        double number;
        const char *text = node->text;
        if (!node->quoted && (rx_parse_number(text, strlen(text), '.', &number) ||
                              strcmp(text, "true") == 0 || strcmp(text, "false") == 0))
            rx_text_put(out, text);
        else
            rx_yaml_put_text(out, text);
        return;
    }
    bool is_map = node->kind == RX_YAML_MAP;
    rx_text_put(out, is_map ? "{" : "[");
    for (size_t i = 0; i < node->count; i++) {
        rx_text_put(out, i ? ", " : "");
        if (is_map) {
            rx_document_put(out, node->keys[i]);
            rx_text_put(out, ": ");
        }
        rx_document_put(out, node->items[i]);
    }
    rx_text_put(out, is_map ? "}" : "]");
}

const char *rx_document_text(rx_arena *arena, const rx_yaml *node) {
    rx_text text = rx_text_new(arena);
    rx_document_put(&text, node);
    return text.chars;
}
