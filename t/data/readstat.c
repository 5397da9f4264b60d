/* Stata, SPSS and SAS files, which ReadStat's writer makes here: their values, labels and dates,
 * and what becomes of them when they are cut short or damaged. */
#include "data/support.h"

#ifndef HAVE_READSTAT
void run_tests(rx_arena *arena) {
    has_text(load_text(arena, "t.dta", "<stata_dta>", (rx_data_options){0}).summary,
             "install libreadstat-dev", "the error names the package");
    skip("this build lacks ReadStat");
}
#else
#include "model/saved/parts.h"

#include <readstat.h>
#include <stdlib.h>

typedef struct {
    const char *file_name;
    readstat_error_t (*begin)(readstat_writer_t *, void *, long);
    uint8_t version;
    readstat_compress_t compression;
} file_kind;

enum { DTA, OLD_DTA, SAV, PACKED_SAV, ZSAV, SAS, XPT, XPT_8 };
static const file_kind kinds[] = {
    {"t.dta", readstat_begin_writing_dta, 118, READSTAT_COMPRESS_NONE},
    {"old.dta", readstat_begin_writing_dta, 114, READSTAT_COMPRESS_NONE},
    {"t.sav", readstat_begin_writing_sav, 2, READSTAT_COMPRESS_NONE},
    {"packed.sav", readstat_begin_writing_sav, 2, READSTAT_COMPRESS_ROWS},
    {"t.zsav", readstat_begin_writing_sav, 3, READSTAT_COMPRESS_BINARY},
    {"t.sas7bdat", readstat_begin_writing_sas7bdat, 9, READSTAT_COMPRESS_NONE},
    {"t.xpt", readstat_begin_writing_xport, 5, READSTAT_COMPRESS_NONE},
    {"t8.xpt", readstat_begin_writing_xport, 8, READSTAT_COMPRESS_NONE}};

/* Lists are separated by spaces. */
typedef struct {
    const char *name;
    const char *cells;  /* "." is a missing value, and ".a" a tagged one */
    const char *labels; /* code, label, code, label */
    const char *format;
    size_t width;                     /* of a string */
    bool is_float, has_missing_range; /* from 97 to 99 */
} column;

static ssize_t append(const void *bytes, size_t length, void *text) {
    rx_text_append(text, bytes, length);
    return (ssize_t)length;
}

static void declare(rx_arena *arena, readstat_writer_t *writer, int kind, const column *own) {
    readstat_type_t type = own->width      ? READSTAT_TYPE_STRING
                           : own->is_float ? READSTAT_TYPE_FLOAT
                                           : READSTAT_TYPE_DOUBLE;
    readstat_variable_t *variable = readstat_add_variable(writer, own->name, type, own->width);
    readstat_variable_set_label(variable, rx_format(arena, "About %s", own->name));
    if (own->format)
        readstat_variable_set_format(variable, own->format);
    if (own->has_missing_range)
        readstat_variable_add_missing_double_range(variable, 97, 99);
    if (!own->labels)
        return;
    readstat_label_set_t *set =
        readstat_add_label_set(writer, kind <= OLD_DTA ? READSTAT_TYPE_INT32 : type, own->name);
    rx_names words = names_of(arena, own->labels);
    for (const rx_name *pair = words.items; pair < words.items + words.count; pair += 2)
        if (own->width)
            readstat_label_string_value(set, pair[0].text, pair[1].text);
        else if (*pair[0].text == '.')
            readstat_label_tagged_value(set, pair[0].text[1], pair[1].text);
        else if (kind <= OLD_DTA)
            readstat_label_int32_value(set, (int32_t)strtol(pair[0].text, NULL, 10), pair[1].text);
        else
            readstat_label_double_value(set, strtod(pair[0].text, NULL), pair[1].text);
    readstat_variable_set_label_set(variable, set);
}

static void insert(readstat_writer_t *writer, const readstat_variable_t *variable,
                   const char *cell) {
    if (!strcmp(cell, "."))
        readstat_insert_missing_value(writer, variable);
    else if (*cell == '.')
        readstat_insert_tagged_missing_value(writer, variable, cell[1]);
    else if (variable->type == READSTAT_TYPE_STRING)
        readstat_insert_string_value(writer, variable, cell);
    else if (variable->type == READSTAT_TYPE_FLOAT)
        readstat_insert_float_value(writer, variable, strtof(cell, NULL));
    else
        readstat_insert_double_value(writer, variable, strtod(cell, NULL));
}

