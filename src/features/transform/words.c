/* Splits the distinct texts of a column into words and counts them, once for all folds. */
#include "features/transform/words.h"

#include "features/transform/word_splitter.h"

#include <stdlib.h>
#include <string.h>

/* Counts the words of each text. Words are numbered in order of first appearance. */
static void fill_bags(rx_arena *arena, rx_arena *scratch, const rx_column *column, bool as_format_1,
                      rx_dictionary *seen, rx_bags *bags) {
    size_t count = 0, *after_latest = NULL; /* for each word, its latest item plus 1 */
    rx_word_splitter splitter = {.as_format_1 = as_format_1};
    for (size_t k = 0; k < column->level_count; k++) {
        splitter.at = column->levels[k];
        /* Lower case can be longer than upper case. */
        splitter.word = rx_grow(scratch, splitter.word, 2 * strlen(splitter.at) + 4, 1);
        while (rx_next_word(&splitter)) {
            size_t number = rx_dictionary_add(seen, splitter.word, splitter.length);
            after_latest = rx_grow(scratch, after_latest, number + 1, sizeof *after_latest);
            if (after_latest[number] <= bags->starts[k]) {
                RX_PUSH(arena, bags->items, count)->word = (uint32_t)number;
                after_latest[number] = count;
            }
            bags->items[after_latest[number] - 1].count++;
        }
        bags->starts[k + 1] = count;
    }
    bags->needs_format_2 = splitter.needs_format_2;
}

static int by_bytes(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static int by_word(const void *left, const void *right) {
    uint32_t a = ((const rx_word_count *)left)->word, b = ((const rx_word_count *)right)->word;
    return (a > b) - (a < b);
}

const rx_bags *rx_bags_make(rx_arena *arena, const rx_column *column, bool as_format_1) {
    rx_arena *scratch = rx_arena_new(arena);
    rx_dictionary *seen = rx_dictionary_new(arena);
    rx_bags *bags = RX_NEW(arena, rx_bags, 1);
    bags->starts = RX_NEW(arena, size_t, column->level_count + 1);
    bags->items = rx_grow(arena, NULL, 1, sizeof *bags->items);
    fill_bags(arena, scratch, column, as_format_1, seen, bags);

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
