/* From a file to an experiment, or to the runs of its sweep. */
#include "config/experiment.h"

#include "config/complete.h"
#include "config/document.h"
#include "config/values.h"

#include <math.h>
#include <string.h>

enum { MOST_RUNS = 10000, MOST_SWEPT_KEYS = 100 };

static rx_status read_experiment(rx_arena *arena, const char *path, const rx_yaml *document,
                                 rx_experiment **result, rx_error *error) {
    rx_experiment *experiment = *result = RX_NEW(arena, rx_experiment, 1);
    experiment->path = path;
    experiment->document = document;
    experiment->validation = (rx_validation){.folds = 1, .repeats = 1};
    experiment->data.synthetic.positive_share = NAN;
    rx_key_context context = {.arena = arena, .experiment = experiment, .error = error};
    RX_TRY(rx_section_read(&context, &rx_top_section, document));
    return rx_experiment_complete(&context);
}

/* The value of the key at `index` in one run. The last key varies fastest. */
static const rx_yaml *swept_value(const rx_yaml *lists, size_t index, size_t run) {
    for (size_t later = index + 1; later < lists->count; later++)
        run /= rx_item_count(lists->items[later]);
    return rx_item(lists->items[index], run % rx_item_count(lists->items[index]));
}

const char **rx_sweep_values(rx_arena *arena, const rx_experiment *sweep, size_t run) {
    const rx_yaml *lists = rx_yaml_find(sweep->document, "sweep");
    const char **values = RX_NEW(arena, const char *, lists->count);
    for (size_t k = 0; k < lists->count; k++) {
        const rx_yaml *value = swept_value(lists, k, run);
        values[k] = value->kind == RX_YAML_SCALAR ? value->text : rx_document_text(arena, value);
    }
    return values;
}

rx_status rx_experiment_of_sweep(rx_arena *arena, const rx_experiment *sweep, size_t run,
                                 rx_experiment **experiment, rx_error *error) {
    const rx_yaml *lists = rx_yaml_find(sweep->document, "sweep");
    const rx_yaml *document = rx_map_with(arena, sweep->document, (rx_name){.text = "sweep"}, NULL);
    for (size_t k = 0; k < lists->count; k++) {
        rx_name key = {lists->keys[k]->text, lists->keys[k]->place};
        RX_TRY(rx_document_set(arena, &document, key, swept_value(lists, k, run), error));
    }
    return read_experiment(arena, sweep->path, document, experiment, error);
}

static rx_status count_runs(const rx_yaml *lists, size_t *runs, rx_error *error) {
    if (lists->count > MOST_SWEPT_KEYS)
        return RX_INVALID_AT(error, lists->place,
                             "the sweep has more keys than the limit of %d; set those with one "
                             "value in the experiment itself",
                             MOST_SWEPT_KEYS);
    *runs = 1;
    for (size_t k = 0; k < lists->count; k++) {
        const rx_yaml *key = lists->keys[k];
        if (strcmp(key->text, "name") == 0 || strncmp(key->text, "sweep", 5) == 0)
            return RX_INVALID_AT(error, key->place, "`%.80s` cannot be swept; remove it",
                                 key->text);
        *runs *= rx_item_count(lists->items[k]);
        if (*runs == 0 || rx_yaml_is_blank(lists->items[k]))
            return RX_INVALID_AT(error, key->place,
                                 "`%.80s` has no values to sweep; give a list, or remove it",
                                 key->text);
        if (*runs > MOST_RUNS)
            return RX_INVALID_AT(error, key->place,
                                 "the sweep has more runs than the limit of 10,000; shorten its "
                                 "lists, or split it");
    }
    return RX_OK;
}

/* Every run is read before any starts. The sweep itself takes its fields from the first. */
static rx_status read_sweep(rx_arena *arena, const char *path, const rx_yaml *document,
                            rx_experiment **result, rx_error *error) {
    const rx_yaml *lists = rx_yaml_find(document, "sweep");
    RX_TRY(
        rx_expect(&(rx_key_context){.arena = arena, .error = error}, "sweep", lists, RX_YAML_MAP));
    rx_experiment sweep = {.path = path, .document = document};
    RX_TRY(count_runs(lists, &sweep.sweep_runs, error));
    RX_TRY(rx_experiment_of_sweep(arena, &sweep, 0, result, error));
    for (size_t run = 1; run < sweep.sweep_runs; run++) {
        rx_arena *scratch = rx_arena_new(arena);
        rx_experiment *checked;
        RX_TRY(rx_experiment_of_sweep(scratch, &sweep, run, &checked, error));
        rx_arena_free(scratch);
    }
    const char **keys = RX_NEW(arena, const char *, lists->count);
    for (size_t k = 0; k < lists->count; k++)
        keys[k] = lists->keys[k]->text;
    (*result)->document = document;
    (*result)->sweep_keys = keys;
    (*result)->sweep_key_count = lists->count;
    (*result)->sweep_runs = sweep.sweep_runs;
    return RX_OK;
}

rx_status rx_experiment_of_document(rx_arena *arena, const char *path, const rx_yaml *document,
                                    const char *const *overrides, size_t override_count,
                                    rx_experiment **experiment, rx_error *error) {
    if (document->kind != RX_YAML_MAP)
        return RX_INVALID_AT(error, document->place,
                             "this is no experiment, which has the keys `data: ` and `models: `; "
                             "`runexp init DATA --target COLUMN` writes one for a data file");
    document = rx_document_name_models(arena, document);
    for (size_t i = 0; i < override_count; i++)
        RX_TRY(rx_document_override(arena, &document, overrides[i], error));
    const rx_yaml *sweep = rx_yaml_find(document, "sweep");
    if (sweep && (sweep->count > 0 || (sweep->text && sweep->text[0])))
        return read_sweep(arena, path, document, experiment, error);
    return read_experiment(arena, path, document, experiment, error);
}

rx_status rx_experiment_load(rx_arena *arena, const char *path, const char *const *overrides,
                             size_t override_count, rx_experiment **experiment, rx_error *error) {
    rx_yaml *document;
    path = rx_strdup(arena, path);
    RX_TRY(rx_yaml_load(arena, path, rx_experiment_limits, &document, error));
    return rx_experiment_of_document(arena, path, document, overrides, override_count, experiment,
                                     error);
}

bool rx_spec_stops_early(const rx_model_spec *spec) {
    return spec->type->adds_trees &&
           spec->grids[rx_hyperparameter_index(spec->type, "trees")].automatic;
}

bool rx_experiment_tunes(const rx_experiment *experiment, const char *hyperparameter) {
    for (size_t i = 0; i < rx_baseline_index(experiment); i++) {
        const rx_model_spec *model = &experiment->models[i];
        size_t index = rx_hyperparameter_index(model->type, hyperparameter);
        if (index != RX_NONE && (model->grids[index].count > 1 || model->grids[index].automatic))
            return true;
    }
    return false;
}
