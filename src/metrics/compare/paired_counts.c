/* Paired tests of the metrics of counts: McNemar's test, the bootstrap and the jackknife. */
#include "metrics/compare/paired.h"

#include <gsl/gsl_math.h>
#include <gsl/gsl_sf_gamma.h>

/* Summed term by term: GSL's distribution function counts in an int, and its continued fraction
 * gives up near the middle of millions of trials. */
double rx_sign_test(double fewer, double trials) {
    if (2 * fewer + 1 >= trials)
        return 1;
    double log_term = gsl_sf_lngamma(trials + 1) - gsl_sf_lngamma(fewer + 1) -
                      gsl_sf_lngamma(trials - fewer + 1) - trials * M_LN2;
    if (trials > 1e9) /* where the logarithms lose more digits than the normal curve does */
        return rx_two_sided_p((trials - 2 * fewer - 1) / sqrt(trials), INFINITY);
    double sum = 0, term = 1;
    for (size_t k = (size_t)fewer; term > 1e-17 * sum; k--) {
        sum += term;
        term *= (double)k / (trials - (double)k + 1);
    }
    return fmin(1, 2 * sum * exp(log_term));
}

static rx_crosstab tabulate_pair(rx_arena *arena, const rx_pairing *pairing,
                                 const rx_comparison *pair) {
    return rx_cross_tabulate(arena, &pairing->models[pair->a].scored,
                             pairing->models[pair->b].scored.scores, 0);
}

static void mcnemar(void *context, size_t index, size_t worker) {
    (void)worker;
    const rx_pairing *pairing = context;
    rx_comparison *pair = &pairing->pairs[index];
    rx_crosstab table = tabulate_pair(pairing->scratch, pairing, pair);
    double a_alone = 0, b_alone = 0, rows = 0;
    for (const rx_crosstab_cell *cell = table.cells; cell < table.cells + table.count; cell++) {
        rows += cell->weight;
        a_alone += cell->weight * (cell->predicted == cell->actual && cell->layer != cell->actual);
        b_alone += cell->weight * (cell->predicted != cell->actual && cell->layer == cell->actual);
    }
    rx_release(table.cells);
    pair->statistic = fmin(a_alone, b_alone);
    pair->p_value = rx_sign_test(pair->statistic, a_alone + b_alone);

    /* Bonett and Price (2012): Wald's interval, with one more row for each model alone. */
    double a = (a_alone + 1) / (rows + 2), b = (b_alone + 1) / (rows + 2);
    rx_sampling_error sampling = {(a + b - (a - b) * (a - b)) / (rows + 2), INFINITY, 0};
    rx_estimate limits =
        rx_within(rx_symmetric_interval(a - b, sampling, pairing->study->confidence), -1, 1);
    pair->low = limits.low;
    pair->high = limits.high;
}

void rx_test_mcnemar(const rx_pairing *pairing) {
    rx_parallel_for(pairing->pair_count, mcnemar, (void *)pairing);
}

static double drawn_value(const rx_pairing *pairing, const rx_bootstrap *bootstrap,
                          rx_confusion *confusion, bool of_second) {
    rx_confusion_fill(confusion, &bootstrap->drawn, of_second);
    rx_ratio ratio = rx_count_ratio(pairing->metric, pairing->study->outcome, confusion, RX_NONE,
                                    pairing->study->beta);
    return ratio.top / ratio.bottom;
}

static uint64_t key_of(const rx_pairing *pairing) {
    return rx_random_key(pairing->study->seed, "paired bootstrap", 0, 0);
}

/* The p-value is twice the share of resamples on the far side of 0. Holm's adjustment needs smaller
 * p-values than the resamples can measure, so where few lie there the normal curve continues the
 * tail. */
static void conclude_by_resamples(rx_comparison *pair, double *differences, size_t draws,
                                  double confidence) {
    enum { MEASURABLE = 10 };
    double defined = 0, beyond = 0;
    for (size_t i = 0; i < draws; i++) {
        defined += !isnan(differences[i]);
        beyond += pair->difference > 0 ? differences[i] <= 0 : differences[i] >= 0;
    }
    double sd = rx_summarise(differences, draws).sd;
    rx_finish_t_test(pair, (rx_sampling_error){sd * sd, INFINITY, 0}, confidence);
    double counted = pair->difference == 0 ? 1 : 2 * (beyond + 1) / (defined + 1);
    if (beyond < MEASURABLE)
        counted = fmin(counted, fmax(pair->p_value, 2 * beyond / (defined + 1)));
    pair->p_value = fmin(1, counted);
    rx_estimate limits = rx_percentile_interval(differences, draws, confidence);
    pair->low = limits.low;
    pair->high = limits.high;
}

