/* The first pass over a file. Threads take blocks of equal size, and none knows whether its block
 * starts inside quotes. So each follows the quoting rules from every state at once, and a walk
 * over the blocks' results then picks the true one. */
#include "data/text/data_file.h"

#include "base/parallel.h"
#include "base/random.h"

#include <string.h>

enum { CELL_START, IN_CELL, IN_QUOTES, AT_INNER_QUOTE, STATES };
enum { LANES = 64, MARGIN = 3 }; /* loops of fixed length vectorise; a character's other bytes */

typedef struct {
    bool unreadable;
    size_t bad_byte;
    uint64_t hash;
    size_t row_ends;
    size_t entries, entries_in_tail; /* the tail follows the last line end */
    uint8_t end_state[STATES];
    size_t cut[STATES]; /* behind the last row that ends here; 0: none does */
} block;

typedef struct {
    rx_arena *scratch;
    const rx_sheet *sheet;
    size_t block_bytes;
    block *blocks;
    char **buffers;
    uint8_t next_state[256][STATES];
} survey;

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
static void tabulate_states(survey *self) {
    rx_dialect dialect = self->sheet->dialect;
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
static void follow_quotes(const survey *self, const char *at, const char *end, size_t offset,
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

static void survey_rows(const survey *self, const char *at, const char *end, size_t offset,
                        block *out) {
    rx_dialect dialect = self->sheet->dialect;
    const char *tail = at + rx_last_line_start(at, (size_t)(end - at));
    if (offset == 0 && at < end)
        out->row_ends = count_filled_lines(at + 1, end);
    else
        out->row_ends = count_filled_lines(at, end);
    if (dialect.format != RX_FORMAT_CSV) {
        char mark = dialect.format == RX_FORMAT_LIBSVM ? ':' : ',';
        out->entries = count_byte(at, tail, mark) + (mark == ',' ? out->row_ends : 0);
        out->entries_in_tail = count_byte(tail, end, mark);
    }
    /* Without quotes nothing matters before the last line end, or else the last character. */
    bool has_quotes = dialect.quote && memchr(at, dialect.quote, (size_t)(end - at));
    const char *from = at;
    if (!has_quotes && at < end && (tail > at || !rx_is_space(end[-1])))
        from = (tail > at ? tail : end) - 1;
    follow_quotes(self, from, end, offset + (size_t)(from - at), out);
}

static void survey_block(void *context, size_t index, size_t worker) {
    const survey *self = context;
    const rx_sheet *sheet = self->sheet;
    block *out = &self->blocks[index];
    size_t offset = index * self->block_bytes;
    size_t length = rx_min(self->block_bytes, sheet->length - offset);
    size_t before = rx_min(offset, MARGIN), after = rx_min(sheet->length - offset - length, MARGIN);
    out->unreadable = !rx_sheet_read(self->scratch, sheet, offset - before, before + length + after,
                                     &self->buffers[worker]);
    if (out->unreadable)
        return;
    const char *text = self->buffers[worker] + before;
    out->hash = rx_hash(text, length, 0);

    size_t back = 0;
    while (back < before && (*(text - back) & 0xc0) == 0x80)
        back++;
    size_t bad = rx_find_bad_byte(text - back, back + length, back + length + after);
    out->bad_byte = bad == RX_NONE ? RX_NONE : offset - back + bad;

    size_t head = rx_min(length, sheet->start - rx_min(sheet->start, offset));
    survey_rows(self, text + head, text + length, offset + head, out);
}

static void add_chunk(rx_arena *arena, rx_sheet *sheet, rx_chunk *chunk, size_t end) {
    enum { ENOUGH_ROWS = 64, ENOUGH_BYTES = 4 << 20 };
    /* With few rows to a chunk, threads would write to the same cache lines of every column. */
    rx_chunk *last = sheet->chunk_count ? &sheet->chunks[sheet->chunk_count - 1] : NULL;
    if (!last || last->row_room >= ENOUGH_ROWS || end - last->offset > ENOUGH_BYTES ||
        sheet->options->block_bytes) {
        last = RX_PUSH(arena, sheet->chunks, sheet->chunk_count);
        last->offset = chunk->offset;
    }
    last->length = end - last->offset;
    last->row_room += chunk->row_room;
    last->entry_room += chunk->entry_room;
    sheet->row_room += chunk->row_room;
    sheet->entry_room += chunk->entry_room;
    *chunk = (rx_chunk){.offset = end};
}

static rx_status cut_chunks(rx_arena *arena, const survey *self, size_t block_count, bool is_whole,
                            rx_sheet *sheet, rx_error *error) {
    rx_chunk chunk = {.offset = sheet->start};
    size_t state = CELL_START, end = sheet->length;
    for (size_t i = 0; i < block_count; i++) {
        const block *next = &self->blocks[i];
        if (next->unreadable)
            return RX_INVALID_AT(error, (rx_place){.file = sheet->input.name}, RX_FILE_CHANGED);
        /* A stream's text may stop within a character. */
        if (next->bad_byte != RX_NONE && (is_whole || next->bad_byte + MARGIN < sheet->length))
            return rx_sheet_bad_byte(sheet, next->bad_byte, error);
        sheet->checksum = rx_hash(&next->hash, sizeof next->hash, sheet->checksum);
        chunk.entry_room += next->entries;
        if (next->cut[state]) {
            chunk.row_room = next->row_ends;
            add_chunk(arena, sheet, &chunk, next->cut[state]);
        }
        chunk.entry_room += next->entries_in_tail;
        state = next->end_state[state];
        size_t reached = rx_min((i + 1) * self->block_bytes, sheet->length);
        if (reached > chunk.offset + RX_MAX_ROW_BYTES) {
            if (state != IN_QUOTES)
                return RX_INVALID_AT(error, rx_sheet_place(sheet, chunk.offset), RX_ROW_TOO_LONG);
            end = reached; /* enough for the reader to say where the quote opens */
            is_whole = true;
            break;
        }
    }
    if (is_whole && chunk.offset < end) {
        chunk.row_room = 1;
        chunk.entry_room++;
        add_chunk(arena, sheet, &chunk, end);
    }
    return RX_OK;
}

rx_status rx_survey(rx_arena *arena, rx_sheet *sheet, bool is_whole, rx_error *error) {
    rx_arena *scratch = rx_arena_new(arena);
    size_t block_bytes = sheet->options->block_bytes ? sheet->options->block_bytes : RX_BLOCK_BYTES;
    size_t count = rx_blocks(sheet->length, block_bytes);
    survey self = {.scratch = scratch,
                   .sheet = sheet,
                   .block_bytes = block_bytes,
                   .blocks = RX_NEW(scratch, block, count),
                   .buffers = RX_NEW(scratch, char *, rx_workers())};
    tabulate_states(&self);
    rx_parallel_for(count, survey_block, &self);
    sheet->chunks = NULL;
    sheet->chunk_count = sheet->row_room = sheet->entry_room = 0;
    RX_TRY(cut_chunks(arena, &self, count, is_whole, sheet, error));
    rx_arena_free(scratch);
    return RX_OK;
}
