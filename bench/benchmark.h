// Benchmarks. Each goes through the public API with default settings, and times whole steps.
#pragma once

#include "tumble/tumble.h"

enum { TIMED_RUNS = 5 };

typedef struct timing {
    uint64_t steps;             // in each run
    double median, least, most; // seconds a step
} timing;

// Warms the world up, then times TIMED_RUNS runs of at least `steps`, each long enough to hide the clock and the call.
tumble_status time_steps(tumble_world *world, uint64_t steps, timing *result);

// Times runs of just `steps`, each after `rewind`, and after one that warms up.
tumble_status time_from_start(tumble_world *world, uint64_t steps,
                              tumble_status (*rewind)(tumble_world *world, const void *start), const void *start,
                              timing *result);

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

typedef enum grain_scene { SCENE_CHUTE, SCENE_BED, SCENE_BALLS, SCENE_MIXTURE } grain_scene;

typedef struct grain_case {
    grain_scene scene;
    uint64_t count; // for the chute, a multiple of its own
    tumble_precision precision;
    bool has_rolling;
    const char *chute_file;
} grain_case;

enum { CHUTE_GRAINS = 32000 };

typedef struct grain_result {
    timing timing;
    uint64_t count;
    double bytes;                         // for each grain, while stepping
    double contacts, kinetic, rotational; // for each grain, at the end; for the chute, at step 1,000
} grain_result;

// Reads a name such as "bed-1000000-rolling-double".
bool grains_parse(const char *name, grain_case *parsed);
tumble_world_def grains_world_def(const grain_case *chosen, const tumble_device_def *device);
tumble_status grains_run(const grain_case *chosen, const tumble_device_def *device, grain_result *result);

// Each fills a world made from grains_world_def.
tumble_status build_chute(tumble_world *world, const grain_case *chosen);
tumble_status build_bed(tumble_world *world, const grain_case *chosen);
tumble_status build_balls(tumble_world *world, const grain_case *chosen);
