/* Reads bytes through zlib and iconv. */
#include "data/text/input.h"

#include "base/parallel.h"
#include "base/system/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdatomic.h>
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
    unsigned char
        bytes[PIECE]; /* the file's own; those from `used` to `held` are yet to be taken */
    size_t used, held;
#ifdef HAVE_ZLIB
    z_stream unpacker;
    enum { NOT_PACKED, IN_MEMBER, BEHIND_MEMBER, IN_PADDING } gzip;
#endif
    iconv_t converter;
    bool converts;
    size_t waiting; /* bytes of a character that the last piece cut in two */
    char piece[PIECE], converted[PIECE];
} decoder;

static void close_decoder(void *object) {
    decoder *self = object;
#ifdef HAVE_ZLIB
    if (self->gzip != NOT_PACKED)
        inflateEnd(&self->unpacker);
#endif
    if (self->descriptor >= 0)
        close(self->descriptor);
    if (self->converts)
        iconv_close(self->converter);
}

static bool is_utf8(const char *encoding) {
    return !encoding || !strcasecmp(encoding, "utf-8") || !strcasecmp(encoding, "utf8");
}

/* Reads until `count` bytes are at hand or the file ends. */
static rx_status hold_bytes(rx_input *input, size_t count, rx_error *error) {
    decoder *self = input->decoder;
    for (ssize_t got = 1; got && self->held - self->used < count;) {
        memmove(self->bytes, self->bytes + self->used, self->held - self->used);
        self->held -= self->used;
        self->used = 0;
        got = read(self->descriptor, self->bytes + self->held, PIECE - self->held);
        if (got < 0)
            return RX_INVALID_AT(error, (rx_place){.file = input->name}, "cannot read it: %s",
                                 strerror(errno));
        self->held += (size_t)got;
    }
    return RX_OK;
}

#ifdef HAVE_ZLIB
static bool starts_member(const decoder *self) {
    return self->held - self->used >= 2 && !memcmp(self->bytes + self->used, "\x1f\x8b", 2);
}

/* zlib's gzread() would pass over whatever follows the last member, such as appended rows. Zeros
 * are let through, since tapes and some tools pad a file with them. */
static rx_status unpack(rx_input *input, char *out, size_t room, size_t *count, rx_error *error) {
    decoder *self = input->decoder;
    z_stream *stream = &self->unpacker;
    rx_place place = {.file = input->name};
    stream->next_out = (Bytef *)out;
    stream->avail_out = (uInt)room;
    while (stream->avail_out == room) {
        RX_TRY(hold_bytes(input, 2, error));
        if (self->gzip == BEHIND_MEMBER)
            self->gzip = starts_member(self) ? IN_MEMBER : IN_PADDING;
        if (self->gzip == IN_PADDING) {
            if (self->used == self->held)
                break;
            if (self->bytes[self->used++])
                return RX_INVALID_AT(error, place,
                                     "other bytes follow the gzip data, as when plain rows are "
                                     "appended to a packed file; pack all of the rows again");
            continue;
        }
        stream->next_in = self->bytes + self->used;
        stream->avail_in = (uInt)(self->held - self->used);
        int result = inflate(stream, Z_NO_FLUSH);
        self->used = self->held - stream->avail_in;
        if (result == Z_MEM_ERROR)
            rx_out_of_memory();
        if (result == Z_STREAM_END && inflateReset(stream) == Z_OK)
            self->gzip = BEHIND_MEMBER;
        else if (result != Z_OK)
            return RX_INVALID_AT(
                error, place,
                "the gzip data is damaged or cut short; fetch or pack the file again");
    }
    *count = room - stream->avail_out;
    return RX_OK;
}
#endif

rx_status rx_input_open(rx_arena *arena, rx_name path, rx_input *input, rx_error *error) {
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
    input->file_bytes = (size_t)status.st_size;
    input->is_plain_file = path.text && S_ISREG(status.st_mode);
#ifdef HAVE_ZLIB
    enum { GZIP_ONLY = 16 };
    RX_TRY(hold_bytes(input, 2, error));
    if (starts_member(self)) {
        if (inflateInit2(&self->unpacker, MAX_WBITS + GZIP_ONLY) != Z_OK)
            rx_out_of_memory();
        self->gzip = IN_MEMBER;
        input->is_plain_file = false;
    }
#endif
    return RX_OK;
}

