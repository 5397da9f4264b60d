/* Reads new rows for a saved model. Each batch is a small table that is read as a whole file is,
 * except that the model dictates the kinds of its columns. */
#include "data/stream.h"

#include "base/parallel.h"
#include "data/checks/drift.h"
#include "data/dataset/loader.h"
#include "data/table/stray_rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each batch costs some work per column and level, which its rows must outweigh. */
enum { BYTES_PER_COLUMN = 512, BYTES_PER_LEVEL = 64 };
/* More blocks keep more threads busy, but each row takes memory, so short rows get the fewest. */
enum { FEWEST_BLOCKS = 4, MOST_BLOCKS = 16, FIELDS_PER_BLOCK = 2 };

struct rx_stream {
    rx_read_options options;
    rx_wanted_columns wanted;
    rx_findings *findings;
    rx_drift *drift; /* or NULL */
    rx_data_file file;
    rx_table pattern;   /* its columns hold no cells; each batch starts from a copy */
    size_t *sources;    /* per wanted column, the table's; RX_NONE for the sparse one */
    uint32_t *indices;  /* libsvm: those of the columns, rising */
    const char **units; /* per column of the table, its unit in training; "" for none */
    size_t sparse_width;
    /* A field fills one column of a table. So if a column is both wanted and copied, the copies
     * have a table of their own, and each batch is read twice. */
    bool copies_apart;
    rx_table of_copies;
    size_t *copied, copy_count; /* columns of the table */
    size_t rows_before, rows_dropped;
    rx_column_sum *sums; /* per column, of the batches so far; NULL before the first */
};

static rx_cells *add_column(rx_stream *stream, const rx_wanted_column *wanted, const char *name) {
    return rx_table_add(
        &stream->pattern,
        (rx_field){.name = name, .levels = wanted->levels, .level_count = wanted->level_count});
}

static rx_status refuse_format(const rx_stream *stream, const char *format, rx_error *error) {
    return RX_INVALID_AT(error, (rx_place){.file = stream->file.input.name},
                         "the model needs rows in the %s format; convert the file, or set `format`",
                         format);
}

static int by_index(const void *a, const void *b) {
    size_t x = rx_index_named((*(const rx_wanted_column *const *)a)->name);
    size_t y = rx_index_named((*(const rx_wanted_column *const *)b)->name);
    return (x > y) - (x < y);
}

static rx_status add_columns(rx_arena *arena, rx_stream *stream, rx_error *error) {
    rx_wanted_columns wanted = stream->wanted;
    rx_table *table = &stream->pattern;
    const rx_file_format *format = stream->file.format;
    const rx_wanted_column **order = RX_NEW(arena, const rx_wanted_column *, wanted.count);
    for (size_t i = 0; i < wanted.count; i++)
        order[i] = &wanted.items[i];
    if (format->is_indexed)
        qsort((void *)order, wanted.count, sizeof(const rx_wanted_column *), by_index);
    for (size_t i = 0; i < wanted.count; i++) {
        const rx_wanted_column *column = order[i];
        stream->sources[column - wanted.items] =
            column->kind == RX_COLUMN_SPARSE ? RX_NONE : table->column_count;
        if (column->kind != RX_COLUMN_SPARSE) {
            if (format->is_indexed && rx_index_named(column->name) == RX_NONE)
                return refuse_format(stream, "CSV or ARFF", error);
            stream->indices[table->column_count] = (uint32_t)rx_index_named(column->name);
            add_column(stream, column, column->name);
            continue;
        }
        if (format != &rx_file_formats[column->feature_names ? RX_FORMAT_ARFF : RX_FORMAT_LIBSVM])
            return refuse_format(stream, column->feature_names ? "ARFF" : "libsvm", error);
        stream->sparse_width = column->width;
    }
    for (size_t i = 0; i < wanted.count; i++)
        for (size_t k = 0; wanted.items[i].feature_names && k < wanted.items[i].width; k++) {
            rx_cells *cells =
                add_column(stream, &wanted.items[i], wanted.items[i].feature_names[k]);
            cells->storage = RX_STORAGE_SPARSE;
            cells->sparse_index = (uint32_t)k;
        }
    return RX_OK;
}

