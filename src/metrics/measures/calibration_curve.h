/* The smooth calibration curve: a logistic regression of the outcome on a restricted cubic spline
 * of the log-odds (Austin and Steyerberg 2019). docs/papers.md gives its rules. */
#ifndef RX_METRICS_MEASURES_CALIBRATION_CURVE_H
#define RX_METRICS_MEASURES_CALIBRATION_CURVE_H

#include "metrics/measures/measures.h"
#include "numeric/cholesky.h"

enum { RX_CURVE_KNOTS = 4 };

/* The rows that have the same log-odds or, among many rows, nearly the same. */
typedef struct {
    double log_odds, weight[2]; /* of negatives and of positives */
} rx_risk_level;

typedef struct rx_smooth_calibration {
    rx_series log_odds;
    rx_risk_level *levels; /* in rising order */
    size_t level_count;
    double least, most; /* of the rows' log-odds */
    /* As many as the spline has knots, 2 for a line, or 0 if there is no curve. */
    size_t terms;
    double centre, knots[RX_CURVE_KNOTS], beta[RX_CURVE_KNOTS];
    rx_cholesky information;
} rx_smooth_calibration;

/* Fits the curve, unless `data` has it already. */
const rx_smooth_calibration *rx_smooth_calibration_of(rx_calibration_data *data);
/* A row's log-odds, with its probability kept 1e-6 from 0 and 1. */
double rx_bounded_log_odds(rx_series log_odds, size_t row);
/* Writes the curve's terms at these log-odds, and returns the log-odds that it observes there. */
double rx_smooth_calibration_at(const rx_smooth_calibration *curve, double log_odds,
                                double terms[RX_CURVE_KNOTS]);

#endif