/* A count of 0 is the end of the input. */
static rx_status read_piece(rx_input *input, size_t *count, rx_error *error) {
    decoder *self = input->decoder;
    char *out = self->piece + self->waiting;
    size_t room = PIECE - self->waiting;
#ifdef HAVE_ZLIB
    if (self->gzip != NOT_PACKED)
        return unpack(input, out, room, count, error);
#endif
    RX_TRY(hold_bytes(input, 1, error));
    *count = self->held - self->used < room ? self->held - self->used : room;
    memcpy(out, self->bytes + self->used, *count);
    self->used += *count;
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

rx_status rx_input_decode(rx_input *input, rx_name encoding, rx_text *text, rx_error *error) {
    if (is_utf8(encoding.text))
        return RX_OK;
    decoder *self = input->decoder;
    self->converter = iconv_open("UTF-8", encoding.text);
    self->converts = (intptr_t)self->converter != -1;
    if (!self->converts)
        return RX_INVALID_AT(
            error, encoding.place,
            "the encoding \"%s\" is unknown; write one that `iconv -l` lists, such as "
            "utf-8 (with or without a BOM), latin1 or cp1252",
            encoding.text);
    rx_text raw = *text;
    bool had_ended = input->ended;
    *text = rx_text_new(raw.arena);
    input->is_plain_file = input->ended = false;
    for (size_t at = 0, count; at < raw.length && !input->ended; at += count) {
        count = rx_min(raw.length - at, PIECE - self->waiting);
        memcpy(self->piece + self->waiting, raw.chars + at, count);
        convert_piece(input, count, text);
    }
    if (had_ended && !input->ended) {
        input->ended = true;
        convert_piece(input, 0, text);
    }
    return RX_OK;
}

typedef struct {
    int descriptor;
    off_t offset;
    char *out;
    atomic_bool fell_short;
} side_by_side;

static void read_at_offset(void *context, size_t index, size_t worker) {
    (void)worker;
    side_by_side *job = context;
    size_t at = index * PIECE;
    if (pread(job->descriptor, job->out + at, PIECE, job->offset + (off_t)at) != PIECE)
        job->fell_short = true;
}

/* Threads read the whole pieces of a plain file straight into the text. If any of them fails,
 * nothing is taken, and reading in order then finds the cause. */
static rx_status fill_in_parallel(rx_input *input, rx_text *text, size_t length, rx_error *error) {
    decoder *self = input->decoder;
    side_by_side job = {self->descriptor, lseek(self->descriptor, 0, SEEK_CUR), NULL, false};
    if (job.offset < 0 || (size_t)job.offset >= input->file_bytes)
        return RX_OK;
    size_t pieces = rx_min(length - text->length, input->file_bytes - (size_t)job.offset) / PIECE;
    size_t room = text->length + pieces * PIECE + 1;
    if (room > text->room) {
        room += 2 * (size_t)PIECE; /* for the rest, which is read in order */
        RX_TRY(rx_require_memory((double)room, "the data's text", error));
        text->chars = rx_grow(text->arena, text->chars, room, 1);
        text->room = room;
    }
    job.out = text->chars + text->length;
    rx_parallel_for(pieces, read_at_offset, &job);
    if (!job.fell_short && lseek(self->descriptor, (off_t)(pieces * PIECE), SEEK_CUR) >= 0)
        text->length += pieces * PIECE;
    text->chars[text->length] = '\0';
    return RX_OK;
}

rx_status rx_input_fill(rx_input *input, rx_text *text, size_t length, rx_error *error) {
    if (input->is_plain_file && !input->ended && text->length < length &&
        input->decoder->used == input->decoder->held)
        RX_TRY(fill_in_parallel(input, text, length, error));
    while (!input->ended && text->length < length) {
        size_t count = 0;
        RX_TRY(read_piece(input, &count, error));
        input->ended = !count;
        if (text->length + count >= text->room)
            RX_TRY(rx_require_memory(2.0 * (double)text->length, "the data's text", error));
        if (input->decoder->converts)
            convert_piece(input, count, text);
        else
            rx_text_append(text, input->decoder->piece, count);
    }
    return RX_OK;
}
