/* Computes the odds ratios in the final fit's task, which alone has the covariance. An adjusted one
 * is a contrast of that fit, and a crude one is the same contrast of a fit to the column alone. */
#include "run/analyses/odds_ratios/odds_ratios.h"

#include "features/transform/by_column.h"
#include "run/analyses/table_one/table_one.h"

/* The values of one column that are compared. */
typedef struct {
    rx_odds_kind kind;
    double *values;
    size_t count, base;
    double held, step, spread;
    bool has_indicator;       /* so that the column's missing numbers are counted in a row apart */
    rx_learned_levels levels; /* of a categorical column */
    size_t column;            /* its position in the model's plan */
} comparison;

static double unit_of(const rx_plan *plan, const rx_column *column) {
    rx_number_map units = plan->experiment->report.units;
    double unit = 1;
    for (size_t i = 0; i < units.count; i++) {
        const rx_column *named = NULL;
        rx_error unused; /* the names were checked with the experiment */
        if (rx_dataset_column(plan->dataset, units.items[i].key, &named, &unused) == RX_OK &&
            named == column)
            unit = units.items[i].value;
    }
    return unit;
}

static void find_range(const rx_dataset *dataset, const rx_column *column, double range[2]) {
    for (size_t row = 0; row < dataset->own_rows; row++) {
        range[0] = fmin(range[0], rx_number_at(column, row));
        range[1] = fmax(range[1], rx_number_at(column, row));
    }
}

static comparison compare_numbers(const rx_step_input *input, const rx_column *column,
                                  bool is_curved) {
    rx_described_column described = rx_describe_column(input->arena, input->plan->dataset, column);
    const double *quartiles = described.groups[RX_GROUP_OF_ALL].quartiles;
    double spread = quartiles[2] - quartiles[0];
    comparison made = {.kind = RX_ODDS_OF_QUARTILES,
                       .values = RX_NEW(input->arena, double, 2),
                       .count = 2,
                       .held = quartiles[1],
                       .spread = 1};
    if (is_curved && !described.is_indicator) {
        made.values[0] = quartiles[0];
        made.values[1] = quartiles[2];
        if (spread == 0) {
            made.kind = RX_ODDS_OF_RANGE;
            find_range(input->plan->dataset, column, made.values);
        }
        return made;
    }
    made.step = is_curved ? 1 : unit_of(input->plan, column);
    made.kind = described.is_indicator && made.step == 1 ? RX_ODDS_OF_FLAG : RX_ODDS_OF_STEP;
    made.values[0] = described.is_indicator ? 0 : made.held;
    made.values[1] = made.values[0] + made.step;
    made.spread = spread > 0 ? spread / made.step : 1;
    return made;
}

static comparison compare_missing(rx_arena *arena, const comparison *of_numbers, double mean) {
    return (comparison){RX_ODDS_OF_MISSING,
                        rx_copy(arena, (double[]){mean, NAN}, 2, sizeof mean),
                        .count = 2,
                        .held = of_numbers->held,
                        .spread = 1,
                        .has_indicator = true,
                        .column = of_numbers->column};
}

static comparison compare_levels(rx_arena *arena, rx_learned_levels levels) {
    comparison made = {RX_ODDS_OF_LEVEL, RX_NEW(arena, double, levels.count), levels.count,
                       levels.reference, .held = (double)levels.reference,    .spread = 1,
                       .levels = levels};
    for (size_t level = 0; level < levels.count; level++)
        made.values[level] = (double)level;
    return made;
}

/* Fits the model to one column, and takes the request's contrasts of that fit. */
static rx_status crude_contrasts(rx_arena *arena, const rx_step_input *input,
                                 rx_contrast_request request, rx_contrast *contrasts,
                                 rx_error *error) {
    const rx_model_type *type = input->predictor->type;
    rx_problem problem = rx_problem_of(input->training);
    problem.plan = rx_plan_of_column(arena, problem.plan, request.column);
    problem.options = &(rx_model_options){.solver.firth = problem.options->solver.firth};
    rx_fit fit;
    rx_inference inference;
    rx_findings unreported = {.arena = arena};
    RX_TRY(type->fit(arena, arena, &problem, &input->result->training.candidate, 1, &fit, error));
    RX_TRY(type->infer(arena, &fit, request.confidence, &inference, &unreported, error));
    rx_predictor predictor = rx_plain_predictor(arena, input->training, fit.state);
    request.column = 0;
    return rx_contrast_values(arena, &predictor, &inference, &request, contrasts, error);
}

