/* Random tables, written in random forms, read back the same: whole and as a stream. */
#include "base/files.h"
#include "base/number.h"
#include "base/parallel.h"
#include "base/random.h"
#include "data/support.h"

#include <math.h>
#include <string.h>
#ifdef HAVE_ZLIB
#include <zlib.h>
#endif

enum { MOST_ROWS = 60, MOST_COLUMNS = 6, TABLES = 300 };
typedef enum { SMALL, WHOLE, DECIMAL, LONG, WORDS, TYPES } column_type;

typedef struct {
    size_t rows, columns; /* the last column is the target */
    column_type types[MOST_COLUMNS];
    const char *cells[MOST_COLUMNS][MOST_ROWS]; /* NULL: a gap */
} table;

typedef struct {
    gsl_rng *random;
    char separator;
    bool is_arff, has_commas, is_padded, quotes_all;
} form;

static size_t pick(gsl_rng *random, size_t count) {
    return gsl_rng_uniform_int(random, count);
}

static const char *random_cell(rx_arena *arena, gsl_rng *random, column_type type) {
    static const char *const words[] = {
        "a",          "b c",  "한글",          "x,y;z|w",   "say \"hi\"", "\"",
        "two\nlines", "it's", "a\r\n\"b\",\n", "50% {off}", "t\tab",      "back\\slash"};
    char digits[RX_NUMBER_SIZE];
    if (type == WORDS)
        return words[pick(random, RX_COUNT(words))];
    double value = (double)pick(random, type == SMALL ? 256 : 2000000) - (type == SMALL ? 0 : 1e6);
    if (type == LONG)
        value = (gsl_rng_uniform(random) - 0.5) * pow(10, (double)pick(random, 40) - 20);
    rx_format_exact(type == DECIMAL ? (value + 0.5) / 16 : value, digits);
    return rx_strdup(arena, digits);
}

static table random_table(rx_arena *arena, gsl_rng *random) {
    table made = {.rows = 2 + pick(random, MOST_ROWS - 1),
                  .columns = 2 + pick(random, MOST_COLUMNS - 1)};
    for (size_t j = 0; j + 1 < made.columns; j++) {
        made.types[j] = (column_type)pick(random, TYPES);
        bool has_gaps = pick(random, 2);
        for (size_t row = 0; row < made.rows; row++)
            if (!row || !has_gaps || pick(random, 10))
                made.cells[j][row] = random_cell(arena, random, made.types[j]);
    }
    made.types[made.columns - 1] = WORDS;
    for (size_t row = 0; row < made.rows; row++)
        made.cells[made.columns - 1][row] = (row < 2 ? row : pick(random, 2)) ? "yes" : "no";
    return made;
}

static const char *name_of(rx_arena *arena, const table *data, size_t column) {
    return column + 1 < data->columns ? rx_format(arena, "c%zu", column) : "y";
}

static const char *expected_summary(rx_arena *arena, const table *data) {
    rx_text out = rx_text_new(arena);
    for (size_t j = 0; j < data->columns; j++) {
        rx_text_printf(&out, "%s%s=", j ? " " : "", name_of(arena, data, j));
        for (size_t row = 0; row < data->rows; row++)
            rx_text_printf(&out, "%s%s", row ? "," : "",
                           data->cells[j][row] ? data->cells[j][row] : "_");
    }
    return out.chars;
}

static void write_cell(rx_text *out, form style, const char *cell, bool is_number) {
    static const char *const gaps[] = {"?", "", "NA", "null", "#N/A"};
    style.quotes_all &= cell || !style.is_arff; /* there a quoted ? is a label */
    cell = cell ? cell : gaps[style.is_arff ? 0 : pick(style.random, RX_COUNT(gaps))];
    bool has_comma = is_number && style.has_commas;
    bool quoted = style.quotes_all || *cell == '"' || strchr(cell, style.separator) ||
                  strpbrk(cell, style.is_arff ? "\n'%{" : "\n") ||
                  (has_comma && style.separator == ',');
    rx_text_printf(out, "%*s%s", style.is_padded ? (int)pick(style.random, 3) : 0, "",
                   quoted ? "\"" : "");
    for (const char *at = cell; *at; at++) {
        if (quoted && style.is_arff && strchr("\"\\\r\n", *at))
            rx_text_printf(out, "\\%c", *at == '\n' ? 'n' : *at == '\r' ? 'r' : *at);
        else if (quoted && *at == '"')
            rx_text_put(out, "\"\"");
        else
            rx_text_append(out, has_comma && *at == '.' ? "," : at, 1);
    }
    rx_text_printf(out, "%s%*s", quoted ? "\"" : "",
                   style.is_padded ? (int)pick(style.random, 3) : 0, "");
}

