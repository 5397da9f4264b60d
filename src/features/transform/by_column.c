/* Reads from the products of a plan or a transform what they make of one column. */
#include "features/transform/by_column.h"

#include "features/transform/products.h"

static size_t factors_of(const rx_product *product, size_t input) {
    size_t count = 0;
    for (size_t f = 0; f < product->factor_count; f++)
        count += product->factors[f].input == input;
    return count;
}

static bool is_of_column(const rx_product *product, size_t input) {
    return factors_of(product, input) == product->factor_count;
}

rx_column_use rx_use_of_column(const rx_transform *transform, size_t input) {
    rx_column_use use = {.mean = transform->inputs[input].mean};
    for (const rx_product *product = transform->products;
         product < transform->products + transform->product_count; product++)
        for (size_t f = 0; f < product->factor_count; f++) {
            rx_term_factor factor = product->factors[f];
            if (factor.input != input)
                continue;
            use.has_indicator |= factor.basis == RX_BASIS_MISSING;
            use.is_curved |= factor.basis != RX_BASIS_MISSING &&
                             (factor.basis != RX_BASIS_POWER || factor.index != 1);
            use.is_crossed |= !is_of_column(product, input);
        }
    return use;
}

const rx_feature_plan *rx_plan_of_column(rx_arena *arena, const rx_feature_plan *plan,
                                         size_t input) {
    static const rx_term_factor itself = {0, RX_BASIS_POWER, 1};
    rx_feature_plan *alone = rx_copy(arena, plan, 1, sizeof *plan);
    alone->inputs += input;
    alone->columns += input;
    alone->input_count = 1;
    alone->products = NULL;
    alone->product_count = 0;
    for (size_t p = 0; p < plan->product_count; p++) {
        rx_product product = plan->products[p];
        if (!is_of_column(&product, input))
            continue;
        rx_term_factor *factors =
            rx_copy(arena, product.factors, product.factor_count, sizeof *factors);
        for (size_t f = 0; f < product.factor_count; f++)
            factors[f].input = 0;
        product.factors = factors;
        *RX_PUSH(arena, alone->products, alone->product_count) = product;
    }
    /* A column that occurs in products alone enters as it is. */
    if (!alone->product_count || rx_is_missing_indicator(alone->products))
        *RX_PUSH(arena, alone->products, alone->product_count) =
            (rx_product){.factors = &itself, .factor_count = 1};
    return alone;
}

rx_learned_levels rx_learned_levels_of(const rx_transform *transform, size_t input) {
    const rx_feature_input *learned = &transform->inputs[input];
    return (rx_learned_levels){learned->names, learned->count, learned->contrast_level,
                               learned->positions, learned->imputed_level};
}

static bool is_of_curve(const rx_product *product, size_t input) {
    return is_of_column(product, input) && !rx_is_missing_indicator(product);
}

/* The products of one column stand side by side. */
bool rx_is_basis_term(const rx_transform *transform, size_t term) {
    if (term == 0)
        return false;
    const rx_product *product = rx_product_of(transform, term);
    size_t input = product->factors->input, at = (size_t)(product - transform->products);
    return is_of_curve(product, input) &&
           ((at > 0 && is_of_curve(product - 1, input)) ||
            (at + 1 < transform->product_count && is_of_curve(product + 1, input)));
}
