/* Lists and walks folders, gives files a second name, and locks them. Links are never followed. */
#ifndef RX_BASE_SYSTEM_FILE_TREE_H
#define RX_BASE_SYSTEM_FILE_TREE_H

#include "base/arena.h"

#include <sys/stat.h>

/* The names in a folder, sorted, without "." and "..". False, with errno set, on failure. */
bool rx_list_folder(rx_arena *arena, const char *folder, const char ***names, size_t *count);

/* Anything that is not a folder counts as a file. */
typedef enum { RX_TREE_FILE, RX_TREE_ENTER, RX_TREE_LEAVE } rx_tree_step;

typedef struct {
    rx_tree_step step;
    const char *path;
    const char *relative; /* to the folder being walked */
    const struct stat *status;
} rx_tree_entry;

/* False, with errno set, ends the walk with an error. */
typedef bool (*rx_tree_visitor)(void *context, const rx_tree_entry *entry);

/* Visits all that is below `folder`, in the order of the names. Another file system mounted
 * within it is an error. */
rx_status rx_tree_walk(rx_arena *scratch, const char *folder, rx_tree_visitor visit, void *context,
                       rx_error *error);

/* Makes `to` a hard link of `from`. Where none can be made it becomes a copy, which is written at
 * `spare` first so that it appears whole. False, with errno set, on failure. */
bool rx_file_share(const char *from, const char *to, const char *spare);

bool rx_path_exists(const char *path);

/* A number that changes when the file is written or replaced, or 0 if it is no regular file. This
 * alone follows links. */
uint64_t rx_file_stamp(const char *path);

/* Locks an open file until it is closed. errno is EWOULDBLOCK if someone else holds the lock. */
bool rx_try_lock(int descriptor);

#endif
