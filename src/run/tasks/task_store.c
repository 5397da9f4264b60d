/* Writes a task's result field by field, and reads it back. */
#include "run/tasks/task_store.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/system/blas_library.h"
#include "base/system/build_id.h"
#include "model/saved.h"
#include "numeric/elementwise.h"

#include <errno.h>
#include <gsl/gsl_version.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static uint64_t hash_text(const char *text, uint64_t seed) {
    return rx_hash(text, strlen(text), seed);
}

/* The fields of an origin, between tabs, and what it means when one differs. */
static const struct {
    const char *cause, *remedy; /* with a remedy, both values are shown */
} origin_fields[] = {{"from data that has changed since", NULL},
                     {"by another build of runexp or GSL", NULL},
                     {"with another kernel", "set one RUNEXP_KERNEL everywhere"},
                     {"with another BLAS", "use one version and OPENBLAS_CORETYPE everywhere"}};

rx_task_store rx_task_store_open(rx_arena *arena, const char *folder, const rx_plan *plan) {
    rx_arena *scratch = rx_arena_new(arena);
    uint64_t experiment = hash_text(rx_experiment_yaml(scratch, plan->experiment, NULL), 0);
    uint64_t data = 0;
    for (size_t i = 0; i < plan->experiment->model_count; i++)
        if (plan->experiment->models[i].options.saved)
            data = hash_text(rx_predictor_save(scratch, plan->experiment->models[i].options.saved),
                             data);
    rx_arena_free(scratch);
    uint64_t build = hash_text(PACKAGE_VERSION, hash_text(gsl_version, rx_build_id()));
    for (size_t i = 0; i < plan->dataset->source_count; i++)
        data = rx_random_key(data, "data", plan->dataset->sources[i].checksum,
                             plan->dataset->sources[i].bytes);
    const char *origin = rx_format(arena, "%016" PRIx64 "\t%016" PRIx64 "\t%s\t%s", data, build,
                                   rx_kernel_name(), rx_blas_description());
    return (rx_task_store){folder, plan, hash_text(origin, experiment), origin,
                           rx_format(arena, "%s/.%016" PRIx64 ".origins", folder, experiment)};
}

void rx_task_store_note_origin(rx_task_store store) {
    FILE *file = fopen(store.origins_path, "ae");
    if (file) {
        fprintf(file, "%s\n", store.origin);
        fclose(file);
    }
}

static const char *first_difference(rx_arena *arena, char *theirs, char *ours) {
    for (size_t i = 0; i < RX_COUNT(origin_fields) && theirs; i++) {
        const char *there = strsep(&theirs, "\t"), *here = strsep(&ours, "\t");
        if (strcmp(there, here) == 0)
            continue;
        if (!origin_fields[i].remedy)
            return rx_format(arena, "they were made %s", origin_fields[i].cause);
        return rx_format(arena, "they were made %s (%s there, %s here); %s", origin_fields[i].cause,
                         rx_printable(arena, there), here, origin_fields[i].remedy);
    }
    return NULL;
}

const char *rx_task_store_mismatch(rx_arena *arena, rx_task_store store) {
    rx_text origins;
    rx_error unused;
    if (rx_read_file(arena, store.origins_path, SIZE_MAX, &origins, &unused) != RX_OK)
        return NULL;
    for (char *rest = origins.chars, *line; (line = strsep(&rest, "\n")) && rest;)
        if (strcmp(line, store.origin) != 0)
            return first_difference(arena, line, rx_strdup(arena, store.origin));
    return NULL;
}

/* A stored task is written a block at a time, so that it is never in memory twice. It ends in a
 * checksum, for which each block is hashed with the hash of those before it as the seed. */
enum { BLOCK = 1 << 16 };

typedef struct {
    FILE *file;
    uint64_t checksum;
    size_t filled;
    char block[BLOCK];
} block_writer;

static void write_block(block_writer *out) {
    out->checksum = rx_hash(out->block, out->filled, out->checksum);
    fwrite(out->block, 1, out->filled, out->file);
    out->filled = 0;
}

static void write_bytes(block_writer *out, const char *bytes, size_t size) {
    for (size_t part; size > 0; bytes += part, size -= part) {
        if (out->filled == BLOCK)
            write_block(out);
        part = rx_min(size, BLOCK - out->filled);
        memcpy(out->block + out->filled, bytes, part);
        out->filled += part;
    }
}

static uint64_t checksum_of(rx_text stored, uint64_t seed) {
    for (size_t at = 0; at < stored.length; at += BLOCK)
        seed = rx_hash(stored.chars + at, rx_min(BLOCK, stored.length - at), seed);
    return seed;
}

