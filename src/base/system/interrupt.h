/* Lets Ctrl-C wait until half-written files are cleared away. */
#ifndef RX_BASE_SYSTEM_INTERRUPT_H
#define RX_BASE_SYSTEM_INTERRUPT_H

#include "base/arena.h"

/* For a program's main(): from now on SIGINT, SIGTERM and SIGHUP heed rx_hold_interrupts(). */
void rx_catch_interrupts(void);

/* Until `arena` is freed those signals only make rx_interrupted() true. The process ends by the
 * signal once the last hold is gone, which is after what the arena took on later is destroyed.
 * A second signal ends it at once. */
void rx_hold_interrupts(rx_arena *arena);
bool rx_interrupted(void);

#endif
