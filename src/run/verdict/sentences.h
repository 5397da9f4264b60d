/* The makers of the verdict's sentences, and what they share. Each maker says nothing unless it has
 * something that would change what the reader does. verdict.c lists them in order. */
#ifndef RX_RUN_VERDICT_SENTENCES_H
#define RX_RUN_VERDICT_SENTENCES_H

#include "base/format.h"
#include "run/verdict/model_ranking.h"

typedef struct {
    rx_arena *arena;
    const rx_study *study;
    const rx_results *results;
    const rx_metric *metric; /* `rank_by` */
    const char *label;       /* of that metric, in the words that the report uses */
    double significance;     /* the level below which a p-value counts */
    size_t baseline, first, runner_up;
    size_t rival;                /* the strongest model that the first does not clearly beat */
    const rx_trivial_rule *rule; /* as rx_hardest_rule() gives it for the first model */
    bool rule_in_headline;
    rx_verdict verdict;
} rx_verdict_writer;

/* Adds a sentence, with its first letter in upper case. */
void rx_verdict_say(rx_verdict_writer *writer, const char *format, ...) RX_PRINTF(2, 3);
/* "'ridge'" or "the baseline" */
const char *rx_verdict_name(const rx_verdict_writer *writer, size_t model);
/* "flagging every row" or "flagging no row" */
const char *rx_verdict_rule_name(const rx_verdict_writer *writer, const rx_trivial_rule *rule);

static inline double rx_ranked_value(const rx_verdict_writer *writer, size_t model) {
    return rx_value_of(writer->results, model, writer->metric->name);
}

/* lead_sentences.c: how the first model stands against the others. */
void rx_say_leads(rx_verdict_writer *writer);
void rx_say_added_value(rx_verdict_writer *writer);
void rx_say_lead_over_rule(rx_verdict_writer *writer);
void rx_say_hidden_skill(rx_verdict_writer *writer);
void rx_say_unranked(rx_verdict_writer *writer);

/* simpler_models.c: what it gains over simpler kinds of model. */
void rx_say_worth_of_complexity(rx_verdict_writer *writer);

/* error_sentences.c: what its errors amount to. */
void rx_say_total_costs(rx_verdict_writer *writer);
void rx_say_errors(rx_verdict_writer *writer);
void rx_say_choice_of_accuracy(rx_verdict_writer *writer);

/* warning_sentences.c: reasons to distrust the numbers. */
void rx_say_leaks(rx_verdict_writer *writer);
void rx_say_suspect_target(rx_verdict_writer *writer);
void rx_say_in_sample(rx_verdict_writer *writer);
void rx_say_miscalibration(rx_verdict_writer *writer);
void rx_say_failed_fits(rx_verdict_writer *writer);
void rx_say_small_sample(rx_verdict_writer *writer);

#endif
