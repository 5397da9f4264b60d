/* The makers of the methods text, and what they write with. methods.c puts them in order. A model
 * type and an analysis bring their own rx_description, so they need no maker. */
#ifndef RX_REPORT_METHODS_SENTENCES_H
#define RX_REPORT_METHODS_SENTENCES_H

#include "report/methods/methods.h"
#include "run/columns_read.h"

typedef struct {
    rx_arena *arena;
    const rx_results *results;
    rx_methods *methods;
} rx_methods_draft;

/* Adds its sentences, or none where the run did no such thing. */
typedef void rx_methods_maker(const rx_methods_draft *draft);

/* data.c */
rx_methods_maker rx_methods_rows, rx_methods_outcome, rx_methods_weights, rx_methods_predictors,
    rx_methods_missing_values;
/* models.c */
rx_methods_maker rx_methods_models, rx_methods_baseline;
/* evaluation.c */
rx_methods_maker rx_methods_validation, rx_methods_metrics, rx_methods_calibration_curve,
    rx_methods_intervals, rx_methods_tests;

rx_methods_maker rx_start_paragraph;
/* Adds a sentence, and gives it its capital and its full stop. */
void rx_add_method(const rx_methods_draft *draft, const char *format, ...) RX_PRINTF(2, 3);
/* Lists the reference, and returns `text` with its citation. A NULL reference adds nothing. */
const char *rx_cite(const rx_methods_draft *draft, const char *text, const rx_reference *reference);

typedef struct {
    const char **items;
    size_t count;
} rx_phrases;

void rx_add_phrase(rx_arena *arena, rx_phrases *phrases, const char *format, ...) RX_PRINTF(3, 4);
/* "a, b and c". Unlike rx_format_list(), it has room for all that a paper would name. */
const char *rx_join_phrases(rx_arena *arena, rx_phrases phrases);
/* Its label under `report.words`. */
const char *rx_metric_in_words(const rx_methods_draft *draft, const rx_metric *metric);

#endif
