/* Strings that live in an arena, and UTF-8. */
#ifndef RX_BASE_TEXT_H
#define RX_BASE_TEXT_H

#include "base/arena.h"
#include "base/format.h"

#include <stdarg.h>

char *rx_format(rx_arena *arena, const char *format, ...) RX_PRINTF(2, 3);
char *rx_vformat(rx_arena *arena, const char *format, va_list arguments) RX_PRINTF(2, 0);
char *rx_strndup(rx_arena *arena, const char *text, size_t length);
char *rx_strdup(rx_arena *arena, const char *text);

/* A growing string: start from rx_text_new(). `chars` always ends in a NUL. */
typedef struct {
    rx_arena *arena;
    char *chars;
    size_t length, room;
} rx_text;

rx_text rx_text_new(rx_arena *arena);
void rx_text_append(rx_text *text, const char *chars, size_t length);
void rx_text_put(rx_text *text, const char *string);
void rx_text_printf(rx_text *text, const char *format, ...) RX_PRINTF(2, 3);
void rx_text_vprintf(rx_text *text, const char *format, va_list arguments) RX_PRINTF(2, 0);
/* Adds an item to a list: `separator` goes before it, unless the text is still empty. */
void rx_text_item(rx_text *text, const char *separator, const char *format, ...) RX_PRINTF(3, 4);
void rx_text_clear(rx_text *text);

/* The length of the character at `text`, with its code point; 0 if it is no valid UTF-8. */
size_t rx_utf8_decode(const char *text, size_t length, uint32_t *code);
/* Moves past a character and returns it. An invalid byte reads as '?'. */
uint32_t rx_next_character(const char **text);
/* Writes up to four bytes. */
size_t rx_utf8_encode(uint32_t code, char *out);

/* By Unicode's tables, whatever the user's locale. */
uint32_t rx_lower(uint32_t code);
bool rx_is_alphanumeric(uint32_t code);
/* Terminal cells that a string takes. */
size_t rx_display_width(const char *text);

/* Lower case, without outer spaces and tabs. */
char *rx_lower_case(rx_arena *arena, const char *text);
/* The same of the standard spelling: the form in which loosely matched names are compared. */
char *rx_fold_case(rx_arena *arena, const char *text);

/* Replaces control characters by spaces and invalid bytes by '?', in place. */
void rx_make_printable(char *text);
char *rx_printable(rx_arena *arena, const char *text);

/* The candidate that `word` is most likely a misspelling of, or NULL. */
const char *rx_suggest(const char *word, const char *const *candidates, size_t count);

#endif