static void find_units(rx_arena *arena, const rx_column_index *index, rx_stream *stream) {
    rx_name_map units = stream->options.training.units;
    stream->units = RX_NEW(arena, const char *, stream->pattern.column_count);
    for (size_t i = 0; i < stream->pattern.column_count; i++)
        stream->units[i] = "";
    for (size_t i = 0; i < units.count; i++) {
        size_t column = rx_column_index_find(index, units.items[i].key.text);
        if (column != RX_NONE)
            stream->units[column] = units.items[i].values.items->text;
    }
}

static rx_status match_columns(rx_arena *arena, rx_stream *stream, rx_error *error) {
    rx_table *table = &stream->pattern;
    rx_column_index *index = rx_column_index_new(arena);
    for (size_t i = 0; i < table->column_count; i++)
        rx_column_index_add(index, table->columns[i].field.name);
    RX_TRY(rx_table_add_missing_codes(table, index, false, error));
    find_units(arena, index, stream);
    table->entries.wanted = stream->sparse_width || stream->file.format->is_indexed;
    if (stream->file.format->is_indexed) {
        stream->file.fields[0].column = RX_NONE;
        return RX_OK;
    }
    for (size_t i = 0; i < stream->wanted.count; i++)
        if (stream->sources[i] != RX_NONE)
            rx_cells_request(&table->columns[stream->sources[i]],
                             stream->wanted.items[i].kind != RX_COLUMN_NUMBER);
    RX_TRY(rx_table_match(table, &stream->file, error));
    for (size_t i = 0; i < table->column_count; i++)
        if (!table->columns[i].in_second_file)
            return RX_INVALID_AT(error, (rx_place){.file = stream->file.input.name},
                                 "no column is named \"%s\", which the model needs; add it",
                                 table->columns[i].field.name);
    return RX_OK;
}

/* Names that are positions may be those of unnamed columns, which no header holds. */
static rx_names names_in_header(rx_arena *arena, rx_wanted_columns wanted) {
    rx_names names = {0};
    for (size_t i = 0; i < wanted.count; i++)
        if (wanted.items[i].kind != RX_COLUMN_SPARSE &&
            rx_index_named(wanted.items[i].name) == RX_NONE)
            RX_PUSH(arena, names.items, names.count)->text = wanted.items[i].name;
    return names;
}

/* How many cells a row without a header needs. It may be shorter than a training row only if that
 * cannot shift a column: either the wanted columns come first, or what is absent starts at the
 * target. */
static size_t count_needed_columns(rx_arena *arena, const rx_stream *stream) {
    rx_names columns = stream->options.columns;
    rx_column_index *index = rx_column_index_new(arena);
    size_t end = 0;
    for (size_t i = 0; i < columns.count; i++)
        rx_column_index_add(index, columns.items[i].text);
    for (size_t i = 0; i < stream->wanted.count; i++) {
        size_t column = rx_column_index_find(index, stream->wanted.items[i].name);
        end = column == RX_NONE ? end : rx_max(end, column + 1);
    }
    if (end == stream->wanted.count)
        return rx_max(end, 1);
    size_t target = rx_column_index_find(index, stream->wanted.target ? stream->wanted.target : "");
    return target != RX_NONE && target >= end ? target : columns.count;
}

static void expect_wanted_columns(rx_arena *arena, rx_stream *stream) {
    rx_field *fields = RX_NEW(arena, rx_field, stream->wanted.count);
    for (size_t i = 0; i < stream->wanted.count; i++) {
        const rx_wanted_column *wanted = &stream->wanted.items[i];
        fields[i] = (rx_field){.name = wanted->name,
                               .type = wanted->kind == RX_COLUMN_NUMBER ? RX_DECLARED_NUMERIC
                                                                        : RX_DECLARED_NOTHING,
                               .levels = wanted->levels,
                               .level_count = wanted->level_count};
    }
    stream->file.expected = fields;
    stream->file.expected_count = stream->wanted.count;
}

