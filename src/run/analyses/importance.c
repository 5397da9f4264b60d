/* Permutation importance: how much worse the held-out predictions get when one column is shuffled.
 * shuffled_loss.c measures that in a fold. This file joins the folds, and puts it into words. */
#include "run/analyses/analysis.h"

#include "base/format.h"
#include "base/parallel.h"
#include "base/random.h"
#include "config/words.h"
#include "run/analyses/shuffled_loss.h"
#include "run/analyses/stand_ins.h"

#include <math.h>
#include <stdlib.h>

/* Few rows are shuffled often, until a column has been scored in about SCORES_PER_COLUMN rows, or
 * all columns in SCORES_IN_ALL, where a slow score counts as several. Of more rows than
 * either limit allows, a random share is shuffled once. */
enum { SCORES_PER_COLUMN = 50000, SCORES_IN_ALL = 10000000, MOST_SHUFFLES = 200 };
enum { NAMED_COLUMNS = 3, LISTED_COLUMNS = 10, COMPARED_COLUMNS = 100, NAMED_SETS = 5 };

typedef struct {
    const rx_column *column;
    rx_estimate worsening;
} column_importance;

/* One model's columns, the most important first. */
typedef struct {
    size_t model;
    const rx_metric *metric;
    column_importance *items;
    size_t count;
} column_ranking;

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    const rx_model_type *type = plan->experiment->models[model].type;
    if (rx_model_can(type, RX_TAKES_COLUMNS))
        *why_not = "its scores are given, so the columns behind them are unknown";
    return rx_reads_features(type);
}

/* ---- In a fold ---- */

static size_t first_repeat_rows(const rx_plan *plan) {
    size_t rows = 0;
    for (size_t fold = 0; fold < plan->folds.count && plan->folds.items[fold].repeat == 0; fold++)
        rows += plan->folds.items[fold].test.count;
    return rows;
}

/* About `share` of the held-out rows that have a score. */
static rx_rows answered_rows(const rx_step_input *input, double share) {
    rx_rows all = input->plan->folds.items[input->task.fold].test;
    uint32_t *index = RX_NEW(input->arena, uint32_t, all.count);
    uint64_t key = rx_random_key(input->plan->experiment->seed, "importance", input->task.fold, 1);
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++)
        if ((share >= 1 || 0x1p-64 * (double)rx_random_key(key, "row", i, 0) < share) &&
            rx_scores_answer(&input->result->scores, i))
            index[count++] = (uint32_t)rx_row_at(all, i);
    return count == all.count ? all : (rx_rows){index, .count = count};
}

static rx_status in_fold(const rx_step_input *input, rx_numbers *numbers, rx_error *error) {
    const rx_plan *plan = input->plan;
    rx_wanted_columns read = rx_predictor_columns(input->arena, input->predictor);
    const rx_column **columns = RX_NEW(input->arena, const rx_column *, read.count);
    size_t count = 0;
    for (size_t i = 0; i < read.count; i++)
        if (read.items[i].kind != RX_COLUMN_SPARSE)
            RX_TRY(rx_dataset_column(plan->dataset, (rx_name){.text = read.items[i].name},
                                     &columns[count++], error));
    *numbers = (rx_numbers){0};
    if (count == 0)
        return RX_OK;
    size_t affordable = (size_t)(SCORES_IN_ALL / rx_scoring_cost(input->predictor)) / count + 1;
    size_t held_out = rx_max(first_repeat_rows(plan), 1);
    rx_rows rows =
        answered_rows(input, (double)rx_max(SCORES_PER_COLUMN, affordable) / (double)held_out);
    if (rows.count < 2)
        return RX_OK;
    size_t shuffles = rx_blocks(rx_min(SCORES_PER_COLUMN, affordable), held_out);
    rx_shuffle_task task = {
        input->predictor,
        plan->dataset,
        rows,
        columns,
        count,
        rx_min(shuffles, MOST_SHUFFLES),
        rx_random_key(plan->experiment->seed, "importance", input->task.fold, 0)};
    rx_shuffle_sums *sums = RX_NEW(input->arena, rx_shuffle_sums, count);
    RX_TRY(rx_shuffle_columns(input->arena, &task, sums, error));
    *numbers = (rx_numbers){(const double *)sums, count * (sizeof *sums / sizeof(double))};
    return RX_OK;
}

