/* Reads the chunks in parallel, straight into the columns. A trial on the first chunk picks each
 * column's store, so one pass is the rule; a column that outgrows its store is read again. */
#include "data/table/row_reader.h"

#include "base/parallel.h"
#include "base/system/memory.h"

#include <string.h>

typedef struct {
    size_t sheet;
    rx_chunk *chunk;
    size_t worker; /* whose dictionaries its codes refer to */
    const char *fault;
    size_t fault_offset;
} piece;

typedef struct {
    rx_table *table;
    piece *pieces;
    size_t piece_count;
    size_t row_room, entry_room;
    bool *pending; /* per column */
    bool entries_pending, entries_need_doubles;
} plan;

typedef struct {
    rx_pass shared;
    const plan *plan;
    rx_slot *slots[2];
    size_t *dense_fields[2];
    char **buffers;         /* per worker */
    rx_scanner *scanners;   /* per worker */
    rx_dictionary ***words; /* per worker and column */
} pass;

static void *array_of(const rx_cells *cells) {
    if (cells->store == RX_STORE_WORDS)
        return cells->codes;
    if (cells->store == RX_STORE_FIXED)
        return cells->fixed;
    return cells->store == RX_STORE_BYTES ? (void *)cells->bytes : (void *)cells->numbers;
}

/* The survey has cut the row off, so whatever else seems wrong with it may not be. */
static void refuse_long_row(rx_reader *reader, const char *start) {
    if (reader->fault && *reader->fault_at == reader->sheet->dialect.quote)
        rx_reader_fail(reader, reader->fault_at,
                       "this quote is not closed within the limit of 64 MiB for a row; close it, "
                       "or set `quote: none` if quotes are ordinary text in this file");
    else
        rx_reader_fail(reader, start, RX_ROW_TOO_LONG);
}

static void read_rows(rx_reader *reader, rx_chunk *chunk) {
    static bool (*const read_row[])(rx_reader *) = {[RX_FORMAT_CSV] = rx_read_csv_row,
                                                    [RX_FORMAT_ARFF] = rx_read_arff_row,
                                                    [RX_FORMAT_LIBSVM] = rx_read_libsvm_row};
    rx_scanner *scanner = &reader->scanner;
    size_t *lengths = reader->pass->reads_entries ? reader->pass->table->entries.starts + 1 : NULL;
    for (; rx_scan_to_row(scanner); reader->row++) {
        const char *start = scanner->at;
        size_t first_entry = reader->entry;
        reader->next_index = 0;
        if (reader->row == chunk->first_row + chunk->row_room)
            rx_reader_fail(reader, start, RX_FILE_CHANGED);
        else
            read_row[reader->sheet->dialect.format](reader);
        if ((reader->fault ? scanner->end : scanner->at) - start > RX_MAX_ROW_BYTES)
            refuse_long_row(reader, start);
        if (reader->fault)
            return;
        if (lengths)
            lengths[reader->row] = reader->entry - first_entry;
    }
    chunk->rows = reader->row - chunk->first_row;
    if (lengths)
        chunk->entries = reader->entry - chunk->first_entry;
}

static void read_piece(void *context, size_t index, size_t worker) {
    pass *self = context;
    piece *job = &self->plan->pieces[index];
    rx_chunk *chunk = job->chunk;
    const rx_sheet *sheet = &self->plan->table->sheets[job->sheet];
    job->worker = worker;
    job->fault_offset = chunk->offset;
    if (!rx_sheet_read(self->shared.scratch, sheet, chunk->offset, chunk->length,
                       &self->buffers[worker])) {
        job->fault = RX_FILE_CHANGED;
        return;
    }
    const char *text = self->buffers[worker];
    rx_reader reader = {
        .pass = &self->shared,
        .sheet = sheet,
        .slots = self->slots[job->sheet],
        .dense_fields = self->dense_fields[job->sheet],
        .words = self->words[worker],
        .scanner = {sheet->dialect, text, text + chunk->length, self->scanners[worker].unescaped},
        .row = chunk->first_row,
        .entry = chunk->first_entry,
        .entry_limit = chunk->first_entry + chunk->entry_room};
    read_rows(&reader, chunk);
    job->fault = reader.fault;
    if (reader.fault)
        job->fault_offset += (size_t)(reader.fault_at - text);
}

