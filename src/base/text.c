/* Growing strings, and suggestions for misspelt words. */
#include "base/text.h"

#include "base/parallel.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

rx_text rx_text_new(rx_arena *arena) {
    return (rx_text){.arena = arena, .chars = RX_NEW(arena, char, 1), .room = 1};
}

static void make_room(rx_text *text, size_t more) {
    if (text->length + more < text->room)
        return;
    size_t room = rx_max(2 * text->room, text->length + more + 1);
    text->chars = rx_grow(text->arena, text->chars, room, 1);
    text->room = room;
}

void rx_text_append(rx_text *text, const char *chars, size_t length) {
    make_room(text, length);
    if (length)
        memcpy(text->chars + text->length, chars, length);
    text->length += length;
    text->chars[text->length] = '\0';
}

void rx_text_put(rx_text *text, const char *string) {
    rx_text_append(text, string, strlen(string));
}

void rx_text_vprintf(rx_text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t room = text->room - text->length;
    int length = vsnprintf(text->chars + text->length, room, format, again);
    va_end(again);
    if (length < 0)
        rx_out_of_memory();
    if ((size_t)length >= room) {
        make_room(text, (size_t)length);
        vsnprintf(text->chars + text->length, (size_t)length + 1, format, arguments);
    }
    text->length += (size_t)length;
}

void rx_text_printf(rx_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rx_text_vprintf(text, format, arguments);
    va_end(arguments);
}

void rx_text_item(rx_text *text, const char *separator, const char *format, ...) {
    rx_text_put(text, text->length ? separator : "");
    va_list arguments;
    va_start(arguments, format);
    rx_text_vprintf(text, format, arguments);
    va_end(arguments);
}

void rx_text_clear(rx_text *text) {
    text->length = 0;
    text->chars[0] = '\0';
}

char *rx_vformat(rx_arena *arena, const char *format, va_list arguments) {
    enum { USUAL_LENGTH = 24 };
    rx_text text = {arena, RX_NEW(arena, char, USUAL_LENGTH), 0, USUAL_LENGTH};
    rx_text_vprintf(&text, format, arguments);
    return text.chars;
}

char *rx_format(rx_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = rx_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *rx_strndup(rx_arena *arena, const char *text, size_t length) {
    char *copy = RX_NEW(arena, char, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *rx_strdup(rx_arena *arena, const char *text) {
    return rx_strndup(arena, text, strlen(text));
}

enum { LONGEST_COMPARED = 63 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The Damerau-Levenshtein distance, in which a swap of neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > LONGEST_COMPARED || b_length > LONGEST_COMPARED)
        return RX_NONE;
    unsigned char cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            size_t least = i + j;
            if (i && j) {
                least = (size_t)cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
                least = rx_min(least, rx_min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = rx_min(least, (size_t)cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)least;
        }
    return cost[a_length][b_length];
}

const char *rx_suggest(const char *word, const char *const *candidates, size_t count) {
    size_t length = strlen(word), fewest = rx_max(1, length / 3) + 1;
    const char *nearest = NULL, *containing = NULL;
    for (size_t i = 0; i < count; i++) {
        size_t edits = edit_distance(word, candidates[i]);
        if (edits < fewest && edits < length) {
            fewest = edits;
            nearest = candidates[i];
        }
        if (!containing && rx_min(length, strlen(candidates[i])) >= 4 &&
            (strcasestr(candidates[i], word) || strcasestr(word, candidates[i])))
            containing = candidates[i];
    }
    return nearest ? nearest : containing;
}
