/* Measures flagging every row and flagging none as if they were models with constant scores, and
 * tests each model against them. */
#include "run/trivial_rules.h"

#include <string.h>

/* These metrics can favour a rule without skill over both a real model and the baseline. */
static bool rewards_trivial_rules(const rx_metric *metric) {
    static const char *const names[] = {"f1", "f_beta", "jaccard", "cost"};
    for (size_t i = 0; i < RX_COUNT(names); i++)
        if (strcmp(metric->name, names[i]) == 0)
            return true;
    return false;
}

static const rx_scores *constant_scores(rx_arena *arena, const rx_study *study, bool flags) {
    static const double score = 0;
    rx_label *label = RX_NEW(arena, rx_label, 1);
    *label = (rx_label)(flags ? study->outcome->positive : 1 - study->outcome->positive);
    rx_scores *scores = RX_NEW(arena, rx_scores, study->fold_count);
    for (size_t fold = 0; fold < study->fold_count; fold++)
        scores[fold] = (rx_scores){.rows = study->folds[fold].truth.rows,
                                   .width = 1,
                                   .constant = true,
                                   .raw = &score,
                                   .predicted = label};
    return scores;
}

const rx_trivial_rule *rx_measure_trivial_rules(rx_arena *arena, const rx_study *study,
                                                const rx_scored_model *models,
                                                const rx_evaluation *evaluations, size_t count) {
    if (study->outcome->kind != RX_TWO_CLASSES)
        return NULL;
    /* Only the values of the counts and the cost are wanted, and groups do not change those. */
    rx_study brief = *study;
    brief.group_count = 0;
    brief.skipped_families = 1U << RX_FROM_RANKING;
    rx_trivial_rule *rules = RX_NEW(arena, rx_trivial_rule, RX_TRIVIAL_RULES);
    for (size_t index = 0; index < RX_TRIVIAL_RULES; index++) {
        rx_trivial_rule *rule = &rules[index];
        rule->name = index == RX_FLAG_ALL ? "flag_all" : "flag_none";
        rx_scored_model scored = {.scores = constant_scores(arena, study, index == RX_FLAG_ALL)};
        /* `in_sample` spares the rule the intervals, which nothing shows. */
        rx_evaluate(arena, &brief, &(rx_scored_model){.scores = scored.scores, .in_sample = true},
                    &rule->evaluation);
        if (!rewards_trivial_rules(study->rank_by))
            continue;
        rx_comparison *tests = RX_NEW(arena, rx_comparison, count);
        for (size_t model = 0; model < count; model++)
            tests[model] = rx_compare_two(arena, study, (rx_scored_model[]){models[model], scored},
                                          (rx_evaluation[]){evaluations[model], rule->evaluation},
                                          study->rank_by);
        rule->tests = tests;
    }
    return rules;
}
