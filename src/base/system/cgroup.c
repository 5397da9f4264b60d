/* Finds the process's control groups in /proc, and reads their limits under /sys/fs/cgroup. */
#include "base/system/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The file's number at `position`, from 0. It is NaN, which fmin() passes over, where there is no
 * limit: version 2 writes that as "max", and version 1 as -1. */
static double read_limit(const char *folder, const char *name, int position) {
    char path[PATH_MAX], line[64], *rest = line;
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return NAN;
    FILE *file = fopen(path, "re");
    if (!file)
        return NAN;
    long long number = 0;
    if (fgets(line, sizeof line, file))
        for (int i = 0; i <= position; i++)
            number = strtoll(rest, &rest, 10);
    fclose(file);
    return number > 0 ? (double)number : NAN;
}

static double bytes_in(const char *folder) {
    return fmin(read_limit(folder, "memory.max", 0),
                read_limit(folder, "memory.limit_in_bytes", 0));
}

static double cpus_in(const char *folder) {
    return fmin(read_limit(folder, "cpu.max", 0) / read_limit(folder, "cpu.max", 1),
                read_limit(folder, "cpu.cfs_quota_us", 0) /
                    read_limit(folder, "cpu.cfs_period_us", 0));
}

static bool is_listed(char *list, const char *controller) {
    for (const char *name; (name = strsep(&list, ","));)
        if (strcmp(name, controller) == 0)
            return true;
    return false;
}

/* A line of /proc/self/cgroup is NUMBER:CONTROLLERS:GROUP, with no controllers in version 2. The
 * limit may stand on any ancestor of the group: on the job under Slurm, and on the root in a
 * container, which sees no group but its own. */
static double least_limit(const char *root, const char *controller,
                          double (*limit_in)(const char *folder)) {
    char line[PATH_MAX], path[2 * PATH_MAX];
    double least = INFINITY;
    snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
    FILE *file = fopen(path, "re");
    if (!file)
        return least;
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group || (*controllers && !is_listed(controllers, controller)))
            continue;
        for (int length = (int)strlen(group); length >= 0; length--)
            if (group[length] == '/' || group[length] == '\0') {
                snprintf(path, sizeof path, "%s/sys/fs/cgroup/%s%.*s", root,
                         *controllers ? controller : ".", length, group);
                least = fmin(least, limit_in(path));
            }
    }
    fclose(file);
    return least;
}

double rx_cgroup_bytes(const char *root) {
    return least_limit(root, "memory", bytes_in);
}

double rx_cgroup_cpus(const char *root) {
    return least_limit(root, "cpu", cpus_in);
}
