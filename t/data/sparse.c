/* ARFF and libsvm, narrow and wide. */
#include "base/random.h"
#include "data/support.h"

#include <string.h>

#define ARFF                                                                                       \
    "% note\n@RELATION 'a b'\n\n@attribute 'x 1' REAL % note\n@attribute c{ z , 'it\\'s', NA, "    \
    "unused}\n@attribute y {yes,no}\n@data\n"

static const rx_data_options defaults;

static void test_arff(rx_arena *arena) {
    static const char *const faults[][2] = {
        {ARFF "1,q,no\n2,z,yes\n", "t.arff:8:3: \"q\" is not among the values declared"},
        {ARFF "one,z,no\n2,z,yes\n", "t.arff:8:1: \"one\""},
        {ARFF "1,'z,no\n2,z',yes\n", "t.arff:8:3: this quote is not closed"},
        {ARFF "{1 z, 0 2}\n", "t.arff:8:7: a sparse row"},
        {ARFF "{3 z}\n", "to at most 2"},
        {ARFF "{0 1\n", "add the }"},
        {ARFF "{0 1}, {5}\n", "give weights as a column"},
        {"@relation r\n@attribute bag relational\n", "t.arff:2:16: the type of \"bag\""},
        {"@relation r\n@attribute x real\n", "before its @data"}};
    loaded data = load_text(
        arena, "no-extension",
        ARFF "1.5, \"it's\", no % note\n% note\n?,NA,yes\n{0 2, 2 no}\n{}\n{ 1 ? }\n", defaults);
    is_text(data.summary, "x 1=1.5,_,2,0,0 c=it's,NA,z,z,_ y=no,yes,no,yes,yes",
            "dense and sparse rows");
    is_text(
        join_words(arena, data.dataset->columns[1].levels, data.dataset->columns[1].level_count),
        "z it's NA", "levels keep their order, less the unused");
    ok(data.dataset->outcome.positive == 0, "yes is positive though it stands first");
    for (size_t i = 0; i < RX_COUNT(faults); i++)
        has_text(load_text(arena, "t.arff", faults[i][0], defaults).summary, faults[i][1], "%s",
                 faults[i][1]);
}

static void test_wide_arff(rx_arena *arena) {
    const char *text = rx_format(arena, "@relation r\n@attribute y {0,1}\n%s@data\n%s",
                                 repeat_rows(arena, "@attribute w%d numeric\n", 3000),
                                 repeat_rows(arena, "{0 %b, %d 0.5}\n", 3000));
    rx_data_options options = {.target.text = "y", .ignore = names_of(arena, "w2")};
    loaded data = load_text(arena, "t.arff", text, options);
    has_text(data.summary, "(sparse features)={w1:0.5},{},{w3:0.5},",
             "a wide ARFF file stays sparse");
}

