/* Asks OpenBLAS for its configuration. */
#include "base/system/blas_library.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_OPENBLAS
char *openblas_get_config(void); /* its header clashes with GSL's */
int openblas_get_parallel(void);

static char description[256];

/* OpenBLAS rewrites one buffer at every call, so it is asked only once. */
static void copy_description(void) {
    snprintf(description, sizeof description, "%s", openblas_get_config());
}

const char *rx_blas_description(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, copy_description);
    return description;
}

/* Each call takes a buffer from a table. The serial build takes it without a lock, so two threads
 * can get the same one. The other builds have room for twice MAX_THREADS, of which their own idle
 * threads may hold half. */
size_t rx_blas_most_callers(void) {
    static const char key[] = "MAX_THREADS=";
    if (openblas_get_parallel() == 0)
        return 1;
    const char *entry = strstr(rx_blas_description(), key);
    size_t most = entry ? strtoul(entry + strlen(key), NULL, 10) : 0;
    return most ? most : SIZE_MAX;
}
#else
const char *rx_blas_description(void) {
    return "GSL's own; built without OpenBLAS";
}

size_t rx_blas_most_callers(void) {
    return SIZE_MAX;
}
#endif
