#include "support_config.h"

#include "config/document.h"
#include "tap.h"

#include <string.h>

rx_status try_experiment(rx_arena *arena, const char *text, const char *overrides,
                         rx_experiment **experiment, rx_error *error) {
    static const char path[] = "e/x.yaml";
    const char **list = NULL;
    size_t count = 0;
    for (char *rest = overrides ? rx_strdup(arena, overrides) : NULL; rest;)
        *RX_PUSH(arena, list, count) = strsep(&rest, "\n");
    rx_yaml *document;
    RX_TRY(rx_yaml_parse(arena, path, text, strlen(text), rx_experiment_limits, &document, error));
    return rx_experiment_of_document(arena, path, document, list, count, experiment, error);
}

rx_experiment *experiment_of(rx_arena *arena, const char *text, const char *overrides) {
    rx_experiment *experiment = NULL;
    rx_error error;
    must(try_experiment(arena, text, overrides, &experiment, &error), &error);
    return experiment;
}

const char *refusal_of(rx_arena *arena, const char *text, const char *overrides) {
    rx_experiment *experiment;
    rx_error error;
    rx_status status = try_experiment(arena, text, overrides, &experiment, &error);
    return status == RX_INVALID ? rx_strdup(arena, error.message) : "accepted";
}
