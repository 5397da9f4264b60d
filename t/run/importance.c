/* Importance against brute force over all pairs of rows, the fast way of replacing a column against
 * `predict`, the coverage of the interval, and the association of columns against closed forms. */
#include "base/random.h"
#include "model/what_if.h"
#include "run/analyses/shuffled_loss.h"
#include "run/analyses/stand_ins.h"
#include "run/support.h"
#include "tap.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

enum { ROWS = 60, SAMPLES = 300, SAMPLE_ROWS = 200 };

#define IN_SAMPLE "validation: {method: none}\n"

/* The ten rows of a ward share x. `copy` is x with a little noise, and `side` is its sign. */
static void write_data(rx_arena *arena, size_t rows) {
    static const char *const levels[] = {"a", "b", "c"};
    static const char *const notes[] = {"red fox", "red hen", "old hen runs"};
    gsl_rng *random = rx_random_new(arena, rows);
    rx_text data = rx_text_new(arena);
    rx_text_put(&data, "y,three,amount,x,u,kind,flag,note,w,ward,copy,side\n");
    double x = 0, shared = 0;
    for (size_t row = 0; row < rows; row++) {
        if (row % 10 == 0) {
            x = gsl_ran_ugaussian(random);
            shared = gsl_ran_ugaussian(random);
        }
        double u = gsl_ran_ugaussian(random);
        size_t kind = gsl_rng_uniform_int(random, 3), flag = gsl_rng_uniform_int(random, 2);
        double amount = x + u + 0.5 * (double)(kind + flag) + shared + gsl_ran_logistic(random, 1);
        rx_text_printf(&data, "%d,%s,%.3f,%.3f,%s,%s,%zu,%s,%zu,%zu,%.3f,%s\n", amount > 1,
                       levels[(amount > 0) + (amount > 2)], amount, x,
                       row % 17 == 5 ? "" : rx_format(arena, "%.3f", u), levels[kind], flag,
                       notes[(flag + row % 2) % 3], 1 + row % 4, row / 10,
                       x + 0.1 * gsl_ran_ugaussian(random), levels[x > 0]);
    }
    scratch_file("d.csv", data.chars);
}

static rx_results run(rx_arena *arena, const char *data, const char *model, const char *more) {
    rx_plan plan =
        plan_of(arena, rx_format(arena, "data: {path: d.csv, %s}\nmodels: [{name: m, %s}]\n%s",
                                 data, model, more));
    return results_of(arena, rx_copy(arena, &plan, 1, sizeof plan), (rx_schedule){0});
}

static const rx_column *column_of(const rx_results *results, const char *name) {
    const rx_column *column;
    rx_error error;
    must(rx_dataset_column(results->dataset, (rx_name){.text = name}, &column, &error), &error);
    return column;
}

/* The metric over every row with every other row's cell, scored through `predict` alone. A row of
 * weight w is w rows. With no column, the metric of the rows as they are. */
static double over_all_pairs(rx_arena *arena, const rx_results *results, const rx_column *column,
                             const rx_metric *metric) {
    const rx_dataset *dataset = results->dataset;
    rx_predictor plain = *results->models->predictor;
    rx_model_type type = *plain.type;
    type.predict_replaced = NULL;
    plain.type = &type;
    rx_error error;
    rx_what_if *what_if;
    rx_scores scores = results->models->scores[0];
    must(rx_what_if_make(arena, &plain, dataset, (rx_rows){.count = ROWS}, &what_if, &error),
         &error);
    double sum = 0, total = 0;
    for (uint32_t shift = 0; shift < ROWS; shift++) {
        uint32_t donors[ROWS];
        for (uint32_t i = 0; i < ROWS; i++)
            donors[i] = (i + shift) % ROWS;
        if (column)
            must(rx_what_if_scores(what_if, column, (rx_replacement){.donors = donors}, &scores,
                                   &error),
                 &error);
        for (size_t i = 0; i < ROWS; i++) {
            const rx_truth *truth = &dataset->truth;
            double weight = rx_row_weight(truth, i) * (rx_row_weight(truth, donors[i]) - !shift);
            sum += weight * (dataset->outcome.kind == RX_REGRESSION
                                 ? pow(truth->values[i] - scores.raw[i], 2)
                                 : -log(rx_scores_probability(&scores, &dataset->outcome,
                                                              truth->labels[i], i)));
            total += weight;
        }
    }
    return metric->scale == RX_ROOT_MEAN_LOSS ? sqrt(sum / total) : sum / total;
}

static void check_pairs(rx_arena *arena, const char *data, const char *model, double tolerance) {
    rx_results results =
        run(arena, rx_format(arena, "features: [x, u, kind, note], text: note, %s", data), model,
            IN_SAMPLE "report: {analyses: [importance]}");
    const rx_result_table *table = rx_find_result_table(&results, "importance");
    ok(table->rows == 4, "%s: each column counts whole", model);
    for (size_t row = 0; row < table->rows; row++) {
        const char *name = rx_result_cell_at(table, row, "column")->text;
        const rx_metric *metric = rx_metric_find(rx_result_cell_at(table, row, "metric")->text);
        is_near(rx_result_cell_at(table, row, "value")->number,
                over_all_pairs(arena, &results, column_of(&results, name), metric) -
                    over_all_pairs(arena, &results, NULL, metric),
                tolerance, "%s, %s: %s", data, model, name);
    }
}

