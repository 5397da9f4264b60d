/* Standard error: warnings and the progress bar. */
#ifndef RX_CLI_TERMINAL_H
#define RX_CLI_TERMINAL_H

#include "api/perform.h"

typedef struct {
    const char *source; /* named in warnings; may be NULL */
    double next_draw;   /* in seconds of the monotonic clock */
    bool bar_shown;
} rx_terminal;

/* The listener prints findings, and progress on a terminal. If `quiet`, it prints neither. */
rx_listener rx_terminal_listener(rx_terminal *terminal, const char *source, bool quiet);
/* Takes the progress bar off the screen. */
void rx_terminal_clear(rx_terminal *terminal);

/* For commands without an experiment file: where a remedy names a key, says how to set it. */
void rx_mention_set(rx_error *error);

#endif
