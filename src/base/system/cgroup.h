/* The limits that Linux's control groups, of version 1 or 2, set for this process. */
#ifndef RX_BASE_SYSTEM_CGROUP_H
#define RX_BASE_SYSTEM_CGROUP_H

/* Each is infinity where nothing sets a limit, as on other systems. `root` is the folder that holds
 * proc/ and sys/, which is "" outside tests. */
double rx_cgroup_bytes(const char *root);
/* A quota of processor time, so it may be a fraction. */
double rx_cgroup_cpus(const char *root);

#endif
