/* Formats an error's message, with its place in front. */
#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void rx_error_set(rx_error *error, rx_place place, const char *format, ...) {
    char message[sizeof error->message]; /* an argument may be the old message */
    int used = 0;
    if (place.file && place.line && place.column)
        used = snprintf(message, sizeof message, "%.500s:%zu:%zu: ", place.file, place.line,
                        place.column);
    else if (place.file && place.line)
        used = snprintf(message, sizeof message, "%.500s:%zu: ", place.file, place.line);
    else if (place.file)
        used = snprintf(message, sizeof message, "%.500s: ", place.file);

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
    va_end(arguments);
    rx_make_printable(message);
    snprintf(error->message, sizeof error->message, "%s", message);
}
