/* Writes values as YAML, quoted so that any YAML reader gives them the right type. */
#include "base/yaml/yaml.h"

#include "base/number.h"
#include "base/parallel.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

enum { LINE_WIDTH = 80 };

static bool can_be_plain(const char *text) {
    static const char *const typed[] = {"y",   "n",    "yes",   "no",  "on",
                                        "off", "true", "false", "null"};
    size_t length = strspn(text, LETTERS "0123456789./-");
    if (length == 0 || text[length] || !strchr(LETTERS, text[0]))
        return false;
    for (size_t i = 0; length <= 5 && i < RX_COUNT(typed); i++)
        if (strcasecmp(text, typed[i]) == 0)
            return false;
    return true;
}

/* Control characters, line breaks, the byte-order mark and non-characters. */
static bool needs_escape(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || code == 0x2028 || code == 0x2029 ||
           code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

void rx_yaml_put_text(rx_text *out, const char *text) {
    if (can_be_plain(text)) {
        rx_text_put(out, text);
        return;
    }
    rx_text_put(out, "\"");
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code;
        size_t length = rx_utf8_decode(text, (size_t)(end - text), &code);
        if (length == 0)
            rx_text_put(out, "\\uFFFD");
        else if (code == '"' || code == '\\')
            rx_text_printf(out, "\\%c", (char)code);
        else if (needs_escape(code))
            rx_text_printf(out, "\\u%04X", (unsigned)code);
        else
            rx_text_append(out, text, length);
        text += length ? length : 1;
    }
    rx_text_put(out, "\"");
}

const char *rx_yaml_quoted(rx_arena *arena, const char *text) {
    rx_text out = rx_text_new(arena);
    rx_yaml_put_text(&out, text);
    return out.chars;
}

void rx_yaml_put_number(rx_text *out, double value) {
    if (!isfinite(value)) {
        rx_text_put(out, isnan(value) ? ".nan" : value > 0 ? ".inf" : "-.inf");
        return;
    }
    char digits[RX_NUMBER_SIZE];
    rx_format_exact(value, digits);
    /* YAML 1.1 takes 1e-05 for text, and 1.0e-05 for a number. */
    size_t mantissa = strcspn(digits, ".e");
    rx_text_append(out, digits, mantissa);
    if (digits[mantissa] == 'e')
        rx_text_put(out, ".0");
    rx_text_put(out, digits + mantissa);
}

static void separate_items(rx_text *out, size_t *line_start, size_t indent) {
    if (out->length - *line_start < LINE_WIDTH) {
        rx_text_put(out, ", ");
        return;
    }
    *line_start = out->length;
    rx_text_put(out, ",\n");
    while (indent-- > 0)
        rx_text_put(out, " ");
}

void rx_yaml_put_texts(rx_text *out, const char *const *texts, size_t count, size_t indent) {
    size_t line_start = out->length;
    rx_text_put(out, "[");
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            separate_items(out, &line_start, indent);
        rx_yaml_put_text(out, texts[i]);
    }
    rx_text_put(out, "]");
}

/* A long list is written in pieces, in parallel. Each piece after the first starts a line. */
enum { PIECE = 8192 };

typedef struct {
    const double *values;
    size_t count, indent;
    rx_text *pieces;
} number_list;

static void put_piece(void *context, size_t piece, size_t worker) {
    (void)worker;
    const number_list *list = context;
    rx_text text = list->pieces[piece];
    size_t line_start = 0, first = piece * PIECE;
    if (piece > 0)
        rx_text_printf(&text, ",\n%*s", (int)list->indent, "");
    else
        rx_text_put(&text, "[");
    for (size_t i = first; i < rx_min(list->count, first + PIECE); i++) {
        if (i > first)
            separate_items(&text, &line_start, list->indent);
        rx_yaml_put_number(&text, list->values[i]);
    }
    list->pieces[piece] = text;
}

void rx_yaml_put_numbers(rx_text *out, const double *values, size_t count, size_t indent) {
    rx_arena *scratch = rx_arena_new(out->arena);
    size_t pieces = rx_max(1, rx_blocks(count, PIECE));
    number_list list = {values, count, indent, RX_NEW(scratch, rx_text, pieces)};
    for (size_t i = 0; i < pieces; i++)
        list.pieces[i] = rx_text_new(scratch);
    rx_parallel_for(pieces, put_piece, &list);
    for (size_t i = 0; i < pieces; i++)
        rx_text_append(out, list.pieces[i].chars, list.pieces[i].length);
    rx_text_put(out, "]");
    rx_arena_free(scratch);
}
