/* The suite of the metric `cost`: its interval, its test between two equally good models, and its
 * test against flagging every row, whose differences are skewed. */
#include "simulation.h"

#include <gsl/gsl_randist.h>

enum { FIXED, BY_ROW };

static double true_value(const simulation *data, const char *metric) {
    return data->truth[rx_metric_index(rx_metric_find(metric))];
}

/* A false alarm costs 1. A miss costs `miss`, or a log-normal amount with that mean. */
static void set_costs(trial *run, simulation *data, double miss) {
    data->outcome.has_costs = true;
    for (size_t fold = 0; fold < data->fold_count; fold++) {
        rx_truth *truth = &data->folds[fold].truth;
        rx_row_cost *costs = RX_NEW(run->arena, rx_row_cost, truth->rows);
        for (size_t row = 0; row < truth->rows; row++)
            if (!truth->labels[row])
                costs[row].if_flagged[1] = 1;
            else if (run->setting->variant == BY_ROW)
                costs[row].if_flagged[0] = miss * gsl_ran_lognormal(run->random, -0.5, 1);
            else
                costs[row].if_flagged[0] = miss;
        truth->costs = costs;
    }
}

static double p_against_flagging_all(trial *run, const simulation *data, const rx_study *study) {
    static const rx_label positive = 1;
    static const double score = 0;
    rx_scores *all = RX_NEW(run->arena, rx_scores, data->fold_count);
    for (size_t fold = 0; fold < data->fold_count; fold++)
        all[fold] = (rx_scores){data->folds[fold].truth.rows, 1, .constant = true, .raw = &score,
                                .predicted = &positive};
    rx_scored_model pair[] = {{.scores = data->scores[0]}, {.scores = all}};
    rx_evaluation evaluations[2];
    for (size_t i = 0; i < 2; i++)
        rx_evaluate(run->arena, study,
                    &(rx_scored_model){.scores = pair[i].scores, .in_sample = true},
                    &evaluations[i]);
    return rx_compare_two(run->arena, study, pair, evaluations, study->rank_by).p_floored;
}

static void run_costs(trial *run) {
    simulation data = simulate(run);
    rx_study study = study_of(run, &data);
    study.rank_by = rx_metric_find("cost");
    study.skipped_families = ~(1U << RX_FROM_CLASS_LOSS);
    /* At this cost of a miss, the first model is exactly as dear as flagging every row. */
    double miss = true_value(&data, "tn") / true_value(&data, "fn");
    set_costs(run, &data, miss);

    rx_scored_model pair[] = {{.scores = data.scores[0]}, {.scores = data.scores[1]}};
    rx_evaluation evaluations[2];
    for (size_t i = 0; i < 2; i++)
        rx_evaluate(run->arena, &study, &pair[i], &evaluations[i]);
    const rx_measure *cost = rx_measure_of(evaluations, "cost");
    record_interval(run, (subject){"costs", "cost", COVERAGE}, cost->low, cost->high,
                    true_value(&data, "fp") + miss * true_value(&data, "fn"));
    record_test(run, (subject){"costs", "cost", FALSE_ALARMS},
                rx_compare_two(run->arena, &study, pair, evaluations, study.rank_by).p_floored);
    record_test(run, (subject){"costs", "cost against flag_all", FALSE_ALARMS},
                p_against_flagging_all(run, &data, &study));
}

static const regime regimes[] = {
    {"100 rows, 50%", 2, 100, 0.5, .repeats = 1},
    {"1,000 rows, 10%", 2, 1000, 0.1, .repeats = 1},
    {"1,000 rows, 2%", 2, 1000, 0.02, .repeats = 1},
    {"200 rows, 10%", 2, 200, 0.1, .repeats = 1},
    {"1,000 rows, 10%, 3 repeats", 2, 1000, 0.1, .repeats = 3},
    {"20 groups of 25, 50%", 2, 500, 0.5, 25, .repeats = 1},
    {"1,000 rows, 10%, costs by row", 2, 1000, 0.1, .repeats = 1, .variant = BY_ROW},
    {"1,000 rows, 2%, costs by row", 2, 1000, 0.02, .repeats = 1, .variant = BY_ROW},
    {"100 groups of 5, 50%, costs by row", 2, 500, 0.5, 5, .repeats = 1, .variant = BY_ROW},
};

const suite cost_suite = {"costs", regimes, RX_COUNT(regimes), .run = run_costs};
