/* What becomes of columns and rows: roles, kinds, levels, gaps, and the findings about them. */
#include "data/support.h"

#include <string.h>

static const rx_data_options defaults;

static loaded load(rx_arena *arena, const char *text, rx_data_options options) {
    return load_text(arena, "t.csv", text, options);
}

static const char *levels_of(rx_arena *arena, loaded data, size_t column) {
    if (!data.dataset)
        return data.summary;
    return join_words(arena, data.dataset->columns[column].levels,
                      data.dataset->columns[column].level_count);
}

static const char *list_numbers(rx_arena *arena, const uint32_t *numbers, size_t count) {
    rx_text out = rx_text_new(arena);
    for (size_t i = 0; i < count; i++)
        rx_text_printf(&out, "%s%u", i ? " " : "", numbers[i]);
    return out.chars;
}

static void test_left_out(rx_arena *arena) {
    const char *text = rx_format(
        arena, ",CustomerId,day,code,note,same,none,acid,y\n%s",
        repeat_rows(arena, "%d,%d,%d/03/2004,c%d,this is the long note number %d,7,,%d00,%b\n",
                    30));
    loaded data = load(arena, text, defaults);
    is_text(data.findings,
            "column_left_out:1 column_left_out:CustomerId column_left_out:day column_left_out:code "
            "column_left_out:note constant_column:none constant_column:same",
            "every column left out is a finding");
    const rx_left_out why[] = {RX_LEFT_OUT_UNNAMED,    RX_LEFT_OUT_IDENTIFIER, RX_LEFT_OUT_DATE,
                               RX_LEFT_OUT_IDENTIFIER, RX_LEFT_OUT_FREE_TEXT,  RX_LEFT_OUT_CONSTANT,
                               RX_LEFT_OUT_CONSTANT,   RX_NOT_LEFT_OUT};
    for (size_t i = 0; i < RX_COUNT(why); i++) {
        const rx_column *column = &data.dataset->columns[i];
        ok(column->left_out == why[i] && column->is_feature == !why[i], "%s: %s, %s", column->name,
           column->role, column->reason);
    }
    data = load(arena, text,
                (rx_data_options){.features = names_of(arena, "1 customerid day code note"),
                                  .text = names_of(arena, "note")});
    is_text(data.findings, "", "named columns stay");
    ok(data.dataset->columns[2].kind == RX_COLUMN_LEVELS &&
           data.dataset->columns[4].kind == RX_COLUMN_TEXT && !data.dataset->columns[7].is_feature,
       "with their kinds, and no others");
    data = load(
        arena, text,
        (rx_data_options){.features_unused = true, .model_features = names_of(arena, "day a*b")});
    ok(!*data.findings && data.dataset->columns[2].kind == RX_COLUMN_LEVELS &&
           !data.dataset->columns[2].is_feature,
       "a model's own column is read, but is no default feature");
    has_text(load(arena, text, (rx_data_options){.ignore = names_of(arena, "noet")}).summary,
             "did you mean \"note\"", "a slip gets a suggestion");
    has_text(load(arena, text, (rx_data_options){.ignore = names_of(arena, "day,note")}).summary,
             "as [day,note]", "and so does a list without brackets");
    has_text(load(arena, "x\ty\n1\ta\n", (rx_data_options){.read.separator = ','}).summary,
             "set `separator: tab`", "and a wrong separator");
    has_text(load(arena, text, (rx_data_options){.features = names_of(arena, "y")}).summary,
             "is the target", "the target is no feature");
    is_text(load(arena, "id,y\n1,a\n1,b\n2,a\n", defaults).findings, "",
            "an id that repeats numbers no rows");
    is_text(load(arena, "id,y\n1,a\n,b\n3,a\n4,b\n", defaults).findings, "column_left_out:id",
            "one with a gap does");
    text = rx_format(arena, "x;y\n%s2,5;1\n", repeat_rows(arena, "%d.125;%b\n", 30));
    has_text(load(arena, text, defaults).summary, ":32:1: \"2,5\" in column \"x\" needs a decimal",
             "one stray comma turns no points into thousands marks");
    has_text(load(arena, "x,y\n$5K,a\n$1.2M,b\n", defaults).summary,
             ":2:1: \"$5K\" in column \"x\" is no number", "amounts never become levels");
}

