/* One row with an extreme value or weight: every solver reaches the optimum or says that it did
 * not. The judge is the objective in long double, on the data as given. No move of one parameter,
 * by any of many lengths, may lower it, and nor may the same model's fit without the extreme. */
#include "base/random.h"
#include "features/support.h"
#include "metrics/measures/measures.h"
#include "model/calibration.h"
#include "model/support_smooth.h"
#include "tap.h"

#include <math.h>
#include <string.h>

enum { ROWS = 60, WIDTH = 3, MOST_OUTPUTS = 3 };

typedef enum { LOGISTIC, FIRTH, SOFTMAX, OVR, HINGE, SQUARES, CURVE, PLATT, SLOPE } kind;

typedef struct {
    const char *name;
    kind kind;
    const rx_model_type *type;
    rx_penalty penalty;
    double reached; /* it must converge on extremes up to this size */
    const rx_minimizer *minimizer;
} solver;

/* Row 0 is the extreme one. It lies at the origin but for an extreme x, so that moves of single
 * parameters can fit the other rows without disturbing it. */
typedef struct {
    double size;
    bool in_weight, wrong_side, scale;
} extreme;

typedef struct {
    double x[2][ROWS], weights[ROWS], values[ROWS], scales[WIDTH];
    rx_label labels[ROWS];
} table;

/* In the data's units. */
typedef struct {
    long double at[MOST_OUTPUTS * WIDTH];
    size_t count;
    bool converged, separated;
} answer;

static size_t classes_of(kind model) {
    return model == SOFTMAX || model == OVR ? 3 : model == SQUARES || model == CURVE ? 0 : 2;
}

static table *draw_table(rx_arena *arena, kind model, extreme row, uint64_t seed) {
    table *t = RX_NEW(arena, table, 1);
    const double *normal = normal_numbers(arena, (size_t)3 * ROWS, seed);
    size_t classes = classes_of(model);
    for (size_t i = 1; i < ROWS; i++, normal += 3) {
        t->x[0][i] = 10 * normal[0];
        t->x[1][i] = normal[1];
        t->weights[i] = 1;
        double latent = normal[0] + normal[1] / 2 + normal[2];
        t->values[i] = model == CURVE ? 5 / (1 + exp(-2 * normal[0])) + normal[2] / 5 : latent;
        t->labels[i] = (rx_label)(classes == 3 ? (latent > -0.6) + (latent > 0.6) : latent > 0);
    }
    t->x[0][0] = row.in_weight ? 0 : row.size;
    t->weights[0] = row.in_weight ? row.size : 1;
    t->labels[0] = (rx_label)(row.wrong_side || !classes ? 0 : classes - 1);
    t->values[0] = row.wrong_side ? 2 : row.in_weight ? 3 : 5;
    return t;
}

static long double softplus(long double x) {
    return fmaxl(x, 0) + (fabsl(x) > 200 ? 0 : log1pl(expl(-fabsl(x))));
}

static long double row_loss(kind model, const table *t, size_t i, const long double *m) {
    size_t label = t->labels[i];
    long double sign = label == 1 ? 1 : -1, sum = 0;
    switch (model) {
    case SOFTMAX: {
        long double a = m[(label + 1) % 3] - m[label], b = m[(label + 2) % 3] - m[label];
        return softplus(fmaxl(a, b) + softplus(-fabsl(a - b)));
    }
    case OVR:
        for (size_t k = 0; k < 3; k++)
            sum += softplus(k == label ? -m[k] : m[k]);
        return sum;
    case HINGE: /* A heavy row on the margin would magnify the last digit of a double. */
        return fmaxl(0, 1 - 1e-14L - sign * m[0]);
    case SQUARES:
    case CURVE:
        return (m[0] - t->values[i]) * (m[0] - t->values[i]) / 2;
    case PLATT:
        for (size_t other = 0; other < ROWS; other++)
            sum += t->labels[other] == label ? t->weights[other] : 0;
        return softplus(-sign * m[0]) + sign * m[0] / (sum + 2);
    default:
        return softplus(-sign * m[0]);
    }
}

