/* Remembers each data file's stamp and checksum from the first time that it was read. */
#include "api/input_watch.h"

#include "base/dictionary.h"
#include "base/system/file_tree.h"

#include <string.h>

typedef struct {
    uint64_t stamp, checksum;
} file_version;

struct rx_input_watch {
    rx_arena *arena;
    rx_dictionary *paths;
    file_version *versions; /* by the path's number */
    size_t count;
};

rx_input_watch *rx_input_watch_new(rx_arena *arena) {
    rx_input_watch *watch = RX_NEW(arena, rx_input_watch, 1);
    *watch = (rx_input_watch){.arena = arena, .paths = rx_dictionary_new(arena)};
    return watch;
}

/* Either sign of no change is enough. A file that was saved again as it was keeps its checksum, and
 * one that a sweep reads in several ways, such as sheet by sheet, keeps its stamp. */
static bool is_as_first_seen(rx_input_watch *watch, const char *path, file_version now) {
    size_t number = rx_dictionary_add(watch->paths, path, strlen(path));
    if (number == watch->count)
        *RX_PUSH(watch->arena, watch->versions, watch->count) = now;
    file_version first = watch->versions[number];
    return now.checksum == first.checksum || (now.stamp && now.stamp == first.stamp);
}

rx_status rx_plan_watched(rx_arena *arena, rx_input_watch *watch, rx_experiment *experiment,
                          rx_plan *plan, rx_error *error) {
    const char *paths[] = {experiment->data.path.text, experiment->data.test_path.text};
    uint64_t stamps[RX_COUNT(paths)];
    for (size_t i = 0; i < RX_COUNT(paths); i++)
        stamps[i] = paths[i] ? rx_file_stamp(paths[i]) : 0;
    RX_TRY(rx_plan_make(arena, experiment, plan, error));
    for (size_t i = 0; i < RX_COUNT(paths) && i < plan->dataset->source_count; i++) {
        const rx_source *source = &plan->dataset->sources[i];
        if (rx_file_stamp(source->path) != stamps[i] ||
            !is_as_first_seen(watch, source->path, (file_version){stamps[i], source->checksum}))
            return RX_INVALID_AT(error, (rx_place){.file = source->path},
                                 "this file changed during the run, and the report would mix two "
                                 "data sets; run again once nothing writes to it");
    }
    return RX_OK;
}
