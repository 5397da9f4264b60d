/* Calls fsync() on files and folders. */
#include "base/system/disk.h"

#include "base/system/file_tree.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool rx_force_to_disk(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno == EACCES;
    int reason = fsync(descriptor) == 0 ? 0 : errno;
    close(descriptor);
    errno = reason;
    return reason == 0 || reason == EINVAL || reason == ENOTSUP || reason == EBADF;
}

static bool is_new_file(const rx_tree_entry *entry) {
    return S_ISREG(entry->status->st_mode) && entry->status->st_nlink == 1;
}

/* If all writes are under way before the first wait, one commit of the journal serves them all. */
static bool start_writing(void *context, const rx_tree_entry *entry) {
    (void)context, (void)entry;
#ifdef SYNC_FILE_RANGE_WRITE
    int descriptor = is_new_file(entry) ? open(entry->path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
        close(descriptor);
    }
#endif
    return true;
}

static bool finish_writing(void *context, const rx_tree_entry *entry) {
    (void)context;
    return !(is_new_file(entry) || entry->step == RX_TREE_LEAVE) || rx_force_to_disk(entry->path);
}

rx_status rx_force_tree_to_disk(rx_arena *scratch, const char *folder, rx_error *error) {
    RX_TRY(rx_tree_walk(scratch, folder, start_writing, NULL, error));
    RX_TRY(rx_tree_walk(scratch, folder, finish_writing, NULL, error));
    return rx_force_to_disk(folder) ? RX_OK : RX_FAIL(error, "%s: %s", folder, strerror(errno));
}
