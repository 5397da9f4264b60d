/* The finding `subgroup_gap`: a level in which the leading model's recall, specificity or AUC
 * differs from that in the other rows, by much and beyond chance. */
#include "config/words.h"
#include "metrics/compare/paired.h"
#include "metrics/level_gaps.h"
#include "run/analyses/subgroups/subgroups.h"

_Static_assert((int)RX_GAP_METRICS == (int)RX_SUBGROUP_METRICS, "the tested metrics are shown");

/* 0.1, and enough to keep rounding from making a gap of exactly that a wider one. */
static const double WIDE_GAP = 0.1 + 1e-12;

typedef struct {
    rx_mean inside, outside, variance, df;
} mean_gap;

/* Repeats score the same rows again, so their variances are averaged and do not shrink. */
static rx_level_gap *gaps_of_column(rx_arena *arena, const rx_study *study,
                                    const rx_pooled_repeat *repeats,
                                    const rx_subgroup_column *column) {
    size_t count = column->level_count * RX_GAP_METRICS;
    mean_gap *means = RX_NEW(arena, mean_gap, count);
    for (const rx_pooled_repeat *repeat = repeats; repeat < repeats + study->repeats; repeat++) {
        uint16_t *levels = RX_NEW(arena, uint16_t, repeat->truth.rows);
        for (size_t i = 0; i < repeat->truth.rows; i++)
            levels[i] = column->level_of_row[repeat->rows[i]];
        const rx_level_gap *own = rx_level_gaps(arena, study, &repeat->truth, &repeat->scores,
                                                levels, column->level_count);
        for (size_t i = 0; i < count; i++) {
            rx_mean_add(&means[i].inside, own[i].inside, 1);
            rx_mean_add(&means[i].outside, own[i].outside, 1);
            rx_mean_add(&means[i].variance, own[i].variance, 1);
            rx_mean_add(&means[i].df, own[i].df, 1);
        }
        rx_release(levels);
    }
    rx_level_gap *gaps = RX_NEW(arena, rx_level_gap, count);
    for (size_t i = 0; i < count; i++)
        gaps[i] = (rx_level_gap){rx_mean_value(means[i].inside), rx_mean_value(means[i].outside),
                                 rx_mean_value(means[i].variance), rx_mean_value(means[i].df)};
    return gaps;
}

/* The size of a gap less two standard errors. */
static double sure_size(const rx_comparison *test) {
    return fabs(test->difference) * (1 - 2 / fabs(test->statistic));
}

/* A level in which the model does worse comes before any in which it does better. */
static bool is_graver(const rx_comparison *test, const rx_comparison *than) {
    if (!than || (test->difference < 0) != (than->difference < 0))
        return !than || test->difference < 0;
    return sure_size(test) > sure_size(than);
}

static void report_gap(const rx_gathering *gathering, const rx_subgroups *subgroups,
                       const rx_comparison *test, rx_level_gap gap) {
    const rx_results *results = gathering->results;
    rx_arena *arena = gathering->scratch;
    rx_subgroup *subgroup = &subgroups->items[test->a];
    subgroup->has_gap = true;
    const char *p = rx_format_p_value(arena, test->p_adjusted);
    rx_findings_add(
        gathering->findings, RX_FINDING_SUBGROUP_GAP, results->models[subgroups->model].spec->name,
        results->dataset->subgroup_columns[subgroup->column].name,
        "%s%s is %s where %s: %s in the other rows (adjusted p %s%s); %s",
        results->dataset->outcome.kind == RX_MANY_CLASSES ? "the classes' mean " : "",
        rx_worded(arena, results->experiment, test->metric->label),
        test->difference < 0 ? "lower" : "higher",
        rx_describe_subgroup(arena, results->dataset, subgroup),
        rx_format_versus(arena, gap.inside, gap.outside), *p == '<' ? "< " : "= ", p + (*p == '<'),
        rx_metric_needs_threshold(test->metric)
            ? "see in subgroups.csv whether the classes' shares differ there, which alone can "
              "cause this, and judge whether one decision rule suits all levels"
            : "judge the model level by level, and look for features that tell the classes apart "
              "where it is weaker");
}

void rx_find_subgroup_gaps(const rx_gathering *gathering, const rx_study *study,
                           const rx_pooled_repeat *repeats, rx_subgroups *subgroups) {
    rx_arena *arena = gathering->scratch;
    const rx_dataset *dataset = gathering->results->dataset;
    const rx_model_result *model = &gathering->results->models[subgroups->model];
    rx_scored_model scored = {model->scores, model->in_sample, model->threshold_in_sample};
    rx_level_gap **by_column = RX_NEW(arena, rx_level_gap *, dataset->subgroup_column_count);
    for (size_t column = 0; column < dataset->subgroup_column_count; column++)
        by_column[column] =
            gaps_of_column(arena, study, repeats, &dataset->subgroup_columns[column]);

    /* In each test, `a` is the subgroup and `b` the gap among those of its column. */
    rx_comparison *tests = NULL;
    size_t count = 0;
    for (size_t i = 0; i < subgroups->count; i++)
        for (size_t m = 0; m < RX_GAP_METRICS; m++) {
            size_t at = subgroups->items[i].level * RX_GAP_METRICS + m;
            rx_level_gap gap = by_column[subgroups->items[i].column][at];
            double difference = gap.inside - gap.outside, p_value = rx_gap_p_value(gap);
            if (!isnan(p_value) && !rx_is_in_sample(&scored, subgroups->metrics[m]))
                *RX_PUSH(arena, tests, count) =
                    (rx_comparison){i,
                                    at,
                                    subgroups->metrics[m],
                                    .difference = difference,
                                    .statistic = difference / sqrt(gap.variance),
                                    .p_value = p_value};
        }
    subgroups->is_tested = count > 0;
    rx_adjust_by_holm(arena, tests, count);
    for (size_t column = 0; column < dataset->subgroup_column_count; column++) {
        const rx_comparison *gravest = NULL;
        for (size_t i = 0; i < count; i++)
            if (subgroups->items[tests[i].a].column == column &&
                fabs(tests[i].difference) > WIDE_GAP &&
                tests[i].p_adjusted < 1 - study->confidence && is_graver(&tests[i], gravest))
                gravest = &tests[i];
        if (gravest)
            report_gap(gathering, subgroups, gravest, by_column[column][gravest->b]);
    }
}
