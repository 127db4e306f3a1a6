// Filling a batch with copies of one world, and putting chosen worlds back to their start.
#ifndef TUMBLE_BATCHES_H
#define TUMBLE_BATCHES_H

#include "arrays.h"

#ifdef __cplusplus
extern "C" {
#endif

int32_t tumble_world_count(const tumble_world *world);

// The world that each particle or grain is in.
tumble_status tumble_get_world_indices(tumble_world *world, tumble_selection members, int32_t *world_indices);

// Before the first step, gives every other world, which must be empty, a copy of the particles, grains, bodies and
// joints of world 0. Copy w of id i has the id i + w x the number of ids given out before, and likewise for joints.
// Gravity, fixed potentials, damping and flow planes are not copied.
tumble_status tumble_copy_first_world(tumble_world *world);

// Keeps every world's positions and motions as its *start*, which is saved with it. Mark it again after adding
// particles, or adding or removing bodies or joints. It fails with TUMBLE_NON_FINITE while a world is blowing up.
//
// From then on a world whose state stops being finite does not stop the batch: it is put back to its start, and counted
// in TUMBLE_BLOW_UPS.
tumble_status tumble_mark_start(tumble_world *world);

// Puts the worlds whose number in `mask` is not 0, or with NULL all, back to their start, with no memory of contacts.
// The clock, walls, masses, forces and motors stay as they are. Grains that were added since are removed, and those
// that were removed stay so.
tumble_status tumble_reset_worlds(tumble_world *world, const tumble_array *mask);

// A world may fly apart and stay finite. This treats as blown up every world in which a particle, a grain or some point
// within a dynamic body's reach is now faster than `most_speed`.
tumble_status tumble_restart_fast_worlds(tumble_world *world, double most_speed);

#ifdef __cplusplus
}
#endif
#endif
