/* Lets an input be read twice, even if it is a pipe. */
#ifndef RX_API_REREADABLE_H
#define RX_API_REREADABLE_H

#include "base/arena.h"

/* Leaves a regular file as it is. Anything else, "-" included, is copied to a nameless temporary
 * file that becomes standard input, and `path` becomes "-". */
rx_status rx_make_rereadable(rx_arena *arena, const char **path, rx_error *error);
/* Call it between two readings. */
rx_status rx_rewind_input(const char *path, rx_error *error);

#endif
