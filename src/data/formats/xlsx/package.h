/* The container of a workbook: a zip archive whose parts are XML. Only package.c calls libzip and
 * expat. */
#ifndef RX_DATA_FORMATS_XLSX_PACKAGE_H
#define RX_DATA_FORMATS_XLSX_PACKAGE_H

#include "base/text.h"

#define RX_WORKBOOK_DAMAGED "the workbook is damaged or cut short (%s); fetch or save it again"
#define RX_WORKBOOK_TOO_LARGE                                                                      \
    "the workbook unpacks to more than the limit of 64 MiB plus 100 times its size; save the "     \
    "sheet as CSV"

typedef struct {
    rx_arena *arena;
    rx_place place;
    struct zip *archive;
    double size_limit; /* of one part, and of a sheet's table */
    double unpacked;   /* so far, over all parts */
} rx_package;

/* What reads one part. Names of elements come without their namespace prefix. The functions may
 * allocate. */
typedef struct rx_xml_reader {
    rx_status (*start)(struct rx_xml_reader *reader, const char *name, const char **attributes);
    rx_status (*end)(struct rx_xml_reader *reader, const char *name); /* may be NULL */
    void *context;
    rx_error *error;
    rx_text *text; /* while this is set, the text between the tags is appended to it */
    bool is_done;  /* set to skip the rest of the part */
} rx_xml_reader;

/* `bytes` must outlive the arena. */
rx_status rx_package_open(rx_arena *arena, const rx_text *bytes, const char *name,
                          rx_package *package, rx_error *error);
bool rx_package_has(const rx_package *package, const char *part);
rx_status rx_package_read(rx_package *package, const char *part, rx_xml_reader reader);

/* The value of the attribute that has this name behind any prefix, or `otherwise`. */
const char *rx_xml_attribute(const char **attributes, const char *name, const char *otherwise);

#endif
