/* Shapley values of a linear predictor. Fix the columns S of a product at a row's cells, and its
 * mean over the training rows is (the part in S) times (the mean of the other part). A Shapley
 * value is a weighted sum of such means, and so it is linear in the products and their parts. This
 * file adds the parts to a transform as further terms, and finds each term's weight for each
 * column. */
#include "features/contributions.h"

#include "features/transform/evaluate.h"
#include "numeric/parallel_sum.h"

#include <gsl/gsl_sf_gamma.h>
#include <string.h>

/* Each further column doubles a product's parts, and each part costs a pass over the rows. */
enum { MOST_COLUMNS = 6, BLOCK = 8192 };

/* The distinct columns of a product. A set of them is a bit mask. */
typedef struct {
    size_t inputs[RX_MOST_FACTORS];
    unsigned count, bit_of_factor[RX_MOST_FACTORS];
} product_columns;

static product_columns columns_of(const rx_product *product) {
    product_columns columns = {0};
    for (size_t f = 0; f < product->factor_count; f++) {
        unsigned at = 0;
        while (at < columns.count && columns.inputs[at] != product->factors[f].input)
            at++;
        columns.count += at == columns.count;
        columns.inputs[at] = product->factors[f].input;
        columns.bit_of_factor[f] = 1U << at;
    }
    return columns;
}

static bool has_too_long_product(const rx_transform *transform) {
    for (size_t p = 0; p < transform->product_count; p++)
        if (columns_of(&transform->products[p]).count > MOST_COLUMNS)
            return true;
    return false;
}

/* A transform whose own products are followed by their distinct parts. */
typedef struct {
    rx_transform transform;
    size_t **parts; /* by own product and set of its columns; NULL for a product of one column */
} with_parts;

static size_t add_part(rx_arena *arena, rx_transform *transform, rx_dictionary *known,
                       rx_product whole, unsigned set) {
    product_columns columns = columns_of(&whole);
    rx_term_factor factors[RX_MOST_FACTORS];
    size_t count = 0, own = transform->product_count - rx_dictionary_count(known);
    rx_text key = rx_text_new(arena);
    for (size_t f = 0; f < whole.factor_count; f++)
        if (set & columns.bit_of_factor[f]) {
            rx_term_factor factor = factors[count++] = whole.factors[f];
            rx_text_printf(&key, "%zu %d %zu,", factor.input, (int)factor.basis, factor.index);
        }
    size_t part = own + rx_dictionary_add(known, key.chars, key.length);
    if (part == transform->product_count)
        *RX_PUSH(arena, transform->products, transform->product_count) = (rx_product){
            .factors = rx_copy(arena, factors, count, sizeof *factors), .factor_count = count};
    return part;
}

static rx_status add_parts(rx_arena *arena, const rx_transform *own, with_parts *all,
                           rx_error *error) {
    *all = (with_parts){*own, RX_NEW(arena, size_t *, own->product_count)};
    all->transform.products = rx_copy(arena, own->products, own->product_count, sizeof(rx_product));
    rx_dictionary *known = rx_dictionary_new(arena);
    for (size_t p = 0; p < own->product_count; p++) {
        unsigned whole = (1U << columns_of(&own->products[p]).count) - 1;
        if (whole > 1)
            all->parts[p] = RX_NEW(arena, size_t, whole);
        for (unsigned set = 1; set < whole; set++)
            all->parts[p][set] = add_part(arena, &all->transform, known, own->products[p], set);
    }
    if (all->transform.product_count == own->product_count)
        return RX_OK;
    all->transform.source_count = 0;
    return rx_lay_out(arena, &all->transform, error);
}

/* ---- The means ---- */

typedef struct {
    rx_arena *scratch;
    const rx_transform *own;
    rx_binding binding;
    rx_rows rows;
    double *shares; /* each row's weight over that of all */
    double *means;
} averaging;

typedef struct {
    rx_sparse_part part;
    const double *shares;
} sparse_averaging;

