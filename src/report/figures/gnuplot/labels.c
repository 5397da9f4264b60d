/* Quotes, shortens and measures the text in a figure. */
#include "report/figures/gnuplot/labels.h"

#include <string.h>

static const char zero_width_space[] = "\xE2\x80\x8B";

const char *rx_gnuplot_string(rx_arena *arena, const char *text) {
    const char *clean = rx_printable(arena, text);
    rx_text out = rx_text_new(arena);
    rx_text_put(&out, "\"");
    for (const char *at = clean; *at; at++) {
        if (*at == '`' || *at == '@') { /* would start a shell or a macro */
            rx_text_printf(&out, "\\%03o", (unsigned)*at);
        } else if (*at == '"' || *at == '\\') {
            rx_text_printf(&out, "\\%c", *at);
        } else {
            rx_text_append(&out, at, 1);
            if (!strncmp(at, "&#", 2) || !strncmp(at, "]]>", 3)) /* SVG would get these as markup */
                rx_text_put(&out, zero_width_space);
        }
    }
    rx_text_put(&out, "\"");
    return out.chars;
}

static bool starts_character(char byte) {
    return ((unsigned char)byte & 0xC0) != 0x80;
}

static const char *skip_characters(const char *text, size_t count) {
    for (; *text; text++)
        if (starts_character(*text) && count-- == 0)
            break;
    return text;
}

const char *rx_shorten(rx_arena *arena, const char *text, size_t most) {
    size_t count = 0;
    for (const char *at = text; *at; at++)
        count += starts_character(*at);
    if (count <= most)
        return text;
    size_t tail = most / 3;
    const char *cut = skip_characters(text, most - tail - 1);
    return rx_format(arena, "%.*s…%s", (int)(cut - text), text,
                     skip_characters(text, count - tail));
}

const char *rx_shorten_to_width(rx_arena *arena, const char *text, double ems) {
    size_t most = (size_t)(ems / 0.33) + 1; /* no character is narrower */
    while (most > 1 && rx_text_ems(rx_shorten(arena, text, most)) > ems)
        most--;
    return rx_shorten(arena, text, most);
}

static double ascii_ems(char letter) {
    if (strchr(" .,:;'|ijlIJ/\\", letter))
        return 0.33;
    if (strchr("!()[]-frt", letter))
        return 0.41;
    if (strchr("mwMW@%#&+<=>^~", letter))
        return 0.98;
    return letter >= 'A' && letter <= 'Z' ? 0.76 : 0.64;
}

double rx_text_ems(const char *text) {
    double ems = 0;
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < 0x80)
            ems += ascii_ems(*text);
        else if (starts_character(*text)) /* two bytes: European scripts; three: Asian ones */
            ems += byte < 0xE0 ? 0.8 : byte < 0xF0 ? 1.02 : 1.3;
    }
    return ems;
}
