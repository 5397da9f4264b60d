/* Totals, repeated headers, question texts and row names: the right rows are left, under the right
 * numbers, in a run and in a stream. */
#include "data/support.h"

#include <string.h>

#define SHOPS "n,1,10,a\ns,2,20,b\nn,3,30,a\ns,4,40,b\nn,5,50,a\ns,6,60,b\n"
#define SHOPS_READ "r=n,s,n,s,n,s u=1,2,3,4,5,6 v=10,20,30,40,50,60 y=a,b,a,b,a,b"

static void check_shops(rx_arena *arena, const char *text, const char *what) {
    loaded data = load_text(arena, "t.csv", text, (rx_data_options){0});
    is_text(data.summary, SHOPS_READ, "%s", what);
    has_text(data.findings, "rows_left_out", "with a finding");
}

static size_t rows_of(rx_arena *arena, const char *text, bool keep_rows) {
    loaded data = load_text(arena, "t.csv", text, (rx_data_options){.read.keep_rows = keep_rows});
    return data.dataset ? data.dataset->rows : 0;
}

static void test_totals(rx_arena *arena) {
    static const char *const totals[] = {"Total,21,210,\n", ",21,210,a\n\n,,,\n\n", "합계,21,211,6",
                                         "n,21,210,b\r\n", "Total,Sum,210,\n"};
    for (size_t i = 0; i < RX_COUNT(totals); i++)
        check_shops(arena, rx_format(arena, "r,u,v,y\n" SHOPS "%s", totals[i]),
                    "a row of totals is left out");
    is_text(load_text(arena, "t.csv",
                      "u;v;y\n400,5;1;0\n300,25;;1\n200;3;1\n500;4;0\n600;5;1\n2.000,8;13;3\n",
                      (rx_data_options){0})
                .summary,
            "u=400.5,300.25,200,500,600 v=1,_,3,4,5 y=0,1,1,0,1",
            "rounded, with decimal commas, a missing value and a summed target");
    ok(rows_of(arena, "r,u,v,y\n" SHOPS "n,21,210,a\n", true) == 7, "keep_rows keeps it");
    ok(rows_of(arena, "r,u,v,y\n" SHOPS "n,21,35,a\n", false) == 7, "one sum may be chance");
    ok(rows_of(arena, "u,v,y\n0,0,a\n0,0,b\n0,0,a\n0,0,b\n", false) == 4, "zeros are no totals");
    ok(rows_of(arena, "u,v,y\n1,2,a\n2,4,b\n3,6,a\n", false) == 3, "nor are sums of a few rows");
}

static void test_headers(rx_arena *arena) {
    const char *joined =
        "May,,,\nr,u,v,y\nn,1,10,a\ns,2,20,b\n\xef\xbb\xbfJune,,,\nr,u,v,y\n"
        "n,3,30,a\ns,4,40,b\n\xef\xbb\xbf\"r\",\"u\",\"v\",\"y\"\nn,5,50,a\ns,6,60,b\n";
    check_shops(arena, joined, "repeated headers and titles are left out");
    for (size_t block = 1; block < 40; block += 6) {
        loaded data =
            load_text(arena, "t.csv", joined, (rx_data_options){.read.block_bytes = block});
        ok(data.dataset && rx_row_number(data.dataset, 1) == 2 &&
               rx_row_number(data.dataset, 2) == 5 && rx_row_number(data.dataset, 5) == 9,
           "they keep their place in the numbering");
    }
    has_text(load_text(arena, "t.csv", "u,y\n1,a\nu,y\n2,b\ninf,a\n", (rx_data_options){0}).summary,
             ":5:1", "an error behind one names its own line");
    check_shops(arena, "r,u,v,y\nWhere is it,How many,How large,Is it open?\n" SHOPS,
                "one row of questions");
    check_shops(arena, "r,u,v,y\na,b,c,d\n{},{},{},\"{\"\"ImportId\"\":\"\"y\"\"}\"\n" SHOPS,
                "Qualtrics' two rows");
    check_shops(arena, "r,u,v,y\nお店はどこですか,,,営業していますか\n" SHOPS,
                "questions without spaces");
    check_shops(arena, "r,u,v,y\n,,,是否营业？\n" SHOPS, "a full-width question mark");
    check_shops(arena, "r,u,v,y\nResponse,,,Response\n" SHOPS, "SurveyMonkey's second row");
    const char *survey = "\xef\xbb\xbfr,u,v,y\nWhere is it,How many,How large,Is it open?\n" SHOPS;
    ok(rows_of(arena, rx_format(arena, "%s%s", survey, survey), false) == 12,
       "joined exports, each with its questions");
    ok(rows_of(arena, "r,c,y\nfar away,very dark red,a\nn,x,a\nn,x,b\nn,x,a\nn,z,b\nn,z,a\n",
               false) == 6,
       "rare levels in the first row are data");
}

