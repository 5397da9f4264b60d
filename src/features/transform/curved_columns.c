/* What a reader is told about the columns that `degree`, `knots` and `rcs` curve: which of their
 * terms depart from a straight line, and where their knots lie. */
#include "features/transform/products.h"

#include <math.h>

static const rx_product *first_product(const rx_transform *transform, size_t source) {
    const rx_product *product = transform->products;
    while (product->source != source)
        product++;
    return product;
}

bool rx_source_has_line_and_curve(const rx_transform *transform, size_t source) {
    const rx_product *first = first_product(transform, source);
    return rx_is_plain_column(first) && transform->inputs[first->factors->input].curved &&
           first + 1 < transform->products + transform->product_count &&
           first[1].source == source && !rx_is_missing_indicator(first + 1);
}

bool rx_term_curves(const rx_transform *transform, size_t term, size_t source) {
    size_t input = first_product(transform, source)->factors->input;
    const rx_product *product = rx_product_of(transform, term);
    for (size_t f = 0; f < product->factor_count && !rx_is_missing_indicator(product); f++) {
        rx_term_factor factor = product->factors[f];
        if (factor.input == input && (factor.basis != RX_BASIS_POWER || factor.index > 1))
            return true;
    }
    return false;
}

/* A spline's last function has a part in its line, so the line can take its place. The line is put
 * first, since of collinear terms the later ones are dropped. */
rx_transform *rx_transform_with_lines(rx_arena *arena, const rx_transform *transform) {
    rx_transform *copy = NULL;
    for (size_t p = 0; p < transform->product_count; p++) {
        const rx_product *product = &transform->products[p];
        const rx_feature_input *input = &transform->inputs[product->factors->input];
        if (product->factors->basis != RX_BASIS_BSPLINE)
            continue;
        if (!copy) {
            copy = rx_copy(arena, transform, 1, sizeof *copy);
            copy->products = rx_copy(arena, copy->products, copy->product_count, sizeof *product);
            copy->centres = rx_copy(arena, copy->centres, copy->width, sizeof(double));
            copy->scales = rx_copy(arena, copy->scales, copy->width, sizeof(double));
        }
        size_t term = product->first_term;
        if (product->factors->index > 1) {
            copy->products[p].factors = product[-1].factors;
            copy->centres[term] = transform->centres[term - 1];
            copy->scales[term] = transform->scales[term - 1];
        } else {
            rx_term_factor line = {product->factors->input, RX_BASIS_POWER, 1};
            double range = input->knots[input->knot_count - 1] - input->knots[0];
            copy->products[p].factors = rx_copy(arena, &line, 1, sizeof line);
            copy->centres[term] = input->mean;
            copy->scales[term] = range > 0 ? range : INFINITY;
        }
    }
    return copy;
}

const char *rx_describe_knots(rx_arena *arena, const rx_transform *transform) {
    enum { MOST_COLUMNS = 25, MOST_KNOTS = 12 };
    rx_text out = rx_text_new(arena);
    size_t columns = 0;
    for (size_t i = 0; i < transform->input_count; i++) {
        const rx_feature_input *input = &transform->inputs[i];
        size_t count = input->knot_count;
        if ((!count && !input->restricted) || ++columns > MOST_COLUMNS)
            continue;
        rx_text_printf(&out, "%s'%s' ", out.length ? " " : "", input->name);
        if (!count) {
            rx_text_put(&out,
                        "has too few distinct values or quantiles for a spline, and stays a line");
        } else if (count > MOST_KNOTS) {
            rx_text_printf(&out, "is a cubic B-spline with %zu knots from %g to %g", count,
                           input->knots[0], input->knots[count - 1]);
        } else {
            rx_text_printf(&out, "is a %s with knots at ",
                           input->restricted ? "restricted cubic spline" : "cubic B-spline");
            for (size_t k = 0; k < count; k++)
                rx_text_printf(&out, "%s%.7g",
                               k == 0          ? ""
                               : k + 1 < count ? ", "
                                               : " and ",
                               input->knots[k]);
        }
        rx_text_put(&out, ".");
    }
    if (columns > MOST_COLUMNS)
        rx_text_put(&out, " The saved model has the knots of the other columns.");
    return columns ? out.chars : NULL;
}
