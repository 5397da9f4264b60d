/* Runs ReadStat over a Stata, SPSS or SAS file that is held in memory, and refuses a file that is
 * not whole. Include it only under HAVE_READSTAT. */
#ifndef RX_DATA_FORMATS_READSTAT_PARSER_H
#define RX_DATA_FORMATS_READSTAT_PARSER_H

#include "data/options.h"

#include <readstat.h>

typedef struct {
    const char *name; /* for messages */
    rx_data_format format;
    const char *bytes;
    size_t length;
    const char *encoding; /* NULL: as the file or its format says */
} rx_stat_file;

/* One thing that ReadStat has found. It is valid during the visitor's call. */
typedef struct {
    readstat_variable_t *variable; /* NULL with a value label */
    readstat_value_t value;        /* a cell, or the code of a value label */
    const char *label_set;         /* the name of the variable's or the label's; may be NULL */
    const char *label;
} rx_stat_item;

typedef rx_status (*rx_stat_visit)(void *context, const rx_stat_item *item, rx_error *error);

/* Any of the three may be NULL, and all may allocate. Variables come in their order, and cells row
 * by row. Value labels may come before or after either. */
typedef struct {
    rx_stat_visit variable, value_label, cell;
    void *context;
} rx_stat_visitor;

rx_status rx_stat_file_visit(const rx_stat_file *file, rx_stat_visitor visitor, rx_error *error);

/* Whether it is from Stata 12 or earlier. Such a file has no mark at its end. */
static inline bool rx_is_untagged_dta(const rx_stat_file *file) {
    return file->format == RX_FORMAT_DTA && file->bytes[0] != '<';
}

#endif
