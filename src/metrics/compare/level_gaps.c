/* The sampling error of the gap between a level and the other rows.
 *
 * Recall, specificity and the AUC are means over the rows of a class: of hits, or of DeLong's
 * placement values. So each row has an influence on the gap, and the influences of a group add up,
 * also where it has rows on both sides. Their squares give the variance. A small level in which all
 * rows agree would show none, so the variance is never taken to be less than what two samples of
 * these sizes would have if there were no gap. */
#include "metrics/level_gaps.h"

#include "base/parallel.h"

enum { SIDES = 2, KINDS = 2 }; /* outside and inside the level; negative and positive */

/* A row as one class against the rest sees it. Rows stand from the highest score down. */
typedef struct {
    double weight;
    uint32_t unit; /* its group, or else itself */
    uint16_t level;
    unsigned positive : 1, is_hit : 1, starts_tie : 1;
} ranked_row;

/* The positive or the negative rows on one side. */
typedef struct {
    double weight, hits;
    double squares; /* of the observations' weights */
    double units;   /* independent rows or groups */
} row_set;

typedef struct {
    row_set sets[SIDES][KINDS];
    double auc[SIDES];
} level_counts;

/* What the classes have added to one gap. */
typedef struct {
    double classes, values[SIDES];
    double row_squares;   /* the variance if groups did not matter */
    double null_variance; /* likewise, and if there were no gap */
    double null_spread;   /* the denominator of Satterthwaite's degrees of freedom */
} gap_sums;

typedef struct {
    rx_arena *scratch;
    const rx_study *study;
    const ranked_row **by_class;
    size_t columns, rows, units;
    rx_level_gap *gaps;
} gap_job;

static const ranked_row *rank_rows(const gap_job *job, const rx_truth *truth,
                                   const rx_scores *scores, const uint16_t *level_of_row,
                                   size_t column) {
    rx_series series = rx_series_of(job->study->outcome, truth, scores, scores->raw, column);
    rx_sorted_scores order = rx_sort_series(job->scratch, series);
    ranked_row *ranked = RX_NEW(job->scratch, ranked_row, order.count);
    for (size_t at = 0; at < order.count; at++) {
        uint32_t row = order.rows[at].row;
        bool positive = order.rows[at].marked;
        bool flagged = scores->predicted[rx_scores_at(scores, 0, row)] == series.positive;
        /* Where there is one order, a row's place in it names the row and keeps accesses close. */
        uint32_t itself = job->columns == 1 ? (uint32_t)at : row;
        ranked[at] = (ranked_row){
            rx_row_weight(truth, row), truth->groups ? truth->groups[row] : itself,
            level_of_row[row],         positive,
            flagged == positive,       at == 0 || order.rows[at].key != order.rows[at - 1].key};
    }
    rx_release_order(order);
    return ranked;
}

/* A frequency weight is that many observations of weight 1, and a sampling weight is one. */
static double squared_weight(const gap_job *job, double weight) {
    return job->study->sampling_weights ? weight * weight : weight;
}

/* Adds the weights of the tie that starts at `first` to `tied`, and returns its end. */
static size_t weigh_tie(const gap_job *job, const ranked_row *rows, size_t first, size_t level,
                        double tied[SIDES][KINDS]) {
    do
        tied[rows[first].level == level][rows[first].positive] += rows[first].weight;
    while (++first < job->rows && !rows[first].starts_tie);
    return first;
}

static level_counts count_level(const gap_job *job, const ranked_row *rows, size_t level) {
    level_counts counts = {0};
    uint8_t *met = job->study->group_count ? RX_NEW(job->scratch, uint8_t, job->units) : NULL;
    for (size_t at = 0; at < job->rows;) {
        double tied[SIDES][KINDS] = {{0}};
        size_t end = weigh_tie(job, rows, at, level, tied);
        for (size_t side = 0; side < SIDES; side++)
            counts.auc[side] += tied[side][0] * (counts.sets[side][1].weight + tied[side][1] / 2);
        for (; at < end; at++) {
            ranked_row row = rows[at];
            unsigned side = row.level == level, bit = 1U << (KINDS * side + row.positive);
            row_set *set = &counts.sets[side][row.positive];
            set->weight += row.weight;
            set->hits += row.weight * row.is_hit;
            set->squares += squared_weight(job, row.weight);
            set->units += met ? !(met[row.unit] & bit) : row.weight;
            if (met)
                met[row.unit] |= (uint8_t)bit;
        }
    }
    for (size_t side = 0; side < SIDES; side++)
        counts.auc[side] =
            rx_divide(counts.auc[side], counts.sets[side][0].weight * counts.sets[side][1].weight);
    rx_release(met);
    return counts;
}

