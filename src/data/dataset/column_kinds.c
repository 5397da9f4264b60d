/* Decides what each column in use holds, and leaves out those that make no features. */
#include "base/parallel.h"
#include "data/dataset/loader.h"

enum { FEW_LEVELS = 20, FEW_PRICES = 10, SPACES_IN_A_SENTENCE = 5 };

typedef struct {
    rx_column_kind kind;
    rx_left_out left_out; /* unless the experiment names it */
    const char *reason;
    rx_fault fault;
    rx_tally tally; /* of text */
} verdict;

static verdict judge_text(rx_arena *arena, const rx_cells *cells, rx_tally tally) {
    verdict result = {
        .kind = RX_COLUMN_LEVELS, .reason = "categorical, as its cells are text", .tally = tally};
    if (cells->field.type == RX_DECLARED_DATE || rx_is_nearly_all(tally.dates, tally.filled)) {
        result.left_out = RX_LEFT_OUT_DATE;
        result.reason = "dates or times";
    } else if (tally.distinct > FEW_LEVELS && 2 * tally.distinct > tally.filled) {
        bool is_prose = tally.spaces >= SPACES_IN_A_SENTENCE * tally.filled;
        result.left_out = is_prose ? RX_LEFT_OUT_FREE_TEXT : RX_LEFT_OUT_IDENTIFIER;
        result.reason = rx_format(arena, "text with %s distinct values in %s cells",
                                  rx_format_count(arena, (double)tally.distinct),
                                  rx_format_count(arena, (double)tally.filled));
    }
    return result;
}

static bool is_empty(const rx_table *table, const rx_cells *cells) {
    for (size_t row = 0; row < table->own_rows; row++)
        if (!rx_cell_is_gap(cells, row))
            return false;
    return true;
}

static verdict judge_cells(const rx_table *table, rx_cells *cells) {
    rx_declared type = cells->field.type;
    if (cells->store == RX_STORE_BYTES && type > RX_DECLARED_NUMERIC)
        rx_cells_spell(table, cells);
    if (type == RX_DECLARED_NOMINAL)
        return (verdict){.kind = RX_COLUMN_LEVELS, .reason = "categorical, as the file declares"};
    if (cells->words && type != RX_DECLARED_NUMERIC) {
        rx_tally tally = rx_tally_words(table, cells);
        bool is_numbers = rx_is_nearly_all(tally.numbers, tally.filled) ||
                          tally.distinct_with_unit > rx_max(FEW_PRICES, tally.distinct_words);
        if (tally.filled && (type || !is_numbers))
            return judge_text(table->arena, cells, tally);
    }
    verdict result = {.kind = RX_COLUMN_NUMBER, .reason = "numbers"};
    result.fault =
        rx_cells_to_numbers(table, cells, "name the column under `categorical` or `ignore`");
    if (!result.fault.message && rx_numbers_rows(table, cells)) {
        result.left_out = RX_LEFT_OUT_IDENTIFIER;
        result.reason = "row numbers";
    }
    return result;
}

static verdict judge_feature(const rx_table *table, rx_cells *cells, unsigned roles) {
    if (is_empty(table, cells) && !(roles & RX_IS_NAMED_BY_MODEL))
        return (verdict){.left_out = RX_LEFT_OUT_CONSTANT, .reason = "empty"};
    if (roles & RX_IS_TEXT)
        return (verdict){.kind = RX_COLUMN_TEXT, .reason = "free text, named by `text`"};
    if (roles & RX_IS_CATEGORICAL)
        return (verdict){.kind = RX_COLUMN_LEVELS, .reason = "named by `categorical`"};
    bool is_named = roles & (RX_IS_LISTED | RX_IS_NAMED_BY_MODEL);
    if (cells->field.unnamed && !is_named)
        return (verdict){.left_out = RX_LEFT_OUT_UNNAMED, .reason = "it has no name"};
    verdict result = judge_cells(table, cells);
    if (roles & RX_IS_LISTED)
        result.left_out = RX_NOT_LEFT_OUT;
    return result;
}

