/* Converts between log-odds and probabilities, and turns scores into predicted classes. */
#include "model/scores.h"

#include "base/parallel.h"
#include "numeric/elementwise.h"
#include "numeric/extremes.h"

#include <math.h>

bool rx_scores_answer(const rx_scores *scores, size_t row) {
    for (size_t column = 0; column < scores->width; column++) {
        size_t at = rx_scores_at(scores, column, row);
        if (isnan(scores->raw[at]) || (scores->log_odds && isnan(scores->log_odds[at])))
            return false;
    }
    return true;
}

static bool has_nan(const rx_scores *scores, const double *values) {
    return rx_extremes_of(scores->width * rx_scores_stored(scores), values).has_nan;
}

bool rx_scores_answer_all(const rx_scores *scores) {
    bool has_own_log_odds = scores->log_odds && scores->log_odds != scores->raw;
    return !has_nan(scores, scores->raw) &&
           !(has_own_log_odds && has_nan(scores, scores->log_odds));
}

double rx_scores_probability(const rx_scores *scores, const rx_outcome *outcome, size_t class_index,
                             size_t row) {
    if (!scores->probability)
        return NAN;
    if (outcome->kind == RX_MANY_CLASSES)
        return scores->probability[rx_scores_at(scores, class_index, row)];
    size_t at = rx_scores_at(scores, 0, row);
    if (class_index == outcome->positive)
        return scores->probability[at];
    /* 1 - p has few right digits where p is near 1. */
    return scores->probability[at] > 0.999 ? 1 / (1 + exp(scores->log_odds[at]))
                                           : 1 - scores->probability[at];
}

double rx_scores_shown(const rx_scores *scores, size_t row) {
    size_t column = scores->width > 1 ? scores->predicted[rx_scores_at(scores, 0, row)] : 0;
    return rx_shown_score(scores, scores->raw[rx_scores_at(scores, column, row)]);
}

static const double *values_at(rx_arena *arena, const rx_scores *scores, const double *values,
                               rx_rows positions) {
    if (!values)
        return NULL;
    double *kept = RX_NEW(arena, double, scores->width *positions.count);
    for (size_t column = 0; column < scores->width; column++)
        for (size_t i = 0; i < positions.count; i++)
            kept[column * positions.count + i] = values[column * scores->rows + positions.index[i]];
    return kept;
}

rx_scores rx_scores_of_rows(rx_arena *arena, const rx_scores *scores, rx_rows positions) {
    rx_scores kept = *scores;
    kept.rows = positions.count;
    if (scores->constant)
        return kept;
    kept.raw = values_at(arena, scores, scores->raw, positions);
    kept.probability = values_at(arena, scores, scores->probability, positions);
    kept.log_odds = scores->log_odds == scores->raw
                        ? kept.raw
                        : values_at(arena, scores, scores->log_odds, positions);
    if (scores->predicted) {
        rx_label *predicted = RX_NEW(arena, rx_label, positions.count);
        for (size_t i = 0; i < positions.count; i++)
            predicted[i] = scores->predicted[positions.index[i]];
        kept.predicted = predicted;
    }
    return kept;
}

double rx_finite_log_odds(const rx_scores *scores, double log_odds) {
    const double limit = log(1e6 - 1);
    bool too_far = scores->stated ? fabs(log_odds) > limit : isinf(log_odds) != 0;
    return too_far ? copysign(limit, log_odds) : log_odds;
}

typedef struct {
    void (*function)(size_t count, const double *in, double *out);
    const double *in;
    double *out;
} mapping;

static void map_piece(void *context, rx_piece piece) {
    const mapping *map = context;
    map->function(piece.end - piece.first, map->in + piece.first, map->out + piece.first);
}

static double *map_scores(rx_arena *arena, const rx_scores *scores, const double *in,
                          void (*function)(size_t, const double *, double *)) {
    size_t count = scores->width * rx_scores_stored(scores);
    mapping map = {function, in, RX_NEW(arena, double, count)};
    rx_parallel_pieces(count, map_piece, &map);
    return map.out;
}

void rx_scores_from_log_odds(rx_arena *arena, const double *log_odds, rx_scores *scores) {
    scores->raw = scores->log_odds = log_odds;
    scores->probability = map_scores(arena, scores, log_odds, rx_vector_sigmoid);
}

void rx_scores_from_probabilities(rx_arena *arena, const double *probability, rx_scores *scores) {
    scores->probability = probability;
    scores->raw = scores->log_odds = map_scores(arena, scores, probability, rx_vector_logit);
}

typedef struct {
    const double *values;
    double threshold;
    rx_label negative;
    rx_label *predicted;
} decision;

/* The two classes are 0 and 1, so a value above the threshold flips the negative class's bit. */
static void decide_piece(void *context, rx_piece piece) {
    const decision job = *(const decision *)context;
    for (size_t row = piece.first; row < piece.end; row++)
        job.predicted[row] = job.negative ^ (job.values[row] > job.threshold);
}

void rx_scores_decide(rx_arena *arena, const rx_outcome *outcome, double threshold,
                      rx_scores *scores) {
    if (outcome->kind == RX_REGRESSION)
        return;
    size_t rows = rx_scores_stored(scores);
    const double *values = scores->probability ? scores->probability : scores->raw;
    rx_label *predicted = RX_NEW(arena, rx_label, rows);
    scores->predicted = predicted;
    if (outcome->kind == RX_TWO_CLASSES) {
        decision job = {values, rx_mirror_threshold(scores, threshold),
                        (rx_label)(1 - outcome->positive), predicted};
        rx_parallel_pieces(rows, decide_piece, &job);
        return;
    }
    double *highest = rx_copy(arena, values, rows, sizeof *values);
    for (size_t column = 1; column < scores->width; column++)
        for (size_t row = 0; row < rows; row++)
            if (values[column * rows + row] > highest[row]) {
                highest[row] = values[column * rows + row];
                predicted[row] = (rx_label)column;
            }
    rx_release(highest);
}
