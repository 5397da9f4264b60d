/* Asks fontconfig which characters the installed fonts cover. */
#include "report/figures/gnuplot/fonts.h"

#include "base/system/child_process.h"

#include <stdlib.h>
#include <string.h>

enum { CODE_POINTS = 0x110000 };

/* fc-list prints each font's characters as hexadecimal ranges: "20-7e a0 a2-17f". */
static bool *ask_fontconfig(rx_arena *arena, double timeout) {
    rx_child *child = rx_child_new(arena);
    const char *const arguments[] = {"fc-list", "--format", "%{charset}\n", NULL};
    if (rx_child_start(child, "/", arguments, timeout) != 0)
        return NULL;
    while (child->pid)
        rx_children_listen(&child, 1);
    bool *covered = RX_NEW(arena, bool, CODE_POINTS);
    for (char *at = child->said.chars, *end; *at; at = end > at ? end : at + 1) {
        unsigned long first = strtoul(at, &end, 16), last = first;
        if (end > at && *end == '-')
            last = strtoul(end + 1, &end, 16);
        if (first <= last && last < CODE_POINTS)
            memset(covered + first, true, last - first + 1);
    }
    return covered['A'] && !child->timed_out ? covered : NULL;
}

/* Joiners, direction marks and variation selectors need no glyph. */
static bool is_invisible(uint32_t code) {
    return (code >= 0x200B && code <= 0x200F) || (code >= 0xFE00 && code <= 0xFE0F);
}

uint32_t rx_fonts_first_missing(rx_fonts *fonts, const char *text, double timeout) {
    while (*text) {
        uint32_t code = rx_next_character(&text);
        if (code < 0x80 || is_invisible(code))
            continue;
        if (!fonts->asked)
            fonts->covered = ask_fontconfig(fonts->arena, timeout);
        fonts->asked = true;
        if (fonts->covered && !fonts->covered[code])
            return code;
    }
    return 0;
}

const char *rx_font_package(uint32_t code) {
    static const struct {
        uint32_t first, last;
        const char *package;
    } scripts[] = {{0x1100, 0x11FF, "fonts-nanum"},
                   {0x3130, 0x318F, "fonts-nanum"},
                   {0xAC00, 0xD7FF, "fonts-nanum"},
                   {0x2E80, 0xFFEF, "fonts-noto-cjk"},
                   {0x1F000, 0x1FAFF, "fonts-noto-color-emoji"},
                   {0x20000, 0x3FFFF, "fonts-noto-cjk"}};
    for (size_t i = 0; i < RX_COUNT(scripts); i++)
        if (code >= scripts[i].first && code <= scripts[i].last)
            return scripts[i].package;
    return "fonts-noto-core";
}
