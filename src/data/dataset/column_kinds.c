/* Decides what each column in use holds, and leaves out those that make no features. */
#include "base/parallel.h"
#include "data/dataset/loader.h"

enum { FEW_LEVELS = 20, FEW_PRICES = 10, SPACES_IN_A_SENTENCE = 5 };

typedef struct {
    rx_column_kind kind;
    rx_left_out left_out; /* unless the experiment names it */
    const char *reason;
    rx_cell_error fault;
    rx_text_profile profile; /* of text */
} decision;

static decision decide_text(rx_arena *arena, const rx_cells *cells, rx_text_profile profile) {
    decision result = {.kind = RX_COLUMN_LEVELS,
                       .reason = "categorical, as its cells are text",
                       .profile = profile};
    if (cells->field.type == RX_DECLARED_DATE || rx_is_nearly_all(profile.dates, profile.filled)) {
        result.left_out = RX_LEFT_OUT_DATE;
        result.reason = "dates or times";
    } else if (profile.distinct > FEW_LEVELS && 2 * profile.distinct > profile.filled) {
        bool is_prose = profile.spaces >= SPACES_IN_A_SENTENCE * profile.filled;
        result.left_out = is_prose ? RX_LEFT_OUT_FREE_TEXT : RX_LEFT_OUT_IDENTIFIER;
        result.reason = rx_format(arena, "text with %s distinct values in %s cells",
                                  rx_format_count(arena, (double)profile.distinct),
                                  rx_format_count(arena, (double)profile.filled));
    }
    return result;
}

static bool is_empty(const rx_table *table, const rx_cells *cells) {
    for (size_t row = 0; row < table->own_rows; row++)
        if (!rx_cell_is_missing(cells, row))
            return false;
    return true;
}

static decision decide_cells(const rx_table *table, rx_cells *cells) {
    rx_declared type = cells->field.type;
    if (cells->storage == RX_STORAGE_BYTES && type > RX_DECLARED_NUMERIC)
        rx_cells_to_words(table, cells);
    if (type == RX_DECLARED_NOMINAL)
        return (decision){.kind = RX_COLUMN_LEVELS, .reason = "categorical, as the file declares"};
    if (cells->words && type != RX_DECLARED_NUMERIC) {
        rx_text_profile profile = rx_profile_text(table, cells);
        bool is_numbers = rx_is_nearly_all(profile.numbers, profile.filled) ||
                          profile.distinct_with_unit > rx_max(FEW_PRICES, profile.distinct_words);
        if (profile.filled && (type || !is_numbers))
            return decide_text(table->arena, cells, profile);
    }
    decision result = {.kind = RX_COLUMN_NUMBER, .reason = "numbers"};
    result.fault =
        rx_cells_to_numbers(table, cells, "name the column under `categorical` or `ignore`");
    if (!result.fault.message && rx_is_row_identifier(table, cells)) {
        result.left_out = RX_LEFT_OUT_IDENTIFIER;
        result.reason = "row numbers";
    }
    return result;
}

static decision decide_feature(const rx_table *table, rx_cells *cells, unsigned roles) {
    if (is_empty(table, cells) && !(roles & RX_IS_NAMED_BY_MODEL))
        return (decision){.left_out = RX_LEFT_OUT_CONSTANT, .reason = "empty"};
    if (roles & RX_IS_TEXT)
        return (decision){.kind = RX_COLUMN_TEXT, .reason = "free text, named by `text`"};
    if (roles & RX_IS_CATEGORICAL)
        return (decision){.kind = RX_COLUMN_LEVELS, .reason = "named by `categorical`"};
    bool is_named = roles & (RX_IS_LISTED | RX_IS_NAMED_BY_MODEL);
    if (cells->field.unnamed && !is_named)
        return (decision){.left_out = RX_LEFT_OUT_UNNAMED, .reason = "it has no name"};
    decision result = decide_cells(table, cells);
    if (roles & RX_IS_LISTED)
        result.left_out = RX_NOT_LEFT_OUT;
    return result;
}

typedef struct {
    rx_loader *loader;
    decision *decisions;
} decision_job;

static void decide_column(void *context, size_t column, size_t worker) {
    (void)worker;
    const decision_job *self = context;
    rx_table *table = &self->loader->table;
    rx_cells *cells = &table->columns[column];
    unsigned roles = self->loader->roles[column];
    decision *result = &self->decisions[column];
    if (roles & RX_NEEDS_NUMBERS) {
        result->kind = RX_COLUMN_NUMBER;
        result->fault = rx_cells_to_numbers(table, cells, NULL);
    } else if (rx_feeds_models(self->loader, column)) {
        *result = decide_feature(table, cells, roles);
    }
}

void rx_leave_out(rx_loader *loader, size_t column, rx_left_out why, const char *reason) {
    rx_column *out = &loader->dataset->columns[column];
    unsigned roles = loader->roles[column];
    out->is_feature = false;
    out->left_out = why;
    if (!(roles & RX_IS_NAMED_BY_MODEL) && !(roles & RX_NEEDS_NUMBERS))
        *out = (rx_column){
            .name = out->name, .left_out = why, .role = out->role, .reason = out->reason};
    if (!(roles & (RX_IS_NAMED_BY_MODEL | RX_HAS_OTHER_ROLE))) {
        out->role = "left out";
        out->reason = reason;
        /* Numbers are left out as identifiers only if none repeats in the first file. */
        rx_cells *cells = &loader->table.columns[column];
        bool may_repeat =
            why == RX_LEFT_OUT_IDENTIFIER && (cells->words || loader->table.file_count > 1);
        if (!(roles & RX_IS_BY) && !(may_repeat && rx_may_name_subjects(loader, column)))
            rx_cells_release(cells);
    }
}

rx_status rx_decide_kinds(rx_loader *loader, rx_error *error) {
    rx_table *table = &loader->table;
    decision_job self = {loader, RX_NEW(loader->scratch, decision, table->column_count)};
    rx_parallel_for(table->column_count, decide_column, &self);
    rx_cell_error fault = {0};
    for (size_t i = 0; i < table->column_count; i++)
        fault = rx_earlier_error(fault, self.decisions[i].fault);
    RX_TRY(rx_table_report(table, fault, error));
    for (size_t i = 0; i < table->column_count; i++) {
        rx_column *column = &loader->dataset->columns[i];
        decision result = self.decisions[i];
        column->kind = result.kind;
        rx_left_out why = column->is_feature ? result.left_out : RX_NOT_LEFT_OUT;
        bool is_kept =
            rx_feeds_models(loader, i) && (!why || loader->roles[i] & RX_IS_NAMED_BY_MODEL);
        loader->dataset->read.needs_format_2 |= is_kept && table->columns[i].needs_format_2;
        rx_check_data(loader->findings, RX_CHECK_KIND,
                      (rx_evidence){table, column->name, .cells = &table->columns[i], .cause = why,
                                    .reason = result.reason, .text = result.profile,
                                    .feature = is_kept ? column : NULL});
        if (result.reason && !(loader->roles[i] & RX_HAS_OTHER_ROLE))
            column->reason = result.reason;
        if (why)
            rx_leave_out(loader, i, why, result.reason);
    }
    return RX_OK;
}