static rx_status start(rx_arena *arena, const char *path, rx_stream *stream, rx_error *error) {
    expect_wanted_columns(arena, stream);
    stream->file.needed_columns = count_needed_columns(arena, stream);
    RX_TRY(rx_data_file_open(arena, (rx_name){.text = path}, &stream->options,
                             names_in_header(arena, stream->wanted), &stream->file, error));
    char decimal = rx_first_decimal(&stream->file);
    stream->pattern = (rx_table){.arena = arena,
                                 .options = &stream->options,
                                 .files = &stream->file,
                                 .file_count = 1,
                                 .decimal = decimal};
    stream->sources = RX_NEW(arena, size_t, stream->wanted.count);
    stream->indices = RX_NEW(arena, uint32_t, stream->wanted.count);
    RX_TRY(add_columns(arena, stream, error));
    return match_columns(arena, stream, error);
}

rx_status rx_stream_open(rx_arena *arena, const char *path, const rx_read_options *options,
                         rx_wanted_columns wanted, rx_findings *findings, rx_stream **stream,
                         rx_error *error) {
    *stream = RX_NEW(arena, rx_stream, 1);
    (*stream)->options = *options;
    (*stream)->wanted = wanted;
    (*stream)->findings = findings;
    return start(arena, strcmp(path, "-") ? path : NULL, *stream, error);
}

rx_status rx_stream_require(const rx_stream *stream, rx_name name, rx_error *error) {
    const rx_data_file *file = &stream->file;
    if (file->format->is_indexed && rx_index_named(name.text) != RX_NONE)
        return RX_OK;
    rx_column_index *index = rx_column_index_new(stream->pattern.arena);
    for (size_t i = 0; i < file->field_count; i++)
        rx_column_index_add(index, file->fields[i].name);
    return rx_column_index_require(index, name, &(size_t){0}, error);
}

rx_status rx_stream_copy(rx_stream *stream, const char **names, size_t *count, rx_error *error) {
    rx_arena *arena = stream->pattern.arena;
    const rx_data_file *file = &stream->file;
    rx_data_file *again = rx_copy(arena, file, 1, sizeof *file);
    again->fields = rx_copy(arena, file->fields, file->field_count, sizeof *file->fields);
    stream->of_copies =
        (rx_table){.arena = arena, .options = &stream->options, .files = again, .file_count = 1};
    rx_column_index *index = rx_column_index_new(arena);
    for (size_t i = 0; i < file->field_count; i++)
        rx_column_index_add(index, file->fields[i].name);
    for (size_t i = 0; i < *count; i++) {
        size_t field = rx_column_index_find(index, names[i]);
        stream->copies_apart |=
            !file->format->is_indexed && field != RX_NONE && file->fields[field].column != RX_NONE;
    }

    rx_table *table = stream->copies_apart ? &stream->of_copies : &stream->pattern;
    size_t first = table->column_count;
    if (!file->format->is_indexed) {
        for (size_t i = 0; i < *count; i++)
            rx_table_add(table, (rx_field){.name = names[i]});
        RX_TRY(rx_table_match(table, table->files, error));
    }
    for (size_t column = first; column < table->column_count; column++)
        if (table->columns[column].in_second_file) {
            rx_cells_request(&table->columns[column], true);
            names[stream->copy_count] = table->columns[column].field.name;
            *RX_PUSH(table->arena, stream->copied, stream->copy_count) = column;
        }
    *count = stream->copy_count;
    return RX_OK;
}

void rx_stream_compare(rx_stream *stream, rx_drift *drift) {
    stream->drift = drift;
}

/* Forgets the text before the next row. A last CR stays, since its LF may follow. */
static void discard_read_text(rx_data_file *file) {
    rx_text *text = &file->text;
    size_t gone = file->start - (file->start && text->chars[file->start - 1] == '\r');
    file->lines_before += rx_count_lines(text->chars, gone);
    text->length -= gone;
    if (file->converted) /* all of it is at hand, and too much to move for each batch */
        text->chars += gone;
    else
        memmove(text->chars, text->chars + gone, text->length + 1);
    file->start -= gone;
}

