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

static tumble_status step_world(void *world, uint64_t steps) {
    return tumble_step(world, steps);
}

static tumble_status run(work work, uint64_t steps, double *seconds) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    tumble_status status = work.run(work.context, steps);
    clock_gettime(CLOCK_MONOTONIC, &end);
    *seconds = (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
    return status;
}

static timing summarise(uint64_t steps, double runs[TIMED_RUNS]) {
    double median = median_of(runs, TIMED_RUNS);
    return (timing){steps, median / (double)steps, runs[0] / (double)steps, runs[TIMED_RUNS - 1] / (double)steps};
}

tumble_status time_work(work work, uint64_t steps, timing *result) {
    double seconds = 0, runs[TIMED_RUNS] = {0};
    tumble_status status = work.run(work.context, 1);
    while (!status && !(status = run(work, steps, &seconds)) && seconds < LEAST_RUN_SECONDS)
        steps *= 2;
    for (int i = 0; i < TIMED_RUNS && !status; i++)
        status = run(work, steps, &runs[i]);
    *result = summarise(steps, runs);
    return status;
}

tumble_status time_steps(tumble_world *world, uint64_t steps, timing *result) {
    return time_work((work){step_world, world}, steps, result);
}

tumble_status time_from_start(tumble_world *world, uint64_t steps,
                              tumble_status (*rewind)(tumble_world *world, const void *start), const void *start,
                              timing *result) {
    double runs[TIMED_RUNS + 1] = {0};
    tumble_status status = TUMBLE_OK;
    for (int i = 0; i <= TIMED_RUNS && !status; i++)
        if (!(status = rewind(world, start)) && !(status = tumble_step(world, 0)))
            status = run((work){step_world, world}, steps, &runs[i]);
    *result = summarise(steps, runs + 1);
    return status;
}
