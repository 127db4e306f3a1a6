#include "core/memory_limit.h"

#include "core/portable.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Leaves in `line` the first that starts with `start`, without its ending.
static bool find_line(const char *path, const char *start, char line[PATH_MAX]) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool is_found = false;
    while (!is_found && fgets(line, PATH_MAX, file))
        is_found = strncmp(line, start, strlen(start)) == 0;
    (void)fclose(file);
    if (is_found)
        line[strcspn(line, "\n")] = 0;
    return is_found;
}

uint64_t memory_limit_of_group(const char *membership, const char *mount) {
    char entry[PATH_MAX], path[2 * PATH_MAX], value[PATH_MAX];
    uint64_t least = UINT64_MAX;
    if (!find_line(membership, "0::/", entry))
        return least;
    char *group = entry + strlen("0::");
    for (char *end = strchr(group, 0); end; end = strrchr(group, '/')) {
        *end = 0;
        (void)snprintf(path, sizeof path, "%s%s/memory.max", mount, group);
        uint64_t bytes = find_line(path, "", value) ? strtoull(value, NULL, 10) : 0; // "max" gives 0
        least = bytes ? MIN(least, bytes) : least;
    }
    return least;
}

uint64_t memory_limit(void) {
    uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t allowed = memory_limit_of_group("/proc/self/cgroup", "/sys/fs/cgroup");
    return MIN(installed, allowed);
}
