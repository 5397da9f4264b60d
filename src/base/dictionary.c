/* A hash table that gives each distinct string a number. */
#include "base/dictionary.h"

#include "base/parallel.h"
#include "base/random.h"

#include <string.h>

enum { FIRST_SLOTS = 16, LARGEST_PAGE = 1 << 16 };

typedef struct {
    const char *text;
    uint32_t length, hash;
} word;

/* Open addressing, at most half full. A slot holds a word's number plus 1. */
struct rx_dictionary {
    rx_arena *arena;
    word *words;
    uint32_t *slots;
    size_t count, slot_count;
    char *page; /* words are packed into pages, to spare each a block of its own */
    size_t page_left, bytes;
};

rx_dictionary *rx_dictionary_new(rx_arena *arena) {
    rx_dictionary *dictionary = RX_NEW(arena, rx_dictionary, 1);
    dictionary->arena = arena;
    dictionary->slot_count = FIRST_SLOTS;
    dictionary->slots = RX_NEW(arena, uint32_t, FIRST_SLOTS);
    return dictionary;
}

static uint32_t *slot_of(const rx_dictionary *dictionary, word wanted) {
    for (size_t at = wanted.hash;; at++) {
        uint32_t *slot = &dictionary->slots[at & (dictionary->slot_count - 1)];
        if (!*slot)
            return slot;
        const word *there = &dictionary->words[*slot - 1];
        if (there->hash == wanted.hash && there->length == wanted.length &&
            (!wanted.length || memcmp(there->text, wanted.text, wanted.length) == 0))
            return slot;
    }
}

static word word_of(const char *text, size_t length) {
    return (word){text, (uint32_t)length, (uint32_t)rx_hash(text, length, 0)};
}

static void double_slots(rx_dictionary *dictionary) {
    uint32_t *slots = RX_NEW(dictionary->arena, uint32_t, 2 * dictionary->slot_count);
    rx_release(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count *= 2;
    for (size_t i = 0; i < dictionary->count; i++)
        *slot_of(dictionary, dictionary->words[i]) = (uint32_t)i + 1;
}

static const char *keep(rx_dictionary *dictionary, const char *text, size_t length) {
    if (length >= dictionary->page_left) {
        size_t size = length + 1 + rx_min(dictionary->bytes + 32, LARGEST_PAGE);
        dictionary->page = RX_NEW(dictionary->arena, char, size);
        dictionary->page_left = size;
    }
    char *copy = dictionary->page;
    if (length)
        memcpy(copy, text, length);
    dictionary->page += length + 1;
    dictionary->page_left -= length + 1;
    dictionary->bytes += length + 1;
    return copy;
}

size_t rx_dictionary_add(rx_dictionary *dictionary, const char *text, size_t length) {
    word wanted = word_of(text, length);
    uint32_t *slot = slot_of(dictionary, wanted);
    if (*slot)
        return *slot - 1;
    wanted.text = keep(dictionary, text, length);
    *RX_PUSH(dictionary->arena, dictionary->words, dictionary->count) = wanted;
    *slot = (uint32_t)dictionary->count;
    if (2 * dictionary->count > dictionary->slot_count)
        double_slots(dictionary);
    return dictionary->count - 1;
}

size_t rx_dictionary_find(const rx_dictionary *dictionary, const char *text, size_t length) {
    uint32_t slot = *slot_of(dictionary, word_of(text, length));
    return slot ? slot - 1 : RX_NONE;
}

size_t rx_dictionary_count(const rx_dictionary *dictionary) {
    return dictionary->count;
}

const char *rx_dictionary_word(const rx_dictionary *dictionary, size_t number) {
    return dictionary->words[number].text;
}
