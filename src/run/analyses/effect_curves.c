/* Computes the final fit's mean prediction over the rows with one column set to each of some
 * values, known as partial dependence or predictive margins. Its limits come by the delta method.
 * This runs in the final fit's task, as only that has the covariance. */
#include "run/analyses/effect_curves.h"

#include "base/parallel.h"
#include "model/what_if.h"
#include "run/analyses/effect_grid.h"
#include "run/analyses/sampling.h"

#include <math.h>

enum { MOST_ROWS = 10000, FEWEST_ROWS = 500 };

/* A model with many columns, classes or trees averages over fewer rows, so as to compute about this
 * many scores. */
static const double MOST_SCORES = 1e8;

typedef struct {
    rx_arena *arena;
    const rx_predictor *predictor;
    size_t width; /* of the scores */
    rx_what_if *what_if;
    rx_rows rows;
    double *weights;                 /* of the rows; they add up to 1 */
    const rx_covariance *covariance; /* NULL without limits */
    double quantile;
    double *numbers;
    size_t count;
} curve_maker;

static void put(curve_maker *self, double number) {
    *RX_PUSH(self->arena, self->numbers, self->count) = number;
}

static rx_effect_limits limits_of(const rx_step_input *input) {
    size_t covariances = input->result->inference.covariance_count;
    if (!covariances || !input->predictor->type->gradient || !input->result->training.converged)
        return RX_EFFECT_NO_INFERENCE;
    if (input->predictor->calibration.method != RX_CALIBRATE_NONE)
        return RX_EFFECT_CALIBRATED;
    return covariances > 1 ? RX_EFFECT_SEPARATE_FITS : RX_EFFECT_HAS_LIMITS;
}

/* How many rows the curves can afford at `points` values. A gradient costs two scorings for each
 * class, and about a tenth of a score for each coefficient. */
static size_t rows_to_average(const rx_step_input *input, size_t points, rx_effect_limits *limits) {
    double width = (double)rx_score_columns(&input->predictor->outcome);
    double rows = MOST_SCORES / ((double)points * width * rx_scoring_cost(input->predictor));
    if (*limits == RX_EFFECT_HAS_LIMITS) {
        double order = (double)input->result->inference.covariances->information.order;
        double fewer = rows / (2 * width + 2 + order / 10);
        if (fewer >= fmin(FEWEST_ROWS, (double)input->plan->dataset->own_rows))
            rows = fewer;
        else
            *limits = RX_EFFECT_TOO_LARGE;
    }
    return (size_t)fmin(fmax(rows, FEWEST_ROWS), MOST_ROWS);
}

/* A dataset of `rows` alone, whose cells lie side by side and so are fast to read many times. Only
 * the `chosen` columns, which are numbers or levels, may be read. */
static const rx_dataset *compact_copy(rx_arena *arena, const rx_dataset *from, rx_rows rows,
                                      const size_t *chosen, size_t count) {
    rx_dataset *copy = rx_copy(arena, from, 1, sizeof *from);
    copy->rows = copy->own_rows = rows.count;
    copy->truth = rx_dataset_truth(arena, from, rows);
    copy->columns = rx_copy(arena, from->columns, from->column_count, sizeof(rx_column));
    for (size_t c = 0; c < count; c++) {
        rx_column *column = &copy->columns[chosen[c]];
        if (column->kind == RX_COLUMN_LEVELS) {
            int32_t *codes = RX_NEW(arena, int32_t, rows.count);
            for (size_t i = 0; i < rows.count; i++)
                codes[i] = column->codes[rx_row_at(rows, i)];
            column->codes = codes;
            continue;
        }
        double *numbers = RX_NEW(arena, double, rows.count);
        for (size_t i = 0; i < rows.count; i++)
            numbers[i] = rx_number_at(column, rx_row_at(rows, i));
        column->numbers = numbers;
        column->bytes = NULL;
        column->fixed = NULL;
    }
    return copy;
}

static rx_status put_means(curve_maker *self, const rx_column *column, double value,
                           rx_error *error) {
    rx_replacement with = {.number = value};
    if (column->kind == RX_COLUMN_LEVELS)
        with.level = (int32_t)value;
    rx_arena *scratch = rx_arena_new(self->arena);
    const double *errors = NULL;
    if (self->covariance) {
        double *gradients =
            RX_NEW(scratch, double, (self->width * self->covariance->information.order));
        RX_TRY(rx_what_if_gradient(self->what_if, column, with, self->weights, gradients, error));
        errors = rx_contrast_errors(scratch, self->covariance, gradients, self->width);
    }
    rx_scores scores;
    RX_TRY(rx_what_if_scores(self->what_if, column, with, &scores, error));
    bool is_probability = scores.probability != NULL;
    self->numbers[RX_EFFECT_AT_PROBABILITIES] = is_probability;
    const double *values = is_probability ? scores.probability : scores.raw;
    for (size_t k = 0; k < self->width; k++) {
        double mean = 0;
        for (size_t i = 0; i < self->rows.count; i++)
            mean += self->weights[i] * values[rx_scores_at(&scores, k, i)];
        put(self, is_probability ? mean : rx_shown_score(&scores, mean));
        double margin = errors ? self->quantile * errors[k] : NAN;
        rx_estimate limits = is_probability ? rx_logit_interval(mean, margin)
                                            : (rx_estimate){mean, mean - margin, mean + margin};
        put(self, limits.low);
        put(self, limits.high);
    }
    rx_arena_free(scratch);
    return RX_OK;
}

