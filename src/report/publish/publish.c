/* A report is replaced in four steps, and the destination is whole before and after each:
 *
 *   1. The user's files get hard links in the draft.
 *   2. The draft and the destination change places.
 *   3. The old folder, now out of sight, trades its report for links to the new one.
 *   4. They change places again.
 *
 * So the folder stays the one that the user made, with its permissions and with any shell that
 * stands in it. Should step 3 or 4 fail, the draft serves in its place. */
#include "report/publish/publish.h"

#include "base/files.h"
#include "base/system/file_tree.h"
#include "base/system/interrupt.h"
#include "report/publish/run_record.h"
#include "report/publish/user_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#define UNIQUE "XXXXXX"

enum { MOST_LINKS = 40 }; /* as many as Linux follows */

/* .NAME.draft-XXXXXX beside the destination, and the paths within it. */
typedef struct {
    const char *folder;
    const char *lock;   /* held while its run lives */
    const char *report; /* the draft, or after an exchange the old folder */
    const char *parked; /* the destination, in the middle of an exchange that takes three renames */
    const char *spare;
    /* Both reports' run.yaml. While the new one is here, so may be the only copy of a user's file.
     */
    const char *old_record, *new_record;
    int lock_descriptor;
} workshop;

struct rx_draft {
    rx_arena *arena;
    const char *destination, *parent;
    const char *prefix;    /* of the workshops' names */
    const char *turn_lock; /* held by the one run that may change the destination */
    workshop *workshop;
};

static rx_status cannot(const char *verb, const char *path, rx_error *error) {
    return RX_FAIL(error, "cannot %s %s: %s", verb, path, strerror(errno));
}

static void close_folder(void *folder) {
    closedir(folder);
}

