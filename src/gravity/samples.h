// The multipole method's true error, from direct sums on a sample of a world's targets.
#pragma once

#include "gravity/multipole/multipole.h"

enum { MOST_SAMPLES = 1024 };

// A report does not use the sample that the tuning was fitted to.
typedef enum sample_set { SAMPLES_TO_TUNE, SAMPLES_TO_REPORT, SAMPLE_SETS } sample_set;

typedef struct sample_run {
    u32 first, count;
} sample_run;

// Start from zero.
typedef struct gravity_samples {
    u32 *counts;                  // by world
    u32 *rows;                    // by world, then set: MOST_SAMPLES each, rising
    sample_run held[SAMPLE_SETS]; // in a share, the draws that fell to it, whose rows come first
    u32_buffer wanted;
    vec3_buffer results;
} gravity_samples;

tumble_status samples_prepare(gravity_samples *samples, device *device, const gravity_census *census);
void samples_release(gravity_samples *samples);

typedef struct gravity_errors {
    double median, at_90, at_94, at_99, most;
} gravity_errors;

// A world's sample, with its exact accelerations.
typedef struct gravity_trial {
    const gravity_roster *roster;
    multipole_gravity *multipole;
    u32 world;
    gravity_bodies bodies; // wanting the sample, or a share's part of it
    u32 size;              // of the whole sample
    vec3_buffer results;
    vec3 exact[MOST_SAMPLES];

    // With the tuning in force. `work` may be NULL, and gets what the sample cost, in pairs.
    tumble_status (*measure)(const struct gravity_trial *trial, gravity_errors *errors, u64 *work);
} gravity_trial;

// Completes a trial whose first four members are set.
tumble_status trial_start(gravity_trial *trial, const gravity_samples *samples, const listed_gravity *listed,
                          sample_set set);

// The pieces of that and of its `measure`, for a trial of shares.
tumble_status trial_want_sample(gravity_trial *trial, const gravity_samples *samples, sample_set set, u32 count);
tumble_status trial_read_errors(const gravity_trial *trial, double *errors); // from its results
gravity_errors errors_summarise(double errors[MOST_SAMPLES], size_t count);  // which it sorts
