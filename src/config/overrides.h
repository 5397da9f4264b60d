/* `--set data.KEY=VALUE` for the commands that have no experiment file. */
#ifndef RX_CONFIG_OVERRIDES_H
#define RX_CONFIG_OVERRIDES_H

#include "base/arena.h"
#include "data/options.h"

/* Changes the options that the overrides name. Only keys about reading a file are allowed. */
rx_status rx_read_options_override(rx_arena *arena, const char *const *overrides, size_t count,
                                   rx_read_options *options, rx_error *error);

#endif
