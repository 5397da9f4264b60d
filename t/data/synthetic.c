/* Generated data against the shapes' definitions. */
#include "data/support.h"

#include <math.h>
#include <string.h>

enum { ROWS = 6000 };

static loaded generate(rx_arena *arena, rx_shape shape, size_t features, size_t classes,
                       double share, uint64_t seed) {
    rx_data_options options = {.seed = seed, .regression = shape >= RX_SHAPE_LINE};
    options.synthetic = (rx_synthetic_options){.shape = shape,
                                               .rows = ROWS,
                                               .features = features,
                                               .classes = classes,
                                               .positive_share = share,
                                               .distance = 3};
    return load_options(arena, &options);
}

static double class_mean(const rx_dataset *data, size_t class, size_t feature) {
    double sum = 0, count = 0;
    for (size_t row = 0; row < data->rows; row++)
        if (data->truth.labels[row] == class) {
            sum += data->columns[feature].numbers[row];
            count++;
        }
    return sum / count;
}

static void test_blobs(rx_arena *arena, size_t features, size_t classes) {
    const rx_dataset *data = generate(arena, RX_SHAPE_BLOBS, features, classes, NAN, 1).dataset;
    double worst = 0, spread = 0, centre = class_mean(data, 0, 0), count = 0;
    for (size_t class = 1; class < classes; class ++) {
        double squares = 0;
        for (size_t j = 0; j < features; j++)
            squares += pow(class_mean(data, class, j) - class_mean(data, class - 1, j), 2);
        worst = fmax(worst, fabs(sqrt(squares) - 3));
    }
    for (size_t row = 0; row < ROWS; row++)
        if (!data->truth.labels[row]) {
            spread += pow(data->columns[0].numbers[row] - centre, 2);
            count++;
        }
    ok(worst < 0.15 && fabs(spread / count - 1) < 0.15,
       "%zu unit blobs in %zu dimensions lie 3 apart", classes, features);
}

void run_tests(rx_arena *arena) {
    static const size_t sizes[][2] = {{1, 2}, {5, 2}, {4, 4}, {2, 5}, {1, 3}};
    for (size_t i = 0; i < RX_COUNT(sizes); i++)
        test_blobs(arena, sizes[i][0], sizes[i][1]);
    loaded rings = generate(arena, RX_SHAPE_RINGS, 2, 2, 0.02, 1);
    const rx_dataset *moons = generate(arena, RX_SHAPE_MOONS, 2, 2, NAN, 1).dataset;
    const rx_dataset *line = generate(arena, RX_SHAPE_LINE, 1, 0, NAN, 1).dataset;
    size_t positives = 0, off = 0;
    for (size_t row = 0; row < ROWS; row++) {
        const rx_column *x = rings.dataset->columns;
        rx_label label = rings.dataset->truth.labels[row], side = moons->truth.labels[row];
        positives += label;
        off += fabs(hypot(x[0].numbers[row], x[1].numbers[row]) - (label ? 0.5 : 1)) > 1e-12;
        off += fabs(hypot(moons->columns[0].numbers[row] - side,
                          moons->columns[1].numbers[row] - side / 2.0) -
                    1) > 1e-12;
        off += line->truth.values[row] != 1 + 2 * line->columns[0].numbers[row];
    }
    ok(positives == 120, "the positive share is exact");
    ok(!off, "without noise rings, moons and lines are exact");
    ok(!strcmp(rings.summary, generate(arena, RX_SHAPE_RINGS, 2, 2, 0.02, 1).summary),
       "a seed repeats");
    ok(strcmp(rings.summary, generate(arena, RX_SHAPE_RINGS, 2, 2, 0.02, 2).summary) != 0,
       "another differs");
    has_text(generate(arena, RX_SHAPE_BLOBS, 2, 2, 1e-6, 1).summary, "too few",
             "a class needs a row");
    has_text(generate(arena, RX_SHAPE_BLOBS, 1000000000, 2, NAN, 1).summary, "memory",
             "size has a limit");
}
