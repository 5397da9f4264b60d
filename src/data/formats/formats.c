/* The rows of the format table, and how a file's format is found and its head read. */
#include "base/parallel.h"
#include "data/formats/format.h"
#include "data/table/respell.h"

#include <string.h>
#include <strings.h>

enum { HEAD_LINES = 100, ROOMY_HEAD = 8 << 20 };

/* The container is that of .xls, but it names a stream "EncryptedPackage", in UTF-16. */
static bool is_encrypted_workbook(const char *bytes, size_t length) {
    static const char name[] = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k";
    enum { DIRECTORY_ENTRY = 128 };
    if (strncmp(bytes, "\xd0\xcf\x11\xe0", 4) != 0)
        return false;
    for (size_t at = 0; at + sizeof name <= length; at += DIRECTORY_ENTRY)
        if (!memcmp(bytes + at, name, sizeof name))
            return true;
    return false;
}

static bool is_r_object(const char *bytes, size_t length) {
    return length > 5 && !memcmp(bytes, "X\n\0\0\0", 5);
}

static bool is_r_workspace(const char *bytes, size_t length) {
    return length > 5 && !memcmp(bytes, "RDX", 3) && is_r_object(bytes + 5, length - 5);
}

/* The formats that are refused stand last, since the first row without a name ends the words. */
const rx_file_format rx_file_formats[] = {
    [RX_FORMAT_AUTO] = {.name = ""},
    [RX_FORMAT_CSV] = {"csv",
                       {".csv", ".tsv"},
                       .read_head = rx_read_csv_head,
                       .read_row = rx_read_delimited_row,
                       .has_dialect = true},
    [RX_FORMAT_ARFF] = {"arff",
                        {".arff"},
                        .recognises = rx_looks_like_arff,
                        .read_head = rx_read_arff_head,
                        .holds_whole_head = rx_has_arff_data_line,
                        .read_row = rx_read_arff_row,
                        .target_is_last = true,
                        .entry_byte = ','},
    [RX_FORMAT_LIBSVM] = {"libsvm",
                          {".svm", ".libsvm"},
                          .recognises = rx_looks_like_libsvm,
                          .read_head = rx_read_libsvm_head,
                          .read_row = rx_read_libsvm_row,
                          .is_indexed = true,
                          .entry_byte = ':'},
    [RX_FORMAT_XLSX] = {"xlsx",
                        {".xlsx", ".xlsm"},
                        .signature = "PK\3\4",
                        .read_head = rx_read_csv_head,
                        .convert = rx_convert_xlsx,
                        .read_row = rx_read_delimited_row},
    [RX_FORMAT_DTA] = {"dta",
                       {".dta"},
                       .has_signature = rx_starts_like_dta,
                       .convert = rx_convert_stat_file,
                       .read_row = rx_read_delimited_row},
    [RX_FORMAT_SAV] = {"sav",
                       {".sav", ".zsav"},
                       .has_signature = rx_starts_like_sav,
                       .convert = rx_convert_stat_file,
                       .read_row = rx_read_delimited_row},
    [RX_FORMAT_SAS7BDAT] = {"sas7bdat",
                            {".sas7bdat"},
                            .has_signature = rx_starts_like_sas7bdat,
                            .convert = rx_convert_stat_file,
                            .read_row = rx_read_delimited_row},
    [RX_FORMAT_XPT] = {"xpt",
                       {".xpt"},
                       .signature = "HEADER RECORD*******LIB",
                       .convert = rx_convert_stat_file,
                       .read_row = rx_read_delimited_row},
    {.has_signature = is_encrypted_workbook,
     .refusal = "a workbook that is protected by a password; save it without one, or save the "
                "sheet as CSV"},
    {.signature = "\xd0\xcf\x11\xe0",
     .refusal = "an Excel 97-2003 workbook (.xls), or a workbook with a password; save it as .xlsx "
                "without a password, or save the sheet as CSV"},
    {.has_signature = is_r_object,
     .refusal = "an R data file (.rds); in R, save it as CSV with write.csv(readRDS(\"FILE\"), "
                "\"data.csv\", row.names = FALSE)"},
    {.has_signature = is_r_workspace,
     .refusal =
         "an R workspace (.RData); in R, load() it and save the table as CSV with write.csv()"},
    {.signature = "\x1f\x8b",
     .refusal = "packed with gzip, and this build lacks zlib or it is packed twice; unpack it"},
    {.signature = "\3757zXZ", .refusal = "packed with xz; unpack it"},
    {.signature = "\x28\xb5\x2f\xfd", .refusal = "packed with zstd; unpack it"},
    {.signature = "BZh9", .refusal = "packed with bzip2; unpack it"},
    {.signature = "PAR1",
     .refusal = "in the Parquet format; save the table as CSV, in Python with "
                "pandas.read_parquet(\"FILE\").to_csv(\"data.csv\", index=False)"}};

