/* A YAML document as a tree of untyped text, with aliases and merge keys resolved. */
#ifndef RX_BASE_YAML_YAML_H
#define RX_BASE_YAML_YAML_H

#include "base/text.h"

typedef enum { RX_YAML_SCALAR, RX_YAML_LIST, RX_YAML_MAP } rx_yaml_kind;

/* An alias shares its anchor's node, so copy a node before changing it. */
typedef struct rx_yaml {
    rx_yaml_kind kind;
    rx_place place;
    const char *text; /* a scalar's */
    bool quoted;
    struct rx_yaml **keys;  /* a map's; scalars, none repeated */
    struct rx_yaml **items; /* a list's items, or a map's values */
    size_t count;
} rx_yaml;

typedef struct {
    size_t bytes, depth, nodes;
} rx_yaml_limits;

/* `file` names the text in errors and places. */
rx_status rx_yaml_parse(rx_arena *arena, const char *file, const char *text, size_t length,
                        rx_yaml_limits limits, rx_yaml **root, rx_error *error);
rx_status rx_yaml_load(rx_arena *arena, const char *path, rx_yaml_limits limits, rx_yaml **root,
                       rx_error *error);

/* NULL if `map` is NULL, is no map or lacks the key. */
rx_yaml *rx_yaml_find(const rx_yaml *map, const char *key);

/* Whether nothing at all was written, as after `key:`. */
static inline bool rx_yaml_is_blank(const rx_yaml *node) {
    return node->text && !node->quoted && !node->text[0];
}

/* "a single value", "a list", "a map" */
const char *rx_yaml_kind_name(rx_yaml_kind kind);

/* For files that runexp wrote: a key that is absent or of another kind is RX_INVALID with its
 * place. Numbers are .nan, .inf and -.inf too; an integer is whole and at most `most`. */
rx_status rx_yaml_get(const rx_yaml *map, const char *key, rx_yaml_kind kind, const rx_yaml **node,
                      rx_error *error);
rx_status rx_yaml_get_text(const rx_yaml *map, const char *key, const char **text, rx_error *error);
rx_status rx_yaml_get_bool(const rx_yaml *map, const char *key, bool *value, rx_error *error);
rx_status rx_yaml_get_number(const rx_yaml *map, const char *key, double *value, rx_error *error);
rx_status rx_yaml_get_integer(const rx_yaml *map, const char *key, size_t most, size_t *value,
                              rx_error *error);
rx_status rx_yaml_get_numbers(rx_arena *arena, const rx_yaml *map, const char *key, double **values,
                              size_t *count, rx_error *error);
rx_status rx_yaml_get_texts(rx_arena *arena, const rx_yaml *map, const char *key,
                            const char ***texts, size_t *count, rx_error *error);

/* Each appends one value in flow style, which reads back as it was, bit for bit. Long lists
 * break into lines that start with `indent` spaces. */
void rx_yaml_put_text(rx_text *out, const char *text);
void rx_yaml_put_number(rx_text *out, double value);
void rx_yaml_put_texts(rx_text *out, const char *const *texts, size_t count, size_t indent);
void rx_yaml_put_numbers(rx_text *out, const double *values, size_t count, size_t indent);

/* What rx_yaml_put_text() would append. */
const char *rx_yaml_quoted(rx_arena *arena, const char *text);

#endif
