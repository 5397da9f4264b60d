/* Moves the text of a packed, converted or piped file into a temporary file without a name, so that
 * it can be read by offset like a plain file, and is never held whole. */
#include "base/parallel.h"
#include "data/text/data_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

/* /var/tmp comes before /tmp, which is often small or in memory. Returns -1 if none will do. */
static int open_nameless(rx_arena *arena, const char **folder) {
    const char *folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp"};
    for (size_t i = 0; i < RX_COUNT(folders); i++) {
        if (!folders[i] || !*folders[i])
            continue;
        char *path = rx_format(arena, "%s/runexp-XXXXXX", folders[i]);
        int *descriptor = RX_NEW(arena, int, 1);
        if ((*descriptor = mkstemp(path)) < 0)
            continue;
        unlink(path);
        fcntl(*descriptor, F_SETFD, FD_CLOEXEC);
        rx_own(arena, descriptor, close_descriptor);
        *folder = folders[i];
        return *descriptor;
    }
    return -1;
}

static bool write_all(int descriptor, const rx_text *text) {
    for (size_t done = 0; done < text->length;) {
        ssize_t count = write(descriptor, text->chars + done, text->length - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

rx_status rx_data_file_spool(rx_data_file *file, rx_error *error) {
    const char *folder = NULL;
    int descriptor = open_nameless(file->text.arena, &folder);
    if (descriptor < 0)
        return RX_OK;
    file->input.descriptor = descriptor;
    file->on_disk = true;
    file->length = 0;
    rx_text piece = rx_text_new(file->text.arena);
    size_t line_start = 0;
    for (const rx_text *next = &file->text; next->length; next = &piece) {
        if (!write_all(descriptor, next))
            return RX_INVALID_AT(error, (rx_place){.file = file->input.name},
                                 "cannot keep its text in a temporary file in %s: %s; set TMPDIR "
                                 "to a folder with more room, or save the data as a plain file",
                                 folder, strerror(errno));
        size_t start = rx_last_line_start(next->chars, next->length);
        line_start = start ? file->length + start : line_start;
        file->length += next->length;
        if (file->length - line_start > RX_MAX_ROW_BYTES)
            return RX_INVALID_AT(error, rx_data_file_place(file, line_start), RX_ROW_TOO_LONG);
        rx_text_clear(&piece);
        RX_TRY(rx_input_fill(&file->input, &piece, RX_BLOCK_BYTES, error));
    }
    return RX_OK;
}
