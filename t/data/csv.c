/* The forms that a CSV file takes, and its faults. Every case runs in one chunk and in tiny ones.
 */
#include "data/support.h"

#include <stdio.h>
#include <string.h>

#define PLAIN "x=1.5,2 y=a,b"

typedef struct {
    const char *about, *text, *want;
    rx_read_options read;
} example;

static const example forms[] = {
    {"plain", "x,y\n1.5,a\n2,b\n", PLAIN, {0}},
    {"no last line end", "x,y\n1.5,a\n2,b", PLAIN, {0}},
    {"BOM and CRLF", "\xef\xbb\xbf\"x\",y\r\n1.5,a\r\n2,b\r\n", PLAIN, {0}},
    {"mixed line ends", "x,y\n1.5,a\r2,b\r\r\n", PLAIN, {0}},
    {"padding",
     " x , y\n\t1.5 , \"a\" \n2,\xc2\xa0"
     "b\xc2\xa0\n",
     PLAIN,
     {0}},
    {"blank rows", "\n,\nx,y\n\n1.5,a\n , \n\"\",\"\"\n2,b\n,,,\n", PLAIN, {0}},
    {"empty unnamed columns", "x,,y,\n1.5,,a,\n2,,b,\n", PLAIN, {0}},
    {"a separator ends only the rows", "x,y\n1.5,a,\n2,b,\n", PLAIN, {0}},
    {"a separator ends only the header", "x,y,\n1.5,a\n2,b\n", PLAIN, {0}},
    {"title rows", "A \"title\"; with, marks\n\"open\ny\n\nx,y\n1.5,a\n2,b\n", PLAIN, {0}},
    {"a spreadsheet's hint", "sep=;\nx;y\n1,5;a\n2;b\n", PLAIN, {0}},
    {"tabs", "x\ty\n1.5\ta\n2\tb\n", PLAIN, {0}},
    {"bars", "x|y\n1.5|a\n2|b\n", PLAIN, {0}},
    {"quoted decimal commas", "x,y\n\"1,5\",a\n2,b\n", PLAIN, {0}},
    {"runs of spaces", "  x   y\n1.5 \t a \n 2 \"b\"\n", PLAIN, {.separator = ' '}},
    {"single quotes", "'x',y\n1.5,'a'\n2,'b'\n", PLAIN, {.quote = '\''}},
    {"skipped lines", "x,y\r\n\r\nx,y\n1.5,a\n2,b\n", PLAIN, {.skip = 2}},
    {"the target in another case", "x, Y\n1.5,a\n2,b\n", "x=1.5,2 Y=a,b", {0}},
    {"quotes within cells",
     "x,y\n\"a,\"\"b\"\"\nc\",0\n5\" pipe,1\n",
     "x=a,\"b\"\nc,5\" pipe y=0,1",
     {0}},
    {"quotes as text", "x,y\n\"a,0\nb\",1\n", "x=\"a,b\" y=0,1", {.no_quote = true}},
    {"Latin-1", "x,y\n\xe9,0\nb,1\n", "x=é,b y=0,1", {.encoding = {.text = "latin1"}}},
    {"marks for gaps",
     "x,y\n1,a\n2,b\n,a\nna,a\nN/A,a\nNAN,a\nNull,a\n?,a\n#n/a,a\n",
     "x=1,2,_,_,_,_,_,_,_ y=a,b,a,a,a,a,a,a,a",
     {0}},
    {"words that start like marks",
     "x,y\nNone,a\nNancy,b\ninfant,a\n",
     "x=None,Nancy,infant y=a,b,a",
     {0}},
    {"amounts", "x,y\n\"$1,234.50\",a\n-$2,b\n($3.00),a\n4,b\n", "x=1234.5,-2,-3,4 y=a,b,a,b", {0}},
    {"percentages", "x,y\n45%,a\n0,b\n1.5 %,a\n", "x=45,0,1.5 y=a,b,a", {0}},
    {"thousands beside decimal commas",
     "x;z;y\n1.234;0,5;a\n1,234;1;b\n",
     "x=1234,1.234 z=0.5,1 y=a,b",
     {0}},
    {"thousands beside decimal points",
     "x;z;y\n1.234;0.5;a\n1,234;1;b\n",
     "x=1.234,1234 z=0.5,1 y=a,b",
     {0}},
    {"a column that turns out to be text has no say in the decimal mark",
     "z;x;y\n1,5;1.234;a\nb;2;b\nc;3;a\n",
     "z=1,5,b,c x=1.234,2,3 y=a,b,a",
     {0}},
    {"a named decimal comma", "x;y\n1,234;a\n2;b\n", "x=1.234,2 y=a,b", {.decimal = ','}},
    {"a few doses are labels", "x,y\nnone,a\n5%,b\n10%,a\n", "x=none,5%,10% y=a,b,a", {0}},
    {"one currency in two spellings", "x,y\n€5,a\n6 EUR,b\n", "x=5,6 y=a,b", {0}},
    {"units make text", "x,y\n12kg,a\n13kg,b\n", "x=12kg,13kg y=a,b", {0}},
    {"a late wide number",
     "x,y\n1,a\n2,b\n255,a\n256,b\n07,a\n",
     "x=1,2,255,256,7 y=a,b,a,b,a",
     {0}},
    {"a late word keeps the spellings",
     "x,y\n1.50,a\n2,b\n1.5,a\nz,b\n",
     "x=1.50,2,1.50,z y=a,b,a,b",
     {0}},
};