static void write_head(rx_arena *arena, rx_text *out, form style, const table *data) {
    rx_text_put(out, pick(style.random, 4) ? "" : "\xef\xbb\xbf");
    rx_text_put(out, style.is_arff           ? "@relation r\n"
                     : pick(style.random, 3) ? ""
                                             : "A title, of; sorts\n\n");
    for (size_t j = 0; j < data->columns; j++) {
        if (style.is_arff) {
            rx_text_printf(out, "@attribute %s %s\n", name_of(arena, data, j),
                           data->types[j] == WORDS ? "string" : "numeric");
        } else {
            rx_text_append(out, &style.separator, j > 0);
            write_cell(out, style, name_of(arena, data, j), false);
        }
    }
    rx_text_put(out, style.is_arff ? "@data" : "");
}

static rx_text write_table(rx_arena *arena, gsl_rng *random, const table *data) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r", "\n\n", "\n  \r\n"};
    form style = {.random = random, .is_arff = !pick(random, 5)};
    style.separator = ",;\t|"[style.is_arff ? 0 : pick(random, 4)];
    style.has_commas = !style.is_arff && !pick(random, 3);
    style.is_padded = !pick(random, 3);
    style.quotes_all = !pick(random, 4);
    size_t line_end = pick(random, RX_COUNT(line_ends) + 1);
    rx_text out = rx_text_new(arena);
    write_head(arena, &out, style, data);
    for (size_t row = 0; row < data->rows; row++) {
        rx_text_put(&out,
                    line_ends[line_end < RX_COUNT(line_ends) ? line_end
                                                             : pick(random, RX_COUNT(line_ends))]);
        for (size_t j = 0; j < data->columns; j++) {
            rx_text_append(&out, &style.separator, j > 0);
            write_cell(&out, style, data->cells[j][row], data->types[j] != WORDS);
        }
    }
    rx_text_put(&out, pick(random, 2) ? "\n" : "");
    return out;
}

static void save(const char *path, rx_text text, bool packed) {
    rx_error error;
    must(rx_write_file(path, text.chars, text.length, &error), &error);
#ifdef HAVE_ZLIB
    if (packed) {
        gzFile file = gzopen(path, "wb");
        gzwrite(file, text.chars, (unsigned)text.length);
        gzclose(file);
    }
#else
    (void)packed;
#endif
}

static bool streams_alike(rx_arena *arena, const char *path, const rx_dataset *whole) {
    rx_wanted_column columns[MOST_COLUMNS];
    size_t count = whole->column_count - 1, rows = 0;
    for (size_t j = 0; j < count; j++)
        columns[j] =
            (rx_wanted_column){.name = whole->columns[j].name, .kind = whole->columns[j].kind};
    rx_text got = rx_text_new(arena), want = rx_text_new(arena);
    rx_stream *stream;
    rx_error error;
    must(rx_stream_open(arena, path, &whole->read, (rx_wanted_columns){columns, count, NULL}, NULL,
                        &stream, &error),
         &error);
    for (rx_batch batch = {.row_count = 1}; batch.row_count; rows += batch.row_count) {
        must(rx_stream_next(arena, stream, &batch, &error), &error);
        for (size_t cell = 0; cell < batch.row_count * count && rows + cell / count < whole->rows;
             cell++) {
            put_cell(&got, &batch.dataset->columns[cell % count], cell / count);
            put_cell(&want, &whole->columns[cell % count], rows + cell / count);
        }
    }
    return rows == whole->rows && !strcmp(got.chars, want.chars);
}