/* Numbers a column's words in the order of the file, whichever thread met them. */
static void merge_words(void *context, size_t column, size_t worker) {
    (void)worker;
    const pass *self = context;
    const plan *work = self->plan;
    rx_cells *cells = &work->table->columns[column];
    if (!work->pending[column] || cells->store != RX_STORE_WORDS)
        return;
    rx_arena *scratch = rx_arena_new(self->shared.scratch);
    uint32_t **merged = NULL; /* per worker and word: its new number plus one */
    rx_cells_start_words(work->table, cells);
    for (const piece *job = work->pieces; job < work->pieces + work->piece_count; job++) {
        const rx_dictionary *own = self->words[job->worker][column];
        if (!own || (job->sheet && !cells->in_second_sheet))
            continue;
        merged = rx_grow(scratch, merged, job->worker + 1, sizeof *merged);
        if (!merged[job->worker])
            merged[job->worker] = RX_NEW(scratch, uint32_t, rx_dictionary_count(own));
        uint32_t *codes = cells->codes + job->chunk->first_row, *numbers = merged[job->worker];
        for (size_t row = 0; row < job->chunk->rows; row++) {
            if (!numbers[codes[row]]) {
                const char *word = rx_dictionary_word(own, codes[row]);
                numbers[codes[row]] =
                    (uint32_t)rx_dictionary_add(cells->words, word, strlen(word)) + 1;
            }
            codes[row] = numbers[codes[row]] - 1;
        }
    }
    rx_arena_free(scratch);
}

static void take_in_misfits(void *context, size_t column, size_t worker) {
    (void)worker;
    const rx_pass *done = context;
    double *misfits = done->misfits[column];
    if (misfits)
        rx_cells_widen(done->table, &done->table->columns[column], done->row_room, misfits);
    rx_release(misfits);
}

/* Fixed point counts as the doubles that it may yet become. */
static double bytes_to_hold(const plan *work, rx_store store) {
    return (double)work->row_room *
           (double)rx_cell_size(store == RX_STORE_FIXED ? RX_STORE_NUMBERS : store);
}

static rx_status allocate(const plan *work, rx_error *error) {
    rx_table *table = work->table;
    rx_entries *entries = &table->entries;
    double bytes = work->entries_pending ? (double)work->entry_room : 0;
    bytes *= work->entries_need_doubles ? 12 : 6;
    for (size_t i = 0; i < table->column_count; i++)
        if (work->pending[i])
            bytes += bytes_to_hold(work, table->columns[i].store);
    RX_TRY(rx_require_memory(bytes, "the table of data", error));
    for (size_t i = 0; i < table->column_count; i++)
        if (work->pending[i])
            rx_cells_allocate(table, &table->columns[i], work->row_room);
    if (!work->entries_pending)
        return RX_OK;
    const void *blocks[] = {entries->starts, entries->indices, entries->codes, entries->values};
    for (size_t i = 0; i < RX_COUNT(blocks); i++)
        rx_release(blocks[i]);
    bool coded = !work->entries_need_doubles;
    *entries = (rx_entries){.wanted = true};
    entries->starts = RX_NEW(table->arena, size_t, work->row_room + 1);
    entries->indices = RX_NEW(table->arena, uint32_t, work->entry_room);
    entries->codes = coded ? RX_NEW(table->arena, uint16_t, work->entry_room) : NULL;
    entries->values = RX_NEW(table->arena, double, coded ? RX_VALUE_CODES : work->entry_room);
    return RX_OK;
}

static void aim_fields(pass *self, size_t sheet_index) {
    const plan *work = self->plan;
    const rx_sheet *sheet = &work->table->sheets[sheet_index];
    rx_slot *slots = RX_NEW(self->shared.scratch, rx_slot, sheet->field_count);
    size_t *dense = RX_NEW(self->shared.scratch, size_t, sheet->field_count + 1);
    self->slots[sheet_index] = slots;
    self->dense_fields[sheet_index] = dense;
    for (size_t field = 0; field < sheet->field_count; field++) {
        size_t column = sheet->fields[field].column;
        if (column == RX_NONE)
            continue;
        const rx_cells *cells = &work->table->columns[column];
        if (work->pending[column])
            *dense++ = field;
        if (work->pending[column] || (cells->store == RX_STORE_SPARSE && work->entries_pending))
            slots[field] =
                (rx_slot){cells->store, (uint32_t)column, cells->decimals, array_of(cells)};
    }
    *dense = RX_NONE;
}

