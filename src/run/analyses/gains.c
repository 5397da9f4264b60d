/* The analysis `gains`: what acting on the highest scores finds and saves. The evaluation has the
 * sums already, from the order that it sorted for the AUC; this file tabulates and words them. */
#include "run/analyses/analysis.h"

#include "base/format.h"
#include "config/words.h"

#include <math.h>

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    (void)model, (void)why_not;
    return plan->dataset->outcome.kind == RX_TWO_CLASSES;
}

/* What acting on the top `percent` of the held-out rows comes to. Costs are NaN if none are stated.
 */
typedef struct {
    double share, rows, positives, precision, recall, lift;
    double cost, saved_against_none, saved_against_all;
} top_share;

static top_share top_share_of(const rx_results *results, size_t model, size_t percent) {
    const rx_gain *gains = results->models[model].evaluation.gains;
    rx_gain top = gains[percent - 1], all = gains[RX_GAIN_STEPS - 1];
    double share = (double)percent / RX_GAIN_STEPS;
    double recall = rx_divide(top.positives, all.positives);
    double saved = results->dataset->outcome.has_costs ? top.saved : NAN;
    return (top_share){share,
                       top.rows,
                       top.positives,
                       rx_divide(top.positives, top.rows),
                       recall,
                       .lift = recall / share,
                       .cost = rx_total_cost(&results->trivial[RX_FLAG_NONE].evaluation) - saved,
                       .saved_against_none = saved,
                       .saved_against_all = saved - all.saved};
}

static rx_status tabulate(const rx_gathering *gathering, size_t model, rx_error *error) {
    (void)error;
    static const char *const columns[] = {"model",  "share", "rows",       "positives", "precision",
                                          "recall", "lift",  "total_cost", NULL};
    for (size_t percent = 1; percent <= RX_GAIN_STEPS; percent++) {
        top_share top = top_share_of(gathering->results, model, percent);
        rx_result_cell cells[] = {{gathering->results->models[model].spec->name, 0},
                                  {NULL, top.share},
                                  {NULL, top.rows},
                                  {NULL, top.positives},
                                  {NULL, top.precision},
                                  {NULL, top.recall},
                                  {NULL, top.lift},
                                  {NULL, top.cost}};
        rx_add_result_row(gathering->arena, gathering->out, "gains", columns, cells);
    }
    return RX_OK;
}

/* The whole percentage nearest to the model's `threshold: {top: ...}`, or else 10. */
static size_t budget_percent(const rx_model_spec *spec) {
    bool has_budget = spec->threshold.kind == RX_THRESHOLD_TOP;
    return has_budget ? (size_t)fmax(1, round(spec->threshold.value * RX_GAIN_STEPS)) : 10;
}

static size_t cheapest_percent(const rx_gain *gains) {
    size_t best = 0;
    for (size_t step = 1; step < RX_GAIN_STEPS; step++)
        if (gains[step].saved > gains[best].saved)
            best = step;
    return best + 1;
}

static const char *format_amount(rx_arena *arena, double amount) {
    return amount == 0          ? "0"
           : fabs(amount) < 100 ? rx_format_significant(arena, amount)
                                : rx_format_count(arena, round(amount));
}

static const char *format_saving(rx_arena *arena, double saved) {
    return saved == 0 ? "the same as"
                      : rx_format(arena, "%s %s than", format_amount(arena, fabs(saved)),
                                  saved > 0 ? "less" : "more");
}

