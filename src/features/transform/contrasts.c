/* Recodes the coefficients of a transform that keeps all levels, as a penalised fit's does, into
 * contrasts against the reference levels (treatment coding). */
#include "features/transform/contrasts.h"

#include "features/transform/products.h"

static const rx_feature_input *input_of(const rx_transform *transform, const rx_product *product,
                                        size_t factor) {
    return &transform->inputs[product->factors[factor].input];
}

/* How far apart the product's terms for neighbouring levels of a factor are. */
static size_t stride_of(const rx_transform *transform, const rx_product *product, size_t factor) {
    size_t stride = 1;
    for (size_t f = factor + 1; f < product->factor_count; f++)
        if (input_of(transform, product, f)->kind == RX_COLUMN_LEVELS)
            stride *= input_of(transform, product, f)->count;
    return stride;
}

static size_t find_factor(const rx_product *product, rx_term_factor wanted) {
    for (size_t f = 0; f < product->factor_count; f++)
        if (product->factors[f].input == wanted.input &&
            product->factors[f].basis == wanted.basis && product->factors[f].index == wanted.index)
            return f;
    return RX_NONE;
}

/* Whether `larger` is `smaller` times one or more categorical columns. */
static bool adds_levels(const rx_transform *transform, const rx_product *larger,
                        const rx_product *smaller) {
    if (larger->factor_count <= smaller->factor_count)
        return false;
    size_t shared = 0;
    for (size_t f = 0; f < larger->factor_count; f++)
        if (find_factor(smaller, larger->factors[f]) != RX_NONE)
            shared++;
        else if (input_of(transform, larger, f)->kind != RX_COLUMN_LEVELS)
            return false;
    return shared == smaller->factor_count;
}

/* The term of `larger` that has the levels of the term `offset` of `smaller`, and the reference
 * level of each further column. */
static size_t term_at_references(const rx_transform *transform, const rx_product *larger,
                                 const rx_product *smaller, size_t offset) {
    size_t combination = 0;
    for (size_t f = 0; f < larger->factor_count; f++) {
        const rx_feature_input *input = input_of(transform, larger, f);
        if (input->kind != RX_COLUMN_LEVELS)
            continue;
        size_t own = find_factor(smaller, larger->factors[f]);
        combination *= input->count;
        combination += own == RX_NONE ? input->contrast_level
                                      : offset / stride_of(transform, smaller, own) % input->count;
    }
    return larger->first_term + combination;
}

/* Doing this for each factor in turn gives a product of levels its difference of differences. */
static void subtract_reference(const rx_feature_input *input, size_t stride, size_t width,
                               double *values) {
    for (size_t block = 0; block < width; block += stride * input->count)
        for (size_t first = block; first < block + stride; first++) {
            double reference = values[first + input->contrast_level * stride];
            for (size_t level = 0; level < input->count; level++)
                values[first + level * stride] -= reference;
        }
}

double *rx_transform_contrasts(rx_arena *arena, const rx_transform *transform,
                               const double *estimates) {
    static const rx_product intercept = {.width = 1};
    double *contrasts = rx_copy(arena, estimates, transform->width, sizeof *estimates);
    for (const rx_feature_input *input = transform->inputs;
         input < transform->inputs + transform->input_count; input++)
        if (input->kind == RX_COLUMN_LEVELS && input->reference != RX_NONE)
            return contrasts;
    const rx_product *products = transform->products, *end = products + transform->product_count;
    for (const rx_product *larger = products; larger < end; larger++) {
        if (larger->kind != RX_COLUMN_LEVELS)
            continue;
        if (adds_levels(transform, larger, &intercept))
            contrasts[0] += estimates[term_at_references(transform, larger, &intercept, 0)];
        for (const rx_product *smaller = products; larger->factor_count > 1 && smaller < end;
             smaller++)
            if (adds_levels(transform, larger, smaller))
                for (size_t offset = 0; offset < smaller->width; offset++)
                    contrasts[smaller->first_term + offset] +=
                        estimates[term_at_references(transform, larger, smaller, offset)];
    }
    for (const rx_product *product = products; product < end; product++)
        for (size_t f = 0; f < product->factor_count; f++)
            if (input_of(transform, product, f)->kind == RX_COLUMN_LEVELS)
                subtract_reference(input_of(transform, product, f),
                                   stride_of(transform, product, f), product->width,
                                   contrasts + product->first_term);
    return contrasts;
}