/* With one column of two values most scores tie, and a shuffle leaves an AUC near a half. */
static void check_ties(rx_arena *arena) {
    rx_results results = run(arena, "target: y, features: [side]", "type: svm",
                             IN_SAMPLE "report: {analyses: [importance]}");
    const rx_result_table *table = rx_find_result_table(&results, "importance");
    double auc = rx_measure_of(&results.models->evaluation, "roc_auc")->value;
    is_near(rx_result_cell_at(table, 0, "value")->number, (auc - 0.5) * ROWS / (ROWS - 1), 1e-9,
            "shuffling the only column takes the AUC of %.3f down to chance", auc);
}

/* One model is judged on many samples. The mean of their values stands for the truth. Since a
 * ward's rows share x, the interval of that column is over wards. Twenty wards are too few for
 * full coverage. */
static void check_coverage(rx_arena *arena, const char *data, const char *model, const char *name,
                           size_t shuffles) {
    rx_results results = run(arena, rx_format(arena, "features: [x, u], %s", data), model,
                             strcmp(name, "x") ? IN_SAMPLE : "validation: {folds: 2, group: ward}");
    const rx_column *column = column_of(&results, name);
    const rx_metric *metric = rx_shuffle_metric(&results.dataset->outcome, results.models->scores);
    rx_estimate estimates[SAMPLES];
    double truth = 0, covered = 0;
    for (size_t s = 0; s < SAMPLES; s++) {
        rx_shuffle_task task = {results.models->predictor,
                                results.dataset,
                                {.first = s * SAMPLE_ROWS, .count = SAMPLE_ROWS},
                                &column,
                                1,
                                shuffles,
                                s};
        rx_shuffle_sums sums;
        rx_error error;
        rx_arena *scratch = rx_arena_new(arena);
        must(rx_shuffle_columns(scratch, &task, &sums, &error), &error);
        rx_arena_free(scratch);
        estimates[s] = rx_symmetric_interval(rx_worsening(metric, &sums),
                                             rx_worsening_error(metric, &sums), 0.95);
        truth += estimates[s].value / SAMPLES;
    }
    for (size_t s = 0; s < SAMPLES; s++)
        covered += estimates[s].low <= truth && truth <= estimates[s].high;
    ok(covered >= (results.dataset->group_count ? 0.83 : 0.91) * SAMPLES &&
           covered <= 0.99 * SAMPLES,
       "%s, %s, %zu shuffles: %.3f covered", data, model, shuffles, covered / SAMPLES);
}

static void check_associations(rx_arena *arena) {
    rx_results results = run(arena, "target: y, features: [u, x, kind, copy, side, three]",
                             "type: logistic", IN_SAMPLE);
    const rx_dataset *dataset = results.dataset;
    const char *const names[] = {"u", "x", "kind", "copy", "side"};
    const rx_column *columns[RX_COUNT(names)];
    for (size_t i = 0; i < RX_COUNT(names); i++)
        columns[i] = column_of(&results, names[i]);
    rx_rows all = {.count = dataset->rows};
    is_near(rx_association(arena, dataset, all, columns[1], columns[3]), 1 / sqrt(1.01), 1e-3,
            "the correlation with a noisy copy");
    is_near(rx_association(arena, dataset, all, columns[4], columns[1]), sqrt(2 / M_PI), 0.01,
            "the correlation ratio of a normal number by its sign");
    is_near(rx_association(arena, dataset, all, columns[2], columns[2]), 1, 1e-6,
            "V of equal levels");
    is_near(rx_association(arena, dataset, all, columns[2], columns[4]), 0, 0.02,
            "V of unrelated levels");
    rx_stand_ins *sets;
    size_t count = rx_find_stand_ins(arena, dataset, columns, RX_COUNT(names), &sets);
    ok(count == 1 && sets->count == 3 && sets->names[0] == columns[1]->name,
       "x, its copy and its sign make one set");
}

void run_tests(rx_arena *arena) {
    write_data(arena, ROWS);
    check_pairs(arena, "target: y", "type: logistic, l2: 1, terms: [x^2, x*u, u*kind]", 1e-10);
    check_pairs(arena, "target: y", "type: svm, calibrate: platt", 1e-10);
    check_pairs(arena, "target: three", "type: softmax, l2: 1", 1e-10);
    check_pairs(arena, "target: amount", "type: linear, l2: 1, knots: {u: 3}", 1e-10);
    check_pairs(arena, "target: y, weight: w", "type: logistic, l2: 1", 3e-3);
    check_ties(arena);

    write_data(arena, (size_t)SAMPLES * SAMPLE_ROWS);
    check_coverage(arena, "target: y", "type: logistic", "u", 1);
    check_coverage(arena, "target: y", "type: logistic", "u", 10);
    check_coverage(arena, "target: y", "type: linear", "u", 3);
    check_coverage(arena, "target: amount", "type: linear", "u", 3);
    check_coverage(arena, "target: amount", "type: linear", "x", 10);
    check_coverage(arena, "target: y, weight: w, weight_kind: sampling", "type: logistic", "u", 3);
    check_associations(arena);
}
