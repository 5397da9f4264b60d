/* Walks folders, links or copies files, and locks them. */
#include "base/system/file_tree.h"

#include "base/random.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_atim st_atimespec
#define st_ctim st_ctimespec
#define st_mtim st_mtimespec
#endif

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void close_folder(void *folder) {
    closedir(folder);
}

bool rx_list_folder(rx_arena *arena, const char *folder, const char ***names, size_t *count) {
    *names = NULL;
    *count = 0;
    rx_arena *scratch = rx_arena_new(arena);
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    rx_own(scratch, listing, close_folder);
    for (const struct dirent *entry; errno = 0, (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            *RX_PUSH(arena, *names, *count) = rx_strdup(arena, entry->d_name);
    int reason = errno;
    rx_arena_free(scratch);
    if (*count)
        qsort(*names, *count, sizeof **names, by_name);
    errno = reason;
    return reason == 0;
}

typedef struct {
    size_t root_length;
    dev_t device;
    rx_tree_visitor visit;
    void *context;
} tree_walk;

static rx_status walk_failed(const char *path, int reason, rx_error *error) {
    return RX_FAIL(error, "%s: %s", path, strerror(reason));
}

static rx_status walk_folder(rx_arena *scratch, const tree_walk *walk, const char *folder,
                             rx_error *error) {
    rx_arena *arena = rx_arena_new(scratch);
    const char **names;
    size_t count;
    if (!rx_list_folder(arena, folder, &names, &count))
        return walk_failed(folder, errno, error);
    for (size_t i = 0; i < count; i++) {
        const char *path = rx_format(arena, "%s/%s", folder, names[i]);
        struct stat status;
        if (lstat(path, &status) != 0) {
            if (errno == ENOENT)
                continue;
            return walk_failed(path, errno, error);
        }
        rx_tree_entry entry = {RX_TREE_FILE, path, path + walk->root_length + 1, &status};
        if (S_ISDIR(status.st_mode)) {
            if (status.st_dev != walk->device)
                return walk_failed(path, EXDEV, error);
            entry.step = RX_TREE_ENTER;
            if (!walk->visit(walk->context, &entry))
                return walk_failed(path, errno, error);
            RX_TRY(walk_folder(arena, walk, path, error));
            entry.step = RX_TREE_LEAVE;
        }
        if (!walk->visit(walk->context, &entry))
            return walk_failed(path, errno, error);
    }
    rx_arena_free(arena);
    return RX_OK;
}

rx_status rx_tree_walk(rx_arena *scratch, const char *folder, rx_tree_visitor visit, void *context,
                       rx_error *error) {
    struct stat status;
    if (lstat(folder, &status) != 0)
        return errno == ENOENT ? RX_OK : walk_failed(folder, errno, error);
    tree_walk walk = {strlen(folder), status.st_dev, visit, context};
    return S_ISDIR(status.st_mode) ? walk_folder(scratch, &walk, folder, error) : RX_OK;
}

static bool transfer(int source, int target) {
    char piece[1 << 15];
    ssize_t length;
    while ((length = read(source, piece, sizeof piece)) > 0)
        for (ssize_t done = 0, written; done < length; done += written)
            if ((written = write(target, piece + done, (size_t)(length - done))) < 0)
                return false;
    return length == 0;
}

static bool copy_bytes(const char *from, const char *to, const struct stat *status) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status->st_mode & 0777);
    bool copied = target >= 0 && transfer(source, target);
    int reason = errno;
    close(source);
    if (target >= 0) {
        futimens(target, (struct timespec[]){status->st_atim, status->st_mtim});
        if (close(target) != 0)
            return false;
    }
    errno = reason;
    return copied;
}

static bool copy_link(const char *from, const char *to) {
    char target[PATH_MAX + 1] = {0};
    return readlink(from, target, PATH_MAX) > 0 && symlink(target, to) == 0;
}

bool rx_file_share(const char *from, const char *to, const char *spare) {
    if (linkat(AT_FDCWD, from, AT_FDCWD, to, 0) == 0)
        return true;
    /* FAT has no hard links, and Linux refuses them for other users' files. */
    struct stat status;
    if (errno == EEXIST || errno == EXDEV || lstat(from, &status) != 0)
        return false;
    if (S_ISLNK(status.st_mode))
        return copy_link(from, to);
    if (!S_ISREG(status.st_mode))
        return false;
    unlink(spare);
    return copy_bytes(from, spare, &status) && rename(spare, to) == 0;
}

bool rx_path_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

uint64_t rx_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    return rx_hash(facts, sizeof facts, 0);
}

bool rx_try_lock(int descriptor) {
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0;
}