/* The columns end with one that has no name. */
static rx_text bytes_of(rx_arena *arena, int kind, const column *columns) {
    rx_text bytes = rx_text_new(arena);
    readstat_writer_t *writer = readstat_writer_init();
    readstat_set_data_writer(writer, append);
    readstat_writer_set_file_format_version(writer, kinds[kind].version);
    readstat_writer_set_compression(writer, kinds[kind].compression);
    readstat_writer_set_file_timestamp(writer, 1000000000);
    for (const column *own = columns; own->name; own++)
        declare(arena, writer, kind, own);
    size_t rows = names_of(arena, columns->cells).count;
    kinds[kind].begin(writer, &bytes, (long)rows);
    for (size_t row = 0; row < rows; row++) {
        readstat_begin_row(writer);
        for (int i = 0; columns[i].name; i++)
            insert(writer, readstat_get_variable(writer, i),
                   names_of(arena, columns[i].cells).items[row].text);
        readstat_end_row(writer);
    }
    readstat_end_writing(writer);
    readstat_writer_free(writer);
    return bytes;
}

static const char *save(const char *name, const char *bytes, size_t length) {
    static const char *path, *last_name;
    path = name == last_name ? path : scratch_path(name);
    last_name = name;
    remove(path);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, length, file) != length || fclose(file))
        abort();
    return path;
}

static loaded load_bytes(rx_arena *arena, const char *name, rx_text bytes,
                         rx_data_options options) {
    options.path.text = save(name, bytes.chars, bytes.length);
    options.target.text = "Y";
    return load_options(arena, &options);
}

static loaded load(rx_arena *arena, int kind, const column *columns, rx_data_options options) {
    return load_bytes(arena, kinds[kind].file_name, bytes_of(arena, kind, columns), options);
}

static const rx_data_options defaults;
static const column plain[] = {{"X", .cells = "-1.25 . 0.1 1e9"},
                               {"S", "a,\"b c . c", .width = 13},
                               {"Y", .cells = "0 1 1 0"},
                               {0}};
static const column labelled[] = {
    {"PLAN", "3 1 20 4", .labels = "20 basic 1 trial 3 plus 4 trial 5 unused"},
    {"AGE", "90 35 41 90", .labels = "90 oldest"},
    {"Y", "1 2 2 2", .labels = "1 yes 2 no"},
    {0}};

static void test_values(rx_arena *arena) {
    for (int kind = 0; kind <= XPT_8; kind++) {
        rx_data_options options = {.read.encoding.text = kind % 2 ? "latin1" : NULL};
        loaded data = load_bytes(arena, "no-extension", bytes_of(arena, kind, plain), options);
        is_text(data.summary, "X=-1.25,_,0.1,1000000000 S=a,\"b,c,_,c Y=0,1,1,0",
                "%s is known by its first bytes", kinds[kind].file_name);
        is_text(data.dataset ? data.dataset->columns[0].label : "", "About X", "with its labels");
    }
    column floats[] = {{"X", "0.1 1234.567 .a 123456792", .is_float = true}, plain[2], {0}};
    is_text(load(arena, DTA, floats, defaults).summary, "X=0.1,1234.567,_,123456792 Y=0,1,1,0",
            "floats have their shortest digits, and a tagged value is missing");
    const char *wide = rx_format(arena, "%0600dx", 7);
    column texts[] = {{"S", rx_format(arena, "%s é é é", wide), .width = 700}, plain[2], {0}};
    is_text(load(arena, SAV, texts, defaults).summary,
            rx_format(arena, "S=%s,é,é,é Y=0,1,1,0", wide), "a string of several segments");
    texts[0] = (column){"S", "\xe9 a a a", .width = 4};
    has_text(load(arena, OLD_DTA, texts, defaults).summary, "S=é,a", "old Stata is Windows-1252");
    has_text(load(arena, XPT, texts, defaults).summary, "set `encoding`",
             "a transport file is not");
    has_text(load(arena, XPT, texts, (rx_data_options){.read.encoding.text = "cp1251"}).summary,
             "S=й,a", "`encoding` decides");
}

static void test_dates(rx_arena *arena) {
    static const struct {
        int kind;
        const char *format, *cell, *want;
    } cases[] = {{DTA, "%tdCCYY-NN-DD", "21974", "2020-02-29"},
                 {DTA, "%-td", "-1", "1959-12-31"},
                 {DTA, "%tc", "1898598896500", "2020-02-29 12:34:56.500"},
                 {DTA, "%tm", "-1", "1959-12-01"},
                 {DTA, "%tq", "241", "2020-04-01"},
                 {DTA, "%tw", "3121", "2020-01-08"},
                 {DTA, "%ty", "2020", "2020"},
                 {SAV, "ADATE10", "13802313600", "2020-02-29"},
                 {SAV, "DATETIME20", "13802358896", "2020-02-29 12:34:56"},
                 {SAV, "TIME8", "45296", "12:34:56"},
                 {SAS, "YYMMDD10", "21974", "2020-02-29"},
                 {SAS, "DDMMYYP", "21974", "2020-02-29"},
                 {SAS, "DATEGRP", "21974", "21974"},
                 {XPT, "DATETIME20", "1898598896", "2020-02-29 12:34:56"}};
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        column columns[] = {
            {"D", rx_format(arena, "%s . 0 0", cases[i].cell), .format = cases[i].format},
            plain[2],
            {0}};
        rx_data_options options = {.categorical = names_of(arena, "D")};
        has_text(load(arena, cases[i].kind, columns, options).summary,
                 rx_format(arena, "D=%s,_,", cases[i].want), "%s", cases[i].format);
    }
}

