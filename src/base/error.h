/* Statuses, and messages of the form "FILE:LINE:COLUMN: what is wrong; how to mend it". */
#ifndef RX_BASE_ERROR_H
#define RX_BASE_ERROR_H

#include <runexp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RX_PRINTF(string, first) __attribute__((format(printf, string, first)))
#define RX_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RX_NONE SIZE_MAX

/* Arenas own every resource, so a failure needs no cleanup and simply returns. */
#define RX_TRY(call)                                                                               \
    do {                                                                                           \
        rx_status rx_tried = (call);                                                               \
        if (rx_tried != RX_OK)                                                                     \
            return rx_tried;                                                                       \
    } while (0)

/* Parts that are NULL or 0 are left out of a message. */
typedef struct {
    const char *file;
    size_t line, column;
} rx_place;

#define RX_NOWHERE ((rx_place){0})

/* Control characters and bytes that are no UTF-8 are replaced, so a message is safe to print. */
void rx_error_set(rx_error *error, rx_place place, const char *format, ...) RX_PRINTF(3, 4);

/* Macros, so that static analysis sees the status. */
#define RX_INVALID_AT(error, place, ...) (rx_error_set(error, place, __VA_ARGS__), RX_INVALID)
#define RX_FAIL(error, ...) (rx_error_set(error, RX_NOWHERE, __VA_ARGS__), RX_FAILED)

#endif
