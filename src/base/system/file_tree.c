#include "base/system/file_tree.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void close_walk(void *walk) {
    fts_close(walk);
}

static rx_status walk_failed(const char *path, int reason, rx_error *error) {
    return RX_FAIL(error, "%s: %s", path, strerror(reason));
}

rx_status rx_tree_walk(rx_arena *scratch, const char *folder, rx_tree_visitor visit, void *context,
                       rx_error *error) {
    rx_arena *arena = rx_arena_new(scratch);
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = rx_own(arena, fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, by_name), close_walk);
    for (const FTSENT *at; errno = 0, (at = fts_read(walk));) {
        int kind = at->fts_info;
        if (kind == FTS_NS && at->fts_errno == ENOENT)
            continue;
        if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
            return walk_failed(at->fts_path, at->fts_errno, error);
        if (at->fts_level == FTS_ROOTLEVEL)
            continue;
        if (kind == FTS_D && at->fts_dev != at->fts_parent->fts_dev)
            return walk_failed(at->fts_path, EXDEV, error);
        const char *relative = at->fts_path + strlen(folder);
        rx_tree_entry entry = {RX_TREE_FILE, at->fts_path, relative + strspn(relative, "/"),
                               at->fts_statp};
        if (kind == FTS_D || kind == FTS_DP)
            entry.step = kind == FTS_D ? RX_TREE_ENTER : RX_TREE_LEAVE;
        if (!visit(context, &entry))
            return walk_failed(at->fts_path, errno, error);
    }
    if (errno != 0)
        return walk_failed(folder, errno, error);
    rx_arena_free(arena);
    return RX_OK;
}

static bool copy_bytes(const char *from, const char *to, const struct stat *status) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status->st_mode & 0777);
    ssize_t sent = target < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(target, source, NULL, (size_t)1 << 30);
    int reason = errno;
    close(source);
    if (target >= 0) {
        futimens(target, (struct timespec[]){status->st_atim, status->st_mtim});
        if (close(target) != 0)
            return false;
    }
    errno = reason;
    return sent == 0;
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
