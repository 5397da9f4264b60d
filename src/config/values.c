/* Reads and checks the values of an experiment's keys: text, numbers, fixed choices, and lists and
 * maps of them. */
#include "config/values.h"

#include "base/files.h"
#include "base/number.h"
#include "base/spelling.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

rx_status rx_expect(const rx_key_context *context, const char *key, const rx_yaml *node,
                    rx_yaml_kind kind) {
    if (rx_yaml_is_blank(node))
        return RX_INVALID_AT(context->error, node->place,
                             "`%s` has no value; give it one, in quotes if it starts with # or &, "
                             "or remove it",
                             key);
    if (node->kind == kind)
        return RX_OK;
    const char *remedy = "write it as {KEY: VALUE}, or indent `KEY: VALUE` lines below it";
    if (node->kind == RX_YAML_SCALAR && strchr(node->text, ':'))
        remedy = "put a space after each key's colon";
    else if (kind == RX_YAML_SCALAR && node->kind == RX_YAML_LIST)
        remedy = "give one, or try several with `sweep`";
    else if (kind == RX_YAML_SCALAR)
        remedy = "check the indent, and put text that holds a colon or a ? in quotes";
    else if (node->kind == RX_YAML_LIST)
        remedy = "remove the hyphens or square brackets around its keys";
    return RX_INVALID_AT(context->error, node->place, "`%s` takes %s, not %s; %s", key,
                         rx_yaml_kind_name(kind), rx_yaml_kind_name(node->kind), remedy);
}

/* ---- Text ---- */

/* Names are spelled as the data's are. A path, or text that may name a file, stays as it is. */
static rx_name name_of(const rx_key_context *context, const rx_yaml *scalar) {
    return (rx_name){rx_standard_spelling(context->arena, scalar->text), scalar->place};
}

static rx_status read_name(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                           void *field) {
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    if (!node->text[0])
        return RX_INVALID_AT(context->error, node->place,
                             "`%s` is empty; give it a value, or remove it", key->name);
    *(rx_name *)field = name_of(context, node);
    return RX_OK;
}

static rx_status read_text(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                           void *field) {
    rx_name name;
    RX_TRY(read_name(context, key, node, &name));
    *(const char **)field = node->text;
    return RX_OK;
}

const char *rx_path_of(rx_arena *arena, const rx_experiment *experiment, const rx_yaml *node) {
    const char *home = getenv("HOME");
    if (home && strncmp(node->text, "~/", 2) == 0)
        return rx_path_join(arena, home, node->text + 2);
    bool in_file = node->place.file == experiment->path;
    return in_file ? rx_path_join(arena, rx_path_folder(arena, experiment->path), node->text)
                   : node->text;
}

static rx_status read_path(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                           void *field) {
    RX_TRY(read_name(context, key, node, field));
    ((rx_name *)field)->text = rx_path_of(context->arena, context->experiment, node);
    return RX_OK;
}

static rx_status read_names(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                            void *field) {
    size_t count = rx_item_count(node);
    if ((double)count < key->least)
        return RX_INVALID_AT(context->error, node->place,
                             "`%s` is an empty list; name at least one, or remove it", key->name);
    rx_name *items = RX_NEW(context->arena, rx_name, count);
    for (size_t i = 0; i < count; i++) {
        RX_TRY(rx_expect(context, key->name, rx_item(node, i), RX_YAML_SCALAR));
        items[i] = name_of(context, rx_item(node, i));
    }
    *(rx_names *)field = (rx_names){items, count};
    return RX_OK;
}

static rx_status read_missing_codes(const rx_key_context *context, const rx_key *key,
                                    const rx_yaml *node, void *field) {
    bool by_column = node->kind == RX_YAML_MAP;
    size_t count = by_column ? node->count : 1;
    rx_name_entry *entries = RX_NEW(context->arena, rx_name_entry, count);
    for (size_t i = 0; i < count; i++) {
        if (by_column)
            entries[i].key = name_of(context, node->keys[i]);
        RX_TRY(read_names(context, key, by_column ? node->items[i] : node, &entries[i].values));
    }
    *(rx_name_map *)field = (rx_name_map){entries, count};
    return RX_OK;
}