static void test_levels(rx_arena *arena) {
    rx_data_options codes = {.categorical = names_of(arena, "x")};
    is_text(levels_of(arena, load(arena, "x,y\n10,a\n1.0,b\n9,a\n+1,a\n-0,a\n0,a\n", codes), 0),
            "-0 1.0 9 10", "numbers sort by value, as first spelled");
    is_text(levels_of(arena, load(arena, "x,y\n10,a\nb,b\n9,a\nA,a\n", codes), 0), "10 9 A b",
            "others by bytes");
    is_text(
        levels_of(arena, load(arena, "x,y\n9007199254740993,a\n9007199254740992,b\n", codes), 0),
        "9007199254740992 9007199254740993", "long codes stay apart");
    const char *cases = "x,y\nÉté,a\nété,b\nz,a\n";
    is_text(load(arena, cases, defaults).findings, "similar_labels:x", "two cases are a finding");
    is_text(load(arena, cases, (rx_data_options){.read.ignore_case = RX_NO}).findings, "",
            "unless they are meant");
    is_text(load(arena, cases, (rx_data_options){.read.ignore_case = RX_YES}).summary,
            "x=Été,Été,z y=a,b,a", "or merged");
    codes.reference = map_of(arena, "x", "2.0");
    ok(load(arena, "x,y\n1,a\n2,b\n", codes).dataset->columns[0].reference == 1,
       "a reference level");
    has_text(load(arena, "x,y\n1,a\n3,b\n", codes).summary, "is no level of \"x\"", "must exist");
}

static void test_missing_values(rx_arena *arena) {
    const char *text = "x,c,y\n1,a,0\n-200,b,1\n\n3,-,1\n4,b,\n5,a,-200.0\n6,b,1\n";
    rx_data_options options = {.read.missing_values = map_of(arena, NULL, "-200,0 -")};
    loaded data = load(arena, text, options);
    is_text(data.summary, "x=1,_,3,6 c=a,b,_,b y=0,1,1,1",
            "marks match by text or value, in the target too");
    is_text(data.findings, "rows_left_out:y missing_imputed:x missing_imputed:c", "with findings");
    options.read.missing = RX_MISSING_DROP;
    data = load(arena, text, options);
    is_text(list_numbers(arena, data.dataset->row_numbers, data.dataset->rows), "1 6",
            "rows keep their numbers when others are dropped");
    options.ignore = names_of(arena, "c");
    ok(load(arena, text, options).dataset->rows == 3, "a gap in an unused column drops nothing");
    options = (rx_data_options){.read.missing_values = map_of(arena, "x", "0")};
    is_text(load(arena, "x,z,y\n0,0,0\n1,1,1\n2,1,1\n", options).summary, "x=_,1,2 z=0,1,1 y=0,1,1",
            "a mark of one column");

    const char *rows = repeat_rows(arena, "%d,%b\n", 30);
    is_text(load(arena, rx_format(arena, "x,y\n%s%s", rows, repeat_rows(arena, "-200,0\n", 3)),
                 defaults)
                .findings,
            "sentinel_suspected:x", "a far value that repeats");
    is_text(
        load(arena, rx_format(arena, "x,y\n%s%s", rows, repeat_rows(arena, "99,0\n", 3)), defaults)
            .findings,
        "sentinel_suspected:x", "also among small whole numbers");
    is_text(load(arena,
                 rx_format(arena, "x,y\n%s-200,0\n%s", rows, repeat_rows(arena, "40,0\n", 3)),
                 defaults)
                .findings,
            "", "but not a single or a near one");
    is_text(load(arena,
                 rx_format(arena, "x,y\n%s%s", repeat_rows(arena, "5.%d,%b\n", 30),
                           repeat_rows(arena, "0,0\n", 4)),
                 defaults)
                .findings,
            "", "nor a 0 beside small numbers");
    is_text(load(arena, "x,y\n1.5,0\n#missing,1\n2.5,0\n", defaults).findings,
            "sentinel_suspected:x", "a word that turns numbers into text");
}

