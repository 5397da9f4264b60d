/* The solvers of numeric/, on problems whose answers are known in closed form. */
#include "numeric/cholesky.h"
#include "numeric/conjugate_gradients.h"
#include "numeric/line_search.h"
#include "numeric/newton_2d.h"
#include "numeric/qr.h"
#include "numeric/vector.h"
#include "tap.h"

/* More columns than one panel of Cholesky's method takes. */
enum { ROWS = 150, ORDER = 61 };

static double *test_matrix(rx_arena *arena) {
    double *a = RX_NEW(arena, double, (size_t)ROWS *ORDER);
    for (size_t i = 0; i < (size_t)ROWS * ORDER; i++)
        a[i] = sin((double)(i * i));
    return a;
}

static double *gram_of(rx_arena *arena, const double *a, size_t rows) {
    double *gram = RX_NEW(arena, double, (size_t)ORDER *ORDER);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < (size_t)ORDER * ORDER; j++)
            gram[j] += a[i * ORDER + j / ORDER] * a[i * ORDER + j % ORDER];
    return gram;
}

static double distance(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(sum);
}

static void test_qr(rx_arena *arena) {
    size_t entries = (size_t)ORDER * ORDER;
    double *a = test_matrix(arena), *r = RX_NEW(arena, double, entries);
    for (size_t i = 0; i < ROWS; i++)
        a[i * ORDER + 3] = 0;
    const double *want = gram_of(arena, a, ROWS);
    for (size_t first = 0; first < ROWS; first += 50)
        rx_qr_add_rows(ORDER, r, 50, a + first * ORDER, RX_NEW(arena, double, entries));
    is_near(distance(gram_of(arena, r, ORDER), want, entries), 0, 1e-10,
            "QR by blocks gives R'R = A'A, with a column of zeros too");
}

static void test_cholesky(rx_arena *arena) {
    double *a = test_matrix(arena), got[ORDER];
    for (size_t i = 0; i < ROWS; i++)
        a[i * ORDER + 55] = 2 * a[i * ORDER + 1] - a[i * ORDER + 50];
    const double *gram = gram_of(arena, a, ROWS);
    rx_cholesky factor = rx_cholesky_of_gram(arena, gram_of(arena, a, ROWS), ORDER, NULL, 1e-10);
    rx_cholesky_remainder(&factor, 55, got);
    is_near(distance(got, (double[ORDER]){[1] = -2, [50] = 1, [55] = 1}, ORDER), 0, 1e-10,
            "the factor says how a dependent column is made");
    rx_cholesky_drop(&factor, 7);
    for (size_t j = 0; j < ORDER; j++)
        got[j] = gram[j * ORDER + 2] - 3 * gram[j * ORDER + 60] + (j == 7 || j == 55);
    rx_cholesky_solve(&factor, got);
    is_near(distance(got, (double[ORDER]){[2] = 1, [60] = -3}, ORDER), 0, 1e-10,
            "a solve ignores the dropped columns");
    factor = rx_cholesky_of_gram(arena, (double[]){4, 2, 2, 3}, 2, NULL, 0);
    double rows[] = {1, 0, 2, 3};
    rx_cholesky_whiten_rows(&factor, rows, 2);
    is_near(distance(rows, (double[]){0.5, -sqrt(0.125), 1, sqrt(2)}, 4), 0, 1e-15,
            "several vectors are whitened at once");
}

static double divide_by_diagonal(void *context, const double *residual, double *out) {
    const double *matrix = context;
    for (size_t i = 0; i < 3; i++)
        out[i] = residual[i] / fabs(matrix[4 * i]);
    return rx_inner_product(3, residual, out);
}

static double multiply(void *context, const double *direction, double *out) {
    const double *matrix = context;
    for (size_t i = 0; i < 3; i++)
        out[i] = rx_inner_product(3, matrix + 3 * i, direction);
    return rx_inner_product(3, direction, out);
}

static void test_conjugate_gradients(void) {
    double x[] = {3, 1, 13}, work[9];
    rx_linear_system system = {
        3, 3, 0, divide_by_diagonal, multiply, (double[]){4, 2, 1, 2, 5, 3, 1, 3, 6}};
    rx_conjugate_gradients(&system, x, work);
    is_near(distance(x, (double[]){1, -2, 3}, 3), 0, 1e-12, "three unknowns take three steps");
    system.context = (double[]){-1, 0, 0, 0, -1, 0, 0, 0, -1};
    rx_conjugate_gradients(&system, x, work);
    is_near(distance(x, (double[]){1, -2, 3}, 3), 0, 1e-12, "negative curvature keeps the sign");
}

/* The slope is -1 up to 10, and rises by 4 a unit from there. */
static double kinked_slope(const void *context, double step, double *curvature) {
    (void)context;
    *curvature = step > 10 ? 4 : 0;
    return -1 + *curvature * (step - 10);
}

/* Half the squared error of the line 0 + 0 x, for points that lie on 2 + 3 x. */
static void test_newton_2d(void) {
    rx_derivatives_2d at = {0};
    rx_add_terms_2d(&at, 3, (double[]){0, 1, 3}, (double[]){-2, -5, -11}, (double[]){1, 1, 1});
    double step[2], determinant = rx_newton_step_2d(&at, step);
    is_near(hypot(step[0] / determinant - 2, step[1] / determinant - 3), 0, 1e-14,
            "one Newton step fits a line by least squares");
}

void run_tests(rx_arena *arena) {
    test_qr(arena);
    test_cholesky(arena);
    test_conjugate_gradients();
    test_newton_2d();
    is_near(rx_line_minimum(kinked_slope, NULL), 10.25, 1e-12,
            "a line search crosses a flat piece");
}
