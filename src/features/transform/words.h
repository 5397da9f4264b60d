/* Text as bags of words. word_splitter.h says what a word is. */
#ifndef RX_FEATURES_TRANSFORM_WORDS_H
#define RX_FEATURES_TRANSFORM_WORDS_H

#include "base/dictionary.h"
#include "data/dataset.h"

typedef struct {
    uint32_t word, count;
} rx_word_count;

/* The bag of a column's k-th distinct text is items[starts[k] .. starts[k + 1]), by rising word. */
typedef struct {
    const char **words; /* sorted by bytes */
    size_t word_count;
    size_t *starts;
    rx_word_count *items;
    bool needs_format_2; /* a saved model of format 1 would find other words */
} rx_bags;

const rx_bags *rx_bags_make(rx_arena *arena, const rx_column *column, bool as_format_1);

#endif