/* The pass_ functions write a field if `out` is set and read it otherwise, so that the two cannot
 * disagree. Numbers keep the machine's byte order, since only the same build reads them. */
typedef struct {
    rx_arena *arena;
    block_writer *out;    /* when writing */
    const char *at, *end; /* when reading */
    bool damaged;
} archive;

static void pass_bytes(archive *file, void *bytes, size_t size) {
    if (file->out) {
        write_bytes(file->out, bytes, size);
    } else if (size > (size_t)(file->end - file->at)) {
        file->damaged = true;
        memset(bytes, 0, size);
    } else {
        memcpy(bytes, file->at, size);
        file->at += size;
    }
}

/* For a number, a flag or an array of fixed size. */
#define PASS(file, field) pass_bytes(file, &(field), sizeof(field))

/* Passes the length of a list, and when reading allocates its items, which the caller passes. */
#define PASS_LENGTH(file, items, count)                                                            \
    (PASS(file, count),                                                                            \
     (items) = (file)->out ? (items) : rx_alloc((file)->arena, count, sizeof *(items)))

/* Returns the array: the same one when writing, a new one when reading. NULL stays NULL. */
static const void *pass_array(archive *file, const void *items, size_t count, size_t size) {
    bool present = items != NULL;
    PASS(file, present);
    if (!present)
        return NULL;
    void *array = file->out ? (void *)items : rx_alloc(file->arena, count, size);
    pass_bytes(file, array, count * size);
    return array;
}

static void pass_text(archive *file, const char **text) {
    size_t size = *text ? strlen(*text) + 1 : 0;
    PASS(file, size);
    *text = pass_array(file, *text, size, 1);
}

static void pass_numbers(archive *file, rx_numbers *numbers) {
    PASS(file, numbers->count);
    numbers->values = pass_array(file, numbers->values, numbers->count, sizeof(double));
}

static void pass_doubles(archive *file, double *const *fields) {
    for (; *fields; fields++)
        PASS(file, **fields);
}
#define PASS_DOUBLES(file, ...) pass_doubles(file, (double *const[]){__VA_ARGS__, NULL})

static void pass_training(archive *file, rx_training *training) {
    PASS_DOUBLES(file, &training->rows, &training->objective, &training->threshold);
    pass_text(file, &training->solver);
    PASS(file, training->iterations);
    PASS(file, training->converged);

    PASS(file, training->candidate.values);
    PASS_LENGTH(file, training->tuning, training->tuning_count);
    for (size_t i = 0; i < training->tuning_count; i++) {
        PASS(file, training->tuning[i].candidate.values);
        PASS(file, training->tuning[i].value);
    }
}

static void pass_findings(archive *file, rx_findings *findings) {
    PASS_LENGTH(file, findings->items, findings->count);
    for (size_t i = 0; i < findings->count; i++) {
        PASS(file, findings->items[i].code);
        pass_text(file, &findings->items[i].model);
        pass_text(file, &findings->items[i].column);
        pass_text(file, &findings->items[i].message);
    }
}

static void pass_scores(archive *file, rx_scores *scores) {
    bool raw_is_log_odds = scores->log_odds == scores->raw;
    PASS(file, raw_is_log_odds);
    PASS(file, scores->rows);
    PASS(file, scores->width);
    PASS(file, scores->constant);
    PASS(file, scores->stated);
    PASS(file, scores->negated);
    PASS(file, scores->flags_below);
    size_t count = scores->width * rx_scores_stored(scores);
    scores->raw = pass_array(file, scores->raw, count, sizeof(double));
    scores->probability = pass_array(file, scores->probability, count, sizeof(double));
    scores->log_odds =
        raw_is_log_odds ? scores->raw : pass_array(file, scores->log_odds, count, sizeof(double));
    scores->predicted =
        pass_array(file, scores->predicted, rx_scores_stored(scores), sizeof(rx_label));
}

