/* ReadStat's callbacks and input, and the checks for the cuts that ReadStat passes over. */
#include "base/parallel.h"

#ifdef HAVE_READSTAT
#include "data/formats/readstat/parser.h"

#include <stdlib.h>
#include <string.h>

enum { XPT_RECORD = 80 };

typedef struct {
    const rx_stat_file *file;
    rx_stat_visitor visitor;
    rx_error *error;
    rx_status status;
    bool out_of_memory;

    size_t position;
    size_t leftover;     /* bytes at the file's end that were too few for what ReadStat asked for */
    int64_t stated_rows; /* negative: the file does not say */
    int64_t version;
    size_t variables, cells;

    rx_stat_visit visit; /* the call under way */
    rx_stat_item item;
} parse;

static int open_bytes(const char *path, void *context) {
    (void)path;
    ((parse *)context)->position = 0;
    return 0;
}

static int close_bytes(void *context) {
    (void)context;
    return 0;
}

static readstat_off_t seek_bytes(readstat_off_t offset, readstat_io_flags_t whence, void *context) {
    parse *self = context;
    size_t base = whence == READSTAT_SEEK_CUR   ? self->position
                  : whence == READSTAT_SEEK_END ? self->file->length
                                                : 0;
    if (offset < -(readstat_off_t)base || offset > (readstat_off_t)(self->file->length - base))
        return -1;
    self->position = base + (size_t)offset;
    return (readstat_off_t)self->position;
}

static ssize_t read_bytes(void *buffer, size_t wanted, void *context) {
    parse *self = context;
    size_t count = rx_min(wanted, self->file->length - self->position);
    if (!count)
        return 0;
    if (count < wanted)
        self->leftover = count;
    memcpy(buffer, self->file->bytes + self->position, count);
    self->position += count;
    return (ssize_t)count;
}

static readstat_error_t skip_progress(long size, readstat_progress_handler handler, void *user,
                                      void *context) {
    (void)size, (void)handler, (void)user, (void)context;
    return READSTAT_OK;
}

static void call_visitor(void *context) {
    parse *self = context;
    self->status = self->visit(self->visitor.context, &self->item, self->error);
}

/* A jump for want of memory ends here, so that ReadStat can free what it holds. */
static int hand_over(parse *self, rx_stat_visit visit, rx_stat_item item) {
    self->visit = visit;
    self->item = item;
    if (visit && self->status == RX_OK && !self->out_of_memory)
        self->out_of_memory = !rx_completes(call_visitor, self);
    return self->out_of_memory || self->status != RX_OK ? READSTAT_HANDLER_ABORT
                                                        : READSTAT_HANDLER_OK;
}

static int on_metadata(readstat_metadata_t *metadata, void *context) {
    parse *self = context;
    self->stated_rows = metadata->row_count;
    self->version = metadata->file_format_version;
    return READSTAT_HANDLER_OK;
}

static int on_variable(int index, readstat_variable_t *variable, const char *set, void *context) {
    parse *self = context;
    if ((size_t)index != self->variables++)
        return READSTAT_HANDLER_ABORT;
    /* Format 119 divides the reference to a long string otherwise than 118, and ReadStat 1.1.8
     * gives empty strings for it. Only such a variable has no width. */
    if (self->file->format == RX_FORMAT_DTA && self->version > 118 && !variable->storage_width)
        self->status =
            RX_INVALID_AT(self->error, (rx_place){.file = self->file->name},
                          "\"%s\" is a strL, which cannot be read in Stata's format 119; "
                          "recast or drop it, or save the file in format 118",
                          variable->name);
    return hand_over(self, self->visitor.variable, (rx_stat_item){variable, .label_set = set});
}

static int on_value_label(const char *set, readstat_value_t code, const char *label,
                          void *context) {
    parse *self = context;
    return hand_over(self, self->visitor.value_label, (rx_stat_item){NULL, code, set, label});
}

static int on_cell(int row, readstat_variable_t *variable, readstat_value_t value, void *context) {
    (void)row;
    parse *self = context;
    if (!self->variables || (size_t)variable->index != self->cells++ % self->variables)
        return READSTAT_HANDLER_ABORT;
    return hand_over(self, self->visitor.cell, (rx_stat_item){variable, .value = value});
}

