/* Starts child processes with posix_spawn(), collects their output and enforces deadlines. */
#include "base/system/child_process.h"

#include "base/files.h"
#include "base/system/clock.h"
#include "base/system/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { POLL_MS = 50, MOST_OUTPUT = 32 << 20 };

/* The child leads a process group, so that what a wrapper script has started goes with it. */
static void stop(void *object) {
    rx_child *child = object;
    if (child->pid == 0)
        return;
    kill(-child->pid, SIGKILL);
    while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(child->pipe);
    child->pid = 0;
}

rx_child *rx_child_new(rx_arena *arena) {
    rx_child *child = RX_NEW(arena, rx_child, 1);
    child->said = rx_text_new(arena);
    return rx_own(arena, child, stop);
}

/* Returns 0 and the program's absolute path, or the errno that execvp() would give. */
static int find_program(rx_arena *arena, const char *name, const char **path) {
    const char *search = getenv("PATH");
    char *rest = rx_strdup(arena, search ? search : "/bin:/usr/bin");
    int failure = ENOENT;
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        struct stat status;
        *path = rx_path_join(arena, rx_path_resolve(arena, *folder ? folder : "."), name);
        if (stat(*path, &status) != 0)
            continue;
        if (S_ISREG(status.st_mode) && access(*path, X_OK) == 0)
            return 0;
        failure = EACCES;
    }
    return failure;
}

/* posix_spawn() has no portable way to change folder, and fork() is slow in a large process. So sh
 * changes folder and then becomes the program. Its script is fixed, and reads no argument as code.
 */
static const char **command_in_folder(rx_arena *arena, const char *folder, const char *program,
                                      const char *const *arguments) {
    const char *start[] = {"/bin/sh", "-c", "cd \"$0\" && exec \"$@\"",
                           rx_path_resolve(arena, folder), program};
    const char **command = rx_copy(arena, start, RX_COUNT(start), sizeof *start);
    size_t count = RX_COUNT(start);
    do
        *RX_PUSH(arena, command, count) = *++arguments;
    while (*arguments);
    return command;
}

static int spawn(pid_t *pid, const char *const *command, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int failure = ENOMEM;
    if (posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0)
        failure =
            posix_spawn(pid, command[0], &actions, &attributes, (char *const *)command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int rx_child_start(rx_child *child, const char *folder, const char *const *arguments,
                   double seconds) {
    rx_text_clear(&child->said);
    child->timed_out = false;
    const char *program;
    int failure = find_program(child->said.arena, arguments[0], &program), ends[2];
    if (failure)
        return failure;
    const char **command = command_in_folder(child->said.arena, folder, program, arguments);
    if (pipe(ends) != 0)
        return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t pid = 0;
    failure = spawn(&pid, command, ends[1]);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        return failure;
    }
    child->pid = pid;
    child->pipe = ends[0];
    rx_child_allow(child, seconds);
    return 0;
}

void rx_child_allow(rx_child *child, double seconds) {
    child->deadline = rx_clock_seconds() + seconds;
    child->overdue = false;
}

void rx_children_listen(rx_child *const *children, size_t count) {
    struct pollfd pipes[RX_MOST_CHILDREN];
    for (size_t i = 0; i < count; i++)
        pipes[i] = (struct pollfd){children[i]->pid ? children[i]->pipe : -1, POLLIN, 0};
    poll(pipes, count, POLL_MS);
    for (size_t i = 0; i < count; i++) {
        rx_child *child = children[i];
        bool ended = false;
        if (pipes[i].revents) {
            char bytes[16384];
            ssize_t length = read(child->pipe, bytes, sizeof bytes);
            if (length > 0)
                rx_text_append(&child->said, bytes, (size_t)length);
            ended = length == 0 || (length < 0 && errno != EINTR);
        }
        /* A child times out only at the second poll past its deadline, since the delay may have
         * been in this process. */
        if (child->pid && rx_clock_seconds() > child->deadline) {
            child->timed_out = child->overdue;
            child->overdue = true;
        }
        if (ended || child->timed_out || child->said.length > MOST_OUTPUT || rx_interrupted())
            stop(child);
    }
}
