/* Whitening and unwhitening together solve the system that a preconditioner stands for. */
#include "minimize/preconditioner.h"
#include "tap.h"

#include <math.h>

static void check_solution(rx_preconditioner preconditioner, const double *right_side,
                           const double want[4], const char *name) {
    double whitened[4], got[4] = {0}, error = 0;
    rx_whiten(&preconditioner, right_side, whitened);
    rx_unwhiten(&preconditioner, whitened, got);
    for (size_t i = 0; i < 4; i++)
        error += fabs(got[i] - want[i]);
    is_near(error, 0, 1e-12, "%s", name);
}

static rx_preconditioner single(rx_hessian_block *factor) {
    return (rx_preconditioner){.blocks = 1, .factors = factor};
}

void run_tests(rx_arena *arena) {
    rx_hessian_block factor =
        rx_hessian_block_dense(arena, 3, (double[]){4, 2, 1, 2, 5, 3, 1, 3, 6});
    check_solution(single(&factor), (double[]){3, 1, 13}, (double[4]){1, -2, 3}, "a dense factor");

    factor = rx_hessian_block_dense(arena, 3, (double[]){4, 2, 1, 2, 0, 3, 1, 3, 6});
    check_solution(single(&factor), (double[]){7, 99, 19}, (double[4]){1, 0, 3},
                   "a coordinate with a zero diagonal stays still");

    /* The matrix {2 2 4; 2 5 4; 4 4 9} is diagonal once its first coordinate is eliminated. */
    factor = rx_hessian_block_centred(3, (double[]){2, 2, 4}, (double[]){2, 5, 9});
    check_solution(single(&factor), (double[]){10, 4, 23}, (double[4]){1, -2, 3},
                   "a centred factor");

    factor = rx_hessian_block_dense(arena, 2, (double[]){1, 1, 1, 1});
    rx_preconditioner singular = single(&factor);
    double whitened[2];
    rx_whiten(&singular, (double[]){3, 3}, whitened);
    is_near(hypot(whitened[0], whitened[1]), 3, 1e-9, "a singular matrix works within its range");

    rx_hessian_block blocks[] = {rx_hessian_block_dense(arena, 2, (double[]){2, 0, 0, 4}),
                                 rx_hessian_block_dense(arena, 2, (double[]){1, 0, 0, 2})};
    check_solution((rx_preconditioner){.blocks = 2, .factors = blocks, .zero_sum = true},
                   (double[]){5, 9, -3, 1}, (double[]){3, 1.5, -3, -1.5},
                   "steps can be kept to a zero sum over the blocks");
}