static void add_sparse_rows(void *context, size_t first, size_t end, size_t worker, double *sums) {
    (void)worker;
    const sparse_averaging *job = context;
    rx_sparse_transpose_multiply(&job->part, first, end - first, 0, job->shares + first, 1, sums);
}

/* A sparse column may hold all of a model's terms, so its rows are shared among the threads. */
static void average_sparse_column(const averaging *a, const rx_product *product) {
    sparse_averaging job = {{a->binding.columns[product->factors->input]->sparse, a->rows, 0},
                            a->shares};
    rx_row_sum sum = {.rows = a->rows.count,
                      .step = BLOCK,
                      .work = (double)rx_sparse_entries(&job.part),
                      .size = product->width,
                      .job = add_sparse_rows,
                      .context = &job};
    double *buffer = NULL;
    memcpy(a->means + product->first_term, rx_sum_over_rows(a->scratch, &buffer, &sum),
           product->width * sizeof *a->means);
    rx_release(buffer);
}

static void average_product(void *context, size_t index, size_t worker) {
    (void)worker;
    const averaging *a = context;
    const rx_product *product = &a->binding.transform->products[index];
    size_t term = product->first_term, part_count;
    if (product->kind == RX_COLUMN_NUMBER && index < a->own->product_count &&
        a->own->stretches[term] <= RX_EXTREME_STRETCH) {
        a->means[term] = a->own->centres[term];
        return;
    }
    if (product->kind == RX_COLUMN_SPARSE) {
        average_sparse_column(a, product);
        return;
    }
    for (size_t first = 0; first < a->rows.count; first += BLOCK) {
        rx_arena *arena = rx_arena_new(a->scratch);
        rx_rows rows = rx_rows_slice(a->rows, first, rx_min(BLOCK, a->rows.count - first));
        if (product->kind == RX_COLUMN_NUMBER) {
            double *values = RX_NEW(arena, double, rows.count);
            rx_dense_values(&a->binding, product, rows, 0, values);
            for (size_t i = 0; i < rows.count; i++)
                a->means[term] += a->shares[first + i] * values[i];
        } else {
            rx_sparse_transpose_multiply(
                rx_sparse_parts(arena, &a->binding, product, 1, rows, &part_count), 0, rows.count,
                rows.count, a->shares + first, 1, a->means);
        }
        rx_arena_free(arena);
    }
}

