/* The program and its commands. */
#ifndef RX_CLI_COMMANDS_H
#define RX_CLI_COMMANDS_H

#include "cli/options.h"

/* Gives the exit code. */
int rx_cli_main(int argc, char **argv);

rx_status rx_command_run(rx_arena *arena, const rx_call *call, rx_error *error);
rx_status rx_command_init(rx_arena *arena, const rx_call *call, rx_error *error);
rx_status rx_command_predict(rx_arena *arena, const rx_call *call, rx_error *error);
rx_status rx_command_schema(rx_arena *arena, const rx_call *call, rx_error *error);
rx_status rx_command_version(rx_arena *arena, const rx_call *call, rx_error *error);

#endif