static rx_status read_name_by_name(const rx_key_context *context, const rx_key *key,
                                   const rx_yaml *node, void *field) {
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_MAP));
    for (size_t i = 0; i < node->count; i++)
        RX_TRY(rx_expect(context, node->keys[i]->text, node->items[i], RX_YAML_SCALAR));
    return read_missing_codes(context, key, node, field);
}

/* ---- Words ---- */

static rx_status read_flag(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                           void *field) {
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    for (size_t i = 0; i < RX_COUNT(spellings); i++)
        if (strcasecmp(node->text, spellings[i]) == 0) {
            *(bool *)field = i % 2;
            return RX_OK;
        }
    return RX_INVALID_AT(context->error, node->place,
                         "`%s` cannot be \"%.80s\"; write true or false", key->name, node->text);
}

static rx_status read_choice(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                             void *field) {
    bool flag;
    RX_TRY(read_flag(context, key, node, &flag));
    *(rx_choice *)field = flag ? RX_YES : RX_NO;
    return RX_OK;
}

rx_status rx_read_word(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                       size_t *index) {
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    *index = rx_key_word_index(key, node->text);
    if (*index != RX_NONE)
        return RX_OK;
    const char **words = NULL;
    size_t count = 0;
    for (size_t i = 0; rx_key_word(key, i); i++)
        if (rx_key_word(key, i)[0])
            *RX_PUSH(context->arena, words, count) = rx_key_word(key, i);
    const char *near = rx_suggest(node->text, words, count);
    return RX_INVALID_AT(
        context->error, node->place, "`%s` cannot be \"%.80s\"; %s one of: %s", key->name,
        node->text, near ? rx_format(context->arena, "did you mean %s? It takes", near) : "use",
        rx_join(context->arena, words, count, ", "));
}

static rx_status read_word(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                           void *field) {
    size_t index;
    RX_TRY(rx_read_word(context, key, node, &index));
    *(unsigned *)field = (unsigned)index;
    return RX_OK;
}

static rx_status read_word_set(const rx_key_context *context, const rx_key *key,
                               const rx_yaml *node, void *field) {
    for (size_t i = 0; i < rx_item_count(node); i++) {
        size_t index;
        RX_TRY(rx_read_word(context, key, rx_item(node, i), &index));
        *(unsigned *)field |= 1U << index;
    }
    return RX_OK;
}

/* ---- Numbers ---- */

static const char *range_in_words(rx_arena *arena, const rx_key *key) {
    if (isinf(key->most))
        return rx_format(arena, key->open ? "above %.10g" : "of at least %.10g", key->least);
    return rx_format(arena, key->open ? "above %.10g and below %.10g" : "from %.10g to %.10g",
                     key->least, key->most);
}

rx_status rx_read_number(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                         double *value) {
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    if (!rx_parse_number(node->text, strlen(node->text), '.', value) || isinf(*value)) {
        const char *remedy = "write one such as 5, 0.25 or 1e-3";
        if (strchr(node->text, ','))
            remedy = "use a decimal point, no thousands mark, and square brackets around a list";
        else if (strchr(node->text, '%'))
            remedy = "write a share as a fraction, such as 0.25";
        return RX_INVALID_AT(context->error, node->place, "`%s` takes a number, not \"%.80s\"; %s",
                             key->name, node->text, remedy);
    }
    if (key->open ? *value <= key->least || *value >= key->most
                  : *value < key->least || *value > key->most)
        return RX_INVALID_AT(context->error, node->place, "`%s` cannot be %.80s; give a number %s",
                             key->name, node->text, range_in_words(context->arena, key));
    return RX_OK;
}

static rx_status read_number(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                             void *field) {
    return rx_read_number(context, key, node, field);
}

/* 1.000 is a thousand in half the world, so a count has no decimal point without an exponent. */
static rx_status read_count(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                            void *field) {
    double value;
    RX_TRY(rx_read_number(context, key, node, &value));
    const char *point = strchr(node->text, '.');
    if (value != floor(value) || (point && strcmp(point, ".000") == 0))
        return RX_INVALID_AT(context->error, node->place,
                             "`%s` cannot be %.80s; give a whole number %s, without a point",
                             key->name, node->text, range_in_words(context->arena, key));
    *(size_t *)field = (size_t)value;
    return RX_OK;
}

