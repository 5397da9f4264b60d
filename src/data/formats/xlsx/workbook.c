/* Reads the parts that all sheets share: their list, the number formats and the strings. */
#include "data/formats/xlsx/workbook.h"

#include "base/dictionary.h"

#include <stdlib.h>
#include <string.h>

/* The links from one part to others. */
typedef struct {
    rx_arena *arena;
    const char *folder; /* of the part, with its slash */
    rx_dictionary *sheet_ids;
    const char **sheets; /* per id */
    const char *workbook, *styles, *strings;
} relationships;

typedef struct {
    rx_arena *arena;
    rx_workbook *book;
    relationships links;
    rx_dictionary *format_ids;
    rx_number_format *formats; /* per id */
    bool in_formats, in_cell_styles, in_phonetic_run;
} workbook_reader;

size_t rx_xml_index(const char *text) {
    size_t number = 0, digits = 0;
    for (; rx_is_digit(text[digits]) && digits < 9; digits++)
        number = 10 * number + (size_t)(text[digits] - '0');
    return digits && !text[digits] ? number : RX_NONE;
}

static bool read_escape(const char *at, uint32_t *unit) {
    if (at[0] != '_' || at[1] != 'x' || strspn(at + 2, "0123456789abcdefABCDEF") != 4 ||
        at[6] != '_')
        return false;
    *unit = (uint32_t)strtoul(at + 2, NULL, 16);
    return true;
}

void rx_unescape_cell_text(rx_text *text, size_t start) {
    enum { ESCAPE = 7, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATES = 0x400 };
    char *out = text->chars + start;
    for (const char *at = out; *at;) {
        uint32_t code, low;
        if (!read_escape(at, &code)) {
            *out++ = *at++;
            continue;
        }
        at += ESCAPE;
        if (code - HIGH_SURROGATE < SURROGATES && read_escape(at, &low) &&
            low - LOW_SURROGATE < SURROGATES) {
            code = 0x10000 + (code - HIGH_SURROGATE) * SURROGATES + (low - LOW_SURROGATE);
            at += ESCAPE;
        }
        out += rx_utf8_encode(!code || code - HIGH_SURROGATE < 2 * SURROGATES ? 0xfffd : code, out);
    }
    *out = '\0';
    text->length = (size_t)(out - text->chars);
}

