/* The first pass over a file, which checks the encoding and cuts the rows into chunks. Threads take
 * blocks of equal size, and none knows whether its block starts inside quotes. So each follows the
 * quoting rules from every state at once, and a walk over the blocks' results then picks the true
 * state. */
#include "base/parallel.h"
#include "base/random.h"
#include "base/spelling.h"
#include "data/formats/format.h"

#include <string.h>

enum { CELL_START, IN_CELL, IN_QUOTES, AT_INNER_QUOTE, STATES };
enum {
    LANES = 64, /* loops of this fixed length vectorise */
    REACH = 32, /* how far a block's neighbours are read, for a name that crosses its edge */
    MARGIN = 3  /* the most bytes of a UTF-8 character that follow its first */
};

typedef struct {
    bool unreadable, has_name;
    size_t bad_byte;
    uint64_t hash;
    size_t row_ends;
    size_t entries, entries_in_tail; /* the tail follows the last line end */
    uint8_t end_state[STATES];
    size_t cut[STATES]; /* behind the last row that ends here; 0: none does */
} block;

typedef struct {
    rx_arena *scratch;
    const rx_data_file *file;
    size_t block_bytes;
    block *blocks;
    char **buffers;
    const char *name; /* of a column, to be looked for among the cells; or NULL */
    size_t rare_byte; /* its offset in the name */
    uint8_t next_state[256][STATES];
} block_scan;

static bool is_plain_ascii(const char *text) {
    uint8_t high = 0;
    for (size_t i = 0; i < LANES; i++)
        high |= (uint8_t)(text[i] | (text[i] - 1));
    return high < 0x80;
}

size_t rx_find_bad_byte(const char *text, size_t length, size_t readable) {
    for (size_t at = 0; at < length;) {
        if (at + LANES <= length && is_plain_ascii(text + at)) {
            at += LANES;
            continue;
        }
        for (size_t stop = rx_min(at + LANES, length); at < stop;) {
            uint32_t code;
            size_t width = rx_utf8_decode(text + at, readable - at, &code);
            if (!width || !code)
                return at;
            at += width;
        }
    }
    return RX_NONE;
}

static inline uint8_t ends_filled_line(const char *at) {
    return (uint8_t)(((at[0] == '\n') | (at[0] == '\r')) & (at[-1] != '\n') & (at[-1] != '\r'));
}

static size_t count_filled_lines(const char *at, const char *end) {
    size_t count = 0;
    for (; end - at >= LANES; at += LANES) {
        uint8_t some = 0;
        for (size_t i = 0; i < LANES; i++)
            some = (uint8_t)(some + ends_filled_line(at + i));
        count += some;
    }
    for (; at < end; at++)
        count += ends_filled_line(at);
    return count;
}

static size_t count_byte(const char *at, const char *end, char byte) {
    size_t count = 0;
    for (; end - at >= LANES; at += LANES) {
        uint8_t some = 0;
        for (size_t i = 0; i < LANES; i++)
            some = (uint8_t)(some + (at[i] == byte));
        count += some;
    }
    for (; at < end; at++)
        count += *at == byte;
    return count;
}

/* The scanner's rules for where a row ends, as a table. */
static void tabulate_states(block_scan *self) {
    rx_dialect dialect = self->file->dialect;
    for (int byte = 0; byte < 256; byte++) {
        char c = (char)byte;
        uint8_t *next = self->next_state[byte];
        bool separates = c == dialect.separator || (dialect.separator == ' ' && rx_is_space(c));
        memset(next, separates || rx_is_line_end(c) ? CELL_START : IN_CELL, STATES);
        next[IN_QUOTES] = IN_QUOTES;
        if (rx_is_space(c))
            next[CELL_START] = CELL_START;
        if (c && c == dialect.quote) {
            next[CELL_START] = next[AT_INNER_QUOTE] = IN_QUOTES;
            next[IN_QUOTES] = AT_INNER_QUOTE;
        }
    }
}

