/* The command `runexp EXPERIMENT.yaml...`, which runs each experiment even if an earlier one
 * failed. */
#include "base/dictionary.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "config/experiment.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const rx_call *call;
    size_t index;
    rx_terminal terminal;
    rx_dictionary *folders; /* of the reports so far */
    const char **owners;    /* for each folder, the experiment that writes it */
} experiment_list;

static rx_status claim_folder(rx_arena *arena, experiment_list *list, const char *path,
                              rx_error *error) {
    rx_experiment *experiment;
    RX_TRY(rx_experiment_load(arena, path, list->call->overrides, list->call->override_count,
                              &experiment, error));
    const char *folder = rx_safe_name(arena, experiment->name);
    size_t number = rx_dictionary_add(list->folders, folder, strlen(folder));
    if (list->owners[number])
        return RX_INVALID_AT(error, ((rx_place){.file = path}),
                             "its report would overwrite that of %s, as both are named \"%s\"; "
                             "give one of them another `name`",
                             list->owners[number], folder);
    list->owners[number] = path;
    return RX_OK;
}

static rx_status run_one(rx_arena *arena, void *context, rx_error *error) {
    experiment_list *list = context;
    const rx_call *call = list->call;
    const char *path = call->arguments[list->index];
    bool several = call->argument_count > 1;
    if (several)
        RX_TRY(claim_folder(arena, list, path, error));
    rx_request request = {
        .path = path,
        .overrides = call->overrides,
        .override_count = call->override_count,
        .output = call->output,
        .output_is_parent = several && call->output,
        .check = call->check,
        .resume = call->resume,
        .shard = call->shard,
        .shards = call->shards,
        .listener = rx_terminal_listener(&list->terminal, several ? path : NULL, call->quiet)};
    rx_reply reply = {0};
    RX_TRY(rx_perform(arena, &request, &reply, error));
    rx_terminal_clear(&list->terminal);
    if (call->quiet)
        return RX_OK;
    if (several)
        printf("%s== %s ==\n", list->index ? "\n" : "", rx_printable(arena, path));
    fputs(reply.summary, stdout);
    if (reply.folder)
        printf("\nReport: %s\n",
               rx_printable(arena, rx_path_join(arena, reply.folder, "index.html")));
    fflush(stdout);
    return RX_OK;
}

/* The exit code is the highest of the experiments' own. */
rx_status rx_command_run(rx_arena *arena, const rx_call *call, rx_error *error) {
    (void)error;
    experiment_list list = {.call = call,
                            .folders = rx_dictionary_new(arena),
                            .owners = RX_NEW(arena, const char *, call->argument_count)};
    rx_status highest = RX_OK;
    for (; list.index < call->argument_count; list.index++) {
        rx_error failure;
        rx_status status = rx_guarded(run_one, &list, NULL, &failure);
        rx_terminal_clear(&list.terminal);
        if (status != RX_OK)
            fprintf(stderr, "%s\n", failure.message);
        highest = status > highest ? status : highest;
    }
    return highest;
}