static rx_status read_seed(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                           void *field) {
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_SCALAR));
    errno = 0;
    *(uint64_t *)field = strtoull(node->text, NULL, 10);
    if (errno || !node->text[0] || node->text[strspn(node->text, "0123456789")])
        return RX_INVALID_AT(context->error, node->place,
                             "`%s` cannot be \"%.80s\"; give a whole number from 0 to 2^64 - 1",
                             key->name, node->text);
    return RX_OK;
}

rx_status rx_read_number_map(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                             rx_number_map *map) {
    bool by_name = node->kind == RX_YAML_MAP;
    map->count = by_name ? node->count : 1;
    map->items = RX_NEW(context->arena, rx_number_entry, map->count);
    for (size_t i = 0; i < map->count; i++) {
        rx_number_entry *entry = &map->items[i];
        entry->key = by_name ? name_of(context, node->keys[i]) : (rx_name){.place = node->place};
        RX_TRY(rx_read_number(context, key, by_name ? node->items[i] : node, &entry->value));
    }
    return RX_OK;
}

static rx_status read_number_by_name(const rx_key_context *context, const rx_key *key,
                                     const rx_yaml *node, void *field) {
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_MAP));
    return rx_read_number_map(context, key, node, field);
}

static rx_status read_counts(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                             void *field) {
    rx_number_map *map = field;
    RX_TRY(rx_read_number_map(context, key, node, map));
    for (size_t i = 0, whole; i < map->count; i++)
        RX_TRY(read_count(context, key, node->kind == RX_YAML_MAP ? node->items[i] : node, &whole));
    return RX_OK;
}

/* The key's words stand for -1, 0 and 1. */
static rx_status read_signs(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                            void *field) {
    rx_number_map *map = field;
    RX_TRY(rx_expect(context, key->name, node, RX_YAML_MAP));
    for (size_t i = 0, index; i < node->count; i++) {
        RX_TRY(rx_read_word(context, key, node->items[i], &index));
        *RX_PUSH(context->arena, map->items, map->count) =
            (rx_number_entry){name_of(context, node->keys[i]), (double)index - 1};
    }
    return RX_OK;
}

static rx_status read_section(const rx_key_context *context, const rx_key *key, const rx_yaml *node,
                              void *field) {
    (void)field;
    if (!rx_yaml_is_blank(node))
        RX_TRY(rx_expect(context, key->name, node, RX_YAML_MAP));
    return rx_section_read(context, key->section, node);
}

/* Schemas are written with ' for ". */
#define TEXT "'type': ['string', 'number', 'boolean']"
#define TEXTS "'anyOf': [{" TEXT "}, {'type': 'array', 'items': {" TEXT "}}]"
#define COUNT "'type': 'integer', $"
#define MAP_OF(values) "'type': 'object', 'additionalProperties': {" values "}"

const rx_key_type rx_text_type = {read_text, TEXT, false};
const rx_key_type rx_name_type = {read_name, TEXT, false};
const rx_key_type rx_path_type = {read_path, "'type': 'string'", false};
const rx_key_type rx_names_type = {read_names, TEXTS, false};
const rx_key_type rx_name_by_name_type = {read_name_by_name, MAP_OF(TEXT), true};
const rx_key_type rx_missing_codes_type = {read_missing_codes,
                                           "'anyOf': [{" TEXTS "}, {" MAP_OF(TEXTS) "}]", true};
const rx_key_type rx_flag_type = {read_flag, "'type': 'boolean'", false};
const rx_key_type rx_choice_type = {read_choice, "'type': 'boolean'", false};
const rx_key_type rx_word_type = {read_word, "@", false};
const rx_key_type rx_word_set_type = {read_word_set,
                                      "'anyOf': [{@}, {'type': 'array', 'items': {@}}]", false};
const rx_key_type rx_number_type = {read_number, "'type': 'number', $", false};
const rx_key_type rx_count_type = {read_count, COUNT, false};
const rx_key_type rx_seed_type = {read_seed, "'type': 'integer', 'minimum': 0", false};
const rx_key_type rx_counts_type = {
    read_counts, "'anyOf': [{" COUNT "}, {" MAP_OF(COUNT) "}, {'const': 'none'}]", true};
const rx_key_type rx_number_by_name_type = {read_number_by_name, MAP_OF("'type': 'number', $"),
                                            true};
const rx_key_type rx_signs_type = {read_signs, MAP_OF("@"), true};
const rx_key_type rx_section_type = {read_section, "#", false};
