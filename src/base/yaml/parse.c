/* Builds the tree from libyaml's events. Its own loader has no caps and keeps repeated keys. */
#include "base/yaml/yaml.h"

#include "base/dictionary.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/yaml/hints.h"

#include <string.h>

/* Aliases may repeat long texts, up to this many times the limit on the file's size. */
enum { TEXT_GROWTH = 16 };

/* An anchored node, with the size that each alias to it adds to the document. */
typedef struct {
    rx_yaml *node; /* NULL while it is still being read */
    size_t nodes, bytes, height;
} subtree;

typedef struct {
    rx_arena *arena, *scratch;
    const char *file, *text;
    size_t length;
    rx_yaml_limits limits;
    rx_error *error;

    yaml_parser_t parser;
    yaml_event_t event;
    size_t nodes, bytes; /* so far, after aliases */
    rx_dictionary *anchor_names;
    subtree *anchors;
} builder;

static void close_parser(void *object) {
    builder *b = object;
    yaml_event_delete(&b->event);
    yaml_parser_delete(&b->parser);
}

static rx_status advance(builder *b) {
    yaml_event_delete(&b->event);
    if (yaml_parser_parse(&b->parser, &b->event))
        return RX_OK;
    if (b->parser.error == YAML_MEMORY_ERROR || !b->parser.problem)
        rx_out_of_memory();
    return rx_yaml_explain(b->scratch, &b->parser, b->file, b->text, b->length, b->error);
}

static rx_place here(const builder *b) {
    return (rx_place){b->file, b->event.start_mark.line + 1, b->event.start_mark.column + 1};
}

/* Adds to the size of the document, and checks it and the depth against the limits. */
static rx_status check_size(builder *b, size_t nodes, size_t bytes, size_t depth) {
    b->nodes += nodes;
    b->bytes += bytes;
    if (depth > b->limits.depth)
        return RX_INVALID_AT(b->error, here(b),
                             "this is nested deeper than the limit of %zu levels; flatten it",
                             b->limits.depth);
    if (b->nodes > b->limits.nodes)
        return RX_INVALID_AT(b->error, here(b),
                             "the file is over the limit of %s nodes, counted after aliases; "
                             "shorten its lists",
                             rx_format_count(b->scratch, (double)b->limits.nodes));
    if (b->bytes / TEXT_GROWTH > b->limits.bytes)
        return RX_INVALID_AT(b->error, here(b),
                             "aliases make the text over %d times the limit on the file's size; "
                             "use fewer of them",
                             TEXT_GROWTH);
    return RX_OK;
}

static rx_status read_alias(builder *b, size_t depth, subtree *result) {
    const char *name = (const char *)b->event.data.alias.anchor;
    size_t anchor = rx_dictionary_find(b->anchor_names, name, strlen(name));
    if (anchor == RX_NONE)
        return RX_INVALID_AT(b->error, here(b),
                             "*%s is an alias, but no anchor &%s comes before it; add one, or if "
                             "this is a value, put it in quotes",
                             name, name);
    *result = b->anchors[anchor];
    if (!result->node)
        return RX_INVALID_AT(b->error, here(b),
                             "the alias *%s lies within its own anchor, which makes a cycle; "
                             "remove it",
                             name);
    return check_size(b, result->nodes, result->bytes, depth + result->height);
}

static rx_status read_scalar(builder *b, subtree *result) {
    const char *value = (const char *)b->event.data.scalar.value;
    size_t length = b->event.data.scalar.length;
    yaml_scalar_style_t style = b->event.data.scalar.style;
    RX_TRY(check_size(b, 1, length, 0));
    if (memchr(value, '\0', length))
        return RX_INVALID_AT(b->error, here(b),
                             "text cannot hold a NUL; use single quotes to keep a backslash");
    rx_yaml *node = rx_alloc(b->arena, 1, sizeof *node + length + 1);
    node->place = here(b);
    node->text = memcpy(node + 1, value, length);
    node->quoted = style != YAML_PLAIN_SCALAR_STYLE;
    result->node = node;
    return rx_yaml_check_scalar(node, style, b->error);
}

