/* How a model type or an analysis describes itself in the methods text of a report. */
#ifndef RX_BASE_DESCRIPTION_H
#define RX_BASE_DESCRIPTION_H

typedef struct {
    const char *label; /* as it is cited: "Holm 1979" */
    const char *entry; /* as the list of references gives it */
} rx_reference;

typedef struct {
    const char *text; /* plain text, without a final full stop; NULL if there is none */
    const rx_reference *reference; /* cited after the text; may be NULL */
} rx_description;

#endif
