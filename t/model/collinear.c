#include "base/text.h"
#include "model/glm/degeneracy/collinearity.h"
#include "support_inference.h"

#include <math.h>

/* The numbers of the dropped terms, as text. */
static const char *dropped_terms(rx_arena *arena, const rx_dataset *dataset, size_t absent) {
    rx_linear_problem problem = whole_problem(arena, dataset);
    size_t width = rx_design_width(problem.sample.design);
    bool *dropped = RX_NEW(arena, bool, width);
    dropped[absent] = absent > 0;
    rx_error error;
    must(rx_find_collinear(arena, &problem, dropped, &error), &error);
    rx_text text = rx_text_new(arena);
    for (size_t j = 0; j < width; j++)
        if (dropped[j])
            rx_text_printf(&text, "%s%zu", text.length ? " " : "", j);
    return text.chars;
}

static void temperatures(rx_arena *arena, size_t rows) {
    double *cells = normal_numbers(arena, 5 * rows, rows);
    rx_dataset *plain = table_of(arena, rows, 5, cells);
    is_text(dropped_terms(arena, plain, 0), "", "%zu rows of noise keep every term", rows);
    for (double *row = cells; row < cells + 5 * rows; row += 5) {
        row[2] = round((32 + 1.8 * row[0]) * 1e12) / 1e12;
        row[3] = 7;
    }
    rx_dataset *twins = table_of(arena, rows, 5, cells);
    is_text(dropped_terms(arena, twins, 0), "3 4", "the later twin and the constant go");
    is_text(dropped_terms(arena, twins, 1), "1 4", "an absent term leaves its twin in");
    cells[5 * (rows / 2) + 2] += 1e-5;
    is_text(dropped_terms(arena, table_of(arena, rows, 5, cells), 0), "4",
            "one cell that differs in the seventh digit keeps the twin");
}

/* Unix times and their difference, which the times hold to about 1e-7 s. */
static void timestamps(rx_arena *arena, size_t rows, double span, double duration) {
    double *cells = normal_numbers(arena, 4 * rows, rows);
    for (double *row = cells; row < cells + 4 * rows; row += 4) {
        row[0] = 1.7e9 + span * row[0];
        row[2] *= duration;
        row[1] = row[0] + row[2];
    }
    is_text(dropped_terms(arena, table_of(arena, rows, 4, cells), 0), "3",
            "durations of %g s follow from %zu starts and ends", duration, rows);
    for (double *row = cells; row < cells + 4 * rows; row += 4)
        row[2] += 1e-3 * row[3] * row[3];
    is_text(dropped_terms(arena, table_of(arena, rows, 4, cells), 0), "",
            "unless they are a millisecond off");
}

static void powers(rx_arena *arena) {
    double cells[82 * 11];
    for (size_t i = 0; i < 82; i++) {
        double *row = cells + 11 * i;
        for (int j = 0; j < 10; j++)
            row[j] = pow(-3 - (double)i / 14, j + 1);
        row[10] = row[0] - 2 * row[1];
    }
    is_text(dropped_terms(arena, table_of(arena, 82, 11, cells), 0), "11",
            "ten powers all stay, and a sum of two of them goes");
}

static void nested_levels(rx_arena *arena) {
    enum { ROWS = 3000 };
    const char **town = RX_NEW(arena, const char *, ROWS);
    const char **county = RX_NEW(arena, const char *, ROWS);
    for (int i = 0; i < ROWS; i++) {
        town[i] = rx_format(arena, "t%03d", i % 200);
        county[i] = rx_format(arena, "c%d", i % 200 / 50);
    }
    rx_dataset *dataset = table_of(arena, ROWS, 0, NULL);
    add_levels(arena, dataset, "county", county);
    add_levels(arena, dataset, "town", town);
    is_text(dropped_terms(arena, dataset, 0), "102 152 202", "a county's last town goes");
}

static void wide(rx_arena *arena) {
    enum { ROWS = 70, COLUMNS = 74 };
    double *cells = normal_numbers(arena, (size_t)ROWS * COLUMNS, 3);
    for (size_t i = 0; i < ROWS; i++) {
        double *row = cells + i * COLUMNS;
        row[9] = row[1] - row[4];
        row[66] = row[65] + 3 * row[0];
    }
    is_text(dropped_terms(arena, table_of(arena, ROWS, COLUMNS, cells), 0), "10 67 72 73 74",
            "with more terms than rows, the first independent ones stay");
}

void run_tests(rx_arena *arena) {
    temperatures(arena, 30);
    temperatures(arena, 9000);
    timestamps(arena, 30, 1e7, 10);
    timestamps(arena, 9000, 1, 1);
    timestamps(arena, 9000, 1e-1, 1e-4);
    powers(arena);
    nested_levels(arena);
    wide(arena);
}
