/* Exact line search for convex, piecewise quadratic functions. */
#ifndef RX_NUMERIC_LINE_SEARCH_H
#define RX_NUMERIC_LINE_SEARCH_H

/* Returns the slope at `step`, and sets the second derivative. */
typedef double (*rx_line_slope)(const void *context, double step, double *curvature);

/* The step from 0 on at which the slope vanishes; 1 is tried first. */
double rx_line_minimum(rx_line_slope slope_at, const void *context);

#endif