static void test_value_labels(rx_arena *arena) {
    for (int kind = 0; kind <= ZSAV; kind++)
        is_text(load(arena, kind, labelled, defaults).summary,
                "PLAN=plus,trial,basic,trial AGE=90,35,41,90 Y=yes,no,no,no", "labels in %s",
                kinds[kind].file_name);
    const rx_dataset *data = load(arena, DTA, labelled, defaults).dataset;
    is_text(join_words(arena, data->columns[0].levels, data->columns[0].level_count),
            "trial plus basic", "levels follow the codes");
    ok(data->outcome.positive == 0, "the positive class goes by the labels");
    rx_data_options options = {.positive = names_of(arena, "2"),
                               .reference = map_of(arena, "PLAN", "20")};
    data = load(arena, DTA, labelled, options).dataset;
    ok(data && data->outcome.positive == 1 && data->columns[0].reference == 2, "keys take codes");
    options = (rx_data_options){.read.missing_values = map_of(arena, "plan", "3")};
    has_text(load(arena, DTA, labelled, options).summary, "PLAN=_,trial", "`missing_values` too");

    column spss[] = {{"A", "1 98 2 1", .labels = "1 low 2 high", .has_missing_range = true},
                     {"B", "5 99 6 97", .labels = "99 refused", .has_missing_range = true},
                     {"S", "m f . f", .labels = "f woman m man", .width = 1},
                     plain[2],
                     {0}};
    is_text(load(arena, SAV, spss, defaults).summary,
            "A=low,_,high,low B=5,_,6,_ S=man,woman,_,woman Y=0,1,1,0",
            "declared missing values, and labels on strings");
    column stata[] = {{"B", "5 .a 6 5", .labels = ".a refused"}, plain[2], {0}};
    has_text(load(arena, DTA, stata, defaults).summary, "B=5,_,6,5", "a label on a tag alone");
}

static void test_later_files(rx_arena *arena) {
    column later[] = {{"PLAN", "7 8", .labels = "7 basic"},
                      {"AGE", "90 90", .labels = "90 oldest"},
                      {"Y", "0 1", .labels = "0 no 1 yes"},
                      {0}};
    rx_text bytes = bytes_of(arena, SAV, later);
    const char *path = save("later.sav", bytes.chars, bytes.length);
    is_text(load(arena, DTA, labelled, (rx_data_options){.test_path.text = path}).summary,
            "PLAN=plus,trial,basic,trial,basic,8 AGE=90,35,41,90,90,90 Y=yes,no,no,no,no,yes",
            "a second file is read as the first was");
    const char *levels[] = {"trial", "basic"};
    rx_wanted_column wanted[] = {{"PLAN", RX_COLUMN_LEVELS, levels, .level_count = 2},
                                 {"AGE", .kind = RX_COLUMN_NUMBER}};
    rx_findings findings = {.arena = arena};
    rx_stream *stream;
    rx_batch batch;
    rx_error error;
    must(rx_stream_open(arena, path, &defaults.read, (rx_wanted_columns){wanted, .count = 2},
                        &findings, &stream, &error),
         &error);
    must(rx_stream_next(arena, stream, &batch, &error), &error);
    rx_text cells = rx_text_new(arena);
    put_cell(&cells, &batch.dataset->columns[0], 0);
    put_cell(&cells, &batch.dataset->columns[1], 0);
    is_text(cells.chars, "basic90", "and so are new rows");
}

/* A file in an old encoding, as a model that was trained on it reads it after being saved. */
static const char *read_again(rx_arena *arena, rx_data_options options) {
    column columns[] = {{"S", "\xe9 a a a", .width = 4}, plain[2], {0}};
    const rx_dataset *data = load(arena, OLD_DTA, columns, options).dataset;
    rx_text saved = rx_text_new(arena);
    rx_save_reading(&saved, &data->read);
    rx_yaml *root;
    rx_error error;
    must(rx_yaml_parse(arena, "model", saved.chars, saved.length, (rx_yaml_limits){4096, 8, 256},
                       &root, &error),
         &error);
    must(rx_load_reading(arena, root, &options.read, &error), &error);
    return load(arena, OLD_DTA, columns, options).summary;
}