const char *rx_data_format_word(size_t index) {
    return rx_file_formats[index].name;
}

const rx_file_format *rx_format_by_signature(const rx_text *text) {
    for (size_t i = 0; i < RX_COUNT(rx_file_formats); i++) {
        const char *signature = rx_file_formats[i].signature;
        if ((signature && !strncmp(text->chars, signature, strlen(signature))) ||
            (rx_file_formats[i].has_signature &&
             rx_file_formats[i].has_signature(text->chars, text->length)))
            return &rx_file_formats[i];
    }
    return NULL;
}

static bool has_extension(const char *name, const rx_file_format *format) {
    size_t length = strlen(name);
    if (length > 3 && !strcasecmp(name + length - 3, ".gz"))
        length -= 3;
    for (size_t i = 0; i < RX_COUNT(format->extensions) && format->extensions[i]; i++) {
        size_t size = strlen(format->extensions[i]);
        if (length >= size && !strncasecmp(name + length - size, format->extensions[i], size))
            return true;
    }
    return false;
}

rx_status rx_head_scan_fields(rx_arena *arena, rx_head *head, rx_field **fields, size_t *count,
                              rx_error *error) {
    for (rx_scan scan = RX_SCAN_MORE; scan == RX_SCAN_MORE;) {
        rx_cell_text cell;
        scan = rx_scan_cell(&head->scanner, &cell);
        if (scan > RX_SCAN_LAST)
            return RX_INVALID_AT(error, rx_head_place(head, cell.start), "%s",
                                 rx_scan_problem(&head->scanner, scan));
        rx_field *field = RX_PUSH(arena, *fields, *count);
        field->name = rx_strndup(arena, cell.chars, cell.length);
        field->offset = (size_t)(cell.start - head->text);
    }
    return RX_OK;
}

static size_t whole_lines_length(const rx_data_file *file) {
    const rx_text *text = &file->text;
    return file->input.ended ? text->length : rx_last_line_start(text->chars, text->length);
}

/* Reads on until the text at hand is enough to find the dialect and the fields. */
static rx_status fill_head(rx_data_file *file, rx_error *error) {
    rx_text *text = &file->text;
    for (size_t length = RX_BLOCK_BYTES;; length = 2 * text->length) {
        RX_TRY(rx_data_file_fill(file, length, error));
        size_t whole = whole_lines_length(file);
        size_t bad =
            rx_find_bad_byte(text->chars, whole ? whole : rx_min(text->length, 1024), text->length);
        if (bad != RX_NONE)
            return rx_refuse_bad_byte(file, bad, error);
        size_t lines = rx_count_lines(text->chars, whole);
        lines -= rx_min(lines, file->options->skip);
        if (file->input.ended || (file->format->holds_whole_head
                                      ? file->format->holds_whole_head(text->chars)
                                      : lines >= (text->length < ROOMY_HEAD ? HEAD_LINES : 2)))
            return RX_OK;
    }
}

/* Sets the scanner behind the byte-order mark and the lines to skip. */
static rx_status start_head(rx_arena *scratch, rx_data_file *file, rx_head *head, rx_error *error) {
    RX_TRY(fill_head(file, error));
    size_t length = whole_lines_length(file);
    char *text = NULL;
    rx_data_file_read(scratch, file, 0, length, &text);
    *head = (rx_head){file, text,
                      .scanner = rx_scanner_new(scratch, file->dialect, text, text + length)};
    rx_scanner *scanner = &head->scanner;
    while (!strncmp(scanner->at, "\xef\xbb\xbf", 3))
        scanner->at += 3;
    for (size_t line = 0; line < file->options->skip && scanner->at < scanner->end; line++) {
        rx_skip_line(scanner);
        scanner->at += scanner->at[0] == '\r' && scanner->at[1] == '\n' ? 2 : 1;
    }
    if (scanner->at > scanner->end)
        scanner->at = scanner->end;
    return RX_OK;
}

/* A saved model names no format if it was trained on a binary file. */
static const rx_file_format *training_format(const rx_read_options *options) {
    return &rx_file_formats[options->format == RX_FORMAT_AUTO ? RX_FORMAT_XLSX : options->format];
}

rx_read_options *rx_options_for_other_formats(rx_arena *arena, const rx_read_options *options) {
    const rx_file_format *format = training_format(options);
    rx_read_options *other = rx_copy(arena, options, 1, sizeof *options);
    other->format = RX_FORMAT_AUTO;
    other->skip = 0;
    if (format != &rx_file_formats[RX_FORMAT_XLSX]) /* a workbook has no use for the key itself */
        other->encoding = (rx_name){0};
    if (format->read_head == rx_read_csv_head) {
        other->header = RX_UNSET;
        other->columns = (rx_names){0};
    }
    if (format->has_dialect) {
        other->separator = other->quote = 0;
        other->no_quote = false;
    }
    return other;
}

