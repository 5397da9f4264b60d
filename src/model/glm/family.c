/* The table of families. A new family is one row of it, with the functions that the row names. */
#include "model/glm/family.h"

#include "base/parallel.h"
#include "model/glm/fit_helpers.h"
#include "numeric/elementwise.h"

#include <math.h>

/* Rows handled at once, so that work space fits on the stack. */
enum { CHUNK = 256 };

/* A row's loss below which two terms of its series are as good as the logarithm. */
static const double ALL_BUT_CERTAIN = 1e-6;

static double logistic_chunk(const rx_loss *loss, const rx_truth *truth, size_t first, size_t count,
                             size_t stride, double *values, double *curvature) {
    (void)stride;
    double targets[CHUNK];
    for (size_t i = 0; i < count; i++)
        targets[i] = truth->labels[first + i] == (rx_label)loss->class_index;
    return rx_vector_cross_entropy(count, values, targets,
                                   truth->weights ? truth->weights + first : NULL, curvature);
}

static double squared_chunk(const rx_loss *loss, const rx_truth *truth, size_t first, size_t count,
                            size_t stride, double *values, double *curvature) {
    (void)stride;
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
        double row_loss = log_totals[i] - own[i];
        if (labels[i] < loss->outputs)
            values[labels[i] * stride + i] -= weight;
        /* Where the own class is all but certain, both subtractions leave few digits, which an
         * extreme value or weight would magnify. The other classes' shares have them all. */
        if (row_loss < ALL_BUT_CERTAIN && weight > 0 && labels[i] < loss->outputs) {
            double others = 0;
            for (size_t k = 0; k < loss->outputs; k++)
                others += k == labels[i] ? 0 : values[k * stride + i];
            values[labels[i] * stride + i] = -others;
            row_loss = others / weight * (1 + others / weight / 2);
        }
        sum += weight * row_loss;
    }
    return sum;
}

static double logit_link(double share, double rest) {
    return log(share / rest);
}

static double log_link(double share, double rest) {
    (void)rest;
    return log(share);
}

static double identity_link(double share, double rest) {
    (void)rest;
    return share;
}

static double binary_entropy(double share, double rest) {
    return -share * log(share) - rest * log(rest);
}

static double class_entropy(double share, double rest) {
    (void)rest;
    return -share * log(share);
}

static double half_variance(double share, double rest) {
    return share * rest / 2;
}

const rx_family rx_families[] = {
    [RX_LOSS_LOGISTIC] = {logistic_chunk, logit_link, binary_entropy, .separable = true},
    [RX_LOSS_SOFTMAX] = {softmax_chunk, log_link, class_entropy, .separable = true,
                         .multinomial = true},
    [RX_LOSS_SQUARED] = {squared_chunk, identity_link, half_variance, .quadratic = true},
};

double rx_loss_block(const rx_loss *loss, const rx_truth *truth, size_t first, size_t count,
                     double *values, double *curvature) {
    double sum = 0;
    for (size_t done = 0; done < count; done += CHUNK)
        sum +=
            rx_family_of(loss)->evaluate(loss, truth, first + done, rx_min(CHUNK, count - done),
                                         count, values + done, curvature ? curvature + done : NULL);
    return sum;
}
