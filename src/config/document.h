/* Changes to an experiment's tree by dotted key. The old tree stays as it was, so neither an
 * anchor nor another run of a sweep sees them. */
#ifndef RX_CONFIG_DOCUMENT_H
#define RX_CONFIG_DOCUMENT_H

#include "config/keys.h"

extern const rx_yaml_limits rx_experiment_limits;

/* A dotted key in its parts. The longest is models.NAME.threshold.recall. */
typedef struct {
    const char *parts[4];
    const rx_key *keys[4]; /* NULL for a name of the user's own */
    size_t count;
} rx_key_path;

/* Makes `models` a list of maps, each with a name. */
const rx_yaml *rx_document_name_models(rx_arena *arena, const rx_yaml *document);

rx_status rx_key_path_parse(rx_arena *arena, const rx_yaml *document, rx_name dotted,
                            rx_key_path *path, rx_error *error);

/* A NULL value removes the key. */
rx_status rx_document_set(rx_arena *arena, const rx_yaml **document, rx_name dotted,
                          const rx_yaml *value, rx_error *error);

/* Applies KEY=VALUE. */
rx_status rx_document_override(rx_arena *arena, const rx_yaml **document, const char *override,
                               rx_error *error);

/* Appends a tree in flow style, on one line. */
void rx_document_put(rx_text *out, const rx_yaml *node);
const char *rx_document_text(rx_arena *arena, const rx_yaml *node);

/* The place of a key's value; the map's own if it lacks the key. */
static inline rx_place rx_place_of(const rx_yaml *map, const char *key) {
    const rx_yaml *node = rx_yaml_find(map, key);
    return node ? node->place : map->place;
}

/* A copy of `map`, which may be NULL or blank, with the key set, or removed if `value` is NULL. */
rx_yaml *rx_map_with(rx_arena *arena, const rx_yaml *map, rx_name key, const rx_yaml *value);
rx_yaml *rx_scalar_new(rx_arena *arena, const char *text, rx_place place);

#endif
