/* The SVM's dual coordinate descent, with shrinking (Hsieh et al. 2008). That method penalises the
 * intercept. Here the penalty is centred on the current intercept after every sweep, so its effect
 * vanishes. */
#include "model/svm/hinge.h"

#include "base/random.h"
#include "model/glm/fit_helpers.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

/* The intercept's step, relative to another term's. Every row shares the intercept, so with larger
 * steps the rows' updates would undo one another. */
static const double INTERCEPT_RATE = 0.05;

struct rx_hinge_dual {
    const rx_hinge *hinge;
    const rx_compressed *rows;
    gsl_rng *random;
    double *curvatures;
    uint32_t *active; /* the first `active_count` are swept */
    size_t active_count;
    double imbalance; /* sum weight * alpha * sign / l2 */
    double violation, next_unshrinking, visits;
};

static void add_row(rx_hinge_dual *dual, size_t row, double alpha) {
    const rx_hinge *hinge = dual->hinge;
    const rx_compressed *rows = dual->rows;
    double factor =
        alpha * hinge->signs[row] * rx_row_weight(&hinge->sample->truth, row) / hinge->l2;
    for (size_t e = rows->starts[row] + 1; e < rows->starts[row + 1]; e++)
        hinge->beta[rows->indices[e]] += factor * rows->values[e];
    hinge->beta[0] += INTERCEPT_RATE * factor;
    dual->imbalance += factor;
}

rx_hinge_dual *rx_hinge_dual_new(rx_arena *arena, const rx_hinge *hinge,
                                 const rx_compressed *rows) {
    rx_hinge_dual *dual = RX_NEW(arena, rx_hinge_dual, 1);
    *dual = (rx_hinge_dual){.hinge = hinge,
                            .rows = rows,
                            .random = rx_random_new(arena, rx_random_key(0, "svm", 0, 0)),
                            .curvatures = RX_NEW(arena, double, rows->count),
                            .active = RX_NEW(arena, uint32_t, rows->count),
                            .active_count = rows->count,
                            .violation = INFINITY,
                            .next_unshrinking = 0.1};
    double intercept = hinge->beta[0];
    for (size_t j = 0; j < rx_design_width(hinge->sample->design); j++)
        hinge->beta[j] = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const double *values = rows->values + rows->starts[i];
        int count = (int)(rows->starts[i + 1] - rows->starts[i]);
        dual->curvatures[i] = (cblas_ddot(count, values, 1, values, 1) - 1 + INTERCEPT_RATE) *
                              rx_row_weight(&hinge->sample->truth, i) / hinge->l2;
        dual->active[i] = (uint32_t)i;
        if (hinge->alphas[i] > 0)
            add_row(dual, i, hinge->alphas[i]);
    }
    hinge->beta[0] = intercept;
    return dual;
}

/* Rows come in random order, so most of the time goes into waiting for them. */
static inline __attribute__((always_inline)) void prefetch_row(const rx_compressed *rows,
                                                               size_t row) {
    for (size_t e = rows->starts[row]; e < rows->starts[row + 1] && e < rows->starts[row] + 128;
         e += 8) {
        __builtin_prefetch(rows->values + e);
        __builtin_prefetch(rows->indices + e);
    }
}

static double excess_margin(const rx_hinge_dual *dual, size_t row) {
    const rx_compressed *rows = dual->rows;
    double margin = 0;
    for (size_t e = rows->starts[row]; e < rows->starts[row + 1]; e++)
        margin += dual->hinge->beta[rows->indices[e]] * rows->values[e];
    return dual->hinge->signs[row] * margin - 1;
}

double rx_hinge_dual_step(rx_hinge_dual *dual, double tolerance) {
    double *alphas = dual->hinge->alphas, worst = 0;
    /* Rows that shrinking set aside return whenever the violation has fallen a hundredfold, and at
     * the end. */
    if (dual->violation <= fmax(dual->next_unshrinking, tolerance)) {
        dual->active_count = dual->rows->count;
        dual->next_unshrinking = dual->violation / 100;
    }
    bool complete = dual->active_count == dual->rows->count;
    dual->visits += (double)dual->active_count;
    rx_shuffle(dual->random, dual->active, dual->active_count);
    for (size_t k = dual->active_count; k-- > 0;) {
        uint32_t row = dual->active[k];
        if (k > 0)
            prefetch_row(dual->rows, dual->active[k - 1]);
        double excess = excess_margin(dual, row);
        if (alphas[row] == (excess > 0 ? 0 : 1)) {
            if (fabs(excess) > dual->violation) {
                dual->active[k] = dual->active[--dual->active_count];
                dual->active[dual->active_count] = row;
            }
            continue;
        }
        worst = fmax(worst, fabs(excess));
        double alpha = fmin(fmax(alphas[row] - excess / dual->curvatures[row], 0), 1);
        add_row(dual, row, alpha - alphas[row]);
        alphas[row] = alpha;
    }
    dual->hinge->beta[0] += INTERCEPT_RATE * dual->imbalance;
    dual->violation = fmax(worst, fabs(dual->imbalance));
    return complete ? dual->violation : fmax(dual->violation, 2 * tolerance);
}

double rx_hinge_dual_passes(const rx_hinge_dual *dual) {
    return dual->visits / (double)dual->rows->count;
}
