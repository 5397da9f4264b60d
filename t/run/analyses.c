/* An analysis made for this test uses every step, and checks what each is given: the right rows and
 * predictor, numbers that survive shards and the store, and tables that reach the report. */
#include "run/analyses/analyses.h"

#include "base/files.h"
#include "report/html/sections/sections.h"
#include "report/tables/tables.h"
#include "run/support.h"
#include "run/tasks/training.h"
#include "tap.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { ROWS = 12, FOLDS = 3, OWN_TASKS = 4 };

static atomic_size_t steps_run;

static double target_of(size_t row) {
    return (double)(row * row);
}

static rx_numbers numbers_of(const rx_step_input *input, const double *values, size_t count) {
    steps_run++;
    return (rx_numbers){rx_copy(input->arena, values, count, sizeof *values), count};
}

static bool applies(const rx_plan *plan, size_t model, const char **why_not) {
    if (model == 1)
        *why_not = "it has a penalty";
    return model != 1 && model != rx_baseline_index(plan->experiment);
}

/* The training rows' count, and the prediction for the first row. */
static rx_status describe_fit(const rx_step_input *input, rx_numbers *numbers, rx_error *error) {
    rx_scores first;
    RX_TRY(rx_predict(input->arena, input->predictor, input->plan->dataset, (rx_rows){.count = 1},
                      NULL, &first, error));
    *numbers = numbers_of(input, (double[]){(double)input->training->rows.count, first.raw[0]}, 2);
    return RX_OK;
}

static size_t own_task_count(const rx_plan *plan) {
    (void)plan;
    return OWN_TASKS;
}

/* Trains on rows 0, 1, 1 and one more, as a bootstrap resample repeats rows. */
static rx_status retrain(const rx_step_input *input, rx_numbers *numbers, rx_error *error) {
    rx_training_set resample = *input->training;
    resample.rows = (rx_rows){(uint32_t[]){0, 1, 1, 2 + (uint32_t)input->task.index}, .count = 4};
    rx_trained trained;
    rx_findings findings = {.arena = input->arena};
    RX_TRY(rx_train(input->arena, input->arena, &resample, (rx_training_request){0}, &trained,
                    &findings, error));
    rx_step_input retrained = *input;
    retrained.training = &resample;
    retrained.predictor = &trained.predictor;
    return describe_fit(&retrained, numbers, error);
}

static void add_row(const rx_gathering *gathering, const char *step, rx_numbers numbers) {
    static const char *const columns[] = {"step", "rows", "first", NULL};
    rx_add_result_row(gathering->arena, gathering->out, "probe", columns,
                      (rx_result_cell[]){{.text = step},
                                         {.number = numbers.values[0]},
                                         {.number = numbers.values[1]}});
}

static rx_status gather_model(const rx_gathering *gathering, size_t model, rx_error *error) {
    (void)error;
    const rx_step_numbers *steps = &gathering->steps[model];
    for (size_t fold = 0; fold < gathering->results->fold_count; fold++)
        add_row(gathering, "fold", steps->folds[fold]);
    add_row(gathering, "=final", steps->final_fit);
    for (size_t i = 0; i < steps->own_task_count; i++)
        add_row(gathering, "own", steps->own_tasks[i]);
    return RX_OK;
}

static void gather(const rx_gathering *gathering) {
    rx_analysis_say(gathering, "a < b");
    rx_findings_add(gathering->findings, RX_FINDING_IMBALANCE, NULL, "probe", "a finding");
}

static const rx_analysis probe = {.name = "probe",
                                  .title = "A probe",
                                  .applies = applies,
                                  .in_fold = describe_fit,
                                  .in_final_fit = describe_fit,
                                  .own_task_count = own_task_count,
                                  .in_own_task = retrain,
                                  .gather_model = gather_model,
                                  .gather = gather};

static rx_plan make_plan(rx_arena *arena, const char *validation) {
    rx_text data = rx_text_new(arena);
    rx_text_put(&data, "x,y\n");
    for (size_t row = 0; row < ROWS; row++)
        rx_text_printf(&data, "%g,%g\n", 0.5 * (double)row, target_of(row));
    scratch_file("d.csv", data.chars);
    rx_plan plan = plan_of(
        arena, rx_format(arena,
                         "data: {path: d.csv, target: y}\nvalidation: {%s}\n"
                         "models: [{name: a, type: linear}, {name: b, type: linear, l2: 1}]\n",
                         validation));
    plan.analyses = rx_copy(arena, plan.analyses, plan.analysis_count, sizeof(const rx_analysis *));
    *RX_PUSH(arena, plan.analyses, plan.analysis_count) = &probe;
    return plan;
}

