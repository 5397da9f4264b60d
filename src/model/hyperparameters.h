/* Hyperparameters: the numbers that a model type takes from the experiment and that tuning can
 * choose. A type lists its own, and the experiment's keys, the schema, tuning and the report all
 * read that list. */
#ifndef RX_MODEL_HYPERPARAMETERS_H
#define RX_MODEL_HYPERPARAMETERS_H

#include "base/arena.h"

enum { RX_MAX_HYPERPARAMETERS = 8 };

/* The values to try for one hyperparameter: at least one, the simplest first, and none twice. */
typedef struct {
    const double *values;
    size_t count;
    bool automatic; /* written as `auto`; the values are filled in once the data is known */
} rx_grid;

typedef struct {
    const char *name, *summary; /* of its key; types may share a name and differ in the rest */
    const char *label;          /* for an axis */
    const char *fallback;       /* the default, as it would be written */
    double least, most;
    bool open;  /* the range excludes its ends */
    bool whole; /* only whole numbers */
    bool larger_is_simpler;
    bool auto_with_text; /* a model that reads free text defaults to `auto` */
    /* What `auto` stands for, as a list or a function. With neither, the type gets NaN and chooses
     * a value itself. */
    rx_grid auto_values;
    rx_grid (*auto_grid)(rx_arena *arena, bool has_text);
} rx_hyperparameter;

/* One value for each hyperparameter of a type, in the order of its list. */
typedef struct {
    double values[RX_MAX_HYPERPARAMETERS];
} rx_candidate;

/* Whether two candidates agree in all but the hyperparameter `except`, which may be RX_NONE. NaN
 * agrees with any value. */
static inline bool rx_candidates_agree(const rx_candidate *a, const rx_candidate *b,
                                       size_t except) {
    for (size_t i = 0; i < RX_MAX_HYPERPARAMETERS; i++)
        if (i != except && (a->values[i] < b->values[i] || a->values[i] > b->values[i]))
            return false;
    return true;
}

#endif
