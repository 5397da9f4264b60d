/* The table of minimizers that an experiment can name. A new one is one row here. */
#include "base/error.h"
#include "minimize/methods.h"

static const rx_minimizer minimizers[] = {
    {.name = "bfgs2", .with_gradient = &gsl_multimin_fdfminimizer_vector_bfgs2},
    {.name = "bfgs", .with_gradient = &gsl_multimin_fdfminimizer_vector_bfgs},
    {.name = "conjugate_pr", .with_gradient = &gsl_multimin_fdfminimizer_conjugate_pr},
    {.name = "conjugate_fr", .with_gradient = &gsl_multimin_fdfminimizer_conjugate_fr},
    {.name = "steepest_descent", .with_gradient = &gsl_multimin_fdfminimizer_steepest_descent},
    {.name = "nmsimplex2", .without_gradient = &gsl_multimin_fminimizer_nmsimplex2},
    {.name = "newton", .with_gradient = &rx_multimin_newton, .second_order = true},
    {.name = "lbfgs", .with_gradient = &rx_multimin_lbfgs},
};

const rx_minimizer *rx_minimizer_at(size_t index) {
    return index < RX_COUNT(minimizers) ? &minimizers[index] : NULL;
}

const char *rx_minimizer_name(const rx_minimizer *minimizer) {
    return minimizer->name;
}
