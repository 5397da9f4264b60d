/* Paths, folders and whole files. Errors name the path and the system's reason. */
#ifndef RX_BASE_FILES_H
#define RX_BASE_FILES_H

#include "base/text.h"

/* `path` itself if it is absolute. */
char *rx_path_join(rx_arena *arena, const char *folder, const char *path);
char *rx_path_folder(rx_arena *arena, const char *path);
char *rx_path_name(rx_arena *arena, const char *path);
/* Absolute, with links resolved as far as the path exists. */
char *rx_path_resolve(rx_arena *arena, const char *path);
/* The relative path from `folder` to `path`; neither needs to exist. */
char *rx_path_relative(rx_arena *arena, const char *folder, const char *path);
/* A user's name as one harmless path component of at most 100 bytes. Two names may share one. */
char *rx_safe_name(rx_arena *arena, const char *name);

/* A file that cannot be read, or is longer than `limit` bytes, is RX_INVALID. */
rx_status rx_read_file(rx_arena *arena, const char *path, size_t limit, rx_text *contents,
                       rx_error *error);
rx_status rx_write_file(const char *path, const void *bytes, size_t length, rx_error *error);
/* The descriptor of a temporary file without a name, which `arena` closes; `folder` is set to where
 * it lies. Returns -1 if neither TMPDIR nor the system's folders will do. */
int rx_open_nameless(rx_arena *arena, const char **folder);
/* False, with errno set, unless every byte was written. */
bool rx_write_all(int descriptor, const char *bytes, size_t length);
/* With its parents. */
rx_status rx_make_folder(rx_arena *arena, const char *path, rx_error *error);
/* Follows no links and allocates from no arena. False if something stayed. */
bool rx_remove_tree(const char *path);

#endif
