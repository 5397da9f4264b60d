/* Signal handlers that put off the end of the process while anyone holds interrupts. */
#include "base/system/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int holds, pending_signal;

static void end_if_free(void) {
    int number = pending_signal;
    if (number && !holds) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

/* A second signal ends the process at once. But timeout(1) signals both its child and the process
 * group, so a signal within a second or two of the first does not count as a second one. */
static void note_signal(int number) {
    static atomic_long first_second;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!pending_signal)
        first_second = now.tv_sec;
    else if (now.tv_sec - first_second > 1)
        holds = 0;
    pending_signal = number;
    end_if_free();
}

void rx_catch_interrupts(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < RX_COUNT(numbers); i++) {
        struct sigaction before, action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) /* nohup */
            sigaction(numbers[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
}

static void drop_hold(void *unused) {
    (void)unused;
    holds--;
    end_if_free();
}

void rx_hold_interrupts(rx_arena *arena) {
    holds++;
    rx_own(arena, arena, drop_hold);
}

bool rx_interrupted(void) {
    return pending_signal != 0;
}
