/* Finds a file's decimal mark by a vote among the cells that only one mark makes numbers. */
#include "data/table.h"

#include <string.h>

enum { ENOUGH_VOTES = 1000, SAMPLE_WORDS = 200, DOUBTS_PER_VOTE = 20 };

static bool may_be_numbers(const rx_cells *cells) {
    if (cells->keeps_spelling || cells->store == RX_STORE_NOTHING)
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
    const bool *has_vote; /* per column */
    size_t points, commas;
    size_t doubts; /* cells such as 1.234, which decimal commas would make 1,000 times as large */
} ballot;

static void count_votes(rx_arena *scratch, const rx_sheet *sheet, ballot *votes) {
    char *text = NULL;
    rx_text word = rx_text_new(scratch);
    rx_scanner scanner = rx_scanner_new(scratch, sheet->dialect, NULL, NULL);
    for (const rx_chunk *chunk = sheet->chunks; chunk < sheet->chunks + sheet->chunk_count;
         chunk++) {
        if (!rx_sheet_read(scratch, sheet, chunk->offset, chunk->length, &text))
            return;
        scanner.at = text;
        scanner.end = text + chunk->length;
        while (rx_scan_to_row(&scanner)) {
            rx_scan scan = RX_SCAN_MORE;
            for (size_t field = 0; scan == RX_SCAN_MORE && field < sheet->field_count; field++) {
                rx_cell cell;
                scan = rx_scan_cell(&scanner, &cell);
                size_t column = sheet->fields[field].column;
                if (column == RX_NONE || !votes->has_vote[column])
                    continue;
                rx_text_clear(&word);
                rx_text_append(&word, cell.chars, cell.length);
                char shown = rx_decimal_shown(word.chars);
                votes->points += shown == '.';
                votes->commas += shown == ',';
                votes->doubts += !shown && strchr(word.chars, '.') && rx_is_amount(word.chars);
            }
            if (scan != RX_SCAN_LAST || votes->points + votes->commas >= ENOUGH_VOTES)
                return;
        }
    }
}

bool rx_table_finds_commas(rx_table *table, bool on_trial) {
    if (table->decimal)
        return false;
    rx_arena *scratch = rx_arena_new(table->arena);
    bool *has_vote = RX_NEW(scratch, bool, table->column_count), matters = false;
    for (size_t i = 0; i < table->column_count; i++) {
        has_vote[i] = may_be_numbers(&table->columns[i]);
        matters = matters || (has_vote[i] && has_commas(&table->columns[i]));
    }
    ballot votes = {.has_vote = has_vote};
    for (size_t i = 0; matters && i < table->sheet_count && !votes.points && !votes.commas; i++)
        if (table->sheets[i].chunk_count)
            count_votes(scratch, &table->sheets[i], &votes);
    bool is_slip = DOUBTS_PER_VOTE * votes.commas < votes.doubts;
    /* Which columns vote can change with later rows, so a trial needs ample evidence. */
    if (votes.points + votes.commas >= (on_trial ? ENOUGH_VOTES : 1))
        table->decimal = votes.commas > votes.points && !is_slip ? ',' : '.';
    rx_arena_free(scratch);
    return table->decimal == ',';
}
