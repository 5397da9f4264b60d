/* Splits the distinct texts of a column into words and counts them, once for all folds. */
#include "features/transform/words.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Moves `*text` past the next word and writes that to `word`. Returns its length: 0 at the end. */
static size_t next_word(const char **text, const char *end, char *word) {
    size_t length = 0;
    while (*text < end) {
        uint32_t code = 0;
        size_t size = rx_utf8_decode(*text, (size_t)(end - *text), &code);
        *text += size ? size : 1;
        if (size && rx_is_alphanumeric(code))
            length += rx_utf8_encode(rx_lower(code), word + length);
        else if (length)
            break;
    }
    return length;
}

/* Counts the words of each text. Words are numbered in order of first appearance. */
static void fill_bags(rx_arena *arena, rx_arena *scratch, const rx_column *column,
                      rx_dictionary *seen, rx_bags *bags) {
    size_t count = 0, *after_latest = NULL; /* for each word, its latest item plus 1 */
    char *word = NULL;
    for (size_t k = 0; k < column->level_count; k++) {
        const char *text = column->levels[k], *end = text + strlen(text);
        /* Lower case can be longer than upper case. */
        word = rx_grow(scratch, word, 2 * (size_t)(end - text) + 4, 1);
        for (size_t length; (length = next_word(&text, end, word)) > 0;) {
            size_t number = rx_dictionary_add(seen, word, length);
            after_latest = rx_grow(scratch, after_latest, number + 1, sizeof *after_latest);
            if (after_latest[number] <= bags->starts[k]) {
                RX_PUSH(arena, bags->items, count)->word = (uint32_t)number;
                after_latest[number] = count;
            }
            bags->items[after_latest[number] - 1].count++;
        }
        bags->starts[k + 1] = count;
    }
}

static int by_bytes(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static int by_word(const void *left, const void *right) {
    uint32_t a = ((const rx_word_count *)left)->word, b = ((const rx_word_count *)right)->word;
    return (a > b) - (a < b);
}

const rx_bags *rx_bags_make(rx_arena *arena, const rx_column *column) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_dictionary *seen = rx_dictionary_new(arena);
    rx_bags *bags = RX_NEW(arena, rx_bags, 1);
    bags->starts = RX_NEW(arena, size_t, column->level_count + 1);
    bags->items = rx_grow(arena, NULL, 1, sizeof *bags->items);
    fill_bags(arena, scratch, column, seen, bags);

    bags->word_count = rx_dictionary_count(seen);
    bags->words = RX_NEW(arena, const char *, bags->word_count);
    for (size_t w = 0; w < bags->word_count; w++)
        bags->words[w] = rx_dictionary_word(seen, w);
    qsort(bags->words, bags->word_count, sizeof *bags->words, by_bytes);
    uint32_t *ranks = RX_NEW(scratch, uint32_t, bags->word_count);
    for (size_t w = 0; w < bags->word_count; w++)
        ranks[rx_dictionary_find(seen, bags->words[w], strlen(bags->words[w]))] = (uint32_t)w;

    for (size_t k = 0; k < column->level_count; k++) {
        for (size_t i = bags->starts[k]; i < bags->starts[k + 1]; i++)
            bags->items[i].word = ranks[bags->items[i].word];
        qsort(bags->items + bags->starts[k], bags->starts[k + 1] - bags->starts[k],
              sizeof *bags->items, by_word);
    }
    rx_arena_free(scratch);
    return bags;
}
