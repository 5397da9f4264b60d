/* New rows for a saved model. forms.c checks that streams and whole files agree. */
#include "data/support.h"

static const char *const levels[] = {"1.0", "NA", "Yes"};
static const rx_wanted_column pair[] = {
    {.name = "x", .kind = RX_COLUMN_NUMBER},
    {.name = "c", .kind = RX_COLUMN_LEVELS, .levels = levels, .level_count = 3}};
static const rx_wanted_columns wanted = {pair, 2, NULL};

static void put_batch(rx_text *out, rx_batch batch) {
    for (size_t row = 0; row < batch.dataset->rows; row++) {
        rx_text_printf(out, "%zu", rx_row_number(batch.dataset, row));
        for (size_t i = 0; i < batch.dataset->column_count; i++) {
            rx_text_put(out, ",");
            put_cell(out, &batch.dataset->columns[i], row);
        }
        rx_text_put(out, " ");
    }
}

/* "row,cell,cell row,cell,cell of ROWS", or the error. */
static const char *read_all(rx_arena *arena, const char *text, rx_read_options options,
                            rx_wanted_columns columns) {
    rx_text out = rx_text_new(arena);
    rx_stream *stream;
    rx_error error;
    rx_batch batch = {.row_count = 1};
    options.block_bytes = 1;
    rx_status status =
        rx_stream_open(arena, scratch_file("new", text), &options, columns, NULL, &stream, &error);
    while (status == RX_OK && batch.row_count) {
        rx_arena *scratch = rx_arena_new(arena);
        if ((status = rx_stream_next(scratch, stream, &batch, &error)) == RX_OK)
            put_batch(&out, batch);
        rx_arena_free(scratch);
    }
    if (status != RX_OK)
        return rx_strdup(arena, error.message);
    rx_text_printf(&out, "of %zu", batch.first_row - 1);
    return out.chars;
}

static void test_tables(rx_arena *arena) {
    rx_read_options usual = {0};
    const char *text = "Title\r\nC;other;X\r\n+1;;2,5\r\n\r\n\r\n\r\n\r\n\r\nYES;;\r\nnew;"
                       "\"a\r\nb\";1,234\r\nNA;;3";
    is_text(read_all(arena, text, (rx_read_options){.ignore_case = RX_YES}, wanted),
            "1,2.5,1.0 2,_,Yes 3,1.234,new 4,3,NA of 4", "cells arrive in the model's spelling");
    is_text(read_all(arena, text, (rx_read_options){.missing = RX_MISSING_DROP}, wanted),
            "1,2.5,1.0 3,1.234,new 4,3,NA of 4", "dropped rows are counted");
    has_text(read_all(arena, text, (rx_read_options){.missing = RX_MISSING_ERROR}, wanted),
             "new:9:6: column \"x\" has a missing value", "lines are counted across batches");
    has_text(read_all(arena, text, (rx_read_options){.separator = ','}, wanted),
             "`separator: \";\"`", "another separator is named");
    has_text(read_all(arena, "x,c\n1,a\nlow,b\n", usual, wanted), "new:3:1: \"low\"",
             "a word is no number");
    has_text(read_all(arena, "x,d\n1,a\n", usual, wanted), "no column is named \"c\"",
             "a column is missing");
    is_text(read_all(arena, "x,c\n", usual, wanted), "of 0", "no rows");
    is_text(read_all(arena, "x\n1\n2\n", usual, (rx_wanted_columns){pair, 1, NULL}), "1,1 2,2 of 2",
            "one column");
}

static void test_sparse(rx_arena *arena) {
    const char *const names[] = {"a", "b"};
    rx_wanted_column columns[] = {{.name = "s", .kind = RX_COLUMN_SPARSE, .width = 6},
                                  {.name = "4", .kind = RX_COLUMN_NUMBER},
                                  {.name = "2", .kind = RX_COLUMN_NUMBER}};
    rx_read_options libsvm = {.format = RX_FORMAT_LIBSVM}, usual = {0};
    const char *text = "1 1:1 2:2 9:9\n4:4 5:5\n";
    is_text(read_all(arena, text, libsvm, (rx_wanted_columns){columns, 3, NULL}),
            "1,{1:1},0,2 2,{5:5},4,0 of 2", "libsvm, with or without labels");
    is_text(read_all(arena, text, libsvm, (rx_wanted_columns){columns + 1, 2, NULL}),
            "1,0,2 2,4,0 of 2", "as columns alone");
    has_text(read_all(arena, "a,b\n1,2\n", usual, (rx_wanted_columns){columns, 1, NULL}),
             "libsvm format", "a table will not do");
    columns[0].feature_names = names;
    columns[0].width = 2;
    is_text(read_all(arena,
                     "@relation r\n@attribute z real\n@attribute a real\n@attribute b "
                     "real\n@data\n{0 1,2 3}\n7,8,0\n",
                     usual, (rx_wanted_columns){columns, 1, NULL}),
            "1,{b:3} 2,{a:8} of 2", "sparse ARFF by name");
}

static void test_cells(rx_arena *arena) {
    const char *const names[] = {"c", "x"}, *const cells[][2] = {{"a \"b\",\n", " $1,200.5"},
                                                                 {"", NULL}};
    rx_text out = rx_text_new(arena);
    rx_error error;
    rx_batch batch;
    for (size_t i = 0; i < RX_COUNT(cells); i++) {
        must(rx_batch_of_cells(arena, &(rx_read_options){0}, wanted, 2, names, cells[i], &batch,
                               &error),
             &error);
        put_batch(&out, batch);
    }
    is_text(out.chars, "1,1200.5,a \"b\",\n 1,_,_ ", "single rows follow the same rules");
}

void run_tests(rx_arena *arena) {
    test_tables(arena);
    test_sparse(arena);
    test_cells(arena);
}
