/* Rows without quotes take a quick way. It must give what the scanner gives for the same cells in
 * quotes. */
#include "base/random.h"
#include "data/support.h"

#include <math.h>
#include <string.h>

enum { COLUMNS = 7, BYTE_COLUMNS = 2, ROWS = 150, FILES = 300 };

/* Mostly the usual spelling of the column, and now and then one that is nearly like it. */
static const char *random_cell(rx_arena *arena, gsl_rng *random, int decimals, bool is_byte) {
    static const char *const odd[] = {"",     "NA",  "007", "00.50", "-0",   "256", "999",
                                      "1000", "-1",  ".25", "5.",    "1e2",  " 3",  "4.5 ",
                                      "+1.5", "1:2", "2/",  "-.125", "1.2.3"};
    if (!gsl_rng_uniform_int(random, 250))
        return odd[gsl_rng_uniform_int(random, RX_COUNT(odd))];
    if (is_byte)
        return rx_format(arena, "%d", (int)pow(256, gsl_rng_uniform(random)) - 1);
    double size = pow(10, (9.3 - decimals) * gsl_rng_uniform(random)) - 1;
    return rx_format(arena, "%.*f", gsl_rng_uniform_int(random, 10) ? decimals : decimals / 2,
                     gsl_rng_uniform_int(random, 2) ? size : -size);
}

static const char *random_file(rx_arena *arena, size_t seed, const char *quote) {
    gsl_rng *random = rx_random_new(arena, seed);
    char separator = ",\t;"[seed % 3];
    const char *line_end = (const char *[]){"\n", "\r\n", "\r", "\n\n"}[seed % 4];
    rx_text out = rx_text_new(arena);
    rx_text_put(&out, "y");
    for (size_t column = 0; column < COLUMNS; column++)
        rx_text_printf(&out, "%cx%zu", separator, column);
    for (size_t row = 0; row < ROWS; row++) {
        rx_text_printf(&out, "%s%zu", line_end, row % 2);
        for (size_t column = 0; column < COLUMNS; column++) {
            int decimals = (int)((seed + column) % 10);
            rx_text_printf(&out, "%c%s%s%s", separator, quote,
                           random_cell(arena, random, decimals, column < BYTE_COLUMNS), quote);
        }
    }
    return out.chars;
}

static void test_against_the_scanner(rx_arena *arena) {
    size_t read = 0, unlike = 0;
    for (size_t seed = 0; seed < FILES; seed++) {
        rx_arena *scratch = rx_arena_new(arena);
        rx_data_options options = {.read = {.block_bytes = 500, .missing = RX_MISSING_IMPUTE}};
        loaded plain = load_text(scratch, "t.csv", random_file(scratch, seed, ""), options);
        loaded quoted = load_text(scratch, "t.csv", random_file(scratch, seed, "\""), options);
        read += plain.dataset != NULL;
        if (plain.dataset && quoted.dataset)
            unlike += strcmp(plain.summary, quoted.summary) != 0 ||
                      strcmp(plain.findings, quoted.findings) != 0;
        else
            unlike += plain.dataset != quoted.dataset;
        rx_arena_free(scratch);
    }
    ok(!unlike && read > FILES / 3, "%zu files read alike with quotes and without", read);
}

/* The offsets within a stretch have 16 bits, and their number is limited. */
static void test_long_rows(rx_arena *arena) {
    const int widths[] = {3000, 16360, 16383, 17000};
    for (size_t i = 0; i < RX_COUNT(widths); i++) {
        const char *cells = repeat_rows(arena, i % 2 ? ",%b" : ",%d.5", widths[i] - 1);
        const char *text =
            rx_format(arena, "y%s\n0%s\n1%s\n0%s\n", repeat_rows(arena, ",x%d", widths[i] - 1),
                      cells, cells, cells);
        const char *last = rx_format(arena, "x%d", widths[i] - 1);
        rx_data_options options = {.features = names_of(arena, last)};
        const char *cell = i % 2 ? "1" : rx_format(arena, "%d.5", widths[i] - 1);
        is_text(load_text(arena, "t.csv", text, options).summary,
                rx_format(arena, "%s=%s,%s,%s y=0,1,0", last, cell, cell, cell), "rows of %d cells",
                widths[i]);
    }
}

/* The cells of many rows are found at once, so faults that cancel out must not go unseen. */
static void test_uneven_rows(rx_arena *arena) {
    const char *rows = repeat_rows(arena, "%b,%d.5,7\n", 40);
    static const char *const cases[][2] = {{"1,2\n3\n", "this row has 2 cells"},
                                           {"1,2,3,4\n0,5\n", "this row has 4 cells"},
                                           {"1\n\n\n", "this row has 1 cell"}};
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        const char *text = rx_format(arena, "y,a,b\n%s%s%s", rows, cases[i][0], rows);
        has_text(load_text(arena, "t.csv", text, (rx_data_options){0}).summary, cases[i][1],
                 "among sound rows: %s", cases[i][1]);
    }
    const char *clean = rx_format(arena, "y,a,b\n%s%s", rows, rows);
    static const char *const blanks[] = {",,\n", " , ,\n", "\n", "\r\n\r\n\n"};
    for (size_t i = 0; i < RX_COUNT(blanks); i++) {
        const char *text = rx_format(arena, "y,a,b\n%s%s%s", rows, blanks[i], rows);
        loaded got = load_text(arena, "t.csv", text, (rx_data_options){0});
        loaded want = load_text(arena, "t.csv", clean, (rx_data_options){0});
        ok(got.dataset && got.dataset->rows_read[0] == 80 && !strcmp(got.summary, want.summary),
           "blank row %zu is passed over", i + 1);
    }
}

void run_tests(rx_arena *arena) {
    test_against_the_scanner(arena);
    test_long_rows(arena);
    test_uneven_rows(arena);
}
