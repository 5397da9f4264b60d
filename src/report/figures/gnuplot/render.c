/* Runs gnuplot on the scripts. Starting it costs more than most figures do, so one process draws
 * many files and prints a line after each. gnuplot exits at its first error; a new process then
 * continues with the next file. */
#include "report/figures/gnuplot/render.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/system/child_process.h"
#include "base/system/interrupt.h"
#include "report/figures/gnuplot/plot.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FILES_PER_PROCESS = 100, FILES_WORTH_A_PROCESS = 4, MOST_HANGS = 2 };

#define VERSION_LINE "runexp sees gnuplot "
#define DONE_LINE "runexp sees a figure"
/* gnuplot starts an SVG in the colour with which the one before it ended. A blank plot in between
 * makes the bytes the same however the files are shared among processes. */
#define BLANK_SVG                                                                                  \
    "reset; set terminal svg; set output '/dev/null'; plot [0:1] [0:1] 0; unset output"

typedef struct {
    rx_figure *figure;
    unsigned format;
    const char *file;
} picture_file;

/* A share of the files, which one gnuplot process at a time works through. */
typedef struct {
    rx_child *child;
    picture_file *files;
    size_t count, next;
    size_t batch_end;         /* the running process was given the files before this index */
    size_t bytes_read;        /* of the process's output */
    bool printed_version;     /* this shows that gnuplot can run scripts at all */
    const char *last_message; /* the last line printed since a file was finished */
    size_t hangs;
} file_queue;

typedef struct {
    rx_arena *arena;
    const char *folder;
    double timeout;
    const char *version, *first_failure;
    bool lacks_cairo;
} renderer;

static void note_failure(renderer *self, const char *failure) {
    if (!self->first_failure)
        self->first_failure = failure;
}

/* gnuplot does not notice a write that fails, so look for the format's last bytes. */
static bool is_complete(const char *path, unsigned format) {
    const char *end = format == RX_FIGURE_SVG   ? "</svg>"
                      : format == RX_FIGURE_PNG ? "IEND\xAE\x42\x60\x82"
                                                : "%%EOF";
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char tail[16];
    bool has_tail = fseek(file, -(long)sizeof tail, SEEK_END) == 0 &&
                    fread(tail, 1, sizeof tail, file) == sizeof tail;
    fclose(file);
    return has_tail && memmem(tail, sizeof tail, end, strlen(end));
}

static void start(renderer *self, file_queue *queue) {
    queue->batch_end = rx_min(queue->count, queue->next + FILES_PER_PROCESS);
    const char **arguments =
        RX_NEW(self->arena, const char *, 9 * (queue->batch_end - queue->next + 1));
    const char **at = arguments;
    *at++ = "gnuplot";
    *at++ = "-d";
    *at++ = "-e";
    *at++ = "print sprintf('" VERSION_LINE "%.1f.%s', GPVAL_VERSION, GPVAL_PATCHLEVEL)";
    for (size_t i = queue->next; i < queue->batch_end; i++) {
        if (queue->files[i].format == RX_FIGURE_SVG) {
            *at++ = "-e";
            *at++ = BLANK_SVG;
        }
        *at++ = "-e";
        *at++ = "reset session";
        *at++ = "-e";
        *at++ =
            rx_format(self->arena, "formats = '%s'", rx_figure_extension(queue->files[i].format));
        *at++ = rx_format(self->arena, "%s.gp", queue->files[i].figure->name);
        *at++ = "-e";
        *at++ = "print '" DONE_LINE "'";
    }
    queue->bytes_read = 0;
    queue->printed_version = false;
    queue->last_message = NULL;
    int failure = rx_child_start(queue->child, self->folder, arguments, self->timeout);
    if (failure) {
        note_failure(self, failure == ENOENT
                               ? "gnuplot was not found; install it (gnuplot-nox on Debian and "
                                 "Ubuntu) and run again"
                               : rx_format(self->arena, "gnuplot could not be started: %s",
                                           strerror(failure)));
        queue->next = queue->count;
    }
}

static void read_line(renderer *self, file_queue *queue, const char *line) {
    if (strncmp(line, VERSION_LINE, strlen(VERSION_LINE)) == 0) {
        self->version = rx_printable(self->arena, line + strlen(VERSION_LINE));
        queue->printed_version = true;
    } else if (strcmp(line, DONE_LINE) == 0 && queue->next < queue->batch_end) {
        picture_file *drawn = &queue->files[queue->next++];
        if (is_complete(rx_path_join(self->arena, self->folder, drawn->file), drawn->format))
            drawn->figure->rendered |= drawn->format;
        else
            note_failure(self, rx_format(self->arena,
                                         "gnuplot did not write all of %s; is the disk full?",
                                         drawn->file));
        queue->last_message = NULL;
        rx_child_allow(queue->child, self->timeout);
    } else if (line[strspn(line, " \t")]) {
        queue->last_message = line + strspn(line, " \t");
    }
}

