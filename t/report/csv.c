#include "report/tables/csv.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/system/file_tree.h"
#include "tap.h"

#include <math.h>
#include <string.h>

static void test_cells(rx_arena *arena) {
    static const char *const cells[][2] = {{"", ","},
                                           {"기본 모형", "기본 모형,"},
                                           {"a,b", "\"a,b\","},
                                           {"\"a\" or \"", "\"\"\"a\"\" or \"\"\","},
                                           {"a\nb", "\"a\nb\","},
                                           {"a\rb", "\"a\rb\","},
                                           {"=1+1", "'=1+1,"},
                                           {"@desk", "'@desk,"},
                                           {"-", "'-,"},
                                           {"-1+2", "'-1+2,"},
                                           {"=SUM(1,2)", "\"'=SUM(1,2)\","},
                                           {"+1", "+1,"},
                                           {"-2.5e-3", "-2.5e-3,"},
                                           {"a=b", "a=b,"}};
    for (size_t i = 0; i < RX_COUNT(cells); i++) {
        rx_text out = rx_text_new(arena);
        rx_csv_text(&out, cells[i][0]);
        is_text(out.chars, cells[i][1], "the cell %s", rx_printable(arena, cells[i][0]));
    }
    rx_text row = rx_text_new(arena);
    rx_csv_count(&row, 0);
    rx_csv_count(&row, 4294967295U);
    rx_csv_number(&row, -INFINITY);
    rx_csv_number(&row, -0.25);
    rx_csv_number(&row, NAN);
    rx_csv_end_row(&row);
    is_text(row.chars, "0,4294967295,-inf,-0.25,\r\n", "numbers, an empty cell and CRLF");
}

/* Every third item has no row. */
static void put_item(rx_text *out, const void *context, size_t item) {
    (void)context;
    if (item % 3 == 0)
        return;
    rx_csv_count(out, item);
    rx_csv_end_row(out);
}

static void test_order(rx_arena *arena, size_t threads) {
    static const size_t counts[] = {5, 0, 100000, 1, 2, 1300, 7};
    rx_set_threads(threads);
    rx_error error;
    rx_text want = rx_text_new(arena), got;
    rx_text_put(&want, "n\r\n");
    rx_csv *csv = rx_csv_at(arena, scratch_path("order.csv"), "n\r\n");
    for (size_t i = 0; i < RX_COUNT(counts); i++) {
        must(rx_csv_write(csv, counts[i], 100, put_item, NULL, &error), &error);
        for (size_t item = 0; item < counts[i]; item++)
            if (item % 3 != 0)
                rx_text_printf(&want, "%zu\r\n", item);
    }
    must(rx_csv_finish(csv, &error), &error);
    must(rx_read_file(arena, scratch_path("order.csv"), SIZE_MAX, &got, &error), &error);
    ok(strcmp(got.chars, want.chars) == 0, "rows keep their order with %zu threads", threads);
}

static rx_status write_items(rx_arena *arena, const char *path, size_t count, rx_error *error) {
    rx_csv *csv = rx_csv_at(arena, path, "n\r\n");
    RX_TRY(rx_csv_write(csv, count, 1, put_item, NULL, error));
    return rx_csv_finish(csv, error);
}

void run_tests(rx_arena *arena) {
    test_cells(arena);
    test_order(arena, 1);
    test_order(arena, 3);

    rx_error error;
    must(write_items(arena, scratch_path("empty.csv"), 1, &error), &error);
    ok(!rx_path_exists(scratch_path("empty.csv")), "a table without rows is not written");
    ok(write_items(arena, scratch_path("absent/a.csv"), 2, &error) == RX_FAILED,
       "a file that cannot be made is an error");
    if (!rx_path_exists("/dev/full")) {
        skip("no /dev/full");
        return;
    }
    ok(write_items(arena, "/dev/full", 2, &error) == RX_FAILED, "a full disk shows at the close");
    ok(write_items(arena, "/dev/full", 1000000, &error) == RX_FAILED, "or before");
    has_text(error.message, "No space left", "with the reason");
}
