/* Results must not depend on where the allocator puts an array. This runs the BLAS routines that
 * runexp calls, itself or through GSL, at each address modulo 64 that malloc can return. dasum
 * fails that test in OpenBLAS, so build-aux/check-layers forbids it. */
#include "features/support.h"
#include "numeric/vector.h"
#include "tap.h"

#include <string.h>

enum { LONGEST = 400, CELLS = 70 * 70, SHIFTS = 4, LINE = 64 };

static const char *const ROUTINES[] = {"rx_sum", "ddot",  "dnrm2", "idamax", "daxpy", "dscal",
                                       "drot",   "dgemv", "dger",  "dsymv",  "dsyr2", "dtrsv",
                                       "dgemm",  "dsymm", "dsyrk", "dtrmm",  "dtrsm"};
enum { FIRST_ON_MATRICES = 7 };

/* In the order of ROUTINES. The result is left in `c`. */
static void call(size_t routine, int n, enum CBLAS_TRANSPOSE t, const double *a, double *b,
                 double *c) {
    const enum CBLAS_ORDER rows = CblasRowMajor;
    switch (routine) {
    case 0:
        c[0] = rx_sum((size_t)n, a, 1);
        break;
    case 1:
        c[0] = cblas_ddot(n, a, 1, b, 1);
        break;
    case 2:
        c[0] = cblas_dnrm2(n, a, 1);
        break;
    case 3:
        c[0] = rx_largest_entry((size_t)n, a);
        break;
    case 4:
        cblas_daxpy(n, 0.3, a, 1, c, 1);
        break;
    case 5:
        cblas_dscal(n, 0.3, c, 1);
        break;
    case 6:
        cblas_drot(n, b, 1, c, 1, 0.6, 0.8);
        break;
    case 7:
        cblas_dgemv(rows, t, n, n, 0.3, a, n, b, 1, 1, c, 1);
        break;
    case 8:
        cblas_dger(rows, n, n, 0.3, a, 1, b, 1, c, n);
        break;
    case 9:
        cblas_dsymv(rows, CblasLower, n, 0.3, a, n, b, 1, 1, c, 1);
        break;
    case 10:
        cblas_dsyr2(rows, CblasLower, n, 0.3, a, 1, b, 1, c, n);
        break;
    case 11:
        cblas_dtrsv(rows, CblasUpper, t, CblasNonUnit, n, a, n, c, 1);
        break;
    case 12:
        cblas_dgemm(rows, t, CblasNoTrans, n, n, n, 0.3, a, n, b, n, 1, c, n);
        break;
    case 13:
        cblas_dsymm(rows, CblasRight, CblasUpper, n, n, 0.3, a, n, b, n, 1, c, n);
        break;
    case 14:
        cblas_dsyrk(rows, CblasUpper, t, n, n, 0.3, a, n, 1, c, n);
        break;
    case 15:
        cblas_dtrmm(rows, CblasLeft, CblasUpper, t, CblasNonUnit, n, n, 0.3, a, n, c, n);
        break;
    default:
        cblas_dtrsm(rows, CblasLeft, CblasUpper, t, CblasNonUnit, n, n, 0.3, a, n, c, n);
    }
}

/* A copy that starts `shift` times 16 bytes after the start of a cache line. */
static double *shifted(rx_arena *arena, const double *values, size_t count, size_t shift) {
    double *room = RX_NEW(arena, double, count + 16);
    room += (LINE - (uintptr_t)room % LINE) / sizeof *room + 2 * (shift % SHIFTS);
    return memcpy(room, values, count * sizeof *room);
}

static bool ignores_addresses(rx_arena *parent, size_t routine, int n, enum CBLAS_TRANSPOSE t,
                              const double *numbers) {
    rx_arena *arena = rx_arena_new(parent);
    const double *first = NULL;
    bool same = true;
    for (size_t shifts = 0; shifts < (size_t)SHIFTS * SHIFTS; shifts++) {
        double *c = shifted(arena, numbers + 2, CELLS, shifts + shifts / SHIFTS);
        call(routine, n, t, shifted(arena, numbers, CELLS, shifts),
             shifted(arena, numbers + 1, CELLS, shifts / SHIFTS), c);
        first = first ? first : c;
        same = same && largest_difference(c, first, CELLS) == 0;
    }
    rx_arena_free(arena);
    return same;
}

/* Short arrays of weights are the ones that the arena does not align. */
static void test_scales(rx_arena *arena, const double *numbers) {
    double weights[LONGEST];
    rx_term first = {0};
    bool same = true;
    for (size_t i = 0; i < LONGEST; i++)
        weights[i] = exp(numbers[LONGEST + i]);
    for (size_t shift = 0; shift < (size_t)4 * SHIFTS; shift++) {
        rx_dataset *dataset = sample_dataset(arena, LONGEST);
        dataset->truth.weights = shifted(arena, weights, LONGEST, shift);
        add_numbers(arena, dataset, "x", numbers);
        rx_term term = rx_transform_term(
            learn(arena, dataset, (rx_feature_options){.scale = true}, all_rows(dataset), true), 1);
        first = shift ? first : term;
        same = same && term.centre == first.centre && term.scale == first.scale;
    }
    ok(same, "a centre and a scale under fractional weights are the same at any address");
}

void run_tests(rx_arena *arena) {
    const double *numbers = normal_numbers(arena, CELLS + 2, 1);
    for (size_t routine = 0; routine < RX_COUNT(ROUTINES); routine++) {
        bool same = true;
        for (int n = 3; n <= (routine < FIRST_ON_MATRICES ? CELLS : 70); n = 2 * n + 1 + n % 3)
            same = same && ignores_addresses(arena, routine, n, CblasNoTrans, numbers) &&
                   ignores_addresses(arena, routine, n, CblasTrans, numbers);
        ok(same, "%s gives the same bytes at any address", ROUTINES[routine]);
    }
    test_scales(arena, numbers);
}
