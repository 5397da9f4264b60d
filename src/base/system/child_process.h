/* Runs other programs and collects their output. Their arguments reach them unchanged. */
#ifndef RX_BASE_SYSTEM_CHILD_PROCESS_H
#define RX_BASE_SYSTEM_CHILD_PROCESS_H

#include "base/text.h"

#include <sys/types.h>

typedef struct {
    pid_t pid; /* 0: not running */
    int pipe;
    rx_text said; /* standard output and error */
    /* Its caller renews the deadline whenever it sees progress. */
    double deadline;
    bool overdue, timed_out;
} rx_child;

/* Freeing the arena kills what still runs. */
rx_child *rx_child_new(rx_arena *arena);
/* Looks for arguments[0] along PATH. Returns 0 or an errno. */
int rx_child_start(rx_child *child, const char *folder, const char *const *arguments,
                   double seconds);
void rx_child_allow(rx_child *child, double seconds);
/* Waits a moment for output. Children that have ended or are past their deadline are stopped, and
 * all of them after an interrupt. */
void rx_children_listen(rx_child *const *children, size_t count);

enum { RX_MOST_CHILDREN = 8 };

#endif
