/* The renderer against scripts and gnuplots that misbehave. */
#include "tap.h"

#include "report/figures/gnuplot/fonts.h"
#include "report/figures/gnuplot/render.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIGURES = 3 };
static const char *const names[FIGURES] = {"first", "second", "third"};

typedef struct {
    const char *failure;
    char drawn[FIGURES + 1]; /* "101": marked as rendered; '?' where the folder disagrees */
} outcome;

/* The second script does `mischief` halfway through its figure. */
static outcome render(rx_arena *arena, const char *mischief, double patience) {
    rx_figure items[FIGURES] = {{0}};
    unsigned wanted[FIGURES];
    for (size_t i = 0; i < FIGURES; i++) {
        items[i].name = names[i];
        wanted[i] = RX_FIGURE_SVG;
        unlink(scratch_path(rx_format(arena, "%s.svg", names[i])));
        scratch_file(rx_format(arena, "%s.gp", names[i]),
                     rx_format(arena,
                               "set terminal svg; set output '%s.svg'; set multiplot; plot x\n"
                               "%s\nunset multiplot; unset output\n",
                               names[i], i == 1 ? mischief : ""));
    }
    rx_figures figures = {.items = items, .count = FIGURES};
    outcome seen = {.failure = rx_render(arena, scratch_path("."), &figures, wanted, patience)};
    seen.failure = seen.failure ? seen.failure : "";
    for (size_t i = 0; i < FIGURES; i++) {
        bool exists = access(scratch_path(rx_format(arena, "%s.svg", names[i])), F_OK) == 0;
        seen.drawn[i] = *(exists != (items[i].rendered != 0) ? "?" : exists ? "1" : "0");
    }
    return seen;
}

static void test_real_gnuplot(rx_arena *arena) {
    outcome seen = render(arena, "", RX_GNUPLOT_TIMEOUT);
    if (strstr(seen.failure, "gnuplot was not found")) {
        skip("gnuplot is not installed");
        return;
    }
    is_text(seen.drawn, "111", "good scripts are drawn");
    is_text(seen.failure, "", "and nothing is reported");

    seen = render(arena, "plot no_such(x)", RX_GNUPLOT_TIMEOUT);
    is_text(seen.drawn, "101", "a script that fails leaves no half figure and spares the others");
    has_text(seen.failure, "no_such", "gnuplot's complaint is passed on");

    seen = render(arena,
                  "unset multiplot; unset output; set print 'second.svg'; "
                  "print '<svg><g>and then the disk was full'; set print",
                  RX_GNUPLOT_TIMEOUT);
    is_text(seen.drawn, "101", "a file that was cut short is removed");
    has_text(seen.failure, "second.svg", "and named");

    seen = render(arena, "pause 600", 1.5);
    is_text(seen.drawn, "101", "a script that hangs spares the others");
    has_text(seen.failure, "hung", "and is reported");
}

static void install(const char *name, const char *script) {
    chmod(scratch_file(name, script), 0755);
}

static void test_false_gnuplots(rx_arena *arena) {
    outcome seen = render(arena, "", RX_GNUPLOT_TIMEOUT);
    is_text(seen.drawn, "000", "without gnuplot nothing is drawn");
    has_text(seen.failure, "gnuplot-nox", "and the package is named");

    static const char *const cases[][3] = {
        {"fails", "echo out of order >&2; exit 1", "out of order"},
        {"does nothing", "exit 0", "without a message"},
        {"leaves an empty file", ": >first.svg; kill -KILL $$", "first.svg"},
        {"hangs", ": >first.svg; /bin/sleep 600", "hung"},
        {"hangs and chatters", "while :; do echo wait; /bin/sleep 0.01; done", "hung"}};
    for (size_t i = 0; i < RX_COUNT(cases); i++) {
        install("gnuplot", rx_format(arena, "#!/bin/sh\n%s\n", cases[i][1]));
        seen = render(arena, "", strstr(cases[i][0], "hangs") ? 0.2 : RX_GNUPLOT_TIMEOUT);
        is_text(seen.drawn, "000", "a gnuplot that %s leaves no files", cases[i][0]);
        has_text(seen.failure, cases[i][2], "and is reported");
    }
}

static void test_fonts(rx_arena *arena) {
    rx_fonts unknown = {.arena = arena}, latin = {.arena = arena};
    ok(rx_fonts_first_missing(&unknown, "한글", RX_GNUPLOT_TIMEOUT) == 0,
       "without fontconfig's answer no figure is held back");
    install("fc-list", "#!/bin/sh\necho '20-7e a0-17f'; echo; echo '20-7e 3b2 ae00'\n");
    ok(rx_fonts_first_missing(&latin, "café β 글", RX_GNUPLOT_TIMEOUT) == 0,
       "any font's characters count");
    ok(rx_fonts_first_missing(&latin, "café 한글", RX_GNUPLOT_TIMEOUT) == 0xD55C,
       "a missing one is found");
    is_text(rx_font_package(0xD55C), "fonts-nanum", "with the package for Korean");
}

static void test_one_wait(rx_arena *arena) {
    install("gnuplot", "#!/bin/sh\n/bin/sleep 600\n");
    rx_figures figures = {.items = &(rx_figure){.name = "first"}, .count = 1};
    const unsigned wanted = RX_FIGURE_SVG;
    rx_render(arena, scratch_path("."), &figures, &wanted, 0.2);
    install("gnuplot", "#!/bin/sh\n: >started\n");
    const char *failure = rx_render(arena, scratch_path("."), &figures, &wanted, 5);
    ok(access(scratch_path("started"), F_OK) != 0, "a gnuplot that hung is not tried again");
    has_text(failure, "earlier run", "and the later run says why it has no pictures");
}

void run_tests(rx_arena *arena) {
    test_real_gnuplot(arena);
    setenv("PATH", scratch_path("."), 1);
    test_false_gnuplots(arena);
    test_one_wait(arena);
    test_fonts(arena);
}
