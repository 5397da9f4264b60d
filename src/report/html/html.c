/* Escapes text for HTML, and writes the frame of a page. */
#include "report/html/html.h"

#include <string.h>

enum { LONGEST_TEXT = 4000 };

static void put_whole(rx_text *out, char *text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    rx_make_printable(text);
    for (const char *at = text; *at; at++) {
        const char *found = strchr(special, *at);
        if (found)
            rx_text_put(out, entities[found - special]);
        else
            rx_text_append(out, at, 1);
    }
}

static void put_escaped(rx_text *out, const char *text) {
    size_t length = strnlen(text, LONGEST_TEXT);
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    char kept[LONGEST_TEXT + 1];
    memcpy(kept, text, length);
    kept[length] = '\0';
    put_whole(out, kept);
    if (text[length])
        rx_text_put(out, "…");
}

void rx_html(rx_text *out, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *percent; (percent = strchr(markup, '%'));) {
        rx_text_append(out, markup, (size_t)(percent - markup));
        if (percent[1] == 's') {
            put_escaped(out, va_arg(arguments, const char *));
            markup = percent + strlen("%s");
        } else {
            rx_text_put(out, rx_format_count(out->arena, (double)va_arg(arguments, size_t)));
            markup = percent + strlen("%zu");
        }
    }
    va_end(arguments);
    rx_text_put(out, markup);
}

void rx_html_paragraphs(rx_text *out, const char *text) {
    bool open = false;
    while (*text) {
        size_t length = strcspn(text, "\n");
        bool empty = strspn(text, " \t") == length;
        if (!empty) {
            rx_text_put(out, open ? "\n" : "<p>");
            put_whole(out, rx_strndup(out->arena, text, length));
        } else if (open) {
            rx_text_put(out, "</p>\n");
        }
        open = !empty;
        text += length + (text[length] == '\n');
    }
    if (open)
        rx_text_put(out, "</p>\n");
}

/* Base 64, as in RFC 4648. */
void rx_html_data_url(rx_text *out, const char *type, const char *bytes, size_t length) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    rx_text_printf(out, "data:%s;base64,", type);
    for (size_t at = 0; at < length; at += 3) {
        uint32_t bits = 0;
        for (size_t i = at; i < at + 3; i++)
            bits = bits << 8 | (i < length ? (unsigned char)bytes[i] : 0U);
        char group[] = "====";
        for (size_t i = 0; i < 4 && at + i <= length; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        rx_text_append(out, group, 4);
    }
}

const char *rx_html_url(rx_arena *arena, const char *path) {
    rx_text url = rx_text_new(arena);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        bool plain = *at < 0x80 && (rx_is_alphanumeric(*at) || strchr("/-._", *at));
        rx_text_printf(&url, plain ? "%c" : "%%%02X", *at);
    }
    return url.chars;
}

rx_text rx_html_open(rx_arena *arena, const char *title) {
    rx_text out = rx_text_new(arena);
    rx_html(&out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>%s</title>\n<style>\n",
            title);
    rx_text_put(&out, rx_html_style);
    /* The style sheet unfolds the details in print, but older browsers need them opened. */
    rx_html(&out,
            "</style>\n</head>\n<body onbeforeprint=\"for (const fold of "
            "document.querySelectorAll('details')) fold.open = true\">\n<main>\n<h1>%s</h1>\n",
            title);
    return out;
}

const char *rx_html_close(rx_text *out) {
    rx_html(out, "</main>\n<footer>Made by runexp %s.</footer>\n</body>\n</html>\n",
            PACKAGE_VERSION);
    return out->chars;
}
