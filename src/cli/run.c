/* runexp EXPERIMENT.yaml... */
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
    const char **owners;    /* the experiment that has each */
} batch;

static rx_status claim_folder(rx_arena *arena, batch *b, const char *path, rx_error *error) {
    rx_experiment *experiment;
    RX_TRY(rx_experiment_load(arena, path, b->call->overrides, b->call->override_count, &experiment,
                              error));
    const char *folder = rx_safe_name(arena, experiment->name);
    size_t number = rx_dictionary_add(b->folders, folder, strlen(folder));
    if (b->owners[number])
        return RX_INVALID_AT(error, ((rx_place){.file = path}),
                             "its report would overwrite that of %s, as both are named \"%s\"; "
                             "give one of them another `name`",
                             b->owners[number], folder);
    b->owners[number] = path;
    return RX_OK;
}

static rx_status run_one(rx_arena *arena, void *context, rx_error *error) {
    batch *b = context;
    const rx_call *call = b->call;
    const char *path = call->arguments[b->index];
    bool several = call->argument_count > 1;
    if (several)
        RX_TRY(claim_folder(arena, b, path, error));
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
        .listener = rx_terminal_listener(&b->terminal, several ? path : NULL, call->quiet)};
    rx_reply reply = {0};
    RX_TRY(rx_perform(arena, &request, &reply, error));
    rx_terminal_clear(&b->terminal);
    if (call->quiet)
        return RX_OK;
    if (several)
        printf("%s== %s ==\n", b->index ? "\n" : "", rx_printable(arena, path));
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
    batch b = {.call = call,
               .folders = rx_dictionary_new(arena),
               .owners = RX_NEW(arena, const char *, call->argument_count)};
    rx_status highest = RX_OK;
    for (; b.index < call->argument_count; b.index++) {
        rx_error failure;
        rx_status status = rx_guarded(run_one, &b, NULL, &failure);
        rx_terminal_clear(&b.terminal);
        if (status != RX_OK)
            rx_print_error(&failure);
        highest = status > highest ? status : highest;
    }
    return highest;
}
