#include "run/tasks/task_store.h"

#include "base/files.h"
#include "base/random.h"
#include "model/saved.h"
#include "numeric/elementwise.h"

#include <gsl/gsl_version.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>

static uint64_t hash_text(const char *text, uint64_t seed) {
    return rx_hash(text, strlen(text), seed);
}

/* The linker's checksum of the program, which configure asks it to write into a note. */
static int hash_notes(struct dl_phdr_info *program, size_t size, void *key) {
    (void)size;
    for (const ElfW(Phdr) *part = program->dlpi_phdr;
         part < program->dlpi_phdr + program->dlpi_phnum; part++)
        if (part->p_type == PT_NOTE) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            *(uint64_t *)key = rx_hash((const void *)(program->dlpi_addr + part->p_vaddr),
                                       part->p_memsz, *(uint64_t *)key);
    return 1; /* the program comes first; its shared libraries may differ between nodes */
}

rx_store rx_store_open(rx_arena *arena, const char *folder, const rx_plan *plan) {
    rx_arena *scratch = rx_arena_new(arena);
    uint64_t key = hash_text(rx_experiment_yaml(scratch, plan->experiment, NULL), 0);
    key = hash_text(PACKAGE_VERSION, hash_text(gsl_version, hash_text(rx_kernel_name(), key)));
    dl_iterate_phdr(hash_notes, &key);
    for (size_t i = 0; i < plan->dataset->source_count; i++)
        key = rx_random_key(key, "data", plan->dataset->sources[i].checksum,
                            plan->dataset->sources[i].bytes);
    rx_arena_free(scratch);
    return (rx_store){folder, key};
}

/* One walk over a result both writes and reads it. Only this build reads what it wrote, so
 * structures go as they lie in memory, each followed by what it points to. */
typedef struct {
    rx_arena *arena;
    rx_text *out;         /* when writing */
    const char *at, *end; /* when reading */
    bool damaged;
} archive;

static void pass_bytes(archive *file, void *bytes, size_t size) {
    if (file->out) {
        rx_text_append(file->out, bytes, size);
    } else if (size > (size_t)(file->end - file->at)) {
        file->damaged = true;
        memset(bytes, 0, size);
    } else {
        memcpy(bytes, file->at, size);
        file->at += size;
    }
}

/* Returns the array: the same when writing, a new one when reading. NULL stays NULL. */
static void *pass_array(archive *file, const void *items, size_t count, size_t size) {
    if (!items)
        return NULL;
    void *array = file->out ? (void *)items : rx_alloc(file->arena, count, size);
    pass_bytes(file, array, count * size);
    return array;
}

static void pass_text(archive *file, const char **text) {
    size_t size = file->out && *text ? strlen(*text) + 1 : 0;
    pass_bytes(file, &size, sizeof size);
    *text = pass_array(file, *text, size, 1);
}

static void pass_scores(archive *file, rx_scores *scores) {
    size_t count = scores->width * rx_scores_stored(scores);
    bool raw_is_log_odds = scores->log_odds == scores->raw;
    scores->raw = pass_array(file, scores->raw, count, sizeof(double));
    scores->probability = pass_array(file, scores->probability, count, sizeof(double));
    scores->log_odds =
        raw_is_log_odds ? scores->raw : pass_array(file, scores->log_odds, count, sizeof(double));
    scores->predicted =
        pass_array(file, scores->predicted, rx_scores_stored(scores), sizeof(rx_label));
}

static void pass_inference(archive *file, rx_inference *inference) {
    inference->coefficients = pass_array(file, inference->coefficients,
                                         inference->coefficient_count, sizeof(rx_coefficient));
    for (size_t i = 0; inference->coefficients && i < inference->coefficient_count; i++) {
        pass_text(file, &inference->coefficients[i].class_name);
        pass_text(file, &inference->coefficients[i].term);
    }
    inference->term_tests =
        pass_array(file, inference->term_tests, inference->term_test_count, sizeof(rx_term_test));
    for (size_t i = 0; inference->term_tests && i < inference->term_test_count; i++)
        pass_text(file, &inference->term_tests[i].column);
    inference->diagnostics = pass_array(file, inference->diagnostics, inference->diagnostic_count,
                                        sizeof(rx_diagnostic));
    for (size_t i = 0; inference->diagnostics && i < inference->diagnostic_count; i++)
        pass_text(file, &inference->diagnostics[i].test);
    pass_text(file, &inference->note);
}

static void pass_result(archive *file, rx_task_result *result) {
    pass_bytes(file, result, sizeof *result);
    rx_training *training = &result->training;
    pass_text(file, &training->solver);
    training->tuning =
        pass_array(file, training->tuning, training->tuning_count, sizeof(rx_tuning_point));
    rx_findings *findings = &result->findings;
    findings->items = pass_array(file, findings->items, findings->count, sizeof(rx_finding));
    for (size_t i = 0; findings->items && i < findings->count; i++) {
        pass_text(file, &findings->items[i].model);
        pass_text(file, &findings->items[i].column);
        pass_text(file, &findings->items[i].message);
    }
    pass_scores(file, &result->scores);
    result->loss_curve =
        pass_array(file, result->loss_curve, result->loss_curve_length, sizeof(rx_loss_point));
    pass_text(file, &result->saved);
    pass_inference(file, &result->inference);
}

static uint64_t key_of(rx_store store, rx_task task) {
    return rx_random_key(store.key, "task", task.model, task.fold);
}

static const char *path_of(rx_arena *arena, rx_store store, rx_task task) {
    return rx_format(arena, "%s/%016" PRIx64 ".task", store.folder, key_of(store, task));
}

rx_status rx_store_put(rx_arena *arena, rx_store store, rx_task task, const rx_task_result *result,
                       rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_text out = rx_text_new(scratch);
    rx_task_result copy = *result;
    pass_result(&(archive){.out = &out}, &copy);
    uint64_t checksum = rx_hash(out.chars, out.length, key_of(store, task));
    rx_text_append(&out, (const char *)&checksum, sizeof checksum);
    rx_status status = rx_make_folder(scratch, store.folder, error);
    if (status == RX_OK)
        status = rx_write_file(path_of(scratch, store, task), out.chars, out.length, error);
    rx_arena_free(scratch);
    return status;
}

static bool read_result(rx_arena *arena, rx_text stored, uint64_t key, rx_task_result *result) {
    uint64_t checksum;
    if (stored.length < sizeof checksum)
        return false;
    stored.length -= sizeof checksum;
    memcpy(&checksum, stored.chars + stored.length, sizeof checksum);
    if (checksum != rx_hash(stored.chars, stored.length, key))
        return false;
    archive file = {.arena = arena, .at = stored.chars, .end = stored.chars + stored.length};
    pass_result(&file, result);
    result->findings.arena = arena;
    result->findings.seen = NULL;
    rx_predictor *predictor = NULL;
    rx_error unused;
    bool whole =
        !file.damaged &&
        (!result->saved || rx_predictor_parse(arena, "", result->saved, strlen(result->saved),
                                              &predictor, &unused) == RX_OK);
    result->predictor = predictor;
    return whole;
}

bool rx_store_get(rx_arena *arena, rx_store store, rx_task task, rx_task_result *result) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_text stored;
    rx_error unused;
    bool found =
        rx_read_file(scratch, path_of(scratch, store, task), SIZE_MAX, &stored, &unused) == RX_OK &&
        read_result(arena, stored, key_of(store, task), result);
    rx_arena_free(scratch);
    return found;
}
