/* Tests what base/system does in place of calls that differ between platforms. */
#include "base/files.h"
#include "base/system/build_id.h"
#include "base/system/calendar.h"
#include "base/system/child_process.h"
#include "base/system/exchange.h"
#include "base/system/file_tree.h"
#include "base/system/memory.h"
#include "base/system/sort.h"
#include "tap.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static void test_times(void) {
    const struct {
        const char *text, *rest;
        long offset;
    } cases[] = {{"2024-03-09 10Z", "", 0},           {"2024-03-09 10+09", "", 32400},
                 {"2024-03-09 10 -0330", "", -12600}, {"2024-03-09 10+05:45x", "x", 20700},
                 {"2024-03-09 10+0560", NULL, 0},     {"2024-03-09 10+5", NULL, 0}};
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        struct tm parts = {0};
        const char *rest = rx_strptime(cases[i].text, "%F %H%z", &parts);
        is_text(rest, cases[i].rest, "what is left of %s", cases[i].text);
        if (rest)
            ok(parts.tm_gmtoff == cases[i].offset && parts.tm_mday == 9 && parts.tm_hour == 10,
               "its offset, day and hour");
    }
    is_text(rx_strptime("%z CET 2024", "%%z %Z %Y", &(struct tm){0}), "",
            "a percent sign and a zone's name");
    const char *const leap_day[][2] = {
        {"2024-060", "%Y-%j"}, {"2024-W09-4", "%Y-W%W-%w"}, {"Thu 8 2024", "%a %U %Y"}};
    for (size_t i = 0; i < RX_COUNT(leap_day); i++) {
        struct tm parts = {.tm_mday = 1};
        ok(rx_strptime(leap_day[i][0], leap_day[i][1], &parts) && parts.tm_mon == 1 &&
               parts.tm_mday == 29,
           "%s is 29 February", leap_day[i][0]);
    }
}

static int by_key(const void *a, const void *b, void *keys) {
    return ((const char *)keys)[*(const int *)a] - ((const char *)keys)[*(const int *)b];
}

static const char *output_of(rx_child *child, const char *folder, const char *script,
                             double seconds) {
    const char *const arguments[] = {"sh", "-c", script, "$(echo) `x` *", NULL};
    if (rx_child_start(child, folder, arguments, seconds) != 0)
        return NULL;
    while (child->pid)
        rx_children_listen(&child, 1);
    return child->said.chars;
}

static void test_children(rx_arena *arena) {
    rx_error error;
    const char *folder = scratch_path("a $b 'c");
    must(rx_make_folder(arena, folder, &error), &error);
    scratch_file("a $b 'c/file", "here");
    rx_child *child = rx_child_new(arena);
    is_text(output_of(child, folder, "cat file; printf %s \"$0\" >&2", 60), "here$(echo) `x` *",
            "a child runs in its folder, with its arguments unchanged");
    ok(!child->timed_out, "and in time");
    output_of(child, "/", "sleep 60", 0);
    ok(child->timed_out, "one that is past its deadline is stopped");
    ok(rx_child_start(child, "/", (const char *[]){"runexp-no-such-program", NULL}, 1) == ENOENT,
       "a missing program is ENOENT");
}

static bool note_step(void *text, const rx_tree_entry *entry) {
    rx_text_printf(text, "%c%s ", "=<>"[entry->step], entry -> relative);
    return true;
}

static void test_files(rx_arena *arena) {
    rx_error error;
    must(rx_make_folder(arena, scratch_path("tree/b"), &error), &error);
    const char *file = scratch_file("tree/b/x", ""), *other = scratch_file("tree/c", "");
    ok(symlink("b", scratch_path("tree/a")) == 0, "a link to a folder is made");
    rx_text steps = rx_text_new(arena);
    must(rx_tree_walk(arena, scratch_path("tree"), note_step, &steps, &error), &error);
    is_text(steps.chars, "=a <b =b/x >b =c ",
            "a walk goes in the order of the names, and follows no link");

    int first = open(file, O_RDWR), second = open(file, O_RDWR);
    ok(rx_try_lock(first) && !rx_try_lock(second) && errno == EWOULDBLOCK, "a lock has one holder");
    close(first);
    ok(rx_try_lock(second), "until that closes the file");
    close(second);

    if (!rx_exchange_paths(scratch_path("tree/b"), other) && errno == ENOTSUP)
        skip("this file system cannot exchange paths");
    else
        ok(rx_path_exists(scratch_path("tree/c/x")) && rx_path_exists(scratch_path("tree/b")),
           "two paths change places");
}

void run_tests(rx_arena *arena) {
    test_times();
    test_children(arena);
    test_files(arena);
    int order[] = {0, 1, 2};
    rx_sort_with(order, 3, sizeof *order, by_key, "cab");
    ok(order[0] == 1 && order[1] == 2 && order[2] == 0, "a sort's comparison gets its context");
    ok(rx_build_id() != 0, "the program's file is found and summed");
    rx_error error;
    ok(rx_require_memory(2e7, "a", &error) == RX_OK &&
           rx_require_memory(1e18, "a", &error) == RX_INVALID,
       "20 MB are at hand, and an exabyte is not");
}
