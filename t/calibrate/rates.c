/* Counts the trials' events, judges the rates against their goals, and prints them. */
#include "rates.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A rate misses its goal if a method that just meets the goal would stray so far this rarely. */
static const double CHANCE = 0.001;

static bool is_test(subject about) {
    return about.aim == FALSE_ALARMS;
}

static bool same_subject(subject a, subject b) {
    return a.aim == b.aim && strcmp(a.name, b.name) == 0 && strcmp(a.kind, b.kind) == 0;
}

static rate *find_rate(rates all, const regime *setting, subject about) {
    for (size_t i = all.count; i-- > 0;)
        if (all.items[i].setting == setting && same_subject(all.items[i].about, about))
            return &all.items[i];
    return NULL;
}

void add_events(rx_arena *arena, rates *all, const suite *source, const trial *run) {
    for (const event *own = run->events; own < run->events + run->event_count; own++) {
        if (isnan(own->happened))
            continue;
        rate *found = find_rate(*all, run->setting, own->about);
        if (!found) {
            found = RX_PUSH(arena, all->items, all->count);
            *found = (rate){source, run->setting, own->about, 0, 0};
        }
        found->happened += own->happened;
        found->judged++;
    }
}

static double percent_of(const rate *own) {
    return 100 * own->happened / own->judged;
}

static bool is_exempt(const rate *own) {
    return own->setting->rows < own->source->fewest_groups * own->setting->group_size;
}

static bool misses(const rate *own) {
    if (is_exempt(own))
        return false;
    unsigned happened = (unsigned)own->happened, judged = (unsigned)own->judged;
    double most = is_test(own->about) ? 0.06 : 0.97;
    bool too_often = happened > 0 && gsl_cdf_binomial_Q(happened - 1, most, judged) < CHANCE;
    bool too_seldom = gsl_cdf_binomial_P(happened, 0.93, judged) < CHANCE;
    return (too_often && own->about.aim != LEAST_COVERAGE) || (too_seldom && !is_test(own->about));
}

static void print_percent(const rate *own) {
    printf(misses(own) ? "**%.1f**" : is_exempt(own) ? "*%.1f*" : "%.1f", percent_of(own));
}

static void print_header(const char *const *columns, size_t count) {
    printf("\n| |");
    for (size_t i = 0; i < count; i++)
        printf(" %s |", columns[i]);
    printf("\n|---|");
    for (size_t i = 0; i < count; i++)
        printf("--:|");
    printf("\n");
}

void print_suite(rx_arena *arena, rates all, const suite *source) {
    const regime **settings = NULL;
    const char **names = NULL;
    subject *subjects = NULL;
    size_t columns = 0, named = 0, rows = 0;
    for (const rate *own = all.items; own < all.items + all.count; own++) {
        if (own->source != source)
            continue;
        if (columns == 0 || settings[columns - 1] != own->setting) {
            *RX_PUSH(arena, settings, columns) = own->setting;
            *RX_PUSH(arena, names, named) = own->setting->name;
        }
        size_t row = 0;
        while (row < rows && !same_subject(subjects[row], own->about))
            row++;
        if (row == rows)
            *RX_PUSH(arena, subjects, rows) = own->about;
    }
    if (rows == 0)
        return;
    printf("\n## %s\n", source->name);
    print_header(names, columns);
    for (size_t row = 0; row < rows; row++) {
        printf("| %s %s |", subjects[row].name, is_test(subjects[row]) ? "test" : "interval");
        for (size_t column = 0; column < columns; column++) {
            const rate *own = find_rate(all, settings[column], subjects[row]);
            printf(" ");
            if (own)
                print_percent(own);
            printf(" |");
        }
        printf("\n");
    }
    fflush(stdout);
}

static const char *const designs[] = {"100 or more rows of each class", "fewer rows", "groups",
                                      "repeats"};

static size_t design_of(const regime *setting) {
    if (setting->repeats > 1)
        return 3;
    if (setting->group_size)
        return 2;
    double rarest = setting->positive_share > 0 ? setting->positive_share : 1;
    return (double)setting->rows * rarest < 99.5;
}

static bool same_kind(subject a, subject b) {
    return is_test(a) == is_test(b) && strcmp(a.kind, b.kind) == 0;
}

/* How far a rate lies from its level, in a direction that its goal limits. */
static double shortfall(const rate *own) {
    double percent = percent_of(own);
    return is_test(own->about)          ? percent
           : own->about.aim == COVERAGE ? fabs(95 - percent)
                                        : 95 - percent;
}

static void print_median_and_worst(rates all, subject about, size_t design, double *percents) {
    const rate *worst = NULL;
    size_t count = 0;
    for (const rate *own = all.items; own < all.items + all.count; own++)
        if (same_kind(own->about, about) && design_of(own->setting) == design) {
            percents[count++] = percent_of(own);
            worst = !worst || shortfall(own) > shortfall(worst) ? own : worst;
        }
    if (worst) {
        printf(" %.1f (", gsl_stats_median(percents, 1, count));
        print_percent(worst);
        printf(")");
    }
    printf(" |");
}

void print_summary(rx_arena *arena, rates all) {
    double *percents = RX_NEW(arena, double, all.count);
    printf("\n## The median figure, and the worst in brackets\n");
    print_header(designs, RX_COUNT(designs));
    for (int tests = 0; tests < 2; tests++)
        for (const rate *own = all.items; own < all.items + all.count; own++) {
            const rate *first = all.items;
            while (!same_kind(first->about, own->about))
                first++;
            if (first != own || is_test(own->about) != tests)
                continue;
            printf("| %s of %s |", tests ? "tests" : "intervals", own->about.kind);
            for (size_t design = 0; design < RX_COUNT(designs); design++)
                print_median_and_worst(all, own->about, design, percents);
            printf("\n");
        }
}

size_t print_misses(rates all) {
    size_t count = 0;
    printf("\n");
    for (const rate *own = all.items; own < all.items + all.count; own++)
        if (misses(own)) {
            printf("- %s; %s: the %s %s has %.1f.\n", own->source->name, own->setting->name,
                   own->about.name, is_test(own->about) ? "test" : "interval", percent_of(own));
            count++;
        }
    printf("%zu of %zu figures miss the goal.\n", count, all.count);
    return count;
}
