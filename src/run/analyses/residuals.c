/* The residuals of a least-squares fit, against its fitted values and against normal quantiles. */
#include "run/analyses/sampling.h"

#include "base/parallel.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

enum { MOST_ROWS = 1500, MOST_GROUPS = 12, FEWEST_IN_GROUP = 8 };

/* The means of groups of neighbouring dots, which come sorted by x. */
static rx_band trend_of(rx_arena *arena, rx_dots dots) {
    size_t groups = rx_min(dots.count / FEWEST_IN_GROUP, MOST_GROUPS);
    rx_band_point *points = RX_NEW(arena, rx_band_point, groups);
    for (size_t group = 0; group < groups; group++) {
        size_t first = group * dots.count / groups;
        size_t count = (group + 1) * dots.count / groups - first;
        points[group] = (rx_band_point){gsl_stats_mean(dots.x + first, 1, count),
                                        gsl_stats_mean(dots.y + first, 1, count), NAN, NAN};
    }
    return (rx_band){points, groups > 2 ? groups : 0};
}

/* The i-th of n normal values has about the standard error sqrt(p (1 - p) / n) / density(z). */
static void add_quantiles(const rx_gathering *gathering, rx_residual_plots *plots) {
    size_t count = plots->dots.count;
    double *sorted = rx_copy(gathering->scratch, plots->dots.y, count, sizeof *sorted);
    gsl_sort(sorted, 1, count);
    double mean = gsl_stats_mean(sorted, 1, count), sd = gsl_stats_sd_m(sorted, 1, count, mean);
    double width = rx_critical_value(gathering->results->experiment->report.confidence, INFINITY);
    rx_band_point *observed = RX_NEW(gathering->arena, rx_band_point, count);
    rx_band_point *normal = RX_NEW(gathering->arena, rx_band_point, count);
    for (size_t i = 0; i < count; i++) {
        double p = ((double)i + 0.5) / (double)count, z = gsl_cdf_ugaussian_Pinv(p);
        double margin = width * sqrt(p * (1 - p) / (double)count) / gsl_ran_ugaussian_pdf(z);
        observed[i] = (rx_band_point){z, sd > 0 ? (sorted[i] - mean) / sd : 0, NAN, NAN};
        normal[i] = (rx_band_point){z, z, z - margin, z + margin};
    }
    plots->quantiles = (rx_band){observed, count};
    plots->normal = (rx_band){normal, count};
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    (void)why_not;
    const rx_model_type *type = plan->experiment->models[model].type;
    bool predicts_numbers =
        plan->dataset->outcome.kind == RX_REGRESSION ||
        (rx_model_can(type, RX_FOR_REGRESSION) && !rx_model_can(type, RX_GIVES_PROBABILITIES));
    return predicts_numbers && rx_model_can(type, RX_TAKES_FEATURES | RX_TAKES_MEMBERS) &&
           plan->dataset->own_rows >= 2;
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    const rx_predictor *predictor = gathering->results->models[model].predictor;
    const rx_dataset *dataset = gathering->results->dataset;
    rx_rows rows = rx_sample_rows(gathering->scratch, dataset, MOST_ROWS, false);
    rx_scores scores;
    RX_TRY(rx_predict(gathering->scratch, predictor, dataset, rows, NULL, &scores, error));

    rx_dots dots = {.count = rows.count,
                    .sampled = rows.count < dataset->own_rows,
                    .x = rx_copy(gathering->arena, scores.raw, rows.count, sizeof(double)),
                    .y = RX_NEW(gathering->arena, double, rows.count)};
    for (size_t i = 0; i < rows.count; i++)
        dots.y[i] = rx_target_as_number(dataset, rx_row_at(rows, i)) - dots.x[i];
    gsl_sort2(dots.x, 1, dots.y, 1, dots.count);

    rx_residual_plots *plots = RX_NEW(gathering->arena, rx_residual_plots, 1);
    plots->dots = dots;
    plots->trend = trend_of(gathering->arena, dots);
    add_quantiles(gathering, plots);
    gathering->out->figure_data[model] = plots;
    return RX_OK;
}

const rx_analysis rx_residuals_analysis = {"residuals", .applies = applies,
                                           .gather_model = gather_model};
