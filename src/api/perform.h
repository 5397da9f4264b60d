/* Runs one experiment file or sweep, from its text to its published report. */
#ifndef RX_API_PERFORM_H
#define RX_API_PERFORM_H

#include "base/findings.h"

/* Each callback may be NULL. They are called one at a time, though from any thread. */
typedef struct {
    void *context;
    void (*finding)(void *context, const rx_finding *finding);
    void (*progress)(void *context, const char *stage, size_t done, size_t total);
} rx_listener;

typedef struct {
    const char *path;
    const char *const *overrides; /* KEY=VALUE */
    size_t override_count;
    const char *output;    /* NULL: reports/NAME */
    bool output_is_parent; /* the report goes to OUTPUT/NAME */
    bool check, resume;
    size_t shard, shards; /* from 1; 0 shards: all tasks, and the report */
    rx_listener listener;
} rx_request;

typedef struct {
    const char *folder;  /* the report's; NULL if none was written */
    const char *summary; /* the table and verdict, the plan, or what a shard did */
} rx_reply;

rx_status rx_perform(rx_arena *arena, const rx_request *request, rx_reply *reply, rx_error *error);

#endif