static void add_entry(rx_arena *arena, rx_yaml *map, rx_yaml *key, rx_yaml *value) {
    map->keys = rx_grow(arena, map->keys, map->count + 1, sizeof *map->keys);
    map->keys[map->count] = key;
    *RX_PUSH(arena, map->items, map->count) = value;
}

static size_t number_key(rx_dictionary *seen, const rx_yaml *key) {
    return rx_dictionary_add(seen, key->text, strlen(key->text));
}

static rx_status merge(builder *b, rx_yaml *map, const rx_yaml *source, rx_dictionary *seen) {
    if (source->kind == RX_YAML_SCALAR)
        return RX_INVALID_AT(b->error, source->place,
                             "<< takes a map or a list of maps; write <<: *anchor");
    for (size_t i = 0; i < source->count; i++) {
        size_t known = rx_dictionary_count(seen);
        if (source->kind == RX_YAML_LIST)
            RX_TRY(merge(b, map, source->items[i], seen));
        else if (number_key(seen, source->keys[i]) == known)
            add_entry(b->arena, map, source->keys[i], source->items[i]);
    }
    return RX_OK;
}

/* Refuses repeated keys, and replaces << by the entries that the map itself lacks. */
static rx_status finish_map(builder *b, rx_yaml *map) {
    rx_arena *scratch = rx_arena_new(b->scratch);
    rx_dictionary *seen = rx_dictionary_new(scratch);
    size_t merge_at = RX_NONE;
    for (size_t i = 0; i < map->count; i++) {
        const rx_yaml *key = map->keys[i];
        size_t first = number_key(seen, key);
        if (first != i)
            return RX_INVALID_AT(b->error, key->place,
                                 "the key `%.200s` is repeated from line %zu; keep one, or start "
                                 "a new list item with a hyphen",
                                 key->text, map->keys[first]->place.line);
        if (!key->quoted && strcmp(key->text, "<<") == 0)
            merge_at = i;
    }
    if (merge_at != RX_NONE) {
        const rx_yaml *source = map->items[merge_at];
        size_t later = (--map->count - merge_at) * sizeof *map->keys;
        memmove(map->keys + merge_at, map->keys + merge_at + 1, later);
        memmove(map->items + merge_at, map->items + merge_at + 1, later);
        RX_TRY(merge(b, map, source, seen));
    }
    rx_arena_free(scratch);
    return RX_OK;
}

static rx_status read_node(builder *b, size_t depth, subtree *result);

static rx_status read_collection(builder *b, size_t depth, subtree *result) {
    bool is_map = b->event.type == YAML_MAPPING_START_EVENT;
    rx_yaml *node = RX_NEW(b->arena, rx_yaml, 1);
    node->kind = is_map ? RX_YAML_MAP : RX_YAML_LIST;
    node->place = here(b);
    RX_TRY(check_size(b, 1, 0, depth + 1));
    RX_TRY(advance(b));
    size_t below = 0;
    while (b->event.type != YAML_MAPPING_END_EVENT && b->event.type != YAML_SEQUENCE_END_EVENT) {
        subtree key, item;
        if (is_map) {
            RX_TRY(read_node(b, depth + 1, &key));
            if (key.node->kind != RX_YAML_SCALAR)
                return RX_INVALID_AT(b->error, key.node->place,
                                     "a key cannot be a list or a map; put it in quotes");
        }
        RX_TRY(read_node(b, depth + 1, &item));
        below = rx_max(below, item.height);
        if (is_map)
            add_entry(b->arena, node, key.node, item.node);
        else
            *RX_PUSH(b->arena, node->items, node->count) = item.node;
    }
    result->node = node;
    result->height = below + 1;
    RX_TRY(rx_yaml_check_commas(node, b->error));
    return is_map ? finish_map(b, node) : RX_OK;
}

