/* A suite is one kind of simulated experiment, run in several regimes. It draws one data set at a
 * time and records whether each interval covered the truth and each test raised a false alarm.
 * main.c lists the suites. */
#ifndef RX_CALIBRATE_SUITE_H
#define RX_CALIBRATE_SUITE_H

#include "base/random.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    size_t classes; /* 0: a regression */
    size_t rows;
    double positive_share;
    size_t group_size; /* 0: no groups */
    size_t repeats;
    int variant; /* means what its suite likes */
} regime;

typedef enum {
    COVERAGE,       /* 93% to 97% */
    LEAST_COVERAGE, /* at least 93%, for limits that are conservative by design */
    FALSE_ALARMS    /* at most 6% */
} goal;

/* What is judged. Its texts outlive the trial. */
typedef struct {
    const char *kind; /* the row of the summary: "ranking metrics" */
    const char *name; /* "roc_auc" */
    goal aim;
} subject;

typedef struct {
    subject about;
    double happened; /* 1, 0, or NaN where there was nothing to judge */
} event;

enum { MOST_EVENTS = 40 };

/* One data set. Trials run in parallel. */
typedef struct {
    rx_arena *arena; /* is freed after the trial */
    const regime *setting;
    const void *prepared;
    size_t index;
    gsl_rng *random;
    bool classic;     /* judge the methods of `report.intervals: classic` */
    const char *only; /* see is_chosen() */
    event events[MOST_EVENTS];
    size_t event_count;
} trial;

typedef struct {
    const char *name;
    const regime *regimes;
    size_t regime_count;
    void (*run)(trial *run);
    /* May be NULL. Is called once for each regime, and gives its trials' `prepared`. */
    const void *(*prepare)(rx_arena *arena, const regime *setting);
    /* Regimes with fewer groups are shown in italics and held to no goal. That is for a standard
     * formula which is known to fall short there, and of which the page says so. */
    size_t fewest_groups;
} suite;

/* Whether the command line asks for this subject. A suite may save itself the work on others. */
bool is_chosen(const trial *run, subject about);
void record_interval(trial *run, subject about, double low, double high, double truth);
/* The hypothesis must be true, so that a p-value under 0.05 is a false alarm. */
void record_test(trial *run, subject about, double p_value);

#endif
