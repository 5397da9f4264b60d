/* Cells that pass for numbers or stand among them: codes, lists, months, stand-ins for a missing
 * number, limits of detection, and won. */
#include "data/support.h"

static const rx_data_options defaults;

static loaded load(rx_arena *arena, const char *text, rx_data_options options) {
    return load_text(arena, "t.csv", text, options);
}

static void test_readings(rx_arena *arena) {
    static const char *const cases[][4] = {
        {"x,y\n1,0420\n2,420\n3,038.9\n4,38.9\n", "x=1,2,3,4 y=0420,420,038.9,38.9", "",
         "padded classes stay apart"},
        {"x,y\n1,1.1\n2,1.10\n3,2\n", "x=1,2,3 y=1.1,1.1,2", "similar_labels:y",
         "two spellings are one class"},
        {"x,y\n1,1\n2,1.0\n3,2\n", "x=1,2,3 y=1,1,2", "",
         "which is no surprise among whole numbers"},
        {"x,y\n07,a\n12,b\n", "x=7,12 y=a,b", "codes_suspected:x", "a padded feature"},
        {"x,y\n0,a\n0.5,b\n", "x=0,0.5 y=a,b", "", "0 and 0.5 are not padded"},
        {"x,y\n03.2021,a\n11.2020,b\n", "x=3.2021,11.202 y=a,b", "codes_suspected:x", "months"},
        {"x,y\n2021.03,a\n2020.10,b\n", "x=2021.03,2020.1 y=a,b", "codes_suspected:x",
         "months behind the year"},
        {"x,y\n1.2,a\n2.2,b\n", "x=1.2,2.2 y=a,b", "", "round decimals are no months"},
        {"x,y\n1.2011,a\n1.1987,b\n", "x=1.2011,1.1987 y=a,b", "", "nor are exchange rates"},
        {"x,y\n.,a\n.z,b\n\\N,a\n#REF!,b\n#NAME?,a\n1,a\n2,b\n", "x=_,_,_,_,_,1,2 y=a,b,a,b,a,a,b",
         "missing_imputed:x", "stand-ins among numbers"},
        {"x;y\n2,5 €;a\n.;b\n#WERT!;a\n7,1 €;b\n", "x=2.5,_,_,7.1 y=a,b,a,b", "missing_imputed:x",
         "and among amounts"},
        {"x,y\n1,0\n2,.\n3,1\n", "x=1,3 y=0,1", "rows_left_out:y", "and among numeric classes"},
        {"x,y\nred,a\n.,b\n\\N,a\n", "x=red,.,_ y=a,b,a", "missing_imputed:x",
         "among words only \\N is missing"},
        {"x,y\nZA,a\nNA,b\nBW,a\n", "x=ZA,_,BW y=a,b,a", "gap_may_be_label:x missing_imputed:x",
         "NA among countries"},
        {"x,y\n1,EU\n2,NA\n3,AS\n", "x=1,3 y=EU,AS", "gap_may_be_label:y rows_left_out:y",
         "and among classes"},
        {"x,y\nA,a\nNA,b\nAB,a\nO,b\n", "x=A,_,AB,O y=a,b,a,b", "missing_imputed:x",
         "but not among blood groups"},
        {"x,y\n<0.5,a\n1,b\n≥ 9,a\n", "x=<0.5,1,≥ 9 y=a,b,a", "sentinel_suspected:x",
         "limits of detection"},
        {"x,y\n<5,a\n5-9,b\n>9,a\n", "x=<5,5-9,>9 y=a,b,a", "", "bands are levels"},
        {"x,y\n\"1,200원\",a\n\"₩35,000\",b\n", "x=1200,35000 y=a,b", "", "won"},
        {"x;z;y\n1,200円;2,1;a\n1.500円;0,5;b\n", "x=1200,1500 z=2.1,0.5 y=a,b", "",
         "yen beside decimal commas"},
        {"x;y\n1,3;a\n3,1;b\n", "x=1.3,3.1 y=a,b", "", "a falling pair shows decimal commas"},
        {"x;y\n0,25;a\n0,5;b\n", "x=0.25,0.5 y=a,b", "", "and so do shares"}};
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        loaded data = load(arena, cases[i][0], defaults);
        is_text(data.summary, cases[i][1], "%s: the cells", cases[i][3]);
        is_text(data.findings, cases[i][2], "%s: the findings", cases[i][3]);
    }
}