static void test_row_names(rx_arena *arena) {
    rx_data_options none = {0};
    has_text(load_text(arena, "t.csv", "\"u\" \"y\"\n\"1\" 5 \"a\"\n\"2\" 7 \"b\"\n", none).summary,
             "u=5,7 y=a,b", "row names are an unnamed column");
    has_text(load_text(arena, "t.csv", "u,y\n1,5,a\n1,7,b\n", none).summary, "3 cells",
             "first cells that repeat are no row names");
}

/* "2:1 3:2" says that the file's rows 2 and 3 have u = 1 and u = 2; the count of rows follows. */
static const char *streamed(rx_arena *arena, const char *text, size_t block) {
    rx_wanted_column columns[] = {{.name = "u", .kind = RX_COLUMN_NUMBER},
                                  {.name = "v", .kind = RX_COLUMN_NUMBER}};
    const char *path = scratch_file("new.csv", text);
    rx_text out = rx_text_new(arena);
    rx_stream *stream;
    rx_error error;
    rx_batch batch = {.row_count = 1};
    size_t rows = 0;
    if (rx_stream_open(arena, path, &(rx_read_options){.block_bytes = block},
                       (rx_wanted_columns){columns, 2, "y"}, NULL, &stream, &error) != RX_OK)
        return "an error";
    for (; batch.row_count; rows += batch.row_count) {
        if (rx_stream_next(arena, stream, &batch, &error) != RX_OK)
            return "an error";
        for (size_t row = 0; row < batch.dataset->rows; row++) {
            rx_text_printf(&out, "%zu:", rx_row_number(batch.dataset, row));
            put_cell(&out, batch.dataset->columns, row);
            rx_text_put(&out, " ");
        }
    }
    return rx_format(arena, "%sof %zu", out.chars, rows);
}

static void test_stream(rx_arena *arena) {
    for (size_t block = 0; block < 12; block++)
        is_text(streamed(arena, "u,v\n1,10\n2,20\nu,v\n3,30\n4,40\n5,50\n6,60\n21,210\n\n", block),
                "1:1 2:2 4:3 5:4 6:5 7:6 of 8", "new rows line up with their file");
}

static void test_arff(rx_arena *arena) {
    is_text(
        load_text(arena, "t.arff",
                  "@relation r\n@attribute u real\n@attribute c {'?','p q'}\n@attribute y {a b}\n"
                  "@data\n1\t'?'\ta\n2 ? b % note\n3,p q,a,\n4, 'p q' b\n",
                  (rx_data_options){0})
            .summary,
        "u=1,2,3,4 c=?,_,p q,p q y=a,b,a,b", "ARFF's separators and its quoted ?");
}

static loaded with_times(rx_arena *arena, const char *name, const char *text, const char *format) {
    return load_text(arena, name, text,
                     (rx_data_options){.time = names_of(arena, "t"), .time_format.text = format});
}

static void test_times(rx_arena *arena) {
    loaded data = with_times(arena, "t.arff",
                             "@relation r\n@attribute t date \"ddMMyyyy'T'HH\"\n@attribute u real\n"
                             "@attribute y {a,b}\n@data\n01022023T09,1,a\n31012023T10,2,b\n",
                             NULL);
    ok(data.dataset && data.dataset->time_ranks[0] == 1, "an ARFF date follows its pattern");
    const char *old = "t,u,y\n680415,1,a\n720102,2,b\n";
    has_text(with_times(arena, "t.csv", old, "%Y%m%d").summary, "time_format",
             "%%Y needs 4 digits");
    has_text(with_times(arena, "t.csv", old, "%y%m%d").findings, "century_ambiguous:t",
             "years around the pivot of %%y are flagged");
    has_text(with_times(arena, "t.csv", old, "%y%m%d %Z").summary, "zone", "%%Z is refused");
}

void run_tests(rx_arena *arena) {
    test_totals(arena);
    test_headers(arena);
    test_row_names(arena);
    test_stream(arena);
    test_arff(arena);
    test_times(arena);
}
