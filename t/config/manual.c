/* The manual and the JSON Schema against the table of keys. */
#include "base/files.h"
#include "config/keys.h"
#include "support_config.h"
#include "tap.h"

#include <string.h>

static const char *up_to(rx_arena *arena, const char *text, const char *end) {
    const char *found = text ? strstr(text, end) : NULL;
    return found ? rx_strndup(arena, text, (size_t)(found - text)) : text ? text : "";
}

static bool has_words(const rx_key *key) {
    return key->words || key->word;
}

static bool row_is_complete(rx_arena *arena, const char *part, const char *row, const rx_key *key) {
    bool complete = true;
    if (key->fallback)
        complete &= strstr(row, rx_format(arena, "` | `%s`", key->fallback)) != NULL;
    /* The metrics and the figures are listed on pages of their own. */
    bool listed_elsewhere = strstr(row, "(metrics.md)") || strstr(row, "[figures](figures.md)");
    for (size_t i = 0; has_words(key) && !listed_elsewhere && rx_key_word(key, i); i++)
        complete &=
            !rx_key_word(key, i)[0] || strstr(part, rx_format(arena, "`%s`", rx_key_word(key, i)));
    return complete;
}

static void check_manual(rx_arena *arena, const char *page, const rx_section *section,
                         const char *path) {
    const char *heading = rx_format(arena, "# %s\n", path[0] ? path : "Top level");
    const char *part = up_to(arena, strstr(page, heading), "\n#");
    const char *table = up_to(arena, strstr(part, "| key |"), "\n\n");
    size_t keys = 0, rows = 0;
    for (const rx_key *key = rx_keys_of(section); key->name; key++, keys++) {
        const char *dotted = rx_format(arena, "%s%s%s", path, path[0] ? "." : "", key->name);
        const char *row = strstr(table, rx_format(arena, "\n| `%s` |", key->name));
        ok(row && row_is_complete(arena, part, up_to(arena, row + 1, "\n"), key),
           "the manual has %s", dotted);
        if (key->section)
            check_manual(arena, page, key->section, dotted);
    }
    for (const char *at = table; (at = strstr(at, "\n| `")); at++)
        rows++;
    ok(rows == keys, "and no other key %s", section->place);
}

static const rx_yaml *find_below(const rx_yaml *node, const char *key) {
    const rx_yaml *found = rx_yaml_find(node, key);
    for (size_t i = 0; node && !found && i < node->count; i++)
        found = find_below(node->items[i], key);
    return found;
}

static bool schema_has(const rx_yaml *schema, const rx_section *section) {
    const rx_yaml *properties = find_below(schema, "properties");
    bool has = true;
    for (const rx_key *key = rx_keys_of(section); key->name; key++) {
        const rx_yaml *property = rx_yaml_find(properties, key->name);
        has &= property && (!has_words(key) || find_below(property, "enum")) &&
               (!key->section || schema_has(property, key->section));
    }
    return has;
}

void run_tests(rx_arena *arena) {
    rx_text page;
    rx_error error;
    must(rx_read_file(arena, source_path("docs/experiment.md"), 1 << 20, &page, &error), &error);
    check_manual(arena, page.chars, &rx_top_section, "");
    for (const char *at = page.chars; (at = strstr(at, "```yaml\n")); at++)
        is_text(refusal_of(arena, up_to(arena, at + 8, "```"), NULL), "accepted", "an example");

    /* JSON is YAML too. */
    const char *text = rx_experiment_schema(arena);
    rx_yaml *schema;
    must(rx_yaml_parse(arena, "schema", text, strlen(text), (rx_yaml_limits){1 << 20, 32, 100000},
                       &schema, &error),
         &error);
    ok(schema_has(schema, &rx_top_section), "the schema has every key");
    const rx_yaml *confidence = find_below(schema, "confidence");
    is_text(rx_yaml_find(confidence, "exclusiveMaximum")->text, "1", "with its range");
    is_text(rx_yaml_find(confidence, "default")->text, "0.95", "and its default");
}
