/* Reads the grant of CPUs from the cgroup and from Slurm's environment. */
#include "base/system/cpus.h"

#include "base/system/cgroup.h"

#include <math.h>
#include <stdlib.h>

size_t rx_granted_cpus(size_t visible) {
    double cpus = fmin((double)visible, ceil(rx_cgroup_cpus("")));
    const char *slurm = getenv("SLURM_CPUS_PER_TASK");
    long per_task = slurm ? strtol(slurm, NULL, 10) : 0;
    return (size_t)(per_task > 0 ? fmin(cpus, (double)per_task) : cpus);
}
