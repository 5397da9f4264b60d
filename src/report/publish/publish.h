/* Builds a report aside and moves it into place whole. */
#ifndef RX_REPORT_PUBLISH_PUBLISH_H
#define RX_REPORT_PUBLISH_PUBLISH_H

#include "base/arena.h"

/* Refuses a folder that holds files but is no report, or where none could be written. Creates
 * nothing, so it can be asked before any work is done. */
rx_status rx_publish_check(rx_arena *scratch, const char *destination, rx_error *error);

typedef struct rx_draft rx_draft;

/* Freeing the arena discards a draft that was not published. Interrupts are held until then. */
rx_status rx_draft_open(rx_arena *arena, const char *destination, rx_draft **draft,
                        rx_error *error);
const char *rx_draft_folder(const rx_draft *draft);
/* Files in the old report that runexp did not write are carried over. */
rx_status rx_draft_publish(rx_draft *draft, rx_error *error);

#endif
