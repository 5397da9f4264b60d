/* The figure `loss`: training loss, held-out loss and gradient norm by iteration. */
#include "report/figures/parts/captions.h"

#include <string.h>

enum { TRAINING, HELD_OUT, GRADIENT, PANELS };

static void add_model(rx_plot *plot, const rx_results *results, size_t index,
                      rx_band *curves[PANELS]) {
    const rx_model_result *model = &results->models[index];
    size_t entry = plot->entry_count, last = model->loss_curve_length - 1, due = 0;
    for (size_t i = 0; i <= last; i++) {
        rx_loss_point point = model->loss_curve[i];
        if (point.iteration < due && i < last)
            continue;
        due = point.iteration + 1 + point.iteration / 25; /* even steps on a log axis */
        double values[PANELS] = {point.train_loss, model->in_sample ? NAN : point.test_loss,
                                 point.gradient_norm > 0 ? point.gradient_norm : NAN};
        for (size_t panel = 0; panel < PANELS; panel++)
            if (isfinite(values[panel]))
                rx_curve_add_xy(plot->arena, &curves[panel][entry], (double)point.iteration,
                                values[panel]);
    }
    const rx_training *training = &model->trainings[0];
    const char *steps = rx_counted(plot->arena, model->loss_curve[last].iteration,
                                   model->spec->type->adds_trees ? "round" : "iteration");
    if (*training->solver && strcmp(training->solver, model->spec->name) != 0)
        steps = rx_format(plot->arena, "%s, %s", training->solver, steps);
    rx_key_model(
        plot, results, index,
        rx_format(plot->arena, " (%s%s)", steps, training->converged ? "" : ", not converged"));
}

bool rx_draw_loss(rx_plot *plot, const rx_results *results) {
    static const char *const labels[PANELS] = {"Training loss", "Held-out loss", "Gradient norm"};
    rx_band *curves[PANELS];
    for (size_t panel = 0; panel < PANELS; panel++)
        curves[panel] = RX_NEW(plot->arena, rx_band, results->model_count);
    const rx_model_type *type = NULL;
    bool mixed = false, has_trees = false, has_solver = false;
    for (size_t model = 0; model < results->model_count; model++)
        if (results->models[model].loss_curve_length > 0) {
            add_model(plot, results, model, curves);
            mixed |= type && type != results->models[model].spec->type;
            type = results->models[model].spec->type;
            has_trees |= type->adds_trees;
            has_solver |= !type->adds_trees;
        }
    size_t count = plot->entry_count;
    rx_extent iterations = rx_extent_of(curves[TRAINING], count, 'x');
    if (!(iterations.high > 0))
        return false;

    plot->title = "Loss while fitting";
    plot->how_to_read =
        !has_solver ? "Each round of trees lowers the training loss; a held-out loss that rises "
                      "again is overfitting."
                    : "A loss that levels off while the gradient drops towards zero has converged, "
                      "and the sooner the better; a held-out loss that rises again is overfitting.";
    rx_plot_note(plot, "%s starts from %s. Losses are means per row.",
                 results->fold_count > 1 ? "The first fold's fit" : "The fit",
                 !has_trees   ? "all parameters zero"
                 : has_solver ? "zero, or with trees from a constant"
                              : "a constant");
    if (mixed)
        rx_plot_note(plot, "Each type of model has its own loss, so compare the curves' shapes.");
    plot->panel_height = 160;
    plot->row_gap = 42;
    plot->columns = plot->medium->aspect > 0 ? PANELS : 1;
    plot->least_width = 130;
    rx_extent extents[PANELS];
    size_t last = TRAINING;
    for (size_t panel = 0; panel < PANELS; panel++) {
        extents[panel] = rx_extent_of(curves[panel], count, 'y');
        last = isfinite(extents[panel].low) ? panel : last;
    }
    for (size_t panel = 0; panel <= last; panel++) {
        if (!isfinite(extents[panel].low))
            continue;
        rx_plot_axis(plot, 'x',
                     panel != last && plot->columns == 1 ? ""
                     : has_solver                        ? "Iteration"
                                                         : "Round of trees",
                     iterations, RX_AXIS_LOG_IF_WIDE | RX_AXIS_WHOLE);
        rx_plot_axis(plot, 'y', labels[panel], extents[panel],
                     panel == GRADIENT ? RX_AXIS_LOG : RX_AXIS_LOG_IF_WIDE);
        rx_plot_curves(plot, curves[panel], RX_AS_LINES, NULL);
    }
    return true;
}
