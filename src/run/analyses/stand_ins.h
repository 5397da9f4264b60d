/* Finds columns that are so closely related that a model can use one in place of another. */
#ifndef RX_RUN_ANALYSES_STAND_INS_H
#define RX_RUN_ANALYSES_STAND_INS_H

#include "data/dataset.h"

/* How closely two columns of numbers or levels are related in the rows that have both, from 0 to 1:
 * the absolute correlation of numbers, the correlation ratio of a number by levels, or Cramér's V.
 * Each is adjusted for what chance gives. It is 0 for other kinds of column. */
double rx_association(rx_arena *scratch, const rx_dataset *dataset, rx_rows rows,
                      const rx_column *a, const rx_column *b);

typedef struct {
    const char **names;
    size_t count;
    double closest; /* the greatest association within the set */
} rx_stand_ins;

/* The sets of columns that are linked by associations of 0.7 or more in a sample of the rows. Sets
 * and names keep the order of `columns`. Takes time in proportion to `count` squared. */
size_t rx_find_stand_ins(rx_arena *arena, const rx_dataset *dataset,
                         const rx_column *const *columns, size_t count, rx_stand_ins **sets);

#endif
