/* Sandwich intervals and tests of logistic and linear coefficients, on rows that come in groups or
 * carry sampling weights. */
#include "suite.h"

#include "model/inference/sandwich.h"
#include "model/types/linear_model.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

enum { UNWEIGHTED, WEIGHTED };
enum { OF_GROUP, OF_ROW, USELESS, FEATURES };

static const double SLOPE = 0.5;
/* The share of the noise's variance that a group's rows have in common. */
static const double SHARED_NOISE = 0.3;

static const regime regimes[] = {
    {"10 groups of 20", 2, 200, 0.5, 20, 1, UNWEIGHTED},
    {"20 groups of 10", 2, 200, 0.5, 10, 1, UNWEIGHTED},
    {"50 groups of 6", 2, 300, 0.5, 6, 1, UNWEIGHTED},
    {"100 groups of 5", 2, 500, 0.5, 5, 1, UNWEIGHTED},
    {"500 weighted rows", 2, 500, 0.5, 0, 1, WEIGHTED},
    {"100 groups of 5, weighted", 2, 500, 0.5, 5, 1, WEIGHTED},
};

/* Has both kinds of target. A row is positive if its noise's quantile is below its probability, so
 * the logistic model is true of each row although the rows of a group are correlated. */
static rx_dataset draw(trial *run) {
    static const char *const names[FEATURES] = {"of_group", "of_row", "useless"};
    const regime *setting = run->setting;
    size_t rows = setting->rows, size = setting->group_size ? setting->group_size : 1;
    double *x = RX_NEW(run->arena, double, FEATURES *rows);
    double *values = RX_NEW(run->arena, double, rows), *weights = RX_NEW(run->arena, double, rows);
    rx_label *labels = RX_NEW(run->arena, rx_label, rows);
    uint32_t *groups = RX_NEW(run->arena, uint32_t, rows);
    double of_group = 0, useless = 0, shared = 0;
    for (size_t i = 0; i < rows; i++) {
        if (i % size == 0) {
            of_group = gsl_ran_gaussian_ziggurat(run->random, 1);
            useless = gsl_ran_gaussian_ziggurat(run->random, 1);
            shared = gsl_ran_gaussian_ziggurat(run->random, sqrt(SHARED_NOISE));
        }
        x[OF_GROUP * rows + i] = of_group;
        x[OF_ROW * rows + i] = gsl_ran_gaussian_ziggurat(run->random, 1);
        x[USELESS * rows + i] = useless + gsl_ran_gaussian_ziggurat(run->random, 1);
        double margin = SLOPE * (of_group + x[OF_ROW * rows + i]);
        double noise = shared + gsl_ran_gaussian_ziggurat(run->random, sqrt(1 - SHARED_NOISE));
        values[i] = margin + noise;
        labels[i] = gsl_cdf_ugaussian_P(noise) < 1 / (1 + exp(-margin));
        weights[i] = gsl_ran_lognormal(run->random, -0.18, 0.6); /* which averages 1 */
        groups[i] = (uint32_t)(i / size);
    }
    rx_column *columns = RX_NEW(run->arena, rx_column, FEATURES);
    for (size_t j = 0; j < FEATURES; j++)
        columns[j] =
            (rx_column){names[j], RX_COLUMN_NUMBER, .is_feature = true, .numbers = x + j * rows};
    bool weighted = setting->variant == WEIGHTED;
    return (rx_dataset){.rows = rows,
                        .own_rows = rows,
                        .columns = columns,
                        .column_count = FEATURES,
                        .truth = {rows, labels, values, weighted ? weights : NULL,
                                  .groups = size > 1 ? groups : NULL},
                        .whole_weights = !weighted,
                        .sampling_weights = weighted};
}

static rx_status infer(rx_arena *arena, const rx_model_type *type, const rx_dataset *data,
                       rx_inference *inference, rx_error *error) {
    rx_rows rows = {.count = data->rows};
    rx_feature_plan *plan;
    rx_transform *transform;
    rx_design *design;
    RX_TRY(rx_feature_plan_make(arena, data, &(rx_feature_options){0}, &plan, error));
    RX_TRY(rx_transform_learn(arena, plan, rows, false, &transform, error));
    RX_TRY(rx_design_make(arena, transform, data, rows, &design, error));
    rx_linear_problem problem = {.model = type->name,
                                 .outcome = &data->outcome,
                                 .transform = transform,
                                 .sample = {design, data->truth},
                                 .whole_weights = data->whole_weights,
                                 .sampling_weights = data->sampling_weights};
    rx_linear_fit fit;
    RX_TRY(type->linear->fit(arena, &problem, &(rx_penalty){0}, 1, &fit, error));
    return type->linear->infer(arena, &problem, &fit, 0.95, inference, NULL, error);
}

/* `names` has one for each feature. */
static void judge(trial *run, const rx_model_type *type, const rx_dataset *data,
                  const char *const *names) {
    rx_inference inference;
    rx_error error;
    if (infer(run->arena, type, data, &inference, &error) != RX_OK)
        abort();
    for (size_t j = OF_GROUP; j <= OF_ROW; j++) {
        const rx_coefficient *row = &inference.coefficients[1 + j];
        record_interval(run, (subject){"coefficients", names[j], COVERAGE}, row->low, row->high,
                        SLOPE);
    }
    record_test(run, (subject){"coefficients", names[USELESS], FALSE_ALARMS},
                inference.term_tests[USELESS].p_value);
}

static void run_coefficients(trial *run) {
    static const char *const labels[] = {"no", "yes"};
    static const char *const logistic[] = {"logistic, a group's feature",
                                           "logistic, a row's feature", "logistic, a column"};
    static const char *const linear[] = {"linear, a group's feature", "linear, a row's feature",
                                         "linear, a column"};
    rx_dataset classes = draw(run), numbers = classes;
    classes.outcome = (rx_outcome){"y", RX_TWO_CLASSES, 2, labels, .positive = 1};
    classes.truth.values = NULL;
    judge(run, &rx_logistic_type, &classes, logistic);
    numbers.outcome = (rx_outcome){"y", RX_REGRESSION, .positive = RX_NONE};
    numbers.truth.labels = NULL;
    judge(run, &rx_linear_type, &numbers, linear);
}

const suite coefficients_suite = {"coefficients", regimes, RX_COUNT(regimes),
                                  .run = run_coefficients, .fewest_groups = RX_FEW_UNITS};
