/* Streams a part of a zip archive through expat. A small file can unpack to any size, so sizes are
 * limited, and a document type, which could declare entities, is refused. */
#include "data/formats/xlsx/package.h"

#include <string.h>

static const char *local_name(const char *name) {
    for (const char *at = name; *at; at++)
        name = *at == ':' ? at + 1 : name;
    return name;
}

const char *rx_xml_attribute(const char **attributes, const char *name, const char *otherwise) {
    for (; *attributes; attributes += 2)
        if (!strcmp(local_name(*attributes), name))
            return attributes[1];
    return otherwise;
}

#ifdef HAVE_XLSX
#include <expat.h>
#include <zip.h>

/* Expat scans an unfinished tag again for each piece, so a tag may span only a few. */
enum { PIECE = 1 << 16, MOST_PIECES_IN_A_TAG = 64, MOST_DEPTH = 64 };

typedef struct {
    rx_xml_reader reader;
    rx_place place;
    XML_Parser parser;
    rx_status status;
    bool is_out_of_memory;
    size_t depth, pieces_without_event;
    const char *chars, **attributes; /* of the current event */
    size_t length;
} xml_parse;

static void discard_archive(void *archive) {
    zip_discard(archive);
}

static void close_part(void *part) {
    zip_fclose(part);
}

static void free_parser(void *parser) {
    XML_ParserFree(parser);
}

rx_status rx_package_open(rx_arena *arena, const rx_text *bytes, const char *name,
                          rx_package *package, rx_error *error) {
    *package =
        (rx_package){arena, {.file = name}, .size_limit = (64 << 20) + 100 * (double)bytes->length};
    zip_error_t problem;
    zip_error_init(&problem);
    zip_source_t *source = zip_source_buffer_create(bytes->chars, bytes->length, 0, &problem);
    package->archive = source ? zip_open_from_source(source, ZIP_RDONLY, &problem) : NULL;
    int code = zip_error_code_zip(&problem);
    zip_error_fini(&problem);
    if (package->archive) {
        rx_own(arena, package->archive, discard_archive);
        return RX_OK;
    }
    zip_source_free(source);
    if (code == ZIP_ER_MEMORY)
        rx_out_of_memory();
    return RX_INVALID_AT(error, package->place, RX_WORKBOOK_DAMAGED,
                         "its zip directory cannot be read");
}

static zip_int64_t locate(const rx_package *package, const char *part) {
    zip_int64_t index = zip_name_locate(package->archive, part, 0);
    return index >= 0 ? index : zip_name_locate(package->archive, part, ZIP_FL_NOCASE);
}

bool rx_package_has(const rx_package *package, const char *part) {
    return locate(package, part) >= 0;
}

static bool has_stopped(const xml_parse *self) {
    return self->status != RX_OK || self->is_out_of_memory || self->reader.is_done;
}

/* The jump that follows a failed allocation must not cross expat, so it is caught here and repeated
 * once expat has returned. */
static void handle(xml_parse *self, void (*event)(void *)) {
    if (has_stopped(self))
        return;
    self->is_out_of_memory = !rx_completes(event, self);
    if (has_stopped(self))
        XML_StopParser(self->parser, XML_FALSE);
}

static void start_element(void *context) {
    xml_parse *self = context;
    if (++self->depth > MOST_DEPTH)
        self->status = RX_INVALID_AT(self->reader.error, self->place, RX_WORKBOOK_DAMAGED,
                                     "its XML is nested too deeply");
    else
        self->status = self->reader.start(&self->reader, local_name(self->chars), self->attributes);
}

static void end_element(void *context) {
    xml_parse *self = context;
    self->status = self->reader.end(&self->reader, local_name(self->chars));
}

static void append_text(void *context) {
    xml_parse *self = context;
    rx_text_append(self->reader.text, self->chars, self->length);
}

static void refuse_document_type(void *context) {
    xml_parse *self = context;
    self->status =
        RX_INVALID_AT(self->reader.error, self->place,
                      "the workbook's XML has a document type, which may declare entities and is "
                      "not read; save it again from a spreadsheet program");
}

static void on_start(void *context, const char *name, const char **attributes) {
    xml_parse *self = context;
    self->chars = name;
    self->attributes = attributes;
    self->pieces_without_event = 0;
    handle(self, start_element);
}

