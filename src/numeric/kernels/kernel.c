/* Chooses the kernel at start-up, and implements elementwise.h by calling it. */
#include "numeric/kernels/kernel.h"
#include "numeric/elementwise.h"

#include <stdlib.h>
#include <string.h>

static const rx_kernel *const kernels[] = {
    &rx_plain_kernel,
#ifdef __x86_64__
    &rx_avx2_kernel,
    &rx_avx512_kernel,
#endif
};

/* Written once, before main(). */
static const rx_kernel *in_use = &rx_plain_kernel;

__attribute__((constructor)) static void choose_at_start(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
#endif
    in_use = rx_kernel_choose(getenv("RUNEXP_KERNEL"));
}

const rx_kernel *rx_kernel_at(size_t index) {
    return index < RX_COUNT(kernels) ? kernels[index] : NULL;
}

const rx_kernel *rx_kernel_choose(const char *name) {
    const rx_kernel *fastest = &rx_plain_kernel;
    for (size_t i = 0; i < RX_COUNT(kernels); i++) {
        if (!kernels[i]->runs_here())
            continue;
        if (name && strcmp(name, kernels[i]->name) == 0)
            return kernels[i];
        fastest = kernels[i];
    }
    return fastest;
}

const rx_kernel *rx_kernel_in_use(void) {
    return in_use;
}

void rx_read_centred(rx_dense_column column, bool bytes, rx_rows rows, double *out) {
    const uint8_t *restrict cells = column.cells;
    if (!bytes)
        in_use->pack(&column, 0, rows, &(rx_tile){.cells = out, .columns = 1});
    else if (rows.index)
        for (size_t i = 0; i < rows.count; i++)
            out[i] = cells[rows.index[i]] - column.centre;
    else
        for (size_t i = 0; i < rows.count; i++)
            out[i] = cells[rows.first + i] - column.centre;
}

const char *rx_kernel_name(void) {
    return in_use->name;
}

void rx_vector_sigmoid(size_t count, const double *x, double *out) {
    in_use->sigmoid(count, x, out);
}

void rx_vector_softplus(size_t count, const double *x, double *out) {
    in_use->softplus(count, x, out);
}

void rx_vector_logit(size_t count, const double *p, double *out) {
    in_use->logit(count, p, out);
}

double rx_vector_cross_entropy(size_t count, double *margins, const double *targets,
                               const double *weights, double *curvature) {
    return in_use->cross_entropy(count, margins, targets, weights, curvature);
}

void rx_vector_softmax(size_t classes, size_t count, size_t stride, const double *weights,
                       double *values, double *log_totals) {
    in_use->softmax(classes, count, stride, weights, values, log_totals);
}
