/* Puts a finished report in its destination, safely against kills and against other runs.
 *
 * A report is replaced in four steps, and the destination is whole before and after each:
 *
 *   1. The user's files get hard links in the draft.
 *   2. The draft and the destination change places.
 *   3. The old folder, now out of sight, trades its report for links to the new one.
 *   4. They change places again.
 *
 * So the folder stays the one that the user made, with its permissions and with any shell that
 * stands in it. Should step 3 or 4 fail, the draft serves in its place. What each step
 * builds is forced to disk before the next removes anything.
 *
 * An overlay file system cannot move a folder of a lower layer. There step 3 is done in full sight,
 * in place of steps 2 to 4. */
#include "report/publish/publish.h"

#include "base/files.h"
#include "base/system/disk.h"
#include "base/system/exchange.h"
#include "base/system/file_tree.h"
#include "base/system/interrupt.h"
#include "report/publish/run_record.h"
#include "report/publish/user_files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define UNIQUE "XXXXXX"

enum { MOST_LINKS = 40 }; /* as many as Linux follows */

/* The staging folder, .NAME.draft-XXXXXX beside the destination, and the paths within it. */
typedef struct {
    const char *folder;
    const char *lock;   /* held while its run lives */
    const char *report; /* the draft, or after an exchange the old folder */
    const char *parked; /* the destination, in the middle of an exchange that takes three renames */
    const char *spare;  /* where a copy is written before it gets its name */
    /* Copies of both reports' run.yaml. While the new one exists, this folder may hold the only
     * copy of a user's file, and must not be removed. */
    const char *old_record, *new_record;
    int lock_descriptor;
} staging;

struct rx_draft {
    rx_arena *arena;
    const char *destination, *parent;
    const char *prefix;    /* of the staging folders' names */
    const char *lock_path; /* held by the one run that may change the destination */
    staging *staging;
};

static rx_status cannot(const char *verb, const char *path, rx_error *error) {
    return RX_FAIL(error, "cannot %s %s: %s", verb, path, strerror(errno));
}

/* Collects the files that runexp wrote there: none if the folder is empty or absent. */
static rx_status read_destination(rx_arena *scratch, const char *folder, rx_dictionary *written,
                                  rx_error *error) {
    rx_place place = {.file = folder};
    const char **names;
    size_t count;
    bool listed = rx_list_folder(scratch, folder, &names, &count);
    if (!listed && errno == ENOTDIR)
        return RX_INVALID_AT(error, place,
                             "a file stands where a folder is needed for the report; "
                             "choose another folder with -o");
    if (!listed)
        return errno == ENOENT ? RX_OK : cannot("open", folder, error);
    if (count == 0)
        return RX_OK;
    const char *record = rx_path_join(scratch, folder, RX_RECORD_FILE);
    struct stat status;
    rx_status read = lstat(record, &status) == 0 && S_ISREG(status.st_mode)
                         ? rx_record_read(scratch, record, written, error)
                         : RX_INVALID;
    if (read == RX_INVALID)
        return RX_INVALID_AT(error, place,
                             "this folder is not empty and is not a runexp report (it has no "
                             "run.yaml of runexp's); choose a new or empty folder with -o");
    return read;
}

/* Follows a link even if its folder is yet to be made. */
static const char *resolve(rx_arena *arena, const char *destination) {
    const char *path = rx_path_resolve(arena, destination);
    for (int links = 0; links < MOST_LINKS; links++) {
        char target[PATH_MAX + 1] = {0};
        if (readlink(path, target, PATH_MAX) <= 0)
            break;
        path = rx_path_resolve(arena, rx_path_join(arena, rx_path_folder(arena, path), target));
    }
    return path;
}