rx_status rx_learn_term_means(rx_arena *arena, const rx_transform *transform, rx_rows rows,
                              rx_training_means *means, rx_error *error) {
    *means = (rx_training_means){RX_NEW(arena, double, 1), 0};
    if (has_too_long_product(transform))
        return RX_OK;
    averaging a = {.scratch = rx_arena_new(arena), .own = transform, .rows = rows};
    with_parts all;
    RX_TRY(add_parts(a.scratch, transform, &all, error));
    RX_TRY(rx_bind(a.scratch, &all.transform, transform->dataset, rows, &a.binding, error));
    const double *weights = transform->dataset->truth.weights;
    double total = 0;
    for (size_t i = 0; i < rows.count; i++)
        total += weights ? weights[rx_row_at(rows, i)] : 1;
    a.shares = RX_NEW(a.scratch, double, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        a.shares[i] = (weights ? weights[rx_row_at(rows, i)] : 1) / total;
    a.means = RX_NEW(arena, double, all.transform.width);
    a.means[0] = 1;
    rx_parallel_for_if_large((double)(rows.count * all.transform.product_count),
                             all.transform.product_count, average_product, &a);
    *means = (rx_training_means){a.means, all.transform.width};
    rx_arena_free(a.scratch);
    return RX_OK;
}

/* ---- The contributions ---- */

/* A column that a term contributes to. Each term has a list of them, the latest first. */
typedef struct {
    size_t column, next;
} recipient;

struct rx_contributions {
    with_parts all;
    rx_binding binding;
    rx_rows rows;
    const rx_sparse_part *sparse;
    size_t sparse_count, outputs;
    size_t *first_column; /* by input, and then the number of columns */

    size_t *latest;        /* by term, its first recipient, or 0 */
    recipient *recipients; /* the one at 0 is unused */
    size_t recipient_count;
    double *weights;   /* by recipient and output */
    double *constants; /* by column and output: its contribution where all terms are 0 */
    double *mean_margins;
};

/* The term of the part `set` that the term at `offset` of product `p` holds. The empty part is the
 * intercept. */
static size_t term_of_part(const with_parts *all, size_t p, const product_columns *columns,
                           size_t offset, unsigned set) {
    const rx_product *product = &all->transform.products[p];
    if (set == 0 || set == (1U << columns->count) - 1)
        return set ? product->first_term + offset : 0;
    size_t term = all->transform.products[all->parts[p][set]].first_term, step = 1;
    for (size_t f = product->factor_count; f-- > 0;) {
        const rx_feature_input *input = &all->transform.inputs[product->factors[f].input];
        size_t levels = input->kind == RX_COLUMN_LEVELS ? rx_level_terms(input) : 1;
        if (set & columns->bit_of_factor[f]) {
            term += offset % levels * step;
            step *= levels;
        }
        offset /= levels;
    }
    return term;
}

/* Where a term's weights for a column lie. Looking only among the recipients from `since` on keeps
 * the search short; a column that is listed twice gets both weights. */
static double *weights_of(rx_arena *arena, rx_contributions *c, size_t term, size_t column,
                          size_t since) {
    if (term == 0)
        return c->constants + column * c->outputs;
    for (size_t at = c->latest[term]; at >= since; at = c->recipients[at].next)
        if (c->recipients[at].column == column)
            return c->weights + at * c->outputs;
    *RX_PUSH(arena, c->recipients, c->recipient_count) = (recipient){column, c->latest[term]};
    c->latest[term] = c->recipient_count - 1;
    c->weights = rx_grow(arena, c->weights, c->recipient_count * c->outputs, sizeof(double));
    return c->weights + c->latest[term] * c->outputs;
}

/* The weight of the mean with `set` fixed, in the Shapley value of one of `count` columns. */
static double shapley_weight(unsigned count, unsigned set, unsigned column) {
    unsigned others = (unsigned)__builtin_popcount(set & ~(1U << column));
    return (set >> column & 1 ? 1 : -1) * gsl_sf_fact(others) * gsl_sf_fact(count - 1 - others) /
           gsl_sf_fact(count);
}

static void share_product(rx_arena *arena, rx_contributions *c, const rx_transform *own, size_t p,
                          const double *means, const double *beta) {
    const rx_product *product = &own->products[p];
    product_columns columns = columns_of(product);
    unsigned whole = (1U << columns.count) - 1;
    size_t since = c->recipient_count;
    for (size_t offset = 0; offset < product->width; offset++) {
        size_t term = product->first_term + offset;
        double scale = own->scales[term];
        for (size_t k = 0; k < c->outputs; k++)
            c->mean_margins[k] +=
                beta[k * own->width + term] / scale * (means[term] - own->centres[term]);
        for (unsigned set = 0; set <= whole; set++) {
            size_t fixed = term_of_part(&c->all, p, &columns, offset, set);
            double mean = means[term_of_part(&c->all, p, &columns, offset, whole ^ set)];
            for (unsigned j = 0; j < columns.count; j++) {
                size_t column = c->first_column[columns.inputs[j]] +
                                (product->kind == RX_COLUMN_SPARSE ? offset : 0);
                double *weights = weights_of(arena, c, fixed, column, since);
                double weight = shapley_weight(columns.count, set, j) * mean;
                for (size_t k = 0; k < c->outputs; k++)
                    weights[k] += beta[k * own->width + term] / scale * weight;
            }
        }
    }
}

rx_status rx_means_do_not_fit(rx_error *error) {
    return RX_INVALID_AT(error, RX_NOWHERE,
                         "'training_means' does not fit the model (this saved model is damaged; "
                         "run its experiment again to get a new one)");
}

rx_status rx_contributions_make(rx_arena *arena, const rx_transform *transform,
                                rx_training_means means, const double *beta, size_t outputs,
                                const rx_dataset *dataset, rx_rows rows, rx_contributions **made,
                                rx_error *error) {
    if (has_too_long_product(transform))
        return RX_INVALID_AT(error, RX_NOWHERE,
                             "a product of more than %d columns cannot be shared out among them; "
                             "to explain the model, shorten that entry of `terms`",
                             MOST_COLUMNS);
    rx_contributions *c = *made = RX_NEW(arena, rx_contributions, 1);
    *c = (rx_contributions){.rows = rows, .outputs = outputs};
    RX_TRY(add_parts(arena, transform, &c->all, error));
    const rx_transform *all = &c->all.transform;
    if (means.count != all->width)
        return rx_means_do_not_fit(error);
    RX_TRY(rx_bind(arena, all, dataset, rows, &c->binding, error));
    c->sparse = rx_sparse_parts(arena, &c->binding, all->products, all->product_count, rows,
                                &c->sparse_count);

    c->first_column = RX_NEW(arena, size_t, all->input_count + 1);
    for (size_t i = 0; i < all->input_count; i++)
        c->first_column[i + 1] =
            c->first_column[i] +
            (all->inputs[i].kind == RX_COLUMN_SPARSE ? all->inputs[i].count : 1);
    c->constants = RX_NEW(arena, double, rx_contributing_columns(c) * outputs);
    c->latest = RX_NEW(arena, size_t, all->width);
    *RX_PUSH(arena, c->recipients, c->recipient_count) = (recipient){0};
    c->mean_margins = RX_NEW(arena, double, outputs);
    for (size_t k = 0; k < outputs; k++)
        c->mean_margins[k] = beta[k * transform->width];
    for (size_t p = 0; p < transform->product_count; p++)
        share_product(arena, c, transform, p, means.values, beta);
    return RX_OK;
}

size_t rx_contributing_columns(const rx_contributions *contributions) {
    return contributions->first_column[contributions->all.transform.input_count];
}

const char *rx_contributing_name(rx_arena *arena, const rx_contributions *contributions,
                                 size_t column) {
    size_t index = 0;
    while (contributions->first_column[index + 1] <= column)
        index++;
    const rx_feature_input *input = &contributions->all.transform.inputs[index];
    size_t feature = column - contributions->first_column[index];
    if (input->kind != RX_COLUMN_SPARSE)
        return input->name;
    return input->names ? input->names[feature] : rx_format(arena, "%zu", feature);
}

const double *rx_mean_margins(const rx_contributions *contributions) {
    return contributions->mean_margins;
}

static void add_term(const rx_contributions *c, size_t term, double value, double *sums) {
    for (size_t at = c->latest[term]; at; at = c->recipients[at].next)
        for (size_t k = 0; k < c->outputs; k++)
            sums[c->recipients[at].column * c->outputs + k] +=
                c->weights[at * c->outputs + k] * value;
}

double *rx_row_contributions(rx_arena *arena, const rx_contributions *contributions,
                             size_t position) {
    const rx_contributions *c = contributions;
    const rx_transform *all = &c->all.transform;
    double *sums =
        rx_copy(arena, c->constants, rx_contributing_columns(c) * c->outputs, sizeof *sums);
    for (const rx_product *product = all->products; product < all->products + all->product_count;
         product++)
        if (product->kind == RX_COLUMN_NUMBER) {
            double value;
            rx_dense_values(&c->binding, product, rx_rows_slice(c->rows, position, 1), 0, &value);
            add_term(c, product->first_term, value, sums);
        }
    for (const rx_sparse_part *part = c->sparse; part < c->sparse + c->sparse_count; part++) {
        const size_t *start = &part->matrix.starts[rx_row_at(part->rows, position)];
        for (size_t entry = start[0]; entry < start[1]; entry++)
            add_term(c, part->first_term + part->matrix.indices[entry],
                     rx_sparse_value(&part->matrix, entry), sums);
    }
    return sums;
}
