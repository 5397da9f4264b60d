/* The families of generalised linear models: each one's loss as a function of a row's margins (its
 * linear predictors), with derivatives and link. Nothing here depends on how the margins were
 * made. */
#ifndef RX_MODEL_GLM_FAMILY_H
#define RX_MODEL_GLM_FAMILY_H

#include "data/dataset.h"

typedef enum { RX_LOSS_LOGISTIC, RX_LOSS_SOFTMAX, RX_LOSS_SQUARED } rx_loss_kind;

typedef struct {
    rx_loss_kind kind;
    size_t outputs; /* softmax: one per class; else 1 */
    /* For one output, the class whose target is 1. For softmax, the reference class, whose
     * coefficients stay 0 when there is no penalty. */
    size_t class_index;
} rx_loss;

/* The margin of a class that the training rows lack, against those they have: its probability,
 * which the likelihood would drive to 0, is about 1e-13. */
#define RX_ABSENT_MARGIN (-30.0)

/* Evaluates the rows first .. first + count - 1 of `truth`, and returns the sum of weight * loss.
 * Each margin, values[output * count + i], is replaced by weight * the loss's derivative. Unless
 * `curvature` is NULL, it gets weight * the second derivative in the same layout. Softmax takes a
 * label beyond its outputs for an absent class. */
double rx_loss_block(const rx_loss *loss, const rx_truth *truth, size_t first, size_t count,
                     double *values, double *curvature);

typedef struct {
    /* rx_loss_block() for a few hundred rows at most, whose outputs lie `stride` apart. */
    double (*evaluate)(const rx_loss *loss, const rx_truth *truth, size_t first, size_t count,
                       size_t stride, double *values, double *curvature);
    /* The margin that predicts a mean of `share`. The caller also gives `rest`, which is 1 - share
     * without the rounding error of that subtraction. */
    double (*link)(double share, double rest);
    /* One output's part of the mean loss when all rows get that margin and `share` are its class.
     */
    double (*null_loss)(double share, double rest);
    /* The curvature is the same at every margin, so one Hessian serves a whole fit. */
    bool quadratic;
    /* The margins give probabilities, so separated classes drive them to infinity. */
    bool separable;
    /* There is one output for each class, and adding a number to all of them changes nothing. */
    bool multinomial;
} rx_family;

/* Indexed by rx_loss_kind. */
extern const rx_family rx_families[];

static inline const rx_family *rx_family_of(const rx_loss *loss) {
    return &rx_families[loss->kind];
}

#endif
