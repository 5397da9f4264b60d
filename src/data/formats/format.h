/* The table of file formats, which loading and `predict` both read. A format is one file in this
 * folder and one row in formats.c. */
#ifndef RX_DATA_FORMATS_FORMAT_H
#define RX_DATA_FORMATS_FORMAT_H

#include "data/table/row_reader.h"

/* A scanner on `text`, which is a copy of the file's first lines. */
typedef struct {
    rx_data_file *file;
    const char *text;
    rx_names names; /* columns that a header row must hold */
    rx_scanner scanner;
} rx_head;

typedef struct rx_file_format {
    const char *name; /* as `data.format` takes it; NULL for a format that is refused */
    const char *extensions[3];
    const char *signature; /* the first bytes of a binary format */
    bool (*has_signature)(const char *bytes, size_t length); /* where no string describes those */
    bool (*recognises)(const rx_head *head);                 /* a text format, by its first lines */
    const char *refusal; /* follows "the file is" in the error */

    /* A text format reads its head: it adds the file's fields, sets the scanner's dialect, and
     * leaves the scanner at the first data row. The head has 100 lines, or reaches as far as
     * `holds_whole_head` asks. */
    rx_status (*read_head)(rx_arena *arena, rx_head *head, rx_error *error);
    bool (*holds_whole_head)(const char *text);
    /* A binary format converts: it hands its rows on through text/converted.h. It adds the file's
     * fields itself, with any declared types and levels, unless it also has `read_head`. */
    rx_status (*convert)(rx_arena *arena, rx_data_file *file, rx_names names, rx_error *error);
    /* Leaves the scanner at the end of the row, or returns false with a fault. */
    bool (*read_row)(rx_row_reader *reader);

    bool has_dialect;    /* the header, separator and decimal mark vary from file to file */
    bool target_is_last; /* unless the experiment names another */
    bool is_indexed;     /* no head names the columns; the rows give their indices */
    char entry_byte;     /* where rows may be sparse, a byte whose count bounds their entries */
} rx_file_format;

/* Indexed by rx_data_format. */
extern const rx_file_format rx_file_formats[];

/* Finds the format, the dialect and the fields. A header row must hold all of `names`. A file whose
 * input has already ended is read from its `text`. */
rx_status rx_data_file_open(rx_arena *arena, rx_name path, const rx_read_options *options,
                            rx_names names, rx_data_file *file, rx_error *error);

/* The format whose signature starts the text, or NULL. */
const rx_file_format *rx_format_by_signature(const rx_text *text);

/* The decimal mark before any cell is read; 0 if the cells are to show it. */
static inline char rx_first_decimal(const rx_data_file *file) {
    return (char)(file->format->has_dialect || file->converted ? file->options->decimal : '.');
}

/* ARFF and libsvm have no header row, and nobody adds totals to them. */
static inline bool rx_may_have_strays(const rx_data_file *file) {
    return !file->options->keep_rows && file->format->read_row == rx_read_delimited_row;
}

static inline rx_place rx_head_place(const rx_head *head, const char *at) {
    return rx_data_file_place(head->file, (size_t)(at - head->text));
}

/* Appends a field for each cell in the rest of the row. */
rx_status rx_head_scan_fields(rx_arena *arena, rx_head *head, rx_field **fields, size_t *count,
                              rx_error *error);

rx_status rx_read_csv_head(rx_arena *arena, rx_head *head, rx_error *error);

bool rx_looks_like_arff(const rx_head *head);
bool rx_has_arff_data_line(const char *text);
rx_status rx_read_arff_head(rx_arena *arena, rx_head *head, rx_error *error);
bool rx_read_arff_row(rx_row_reader *reader);
/* A date's pattern in the notation of strptime(); NULL if that cannot express it. */
const char *rx_translate_arff_date(rx_arena *arena, const char *pattern);

bool rx_looks_like_libsvm(const rx_head *head);
rx_status rx_read_libsvm_head(rx_arena *arena, rx_head *head, rx_error *error);
bool rx_read_libsvm_row(rx_row_reader *reader);

rx_status rx_convert_xlsx(rx_arena *arena, rx_data_file *file, rx_names names, rx_error *error);

bool rx_starts_like_dta(const char *bytes, size_t length);
bool rx_starts_like_sav(const char *bytes, size_t length);
bool rx_starts_like_sas7bdat(const char *bytes, size_t length);
rx_status rx_convert_stat_file(rx_arena *arena, rx_data_file *file, rx_names names,
                               rx_error *error);

#endif
