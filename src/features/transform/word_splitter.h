/* Finds the words of a text, in lower case. A word is a run of letters and digits with their marks,
 * or a pair of neighbouring characters in a script that is written without spaces. */
#ifndef RX_FEATURES_TRANSFORM_WORD_SPLITTER_H
#define RX_FEATURES_TRANSFORM_WORD_SPLITTER_H

#include "base/text.h"

typedef struct {
    const char *at; /* the rest of the text */
    char *word;     /* the latest word, without a NUL; it needs twice the room of the text */
    size_t length;
    bool as_format_1;    /* as in saved models of format 1: any run of rx_is_alphanumeric() */
    bool needs_format_2; /* format 1 would miss some word so far, in one of its spellings */
} rx_word_splitter;

/* False at the end of the text. */
bool rx_next_word(rx_word_splitter *splitter);

#endif
