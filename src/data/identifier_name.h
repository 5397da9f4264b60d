/* Recognises the names that people give to columns of identifiers and of personal names. */
#ifndef RX_DATA_IDENTIFIER_NAME_H
#define RX_DATA_IDENTIFIER_NAME_H

#include "base/arena.h"

/* True for `CustomerId`, `patient_id`, `RowNumber`, `subject` or `MRN`, and false for `paid`,
 * `valid` or `patient_age`. The name alone decides, so a caller should look at the cells too. */
bool rx_is_named_like_identifier(rx_arena *arena, const char *name);

/* True for `Surname`, `first_name`, `CustomerName` or `성명`, and false for `product_name` or a
 * bare `name`, which may be that of anything. */
bool rx_is_named_like_personal_name(rx_arena *arena, const char *name);

#endif
