#include "metrics/measures/sorted_scores.h"

#include "base/parallel.h"

#include <string.h>

enum {
    FEW_ROWS = 32,       /* left to insertion sort */
    DIGIT_BITS = 11,     /* at most, within a bucket */
    MANY_ROWS = 1 << 17, /* from here on, rows are first dealt into buckets in parallel */
    BUCKET_BITS = 16,
    BUCKETS = 1 << BUCKET_BITS,
    CHUNKS = 8
};

/* Turns a double's bits into an integer that falls as the double rises, and back. */
static uint64_t flip(uint64_t bits) {
    return bits ^ (((bits >> 63) - 1) >> 1);
}

static uint64_t key_of(double score) {
    uint64_t bits;
    score += 0.0; /* -0 ties with 0 */
    memcpy(&bits, &score, sizeof bits);
    return flip(bits);
}

double rx_score_at(const rx_order *order, size_t position) {
    uint64_t bits = flip(order->rows[position].key);
    double score;
    memcpy(&score, &bits, sizeof score);
    return score;
}

static rx_ranked_row ranked(const rx_series *series, size_t row, double score) {
    const rx_label *labels = series->truth->labels;
    return (rx_ranked_row){key_of(score), (uint32_t)row, labels && labels[row] == series->positive};
}

static void insertion_sort(rx_ranked_row *rows, size_t count) {
    for (size_t i = 1; i < count; i++) {
        rx_ranked_row row = rows[i];
        size_t at = i;
        for (; at > 0 && rows[at - 1].key > row.key; at--)
            rows[at] = rows[at - 1];
        rows[at] = row;
    }
}

static int bit_length(uint64_t value) {
    return 64 - __builtin_clzll(value);
}

/* Most significant digit first. The digit spans the keys' own range, so that no pass is spent on
 * bits that all share. */
static void radix_sort(rx_ranked_row *rows, rx_ranked_row *spare, size_t count) {
    if (count <= FEW_ROWS) {
        insertion_sort(rows, count);
        return;
    }
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = rows[i].key < least ? rows[i].key : least;
        most = rows[i].key > most ? rows[i].key : most;
    }
    if (least == most)
        return;
    int bits = bit_length(count) < DIGIT_BITS ? bit_length(count) + 1 : DIGIT_BITS;
    int shift = bit_length(most - least) > bits ? bit_length(most - least) - bits : 0;
    size_t digits = ((most - least) >> shift) + 1;

    uint32_t ends[(1 << DIGIT_BITS) + 1];
    memset(ends, 0, (digits + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        spare[i] = rows[i];
        ends[((rows[i].key - least) >> shift) + 1]++;
    }
    for (size_t digit = 1; digit < digits; digit++)
        ends[digit] += ends[digit - 1];
    for (size_t i = 0; i < count; i++)
        rows[ends[(spare[i].key - least) >> shift]++] = spare[i];

    size_t unsorted = 0; /* neighbouring small runs share one insertion sort */
    for (size_t digit = 0, start = 0; digit < digits; start = ends[digit++])
        if (ends[digit] - start > FEW_ROWS) {
            insertion_sort(rows + unsorted, start - unsorted);
            radix_sort(rows + start, spare, ends[digit] - start);
            unsorted = ends[digit];
        }
    insertion_sort(rows + unsorted, count - unsorted);
}

typedef struct {
    size_t first, count;
} bucket;

typedef struct {
    rx_series series;
    size_t chunk_rows;
    uint32_t *places;    /* [chunk][bucket]: first a count, then where its next row goes */
    rx_ranked_row *rows; /* NULL while counting */
    bucket *buckets;
    size_t largest;
    rx_ranked_row *spare; /* `largest` rows for each worker */
} dealing;

