/* The active-set method of Lawson and Hanson (1974, chapter 23), on the normal equations. */
#include "numeric/nonnegative.h"

#include "numeric/cholesky.h"

#include <math.h>

typedef struct {
    size_t order;
    const double *a, *b;
    double *x;
    bool *at_zero;
} quadratic;

/* The entry at zero along which the function falls fastest; RX_NONE if it falls along none. */
static size_t steepest_entry(const quadratic *q) {
    size_t best = RX_NONE;
    double steepest = 0;
    for (size_t i = 0; i < q->order; i++) {
        double fall = q->b[i];
        for (size_t j = 0; j < q->order; j++)
            fall -= q->a[i * q->order + j] * q->x[j];
        if (q->at_zero[i] && fall > steepest) {
            steepest = fall;
            best = i;
        }
    }
    return best;
}

/* Moves towards the minimum over the free entries. False if one of them reaches zero on the way. */
static bool reaches_minimum(rx_arena *arena, const quadratic *q) {
    double *a = rx_copy(arena, q->a, q->order * q->order, sizeof *a);
    double *target = rx_copy(arena, q->b, q->order, sizeof *target), share = 1;
    rx_cholesky factor = rx_cholesky_of_gram(arena, a, q->order, q->at_zero, 0);
    rx_cholesky_solve(&factor, target);
    size_t blocking = RX_NONE;
    for (size_t i = 0; i < q->order; i++)
        if (target[i] < 0 && q->x[i] / (q->x[i] - target[i]) < share) {
            share = q->x[i] / (q->x[i] - target[i]);
            blocking = i;
        }
    for (size_t i = 0; i < q->order; i++)
        q->x[i] = i == blocking ? 0 : fmax(0, q->x[i] + share * (target[i] - q->x[i]));
    if (blocking != RX_NONE)
        q->at_zero[blocking] = true;
    return blocking == RX_NONE;
}

void rx_minimize_nonnegative(rx_arena *arena, size_t order, const double *a, const double *b,
                             double *x) {
    rx_arena *scratch = rx_arena_new(arena);
    quadratic q = {order, a, b, x, RX_NEW(scratch, bool, order)};
    for (size_t i = 0; i < order; i++) {
        x[i] = 0;
        q.at_zero[i] = true;
    }
    /* Rounding could free and bind the same entry for ever, so the rounds are limited. */
    for (size_t round = 0, entry; round < 3 * order && (entry = steepest_entry(&q)) != RX_NONE;
         round++) {
        rx_arena *factors = rx_arena_new(scratch);
        q.at_zero[entry] = false;
        while (!reaches_minimum(factors, &q))
            continue;
        rx_arena_free(factors);
    }
    rx_arena_free(scratch);
}
