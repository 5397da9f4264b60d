/* Loads small files from text, and writes out what came of them so that one string can be checked.
 */
#ifndef RX_TEST_DATA_SUPPORT_H
#define RX_TEST_DATA_SUPPORT_H

#include "base/text.h"
#include "data/stream.h"
#include "tap.h"

/* "a b c" as three names. */
rx_names names_of(rx_arena *arena, const char *words);
/* A map of one entry; a NULL key speaks of every column. */
rx_name_map map_of(rx_arena *arena, const char *key, const char *words);

typedef struct {
    rx_dataset *dataset;  /* NULL after an error */
    const char *summary;  /* the error, else as summarize() gives it */
    const char *findings; /* "code:column code:column" */
} loaded;

/* The target is "y" unless the options name one or the file is no CSV. */
loaded load_text(rx_arena *arena, const char *file_name, const char *contents,
                 rx_data_options options);
loaded load_options(rx_arena *arena, const rx_data_options *options);

/* The columns that hold cells, then the target: "x=1,2.5,_ c=a,b,_ y=no,yes,no". */
const char *summarize(rx_arena *arena, const rx_dataset *dataset);
void put_cell(rx_text *out, const rx_column *column, size_t row);
const char *join_words(rx_arena *arena, const char *const *words, size_t count);

/* `row` with its number for each %d and its parity for each %b, for the numbers 1 to `count`. */
const char *repeat_rows(rx_arena *arena, const char *row, int count);

#endif
