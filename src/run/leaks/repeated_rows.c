/* Looks for held-out rows that have an exact twin among their training rows.
 *
 * Only a sample of the held-out rows, the probes, is looked up. Every row of the data is hashed
 * column by column, and is dropped as soon as its hash so far is that of no probe, so most rows
 * cost one or two cells. A sparse cell is a whole row of entries, so its outline is tried first.
 * Rows with the same 64-bit hash count as equal. */
#include "base/dictionary.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/text.h"
#include "run/leaks/leaks.h"

enum { MOST_PROBES = 4096, MOST_JUDGED = 200, FILTER_BITS = 20, BLOCK = 2048 };

static const double NOTABLE_SHARE = 0.05;
/* A twin is no chance where all the rows together are expected to hold fewer twins than this. */
static const double FEW_EXPECTED = 0.02;

typedef struct {
    const rx_leak_search *search;
    const rx_sparse *sparse; /* NULL if no feature is sparse */
    uint64_t *filter;        /* one bit for each probe's hash at each checkpoint */
    rx_dictionary *patterns; /* the probes' distinct hashes */
    uint32_t *keys;          /* by row: the number of its pattern from 1, or 0 */
} twin_search;

/* The filter is asked after 1, 2, 4, ... columns, so that it stays sparse however many there are.
 */
static bool is_checkpoint(size_t column) {
    return (column & (column + 1)) == 0;
}

static size_t filter_bit(uint64_t hash) {
    return (size_t)(hash >> (64 - FILTER_BITS));
}

static void add_to_filter(uint64_t *filter, uint64_t hash) {
    filter[filter_bit(hash) / 64] |= UINT64_C(1) << filter_bit(hash) % 64;
}

static bool passes_filter(const uint64_t *filter, uint64_t hash) {
    return filter[filter_bit(hash) / 64] >> filter_bit(hash) % 64 & 1;
}

static const rx_sparse *sparse_feature(const rx_leak_search *search) {
    for (size_t i = 0; i < search->feature_count; i++)
        if (search->features[i]->kind == RX_COLUMN_SPARSE)
            return &search->features[i]->sparse;
    return NULL;
}

/* A hash of the number of a row's entries and of its last index. */
static uint64_t outline(const rx_sparse *matrix, size_t row) {
    size_t end = matrix->starts[row + 1], count = end - matrix->starts[row];
    return rx_hash(&count, sizeof count, count ? matrix->indices[end - 1] : 0);
}

static void match_block(void *context, size_t block, size_t worker) {
    (void)worker;
    const twin_search *twins = context;
    uint32_t rows[BLOCK] = {0};
    uint64_t hashes[BLOCK] = {0};
    size_t count = 0, end = rx_min(twins->search->dataset->rows, (block + 1) * BLOCK);
    for (size_t row = block * BLOCK; row < end; row++) {
        rows[count] = (uint32_t)row;
        count += !twins->sparse || passes_filter(twins->filter, outline(twins->sparse, row));
    }
    for (size_t column = 0; count && column <= twins->search->feature_count; column++) {
        rx_hash_cells(twins->search, column, rows, count, hashes);
        if (!is_checkpoint(column))
            continue;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            rows[kept] = rows[i];
            hashes[kept] = hashes[i];
            kept += passes_filter(twins->filter, hashes[i]);
        }
        count = kept;
    }
    for (size_t i = 0; i < count; i++) {
        size_t found = rx_dictionary_find(twins->patterns, (char *)&hashes[i], sizeof *hashes);
        if (found != RX_NONE)
            twins->keys[rows[i]] = (uint32_t)found + 1;
    }
}

static twin_search match_probes(const rx_leak_search *search, rx_rows probes) {
    rx_arena *arena = search->scratch;
    twin_search twins = {search, sparse_feature(search),
                         RX_NEW(arena, uint64_t, (1U << FILTER_BITS) / 64),
                         rx_dictionary_new(arena), RX_NEW(arena, uint32_t, search->dataset->rows)};
    uint64_t *hashes = RX_NEW(arena, uint64_t, probes.count);
    for (size_t column = 0; column <= search->feature_count; column++) {
        rx_hash_cells(search, column, probes.index, probes.count, hashes);
        for (size_t i = 0; is_checkpoint(column) && i < probes.count; i++)
            add_to_filter(twins.filter, hashes[i]);
    }
    for (size_t i = 0; twins.sparse && i < probes.count; i++)
        add_to_filter(twins.filter, outline(twins.sparse, probes.index[i]));
    for (size_t i = 0; i < probes.count; i++)
        rx_dictionary_add(twins.patterns, (char *)&hashes[i], sizeof *hashes);
    rx_parallel_for(rx_blocks(search->dataset->rows, BLOCK), match_block, &twins);
    return twins;
}

/* One row at random from each of `most` equal stretches of the rows, or of the held-out rows alone.
 * A fixed step could fall in with a period of the file. */
