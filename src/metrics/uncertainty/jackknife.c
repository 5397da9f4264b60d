/* The jackknife of a cross-tabulation by groups: each cluster of groups is left out in turn. */
#include "metrics/uncertainty/uncertainty.h"

rx_jackknife rx_jackknife_new(rx_arena *arena, rx_crosstab source, size_t classes) {
    rx_jackknife jackknife = {source, rx_confusion_new(arena, classes),
                              rx_confusion_new(arena, classes),
                              .clusters = rx_clusters_of(&source)};
    rx_confusion_fill(&jackknife.all, &source, false);
    return jackknife;
}

/* Fractional weights leave a trace of rounding where the cluster held all of a count. */
static double without(double all, double own) {
    return all - own > 1e-12 * all ? all - own : 0;
}

void rx_jackknife_next(rx_jackknife *jackknife) {
    const rx_crosstab *source = &jackknife->source;
    rx_crosstab cluster = {source->cells + jackknife->next_cell, .count = 1};
    while (++jackknife->next_cell < source->count &&
           source->cells[jackknife->next_cell].layer == cluster.cells->layer)
        cluster.count++;
    rx_confusion *rest = &jackknife->rest;
    rx_confusion_fill(rest, &cluster, false);
    double scale = rx_jackknife_scale(jackknife);
    rest->total = scale * without(jackknife->all.total, rest->total);
    for (size_t k = 0; k < rest->classes; k++) {
        rx_counts all = jackknife->all.of_class[k], own = rest->of_class[k];
        rest->of_class[k] =
            (rx_counts){scale * without(all.tp, own.tp), scale * without(all.fp, own.fp),
                        scale * without(all.fn, own.fn), scale * without(all.tn, own.tn)};
    }
}

/* The variance is Hansen's (2022): the squares are taken about the estimate itself and are not
 * scaled down, so it is not too small on average, however uneven the clusters are. The degrees of
 * freedom are Satterthwaite's, from the spread of those squares (Pan and Wall 2002), so they fall
 * where a few clusters make up most of the variance. */
rx_sampling_error rx_jackknife_error(double value, const double *replicates, size_t count) {
    double clusters = 0, squares = 0, fourths = 0;
    for (size_t i = 0; i < count; i++) {
        double square = (replicates[i] - value) * (replicates[i] - value);
        if (isnan(square))
            continue;
        clusters++;
        squares += square > 1e-26 * value * value ? square : 0; /* below that lies rounding */
        fourths += square * square;
    }
    if (clusters < 2)
        return (rx_sampling_error){NAN, NAN, 0};
    double spread = (fourths - squares * squares / clusters) * clusters / (clusters - 1);
    double df = squares > 0 ? rx_divide(2 * squares * squares, spread) : NAN;
    return (rx_sampling_error){squares, fmin(df, clusters - 1), 0};
}
