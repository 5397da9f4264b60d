/* The hyperparameters of the linear types: the ridge penalty `l2` and the lasso penalty `l1`. */
#include "model/types/linear_model.h"

#include <math.h>
#include <string.h>

/* From 10^strongest down to 10^weakest. */
static rx_grid half_decades(rx_arena *arena, int strongest, int weakest) {
    size_t count = 2 * (size_t)(strongest - weakest) + 1;
    double *values = RX_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = pow(10, strongest - (double)i / 2);
    return (rx_grid){values, count, true};
}

/* A tf-idf row has length 1, where a scaled row has about the square root of its width, so text
 * wants weaker penalties. The solvers for the hinge and the lasso grow slow as the penalty
 * vanishes, so their grids end sooner. */
static rx_grid ridge_grid(rx_arena *arena, bool has_text) {
    return has_text ? half_decades(arena, 2, -4) : half_decades(arena, 4, -3);
}

static rx_grid hinge_grid(rx_arena *arena, bool has_text) {
    return half_decades(arena, has_text ? 2 : 4, -2);
}

static rx_grid lasso_grid(rx_arena *arena, bool has_text) {
    return half_decades(arena, has_text ? 2 : 3, -2);
}

#define L2                                                                                         \
    .name = "l2", .summary = "The ridge penalty, 1/C; a list or auto is tuned",                    \
    .label = "Penalty l2", .most = INFINITY, .larger_is_simpler = true, .auto_with_text = true

const rx_hyperparameter rx_ridge_penalty = {L2, .fallback = "0", .auto_grid = ridge_grid};
const rx_hyperparameter rx_hinge_penalty = {L2, .fallback = "1", .auto_grid = hinge_grid};
const rx_hyperparameter rx_lasso_penalty = {
    .name = "l1",
    .summary = "The lasso penalty; a list or auto is tuned",
    .label = "Penalty l1",
    .fallback = "0",
    .most = INFINITY,
    .larger_is_simpler = true,
    .auto_grid = lasso_grid,
};

bool rx_is_penalty_name(const char *name) {
    return strcmp(name, rx_ridge_penalty.name) == 0 || strcmp(name, rx_lasso_penalty.name) == 0;
}

static bool is_in_use(const rx_model_type *type, const rx_grid *grids, const char *name) {
    size_t index = rx_hyperparameter_index(type, name);
    return index != RX_NONE && (grids[index].automatic || grids[index].values[0] > 0);
}

const char *rx_penalty_conflict(const rx_model_type *type, const rx_model_options *options,
                                const rx_grid *grids, const char **key) {
    bool firth = options->solver.firth, lasso = is_in_use(type, grids, "l1");
    *key = "minimizer";
    if (options->solver.minimizer && (lasso || firth))
        return firth ? "`firth` has a solver of its own; remove `minimizer`"
                     : "`l1` has a solver of its own; remove `minimizer`";
    *key = "firth";
    if (firth && (lasso || is_in_use(type, grids, "l2")))
        return "`firth` is a penalty itself; remove it, or `l2` and `l1`";
    *key = "l2";
    if (type->hyperparameters[0] == &rx_hinge_penalty && !grids->automatic &&
        grids->values[grids->count - 1] == 0)
        return "the type svm has no margin without a penalty; set `l2` above 0";
    return NULL;
}
