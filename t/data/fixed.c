/* Columns in fixed point hold what strtod() reads, whatever follows the rows that chose them. */
#include "base/parallel.h"
#include "base/random.h"
#include "data/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 200, COLUMNS = 6, LATE_ROW = 150, ODD_COLUMN = 2 };

typedef struct {
    const char *cells[ROWS][COLUMNS];
} table;

/* Column j has j decimals, the last one nine. */
static table *random_table(rx_arena *arena, uint64_t seed) {
    gsl_rng *random = rx_random_new(arena, seed);
    table *made = RX_NEW(arena, table, 1);
    for (size_t row = 0; row < ROWS; row++)
        for (int j = 0; j < COLUMNS; j++) {
            int decimals = j + 1 < COLUMNS ? j : 9;
            double count = ldexp(2 * gsl_rng_uniform(random) - 1, 30 - (int)(row % 28));
            int shown = row % 5 == 4 ? decimals / 2 : decimals;
            made->cells[row][j] = rx_format(arena, "%.*f", shown, count / pow(10, decimals));
        }
    return made;
}

static loaded load(rx_arena *arena, const table *cells, rx_data_options options) {
    rx_text text = rx_text_new(arena);
    rx_text_put(&text, "a,b,c,d,e,f,y\n");
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t j = 0; j < COLUMNS; j++)
            rx_text_printf(&text, row % 7 == 6 ? "\"%s\"," : "%s,", cells->cells[row][j]);
        rx_text_printf(&text, "%zu\n%s", row % 2, row % 50 ? "" : ",,,,,,\n");
    }
    options.read.block_bytes = 600;
    return load_text(arena, "fixed.csv", text.chars, options);
}

/* The count of columns in fixed point; RX_NONE if a cell is misread. */
static size_t fixed_columns(const rx_dataset *dataset, const table *cells) {
    size_t count = 0;
    for (size_t j = 0; dataset && j < COLUMNS; j++) {
        count += dataset->columns[j].fixed != NULL;
        for (size_t row = 0; row < dataset->rows; row++) {
            const char *cell = cells->cells[rx_row_number(dataset, row) - 1][j];
            double got = rx_number_at(&dataset->columns[j], row);
            if (*cell ? got != strtod(cell, NULL) : !isnan(got))
                return RX_NONE;
        }
    }
    return dataset ? count : RX_NONE;
}

static void test_late_cell(rx_arena *arena, const char *cell, bool fits) {
    table *cells = random_table(arena, strlen(cell));
    cells->cells[LATE_ROW][ODD_COLUMN] = cells->cells[ROWS - 1][ODD_COLUMN] = cell;
    ok(fixed_columns(load(arena, cells, (rx_data_options){0}).dataset, cells) ==
           (fits ? COLUMNS : COLUMNS - 1),
       "\"%s\" late among hundredths %s", cell, fits ? "fits" : "makes doubles of that column");
}

void run_tests(rx_arena *arena) {
    static const char *const fitting[] = {"21474836.47", "-21474836.47", "1.2500", "-0.00", "7.",
                                          ".5",          "+3",           "15e-2",  "2E3"};
    static const char *const misfits[] = {
        "21474836.48",           "-21474836.48",       "0.125", "1e-3", "1e300", "", "42949672.97",
        "184467440737095516.17", "0.30000000000000004"};
    rx_set_threads(3);
    for (size_t i = 0; i < RX_COUNT(fitting); i++)
        test_late_cell(arena, fitting[i], true);
    for (size_t i = 0; i < RX_COUNT(misfits); i++)
        test_late_cell(arena, misfits[i], false);

    table *cells = random_table(arena, 1);
    cells->cells[LATE_ROW][ODD_COLUMN] = "";
    const rx_dataset *dataset =
        load(arena, cells, (rx_data_options){.read.missing = RX_MISSING_DROP}).dataset;
    ok(fixed_columns(dataset, cells) == COLUMNS - 1 && dataset->rows == ROWS - 1,
       "a dropped row leaves the columns in fixed point too");
    cells->cells[LATE_ROW][ODD_COLUMN] = "-99";
    dataset =
        load(arena, cells, (rx_data_options){.read.missing_values = map_of(arena, "c", "-99")})
            .dataset;
    ok(isnan(rx_number_at(&dataset->columns[ODD_COLUMN], LATE_ROW)), "a late mark is a gap");
    cells->cells[LATE_ROW][ODD_COLUMN] = "1.2.3";
    has_text(load(arena, cells, (rx_data_options){0}).summary, "\"1.2.3\" in column \"c\"",
             "a late word is refused");
}