/* The next name but "." and "..", or NULL. */
static const char *next_name(DIR *folder) {
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

/* Collects the files that runexp wrote there: none if the folder is empty or absent. */
static rx_status read_destination(rx_arena *scratch, const char *folder, rx_dictionary *written,
                                  rx_error *error) {
    rx_place place = {.file = folder};
    DIR *listing = opendir(folder);
    if (!listing && errno == ENOTDIR)
        return RX_INVALID_AT(error, place,
                             "a file stands where a folder is needed for the report; "
                             "choose another folder with -o");
    if (!listing)
        return errno == ENOENT ? RX_OK : cannot("open", folder, error);
    bool empty = !next_name(listing);
    closedir(listing);
    if (empty)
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
} turn;

static void end_turn(void *object) {
    const turn *mine = object;
    if (mine->held)
        unlink(mine->path);
    if (mine->descriptor >= 0)
        close(mine->descriptor);
}

static bool is_same_file(int descriptor, const char *path) {
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_ino == named.st_ino;
}

/* Waits for other runs; the turn lasts until `arena` is freed. Each run removes the lock file as it
 * leaves, so a lock counts only if its file still has the name. Where the file system has no locks,
 * every run has the turn. */
static rx_status take_turn(rx_arena *arena, const rx_draft *draft, rx_error *error) {
    turn *mine = RX_NEW(arena, turn, 1);
    *mine = (turn){draft->turn_lock, -1, false};
    rx_own(arena, mine, end_turn);
    while (!rx_interrupted()) {
        mine->descriptor = open(mine->path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (mine->descriptor < 0)
            return cannot("create", mine->path, error);
        bool busy = flock(mine->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        mine->held = !busy && is_same_file(mine->descriptor, mine->path);
        if (mine->held)
            return RX_OK;
        close(mine->descriptor);
        mine->descriptor = -1;
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    return RX_FAIL(error, "interrupted");
}

static void release_workshop(void *object) {
    workshop *shop = object;
    if (shop->lock_descriptor >= 0)
        close(shop->lock_descriptor);
    shop->lock_descriptor = -1;
}

/* The lock goes last, since it shows a later run that the folder is runexp's. */
static void remove_workshop(void *object) {
    workshop *shop = object;
    if (rx_path_exists(shop->new_record))
        return;
    const char *contents[] = {shop->report, shop->parked, shop->spare, shop->old_record};
    for (size_t i = 0; i < RX_COUNT(contents); i++)
        if (rx_path_exists(contents[i]) && !rx_remove_tree(contents[i]))
            return;
    release_workshop(shop);
    unlink(shop->lock);
    rmdir(shop->folder);
}

static workshop *workshop_at(rx_arena *arena, const char *folder) {
    workshop *shop = RX_NEW(arena, workshop, 1);
    *shop = (workshop){.folder = folder,
                       .lock = rx_path_join(arena, folder, "lock"),
                       .report = rx_path_join(arena, folder, "report"),
                       .parked = rx_path_join(arena, folder, "parked"),
                       .spare = rx_path_join(arena, folder, "spare"),
                       .old_record = rx_path_join(arena, folder, "old.yaml"),
                       .new_record = rx_path_join(arena, folder, "new.yaml"),
                       .lock_descriptor = -1};
    return rx_own(arena, shop, release_workshop);
}

/* NFS and some other file systems cannot exchange two folders. There the destination is absent
 * between two renames; after a kill at that moment, rescue() puts it back. */
static bool exchange(const workshop *shop, const char *destination) {
    if (renameat2(AT_FDCWD, shop->report, AT_FDCWD, destination, RENAME_EXCHANGE) == 0)
        return true;
    if (errno != EINVAL && errno != ENOSYS && errno != EOPNOTSUPP)
        return false;
    if (rename(destination, shop->parked) != 0 || rename(shop->report, destination) != 0)
        return false;
    rename(shop->parked, shop->report);
    return true;
}

/* Gives the destination whatever of the user's the workshop alone holds, so that it can go. */
static rx_status rescue(rx_arena *scratch, const workshop *shop, const char *destination,
                        rx_error *error) {
    if (!rx_path_exists(shop->new_record))
        return RX_OK;
    rename(shop->parked, destination); /* Changes nothing where a report stands. */
    if (rx_path_exists(shop->old_record) &&
        !rx_path_exists(rx_path_join(scratch, destination, RX_RECORD_FILE)))
        return RX_FAIL(error, "%s: the report is gone", destination);
    rx_dictionary *written = rx_dictionary_new(scratch);
    RX_TRY(rx_record_read(scratch, shop->new_record, written, error));
    if (rx_path_exists(shop->old_record))
        RX_TRY(rx_record_read(scratch, shop->old_record, written, error));
    RX_TRY(rx_carry_over(scratch, shop->report, written, destination, shop->spare, error));
    RX_TRY(rx_carry_over(scratch, shop->parked, written, destination, shop->spare, error));
    RX_TRY(rx_make_removable(scratch, shop->folder, error));
    return unlink(shop->new_record) == 0 ? RX_OK : cannot("remove", shop->new_record, error);
}

static void clear_if_abandoned(rx_arena *arena, const rx_draft *draft, const char *folder) {
    workshop *shop = workshop_at(arena, folder);
    shop->lock_descriptor = open(shop->lock, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    rx_error ignored;
    if (shop->lock_descriptor < 0)
        rmdir(folder);
    else if (flock(shop->lock_descriptor, LOCK_EX | LOCK_NB) == 0 &&
             rescue(arena, shop, draft->destination, &ignored) == RX_OK)
        remove_workshop(shop);
}

/* Clears what killed runs left. It needs the turn. */
static void clear_abandoned(rx_arena *arena, const rx_draft *draft) {
    DIR *listing = opendir(draft->parent);
    if (!listing)
        return;
    rx_own(arena, listing, close_folder);
    size_t length = strlen(draft->prefix);
    for (const char *name; (name = next_name(listing));)
        if (strncmp(name, draft->prefix, length) == 0 && strlen(name + length) == strlen(UNIQUE))
            clear_if_abandoned(arena, draft, rx_path_join(arena, draft->parent, name));
}

static rx_status open_workshop(rx_draft *draft, rx_error *error) {
    char *folder = rx_format(draft->arena, "%s/%s" UNIQUE, draft->parent, draft->prefix);
    if (!mkdtemp(folder))
        return cannot("create a folder in", draft->parent, error);
    workshop *shop = rx_own(draft->arena, workshop_at(draft->arena, folder), remove_workshop);
    draft->workshop = shop;
    shop->lock_descriptor = open(shop->lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (shop->lock_descriptor < 0)
        return cannot("create", shop->lock, error);
    flock(shop->lock_descriptor, LOCK_EX | LOCK_NB);
    return mkdir(shop->report, 0777) == 0 ? RX_OK : cannot("create", shop->report, error);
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
    made->turn_lock = rx_format(arena, "%s/%slock", made->parent, made->prefix);
    RX_TRY(rx_make_folder(arena, made->parent, error));

    rx_arena *scratch = rx_arena_new(arena);
    rx_status status = take_turn(scratch, made, error);
    if (status == RX_OK) {
        clear_abandoned(scratch, made);
        status = open_workshop(made, error);
    }
    rx_arena_free(scratch);
    *draft = made;
    return status;
}

const char *rx_draft_folder(const rx_draft *draft) {
    return draft->workshop->report;
}

static rx_status keep_record(rx_arena *scratch, const workshop *shop, const char *folder,
                             const char *copy, rx_error *error) {
    const char *record = rx_path_join(scratch, folder, RX_RECORD_FILE);
    return rx_file_share(record, copy, shop->spare) ? RX_OK : cannot("copy", record, error);
}

/* Step 1. */
static rx_status prepare(rx_arena *scratch, const rx_draft *draft, const rx_dictionary *old,
                         rx_error *error) {
    const workshop *shop = draft->workshop;
    if (rx_make_way(scratch, draft->destination, old, shop->report, error) != RX_OK ||
        rx_carry_over(scratch, draft->destination, old, shop->report, shop->spare, error) !=
            RX_OK) {
        rx_error cause = *error;
        return RX_FAIL(error, "%s; that could not be kept, so the old report stays", cause.message);
    }
    if (rx_dictionary_count(old) > 0)
        RX_TRY(keep_record(scratch, shop, draft->destination, shop->old_record, error));
    return keep_record(scratch, shop, shop->report, shop->new_record, error);
}

/* Steps 3 and 4. */
static void move_back_in(rx_arena *scratch, const rx_draft *draft, const rx_dictionary *old) {
    const workshop *shop = draft->workshop;
    rx_error ignored;
    if (rx_path_exists(shop->report) &&
        rx_remove_written(scratch, shop->report, old, &ignored) == RX_OK &&
        rx_carry_over(scratch, draft->destination, NULL, shop->report, shop->spare, &ignored) ==
            RX_OK)
        exchange(shop, draft->destination);
}

static rx_status replace(rx_arena *scratch, const rx_draft *draft, rx_error *error) {
    const workshop *shop = draft->workshop;
    RX_TRY(take_turn(scratch, draft, error));
    clear_abandoned(scratch, draft);
    rx_dictionary *old = rx_dictionary_new(scratch);
    RX_TRY(read_destination(scratch, draft->destination, old, error));
    if (!rx_path_exists(draft->destination))
        return rename(shop->report, draft->destination) == 0
                   ? RX_OK
                   : cannot("create", draft->destination, error);

    RX_TRY(prepare(scratch, draft, old, error));
    rx_status status = RX_OK;
    if (exchange(shop, draft->destination))
        move_back_in(scratch, draft, old);
    else
        status = cannot("replace", draft->destination, error);
    rx_error ignored; /* A workshop that cannot be emptied stays for the next run. */
    rescue(scratch, shop, draft->destination, &ignored);
    return status;
}

rx_status rx_draft_publish(rx_draft *draft, rx_error *error) {
    rx_arena *scratch = rx_arena_new(draft->arena);
    rx_status status = replace(scratch, draft, error);
    rx_arena_free(scratch);
    return status;
}