static pass *start_pass(const plan *work) {
    rx_table *table = work->table;
    rx_arena *scratch = rx_arena_new(table->arena);
    size_t workers = rx_workers();
    pass *self = RX_NEW(scratch, pass, 1);
    self->shared.scratch = scratch;
    self->shared.table = table;
    self->shared.reads_entries = work->entries_pending;
    self->shared.needs = RX_NEW(scratch, atomic_uint, table->column_count);
    self->shared.misfits = RX_NEW(scratch, double *_Atomic, table->column_count);
    self->shared.row_room = work->row_room;
    if (work->entries_pending)
        self->shared.values = RX_NEW(scratch, _Atomic uint64_t, RX_VALUE_CODES);
    self->plan = work;
    self->buffers = RX_NEW(scratch, char *, workers);
    self->scanners = RX_NEW(scratch, rx_scanner, workers);
    self->words = RX_NEW(scratch, rx_dictionary **, workers);
    for (size_t worker = 0; worker < workers; worker++) {
        self->scanners[worker] = rx_scanner_new(scratch, (rx_dialect){0}, NULL, NULL);
        self->words[worker] = RX_NEW(scratch, rx_dictionary *, table->column_count);
    }
    for (size_t sheet = 0; sheet < table->sheet_count; sheet++)
        aim_fields(self, sheet);
    return self;
}

/* Leaves pending what must be read again, and returns whether anything must. */
static bool widen_stores(plan *work, rx_pass *done) {
    rx_table *table = work->table;
    if (work->entries_pending && table->entries.codes)
        memcpy(table->entries.values, (void *)done->values, RX_VALUE_CODES * sizeof(double));
    work->entries_pending = rx_pass_lacks_codes(done);
    work->entries_need_doubles |= work->entries_pending;
    bool again = work->entries_pending;
    for (size_t i = 0; i < table->column_count; i++) {
        unsigned needs = atomic_load(&done->needs[i]);
        again |= work->pending[i] = needs != 0;
        if (needs)
            table->columns[i].store =
                needs & 1u << RX_STORE_WORDS ? RX_STORE_WORDS : RX_STORE_NUMBERS;
    }
    return again;
}

static rx_status read_until_settled(plan *work, rx_error *error) {
    rx_table *table = work->table;
    work->entries_pending = table->entries.wanted;
    for (size_t i = 0; i < table->column_count; i++)
        work->pending[i] = rx_cell_size(table->columns[i].store) > 0;
    for (bool again = true; again;) {
        RX_TRY(allocate(work, error));
        pass *self = start_pass(work);
        rx_parallel_for(work->piece_count, read_piece, self);
        for (const piece *job = work->pieces; job < work->pieces + work->piece_count; job++)
            if (job->fault)
                return RX_INVALID_AT(error,
                                     rx_sheet_place(&table->sheets[job->sheet], job->fault_offset),
                                     "%s", job->fault);
        rx_parallel_for(table->column_count, merge_words, self);
        rx_parallel_for(table->column_count, take_in_misfits, &self->shared);
        again = widen_stores(work, &self->shared);
        rx_arena_free(self->shared.scratch);
    }
    return RX_OK;
}

/* The stores so far were chosen for decimal points, so commas start them afresh. */
static rx_status read_with_decimal(plan *work, bool on_trial, rx_error *error) {
    rx_table *table = work->table;
    RX_TRY(read_until_settled(work, error));
    if (table->decimal)
        return RX_OK;
    RX_TRY(rx_table_find_decimal(table, on_trial, error));
    if (table->decimal != ',')
        return RX_OK;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].store == RX_STORE_WORDS && !table->columns[i].keeps_spelling)
            table->columns[i].store = RX_STORE_NUMBERS;
    return read_until_settled(work, error);
}

