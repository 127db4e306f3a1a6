// How mutual gravity is being worked out, and how near it comes to the sum over all pairs.
#ifndef TUMBLE_GRAVITY_H
#define TUMBLE_GRAVITY_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

// The multipole method is tuned to its tolerance at every so many evaluations, when bodies are added or moved, and
// when its errors are found to have grown.
enum { TUMBLE_TUNING_INTERVAL = 128 };

// Errors are of the mutual acceleration, relative to its size. They are all 0 for the direct method.
typedef struct tumble_gravity_report {
    size_t size;                  // the caller sets this to sizeof(tumble_gravity_report)
    tumble_gravity_method method; // in use, so never auto
    int32_t order;                // of the expansions
    double tolerance;
    uint64_t samples;
    double median_error, error_90, error_99, most_error;
} tumble_gravity_report;

// Compares the multipole method with direct sums on up to 1,024 of one world's particles and grains, drawn apart from
// those that it was tuned on. It costs about two steps, and changes nothing.
tumble_status tumble_measure_gravity(tumble_world *world, int32_t world_index, tumble_gravity_report *report);

#ifdef __cplusplus
}
#endif
#endif