static readstat_error_t run_parser(parse *self) {
    static readstat_error_t (*const parsers[])(readstat_parser_t *, const char *, void *) = {
        [RX_FORMAT_DTA] = readstat_parse_dta,
        [RX_FORMAT_SAV] = readstat_parse_sav,
        [RX_FORMAT_SAS7BDAT] = readstat_parse_sas7bdat,
        [RX_FORMAT_XPT] = readstat_parse_xport};
    readstat_parser_t *parser = readstat_parser_init();
    if (!parser)
        rx_out_of_memory();
    readstat_set_open_handler(parser, open_bytes);
    readstat_set_close_handler(parser, close_bytes);
    readstat_set_seek_handler(parser, seek_bytes);
    readstat_set_read_handler(parser, read_bytes);
    readstat_set_update_handler(parser, skip_progress);
    readstat_set_io_ctx(parser, self);
    readstat_set_metadata_handler(parser, on_metadata);
    readstat_set_variable_handler(parser, on_variable);
    readstat_set_value_label_handler(parser, on_value_label);
    readstat_set_value_handler(parser, self->visitor.cell ? on_cell : NULL);
    readstat_set_file_character_encoding(parser, self->file->encoding);
    readstat_error_t result = parsers[self->file->format](parser, self->file->name, self);
    readstat_parser_free(parser);
    return result;
}

/* How many records of a SAS transport file are headers of this name, and the last of them. */
static size_t find_xpt_headers(const rx_stat_file *file, const char *name, const char **last) {
    static const char start[] = "HEADER RECORD*******";
    size_t count = 0;
    for (size_t at = 0; at + XPT_RECORD <= file->length; at += XPT_RECORD)
        if (!strncmp(file->bytes + at, start, strlen(start)) &&
            !strncmp(file->bytes + at + strlen(start), name, strlen(name))) {
            *last = file->bytes + at;
            count++;
        }
    return count;
}

/* Blanks fill the last record of a transport file. Only version 8 may state its number of rows. */
static bool is_whole_xpt(const parse *self, size_t rows) {
    enum { COUNT_AT = 48, COUNT_DIGITS = 15 };
    const rx_stat_file *file = self->file;
    const char *header;
    char count[COUNT_DIGITS + 1] = {0};
    if (find_xpt_headers(file, "OBSV8", &header))
        memcpy(count, header + COUNT_AT, COUNT_DIGITS);
    return file->length % XPT_RECORD == 0 && self->leftover < XPT_RECORD &&
           strspn(file->bytes + file->length - self->leftover, " ") == self->leftover &&
           rows >= strtoull(count, NULL, 10);
}

/* ReadStat stops without a word at the first of Stata's value labels that it cannot read. */
static bool is_whole_dta(const parse *self) {
    static const char end[] = "</value_labels></stata_dta>";
    const rx_stat_file *file = self->file;
    if (rx_is_untagged_dta(file))
        return self->position == file->length && !self->leftover;
    return file->length - self->position < strlen(end) && file->length > strlen(end) &&
           !strcmp(file->bytes + file->length - strlen(end), end);
}

static bool is_whole(const parse *self) {
    size_t rows = self->cells / self->variables;
    if (self->cells % self->variables)
        return false;
    if (self->file->format == RX_FORMAT_XPT)
        return is_whole_xpt(self, rows);
    if (self->file->format == RX_FORMAT_DTA && !is_whole_dta(self))
        return false;
    return self->stated_rows < 0 ? self->leftover % sizeof(double) == 0
                                 : rows == (size_t)self->stated_rows;
}

static rx_status refuse(const rx_stat_file *file, readstat_error_t result, rx_error *error) {
    rx_place place = {.file = file->name};
    if (result == READSTAT_ERROR_CONVERT_BAD_STRING || result == READSTAT_ERROR_UNSUPPORTED_CHARSET)
        return RX_INVALID_AT(error, place,
                             "the file's text is not in the expected encoding; unless the file is "
                             "damaged, set `encoding` to the one that it was saved in, such as "
                             "cp1252 or cp949");
    bool has_cause = result != READSTAT_OK && result != READSTAT_ERROR_USER_ABORT;
    return RX_INVALID_AT(error, place,
                         "the file is damaged, cut short or not in the %s format (%s); fetch or "
                         "save it again",
                         rx_data_format_word(file->format),
                         has_cause ? readstat_error_message(result) : "A part of it is missing");
}

rx_status rx_stat_file_visit(const rx_stat_file *file, rx_stat_visitor visitor, rx_error *error) {
    const char *member;
    /* ReadStat would read the next data set's headers as rows. */
    if (file->format == RX_FORMAT_XPT && find_xpt_headers(file, "MEMB", &member) > 1)
        return RX_INVALID_AT(error, (rx_place){.file = file->name},
                             "the file holds several data sets; export the one to use alone");
    parse self = {file, visitor, error, .stated_rows = -1};
    readstat_error_t result = run_parser(&self);
    if (self.out_of_memory)
        rx_out_of_memory();
    RX_TRY(self.status);
    if (result != READSTAT_OK || !self.variables || (visitor.cell && !is_whole(&self)))
        return refuse(file, result, error);
    return RX_OK;
}
#endif
