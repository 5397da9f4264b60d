/* Chooses the thresholds that a reader can step through. They lie where the scores of either class
 * are, and each is a short decimal in the units that people read, so it can be typed as shown. */
#include "metrics/evaluate/evaluator.h"

#include <gsl/gsl_sort_double.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLE = 2048, PER_CLASS = RX_MOST_STOPS / 2, MOST_DIGITS = 10 };

/* Evenly spaced rows of one class. Whenever it is full, every other row goes. */
typedef struct {
    double scores[SAMPLE];
    size_t count, skip_mask;
} score_sample;

static void add_score(score_sample *sample, double score) {
    if (!isfinite(score))
        return;
    sample->scores[sample->count++] = score;
    if (sample->count < SAMPLE)
        return;
    sample->count = SAMPLE / 2;
    sample->skip_mask = 2 * sample->skip_mask + 1;
    for (size_t i = 0; i < sample->count; i++)
        sample->scores[i] = sample->scores[2 * i];
}

/* Writes quantiles of each class's scores in the first repeat, in rising order. */
static size_t class_quantiles(const rx_evaluator *self, double *quantiles) {
    score_sample *samples = RX_NEW(self->scratch, score_sample, 2);
    rx_fold_scores scored = rx_repeat_scores(self, 0);
    for (size_t fold = 0, seen = 0, ones = 0; fold < scored.fold_count; fold++) {
        const rx_truth *truth = &scored.folds[fold].truth;
        const rx_scores *scores = &scored.scores[fold];
        const double *values = scores->probability ? scores->probability : scores->raw;
        for (size_t row = 0, rows = truth->rows; row < rows; row++, seen++) {
            size_t label = truth->labels[row], earlier_in_class = label ? ones : seen - ones;
            ones += label;
            if (!(earlier_in_class & samples[label].skip_mask))
                add_score(&samples[label], values[rx_scores_at(scores, 0, row)]);
        }
    }
    size_t count = 0;
    for (score_sample *sample = samples; sample < samples + 2; sample++) {
        gsl_sort(sample->scores, 1, sample->count);
        for (size_t i = 0; sample->count && i < PER_CLASS; i++)
            quantiles[count++] = sample->scores[i * (sample->count - 1) / (PER_CLASS - 1)];
    }
    gsl_sort(quantiles, 1, count);
    return count;
}

/* The threshold strictly between two scores that is shortest to write; NaN if all are too long. */
static double shortest_between(const rx_scores *scores, double low, double high) {
    double middle = rx_mirror_threshold(scores, low / 2 + high / 2);
    for (int digits = 1; low < high && digits <= MOST_DIGITS; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, middle);
        double threshold = rx_mirror_threshold(scores, strtod(text, NULL));
        if (low < threshold && threshold < high)
            return threshold;
    }
    return NAN;
}

size_t rx_place_stops(const rx_evaluator *self, double thresholds[RX_MOST_STOPS + 1]) {
    double quantiles[RX_MOST_STOPS];
    size_t found = class_quantiles(self, quantiles), count = 0;
    thresholds[count++] = -INFINITY;
    for (size_t i = 1; i < found; i++) {
        double between = shortest_between(self->scored.scores, quantiles[i - 1], quantiles[i]);
        if (!isnan(between))
            thresholds[count++] = between;
    }
    thresholds[count++] = INFINITY;
    return count;
}
