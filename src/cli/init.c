/* `runexp init DATA --target COLUMN` prints a first experiment for a data file. Text from the data
 * is always written as a YAML value, in comments too, so that it holds no line break. */
#include "base/files.h"
#include "base/parallel.h"
#include "cli/advice.h"
#include "cli/column_roles.h"
#include "cli/commands.h"
#include "cli/ladder.h"
#include "cli/terminal.h"
#include "config/document.h"
#include "config/values.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { COMMENT_COLUMN = 34 };

/* The experiment's `data`, as far as it is known. */
typedef struct {
    rx_arena *arena;
    const rx_yaml *data;
    const char *why_ignored; /* NULL if init itself ignores no column */
    rx_error *error;
} draft;

static const rx_place from_init = {.file = "runexp init"};

static void set_key(draft *d, const char *key, const rx_yaml *value) {
    d->data = rx_map_with(d->arena, d->data, (rx_name){key, from_init}, value);
}

static void set_text(draft *d, const char *key, const char *text) {
    set_key(d, key, rx_scalar_new(d->arena, text, from_init));
}

static rx_status start_draft(draft *d, const rx_call *call) {
    const char *path = call->arguments[0];
    struct stat file;
    if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && S_ISFIFO(file.st_mode)))
        return RX_INVALID_AT(d->error, from_init,
                             "an experiment cannot read a pipe again; save the data as a file");
    set_text(d, "path", path);
    if (call->target)
        set_text(d, "target", call->target);
    const rx_yaml *document = rx_map_with(d->arena, NULL, (rx_name){"data", from_init}, d->data);
    for (size_t i = 0; i < call->override_count; i++) {
        if (strncmp(call->overrides[i], "data.", 5) != 0)
            return RX_INVALID_AT(d->error, from_init,
                                 "--set %s is not about the data; set only data.KEY here, and edit "
                                 "the printed experiment for the rest",
                                 call->overrides[i]);
        RX_TRY(rx_document_override(d->arena, &document, call->overrides[i], d->error));
    }
    d->data = rx_yaml_find(document, "data");
    return RX_OK;
}

/* Reads the data as an experiment with one model of that type would. */
static rx_status load(const draft *d, rx_arena *arena, const char *type, rx_experiment **experiment,
                      rx_dataset **dataset) {
    const rx_yaml *document = rx_map_with(arena, NULL, (rx_name){"data", from_init}, d->data);
    document = rx_map_with(arena, document, (rx_name){"models", from_init},
                           rx_scalar_new(arena, type, from_init));
    RX_TRY(rx_experiment_of_document(arena, "init", document, NULL, 0, experiment, d->error));
    rx_status status = rx_dataset_load(arena, &(*experiment)->data, NULL, dataset, d->error);
    if (status != RX_OK && !rx_yaml_find(d->data, "target"))
        rx_error_set(d->error, RX_NOWHERE, "%s (here, write --target COLUMN)", d->error->message);
    else if (status != RX_OK)
        rx_mention_set(d->error);
    return status;
}

/* Adds to the list under `key` the columns for which `keys` proposes it. */
static void assign_columns(draft *d, const rx_dataset *dataset, const char *const *keys,
                           const char *key) {
    const rx_yaml *given = rx_yaml_find(d->data, key);
    rx_yaml *list = RX_NEW(d->arena, rx_yaml, 1);
    list->kind = RX_YAML_LIST;
    for (size_t i = 0; given && i < rx_item_count(given); i++)
        *RX_PUSH(d->arena, list->items, list->count) = (rx_yaml *)rx_item(given, i);
    for (size_t i = 0; i < dataset->column_count; i++)
        if (strcmp(keys[i], key) == 0)
            *RX_PUSH(d->arena, list->items, list->count) =
                rx_scalar_new(d->arena, rx_strdup(d->arena, dataset->columns[i].name), from_init);
    if (list->count > 0)
        set_key(d, key, list);
}

/* ---- Printing ---- */

static void put_line(rx_text *out, const char *line, const char *comment) {
    int padding = COMMENT_COLUMN - (int)rx_min(rx_display_width(line), COMMENT_COLUMN);
    if (comment)
        rx_text_printf(out, "%s%*s  # %s\n", line, padding, "", comment);
    else
        rx_text_printf(out, "%s\n", line);
}

/* Gives each reason once, however many columns share it. */
static const char *reasons_to_ignore(rx_arena *arena, const rx_dataset *dataset,
                                     const char *const *keys) {
    rx_text reasons = rx_text_new(arena);
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        const char *reason = column->left_out ? column->reason : "names or row numbers";
        if (strcmp(keys[i], "ignore") == 0 && !strstr(reasons.chars, reason))
            rx_text_item(&reasons, "; ", "%s", reason);
    }
    return reasons.length ? rx_format(arena, "left out: %s", rx_printable(arena, reasons.chars))
                          : NULL;
}

static const char *comment_on(const draft *d, const char *key, const rx_dataset *dataset,
                              const rx_advice *advice) {
    rx_arena *arena = d->arena;
    if (strcmp(key, "target") == 0)
        return dataset->outcome.kind == RX_REGRESSION
                   ? "numbers, so a regression"
                   : rx_format(arena, "%zu classes", dataset->outcome.classes);
    if (strcmp(key, "positive") == 0)
        return rx_format(arena, "the class to find: %.3g%% of the rows",
                         100.0 * (double)advice->positives / (double)dataset->rows);
    if (strcmp(key, "id") == 0)
        return "not learned from, but copied beside each prediction";
    if (strcmp(key, "text") == 0)
        return "free text, read as words";
    return strcmp(key, "ignore") == 0 ? d->why_ignored : NULL;
}