static double *weight_shares(rx_arena *arena, const rx_truth *truth, rx_rows rows) {
    double *shares = RX_NEW(arena, double, rows.count), total = 0;
    for (size_t i = 0; i < rows.count; i++)
        total += shares[i] = rx_row_weight(truth, rx_row_at(rows, i));
    for (size_t i = 0; i < rows.count; i++)
        shares[i] /= total;
    return shares;
}

typedef struct {
    rx_arena *arena;
    const rx_dataset *dataset;
    rx_rows sample;
    rx_wanted_columns wanted;
    const size_t *positions; /* of the wanted columns in the dataset */
    rx_effect_grid *grids;
} grid_making;

static void make_grid(void *context, size_t index, size_t worker) {
    (void)worker;
    const grid_making *job = context;
    const rx_column *column = &job->dataset->columns[job->positions[index]];
    /* A saved model may take for levels what is read as numbers here, or the reverse. */
    if (rx_holds_numbers_or_levels(column) && column->level_count <= RX_EFFECT_MOST_LEVELS &&
        column->kind == job->wanted.items[index].kind)
        job->grids[index] = rx_effect_grid_of(job->arena, job->dataset, column, job->sample);
}

rx_status rx_compute_effect_curves(const rx_step_input *input, rx_numbers *numbers,
                                   rx_error *error) {
    rx_arena *arena = input->arena;
    const rx_dataset *dataset = input->plan->dataset;
    rx_wanted_columns wanted = rx_predictor_columns(arena, input->predictor);
    size_t *positions = RX_NEW(arena, size_t, wanted.count), points = 1;
    rx_effect_grid *grids = RX_NEW(arena, rx_effect_grid, wanted.count);
    rx_rows sample = rx_sample_rows(arena, dataset, MOST_ROWS, false);
    bool all_plain = true;
    for (size_t c = 0; c < wanted.count; c++) {
        const rx_column *column;
        RX_TRY(rx_dataset_column(dataset, (rx_name){.text = wanted.items[c].name}, &column, error));
        positions[c] = (size_t)(column - dataset->columns);
        all_plain &= rx_holds_numbers_or_levels(column);
    }
    rx_parallel_for(wanted.count, make_grid,
                    &(grid_making){arena, dataset, sample, wanted, positions, grids});
    for (size_t c = 0; c < wanted.count; c++)
        points += grids[c].count;

    rx_effect_limits limits = limits_of(input);
    curve_maker self = {
        arena, input->predictor, rx_score_columns(&dataset->outcome),
        .rows = rx_sample_rows(arena, dataset, rows_to_average(input, points, &limits), false)};
    self.weights = weight_shares(arena, &dataset->truth, self.rows);
    if (self.rows.index && all_plain) {
        dataset = compact_copy(arena, dataset, self.rows, positions, wanted.count);
        self.rows = (rx_rows){.count = dataset->rows};
    }
    RX_TRY(rx_what_if_make(arena, self.predictor, dataset, self.rows, &self.what_if, error));
    if (limits == RX_EFFECT_HAS_LIMITS) {
        self.covariance = input->result->inference.covariances;
        self.quantile =
            rx_critical_value(input->plan->experiment->report.confidence, self.covariance->df);
    }
    while (self.count < RX_EFFECT_AT_COLUMNS)
        put(&self, 0);
    self.numbers[RX_EFFECT_AT_ROWS] = (double)self.rows.count;
    self.numbers[RX_EFFECT_AT_LIMITS] = limits;
    for (size_t c = 0; c < wanted.count; c++) {
        put(&self, (double)positions[c]);
        put(&self, (double)grids[c].count);
        for (size_t i = 0; i < grids[c].count; i++) {
            put(&self, grids[c].values[i]);
            put(&self, grids[c].shares[i]);
            RX_TRY(put_means(&self, &dataset->columns[positions[c]], grids[c].values[i], error));
        }
    }
    *numbers = (rx_numbers){self.numbers, self.count};
    return RX_OK;
}
