#include "base/system/child_process.h"

#include "base/system/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOMENT_MS = 50, MOST_OUTPUT = 32 << 20 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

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

static int spawn(pid_t *pid, const char *folder, const char *const *arguments, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int failure = ENOMEM;
    if (posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
        posix_spawn_file_actions_addchdir_np(&actions, folder) == 0)
        failure = posix_spawnp(pid, arguments[0], &actions, &attributes, (char *const *)arguments,
                               environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int rx_child_start(rx_child *child, const char *folder, const char *const *arguments,
                   double seconds) {
    rx_text_clear(&child->said);
    child->timed_out = false;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    pid_t pid = 0;
    int failure = spawn(&pid, folder, arguments, ends[1]);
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
    child->deadline = now() + seconds;
    child->overdue = false;
}

void rx_children_listen(rx_child *const *children, size_t count) {
    struct pollfd pipes[RX_MOST_CHILDREN];
    for (size_t i = 0; i < count; i++)
        pipes[i] = (struct pollfd){children[i]->pid ? children[i]->pipe : -1, POLLIN, 0};
    poll(pipes, count, MOMENT_MS);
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
        /* Late output gets one more hearing: it is this process that may have been held up. */
        if (child->pid && now() > child->deadline) {
            child->timed_out = child->overdue;
            child->overdue = true;
        }
        if (ended || child->timed_out || child->said.length > MOST_OUTPUT || rx_interrupted())
            stop(child);
    }
}
