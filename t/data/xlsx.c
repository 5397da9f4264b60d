/* Small workbooks give the values that their cells show, and faulty ones an error with its place.
 */
#include "data/support.h"

#ifdef HAVE_XLSX
#include "data/workbook_parts.h"

#include <stdio.h>
#include <unistd.h>

#define TEXT(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define NUMBER(digits) "<c><v>" digits "</v></c>"
#define ROW(cells) "<row>" cells "</row>"
#define HEADER ROW(TEXT("y") TEXT("x"))
/* A table whose column x has these two cells. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are literals to be joined */
#define TABLE(first, second) HEADER ROW(TEXT("a") first) ROW(TEXT("b") second)
#define PLAIN TABLE(NUMBER("1"), NUMBER("2"))
#define OTHER TABLE(NUMBER("3"), NUMBER("4"))
#define TWO_SHEETS "<sheet name='2' r:id='1'/><sheet name='Late' r:id='2'/>"

static const struct {
    const char *what;
    workbook_parts parts;
    const char *gives;
    rx_read_options read;
} cases[] = {
    {"numbers keep every bit",
     {.sheet = TABLE(NUMBER("0.30000000000000004"), NUMBER("1.234"))},
     "x=0.30000000000000004,1.234 y=a,b",
     {0}},
    {"shared strings, in runs, without their pronunciation",
     {.sheet = TABLE("<c t='s'><v>1</v></c>", "<c t='s'><v>2</v></c>"),
      .strings = "<si/><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウ</t></rPh></si><si><t>\"p\" "
                 "&amp; q</t></si>"},
     "x=東京,\"p\" & q y",
     {0}},
    {"escapes",
     {.sheet = TABLE(TEXT("p_x000D_q_x005F_x0041_"), TEXT("_xD83D__xDE00_"))},
     "x=p\rq_x0041_,😀 y",
     {0}},
    {"booleans",
     {.sheet = TABLE("<c t='b'><v>1</v></c>", "<c t='b'><v>0</v></c>")},
     "x=TRUE,FALSE y",
     {0}},
    {"skipped cells, rows and columns, an error value and a title",
     {.sheet = ROW(TEXT(
          "Title")) "<row r='4'><c r='C4' t='str'><v>x</v></c><c r='F4' t='str'><v>y</v></c></row>"
                    "<row r='5'><c r='F5'><v>0</v></c></row><row r='9'><c r='C9'><v>7</v></c><c "
                    "r='F9'><v>1</v></c></row>" ROW(
                        "<c/><c/><c t='e'><v>#N/A</v></c><c/><c/>" NUMBER("0"))
                        ROW("<c/><c/>" NUMBER("8") "<c/><c/>" NUMBER("1"))},
     "x=_,7,_,8 y=0,1,0,1",
     {0}},
    {"prefixes",
     {.sheet = TABLE("<x:c><x:v>5</x:v></x:c>", "<x:c><x:f>1+5</x:f><x:v>6</x:v></x:c>")},
     "x=5,6 y",
     {0}},
    {"the last cell of all",
     {.sheet = PLAIN "<row r='1048576'><c r='XFD1048576'><v>1</v></c></row>"},
     "x=1,2 y=a,b",
     {0}},
    {"text with a decimal comma beside a number",
     {.sheet = TABLE(NUMBER("1.234"), TEXT("2,5"))},
     "x=1.234,2.5 y",
     {0}},
    {"`decimal` leaves numbers alone",
     {.sheet = TABLE(NUMBER("1.234"), NUMBER("2"))},
     "x=1.234,2 y",
     {.decimal = ','}},
    {"`skip` counts the sheet's rows",
     {.sheet = "<row r='2'>" TEXT("y") TEXT("old") "</row>" PLAIN},
     "x=1,2 y",
     {.skip = 2}},
    {"a hidden sheet and a chart are passed over",
     {.sheet = PLAIN,
      .second_sheet = OTHER,
      .sheets = "<sheet name='C' id='3'/><sheet name='H' state='hidden' id='1'/><sheet name='V' "
                "id='2'/>"},
     "x=3,4",
     {0}},
    {"two sheets with the target",
     {.sheet = PLAIN, .second_sheet = OTHER, .sheets = TWO_SHEETS},
     "\"2\" and \"Late\" each hold \"y\"; set `sheet`",
     {0}},
    {"a name counts before a number",
     {.sheet = PLAIN, .second_sheet = OTHER, .sheets = TWO_SHEETS},
     "x=1,2",
     {.sheet.text = "2"}},
    {"an unknown sheet", {.sheet = PLAIN}, "has no sheet \"3\"", {.sheet.text = "3"}},
    {"an error names its cell",
     {.sheet = HEADER ROW(TEXT("a\nb") NUMBER("1")) "<row r='17'>" TEXT("b") "</row>" ROW(
          TEXT("b") NUMBER("2"))},
     "t.xlsx: Data!B17: column \"x\" has a missing value",
     {.missing = RX_MISSING_ERROR}},
    {"a formula without a value",
     {.sheet = TABLE(NUMBER("1"), "<c><f>B2</f><v/></c>")},
     "Data!B3: this formula has no stored value",
     {0}},
    {"a formula with a placeholder",
     {.sheet = TABLE(NUMBER("1"), "<c><f>B2</f><v>0</v></c>"),
      .sheets = "<sheet name='S' id='1'/><calcPr fullCalcOnLoad='1'/>"},
     "S!B3: this formula was never calculated",
     {0}},
    {"a string that is not there",
     {.sheet = TABLE(NUMBER("1"), "<c t='s'><v>0</v></c>")},
     "Data!B3: the workbook is damaged",
     {0}},
    {"cells out of order",
     {.sheet = PLAIN "<row r='2'>" NUMBER("1") "</row>"},
     "out of order",
     {0}},
    {"unfinished XML", {.sheet = PLAIN "<row>"}, "damaged or cut short", {0}},
    {"entities",
     {.sheet = TABLE(TEXT("&e;"), TEXT("f")), .prologue = "<!DOCTYPE root [<!ENTITY e 'e'>]>"},
     "entities",
     {0}}};

