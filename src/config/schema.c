/* The key table as a JSON Schema (draft 7), for editors. */
#include "base/number.h"
#include "config/keys.h"

#include <math.h>
#include <string.h>

static void put_section(rx_text *out, const rx_section *section, int indent);

static void put_range(rx_text *out, const rx_key *key) {
    rx_text_printf(out, "\"%s\": %.10g", key->open ? "exclusiveMinimum" : "minimum", key->least);
    if (isfinite(key->most))
        rx_text_printf(out, ", \"%s\": %.10g", key->open ? "exclusiveMaximum" : "maximum",
                       key->most);
}

static void put_words(rx_text *out, const rx_key *key) {
    const char *before = "\"enum\": [";
    for (size_t i = 0; rx_key_word(key, i); i++)
        if (rx_key_word(key, i)[0]) {
            rx_text_printf(out, "%s\"%s\"", before, rx_key_word(key, i));
            before = ", ";
        }
    rx_text_put(out, "]");
}

static void put_default(rx_text *out, const char *text) {
    double number;
    bool bare = rx_parse_number(text, strlen(text), '.', &number) || strcmp(text, "true") == 0 ||
                strcmp(text, "false") == 0;
    rx_text_printf(out, bare ? "\"default\": %s, " : "\"default\": \"%s\", ", text);
}

static void put_key(rx_text *out, const rx_key *key, int indent) {
    rx_text_printf(out, "%*s\"%s\": {\"description\": \"%s\", ", indent, "", key->name,
                   key->summary);
    if (key->fallback)
        put_default(out, key->fallback);
    for (const char *at = key->type->schema; *at; at++) {
        if (*at == '$')
            put_range(out, key);
        else if (*at == '@')
            put_words(out, key);
        else if (*at == '#')
            put_section(out, key->section, indent);
        else
            rx_text_append(out, *at == '\'' ? "\"" : at, 1);
    }
    rx_text_put(out, "}");
}

/* No key is required, as a sweep or --set may supply it. */
static void put_section(rx_text *out, const rx_section *section, int indent) {
    rx_text_put(out, "\"type\": \"object\", \"additionalProperties\": false, \"properties\": {\n");
    for (const rx_key *key = rx_keys_of(section); key->name; key++) {
        put_key(out, key, indent + 2);
        rx_text_put(out, key[1].name ? ",\n" : "\n");
    }
    rx_text_printf(out, "%*s}", indent, "");
}

const char *rx_experiment_schema(rx_arena *arena) {
    rx_text out = rx_text_new(arena);
    rx_text_put(&out, "{\"$schema\": \"http://json-schema.org/draft-07/schema#\",\n"
                      " \"title\": \"runexp experiment\",\n ");
    put_section(&out, &rx_top_section, 1);
    rx_text_put(&out, "}\n");
    return out.chars;
}
