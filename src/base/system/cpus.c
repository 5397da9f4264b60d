/* Reads the grant of CPUs from the affinity mask, the cgroup and Slurm's environment. */
#include "base/system/cpus.h"

#include "base/system/cgroup.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static double visible_cpus(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return fmax(1, (double)sysconf(_SC_NPROCESSORS_ONLN));
}

size_t rx_granted_cpus(void) {
    double cpus = fmin(visible_cpus(), ceil(rx_cgroup_cpus("")));
    const char *slurm = getenv("SLURM_CPUS_PER_TASK");
    long per_task = slurm ? strtol(slurm, NULL, 10) : 0;
    return (size_t)(per_task > 0 ? fmin(cpus, (double)per_task) : cpus);
}