static const example faults[] = {
    {"a short row", "x,y\n1,a\n\n2\n3\n", "t.csv:4:1: this row has 1 cell,", {0}},
    {"a long row", "x,y\r\n1,a\r\n1,5,b\r\n", "t.csv:3:1: this row has 3 cells", {0}},
    {"a long row that ends in a gap", "y,x,z\na,1,2\nb,1,5,\n", "t.csv:3:1: this row has 4", {0}},
    {"a short row among spaces", "y x\na 1\nb \n", "t.csv:3:1: this row has 1", {.separator = ' '}},
    {"lines within quotes count", "x,y\n\"a\nb\",0\nc\n", "t.csv:4:1: this row", {0}},
    {"an open quote", "x,y\n1,a\n2,\"b\n3,a\n", "t.csv:3:3: this quote is never closed", {0}},
    {"text after a quote", "x,y\n1,a\n\"2\"x,b\n", "`quote: none`", {0}},
    {"a quote that a later one closes", "x,y\n1,\"a\n2,\"b\"\n", "t.csv:2:3: the quote", {0}},
    {"infinity", "x,y\n1,a\n-Inf,b\n", "t.csv:3:1: \"-Inf\" in column \"x\" is infinite", {0}},
    {"overflow", "y,x\na,1\né,1e999\n", "t.csv:3:3: \"1e999\"", {0}},
    {"a unit among numbers",
     "x,y\n1,a\n2,b\n3,a\n4,a\n5,a\n6,a\n7,a\n8,a\n9,a\n12kg,b\n",
     "t.csv:11:1: \"12kg\" in column \"x\" is no number",
     {0}},
    {"the earlier of two bad cells", "x,z,y\n1,1,a\n2,inf,b\ninf,3,b\n", "t.csv:3:3:", {0}},
    {"ticked boxes between commas turn no 1.303 into thousands",
     "boxes,x,y\n\"1,2\",1.303,a\n3,2.441,b\n",
     "t.csv:2:1: \"1,2\" in column \"boxes\" needs a decimal comma",
     {0}},
    {"a comma among points",
     "x;y\n1.5;a\n2.5;b\n1,5;a\n",
     "t.csv:4:1: \"1,5\" in column \"x\" needs a decimal comma",
     {0}},
    {"an ambiguous comma",
     "x;y\n12;a\n1,234;b\n",
     "t.csv:3:1: \"1,234\" in column \"x\" may have",
     {0}},
    {"two currencies",
     "x,y\n$1,a\n€2,b\n",
     "t.csv:3:1: \"€2\" in column \"x\" has another unit",
     {0}},
    {"prices among words",
     "x,y\nFree,a\nFree,b\n$1,a\n$2,b\n$3,a\n$4,b\n$5,a\n$6,b\n$7,a\n$8,b\n$9,a\n$10,b\n$11,a\n",
     "t.csv:2:1: \"Free\"",
     {0}},
    {"a share among percentages", "x,y\n45%,a\n0.5,b\n", "another unit", {0}},
    {"bytes that are no UTF-8",
     "x,y\n1,a\n2,caf\xe9\n",
     "t.csv:3:6: this is not valid UTF-8 text; set `encoding`",
     {0}},
    {"bytes outside the encoding",
     "x,y\n1,a\n2,\xe9\n",
     "t.csv:3:3: this is not valid ascii",
     {.encoding = {.text = "ascii"}}},
    {"an unknown encoding", "x,y\n", "\"klingon\" is unknown", {.encoding = {.text = "klingon"}}},
    {"a workbook", "PK\3\4\xff\n", "workbook", {0}},
    {"a refused gap",
     "x,y\n1,a\n,b\n",
     "t.csv:3:1: column \"x\" has a missing value",
     {.missing = RX_MISSING_ERROR}},
    {"no header", "1,2\n3,4\n", "`header: false`", {0}},
    {"no such target",
     "Title\nalpha,beta,gamma\n1,2,3\n",
     "t.csv:2:1: no column is named \"y\"; this row has \"alpha\"",
     {0}},
    {"no such target under a padded title",
     "Staff, HR, March;;;\n;;;\nalpha;beta;gamma;delta\n1;2;3;4\n",
     "t.csv:3:1: no column is named \"y\"; this row has \"alpha\"",
     {0}},
    {"no such target beside an unnamed column", ",a,b\n1,2,3\n", "t.csv:1:1: no column", {0}},
    {"a separator that is not tried", "x y\n1 a\n", "`separator: space`", {0}},
    {"a repeated name", "x,x,y\n1,2,a\n", "t.csv:1:3: a second column is named \"x\"", {0}},
    {"an empty file", "", "has no rows", {0}},
    {"a header alone", "x,y\n", "has no rows of data", {0}},
};

