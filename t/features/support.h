/* Small datasets and designs, built from arrays. The arrays are not copied. */
#ifndef RX_T_FEATURES_SUPPORT_H
#define RX_T_FEATURES_SUPPORT_H

#include "features/resample.h"

/* Without columns or answers: set `outcome` and `truth` as the test needs. */
rx_dataset *sample_dataset(rx_arena *arena, size_t rows);

/* Each adds a feature. The pointer holds until the next column is added. */
rx_column *add_numbers(rx_arena *arena, rx_dataset *dataset, const char *name, const double *cells);
rx_column *add_bytes(rx_arena *arena, rx_dataset *dataset, const char *name, const uint8_t *cells);
/* A NULL cell is missing. Levels sort by bytes. */
rx_column *add_levels(rx_arena *arena, rx_dataset *dataset, const char *name,
                      const char *const *cells);
rx_column *add_text(rx_arena *arena, rx_dataset *dataset, const char *name,
                    const char *const *cells);
/* From a full matrix, row after row; never scaled. */
rx_column *add_sparse(rx_arena *arena, rx_dataset *dataset, const char *name, size_t width,
                      const double *cells);

rx_rows all_rows(const rx_dataset *dataset);
/* From words that are separated by commas. */
rx_names name_list(rx_arena *arena, const char *words);

/* These bail out on an error. */
rx_transform *learn(rx_arena *arena, const rx_dataset *dataset, rx_feature_options options,
                    rx_rows rows, bool all_levels);
rx_design *design_of(rx_arena *arena, const rx_transform *transform, const rx_dataset *dataset,
                     rx_rows rows);
/* Of a matrix given row after row, with columns x1, x2, ... `transform` may be NULL. */
rx_design *dense_design(rx_arena *arena, size_t rows, size_t columns, const double *cells,
                        bool scale, rx_transform **transform);

/* The whole design, row after row. */
double *design_cells(rx_arena *arena, const rx_design *design);
/* All terms' names but the intercept's, separated by spaces. */
const char *term_names(rx_arena *arena, const rx_transform *transform);
/* Independent standard normals. */
double *normal_numbers(rx_arena *arena, size_t count, uint64_t seed);
/* The largest |got - want| / max(1, |want|); infinite if one is NaN. */
double largest_difference(const double *got, const double *want, size_t count);

#endif