typedef struct {
    rx_loader *loader;
    verdict *verdicts;
} bench;

static void judge_column(void *context, size_t column, size_t worker) {
    (void)worker;
    const bench *self = context;
    rx_table *table = &self->loader->table;
    rx_cells *cells = &table->columns[column];
    unsigned roles = self->loader->roles[column];
    verdict *result = &self->verdicts[column];
    if (roles & (RX_IS_WEIGHT | RX_IS_SCORE)) {
        result->kind = RX_COLUMN_NUMBER;
        result->fault = rx_cells_to_numbers(table, cells, NULL);
    } else if (rx_feeds_models(self->loader, column)) {
        *result = judge_feature(table, cells, roles);
    }
}

void rx_leave_out(rx_loader *loader, size_t column, rx_left_out why, const char *reason) {
    rx_column *out = &loader->dataset->columns[column];
    unsigned roles = loader->roles[column];
    out->is_feature = false;
    out->left_out = why;
    if (!(roles & RX_IS_NAMED_BY_MODEL) && !(roles & (RX_IS_WEIGHT | RX_IS_SCORE)))
        *out = (rx_column){
            .name = out->name, .left_out = why, .role = out->role, .reason = out->reason};
    if (!(roles & (RX_IS_NAMED_BY_MODEL | RX_HAS_OTHER_ROLE))) {
        out->role = "left out";
        out->reason = reason;
        rx_cells_release(&loader->table.columns[column]);
    }
}

static void report_left_out(rx_loader *loader, const rx_field *field, verdict result) {
    static const char *const remedies[] = {
        [RX_LEFT_OUT_IDENTIFIER] = "list it under `id` to copy it beside the predictions, or under "
                                   "`features`, `categorical` or `text` to use it",
        [RX_LEFT_OUT_FREE_TEXT] = "list it under `text` to use its words",
        [RX_LEFT_OUT_DATE] = "list it under `categorical` to use it, or order the folds by it with "
                             "`validation.method: time`",
        [RX_LEFT_OUT_UNNAMED] = "list its number under `features` to use it"};
    if (result.left_out != RX_LEFT_OUT_CONSTANT)
        rx_findings_add(loader->findings, RX_FINDING_COLUMN_LEFT_OUT, NULL, field->name,
                        "column \"%s\" is left out (%s); %s", field->name, result.reason,
                        remedies[result.left_out]);
    else if (!field->unnamed &&
             (loader->options->read.header != RX_NO || loader->options->read.columns.count))
        rx_findings_add(loader->findings, RX_FINDING_CONSTANT_COLUMN, NULL, field->name,
                        "column \"%s\" is empty and is left out; list it under `ignore` to say so",
                        field->name);
}

rx_status rx_decide_kinds(rx_loader *loader, rx_error *error) {
    rx_table *table = &loader->table;
    bench self = {loader, RX_NEW(loader->scratch, verdict, table->column_count)};
    rx_parallel_for(table->column_count, judge_column, &self);
    rx_fault fault = {0};
    for (size_t i = 0; i < table->column_count; i++)
        fault = rx_earlier_fault(fault, self.verdicts[i].fault);
    RX_TRY(rx_table_report(table, fault, error));
    for (size_t i = 0; i < table->column_count; i++) {
        rx_column *column = &loader->dataset->columns[i];
        verdict result = self.verdicts[i];
        column->kind = result.kind;
        rx_report_unknown_mark(loader, column->name, result.tally);
        if (result.reason && !(loader->roles[i] & RX_HAS_OTHER_ROLE))
            column->reason = result.reason;
        if (result.left_out && column->is_feature) {
            report_left_out(loader, &table->columns[i].field, result);
            rx_leave_out(loader, i, result.left_out, result.reason);
        }
    }
    return RX_OK;
}
