/* Computes a checksum of the running program's file, which each system finds in its own way. */
#include "base/system/build_id.h"

#include "base/random.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

static uint64_t checksum;

static void sum_program(void) {
    char path[PATH_MAX] = "/proc/self/exe", piece[1 << 15];
#ifdef __APPLE__
    _NSGetExecutablePath(path, &(uint32_t){sizeof path});
#endif
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    for (size_t length; (length = fread(piece, 1, sizeof piece, file));)
        checksum = rx_hash(piece, length, checksum);
    fclose(file);
}

uint64_t rx_build_id(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, sum_program);
    return checksum;
}
