/* Starting gnuplot costs more than most figures do, so one process draws many files and prints a
 * mark after each. It ends at its first error; a new process then goes on after that file. */
#include "report/figures/render.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/system/child_process.h"
#include "base/system/interrupt.h"
#include "report/figures/plot.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FILES_PER_PROCESS = 100, FILES_WORTH_A_PROCESS = 4, MOST_HANGS = 2 };

#define VERSION_MARK "runexp sees gnuplot "
#define DRAWN_MARK "runexp sees a figure"

typedef struct {
    rx_figure *figure;
    unsigned format;
    const char *file;
} drawing;

/* One gnuplot after another, on a share of the drawings. */
typedef struct {
    rx_child *child;
    drawing *drawings;
    size_t count, next;
    size_t given;          /* the process was given the drawings before this one */
    size_t heard;          /* bytes of its output */
    bool greeted;          /* it has printed its version, so it does run scripts */
    const char *complaint; /* its last line since the last mark */
    size_t hangs;
} lane;

typedef struct {
    rx_arena *arena;
    const char *folder;
    double patience;
    const char *version, *trouble;
} renderer;

static void note_trouble(renderer *self, const char *trouble) {
    if (!self->trouble)
        self->trouble = trouble;
}

/* gnuplot does not notice a write that fails, so look for the format's last bytes. */
static bool is_whole(const char *path, unsigned format) {
    const char *end = format == RX_FIGURE_SVG   ? "</svg>"
                      : format == RX_FIGURE_PNG ? "IEND\xAE\x42\x60\x82"
                                                : "%%EOF";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    char tail[16];
    bool whole = fseek(file, -(long)sizeof tail, SEEK_END) == 0 &&
                 fread(tail, 1, sizeof tail, file) == sizeof tail &&
                 memmem(tail, sizeof tail, end, strlen(end));
    fclose(file);
    return whole;
}

static void start(renderer *self, lane *lane) {
    lane->given = rx_min(lane->count, lane->next + FILES_PER_PROCESS);
    const char **arguments = RX_NEW(self->arena, const char *, 7 * (lane->given - lane->next + 1));
    const char **at = arguments;
    *at++ = "gnuplot";
    *at++ = "-d";
    *at++ = "-e";
    *at++ = "print sprintf('" VERSION_MARK "%.1f.%s', GPVAL_VERSION, GPVAL_PATCHLEVEL)";
    for (size_t i = lane->next; i < lane->given; i++) {
        *at++ = "-e";
        *at++ = "reset session";
        *at++ = "-e";
        *at++ =
            rx_format(self->arena, "formats = '%s'", rx_figure_extension(lane->drawings[i].format));
        *at++ = rx_format(self->arena, "%s.gp", lane->drawings[i].figure->name);
        *at++ = "-e";
        *at++ = "print '" DRAWN_MARK "'";
    }
    lane->heard = 0;
    lane->greeted = false;
    lane->complaint = NULL;
    int failure = rx_child_start(lane->child, self->folder, arguments, self->patience);
    if (failure) {
        note_trouble(self, failure == ENOENT
                               ? "gnuplot was not found; install it (gnuplot-nox on Debian and "
                                 "Ubuntu) and run again"
                               : rx_format(self->arena, "gnuplot could not be started: %s",
                                           strerror(failure)));
        lane->next = lane->count;
    }
}

static void hear(renderer *self, lane *lane, const char *line) {
    if (strncmp(line, VERSION_MARK, strlen(VERSION_MARK)) == 0) {
        self->version = rx_printable(self->arena, line + strlen(VERSION_MARK));
        lane->greeted = true;
    } else if (strcmp(line, DRAWN_MARK) == 0 && lane->next < lane->given) {
        drawing *drawn = &lane->drawings[lane->next++];
        if (is_whole(rx_path_join(self->arena, self->folder, drawn->file), drawn->format))
            drawn->figure->rendered |= drawn->format;
        else
            note_trouble(self, rx_format(self->arena,
                                         "gnuplot did not write all of %s; is the disk full?",
                                         drawn->file));
        lane->complaint = NULL;
        rx_child_allow(lane->child, self->patience);
    } else if (line[strspn(line, " \t")]) {
        lane->complaint = line + strspn(line, " \t");
    }
}

