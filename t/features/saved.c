/* A transform survives saving to the bit, and a damaged one is refused or is harmless. */
#include "features/support.h"
#include "tap.h"

#include <math.h>
#include <string.h>

enum { ROWS = 5 };

static rx_dataset *every_kind(rx_arena *arena) {
    static const double x[] = {0.1, NAN, 3, 7.7, 2}, z[] = {1, 2, 3, 5, 8},
                        same[] = {4, 4, 4, 4, 4};
    static const double wide[] = {0, 1, 2, 0, 0, 0, 0.5, 4, 0, 1};
    static const char *const kind[] = {"no", "a: b", NULL, "no", "[\"x\"]"};
    static const char *const note[] = {"Café null", "true 1e3", NULL, "café", "new null"};
    static const char *const names[] = {"left", "right"};
    rx_dataset *data = sample_dataset(arena, ROWS);
    add_numbers(arena, data, "x", x);
    add_numbers(arena, data, "z, #1", z);
    add_numbers(arena, data, "same", same);
    add_levels(arena, data, "kind", kind);
    add_text(arena, data, "note", note);
    add_sparse(arena, data, "wide", 2, wide)->sparse.names = names;
    return data;
}

static rx_status load(rx_arena *arena, const char *text, rx_transform **transform,
                      rx_error *error) {
    rx_yaml *root;
    rx_yaml_limits limits = {.bytes = 1 << 20, .depth = 16, .nodes = 1 << 20};
    RX_TRY(rx_yaml_parse(arena, "model.yaml", text, strlen(text), limits, &root, error));
    return rx_transform_load(arena, root, transform, error);
}

static const char *saved(rx_arena *arena, const rx_transform *transform) {
    rx_text text = rx_text_new(arena);
    rx_transform_save(transform, &text);
    return text.chars;
}

static rx_status score(rx_arena *arena, const rx_transform *transform, double *margins,
                       rx_error *error) {
    const double *beta = normal_numbers(arena, rx_transform_width(transform), 1);
    return rx_transform_apply(transform, every_kind(arena), (rx_rows){.count = ROWS}, beta, 1,
                              margins, NULL, arena, error);
}

static void test_refusals(rx_arena *arena, const char *text) {
    static const char *const edits[][3] = {{"spline: 4", "spline: 5", "`tangent_spline`"},
                                           {"log_power: 1", "log_power: 0", "`log_power`"},
                                           {"kind: text", "kind: prose", "`kind`"},
                                           {"idf: [", "idf: [1, ", "`idf`"},
                                           {"knots: [", "knots: [99, ", "`knots`"},
                                           {"width: 2", "width: 3", "`names`"},
                                           {"scales: [", "scales: [-", "`scales`"},
                                           {"scales: [", "scales: [1, ", "`scales`"},
                                           {"levels: [", "levels: [q, q, ", "`levels`"},
                                           {"mean: 4", "mean: .nan", "`mean`"}};
    for (size_t i = 0; i < RX_COUNT(edits); i++) {
        const char *at = strstr(text, edits[i][0]);
        rx_error error = {0};
        rx_transform *transform;
        if (at)
            load(arena,
                 rx_format(arena, "%.*s%s%s", (int)(at - text), text, edits[i][1],
                           at + strlen(edits[i][0])),
                 &transform, &error);
        has_text(error.message, edits[i][2], "%s is refused", edits[i][1]);
    }
}

/* Whatever still loads is then used, for the sanitizers to watch. */
static void test_every_byte(rx_arena *arena, const char *text) {
    size_t refused = 0, failed = 0, length = strlen(text);
    for (size_t i = 0; i < 2 * length; i++) {
        rx_arena *scratch = rx_arena_new(arena);
        char *damaged = rx_strdup(scratch, text);
        damaged[i / 2] = i % 2 ? '9' : '#';
        rx_error error;
        rx_transform *transform;
        double margins[ROWS];
        rx_status status = load(scratch, damaged, &transform, &error);
        if (status == RX_OK && term_names(scratch, transform))
            status = score(scratch, transform, margins, &error);
        refused += status == RX_INVALID;
        failed += status == RX_FAILED;
        rx_arena_free(scratch);
    }
    ok(refused > length && failed == 0, "damage to any one byte is refused or harmless");
}

void run_tests(rx_arena *arena) {
    rx_feature_options options = {
        .scale = true,
        .knots = {&(rx_number_entry){{.text = "x"}, 1}, 1},
        .terms = {(rx_name[]){{.text = "kind*x^2"}, {.text = "log(z, #1)"}}, 2}};
    const rx_transform *learned =
        learn(arena, every_kind(arena), options, (rx_rows){.count = 4}, false);
    const char *text = saved(arena, learned);
    rx_error error;
    rx_transform *loaded = NULL;
    must(load(arena, text, &loaded, &error), &error);
    is_text(saved(arena, loaded), text, "saving again gives the same text");
    is_text(term_names(arena, loaded), term_names(arena, learned), "terms keep their names");
    double got[ROWS], want[ROWS];
    must(score(arena, learned, want, &error), &error);
    must(score(arena, loaded, got, &error), &error);
    ok(largest_difference(got, want, ROWS) == 0, "scores keep their bits");
    rx_wanted_columns wanted = rx_transform_columns(arena, loaded);
    ok(wanted.count == 6 && wanted.items[3].level_count == 3 && wanted.items[5].width == 2,
       "it asks for its columns");
    test_refusals(arena, text);
    test_every_byte(arena, text);
}
