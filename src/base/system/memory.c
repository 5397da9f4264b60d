/* Reads the limits on memory from the resource limits and from Linux's /proc and cgroups. Other
 * systems lack those files, which leaves the resource limits and the size of the machine's memory.
 */
#include "base/system/memory.h"

#include "base/system/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static const double MEGABYTE = 1e6, NEGLIGIBLE = 16e6, KIBIBYTE = 1024;

/* What follows `key` on the first line that starts with it; "" if there is none. */
static const char *read_entry(const char *path, const char *key, char line[PATH_MAX]) {
    const char *entry = NULL;
    FILE *file = fopen(path, "re");
    while (file && !entry && fgets(line, PATH_MAX, file))
        if (strncmp(line, key, strlen(key)) == 0) {
            line[strcspn(line, "\n")] = '\0';
            entry = line + strlen(key);
        }
    if (file)
        fclose(file);
    return entry ? entry : "";
}

/* NaN, which fmin() passes over, where there is no number. */
static double read_number(const char *path, const char *key) {
    char line[PATH_MAX], *end;
    const char *entry = read_entry(path, key, line);
    double number = (double)strtoull(entry, &end, 10);
    return end == entry ? NAN : number;
}

static double in_use(const char *key) {
    return fmax(0, KIBIBYTE * read_number("/proc/self/status", key));
}

static double left_under(struct rlimit limit, const char *key) {
    return limit.rlim_cur == RLIM_INFINITY ? INFINITY : (double)limit.rlim_cur - in_use(key);
}

double rx_address_space_left(void) {
    struct rlimit space, data;
    if (getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0)
        return INFINITY;
    return fmax(0, fmin(left_under(space, "VmSize:"), left_under(data, "VmData:")));
}

double rx_memory_at_hand(void) {
    double least = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    least = fmin(least, KIBIBYTE * read_number("/proc/meminfo", "MemAvailable:"));
    least = fmin(least, rx_cgroup_bytes("") - in_use("RssAnon:"));
    return fmax(0, fmin(least, rx_address_space_left()));
}

rx_status rx_require_memory(double bytes, const char *what, rx_error *error) {
    double at_hand = bytes < NEGLIGIBLE ? INFINITY : rx_memory_at_hand();
    if (bytes <= at_hand)
        return RX_OK;
    rx_error_set(error, RX_NOWHERE,
                 "%s would need %.0f MB, more than the memory at hand (%.0f MB); use fewer "
                 "rows, terms or classes, or a larger machine",
                 what, bytes / MEGABYTE, at_hand / MEGABYTE);
    return getenv("RUNEXP_ON_LOGIN_NODE") ? RX_FAILED : RX_INVALID;
}

void rx_prefer_huge_pages(char *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    enum { PAGE = 4096 };
    size_t offset = (uintptr_t)block % PAGE;
    if (bytes >= 2 * (size_t)RX_HUGE_PAGE)
        madvise(block - offset, bytes + offset, MADV_HUGEPAGE);
#else
    (void)block, (void)bytes;
#endif
}
