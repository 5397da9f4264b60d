/* Writes an experiment back as a file: what was given, and the defaults that apply. */
#include "base/files.h"
#include "config/document.h"
#include "config/values.h"

typedef struct {
    rx_key_context at;
    const char *folder;
    rx_text *out;
} writer;

/* A copy of the value whose paths are relative to the folder, or blank if there is no folder. */
static const rx_yaml *rebase(const writer *w, const rx_key *key, const rx_yaml *node) {
    rx_arena *arena = w->at.arena;
    if (key && key->type == &rx_path_type && node->text) {
        const char *path = rx_path_of(arena, w->at.experiment, node);
        if (w->folder && node->text[0] != '/')
            path = rx_path_relative(arena, w->folder, path);
        return rx_scalar_new(arena, w->folder ? path : "", node->place);
    }
    if (!key || !key->section || node->kind != RX_YAML_MAP)
        return node;
    rx_yaml *copy = rx_copy(arena, node, 1, sizeof *node);
    copy->items = RX_NEW(arena, rx_yaml *, node->count);
    for (size_t i = 0; i < node->count; i++)
        copy->items[i] =
            (rx_yaml *)rebase(w, rx_key_find(key->section, node->keys[i]->text), node->items[i]);
    return copy;
}

static void put_sweep(const writer *w, const rx_yaml *lists) {
    rx_text_put(w->out, "sweep:\n");
    for (size_t k = 0; k < lists->count; k++) {
        rx_key_path path;
        rx_error unused;
        rx_name dotted = {.text = lists->keys[k]->text};
        bool known = rx_key_path_parse(w->at.arena, w->at.experiment->document, dotted, &path,
                                       &unused) == RX_OK;
        rx_text_printf(w->out, "  %s", rx_document_text(w->at.arena, lists->keys[k]));
        for (size_t i = 0; i < rx_item_count(lists->items[k]); i++) {
            rx_text_put(w->out, i ? ", " : ": [");
            rx_document_put(w->out, rebase(w, known ? path.keys[path.count - 1] : NULL,
                                           rx_item(lists->items[k], i)));
        }
        rx_text_put(w->out, "]\n");
    }
}

static const rx_yaml *with_defaults(const writer *w, const rx_section *section, const rx_yaml *map);

static const rx_yaml *models_with_defaults(const writer *w, const rx_yaml *given) {
    rx_yaml *list = rx_copy(w->at.arena, given, 1, sizeof *given);
    list->items = RX_NEW(w->at.arena, rx_yaml *, list->count);
    for (size_t i = 0; i < list->count; i++) {
        writer within = *w;
        rx_model_spec model = w->at.experiment->models[i];
        within.at.model = &model;
        list->items[i] = (rx_yaml *)with_defaults(&within, &rx_model_section, given->items[i]);
    }
    return list;
}

/* A map of the keys that apply, in the table's order. */
static const rx_yaml *with_defaults(const writer *w, const rx_section *section,
                                    const rx_yaml *map) {
    rx_arena *arena = w->at.arena;
    /* The defaults below the top may differ between a sweep's runs, so each run states its own. */
    bool is_sweep = w->at.experiment->sweep_runs > 0;
    rx_yaml *full = NULL;
    for (const rx_key *key = rx_keys_of(section); key->name; key++) {
        const rx_yaml *node = rx_yaml_find(map, key->name);
        if (key->type == &rx_sweep_type || !rx_key_applies(&w->at, section, map, key))
            continue;
        if (key->type == &rx_models_type && !is_sweep)
            node = models_with_defaults(w, node);
        else if (key->type == &rx_section_type && !is_sweep && (node || !section->alternative))
            node = with_defaults(w, key->section, node);
        else if (node)
            node = rebase(w, key, node);
        else if (rx_key_default(&w->at, key))
            node = rx_scalar_new(arena, rx_key_default(&w->at, key), RX_NOWHERE);
        if (node && !(key->section && rx_yaml_is_blank(node)))
            full = rx_map_with(arena, full, (rx_name){.text = key->name}, node);
    }
    return full;
}

/* One key to a line. The first line's indent is written already. */
static void put_block(rx_text *out, const rx_yaml *map, int indent) {
    for (size_t i = 0; i < map->count; i++) {
        const rx_yaml *value = map->items[i];
        rx_text_printf(out, "%*s%s:", i ? indent : 0, "",
                       rx_document_text(out->arena, map->keys[i]));
        if (indent > 0 || value->count == 0) {
            rx_text_printf(out, " %s\n", rx_document_text(out->arena, value));
            continue;
        }
        rx_text_put(out, "\n");
        bool listed = value->kind == RX_YAML_LIST;
        for (size_t item = 0; item < rx_item_count(value); item++) {
            rx_text_put(out, listed ? "  - " : "  ");
            put_block(out, rx_item(value, item), listed ? 4 : 2);
        }
    }
}

const char *rx_experiment_yaml(rx_arena *arena, const rx_experiment *experiment,
                               const char *folder) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_text out = rx_text_new(arena);
    rx_experiment copy = *experiment;
    writer w = {{.arena = scratch, .experiment = &copy}, folder, &out};
    put_block(&out, with_defaults(&w, &rx_top_section, experiment->document), 0);
    if (experiment->sweep_runs > 0)
        put_sweep(&w, rx_yaml_find(experiment->document, "sweep"));
    rx_arena_free(scratch);
    return out.chars;
}