static void bootstrap_rows(void *context, size_t index, size_t worker) {
    (void)worker;
    const rx_pairing *pairing = context;
    rx_comparison *pair = &pairing->pairs[index];
    rx_arena *arena = rx_arena_new(pairing->scratch);
    rx_crosstab table = tabulate_pair(arena, pairing, pair);
    rx_confusion confusion = rx_confusion_new(arena, pairing->study->outcome->classes);
    rx_bootstrap bootstrap = confusion.classes == 2 && !pairing->study->classic_intervals
                                 ? rx_bayesian_bootstrap_new(arena, table, key_of(pairing))
                                 : rx_bootstrap_new(arena, table, key_of(pairing));
    size_t draws = rx_bootstrap_size(table.count, confusion.classes, pairing->pair_count);
    double *differences = RX_NEW(arena, double, draws), discordant = 0;
    for (size_t i = 0; i < table.count; i++)
        discordant += table.cells[i].weight * (table.cells[i].predicted != table.cells[i].layer);
    for (size_t draw = 0; discordant > 0 && draw < draws; draw++) {
        rx_bootstrap_draw(&bootstrap);
        differences[draw] = drawn_value(pairing, &bootstrap, &confusion, false) -
                            drawn_value(pairing, &bootstrap, &confusion, true);
    }
    conclude_by_resamples(pair, differences, draws, pairing->study->confidence);
    rx_arena_free(arena);
}

typedef struct {
    const rx_pairing *pairing;
    rx_bootstrap *bootstraps; /* by model; all draw the same groups */
    size_t draws;
    double *values; /* [model][draw] */
} group_draws;

static void draw_groups(void *context, size_t model, size_t worker) {
    (void)worker;
    const group_draws *job = context;
    rx_confusion confusion =
        rx_confusion_new(job->pairing->scratch, job->pairing->study->outcome->classes);
    for (size_t draw = 0; draw < job->draws; draw++) {
        rx_bootstrap_draw(&job->bootstraps[model]);
        job->values[model * job->draws + draw] =
            drawn_value(job->pairing, &job->bootstraps[model], &confusion, false);
    }
}

/* Groups are often too few for percentiles, so the resamples give a t test its standard error. */
static void bootstrap_groups(const rx_pairing *pairing) {
    rx_arena *arena = pairing->scratch;
    const rx_study *study = pairing->study;
    group_draws job = {pairing, RX_NEW(arena, rx_bootstrap, pairing->model_count), SIZE_MAX, NULL};
    for (size_t i = 0; i < pairing->model_count; i++) {
        rx_crosstab table =
            rx_cross_tabulate(arena, &pairing->models[i].scored, NULL, study->group_count);
        job.bootstraps[i] = rx_bootstrap_new(arena, table, key_of(pairing));
        job.draws = rx_min(job.draws, rx_bootstrap_size(table.count, study->outcome->classes, 1));
    }
    job.values = RX_NEW(arena, double, pairing->model_count *job.draws);
    rx_parallel_for(pairing->model_count, draw_groups, &job);

    double groups = job.bootstraps->units, *differences = RX_NEW(arena, double, job.draws);
    for (size_t i = 0; i < pairing->pair_count; i++) {
        rx_comparison *pair = &pairing->pairs[i];
        for (size_t draw = 0; draw < job.draws; draw++)
            differences[draw] =
                job.values[pair->a * job.draws + draw] - job.values[pair->b * job.draws + draw];
        double sd = rx_summarise(differences, job.draws).sd;
        rx_sampling_error sampling = {sd * sd * rx_divide(groups, groups - 1), groups - 1, 0};
        rx_finish_t_test(pair, sampling, study->confidence);
    }
}

/* Gives the model's value without each of the `*clusters`, which are the same for all models. */
static const double *jackknife_values(const rx_pairing *pairing, size_t model, size_t *clusters) {
    const rx_study *study = pairing->study;
    rx_arena *arena = pairing->scratch;
    rx_crosstab table =
        rx_cross_tabulate(arena, &pairing->models[model].scored, NULL, study->group_count);
    rx_jackknife jackknife = rx_jackknife_new(arena, table, study->outcome->classes);
    *clusters = jackknife.clusters;
    double *values = RX_NEW(arena, double, *clusters);
    for (size_t cluster = 0; cluster < *clusters; cluster++) {
        rx_jackknife_next(&jackknife);
        rx_ratio ratio =
            rx_count_ratio(pairing->metric, study->outcome, &jackknife.rest, RX_NONE, study->beta);
        values[cluster] = ratio.top / ratio.bottom;
    }
    return values;
}

static void jackknife_groups(const rx_pairing *pairing) {
    const double **values = RX_NEW(pairing->scratch, const double *, pairing->model_count);
    size_t clusters = 0;
    for (size_t model = 0; model < pairing->model_count; model++)
        values[model] = jackknife_values(pairing, model, &clusters);
    double *differences = RX_NEW(pairing->scratch, double, clusters);
    for (size_t i = 0; i < pairing->pair_count; i++) {
        rx_comparison *pair = &pairing->pairs[i];
        for (size_t cluster = 0; cluster < clusters; cluster++)
            differences[cluster] = values[pair->a][cluster] - values[pair->b][cluster];
        pair->test = "jackknife";
        rx_finish_t_test(pair, rx_jackknife_error(pair->difference, differences, clusters),
                         pairing->study->confidence);
    }
}

void rx_test_bootstrap(const rx_pairing *pairing) {
    if (!pairing->study->group_count)
        rx_parallel_for(pairing->pair_count, bootstrap_rows, (void *)pairing);
    else if (pairing->study->classic_intervals)
        bootstrap_groups(pairing);
    else
        jackknife_groups(pairing);
}
