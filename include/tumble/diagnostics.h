// Totals that tell whether a run is healthy. Asking for them never changes a run's bits.
#ifndef TUMBLE_DIAGNOSTICS_H
#define TUMBLE_DIAGNOSTICS_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tumble_diagnostics {
    size_t size; // the caller sets this to sizeof(tumble_diagnostics)
    uint64_t count;
    double mass;
    double centre_of_mass[3];
    double momentum[3];
    double angular_momentum[3]; // about the origin
    double kinetic;             // translational
    double rotational;          // of the bodies' own spins; particles have none
    double potential;           // mutual, by the same softened law as the force, plus fixed and uniform
    uint64_t contacts;          // particles touch nothing
    double max_overlap;
    double max_speed;
    double max_acceleration;
    double max_overlap_ratio; // of an overlap to the smaller radius
} tumble_diagnostics;

// For one world of the batch, or TUMBLE_ALL_WORLDS together. The potential costs about two steps.
tumble_status tumble_get_diagnostics(tumble_world *world, int32_t world_index, tumble_diagnostics *diagnostics);

#ifdef __cplusplus
}
#endif
#endif
