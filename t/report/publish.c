/* Replaces a report while each change to the file system, one after the other, is the last that the
 * process lives to see or is refused. The C library's calls are replaced below for that. */
#include "report/publish/publish.h"
#include "base/files.h"
#include "base/system/exchange.h"
#include "base/system/file_tree.h"
#include "report/publish/run_record.h"
#include "tap.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KILLED = 77, UNDISTURBED = 78 };

typedef struct {
    const char *name;
    bool exchanges, links;
    bool lower_layer; /* of an overlay, whose folders cannot be moved */
} file_system;

static file_system disk = {"", true, true, false};
static int calls_left; /* until the fault; none comes if it is 0 */
static bool fault_kills;
static rx_text *forced; /* if set, gets the inode of each fsync(), and a | for each exchange */

static bool fault(void) {
    if (calls_left == 0 || --calls_left > 0)
        return false;
    if (fault_kills)
        _exit(KILLED);
    errno = ENOSPC;
    return true;
}

static int refuse(int reason) {
    errno = reason;
    return -1;
}

int rename(const char *from, const char *to) {
    return fault() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

/* No fault comes between the three renames, so they are one step as far as the test can see. */
bool rx_exchange_paths(const char *a, const char *b) {
    if (forced)
        rx_text_put(forced, "|");
    if (disk.lower_layer)
        return refuse(EXDEV) == 0;
    if (!disk.exchanges)
        return refuse(ENOTSUP) == 0;
    const char *aside = scratch_path("aside");
    return !fault() && renameat(AT_FDCWD, b, AT_FDCWD, aside) == 0 &&
           renameat(AT_FDCWD, a, AT_FDCWD, b) == 0 && renameat(AT_FDCWD, aside, AT_FDCWD, a) == 0;
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    (void)from_folder, (void)to_folder, (void)flags;
    if (fault())
        return -1;
    return disk.links ? link(from, to) : refuse(EPERM);
}

int fsync(int descriptor) {
    struct stat status;
    if (forced && fstat(descriptor, &status) == 0)
        rx_text_printf(forced, "<%llu>", (unsigned long long)status.st_ino);
    return fault() ? -1 : 0;
}

int mkdir(const char *path, mode_t mode) {
    return fault() ? -1 : mkdirat(AT_FDCWD, path, mode);
}

int unlink(const char *path) {
    return fault() ? -1 : unlinkat(AT_FDCWD, path, 0);
}

int rmdir(const char *path) {
    return fault() ? -1 : unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

int remove(const char *path) {
    if (fault())
        return -1;
    return unlinkat(AT_FDCWD, path, 0) == 0 ? 0 : unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

static rx_status put(rx_arena *arena, const char *folder, const char *name, const char *text,
                     rx_error *error) {
    const char *path = rx_path_join(arena, folder, name);
    RX_TRY(rx_make_folder(arena, rx_path_folder(arena, path), error));
    return rx_write_file(path, text, strlen(text), error);
}

/* A small report whose files hold its edition's name, as does the name of one folder. */
static rx_status draft_and_publish(rx_arena *arena, const char *destination, const char *edition,
                                   rx_error *error) {
    rx_draft *draft;
    RX_TRY(rx_draft_open(arena, destination, &draft, error));
    const char *folder = rx_draft_folder(draft);
    RX_TRY(put(arena, folder, "figures/roc.gp", edition, error));
    RX_TRY(put(arena, folder, rx_format(arena, "runs/%s/a.csv", edition), edition, error));
    RX_TRY(rx_record_write(arena, NULL, NULL, folder, error));
    return rx_draft_publish(draft, error);
}

static rx_status publish(rx_arena *parent, const char *destination, const char *edition,
                         rx_error *error) {
    rx_arena *arena = rx_arena_new(parent);
    rx_status status = draft_and_publish(arena, destination, edition, error);
    rx_arena_free(arena);
    return status;
}

static bool describe(void *context, const rx_tree_entry *entry) {
    rx_text *out = context, contents = rx_text_new(out->arena);
    rx_error error;
    if (entry->step == RX_TREE_LEAVE)
        return true;
    if (S_ISREG(entry->status->st_mode) && !strstr(entry->relative, RX_RECORD_FILE))
        must(rx_read_file(out->arena, entry->path, 1000, &contents, &error), &error);
    rx_text_printf(out, "%s%s%s ", entry->relative, contents.length ? "=" : "", contents.chars);
    return true;
}

static const char *listing(rx_arena *arena, const char *folder) {
    rx_text out = rx_text_new(arena);
    rx_error error;
    must(rx_tree_walk(arena, folder, describe, &out, &error), &error);
    return out.chars;
}

static const char *whole(rx_arena *arena, const char *edition) {
    return rx_format(arena,
                     "empty figures figures/mine.svg=mine figures/roc.gp=%s link notes notes/deep "
                     "notes/deep/a.txt=mine run.yaml runs runs/%s runs/%s/a.csv=%s ",
                     edition, edition, edition, edition);
}

static const char *used_report(rx_arena *arena) {
    rx_error error;
    rx_remove_tree(scratch_path("home"));
    const char *report = scratch_path("home/report");
    must(publish(arena, report, "old", &error), &error);
    must(put(arena, report, "figures/mine.svg", "mine", &error), &error);
    must(put(arena, report, "notes/deep/a.txt", "mine", &error), &error);
    must(rx_make_folder(arena, rx_path_join(arena, report, "empty"), &error), &error);
    must(symlink("nowhere", rx_path_join(arena, report, "link")) ? RX_FAIL(&error, "symlink")
                                                                 : RX_OK,
         &error);
    return report;
}

static bool has_litter(rx_arena *arena) {
    return strstr(listing(arena, scratch_path("home")), ".report.") != NULL;
}

static int publish_with_fault(rx_arena *arena, const char *report, int call) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        rx_error error;
        calls_left = call;
        rx_status status = publish(arena, report, "new", &error);
        _exit(calls_left > 0 ? UNDISTURBED : (int)status);
    }
    int status;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static bool is_sound(rx_arena *arena, const char *report, int ending) {
    if (!rx_path_exists(report))
        return !disk.exchanges && ending == KILLED;
    const char *found = listing(arena, report);
    bool is_old = strcmp(found, whole(arena, "old")) == 0;
    bool is_new = strcmp(found, whole(arena, "new")) == 0;
    if (disk.lower_layer && !is_old && !is_new)
        return ending != RX_OK && ending != UNDISTURBED && strstr(found, "a.txt=mine") &&
               strstr(listing(arena, scratch_path("home")), "/report/runs/new/a.csv=new");
    if (disk.lower_layer && ending == RX_FAILED)
        return true;
    return ending == KILLED ? is_old || is_new : ending == RX_FAILED ? is_old : is_new;
}

static void test_faults(rx_arena *parent, file_system kind, bool kills) {
    disk = kind;
    fault_kills = kills;
    int calls = 0, broken = 0, unmended = 0;
    for (int ending = 0; ending != UNDISTURBED && ending != -1;) {
        rx_arena *arena = rx_arena_new(parent);
        const char *report = used_report(arena);
        ending = publish_with_fault(arena, report, ++calls);
        if (ending == -1 || !is_sound(arena, report, ending)) {
            diag("call %d, ending %d: %s", calls, ending, listing(arena, scratch_path("home")));
            broken++;
        }
        rx_error error;
        must(publish(arena, report, "next", &error), &error);
        if (strcmp(listing(arena, report), whole(arena, "next")) != 0 || has_litter(arena)) {
            diag("after call %d: %s", calls, listing(arena, scratch_path("home")));
            unmended++;
        }
        rx_arena_free(arena);
    }
    ok(calls > 30 && broken == 0, "%s: %s at each of %d calls leaves one whole report", kind.name,
       kills ? "a kill" : "an error", calls - 1);
    ok(unmended == 0, "%s: the next run keeps the user's files and leaves no litter", kind.name);
}

static void test_identity(rx_arena *arena) {
    const char *report = used_report(arena);
    struct stat before, after;
    rx_error error;
    chmod(report, 0710);
    stat(report, &before);
    must(publish(arena, report, "new", &error), &error);
    stat(report, &after);
    ok(after.st_ino == before.st_ino && after.st_mode == before.st_mode,
       "the folder stays the same one, with its permissions");
}

static void test_forced_to_disk(rx_arena *arena) {
    const char *report = used_report(arena);
    rx_text calls = rx_text_new(arena);
    rx_error error;
    forced = &calls;
    must(publish(arena, report, "new", &error), &error);
    forced = NULL;
    const char *exchange = strchr(calls.chars, '|');
    const char *names[] = {"figures/roc.gp", "runs/new/a.csv", "run.yaml", ".."};
    for (size_t i = 0; i < RX_COUNT(names); i++) {
        struct stat status = {0};
        stat(rx_path_join(arena, report, names[i]), &status);
        const char *call =
            strstr(calls.chars, rx_format(arena, "<%llu>", (unsigned long long)status.st_ino));
        if (S_ISDIR(status.st_mode))
            ok(call && call == exchange + 1, "the exchange is on disk before the old report goes");
        else
            ok(call && call < exchange, "%s is on disk before the exchange", names[i]);
    }
}

static void test_names_in_the_way(rx_arena *arena) {
    const char *report = used_report(arena);
    rx_error error;
    must(put(arena, report, "runs/new/a.csv", "first", &error), &error);
    must(put(arena, report, "runs/new/a.yours.csv", "second", &error), &error);
    must(put(arena, report, "runs/next", "third", &error), &error);
    must(publish(arena, report, "new", &error), &error);
    has_text(listing(arena, report),
             "runs/new/a.csv=new runs/new/a.yours-2.csv=first runs/new/a.yours.csv=second ",
             "a user's file under a name that the report needs is kept under a free one");
    must(publish(arena, report, "next", &error), &error);
    has_text(listing(arena, report), "runs/next/a.csv=next runs/next.yours=third ",
             "so is a file where a folder is needed");
}

static void test_linked_folder(rx_arena *arena) {
    const char *report = used_report(arena), *figures = rx_path_join(arena, report, "figures");
    const char *elsewhere = scratch_path("home/elsewhere");
    rx_error error;
    ok(rename(figures, elsewhere) == 0 && symlink(elsewhere, figures) == 0, "figures/ is moved");
    must(publish(arena, report, "new", &error), &error);
    is_text(listing(arena, elsewhere), "mine.svg=mine roc.gp=old ",
            "nothing is written or removed through a link");

    report = used_report(arena);
    const char *script = rx_path_join(arena, report, "figures/roc.gp");
    ok(unlink(script) == 0 && symlink("mine.svg", script) == 0, "a link replaces a written file");
    must(publish(arena, report, "new", &error), &error);
    has_text(listing(arena, report), "figures/roc.yours.gp ", "and is kept as the user's");
}

static void test_open_drafts(rx_arena *arena) {
    const char *report = used_report(arena);
    rx_arena *slow = rx_arena_new(arena);
    rx_draft *draft;
    rx_error error;
    must(rx_draft_open(slow, report, &draft, &error), &error);
    must(publish(arena, report, "new", &error), &error);
    ok(rx_path_exists(rx_draft_folder(draft)), "a living run's draft is left alone");
    rx_arena_free(slow);
    ok(!has_litter(arena), "a draft that is not published goes with its arena");

    must(put(arena, scratch_path("home"), ".report.draft-mine01/a.txt", "mine", &error), &error);
    must(publish(arena, report, "new", &error), &error);
    ok(rx_path_exists(scratch_path("home/.report.draft-mine01/a.txt")),
       "a folder that is merely named like a draft stays");
}

void run_tests(rx_arena *arena) {
    test_identity(arena);
    test_forced_to_disk(arena);
    test_names_in_the_way(arena);
    test_linked_folder(arena);
    test_open_drafts(arena);
    const file_system kinds[] = {{"local", true, true, false},
                                 {"no exchange", false, true, false},
                                 {"no exchange or hard links", false, false, false},
                                 {"lower layer", true, true, true}};
    for (size_t i = 0; i < RX_COUNT(kinds); i++) {
        test_faults(arena, kinds[i], true);
        test_faults(arena, kinds[i], false);
    }
}
