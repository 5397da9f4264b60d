/* Forces files to disk, so that they outlast a power cut. */
#ifndef RX_BASE_SYSTEM_DISK_H
#define RX_BASE_SYSTEM_DISK_H

#include "base/arena.h"

/* For a file, or the names in a folder. False, with errno set, if the disk reports a failure. What
 * cannot be read, or lies on a file system that forces nothing, is passed over. */
bool rx_force_to_disk(const char *path);

/* For a folder and all below it. A file that has a second name is taken to be on disk already. */
rx_status rx_force_tree_to_disk(rx_arena *scratch, const char *folder, rx_error *error);

#endif
