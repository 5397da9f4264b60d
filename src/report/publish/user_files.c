/* Walks a report's folder to rename, carry over or spare the files that runexp did not write. */
#include "report/publish/user_files.h"

#include "base/system/file_tree.h"
#include "base/text.h"
#include "report/publish/run_record.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const rx_dictionary *written;
    const char *other; /* the second folder, where there is one */
    const char *spare;
    rx_text buffer;
} file_walk;

/* runexp writes no links, so one that stands under a listed name is the user's. */
static bool is_written(file_walk *walk, const rx_tree_entry *entry) {
    bool folder = entry->step != RX_TREE_FILE;
    if (!walk->written || !(folder || S_ISREG(entry->status->st_mode)))
        return false;
    rx_text_clear(&walk->buffer);
    rx_text_printf(&walk->buffer, "%s%s", entry->relative, folder ? "/" : "");
    return rx_dictionary_find(walk->written, walk->buffer.chars, walk->buffer.length) != RX_NONE;
}

static const char *counterpart(file_walk *walk, const rx_tree_entry *entry) {
    rx_text_clear(&walk->buffer);
    rx_text_printf(&walk->buffer, "%s/%s", walk->other, entry->relative);
    return walk->buffer.chars;
}

static const char *free_name(rx_arena *arena, const char *path) {
    const char *name = strrchr(path, '/') + 1, *dot = strrchr(name, '.');
    const char *ending = dot && dot > name ? dot : name + strlen(name);
    int stem = (int)(ending - path);
    const char *candidate = rx_format(arena, "%.*s.yours%s", stem, path, ending);
    for (size_t number = 2; rx_path_exists(candidate); number++)
        candidate = rx_format(arena, "%.*s.yours-%zu%s", stem, path, number, ending);
    return candidate;
}

static bool rename_if_in_the_way(void *context, const rx_tree_entry *entry) {
    file_walk *walk = context;
    struct stat needed;
    if (entry->step == RX_TREE_ENTER || is_written(walk, entry) ||
        lstat(counterpart(walk, entry), &needed) != 0)
        return true;
    if (entry->step == RX_TREE_LEAVE && S_ISDIR(needed.st_mode))
        return true;
    return rename(entry->path, free_name(walk->buffer.arena, entry->path)) == 0;
}

static bool carry(void *context, const rx_tree_entry *entry) {
    file_walk *walk = context;
    bool written = is_written(walk, entry);
    const char *target = counterpart(walk, entry);
    if (entry->step == RX_TREE_ENTER)
        return mkdir(target, (entry->status->st_mode & 07777) | S_IRWXU) == 0 || errno == EEXIST;
    if (entry->step == RX_TREE_LEAVE) {
        if (written)
            rmdir(target); /* It stays if it holds anything. */
        return true;
    }
    return written || rx_path_exists(target) || rx_file_share(entry->path, target, walk->spare) ||
           !rx_path_exists(entry->path);
}

static bool remove_if_written(void *context, const rx_tree_entry *entry) {
    if (entry->step == RX_TREE_ENTER || !is_written(context, entry) ||
        strcmp(entry->relative, RX_RECORD_FILE) == 0)
        return true;
    return remove(entry->path) == 0 || errno == ENOTEMPTY || errno == EEXIST;
}

static bool make_writable(void *context, const rx_tree_entry *entry) {
    (void)context;
    if (entry->step == RX_TREE_ENTER && (entry->status->st_mode & S_IRWXU) != S_IRWXU)
        chmod(entry->path, S_IRWXU);
    return true;
}

rx_status rx_make_way(rx_arena *scratch, const char *folder, const rx_dictionary *written,
                      const char *draft, rx_error *error) {
    file_walk walk = {written, draft, NULL, rx_text_new(scratch)};
    return rx_tree_walk(scratch, folder, rename_if_in_the_way, &walk, error);
}

rx_status rx_carry_over(rx_arena *scratch, const char *from, const rx_dictionary *written,
                        const char *to, const char *spare, rx_error *error) {
    file_walk walk = {written, to, spare, rx_text_new(scratch)};
    return rx_tree_walk(scratch, from, carry, &walk, error);
}

rx_status rx_remove_written(rx_arena *scratch, const char *folder, const rx_dictionary *written,
                            rx_error *error) {
    file_walk walk = {written, NULL, NULL, rx_text_new(scratch)};
    return rx_tree_walk(scratch, folder, remove_if_written, &walk, error);
}

rx_status rx_make_removable(rx_arena *scratch, const char *folder, rx_error *error) {
    return rx_tree_walk(scratch, folder, make_writable, NULL, error);
}
