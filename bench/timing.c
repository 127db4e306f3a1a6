#include "benchmark.h"

#include <stdlib.h>
#include <time.h>

static const double LEAST_RUN_SECONDS = 0.1;

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

static tumble_status run(tumble_world *world, uint64_t steps, double *seconds) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    tumble_status status = tumble_step(world, steps);
    clock_gettime(CLOCK_MONOTONIC, &end);
    *seconds = (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
    return status;
}

tumble_status time_steps(tumble_world *world, timing *result) {
    double seconds = 0, runs[TIMED_RUNS];
    uint64_t steps = 1;
    tumble_status status = tumble_step(world, 1);
    while (!status && !(status = run(world, steps, &seconds)) && seconds < LEAST_RUN_SECONDS)
        steps *= 2;
    for (int i = 0; i < TIMED_RUNS && !status; i++) {
        status = run(world, steps, &seconds);
        runs[i] = seconds / (double)steps;
    }
    if (status)
        return status;
    double median = median_of(runs, TIMED_RUNS);
    *result = (timing){steps, median, runs[0], runs[TIMED_RUNS - 1]};
    return TUMBLE_OK;
}
