/* The value labels of a Stata, SPSS or SAS file: named sets of codes, each code with its label.
 * Include it only under HAVE_READSTAT. */
#ifndef RX_DATA_FORMATS_READSTAT_VALUE_LABELS_H
#define RX_DATA_FORMATS_READSTAT_VALUE_LABELS_H

#include "base/dictionary.h"
#include "data/formats/readstat/parser.h"

typedef struct {
    struct rx_value_label *items;
    size_t count;
    const char **labels, **codes; /* in the order of the codes, after rx_label_sets_sort() */
} rx_label_set;

typedef struct {
    rx_arena *arena;
    rx_dictionary *names;
    rx_label_set *items; /* per name */
    size_t count;
} rx_label_sets;

/* An empty label, or one of a system or tagged missing value, only makes its set known. */
void rx_label_sets_add(rx_label_sets *sets, const rx_stat_item *item);
void rx_label_sets_sort(rx_label_sets *sets);
/* NULL if the file has no such set. */
const rx_label_set *rx_label_set_named(const rx_label_sets *sets, const char *name);

/* NULL if the value has none. The set must be sorted. */
const char *rx_label_of(const rx_label_set *set, readstat_value_t value);

#endif
