/* The command `runexp predict MODEL.yaml DATA [-o FILE]`, and its care for the output file. */
#include "api/predict.h"

#include "base/files.h"
#include "base/system/interrupt.h"
#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    FILE *file;
    char *draft; /* the file's name until it is complete; NULL if it is written in place */
} output;

static void discard_output(void *object) {
    output *out = object;
    if (out->file)
        fclose(out->file);
    if (out->draft)
        unlink(out->draft);
}

static rx_status cannot_write(const char *path, rx_error *error) {
    return RX_FAIL(error, "%s: cannot write it: %s", path, strerror(errno));
}

static bool is_input(const struct stat *file, const char *input) {
    struct stat other;
    int result = strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(input, &other);
    return result == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* The programs that own these endings refuse to open text under them. */
static bool names_binary_format(const char *path) {
    static const char *const endings[] = {".xlsx", ".dta", ".sav", ".sas7bdat"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < RX_COUNT(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return false;
}

/* A regular file is written under a temporary name and then renamed, so that a failure leaves the
 * old one as it was. */
static rx_status open_output(rx_arena *arena, const rx_predict_request *request, const char *path,
                             output *out, rx_error *error) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    rx_place place = {.file = path};
    if (exists && S_ISDIR(old.st_mode))
        return RX_INVALID_AT(error, place, "this is a folder; give -o the name of a file");
    if (exists && !S_ISREG(old.st_mode)) {
        out->file = fopen(path, "we");
        return out->file ? RX_OK : cannot_write(path, error);
    }
    if (exists && (is_input(&old, request->data_path) || is_input(&old, request->model_path)))
        return RX_INVALID_AT(
            error, place, "the predictions would overwrite their own input; give -o another file");
    if (exists && access(path, W_OK) != 0)
        return cannot_write(path, error);
    char *draft =
        rx_path_join(arena, rx_path_folder(arena, rx_path_resolve(arena, path)), ".runexp-XXXXXX");
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return cannot_write(path, error);
    out->draft = draft;
    fchmod(descriptor, exists ? old.st_mode & 0777 : new_file_mode());
    out->file = fdopen(descriptor, "w");
    if (!out->file)
        close(descriptor);
    return out->file ? RX_OK : cannot_write(path, error);
}

static rx_status predict_into(rx_arena *arena, const rx_predict_request *request, const char *path,
                              rx_error *error) {
    rx_hold_interrupts(arena);
    output *out = rx_own(arena, RX_NEW(arena, output, 1), discard_output);
    RX_TRY(open_output(arena, request, path, out, error));
    RX_TRY(rx_predict_file(arena, request, out->file, error));
    /* Ctrl-C also ends a program that pipes the data in, so the input may have been cut short. */
    if (rx_interrupted())
        return RX_FAIL(error, "interrupted");
    FILE *file = out->file;
    out->file = NULL;
    if (fclose(file) != 0 || (out->draft && rename(out->draft, rx_path_resolve(arena, path)) != 0))
        return cannot_write(path, error);
    out->draft = NULL;
    return RX_OK;
}

rx_status rx_command_predict(rx_arena *arena, const rx_call *call, rx_error *error) {
    rx_terminal terminal;
    rx_predict_request request = {.model_path = call->arguments[0],
                                  .data_path = call->arguments[1],
                                  .overrides = call->overrides,
                                  .override_count = call->override_count,
                                  .options = call->predict,
                                  .listener = rx_terminal_listener(&terminal, NULL, call->quiet)};
    if (call->output && !call->quiet && names_binary_format(call->output))
        fputs("warning: predictions are written as CSV; give -o a name that ends in .csv\n",
              stderr);
    rx_status status = call->output && strcmp(call->output, "-") != 0
                           ? predict_into(arena, &request, call->output, error)
                           : rx_predict_file(arena, &request, stdout, error);
    if (status == RX_INVALID)
        rx_mention_set(error);
    return status;
}
