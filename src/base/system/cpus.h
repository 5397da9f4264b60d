/* How many CPUs a container or a batch job was granted, which may be fewer than it can see. */
#ifndef RX_BASE_SYSTEM_CPUS_H
#define RX_BASE_SYSTEM_CPUS_H

#include <stddef.h>

/* The least of the CPUs that it may run on, the cgroup's quota and SLURM_CPUS_PER_TASK. */
size_t rx_granted_cpus(void);

#endif
