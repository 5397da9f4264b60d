/* The figures over all thresholds: `thresholds` and `decision_curve`. */
#include "report/figures/captions.h"

#include <stddef.h>

static const struct {
    const char *label;
    size_t member;
} columns[] = {{"Precision", offsetof(rx_threshold_row, precision)},
               {"Recall", offsetof(rx_threshold_row, recall)},
               {"F1", offsetof(rx_threshold_row, f1)},
               {"Accuracy", offsetof(rx_threshold_row, accuracy)}};

static rx_band over_thresholds(rx_arena *arena, const rx_model_result *model, size_t member) {
    rx_band curve = {0};
    for (size_t i = 0; i < model->evaluation.threshold_count; i++) {
        const rx_threshold_row *row = &model->evaluation.thresholds[i];
        double value = *(const double *)((const char *)row + member);
        if (!isnan(value))
            rx_curve_add_xy(arena, &curve, row->threshold, value);
    }
    return curve;
}

/* Probabilities and raw scores share no scale, so each kind has panels of its own. */
static void draw_metric(rx_plot *plot, const rx_results *results, size_t column,
                        bool probabilities) {
    rx_band *curves = RX_NEW(plot->arena, rx_band, plot->entry_count);
    rx_extent thresholds = probabilities ? RX_UNIT_EXTENT : RX_NO_EXTENT;
    bool any = false;
    for (size_t index = 0; index < plot->entry_count; index++) {
        const rx_model_result *model = &results->models[index];
        if ((model->scores[0].probability != NULL) != probabilities)
            continue;
        any = true;
        curves[index] = over_thresholds(plot->arena, model, columns[column].member);
        for (size_t i = 0; i < model->evaluation.threshold_count; i++)
            rx_extent_add(&thresholds, model->evaluation.thresholds[i].threshold);
    }
    if (!any)
        return;
    rx_plot_axis(plot, 'x',
                 probabilities ? "Threshold on the probability" : "Threshold on the score",
                 thresholds, 0);
    rx_plot_axis(plot, 'y', columns[column].label, RX_UNIT_EXTENT, 0);
    rx_plot_curves(plot, curves, RX_AS_LINES, NULL);
}

bool rx_draw_thresholds(rx_plot *plot, const rx_results *results) {
    bool any = false;
    for (size_t index = 0; index + 1 < results->model_count; index++) {
        const rx_model_result *model = &results->models[index];
        double cut = model->trainings[results->fold_count].threshold;
        any |= model->evaluation.threshold_count > 0;
        rx_key_model(plot, results, index,
                     isnan(cut) ? "" : rx_format(plot->arena, ", cuts at %.3g", cut));
    }
    if (!any)
        return false;
    plot->title = "What each threshold would give";
    plot->reading =
        "A higher threshold flags fewer rows, which trades recall for precision; a peak "
        "picked from these held-out curves flatters the model, so let it tune its own.";
    rx_note_validation(plot, results);
    plot->columns = 2;
    plot->panel_width = 250;
    plot->panel_height = 180;
    for (size_t column = 0; column < RX_COUNT(columns); column++) {
        draw_metric(plot, results, column, true);
        draw_metric(plot, results, column, false);
    }
    return true;
}

bool rx_draw_decision_curve(rx_plot *plot, const rx_results *results) {
    rx_band *curves = RX_NEW(plot->arena, rx_band, results->model_count + 1);
    for (size_t index = 0; index + 1 < results->model_count; index++) {
        rx_band curve = over_thresholds(plot->arena, &results->models[index],
                                        offsetof(rx_threshold_row, net_benefit));
        if (curve.count == 0)
            continue;
        curves[plot->entry_count] = curve;
        rx_key_model(plot, results, index, "");
    }
    double prevalence = rx_measure_of(&results->models[0].evaluation, "prevalence")->value;
    size_t count = plot->entry_count;
    if (count == 0 || !(prevalence > 0))
        return false;

    /* Stop soon after the last threshold at which any model is of use. */
    double last = fmax(prevalence, 0.1);
    for (size_t c = 0; c < count; c++)
        for (size_t i = 0; i < curves[c].count; i++)
            if (curves[c].points[i].y > 0.02 * prevalence)
                last = fmax(last, curves[c].points[i].x);
    last = fmin(1.3 * last, 1);
    for (size_t c = 0; c < count; c++)
        while (curves[c].count > 1 && curves[c].points[curves[c].count - 2].x > last)
            curves[c].count--;
    for (int step = 0; step < 200; step++) {
        double t = last * step / 200;
        rx_curve_add_xy(plot->arena, &curves[count], t,
                        prevalence - (1 - prevalence) * t / (1 - t));
    }
    rx_curve_add_xy(plot->arena, &curves[count + 1], 0, 0);
    rx_curve_add_xy(plot->arena, &curves[count + 1], last, 0);
    rx_style solid = rx_reference_style();
    solid.dash = rx_dash(0);
    rx_plot_entry(plot, rx_reference_style(), "flag every row");
    rx_plot_entry(plot, solid, "flag no row");

    plot->title = "Decision curves";
    plot->reading =
        "At the risk where you would act, a model is worth using only if its curve lies "
        "above both grey lines, those of flagging every row and of flagging none.";
    rx_note_validation(plot, results);
    rx_plot_axis(plot, 'x', "Threshold probability", (rx_extent){0, last, last}, RX_AXIS_TIGHT);
    rx_plot_axis(plot, 'y', "Net benefit (true positives per row)",
                 (rx_extent){-0.2 * prevalence, prevalence, prevalence}, 0);
    rx_plot_curves(plot, curves, RX_AS_LINES, NULL);
    return true;
}
