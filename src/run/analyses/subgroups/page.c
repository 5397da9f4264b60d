/* Says on the page for whom the leading model is weakest: a sentence for each main metric, and a
 * table of each column's weakest levels. */
#include "run/analyses/subgroups/subgroups.h"

#include "config/words.h"

/* Among many tiny levels some always look hopeless, so none of them is called the weakest. */
enum { FEWEST_ROWS = 20 };

const char *rx_describe_subgroup(rx_arena *arena, const rx_dataset *dataset,
                                 const rx_subgroup *subgroup) {
    const rx_subgroup_column *column = &dataset->subgroup_columns[subgroup->column];
    if (subgroup->level + 1 == column->level_count)
        return rx_format(arena, "%s is (missing)", column->name);
    return rx_format(arena, column->is_cut ? "%s is in %s" : "%s is '%s'", column->name,
                     column->levels[subgroup->level]);
}

/* The best value that a level's interval allows, by which levels are compared.
 * A level without an interval is passed over if others have one. */
static double at_best(const rx_metric *metric, rx_estimate estimate, bool by_limits) {
    if (!by_limits)
        return estimate.value;
    return metric->direction == RX_LOWER_IS_BETTER ? estimate.low : estimate.high;
}

/* The weakest level of a column, or of all for RX_NONE; NULL if none does worse than all rows. */
static rx_subgroup *weakest(const rx_subgroups *subgroups, size_t column, size_t m) {
    const rx_metric *metric = subgroups->metrics[m];
    bool by_limits = false;
    for (size_t i = 0; i < subgroups->count; i++)
        by_limits |= !isnan(subgroups->items[i].estimates[m].low);
    rx_subgroup *found = NULL;
    for (rx_subgroup *each = subgroups->items; each < subgroups->items + subgroups->count; each++) {
        double own = at_best(metric, each->estimates[m], by_limits);
        bool is_worse = rx_metric_better(metric, subgroups->overall[m], each->estimates[m].value) &&
                        fabs(subgroups->overall[m] - each->estimates[m].value) >
                            1e-9 * fabs(subgroups->overall[m]);
        if (isnan(own) || !is_worse || each->rows < FEWEST_ROWS ||
            (column != RX_NONE && each->column != column))
            continue;
        if (!found ||
            rx_metric_better(metric, at_best(metric, found->estimates[m], by_limits), own))
            found = each;
    }
    return found;
}

static const char *value_text(rx_arena *arena, const rx_metric *metric, double value) {
    return metric->most == 1 ? rx_format_proportion(arena, value)
                             : rx_format_significant(arena, value);
}

static const char *estimate_text(rx_arena *arena, const rx_metric *metric, rx_estimate estimate) {
    const char *value = value_text(arena, metric, estimate.value);
    if (isnan(estimate.low))
        return value;
    return rx_format(arena, "%s (%s to %s)", value, value_text(arena, metric, estimate.low),
                     value_text(arena, metric, estimate.high));
}

static void name_weakest(const rx_gathering *gathering, const rx_subgroups *subgroups) {
    rx_arena *arena = gathering->arena;
    const rx_results *results = gathering->results;
    const char *model = results->models[subgroups->model].spec->name;
    /* In a regression the first metric, RMSE, says all that the others do. */
    size_t metrics = results->dataset->outcome.kind == RX_REGRESSION ? 1 : RX_SUBGROUP_METRICS;
    rx_text text = rx_text_new(arena);
    for (size_t m = 0; m < metrics; m++) {
        const rx_metric *metric = subgroups->metrics[m];
        const rx_subgroup *level = weakest(subgroups, RX_NONE, m);
        if (level)
            rx_text_printf(&text, "%sBy %s, %s is weakest where %s: %s, against %s in all rows.",
                           text.length ? " " : "",
                           rx_worded(arena, results->experiment, metric->label),
                           text.length ? "it" : rx_format(arena, "'%s'", model),
                           rx_describe_subgroup(arena, results->dataset, level),
                           estimate_text(arena, metric, level->estimates[m]),
                           value_text(arena, metric, subgroups->overall[m]));
    }
    if (!text.length)
        rx_text_printf(&text, "In no level of %d rows or more does '%s' do worse than in all rows.",
                       FEWEST_ROWS, model);
    rx_analysis_say(gathering, "%s", text.chars);
}

