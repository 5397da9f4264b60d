#include "model/glm/loss.h"

#include "base/parallel.h"
#include "model/glm/fit_helpers.h"
#include "numeric/elementwise.h"
#include "numeric/parallel_sum.h"

#include <math.h>
#include <string.h>

/* Rows handled at once, so that work space fits on the stack. */
enum { CHUNK = 256 };

static double logistic_chunk(const rx_loss *loss, const rx_truth *truth, size_t first, size_t count,
                             double *values, double *curvature) {
    static const double as_number[] = {0, 1}; /* faster than a conversion */
    double targets[CHUNK];
    for (size_t i = 0; i < count; i++)
        targets[i] = as_number[truth->labels[first + i] == loss->class_index];
    return rx_vector_cross_entropy(count, values, targets,
                                   truth->weights ? truth->weights + first : NULL, curvature);
}

static double squared_chunk(const rx_loss *loss, const rx_truth *truth, size_t first, size_t count,
                            double *values, double *curvature) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        size_t row = first + i;
        double target =
            truth->values ? truth->values[row] : truth->labels[row] == loss->class_index;
        double weight = rx_row_weight(truth, row), residual = values[i] - target;
        values[i] = weight * residual;
        sum += values[i] * residual;
        if (curvature)
            curvature[i] = weight;
    }
    return sum / 2;
}

static double softmax_chunk(const rx_loss *loss, const rx_truth *truth, size_t first, size_t count,
                            size_t stride, double *values, double *curvature) {
    const rx_label *labels = truth->labels + first;
    double own[CHUNK], log_totals[CHUNK], sum = 0;
    for (size_t i = 0; i < count; i++)
        own[i] = labels[i] < loss->outputs ? values[labels[i] * stride + i] : RX_ABSENT_MARGIN;
    rx_vector_softmax(loss->outputs, count, stride, truth->weights ? truth->weights + first : NULL,
                      values, log_totals);
    for (size_t k = 0; curvature && k < loss->outputs; k++)
        for (size_t i = 0; i < count; i++) {
            double share = values[k * stride + i], weight = rx_row_weight(truth, first + i);
            curvature[k * stride + i] = weight > 0 ? share * (1 - share / weight) : 0;
        }
    for (size_t i = 0; i < count; i++) {
        double weight = rx_row_weight(truth, first + i);
        sum += weight * (log_totals[i] - own[i]);
        if (labels[i] < loss->outputs)
            values[labels[i] * stride + i] -= weight;
    }
    return sum;
}

double rx_loss_block(const rx_loss *loss, const rx_truth *truth, size_t first, size_t count,
                     double *values, double *curvature) {
    double sum = 0;
    for (size_t done = 0; done < count; done += CHUNK) {
        size_t rows = rx_min(CHUNK, count - done);
        double *second = curvature ? curvature + done : NULL;
        if (loss->kind == RX_LOSS_SOFTMAX)
            sum += softmax_chunk(loss, truth, first + done, rows, count, values + done, second);
        else if (loss->kind == RX_LOSS_LOGISTIC)
            sum += logistic_chunk(loss, truth, first + done, rows, values + done, second);
        else
            sum += squared_chunk(loss, truth, first + done, rows, values + done, second);
    }
    return sum;
}

typedef struct {
    const rx_loss *loss;
    const rx_truth *truth;
    double caution;
    double *out;
    const double *margins; /* where they are known */
} curvature_job;

static void keep_curvature(void *context, size_t first, size_t count, double *values,
                           double *sums) {
    const curvature_job *job = context;
    double *out = job->out + first;
    sums[0] += rx_loss_block(job->loss, job->truth, first, count, values, out);
    for (size_t i = 0; job->loss->kind == RX_LOSS_LOGISTIC && i < count; i++) {
        double least = job->caution * fabs(values[i]);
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
        *own = fmax(*own, job->caution);
    }
    for (size_t k = 0; k < job->loss->outputs; k++)
        memcpy(job->out + k * job->truth->rows + first, values + k * count, count * sizeof(double));
}

double *rx_cautious_curvature(rx_arena *arena, const rx_loss *loss, const rx_sample *sample,
                              const double *beta, double caution) {
    curvature_job job = {loss, &sample->truth, caution,
                         .out = RX_NEW(arena, double, loss->outputs * sample->truth.rows)};
    double *sums = RX_NEW(arena, double, loss->outputs);
    rx_design_pass(sample->design, beta, loss->outputs,
                   loss->kind == RX_LOSS_SOFTMAX ? keep_probabilities : keep_curvature, &job, sums,
                   NULL);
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
                                const double *margins, double caution) {
    curvature_job job = {loss, truth, caution, RX_NEW(arena, double, truth->rows), margins};
    rx_share_out((double)truth->rows, rx_blocks(truth->rows, CHUNK), curve_chunk, &job);
    return job.out;
}

double *rx_loss_curvature(rx_arena *arena, const rx_loss *loss, const rx_sample *sample,
                          const double *beta) {
    return rx_cautious_curvature(arena, loss, sample, beta, 0);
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
    if (loss->kind == RX_LOSS_SOFTMAX)
        rx_softmax_hessian(arena, loss->outputs, sample, curvature, hessian);
    else
        rx_design_gram(sample->design, curvature, hessian);
    rx_arena_free(arena);
}