/* Moves the chunks' rows or entries together, where blank rows or zeros left room unused. */
static void close_holes(const plan *work, void *array, size_t size, bool of_entries) {
    size_t count = 0;
    for (size_t i = 0; array && i < work->piece_count; i++) {
        const rx_chunk *chunk = work->pieces[i].chunk;
        size_t first = of_entries ? chunk->first_entry : chunk->first_row;
        size_t length = of_entries ? chunk->entries : chunk->rows;
        if (first != count)
            memmove((char *)array + count * size, (char *)array + first * size, length * size);
        count += length;
    }
}

static void finish_column(void *context, size_t column, size_t worker) {
    (void)worker;
    const plan *work = context;
    rx_cells *cells = &work->table->columns[column];
    if (work->table->rows < work->row_room)
        close_holes(work, array_of(cells), rx_cell_size(cells->store), false);
    rx_cells_mark_gaps(work->table, cells);
}

static void finish_entries(const plan *work) {
    rx_entries *entries = &work->table->entries;
    close_holes(work, entries->starts + 1, sizeof(size_t), false);
    close_holes(work, entries->indices, sizeof(uint32_t), true);
    if (entries->codes)
        close_holes(work, entries->codes, sizeof(uint16_t), true);
    else
        close_holes(work, entries->values, sizeof(double), true);
    for (size_t row = 0; row < work->table->rows; row++)
        entries->starts[row + 1] += entries->starts[row];
}

/* Beside all else that a run keeps for each row, a few columns of doubles weigh little. */
static void choose_fixed_point(rx_table *table, size_t trial_rows) {
    enum { FEW_COLUMNS = 3 };
    rx_cells *end = table->columns + table->column_count;
    size_t doubles = 0;
    for (rx_cells *cells = table->columns; cells < end; cells++)
        doubles += cells->store == RX_STORE_NUMBERS;
    for (rx_cells *cells = table->columns; doubles > FEW_COLUMNS && cells < end; cells++)
        if (cells->store == RX_STORE_NUMBERS && !cells->marks.value_count &&
            rx_find_decimals(cells->numbers, trial_rows, &cells->decimals))
            cells->store = RX_STORE_FIXED;
}

static plan make_plan(rx_arena *scratch, rx_table *table) {
    plan work = {.table = table, .pending = RX_NEW(scratch, bool, table->column_count)};
    work.pieces = RX_NEW(scratch, piece, 1);
    for (size_t sheet = 0; sheet < table->sheet_count; sheet++)
        for (size_t i = 0; i < table->sheets[sheet].chunk_count; i++) {
            rx_chunk *chunk = &table->sheets[sheet].chunks[i];
            chunk->first_row = work.row_room;
            chunk->first_entry = work.entry_room;
            work.row_room += chunk->row_room;
            work.entry_room += chunk->entry_room;
            *RX_PUSH(scratch, work.pieces, work.piece_count) =
                (piece){.sheet = sheet, .chunk = chunk};
        }
    return work;
}

rx_status rx_table_read(rx_table *table, rx_error *error) {
    rx_arena *scratch = rx_arena_new(table->arena);
    plan work = make_plan(scratch, table);
    if (work.row_room > INT32_MAX)
        return RX_INVALID_AT(
            error, (rx_place){.file = table->sheets[0].input.name},
            "the data has more rows than the limit of 2,147,483,647; take a sample");
    if (work.piece_count > 1) {
        plan trial = work;
        trial.piece_count = 1;
        trial.row_room = work.pieces[0].chunk->row_room;
        trial.entry_room = work.pieces[0].chunk->entry_room;
        RX_TRY(read_with_decimal(&trial, true, error));
        choose_fixed_point(table, work.pieces[0].chunk->rows);
    }
    RX_TRY(read_with_decimal(&work, false, error));
    table->rows = table->own_rows = 0;
    for (size_t i = 0; i < work.piece_count; i++) {
        table->rows += work.pieces[i].chunk->rows;
        table->own_rows += work.pieces[i].sheet ? 0 : work.pieces[i].chunk->rows;
    }
    table->own_rows_read = table->own_rows;
    rx_parallel_for(table->column_count, finish_column, &work);
    if (table->entries.wanted)
        finish_entries(&work);
    rx_arena_free(scratch);
    return RX_OK;
}
