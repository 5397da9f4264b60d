#include "report/html.h"

#include <stdarg.h>
#include <string.h>

enum { LONGEST_TEXT = 4000 };

static const char style[] =
    ":root{color-scheme:only light}\n"
    "body{margin:0 auto;padding:2rem 1.25rem 3rem;max-width:64rem;background:#fff;color:#1d2329;"
    "font:1rem/1.5 system-ui,sans-serif;overflow-wrap:break-word;"
    "-webkit-text-size-adjust:100%;text-size-adjust:100%}\n"
    "h1{font-size:1.9rem;line-height:1.2;margin:0 0 .6rem}\n"
    "h2{font-size:1.3rem;margin:2.6rem 0 .5rem;padding-top:1rem;border-top:1px solid #d9dee3}\n"
    "h3{font-size:1.05rem;margin:1.6rem 0 .3rem}\n"
    "p,li{max-width:46rem}p{margin:.5rem 0}ul{margin:.4rem 0;padding-left:1.3rem}"
    "li{margin:.3rem 0}a{color:#0b5c99}\n"
    ".note,small,figcaption span,footer{color:#56616b}.note{font-size:.92rem}\n"
    "#verdict{margin:1.4rem 0;padding:.7rem 1.2rem;background:#f2f6fa;"
    "border-left:4px solid #0b5c99}\n"
    ".headline{font-size:1.2rem;font-weight:600;line-height:1.35}\n"
    ".finding{margin:1rem 0;padding-left:1rem;border-left:3px solid #d99a1b}\n"
    ".finding h3{margin:0}.finding h3 small{font-weight:400;white-space:nowrap}\n"
    ".scroll{overflow-x:auto;margin:.8rem 0}\n"
    "table{border-collapse:collapse;font-size:.93rem;font-variant-numeric:tabular-nums}\n"
    ".caption{margin:1rem 0 -.5rem;font-weight:600;font-size:.93rem}\n"
    "th,td{padding:.4rem .65rem;text-align:left;vertical-align:top;background:#fff;"
    "border-bottom:1px solid #e6eaee}\n"
    "thead th{vertical-align:bottom;border-bottom:2px solid #8b96a0;font-weight:600}\n"
    "tbody th{font-weight:500;min-width:6.5rem;max-width:18rem;overflow-wrap:anywhere}\n"
    "tr>:first-child{position:sticky;left:0;padding-left:0}\n"
    ".key{overflow-wrap:anywhere;min-width:5rem}.sentence{min-width:16rem}\n"
    "td:not(.n){max-width:34rem}.n{text-align:right}td.n{white-space:nowrap}\n"
    "td small,th small{display:block;font-size:.78rem;font-weight:400}\n"
    ".rank{background:#f2f6fa}.best th,.best .rank{font-weight:700}\n"
    ".dot{display:inline-block;width:.7em;height:.7em;margin-right:.45em;border-radius:50%;"
    "-webkit-print-color-adjust:exact;print-color-adjust:exact}\n"
    ".figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(26rem,100%),1fr));"
    "gap:1.8rem 2rem;margin:1rem 0}\n"
    "figure{margin:0}img{display:block;width:100%;height:auto}\n"
    "figcaption{font-size:.92rem;margin-top:.3rem}\n"
    ".files{columns:22rem;font-size:.92rem;list-style:none;padding:0}\n"
    ".files li{break-inside:avoid;margin:0 0 .3rem}\n"
    "footer{margin-top:2.5rem;font-size:.85rem}\n"
    "@media(max-width:40rem){body{padding:1.2rem .9rem}h1{font-size:1.5rem}"
    "#verdict{padding:.4rem .8rem}.headline{font-size:1.08rem}th,td{padding:.35rem .45rem}"
    "tbody th{max-width:9rem}}\n"
    "@media print{html{font-size:10pt}body{padding:0;max-width:none}"
    "a{color:inherit;text-decoration:none}.screen{display:none}"
    ".scroll{overflow:visible}table{font-size:.85rem}th,td{padding:.25rem .4rem}"
    "tr>:first-child{position:static}"
    ".figures{grid-template-columns:1fr 1fr;gap:1rem}"
    "h2,h3,.caption,h2+p{break-after:avoid}figure,tr,.finding{break-inside:avoid}}\n";

static void put_escaped(rx_text *out, const char *text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    size_t length = strnlen(text, LONGEST_TEXT);
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    char kept[LONGEST_TEXT + 1];
    memcpy(kept, text, length);
    kept[length] = '\0';
    rx_make_printable(kept);
    for (const char *at = kept; *at; at++) {
        const char *found = strchr(special, *at);
        if (found)
            rx_text_put(out, entities[found - special]);
        else
            rx_text_append(out, at, 1);
    }
    if (text[length])
        rx_text_put(out, "…");
}

void rx_html(rx_text *out, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (const char *mark; (mark = strchr(markup, '%'));) {
        rx_text_append(out, markup, (size_t)(mark - markup));
        if (mark[1] == 's') {
            put_escaped(out, va_arg(arguments, const char *));
            markup = mark + strlen("%s");
        } else {
            rx_text_put(out, rx_format_count(out->arena, (double)va_arg(arguments, size_t)));
            markup = mark + strlen("%zu");
        }
    }
    va_end(arguments);
    rx_text_put(out, markup);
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
    rx_text_put(&out, style);
    rx_html(&out, "</style>\n</head>\n<body>\n<main>\n<h1>%s</h1>\n", title);
    return out;
}

const char *rx_html_close(rx_text *out) {
    rx_html(out, "</main>\n<footer>Made by runexp %s.</footer>\n</body>\n</html>\n",
            PACKAGE_VERSION);
    return out->chars;
}

void rx_html_table(rx_text *out, const char *caption) {
    if (caption)
        rx_html(out, "<p class=\"caption\">%s</p>\n", caption);
    rx_html(out, "<div class=\"scroll\"><table>\n<thead><tr>");
}

static void put_headings(rx_text *out, const char *headings, bool numbers) {
    while (*headings) {
        size_t length = strcspn(headings, "|");
        rx_html(out, numbers ? "<th class=\"n\">%s</th>" : "<th>%s</th>",
                rx_strndup(out->arena, headings, length));
        headings += length + (headings[length] == '|');
    }
}

void rx_html_word_headings(rx_text *out, const char *headings) {
    put_headings(out, headings, false);
}

void rx_html_number_headings(rx_text *out, const char *headings) {
    put_headings(out, headings, true);
}

void rx_html_body(rx_text *out) {
    rx_html(out, "</tr></thead>\n<tbody>\n");
}

void rx_html_table_end(rx_text *out) {
    rx_html(out, "</tbody></table></div>\n");
}

void rx_html_word(rx_text *out, const char *text) {
    rx_html(out, "<td>%s</td>", text);
}

void rx_html_number(rx_text *out, const char *text, const char *below) {
    rx_html(out, *below ? "<td class=\"n\">%s<small>%s</small></td>" : "<td class=\"n\">%s%s</td>",
            text, below);
}