static long double objective(const solver *s, const table *t, const answer *fit) {
    const long double *p = fit->at;
    long double sum = 0, h[WIDTH][WIDTH] = {{0}};
    for (size_t i = 0; i < ROWS; i++) {
        long double x[WIDTH] = {1, t->x[0][i], t->x[1][i]}, m[MOST_OUTPUTS] = {0};
        for (size_t c = 0; c < fit->count; c++)
            m[c / WIDTH] += p[c] * x[c % WIDTH];
        if (s->kind == CURVE)
            m[0] = p[0] * expl(-softplus(-p[1] * (x[1] - p[2])));
        sum += t->weights[i] * row_loss(s->kind, t, i, m);
        long double curvature =
            s->kind == FIRTH ? expl(-fabsl(m[0]) - 2 * softplus(-fabsl(m[0]))) : 0;
        for (size_t c = 0; curvature > 0 && c < (size_t)WIDTH * WIDTH; c++)
            h[c / WIDTH][c % WIDTH] += t->weights[i] * curvature * x[c / WIDTH] * x[c % WIDTH];
    }
    for (size_t c = 0; c < fit->count; c++) {
        long double beta = c % WIDTH ? p[c] * t->scales[c % WIDTH] : 0;
        sum += s->penalty.l1 * fabsl(beta) + s->penalty.l2 * beta * beta / 2;
    }
    if (s->kind != FIRTH)
        return sum;
    long double determinant = h[0][0] * (h[1][1] * h[2][2] - h[1][2] * h[1][2]) -
                              h[0][1] * (h[0][1] * h[2][2] - h[1][2] * h[0][2]) +
                              h[0][2] * (h[0][1] * h[1][2] - h[1][1] * h[0][2]);
    return determinant > 0 ? sum - logl(determinant) / 2 : INFINITY;
}

static answer fit_line(rx_arena *arena, kind model, const rx_outcome *outcome, rx_truth truth,
                       const double *x) {
    rx_scores scores = {.rows = ROWS, .width = 1, .raw = x, .log_odds = x};
    if (model == PLATT) {
        rx_calibration platt =
            rx_calibration_fit(arena, RX_CALIBRATE_PLATT, outcome, &truth, &scores);
        return (answer){{platt.maps->intercept, platt.maps->slope}, 2, .converged = true};
    }
    rx_fold_scores scored = {outcome, &(rx_held_out){.truth = truth}, &scores, 1};
    rx_calibration_data data = {.arena = arena, .scored = &scored, .truth = truth};
    double slope = rx_calibration_slope(&data);
    return (answer){{data.line.free.intercept, slope}, 2, .converged = !isnan(slope)};
}

static answer solve(rx_arena *arena, const solver *s, table *t, bool scale) {
    size_t classes = classes_of(s->kind);
    rx_dataset *dataset = sample_dataset(arena, ROWS);
    dataset->outcome = (rx_outcome){.kind = classes ? rx_kind_of_classes(classes) : RX_REGRESSION,
                                    .classes = classes,
                                    .positive = classes == 2 ? 1 : RX_NONE};
    dataset->truth = (rx_truth){.rows = ROWS,
                                .labels = classes ? t->labels : NULL,
                                .values = classes ? NULL : t->values,
                                .weights = t->weights};
    if (!s->type)
        return fit_line(arena, s->kind, &dataset->outcome, dataset->truth, t->x[0]);
    add_numbers(arena, dataset, "a", t->x[0]);
    if (s->kind != CURVE)
        add_numbers(arena, dataset, "b", t->x[1]);
    rx_transform *transform =
        learn(arena, dataset, (rx_feature_options){.scale = scale}, all_rows(dataset), true);
    rx_linear_problem problem = {
        .model = s->name,
        .outcome = &dataset->outcome,
        .transform = transform,
        .sample = {design_of(arena, transform, dataset, all_rows(dataset)), dataset->truth},
        .options = {.minimizer = s->minimizer, .firth = s->kind == FIRTH}};
    rx_linear_fit fit = {0};
    rx_error error = {0};
    must(s->type->linear->fit(arena, &problem, &s->penalty, 1, &fit, &error), &error);
    answer found = {
        .count = fit.outputs * WIDTH, .converged = fit.converged, .separated = fit.separated};
    for (size_t c = 0; c < found.count; c++) {
        if (s->kind == CURVE) {
            found.at[c] = fit.parameters[c];
            continue;
        }
        rx_term term = rx_transform_term(transform, c % WIDTH);
        t->scales[c % WIDTH] = term.scale;
        found.at[c] = (long double)fit.beta[c] / term.scale;
        found.at[c - c % WIDTH] -= found.at[c] * term.centre;
    }
    return found;
}

