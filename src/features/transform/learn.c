/* What each input learns from the training rows: means, knots, levels and vocabulary. */
#include "features/transform/products.h"
#include "features/transform/spline.h"
#include "numeric/parallel_sum.h"

#include <math.h>
#include <string.h>

static const char missing_level[] = "(missing)";

typedef struct {
    rx_arena *arena, *scratch;
    rx_rows rows;
    const double *weights; /* one for each of `rows` */
    double total_weight;
    bool whole_weights, all_levels;
    rx_feature_input *inputs;
} training;

/* Missing values get a level or a term of their own if they have at least 1% of the weight. */
static bool is_seldom(const training *t, double missing_weight) {
    return 100 * missing_weight < t->total_weight;
}

/* The weighted mean of the values that are not missing. Summing differences from the first value
 * makes the mean of a constant column exact. */
static void learn_mean(const training *t, rx_feature_input *input) {
    const rx_column *column = input->column;
    double shift = NAN, sum = 0, weight = 0, missing = 0;
    for (size_t i = 0; i < t->rows.count; i++) {
        double value = rx_number_at(column, rx_row_at(t->rows, i));
        if (isnan(value)) {
            missing += t->weights[i];
            continue;
        }
        if (isnan(shift))
            shift = value;
        sum += t->weights[i] * (value - shift);
        weight += t->weights[i];
    }
    input->mean = weight > 0 ? shift + sum / weight : 0;
    input->seldom_missing = is_seldom(t, missing);
}

/* A restricted spline takes its knots from the observed values alone, as in rms. */
static void learn_knots(const training *t, rx_feature_input *input) {
    /* Fractional weights do not count rows, so they are rescaled to a mean of 1. */
    double unit = t->whole_weights ? 1 : t->total_weight / (double)t->rows.count;
    rx_weighted_value *values = RX_NEW(t->scratch, rx_weighted_value, t->rows.count);
    size_t count = 0;
    for (size_t i = 0; i < t->rows.count; i++) {
        double value = rx_number_at(input->column, rx_row_at(t->rows, i));
        if (!isnan(value) || !input->restricted)
            values[count++] =
                (rx_weighted_value){isnan(value) ? input->mean : value, t->weights[i] / unit};
    }
    input->knots = RX_NEW(t->arena, double, input->knot_count);
    input->knot_count = (input->restricted ? rx_restricted_knots : rx_spline_knots)(
        t->scratch, values, count, input->knots, input->knot_count);
    rx_release(values);
}

/* The total weight of each level or distinct text, followed by that of the missing values. */
static double *weigh_codes(const training *t, const rx_column *column) {
    double *weights = RX_NEW(t->scratch, double, column->level_count + 1);
    for (size_t i = 0; i < t->rows.count; i++) {
        int32_t code = column->codes[rx_row_at(t->rows, i)];
        weights[code == RX_MISSING_LEVEL ? column->level_count : (size_t)code] += t->weights[i];
    }
    return weights;
}

/* Keeps the levels or words that occur in the training rows, with space for one more name. */
static const char **keep_present(rx_arena *arena, const char *const *candidates,
                                 const double *weights, size_t count, rx_feature_input *input) {
    const char **names = RX_NEW(arena, const char *, count + 1);
    input->names = names;
    input->positions = RX_NEW(arena, size_t, count);
    for (size_t k = 0; k < count; k++) {
        input->positions[k] = weights[k] > 0 ? input->count : RX_NONE;
        if (weights[k] > 0)
            names[input->count++] = candidates[k];
    }
    return names;
}

static void learn_levels(const training *t, rx_feature_input *input) {
    const rx_column *column = input->column;
    size_t levels = column->level_count, commonest = 0, spelled_missing = RX_NONE;
    const double *weights = weigh_codes(t, column);
    const char **names = keep_present(t->arena, column->levels, weights, levels, input);
    for (size_t k = 0; k < levels; k++) {
        if (weights[k] > weights[commonest])
            commonest = k;
        if (strcmp(column->levels[k], missing_level) == 0)
            spelled_missing = k;
    }

    if (is_seldom(t, weights[levels])) {
        input->imputed_level = input->positions[commonest];
    } else if (spelled_missing != RX_NONE && input->positions[spelled_missing] != RX_NONE) {
        input->imputed_level = input->positions[spelled_missing];
    } else {
        input->imputed_level = input->count;
        names[input->count++] = missing_level;
        if (spelled_missing != RX_NONE)
            input->positions[spelled_missing] = input->imputed_level;
    }

    size_t wanted = column->reference < levels ? input->positions[column->reference] : RX_NONE;
    input->contrast_level = wanted == RX_NONE ? 0 : wanted;
    input->reference = t->all_levels ? RX_NONE : input->contrast_level;
}