rx_status rx_publish_check(rx_arena *scratch, const char *destination, rx_error *error) {
    rx_arena *arena = rx_arena_new(scratch);
    const char *folder = resolve(arena, destination);
    RX_TRY(read_destination(arena, folder, rx_dictionary_new(arena), error));

    const char *parent = rx_path_folder(arena, folder);
    while (!rx_path_exists(parent) && errno == ENOENT)
        parent = rx_path_folder(arena, parent);
    struct stat inner, outer;
    bool exists = stat(folder, &inner) == 0;
    if (exists && stat(parent, &outer) == 0 && inner.st_dev != outer.st_dev)
        return RX_INVALID_AT(error, (rx_place){.file = folder},
                             "a mount point cannot be replaced whole; name a folder inside it "
                             "with -o");
    if (exists && access(folder, W_OK | X_OK) != 0)
        return cannot("write to", folder, error);
    if (access(parent, W_OK | X_OK) != 0)
        return RX_FAIL(error,
                       "cannot write to %s, where the report is built: %s; choose another "
                       "folder with -o",
                       parent, strerror(errno));
    rx_arena_free(arena);
    return RX_OK;
}

typedef struct {
    const char *path;
    int descriptor;
    bool held;
} destination_lock;

static void unlock_destination(void *object) {
    const destination_lock *lock = object;
    if (lock->held)
        unlink(lock->path);
    if (lock->descriptor >= 0)
        close(lock->descriptor);
}

