/* Reads bytes through zlib and iconv. */
#include "data/text/input.h"

#include "base/system/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef HAVE_ZLIB
#include <zlib.h>
#endif

enum { PIECE = 1 << 16 };

typedef struct rx_decoder {
    int descriptor;
#ifdef HAVE_ZLIB
    gzFile unpacker; /* passes plain bytes through */
#endif
    iconv_t converter;
    bool converts;
    size_t waiting; /* bytes of a character that the last piece cut in two */
    char piece[PIECE], converted[PIECE];
} decoder;

static void close_decoder(void *object) {
    decoder *self = object;
#ifdef HAVE_ZLIB
    if (self->unpacker)
        gzclose(self->unpacker);
    else
#endif
        if (self->descriptor >= 0)
        close(self->descriptor);
    if (self->converts)
        iconv_close(self->converter);
}

static bool is_utf8(const char *encoding) {
    return !encoding || !strcasecmp(encoding, "utf-8") || !strcasecmp(encoding, "utf8");
}

rx_status rx_input_open(rx_arena *arena, rx_name path, rx_name encoding, rx_input *input,
                        rx_error *error) {
    decoder *self = RX_NEW(arena, decoder, 1);
    self->descriptor = -1;
    rx_own(arena, self, close_decoder);
    *input = (rx_input){.name = path.text ? path.text : "standard input", .decoder = self};
    self->descriptor = input->descriptor =
        path.text ? open(path.text, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    struct stat status;
    if (self->descriptor < 0 || fstat(self->descriptor, &status) != 0)
        return RX_INVALID_AT(error, path.place, "cannot read %s: %s; check the path", input->name,
                             strerror(errno));
    if (S_ISDIR(status.st_mode))
        return RX_INVALID_AT(error, path.place, "%s is a folder; name a data file", input->name);
    if (!is_utf8(encoding.text)) {
        self->converter = iconv_open("UTF-8", encoding.text);
        self->converts = (intptr_t)self->converter != -1;
        if (!self->converts)
            return RX_INVALID_AT(
                error, encoding.place,
                "the encoding \"%s\" is unknown; write one that `iconv -l` lists, such as "
                "utf-8 (with or without a BOM), latin1 or cp1252",
                encoding.text);
    }
    input->file_bytes = (size_t)status.st_size;
    input->is_plain_file = path.text && S_ISREG(status.st_mode) && !self->converts;
#ifdef HAVE_ZLIB
    self->unpacker = gzdopen(self->descriptor, "rb");
    if (!self->unpacker)
        rx_out_of_memory();
    gzbuffer(self->unpacker, PIECE);
    input->is_plain_file &= gzdirect(self->unpacker) != 0;
#endif
    return RX_OK;
}

static rx_status read_piece(rx_input *input, size_t *count, rx_error *error) {
    decoder *self = input->decoder;
    rx_place place = {.file = input->name};
#ifdef HAVE_ZLIB
    int got =
        gzread(self->unpacker, self->piece + self->waiting, (unsigned)(PIECE - self->waiting));
    int problem = Z_OK;
    if (got <= 0)
        gzerror(self->unpacker, &problem);
    if (problem == Z_MEM_ERROR)
        rx_out_of_memory();
    if (problem != Z_OK && problem != Z_ERRNO)
        return RX_INVALID_AT(error, place,
                             "the gzip data is damaged or cut short; fetch or pack the file again");
#else
    ssize_t got = read(self->descriptor, self->piece + self->waiting, PIECE - self->waiting);
#endif
    if (got < 0)
        return RX_INVALID_AT(error, place, "cannot read it: %s", strerror(errno));
    *count = (size_t)got;
    input->ended = got == 0;
    return RX_OK;
}

static void convert_piece(rx_input *input, size_t count, rx_text *text) {
    decoder *self = input->decoder;
    char *from = self->piece;
    size_t left = self->waiting + count;
    int problem;
    do {
        char *to = self->converted;
        size_t room = PIECE;
        size_t result = iconv(self->converter, input->ended ? NULL : &from, &left, &to, &room);
        problem = result == (size_t)-1 ? errno : 0;
        rx_text_append(text, self->converted, PIECE - room);
    } while (problem == E2BIG);
    memmove(self->piece, from, left);
    self->waiting = left;
    if (problem == EILSEQ || (input->ended && left)) {
        rx_text_put(text, "\xff");
        input->ended = true;
    }
}

rx_status rx_input_fill(rx_input *input, rx_text *text, size_t length, rx_error *error) {
    while (!input->ended && text->length < length) {
        size_t count = 0;
        RX_TRY(read_piece(input, &count, error));
        if (text->length + count >= text->room)
            RX_TRY(rx_require_memory(2.0 * (double)text->length, "the data's text", error));
        if (input->decoder->converts)
            convert_piece(input, count, text);
        else
            rx_text_append(text, input->decoder->piece, count);
    }
    return RX_OK;
}
