/* The UTF-8 half of text.h. */
#include "base/text.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

static locale_t unicode_tables;

static void open_tables(void) {
    unicode_tables = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static locale_t tables(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_tables);
    if (!unicode_tables)
        rx_out_of_memory();
    return unicode_tables;
}

size_t rx_utf8_decode(const char *text, size_t length, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (!length)
        return 0;
    uint32_t value = (unsigned char)text[0];
    size_t size = value < 0x80 ? 1 : value < 0xC0 ? 0 : value < 0xE0 ? 2 : value < 0xF0 ? 3 : 4;
    if (!size || size > length || value > 0xF4)
        return 0;
    if (size > 1)
        value &= 0x7FU >> size;
    for (size_t i = 1; i < size; i++) {
        if (((unsigned char)text[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | ((unsigned char)text[i] & 0x3FU);
    }
    if (value < least[size] || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000))
        return 0;
    *code = value;
    return size;
}

size_t rx_utf8_encode(uint32_t code, char *out) {
    static const uint32_t lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3F));
    out[0] = (char)(lead[size] | code);
    return size;
}

uint32_t rx_lower(uint32_t code) {
    if (code < 0x80)
        return code - 'A' < 26 ? code + ('a' - 'A') : code;
    return towlower_l(code, tables());
}

bool rx_is_alphanumeric(uint32_t code) {
    if (code < 0x80)
        return code - '0' < 10 || rx_lower(code) - 'a' < 26;
    return iswalnum_l(code, tables());
}

/* An invalid byte reads as '?'. */
static uint32_t next_character(const char **text) {
    uint32_t code = '?';
    size_t size = rx_utf8_decode(*text, strnlen(*text, 4), &code);
    *text += size ? size : 1;
    return code;
}

size_t rx_display_width(const char *text) {
    size_t width = 0;
    locale_t before = uselocale(tables());
    while (*text) {
        int cells = wcwidth((wchar_t)next_character(&text));
        width += cells < 0 ? 1 : (size_t)cells;
    }
    uselocale(before);
    return width;
}

char *rx_fold_case(rx_arena *arena, const char *text) {
    text += strspn(text, " \t");
    char *folded = RX_NEW(arena, char, 2 * strlen(text) + 1), *end = folded;
    while (*text)
        end += rx_utf8_encode(rx_lower(next_character(&text)), end);
    while (end > folded && (end[-1] == ' ' || end[-1] == '\t'))
        *--end = '\0';
    return folded;
}

static bool is_control(uint32_t code) {
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders || code == 0xFFFE ||
           code == 0xFFFF;
}

void rx_make_printable(char *text) {
    for (const char *from = text; *from;) {
        uint32_t code = next_character(&from);
        text += rx_utf8_encode(is_control(code) ? ' ' : code, text);
    }
    *text = '\0';
}

char *rx_printable(rx_arena *arena, const char *text) {
    char *copy = rx_strdup(arena, text);
    rx_make_printable(copy);
    return copy;
}