static size_t metric_of_hits(size_t positive) {
    return positive ? RX_GAP_RECALL : RX_GAP_SPECIFICITY;
}

static bool is_on_both_sides(const level_counts *counts, size_t positive) {
    return counts->sets[0][positive].weight > 0 && counts->sets[1][positive].weight > 0;
}

/* Kish's effective number of observations. */
static double effective_rows(const row_set *set) {
    return set->weight * set->weight / set->squares;
}

/* `per_row` is the variance of one observation of the set. A set of one unit gets half a degree of
 * freedom, which leaves no test where that set matters. */
static void add_null_variance(gap_sums *sums, const row_set *set, double per_row) {
    double variance = per_row / effective_rows(set);
    sums->null_variance += variance;
    sums->null_spread += variance * variance / fmax(set->units - 1, 0.5);
}

static void add_shares_of_hits(gap_sums *sums, const level_counts *counts, size_t positive) {
    const row_set *sets[SIDES] = {&counts->sets[0][positive], &counts->sets[1][positive]};
    double common = (sets[0]->hits + sets[1]->hits) / (sets[0]->weight + sets[1]->weight);
    sums->classes++;
    for (size_t side = 0; side < SIDES; side++) {
        sums->values[side] += sets[side]->hits / sets[side]->weight;
        add_null_variance(sums, sets[side], common * (1 - common));
    }
}

/* The variance is Hanley and McNeil's (1982), with their two terms averaged so that it does not
 * matter which class is called positive. */
static void add_aucs(gap_sums *sums, const level_counts *counts) {
    rx_mean mean = {0};
    for (size_t side = 0; side < SIDES; side++)
        rx_mean_add(&mean, counts->auc[side],
                    fmin(counts->sets[side][0].weight, counts->sets[side][1].weight));
    double auc = rx_mean_value(mean), shared = ((1 - auc) / (2 - auc) + auc / (1 + auc)) / 2;
    sums->classes++;
    for (size_t side = 0; side < SIDES; side++) {
        sums->values[side] += counts->auc[side];
        for (size_t kind = 0; kind < KINDS; kind++) {
            double others = effective_rows(&counts->sets[side][!kind]);
            add_null_variance(sums, &counts->sets[side][kind],
                              auc * (1 - auc) * (0.5 + (others - 1) * shared) / others);
        }
    }
}

/* Without groups, `influences` are scaled so that their squares count each copy of a row. */
static void add_influences(const gap_job *job, const ranked_row *rows, size_t level,
                           const level_counts *counts, double (*influences)[RX_GAP_METRICS],
                           gap_sums *sums) {
    const bool has_hits[KINDS] = {is_on_both_sides(counts, 0), is_on_both_sides(counts, 1)};
    double above[SIDES][KINDS] = {{0}}, inverse[SIDES][KINDS];
    for (size_t side = 0; side < SIDES; side++)
        for (size_t kind = 0; kind < KINDS; kind++)
            inverse[side][kind] = 1 / counts->sets[side][kind].weight;
    for (size_t at = 0; at < job->rows;) {
        double tied[SIDES][KINDS] = {{0}};
        for (size_t end = weigh_tie(job, rows, at, level, tied); at < end; at++) {
            ranked_row row = rows[at];
            size_t side = row.level == level, kind = row.positive;
            double higher = (above[side][!kind] + tied[side][!kind] / 2) * inverse[side][!kind];
            double of_hit = row.is_hit - counts->sets[side][kind].hits * inverse[side][kind];
            double of_rank = (kind ? 1 - higher : higher) - counts->auc[side];
            double scale = side ? inverse[side][kind] : -inverse[side][kind];
            of_hit = has_hits[kind] ? scale * of_hit : 0;
            of_rank = has_hits[0] && has_hits[1] ? scale * of_rank : 0;
            double weight = job->study->group_count ? row.weight : sqrt(row.weight);
            influences[row.unit][metric_of_hits(kind)] += weight * of_hit;
            influences[row.unit][RX_GAP_AUC] += weight * of_rank;
            double squared = squared_weight(job, row.weight);
            sums[metric_of_hits(kind)].row_squares += squared * of_hit * of_hit;
            sums[RX_GAP_AUC].row_squares += squared * of_rank * of_rank;
        }
        for (size_t side = 0; side < SIDES; side++)
            for (size_t kind = 0; kind < KINDS; kind++)
                above[side][kind] += tied[side][kind];
    }
}

