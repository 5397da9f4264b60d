/* A most-significant-digit radix sort of doubles. Large inputs are first partitioned by their top
 * 16 bits, and the buckets are then sorted in parallel. */
#include "numeric/radix_sort.h"
#include "base/parallel.h"
#include "numeric/prefetch.h"

#include <math.h>
#include <string.h>

enum {
    FEW_ROWS = 32,       /* left to insertion sort */
    DIGIT_BITS = 11,     /* at most, within a bucket */
    MANY_ROWS = 1 << 17, /* from here on, rows are first partitioned into buckets in parallel */
    BUCKET_BITS = 16,
    BUCKETS = 1 << BUCKET_BITS,
    CHUNKS = 8
};

/* Turns a double's bits into an integer that falls as the double rises, and back. */
static uint64_t flip(uint64_t bits) {
    return bits ^ (((bits >> 63) - 1) >> 1);
}

static uint64_t key_of(double value) {
    uint64_t bits;
    value += 0.0; /* -0 ties with 0 */
    memcpy(&bits, &value, sizeof bits);
    return flip(bits);
}

double rx_sorted_value(rx_sorted_row row) {
    uint64_t bits = flip(row.key);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static rx_sorted_row sorted_row(const rx_sort_input *input, size_t row, double value) {
    return (rx_sorted_row){key_of(value), row & INT32_MAX,
                           input->tags && input->tags[row] == input->marked_tag};
}

static void insertion_sort(rx_sorted_row *rows, size_t count) {
    for (size_t i = 1; i < count; i++) {
        rx_sorted_row row = rows[i];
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
static void radix_sort(rx_sorted_row *rows, rx_sorted_row *spare, size_t count) {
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

    size_t unsorted = 0; /* neighbouring small buckets share one insertion sort */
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
    rx_sort_input input;
    size_t chunk_rows;
    uint32_t *places;    /* [chunk][bucket]: first a count, then where its next row goes */
    rx_sorted_row *rows; /* NULL while counting */
    bucket *buckets;
    size_t largest;
    rx_sorted_row *spare; /* `largest` rows for each worker */
} partition;

static void partition_chunk(void *context, size_t chunk, size_t worker) {
    (void)worker;
    const partition job = *(const partition *)context;
    uint32_t *places = job.places + chunk * BUCKETS;
    size_t end = rx_min(job.input.rows, (chunk + 1) * job.chunk_rows);
    for (size_t row = chunk * job.chunk_rows; row < end; row++) {
        double value = rx_read_in_turn(&job.input.values[row * job.input.step]);
        if (isnan(value))
            continue;
        uint32_t place = places[key_of(value) >> (64 - BUCKET_BITS)]++;
        if (job.rows)
            job.rows[place] = sorted_row(&job.input, row, value);
    }
}

static void sort_bucket(void *context, size_t index, size_t worker) {
    const partition *job = context;
    bucket own = job->buckets[index];
    radix_sort(job->rows + own.first, job->spare + worker * job->largest, own.count);
}

static size_t sort_many(rx_arena *scratch, rx_sort_input input, rx_sorted_row *rows) {
    partition job = {.input = input,
                     .chunk_rows = rx_blocks(input.rows, CHUNKS),
                     .places = RX_NEW(scratch, uint32_t, (size_t)CHUNKS * BUCKETS),
                     .buckets = RX_NEW(scratch, bucket, BUCKETS)};
    rx_parallel_for(CHUNKS, partition_chunk, &job);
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
    rx_parallel_for(CHUNKS, partition_chunk, &job);
    job.spare = RX_NEW(scratch, rx_sorted_row, rx_workers() * job.largest);
    rx_parallel_for(filled, sort_bucket, &job);
    return count;
}

static size_t sort_few(rx_arena *scratch, rx_sort_input input, rx_sorted_row *rows) {
    size_t count = 0;
    for (size_t row = 0; row < input.rows; row++)
        if (!isnan(input.values[row * input.step]))
            rows[count++] = sorted_row(&input, row, input.values[row * input.step]);
    radix_sort(rows, RX_NEW(scratch, rx_sorted_row, count), count);
    return count;
}

size_t rx_radix_sort(rx_arena *arena, rx_sort_input input, rx_sorted_row *rows) {
    rx_arena *scratch = rx_arena_new(arena);
    size_t count = (input.rows < MANY_ROWS ? sort_few : sort_many)(scratch, input, rows);
    rx_arena_free(scratch);
    return count;
}
