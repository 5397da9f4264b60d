/* Seeded textbook data: columns x1, x2, ... and the target y. */
#include "base/random.h"
#include "base/system/memory.h"
#include "data/table/table.h"

#include <gsl/gsl_math.h>
#include <gsl/gsl_randist.h>

static bool is_regression(rx_shape shape) {
    return shape >= RX_SHAPE_LINE;
}

/* The corners of a regular simplex with edges of 1, by Helmert's contrasts, where the dimensions
 * allow; else points on a circle, or on a line, with neighbours 1 apart. */
static void place_centre(size_t class, size_t classes, size_t features, double *centre) {
    if (classes <= features + 1) {
        for (size_t axis = 1; axis < classes; axis++) {
            double step = 1 / sqrt(2.0 * (double)axis * (double)(axis + 1));
            centre[axis - 1] = class < axis ? -step : class == axis ? (double)axis * step : 0;
        }
    } else if (features == 1) {
        centre[0] = (double)class - (double)(classes - 1) / 2;
    } else {
        double angle = 2 * M_PI / (double)classes, radius = 0.5 / sin(angle / 2);
        centre[0] = radius * cos(angle * (double)class);
        centre[1] = radius * sin(angle * (double)class);
    }
}

/* Reflects the first axis onto the diagonal, so that every feature tells the classes apart. */
static void turn_to_diagonal(double *point, size_t features) {
    double diagonal = 1 / sqrt((double)features), along = point[0];
    for (size_t j = 0; j < features; j++)
        along -= diagonal * point[j];
    for (size_t j = 0; features > 1 && j < features; j++)
        point[j] -= along * ((j == 0) - diagonal) / (1 - diagonal);
}

static double *blob_centres(rx_arena *arena, const rx_synthetic_options *options) {
    double *centres = RX_NEW(arena, double, options->classes * options->features);
    for (size_t class = 0; class < options->classes; class ++) {
        double *centre = centres + class * options->features;
        place_centre(class, options->classes, options->features, centre);
        turn_to_diagonal(centre, options->features);
    }
    return centres;
}

/* Exact counts: the last class has its share, and the others split the rest evenly. */
static rx_status assign_classes(const rx_synthetic_options *options, gsl_rng *random,
                                uint32_t *classes, rx_error *error) {
    size_t rows = options->rows, others = options->classes - 1;
    size_t positives = isnan(options->positive_share)
                           ? rows / options->classes
                           : (size_t)round((double)rows * options->positive_share);
    if (!positives || positives + others > rows)
        return RX_INVALID_AT(
            error, options->place,
            "%zu rows are too few to give every class one; raise `rows`, or change "
            "`positive_share`",
            rows);
    for (size_t row = 0; row < rows; row++)
        classes[row] = (uint32_t)(row < positives ? others : row % others);
    rx_shuffle(random, classes, rows);
    return RX_OK;
}

/* Moons and rings fill the first two features; `point` comes as standard normal noise. */
static void place_on_curve(const rx_synthetic_options *options, gsl_rng *random, uint32_t class,
                           double *point) {
    double angle = gsl_ran_flat(random, 0, M_PI), x, y;
    if (options->shape == RX_SHAPE_MOONS) {
        double side = class % 2 ? -1 : 1;
        x = class + side * cos(angle);
        y = 0.25 + side * (sin(angle) - 0.25);
    } else {
        double radius = 1 - (double)class / (double)options->classes;
        x = radius * cos(2 * angle);
        y = radius * sin(2 * angle);
    }
    point[0] = x + options->noise * point[0];
    point[1] = y + options->noise * point[1];
}

static double curve_at(rx_shape shape, double x) {
    if (shape == RX_SHAPE_LINE)
        return 1 + 2 * x;
    return shape == RX_SHAPE_PARABOLA ? 1 + x + x * x : 10 / (1 + exp(-2 * x));
}

static rx_status check_options(const rx_synthetic_options *options, rx_error *error) {
    bool is_curved = options->shape == RX_SHAPE_MOONS || options->shape == RX_SHAPE_RINGS;
    if (options->features < (is_curved ? 2u : 1u) || options->rows < 2 || options->rows > INT32_MAX)
        return RX_INVALID_AT(
            error, options->place,
            "this shape needs %d or more features, and from 2 to 2,147,483,647 rows",
            is_curved ? 2 : 1);
    if (!is_regression(options->shape) &&
        (options->classes < 2 || options->classes > RX_MAX_CLASSES))
        return RX_INVALID_AT(error, options->place,
                             "`classes` must be from 2 to the limit of 1,000");
    double per_column = 8 * ((double)options->rows + (double)options->classes) + 1024;
    return rx_require_memory(per_column * ((double)options->features + 2), "the synthetic data",
                             error);
}

rx_status rx_table_synthesize(rx_table *table, const rx_synthetic_options *options, uint64_t seed,
                              rx_error *error) {
    RX_TRY(check_options(options, error));
    rx_arena *scratch = rx_arena_new(table->arena);
    gsl_rng *random = rx_random_new(scratch, rx_random_key(seed, "synthetic", 0, 0));
    size_t features = options->features;
    bool has_classes = !is_regression(options->shape);
    table->rows = table->own_rows = table->own_rows_read = options->rows;
    for (size_t j = 0; j <= features; j++) {
        const char *name = j < features ? rx_format(table->arena, "x%zu", j + 1) : "y";
        rx_cells *cells = rx_table_add(table, (rx_field){.name = name});
        bool fits_bytes = j == features && has_classes && options->classes <= UINT8_MAX;
        cells->storage = fits_bytes ? RX_STORAGE_BYTES : RX_STORAGE_NUMBERS;
        rx_cells_allocate(table, cells, table->rows);
    }
    uint32_t *classes = RX_NEW(scratch, uint32_t, table->rows);
    if (has_classes)
        RX_TRY(assign_classes(options, random, classes, error));
    const double *centres =
        options->shape == RX_SHAPE_BLOBS ? blob_centres(scratch, options) : NULL;
    double *point = RX_NEW(scratch, double, features + 1);
    rx_cells *target = &table->columns[features];
    for (size_t row = 0; row < table->rows; row++) {
        double y = classes[row];
        for (size_t j = 0; j < features; j++)
            point[j] = gsl_ran_gaussian_ziggurat(random, 1) +
                       (centres ? options->distance * centres[classes[row] * features + j] : 0);
        if (!has_classes) {
            point[0] = gsl_ran_flat(random, -3, 3);
            y = curve_at(options->shape, point[0]) +
                options->noise * gsl_ran_gaussian_ziggurat(random, 1);
        } else if (!centres) {
            place_on_curve(options, random, classes[row], point);
        }
        for (size_t j = 0; j < features; j++)
            table->columns[j].numbers[row] = point[j];
        if (target->bytes)
            target->bytes[row] = (uint8_t)y;
        else
            target->numbers[row] = y;
    }
    rx_arena_free(scratch);
    return RX_OK;
}