/* Checks the node's tag, and gives its anchor's number or RX_NONE. */
static rx_status read_properties(builder *b, size_t *anchor) {
    const yaml_char_t *name = b->event.data.scalar.anchor, *tag = b->event.data.scalar.tag;
    if (b->event.type == YAML_SEQUENCE_START_EVENT) {
        name = b->event.data.sequence_start.anchor;
        tag = b->event.data.sequence_start.tag;
    } else if (b->event.type == YAML_MAPPING_START_EVENT) {
        name = b->event.data.mapping_start.anchor;
        tag = b->event.data.mapping_start.tag;
    }
    if (tag && tag[0] == '!')
        return RX_INVALID_AT(b->error, here(b),
                             "a value that starts with ! is special; put it in quotes");
    *anchor = RX_NONE;
    if (name) {
        const char *text = (const char *)name;
        *anchor = rx_dictionary_add(b->anchor_names, text, strlen(text));
        b->anchors = rx_grow(b->scratch, b->anchors, *anchor + 1, sizeof *b->anchors);
        b->anchors[*anchor].node = NULL;
    }
    return RX_OK;
}

/* Reads the node that starts at the current event, and moves past it. */
static rx_status read_node(builder *b, size_t depth, subtree *result) {
    *result = (subtree){0};
    if (b->event.type == YAML_ALIAS_EVENT) {
        RX_TRY(read_alias(b, depth, result));
        return advance(b);
    }
    size_t anchor, nodes = b->nodes, bytes = b->bytes;
    RX_TRY(read_properties(b, &anchor));
    RX_TRY(b->event.type == YAML_SCALAR_EVENT ? read_scalar(b, result)
                                              : read_collection(b, depth, result));
    result->nodes = b->nodes - nodes;
    result->bytes = b->bytes - bytes;
    if (anchor != RX_NONE)
        b->anchors[anchor] = *result;
    return advance(b);
}

/* Documents that hold nothing, as after a last ---, do not count. */
static rx_status read_stream(builder *b, rx_yaml **root) {
    *root = NULL;
    RX_TRY(advance(b));
    RX_TRY(advance(b));
    while (b->event.type == YAML_DOCUMENT_START_EVENT) {
        rx_place start = here(b);
        subtree document;
        RX_TRY(advance(b));
        RX_TRY(read_node(b, 0, &document));
        RX_TRY(advance(b));
        if (rx_yaml_is_blank(document.node))
            continue;
        if (*root)
            return RX_INVALID_AT(b->error, start,
                                 "a second document starts here; remove the ---, or give each "
                                 "document a file of its own");
        *root = document.node;
    }
    if (!*root)
        return RX_INVALID_AT(b->error, ((rx_place){b->file, 1, 1}),
                             "the file is empty, or holds only comments; check that it was saved");
    return RX_OK;
}

rx_status rx_yaml_parse(rx_arena *arena, const char *file, const char *text, size_t length,
                        rx_yaml_limits limits, rx_yaml **root, rx_error *error) {
    if (length > limits.bytes)
        return RX_INVALID_AT(error, ((rx_place){.file = file}),
                             "the text is over the limit of %zu bytes; shorten it", limits.bytes);
    rx_arena *scratch = rx_arena_new(arena);
    builder *b = RX_NEW(scratch, builder, 1);
    *b = (builder){.arena = arena,
                   .scratch = scratch,
                   .file = file,
                   .text = text,
                   .length = length,
                   .limits = limits,
                   .error = error,
                   .anchor_names = rx_dictionary_new(scratch)};
    rx_own(scratch, yaml_parser_initialize(&b->parser) ? b : NULL, close_parser);
    yaml_parser_set_input_string(&b->parser, (const unsigned char *)text, length);
    rx_status status = read_stream(b, root);
    rx_arena_free(scratch);
    return status;
}

rx_status rx_yaml_load(rx_arena *arena, const char *path, rx_yaml_limits limits, rx_yaml **root,
                       rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_text contents = rx_text_new(scratch);
    RX_TRY(rx_read_file(scratch, path, limits.bytes, &contents, error));
    RX_TRY(rx_yaml_parse(arena, path, contents.chars, contents.length, limits, root, error));
    rx_arena_free(scratch);
    return RX_OK;
}
