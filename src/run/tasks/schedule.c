/* Runs the tasks on threads, shares them among shards, and reuses the stored ones. */
#include "run/tasks/schedule.h"

#include "base/parallel.h"
#include "base/system/interrupt.h"
#include "base/system/memory.h"
#include "run/analyses/analysis.h"
#include "run/tasks/fitting.h"
#include "run/tasks/task_order.h"
#include "run/tasks/task_store.h"

#include <pthread.h>
#include <stdatomic.h>

static bool is_stored(const rx_plan *plan, rx_task task) {
    return task.analysis != RX_NONE || rx_spec_learns(&plan->experiment->models[task.model]);
}

rx_work rx_list_tasks(rx_arena *arena, const rx_plan *plan) {
    size_t models = plan->experiment->model_count, folds = plan->folds.count;
    bool fold_is_final = plan->folds.items->train.count == plan->dataset->own_rows;
    rx_work work = {.per_model = folds + !fold_is_final};
    for (size_t model = 0; model < models; model++)
        for (size_t i = 0; i < work.per_model; i++)
            *RX_PUSH(arena, work.tasks, work.count) = (rx_task){
                model, i < folds ? i : RX_NONE, i + 1 == work.per_model, .analysis = RX_NONE};
    for (size_t analysis = 0; analysis < plan->analysis_count; analysis++) {
        const rx_analysis *type = plan->analyses[analysis];
        size_t count = type->own_task_count ? type->own_task_count(plan) : 0;
        for (size_t model = 0; model < models; model++)
            for (size_t i = 0; i < count && rx_analysis_applies(plan, analysis, model); i++)
                *RX_PUSH(arena, work.tasks, work.count) =
                    (rx_task){model, RX_NONE, false, analysis, i};
    }
    for (size_t i = 0; i < work.count; i++)
        work.stored += is_stored(plan, work.tasks[i]);
    work.results = RX_NEW(arena, rx_task_result, work.count);
    return work;
}

typedef struct {
    rx_fit_store fits; /* a group of one task has none */
    atomic_size_t batches_done;
} group_state;

typedef struct {
    rx_arena *arena;
    const rx_plan *plan;
    const rx_schedule *schedule;
    rx_work *work;
    rx_task_store store;
    rx_task_order order;
    group_state *groups;
    bool storing; /* whether the queued tasks are of the kind that is stored */

    pthread_mutex_t lock; /* for the counts, the progress and the failure */
    atomic_size_t first_failed;
    rx_status status;
    rx_error *error;
} task_queue;

static rx_status load_or_run(const task_queue *shared, size_t index, rx_fit_store *fits,
                             bool *reused, rx_error *error) {
    const rx_schedule *schedule = shared->schedule;
    rx_task task = shared->work->tasks[index];
    rx_task_result *result = &shared->work->results[index];
    if (rx_interrupted())
        return RX_FAIL(error, "interrupted");
    rx_arena *arena = rx_arena_new(shared->arena);
    *reused = shared->storing && schedule->resume &&
              rx_task_store_get(arena, shared->store, task, result);
    if (!*reused)
        RX_TRY(rx_task_run(arena, shared->plan, task, fits, result, error));
    /* A solver stops early at an interrupt, and its result then looks like any other. */
    if (rx_interrupted())
        return RX_FAIL(error, "interrupted");
    /* A failure to store is fatal only in a shard, whose stored tasks are its only output. */
    if (!*reused && shared->storing &&
        rx_task_store_put(arena, shared->store, task, result, error) != RX_OK && schedule->shards)
        return RX_FAILED;
    if (schedule->shards)
        rx_arena_free(arena);
    return RX_OK;
}

/* The error reported is that of the first failing task, however the threads ran. */
static void do_task(task_queue *shared, size_t position, rx_fit_store *fits) {
    if (position > shared->first_failed)
        return;
    rx_error error;
    bool reused = false;
    rx_status status = load_or_run(shared, shared->order.tasks[position], fits, &reused, &error);

    rx_work *work = shared->work;
    pthread_mutex_lock(&shared->lock);
    if (status != RX_OK && position < shared->first_failed) {
        shared->first_failed = position;
        shared->status = status;
        *shared->error = error;
    } else if (status == RX_OK && shared->storing) {
        ++*(reused ? &work->reused : &work->done);
        if (!reused && work->done == 1)
            rx_task_store_note_origin(shared->store);
        if (shared->schedule->progress)
            shared->schedule->progress(shared->schedule->context, work->done + work->reused,
                                       shared->order.count);
    }
    pthread_mutex_unlock(&shared->lock);
}

/* The thread that ends a group's last batch goes on with its blends, so no thread ever waits for a
 * member. Batches start in order, so at most one group for each thread holds fits in memory. */