static void learn_words(const training *t, rx_feature_input *input) {
    const rx_bags *bags = input->bags;
    const double *of_text = weigh_codes(t, input->column);
    double *frequencies = RX_NEW(t->scratch, double, bags->word_count);
    for (size_t k = 0; k < input->column->level_count; k++)
        for (size_t i = bags->starts[k]; i < bags->starts[k + 1]; i++)
            frequencies[bags->items[i].word] += of_text[k];
    keep_present(t->arena, bags->words, frequencies, bags->word_count, input);
    input->idf = RX_NEW(t->arena, double, input->count);
    for (size_t w = 0; w < bags->word_count; w++)
        if (input->positions[w] != RX_NONE)
            input->idf[input->positions[w]] = log((1 + t->total_weight) / (1 + frequencies[w])) + 1;
}

static void learn_input(void *context, size_t index, size_t worker) {
    (void)worker;
    const training *t = context;
    rx_feature_input *input = &t->inputs[index];
    if (input->kind == RX_COLUMN_LEVELS) {
        learn_levels(t, input);
    } else if (input->kind == RX_COLUMN_TEXT) {
        learn_words(t, input);
    } else if (input->kind == RX_COLUMN_SPARSE) {
        input->names = input->column->sparse.names;
        input->count = input->column->sparse.width;
    } else {
        if (isnan(input->mean))
            learn_mean(t, input);
        if (input->knot_count)
            learn_knots(t, input);
    }
}

/* Sets the means that learn_input() must compute to NaN. A complete column that is itself a term
 * gets its mean when that term is centred, which saves reading it twice. */
static void mark_means_to_learn(const rx_feature_plan *plan, rx_feature_input *inputs) {
    for (size_t i = 0; i < plan->input_count; i++)
        inputs[i].mean = NAN;
    for (size_t p = 0; p < plan->product_count; p++)
        if (rx_is_plain_column(&plan->products[p])) {
            rx_feature_input *input = &inputs[plan->products[p].factors->input];
            input->mean = input->column->missing_count ? NAN : 0;
        }
}

/* Drops the basis functions that a spline lost because some of its knots were merged, and the
 * indicators of columns that are seldom missing. */
static void keep_products(rx_arena *arena, const rx_feature_plan *plan, rx_transform *transform) {
    transform->products = RX_NEW(arena, rx_product, plan->product_count);
    for (size_t p = 0; p < plan->product_count; p++) {
        const rx_term_factor *factor = plan->products[p].factors;
        const rx_basis *basis = &rx_bases[factor->basis];
        if (!basis->count || factor->index <= basis->count(&transform->inputs[factor->input]))
            transform->products[transform->product_count++] = plan->products[p];
    }
}

rx_status rx_transform_learn(rx_arena *arena, const rx_feature_plan *plan, rx_rows rows,
                             bool all_levels, rx_transform **transform, rx_error *error) {
    if (rows.count == 0)
        return RX_INVALID_AT(error, RX_NOWHERE, "a fold has no training rows; use fewer folds");
    const rx_dataset *dataset = plan->dataset;
    rx_transform *learned = RX_NEW(arena, rx_transform, 1);
    learned->dataset = dataset;
    learned->input_count = plan->input_count;
    learned->inputs = rx_copy(arena, plan->inputs, plan->input_count, sizeof *plan->inputs);

    training t = {.arena = arena,
                  .scratch = rx_arena_new(arena),
                  .rows = rows,
                  .whole_weights = dataset->whole_weights,
                  .all_levels = all_levels,
                  .inputs = learned->inputs};
    double *weights = RX_NEW(t.scratch, double, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        weights[i] = dataset->truth.weights ? dataset->truth.weights[rx_row_at(rows, i)] : 1;
        t.total_weight += weights[i];
    }
    t.weights = weights;

    mark_means_to_learn(plan, learned->inputs);
    rx_parallel_for_if_large((double)(rows.count * plan->input_count), plan->input_count,
                             learn_input, &t);
    keep_products(arena, plan, learned);
    RX_TRY(rx_lay_out(arena, learned, error));
    RX_TRY(rx_learn_scales(t.scratch, plan, rows, weights, learned, error));
    rx_arena_free(t.scratch);
    *transform = learned;
    return RX_OK;
}