static void hear_lines(renderer *self, lane *lane) {
    rx_text *said = &lane->child->said;
    for (char *end; (end = memchr(said->chars + lane->heard, '\n', said->length - lane->heard));) {
        size_t length = (size_t)(end - said->chars) - lane->heard;
        hear(self, lane, rx_strndup(self->arena, said->chars + lane->heard, rx_min(length, 200)));
        lane->heard += length + 1;
    }
}

/* After a process has ended early: gives up its current drawing, or all if it is of no use. */
static void pass_over_failure(renderer *self, lane *lane) {
    const char *file = lane->drawings[lane->next++].file;
    if (lane->child->timed_out) {
        lane->hangs++;
        note_trouble(self, rx_format(self->arena,
                                     "gnuplot hung over %s and was stopped after %g seconds; try "
                                     "it on that script",
                                     file, self->patience));
    } else {
        note_trouble(self, rx_format(self->arena,
                                     "gnuplot failed on %s (%s); try it on that script, with "
                                     "version 5.4 or later",
                                     file,
                                     lane->complaint ? rx_printable(self->arena, lane->complaint)
                                                     : "without a message"));
    }
    if (!lane->greeted || lane->hangs == MOST_HANGS)
        lane->next = lane->count;
}

static void run_lanes(renderer *self, lane *lanes, size_t count) {
    rx_child *children[RX_MOST_CHILDREN];
    for (size_t i = 0; i < count; i++)
        children[i] = lanes[i].child = rx_child_new(self->arena);
    for (;;) {
        bool running = false;
        for (lane *lane = lanes; lane < lanes + count; lane++) {
            hear_lines(self, lane);
            if (!lane->child->pid && lane->next < lane->given)
                pass_over_failure(self, lane);
            if (!lane->child->pid)
                lane->given = 0;
            if (!lane->child->pid && lane->next < lane->count && !rx_interrupted())
                start(self, lane);
            running |= lane->child->pid != 0;
        }
        if (!running)
            return;
        rx_children_listen(children, count);
    }
}

/* Leaves only the files that were asked for and came out whole; returns how many are missing. */
static size_t remove_unrendered(const renderer *self, const rx_figures *figures,
                                const unsigned *wanted) {
    size_t lost = 0;
    for (unsigned format = RX_FIGURE_SVG; format <= RX_FIGURE_PDF; format *= 2)
        for (size_t i = 0; i < figures->count; i++)
            if (!(figures->items[i].rendered & format)) {
                unlink(rx_format(self->arena, "%s/%s.%s", self->folder, figures->items[i].name,
                                 rx_figure_extension(format)));
                lost += (wanted[i] & format) != 0;
            }
    return lost;
}

const char *rx_render(rx_arena *arena, const char *folder, rx_figures *figures,
                      const unsigned *wanted, double patience) {
    renderer self = {.arena = rx_arena_new(arena), .folder = folder, .patience = patience};
    drawing *drawings = NULL;
    size_t count = 0;
    for (unsigned format = RX_FIGURE_SVG; format <= RX_FIGURE_PDF; format *= 2)
        for (size_t i = 0; i < figures->count; i++)
            if (wanted[i] & format)
                *RX_PUSH(self.arena, drawings, count) =
                    (drawing){&figures->items[i], format,
                              rx_format(self.arena, "%s.%s", figures->items[i].name,
                                        rx_figure_extension(format))};

    lane lanes[RX_MOST_CHILDREN] = {0};
    size_t lane_count =
        rx_min(rx_min(rx_workers(), RX_MOST_CHILDREN), rx_blocks(count, FILES_WORTH_A_PROCESS));
    for (size_t i = 0; i < count; i++) {
        lane *lane = &lanes[i % lane_count];
        *RX_PUSH(self.arena, lane->drawings, lane->count) = drawings[i];
    }
    if (figures->gnuplot_hangs)
        note_trouble(&self, "gnuplot hung in an earlier run of the sweep and was not tried again; "
                            "see that run's findings");
    else
        run_lanes(&self, lanes, lane_count);
    for (size_t i = 0; i < lane_count; i++)
        figures->gnuplot_hangs |= lanes[i].hangs > 0;

    size_t lost = remove_unrendered(&self, figures, wanted);
    figures->gnuplot_version = self.version ? rx_strdup(arena, self.version) : NULL;
    const char *failure =
        lost ? rx_format(
                   arena,
                   "%zu of %zu figure files were not drawn, but figures/ has their scripts: %s",
                   lost, count, self.trouble ? self.trouble : "the run was interrupted")
             : NULL;
    rx_arena_free(self.arena);
    return failure;
}
