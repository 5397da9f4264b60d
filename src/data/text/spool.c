/* Moves the text of a packed, converted or piped file into a temporary file without a name, so that
 * it can be read by offset like a plain file, and is never held whole. */
#include "base/files.h"
#include "base/parallel.h"
#include "data/text/data_file.h"

#include <errno.h>
#include <string.h>

rx_status rx_data_file_spool(rx_data_file *file, rx_error *error) {
    const char *folder = NULL;
    int descriptor = rx_open_nameless(file->text.arena, &folder);
    if (descriptor < 0)
        return RX_OK;
    file->input.descriptor = descriptor;
    file->on_disk = true;
    file->length = 0;
    rx_text piece = rx_text_new(file->text.arena);
    size_t line_start = 0;
    for (const rx_text *next = &file->text; next->length; next = &piece) {
        if (!rx_write_all(descriptor, next->chars, next->length))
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
