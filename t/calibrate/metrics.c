/* The suite of the everyday metrics, and the judging of any metric on a simulated experiment. */
#include "simulation.h"

#include <string.h>

simulation simulate(const trial *run) {
    static const char *const labels[] = {"a", "b", "c", "d"};
    const regime *setting = run->setting;
    rx_outcome_kind kind = setting->classes ? rx_kind_of_classes(setting->classes) : RX_REGRESSION;
    simulation data = {.outcome = {"y", kind, setting->classes, labels, .positive = RX_NONE},
                       .fold_count = FOLDS * setting->repeats,
                       .true_tpr = NAN};
    data.folds = RX_NEW(run->arena, rx_held_out, data.fold_count);
    for (size_t model = 0; model < MODELS; model++)
        data.scores[model] = RX_NEW(run->arena, rx_scores, data.fold_count);
    if (setting->classes == 2) {
        data.outcome.positive = 1;
        simulate_fitted(run->arena, setting, run->random, &data);
    } else {
        memcpy(data.truth, run->prepared, sizeof data.truth);
        simulate_fixed(run->arena, setting, run->random, &data);
    }
    return data;
}

rx_study study_of(const trial *run, const simulation *data) {
    const regime *setting = run->setting;
    return (rx_study){&data->outcome,
                      data->folds,
                      data->fold_count,
                      setting->repeats,
                      setting->group_size ? setting->rows / setting->group_size : 0,
                      .whole_weights = true,
                      .classic_intervals = run->classic,
                      .confidence = 0.95,
                      .beta = 2,
                      .seed = run->index,
                      .rank_by = rx_metric_of(RX_AVERAGE_PRECISION)};
}

static subject subject_of(const char *name, goal aim) {
    const rx_metric *metric = rx_metric_find(name);
    const char *kind = metric->family == RX_FROM_COUNTS        ? "count metrics"
                       : metric->family == RX_FROM_RANKING     ? "ranking metrics"
                       : metric->family == RX_FROM_CALIBRATION ? "calibration"
                                                               : "losses";
    return (subject){kind, metric->name, aim};
}

static unsigned chosen_families(const trial *run, const char *const *names) {
    unsigned families = 0;
    for (; *names; names++)
        if (is_chosen(run, subject_of(*names, COVERAGE)))
            families |= 1U << rx_metric_find(*names)->family;
    return families;
}

static void judge_band(trial *run, rx_band band, double truth) {
    for (size_t i = 0; i < band.count; i++)
        if (band.points[i].x == BAND_FPR)
            record_interval(run, (subject){"ranking metrics", "ROC band", COVERAGE},
                            band.points[i].low, band.points[i].high, truth);
}

void judge_metrics(trial *run, const simulation *data, rx_study study, const char *const *intervals,
                   const char *const *tests) {
    study.skipped_families = ~(chosen_families(run, intervals) | chosen_families(run, tests));
    rx_scored_model scored[MODELS];
    rx_evaluation evaluations[MODELS];
    for (size_t model = 0; model < MODELS; model++) {
        scored[model] = (rx_scored_model){.scores = data->scores[model]};
        /* Only the first model's intervals are judged, so the second is spared them. */
        rx_scored_model spared = {.scores = data->scores[model], .in_sample = model > 0};
        rx_evaluate(run->arena, &study, &spared, &evaluations[model]);
    }
    for (; *intervals; intervals++) {
        const rx_measure *measure = rx_measure_of(evaluations, *intervals);
        record_interval(run, subject_of(*intervals, COVERAGE), measure->low, measure->high,
                        data->truth[rx_metric_index(rx_metric_find(*intervals))]);
    }
    judge_band(run, evaluations->mean_roc, data->true_tpr);
    rx_comparisons comparisons = rx_compare(run->arena, &study, scored, evaluations, MODELS);
    for (; *tests; tests++) {
        const rx_comparison *test = rx_comparison_of(comparisons, 0, 1, rx_metric_find(*tests));
        record_test(run, subject_of(*tests, FALSE_ALARMS), test ? test->p_floored : NAN);
    }
}

static void run_everyday_metrics(trial *run) {
    static const char *const intervals[] = {"accuracy",    "precision",
                                            "recall",      "specificity",
                                            "f1",          "balanced_accuracy",
                                            "mcc",         "roc_auc",
                                            "roc_auc_ovo", "average_precision",
                                            "log_loss",    "brier",
                                            "rmse",        "mae",
                                            "r2",          NULL};
    static const char *const tests[] = {
        "accuracy", "f1", "roc_auc", "average_precision", "log_loss", "brier", "rmse", "mae", NULL};
    simulation data = simulate(run);
    judge_metrics(run, &data, study_of(run, &data), intervals, tests);
}

static const regime two_classes[] = {
    {"100 rows, 50%", 2, 100, 0.5, .repeats = 1},
    {"200 rows, 50%", 2, 200, 0.5, .repeats = 1},
    {"1,000 rows, 50%", 2, 1000, 0.5, .repeats = 1},
    {"1,000 rows, 10%", 2, 1000, 0.1, .repeats = 1},
    {"1,000 rows, 5%", 2, 1000, 0.05, .repeats = 1},
    {"1,000 rows, 2%", 2, 1000, 0.02, .repeats = 1},
    {"10,000 rows, 50%", 2, 10000, 0.5, .repeats = 1},
    {"10,000 rows, 10%", 2, 10000, 0.1, .repeats = 1},
    {"10,000 rows, 2%", 2, 10000, 0.02, .repeats = 1},
    {"20 groups of 25, 50%", 2, 500, 0.5, 25, .repeats = 1},
    {"100 groups of 5, 50%", 2, 500, 0.5, 5, .repeats = 1},
};

static const regime repeated[] = {
    {"100 rows, 50%, 3 repeats", 2, 100, 0.5, .repeats = 3},
    {"100 rows, 50%, 10 repeats", 2, 100, 0.5, .repeats = 10},
    {"1,000 rows, 10%, 3 repeats", 2, 1000, 0.1, .repeats = 3},
    {"1,000 rows, 2%, 3 repeats", 2, 1000, 0.02, .repeats = 3},
    {"1,000 rows, 2%, 10 repeats", 2, 1000, 0.02, .repeats = 10},
    {"20 groups of 25, 50%, 10 repeats", 2, 500, 0.5, 25, .repeats = 10},
};

/* The rarest of four classes has a tenth of the rows. */
static const regime outcomes[] = {
    {"4 classes, 200 rows", 4, 200, 0.1, .repeats = 1},
    {"4 classes, 1,000 rows", 4, 1000, 0.1, .repeats = 1},
    {"regression, 30 rows", 0, 30, .repeats = 1},
    {"regression, 100 rows", 0, 100, .repeats = 1},
    {"regression, 1,000 rows", 0, 1000, .repeats = 1},
};

const suite two_class_suite = {"two classes", two_classes, RX_COUNT(two_classes),
                               .run = run_everyday_metrics};
const suite repeats_suite = {"repeats", repeated, RX_COUNT(repeated), .run = run_everyday_metrics};
const suite outcomes_suite = {"other outcomes", outcomes, RX_COUNT(outcomes), run_everyday_metrics,
                              .prepare = find_fixed_truth};
