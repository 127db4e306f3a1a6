// Benchmarks. Each goes through the public API with default settings, and times whole steps.
#pragma once

#include "tumble/tumble.h"

enum { TIMED_RUNS = 5 };

typedef struct timing {
    uint64_t steps;             // in each run
    double median, least, most; // seconds a step
} timing;

typedef struct figure {
    const char *key;
    double value;
} figure;

typedef struct bench_row {
    const char *unit;
    double work; // in a step
    timing timing;
    figure checks[4]; // those in use have a key
} bench_row;

typedef struct bench_request {
    const char *name, *chute_file, *robot_file;
    tumble_device_def device;
} bench_request;

// The benchmarks of one solver. The last two are asked only of a name that it knows.
typedef struct bench_family {
    bool (*knows)(const char *name);
    tumble_status (*estimate)(const bench_request *request, uint64_t *bytes);
    tumble_status (*run)(const bench_request *request, bench_row *row);
} bench_family;

extern const bench_family GRAVITY_BENCHMARKS, GRAIN_BENCHMARKS, SWEEP_BENCHMARKS, BODY_BENCHMARKS, RUBBLE_BENCHMARKS,
    QUADRUPED_BENCHMARKS, PICTURE_BENCHMARKS;

// For reading names: each moves the text past what it takes.
bool take_word(const char **text, const char *word);
uint64_t take_count(const char **text); // 0 if there is none

double scattered(uint64_t number); // from -1 to 1, at random but always the same

typedef struct work {
    tumble_status (*run)(void *context, uint64_t steps);
    void *context;
} work;

// Warms up, then times TIMED_RUNS runs of at least `steps`, each long enough to hide the clock and the call.
tumble_status time_work(work work, uint64_t steps, timing *result);
tumble_status time_steps(tumble_world *world, uint64_t steps, timing *result);

// Times runs of just `steps`, each after `rewind`, and after one that warms up.
tumble_status time_from_start(tumble_world *world, uint64_t steps,
                              tumble_status (*rewind)(tumble_world *world, const void *start), const void *start,
                              timing *result);

double median_of(double *values, size_t count); // sorts them
