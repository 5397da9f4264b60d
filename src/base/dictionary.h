/* Numbers distinct strings in the order in which they first come. For one writer at a time. */
#ifndef RX_BASE_DICTIONARY_H
#define RX_BASE_DICTIONARY_H

#include "base/arena.h"

typedef struct rx_dictionary rx_dictionary;

rx_dictionary *rx_dictionary_new(rx_arena *arena);
/* The string's number; a new string is copied. */
size_t rx_dictionary_add(rx_dictionary *dictionary, const char *text, size_t length);
/* RX_NONE if it is absent. */
size_t rx_dictionary_find(const rx_dictionary *dictionary, const char *text, size_t length);
size_t rx_dictionary_count(const rx_dictionary *dictionary);
const char *rx_dictionary_word(const rx_dictionary *dictionary, size_t number);

#endif
