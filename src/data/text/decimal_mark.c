/* Finds a file's decimal mark by a vote among the cells that only one mark makes numbers. */
#include "data/table/table.h"

#include <string.h>

enum { ENOUGH_VOTES = 1000, SAMPLE_WORDS = 200, DOUBTS_PER_VOTE = 20 };

static bool may_be_numbers(const rx_cells *cells) {
    if (cells->keeps_spelling)
        return false;
    if (cells->store != RX_STORE_WORDS)
        return true;
    size_t filled = 0, amounts = 0;
    for (size_t i = 0; i < rx_dictionary_count(cells->words) && i < SAMPLE_WORDS; i++) {
        const char *word = rx_dictionary_word(cells->words, i);
        filled += !rx_is_builtin_gap(word, strlen(word));
        amounts += rx_is_amount(word);
    }
    return 2 * amounts >= filled;
}

static bool has_commas(const rx_cells *cells) {
    for (size_t i = 0; cells->words && i < rx_dictionary_count(cells->words); i++) {
        const char *word = rx_dictionary_word(cells->words, i);
        if (strchr(word, ',') && rx_is_amount(word))
            return true;
    }
    return false;
}

typedef struct {
    size_t filled, amounts, points, commas;
    size_t doubts; /* cells such as 1.234, which decimal commas would make 1,000 times as large */
} ballot;

/* A column that is not read may hold anything, such as 1,2 for two ticked boxes or 8.30 for a time.
 * So it counts only where those in use show nothing, and only for commas. */
typedef enum { NO_SAY, IN_USE, NOT_READ } standing;

typedef struct {
    rx_arena *scratch;
    const rx_table *table;
    standing *standings; /* per column */
    ballot *ballots;     /* per column */
    char *text;
    const rx_sheet *doubt_sheet; /* of the first doubt in a column in use */
    size_t doubt_offset;
} poll;

static size_t votes_in(ballot votes) {
    return votes.points + votes.commas;
}

static void cast(ballot *votes, const char *word, size_t length) {
    bool is_amount = rx_is_amount(word);
    char shown = rx_decimal_shown(word);
    votes->filled += !rx_is_builtin_gap(word, length);
    votes->amounts += is_amount;
    votes->points += shown == '.';
    votes->commas += shown == ',';
    votes->doubts += is_amount && !shown && strchr(word, '.');
}

static void poll_chunk(poll *self, const rx_sheet *sheet, const rx_chunk *chunk) {
    if (!rx_sheet_read(self->scratch, sheet, chunk->offset, chunk->length, &self->text))
        return;
    rx_text word = rx_text_new(self->scratch);
    rx_scanner scanner =
        rx_scanner_new(self->scratch, sheet->dialect, self->text, self->text + chunk->length);
    for (rx_scan scan = RX_SCAN_LAST; scan == RX_SCAN_LAST && rx_scan_to_row(&scanner);) {
        scan = RX_SCAN_MORE;
        for (size_t field = 0; scan == RX_SCAN_MORE && field < sheet->field_count; field++) {
            rx_cell cell;
            scan = rx_scan_cell(&scanner, &cell);
            size_t column = sheet->fields[field].column;
            if (column == RX_NONE || !self->standings[column])
                continue;
            rx_text_clear(&word);
            rx_text_append(&word, cell.chars, cell.length);
            cast(&self->ballots[column], word.chars, word.length);
            if (!self->doubt_sheet && self->standings[column] == IN_USE &&
                self->ballots[column].doubts) {
                self->doubt_sheet = sheet;
                self->doubt_offset = chunk->offset + (size_t)(cell.start - self->text);
            }
        }
    }
}

static ballot total(const poll *self, standing of) {
    ballot sum = {0};
    for (size_t i = 0; i < self->table->column_count; i++) {
        ballot votes = self->ballots[i];
        if (self->standings[i] != of || (of == NOT_READ && 2 * votes.amounts < votes.filled))
            continue;
        sum.points += votes.points;
        sum.commas += votes.commas;
        sum.doubts += votes.doubts;
    }
    return sum;
}

static bool others_show_commas(const poll *self) {
    ballot others = total(self, NOT_READ);
    return others.commas > others.points;
}

/* Whether the first chunk has a comma that no column in use can tell of. */
static bool may_hide_commas(poll *self) {
    const rx_sheet *sheet = self->table->sheets;
    bool has_unread = false;
    for (size_t i = 0; i < self->table->column_count; i++)
        has_unread |= self->standings[i] == NOT_READ;
    return has_unread && sheet->chunk_count &&
           rx_sheet_read(self->scratch, sheet, sheet->chunks->offset, sheet->chunks->length,
                         &self->text) &&
           memchr(self->text, ',', sheet->chunks->length);
}

/* `matters`: a column in use has commas. Else only those that are not read can make it so. */
static void hold_vote(poll *self, bool matters) {
    const rx_table *table = self->table;
    if (!matters && !may_hide_commas(self))
        return;
    for (size_t i = 0; i < table->sheet_count && !votes_in(total(self, IN_USE)); i++)
        for (size_t c = 0; c < table->sheets[i].chunk_count; c++) {
            poll_chunk(self, &table->sheets[i], &table->sheets[i].chunks[c]);
            if (votes_in(total(self, IN_USE)) >= ENOUGH_VOTES || !matters)
                return;
        }
}

rx_status rx_table_find_decimal(rx_table *table, bool on_trial, rx_error *error) {
    rx_arena *scratch = rx_arena_new(table->arena);
    poll self = {.scratch = scratch,
                 .table = table,
                 .standings = RX_NEW(scratch, standing, table->column_count),
                 .ballots = RX_NEW(scratch, ballot, table->column_count)};
    bool commas_separate = table->sheets->dialect.separator == ',', matters = false;
    for (size_t i = 0; i < table->column_count; i++) {
        const rx_cells *cells = &table->columns[i];
        if (cells->store == RX_STORE_NOTHING)
            self.standings[i] = commas_separate || on_trial ? NO_SAY : NOT_READ;
        else if (may_be_numbers(cells))
            self.standings[i] = IN_USE;
        matters = matters || (self.standings[i] == IN_USE && has_commas(cells));
    }
    hold_vote(&self, matters);
    ballot votes = total(&self, IN_USE);
    bool others_decide = !votes_in(votes) && others_show_commas(&self);
    rx_arena_free(scratch);
    if (others_decide && votes.doubts)
        return RX_INVALID_AT(error, rx_sheet_place(self.doubt_sheet, self.doubt_offset),
                             "this point may mark thousands, since a column that is not in use "
                             "seems to have decimal commas; set `decimal: \",\"` if it does, or "
                             "else `decimal: \".\"`");
    /* Between commas, a decimal comma is too unusual to outweigh any doubt. */
    bool is_slip = (commas_separate ? 0 : DOUBTS_PER_VOTE * votes.commas) < votes.doubts;
    /* Which columns vote can change with later rows, so a trial needs ample evidence. */
    if (matters && votes_in(votes) >= (on_trial ? ENOUGH_VOTES : 1))
        table->decimal = votes.commas > votes.points && !is_slip ? ',' : '.';
    else if (matters && others_decide)
        table->decimal = ',';
    return RX_OK;
}
