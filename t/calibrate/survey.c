/* The suite of sampling weights. They are log-normal with mean 1 and say nothing about a row, so
 * the true metrics stay as they are, while the rows are worth three fifths as many. */
#include "simulation.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static const double LOG_SD = 0.7;

static void run_survey(trial *run) {
    static const char *const intervals[] = {"accuracy",    "precision", "recall",
                                            "specificity", "f1",        "balanced_accuracy",
                                            "mcc",         "roc_auc",   "average_precision",
                                            "log_loss",    "brier",     "rmse",
                                            "mae",         "r2",        NULL};
    static const char *const tests[] = {
        "accuracy", "f1", "roc_auc", "average_precision", "log_loss", "brier", "rmse", "mae", NULL};
    simulation data = simulate(run);
    rx_study study = study_of(run, &data);
    study.whole_weights = false;
    study.sampling_weights = true;
    study.rows_are_groups = !study.group_count;
    for (size_t fold = 0; fold < data.fold_count; fold++) {
        rx_truth *truth = &data.folds[fold].truth;
        double *weights = RX_NEW(run->arena, double, truth->rows);
        for (size_t row = 0; row < truth->rows; row++)
            weights[row] = gsl_ran_lognormal(run->random, -LOG_SD * LOG_SD / 2, LOG_SD);
        truth->weights = weights;
        if (!study.rows_are_groups)
            continue;
        uint32_t *groups = RX_NEW(run->arena, uint32_t, truth->rows);
        for (size_t row = 0; row < truth->rows; row++)
            groups[row] = (uint32_t)study.group_count++;
        truth->groups = groups;
    }
    judge_metrics(run, &data, study, intervals, tests);
}

static const regime surveys[] = {
    {"200 rows, 50%", 2, 200, 0.5, .repeats = 1},
    {"1,000 rows, 10%", 2, 1000, 0.1, .repeats = 1},
    {"30 groups of 10, 50%", 2, 300, 0.5, 10, .repeats = 1},
    {"4 classes, 400 rows", 4, 400, 0.1, .repeats = 1},
    {"regression, 400 rows", 0, 400, .repeats = 1},
};

const suite survey_suite = {"sampling weights", surveys, RX_COUNT(surveys), run_survey,
                            .prepare = find_fixed_truth};
