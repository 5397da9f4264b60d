/* The TAP output, scratch files and main() of the tests in C. */
#include "tap.h"

#include "base/files.h"
#include "base/parallel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t tests, failures;
static rx_arena *test_arena;
static char *scratch_folder;

static bool report(bool holds, const char *format, va_list arguments) {
    failures += !holds;
    printf("%s %zu - ", holds ? "ok" : "not ok", ++tests);
    char name[512];
    vsnprintf(name, sizeof name, format, arguments);
    rx_make_printable(name);
    for (char *mark = name; (mark = strchr(mark, '#'));)
        *mark = '_'; /* it would start a TAP directive */
    puts(name);
    return holds;
}

bool ok(bool holds, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(holds, format, arguments);
    va_end(arguments);
    return holds;
}

bool is_near(double got, double want, double tolerance, const char *format, ...) {
    bool holds = got == want || (isnan(got) && isnan(want)) ||
                 (isfinite(want) && fabs(got - want) <= tolerance * fmax(1, fabs(want)));
    va_list arguments;
    va_start(arguments, format);
    if (!report(holds, format, arguments))
        diag("got %.17g, want %.17g", got, want);
    va_end(arguments);
    return holds;
}

bool is_text(const char *got, const char *want, const char *format, ...) {
    bool holds = got && want ? strcmp(got, want) == 0 : got == want;
    va_list arguments;
    va_start(arguments, format);
    if (!report(holds, format, arguments))
        diag("got \"%s\", want \"%s\"", got ? got : "(null)", want ? want : "(null)");
    va_end(arguments);
    return holds;
}

bool has_text(const char *got, const char *part, const char *format, ...) {
    bool holds = got && strstr(got, part);
    va_list arguments;
    va_start(arguments, format);
    if (!report(holds, format, arguments))
        diag("no \"%s\" in \"%s\"", part, got ? got : "(null)");
    va_end(arguments);
    return holds;
}

void skip(const char *reason) {
    printf("ok %zu # SKIP %s\n", ++tests, reason);
}

void diag(const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    rx_make_printable(line);
    printf("# %s\n", line);
}

void must(rx_status status, const rx_error *error) {
    if (status == RX_OK)
        return;
    printf("Bail out! %s\n", error->message);
    exit(1);
}

static void remove_folder(void *path) {
    rx_remove_tree(path);
}

const char *scratch_path(const char *name) {
    if (!scratch_folder) {
        const char *parent = getenv("TMPDIR");
        char *pattern = rx_path_join(test_arena, parent ? parent : "/tmp", "runexp-test-XXXXXX");
        scratch_folder = rx_own(test_arena, mkdtemp(pattern), remove_folder);
    }
    return rx_path_join(test_arena, scratch_folder, name);
}

const char *scratch_file(const char *name, const char *contents) {
    rx_error error;
    const char *path = scratch_path(name);
    must(rx_write_file(path, contents, strlen(contents), &error), &error);
    return path;
}

const char *source_path(const char *name) {
    const char *top = getenv("srcdir");
    return rx_path_join(test_arena, top ? top : ".", name);
}

static rx_status run_all(rx_arena *arena, void *context, rx_error *error) {
    (void)context, (void)error;
    test_arena = arena;
    run_tests(arena);
    return RX_OK;
}

int main(void) {
    rx_error error;
    setvbuf(stdout, NULL, _IOLBF, 0);
    rx_set_threads(2);
    must(rx_guarded(run_all, NULL, NULL, &error), &error);
    printf("1..%zu\n", tests);
    return failures != 0;
}