static void test_other_roles(rx_arena *arena) {
    const char *text = "w,g,f,s,key,x,y\n1,b,10,0.5,007,1,a\n0,a,2,0.1,x,2,a\n2.5,c,2,0.2,NA,3,"
                       "b\n1,b,2,0.3,7,4,b\n";
    rx_data_options options = {.weight.text = "w",
                               .group.text = "g",
                               .fold.text = "f",
                               .score_columns = names_of(arena, "s"),
                               .id = names_of(arena, "key")};
    rx_dataset *data = load(arena, text, options).dataset;
    size_t features = 0;
    for (size_t i = 0; i < data->column_count; i++)
        features += data->columns[i].is_feature;
    ok(features == 1 && data->columns[5].is_feature, "a column with a role is no feature");
    ok(data->rows == 3 && data->truth.weights[1] == 2.5 && !data->whole_weights,
       "weights; 0 is no row");
    is_text(list_numbers(arena, data->truth.groups, 3), "0 1 0", "groups");
    is_text(join_words(arena, data->fold->levels, data->fold->level_count), "2 10", "folds");
    is_text(join_words(arena, data->ids[0]->levels, data->ids[0]->level_count), "007 NA 7",
            "ids keep their spelling");
    ok(rx_number_at(&data->columns[3], 1) == 0.2, "scores");
    const uint32_t some[] = {1, 2};
    rx_truth truth = rx_dataset_truth(arena, data, (rx_rows){some, 0, 2});
    ok(truth.labels[0] == 1 && truth.weights[0] == 2.5 && truth.groups[1] == 0,
       "the truth of some rows");
    has_text(load(arena, "w,y\n1,a\n-1,b\n", (rx_data_options){.weight.text = "w"}).summary,
             "t.csv:3:1: the weight -1", "a negative weight");
    options = (rx_data_options){.score_columns = names_of(arena, "s")};
    has_text(load(arena, "s,y\n1,a\n,b\n", options).summary,
             "t.csv:3:1: column \"s\" has a missing value", "a score has no gaps");
    has_text(load(arena, "s,y\nlow,a\nhigh,b\n", options).summary, "is no number", "and no words");
}

static const char *ranks(rx_arena *arena, const char *text, const char *columns,
                         const char *format) {
    loaded data =
        load(arena, text,
             (rx_data_options){.time = names_of(arena, columns), .time_format.text = format});
    return data.dataset ? list_numbers(arena, data.dataset->time_ranks, data.dataset->rows)
                        : data.summary;
}

static void test_unread_columns(rx_arena *arena) {
    static const char *const cases[][3] = {
        {"z;x;y\n2,5;1,303;a\n3;12;b\n", "x=1.303,12 y=a,b", "shows that commas are decimal"},
        {"z;x;y\n2,5;1.303;a\n3;12;b\n", "t.csv:2:5: this point may mark", "puts a point in doubt"},
        {"z;x;y\n8.30;1,303;a\n3;12;b\n", "t.csv:2:6: \"1,303\"", "makes no thousands"},
        {"z;x;y\n2,5;1.303;a\n3,5;0.5;b\n", "x=1.303,0.5 y=a,b", "outvotes none in use"},
        {"z;x;y\n2,5;1.303;a\nb;2;b\nc;3;a\n", "x=1.303,2,3 y=a,b,a", "has no say as text"},
        {"z,x,y\n\"2,5\",1.303,a\n3,12,b\n", "x=1.303,12 y=a,b", "has none between commas"}};
    for (size_t i = 0; i < RX_COUNT(cases); i++)
        has_text(
            load(arena, cases[i][0], (rx_data_options){.ignore = names_of(arena, "z")}).summary,
            cases[i][1], "an ignored column %s", cases[i][2]);
}

