/* Parses the call, runs its command and gives the exit code; also --version and `schema`. */
#include "cli/commands.h"

#include "base/parallel.h"
#include "base/system/blas_library.h"
#include "base/system/interrupt.h"
#include "config/experiment.h"
#include "numeric/elementwise.h"

#include <errno.h>
#include <gsl/gsl_version.h>
#include <stdio.h>
#include <string.h>
#include <yaml.h>

#ifdef HAVE_ZLIB
#include <zlib.h>
#endif

rx_status rx_command_version(rx_arena *arena, const rx_call *call, rx_error *error) {
    (void)arena, (void)call, (void)error;
    printf("runexp %s\n", rx_version());
    printf("GSL:      %s\n", gsl_version);
    printf("libyaml:  %s\n", yaml_get_version_string());
    printf("BLAS:     %s\n", rx_blas_description());
#ifdef HAVE_ZLIB
    printf("zlib:     %s\n", zlibVersion());
#else
    puts("zlib:     none, so gzip files cannot be read");
#endif
    printf("threads:  %zu\n", rx_workers());
    printf("kernel:   %s\n", rx_kernel_name());
    return RX_OK;
}

rx_status rx_command_schema(rx_arena *arena, const rx_call *call, rx_error *error) {
    (void)call, (void)error;
    fputs(rx_experiment_schema(arena), stdout);
    return RX_OK;
}

typedef struct {
    int count;
    char **words;
} command_line;

static rx_status dispatch(rx_arena *arena, void *context, rx_error *error) {
    const command_line *line = context;
    rx_call call;
    RX_TRY(rx_call_parse(arena, line->count, line->words, &call, error));
    rx_set_threads(call.threads);
    RX_TRY(rx_fit_threads_to_cap(error));
    return call.command(arena, &call, error);
}

/* A standard output that was closed all along is no fault if nothing was to be written. */
static rx_status close_output(rx_error *error) {
    bool failed = fflush(stdout) != 0 || ferror(stdout);
    if (failed || (fclose(stdout) != 0 && errno != EBADF))
        return RX_FAIL(error, "runexp: cannot write to standard output: %s", strerror(errno));
    return RX_OK;
}

int rx_cli_main(int argc, char **argv) {
    rx_catch_interrupts();
    rx_error error = {0};
    rx_status status = rx_guarded(dispatch, &(command_line){argc, argv}, NULL, &error);
    if (status == RX_OK)
        status = close_output(&error);
    if (status != RX_OK && error.message[0])
        fprintf(stderr, "%s\n", error.message);
    return (int)status;
}
