/* Builds studies from plain arrays. */
#ifndef RX_TEST_METRICS_SUPPORT_H
#define RX_TEST_METRICS_SUPPORT_H

#include "base/random.h"
#include "metrics/comparison.h"
#include "tap.h"

enum { MOST_MODELS = 4 };

typedef struct {
    size_t classes; /* with two, class 1 is positive */
    rx_truth truth;
    size_t group_count;
    const uint32_t *fold_of; /* NULL: one fold */
    size_t repeats;          /* of the same folds; 0 means 1 */
    /* Each model's columns of probabilities, or of raw scores in a regression or if `raw`. */
    const double *models[MOST_MODELS];
    bool raw, constant[MOST_MODELS], in_sample[MOST_MODELS];
    const char *rank_by;
    bool classic;
} held_out_rows;

typedef struct {
    rx_outcome *outcome;
    rx_study study;
    rx_scored_model scored[MOST_MODELS];
    rx_evaluation evaluations[MOST_MODELS];
    size_t models;
    rx_comparisons comparisons;
} evaluated_study;

evaluated_study evaluate_rows(rx_arena *arena, held_out_rows rows);
const rx_measure *measure_of(const evaluated_study *result, size_t model, const char *metric);
/* Of the first two models; all NaN if there is no p-value. */
rx_comparison comparison_of(const evaluated_study *result, const char *metric);

/* 120 rows and two models from integer recurrences, which other programs can repeat: with
 * s(a, m) = (a i² + 7 i + 3) mod m, the truth comes from s(5, 101) and the noise from s(11, 97),
 * s(23, 97) and s(37, 97). `classes` is 0, 2 or 3. */
held_out_rows reference_rows(rx_arena *arena, size_t classes);

/* Two models of like skill. Scores are rounded to steps of `grain`, if that is not 0. */
held_out_rows random_rows(rx_arena *arena, gsl_rng *random, size_t classes, size_t rows,
                          double grain);

/* Each row as often as `copies` says, or else as its weight does. Copies share a group of their own
 * if `grouped`. */
held_out_rows written_out(rx_arena *arena, held_out_rows rows, size_t copies, bool grouped);

/* row / size, modulo `count` */
uint32_t *striped(rx_arena *arena, size_t rows, size_t size, size_t count);

/* Whether all measures, tables and comparisons agree; names the first that does not. */
bool same_results(const evaluated_study *a, const evaluated_study *b, double tolerance);

#endif
