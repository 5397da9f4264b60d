/* The figure `qq-N`: standardised residuals against the quantiles of a normal distribution. */
#include "report/figures/parts/captions.h"
#include "report/figures/parts/dots.h"

bool rx_draw_qq(rx_plot *plot, const rx_results *results, size_t model) {
    const rx_residual_plots *plots = rx_figure_data(results, "residuals", model);
    if (!plots)
        return false;
    rx_title_model(plot, results, model, "Normal Q-Q plot");
    plot->how_to_read =
        "Normal residuals follow the diagonal; a bow means skew, and ends that leave "
        "the band mean heavy or light tails.";
    rx_note_final_fit(plot, results, &plots->dots);
    rx_plot_note(plot, "Band: where a normal residual lies %g%% of the time.",
                 100 * results->experiment->report.confidence);
    const rx_band both[] = {plots->normal, plots->quantiles};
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
                  rx_dot_size(&plots->dots), rx_model_colour(results, model));
    return true;
}