/* Counts each value's rows as the model sees them. Sampling weights count no rows. */
static void count_rows(const rx_dataset *dataset, const rx_column *column,
                       const comparison *compared, rx_odds_numbers *table) {
    const rx_learned_levels *levels = &compared->levels;
    double missing = 0;
    for (size_t row = 0; row < dataset->own_rows; row++) {
        double copies = rx_weights_are_copies(dataset) ? rx_row_weight(&dataset->truth, row) : 1;
        size_t at = 1;
        if (column->kind == RX_COLUMN_LEVELS) {
            int32_t code = column->codes[row];
            at = code == RX_MISSING_LEVEL ? levels->of_missing : levels->of_code[code];
            if (code != RX_MISSING_LEVEL)
                table[at].value = code;
            missing += code == RX_MISSING_LEVEL ? copies : 0;
        } else if (compared->has_indicator) {
            if ((compared->kind == RX_ODDS_OF_MISSING) == !isnan(rx_number_at(column, row)))
                continue;
        } else if (isnan(rx_number_at(column, row))) {
            missing += copies;
        }
        table[at].rows += copies;
        if (dataset->truth.labels[row] == dataset->outcome.positive)
            table[at].events += copies;
    }
    if (column->kind == RX_COLUMN_LEVELS && table[levels->of_missing].value == RX_MISSING_LEVEL)
        missing = 0; /* they are a level of their own */
    for (size_t i = 0; i < compared->count; i++)
        table[i].missing = missing;
}

static rx_odds_ratio ratio_of(rx_contrast contrast) {
    return (rx_odds_ratio){contrast.state, exp(contrast.estimate), exp(contrast.low),
                           exp(contrast.high), contrast.p_value};
}

/* Fills one row of `table` for each compared value. */
static rx_status estimate_column(rx_arena *arena, const rx_step_input *input,
                                 const rx_column *column, const comparison *compared,
                                 const rx_contrast_request *request, rx_odds_numbers *table,
                                 rx_error *error) {
    rx_contrast *crude = RX_NEW(arena, rx_contrast, compared->count);
    rx_contrast *adjusted = RX_NEW(arena, rx_contrast, compared->count);
    RX_TRY(crude_contrasts(arena, input, *request, crude, error));
    RX_TRY(rx_contrast_values(arena, input->predictor, &input->result->inference, request, adjusted,
                              error));
    bool has_levels = column->kind == RX_COLUMN_LEVELS;
    for (size_t i = 0; i < compared->count; i++)
        table[i].value = has_levels           ? RX_MISSING_LEVEL
                         : compared->step > 0 ? compared->step
                                              : compared->values[i];
    count_rows(input->plan->dataset, column, compared, table);
    for (size_t i = 0; i < compared->count; i++) {
        rx_odds_numbers *row = &table[i];
        row->column = (double)request->column;
        row->kind = i == compared->base ? RX_ODDS_OF_REFERENCE : compared->kind;
        row->base = table[compared->base].value;
        row->held = has_levels ? row->base : compared->held;
        row->spread = compared->spread;
        row->crude = ratio_of(crude[i]);
        row->adjusted = ratio_of(adjusted[i]);
    }
    return RX_OK;
}

rx_status rx_estimate_odds_ratios(const rx_step_input *input, rx_numbers *numbers,
                                  rx_error *error) {
    *numbers = (rx_numbers){0};
    if (!input->result->inference.covariance_count)
        return RX_OK;
    rx_arena *arena = input->arena;
    const rx_model_spec *spec = input->training->spec;
    const rx_transform *transform = rx_predictor_transform(input->predictor);
    size_t count, comparisons = 0, filled = 0;
    const rx_column *const *columns = rx_feature_plan_columns(spec->plan, &count);
    comparison *compared = RX_NEW(arena, comparison, 2 * count);
    double *held = RX_NEW(arena, double, count);
    for (size_t c = 0; c < count; c++) {
        rx_column_use use = rx_use_of_column(transform, c);
        comparison own = columns[c]->kind == RX_COLUMN_LEVELS
                             ? compare_levels(arena, rx_learned_levels_of(transform, c))
                             : compare_numbers(input, columns[c], use.is_curved);
        own.has_indicator = use.has_indicator;
        own.column = c;
        held[c] = own.held;
        compared[comparisons++] = own;
        if (use.has_indicator)
            compared[comparisons++] = compare_missing(arena, &own, use.mean);
    }
    rx_odds_numbers *all = NULL;
    for (size_t i = 0; i < comparisons; i++) {
        size_t c = compared[i].column;
        rx_contrast_request request = {input->plan->dataset,
                                       held,
                                       c,
                                       compared[i].values,
                                       compared[i].count,
                                       compared[i].base,
                                       input->plan->experiment->report.confidence,
                                       spec->options.solver.firth};
        rx_arena *scratch = rx_arena_new(arena);
        rx_odds_numbers *table = RX_NEW(scratch, rx_odds_numbers, compared[i].count);
        RX_TRY(estimate_column(scratch, input, columns[c], &compared[i], &request, table, error));
        /* A numeric column has no reference row. */
        for (size_t row = columns[c]->kind == RX_COLUMN_LEVELS ? 0 : 1; row < compared[i].count;
             row++)
            *RX_PUSH(arena, all, filled) = table[row];
        rx_arena_free(scratch);
    }
    *numbers = (rx_numbers){(const double *)all, filled * RX_ODDS_FIELDS};
    return RX_OK;
}
