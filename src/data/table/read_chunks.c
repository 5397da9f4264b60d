/* Reads the chunks in parallel, straight into the columns. A trial on the first chunk picks each
 * column's storage, so one pass is the rule; a column that outgrows its storage is read again. */
#include "base/parallel.h"
#include "base/system/memory.h"
#include "data/formats/format.h"
#include "data/table/plain_rows.h"
#include "data/table/respell.h"
#include "data/text/converted.h"

#include <string.h>

typedef struct {
    size_t file;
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
    rx_read_pass shared;
    const plan *plan;
    rx_slot *slots[2];
    size_t *dense_fields[2];
    char **buffers;         /* per worker */
    rx_scanner *scanners;   /* per worker */
    rx_dictionary ***words; /* per worker and column */
} pass;

/* An overlong row was cut off with its chunk, so any other fault in it may be an artefact. */
static void refuse_long_row(rx_row_reader *reader, const char *start) {
    if (reader->fault && *reader->fault_at == reader->file->dialect.quote)
        rx_row_fail(reader, reader->fault_at,
                    "this quote is not closed within the limit of 64 MiB for a row; close it, "
                    "or set `quote: none` if quotes are ordinary text in this file");
    else
        rx_row_fail(reader, start, RX_ROW_TOO_LONG);
}

static void read_rows(rx_row_reader *reader, rx_chunk *chunk) {
    rx_scanner *scanner = &reader->scanner;
    size_t *lengths = reader->pass->reads_entries ? reader->pass->table->entries.starts + 1 : NULL;
    size_t end_row = chunk->first_row + chunk->row_room;
    if (rx_has_plain_rows(reader))
        rx_read_plain_rows(reader, end_row);
    for (; rx_scan_to_row(scanner); reader->row++) {
        const char *start = scanner->at;
        size_t first_entry = reader->entry;
        reader->next_index = 0;
        if (reader->row == end_row)
            rx_row_fail(reader, start, RX_FILE_CHANGED);
        else
            reader->file->format->read_row(reader);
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
    const rx_data_file *file = &self->plan->table->files[job->file];
    job->worker = worker;
    job->fault_offset = chunk->offset;
    if (!rx_data_file_read(self->shared.scratch, file, chunk->offset, chunk->length,
                           &self->buffers[worker])) {
        job->fault = RX_FILE_CHANGED;
        return;
    }
    const char *text = self->buffers[worker];
    rx_row_reader reader = {
        .pass = &self->shared,
        .file = file,
        .slots = self->slots[job->file],
        .dense_fields = self->dense_fields[job->file],
        .words = self->words[worker],
        .scanner = {file->dialect, text, text + chunk->length, self->scanners[worker].unescaped},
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
    if (!work->pending[column] || cells->storage != RX_STORAGE_WORDS)
        return;
    rx_arena *scratch = rx_arena_new(self->shared.scratch);
    uint32_t **merged = NULL; /* per worker and word: its new number plus one */
    rx_cells_start_words(work->table, cells);
    for (const piece *job = work->pieces; job < work->pieces + work->piece_count; job++) {
        const rx_dictionary *own = self->words[job->worker][column];
        if (!own || (job->file && !cells->in_second_file))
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
    rx_cells_respell(work->table, cells, work->row_room);
}

static void widen_for_misfits(void *context, size_t column, size_t worker) {
    (void)worker;
    const rx_read_pass *done = context;
    double *misfits = done->misfits[column];
    if (misfits)
        rx_cells_widen(done->table, &done->table->columns[column], done->row_room, misfits);
    rx_release(misfits);
}

/* Fixed point is counted as doubles, since it may yet be widened. */
static double bytes_to_hold(const plan *work, rx_storage storage) {
    return (double)work->row_room *
           (double)rx_cell_size(storage == RX_STORAGE_FIXED ? RX_STORAGE_NUMBERS : storage);
}

static rx_status allocate(const plan *work, rx_error *error) {
    rx_table *table = work->table;
    rx_entries *entries = &table->entries;
    double bytes = work->entries_pending ? (double)work->entry_room : 0;
    bytes *= work->entries_need_doubles ? 12 : 6;
    for (size_t i = 0; i < table->column_count; i++)
        if (work->pending[i])
            bytes += bytes_to_hold(work, table->columns[i].storage);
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

static void assign_slots(pass *self, size_t file_index) {
    const plan *work = self->plan;
    const rx_data_file *file = &work->table->files[file_index];
    rx_slot *slots = RX_NEW(self->shared.scratch, rx_slot, file->field_count);
    size_t *dense = RX_NEW(self->shared.scratch, size_t, file->field_count + 1);
    self->slots[file_index] = slots;
    self->dense_fields[file_index] = dense;
    for (size_t field = 0; field < file->field_count; field++) {
        size_t column = file->fields[field].column;
        if (column == RX_NONE)
            continue;
        const rx_cells *cells = &work->table->columns[column];
        if (work->pending[column])
            *dense++ = field;
        if (work->pending[column] || (cells->storage == RX_STORAGE_SPARSE && work->entries_pending))
            slots[field] =
                (rx_slot){cells->storage, (uint32_t)column, cells->decimals, cells->array};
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
    for (size_t file = 0; file < table->file_count; file++)
        assign_slots(self, file);
    return self;
}

/* Leaves pending what must be read again, and returns whether anything must. */
static bool widen_storage(plan *work, rx_read_pass *done) {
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
            table->columns[i].storage =
                needs & 1u << RX_STORAGE_WORDS ? RX_STORAGE_WORDS : RX_STORAGE_NUMBERS;
    }
    return again;
}

static rx_status read_until_settled(plan *work, rx_error *error) {
    rx_table *table = work->table;
    for (size_t i = 0; table->decimal == ',' && i < table->file_count; i++)
        if (table->files[i].converted)
            rx_converted_use_commas(table->files[i].converted);
    work->entries_pending = table->entries.wanted;
    for (size_t i = 0; i < table->column_count; i++)
        work->pending[i] = rx_cell_size(table->columns[i].storage) > 0;
    for (bool again = true; again;) {
        RX_TRY(allocate(work, error));
        pass *self = start_pass(work);
        rx_parallel_for(work->piece_count, read_piece, self);
        for (const piece *job = work->pieces; job < work->pieces + work->piece_count; job++)
            if (job->fault)
                return RX_INVALID_AT(
                    error, rx_data_file_place(&table->files[job->file], job->fault_offset), "%s",
                    job->fault);
        rx_parallel_for(table->column_count, merge_words, self);
        rx_parallel_for(table->column_count, widen_for_misfits, &self->shared);
        again = widen_storage(work, &self->shared);
        rx_arena_free(self->shared.scratch);
    }
    return RX_OK;
}

/* Storage is first chosen for decimal points, so a file with decimal commas is read again. */
static rx_status read_with_decimal(plan *work, bool on_trial, rx_error *error) {
    rx_table *table = work->table;
    RX_TRY(read_until_settled(work, error));
    if (table->decimal)
        return RX_OK;
    RX_TRY(rx_table_find_decimal(table, on_trial, error));
    if (table->decimal != ',')
        return RX_OK;
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].storage == RX_STORAGE_WORDS && !table->columns[i].keeps_spelling)
            table->columns[i].storage = RX_STORAGE_NUMBERS;
    return read_until_settled(work, error);
}

/* Moves the chunks' rows or entries together, where blank rows or zeros left room unused. */
static void compact(const plan *work, void *array, size_t size, bool of_entries) {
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
    if (work->table->rows < work->row_room) {
        compact(work, cells->array, rx_cell_size(cells->storage), false);
        compact(work, cells->original_codes, sizeof *cells->original_codes, false);
    }
    rx_cells_apply_missing_codes(work->table, cells);
}

static void finish_entries(const plan *work) {
    rx_entries *entries = &work->table->entries;
    compact(work, entries->starts + 1, sizeof(size_t), false);
    compact(work, entries->indices, sizeof(uint32_t), true);
    if (entries->codes)
        compact(work, entries->codes, sizeof(uint16_t), true);
    else
        compact(work, entries->values, sizeof(double), true);
    for (size_t row = 0; row < work->table->rows; row++)
        entries->starts[row + 1] += entries->starts[row];
}

/* With few numeric columns fixed point saves little, compared with all else that a run keeps for
 * each row. */
static void choose_fixed_point(rx_table *table, size_t trial_rows) {
    enum { FEW_COLUMNS = 3 };
    rx_cells *end = table->columns + table->column_count;
    size_t doubles = 0;
    for (rx_cells *cells = table->columns; cells < end; cells++)
        doubles += cells->storage == RX_STORAGE_NUMBERS;
    for (rx_cells *cells = table->columns; doubles > FEW_COLUMNS && cells < end; cells++)
        if (cells->storage == RX_STORAGE_NUMBERS && !cells->missing_codes.value_count &&
            rx_find_decimals(cells->numbers, trial_rows, &cells->decimals))
            cells->storage = RX_STORAGE_FIXED;
}

/* Only a trial chooses fixed point, so a table that has it has taken over an earlier choice. */
static bool has_had_trial(const rx_table *table) {
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].storage == RX_STORAGE_FIXED)
            return true;
    return false;
}