/* Reads on until there are whole rows, or the input has ended. */
static rx_status chunk_next_rows(rx_arena *arena, rx_data_file *file, size_t length,
                                 rx_error *error) {
    discard_read_text(file);
    for (;; length *= 2) {
        /* The text beyond the batch shows whether its last row is the file's. */
        size_t beyond = rx_min(length / 4, RX_BLOCK_BYTES);
        RX_TRY(rx_input_fill(&file->input, &file->text, length + beyond, error));
        file->length = file->text.length < length ? file->text.length : length;
        bool is_last = file->input.ended && file->length == file->text.length;
        RX_TRY(rx_find_chunks(arena, file, is_last, error));
        if (file->chunk_count || is_last)
            break;
    }
    if (file->chunk_count) {
        const rx_chunk *last = &file->chunks[file->chunk_count - 1];
        file->start = last->offset + last->length;
    }
    return RX_OK;
}

static size_t batch_bytes(const rx_stream *stream) {
    if (stream->options.block_bytes)
        return FEWEST_BLOCKS * stream->options.block_bytes;
    size_t blocks = rx_min(stream->file.field_count / FIELDS_PER_BLOCK, MOST_BLOCKS);
    size_t bytes = rx_max(blocks, FEWEST_BLOCKS) * RX_BLOCK_BYTES;
    for (size_t i = 0; i < stream->pattern.column_count; i++)
        bytes += BYTES_PER_COLUMN + BYTES_PER_LEVEL * stream->pattern.columns[i].field.level_count;
    return bytes;
}

static bool has_more_rows(rx_arena *arena, const rx_data_file *file) {
    size_t length = file->text.length - file->start;
    char *text = NULL;
    if (!file->input.ended || length > RX_BLOCK_BYTES)
        return true;
    rx_data_file_read(arena, file, file->start, length, &text);
    rx_scanner scanner = rx_scanner_new(arena, file->dialect, text, text + length);
    return rx_scan_to_row(&scanner);
}

static rx_status watch_for_totals(rx_stream *stream, rx_table *table, rx_error *error) {
    if (!rx_may_have_strays(&stream->file))
        return RX_OK;
    if (!has_more_rows(table->arena, &stream->file))
        return rx_leave_out_totals(table, stream->sums, error);
    if (!stream->sums)
        stream->sums = RX_NEW(stream->pattern.arena, rx_column_sum, table->column_count);
    rx_add_to_sums(table, stream->sums);
    return RX_OK;
}

/* Gives a copied column an empty cell for each stray row, so that it lines up with the file. */
static void make_room_for_strays(rx_arena *arena, const rx_strays *strays, size_t rows,
                                 rx_column *copy) {
    int32_t *codes = RX_NEW(arena, int32_t, rows + strays->count);
    for (size_t row = 0; row < rows + strays->count; row++)
        codes[row] = RX_MISSING_LEVEL;
    for (size_t row = 0; row < rows; row++)
        codes[rx_row_among_strays(strays, row)] = copy->codes[row];
    copy->codes = codes;
}

/* The next batch starts from the storage that this one needed, and so is read only once. Words
 * among numbers may be an exception, and are too slow to keep. */
static void remember_storage(rx_table *pattern, const rx_table *table) {
    for (size_t i = 0; i < table->column_count; i++) {
        const rx_cells *cells = &table->columns[i];
        bool is_exception = cells->storage == RX_STORAGE_WORDS && !cells->keeps_spelling;
        pattern->columns[i].storage = is_exception ? RX_STORAGE_NUMBERS : cells->storage;
        pattern->columns[i].decimals = cells->decimals;
    }
}

static rx_status read_table(rx_arena *arena, rx_stream *stream, rx_table *table, rx_error *error) {
    do {
        RX_TRY(chunk_next_rows(arena, &stream->file, batch_bytes(stream), error));
        rx_find_stray_headers(&stream->file);
        *table = stream->pattern;
        table->arena = arena;
        table->columns = rx_copy(arena, table->columns, table->column_count, sizeof(rx_cells));
        RX_TRY(rx_table_read(table, error));
    } while (!table->rows && !stream->file.strays.count && stream->file.chunk_count);
    RX_TRY(watch_for_totals(stream, table, error));
    stream->pattern.decimal = table->decimal;
    if (!stream->file.format->is_indexed) {
        remember_storage(&stream->pattern, table);
        return RX_OK;
    }
    rx_check_data(stream->findings, RX_CHECK_NEW_ROWS,
                  (rx_evidence){table, RX_SPARSE_NAME, .trained = stream->options.training.indices,
                                .met = rx_entries_range(table, 0, table->rows)});
    RX_TRY(rx_entries_spread(table, stream->indices, table->column_count, 0, stream->sparse_width,
                             error));
    for (size_t i = 0; i < table->column_count; i++)
        rx_cells_apply_missing_codes(table, &table->columns[i]);
    return RX_OK;
}