static rx_rows sample_rows(rx_arena *arena, rx_split_map map, bool held_out_only, size_t most) {
    size_t total = held_out_only ? map.held_out : map.rows, count = rx_min(total, most);
    gsl_rng *random = rx_random_new(arena, rx_random_key(0, "twins", held_out_only, 0));
    uint32_t *rows = RX_NEW(arena, uint32_t, count);
    for (size_t i = 0, row = 0, passed = 0; i < count; i++) {
        size_t first = i * total / count, end = (i + 1) * total / count;
        for (size_t wanted = first + gsl_rng_uniform_int(random, end - first); passed <= wanted;
             row++)
            passed += !held_out_only || map.folds[row];
        rows[i] = (uint32_t)(row - 1);
    }
    return (rx_rows){.index = rows, .count = count};
}

/* Copies would make their own cells look common, so chance is judged on distinct rows. */
static rx_rows distinct_rows(const rx_leak_search *search, rx_rows rows) {
    uint64_t *hashes = RX_NEW(search->scratch, uint64_t, rows.count);
    for (size_t column = 0; column <= search->feature_count; column++)
        rx_hash_cells(search, column, rows.index, rows.count, hashes);
    rx_dictionary *known = rx_dictionary_new(search->scratch);
    uint32_t *kept = RX_NEW(search->scratch, uint32_t, rows.count);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (rx_dictionary_add(known, (char *)&hashes[i], sizeof *hashes) == count)
            kept[count++] = rows.index[i];
    return (rx_rows){.index = kept, .count = count};
}

/* The share of the `twinned` rows whose twin is no chance. The commonest row is passed over, since
 * many files have one, such as all zeros, that stands for "nothing measured". */
static double share_beyond_chance(const twin_search *twins, rx_split_map map, rx_rows twinned) {
    const rx_leak_search *search = twins->search;
    size_t *copies = RX_NEW(search->scratch, size_t, MOST_PROBES + 1), commonest = 0;
    for (size_t i = 0; i < twinned.count; i++) {
        size_t key = twins->keys[twinned.index[i]];
        commonest = ++copies[key] > copies[commonest] ? key : commonest;
    }
    rx_rows distinct =
        distinct_rows(search, sample_rows(search->scratch, map, false, RX_MOST_OTHER_ROWS));
    size_t judged = rx_min(twinned.count, MOST_JUDGED), beyond = 0;
    double negligible = FEW_EXPECTED / (double)search->dataset->own_rows;
    for (size_t i = 0; i < judged; i++) {
        size_t row = twinned.index[i * twinned.count / judged], count = 0;
        if (twins->keys[row] == commonest)
            continue;
        uint32_t others[RX_MOST_OTHER_ROWS];
        for (size_t k = 0; k < distinct.count; k++)
            if (twins->keys[distinct.index[k]] != twins->keys[row])
                others[count++] = distinct.index[k];
        beyond += rx_chance_of_twin(search, row, (rx_rows){.index = others, .count = count},
                                    negligible) < negligible;
    }
    return (double)beyond / (double)judged;
}

static const char *remedy(rx_validation_method method) {
    if (method == RX_VALIDATE_FILE)
        return "remove those rows from one of the two files";
    if (method == RX_VALIDATE_KFOLD || method == RX_VALIDATE_HOLDOUT)
        return "if they are copies, as after oversampling, remove them, and if they are one "
               "subject's rows, name its column as 'validation.group'";
    return "remove the copies from the file, undoing any oversampling";
}

void rx_find_repeated_rows(const rx_leak_search *search) {
    if (!search->feature_count)
        return;
    rx_arena *arena = search->scratch;
    rx_split_map map = rx_map_splits(search);
    rx_rows probes = sample_rows(arena, map, true, MOST_PROBES);
    twin_search twins = match_probes(search, probes);
    const bool *seen = rx_seen_in_training(arena, map, twins.keys, MOST_PROBES);
    uint32_t *twinned = RX_NEW(arena, uint32_t, probes.count);
    size_t count = 0;
    for (size_t i = 0; i < probes.count; i++)
        if (seen[probes.index[i]])
            twinned[count++] = probes.index[i];
    double share = (double)count / (double)probes.count;
    if (share <= NOTABLE_SHARE)
        return;
    double beyond = share_beyond_chance(&twins, map, (rx_rows){.index = twinned, .count = count});
    if (beyond > 0.5 || beyond * share > NOTABLE_SHARE)
        rx_findings_add(search->findings, RX_FINDING_REPEATED_ROWS, NULL, NULL,
                        "%s%.0f%% of the held-out rows have an exact twin, in the features and the "
                        "target, among their training rows, which is more than chance explains; %s",
                        probes.count < map.held_out ? "about " : "", 100 * share,
                        remedy(search->results->experiment->validation.method));
}
