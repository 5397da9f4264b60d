/* Keeps the user's own files apart from runexp's while one report replaces another.
 * `written` is what rx_record_read() gives. */
#ifndef RX_REPORT_PUBLISH_USER_FILES_H
#define RX_REPORT_PUBLISH_USER_FILES_H

#include "base/dictionary.h"

/* Renames each of the user's files whose name the report in `draft` needs: roc.png becomes
 * roc.yours.png. */
rx_status rx_make_way(rx_arena *scratch, const char *folder, const rx_dictionary *written,
                      const char *draft, rx_error *error);

/* Shares with `to` all that `from` holds, but for what is `written` (which may be NULL) or is there
 * already. `spare` is a free path on the same file system. */
rx_status rx_carry_over(rx_arena *scratch, const char *from, const rx_dictionary *written,
                        const char *to, const char *spare, rx_error *error);

/* Removes the written files but for the record that lists them, and those of their folders that
 * this leaves empty. */
rx_status rx_remove_written(rx_arena *scratch, const char *folder, const rx_dictionary *written,
                            rx_error *error);

/* Lifts the protection of read-only folders within one that is to go. */
rx_status rx_make_removable(rx_arena *scratch, const char *folder, rx_error *error);

#endif
