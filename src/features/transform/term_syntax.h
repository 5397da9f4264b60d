/* The syntax of `terms`: factors joined by "*", each NAME, NAME^N, log(NAME) or log(NAME)^N.
 * A name may itself hold those symbols, so the columns that exist decide how a term reads. */
#ifndef RX_FEATURES_TRANSFORM_TERM_SYNTAX_H
#define RX_FEATURES_TRANSFORM_TERM_SYNTAX_H

#include "features/transform/products.h"

typedef struct {
    const rx_column *column;
    rx_basis_kind basis;
    size_t power;
} rx_written_factor;

typedef struct {
    rx_written_factor factors[RX_MOST_FACTORS];
    size_t count;
} rx_written_term;

/* Of several readings, takes the one whose earlier factors are longest. */
rx_status rx_term_parse(rx_arena *scratch, const rx_dataset *dataset, rx_name text,
                        rx_written_term *term, rx_error *error);

#endif