static void deal_chunk(void *context, size_t chunk, size_t worker) {
    (void)worker;
    const dealing job = *(const dealing *)context;
    uint32_t *places = job.places + chunk * BUCKETS;
    size_t end = rx_min(job.series.truth->rows, (chunk + 1) * job.chunk_rows);
    for (size_t row = chunk * job.chunk_rows; row < end; row++) {
        double score = job.series.values[row * job.series.step];
        if (isnan(score))
            continue;
        uint32_t place = places[key_of(score) >> (64 - BUCKET_BITS)]++;
        if (job.rows)
            job.rows[place] = ranked(&job.series, row, score);
    }
}

static void sort_bucket(void *context, size_t index, size_t worker) {
    const dealing *job = context;
    bucket own = job->buckets[index];
    radix_sort(job->rows + own.first, job->spare + worker * job->largest, own.count);
}

static size_t sort_many(rx_arena *scratch, rx_series series, rx_ranked_row *rows) {
    dealing job = {.series = series,
                   .chunk_rows = rx_blocks(series.truth->rows, CHUNKS),
                   .places = RX_NEW(scratch, uint32_t, (size_t)CHUNKS * BUCKETS),
                   .buckets = RX_NEW(scratch, bucket, BUCKETS)};
    rx_parallel_for(CHUNKS, deal_chunk, &job);
    size_t count = 0, filled = 0;
    for (size_t index = 0; index < BUCKETS; index++) {
        size_t first = count;
        for (size_t chunk = 0; chunk < CHUNKS; chunk++) {
            uint32_t *place = &job.places[chunk * BUCKETS + index], own = *place;
            *place = (uint32_t)count;
            count += own;
        }
        if (count > first)
            job.buckets[filled++] = (bucket){first, count - first};
        job.largest = rx_max(job.largest, count - first);
    }
    job.rows = rows;
    rx_parallel_for(CHUNKS, deal_chunk, &job);
    job.spare = RX_NEW(scratch, rx_ranked_row, rx_workers() * job.largest);
    rx_parallel_for(filled, sort_bucket, &job);
    return count;
}

static size_t sort_few(rx_arena *scratch, rx_series series, rx_ranked_row *rows) {
    size_t count = 0;
    for (size_t row = 0; row < series.truth->rows; row++)
        if (!isnan(series.values[row * series.step]))
            rows[count++] = ranked(&series, row, series.values[row * series.step]);
    radix_sort(rows, RX_NEW(scratch, rx_ranked_row, count), count);
    return count;
}

rx_order rx_sort_series(rx_arena *arena, rx_series series) {
    size_t rows = series.truth->rows;
    rx_order order = {.rows = RX_NEW(arena, rx_ranked_row, rows)};
    rx_arena *scratch = rx_arena_new(arena);
    order.count = (rows < MANY_ROWS ? sort_few : sort_many)(scratch, series, order.rows);
    rx_arena_free(scratch);
    return rx_reweighted(order, series.truth->weights);
}

rx_order rx_reweighted(rx_order order, const double *weights) {
    order.weights = weights;
    rx_tie tie = {0};
    if (weights) { /* summed as every walk will sum them, so that rates end at exactly 1 */
        while (rx_next_tie(&order, &tie))
            continue;
    } else {
        size_t positives = 0;
        for (size_t at = 0; at < order.count; at++)
            positives += order.rows[at].positive;
        tie = (rx_tie){.tp = (double)positives, .fp = (double)(order.count - positives)};
    }
    order.positives = tie.tp;
    order.negatives = tie.fp;
    return order;
}

void rx_quantiles(const rx_order *order, rx_series series, size_t parts, double *cuts) {
    double total = order->positives + order->negatives, below = 0;
    size_t at = order->count;
    for (size_t part = 1; part < parts; part++) {
        double wanted = total * (double)part / (double)parts;
        if (order->weights) {
            /* A share that is reached but for rounding counts as reached. */
            while (at > 0 && below < wanted * (1 - 1e-12))
                below += order->weights[order->rows[--at].row];
        } else {
            at = order->count - (size_t)ceil(wanted);
        }
        cuts[part - 1] = at < order->count ? series.values[order->rows[at].row * series.step] : NAN;
    }
}
