#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int holds, pending_signal;

static void end_if_free(void) {
    int number = pending_signal;
    if (number && !holds) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void note_signal(int number) {
    if (atomic_exchange(&pending_signal, number))
        holds = 0; /* the user insists */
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
