/* Joins and resolves paths, reads and writes whole files, and makes and removes folders. */
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *rx_path_join(rx_arena *arena, const char *folder, const char *path) {
    if (path[0] == '/' || !*folder || strcmp(folder, ".") == 0)
        return rx_strdup(arena, path);
    return rx_format(arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", path);
}

char *rx_path_folder(rx_arena *arena, const char *path) {
    return rx_strdup(arena, dirname(rx_strdup(arena, path)));
}

char *rx_path_name(rx_arena *arena, const char *path) {
    return rx_strdup(arena, basename(rx_strdup(arena, path)));
}

char *rx_path_resolve(rx_arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return rx_strdup(arena, resolved);
    char *folder = rx_path_folder(arena, path), *name = rx_path_name(arena, path);
    if (strcmp(folder, path) == 0 || strlen(path) >= PATH_MAX)
        return rx_strdup(arena, path);
    folder = rx_path_resolve(arena, folder);
    if (strcmp(name, "..") == 0)
        return rx_path_folder(arena, folder);
    return strcmp(name, ".") == 0 ? folder : rx_path_join(arena, folder, name);
}

char *rx_path_relative(rx_arena *arena, const char *folder, const char *path) {
    const char *from = rx_path_join(arena, rx_path_resolve(arena, folder), "");
    const char *to = rx_path_resolve(arena, path);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    rx_text way = rx_text_new(arena);
    for (const char *at = from + shared; *at; at++)
        rx_text_put(&way, *at == '/' ? "../" : "");
    rx_text_put(&way, to + shared);
    return way.chars;
}

char *rx_safe_name(rx_arena *arena, const char *name) {
    enum { LONGEST = 100 };
    rx_text safe = rx_text_new(arena);
    while (*name) {
        const char *character = name;
        uint32_t code = rx_next_character(&name);
        size_t size = (size_t)(name - character);
        if (safe.length + size > LONGEST)
            break;
        if (rx_is_alphanumeric(code) || (safe.length && (code == '-' || code == '.')))
            rx_text_append(&safe, character, size);
        else
            rx_text_put(&safe, "_");
    }
    rx_text_put(&safe, safe.length ? "" : "_");
    return safe.chars;
}

static void close_file(void *file) {
    fclose(file);
}

rx_status rx_read_file(rx_arena *arena, const char *path, size_t limit, rx_text *contents,
                       rx_error *error) {
    rx_place place = {.file = path};
    *contents = rx_text_new(arena);
    rx_arena *scratch = rx_arena_new(arena);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return RX_INVALID_AT(error, place, "cannot open it: %s", strerror(errno));
    rx_own(scratch, file, close_file);
    char piece[1 << 15];
    for (size_t got; contents->length <= limit && (got = fread(piece, 1, sizeof piece, file));)
        rx_text_append(contents, piece, got);
    int reason = ferror(file) ? errno : 0;
    rx_arena_free(scratch);
    if (reason)
        return RX_INVALID_AT(error, place, "cannot read it: %s", strerror(reason));
    if (contents->length > limit)
        return RX_INVALID_AT(error, place, "it is larger than the limit of %g MiB",
                             (double)limit / (1 << 20));
    return RX_OK;
}

rx_status rx_write_file(const char *path, const void *bytes, size_t length, rx_error *error) {
    FILE *file = fopen(path, "wbe");
    bool written = file && fwrite(bytes, 1, length, file) == length;
    int reason = errno;
    if (file && fclose(file) != 0 && written) {
        written = false;
        reason = errno;
    }
    return written ? RX_OK : RX_FAIL(error, "%s: cannot write it: %s", path, strerror(reason));
}

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

/* /var/tmp comes before /tmp, which is often small or in memory. */
int rx_open_nameless(rx_arena *arena, const char **folder) {
    const char *folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp"};
    for (size_t i = 0; i < RX_COUNT(folders); i++) {
        if (!folders[i] || !*folders[i])
            continue;
        char *path = rx_format(arena, "%s/runexp-XXXXXX", folders[i]);
        int *descriptor = RX_NEW(arena, int, 1);
        if ((*descriptor = mkstemp(path)) < 0)
            continue;
        unlink(path);
        fcntl(*descriptor, F_SETFD, FD_CLOEXEC);
        rx_own(arena, descriptor, close_descriptor);
        *folder = folders[i];
        return *descriptor;
    }
    return -1;
}

bool rx_write_all(int descriptor, const char *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t count = write(descriptor, bytes + done, length - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

rx_status rx_make_folder(rx_arena *arena, const char *path, rx_error *error) {
    struct stat found;
    if (stat(path, &found) != 0 && errno == ENOENT) {
        const char *parent = rx_path_folder(arena, path);
        if (strcmp(parent, path) != 0)
            RX_TRY(rx_make_folder(arena, parent, error));
    }
    int reason = mkdir(path, 0777) == 0 ? 0 : errno;
    if (!reason || (stat(path, &found) == 0 && S_ISDIR(found.st_mode)))
        return RX_OK;
    return RX_FAIL(error, "%s: cannot make the folder: %s", path, strerror(reason));
}

static int remove_entry(const char *path, const struct stat *found, int kind, struct FTW *walk) {
    (void)found, (void)kind, (void)walk;
    remove(path);
    return 0;
}

bool rx_remove_tree(const char *path) {
    struct stat found;
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return lstat(path, &found) != 0;
}