static void test_times(rx_arena *arena) {
    is_text(ranks(arena, "t,y\n10,a\n9.5,b\n10.0,a\n", "t", NULL), "1 0 1", "numbers as times");
    is_text(ranks(arena,
                  "t,y\n2024-03-01T12:00:00+02:00,a\n2024-03-01 "
                  "10:00,b\n2024-03-01T10:00:00.25Z,a\n2024-02-29,a\n",
                  "t", NULL),
            "1 1 2 0", "ISO 8601, with zones and fractions");
    const char *split = "d,t,y\n02/01/2024,09.00,a\n01/02/2024,08.00,b\n02/01/2024,08.30,a\n";
    is_text(ranks(arena, split, "d t", "%d/%m/%Y %H.%M"), "1 2 0", "one format for two columns");
    is_text(ranks(arena, split, "d t", "%m/%d/%Y"), "2 0 1", "or for one of them");
    has_text(ranks(arena, split, "d", NULL), "t.csv:2:1: \"02/01/2024\" in column \"d\" is no ISO",
             "the order of day and month is never guessed");
    has_text(ranks(arena, "t,y\n2023-02-28,a\n2023-02-30,b\n", "t", NULL), "t.csv:3:1",
             "a day that does not exist");
    has_text(ranks(arena, "t,y\n2023-02-28,a\n2023-02-27,b\n", "t", "%d/%m/%Y"), "does not fit",
             "a format that fits nothing");
    is_text(ranks(arena, "t;x;y\n1.200;0,5;a\n950;1;b\n", "t", NULL), "1 0", "thousands in times");
    is_text(ranks(arena, "t;y\n1,250;a\n0,5;b\n2;a\n", "t", NULL), "1 0 2", "decimal commas");
    has_text(ranks(arena, "t;y\n950;a\n1,200;b\n", "t", NULL),
             "t.csv:3:1: \"1,200\" in column \"t\" may", "a comma that may be either");
    const char *fine = "t,y\n1.2.24 1:00:00.5 PM,a\n1.2.24 1:00:00.25 PM,b\n1.2.24 2:00:00 AM,a\n";
    is_text(ranks(arena, fine, "t", "%d.%m.%y %I:%M:%S %p"), "2 1 0", "fractions of a second");
    is_text(ranks(arena, fine, "t", "%d.%m.%y %I:%M:%S.%f %p"), "2 1 0",
            "also in Python's notation");
    is_text(ranks(arena, fine, "t", "%d.%m.%y %H:%M:%S %p"), "2 1 0", "PM is never passed over");
    const char *weeks = "t,y\n2024-W10,a\n2023-W52,b\n2024-W09,a\n";
    has_text(ranks(arena, weeks, "t", "%G-W%V"), "the week as %j", "nor are ISO weeks");
    has_text(ranks(arena, weeks, "t", "%Y-W%W"), "the week as %j", "nor weeks without a day");
    is_text(ranks(arena, weeks, "t", "%Y-W%j"), "2 0 1", "and the advice works");
}

static void test_second_file(rx_arena *arena) {
    const char *first = "day,x,c,y\n2024-01-01,1,a,p\n2024-01-02,2,b,q\n2024-01-03,3,b,r\n";
    rx_data_options options = {.test_path.text =
                                   scratch_file("u.csv", "Y;extra;c;x\n;0;a;1\ns;0;z;300\n")};
    loaded data = load(arena, first, options);
    is_text(data.summary, "x=1,2,3,300 c=a,b,b,z y=p,q,r,s", "a second file, matched by name");
    ok(data.dataset->own_rows == 3 && rx_row_number(data.dataset, 3) == 2, "numbers its own rows");
    ok(data.dataset->sources[0].bytes == strlen(first) &&
           data.dataset->sources[0].checksum != data.dataset->sources[1].checksum,
       "each has a size and a checksum");
    scratch_file("u.csv", "x,c,y\nlow,a,p\n");
    has_text(load(arena, first, options).summary, "u.csv:2:1: \"low\"",
             "the first file decides kinds");
    scratch_file("u.csv", "x,y\n1,p\n");
    has_text(load(arena, first, options).summary, "u.csv: no column is named \"c\"",
             "a feature must be in both");
    scratch_file("u.csv", "x,y\n1,yes.\n");
    has_text(load(arena, "x,y\n1,no\n2,yes\n", options).summary, "u.csv:2:3: \"yes.\" is neither",
             "a third label beside two is refused");
}

void run_tests(rx_arena *arena) {
    test_left_out(arena);
    test_levels(arena);
    test_missing_values(arena);
    test_other_roles(arena);
    test_unread_columns(arena);
    test_times(arena);
    test_second_file(arena);
}