/* The share of the objective that the best rival saves. */
static double shortfall(const solver *s, const table *t, answer fit, const answer *reference) {
    long double own = objective(s, t, &fit), best = fminl(own, objective(s, t, reference));
    for (size_t c = 0; c < fit.count; c++)
        for (int digits = 0; digits <= 4; digits++)
            for (int side = -1; side <= 1; side += 2) {
                answer moved = fit;
                moved.at[c] += side * powl(10, -digits);
                best = fminl(best, objective(s, t, &moved));
            }
    return (double)((own - best) / fmaxl(fabsl(own), 1));
}

/* With `thinned` above 1, only one case in so many is tried. */
static void check(rx_arena *parent, const solver *s, size_t thinned) {
    static const double SIZES[] = {1e4, 999999, 1e9, 1e12, 1e15};
    size_t faults = 0, reached = 0, tried = 0;
    for (size_t n = 0; n < 8 * RX_COUNT(SIZES); n += thinned, tried++) {
        rx_arena *arena = rx_arena_new(parent);
        extreme row = {SIZES[n / 8], n & 1, n & 2, n & 4}, ordinary = row;
        ordinary.size = 1;
        answer reference = solve(arena, s, draw_table(arena, s->kind, ordinary, n + 1), row.scale);
        table *t = draw_table(arena, s->kind, row, n + 1);
        answer fit = solve(arena, s, t, row.scale);
        double missed = fit.converged ? shortfall(s, t, fit, &reference) : 0;
        reached += fit.converged;
        if (!(missed < 1e-6) || fit.separated || (!fit.converged && row.size <= s->reached)) {
            diag("%s %g, wrong side %d, scale %d: converged %d, separated %d, short by %g",
                 row.in_weight ? "weight" : "value", row.size, row.wrong_side, row.scale,
                 fit.converged, fit.separated, missed);
            faults++;
        }
        rx_arena_free(arena);
    }
    ok(faults == 0, "%s is optimal in %zu of %zu cases, and claims no more", s->name, reached,
       tried);
}

void run_tests(rx_arena *arena) {
    static const solver SOLVERS[] = {
        {"logistic", LOGISTIC, &rx_logistic_type, .reached = 1e15},
        {"ridge", LOGISTIC, &rx_logistic_type, {.l2 = 1}, .reached = 1e15},
        {"lasso", LOGISTIC, &rx_logistic_type, {.l1 = 1}, .reached = 1e15},
        {"elastic net", LOGISTIC, &rx_logistic_type, {1, 1}, .reached = 1e15},
        {"firth", FIRTH, &rx_logistic_type, .reached = 1e15},
        {"softmax", SOFTMAX, &rx_softmax_type, .reached = 1e15},
        {"softmax with ridge", SOFTMAX, &rx_softmax_type, {.l2 = 1}, .reached = 1e12},
        {"softmax with lasso", SOFTMAX, &rx_softmax_type, {.l1 = 1}, .reached = 1e15},
        {"ovr", OVR, &rx_ovr_type, .reached = 1e15},
        {"svm", HINGE, &rx_svm_type, {.l2 = 1}, .reached = 1e9},
        {"linear", SQUARES, &rx_linear_type, .reached = 1e15},
        {"linear with lasso", SQUARES, &rx_linear_type, {.l1 = 1}, .reached = 1e15},
        {"logistic_curve", CURVE, &rx_logistic_curve_type, .reached = 1e9},
        {"Platt's map", PLATT, .reached = 1e15},
        {"the calibration slope", SLOPE, .reached = 1e15}};
    for (size_t i = 0; i < RX_COUNT(SOLVERS); i++)
        check(arena, &SOLVERS[i], 1);
    for (size_t i = 0; rx_minimizer_at(i); i++) {
        solver named = SOLVERS[0];
        named.minimizer = rx_minimizer_at(i);
        named.name = rx_minimizer_name(named.minimizer);
        check(arena, &named, 3);
    }
}
