/* Reads typed values from a tree that runexp wrote itself. */
#include "base/yaml/yaml.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

#define DAMAGED "; the file is damaged, so run its experiment again"

const char *rx_yaml_kind_name(rx_yaml_kind kind) {
    return kind == RX_YAML_SCALAR ? "a single value" : kind == RX_YAML_LIST ? "a list" : "a map";
}

rx_yaml *rx_yaml_find(const rx_yaml *map, const char *key) {
    for (size_t i = 0; map && map->kind == RX_YAML_MAP && i < map->count; i++)
        if (strcmp(map->keys[i]->text, key) == 0)
            return map->items[i];
    return NULL;
}

static rx_status expect_kind(const rx_yaml *node, const char *key, rx_yaml_kind kind,
                             rx_error *error) {
    if (node->kind != kind)
        return RX_INVALID_AT(error, node->place, "`%s` has %s where %s belongs" DAMAGED, key,
                             rx_yaml_kind_name(node->kind), rx_yaml_kind_name(kind));
    return RX_OK;
}

rx_status rx_yaml_get(const rx_yaml *map, const char *key, rx_yaml_kind kind, const rx_yaml **node,
                      rx_error *error) {
    *node = rx_yaml_find(map, key);
    if (!*node)
        return RX_INVALID_AT(error, map ? map->place : RX_NOWHERE, "`%s` is missing" DAMAGED, key);
    return expect_kind(*node, key, kind, error);
}

rx_status rx_yaml_get_text(const rx_yaml *map, const char *key, const char **text,
                           rx_error *error) {
    const rx_yaml *node;
    RX_TRY(rx_yaml_get(map, key, RX_YAML_SCALAR, &node, error));
    *text = node->text;
    return RX_OK;
}

rx_status rx_yaml_get_bool(const rx_yaml *map, const char *key, bool *value, rx_error *error) {
    const rx_yaml *node;
    RX_TRY(rx_yaml_get(map, key, RX_YAML_SCALAR, &node, error));
    *value = strcmp(node->text, "true") == 0;
    if (!*value && strcmp(node->text, "false") != 0)
        return RX_INVALID_AT(error, node->place, "`%s` is neither true nor false" DAMAGED, key);
    return RX_OK;
}

static rx_status number_of(const rx_yaml *node, const char *key, double *value, rx_error *error) {
    RX_TRY(expect_kind(node, key, RX_YAML_SCALAR, error));
    if (rx_parse_number(node->text, strlen(node->text), '.', value))
        return RX_OK;
    if (strcmp(node->text, ".nan") == 0)
        *value = NAN;
    else if (strcmp(node->text, ".inf") == 0)
        *value = INFINITY;
    else if (strcmp(node->text, "-.inf") == 0)
        *value = -INFINITY;
    else
        return RX_INVALID_AT(error, node->place, "`%s` holds \"%.60s\", which is no number" DAMAGED,
                             key, node->text);
    return RX_OK;
}

rx_status rx_yaml_get_number(const rx_yaml *map, const char *key, double *value, rx_error *error) {
    const rx_yaml *node;
    RX_TRY(rx_yaml_get(map, key, RX_YAML_SCALAR, &node, error));
    return number_of(node, key, value, error);
}

rx_status rx_yaml_get_integer(const rx_yaml *map, const char *key, size_t most, size_t *value,
                              rx_error *error) {
    double number;
    RX_TRY(rx_yaml_get_number(map, key, &number, error));
    if (!(number >= 0 && number <= fmin((double)most, 0x1p53) && number == floor(number)))
        return RX_INVALID_AT(error, rx_yaml_find(map, key)->place,
                             "`%s` is no whole number from 0 to %zu" DAMAGED, key, most);
    *value = (size_t)number;
    return RX_OK;
}

rx_status rx_yaml_get_numbers(rx_arena *arena, const rx_yaml *map, const char *key, double **values,
                              size_t *count, rx_error *error) {
    const rx_yaml *list;
    RX_TRY(rx_yaml_get(map, key, RX_YAML_LIST, &list, error));
    *values = RX_NEW(arena, double, list->count);
    *count = list->count;
    for (size_t i = 0; i < list->count; i++)
        RX_TRY(number_of(list->items[i], key, *values + i, error));
    return RX_OK;
}

/* The texts are the tree's own, not copies. */
rx_status rx_yaml_get_texts(rx_arena *arena, const rx_yaml *map, const char *key,
                            const char ***texts, size_t *count, rx_error *error) {
    const rx_yaml *list;
    RX_TRY(rx_yaml_get(map, key, RX_YAML_LIST, &list, error));
    *texts = RX_NEW(arena, const char *, list->count);
    *count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        RX_TRY(expect_kind(list->items[i], key, RX_YAML_SCALAR, error));
        (*texts)[i] = list->items[i]->text;
    }
    return RX_OK;
}
