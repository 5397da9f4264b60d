/* The rates that the simulations measure, how they are judged, and their tables in Markdown. */
#ifndef RX_CALIBRATE_RATES_H
#define RX_CALIBRATE_RATES_H

#include "suite.h"

/* How often one subject's event happened in one regime. */
typedef struct {
    const suite *source;
    const regime *setting;
    subject about;
    double happened, judged;
} rate;

typedef struct {
    rate *items;
    size_t count;
} rates;

void add_events(rx_arena *arena, rates *all, const suite *source, const trial *run);
/* A row for each subject, and a column for each regime of the suite. */
void print_suite(rx_arena *arena, rates all, const suite *source);
/* A row for each kind of subject, and a column for each kind of regime. */
void print_summary(rx_arena *arena, rates all);
/* Lists the rates that miss their goal, and returns their number. */
size_t print_misses(rates all);

#endif