/* Converts a column to numbers, which must have the unit that its training cells had. */
static rx_cell_error check_numbers(const rx_stream *stream, const rx_table *table, size_t column) {
    rx_cells *cells = &table->columns[column];
    rx_cell_error fault = rx_cells_to_numbers(table, cells, NULL);
    if (fault.message || !stream->options.training.knows_units)
        return fault;
    const char *trained = stream->units[column], *met = cells->unit ? cells->unit : "";
    for (size_t row = 0; !rx_units_agree(trained, met) && row < table->rows; row++)
        if (fabs(rx_cell_number(cells, row)) > 0)
            return (rx_cell_error){rx_format(table->arena,
                                             "column \"%s\" has %s%s, but the model was trained on "
                                             "%s%s; write its cells as they were written then",
                                             cells->field.name,
                                             *met ? "amounts in " : "bare numbers", met,
                                             *trained ? "amounts in " : "bare numbers", trained),
                                   row, cells};
    return (rx_cell_error){0};
}

static rx_status check_cells(const rx_stream *stream, rx_table *table, size_t *missing,
                             rx_error *error) {
    bool *dropped = RX_NEW(table->arena, bool, table->rows);
    rx_cell_error fault = {0};
    for (size_t i = 0; i < stream->wanted.count; i++) {
        rx_cells *cells =
            stream->sources[i] == RX_NONE ? NULL : &table->columns[stream->sources[i]];
        if (cells && stream->wanted.items[i].kind != RX_COLUMN_TEXT)
            rx_check_data(stream->findings, RX_CHECK_CELLS,
                          (rx_evidence){table, stream->wanted.items[i].name, .cells = cells});
        if (cells && stream->wanted.items[i].kind == RX_COLUMN_NUMBER)
            fault = rx_earlier_error(fault, check_numbers(stream, table, stream->sources[i]));
        fault = rx_earlier_error(
            fault, rx_table_handle_missing(table, cells, !cells, dropped, &missing[i]));
    }
    RX_TRY(rx_table_report(table, fault, error));
    rx_table_drop(table, dropped);
    return RX_OK;
}

static rx_column make_column(const rx_table *table, const rx_wanted_column *wanted, size_t source) {
    if (source == RX_NONE)
        return rx_entries_column(table, wanted->name, wanted->width, wanted->feature_names);
    rx_cells *cells = &table->columns[source];
    rx_column column = {.name = wanted->name, .kind = wanted->kind, .is_feature = true};
    if (wanted->kind == RX_COLUMN_NUMBER) {
        rx_column_set_numbers(cells, &column);
        for (size_t row = 0; cells->numbers && row < table->rows; row++)
            column.missing_count += isnan(cells->numbers[row]) != 0;
    } else {
        rx_column_set_levels(table, cells, false, &column);
    }
    return column;
}

static rx_status read_copies(const rx_stream *stream, const rx_table *table, rx_table *copies,
                             rx_error *error) {
    *copies = *table;
    if (!stream->copies_apart)
        return RX_OK;
    *copies = stream->of_copies;
    copies->arena = table->arena;
    copies->decimal = table->decimal;
    copies->columns =
        rx_copy(table->arena, copies->columns, copies->column_count, sizeof(rx_cells));
    copies->files = rx_copy(table->arena, &stream->file, 1, sizeof stream->file);
    copies->files->fields = stream->of_copies.files->fields;
    return rx_table_read(copies, error);
}

