// Benchmarks. Each goes through the public API with default settings, and times whole steps.
#pragma once

#include "tumble/tumble.h"

enum { TIMED_RUNS = 5 };

typedef struct timing {
    uint64_t steps;             // in each run
    double median, least, most; // seconds a step
} timing;

// Warms the world up, then times TIMED_RUNS runs, each long enough to hide the clock and the call.
tumble_status time_steps(tumble_world *world, timing *result);

double median_of(double *values, size_t count); // sorts them

typedef struct all_pairs_case {
    uint64_t count;
    tumble_precision precision;
    bool is_spline, has_own_softenings, has_equal_masses;
} all_pairs_case;

typedef struct all_pairs_result {
    timing timing;
    double median_error; // of the force, relative to a sum in double on the host
} all_pairs_result;

// Reads a name such as "all-pairs-65536-double-spline".
bool all_pairs_parse(const char *name, all_pairs_case *parsed);
tumble_world_def all_pairs_world_def(const all_pairs_case *chosen, const tumble_device_def *device);
tumble_status all_pairs_run(const all_pairs_case *chosen, const tumble_device_def *device, all_pairs_result *result);
