/* Contrasts between values of one column. It makes up one row for each value, and a contrast is the
 * difference between two rows of their design, so it needs to know nothing of bases or products. */
#include "model/contrast.h"

#include "features/transform/by_column.h"
#include "model/inference/coefficients.h"
#include "model/types/linear_model.h"

const rx_transform *rx_predictor_transform(const rx_predictor *predictor) {
    return predictor->type->linear ? ((const rx_linear_model *)predictor->state)->transform : NULL;
}

static rx_status make_up_rows(rx_arena *arena, const rx_transform *transform,
                              const rx_contrast_request *request, rx_dataset *made,
                              rx_error *error) {
    *made = *request->dataset;
    made->rows = made->own_rows = request->count;
    made->columns = rx_copy(arena, made->columns, made->column_count, sizeof(rx_column));
    rx_wanted_columns wanted = rx_transform_columns(arena, transform);
    for (size_t c = 0; c < wanted.count; c++) {
        const rx_wanted_column *from = &wanted.items[c];
        double *numbers = RX_NEW(arena, double, made->rows);
        int32_t *codes = RX_NEW(arena, int32_t, made->rows);
        size_t missing = 0;
        for (size_t row = 0; row < made->rows; row++) {
            numbers[row] = c == request->column ? request->values[row] : request->held[c];
            codes[row] = from->kind == RX_COLUMN_LEVELS ? (int32_t)numbers[row] : 0;
            missing += isnan(numbers[row]) != 0;
        }
        const rx_column *column;
        RX_TRY(rx_dataset_column(made, (rx_name){.text = from->name}, &column, error));
        made->columns[column - made->columns] = (rx_column){.name = from->name,
                                                            .kind = from->kind,
                                                            .missing_count = missing,
                                                            .numbers = numbers,
                                                            .codes = codes,
                                                            .levels = from->levels,
                                                            .level_count = from->level_count};
    }
    return RX_OK;
}

static rx_contrast without_estimate(rx_contrast_state state) {
    return (rx_contrast){state, NAN, NAN, NAN, NAN};
}

/* A positive multiple of one coefficient has that coefficient's limits and test. */
static rx_contrast multiple_of(const rx_coefficient *row, double factor) {
    return (rx_contrast){RX_CONTRAST_ESTIMATED, factor * row->estimate,
                         factor * (factor > 0 ? row->low : row->high),
                         factor * (factor > 0 ? row->high : row->low), row->p_value};
}

static rx_contrast estimate(rx_arena *arena, const rx_linear_model *model,
                            const rx_inference *inference, const rx_contrast_request *request,
                            const double *multipliers) {
    size_t terms = 0, last = 0;
    bool dropped = false, basis_ended = false;
    double sum = 0;
    for (size_t j = 1; j < model->fit.width; j++) {
        const rx_coefficient *row = &inference->coefficients[j];
        if (multipliers[j] == 0)
            continue;
        /* A column with few values loses the last terms of its basis, and keeps its whole curve. */
        bool is_basis = rx_is_basis_term(model->transform, j);
        if (isnan(row->estimate)) {
            *(is_basis ? &basis_ended : &dropped) = true;
            continue;
        }
        dropped |= is_basis && basis_ended;
        if (isnan(row->odds_ratio))
            return without_estimate(RX_CONTRAST_DIVERGING);
        sum += multipliers[j] * model->fit.beta[j];
        terms++;
        last = j;
    }
    if (dropped || terms == 0)
        return without_estimate(RX_CONTRAST_DROPPED);
    if (terms == 1)
        return multiple_of(&inference->coefficients[last],
                           multipliers[last] * rx_transform_term(model->transform, last).scale);
    rx_coefficient row = rx_bare_coefficient("", "", sum);
    rx_wald(&row, *rx_contrast_errors(arena, inference->covariances, multipliers, 1),
            inference->covariances->df, request->confidence);
    return (rx_contrast){request->is_profiled ? RX_CONTRAST_WALD : RX_CONTRAST_ESTIMATED, sum,
                         row.low, row.high, row.p_value};
}

rx_status rx_contrast_values(rx_arena *arena, const rx_predictor *predictor,
                             const rx_inference *inference, const rx_contrast_request *request,
                             rx_contrast *contrasts, rx_error *error) {
    const rx_linear_model *model = predictor->state;
    size_t width = model->fit.width;
    rx_arena *scratch = rx_arena_new(arena);
    rx_dataset made;
    rx_design *design;
    RX_TRY(make_up_rows(scratch, model->transform, request, &made, error));
    RX_TRY(rx_design_make(scratch, model->transform, &made, (rx_rows){.count = made.rows}, &design,
                          error));
    double *base = RX_NEW(scratch, double, width), *row = RX_NEW(scratch, double, width);
    rx_design_copy_rows(design, request->base, 1, base);
    for (size_t i = 0; i < request->count; i++) {
        rx_design_copy_rows(design, i, 1, row);
        for (size_t j = 0; j < width; j++)
            row[j] -= base[j];
        if (i == request->base)
            contrasts[i] = (rx_contrast){RX_CONTRAST_ESTIMATED, 0, NAN, NAN, NAN};
        else if (inference->covariance_count)
            contrasts[i] = estimate(scratch, model, inference, request, row);
        else
            contrasts[i] = without_estimate(RX_CONTRAST_UNFITTED);
    }
    rx_arena_free(scratch);
    return RX_OK;
}