/* `squares` are those of the units' influences. The floor grows by the design effect, which is how
 * far they exceed those of the rows. */
static rx_level_gap finish_gap(const gap_sums *sums, double squares, double most_df) {
    if (sums->classes == 0)
        return (rx_level_gap){NAN, NAN, NAN, NAN};
    double design_effect = fmax(1, rx_divide(squares, sums->row_squares));
    double variance = fmax(squares, design_effect * sums->null_variance);
    double df = rx_divide(sums->null_variance * sums->null_variance, sums->null_spread);
    return (rx_level_gap){sums->values[1] / sums->classes, sums->values[0] / sums->classes,
                          variance / (sums->classes * sums->classes), fmin(df, most_df)};
}

/* The number of groups on the side that has fewer. */
static double fewer_groups(const gap_job *job, size_t level) {
    bool(*met)[SIDES] = rx_alloc(job->scratch, job->units, sizeof *met);
    double groups[SIDES] = {0};
    for (const ranked_row *row = job->by_class[0]; row < job->by_class[0] + job->rows; row++) {
        size_t side = row->level == level;
        groups[side] += !met[row->unit][side];
        met[row->unit][side] = true;
    }
    rx_release(met);
    return fmin(groups[0], groups[1]);
}

static void test_level(void *context, size_t level, size_t worker) {
    (void)worker;
    const gap_job *job = context;
    double(*influences)[RX_GAP_METRICS] = rx_alloc(job->scratch, job->units, sizeof *influences);
    gap_sums sums[RX_GAP_METRICS] = {{0}};
    for (size_t column = 0; column < job->columns; column++) {
        level_counts counts = count_level(job, job->by_class[column], level);
        for (size_t kind = 0; kind < KINDS; kind++)
            if (is_on_both_sides(&counts, kind))
                add_shares_of_hits(&sums[metric_of_hits(kind)], &counts, kind);
        if (is_on_both_sides(&counts, 0) && is_on_both_sides(&counts, 1))
            add_aucs(&sums[RX_GAP_AUC], &counts);
        if (is_on_both_sides(&counts, 0) || is_on_both_sides(&counts, 1))
            add_influences(job, job->by_class[column], level, &counts, influences, sums);
    }
    double most_df = job->study->group_count ? fewer_groups(job, level) - 1 : INFINITY;
    for (size_t metric = 0; metric < RX_GAP_METRICS; metric++) {
        double squares = 0;
        for (size_t unit = 0; sums[metric].classes > 0 && unit < job->units; unit++)
            squares += influences[unit][metric] * influences[unit][metric];
        job->gaps[level * RX_GAP_METRICS + metric] = finish_gap(&sums[metric], squares, most_df);
    }
    rx_release(influences);
}

rx_level_gap *rx_level_gaps(rx_arena *arena, const rx_study *study, const rx_truth *truth,
                            const rx_scores *scores, const uint16_t *level_of_row,
                            size_t level_count) {
    gap_job job = {.scratch = rx_arena_new(arena),
                   .study = study,
                   .columns = rx_score_columns(study->outcome),
                   .rows = truth->rows,
                   .units = study->group_count ? study->group_count : truth->rows,
                   .gaps = RX_NEW(arena, rx_level_gap, level_count * RX_GAP_METRICS)};
    job.by_class = RX_NEW(job.scratch, const ranked_row *, job.columns);
    for (size_t column = 0; column < job.columns; column++)
        job.by_class[column] = rank_rows(&job, truth, scores, level_of_row, column);
    rx_parallel_for(level_count, test_level, &job);
    rx_arena_free(job.scratch);
    return job.gaps;
}