static void test_libsvm(rx_arena *arena) {
    static const char *const faults[][2] = {
        {"1 1:1\n0 2:1 2:3\n", "t.svm:2:7: this index is not above"},
        {"1 1:1 2:1 \n0 2:1 2:1 3:1\n", "t.svm:2:7: this index is not above"},
        {"1 1:1\n0 2=1\n", "t.svm:2:3: \"2=1\" is no index:value"},
        {"1 1:1\n0 2:\n", "t.svm:2:3: the value \"\""},
        {"1 1:1\n0 2:inf\n", "\"inf\" is no finite number"},
        {"1 1:1\n0 99999999999:1\n", "below 2147483647"},
        {"1,2 1:1\n", "one label"},
        {"1 1:1\n0 9000:nan\n", "t.svm:2:1: column \"(sparse"}};
    loaded data = load_text(
        arena, "no-extension",
        "# note\n+1 qid:3 1:0.5\t3:-2e0 # note\r\n-1\n\n1 1:nan 2:0 3:4# note\n", defaults);
    is_text(data.summary, "1=0.5,0,_ 3=-2,0,4 label=+1,-1,+1",
            "a narrow file has ordinary columns");
    ok(data.dataset->columns[1].never_scaled, "which are never scaled");
    is_text(load_text(arena, "t.svm",
                      "1 1:1 2:10 3:0 4:-1 5:0.12345 6:0.123456 \n"
                      "0 1:10 2:0 3:1 4:0.12345 5:0.123457 6:-1 \n",
                      defaults)
                .summary,
            "1=1,10 2=10,0 3=0,1 4=-1,0.12345 5=0.12345,0.123457 6=0.123456,-1 label=1,0",
            "values that recur are told from those that start alike");
    for (size_t i = 0; i < RX_COUNT(faults); i++)
        has_text(load_text(arena, "t.svm", faults[i][0], defaults).summary, faults[i][1], "%s",
                 faults[i][1]);

    const char *wide = "1 0:1 7:2 9000:3\n0 5:0 7:4\n 8:1\n0 9:0.5 \n";
    rx_data_options options = {.test_path.text = scratch_file("u.svm", "1 9:1 9001:1\n"),
                               .read.block_bytes = 5};
    is_text(load_text(arena, "t.svm", wide, options).summary,
            "(sparse features)={0:1 7:2 9000:3},{7:4},{9:0.5},{9:1} label=1,0,0,1",
            "a wide one stays sparse, within the first file's width");
    options = (rx_data_options){
        .ignore = names_of(arena, "0"), .categorical = names_of(arena, "7"), .regression = true};
    is_text(load_text(arena, "t.svm", wide, options).summary,
            "7=2,4,0 (sparse features)={9000:3},{},{9:0.5} label=1,0,0",
            "named indices become columns");
}

static void test_value_codes(rx_arena *arena) {
    for (int rows = 30000; rows <= 70000; rows += 40000) {
        rx_dataset *data =
            load_text(arena, "t.svm", repeat_rows(arena, "%b %d:%d.5\n", rows), defaults).dataset;
        const rx_sparse *sparse = &data->columns[1].sparse;
        bool right = sparse->starts[rows] == (size_t)rows && !sparse->codes == (rows > 65536);
        for (int i = 0; right && i < rows; i++)
            right = sparse->values[sparse->codes ? sparse->codes[i] : i] == i + 1.5 &&
                    sparse->indices[i] == (uint32_t)i + 1;
        ok(right, "%d distinct values are kept %s", rows,
           sparse->codes ? "as codes" : "as they are");
    }
}

static const char *random_pairs(rx_arena *arena, const char *separator) {
    static const char *const values[] = {"1",   "1",      "1",       "10",      "100", "0",
                                         "0.5", "0.1386", "0.13860", "-1.2345", "1e2", "12345678"};
    gsl_rng *random = rx_random_new(arena, 3);
    rx_text out = rx_text_new(arena);
    for (size_t row = 0; row < 300; row++) {
        rx_text_printf(&out, "%zu", row % 2);
        size_t kinds = 1 + row % RX_COUNT(values);
        for (size_t index = 1; index < 3000000; index *= 2 + gsl_rng_uniform_int(random, 5))
            rx_text_printf(&out, "%s%zu:%s", separator, index,
                           values[gsl_rng_uniform_int(random, kinds)]);
        rx_text_put(&out, row % 3 ? "\n" : " \r\n");
    }
    return out.chars;
}

/* Pairs with one space between them take a quick way, and those with a tab do not. */
static void test_quick_pairs(rx_arena *arena) {
    const rx_sparse *read[2];
    size_t entries[2];
    for (size_t i = 0; i < 2; i++) {
        const rx_dataset *data =
            load_text(arena, "t.svm", random_pairs(arena, i ? "\t" : " "), defaults).dataset;
        read[i] = &data->columns[data->column_count - 1].sparse;
        entries[i] = read[i]->starts[data->rows];
    }
    size_t same = 0;
    for (size_t at = 0; entries[0] == entries[1] && at < entries[0]; at++)
        same += read[0]->indices[at] == read[1]->indices[at] &&
                read[0]->values[read[0]->codes[at]] == read[1]->values[read[1]->codes[at]];
    ok(same > 2000 && same == entries[1], "pairs of every length are read alike both ways");
}

void run_tests(rx_arena *arena) {
    test_arff(arena);
    test_wide_arff(arena);
    test_libsvm(arena);
    test_quick_pairs(arena);
    test_value_codes(arena);
}