static void check(rx_arena *arena, example item, bool is_fault) {
    const char *whole =
        load_text(arena, "t.csv", item.text, (rx_data_options){.read = item.read}).summary;
    bool alike = true;
    for (item.read.block_bytes = 1; item.read.block_bytes < 12; item.read.block_bytes++)
        alike &= !strcmp(
            whole,
            load_text(arena, "t.csv", item.text, (rx_data_options){.read = item.read}).summary);
    if (is_fault)
        has_text(whole, item.want, "%s", item.about);
    else
        is_text(whole, item.want, "%s", item.about);
    ok(alike, "%s, in tiny chunks", item.about);
}

static void test_without_header(rx_arena *arena) {
    rx_data_options options = {.target.text = "2", .read.header = RX_NO};
    is_text(load_text(arena, "t.csv", "1,5;a\n2,5;b\n", options).summary, "1=1.5,2.5 2=a,b",
            "columns are named by position");
    options.target.text = "y";
    options.read.columns = names_of(arena, "x y");
    is_text(load_text(arena, "t.csv", "1.5,a\n2,b\n", options).summary, PLAIN, "or by a list");
    has_text(load_text(arena, "t.csv", "1,2,a\n", options).summary, "`columns` names 2",
             "which must fit");
    options = (rx_data_options){.target.text = "1"};
    is_text(load_text(arena, "t.csv", "5.5,1\n2,0\n3,1\n", options).findings,
            "header_looks_like_data:", "a header of numbers is doubted");
    is_text(load_text(arena, "t.csv", "0,1\n2,0\n3,1\n", options).findings, "",
            "unless they count up");
    is_text(
        load_text(arena, "t.csv", "a,n\nb,n\nc,n\nd,y\ne,n\nf,m\n", (rx_data_options){0}).findings,
        "header_looks_like_data:", "and so is one below rows of its shape");
}

static void test_row_limit(rx_arena *arena) {
    enum { MIB = 1 << 20 };
    rx_data_options options = {.path.text = scratch_path("long.csv"), .target.text = "y"};
    const char *piece = memset(rx_alloc(arena, MIB, 1), 'x', MIB);
    FILE *file = fopen(options.path.text, "w");
    fputs(rx_format(arena, "x,y\n%s", repeat_rows(arena, "%d,%b\n", 200)), file);
    for (int i = 0; i < 65; i++)
        fwrite(piece, 1, MIB, file);
    fclose(file);
    has_text(load_options(arena, &options).summary,
             "long.csv:202:1: this row is longer than the limit of 64 MiB", "a row has a limit");
}

void run_tests(rx_arena *arena) {
    for (size_t i = 0; i < RX_COUNT(forms); i++)
        check(arena, forms[i], false);
    for (size_t i = 0; i < RX_COUNT(faults); i++)
        check(arena, faults[i], true);
    test_without_header(arena);
    test_row_limit(arena);
}
