/* The analysis `odds_ratios`: each column's crude and adjusted odds ratios under a logistic model.
 * estimates.c computes them in the final fit's task, and odds_ratios.c makes the tables. */
#ifndef RX_RUN_ANALYSES_ODDS_RATIOS_ODDS_RATIOS_H
#define RX_RUN_ANALYSES_ODDS_RATIOS_ODDS_RATIOS_H

#include "model/contrast.h"
#include "run/analyses/analysis.h"

/* What a row of the table compares. */
typedef enum {
    RX_ODDS_OF_REFERENCE,
    RX_ODDS_OF_LEVEL,
    RX_ODDS_OF_STEP,
    RX_ODDS_OF_MISSING,   /* a missing number that has an indicator, against the mean */
    RX_ODDS_OF_FLAG,      /* the step of a column that holds only 0 and 1 */
    RX_ODDS_OF_QUARTILES, /* of a curved column */
    RX_ODDS_OF_RANGE      /* of a curved column whose quartiles are equal */
} rx_odds_kind;

/* The step's numbers are RX_ODDS_FIELDS for each row. A value is a number, or a level's code. */
enum {
    RX_ODDS_COLUMN, /* its position in the model's plan */
    RX_ODDS_KIND,
    RX_ODDS_VALUE,  /* for a step, its size */
    RX_ODDS_BASE,   /* the value that it is compared with */
    RX_ODDS_HELD,   /* the column's value in the contrasts of the others */
    RX_ODDS_SPREAD, /* how many times the contrast fits between the column's quartiles */
    RX_ODDS_ROWS,
    RX_ODDS_EVENTS,
    RX_ODDS_MISSING, /* the column's missing values that the model filled in */
    RX_ODDS_CRUDE,
    RX_ODDS_ADJUSTED = RX_ODDS_CRUDE + 5,
    RX_ODDS_FIELDS = RX_ODDS_ADJUSTED + 5
};

/* The five numbers of each of the two odds ratios. */
enum { RX_RATIO_STATE, RX_RATIO, RX_RATIO_LOW, RX_RATIO_HIGH, RX_RATIO_P_VALUE };

/* It gives no numbers if the fit has no inference. */
rx_status rx_estimate_odds_ratios(const rx_step_input *input, rx_numbers *numbers, rx_error *error);

#endif
