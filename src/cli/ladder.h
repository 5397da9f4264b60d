/* The ladder: the models that `init` proposes, from the most readable to the most flexible. */
#ifndef RX_CLI_LADDER_H
#define RX_CLI_LADDER_H

#include "base/text.h"
#include "cli/advice.h"

/* What a file of some size can afford. */
typedef struct {
    double most_work;   /* about rows × columns × trees in a round */
    size_t tree_models; /* the second one splits at random points */
    const char *tree_keys;
    size_t inner_folds; /* 0 for the default */
} rx_effort;

typedef struct {
    size_t folds; /* 0 for a holdout */
    const rx_effort *effort;
    bool tunes_penalty, has_splines, has_trees, has_threshold;
} rx_ladder;

rx_ladder rx_plan_ladder(const rx_dataset *dataset, const rx_advice *advice);
/* Writes the key `models`. */
void rx_put_ladder(rx_text *out, const rx_dataset *dataset, const rx_advice *advice,
                   const rx_ladder *ladder);

#endif
