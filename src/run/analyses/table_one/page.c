/* Sets the table of the participants as a manuscript does: a column for each group, and under each
 * characteristic its statistics or levels. */
#include "run/analyses/table_one/table_one.h"

#include "base/parallel.h"

enum { MOST_COLUMNS = 60, MOST_LEVELS = 20, MOST_CLASSES = 8, MOST_DECIMALS = 6 };

/* An em space, since an indent by style is lost when the table is pasted. */
#define INDENT "\xE2\x80\x83"

typedef struct {
    rx_arena *arena;
    const rx_dataset *dataset;
    const rx_gathering *gathering;
    size_t groups[MOST_CLASSES + 2], group_count; /* those that are shown */
} table_layout;

/* What the cells of one row of the table show. */
typedef struct {
    const rx_described_column *described;
    size_t level;
    int decimals;
} row_subject;

typedef const char *cell_maker(rx_arena *arena, const rx_group_statistics *group, row_subject row);

static const char *with_decimals(rx_arena *arena, double value, int decimals) {
    if (decimals > MOST_DECIMALS || !(fabs(value) < 1e12))
        return rx_format_significant(arena, value);
    if (fabs(value) < 0.5 * pow(10, -decimals))
        value = 0;
    return decimals == 0 && fabs(value) >= 10000 ? rx_format_count(arena, round(value))
                                                 : rx_format(arena, "%.*f", decimals, value);
}

/* Enough to give two or three digits of the column's spread, which extreme values do not widen. */
static int decimals_for(const rx_group_statistics *all) {
    double between_quartiles = all->quartiles[2] - all->quartiles[0];
    double spread = between_quartiles > 0 ? fmin(all->sd, between_quartiles) : all->sd;
    if (!(spread > 0))
        spread = fabs(all->mean);
    return spread > 0 ? (int)fmax(0, 1 - floor(log10(spread / 5))) : 0;
}

static const char *mean_cell(rx_arena *arena, const rx_group_statistics *group, row_subject row) {
    return rx_format(arena, "%s (%s)", with_decimals(arena, group->mean, row.decimals),
                     with_decimals(arena, group->sd, row.decimals));
}

static const char *median_cell(rx_arena *arena, const rx_group_statistics *group, row_subject row) {
    return rx_format(arena, "%s (%s to %s)",
                     with_decimals(arena, group->quartiles[1], row.decimals),
                     with_decimals(arena, group->quartiles[0], row.decimals),
                     with_decimals(arena, group->quartiles[2], row.decimals));
}

static const char *level_cell(rx_arena *arena, const rx_group_statistics *group, row_subject row) {
    return rx_format(arena, "%s (%.1f)", rx_format_count(arena, group->levels[row.level].rows),
                     100 * rx_level_share(group, row.level));
}

static const char *missing_cell(rx_arena *arena, const rx_group_statistics *group,
                                row_subject row) {
    (void)row;
    return rx_format_count(arena, group->missing);
}

/* Without a `maker` the row has only its heading. */
static void add_row(const table_layout *layout, const char *heading, cell_maker *maker,
                    row_subject row) {
    const rx_outcome *outcome = &layout->dataset->outcome;
    rx_add_page_cell(layout->gathering, heading);
    for (size_t i = 0; i < layout->group_count; i++) {
        const rx_group_statistics *group = &row.described->groups[layout->groups[i]];
        bool is_defined = group->filled.rows > 0 || maker == missing_cell;
        rx_add_page_cell(layout->gathering, !maker       ? ""
                                            : is_defined ? maker(layout->arena, group, row)
                                                         : RX_UNDEFINED);
    }
    if (outcome->kind != RX_TWO_CLASSES)
        return;
    double smd = rx_standardised_difference(outcome, row.described, row.level);
    rx_add_page_cell(layout->gathering, maker == mean_cell || maker == level_cell
                                            ? with_decimals(layout->arena, smd, 2)
                                            : "");
}

