/* Copies a pipe to a temporary file, which needs disk space in place of memory. */
#include "api/rereadable.h"

#include "base/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_file(void *file) {
    fclose(file);
}

rx_status rx_make_rereadable(rx_arena *arena, const char **path, rx_error *error) {
    struct stat file;
    bool named = strcmp(*path, "-") != 0;
    /* The reader has the message for a folder, and for a file that does not exist. */
    if (named && (stat(*path, &file) != 0 || S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)))
        return RX_OK;
    FILE *in = named ? fopen(*path, "re") : stdin;
    if (!in)
        return RX_FAIL(error, "%s: cannot read it: %s", *path, strerror(errno));
    if (named)
        rx_own(arena, in, close_file);

    const char *folder = "a temporary folder";
    char block[1 << 16];
    int descriptor = rx_open_nameless(arena, &folder);
    bool copied = descriptor >= 0;
    for (size_t length = sizeof block; copied && length == sizeof block;) {
        length = fread(block, 1, sizeof block, in);
        copied = !ferror(in) && rx_write_all(descriptor, block, length);
    }
    if (!copied || dup2(descriptor, STDIN_FILENO) < 0)
        return RX_FAIL(error,
                       "cannot copy the input to %s in order to count its rows: %s; set TMPDIR to "
                       "another folder, or give --top a number of rows",
                       folder, strerror(errno));
    *path = "-";
    return rx_rewind_input(*path, error);
}

rx_status rx_rewind_input(const char *path, rx_error *error) {
    if (strcmp(path, "-") == 0 && lseek(STDIN_FILENO, 0, SEEK_SET) < 0)
        return RX_FAIL(error, "cannot read the input again: %s", strerror(errno));
    return RX_OK;
}
