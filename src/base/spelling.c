/* Composes, trims and narrows text with utf8proc. ASCII never reaches the library. */
#include "base/spelling.h"

#include "base/text.h"

#include <string.h>
#include <utf8proc.h>

enum { MOST_PARTS = 4 }; /* of a character's canonical or width decomposition */

static bool is_ascii(const char *text) {
    unsigned bits = 0;
    for (; *text; text++)
        bits |= (unsigned char)*text;
    return bits < 0x80;
}

/* The zero-width space, the word joiner and the byte order mark show nothing, like a space. */
static bool is_space(int32_t code) {
    if (code < 0x80)
        return code == ' ' || code == '\t';
    return code == 0x200B || code == 0x2060 || code == 0xFEFF ||
           utf8proc_category(code) == UTF8PROC_CATEGORY_ZS;
}

static int32_t narrow_in_number(int32_t code) {
    enum { MINUS = 0x2212 };
    return code == MINUS ? '-' : (int32_t)rx_narrow((uint32_t)code);
}

/* Whether the codes are a number, a date or a time with a full-width digit. Others keep their
 * punctuation, which a time format may spell out. */
static bool is_wide_numeral(const int32_t *codes, utf8proc_ssize_t count) {
    bool has_digit = false;
    for (utf8proc_ssize_t i = 0; i < count; i++) {
        int32_t code = narrow_in_number(codes[i]);
        if (code >= 0x80 || !strchr("0123456789+-.,/: ", code))
            return false;
        has_digit |= code != codes[i] && code >= '0' && code <= '9';
    }
    return has_digit;
}

const char *rx_standard_spelling(rx_arena *arena, const char *text) {
    if (is_ascii(text))
        return text;
    const utf8proc_option_t nfc = UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    size_t room = 2 * strlen(text); /* a character has at most two parts for each byte */
    int32_t *block = RX_NEW(arena, int32_t, room + 1), *codes = block;
    utf8proc_ssize_t count =
        utf8proc_decompose((const utf8proc_uint8_t *)text, 0, codes, (utf8proc_ssize_t)room, nfc);
    if (count >= 0) { /* invalid UTF-8 stays as it is */
        for (; count && is_space(*codes); count--)
            codes++;
        while (count && is_space(codes[count - 1]))
            count--;
        if (is_wide_numeral(codes, count))
            for (utf8proc_ssize_t i = 0; i < count; i++)
                codes[i] = narrow_in_number(codes[i]);
        /* This composes the codes, and writes their UTF-8 over them. */
        if (utf8proc_reencode(codes, count, nfc) >= 0 && strcmp((char *)codes, text) != 0)
            text = rx_strdup(arena, (char *)codes);
    }
    rx_release(block);
    return text;
}

bool rx_is_composed(uint32_t code) {
    int32_t parts[MOST_PARTS];
    return code >= 0x80 &&
           utf8proc_decompose_char((int32_t)code, parts, MOST_PARTS, UTF8PROC_DECOMPOSE, NULL) > 1;
}

bool rx_has_composed(const char *text) {
    while (*text)
        if (rx_is_composed(rx_next_character(&text)))
            return true;
    return false;
}

bool rx_is_own_outline(const char *label) {
    return is_ascii(label) && !strpbrk(label, " \t.");
}

char *rx_label_outline(rx_arena *arena, const char *label, bool minds_case) {
    enum { IDEOGRAPHIC_PERIOD = 0x3002 };
    /* Decomposing at most triples the bytes. */
    char *outline = RX_NEW(arena, char, (is_ascii(label) ? 1 : 3) * strlen(label) + 1);
    char *end = outline, *period = NULL;
    while (*label) {
        int32_t code = (int32_t)rx_next_character(&label), parts[MOST_PARTS] = {code};
        bool is_of_other_width = code >= 0xFF00 && code <= 0xFFEF;
        utf8proc_option_t options = is_of_other_width ? UTF8PROC_COMPAT : 0;
        utf8proc_ssize_t count = code < 0x80
                                     ? 1
                                     : utf8proc_decompose_char(code, parts, MOST_PARTS,
                                                               options | UTF8PROC_DECOMPOSE, NULL);
        for (utf8proc_ssize_t i = 0; i < count && i < MOST_PARTS; i++) {
            if (is_space(parts[i]))
                continue;
            period = parts[i] == '.' || parts[i] == IDEOGRAPHIC_PERIOD ? end : NULL;
            uint32_t part = (uint32_t)parts[i];
            end += rx_utf8_encode(minds_case ? part : rx_lower(part), end);
        }
    }
    if (period)
        *period = '\0';
    return outline;
}
