/* The bootstrap. It draws the counts of cells and not rows, so its cost does not grow with the
 * rows. */
#include "base/parallel.h"
#include "metrics/uncertainty/uncertainty.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

size_t rx_bootstrap_size(size_t cells, size_t classes, size_t tables) {
    enum { FEWEST = 399, MOST = 1999, WORK = 1000000, WORK_PER_CLASS = 4 };
    size_t affordable = WORK / ((cells + WORK_PER_CLASS * classes) * tables);
    return rx_min(MOST, rx_max(FEWEST, affordable));
}

static bool starts_cluster(const rx_crosstab *table, size_t cell) {
    return cell == 0 || table->cells[cell].layer != table->cells[cell - 1].layer;
}

size_t rx_clusters_of(const rx_crosstab *table) {
    size_t clusters = 0;
    for (size_t i = 0; i < table->count; i++)
        clusters += starts_cluster(table, i);
    return clusters;
}

rx_bootstrap rx_bootstrap_new(rx_arena *arena, rx_crosstab source, uint64_t key) {
    rx_bootstrap bootstrap = {source, source, rx_random_new(arena, key), 0, NULL, false};
    bootstrap.drawn.cells = rx_copy(arena, source.cells, source.count, sizeof(rx_crosstab_cell));
    for (size_t i = 0; i < source.count; i++)
        bootstrap.units += source.by_group ? starts_cluster(&source, i) : source.cells[i].weight;
    if (source.by_group)
        bootstrap.times_drawn = RX_NEW(arena, uint32_t, (size_t)bootstrap.units);
    return bootstrap;
}

/* Rubin's (1981) Bayesian bootstrap, with Jeffreys' prior: half a row in each cell. A class that a
 * model never predicts gets none, so a constant model stays constant. */
rx_bootstrap rx_bayesian_bootstrap_new(rx_arena *arena, rx_crosstab source, uint64_t key) {
    double weights[2][2][2] = {{{0}}}, rows = 0;
    bool has_layer[2] = {false}, has_actual[2] = {false}, has_predicted[2] = {false};
    for (const rx_crosstab_cell *cell = source.cells; cell < source.cells + source.count; cell++) {
        rows += weights[cell->layer][cell->actual][cell->predicted] = cell->weight;
        has_layer[cell->layer] = has_actual[cell->actual] = has_predicted[cell->predicted] = true;
    }
    rx_crosstab filled = {0};
    for (rx_label layer = 0; layer < 2; layer++)
        for (rx_label actual = 0; actual < 2; actual++)
            for (rx_label predicted = 0; predicted < 2; predicted++)
                if (has_layer[layer] && has_actual[actual] && has_predicted[predicted])
                    *RX_PUSH(arena, filled.cells, filled.count) = (rx_crosstab_cell){
                        actual, predicted, layer, weights[layer][actual][predicted] + 0.5};
    rx_bootstrap bootstrap = rx_bootstrap_new(arena, filled, key);
    bootstrap.units = rows;
    bootstrap.bayesian = true;
    return bootstrap;
}

/* Shares the rows out by a draw from the Dirichlet distribution. */
static void draw_shares(rx_bootstrap *bootstrap) {
    rx_crosstab_cell *drawn = bootstrap->drawn.cells;
    double sum = 0;
    for (size_t i = 0; i < bootstrap->source.count; i++)
        sum += drawn[i].weight =
            gsl_ran_gamma(bootstrap->random, bootstrap->source.cells[i].weight, 1);
    for (size_t i = 0; i < bootstrap->source.count; i++)
        drawn[i].weight *= bootstrap->units / sum;
}

static double binomial(gsl_rng *random, double chance, double trials) {
    if (chance >= 1 || trials == 0)
        return trials;
    if (trials <= 1e9) /* GSL counts in an int */
        return gsl_ran_binomial(random, chance, (unsigned)trials);
    double mean = trials * chance;
    double drawn = mean + gsl_ran_gaussian_ziggurat(random, sqrt(mean * (1 - chance)));
    return fmin(trials, fmax(0, round(drawn)));
}

/* Draws from the multinomial distribution, as one binomial after another. */
static void draw_rows(rx_bootstrap *bootstrap) {
    double to_draw = bootstrap->units, to_draw_from = bootstrap->units;
    for (size_t i = 0; i < bootstrap->source.count; i++) {
        double weight = bootstrap->source.cells[i].weight;
        double drawn = binomial(bootstrap->random, weight / to_draw_from, to_draw);
        bootstrap->drawn.cells[i].weight = drawn;
        to_draw -= drawn;
        to_draw_from -= weight;
    }
}

static void draw_clusters(rx_bootstrap *bootstrap) {
    size_t clusters = (size_t)bootstrap->units;
    memset(bootstrap->times_drawn, 0, clusters * sizeof *bootstrap->times_drawn);
    for (size_t i = 0; i < clusters; i++)
        bootstrap->times_drawn[(size_t)(gsl_rng_uniform(bootstrap->random) * bootstrap->units)]++;
    for (size_t i = 0, begun = 0; i < bootstrap->source.count; i++) {
        begun += starts_cluster(&bootstrap->source, i);
        bootstrap->drawn.cells[i].weight =
            bootstrap->source.cells[i].weight * bootstrap->times_drawn[begun - 1];
    }
}

void rx_bootstrap_draw(rx_bootstrap *bootstrap) {
    if (bootstrap->bayesian)
        draw_shares(bootstrap);
    else if (bootstrap->source.by_group)
        draw_clusters(bootstrap);
    else
        draw_rows(bootstrap);
}

rx_estimate rx_percentile_interval(double *replicates, size_t count, double confidence) {
    size_t defined = 0;
    for (size_t i = 0; i < count; i++) {
        double replicate = replicates[i];
        replicates[i] = NAN;
        if (!isnan(replicate))
            replicates[defined++] = replicate;
    }
    if (defined < 2 || isnan(confidence))
        return rx_point_estimate(NAN);
    size_t rank = (size_t)((double)(defined + 1) * (1 - confidence) / 2 + 1e-9);
    size_t beyond = rx_max(rank, 1) - 1;
    double low = gsl_stats_select(replicates, 1, defined, beyond);
    return (rx_estimate){NAN, low, gsl_stats_select(replicates, 1, defined, defined - 1 - beyond)};
}
