/* The command line, parsed into a command with its arguments and options. */
#ifndef RX_CLI_OPTIONS_H
#define RX_CLI_OPTIONS_H

#include "api/predict.h"

typedef struct rx_call rx_call;

/* A command may print errors itself and go on; it then leaves `error` empty. */
typedef rx_status (*rx_command)(rx_arena *arena, const rx_call *call, rx_error *error);

struct rx_call {
    rx_command command;
    char **arguments;
    size_t argument_count;

    const char *output, *target;
    const char **overrides;
    size_t override_count;
    size_t threads, shard, shards; /* 0: not given */
    rx_predict_options predict;
    bool check, resume, quiet;
};

rx_status rx_call_parse(rx_arena *arena, int argc, char **argv, rx_call *call, rx_error *error);

#endif
