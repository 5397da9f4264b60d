/* Carries out a request: a check, a shard, a whole run, or a sweep of runs. */
#include "api/perform.h"

#include "api/input_watch.h"
#include "api/plan_text.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/system/clock.h"
#include "base/system/file_tree.h"
#include "report/publish/publish.h"
#include "report/report.h"

#include <string.h>

typedef struct {
    const rx_request *request;
    rx_experiment *experiment;
    const char *folder;
    rx_arena *arena; /* outlives the runs of a sweep */
    rx_input_watch *inputs;
    rx_schedule schedule;
    size_t run, runs;    /* of a sweep; else 0 and 1 */
    size_t done, reused; /* tasks, over all runs */
    const char *redone_because;
    bool made_work_folder; /* it holds tasks of the current run and of no other */
    bool gnuplot_hangs;
} request_state;

static void show_findings(const request_state *state, const rx_findings *findings) {
    const rx_listener *listener = &state->request->listener;
    for (size_t i = 0; listener->finding && i < findings->count; i++)
        listener->finding(listener->context, &findings->items[i]);
}

static void show_stage(const request_state *state, const char *stage, size_t done, size_t total) {
    const rx_listener *listener = &state->request->listener;
    if (listener->progress)
        listener->progress(listener->context, stage, state->run * total + done,
                           state->runs * total);
}

static void show_fitting(void *context, size_t done, size_t total) {
    show_stage(context, "fitting", done, rx_max(total, 1));
}

/* Plans the experiment itself, or the current run of its sweep. */
static rx_status plan_run(rx_arena *arena, const request_state *state, rx_plan *plan,
                          rx_error *error) {
    rx_experiment *experiment = state->experiment;
    if (experiment->sweep_runs)
        RX_TRY(rx_experiment_of_sweep(arena, state->experiment, state->run, &experiment, error));
    return rx_plan_watched(arena, state->inputs, experiment, plan, error);
}

static rx_status do_tasks(rx_arena *arena, request_state *state, const rx_plan *plan, rx_work *work,
                          rx_error *error) {
    *work = rx_list_tasks(arena, plan);
    state->made_work_folder = !rx_path_exists(state->schedule.work_folder);
    RX_TRY(rx_do_tasks(arena, plan, &state->schedule, work, error));
    state->schedule.tasks_before += work->stored;
    state->done += work->done;
    state->reused += work->reused;
    if (work->redone_because && !state->redone_because)
        state->redone_because = rx_strdup(state->arena, work->redone_because);
    return RX_OK;
}

static rx_status compute(rx_arena *arena, request_state *state, rx_results *results,
                         rx_error *error) {
    rx_plan *plan = RX_NEW(arena, rx_plan, 1);
    RX_TRY(plan_run(arena, state, plan, error));
    double start = rx_clock_seconds();
    rx_work work;
    RX_TRY(do_tasks(arena, state, plan, &work, error));
    show_stage(state, "reporting", 1, 1);
    return rx_gather_results(arena, plan, &work, rx_clock_seconds() - start, results, error);
}

static rx_status check(rx_arena *arena, request_state *state, rx_reply *reply, rx_error *error) {
    for (; state->run < state->runs; state->run++) {
        rx_arena *scratch = rx_arena_new(arena);
        rx_plan plan;
        RX_TRY(plan_run(scratch, state, &plan, error));
        if (state->run == 0) {
            show_findings(state, &plan.findings);
            reply->summary = rx_strdup(arena, rx_describe_plan(scratch, &plan, state->folder));
        }
        rx_arena_free(scratch);
    }
    if (state->experiment->sweep_runs)
        reply->summary = rx_format(arena, "%sSweep       %zu runs, of which this is the first\n",
                                   reply->summary, state->runs);
    return RX_OK;
}

static rx_status do_shard(rx_arena *arena, request_state *state, rx_reply *reply, rx_error *error) {
    for (; state->run < state->runs; state->run++) {
        rx_arena *scratch = rx_arena_new(arena);
        rx_plan plan;
        rx_work work;
        RX_TRY(plan_run(scratch, state, &plan, error));
        RX_TRY(do_tasks(scratch, state, &plan, &work, error));
        rx_arena_free(scratch);
    }
    reply->summary = rx_format(
        arena, "Shard %zu/%zu has finished %zu of %zu tasks. --resume writes the report.\n",
        state->schedule.shard, state->schedule.shards, state->done + state->reused,
        state->schedule.tasks_before);
    return RX_OK;
}

static rx_status run_experiment(rx_arena *arena, request_state *state, rx_reply *reply,
                                rx_error *error) {
    rx_results results;
    rx_draft *draft;
    RX_TRY(compute(arena, state, &results, error));
    RX_TRY(rx_draft_open(arena, state->folder, &draft, error));
    rx_findings findings;
    RX_TRY(rx_report_write(arena, &results, rx_draft_folder(draft), state->folder,
                           &state->gnuplot_hangs, &findings, error));
    RX_TRY(rx_draft_publish(draft, error));
    show_findings(state, &findings);
    reply->summary = rx_report_summary(arena, &results);
    return RX_OK;
}