static void test_random_tables(rx_arena *arena) {
    size_t misread = 0, misstreamed = 0;
    for (size_t seed = 0; seed < TABLES; seed++) {
        rx_arena *scratch = rx_arena_new(arena);
        gsl_rng *random = rx_random_new(scratch, seed);
        table data = random_table(scratch, random);
        rx_data_options options = {.path.text = scratch_path("table"), .target.text = "y"};
        for (size_t j = 0; j + 1 < data.columns; j++)
            RX_PUSH(scratch, options.features.items, options.features.count)->text =
                name_of(scratch, &data, j);
        options.read.block_bytes = pick(random, 300);
        save(options.path.text, write_table(scratch, random, &data), !pick(random, 4));
        rx_set_threads(seed % 30 ? 1 : 3);
        loaded read = load_options(scratch, &options);
        if (strcmp(read.summary, expected_summary(scratch, &data)) != 0) {
            diag("seed %zu gives %.300s", seed, read.summary);
            misread++;
        } else if (!streams_alike(scratch, options.path.text, read.dataset)) {
            diag("seed %zu streams otherwise", seed);
            misstreamed++;
        }
        rx_arena_free(scratch);
    }
    ok(!misread, "%d tables read back", TABLES);
    ok(!misstreamed, "and stream the same");
}

/* Longer than the head that is kept in memory, so the threads read from the file. */
static void test_large_file(rx_arena *arena) {
    const char *rows = repeat_rows(arena, "%d;\"é\n%b\";7;%b\r\n", 40000);
    const char *text = rx_format(arena, "x;c;late;y\r\n%s1;z;0,5;0\r\n", rows);
    rx_set_threads(1);
    loaded one = load_text(arena, "t.csv", text, (rx_data_options){0});
    rx_set_threads(3);
    loaded three = load_text(arena, "t.csv", text, (rx_data_options){0});
    ok(!strcmp(one.summary, three.summary) &&
           one.dataset->sources[0].checksum == three.dataset->sources[0].checksum,
       "threads change nothing");
    ok(one.dataset->rows == 40001 && one.dataset->columns[2].numbers[40000] == 0.5 &&
           one.dataset->columns[0].numbers[39999] == 40000,
       "a decimal comma in the last row is found");
    ok(streams_alike(arena, scratch_path("t.csv"), one.dataset), "it streams the same");
    has_text(load_text(arena, "t.csv", rx_format(arena, "%s1\r\n%s2\r\n", text, rows),
                       (rx_data_options){0})
                 .summary,
             "t.csv:80003:1:", "the first fault is reported");
    has_text(
        load_text(arena, "t.csv", rx_format(arena, "%s1;\xc3;1;1\r\n", text), (rx_data_options){0})
            .summary,
        "t.csv:80003:3: this is not valid UTF-8", "and so is a late bad byte");
}

static rx_status load_small_file(rx_arena *arena, void *path, rx_error *error) {
    rx_data_options options = {.path.text = path, .target.text = "y", .read.block_bytes = 16};
    rx_findings findings = {.arena = arena};
    rx_dataset *dataset;
    return rx_dataset_load(arena, &options, &findings, &dataset, error);
}

static void test_failed_allocations(void) {
    const char *path = scratch_file("t.csv", "x;c;y\n1,5;a;0\n$2;\"b\"\"\";1\n;a;\n3;;1\n");
    size_t nth = 0, unreported = 0;
    rx_set_threads(1);
    for (bool failed = true; failed;) {
        rx_error error;
        rx_fail_allocation(++nth);
        rx_status status = rx_guarded(load_small_file, (void *)path, NULL, &error);
        failed = !rx_fail_allocation(0);
        unreported += status != (failed ? RX_FAILED : RX_OK);
    }
    ok(nth > 50 && !unreported, "each of %zu allocations may fail", nth - 1);
}

void run_tests(rx_arena *arena) {
    test_random_tables(arena);
    test_large_file(arena);
    test_failed_allocations();
#ifdef HAVE_ZLIB
    const char *cut = "\x1f\x8b\x08\x08\x01\x01\x01\x01\x02\x03name";
    has_text(load_text(arena, "t.csv.gz", cut, (rx_data_options){0}).summary, "cut short",
             "a gzip file that stops early is refused");
#endif
}