/* `offset` is that of `at`. */
static void follow_quotes(const block_scan *self, const char *at, const char *end, size_t offset,
                          block *out) {
    uint8_t states[STATES] = {CELL_START, IN_CELL, IN_QUOTES, AT_INNER_QUOTE};
    for (; at < end; at++) {
        const uint8_t *next = self->next_state[(uint8_t)*at];
        offset++;
#pragma GCC unroll 4
        for (size_t s = 0; s < STATES; s++)
            states[s] = next[states[s]];
        if (rx_is_line_end(*at))
            for (size_t s = 0; s < STATES; s++)
                if (states[s] != IN_QUOTES)
                    out->cut[s] = offset;
    }
    memcpy(out->end_state, states, STATES);
}

static void scan_rows(const block_scan *self, const char *at, const char *end, size_t offset,
                      block *out) {
    rx_dialect dialect = self->file->dialect;
    const char *tail = at + rx_last_line_start(at, (size_t)(end - at));
    if (offset == 0 && at < end)
        out->row_ends = count_filled_lines(at + 1, end);
    else
        out->row_ends = count_filled_lines(at, end);
    char byte = self->file->format->entry_byte;
    if (byte) { /* a row has one entry more than it has separators */
        out->entries = count_byte(at, tail, byte) + (byte == dialect.separator ? out->row_ends : 0);
        out->entries_in_tail = count_byte(tail, end, byte);
    }
    /* Without quotes, the end state depends only on the text from the last line end, or else on the
     * last character. */
    bool has_quotes = dialect.quote && memchr(at, dialect.quote, (size_t)(end - at));
    const char *from = at;
    if (!has_quotes && at < end && (tail > at || !rx_is_space(end[-1])))
        from = (tail > at ? tail : end) - 1;
    follow_quotes(self, from, end, offset + (size_t)(from - at), out);
}

/* A repeated header holds every name, so looking for one will do. The one with the rarest byte in
 * the first rows lets memchr() pass over nearly all of the text. */
static void choose_name(block_scan *self) {
    enum { SAMPLE_BYTES = 1 << 14 };
    const rx_data_file *file = self->file;
    size_t counts[256] = {0}, fewest = SIZE_MAX;
    for (size_t at = file->start; at < rx_min(file->text.length, file->start + SAMPLE_BYTES); at++)
        counts[(uint8_t)file->text.chars[at]]++;
    for (const rx_field *field = file->fields; field < file->fields + file->field_count; field++) {
        /* The file may spell such a name with other bytes, so it is the last resort. */
        size_t handicap =
            strchr(field->name, '"') || rx_has_composed(field->name) ? SAMPLE_BYTES : 0;
        for (size_t i = 0; !field->unnamed && i < REACH && field->name[i]; i++)
            if (counts[(uint8_t)field->name[i]] + handicap < fewest) {
                fewest = counts[(uint8_t)field->name[i]] + handicap;
                self->name = field->name;
                self->rare_byte = i;
            }
    }
}

/* Whether the name starts a word whose rare byte lies from `at` to `end`. The text from `first` to
 * `last` may be looked at. */
static bool has_name(const block_scan *self, const char *first, const char *at, const char *end,
                     const char *last) {
    size_t length = rx_min(strlen(self->name), REACH), rare = self->rare_byte;
    for (; (at = memchr(at, self->name[rare], (size_t)(end - at))); at++)
        if ((size_t)(at - first) >= rare && (size_t)(last - at) >= length - rare &&
            !memcmp(at - rare, self->name, length) &&
            (at - rare == first || !rx_is_letter(*(at - rare - 1))) &&
            (length == REACH || !rx_is_letter(*(at - rare + length))))
            return true;
    return false;
}

static void scan_block(void *context, size_t index, size_t worker) {
    const block_scan *self = context;
    const rx_data_file *file = self->file;
    block *out = &self->blocks[index];
    size_t offset = index * self->block_bytes;
    size_t length = rx_min(self->block_bytes, file->length - offset);
    size_t before = rx_min(offset, REACH), after = rx_min(file->length - offset - length, REACH);
    out->unreadable = !rx_data_file_read(self->scratch, file, offset - before,
                                         before + length + after, &self->buffers[worker]);
    if (out->unreadable)
        return;
    const char *text = self->buffers[worker] + before;
    out->hash = rx_hash(text, length, 0);

    size_t back = 0;
    while (back < rx_min(before, MARGIN) && (*(text - back) & 0xc0) == 0x80)
        back++;
    size_t bad = rx_find_bad_byte(text - back, back + length, back + length + after);
    out->bad_byte = bad == RX_NONE ? RX_NONE : offset - back + bad;

    size_t head = rx_min(length, file->start - rx_min(file->start, offset));
    scan_rows(self, text + head, text + length, offset + head, out);
    out->has_name = self->name && has_name(self, text - before, text + head, text + length,
                                           text + length + after);
}

