/* The innermost loops; start here to read this folder. A kernel is a table of these loops for one
 * instruction set. reference.c is portable C and is always built. On x86-64, avx2.c and avx512.c
 * each compile the simd_*.h headers for their own vector width. */
#ifndef RX_NUMERIC_KERNELS_KERNEL_H
#define RX_NUMERIC_KERNELS_KERNEL_H

#include "base/error.h"
#include "base/rows.h"
#include "numeric/extremes.h"

enum { RX_TILE_ROW_STEP = 64, RX_TILE_COLUMN_STEP = 8, RX_GRAM_STEP = 12, RX_GRAM_ROWS = 256 };

/* A block of a matrix, column after column, small enough to stay in the cache. */
typedef struct {
    void *cells;
    bool bytes;                /* else doubles */
    size_t rows;               /* a multiple of RX_TILE_ROW_STEP */
    size_t columns;            /* with room up to the next multiple of RX_TILE_COLUMN_STEP */
    size_t stride;             /* cells from one column to the next */
    const double *row_factors; /* if not NULL, packing multiplies doubles by these */
} rx_tile;

/* A column of a matrix, which is read as cell - centre. */
typedef struct {
    const void *cells;
    double divisor; /* if not 0, the cells are int32_t, and each stands for cell / divisor */
    double centre;
} rx_dense_column;

static inline double rx_dense_cell(const rx_dense_column *column, size_t row) {
    return column->divisor ? ((const int32_t *)column->cells)[row] / column->divisor
                           : ((const double *)column->cells)[row];
}

typedef void (*rx_elementwise)(size_t count, const double *x, double *out);

/* Values per row lie at [output * tile->rows + row], and values per column at
 * [column * outputs + output]. The product is added to `to`. */
typedef void (*rx_tile_product)(const rx_tile *tile, const double *from, size_t outputs,
                                double *to);
/* The same for one output, reading a range of rows of centred columns in place. */
typedef void (*rx_column_product)(const rx_dense_column *columns, size_t count, rx_rows range,
                                  const double *from, double *to);

/* Cells of text. Cell i runs from starts[i * stride] to one byte before starts[i * stride + 1], and
 * 16 bytes can be read from its start. */
typedef struct {
    const char *text;
    const uint16_t *starts;
    size_t stride, count;
} rx_text_cells;

enum { RX_DECIMALS_AT_ONCE = 64 };

/* Reads up to RX_DECIMALS_AT_ONCE cells like -12.5, exactly, and returns a bit for each that it has
 * left unread. It writes doubles, or with a `divisor` fixed point as in rx_dense_column. It leaves
 * what has a leading zero or over 15 characters, and may leave the last three cells. */
typedef uint64_t (*rx_decimal_reader)(rx_text_cells cells, char mark, double divisor, void *out);
uint64_t rx_avx2_read_decimals(rx_text_cells cells, char mark, double divisor, void *out);

/* The rows at the place `from` go to `inside` if their byte lies from `low` to `high`, and else to
 * `outside`. The range is not that of all bytes. */
typedef struct {
    const uint8_t *bytes;
    uint8_t low, high, from, inside, outside;
} rx_row_move;

enum { RX_ROWS_AT_ONCE = 512 };

typedef struct {
    const char *name;
    bool (*runs_here)(void);

    rx_decimal_reader read_decimals; /* NULL in the plain kernel */

    rx_elementwise sigmoid, softplus, logit;
    double (*cross_entropy)(size_t count, double *margins, const double *targets,
                            const double *weights, double *curvature);
    void (*softmax)(size_t classes, size_t count, size_t stride, const double *weights,
                    double *values, double *log_totals);

    /* Adds the sums of weight * x^k to sums[k], for k from 0 to 4. NULL weights are 1. */
    void (*add_powers)(size_t count, const double *x, const double *weights, double sums[5]);
    rx_extremes (*extremes)(size_t count, const double *x);

    /* With d = cell - centre over a range of doubles, adds the sums of weight * d and of
     * weight * d^2 to `sums`. */
    void (*add_deviations)(const rx_dense_column *column, rx_rows range, const double *weights,
                           double sums[2]);

    /* Fills a tile with `rows` of its count of columns: doubles less their centre, bytes as they
     * are. `following` more columns come after those, and may be fetched into the cache. */
    void (*pack)(const rx_dense_column *columns, size_t following, rx_rows rows,
                 const rx_tile *tile);
    rx_tile_product multiply, transpose_multiply;
    /* Multiplies doubles column by column and rounds each product, so all kernels give the same
     * bits. */
    rx_tile_product multiply_in_order;
    rx_column_product multiply_in_place, transpose_in_place;
    /* Adds `sign` (1 or -1) times X' X to the lower triangle of `gram`, whose rows are `order`
     * long, and may write above it. The tile holds at most RX_GRAM_ROWS rows of doubles and, like
     * `gram`, has room for `order` columns: a multiple of RX_GRAM_STEP. */
    void (*add_gram)(const rx_tile *tile, double sign, size_t order, double *gram);

    /* Makes the moves in turn, which takes rows down a decision tree. The rows' bytes and `places`
     * are read up to a multiple of RX_ROWS_AT_ONCE. */
    void (*move_rows)(const rx_row_move *moves, size_t count, size_t rows, uint8_t *places);
} rx_kernel;

extern const rx_kernel rx_plain_kernel, rx_avx2_kernel, rx_avx512_kernel;

/* The kernels that were built, slowest first, and NULL past the last. */
const rx_kernel *rx_kernel_at(size_t index);
/* The kernel of this name if the processor supports it, else the fastest. `name` may be NULL. */
const rx_kernel *rx_kernel_choose(const char *name);
const rx_kernel *rx_kernel_in_use(void);

/* out[i] = cell - centre, for one column of either type. */
void rx_read_centred(rx_dense_column column, bool bytes, rx_rows rows, double *out);

#endif