static bool is_true(const char **attributes, const char *name) {
    const char *value = rx_xml_attribute(attributes, name, "");
    return !strcmp(value, "1") || !strcmp(value, "true");
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Strict and transitional workbooks differ in a type's address, but not in its last word. */
static rx_status start_link(rx_xml_reader *reader, const char *name, const char **attributes) {
    relationships *links = reader->context;
    if (strcmp(name, "Relationship") != 0)
        return RX_OK;
    const char *type = file_name(rx_xml_attribute(attributes, "Type", ""));
    const char *target = rx_xml_attribute(attributes, "Target", ""),
               *id = rx_xml_attribute(attributes, "Id", "");
    target += strncmp(target, "./", 2) ? 0 : 2;
    target = *target == '/' ? rx_strdup(links->arena, target + 1)
                            : rx_format(links->arena, "%.200s%s", links->folder, target);
    if (!strcmp(type, "officeDocument")) {
        links->workbook = target;
    } else if (!strcmp(type, "styles")) {
        links->styles = target;
    } else if (!strcmp(type, "sharedStrings")) {
        links->strings = target;
    } else {
        size_t index = rx_dictionary_add(links->sheet_ids, id, strlen(id));
        links->sheets = rx_grow(links->arena, links->sheets, index + 1, sizeof *links->sheets);
        links->sheets[index] = strcmp(type, "worksheet") ? NULL : target;
    }
    return RX_OK;
}

static rx_status read_links(rx_package *package, const char *part, relationships *links,
                            rx_error *error) {
    rx_arena *arena = package->arena;
    *links = (relationships){arena, rx_strndup(arena, part, (size_t)(file_name(part) - part)),
                             .sheet_ids = rx_dictionary_new(arena)};
    return rx_package_read(package,
                           rx_format(arena, "%s_rels/%s.rels", links->folder, file_name(part)),
                           (rx_xml_reader){start_link, .context = links, .error = error});
}

static rx_status start_in_workbook(rx_xml_reader *reader, const char *name,
                                   const char **attributes) {
    workbook_reader *self = reader->context;
    rx_workbook *book = self->book;
    if (!strcmp(name, "workbookPr"))
        book->counts_from_1904 |= is_true(attributes, "date1904");
    if (!strcmp(name, "calcPr"))
        book->asks_for_calculation = is_true(attributes, "fullCalcOnLoad");
    if (strcmp(name, "sheet") != 0)
        return RX_OK;
    const char *id = rx_xml_attribute(attributes, "id", "");
    size_t link = rx_dictionary_find(self->links.sheet_ids, id, strlen(id));
    if (link == RX_NONE && *id)
        return RX_INVALID_AT(reader->error, book->package.place, RX_WORKBOOK_DAMAGED,
                             "a sheet is missing");
    rx_text title = rx_text_new(self->arena);
    rx_text_put(&title, rx_xml_attribute(attributes, "name", ""));
    rx_unescape_cell_text(&title, 0);
    *RX_PUSH(self->arena, book->sheets, book->sheet_count) =
        (rx_worksheet){title.chars, link == RX_NONE ? NULL : self->links.sheets[link],
                       strcmp(rx_xml_attribute(attributes, "state", "visible"), "visible") != 0};
    return RX_OK;
}

/* Named styles and conditional formats have elements of the same names, which no cell refers to. */
static rx_status start_in_styles(rx_xml_reader *reader, const char *name, const char **attributes) {
    workbook_reader *self = reader->context;
    const char *id = rx_xml_attribute(attributes, "numFmtId", "0");
    self->in_formats |= !strcmp(name, "numFmts");
    self->in_cell_styles |= !strcmp(name, "cellXfs");
    if (self->in_formats && !strcmp(name, "numFmt")) {
        size_t index = rx_dictionary_add(self->format_ids, id, strlen(id));
        self->formats = rx_grow(self->arena, self->formats, index + 1, sizeof *self->formats);
        self->formats[index] =
            rx_custom_number_format(rx_xml_attribute(attributes, "formatCode", ""));
    } else if (self->in_cell_styles && !strcmp(name, "xf")) {
        size_t custom = rx_dictionary_find(self->format_ids, id, strlen(id));
        *RX_PUSH(self->arena, self->book->styles, self->book->style_count) =
            custom == RX_NONE ? rx_builtin_number_format(rx_xml_index(id)) : self->formats[custom];
    }
    return RX_OK;
}

static rx_status end_in_styles(rx_xml_reader *reader, const char *name) {
    workbook_reader *self = reader->context;
    self->in_formats &= strcmp(name, "numFmts") != 0;
    self->in_cell_styles &= strcmp(name, "cellXfs") != 0;
    return RX_OK;
}

/* A string is the text of all its runs. A phonetic run only tells how to pronounce it. */
static rx_status start_in_strings(rx_xml_reader *reader, const char *name,
                                  const char **attributes) {
    (void)attributes;
    workbook_reader *self = reader->context;
    self->in_phonetic_run |= !strcmp(name, "rPh");
    reader->text = !strcmp(name, "t") && !self->in_phonetic_run ? &self->book->strings : NULL;
    return RX_OK;
}

static rx_status end_in_strings(rx_xml_reader *reader, const char *name) {
    workbook_reader *self = reader->context;
    rx_workbook *book = self->book;
    reader->text = NULL;
    self->in_phonetic_run &= strcmp(name, "rPh") != 0;
    if (!strcmp(name, "si")) {
        rx_unescape_cell_text(&book->strings,
                              book->string_count ? book->string_ends[book->string_count - 1] : 0);
        *RX_PUSH(self->arena, book->string_ends, book->string_count) = book->strings.length;
    }
    return RX_OK;
}

/* Other formats are zip archives too. NULL if the package has a workbook of XML. */
static const char *other_kind_of_package(const rx_package *package, const char *workbook) {
    if (!workbook && rx_package_has(package, "content.xml"))
        return "an OpenDocument file (.ods); save it as .xlsx, or save the sheet as CSV";
    if (!workbook)
        return "a zip archive; unpack it, and name the CSV or other data file that it holds";
    if (strstr(workbook, ".bin"))
        return "a binary Excel workbook (.xlsb); save it as .xlsx, or save the sheet as CSV";
    return NULL;
}

rx_status rx_workbook_open(rx_arena *arena, const rx_text *bytes, const char *name,
                           rx_workbook *book, rx_error *error) {
    *book = (rx_workbook){.strings = rx_text_new(arena)};
    rx_package *package = &book->package;
    RX_TRY(rx_package_open(arena, bytes, name, package, error));
    relationships root = {0};
    if (rx_package_has(package, "_rels/.rels"))
        RX_TRY(read_links(package, "", &root, error));
    else if (rx_package_has(package, "xl/workbook.xml"))
        root.workbook = "xl/workbook.xml";
    const char *other = other_kind_of_package(package, root.workbook);
    if (other)
        return RX_INVALID_AT(error, package->place, "the file is %s", other);
    workbook_reader self = {arena, book, .format_ids = rx_dictionary_new(arena)};
    RX_TRY(read_links(package, root.workbook, &self.links, error));
    RX_TRY(rx_package_read(package, root.workbook,
                           (rx_xml_reader){start_in_workbook, .context = &self, .error = error}));
    if (!book->sheet_count)
        return RX_INVALID_AT(
            error, package->place,
            "the file is an Office document without sheets; save its table as CSV");
    if (self.links.styles)
        RX_TRY(rx_package_read(
            package, self.links.styles,
            (rx_xml_reader){start_in_styles, end_in_styles, &self, .error = error}));
    /* Some programs link to the strings even where they write none. */
    if (self.links.strings && rx_package_has(package, self.links.strings))
        RX_TRY(rx_package_read(
            package, self.links.strings,
            (rx_xml_reader){start_in_strings, end_in_strings, &self, .error = error}));
    return RX_OK;
}
