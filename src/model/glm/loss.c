/* Second derivatives of a family's loss over all the rows of a design. */
#include "model/glm/loss.h"

#include "base/parallel.h"
#include "model/glm/fit_helpers.h"
#include "numeric/elementwise.h"
#include "numeric/parallel_sum.h"

#include <math.h>
#include <string.h>

/* Rows handled at once, so that work space fits on the stack. */
enum { CHUNK = 256 };

typedef struct {
    const rx_loss *loss;
    const rx_truth *truth;
    double damping;
    double *out;
    const double *margins; /* where they are known */
} curvature_job;

static void keep_curvature(void *context, size_t first, size_t count, double *values,
                           double *sums) {
    const curvature_job *job = context;
    double *out = job->out + first;
    bool floored = rx_family_of(job->loss)->separable;
    sums[0] += rx_loss_block(job->loss, job->truth, first, count, values, out);
    for (size_t i = 0; floored && i < count; i++) {
        double least = job->damping * fabs(values[i]);
        out[i] = out[i] > least ? out[i] : least;
    }
}

static void keep_probabilities(void *context, size_t first, size_t count, double *values,
                               double *sums) {
    (void)sums;
    const curvature_job *job = context;
    double log_totals[CHUNK];
    for (size_t done = 0; done < count; done += CHUNK)
        rx_vector_softmax(job->loss->outputs, rx_min(CHUNK, count - done), count, NULL,
                          values + done, log_totals);
    for (size_t i = 0; i < count; i++) {
        double *own = values + job->truth->labels[first + i] * count + i;
        *own = fmax(*own, job->damping);
    }
    for (size_t k = 0; k < job->loss->outputs; k++)
        memcpy(job->out + k * job->truth->rows + first, values + k * count, count * sizeof(double));
}

double *rx_damped_curvature(rx_arena *arena, const rx_loss *loss, const rx_sample *sample,
                            const double *beta, double damping) {
    curvature_job job = {loss, &sample->truth, damping,
                         .out = RX_NEW(arena, double, loss->outputs * sample->truth.rows)};
    double *sums = RX_NEW(arena, double, loss->outputs);
    rx_design_pass(sample->design, beta, loss->outputs,
                   rx_family_of(loss)->multinomial ? keep_probabilities : keep_curvature, &job,
                   sums, NULL);
    rx_release(sums);
    return job.out;
}

static void curve_chunk(void *context, size_t chunk, size_t worker) {
    (void)worker;
    const curvature_job *job = context;
    size_t first = chunk * CHUNK, count = rx_min(CHUNK, job->truth->rows - first);
    double values[CHUNK], sum = 0;
    memcpy(values, job->margins + first, count * sizeof *values);
    keep_curvature(context, first, count, values, &sum);
}

double *rx_curvature_at_margins(rx_arena *arena, const rx_loss *loss, const rx_truth *truth,
                                const double *margins, double damping) {
    curvature_job job = {loss, truth, damping, RX_NEW(arena, double, truth->rows), margins};
    rx_parallel_for_if_large((double)truth->rows, rx_blocks(truth->rows, CHUNK), curve_chunk, &job);
    return job.out;
}

double *rx_loss_curvature(rx_arena *arena, const rx_loss *loss, const rx_sample *sample,
                          const double *beta) {
    return rx_damped_curvature(arena, loss, sample, beta, 0);
}

/* Block (k, l) is -X' diag(weight p_k p_l) X. A row of blocks sums to zero, which gives those on
 * the diagonal without the cancellation in 1 - p. */
void rx_softmax_hessian(rx_arena *scratch, size_t classes, const rx_sample *sample,
                        const double *probabilities, double *hessian) {
    size_t rows = sample->truth.rows, width = rx_design_width(sample->design);
    size_t size = classes * width;
    double *weights = RX_NEW(scratch, double, rows), *gram = RX_NEW(scratch, double, width *width);
    memset(hessian, 0, size * size * sizeof(double));
    for (size_t k = 0; k < classes; k++)
        for (size_t l = 0; l < k; l++) {
            for (size_t row = 0; row < rows; row++)
                weights[row] = rx_row_weight(&sample->truth, row) * probabilities[k * rows + row] *
                               probabilities[l * rows + row];
            rx_design_gram(sample->design, weights, gram);
            for (size_t i = 0; i < width; i++) {
                double *of_k = hessian + (k * width + i) * size;
                double *of_l = hessian + (l * width + i) * size;
                for (size_t j = 0; j < width; j++) {
                    double entry = gram[i * width + j];
                    of_k[l * width + j] = of_l[k * width + j] = -entry;
                    of_k[k * width + j] += entry;
                    of_l[l * width + j] += entry;
                }
            }
        }
}

void rx_loss_hessian(rx_arena *scratch, const rx_loss *loss, const rx_sample *sample,
                     const double *beta, double *hessian) {
    rx_arena *arena = rx_arena_new(scratch);
    const double *curvature = rx_loss_curvature(arena, loss, sample, beta);
    if (rx_family_of(loss)->multinomial)
        rx_softmax_hessian(arena, loss->outputs, sample, curvature, hessian);
    else
        rx_design_gram(sample->design, curvature, hessian);
    rx_arena_free(arena);
}