static plan make_plan(rx_arena *scratch, rx_table *table) {
    plan work = {.table = table, .pending = RX_NEW(scratch, bool, table->column_count)};
    work.pieces = RX_NEW(scratch, piece, 1);
    for (size_t file = 0; file < table->file_count; file++)
        for (size_t i = 0; i < table->files[file].chunk_count; i++) {
            rx_chunk *chunk = &table->files[file].chunks[i];
            chunk->first_row = work.row_room;
            chunk->first_entry = work.entry_room;
            work.row_room += chunk->row_room;
            work.entry_room += chunk->entry_room;
            *RX_PUSH(scratch, work.pieces, work.piece_count) =
                (piece){.file = file, .chunk = chunk};
        }
    return work;
}

rx_status rx_table_read(rx_table *table, rx_error *error) {
    rx_arena *scratch = rx_arena_new(table->arena);
    plan work = make_plan(scratch, table);
    if (work.row_room > INT32_MAX)
        return RX_INVALID_AT(
            error, (rx_place){.file = table->files[0].input.name},
            "the data has more rows than the limit of 2,147,483,647; take a sample");
    if (work.piece_count > 1 && !has_had_trial(table)) {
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
        table->own_rows += work.pieces[i].file ? 0 : work.pieces[i].chunk->rows;
    }
    table->own_rows_read = table->own_rows;
    rx_parallel_for(table->column_count, finish_column, &work);
    if (table->entries.wanted)
        finish_entries(&work);
    rx_arena_free(scratch);
    return RX_OK;
}
