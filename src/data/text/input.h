/* A file or standard input, unpacked and converted to UTF-8, from front to back. */
#ifndef RX_DATA_TEXT_INPUT_H
#define RX_DATA_TEXT_INPUT_H

#include "base/names.h"
#include "base/text.h"

typedef struct {
    const char *name; /* for messages */
    int descriptor;   /* of the file, or of the temporary file that has taken its text */
    size_t file_bytes;
    bool is_plain_file; /* a regular file whose bytes are the text, so it reads in any order */
    bool ended;
    struct rx_decoder *decoder;
} rx_input;

/* A path without text is standard input. */
rx_status rx_input_open(rx_arena *arena, rx_name path, rx_input *input, rx_error *error);
/* Converts `text`, which is all that has been read so far, and what follows from `encoding`. */
rx_status rx_input_decode(rx_input *input, rx_name encoding, rx_text *text, rx_error *error);

/* Appends until `text` has `length` bytes or the input has ended. A byte that the encoding does not
 * allow ends the text with 0xff, so the check for valid UTF-8 reports its line too. */
rx_status rx_input_fill(rx_input *input, rx_text *text, size_t length, rx_error *error);

#endif
