/* Packs a workbook from the XML that matters to a test or to the fuzzer. Needs libzip. */
#ifndef RX_TEST_DATA_WORKBOOK_PARTS_H
#define RX_TEST_DATA_WORKBOOK_PARTS_H

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

/* Each is the content of its part's root element. A NULL `sheets` lists the first sheet alone. */
typedef struct {
    const char *sheet, *strings, *styles, *sheets, *second_sheet;
    const char *prologue; /* before the first sheet's root */
} workbook_parts;

static void add_part(rx_arena *arena, zip_t *archive, const char *name, const char *prologue,
                     const char *content) {
    const char *xml =
        rx_format(arena, "%s<root>%s</root>", prologue ? prologue : "", content ? content : "");
    zip_source_t *source = zip_source_buffer(archive, xml, strlen(xml), 0);
    zip_int64_t index = source ? zip_file_add(archive, name, source, 0) : -1;
    if (index < 0 ||
        zip_set_file_compression(archive, (zip_uint64_t)index,
                                 strlen(xml) < 4096 ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 1))
        abort();
}

/* The ids 1 and 2 are the two sheets, and 3 is a chart. */
static const char *pack_workbook(rx_arena *arena, const char *path, workbook_parts parts) {
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    if (!archive)
        abort();
    add_part(arena, archive, "_rels/.rels", NULL,
             "<Relationship Type='a/officeDocument' Target='xl/book.xml'/>");
    add_part(arena, archive, "xl/_rels/book.xml.rels", NULL,
             "<Relationship Id='1' Type='a/worksheet' Target='one.xml'/>"
             "<Relationship Id='2' Type='a/worksheet' Target='/xl/two.xml'/>"
             "<Relationship Id='3' Type='a/chartsheet' Target='chart.xml'/>"
             "<Relationship Id='4' Type='a/styles' Target='styles.xml'/>"
             "<Relationship Id='5' Type='a/sharedStrings' Target='strings.xml'/>");
    add_part(arena, archive, "xl/book.xml", NULL,
             parts.sheets ? parts.sheets : "<sheet name='Data' r:id='1'/>");
    add_part(arena, archive, "xl/one.xml", parts.prologue, parts.sheet);
    add_part(arena, archive, "xl/two.xml", NULL, parts.second_sheet);
    add_part(arena, archive, "xl/styles.xml", NULL, parts.styles);
    add_part(arena, archive, "xl/strings.xml", NULL, parts.strings);
    if (zip_close(archive) != 0)
        abort();
    return path;
}

#endif