static void say_what_it_costs(const rx_gathering *gathering, size_t model, top_share top,
                              size_t cheapest) {
    rx_arena *arena = gathering->arena;
    top_share best = top_share_of(gathering->results, model, cheapest);
    const char *without_budget =
        best.saved_against_none <= 0 ? "No share is cheaper than acting on no row."
        : cheapest == RX_GAIN_STEPS
            ? "No share is cheaper than acting on every row."
            : rx_format(arena,
                        "The cheapest share is %zu%%, at %s, which is a little hopeful because it "
                        "was picked on these same rows.",
                        cheapest, format_amount(arena, best.cost));
    rx_analysis_say(gathering,
                    "Acting on just those rows brings the total cost to %s: %s acting on "
                    "no row, and %s acting on every row. %s",
                    format_amount(arena, top.cost), format_saving(arena, top.saved_against_none),
                    format_saving(arena, top.saved_against_all), without_budget);
}

static void add_page_row(const rx_gathering *gathering, top_share top) {
    rx_arena *arena = gathering->arena;
    const char *cells[] = {
        rx_format(arena, "%.0f%%", 100 * top.share), rx_format_count(arena, top.rows),
        rx_format_count(arena, top.positives),       rx_format_percent(arena, top.precision),
        rx_format_percent(arena, top.recall),        rx_format(arena, "%.1f", top.lift)};
    for (size_t i = 0; i < RX_COUNT(cells); i++)
        rx_add_page_cell(gathering, cells[i]);
    const double costs[] = {top.cost, top.saved_against_none, top.saved_against_all};
    for (size_t i = 0; !isnan(top.cost) && i < RX_COUNT(costs); i++)
        rx_add_page_cell(gathering, format_amount(arena, costs[i]));
}

static void describe(const rx_gathering *gathering) {
    static const bool always_shown[RX_GAIN_STEPS + 1] = {
        [1] = true,  [2] = true,  [5] = true,  [10] = true,
        [20] = true, [30] = true, [50] = true, [100] = true};
    const rx_results *results = gathering->results;
    rx_arena *arena = gathering->arena;
    if (results->dataset->outcome.kind != RX_TWO_CLASSES)
        return;
    size_t model = rx_leading_model(results, rx_metric_of(RX_ROC_AUC));
    const rx_model_result *shown = &results->models[model];
    size_t budget = budget_percent(shown->spec), cheapest = RX_NONE;
    top_share top = top_share_of(results, model, budget);
    top_share all = top_share_of(results, model, RX_GAIN_STEPS);
    if (all.positives == 0) {
        rx_analysis_say(
            gathering,
            "None of the rows scored is positive, so no share of them can hold more than another.");
        return;
    }
    bool in_sample = shown->in_sample && !shown->threshold_in_sample;
    rx_analysis_say(gathering,
                    "With the rows ranked by '%s'%s, the top %zu%% hold %.0f%% of the positives, "
                    "%.1f times chance. That is %s positives in %s of the %s rows scored.%s",
                    shown->spec->name, shown->scores->negated ? ", lowest values first" : "",
                    budget, 100 * top.recall, top.lift, rx_format_count(arena, top.positives),
                    rx_format_count(arena, top.rows), rx_format_count(arena, all.rows),
                    in_sample ? " The model learned from these rows, so expect less on new ones."
                              : "");
    rx_add_page_table(
        gathering, rx_format(arena, "Acting on the top rows of '%s'", shown->spec->name),
        rx_format(arena,
                  rx_worded(arena, gathering->results->experiment,
                            "Top|#Rows|#Positives|#Precision|#Of all positives|#Lift%s"),
                  isnan(top.cost) ? "" : "|#Total cost|#Saved against none|#Saved against all"));
    if (!isnan(top.cost)) {
        cheapest = cheapest_percent(shown->evaluation.gains);
        say_what_it_costs(gathering, model, top, cheapest);
    }
    for (size_t percent = 1; percent <= RX_GAIN_STEPS; percent++)
        if (always_shown[percent] || percent == budget || percent == cheapest)
            add_page_row(gathering, top_share_of(results, model, percent));
}

const rx_analysis rx_gains_analysis = {.name = "gains",
                                       .title = "Acting on the highest scores",
                                       .applies = applies,
                                       .gather_model = tabulate,
                                       .gather = describe};