static void add_characteristic(const table_layout *layout, const rx_described_column *described) {
    rx_arena *arena = layout->arena;
    const rx_column *column = described->column;
    const char *name = column->label ? column->label : column->name;
    row_subject row = {described, 0, decimals_for(&described->groups[RX_GROUP_OF_ALL])};
    bool any_missing = false, whole_quartiles = true;
    for (size_t i = 0; i < layout->group_count; i++) {
        const rx_group_statistics *group = &described->groups[layout->groups[i]];
        any_missing |= group->missing > 0;
        for (size_t q = 0; q < RX_QUARTILES; q++)
            whole_quartiles &= !(group->quartiles[q] > floor(group->quartiles[q]));
    }
    if (described->is_indicator) {
        add_row(layout, rx_format(arena, "%s = 1, n (%%)", name), level_cell, row);
    } else if (column->kind == RX_COLUMN_NUMBER) {
        add_row(layout, name, NULL, row);
        add_row(layout, INDENT "mean (SD)", mean_cell, row);
        row.decimals = whole_quartiles ? 0 : row.decimals;
        add_row(layout, INDENT "median (Q1 to Q3)", median_cell, row);
    } else {
        add_row(layout, rx_format(arena, "%s, n (%%)", name), NULL, row);
        for (; row.level < rx_min(column->level_count, MOST_LEVELS); row.level++)
            add_row(layout, rx_format(arena, INDENT "%s", column->levels[row.level]), level_cell,
                    row);
        size_t rest = column->level_count - row.level;
        row.level = 0;
        if (rest)
            add_row(layout, rx_format(arena, INDENT "and %zu more in table_one.csv", rest), NULL,
                    row);
    }
    if (any_missing)
        add_row(layout, INDENT "missing, n", missing_cell, row);
}

static const char *outcome_name(const rx_dataset *dataset) {
    const rx_column *target;
    rx_error unused;
    rx_name name = {.text = dataset->outcome.name};
    bool found = rx_dataset_column(dataset, name, &target, &unused) == RX_OK;
    return found && target->label ? target->label : name.text;
}

static const char *group_heading(rx_arena *arena, const rx_dataset *dataset, size_t group) {
    if (group == RX_GROUP_OF_ALL)
        return dataset->source_count > 1 ? "Development" : "All";
    if (group == rx_group_of_second_file(dataset))
        return "Validation";
    return rx_format(arena, "%s: %s", outcome_name(dataset),
                     dataset->outcome.labels[group - RX_GROUP_OF_FIRST_CLASS]);
}

static const char *footnote(rx_arena *arena, const rx_dataset *dataset, size_t column_count) {
    const rx_outcome *outcome = &dataset->outcome;
    rx_text note = rx_text_new(arena);
    rx_text_put(&note, "Statistics are of the observed values; nothing is imputed.");
    if (outcome->kind == RX_TWO_CLASSES)
        rx_text_printf(&note, " SMD: standardised mean difference, '%s' minus '%s'.",
                       outcome->labels[outcome->positive], outcome->labels[1 - outcome->positive]);
    if (dataset->source_count > 1 && outcome->classes > 0 && outcome->classes <= MOST_CLASSES)
        rx_text_put(&note, " The classes are those of the development rows.");
    if (dataset->truth.weights)
        rx_text_put(&note, rx_weights_are_copies(dataset)
                               ? " Each row counts as often as its weight says."
                               : " Each n is unweighted, and all other figures are weighted.");
    if (outcome->classes > MOST_CLASSES)
        rx_text_printf(&note, " The %zu classes are in table_one.csv.", outcome->classes);
    if (column_count > MOST_COLUMNS)
        rx_text_printf(&note, " These are the first %d of %zu columns.", MOST_COLUMNS,
                       column_count);
    return note.chars;
}

void rx_set_table_one(const rx_gathering *gathering, const rx_described_column *columns,
                      size_t count) {
    rx_arena *arena = gathering->arena;
    const rx_dataset *dataset = gathering->results->dataset;
    rx_page_table *table =
        rx_add_page_table(gathering, "Characteristics of the participants", "Characteristic");
    table->note = footnote(arena, dataset, count);
    table_layout layout = {.arena = arena, .dataset = dataset, .gathering = gathering};
    for (size_t g = 0; g < rx_described_group_count(dataset); g++) {
        bool is_class = g != RX_GROUP_OF_ALL && g != rx_group_of_second_file(dataset);
        if (is_class && dataset->outcome.classes > MOST_CLASSES)
            continue;
        layout.groups[layout.group_count++] = g;
        double rows = columns->groups[g].filled.rows + columns->groups[g].missing;
        *RX_PUSH(arena, table->more_headings, table->more_heading_count) = (rx_page_heading){
            rx_format(arena, "%s (n\xC2\xA0=\xC2\xA0%s)", group_heading(arena, dataset, g),
                      rx_format_count(arena, rows)),
            true};
    }
    if (dataset->outcome.kind == RX_TWO_CLASSES)
        *RX_PUSH(arena, table->more_headings, table->more_heading_count) =
            (rx_page_heading){dataset->source_count > 1 ? "SMD of the classes" : "SMD", true};
    for (size_t i = 0; i < rx_min(count, MOST_COLUMNS); i++)
        add_characteristic(&layout, &columns[i]);
}
