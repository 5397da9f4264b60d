/* Fits and applies the maps from a model's scores to calibrated probabilities: Platt's sigmoid and
 * isotonic regression. */
#include "model/calibration.h"

#include "numeric/elementwise.h"
#include "numeric/newton_2d.h"

#include <gsl/gsl_interp.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* The rows' scores for one class, with `hits` 1 in the rows of that class and 0 elsewhere. */
typedef struct {
    size_t rows;
    const double *raw;
    double *hits, *weights;
} binary_scores;

static rx_derivatives_2d platt_at(const binary_scores *data, const double *x, const double line[2],
                                  double *work) {
    double *slopes = work, *curvature = work + data->rows;
    for (size_t i = 0; i < data->rows; i++)
        slopes[i] = line[0] + line[1] * x[i];
    rx_derivatives_2d point = {
        .value = rx_vector_cross_entropy(data->rows, slopes, data->hits, data->weights, curvature)};
    rx_add_terms_2d(&point, data->rows, x, slopes, curvature);
    return point;
}

/* Moves the targets away from 0 and 1 as if each class had one more row of either kind, so that the
 * optimum is finite (Platt 1999). Returns the log-odds of the base rate. */
static double soften_targets(binary_scores *data) {
    double count[2] = {0, 0};
    for (size_t i = 0; i < data->rows; i++)
        count[data->hits[i] != 0] += data->weights[i];
    for (size_t i = 0; i < data->rows; i++)
        data->hits[i] = data->hits[i] != 0 ? (count[1] + 1) / (count[1] + 2) : 1 / (count[0] + 2);
    return log((count[1] + 1) / (count[0] + 1));
}

/* Newton's method with step halving, on standardised scores. */
static rx_calibration_map fit_platt(rx_arena *scratch, binary_scores *data) {
    double line[2] = {soften_targets(data), 0};
    double centre = gsl_stats_mean(data->raw, 1, data->rows);
    double spread = gsl_stats_sd_with_fixed_mean(data->raw, 1, data->rows, centre);
    if (!(spread > 0))
        return (rx_calibration_map){.intercept = line[0]};
    double *x = RX_NEW(scratch, double, data->rows),
           *work = RX_NEW(scratch, double, 2 * data->rows);
    for (size_t i = 0; i < data->rows; i++)
        x[i] = (data->raw[i] - centre) / spread;

    rx_derivatives_2d here = platt_at(data, x, line, work);
    double share = 1;
    for (int trial = 0; trial < 200; trial++) {
        double step[2], scale = share / rx_newton_step_2d(&here, step);
        step[0] *= scale;
        step[1] *= scale;
        if (!(fabs(step[0]) + fabs(step[1]) > 1e-10))
            break;
        double next[2] = {line[0] + step[0], line[1] + step[1]};
        rx_derivatives_2d there = platt_at(data, x, next, work);
        bool better = there.value <= here.value * (1 + 1e-13);
        share = better ? 1 : share / 2;
        if (better) {
            here = there;
            memcpy(line, next, sizeof line);
        }
    }
    return (rx_calibration_map){.slope = line[1] / spread,
                                .intercept = line[0] - line[1] * centre / spread};
}

typedef struct {
    double first, last, hits, weight;
} pool;

static void add_point(rx_calibration_map *map, double raw, const pool *rows) {
    map->raw[map->points] = raw;
    map->probability[map->points++] = fmin(1, rows->hits / rows->weight);
}

/* Pools adjacent violators, and keeps the two ends of each pool. */
static rx_calibration_map fit_isotonic(rx_arena *arena, rx_arena *scratch,
                                       const binary_scores *data) {
    size_t *order = RX_NEW(scratch, size_t, data->rows), count = 0;
    gsl_sort_index(order, data->raw, 1, data->rows);
    pool *pools = RX_NEW(scratch, pool, data->rows);
    for (size_t i = 0; i < data->rows;) {
        pool next = {.first = data->raw[order[i]], .last = data->raw[order[i]]};
        do {
            next.hits += data->weights[order[i]] * data->hits[order[i]];
            next.weight += data->weights[order[i]];
        } while (++i < data->rows && data->raw[order[i]] == next.first);
        while (count &&
               pools[count - 1].hits * next.weight >= next.hits * pools[count - 1].weight) {
            pool before = pools[--count];
            next = (pool){before.first, next.last, before.hits + next.hits,
                          before.weight + next.weight};
        }
        pools[count++] = next;
    }
    rx_calibration_map map = {.raw = RX_NEW(arena, double, 2 * count),
                              .probability = RX_NEW(arena, double, 2 * count)};
    for (size_t i = 0; i < count; i++) {
        add_point(&map, pools[i].first, &pools[i]);
        if (pools[i].last > pools[i].first)
            add_point(&map, pools[i].last, &pools[i]);
    }
    return map;
}