/* ---- Joining the folds ---- */

/* Repeats reuse the same rows, so they average the variance instead of shrinking it. */
typedef struct {
    rx_shuffle_sums latest;
    double repeats, values, variances, df;
} repeat_sums;

static void end_repeat(const rx_metric *metric, repeat_sums *sums) {
    if (sums->latest.weight == 0)
        return;
    rx_sampling_error sampling = rx_worsening_error(metric, &sums->latest);
    sums->repeats++;
    sums->values += rx_worsening(metric, &sums->latest);
    sums->variances += sampling.variance;
    sums->df += sampling.df;
    sums->latest = (rx_shuffle_sums){0};
}

static int by_importance(const void *first, const void *second) {
    const column_importance *a = first, *b = second;
    double x = fmax(a->worsening.value, -INFINITY), y = fmax(b->worsening.value, -INFINITY);
    return x != y ? (x < y) - (x > y) : (a->column > b->column) - (a->column < b->column);
}

static column_ranking rank_columns(const rx_gathering *gathering, size_t model) {
    const rx_results *results = gathering->results;
    const rx_dataset *dataset = results->dataset;
    column_ranking ranking = {
        model, .metric = rx_shuffle_metric(&dataset->outcome, results->models[model].scores)};
    repeat_sums *sums = RX_NEW(gathering->scratch, repeat_sums, dataset->column_count);
    for (size_t fold = 0; fold < results->fold_count; fold++) {
        rx_numbers numbers = gathering->steps[model].folds[fold];
        const rx_shuffle_sums *own = (const rx_shuffle_sums *)numbers.values;
        for (size_t i = 0; i < numbers.count * sizeof(double) / sizeof *own; i++)
            rx_shuffle_sums_add(&sums[(size_t)own[i].column].latest, &own[i]);
        if (fold + 1 == results->fold_count ||
            results->folds[fold + 1].repeat != results->folds[fold].repeat)
            for (size_t c = 0; c < dataset->column_count; c++)
                end_repeat(ranking.metric, &sums[c]);
    }
    bool has_limits =
        !results->models[model].in_sample && (dataset->whole_weights || dataset->sampling_weights);
    for (size_t c = 0; c < dataset->column_count; c++) {
        double repeats = sums[c].repeats;
        if (repeats == 0)
            continue;
        rx_sampling_error sampling = {has_limits ? sums[c].variances / repeats : NAN,
                                      sums[c].df / repeats, 0};
        *RX_PUSH(gathering->scratch, ranking.items, ranking.count) = (column_importance){
            &dataset->columns[c], rx_symmetric_interval(sums[c].values / repeats, sampling,
                                                        results->experiment->report.confidence)};
    }
    if (ranking.count)
        qsort(ranking.items, ranking.count, sizeof *ranking.items, by_importance);
    rx_release(sums);
    return ranking;
}

static void add_rows(const rx_gathering *gathering, const column_ranking *ranking) {
    static const char *const columns[] = {"model", "column", "metric", "value",
                                          "low",   "high",   NULL};
    for (size_t i = 0; i < ranking->count; i++) {
        rx_estimate worsening = ranking->items[i].worsening;
        rx_add_result_row(
            gathering->arena, gathering->out, "importance", columns,
            (rx_result_cell[]){{.text = gathering->results->models[ranking->model].spec->name},
                               {.text = ranking->items[i].column->name},
                               {.text = ranking->metric->name},
                               {.number = worsening.value},
                               {.number = worsening.low},
                               {.number = worsening.high}});
    }
}