static void pass_inference(archive *file, rx_inference *inference) {
    PASS_LENGTH(file, inference->coefficients, inference->coefficient_count);
    for (size_t i = 0; i < inference->coefficient_count; i++) {
        rx_coefficient *row = &inference->coefficients[i];
        pass_text(file, &row->class_name);
        pass_text(file, &row->term);
        PASS_DOUBLES(file, &row->estimate, &row->std_error, &row->statistic, &row->p_value,
                     &row->low, &row->high, &row->odds_ratio, &row->odds_low, &row->odds_high,
                     &row->term_scale);
    }
    PASS_LENGTH(file, inference->term_tests, inference->term_test_count);
    for (size_t i = 0; i < inference->term_test_count; i++) {
        rx_term_test *test = &inference->term_tests[i];
        pass_text(file, &test->column);
        PASS_DOUBLES(file, &test->df, &test->statistic, &test->p_value);
    }
    PASS_LENGTH(file, inference->diagnostics, inference->diagnostic_count);
    for (size_t i = 0; i < inference->diagnostic_count; i++) {
        rx_diagnostic *test = &inference->diagnostics[i];
        pass_text(file, &test->test);
        PASS_DOUBLES(file, &test->statistic, &test->p_value);
    }
    pass_text(file, &inference->note);
    pass_text(file, &inference->method);
    pass_text(file, &inference->knots);
}

static void pass_result(archive *file, const rx_plan *plan, rx_task_result *result) {
    pass_training(file, &result->training);
    pass_findings(file, &result->findings);
    pass_scores(file, &result->scores);
    PASS_LENGTH(file, result->loss_curve, result->loss_curve_length);
    for (size_t i = 0; i < result->loss_curve_length; i++) {
        rx_loss_point *at = &result->loss_curve[i];
        PASS(file, at->iteration);
        PASS_DOUBLES(file, &at->train_loss, &at->test_loss, &at->objective, &at->gradient_norm);
    }
    pass_text(file, &result->saved); /* the predictor is parsed from this again */
    pass_inference(file, &result->inference);
    for (size_t i = 0; i < plan->analysis_count; i++) {
        pass_numbers(file, &result->fold_numbers[i]);
        pass_numbers(file, &result->final_numbers[i]);
    }
    pass_numbers(file, &result->own_numbers);
}

static uint64_t key_of(rx_task_store store, rx_task task) {
    uint64_t key = rx_random_key(store.key, "task", task.model, task.fold);
    return rx_random_key(key, "analysis", task.analysis, task.index);
}

static const char *path_of(rx_arena *arena, rx_task_store store, rx_task task) {
    return rx_format(arena, "%s/%016" PRIx64 ".task", store.folder, key_of(store, task));
}

/* False, with errno set, unless all was written. Nothing is allocated while the file is open. */
static bool write_result(block_writer *out, const char *path, const rx_plan *plan,
                         rx_task_result result) {
    out->file = fopen(path, "wbe");
    if (!out->file)
        return false;
    pass_result(&(archive){.out = out}, plan, &result);
    write_block(out);
    fwrite(&out->checksum, sizeof out->checksum, 1, out->file);
    bool failed = ferror(out->file);
    return fclose(out->file) == 0 && !failed;
}

rx_status rx_task_store_put(rx_arena *arena, rx_task_store store, rx_task task,
                            const rx_task_result *result, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_status status = rx_make_folder(scratch, store.folder, error);
    const char *path = path_of(scratch, store, task);
    block_writer *out = RX_NEW(scratch, block_writer, 1);
    out->checksum = key_of(store, task);
    if (status == RX_OK && !write_result(out, path, store.plan, *result))
        status = RX_FAIL(error, "%s: cannot write it: %s", path, strerror(errno));
    rx_arena_free(scratch);
    return status;
}

static bool read_result(rx_arena *arena, const rx_plan *plan, rx_text stored, uint64_t key,
                        rx_task_result *result) {
    uint64_t checksum;
    if (stored.length < sizeof checksum)
        return false;
    stored.length -= sizeof checksum;
    memcpy(&checksum, stored.chars + stored.length, sizeof checksum);
    if (checksum != checksum_of(stored, key))
        return false;
    archive file = {.arena = arena, .at = stored.chars, .end = stored.chars + stored.length};
    *result = rx_empty_task_result(arena, plan);
    pass_result(&file, plan, result);
    rx_predictor *predictor = NULL;
    rx_error unused;
    bool whole =
        !file.damaged &&
        (!result->saved || rx_predictor_parse(arena, "", result->saved, strlen(result->saved),
                                              &predictor, &unused) == RX_OK);
    result->predictor = predictor;
    return whole;
}

bool rx_task_store_get(rx_arena *arena, rx_task_store store, rx_task task, rx_task_result *result) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_text stored;
    rx_error unused;
    bool found =
        rx_read_file(scratch, path_of(scratch, store, task), SIZE_MAX, &stored, &unused) == RX_OK &&
        read_result(arena, store.plan, stored, key_of(store, task), result);
    rx_arena_free(scratch);
    return found;
}
