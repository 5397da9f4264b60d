/* The figure `residuals-N`: residuals against fitted values. */
#include "report/figures/parts/captions.h"
#include "report/figures/parts/dots.h"

bool rx_draw_residuals(rx_plot *plot, const rx_results *results, size_t model) {
    const rx_residual_plots *plots = rx_figure_data(results, "residuals", model);
    if (!plots)
        return false;
    const rx_dots *dots = &plots->dots;
    rx_title_model(plot, results, model, "Residuals");
    plot->how_to_read =
        "The dots should form an even band around zero; a bend means that a term is "
        "missing, and a funnel that the variance is unequal.";
    rx_note_final_fit(plot, results, dots);
    if (plots->trend.count)
        rx_plot_note(plot, "The solid line follows the mean residual.");
    rx_plot_dots(plot, dots, NULL);
    rx_plot_band(plot, plots->trend);
    rx_extent residuals = rx_extent_of_values(dots->y, dots->count);
    rx_extent_add(&residuals, 0);
    rx_plot_axis(plot, 'x', "Fitted value", rx_extent_of_values(dots->x, dots->count), 0);
    rx_plot_axis(plot, 'y', "Residual (actual − fitted)", residuals, 0);
    rx_plot_panel(plot,
                  "0 " RX_REFERENCE_LINE "\n"
                  "data index 0 using 1:2 with points pt 7 ps %g lc \"#60%s\"\n"
                  "data index 1 using 1:2 with lines lw 1.8 lc \"#222222\"",
                  rx_dot_size(dots), rx_model_colour(results, model) + 1);
    return true;
}