static bool is_same_file(int descriptor, const char *path) {
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

/* Waits for other runs, then locks the destination until `arena` is freed. Each run removes the
 * lock file as it leaves, so a lock counts only if its file still has the name. Where the file
 * system has no locks, every run goes ahead. */
static rx_status lock_destination(rx_arena *arena, const rx_draft *draft, rx_error *error) {
    destination_lock *lock = RX_NEW(arena, destination_lock, 1);
    *lock = (destination_lock){draft->lock_path, -1, false};
    rx_own(arena, lock, unlock_destination);
    while (!rx_interrupted()) {
        lock->descriptor = open(lock->path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (lock->descriptor < 0)
            return cannot("create", lock->path, error);
        bool busy = !rx_try_lock(lock->descriptor) && errno == EWOULDBLOCK;
        lock->held = !busy && is_same_file(lock->descriptor, lock->path);
        if (lock->held)
            return RX_OK;
        close(lock->descriptor);
        lock->descriptor = -1;
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return RX_FAIL(error, "interrupted");
}

static void release_staging(void *object) {
    staging *stage = object;
    if (stage->lock_descriptor >= 0)
        close(stage->lock_descriptor);
    stage->lock_descriptor = -1;
}

/* The lock goes last, since it shows a later run that the folder is runexp's. */
static void remove_staging(void *object) {
    staging *stage = object;
    if (rx_path_exists(stage->new_record))
        return;
    const char *contents[] = {stage->report, stage->parked, stage->spare, stage->old_record};
    for (size_t i = 0; i < RX_COUNT(contents); i++)
        if (rx_path_exists(contents[i]) && !rx_remove_tree(contents[i]))
            return;
    release_staging(stage);
    unlink(stage->lock);
    rmdir(stage->folder);
}

static staging *staging_at(rx_arena *arena, const char *folder) {
    staging *stage = RX_NEW(arena, staging, 1);
    *stage = (staging){.folder = folder,
                       .lock = rx_path_join(arena, folder, "lock"),
                       .report = rx_path_join(arena, folder, "report"),
                       .parked = rx_path_join(arena, folder, "parked"),
                       .spare = rx_path_join(arena, folder, "spare"),
                       .old_record = rx_path_join(arena, folder, "old.yaml"),
                       .new_record = rx_path_join(arena, folder, "new.yaml"),
                       .lock_descriptor = -1};
    return rx_own(arena, stage, release_staging);
}

/* NFS and some other file systems cannot exchange two folders. There the destination is absent
 * between two renames; after a kill at that moment, rescue() puts it back. */
static bool exchange(const staging *stage, const char *destination) {
    if (rx_exchange_paths(stage->report, destination))
        return true;
    if (errno != ENOTSUP)
        return false;
    if (rename(destination, stage->parked) != 0 || rename(stage->report, destination) != 0)
        return false;
    rename(stage->parked, stage->report);
    return true;
}

/* Puts back any user's file that is only in the staging folder, so that this can be removed. */
static rx_status rescue(rx_arena *scratch, const staging *stage, const char *destination,
                        rx_error *error) {
    if (!rx_path_exists(stage->new_record))
        return RX_OK;
    rename(stage->parked, destination); /* Changes nothing where a report stands. */
    if (rx_path_exists(stage->old_record) &&
        !rx_path_exists(rx_path_join(scratch, destination, RX_RECORD_FILE)))
        return RX_FAIL(error, "%s: the report is gone", destination);
    rx_dictionary *written = rx_dictionary_new(scratch);
    RX_TRY(rx_record_read(scratch, stage->new_record, written, error));
    if (rx_path_exists(stage->old_record))
        RX_TRY(rx_record_read(scratch, stage->old_record, written, error));
    RX_TRY(rx_carry_over(scratch, stage->report, written, destination, stage->spare, error));
    RX_TRY(rx_carry_over(scratch, stage->parked, written, destination, stage->spare, error));
    RX_TRY(rx_make_removable(scratch, stage->folder, error));
    return unlink(stage->new_record) == 0 ? RX_OK : cannot("remove", stage->new_record, error);
}

static void clear_if_abandoned(rx_arena *arena, const rx_draft *draft, const char *folder) {
    staging *stage = staging_at(arena, folder);
    stage->lock_descriptor = open(stage->lock, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    rx_error ignored;
    if (stage->lock_descriptor < 0)
        rmdir(folder);
    else if (rx_try_lock(stage->lock_descriptor) &&
             rescue(arena, stage, draft->destination, &ignored) == RX_OK)
        remove_staging(stage);
}

/* Removes the staging folders of killed runs. The destination must be locked. */
static void clear_abandoned(rx_arena *arena, const rx_draft *draft) {
    const char **names;
    size_t count, length = strlen(draft->prefix);
    rx_list_folder(arena, draft->parent, &names, &count);
    for (size_t i = 0; i < count; i++)
        if (strncmp(names[i], draft->prefix, length) == 0 &&
            strlen(names[i] + length) == strlen(UNIQUE))
            clear_if_abandoned(arena, draft, rx_path_join(arena, draft->parent, names[i]));
}

static rx_status open_staging(rx_draft *draft, rx_error *error) {
    char *folder = rx_format(draft->arena, "%s/%s" UNIQUE, draft->parent, draft->prefix);
    if (!mkdtemp(folder))
        return cannot("create a folder in", draft->parent, error);
    staging *stage = rx_own(draft->arena, staging_at(draft->arena, folder), remove_staging);
    draft->staging = stage;
    stage->lock_descriptor = open(stage->lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (stage->lock_descriptor < 0)
        return cannot("create", stage->lock, error);
    rx_try_lock(stage->lock_descriptor);
    return mkdir(stage->report, 0777) == 0 ? RX_OK : cannot("create", stage->report, error);
}

rx_status rx_draft_open(rx_arena *arena, const char *destination, rx_draft **draft,
                        rx_error *error) {
    RX_TRY(rx_publish_check(arena, destination, error));
    rx_hold_interrupts(arena);
    rx_draft *made = RX_NEW(arena, rx_draft, 1);
    made->arena = arena;
    made->destination = resolve(arena, destination);
    made->parent = rx_path_folder(arena, made->destination);
    const char *name = rx_path_name(arena, made->destination);
    made->prefix = rx_format(arena, ".%s.draft-", name);
    made->lock_path = rx_format(arena, "%s/%slock", made->parent, made->prefix);
    RX_TRY(rx_make_folder(arena, made->parent, error));

    rx_arena *scratch = rx_arena_new(arena);
    rx_status status = lock_destination(scratch, made, error);
    if (status == RX_OK) {
        clear_abandoned(scratch, made);
        status = open_staging(made, error);
    }
    rx_arena_free(scratch);
    *draft = made;
    return status;
}

const char *rx_draft_folder(const rx_draft *draft) {
    return draft->staging->report;
}

static rx_status keep_record(rx_arena *scratch, const staging *stage, const char *folder,
                             const char *copy, rx_error *error) {
    const char *record = rx_path_join(scratch, folder, RX_RECORD_FILE);
    return rx_file_share(record, copy, stage->spare) ? RX_OK : cannot("copy", record, error);
}

/* Step 1. */
static rx_status prepare(rx_arena *scratch, const rx_draft *draft, const rx_dictionary *old,
                         rx_error *error) {
    const staging *stage = draft->staging;
    if (rx_make_way(scratch, draft->destination, old, stage->report, error) != RX_OK ||
        rx_carry_over(scratch, draft->destination, old, stage->report, stage->spare, error) !=
            RX_OK) {
        rx_error cause = *error;
        return RX_FAIL(error, "%s; that could not be kept, so the old report stays", cause.message);
    }
    RX_TRY(rx_force_tree_to_disk(scratch, stage->report, error));
    if (rx_dictionary_count(old) > 0)
        RX_TRY(keep_record(scratch, stage, draft->destination, stage->old_record, error));
    return keep_record(scratch, stage, stage->report, stage->new_record, error);
}

/* Step 3. At every moment the folder's record lists all of runexp's files in it, so that after a
 * kill the next run takes none of them for the user's. */
static rx_status trade_report(rx_arena *scratch, const staging *stage, const char *folder,
                              const rx_dictionary *old, const char *source, rx_error *error) {
    const char *record = rx_path_join(scratch, folder, RX_RECORD_FILE);
    unlink(stage->spare);
    RX_TRY(keep_record(scratch, stage, source, stage->spare, error));
    if (!rx_force_to_disk(stage->spare))
        return cannot("write", stage->spare, error);
    RX_TRY(rx_remove_written(scratch, folder, old, error));
    if (rename(stage->spare, record) != 0)
        return cannot("replace", record, error);
    RX_TRY(rx_carry_over(scratch, source, NULL, folder, stage->spare, error));
    return rx_force_tree_to_disk(scratch, folder, error);
}

/* Steps 3 and 4. */
static void restore_original_folder(rx_arena *scratch, const rx_draft *draft,
                                    const rx_dictionary *old) {
    const staging *stage = draft->staging;
    rx_error ignored;
    if (rx_path_exists(stage->report) && rx_force_to_disk(draft->parent) &&
        trade_report(scratch, stage, stage->report, old, draft->destination, &ignored) == RX_OK &&
        exchange(stage, draft->destination))
        rx_force_to_disk(draft->parent);
}

/* After a failure the draft is the only whole report, so it stays until the next run. */
static rx_status replace_in_place(rx_arena *scratch, const rx_draft *draft,
                                  const rx_dictionary *old, rx_error *error) {
    const staging *stage = draft->staging;
    rx_force_to_disk(stage->folder);
    rx_force_to_disk(draft->parent);
    if (trade_report(scratch, stage, draft->destination, old, stage->report, error) == RX_OK)
        return RX_OK;
    rx_error cause = *error;
    return RX_FAIL(error, "%s; the new report is whole in %s", cause.message, stage->report);
}

static rx_status replace(rx_arena *scratch, const rx_draft *draft, rx_error *error) {
    const staging *stage = draft->staging;
    RX_TRY(lock_destination(scratch, draft, error));
    clear_abandoned(scratch, draft);
    rx_dictionary *old = rx_dictionary_new(scratch);
    RX_TRY(read_destination(scratch, draft->destination, old, error));
    if (!rx_path_exists(draft->destination))
        return rename(stage->report, draft->destination) == 0
                   ? RX_OK
                   : cannot("create", draft->destination, error);

    RX_TRY(prepare(scratch, draft, old, error));
    rx_status status = RX_OK;
    if (exchange(stage, draft->destination))
        restore_original_folder(scratch, draft, old);
    else if (errno == EXDEV)
        RX_TRY(replace_in_place(scratch, draft, old, error));
    else
        status = cannot("replace", draft->destination, error);
    rx_error ignored; /* A staging folder that cannot be emptied stays for the next run. */
    rescue(scratch, stage, draft->destination, &ignored);
    return status;
}

rx_status rx_draft_publish(rx_draft *draft, rx_error *error) {
    rx_arena *scratch = rx_arena_new(draft->arena);
    rx_status status = replace(scratch, draft, error);
    rx_arena_free(scratch);
    return status;
}
