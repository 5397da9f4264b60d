/* Stops the threads that OpenBLAS starts as it loads. Under a cap on memory they must not even
 * start, so the program then restarts without them, which needs glibc. */
#include "base/system/blas_threads.h"

#include <unistd.h> /* defines __GLIBC__ */

#if defined(HAVE_OPENBLAS) && defined(__GLIBC__)
#include <stdbool.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>

static bool is_capped(void) {
    struct rlimit space, data;
    return getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
           (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY);
}

/* As it loads, OpenBLAS starts a thread for each CPU. They are never used, but each maps 128 MiB,
 * or spins for ever under a cap that has no room. Only a variable stops that, and the C library
 * forgets one that is set this early, so the program starts again with it. */
static void restart_without_blas_threads(int argc, char **argv, char **environment) {
    enum { MOST_VARIABLES = 4096 };
    (void)argc;
    if (!is_capped())
        return;
    char setting[] = "OPENBLAS_NUM_THREADS=1", *variables[MOST_VARIABLES + 2] = {setting};
    for (size_t i = 0; environment[i]; i++) {
        if (i == MOST_VARIABLES || (!i && !strcmp(environment[i], setting)))
            return;
        variables[i + 1] = environment[i];
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    execve((const char *)getauxval(AT_EXECFN), argv, variables);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(int, char **,
                                                            char **) = restart_without_blas_threads;
#endif

#ifdef HAVE_OPENBLAS
void openblas_set_num_threads(int threads);
int blas_thread_shutdown_(void) __attribute__((weak)); /* what OpenBLAS calls before a fork */
#endif

/* Each of those threads spins for a tenth of a second before it sleeps, and so keeps a core from
 * ours while they read the data. */
void rx_prevent_blas_threads(void) {
#ifdef HAVE_OPENBLAS
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
#endif
}
