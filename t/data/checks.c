/* The table of data checks: where each trigger starts to fire, and which remedy it gives. */
#include "data/support.h"

static const rx_data_options defaults;

static const char *messages(const rx_findings *findings) {
    rx_text out = rx_text_new(findings->arena);
    for (size_t i = 0; i < findings->count; i++)
        rx_text_printf(&out, "%s%s", i ? "\n" : "", findings->items[i].message);
    return out.chars;
}

static const char *check(rx_arena *arena, const char *name, const char *text,
                         rx_data_options options) {
    rx_findings findings = {.arena = arena};
    rx_dataset *dataset;
    rx_error error;
    options.path.text = scratch_file(name, text);
    options.target.text = "y";
    must(rx_dataset_load(arena, &options, &findings, &dataset, &error), &error);
    return messages(&findings);
}

static void test_remedies(rx_arena *arena) {
    is_text(
        check(arena, "t.csv", "w,x,y\n1,1,a\n1,2,b\n1,3,\n0,4,a\n,5,a\n1,,b\n1,,b\n",
              (rx_data_options){.weight.text = "w", .read.missing = RX_MISSING_DROP}),
        "1 row is left out for want of a value in the target \"y\"; fill the target to use them\n"
        "1 row is left out for a missing value in \"w\"; fill in the values\n"
        "2 rows are left out for a missing value in \"x\"; fill in the values, set `missing: "
        "impute`, or `ignore` "
        "the column",
        "each cause of dropped rows has its remedy");
    const char *constant = "x,y\n7,a\n7,b\n";
    has_text(check(arena, "t.csv", constant, defaults), "it is left out; list it under `ignore`",
             "a constant column is left out");
    has_text(check(arena, "t.csv", constant, (rx_data_options){.features = names_of(arena, "x")}),
             "learn from it; remove it from the features", "unless it is listed");
}

static void test_thresholds(rx_arena *arena) {
    /* The others run from 10 to 110, and three of their standard deviations are about 148. */
    const char *rows = repeat_rows(arena, "10,a\n11,b\n12,a\n110,b\n110,a\n110,b\n", 3);
    is_text(check(arena, "t.csv", rx_format(arena, "x,y\n%s250,a\n250,a\n250,b\n109,a\n", rows),
                  defaults),
            "", "a value beyond the others' range but within three deviations is no sentinel");
    has_text(check(arena, "t.csv", rx_format(arena, "x,y\n%s270,a\n270,a\n270,b\n109,a\n", rows),
                   defaults),
             "the value 270 in 3 rows", "one beyond both is");

    rows = repeat_rows(arena, "c%d,a\nc%d,b\n", 21);
    is_text(check(arena, "t.csv", rx_format(arena, "x,y\n%s", rows), defaults), "",
            "21 texts in 42 cells are levels");
    has_text(check(arena, "t.csv", rx_format(arena, "x,y\n%sd,a\n", rows), defaults),
             "22 distinct values in 43 cells", "over half distinct are identifiers");

    const char *const second[][2] = {{"1 1:1\n", "such as 1 is"}, {"1 4:1\n", "such as 4 is"}};
    for (size_t i = 0; i < RX_COUNT(second); i++)
        has_text(check(arena, "t.svm", "0 2:1 3:2\n1 2:2 3:1\n",
                       (rx_data_options){.test_path.text = scratch_file("u.svm", second[i][0])}),
                 second[i][1], "an index %s the training rows' is named", i ? "above" : "below");
}

static void test_new_rows(rx_arena *arena) {
    const rx_wanted_column x = {.name = "x", .kind = RX_COLUMN_NUMBER};
    rx_read_options options = {.missing = RX_MISSING_DROP, .block_bytes = 1};
    rx_findings findings = {.arena = arena};
    rx_stream *stream;
    rx_error error;
    must(rx_stream_open(arena, scratch_file("new.csv", "x\nNA\n1\nNA\n2\n3\n"), &options,
                        (rx_wanted_columns){&x, 1, NULL}, &findings, &stream, &error),
         &error);
    for (rx_batch batch = {.row_count = 1}; batch.row_count;)
        must(rx_stream_next(arena, stream, &batch, &error), &error);
    has_text(messages(&findings), "no answer for 2 of 5 rows",
             "dropped rows add up over the batches");
}

void run_tests(rx_arena *arena) {
    test_remedies(arena);
    test_thresholds(arena);
    test_new_rows(arena);
}