static void put_data(rx_text *out, const draft *d, const rx_dataset *dataset,
                     const rx_advice *advice) {
    rx_text_put(out, "data:\n");
    for (const rx_key *key = rx_data_section.keys; key->name; key++) {
        const rx_yaml *value = rx_yaml_find(d->data, key->name);
        if (!value)
            continue;
        const char *line =
            rx_format(d->arena, "  %s: %s", key->name, rx_document_text(d->arena, value));
        put_line(out, line, comment_on(d, key->name, dataset, advice));
    }
    if (!rx_yaml_find(d->data, "categorical"))
        put_line(out, "  # categorical: [COLUMN]", "numbers that are codes");
}

static void put_separation(rx_text *out, const rx_advice *advice) {
    if (advice->separation == RX_CLASSES_SEPARATE)
        rx_text_printf(out,
                       "  # The column %s alone separates the classes. If it is only known once\n"
                       "  # the outcome is, list it under `ignore`.\n",
                       rx_yaml_quoted(out->arena, advice->separating_column));
}

/* Of several identifiers that repeat, the one with the fewest values is taken, since the others
 * often lie within it, as people do in households. */
static void put_group(rx_text *out, const rx_dataset *dataset) {
    const rx_subject_column *group = dataset->subject_columns;
    if (!dataset->subject_column_count)
        return;
    for (size_t i = 1; i < dataset->subject_column_count; i++)
        if (dataset->subject_columns[i].key_count < group->key_count)
            group = &dataset->subject_columns[i];
    bool has_missing = false;
    for (size_t row = 0; row < dataset->rows; row++)
        has_missing |= !group->keys[row];
    const char *name = rx_yaml_quoted(out->arena, group->name);
    if (has_missing)
        put_line(out, rx_format(out->arena, "  # group: %s", name),
                 "it repeats; fill its gaps, then use this line");
    else
        put_line(out, rx_format(out->arena, "  group: %s", name),
                 "it repeats, so rows that share it stay together");
}

static void put_validation(rx_text *out, const rx_dataset *dataset, size_t folds) {
    rx_text_put(out, "validation:\n");
    if (folds) {
        rx_text_put(out, "  method: kfold\n");
        put_line(out, rx_format(out->arena, "  folds: %zu", folds),
                 "each row is scored by a fit that never saw it");
    } else {
        put_line(out, "  method: holdout", "with this many rows, one split is enough");
    }
    put_group(out, dataset);
}

static const char *experiment_text(const draft *d, const rx_dataset *dataset) {
    rx_advice advice = rx_advise(d->arena, dataset);
    rx_text out = rx_text_new(d->arena);
    rx_text_printf(&out,
                   "# A first experiment on %s rows. Save it as NAME.yaml, then: runexp NAME.yaml\n"
                   "# With --check, runexp only shows what it would do with each column.\n",
                   rx_format_count(d->arena, (double)dataset->rows));
    if (dataset->outcome.kind == RX_REGRESSION)
        rx_text_put(&out, "task: regression\n");
    put_data(&out, d, dataset, &advice);
    put_separation(&out, &advice);
    rx_ladder ladder = rx_plan_ladder(dataset, &advice);
    put_validation(&out, dataset, ladder.folds);
    rx_put_ladder(&out, dataset, &advice, &ladder);
    rx_text_put(&out, "report:\n");
    if (dataset->outcome.kind != RX_REGRESSION)
        put_line(&out, "  rank_by: log_loss", "judges the probabilities; also roc_auc, f1");
    if (dataset->outcome.kind == RX_TWO_CLASSES) {
        put_line(&out, "  # costs: {fp: 1, fn: 5}", "of a false alarm, and of a miss");
        rx_text_put(&out,
                    "  # To decide by costs, set rank_by and each model's threshold to cost.\n");
    }
    put_line(&out, "  figures: [svg]", "also png, pdf");
    put_line(&out, "  analyses: [importance, effects]", "which columns matter, and how");
    return out.chars;
}

rx_status rx_command_init(rx_arena *arena, const rx_call *call, rx_error *error) {
    draft d = {.arena = arena, .error = error};
    RX_TRY(start_draft(&d, call));

    rx_experiment *experiment;
    rx_dataset *dataset;
    rx_arena *first_look = rx_arena_new(arena);
    /* Labels cannot be read as a regression's target, nor thousands of amounts as classes. */
    if (load(&d, first_look, "linear", &experiment, &dataset) != RX_OK)
        RX_TRY(load(&d, first_look, "softmax", &experiment, &dataset));
    bool classify = dataset->outcome.kind != RX_REGRESSION || rx_target_looks_like_classes(dataset);
    const char *const *keys = rx_propose_roles(first_look, dataset, &experiment->data, classify);
    assign_columns(&d, dataset, keys, "id");
    assign_columns(&d, dataset, keys, "text");
    assign_columns(&d, dataset, keys, "ignore");
    d.why_ignored = reasons_to_ignore(arena, dataset, keys);
    rx_arena_free(first_look);

    RX_TRY(load(&d, arena, classify ? "softmax" : "linear", &experiment, &dataset));
    RX_TRY(rx_experiment_resolve(arena, experiment, dataset, error));
    /* An absolute path works wherever the experiment is saved. */
    set_text(&d, "path", rx_path_resolve(arena, experiment->data.path.text));
    if (experiment->found_positive && !rx_yaml_find(d.data, "positive"))
        set_text(&d, "positive", experiment->found_positive);
    fputs(experiment_text(&d, dataset), stdout);
    return RX_OK;
}
