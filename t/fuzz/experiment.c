/* libFuzzer target: an experiment's text, then overrides, each after a NUL. What is accepted must
 * be written back as a file that is accepted too. */
#include "config/experiment.h"

#include "config/document.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

typedef struct {
    const uint8_t *bytes;
    size_t length;
} input;

static rx_status read_text(rx_arena *arena, const char *text, const char *const *overrides,
                           size_t count, rx_experiment **experiment, rx_error *error) {
    static const char path[] = "fuzz.yaml";
    rx_yaml *document;
    RX_TRY(rx_yaml_parse(arena, path, text, strlen(text), rx_experiment_limits, &document, error));
    return rx_experiment_of_document(arena, path, document, overrides, count, experiment, error);
}

static rx_status exercise(rx_arena *arena, void *context, rx_error *error) {
    const input *given = context;
    char *text = rx_alloc(arena, given->length + 1, 1);
    memcpy(text, given->bytes, given->length);
    const char **overrides = NULL;
    size_t count = 0;
    for (size_t at = 0; at < given->length; at++)
        if (!text[at])
            *RX_PUSH(arena, overrides, count) = text + at + 1;

    rx_experiment *experiment;
    RX_TRY(read_text(arena, text, overrides, count, &experiment, error));
    const char *written = rx_experiment_yaml(arena, experiment, "report");
    /* Overrides may hold bytes that are no UTF-8, which no file can. */
    if (count == 0 && read_text(arena, written, NULL, 0, &experiment, error) != RX_OK) {
        fprintf(stderr, "%s\n%s\n", written, error->message);
        abort();
    }
    return RX_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    rx_error error;
    rx_guarded(exercise, &(input){bytes, length}, NULL, &error);
    return 0;
}