static void test_keys(rx_arena *arena) {
    const char *lists = "x;y\n1,3;a\n2;b\n2,10;a\n";
    is_text(load(arena, lists, defaults).findings, "codes_suspected:x", "lists are questioned");
    has_text(load(arena, "x,z,y\n\"1,3\",0.5,a\n2,1.5,b\n", defaults).summary, "list of choices",
             "and refused beside decimal points");
    is_text(load(arena, lists, (rx_data_options){.read.decimal = ','}).findings, "",
            "`decimal` settles them");
    is_text(load(arena, lists, (rx_data_options){.categorical = names_of(arena, "x")}).summary,
            "x=1,3,2,2,10 y=a,b,a", "and so does `categorical`");
    is_text(
        load(arena, "x,y\n1,1.10\n2,1.1\n", (rx_data_options){.read.exact_labels = RX_YES}).summary,
        "x=1,2 y=1.10,1.1", "`exact_labels` keeps spellings apart");
    is_text(load(arena, "x,z,y\nNA,NA,a\nZA,ZA,b\n",
                 (rx_data_options){.read.not_missing = map_of(arena, "x", "NA")})
                .summary,
            "x=NA,ZA z=_,ZA y=a,b", "`not_missing` holds by column");
    is_text(load(arena, "x,y\nNA,a\nZA,b\n",
                 (rx_data_options){.read.missing_values = map_of(arena, NULL, "NA")})
                .findings,
            "missing_imputed:x", "`missing_values` settles NA too");
    has_text(load(arena, "g,x,y\nNA,1,a\nZA,2,b\n", (rx_data_options){.group.text = "g"}).summary,
             "`not_missing`", "a group called NA is told the key");
    loaded data = load(arena, "g,x,y\n07,1,a\n7,2,b\n", (rx_data_options){.group.text = "g"});
    ok(data.dataset && data.dataset->group_count == 2, "07 and 7 are two groups");
    has_text(
        load(arena, "x,y\n1,<0.5\n2,0.7\n3,0.9\n", (rx_data_options){.regression = true}).summary,
        "limit of detection", "a limit in a measured target is named");
    has_text(
        load(arena, "x,y\n03.2021,a\n11.2020,b\n", (rx_data_options){.time = names_of(arena, "x")})
            .summary,
        "time_format", "months are not put in order as decimals");
}

static void test_runs_of_codes(rx_arena *arena) {
    static const struct {
        const char *rows;
        bool is_suspected;
    } cases[] = {{"97,a\n98,b\n99,a\n", true},        {"-9,a\n-7,b\n-8,a\n", true},
                 {"777,a\n999,b\n999,a\n", true},     {"98,a\n99,b\n", false},
                 {"-9,a\n-8,b\n-7,a\n-2,b\n", false}, {"97,a\n98,b\n99,a\n85,b\n", false}};
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        const char *text =
            rx_format(arena, "x,y\n%s%s", cases[i].rows, repeat_rows(arena, "%d,a\n", 12));
        is_text(load(arena, text, defaults).findings,
                cases[i].is_suspected ? "sentinel_suspected:x" : "",
                "run of codes %zu beside 1 to 12", i + 1);
    }
}

/* Four such columns are held in fixed point, and the last row lies far behind the first chunk. */
static void test_late_cells(rx_arena *arena) {
    const char *rows = repeat_rows(arena, "5%b667,%d.5,%d.25,%d.75,%b,%b\n", 2000);
    static const char *const cases[][2] = {
        {"01067,1.5,1.25,1.75,1,1\n", "codes_suspected:a"},
        {"060667,1.5,1.25,1.75,1,1\n", "codes_suspected:a"},
        {"50667,1.5,01067,1.75,1,1\n", "codes_suspected:c"},
        {"1067,1.5,1.25,1.75,1,1\n", ""},
        {"50667,1.5,1.25,1.75,01,1\n", "codes_suspected:e"},
        {"50667,.,1.25,1.75,#NUM!,1\n", "missing_imputed:b missing_imputed:e"}};
    for (size_t i = 0; i < RX_COUNT(cases); i++)
        is_text(load(arena, rx_format(arena, "a,b,c,d,e,y\n%s%s", rows, cases[i][0]),
                     (rx_data_options){.read.block_bytes = 8192})
                    .findings,
                cases[i][1], "late cell %zu", i + 1);
}

void run_tests(rx_arena *arena) {
    test_readings(arena);
    test_keys(arena);
    test_runs_of_codes(arena);
    test_late_cells(arena);
}
