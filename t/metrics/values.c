/* Metrics against scikit-learn and statsmodels, and where they are undefined. */
#include "support.h"

typedef struct {
    const char *metric;
    double value;
} answer;

static const answer two_classes[] = {
    {"accuracy", 0.65},
    {"precision", 0.512195121951},
    {"f1", 0.5},
    {"f_beta", 0.492957746479},
    {"jaccard", 0.333333333333},
    {"balanced_accuracy", 0.614315916641},
    {"mcc", 0.231159004306},
    {"kappa", 0.231003967043},
    {"lr_positive", 1.88023255814},
    {"lr_negative", 0.691146470828},
    {"roc_auc", 0.717758985201},
    {"average_precision", 0.653052380804},
    {"ks", 0.337662337662},
    {"log_loss", 0.59366004316},
    {"brier", 0.211062795644},
    {"hinge_loss", 0.745416666667},
    {"calibration_slope", 0.654585135886},
    {"calibration_intercept", -0.313604375554},
    /* By hand, from TP 21, FP 20, FN 22 and TN 57. */
    {"tp", 21},
    {"fp", 20},
    {"fn", 22},
    {"tn", 57},
    {"error_rate", 42.0 / 120},
    {"recall", 21.0 / 43},
    {"specificity", 57.0 / 77},
    {"fpr", 20.0 / 77},
    {"fnr", 22.0 / 43},
    {"npv", 57.0 / 79},
    {"fdr", 20.0 / 41},
    {"false_omission_rate", 22.0 / 79},
    {"g_mean", 0.601267160862},
    {"youden_j", 21.0 / 43 - 20.0 / 77},
    {"diagnostic_odds_ratio", 21.0 * 57 / 440},
    {"prevalence", 43.0 / 120},
};

static const answer three_classes[] = {
    {"accuracy", 0.675},
    {"error_rate", 0.325},
    {"precision", 0.680555555556},
    {"f1", 0.674992512256},
    {"precision_weighted", 0.68125},
    {"recall_weighted", 0.675},
    {"f1_weighted", 0.674324920788},
    {"f1_micro", 0.675},
    {"balanced_accuracy", 0.676775612822},
    {"mcc", 0.515565449709},
    {"kappa", 0.5125},
    {"roc_auc", 0.865753305348},
    {"roc_auc_ovo", 0.865535302745},
    {"average_precision", 0.78459231585},
    {"log_loss", 0.709101694246},
    {"brier", 0.423489099841},
};

static const answer regression[] = {
    {"rmse", 1.34883437333}, {"mae", 1.15541666667}, {"r2", 0.759692486514}};

static void test_answers(rx_arena *arena, size_t classes, const answer *answers, size_t count) {
    evaluated_study result = evaluate_rows(arena, reference_rows(arena, classes));
    for (const answer *own = answers; own < answers + count; own++)
        is_near(measure_of(&result, 0, own->metric)->value, own->value, 1e-7, "%s of %zu classes",
                own->metric, classes);
    bool same = true;
    for (size_t i = 0; rx_metric_at(i); i++) {
        const rx_metric *metric = rx_metric_at(i);
        double alone = rx_metric_value(arena, metric, result.outcome, &result.study.folds->truth,
                                       result.scored->scores, 2);
        double among = measure_of(&result, 0, metric->name)->value;
        same &= rx_metric_applies(metric, result.outcome) ? fabs(alone - among) < 1e-12
                                                          : isnan(alone) && isnan(among);
    }
    ok(same, "each metric alone is what the evaluation of %zu classes has", classes);
}

static void test_tables(rx_arena *arena) {
    held_out_rows rows = reference_rows(arena, 2);
    rows.fold_of = striped(arena, rows.truth.rows, 1, 3);
    evaluated_study result = evaluate_rows(arena, rows);
    const rx_evaluation *evaluation = result.evaluations;
    is_near(measure_of(&result, 0, "f1")->value, 0.5, 1e-12, "counts pool the folds");
    is_near(evaluation->confusion[1 * 2 + 0], 22, 0, "the matrix has the actual class first");
    is_near(measure_of(&result, 0, "calibration_slope")->value, 0.654585135886, 1e-7,
            "the slope pools the folds");
    ok(evaluation->bin_count == 10, "ten bins");
    is_near(evaluation->bins[3].observed, 0.46153846, 1e-8, "a bin that holds a tie");
    is_near(evaluation->bins[9].predicted, 0.87804641, 1e-8, "the last bin");

    bool right = evaluation->threshold_count == 99;
    for (size_t i = 0; right && i < 99; i++) {
        double threshold = (double)(i + 1) / 100, flagged[2] = {0};
        for (size_t row = 0; row < rows.truth.rows; row++)
            flagged[rows.truth.labels[row]] += rows.models[0][row] > threshold;
        rx_threshold_row own = evaluation->thresholds[i];
        right = own.threshold == threshold && own.recall == flagged[1] / 43 &&
                own.specificity == (77 - flagged[0]) / 77 &&
                fabs(own.net_benefit -
                     (flagged[1] - flagged[0] * threshold / (1 - threshold)) / 120) < 1e-12;
    }
    ok(right, "the threshold table counts the rows above each threshold");

    rows.raw = true;
    result = evaluate_rows(arena, rows);
    const rx_threshold_row *middle = &result.evaluations->thresholds[30];
    ok(isnan(middle->net_benefit) && middle[-1].threshold < middle->threshold &&
           middle[-1].recall >= middle->recall,
       "raw scores are cut at their quantiles, with no net benefit");
    ok(isnan(measure_of(&result, 0, "log_loss")->value) && result.evaluations->bin_count == 0,
       "and have no log loss or bins");
}