/* The format that the first bytes or else the extension show, or NULL. A header may start with the
 * letters of a signature, so without a NUL byte the file is not refused yet. */
static const rx_file_format *format_by_outside(const rx_data_file *file) {
    const rx_file_format *format = rx_format_by_signature(&file->text);
    if (format && (format->name || memchr(file->text.chars, 0, file->text.length)))
        return format;
    for (format = rx_file_formats; format->name; format++)
        if (has_extension(file->input.name, format))
            return format;
    return NULL;
}

/* A text file's first lines decide if nothing else does. They also overrule the extension in favour
 * of the training file's format, which is `former`. */
static rx_status find_text_format(rx_arena *scratch, rx_data_file *file,
                                  const rx_file_format *former, rx_error *error) {
    const rx_file_format *found = file->format;
    if (found && !(former && former->recognises))
        return RX_OK;
    file->format = &rx_file_formats[RX_FORMAT_AUTO];
    rx_head head;
    RX_TRY(start_head(scratch, file, &head, error));
    if (former && former->recognises && former->recognises(&head))
        found = former;
    for (const rx_file_format *format = rx_file_formats; !found && format->name; format++)
        found = format->recognises && format->recognises(&head) ? format : NULL;
    file->format = found                          ? found
                   : former && former->is_indexed ? former
                                                  : &rx_file_formats[RX_FORMAT_CSV];
    return RX_OK;
}

/* The experiment decides, else the first bytes, the extension or the first lines, in that order.
 * Sets the options that hold for the format, and starts to decode a text file. */
static rx_status find_format(rx_arena *scratch, rx_data_file *file, rx_error *error) {
    const rx_read_options *own = file->options, *other = own->for_other_formats;
    const rx_file_format *former = other ? training_format(own) : NULL;
    rx_data_format stated = (other ? other : own)->format;
    RX_TRY(rx_input_fill(&file->input, &file->text, RX_BLOCK_BYTES, error));
    const rx_file_format *found = format_by_outside(file);
    if (found && found->refusal)
        return RX_INVALID_AT(error, (rx_place){.file = file->input.name}, "the file is %s",
                             found->refusal);
    file->format = found = stated == RX_FORMAT_AUTO ? found : &rx_file_formats[stated];
    if (former && found != former && (found || former->convert))
        file->options = other;
    if (found && found->convert)
        return RX_OK;
    RX_TRY(rx_input_decode(&file->input, file->options->encoding, &file->text, error));
    if (stated == RX_FORMAT_AUTO) {
        RX_TRY(find_text_format(scratch, file, former, error));
        /* Columns that go by their position must not be taken for libsvm's indices, and a row such
         * as "1 12:30" looks like libsvm. */
        if (former && former->has_dialect && own->header == RX_NO && file->format->is_indexed)
            file->format = former;
    }
    if (former)
        file->options = file->format == former ? own : other;
    return RX_OK;
}

/* The head of a converted file is read in the dialect in which it was written. */
static const rx_read_options *options_after_conversion(rx_arena *arena, const rx_data_file *file) {
    rx_read_options *options = rx_copy(arena, file->options, 1, sizeof *options);
    options->separator = file->dialect.separator;
    options->quote = file->dialect.quote;
    options->no_quote = false;
    options->skip = 0;
    return options;
}

rx_status rx_data_file_open(rx_arena *arena, rx_name path, const rx_read_options *options,
                            rx_names names, rx_data_file *file, rx_error *error) {
    file->options = options;
    if (!file->input.ended) {
        file->text = rx_text_new(arena);
        RX_TRY(rx_input_open(arena, path, &file->input, error));
    }
    rx_arena *scratch = rx_arena_new(arena);
    RX_TRY(find_format(scratch, file, error));
    if (file->format->convert) {
        RX_TRY(file->format->convert(arena, file, names, error));
        file->options = options_after_conversion(arena, file);
    }
    if (file->format->read_head) {
        rx_head head;
        RX_TRY(start_head(scratch, file, &head, error));
        head.names = names;
        RX_TRY(file->format->read_head(arena, &head, error));
        while (head.scanner.at < head.scanner.end && rx_is_line_end(*head.scanner.at))
            head.scanner.at++;
        file->dialect = head.scanner.dialect;
        file->start = (size_t)(head.scanner.at - head.text);
    }
    rx_fields_respell(arena, file);
    rx_arena_free(scratch);
    return RX_OK;
}