static rx_results run(rx_arena *arena, const rx_plan *plan, rx_schedule schedule) {
    steps_run = 0;
    return results_of(arena, plan, schedule);
}

/* The intercept of the least-squares line through these rows. */
static double intercept_of(rx_rows rows) {
    double n = (double)rows.count, x = 0, y = 0, xx = 0, xy = 0;
    for (size_t i = 0; i < rows.count; i++) {
        size_t row = rx_row_at(rows, i);
        x += (double)row;
        xx += (double)(row * row);
        y += target_of(row);
        xy += (double)row * target_of(row);
    }
    return (y - x * (n * xy - x * y) / (n * xx - x * x)) / n;
}

static void check_table(rx_arena *arena, const rx_results *results, const char *how) {
    const rx_result_table *table = rx_find_result_table(results, "probe");
    size_t folds = results->fold_count, wrong = table->rows != folds + 1 + OWN_TASKS;
    for (size_t i = 0; i < table->rows; i++) {
        uint32_t resample[] = {0, 1, 1, (uint32_t)(1 + i - folds)};
        rx_rows rows = {.count = ROWS};
        if (i < folds)
            rows = rx_fold_training_rows(arena, &results->folds[i], rows);
        else if (i > folds)
            rows = (rx_rows){resample, .count = 4};
        wrong += rx_result_cell_at(table, i, "rows")->number != (double)rows.count ||
                 !(fabs(rx_result_cell_at(table, i, "first")->number - intercept_of(rows)) < 1e-9);
    }
    ok(!wrong, "%s: each step has the least-squares line of its own training rows", how);
}

static void check_report(rx_arena *arena, const rx_results *results) {
    rx_text csv;
    rx_error error;
    must(rx_analysis_tables_write(arena, results, scratch_path(""), &error), &error);
    must(rx_read_file(arena, scratch_path("probe.csv"), SIZE_MAX, &csv, &error), &error);
    has_text(csv.chars, "step,rows,first\r\nfold,8,", "the table is written as CSV");
    has_text(csv.chars, "\r\n'=final,12,-18.33333", "where text stays text");
    rx_text page = rx_text_new(arena);
    for (size_t i = 0; i < results->analysis_count; i++)
        rx_page_analysis(&page, &results->analyses[i], true);
    is_text(page.chars,
            "<h3 id=\"probe\">A probe</h3>\n<p>&#39;b&#39; is left out: it has a penalty.</p>\n"
            "<p>a &lt; b</p>\n<p class=\"note\"><a href=\"probe.csv\">probe.csv</a> has the "
            "numbers.</p>\n",
            "the page has its sentences, and says why a model is left out");
    is_text(results->findings.items[results->findings.count - 1].column, "probe",
            "its finding joins the others");
}

void run_tests(rx_arena *arena) {
    rx_plan plan = make_plan(arena, "folds: 3");
    rx_results whole = run(arena, &plan, (rx_schedule){.work_folder = scratch_path("whole")});
    ok(steps_run == FOLDS + 1 + OWN_TASKS, "steps run only for the models to which it applies");
    check_table(arena, &whole, "in one run");
    check_report(arena, &whole);

    size_t sharded = 0;
    for (size_t shard = 1; shard <= 2; shard++) {
        run(arena, &plan,
            (rx_schedule){.work_folder = scratch_path("shards"), .shard = shard, .shards = 2});
        sharded += steps_run;
    }
    rx_results resumed =
        run(arena, &plan, (rx_schedule){.work_folder = scratch_path("shards"), .resume = true});
    ok(sharded == FOLDS + 1 + OWN_TASKS && !steps_run, "shards and --resume run each step once");
    check_table(arena, &resumed, "from the shards");

    plan = make_plan(arena, "method: none");
    whole = run(arena, &plan, (rx_schedule){.work_folder = scratch_path("none")});
    check_table(arena, &whole, "where the one fold is the final fit");
}
