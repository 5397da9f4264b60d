/* Finds a file's decimal mark by a vote among the cells that only one mark makes numbers. */
#include "base/number.h"
#include "base/spelling.h"
#include "data/table/table.h"
#include "data/text/cell_shape.h"

#include <string.h>

enum { ENOUGH_VOTES = 1000, SAMPLE_WORDS = 200, AMBIGUOUS_PER_VOTE = 20 };

static bool may_be_numbers(const rx_cells *cells) {
    if (cells->keeps_spelling)
        return false;
    if (cells->storage != RX_STORAGE_WORDS)
        return true;
    size_t filled = 0, amounts = 0;
    for (size_t i = 0; i < rx_dictionary_count(cells->words) && i < SAMPLE_WORDS; i++) {
        const char *word = rx_dictionary_word(cells->words, i);
        filled += !rx_is_missing_in(RX_CODES_OF_NUMBERS, NULL, word, strlen(word));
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
    size_t
        ambiguous; /* cells such as 1.234, which decimal commas would make 1,000 times as large */
    size_t lists, lists_from_zero; /* of the commas, those like 1,3, and of these those like 0,3 */
} vote_count;

/* A column that is not read may hold anything, such as 1,2 for two ticked boxes or 8.30 for a time.
 * So it votes only where the columns in use cast no vote, and only for commas. The same holds for
 * a column that is read for subgroups alone. */
typedef enum { NO_VOTE, IN_USE, NOT_READ } column_use;

typedef struct {
    rx_arena *scratch;
    const rx_table *table;
    column_use *uses;   /* per column */
    vote_count *counts; /* per column */
    char *text;
    const rx_data_file *ambiguous_file; /* of the first ambiguous cell in a column in use */
    size_t ambiguous_offset;
} vote;

static size_t votes_in(vote_count votes) {
    return votes.points + votes.commas;
}

static void count_cell(vote_count *votes, const char *word, size_t length) {
    bool is_amount = rx_is_amount(word);
    char shown = rx_decimal_shown(word);
    votes->filled += !rx_is_missing_in(RX_CODES_OF_NUMBERS, NULL, word, length);
    votes->amounts += is_amount;
    /* A month such as 03.2021 has its point under either mark. */
    double value;
    votes->points +=
        shown == '.' && !(length == strlen("03.2021") &&
                          rx_parse_number(word, length, '.', &value) && rx_month_in_number(value));
    votes->commas += shown == ',';
    if (shown == ',' && rx_is_list_of_choices(word)) {
        votes->lists++;
        votes->lists_from_zero += *word == '0';
    }
    votes->ambiguous += is_amount && !shown && strchr(word, '.');
}

static void count_chunk(vote *self, const rx_data_file *file, const rx_chunk *chunk) {
    if (!rx_data_file_read(self->scratch, file, chunk->offset, chunk->length, &self->text))
        return;
    rx_text word = rx_text_new(self->scratch);
    rx_scanner scanner =
        rx_scanner_new(self->scratch, file->dialect, self->text, self->text + chunk->length);
    for (rx_scan scan = RX_SCAN_LAST; scan == RX_SCAN_LAST && rx_scan_to_row(&scanner);) {
        scan = RX_SCAN_MORE;
        for (size_t field = 0; scan == RX_SCAN_MORE && field < file->field_count; field++) {
            rx_cell_text cell;
            scan = rx_scan_cell(&scanner, &cell);
            size_t column = file->fields[field].column;
            /* A binary file's numbers, which alone have a mark outside quotes, suit either mark. */
            if (column == RX_NONE || !self->uses[column] ||
                (file->converted && *cell.start != '"' && memchr(cell.chars, '.', cell.length)))
                continue;
            rx_text_clear(&word);
            rx_text_append(&word, cell.chars, cell.length);
            const char *standard = rx_standard_spelling(self->scratch, word.chars);
            count_cell(&self->counts[column], standard, strlen(standard));
            if (!self->ambiguous_file && self->uses[column] == IN_USE &&
                self->counts[column].ambiguous) {
                self->ambiguous_file = file;
                self->ambiguous_offset = chunk->offset + (size_t)(cell.start - self->text);
            }
        }
    }
}

static vote_count total(const vote *self, column_use of) {
    vote_count sum = {0};
    for (size_t i = 0; i < self->table->column_count; i++) {
        vote_count votes = self->counts[i];
        if (self->uses[i] != of || (of == NOT_READ && 2 * votes.amounts < votes.filled))
            continue;
        sum.points += votes.points;
        sum.commas += votes.commas;
        sum.ambiguous += votes.ambiguous;
        sum.lists += votes.lists;
        sum.lists_from_zero += votes.lists_from_zero;
    }
    return sum;
}

static bool others_show_commas(const vote *self) {
    vote_count others = total(self, NOT_READ);
    return others.commas > others.points;
}

/* Whether some column is not read and the first chunk has a comma, which may be that column's. */
static bool may_hide_commas(vote *self) {
    const rx_data_file *file = self->table->files;
    bool has_unread = false;
    for (size_t i = 0; i < self->table->column_count; i++)
        has_unread |= self->uses[i] == NOT_READ;
    return has_unread && file->chunk_count &&
           rx_data_file_read(self->scratch, file, file->chunks->offset, file->chunks->length,
                             &self->text) &&
           memchr(self->text, ',', file->chunks->length);
}

/* `matters` says that a column in use has commas. Otherwise only the first chunk is counted, to see
 * whether the columns that are not read show decimal commas. */
static void hold_vote(vote *self, bool matters) {
    const rx_table *table = self->table;
    if (!matters && !may_hide_commas(self))
        return;
    for (size_t i = 0; i < table->file_count && !votes_in(total(self, IN_USE)); i++)
        for (size_t c = 0; c < table->files[i].chunk_count; c++) {
            count_chunk(self, &table->files[i], &table->files[i].chunks[c]);
            if (votes_in(total(self, IN_USE)) >= ENOUGH_VOTES || !matters)
                return;
        }
}

/* Flags the columns whose commas may join ticked choices, if nothing else shows decimal commas.
 * Shares such as 0,25 alone are no lists. */
static void flag_lists(const vote *self) {
    vote_count used = total(self, IN_USE), others = total(self, NOT_READ);
    bool are_lists = used.commas + others.commas == used.lists + others.lists &&
                     used.lists > used.lists_from_zero;
    for (size_t i = 0; i < self->table->column_count; i++)
        self->table->columns[i].may_be_lists = are_lists && self->counts[i].lists;
}

rx_status rx_table_find_decimal(rx_table *table, bool on_trial, rx_error *error) {
    rx_arena *scratch = rx_arena_new(table->arena);
    vote self = {.scratch = scratch,
                 .table = table,
                 .uses = RX_NEW(scratch, column_use, table->column_count),
                 .counts = RX_NEW(scratch, vote_count, table->column_count)};
    bool commas_separate = table->files->dialect.separator == ',', matters = false;
    for (size_t i = 0; i < table->column_count; i++) {
        const rx_cells *cells = &table->columns[i];
        if (cells->storage == RX_STORAGE_NONE || cells->only_divides)
            self.uses[i] = commas_separate || on_trial ? NO_VOTE : NOT_READ;
        else if (may_be_numbers(cells))
            self.uses[i] = IN_USE;
        bool is_read = self.uses[i] == IN_USE ||
                       (self.uses[i] == NOT_READ && cells->only_divides && may_be_numbers(cells));
        matters = matters || (is_read && has_commas(cells));
    }
    hold_vote(&self, matters);
    flag_lists(&self);
    vote_count votes = total(&self, IN_USE);
    bool others_decide = !votes_in(votes) && others_show_commas(&self);
    rx_arena_free(scratch);
    if (others_decide && votes.ambiguous)
        return RX_INVALID_AT(error, rx_data_file_place(self.ambiguous_file, self.ambiguous_offset),
                             "this point may mark thousands, since a column that is not in use "
                             "seems to have decimal commas; set `decimal: \",\"` if it does, or "
                             "else `decimal: \".\"`");
    /* Where commas separate the cells, decimal commas are so unusual that one cell like 1.234
     * outweighs them. */
    bool commas_are_typos =
        (commas_separate ? 0 : AMBIGUOUS_PER_VOTE * votes.commas) < votes.ambiguous;
    /* Which columns vote can change with later rows, so a trial needs ample evidence. */
    if (matters && votes_in(votes) >= (on_trial ? ENOUGH_VOTES : 1))
        table->decimal = votes.commas > votes.points && !commas_are_typos ? ',' : '.';
    else if (matters && others_decide)
        table->decimal = ',';
    return RX_OK;
}