static void read_lines(renderer *self, file_queue *queue) {
    rx_text *said = &queue->child->said;
    for (char *end;
         (end = memchr(said->chars + queue->bytes_read, '\n', said->length - queue->bytes_read));) {
        size_t length = (size_t)(end - said->chars) - queue->bytes_read;
        read_line(self, queue,
                  rx_strndup(self->arena, said->chars + queue->bytes_read, rx_min(length, 200)));
        queue->bytes_read += length + 1;
    }
}

/* Called when a process has ended early. Skips the file that it was drawing, or all that remain if
 * gnuplot cannot run scripts or keeps hanging. */
static void skip_failed_file(renderer *self, file_queue *queue) {
    unsigned format = queue->files[queue->next].format;
    const char *file = queue->files[queue->next++].file;
    if (format != RX_FIGURE_SVG && queue->last_message &&
        strstr(queue->last_message, "unknown or ambiguous terminal type")) {
        self->lacks_cairo = true;
        note_failure(self, "this gnuplot was built without cairo, which PNG and PDF need, so the "
                           "figures are SVG; install one with cairo (gnuplot-nox on Debian and "
                           "Ubuntu) and run again");
        while (queue->next < queue->count && queue->files[queue->next].format == format)
            queue->next++;
    } else if (queue->child->timed_out) {
        queue->hangs++;
        note_failure(self, rx_format(self->arena,
                                     "gnuplot hung over %s and was stopped after %g seconds; try "
                                     "it on that script",
                                     file, self->timeout));
    } else {
        note_failure(self,
                     rx_format(self->arena,
                               "gnuplot failed on %s (%s); try it on that script, with "
                               "version 5.4 or later",
                               file,
                               queue->last_message ? rx_printable(self->arena, queue->last_message)
                                                   : "without a message"));
    }
    if (!queue->printed_version || queue->hangs == MOST_HANGS)
        queue->next = queue->count;
}

static void run_queues(renderer *self, file_queue *queues, size_t count) {
    rx_child *children[RX_MOST_CHILDREN];
    for (size_t i = 0; i < count; i++)
        children[i] = queues[i].child = rx_child_new(self->arena);
    for (;;) {
        bool running = false;
        for (file_queue *queue = queues; queue < queues + count; queue++) {
            read_lines(self, queue);
            if (!queue->child->pid && queue->next < queue->batch_end)
                skip_failed_file(self, queue);
            if (!queue->child->pid)
                queue->batch_end = 0;
            if (!queue->child->pid && queue->next < queue->count && !rx_interrupted())
                start(self, queue);
            running |= queue->child->pid != 0;
        }
        if (!running)
            return;
        rx_children_listen(children, count);
    }
}

/* Leaves only the files that came out whole; returns how many are missing. */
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

/* Returns how many files were wanted. */
static size_t draw_files(renderer *self, rx_figures *figures, const unsigned *wanted) {
    picture_file *files = NULL;
    size_t count = 0;
    for (unsigned format = RX_FIGURE_SVG; format <= RX_FIGURE_PDF; format *= 2)
        for (size_t i = 0; i < figures->count; i++)
            if (wanted[i] & format)
                *RX_PUSH(self->arena, files, count) =
                    (picture_file){&figures->items[i], format,
                                   rx_format(self->arena, "%s.%s", figures->items[i].name,
                                             rx_figure_extension(format))};

    file_queue queues[RX_MOST_CHILDREN] = {0};
    size_t queue_count =
        rx_min(rx_min(rx_workers(), RX_MOST_CHILDREN), rx_blocks(count, FILES_WORTH_A_PROCESS));
    for (size_t i = 0; i < count; i++) {
        file_queue *queue = &queues[i % queue_count];
        *RX_PUSH(self->arena, queue->files, queue->count) = files[i];
    }
    if (figures->gnuplot_hangs)
        note_failure(self, "gnuplot hung in an earlier run of the sweep and was not tried again; "
                           "see that run's findings");
    else
        run_queues(self, queues, queue_count);
    for (size_t i = 0; i < queue_count; i++)
        figures->gnuplot_hangs |= queues[i].hangs > 0;
    return count;
}

const char *rx_render(rx_arena *arena, const char *folder, rx_figures *figures,
                      const unsigned *wanted, double timeout) {
    renderer self = {.arena = rx_arena_new(arena), .folder = folder, .timeout = timeout};
    size_t count = draw_files(&self, figures, wanted);
    if (self.lacks_cairo) {
        unsigned *instead = RX_NEW(self.arena, unsigned, figures->count);
        for (size_t i = 0; i < figures->count; i++)
            instead[i] = wanted[i] & RX_FIGURE_SVG ? 0 : RX_FIGURE_SVG;
        draw_files(&self, figures, instead);
    }

    size_t lost = remove_unrendered(&self, figures, wanted);
    figures->gnuplot_version = self.version ? rx_strdup(arena, self.version) : NULL;
    const char *failure =
        lost ? rx_format(
                   arena,
                   "%zu of %zu figure files were not drawn, but figures/ has their scripts: %s",
                   lost, count, self.first_failure ? self.first_failure : "the run was interrupted")
             : NULL;
    rx_arena_free(self.arena);
    return failure;
}