static void on_end(void *context, const char *name) {
    xml_parse *self = context;
    self->chars = name;
    self->depth--;
    if (self->reader.end)
        handle(self, end_element);
}

static void on_text(void *context, const char *chars, int length) {
    xml_parse *self = context;
    self->chars = chars;
    self->length = (size_t)length;
    if (self->reader.text)
        handle(self, append_text);
}

static void on_document_type(void *context, const char *name, const char *system_id,
                             const char *public_id, int has_subset) {
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    handle(context, refuse_document_type);
}

static rx_status parse_pieces(rx_package *package, zip_file_t *part, xml_parse *self) {
    rx_error *error = self->reader.error;
    for (zip_int64_t got = 1; got && !has_stopped(self);) {
        void *piece = XML_GetBuffer(self->parser, PIECE);
        if (!piece)
            rx_out_of_memory();
        got = zip_fread(part, piece, PIECE);
        if (got < 0)
            return RX_INVALID_AT(error, self->place, RX_WORKBOOK_DAMAGED, zip_file_strerror(part));
        /* The archive may lie about sizes. A sheet is read at most twice. */
        package->unpacked += PIECE;
        if (package->unpacked > 2 * package->size_limit)
            return RX_INVALID_AT(error, self->place, RX_WORKBOOK_TOO_LARGE);
        if (++self->pieces_without_event > MOST_PIECES_IN_A_TAG)
            return RX_INVALID_AT(error, self->place, RX_WORKBOOK_DAMAGED,
                                 "4 MiB of its XML pass without a new element");
        if (XML_ParseBuffer(self->parser, (int)got, !got) == XML_STATUS_OK)
            continue;
        enum XML_Error code = XML_GetErrorCode(self->parser);
        if (self->is_out_of_memory || code == XML_ERROR_NO_MEMORY)
            rx_out_of_memory();
        if (!has_stopped(self))
            return RX_INVALID_AT(error, self->place, RX_WORKBOOK_DAMAGED, XML_ErrorString(code));
    }
    return self->status;
}

rx_status rx_package_read(rx_package *package, const char *part, rx_xml_reader reader) {
    zip_int64_t index = locate(package, part);
    zip_stat_t sizes;
    if (index < 0 || zip_stat_index(package->archive, (zip_uint64_t)index, 0, &sizes) != 0)
        return RX_INVALID_AT(reader.error, package->place, RX_WORKBOOK_DAMAGED,
                             rx_format(package->arena, "it lacks %.100s", part));
    if ((double)sizes.size > package->size_limit)
        return RX_INVALID_AT(reader.error, package->place, RX_WORKBOOK_TOO_LARGE);
    rx_arena *scratch = rx_arena_new(package->arena);
    zip_file_t *file = zip_fopen_index(package->archive, (zip_uint64_t)index, 0);
    if (!file)
        return RX_INVALID_AT(reader.error, package->place, RX_WORKBOOK_DAMAGED,
                             zip_strerror(package->archive));
    rx_own(scratch, file, close_part);
    xml_parse self = {reader, package->place,
                      .parser = rx_own(scratch, XML_ParserCreate(NULL), free_parser)};
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, on_start, on_end);
    XML_SetCharacterDataHandler(self.parser, on_text);
    XML_SetStartDoctypeDeclHandler(self.parser, on_document_type);
    rx_status status = parse_pieces(package, file, &self);
    rx_arena_free(scratch);
    return status;
}

#else

rx_status rx_package_open(rx_arena *arena, const rx_text *bytes, const char *name,
                          rx_package *package, rx_error *error) {
    (void)bytes;
    *package = (rx_package){.arena = arena, .place = {.file = name}};
    return RX_INVALID_AT(
        error, package->place,
        "the file is an Excel workbook or a zip archive, which this build cannot read; save the "
        "table as CSV, or install libzip-dev and libexpat1-dev and build runexp again");
}

bool rx_package_has(const rx_package *package, const char *part) {
    (void)package, (void)part;
    return false;
}

rx_status rx_package_read(rx_package *package, const char *part, rx_xml_reader reader) {
    (void)package, (void)part, (void)reader;
    return RX_INVALID;
}

#endif
