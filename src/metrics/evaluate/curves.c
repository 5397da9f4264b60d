/* ROC and precision-recall curves: tracing, thinning, averaging over folds, and the ROC band. */
#include "metrics/evaluate/evaluator.h"

enum { MOST_POINTS = 1000, GRID_STEPS = 200 };

/* Skips unweighted rows in strides for as long as the curve stays short of `goal`. Stopping inside
 * a tie does no harm, since a point is only taken at the end of one. */
static void skip_towards(const rx_sorted_scores *order, double per_positive, double per_negative,
                         double goal, rx_tie *tie) {
    enum { STRIDE = 128 };
    while (!order->weights && tie->end + STRIDE < order->count) {
        double positives = (double)rx_count_positives(order, tie->end, tie->end + STRIDE);
        double tp = tie->tp + positives, fp = tie->fp + (STRIDE - positives);
        if (tp * per_positive + fp * per_negative >= goal)
            return;
        *tie = (rx_tie){.end = tie->end + STRIDE, .tp = tp, .fp = fp};
    }
}

void rx_trace_curve(rx_arena *arena, const rx_sorted_scores *order, rx_curve *curve) {
    size_t room = 1;
    for (rx_tie tie = {0}; room <= MOST_POINTS && rx_next_tie(order, &tie);)
        room++;
    /* Thinning keeps a point for each equal step along the curve, whose fpr + tpr columns to 2. */
    bool thinned = room > MOST_POINTS;
    double steps = (MOST_POINTS - 4) / 2.0, next_step = 0;
    double per_positive = steps / order->positives, per_negative = steps / order->negatives;

    rx_curve_point *points = RX_NEW(arena, rx_curve_point, room);
    size_t count = 0;
    points[count++] = (rx_curve_point){INFINITY, 0, 0, NAN};
    for (rx_tie tie = {0}; rx_next_tie(order, &tie);) {
        double travelled = tie.tp * per_positive + tie.fp * per_negative;
        if (thinned && travelled < next_step && tie.end < order->count)
            continue;
        next_step = floor(travelled) + 1;
        points[count++] = (rx_curve_point){rx_score_at(order, tie.first), tie.fp / order->negatives,
                                           tie.tp / order->positives, tie.tp / (tie.tp + tie.fp)};
        if (thinned)
            skip_towards(order, per_positive, per_negative, next_step, &tie);
    }
    curve->points = points;
    curve->count = count;
}

/* The highest y at x of the line through points whose x never falls. */
static double height_at(const rx_band_point *points, size_t count, double x) {
    size_t last = 0; /* at or before x */
    for (size_t open = count; open > 1; open -= open / 2)
        if (points[last + open / 2].x <= x)
            last += open / 2;
    if (last + 1 == count)
        return points[last].y;
    rx_band_point left = points[last], right = points[last + 1];
    return left.y + (right.y - left.y) * (x - left.x) / (right.x - left.x);
}

typedef enum { ROC, PRECISION_RECALL } curve_kind;

/* A precision-recall curve starts level, at the precision of its first rows. */
static rx_band_point *corners_of(rx_arena *arena, const rx_curve *curve, curve_kind kind) {
    const rx_curve_point *at = curve->points;
    rx_band_point *corners = RX_NEW(arena, rx_band_point, curve->count);
    for (size_t i = 0; i < curve->count; i++)
        corners[i] = kind == ROC ? (rx_band_point){at[i].fpr, at[i].tpr, NAN, NAN}
                                 : (rx_band_point){at[i].tpr, at[i ? i : 1].precision, NAN, NAN};
    return corners;
}

/* Precision is read where a recall is first reached, as average precision reads it. */
static void add_curve(rx_arena *arena, const rx_curve *curve, rx_band_point *roc,
                      rx_band_point *pr) {
    rx_band_point *corners = corners_of(arena, curve, ROC);
    for (size_t step = 0, at = 1; step <= GRID_STEPS; step++) {
        double x = (double)step / GRID_STEPS;
        while (at + 1 < curve->count && (curve->points[at].tpr < x || curve->points[at].tpr == 0))
            at++;
        roc[step].y += height_at(corners, curve->count, x);
        pr[step].y += curve->points[at].precision;
    }
    rx_release(corners);
}

/* Both rates of a point have sampling error, and Wilson's interval gives each. The curve turns the
 * error in fpr into one in height, and the two errors are added in quadrature. */
static void add_band(rx_band_point *roc, size_t count, double positives, double negatives,
                     double critical) {
    for (rx_band_point *point = roc; point < roc + count; point++) {
        rx_estimate tpr = rx_wilson(point->y, positives, critical);
        rx_estimate fpr = rx_wilson(point->x, negatives, critical);
        double left = fpr.low > 0 ? fmin(height_at(roc, count, fpr.low), point->y) : 0;
        double right = height_at(roc, count, fpr.high);
        point->low = fmax(0, point->y - hypot(point->y - tpr.low, point->y - left));
        point->high = fmin(1, point->y + hypot(tpr.high - point->y, right - point->y));
    }
}

void rx_average_curves(rx_arena *arena, rx_evaluation *evaluation, double positives,
                       double negatives, double critical) {
    size_t curves = evaluation->curve_count, roc_count, pr_count;
    rx_band_point *roc, *pr;
    if (curves == 0)
        return;
    if (curves == 1) {
        roc_count = pr_count = evaluation->curves->count;
        roc = corners_of(arena, evaluation->curves, ROC);
        pr = corners_of(arena, evaluation->curves, PRECISION_RECALL);
    } else {
        pr_count = GRID_STEPS + 1;
        roc_count = pr_count + 1; /* and the origin */
        roc = RX_NEW(arena, rx_band_point, roc_count);
        pr = RX_NEW(arena, rx_band_point, pr_count);
        for (size_t i = 0; i < curves; i++)
            add_curve(arena, &evaluation->curves[i], roc + 1, pr);
        roc[0] = (rx_band_point){0, 0, NAN, NAN};
        for (size_t step = 0; step <= GRID_STEPS; step++) {
            double x = (double)step / GRID_STEPS;
            roc[step + 1] = (rx_band_point){x, roc[step + 1].y / (double)curves, NAN, NAN};
            pr[step] = (rx_band_point){x, pr[step].y / (double)curves, NAN, NAN};
        }
    }
    if (positives > 0 && negatives > 0 && critical > 0)
        add_band(roc, roc_count, positives, negatives, critical);
    evaluation->mean_roc = (rx_band){roc, roc_count};
    evaluation->mean_pr = (rx_band){pr, pr_count};
}
