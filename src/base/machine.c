#include "base/machine.h"

#include "base/macros.h"

#include <hwloc.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

enum { USUAL_CACHE_BYTES = 1 << 20 };

/* Not through hwloc: loading its topology takes longer than all the rest of vs_start. */
void vs__allowed_cpus(int *allowed) {
    cpu_set_t mask[VS_MAX_CPUS / CPU_SETSIZE] = {0};
    sched_getaffinity(0, sizeof mask, mask);
    for (size_t cpu = 0; cpu < VS_MAX_CPUS; cpu++)
        allowed[cpu] = CPU_ISSET_S(cpu, sizeof mask, mask) != 0;
}

/* The file's number in the given column; not positive if there is none. */
static double read_number(const char *mount, const char *group, const char *name, int column) {
    char path[PATH_MAX + 64], text[64] = "", *next = text;
    snprintf(path, sizeof path, "%s%s/%s", mount, group, name);
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    bool read = fgets(text, sizeof text, file);
    fclose(file);
    double number = 0;
    for (int i = 0; read && i <= column; i++) number = strtod(next, &next);
    return number;
}

/* A group is bound by each of its ancestors too. */
static double least_quota(char *group, bool unified) {
    const char *mount = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    double least = VS_MAX_CPUS;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        double quota = read_number(mount, group, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
        if (quota <= 0) continue;
        double period =
            read_number(mount, group, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
        if (period > 0) least = VS_LEAST(least, quota / period);
    }
    return least;
}

static bool lists_cpu(char *controllers) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0) return true;
    return false;
}

double vs__cpu_quota(void) {
    double least = VS_MAX_CPUS;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups) return least;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (!group) continue;
        bool unified = !*controllers;
        double quota = unified || lists_cpu(controllers) ? least_quota(group, unified) : least;
        least = VS_LEAST(least, quota);
    }
    fclose(groups);
    return least;
}

size_t vs__private_cache_bytes(void) {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology)) return USUAL_CACHE_BYTES;
    hwloc_obj_t cache = hwloc_topology_load(topology)
                            ? NULL
                            : hwloc_get_obj_by_type(topology, HWLOC_OBJ_L2CACHE, 0);
    size_t bytes = cache && cache->attr->cache.size ? cache->attr->cache.size : USUAL_CACHE_BYTES;
    hwloc_topology_destroy(topology);
    return bytes;
}

double vs__machine_bytes(void) {
    struct sysinfo info = {0};
    sysinfo(&info);
    return ((double)info.totalram + (double)info.totalswap) * info.mem_unit;
}

void vs__advise_inside(char *start, size_t bytes, size_t page, int advice) {
    size_t skipped = (page - (uintptr_t)start % page) % page;
    if (bytes >= skipped + page) madvise(start + skipped, (bytes - skipped) / page * page, advice);
}
