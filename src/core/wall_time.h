#pragma once

#include <time.h>

// In seconds, from no particular moment.
static inline double wall_time(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
