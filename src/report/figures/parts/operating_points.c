/* Finds each model's operating point on a panel of curves. */
#include "report/figures/parts/operating_points.h"

static rx_band_point *no_marks(const rx_plot *plot) {
    rx_band_point *marks = RX_NEW(plot->arena, rx_band_point, plot->entry_count);
    for (size_t i = 0; i < plot->entry_count; i++)
        marks[i] = (rx_band_point){NAN, NAN, NAN, NAN};
    return marks;
}

void rx_plot_ranking_curves(rx_plot *plot, const rx_results *results, const rx_band *curves,
                            rx_curve_plane plane) {
    if (results->dataset->outcome.kind != RX_TWO_CLASSES) {
        rx_plot_curves(plot, curves, RX_AS_LINES, NULL);
        return;
    }
    rx_band_point *marks = no_marks(plot);
    for (size_t model = 0; model < rx_baseline_of(results); model++) {
        const rx_evaluation *evaluation = &results->models[model].evaluation;
        double recall = rx_measure_of(evaluation, "recall")->value;
        marks[model].x =
            plane == RX_ROC_PLANE ? 1 - rx_measure_of(evaluation, "specificity")->value : recall;
        marks[model].y =
            plane == RX_ROC_PLANE ? recall : rx_measure_of(evaluation, "precision")->value;
    }
    plot->entries[rx_baseline_of(results)].style.point = RX_NO_POINT;
    rx_plot_note(plot, "A marker is the model at its own threshold%s.",
                 results->fold_count > 1 ? ", counted over all folds" : "");
    rx_plot_marked_lines(plot, curves, marks);
}

/* Interpolates along a curve whose x rises or falls; NaN beyond its ends. */
static double height_at(rx_band curve, double x) {
    for (size_t i = 1; i < curve.count; i++) {
        rx_band_point a = curve.points[i - 1], b = curve.points[i];
        if (a.x != b.x && fmin(a.x, b.x) <= x && x <= fmax(a.x, b.x))
            return a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
    }
    return NAN;
}

void rx_plot_threshold_curves(rx_plot *plot, const rx_results *results, const rx_band *curves) {
    rx_band_point *marks = no_marks(plot);
    for (size_t model = 0; model < rx_baseline_of(results); model++) {
        marks[model].x = results->models[model].trainings[results->fold_count].threshold;
        marks[model].y = height_at(curves[model], marks[model].x);
    }
    if (plot->panels == 0)
        rx_plot_note(plot, "A marker is the model's own threshold.");
    rx_plot_marked_lines(plot, curves, marks);
}