static void add_chunk(rx_arena *arena, rx_data_file *file, rx_chunk *chunk, size_t end) {
    enum { ENOUGH_ROWS = 64, ENOUGH_BYTES = 4 << 20 };
    /* With few rows to a chunk, threads would write to the same cache lines of every column. */
    rx_chunk *last = file->chunk_count ? &file->chunks[file->chunk_count - 1] : NULL;
    if (!last || last->row_room >= ENOUGH_ROWS || end - last->offset > ENOUGH_BYTES ||
        file->options->block_bytes) {
        last = RX_PUSH(arena, file->chunks, file->chunk_count);
        last->offset = chunk->offset;
    }
    last->length = end - last->offset;
    last->row_room += chunk->row_room;
    last->entry_room += chunk->entry_room;
    file->row_room += chunk->row_room;
    file->entry_room += chunk->entry_room;
    *chunk = (rx_chunk){.offset = end};
}

static rx_status cut_chunks(rx_arena *arena, const block_scan *self, size_t block_count,
                            bool is_whole, rx_data_file *file, rx_error *error) {
    rx_chunk chunk = {.offset = file->start};
    size_t state = CELL_START, end = file->length;
    for (size_t i = 0; i < block_count; i++) {
        const block *next = &self->blocks[i];
        if (next->unreadable)
            return RX_INVALID_AT(error, (rx_place){.file = file->input.name}, RX_FILE_CHANGED);
        /* A stream's text may stop within a character. */
        if (next->bad_byte != RX_NONE && (is_whole || next->bad_byte + MARGIN < file->length))
            return rx_refuse_bad_byte(file, next->bad_byte, error);
        file->checksum = rx_hash(&next->hash, sizeof next->hash, file->checksum);
        file->may_repeat_header |= next->has_name;
        chunk.entry_room += next->entries;
        if (next->cut[state]) {
            chunk.row_room = next->row_ends;
            add_chunk(arena, file, &chunk, next->cut[state]);
        }
        chunk.entry_room += next->entries_in_tail;
        state = next->end_state[state];
        size_t reached = rx_min((i + 1) * self->block_bytes, file->length);
        if (reached > chunk.offset + RX_MAX_ROW_BYTES) {
            if (state != IN_QUOTES)
                return RX_INVALID_AT(error, rx_data_file_place(file, chunk.offset),
                                     RX_ROW_TOO_LONG);
            end = reached; /* the row reader then reports where the quote opens */
            is_whole = true;
            break;
        }
    }
    if (is_whole && chunk.offset < end) {
        chunk.row_room = 1;
        chunk.entry_room++;
        add_chunk(arena, file, &chunk, end);
    }
    return RX_OK;
}

rx_status rx_find_chunks(rx_arena *arena, rx_data_file *file, bool is_whole, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    size_t block_bytes = file->options->block_bytes ? file->options->block_bytes : RX_BLOCK_BYTES;
    size_t count = rx_blocks(file->length, block_bytes);
    block_scan self = {.scratch = scratch,
                       .file = file,
                       .block_bytes = block_bytes,
                       .blocks = RX_NEW(scratch, block, count),
                       .buffers = RX_NEW(scratch, char *, rx_workers())};
    tabulate_states(&self);
    if (rx_may_have_strays(file) && file->options->header != RX_NO)
        choose_name(&self);
    file->may_repeat_header = false;
    file->strays.count = 0;
    rx_parallel_for(count, scan_block, &self);
    file->chunks = NULL;
    file->chunk_count = file->row_room = file->entry_room = 0;
    RX_TRY(cut_chunks(arena, &self, count, is_whole, file, error));
    rx_arena_free(scratch);
    return RX_OK;
}