static const struct {
    const char *id, *code, *value, *gives;
    bool from_1904;
} formats[] = {
    {"14", NULL, "45000", "2023-03-15", false},
    {"14", NULL, "43538", "2023-03-15", true},
    {"14", NULL, "59", "1900-02-28", false},
    {"14", NULL, "61", "1900-03-01", false},
    {"14", NULL, "20230315", "20230315", false},
    {"22", NULL, "45000.999999999", "2023-03-16 00:00:00", false},
    {"20", NULL, "0.75", "18:00:00", false},
    {"31", NULL, "45000", "2023-03-15", false},
    {"57", NULL, "45000", "2023-03-15", false},
    {"9", NULL, "0.07", "7%", false},
    {"164", "yyyy\"년\" m\"월\" d\"일\"", "45000", "2023-03-15", false},
    {"164", "[$-411]ggge\"年\"m\"月\"", "45000", "2023-03-15", false},
    {"164", "dd/mm/yy hh:mm:ss.000", "45000.500005787", "2023-03-15 12:00:00.500", false},
    {"164", "[h]:mm", "1.5", "36:00:00", false},
    {"164", "0000", "420", "0420", false},
    {"164", "[Red]0.0 \"days\"", "2.25", "2.25", false},
    {"164", "#\\ \\m", "3", "3", false},
    {"164", "0\"%\"", "45", "45", false},
    {"164", "0.00E+00", "45000", "45000", false},
    {"164", "General", "45000", "45000", false}};

static rx_data_options options_for(rx_arena *arena, workbook_parts parts) {
    return (rx_data_options){.path.text = pack_workbook(arena, scratch_path("t.xlsx"), parts),
                             .target.text = "y"};
}

static void test_number_formats(rx_arena *arena) {
    for (size_t i = 0; i < RX_COUNT(formats); i++) {
        const char *code = formats[i].code;
        rx_data_options options = options_for(
            arena,
            (workbook_parts){
                .sheet =
                    rx_format(arena, TABLE("<c s='1'><v>%s</v></c>", TEXT("z")), formats[i].value),
                .styles = rx_format(arena,
                                    "<numFmts><numFmt numFmtId='164' "
                                    "formatCode='%s'/></numFmts><cellStyleXfs><xf/></"
                                    "cellStyleXfs><cellXfs><xf/><xf numFmtId='%s'/></cellXfs>"
                                    "<dxf><numFmt numFmtId='164' formatCode='0%%'/></dxf>",
                                    code ? code : "", formats[i].id),
                .sheets =
                    formats[i].from_1904 ? "<workbookPr date1904='true'/><sheet id='1'/>" : NULL});
        options.categorical = names_of(arena, "x");
        has_text(load_options(arena, &options).summary,
                 rx_format(arena, "x=%s,z ", formats[i].gives), "%s in format %s", formats[i].value,
                 code ? code : formats[i].id);
    }
}