static void test_saved_encoding(rx_arena *arena) {
    has_text(read_again(arena, defaults), "S=é,", "a saved model forces no encoding on a file");
    has_text(read_again(arena, (rx_data_options){.read.encoding.text = "cp1251"}), "S=й,",
             "but keeps one that was set");
}

static void test_long_strings(rx_arena *arena) {
    for (uint8_t version = 117; version <= 119; version++) {
        rx_text bytes = rx_text_new(arena);
        readstat_writer_t *writer = readstat_writer_init();
        readstat_set_data_writer(writer, append);
        readstat_writer_set_file_format_version(writer, version);
        readstat_variable_t *y = readstat_add_variable(writer, "Y", READSTAT_TYPE_STRING_REF, 0);
        readstat_string_ref_t *texts[] = {readstat_add_string_ref(writer, "no"),
                                          readstat_add_string_ref(writer, "yes")};
        readstat_begin_writing_dta(writer, &bytes, 2);
        for (size_t row = 0; row < 2; row++) {
            readstat_begin_row(writer);
            readstat_insert_string_ref(writer, y, texts[row]);
            readstat_end_row(writer);
        }
        readstat_end_writing(writer);
        readstat_writer_free(writer);
        has_text(load_bytes(arena, "t.dta", bytes, defaults).summary,
                 version < 119 ? "Y=no,yes" : "\"Y\" is a strL", "a strL in format %d", version);
    }
}

static void test_damage(rx_arena *arena) {
    for (int kind = 0; kind <= XPT_8; kind++) {
        const char *name = kinds[kind].file_name;
        rx_text bytes = bytes_of(arena, kind, kind <= ZSAV ? labelled : plain);
        const char *whole = load_bytes(arena, name, bytes, defaults).summary;
        size_t misread = 0, unnamed = 0, step = kind == SAS ? 13 : 1;
        for (size_t at = 0; at < bytes.length; at += step) {
            rx_arena *scratch = rx_arena_new(arena);
            loaded cut = load_bytes(scratch, name, (rx_text){.chars = bytes.chars, at}, defaults);
            misread += cut.dataset ? strcmp(cut.summary, whole) != 0 : !strstr(cut.summary, name);
            if (at % 3 == 0) {
                bytes.chars[at] ^= (char)0xff;
                loaded flipped = load_bytes(scratch, name, bytes, defaults);
                unnamed += !flipped.dataset && !strchr(flipped.summary, ';');
                bytes.chars[at] ^= (char)0xff;
            }
            rx_arena_free(scratch);
        }
        ok(!misread, "%s is whole or refused at every length", name);
        ok(!unnamed, "and a flipped byte gives data or advice");
    }
    rx_text twice = bytes_of(arena, XPT, plain), second = bytes_of(arena, XPT, plain);
    rx_text_append(&twice, second.chars + 240, second.length - 240);
    has_text(load_bytes(arena, "t.xpt", twice, defaults).summary, "several data sets", "a library");
    rx_text absurd = bytes_of(arena, OLD_DTA, plain);
    memset(absurd.chars + 6, 0x7f, 4);
    has_text(load_bytes(arena, "t.dta", absurd, defaults).summary, "damaged", "two billion rows");
}

static rx_status load_path(rx_arena *arena, void *path, rx_error *error) {
    rx_data_options options = {.path.text = path, .target.text = "Y"};
    rx_findings findings = {.arena = arena};
    rx_dataset *dataset;
    return rx_dataset_load(arena, &options, &findings, &dataset, error);
}

/* A leak checker shows whether ReadStat got to free its memory. */
static void test_lack_of_memory(rx_arena *arena) {
    rx_text bytes = bytes_of(arena, DTA, labelled);
    char *path = rx_strdup(arena, save("t.dta", bytes.chars, bytes.length));
    rx_status status = RX_FAILED;
    size_t nth = 0;
    while (status == RX_FAILED) {
        rx_fail_allocation(++nth);
        status = rx_guarded(load_path, path, NULL, &(rx_error){0});
    }
    ok(rx_fail_allocation(0) && status == RX_OK, "each of %zu allocations may fail", nth - 1);
}

void run_tests(rx_arena *arena) {
    test_values(arena);
    test_dates(arena);
    test_value_labels(arena);
    test_later_files(arena);
    test_saved_encoding(arena);
    test_long_strings(arena);
    test_damage(arena);
    test_lack_of_memory(arena);
}
#endif