static const double *inputs_of(rx_arena *arena, const rx_calibration *calibration,
                               const rx_scores *scores) {
    if (!scores->stated)
        return scores->raw;
    if (!calibration->of_log_odds)
        return scores->probability;
    size_t count = scores->width * rx_scores_stored(scores);
    double *log_odds = RX_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        log_odds[i] = rx_finite_log_odds(scores, scores->raw[i]);
    return log_odds;
}

rx_calibration rx_calibration_fit(rx_arena *arena, rx_calibrate method, const rx_outcome *outcome,
                                  const rx_truth *truth, const rx_scores *scores) {
    rx_calibration calibration = {.method = method};
    if (method == RX_CALIBRATE_NONE)
        return calibration;
    calibration.of_log_odds = method == RX_CALIBRATE_PLATT && scores->stated;
    rx_arena *held = rx_arena_new(arena);
    const double *inputs = inputs_of(held, &calibration, scores);
    calibration.map_count = scores->width;
    calibration.maps = RX_NEW(arena, rx_calibration_map, scores->width);
    for (size_t run = 0; run < scores->width; run++) {
        rx_arena *scratch = rx_arena_new(arena);
        binary_scores data = {truth->rows, inputs + run * truth->rows,
                              RX_NEW(scratch, double, truth->rows),
                              RX_NEW(scratch, double, truth->rows)};
        for (size_t i = 0; i < truth->rows; i++) {
            data.hits[i] = truth->labels[i] == (scores->width > 1 ? run : outcome->positive);
            data.weights[i] = rx_row_weight(truth, i);
        }
        calibration.maps[run] = method == RX_CALIBRATE_PLATT ? fit_platt(scratch, &data)
                                                             : fit_isotonic(arena, scratch, &data);
        rx_arena_free(scratch);
    }
    rx_arena_free(held);
    return calibration;
}

static double interpolate(const rx_calibration_map *map, double raw) {
    size_t last = map->points - 1;
    if (!(raw > map->raw[0]))
        return map->probability[0];
    if (raw >= map->raw[last])
        return map->probability[last];
    size_t i = gsl_interp_bsearch(map->raw, raw, 0, last);
    double share = (raw - map->raw[i]) / (map->raw[i + 1] - map->raw[i]);
    return fmin(1, map->probability[i] + share * (map->probability[i + 1] - map->probability[i]));
}

static void normalise(double *probability, size_t classes, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        double sum = 0;
        for (size_t run = 0; run < classes; run++)
            sum += probability[run * rows + row];
        for (size_t at = row; at < classes * rows; at += rows)
            probability[at] = sum > 0 ? probability[at] / sum : 1 / (double)classes;
    }
}

void rx_calibration_apply(rx_arena *arena, const rx_calibration *calibration, rx_scores *scores) {
    if (calibration->method == RX_CALIBRATE_NONE)
        return;
    bool platt = calibration->method == RX_CALIBRATE_PLATT;
    const double *raw = scores->raw, *inputs = inputs_of(arena, calibration, scores);
    size_t rows = rx_scores_stored(scores);
    double *mapped = RX_NEW(arena, double, scores->width *rows);
    for (size_t run = 0; run < scores->width; run++) {
        const rx_calibration_map *map = &calibration->maps[run];
        for (size_t at = run * rows; at < (run + 1) * rows; at++)
            mapped[at] =
                platt ? map->slope * inputs[at] + map->intercept : interpolate(map, inputs[at]);
    }
    if (scores->width > 1) {
        if (platt)
            rx_vector_sigmoid(scores->width * rows, mapped, mapped);
        normalise(mapped, scores->width, rows);
    }
    if (platt && scores->width == 1)
        rx_scores_from_log_odds(arena, mapped, scores);
    else
        rx_scores_from_probabilities(arena, mapped, scores);
    scores->raw = raw;
    scores->flags_below = false; /* the threshold applies to the calibrated probability */
}
