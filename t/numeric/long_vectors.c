/* Work on arrays that are long enough to be shared among threads, against closed forms. */
#include "base/parallel.h"
#include "numeric/extremes.h"
#include "numeric/vector.h"
#include "tap.h"

static void test_size(rx_arena *arena, size_t size) {
    double *ramp = RX_NEW(arena, double, size), *out = RX_NEW(arena, double, size);
    for (size_t i = 0; i < size; i++)
        ramp[i] = (double)(i + 1);
    rx_combine(size, NULL, 2, ramp, out);
    rx_add_multiple(size, 3, ramp, out);
    rx_combine(size, out, -4, ramp, out);
    size_t right = 0;
    for (size_t i = 0; i < size; i++)
        right += out[i] == ramp[i];
    ok(right == size, "%zu items: 2 x + 3 x - 4 x is x", size);
    double n = (double)size;
    is_near(rx_inner_product(size, ramp, out), n * (n + 1) * (2 * n + 1) / 6, 1e-11,
            "the inner product is the sum of the squares");

    rx_multiply_each(size, ramp, out);
    ok(out[0] == 1 && out[size - 1] == n * n, "items are multiplied one by one");

    rx_extremes whole = rx_extremes_of(size, ramp);
    ramp[size - 1] = NAN;
    rx_extremes cut = rx_extremes_of(size, ramp);
    ok(whole.least == 1 && whole.most == n && !whole.has_nan && cut.most == n - 1 && cut.has_nan,
       "the extremes take in the first and the last item");
}

static double harmonic_squares(rx_arena *arena, size_t threads) {
    enum { SIZE = 200003 };
    double *x = RX_NEW(arena, double, SIZE);
    for (size_t i = 0; i < SIZE; i++)
        x[i] = 1 / (double)(i + 1);
    rx_set_threads(threads);
    return rx_inner_product(SIZE, x, x);
}

void run_tests(rx_arena *arena) {
    ok(harmonic_squares(arena, 1) == harmonic_squares(arena, 3), "threads do not change a sum");
    const size_t sizes[] = {2, 1 << 14, (1 << 14) + 1, (RX_MOST_PIECES << 14) + 65};
    for (size_t i = 0; i < RX_COUNT(sizes); i++)
        test_size(arena, sizes[i]);
    rx_extremes none = rx_extremes_of(0, NULL);
    ok(none.least > none.most && rx_inner_product(0, NULL, NULL) == 0, "an array may be empty");
}