static void do_batch(void *context, size_t index, size_t worker) {
    (void)worker;
    task_queue *shared = context;
    rx_task_batch batch = shared->order.batches[index];
    rx_task_group group = shared->order.groups[batch.group];
    group_state *state = &shared->groups[batch.group];
    rx_fit_store *fits = state->fits.fits ? &state->fits : NULL;
    for (size_t position = batch.first; position < batch.end; position++)
        do_task(shared, position, fits);
    if (++state->batches_done < group.batch_count)
        return;
    for (size_t position = group.first_blend; position < group.end; position++)
        do_task(shared, position, fits);
    rx_arena_free(state->fits.working);
    /* The report reads the predictors of the final fits. */
    if (shared->schedule->shards || !shared->work->tasks[shared->order.tasks[group.first]].final)
        rx_arena_free(state->fits.learned);
}

static double table_entries(const rx_dataset *dataset) {
    double entries = 0;
    for (size_t i = 0; i < dataset->column_count; i++) {
        const rx_column *column = &dataset->columns[i];
        entries += (double)(column->kind == RX_COLUMN_SPARSE ? column->sparse.starts[dataset->rows]
                                                             : dataset->rows);
    }
    return entries;
}

/* With one task on each thread no thread waits for another, but each task needs its own memory,
 * which can only be guessed: trees need their histograms however few the rows are, and terms may
 * far outnumber the columns. So a few tasks on much data run one by one, on all threads. */
static bool runs_side_by_side(const task_queue *shared) {
    const double little_data = 1e6, bytes_per_entry = 24, bytes_per_column = 50e3;
    const rx_dataset *dataset = shared->plan->dataset;
    double entries = table_entries(dataset);
    double task_bytes =
        entries * bytes_per_entry + (double)dataset->column_count * bytes_per_column;
    if (entries < little_data)
        return true;
    return shared->order.batch_count >= 3 * rx_workers() &&
           (double)rx_workers() * task_bytes < rx_memory_at_hand();
}

/* A shard takes every N-th task. Each round of N starts one shard later, so that none gets all the
 * tasks of one kind, such as the final fits. */
static bool is_in_our_shard(const rx_schedule *schedule, size_t turn) {
    return !schedule->shards ||
           (turn + turn / schedule->shards) % schedule->shards == schedule->shard - 1;
}

/* A task goes to the shard of its family's first task in that fold, where the shared fits are. */
static rx_task_order order_our_tasks(const task_queue *shared) {
    const rx_work *work = shared->work;
    const rx_experiment *experiment = shared->plan->experiment;
    size_t *ours = RX_NEW(shared->arena, size_t, work->count), count = 0;
    size_t *turns = RX_NEW(shared->arena, size_t, work->count); /* from 1 */
    for (size_t i = 0, turn = shared->schedule->tasks_before; i < work->count; i++) {
        rx_task task = work->tasks[i];
        if (is_stored(shared->plan, task) != shared->storing)
            continue;
        size_t first =
            task.analysis != RX_NONE
                ? i
                : experiment->models[task.model].family * work->per_model + i % work->per_model;
        if (!turns[first])
            turns[first] = ++turn;
        if (is_in_our_shard(shared->schedule, turns[first] - 1))
            ours[count++] = i;
    }
    return rx_order_tasks(shared->arena, experiment, work->tasks, ours, count);
}

static rx_status do_queue(task_queue *shared, bool storing) {
    rx_arena *arena = shared->arena;
    shared->storing = storing;
    shared->order = order_our_tasks(shared);
    const rx_task_order *order = &shared->order;
    shared->groups = RX_NEW(arena, group_state, order->group_count);
    for (size_t i = 0; i < order->group_count; i++)
        if (order->groups[i].end - order->groups[i].first > 1)
            shared->groups[i].fits = rx_fit_store_new(rx_arena_new(arena), rx_arena_new(arena),
                                                      shared->plan->experiment);
    if (storing && shared->schedule->progress)
        shared->schedule->progress(shared->schedule->context, 0, order->count);
    if (runs_side_by_side(shared))
        rx_parallel_long_jobs(order->batch_count, do_batch, shared);
    else
        for (size_t batch = 0; batch < order->batch_count; batch++)
            do_batch(shared, batch, 0);
    return shared->status;
}

rx_status rx_do_tasks(rx_arena *arena, const rx_plan *plan, const rx_schedule *schedule,
                      rx_work *work, rx_error *error) {
    task_queue shared = {.arena = arena,
                         .plan = plan,
                         .schedule = schedule,
                         .work = work,
                         .store = rx_task_store_open(arena, schedule->work_folder, plan),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .first_failed = RX_NONE,
                         .error = error};
    RX_TRY(do_queue(&shared, true));
    if (schedule->resume && work->done)
        work->redone_because = rx_task_store_mismatch(arena, shared.store);
    return schedule->shards ? RX_OK : do_queue(&shared, false);
}