static evaluated_study four_rows(rx_arena *arena, const double *probabilities) {
    static const rx_label labels[] = {0, 0, 1, 1};
    return evaluate_rows(arena,
                         (held_out_rows){2, {4, .labels = labels}, .models = {probabilities}});
}

static void test_undefined(rx_arena *arena) {
    evaluated_study timid = four_rows(arena, (double[]){0.1, 0.2, 0.3, 0.5});
    is_near(measure_of(&timid, 0, "f1")->value, 0, 0, "F1 is 0 when none is predicted");
    is_near(measure_of(&timid, 0, "precision")->value, NAN, 0, "precision is then empty");
    is_near(measure_of(&timid, 0, "mcc")->high, NAN, 0, "and MCC has no limits");
    is_near(measure_of(&timid, 0, "calibration_slope")->value, NAN, 0, "separation has no slope");

    evaluated_study wrong = four_rows(arena, (double[]){0, 0.4, 0, 1});
    const rx_measure *loss = measure_of(&wrong, 0, "log_loss");
    ok(loss->value == INFINITY && isnan(loss->low), "a certain and wrong guess costs infinity");
    is_near(measure_of(&wrong, 0, "brier")->value, 0.29, 1e-15, "but a finite Brier score");
    is_near(measure_of(&wrong, 0, "roc_auc")->value, 0.625, 0, "infinite scores tie");

    evaluated_study right = four_rows(arena, (double[]){0, 0.2, 0.2, 1});
    is_near(measure_of(&right, 0, "calibration_intercept")->value, log(4), 1e-7,
            "certain and right rows leave the intercept to the others");
    evaluated_study far = four_rows(arena, (double[]){1e-200, 1e-200, 1e-200, 1e-200});
    is_near(measure_of(&far, 0, "calibration_intercept")->value, 200 * log(10), 1e-9,
            "an intercept far from its start");

    const rx_metric *log_loss = rx_metric_find("log_loss");
    ok(rx_metric_better(log_loss, 9, INFINITY) && rx_metric_better(log_loss, INFINITY, NAN) &&
           !rx_metric_better(log_loss, NAN, NAN) && !rx_metric_better(log_loss, 1, 1),
       "an infinite loss ranks last, but before none");
}

/* Many rows are fitted through a grid, and few one by one. */
static void test_slope_of_many_rows(rx_arena *arena, double scale) {
    held_out_rows rows = random_rows(arena, rx_random_new(arena, 1), 2, 8000, 0);
    double *bent = RX_NEW(arena, double, rows.truth.rows);
    for (size_t row = 0; row < rows.truth.rows; row++)
        bent[row] = 1 / (1 + pow(1 / rows.models[0][row] - 1, scale) * 2);
    rows.models[0] = bent;
    rows.models[1] = NULL;
    evaluated_study few = evaluate_rows(arena, rows),
                    many = evaluate_rows(arena, written_out(arena, rows, 3, false));
    for (int each = 0; each < 2; each++) {
        const char *name =
            rx_metric_find(each ? "calibration_intercept" : "calibration_slope")->name;
        double wanted = measure_of(&few, 0, name)->value;
        is_near(measure_of(&many, 0, name)->value - wanted, 0, 1e-8 * fmax(1, wanted),
                "copying every row leaves %s, with log-odds times %g", name, scale);
    }
}

void run_tests(rx_arena *arena) {
    test_answers(arena, 2, two_classes, RX_COUNT(two_classes));
    test_answers(arena, 3, three_classes, RX_COUNT(three_classes));
    test_answers(arena, 0, regression, RX_COUNT(regression));
    test_tables(arena);
    test_undefined(arena);
    test_slope_of_many_rows(arena, 0.001);
    test_slope_of_many_rows(arena, 0.4);
    test_slope_of_many_rows(arena, 1);
    test_slope_of_many_rows(arena, 6);
}