/* ---- In words ---- */

static const char *quoted(rx_arena *arena, const char *name) {
    return rx_format(arena, "'%s'", name);
}

static const char *why_no_columns(const rx_gathering *gathering, size_t model) {
    const rx_results *results = gathering->results;
    rx_wanted_columns read =
        rx_predictor_columns(gathering->scratch, results->models[model].predictor);
    if (read.count == 0)
        return "it reads no column";
    if (read.items->kind == RX_COLUMN_SPARSE)
        return "the features of wide sparse input are too many to shuffle one by one";
    for (size_t fold = 0; fold < results->fold_count; fold++)
        if (results->folds[fold].test.count > 1)
            return "no fold's rows define its metric, as when each fold holds one class; use "
                   "larger folds";
    return "each fold holds out one row, which leaves nothing to shuffle; use fewer folds";
}

static const char *describe(const rx_gathering *gathering, const column_ranking *ranking) {
    rx_arena *arena = gathering->arena;
    const rx_model_result *model = &gathering->results->models[ranking->model];
    const char *name = model->spec->name, *leading[NAMED_COLUMNS];
    if (ranking->count == 0)
        return rx_format(arena, "'%s' is left out: %s.", name,
                         why_no_columns(gathering, ranking->model));
    const column_importance *first = NULL;
    size_t clear = 0;
    for (const column_importance *each = ranking->items; each < ranking->items + ranking->count;
         each++) {
        if (!(each->worsening.value > 0) || each->worsening.low <= 0)
            continue;
        if (clear < NAMED_COLUMNS)
            leading[clear] = quoted(arena, each->column->name);
        first = clear++ ? first : each;
    }
    if (!first)
        return rx_format(arena, "Shuffling no single column makes '%s' clearly worse.", name);
    const char *rest = "";
    if (model->in_sample)
        rest = " This is measured on the rows that it learned from, where a column of noise can "
               "seem to help.";
    else if (clear < ranking->count)
        rest = rx_format(arena, " For %s of its %s columns a shuffle does no clear harm.",
                         rx_format_count(arena, (double)(ranking->count - clear)),
                         rx_format_count(arena, (double)ranking->count));
    return rx_format(arena, "'%s' relies most on %s. Shuffling '%s' %s its %s by %s.%s", name,
                     rx_format_list(arena, leading, rx_min(clear, NAMED_COLUMNS)),
                     first->column->name, ranking->metric->of_rows ? "raises" : "lowers",
                     rx_worded(arena, gathering->results->experiment, ranking->metric->label),
                     rx_format_rounded(arena, first->worsening.value), rest);
}

/* Beside a large importance, the digits of a tiny one would only distract. */
static const char *in_table(rx_arena *arena, const column_ranking *ranking, double value) {
    return fabs(value) < 0.001 && ranking->items->worsening.value >= 0.01
               ? rx_format(arena, "%.3f", value)
               : rx_format_rounded(arena, value);
}

static void add_page_table(const rx_gathering *gathering, const column_ranking *ranking) {
    rx_arena *arena = gathering->arena;
    const rx_results *results = gathering->results;
    size_t count = rx_min(ranking->count, LISTED_COLUMNS);
    rx_add_page_table(
        gathering,
        rx_format(arena, "The %s that '%s' relies on most", count > 1 ? "columns" : "column",
                  results->models[ranking->model].spec->name),
        rx_format(arena, "Shuffled column|#%s %s by|#%s interval",
                  rx_metric_heading(arena, results->experiment, ranking->metric),
                  ranking->metric->of_rows ? "rises" : "falls",
                  rx_format_confidence(arena, results->experiment->report.confidence)));
    for (size_t i = 0; i < count; i++) {
        rx_estimate worsening = ranking->items[i].worsening;
        rx_add_page_cell(gathering, ranking->items[i].column->name);
        rx_add_page_cell(gathering, in_table(arena, ranking, worsening.value));
        rx_add_page_cell(gathering,
                         isnan(worsening.low)
                             ? RX_UNDEFINED
                             : rx_format(arena, "%s to %s", in_table(arena, ranking, worsening.low),
                                         in_table(arena, ranking, worsening.high)));
    }
}

