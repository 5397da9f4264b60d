/* Standard errors of contrasts and joint Wald statistics. All work is done on whitened contrasts,
 * R'^-1 c, for which the model's own covariance is a multiple of the identity matrix. */
#include "model/inference/covariance.h"

#include "numeric/vector.h"

#include <math.h>

/* The meat is zero in some directions if there are no more units than coefficients, or if one unit
 * alone determines a coefficient: the fit then leaves no residual that could show its error. The
 * formula would take that error for 0, so a contrast with over UNMEASURED_SHARE of its squared
 * length in such directions gets no standard error. They are found by solving with the meat, scaled
 * to a mean diagonal of 1, plus PADDING on the diagonal. */
static const double PADDING = 1e-11, UNMEASURED_SHARE = 1e-5;

void rx_set_meat(rx_arena *arena, rx_covariance *covariance, const double *meat) {
    size_t order = covariance->information.order;
    double mean = rx_sum(order, meat, order + 1) / (double)order;
    double *padded = RX_NEW(arena, double, order *order);
    for (size_t j = 0; mean > 0 && j < order * order; j++)
        padded[j] = meat[j] / mean;
    for (size_t j = 0; j < order; j++)
        padded[j * order + j] += PADDING;
    covariance->meat = meat;
    covariance->padded_meat =
        rx_cholesky_of_gram(arena, padded, order, covariance->information.dropped, 0);
}

rx_cholesky rx_factor_copy(rx_arena *arena, const rx_cholesky *factor) {
    rx_cholesky copy = *factor;
    copy.r = rx_copy(arena, copy.r, copy.order * copy.order, sizeof(double));
    copy.dropped = rx_copy(arena, copy.dropped, copy.order, sizeof(bool));
    if (copy.projection)
        copy.projection = rx_copy(arena, copy.projection, copy.order, sizeof(double));
    return copy;
}

rx_covariance rx_covariance_copy(rx_arena *arena, const rx_covariance *covariance) {
    rx_covariance copy = *covariance;
    size_t order = copy.information.order;
    copy.information = rx_factor_copy(arena, &covariance->information);
    if (copy.meat) {
        copy.meat = rx_copy(arena, copy.meat, order * order, sizeof(double));
        copy.padded_meat = rx_factor_copy(arena, &covariance->padded_meat);
    }
    return copy;
}

/* Whitened contrasts times the meat. The row of a contrast that cannot be measured is NaN. */
static double *times_meat(rx_arena *arena, const rx_covariance *covariance, const double *whitened,
                          size_t count) {
    size_t order = covariance->information.order;
    int n = (int)order;
    double *products = RX_NEW(arena, double, count *order);
    cblas_dsymm(CblasRowMajor, CblasRight, CblasUpper, (int)count, n, 1, covariance->meat, n,
                whitened, n, 0, products, n);
    double *solved = rx_copy(arena, whitened, count * order, sizeof *solved);
    rx_cholesky_whiten_rows(&covariance->padded_meat, solved, count);
    for (size_t start = 0; start < count * order; start += order) {
        double unmeasured = PADDING * cblas_ddot(n, solved + start, 1, solved + start, 1);
        if (unmeasured > UNMEASURED_SHARE * cblas_ddot(n, whitened + start, 1, whitened + start, 1))
            for (size_t j = 0; j < order; j++)
                products[start + j] = NAN;
    }
    return products;
}

double *rx_contrast_errors(rx_arena *arena, const rx_covariance *covariance,
                           const double *contrasts, size_t count) {
    size_t order = covariance->information.order;
    double *errors = RX_NEW(arena, double, count);
    rx_arena *scratch = rx_arena_new(arena);
    double *whitened = rx_copy(scratch, contrasts, count * order, sizeof *whitened);
    rx_cholesky_whiten_rows(&covariance->information, whitened, count);
    const double *products =
        covariance->meat ? times_meat(scratch, covariance, whitened, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const double *row = whitened + i * order;
        errors[i] = products ? sqrt(cblas_ddot((int)order, row, 1, products + i * order, 1))
                             : sqrt(covariance->dispersion) * cblas_dnrm2((int)order, row, 1);
    }
    rx_arena_free(scratch);
    return errors;
}

/* Factors the products of `count` rows of `left` with those of `right`. */
static rx_cholesky factor_products(rx_arena *arena, const double *left, const double *right,
                                   size_t count, size_t order) {
    double *products = RX_NEW(arena, double, count *count);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, (int)count, (int)order, 1,
                left, (int)order, right, (int)order, 0, products, (int)count);
    return rx_cholesky_of_gram(arena, products, count, NULL, 0);
}

double rx_wald_statistic(rx_arena *arena, const rx_covariance *covariance, const double *beta,
                         const bool *tested) {
    const rx_cholesky *information = &covariance->information;
    size_t order = information->order, count = 0;
    for (size_t j = 0; j < order; j++)
        count += tested[j] && !information->dropped[j];
    if (count == 0)
        return NAN;
    rx_arena *scratch = rx_arena_new(arena);
    double *contrasts = RX_NEW(scratch, double, count *order);
    double *estimates = RX_NEW(scratch, double, count);
    for (size_t j = 0, row = 0; j < order; j++)
        if (tested[j] && !information->dropped[j]) {
            contrasts[row * order + j] = 1;
            estimates[row++] = beta[j];
        }
    rx_cholesky_whiten_rows(information, contrasts, count);

    /* Orthonormal combinations of the contrasts state the same hypothesis, and keep more digits. */
    rx_cholesky basis = factor_products(scratch, contrasts, contrasts, count, order);
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasUpper, CblasTrans, CblasNonUnit, (int)count,
                (int)order, 1, basis.r, (int)count, contrasts, (int)order);
    rx_cholesky_whiten(&basis, estimates);

    rx_cholesky spread = factor_products(
        scratch, contrasts, times_meat(scratch, covariance, contrasts, count), count, order);
    rx_cholesky_whiten(&spread, estimates);
    double statistic = cblas_ddot((int)count, estimates, 1, estimates, 1);
    for (size_t i = 0; i < count; i++)
        if (basis.dropped[i] || spread.dropped[i])
            statistic = NAN;
    rx_arena_free(scratch);
    return statistic;
}