static rx_status add_sweep_run(rx_arena *arena, request_state *state, const rx_draft *draft,
                               rx_sweep_results *sweep, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_results results;
    const char *place = rx_format(scratch, "runs/%zu", state->run + 1);
    const char *folder = rx_path_join(scratch, rx_draft_folder(draft), place);
    RX_TRY(compute(scratch, state, &results, error));
    RX_TRY(rx_make_folder(scratch, folder, error));
    rx_findings findings;
    RX_TRY(rx_report_write(scratch, &results, folder, rx_path_join(scratch, state->folder, place),
                           &state->gnuplot_hangs, &findings, error));
    sweep->runs[state->run] =
        rx_condense_results(arena, &results, rx_sweep_values(arena, state->experiment, state->run));
    for (size_t i = 0; i < findings.count; i++) {
        const rx_finding *finding = &findings.items[i];
        rx_findings_add(&sweep->findings, finding->code, finding->model, finding->column,
                        "first in run %zu: %s", state->run + 1, finding->message);
    }
    rx_arena_free(scratch);
    return RX_OK;
}

static rx_status run_sweep(rx_arena *arena, request_state *state, rx_reply *reply,
                           rx_error *error) {
    rx_sweep_results sweep = {state->experiment, RX_NEW(arena, rx_sweep_run, state->runs),
                              .findings.arena = arena};
    rx_draft *draft;
    RX_TRY(rx_draft_open(arena, state->folder, &draft, error));
    for (; state->run < state->runs; state->run++) {
        rx_status status = add_sweep_run(arena, state, draft, &sweep, error);
        if (status != RX_OK) {
            rx_error_set(error, RX_NOWHERE, "%s (in run %zu of the sweep)", error->message,
                         state->run + 1);
            return status;
        }
    }
    rx_findings findings;
    RX_TRY(rx_report_write_sweep(arena, &sweep, rx_draft_folder(draft), state->folder,
                                 state->gnuplot_hangs, &findings, error));
    RX_TRY(rx_draft_publish(draft, error));
    show_findings(state, &findings);
    reply->summary = rx_report_sweep_summary(arena, &sweep);
    return RX_OK;
}

static rx_status write_report(rx_arena *arena, request_state *state, rx_reply *reply,
                              rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    const char *work = state->schedule.work_folder;
    bool resumes = state->schedule.resume && rx_path_exists(work);
    rx_status status =
        (state->experiment->sweep_runs ? run_sweep : run_experiment)(scratch, state, reply, error);
    /* A typing mistake in --set can give another valid experiment. Its run must not delete the
     * tasks that the shards have stored. */
    bool holds_other_work = resumes && state->done && !state->reused && !state->redone_because;
    if (holds_other_work)
        state->redone_because = rx_format(
            arena,
            "they belong to another experiment or other data, or are damaged; they stay in %s",
            rx_printable(arena, work));
    /* A refused run clears away its own tasks, which can make no report, but never those of a shard
     * or of an earlier run. */
    if (status == RX_OK ? !holds_other_work
                        : status == RX_INVALID && state->made_work_folder && state->run == 0)
        rx_remove_tree(work);
    if (status == RX_OK) {
        reply->summary = rx_strdup(arena, reply->summary);
        reply->folder = state->folder;
    }
    rx_arena_free(scratch);
    return status;
}

static const char *report_folder(rx_arena *arena, const rx_request *request, const char *name) {
    if (request->output && !request->output_is_parent)
        return request->output;
    return rx_path_join(arena, request->output ? request->output : "reports",
                        rx_safe_name(arena, name));
}

static const char *work_folder(rx_arena *arena, const char *report) {
    const char *resolved = rx_path_resolve(arena, report);
    return rx_path_join(arena, rx_path_folder(arena, resolved),
                        rx_format(arena, ".%s.work", rx_path_name(arena, resolved)));
}

/* Replacing the report would lose such a model, or put a refit in its place for the next run. */
static rx_status refuse_replacing_models(rx_arena *arena, const rx_experiment *experiment,
                                         const char *folder, rx_error *error) {
    for (size_t i = 0; i < experiment->model_count; i++) {
        rx_name path = experiment->models[i].path;
        const char *within = path.text ? rx_path_relative(arena, folder, path.text) : "";
        if (strncmp(within, "models/", 7) == 0 || strncmp(within, "runs/", 5) == 0)
            return RX_INVALID_AT(
                error, path.place,
                "this saved model is part of the report in %s, which the run would "
                "replace; copy the model elsewhere, or write to another folder",
                folder);
    }
    return RX_OK;
}

rx_status rx_perform(rx_arena *arena, const rx_request *request, rx_reply *reply, rx_error *error) {
    request_state state = {.request = request, .arena = arena};
    *reply = (rx_reply){0};
    RX_TRY(rx_experiment_load(arena, request->path, request->overrides, request->override_count,
                              &state.experiment, error));
    state.runs = rx_max(1, state.experiment->sweep_runs);
    state.folder = report_folder(arena, request, state.experiment->name);
    state.schedule = (rx_schedule){.work_folder = work_folder(arena, state.folder),
                                   .resume = request->resume,
                                   .shard = request->shard,
                                   .shards = request->shards,
                                   .progress = show_fitting,
                                   .context = &state};
    RX_TRY(refuse_replacing_models(arena, state.experiment, state.folder, error));
    state.inputs = rx_input_watch_new(arena);
    if (request->check)
        return check(arena, &state, reply, error);
    RX_TRY(rx_publish_check(arena, state.folder, error));
    show_stage(&state, "reading", 0, 1);
    RX_TRY((request->shards ? do_shard : write_report)(arena, &state, reply, error));
    if (state.redone_because)
        reply->summary = rx_format(arena, "%s\nStored tasks were done again, because %s.\n",
                                   reply->summary, state.redone_because);
    return RX_OK;
}
