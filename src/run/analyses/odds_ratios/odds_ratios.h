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

typedef struct {
    double state; /* an rx_contrast_state */
    double value, low, high, p_value;
} rx_odds_ratio;

/* One row of the table. Every member is a double, so that the step can return rows as its numbers.
 * A value of a column is a number, or a level's code. */
typedef struct {
    double column; /* its position in the model's plan */
    double kind;   /* an rx_odds_kind */
    double value;  /* for a step, its size */
    double base;   /* the value that it is compared with */
    double held;   /* the column's value in the contrasts of the others */
    double spread; /* how many times the contrast fits between the column's quartiles */
    double rows, events;
    double missing; /* the column's missing values that the model filled in */
    rx_odds_ratio crude, adjusted;
} rx_odds_numbers;

enum { RX_ODDS_FIELDS = sizeof(rx_odds_numbers) / sizeof(double) };

/* It gives no numbers if the fit has no inference. */
rx_status rx_estimate_odds_ratios(const rx_step_input *input, rx_numbers *numbers, rx_error *error);

#endif
