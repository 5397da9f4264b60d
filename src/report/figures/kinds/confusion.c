/* The figure `confusion-N`: one model's confusion matrix as a heat map. */
#include "report/figures/parts/captions.h"

#include "base/parallel.h"

enum { MOST_CLASSES = 24, MOST_WITH_SHARES = 10 };

/* Of two classes the positive one comes first. Of very many, the `count` that are involved in the
 * most mistakes are shown. */
static const size_t *choose_classes(rx_arena *arena, const rx_outcome *outcome,
                                    const double *counts, size_t count) {
    size_t classes = outcome->classes;
    if (outcome->kind == RX_TWO_CLASSES)
        return rx_copy(arena, (size_t[]){outcome->positive, 1 - outcome->positive}, 2,
                       sizeof(size_t));
    double *mistakes = RX_NEW(arena, double, classes);
    for (size_t actual = 0; actual < classes; actual++)
        for (size_t predicted = 0; predicted < classes; predicted++) {
            double rows = actual == predicted ? 0 : counts[actual * classes + predicted];
            mistakes[actual] += rows;
            mistakes[predicted] += rows;
        }
    return rx_largest_positions(arena, mistakes, classes, count);
}

/* Returns the width of the widest count. */
static double put_cells(rx_plot *plot, const double *counts, size_t classes, const size_t *shown,
                        size_t count) {
    double widest = 0;
    rx_plot_block(plot);
    for (size_t row = 0; row < count; row++) {
        const double *cells = counts + shown[row] * classes;
        double total = 0;
        for (size_t column = 0; column < classes; column++)
            total += cells[column];
        for (size_t column = 0; column < count; column++) {
            double cell = cells[shown[column]];
            rx_plot_row(plot, (double[]){(double)column + 1, (double)row + 1, cell, cell / total},
                        4);
            const char *text = rx_format(plot->arena, cell >= 1000 ? "%.0f" : "%.4g", cell);
            widest = fmax(widest, RX_FONT_SIZE * rx_text_ems(text));
        }
    }
    return widest;
}

static void label_axes(rx_plot *plot, const char *const *names, size_t count, double cell_width,
                       double cell_height) {
    rx_plot_rows(plot, names, count, cell_height);
    double widest = plot->left - 28;
    if ((widest + 10) * (double)count <= 700)
        cell_width = fmax(cell_width, widest + 10);
    bool slanted = widest + 6 > cell_width;
    plot->left += 24;
    plot->least_width = plot->panel_width = cell_width * (double)count;
    plot->bottom = slanted ? 0.71 * widest + 58 : 62;
    rx_plot_command(plot,
                    "set xrange [0.5:%zu.5]; unset xtics; unset grid; unset border\n"
                    "set for [i=1:%zu] label Row[i] at first i, graph 0 offset 0,-0.9 %s\n"
                    "set label \"Predicted class\" at graph 0.5, graph -%.1f/Tall center\n"
                    "set label \"Actual class\" at graph -%.1f/Wide, graph 0.5 center rotate by 90",
                    count, count, slanted ? "right rotate by 45" : "center", plot->bottom - 18,
                    plot->left - 20);
}

static void draw_cells(rx_plot *plot, size_t count, const char *colour) {
    rx_plot_command(plot,
                    "# Columns: predicted class, actual class, rows, share of the actual class.\n"
                    "set palette defined (0 \"#FAFAFA\", 1 \"#%06X\"); set cbrange [0:1]; "
                    "unset colorbox\n"
                    "count(n) = sprintf(n >= 1000 ? \"%%.0f\" : \"%%.4g\", n)\n"
                    "share(s) = s == s ? sprintf(\"%%.1f%%%%\", 100*s) : \"\"",
                    rx_tint(colour, 0.5));
    rx_text clauses = rx_text_new(plot->arena);
    rx_text_put(&clauses, "data using 1:2:(0.49):(0.485):($3 > 0 ? $4 : 0) with boxxyerror "
                          "fillstyle solid noborder fillcolor palette\n");
    if (count == 2) {
        rx_plot_command(plot, "array Kind[4] = [\"TP\", \"FN\", \"FP\", \"TN\"]\n"
                              "array Meaning[4] = [\"found\", \"missed\", \"false alarm\", "
                              "\"rightly passed\"]");
        rx_text_put(&clauses,
                    "data using 1:($2-0.27):(Kind[$0+1].\": \".Meaning[$0+1]) with labels\n"
                    "data using 1:2:(count($3)) with labels font \",20\"\n"
                    "data using 1:($2+0.27):(share($4)) with labels");
    } else if (count <= MOST_WITH_SHARES) {
        rx_text_put(&clauses, "data using 1:($2-0.15):(count($3)) with labels\n"
                              "data using 1:($2+0.2):(share($4)) with labels font \",10\"");
    } else {
        rx_text_put(&clauses,
                    "data using 1:2:($3 > 0 ? count($3) : \"\") with labels font \",11\"");
    }
    rx_plot_panel(plot, "%s", clauses.chars);
}

bool rx_draw_confusion(rx_plot *plot, const rx_results *results, size_t model) {
    const rx_outcome *outcome = &results->dataset->outcome;
    const double *counts = results->models[model].evaluation.confusion;
    if (outcome->kind == RX_REGRESSION)
        return false;
    size_t count = rx_min(outcome->classes, MOST_CLASSES);
    const size_t *shown = choose_classes(plot->arena, outcome, counts, count);
    const char *names[MOST_CLASSES];
    for (size_t i = 0; i < count; i++)
        names[i] = rx_caption_class(plot, results, shown[i]);

    rx_title_model(plot, results, model, "Confusion matrix");
    plot->how_to_read =
        "Each row is an actual class and each column a predicted one, so the diagonal "
        "is right and every other cell is a kind of mistake.";
    rx_note_validation(plot, results);
    rx_plot_note(plot, "%s: share of the actual class.",
                 count <= MOST_WITH_SHARES ? "Shade and percentage" : "Shade");
    if (count < outcome->classes)
        rx_plot_note(plot, "These are the %zu of %zu classes that are confused most.", count,
                     outcome->classes);
    else if (count > 2)
        rx_plot_note(plot,
                     "A class's TP lie on the diagonal, its FN in the rest of its row, its FP "
                     "in the rest of its column, and its TN elsewhere.");

    double widest = put_cells(plot, counts, outcome->classes, shown, count);
    double side = fmax(300 / (double)count, count <= MOST_WITH_SHARES ? 48 : 26);
    label_axes(plot, names, count, fmax(count == 2 ? 140 : side, widest + 6),
               count == 2 ? 116 : side);
    draw_cells(plot, count, rx_model_colour(results, model));
    return true;
}
