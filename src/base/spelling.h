/* Unicode has several ways to spell what a reader sees as one text. These functions pick one. */
#ifndef RX_BASE_SPELLING_H
#define RX_BASE_SPELLING_H

#include "base/arena.h"

/* The form in which names and cells are compared and shown: composed (NFC), without outer spaces of
 * any width, and in ASCII if it is a number in full-width digits. It is `text` itself if
 * nothing changes. */
const char *rx_standard_spelling(rx_arena *arena, const char *text);

/* Whether the character, or one in the text, can also be spelled in parts, as é or 한 can. */
bool rx_is_composed(uint32_t code);
bool rx_has_composed(const char *text);

/* ASCII for one of its full-width forms, which East Asian keyboards type; else the same code. */
static inline uint32_t rx_narrow(uint32_t code) {
    return code >= 0xFF01 && code <= 0xFF5E ? code - 0xFF01 + '!' : code;
}

/* A key that labels share if they differ only by width, by spaces or by a final period. */
char *rx_label_outline(rx_arena *arena, const char *label, bool minds_case);
/* A quick test that the outline has nothing to take away. */
bool rx_is_own_outline(const char *label);

#endif
