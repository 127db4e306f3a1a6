// Mutual gravity that is worked out once an interval of steps, and held through it.
//
// It is taken where everything will be at the middle of the interval. For what flies freely that is a leapfrog's drift,
// kick and drift, which is symmetric and keeps energy and both momenta. But the kick is spread over the interval's
// steps, so a pile at rest bears a steady weight and its contacts do not ring.
//
// Grains' velocities are half a step behind, so intervals begin and end half a step before their steps do. Particles,
// and bodies with no grains, have been kicked past that moment, and get the difference between the new pull and the
// old.
//
// Pulls are state once a step has used them, until DERIVED_HELD_PULLS goes stale. Before that they are derived.
#pragma once

#include "device/replay.h"
#include "tumble/world.h"
#include "world/held_gravity.kernels.h"

typedef struct held_gravity {
    u32 every;
    solid_pull_buffer on_bodies; // by body; the rows' are in their column of mutual accelerations

    vec3_buffer ahead; // by row
    held_timing sent;
    held_timing_buffer timing;
    replay renewals[2]; // by the grains' side
} held_gravity;

// Once the layout is fresh. Where it is not, each step works gravity out for itself.
bool held_is_on(const tumble_world *world);
bool held_is_state(const tumble_world *world);
size_t held_body_count(const tumble_world *world); // of `on_bodies` that are in use

// A change of G or of the softening acts at once between intervals, and otherwise waits for the next.
void held_note_new_law(tumble_world *world);

tumble_status held_refresh_leads(tumble_world *world);
tumble_status held_refresh(tumble_world *world); // only queues work

u64 held_steps_left(const tumble_world *world);
void held_note_use(tumble_world *world); // by a step
tumble_status held_after_steps(tumble_world *world);
void held_release(tumble_world *world);