rx_status rx_stream_next(rx_arena *arena, rx_stream *stream, rx_batch *batch, rx_error *error) {
    rx_table table, copies;
    RX_TRY(read_table(arena, stream, &table, error));
    RX_TRY(read_copies(stream, &table, &copies, error));
    rx_dataset *dataset = RX_NEW(arena, rx_dataset, 1);
    const rx_strays *strays = &stream->file.strays;
    *batch = (rx_batch){dataset, stream->rows_before + 1, table.rows + strays->count,
                        RX_NEW(arena, rx_column, stream->copy_count)};
    for (size_t i = 0; i < stream->copy_count; i++) {
        batch->copies[i].kind = RX_COLUMN_TEXT;
        rx_column_set_levels(&copies, &copies.columns[stream->copied[i]], true, &batch->copies[i]);
        if (strays->count)
            make_room_for_strays(arena, strays, table.rows, &batch->copies[i]);
    }
    stream->rows_before += batch->row_count;
    size_t *missing = RX_NEW(arena, size_t, stream->wanted.count);
    RX_TRY(check_cells(stream, &table, missing, error));
    stream->rows_dropped += batch->row_count - strays->count - table.rows;
    if (!batch->row_count) /* two findings of one code need different columns */
        rx_check_data(stream->findings, RX_CHECK_STRAYS,
                      (rx_evidence){&table, .name = stream->rows_dropped ? "(all)" : NULL});
    if (!batch->row_count)
        rx_check_data(stream->findings, RX_CHECK_DROPPED,
                      (rx_evidence){.cause = RX_DROPPED_IN_PREDICT,
                                    .count = stream->rows_dropped,
                                    .rows = stream->rows_before});

    uint32_t *numbers = RX_NEW(arena, uint32_t, table.rows);
    for (size_t row = 0; row < table.rows; row++)
        numbers[row] = (uint32_t)(batch->first_row +
                                  rx_row_among_strays(strays, rx_table_origin(&table, row)));
    *dataset = (rx_dataset){.rows = table.rows,
                            .own_rows = table.rows,
                            .row_numbers = numbers,
                            .columns = RX_NEW(arena, rx_column, stream->wanted.count),
                            .column_count = stream->wanted.count,
                            .column_index = rx_column_index_new(arena),
                            .whole_weights = true,
                            .read = stream->options,
                            .sources[0].path = stream->file.input.name};
    if (stream->options.missing == RX_MISSING_DROP)
        dataset->before_drop[0] = (rx_before_drop){batch->row_count, missing};
    for (size_t i = 0; i < dataset->column_count; i++) {
        dataset->columns[i] = make_column(&table, &stream->wanted.items[i], stream->sources[i]);
        rx_column_index_add(dataset->column_index, dataset->columns[i].name);
    }
    if (stream->drift && batch->row_count)
        rx_drift_add(stream->drift, dataset, 0);
    return RX_OK;
}

static void put_quoted(rx_text *out, const char *cell) {
    rx_text_put(out, ",\"");
    for (const char *at = cell ? cell : ""; *at; at++) {
        rx_text_append(out, at, 1);
        rx_text_put(out, *at == '"' ? "\"" : "");
    }
    rx_text_put(out, "\"");
}

/* Writes the cells as a file of one row. An extra first cell keeps a row of missing values from
 * counting as blank. */
static void write_csv(rx_text *out, size_t count, const char *const *columns,
                      const char *const *cells) {
    for (int line = 0; line < 2; line++) {
        rx_text_put(out, line ? "\n1" : "(row)");
        for (size_t i = 0; i < count; i++)
            put_quoted(out, line ? cells[i] : columns[i]);
    }
}

rx_status rx_batch_of_cells(rx_arena *arena, const rx_read_options *options,
                            rx_wanted_columns wanted, size_t count, const char *const *columns,
                            const char *const *cells, rx_batch *batch, rx_error *error) {
    rx_stream *stream = RX_NEW(arena, rx_stream, 1);
    stream->wanted = wanted;
    stream->options = (rx_read_options){.format = RX_FORMAT_CSV,
                                        .separator = ',',
                                        .keep_rows = true,
                                        .decimal = options->decimal,
                                        .ignore_case = options->ignore_case,
                                        .missing = options->missing,
                                        .missing_values = options->missing_values,
                                        .not_missing = options->not_missing,
                                        .exact_labels = options->exact_labels,
                                        .as_format_1 = options->as_format_1,
                                        .training = options->training};
    stream->file.input = (rx_input){.name = "the cells", .ended = true};
    stream->file.text = rx_text_new(arena);
    write_csv(&stream->file.text, count, columns, cells);
    RX_TRY(start(arena, NULL, stream, error));
    return rx_stream_next(arena, stream, batch, error);
}
