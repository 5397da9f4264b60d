/* Measures how often the 95% intervals cover the truth, and how often the tests at the 5% level
 * raise a false alarm. Prints Markdown, and exits with 1 if a figure misses its goal. */
#include "rates.h"

#include "base/parallel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: calibrate [-n DATA-SETS] [-s SUITES] [-r REGIMES] [-m SUBJECTS] [-c]\n"
    "  -n  for each regime; 2000 unless told\n"
    "  -s, -r, -m  keep what has one of these texts in its name: -r '2%|20 groups' -m ranking\n"
    "  -c  judges the methods of `report.intervals: classic`\n";

/* Each is defined in the file that simulates it. */
#define SUITES(ROW)                                                                                \
    ROW(two_class_suite)                                                                           \
    ROW(repeats_suite)                                                                             \
    ROW(cost_suite)                                                                                \
    ROW(survey_suite)                                                                              \
    ROW(probabilities_suite)                                                                       \
    ROW(coefficients_suite)                                                                        \
    ROW(outcomes_suite)

#define DECLARE(name) extern const suite name;
#define ADDRESS(name) &(name),
SUITES(DECLARE)
static const suite *const suites[] = {SUITES(ADDRESS) NULL};

typedef struct {
    size_t data_sets;
    const char *suites, *regimes, *subjects;
    bool classic;
    size_t misses;
} request;

/* Whether the name holds one of the texts between bars. NULL matches all names. */
static bool matches(const char *texts, const char *name) {
    if (!texts)
        return true;
    size_t length = strcspn(texts, "|");
    for (const char *at = name; *at; at++)
        if (strncmp(at, texts, length) == 0)
            return true;
    return texts[length] && matches(texts + length + 1, name);
}

bool is_chosen(const trial *run, subject about) {
    return matches(run->only, about.name) || matches(run->only, about.kind);
}

static void record(trial *run, subject about, double happened) {
    if (run->event_count == MOST_EVENTS)
        abort();
    if (is_chosen(run, about))
        run->events[run->event_count++] = (event){about, happened};
}

void record_interval(trial *run, subject about, double low, double high, double truth) {
    record(run, about, isnan(low) || isnan(truth) ? NAN : (double)(low <= truth && truth <= high));
}

void record_test(trial *run, subject about, double p_value) {
    record(run, about, isnan(p_value) ? NAN : (double)(p_value < 0.05));
}

typedef struct {
    rx_arena *arena;
    const suite *source;
    trial *trials;
} batch;

static void run_trial(void *context, size_t index, size_t worker) {
    (void)worker;
    const batch *all = context;
    trial *run = &all->trials[index];
    run->arena = rx_arena_new(all->arena);
    run->random = rx_random_new(run->arena, rx_random_key(1, run->setting->name, index, 0));
    all->source->run(run);
    rx_arena_free(run->arena);
}

static void measure_regime(rx_arena *arena, const request *wanted, const suite *source,
                           const regime *setting, rates *found) {
    rx_arena *scratch = rx_arena_new(arena);
    const void *prepared = source->prepare ? source->prepare(scratch, setting) : NULL;
    batch all = {scratch, source, RX_NEW(scratch, trial, wanted->data_sets)};
    for (size_t i = 0; i < wanted->data_sets; i++)
        all.trials[i] = (trial){.setting = setting,
                                .prepared = prepared,
                                .index = i,
                                .classic = wanted->classic,
                                .only = wanted->subjects};
    rx_parallel_for(wanted->data_sets, run_trial, &all);
    for (size_t i = 0; i < wanted->data_sets; i++)
        add_events(arena, found, source, &all.trials[i]);
    rx_arena_free(scratch);
}

static rx_status calibrate(rx_arena *arena, void *context, rx_error *error) {
    (void)error;
    request *wanted = context;
    printf("Percent of %zu data sets. The goal is 93 to 97 for intervals and at most 6 for tests.\n"
           "Bold: a method that just meets the goal strays so far less than once in 1,000 runs.\n",
           wanted->data_sets);
    rates found = {0};
    for (const suite *const *source = suites; *source; source++) {
        if (!matches(wanted->suites, (*source)->name))
            continue;
        for (size_t i = 0; i < (*source)->regime_count; i++)
            if (matches(wanted->regimes, (*source)->regimes[i].name))
                measure_regime(arena, wanted, *source, &(*source)->regimes[i], &found);
        print_suite(arena, found, *source);
    }
    if (!wanted->regimes)
        print_summary(arena, found);
    wanted->misses = found.count ? print_misses(found) : 1;
    return RX_OK;
}

int main(int argc, char **argv) {
    request wanted = {.data_sets = 2000};
    for (int option; (option = getopt(argc, argv, "n:s:r:m:c")) != -1;)
        if (option == 'n')
            wanted.data_sets = strtoul(optarg, NULL, 10);
        else if (option == 's')
            wanted.suites = optarg;
        else if (option == 'r')
            wanted.regimes = optarg;
        else if (option == 'm')
            wanted.subjects = optarg;
        else if (option == 'c')
            wanted.classic = true;
        else
            wanted.data_sets = 0;
    if (optind < argc || wanted.data_sets == 0) {
        fputs(usage, stderr);
        return 2;
    }
    rx_set_threads(0);
    rx_error error;
    if (rx_guarded(calibrate, &wanted, NULL, &error) == RX_OK)
        return wanted.misses > 0;
    fprintf(stderr, "%s\n", error.message);
    return 2;
}
