/* The design matrix X: the terms of some rows, with the constant 1 as column 0. Numeric columns are
 * read from the dataset in place, and levels and words stay sparse.
 *
 * A function can serve several linear predictors ("outputs") at once. Coefficients, gradients and
 * values per row are then stored one output after another. A margin is a row's linear predictor,
 * and a slope is the derivative of the loss by it. Every sum is the same for any thread count. Only
 * one thread at a time may use a design. */
#ifndef RX_FEATURES_DESIGN_H
#define RX_FEATURES_DESIGN_H

#include "features/transform.h"

typedef struct rx_design rx_design;

rx_status rx_design_make(rx_arena *arena, const rx_transform *transform, const rx_dataset *dataset,
                         rx_rows rows, rx_design **design, rx_error *error);
/* A design of the rows at ascending `positions`, stored so that many passes over it are fast. */
rx_design *rx_design_subset(rx_arena *arena, const rx_design *design, const uint32_t *positions,
                            size_t count);
/* A view of rows in any order, repeats included. */
rx_design *rx_design_select(rx_arena *arena, const rx_design *design, const uint32_t *positions,
                            size_t count);

size_t rx_design_rows(const rx_design *design);
size_t rx_design_width(const rx_design *design);
/* The entries that a pass touches: rows * width if it is dense. */
double rx_design_entries(const rx_design *design);

/* Gets the margins of rows first .. first + count - 1 in values[output * count + i], replaces them
 * by the slopes that X' is to multiply, and adds what it likes to `sums` (one per output). Called
 * from several threads at once. */
typedef void (*rx_block_function)(void *context, size_t first, size_t count, double *values,
                                  double *sums);

/* One fused pass: margins = X beta, then the function, then gradient = X' slopes, block by block
 * while the rows are in the cache. NULL `beta` gives margins of 0; NULL `gradient` skips it. */
void rx_design_pass(const rx_design *design, const double *beta, size_t outputs,
                    rx_block_function function, void *context, double *sums, double *gradient);

/* X beta and X' values. */
void rx_design_multiply(const rx_design *design, const double *beta, size_t outputs,
                        double *margins);
void rx_design_transpose_multiply(const rx_design *design, const double *values, size_t outputs,
                                  double *products);

/* X' diag(weights) X, both triangles. NULL weights are 1; negative ones are allowed. */
void rx_design_gram(const rx_design *design, const double *weights, double *gram);
/* Each term's sum of weight * x and of weight * x^2: the Gram matrix's first row and diagonal. */
void rx_design_moments(const rx_design *design, const double *weights, double *sums,
                       double *squares);

/* Writes rows out, row after row, with every entry rounded as (value - centre) / scale is. */
void rx_design_copy_rows(const rx_design *design, size_t first, size_t count, double *rows);

/* The entries that are not zero, for solvers that go one row or one term at a time. */
typedef struct {
    size_t count;   /* of rows or terms */
    size_t *starts; /* count + 1 */
    uint32_t *indices;
    double *values;
} rx_compressed;

rx_compressed rx_design_by_row(rx_arena *arena, const rx_design *design);
rx_compressed rx_design_by_term(rx_arena *arena, const rx_design *design);

#endif
