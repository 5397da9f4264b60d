/* The steps of a run, with any failure ending the test. */
#include "run/support.h"

#include "tap.h"

rx_plan plan_of(rx_arena *arena, const char *yaml) {
    rx_experiment *experiment;
    rx_plan plan;
    rx_error error;
    must(rx_experiment_load(arena, scratch_file("e.yaml", yaml), NULL, 0, &experiment, &error),
         &error);
    must(rx_plan_make(arena, experiment, &plan, &error), &error);
    return plan;
}

rx_results results_of(rx_arena *arena, const rx_plan *plan, rx_schedule schedule) {
    rx_work work = rx_list_tasks(arena, plan);
    rx_results results = {0};
    rx_error error;
    /* Every run stores its tasks, even one that is never resumed. */
    if (!schedule.work_folder)
        schedule.work_folder = scratch_path("slow.work");
    must(rx_do_tasks(arena, plan, &schedule, &work, &error), &error);
    if (!schedule.shards)
        must(rx_gather_results(arena, plan, &work, 0, &results, &error), &error);
    return results;
}
