/* Reads the limits of control groups from folders laid out as Linux lays them out. */
#include "base/system/cgroup.h"
#include "base/files.h"
#include "tap.h"

#include <math.h>

static void put(rx_arena *arena, const char *name, const char *contents) {
    rx_error error;
    must(rx_make_folder(arena, rx_path_folder(arena, scratch_path(name)), &error), &error);
    scratch_file(name, contents);
}

static void expect(const char *root, double bytes, double cpus) {
    ok(rx_cgroup_bytes(scratch_path(root)) == bytes, "%s: %g bytes", root, bytes);
    ok(rx_cgroup_cpus(scratch_path(root)) == cpus, "%s: %g CPUs", root, cpus);
}

void run_tests(rx_arena *arena) {
    expect("absent", INFINITY, INFINITY);

    put(arena, "v1/proc/self/cgroup",
        "5:cpuset:/other\n4:memory:/job/step\n2:cpuacct,cpu:/job/step\n0::/\n");
    put(arena, "v1/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put(arena, "v1/sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000000000\n");
    put(arena, "v1/sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "250000\n");
    put(arena, "v1/sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
    put(arena, "v1/sys/fs/cgroup/cpu/job/step/cpu.cfs_quota_us", "-1\n");
    put(arena, "v1/sys/fs/cgroup/cpu/job/step/cpu.cfs_period_us", "100000\n");
    put(arena, "v1/sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
    put(arena, "v1/sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    expect("v1", 5e9, 2.5);

    put(arena, "container/proc/self/cgroup", "4:memory:/docker/abc\n");
    put(arena, "container/sys/fs/cgroup/memory/memory.limit_in_bytes", "1000000\n");
    expect("container", 1e6, INFINITY);

    put(arena, "v2/proc/self/cgroup", "0::/job/step\n");
    put(arena, "v2/sys/fs/cgroup/job/memory.max", "2000000\n");
    put(arena, "v2/sys/fs/cgroup/job/cpu.max", "25000 50000\n");
    put(arena, "v2/sys/fs/cgroup/job/step/memory.max", "max\n");
    put(arena, "v2/sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    expect("v2", 2e6, 0.5);
}
