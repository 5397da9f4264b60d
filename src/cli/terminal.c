/* Prints findings, and draws the progress bar. */
#include "cli/terminal.h"

#include "base/parallel.h"
#include "base/system/clock.h"
#include "base/text.h"
#include "config/keys.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double first_draw_after = 0.5, seconds_between_draws = 0.1;

void rx_terminal_clear(rx_terminal *terminal) {
    if (terminal->bar_shown)
        fputs("\r\033[K", stderr);
    terminal->bar_shown = false;
}

/* The message is all there is to go by, since rx_error is public and cannot gain a field. */
void rx_mention_set(rx_error *error) {
    const char *advice = strstr(error->message, "set `");
    if (!advice)
        advice = strstr(error->message, "under `");
    if (!advice)
        return;
    const char *quoted = strchr(advice, '`') + 1, *name = "KEY";
    size_t length = strcspn(quoted, ":`");
    for (const rx_key *key = rx_data_section.keys; key->name; key++)
        if (strlen(key->name) == length && strncmp(key->name, quoted, length) == 0)
            name = key->name;
    rx_error_set(error, RX_NOWHERE, "%s (here, write --set data.%s=VALUE)", error->message, name);
}

static void print_finding(void *context, const rx_finding *finding) {
    rx_terminal *terminal = context;
    rx_terminal_clear(terminal);
    char line[4096];
    snprintf(line, sizeof line, "%s%swarning: %s%s%s%s: %s",
             terminal->source ? terminal->source : "", terminal->source ? ": " : "",
             rx_finding_name(finding->code), finding->model[0] ? " (" : "", finding->model,
             finding->model[0] ? ")" : "", finding->message);
    rx_make_printable(line);
    fprintf(stderr, "%s\n", line);
}

static void draw_progress(void *context, const char *stage, size_t done, size_t total) {
    static const char full[] = "####################", empty[] = "....................";
    rx_terminal *terminal = context;
    if (rx_clock_seconds() < terminal->next_draw)
        return;
    terminal->next_draw = rx_clock_seconds() + seconds_between_draws;
    int width = sizeof full - 1,
        filled = total ? (int)(rx_min(done, total) * strlen(full) / total) : 0;
    char line[80];
    snprintf(line, sizeof line, "[%.*s%.*s] %zu/%zu %s", filled, full, width - filled, empty, done,
             total, stage);
    /* A line that wraps could not be drawn over. */
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
        line[rx_min(window.ws_col, sizeof line) - 1] = '\0';
    rx_make_printable(line);
    fprintf(stderr, "\r%s\033[K", line);
    terminal->bar_shown = true;
}

rx_listener rx_terminal_listener(rx_terminal *terminal, const char *source, bool quiet) {
    *terminal = (rx_terminal){.source = source, .next_draw = rx_clock_seconds() + first_draw_after};
    if (quiet)
        return (rx_listener){0};
    const char *kind = getenv("TERM");
    bool can_draw = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    return (rx_listener){terminal, print_finding, can_draw ? draw_progress : NULL};
}
