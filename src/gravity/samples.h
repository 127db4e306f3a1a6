// The multipole method's true error, from direct sums on a sample of a world's targets.
#pragma once

#include "gravity/multipole/multipole.h"

enum { MOST_SAMPLES = 1024 };

// A report does not use the sample that the tuning was fitted to.
typedef enum sample_set { SAMPLES_TO_TUNE, SAMPLES_TO_REPORT, SAMPLE_SETS } sample_set;

// Start from zero.
typedef struct gravity_samples {
    u32 *counts; // by world
    u32 *rows;   // by world, then set: MOST_SAMPLES each, rising
    u32_buffer wanted;
    vec3_buffer results;
} gravity_samples;

tumble_status samples_prepare(gravity_samples *samples, device *device, const gravity_census *census);
void samples_release(gravity_samples *samples);

// A world's sample, with its exact accelerations.
typedef struct gravity_trial {
    const gravity_roster *roster;
    multipole_gravity *multipole;
    u32 world;
    gravity_bodies bodies; // wanting the sample
    vec3_buffer results;
    vec3 exact[MOST_SAMPLES];
} gravity_trial;

typedef struct gravity_errors {
    double median, at_90, at_94, at_99, most;
} gravity_errors;

// Completes a trial whose first four members are set.
tumble_status trial_start(gravity_trial *trial, const gravity_samples *samples, const listed_gravity *listed,
                          sample_set set);

// With the tuning in force.
tumble_status trial_measure(const gravity_trial *trial, gravity_errors *errors);
