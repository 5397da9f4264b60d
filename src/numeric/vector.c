/* Arithmetic on vectors, in parallel where a model has very many terms. */
#include "numeric/vector.h"

#include "base/parallel.h"

typedef struct {
    const double *a, *b;
    double factor;
    double *out;
} operands;

static void multiply_piece(void *context, rx_piece piece) {
    const operands *of = context;
    of->out[piece.index] =
        cblas_ddot((int)(piece.end - piece.first), of->a + piece.first, 1, of->b + piece.first, 1);
}

double rx_inner_product(size_t size, const double *a, const double *b) {
    double products[RX_MOST_PIECES];
    return rx_sum(rx_parallel_pieces(size, multiply_piece, &(operands){a, b, 0, products}),
                  products, 1);
}

static void add_piece(void *context, rx_piece piece) {
    const operands *of = context;
    cblas_daxpy((int)(piece.end - piece.first), of->factor, of->a + piece.first, 1,
                of->out + piece.first, 1);
}

void rx_add_multiple(size_t size, double factor, const double *from, double *to) {
    rx_parallel_pieces(size, add_piece, &(operands){from, NULL, factor, to});
}

static void combine_piece(void *context, rx_piece piece) {
    const operands of = *(const operands *)context;
    for (size_t i = piece.first; i < piece.end; i++)
        of.out[i] = (of.a ? of.a[i] : 0) + of.factor * of.b[i];
}

void rx_combine(size_t size, const double *base, double factor, const double *step, double *out) {
    rx_parallel_pieces(size, combine_piece, &(operands){base, step, factor, out});
}

static void scale_piece(void *context, rx_piece piece) {
    const operands of = *(const operands *)context;
    for (size_t i = piece.first; i < piece.end; i++)
        of.out[i] *= of.a[i];
}

void rx_multiply_each(size_t size, const double *factors, double *x) {
    rx_parallel_pieces(size, scale_piece, &(operands){factors, .out = x});
}
