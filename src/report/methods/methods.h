/* The methods text of a report: what this run did, in sentences that an author can paste. */
#ifndef RX_REPORT_METHODS_METHODS_H
#define RX_REPORT_METHODS_METHODS_H

#include "run/results.h"

typedef struct {
    const char **sentences;
    size_t count;
} rx_paragraph;

/* Plain text, which holds users' names as they are. */
typedef struct {
    rx_paragraph *paragraphs;
    size_t paragraph_count;
    const rx_reference **references; /* those that are cited, in alphabetical order */
    size_t reference_count;
} rx_methods;

rx_methods rx_make_methods(rx_arena *arena, const rx_results *results);

/* The text of methods.md. */
const char *rx_methods_markdown(rx_arena *arena, const rx_methods *methods);

#endif