/* Compares every model's first column, then every model's second, and so on while there is room. */
static void warn_of_stand_ins(const rx_gathering *gathering, const column_ranking *rankings,
                              size_t models) {
    rx_arena *arena = gathering->arena;
    const rx_dataset *dataset = gathering->results->dataset;
    const rx_column *columns[COMPARED_COLUMNS];
    bool *taken = RX_NEW(gathering->scratch, bool, dataset->column_count);
    size_t count = 0;
    for (size_t rank = 0; rank < COMPARED_COLUMNS; rank++)
        for (size_t m = 0; m < models && count < COMPARED_COLUMNS; m++) {
            const rx_column *column =
                rank < rankings[m].count ? rankings[m].items[rank].column : NULL;
            if (!column || taken[column - dataset->columns])
                continue;
            taken[column - dataset->columns] = true;
            columns[count++] = column;
        }
    rx_stand_ins *sets;
    size_t found = rx_find_stand_ins(gathering->scratch, dataset, columns, count, &sets);
    if (found == 0)
        return;
    rx_text text = rx_text_new(arena);
    rx_text_put(&text,
                "Some columns are so closely related that they can stand in for each other: ");
    for (size_t s = 0; s < rx_min(found, NAMED_SETS); s++) {
        for (size_t i = 0; i < sets[s].count; i++)
            sets[s].names[i] = quoted(gathering->scratch, sets[s].names[i]);
        rx_text_printf(&text, "%s%s (association %s%.2f)", s ? "; " : "",
                       rx_format_list(gathering->scratch, sets[s].names, sets[s].count),
                       sets[s].count > 2 ? "up to " : "", sets[s].closest);
    }
    if (found > NAMED_SETS)
        rx_text_printf(&text, "; and %zu more", found - NAMED_SETS);
    rx_text_put(&text, ". A model can split their importance between them or set one against "
                       "another, and shuffling one alone makes rows that would never occur. Judge "
                       "them together, or compare a model without them.");
    rx_analysis_say(gathering, "%s", text.chars);
}

static void gather(const rx_gathering *gathering) {
    const rx_results *results = gathering->results;
    column_ranking *rankings = RX_NEW(gathering->scratch, column_ranking, results->model_count);
    const column_ranking *shown = NULL; /* of the model that ranks first, if it has one */
    for (size_t model = 0; model < results->model_count; model++) {
        if (!rx_reads_features(results->models[model].spec->type))
            continue;
        rankings[model] = rank_columns(gathering, model);
        add_rows(gathering, &rankings[model]);
        rx_analysis_say_of(gathering, model, describe(gathering, &rankings[model]));
        if (rankings[model].count && (!shown || model == results->verdict.best))
            shown = &rankings[model];
    }
    if (!shown)
        return;
    warn_of_stand_ins(gathering, rankings, results->model_count);
    rx_analysis_say(
        gathering, "A column's importance is how much worse the predictions get when its cells are "
                   "shuffled among the rows. It tells what a model uses, and not what causes the "
                   "outcome.");
    add_page_table(gathering, shown);
    gathering->out->method.text = "The importance of a predictor was the loss of performance when "
                                  "its values were shuffled among the scored rows";
}

const rx_analysis rx_importance_analysis = {.name = "importance",
                                            .title = "What drives the predictions",
                                            .asked_for_by = RX_WANTS_IMPORTANCE,
                                            .applies = applies,
                                            .in_fold = in_fold,
                                            .gather = gather};