static const char *outcome_of_tests(const rx_gathering *gathering, const rx_subgroups *subgroups) {
    const rx_results *results = gathering->results;
    const char **columns = NULL;
    size_t count = 0;
    for (size_t i = 0; i < subgroups->count; i++)
        if (subgroups->items[i].has_gap)
            *RX_PUSH(gathering->scratch, columns, count) =
                results->dataset->subgroup_columns[subgroups->items[i].column].name;
    if (count)
        return rx_format(gathering->arena,
                         "A level of %s%s differs from the other rows by over 0.1, and by more "
                         "than chance explains; the findings name it.",
                         count > 1 ? "each of " : "",
                         rx_format_list(gathering->scratch, columns, count));
    if (subgroups->is_tested)
        return "No level is shown to differ from the other rows by over 0.1 and beyond chance. A "
               "level with wide intervals may still hide such a gap.";
    return results->models[subgroups->model].in_sample
               ? "These are the rows that the model learned from, so no difference is tested."
               : "The differences are not tested, and some level always comes last.";
}

static void add_cells(const rx_gathering *gathering, const rx_subgroups *subgroups,
                      const char *heading, double rows, const rx_estimate *estimates) {
    rx_add_page_cell(gathering, heading);
    rx_add_page_cell(gathering, rx_format_rows(gathering->arena, rows));
    for (size_t m = 0; m < RX_SUBGROUP_METRICS; m++)
        rx_add_page_cell(gathering,
                         estimate_text(gathering->arena, subgroups->metrics[m], estimates[m]));
}

static void add_table(const rx_gathering *gathering, const rx_subgroups *subgroups) {
    rx_arena *arena = gathering->arena;
    const rx_dataset *dataset = gathering->results->dataset;
    rx_text headings = rx_text_new(arena);
    rx_text_put(&headings, "Where|#Rows");
    rx_estimate overall[RX_SUBGROUP_METRICS];
    for (size_t m = 0; m < RX_SUBGROUP_METRICS; m++) {
        rx_text_printf(
            &headings, "|#%s",
            rx_metric_heading(arena, gathering->results->experiment, subgroups->metrics[m]));
        overall[m] = rx_point_estimate(subgroups->overall[m]);
    }
    rx_add_page_table(
        gathering, "The weakest levels of each column, judged by the better end of each interval",
        headings.chars);
    double rows = 0;
    for (size_t i = 0; i < subgroups->count && subgroups->items[i].column == 0; i++)
        rows += subgroups->items[i].rows;
    add_cells(gathering, subgroups, "All rows", rows, overall);
    for (const rx_subgroup *each = subgroups->items; each < subgroups->items + subgroups->count;
         each++)
        if (each->is_weakest || each->has_gap)
            add_cells(gathering, subgroups, rx_describe_subgroup(arena, dataset, each), each->rows,
                      each->estimates);
}

static const char *method_of(const rx_gathering *gathering, const rx_subgroups *subgroups) {
    const rx_dataset *dataset = gathering->results->dataset;
    size_t count = dataset->subgroup_column_count;
    const char **names = RX_NEW(gathering->scratch, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = rx_format(gathering->scratch, "'%s'", dataset->subgroup_columns[i].name);
    return rx_format(gathering->arena, "Performance was also measured in subgroups by %s%s",
                     rx_format_list(gathering->scratch, names, count),
                     subgroups->is_tested ? ", and the leading model's subgroups were tested "
                                            "against the other rows, with Holm's adjustment"
                                          : "");
}

void rx_summarise_subgroups(const rx_gathering *gathering, rx_subgroups *subgroups) {
    for (size_t column = 0; column < gathering->results->dataset->subgroup_column_count; column++)
        for (size_t m = 0; m < RX_SUBGROUP_METRICS; m++) {
            rx_subgroup *level = weakest(subgroups, column, m);
            if (level)
                level->is_weakest = true;
        }
    gathering->out->method.text = method_of(gathering, subgroups);
    name_weakest(gathering, subgroups);
    rx_analysis_say(gathering, "%s", outcome_of_tests(gathering, subgroups));
    add_table(gathering, subgroups);
}
