/* The analysis `table_one`: chooses the columns to describe, and fills table_one.csv. */
#include "run/analyses/table_one/table_one.h"

#include "run/columns_read.h"

static const char *group_name(const rx_dataset *dataset, size_t group) {
    if (group == RX_GROUP_OF_ALL)
        return "(all)";
    return group == rx_group_of_second_file(dataset)
               ? "(validation)"
               : dataset->outcome.labels[group - RX_GROUP_OF_FIRST_CLASS];
}

static void add_rows(const rx_gathering *gathering, const rx_described_column *described) {
    static const char *const columns[] = {"column", "level",   "group", "rows", "missing",
                                          "count",  "percent", "mean",  "sd",   "median",
                                          "q1",     "q3",      "smd",   NULL};
    const rx_dataset *dataset = gathering->results->dataset;
    const rx_column *column = described->column;
    bool has_levels = column->kind == RX_COLUMN_LEVELS;
    for (size_t level = 0; level < (has_levels ? column->level_count : 1); level++) {
        double smd = rx_standardised_difference(&dataset->outcome, described, level);
        for (size_t g = 0; g < rx_described_group_count(dataset); g++) {
            const rx_group_statistics *group = &described->groups[g];
            bool is_positive = g > 0 && g - RX_GROUP_OF_FIRST_CLASS == dataset->outcome.positive;
            rx_result_cell cells[] = {
                {.text = column->name},
                {.text = has_levels ? column->levels[level] : ""},
                {.text = group_name(dataset, g)},
                {.number = group->filled.rows},
                {.number = group->missing},
                {.number = has_levels ? group->levels[level].rows : NAN},
                {.number = has_levels ? 100 * rx_level_share(group, level) : NAN},
                {.number = group->mean},
                {.number = group->sd},
                {.number = group->quartiles[1]},
                {.number = group->quartiles[0]},
                {.number = group->quartiles[2]},
                {.number = is_positive ? smd : NAN}};
            rx_add_result_row(gathering->arena, gathering->out, "table_one", columns, cells);
        }
    }
}

static const char *method_of(rx_arena *arena, const rx_outcome *outcome,
                             const rx_described_column *columns, size_t count) {
    bool measures = false, counts = false;
    for (size_t i = 0; i < count; i++) {
        bool is_counted = columns[i].is_indicator || columns[i].column->kind == RX_COLUMN_LEVELS;
        counts |= is_counted;
        measures |= !is_counted;
    }
    return rx_format(arena, "The observed values of the predictors were summarised %s%s%s%s",
                     measures ? "by mean, standard deviation, median and quartiles" : "",
                     measures && counts ? ", or " : "", counts ? "by counts and percentages" : "",
                     outcome->kind == RX_TWO_CLASSES
                         ? ", and the two classes were compared by standardised mean differences"
                         : "");
}

static void gather(const rx_gathering *gathering) {
    rx_arena *scratch = gathering->scratch;
    const rx_results *results = gathering->results;
    rx_column_list read =
        rx_columns_read(scratch, results->dataset, results->models, results->model_count);
    rx_described_column *columns = RX_NEW(scratch, rx_described_column, read.count);
    size_t count = 0;
    for (size_t i = 0; i < read.count; i++) {
        const rx_column *column = read.items[i];
        if (rx_holds_numbers_or_levels(column)) {
            columns[count] = rx_describe_column(scratch, results->dataset, column);
            add_rows(gathering, &columns[count++]);
        } else if (column->kind == RX_COLUMN_SPARSE) {
            rx_analysis_say(
                gathering,
                "The sparse features are left out, since they are too many to describe.");
        } else {
            rx_analysis_say(gathering, "'%s' is left out, since it holds free text.", column->name);
        }
    }
    if (count) {
        rx_set_table_one(gathering, columns, count);
        gathering->out->method.text =
            method_of(gathering->arena, &results->dataset->outcome, columns, count);
    }
}

const rx_analysis rx_table_one_analysis = {.name = "table_one",
                                           .title = "The participants",
                                           .asked_for_by = RX_WANTS_TABLE_ONE,
                                           .gather = gather};