static void test_second_files(rx_arena *arena) {
    rx_data_options options =
        options_for(arena, (workbook_parts){.sheet = TABLE(NUMBER("1.234"), NUMBER("2"))});
    rx_name workbook = options.path;
    options.test_path.text = scratch_file("second.csv", "y;x\na;3,5\nb;4\n");
    has_text(load_options(arena, &options).summary, "x=1.234,2,3.5,4 ",
             "a workbook, then CSV with decimal commas");
    options.test_path = workbook;
    options.read = (rx_read_options){.format = RX_FORMAT_CSV,
                                     .header = RX_NO,
                                     .columns = names_of(arena, "y x"),
                                     .separator = ';',
                                     .skip = 1,
                                     .encoding.text = "cp1252"};
    has_text(load_text(arena, "first.txt", "\xe9\na;3,5\nb;4\n", options).summary,
             "x=3.5,4,1.234,2 ", "the layout of a CSV file is not forced on a workbook");
}

static void test_doubts(rx_arena *arena) {
    static const char *const sheets[][3] = {
        {TABLE(NUMBER("3.2021"), NUMBER("11.202")), "", "numbers are no months"},
        {TABLE(TEXT("03.2021"), TEXT("11.2020")), "codes_suspected:x", "text may be"},
        {TABLE(NUMBER("1.3"), NUMBER("2.4")), "", "numbers are no lists"},
        {TABLE(TEXT("1,3"), TEXT("2,4")), "codes_suspected:x", "text may be"}};
    for (size_t i = 0; i < RX_COUNT(sheets); i++) {
        rx_data_options options = options_for(arena, (workbook_parts){.sheet = sheets[i][0]});
        is_text(load_options(arena, &options).findings, sheets[i][1], "%s", sheets[i][2]);
    }
}

static void test_sizes(rx_arena *arena) {
    enum { LONG = 1 << 20 };
    char *letters = memset(RX_NEW(arena, char, LONG + 1), 'a', LONG);
    rx_data_options options = options_for(
        arena,
        (workbook_parts){.sheet = rx_format(arena, HEADER "%s",
                                            repeat_rows(arena, ROW("<c t='s'><v>0</v></c>"), 5000)),
                         .strings = rx_format(arena, "<si><t>%s</t></si>", letters)});
    has_text(load_options(arena, &options).summary, "more than the limit",
             "one long string in many cells");
    options = options_for(arena, (workbook_parts){.sheet = PLAIN});
    ok(truncate(options.path.text, 900) == 0, "a workbook is cut");
    has_text(load_options(arena, &options).summary, "damaged or cut short", "and refused");
}

static rx_status load_guarded(rx_arena *arena, void *options, rx_error *error) {
    rx_dataset *dataset;
    return rx_dataset_load(arena, options, NULL, &dataset, error);
}

static void test_memory_running_out(rx_arena *arena) {
    rx_data_options options = options_for(arena, cases[1].parts);
    rx_status status = RX_FAILED;
    size_t nth = 0;
    for (rx_error error; status == RX_FAILED;) {
        rx_fail_allocation(++nth);
        status = rx_guarded(load_guarded, &options, NULL, &error);
    }
    bool none_was_swallowed = rx_fail_allocation(0) > 0;
    ok(status == RX_OK && none_was_swallowed, "each of %zu allocations may fail", nth - 1);
}

static void test_workbooks(rx_arena *arena) {
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        rx_data_options options = options_for(arena, cases[i].parts);
        options.read = cases[i].read;
        has_text(load_options(arena, &options).summary, cases[i].gives, "%s", cases[i].what);
    }
    test_number_formats(arena);
    test_second_files(arena);
    test_doubts(arena);
    test_sizes(arena);
    test_memory_running_out(arena);
}
#else
static void test_workbooks(rx_arena *arena) {
    has_text(load_text(arena, "t.xlsx", "PK\3\4", (rx_data_options){0}).summary,
             "libzip-dev and libexpat1-dev", "the error names the packages");
    skip("built without libzip and expat");
}
#endif

void run_tests(rx_arena *arena) {
    test_workbooks(arena);
}
