/* Writes a report's figures: a gnuplot script, its data and the rendered pictures for each.
 * kinds/ has one file a figure, parts/ what they share, and gnuplot/ the scripts' machinery. */
#ifndef RX_REPORT_FIGURES_FIGURES_H
#define RX_REPORT_FIGURES_FIGURES_H

#include "run/results.h"

typedef struct {
    const char *name;        /* "roc", "confusion-2": figures/NAME.gp */
    const char *title;       /* plain text */
    const char *how_to_read; /* one sentence on how to read it */
    size_t model;            /* RX_NONE for a figure of all models */
    unsigned rendered;       /* the rx_figure_format bits of the pictures that exist */
} rx_figure;

typedef struct {
    rx_figure *items; /* in the order in which a page shows them */
    size_t count;
    const char *gnuplot_version; /* NULL if it was not run */
    bool gnuplot_hangs; /* if set beforehand gnuplot is not run; set afterwards if it hung */
} rx_figures;

/* Writes into `folder`/figures, and adds to `figures`, which has none yet. One of `results` and
 * `sweep` is NULL. A gnuplot that is missing, fails or hangs is a finding. */
rx_status rx_figures_write(rx_arena *arena, const rx_results *results,
                           const rx_sweep_results *sweep, const char *folder, rx_figures *figures,
                           rx_findings *findings, rx_error *error);

/* "roc", "confusion", ...; NULL past the last. */
const char *rx_figure_kind_at(size_t index);

/* "#0072B2": a model's colour, the same in every figure and on the page. */
const char *rx_model_colour(const rx_results *results, size_t model);

#endif
