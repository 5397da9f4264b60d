/* `runexp init DATA --target COLUMN` prints a first experiment for a data file. No text from the
 * data goes into a comment, where it could not be escaped. */
#include "base/files.h"
#include "base/parallel.h"
#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "config/document.h"
#include "config/values.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { USUAL_FOLDS = 5, FEWEST_TO_TUNE = 10, MOST_TO_TUNE = 100000, COMMENT_COLUMN = 34 };

/* The experiment's `data`, as far as it is known. */
typedef struct {
    rx_arena *arena;
    const rx_yaml *data;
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

/* ---- Roles for the columns that would be left out ---- */

/* Only the first identifier is worth copying beside the predictions. */
static const char *key_for(const rx_column *column, bool have_id) {
    bool is_further_id = have_id && column->left_out == RX_LEFT_OUT_IDENTIFIER;
    return is_further_id ? "ignore" : rx_left_out_key(column->left_out);
}

static void assign_columns(draft *d, const rx_dataset *dataset, const char *key) {
    const rx_yaml *given = rx_yaml_find(d->data, key);
    rx_yaml *list = RX_NEW(d->arena, rx_yaml, 1);
    list->kind = RX_YAML_LIST;
    for (size_t i = 0; given && i < rx_item_count(given); i++)
        *RX_PUSH(d->arena, list->items, list->count) = (rx_yaml *)rx_item(given, i);
    bool have_id = dataset->id_count > 0;
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        if (strcmp(key_for(column, have_id), key) == 0)
            *RX_PUSH(d->arena, list->items, list->count) =
                rx_scalar_new(d->arena, rx_strdup(d->arena, column->name), from_init);
        have_id |= column->left_out == RX_LEFT_OUT_IDENTIFIER;
    }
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

static const char *comment_on(rx_arena *arena, const char *key, const rx_dataset *dataset,
                              const rx_advice *advice) {
    if (strcmp(key, "target") == 0)
        return dataset->outcome.kind == RX_REGRESSION
                   ? "numbers, so a regression"
                   : rx_format(arena, "%zu classes", dataset->outcome.classes);
    if (strcmp(key, "positive") == 0)
        return rx_format(arena, "the class to find: %.3g%% of the rows",
                         100.0 * (double)advice->positives / (double)dataset->rows);
    if (strcmp(key, "id") == 0)
        return "copied beside each prediction";
    if (strcmp(key, "text") == 0)
        return "free text, read as words";
    return strcmp(key, "ignore") == 0 ? "nothing to learn from as they stand" : NULL;
}

static void put_data(rx_text *out, const draft *d, const rx_dataset *dataset,
                     const rx_advice *advice) {
    rx_text_put(out, "data:\n");
    for (const rx_key *key = rx_data_section.keys; key->name; key++) {
        const rx_yaml *value = rx_yaml_find(d->data, key->name);
        if (!value)
            continue;
        rx_text line = rx_text_new(d->arena);
        rx_text_printf(&line, "  %s: ", key->name);
        rx_document_put(&line, value);
        put_line(out, line.chars, comment_on(d->arena, key->name, dataset, advice));
    }
    if (!rx_yaml_find(d->data, "categorical"))
        put_line(out, "  # categorical: [COLUMN]", "numbers that are codes");
}

static void put_models(rx_text *out, const rx_dataset *dataset, const rx_advice *advice) {
    static const char *const types[] = {
        [RX_REGRESSION] = "linear", [RX_TWO_CLASSES] = "logistic", [RX_MANY_CLASSES] = "softmax"};
    const char *type = types[dataset->outcome.kind];
    bool can_tune = advice->smallest >= FEWEST_TO_TUNE;
    /* With very many rows the penalty matters little, and tuning it is slow. */
    bool tuned = can_tune && dataset->rows <= MOST_TO_TUNE;
    const char *ridge = rx_format(out->arena, "type: %s, l2: %s", type, tuned ? "auto" : "1");

    rx_text_put(out, "models:\n");
    if (advice->needs_penalty)
        rx_text_printf(out, "  # A penalty keeps the fit stable, as %s.\n", advice->needs_penalty);
    else
        rx_text_printf(out,
                       "  # No penalty, so the coefficients get intervals and p-values.\n"
                       "  - {name: plain, type: %s}\n"
                       "  # A penalty on large coefficients, which may predict better.\n",
                       type);
    rx_text_printf(out, "  - {name: ridge, %s}\n", ridge);
    if (!advice->imbalanced)
        return;
    rx_text_printf(out,
                   "  # The classes are imbalanced (%zu rows against %zu), so read the rare\n"
                   "  # class's recall and precision, which accuracy hides.\n",
                   advice->smallest, advice->largest);
    if (dataset->outcome.kind == RX_TWO_CLASSES && can_tune)
        rx_text_printf(out,
                       "  # This model chooses its threshold, on its training rows alone.\n"
                       "  - {name: cut, %s, threshold: %s}\n",
                       ridge, advice->positives == advice->smallest ? "f1" : "youden");
}

static const char *experiment_text(const draft *d, const rx_dataset *dataset) {
    rx_advice advice = rx_advise(d->arena, dataset);
    rx_text out = rx_text_new(d->arena);
    rx_text_printf(&out,
                   "# A first experiment on %s rows. Save it as NAME.yaml, then: runexp NAME.yaml\n"
                   "# With --check, runexp only shows what it would do with each column.\n",
                   rx_format_count(d->arena, (double)dataset->rows));
    put_data(&out, d, dataset, &advice);
    size_t folds = rx_max(2, rx_min(USUAL_FOLDS, advice.smallest));
    rx_text_put(&out, "validation:\n  method: kfold\n");
    put_line(&out, rx_format(d->arena, "  folds: %zu", folds),
             "each row is scored by a fit that never saw it");
    put_models(&out, dataset, &advice);
    rx_text_put(&out, "report:\n");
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
    assign_columns(&d, dataset, "id");
    assign_columns(&d, dataset, "text");
    assign_columns(&d, dataset, "ignore");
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
