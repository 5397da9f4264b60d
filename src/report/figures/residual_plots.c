/* The figures `residuals` and `qq`. */
#include "report/figures/captions.h"
#include "report/figures/dots.h"

bool rx_draw_residuals(rx_plot *plot, const rx_results *results, size_t model) {
    const rx_residual_picture *picture = results->models[model].pictures->residuals;
    if (!picture)
        return false;
    const rx_dots *dots = &picture->dots;
    plot->title = rx_format(plot->arena, "Residuals: %s", rx_caption_model(plot, results, model));
    plot->reading = "The dots should form an even band around zero; a bend means that a term is "
                    "missing, and a funnel that the variance is unequal.";
    rx_note_final_fit(plot, dots);
    if (picture->trend.count)
        rx_plot_note(plot, "The solid line follows the mean residual.");
    rx_plot_dots(plot, dots, NULL);
    rx_plot_band(plot, picture->trend);
    rx_extent residuals = rx_extent_of_values(dots->y, dots->count);
    rx_extent_add(&residuals, 0);
    rx_plot_axis(plot, 'x', "Fitted value", rx_extent_of_values(dots->x, dots->count), 0);
    rx_plot_axis(plot, 'y', "Residual (actual − fitted)", residuals, 0);
    rx_plot_panel(plot,
                  "0 " RX_REFERENCE_LINE "\n"
                  "data index 0 using 1:2 with points pt 7 ps %g lc \"#60%s\"\n"
                  "data index 1 using 1:2 with lines lw 1.8 lc \"#222222\"",
                  rx_dot_size(dots), rx_model_style(model, results->model_count).colour + 1);
    return true;
}

bool rx_draw_qq(rx_plot *plot, const rx_results *results, size_t model) {
    const rx_residual_picture *picture = results->models[model].pictures->residuals;
    if (!picture)
        return false;
    plot->title =
        rx_format(plot->arena, "Normal Q-Q plot: %s", rx_caption_model(plot, results, model));
    plot->reading = "Normal residuals follow the diagonal; a bow means skew, and ends that leave "
                    "the band mean heavy or light tails.";
    rx_note_final_fit(plot, &picture->dots);
    rx_plot_note(plot, "Band: where a normal residual lies %g%% of the time.",
                 100 * results->experiment->report.confidence);
    const rx_band both[] = {picture->normal, picture->quantiles};
    rx_plot_band(plot, both[0]);
    rx_plot_band(plot, both[1]);
    plot->panel_width = plot->panel_height = 400;
    rx_plot_axis(plot, 'x', "Normal quantile", rx_extent_of(both, 2, 'x'), 0);
    rx_plot_axis(plot, 'y', "Standardised residual", rx_extent_of(both, 2, 'y'), 0);
    rx_plot_panel(plot,
                  "data index 0 using 1:3:4 with filledcurves lc \"black\" "
                  "fillstyle transparent solid 0.1 noborder\n"
                  "x " RX_REFERENCE_LINE "\n"
                  "data index 1 using 1:2 with points pt 7 ps %g lc \"%s\"",
                  rx_dot_size(&picture->dots), rx_model_style(model, results->model_count).colour);
    return true;
}
