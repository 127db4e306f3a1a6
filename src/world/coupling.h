// Two-way contact between grains and dynamic bodies; coupling.kernels.h gives the scheme.
//
// The rigid solver's `states` are those of the present grain step, so they may be read or kicked at any time.
#pragma once

#include "device/replay.h"
#include "tumble/world.h"
#include "world/coupling.kernels.h"

typedef struct coupling {
    // State.
    u32 every, phase; // the grain steps of this interval, and how many of them are taken
    body_forecast_buffer forecasts;
    rigid_state_buffer starts; // of the interval

    bool has_chosen; // whether `every` suits the next interval too
    u32 steps_unfitted;
    rigid_body_buffer loaded;
    outside_pull_buffer pulls;
    replay replay;
    rigid_state_buffer device_shown; // with velocities at the whole step
    rigid_state *shown;              // the host's copy
    bool has_fetched_shown;
} coupling;

// coupling_step.c. Those after the first do nothing in a world that is not coupled.
bool coupling_is_on(const tumble_world *world);
tumble_status coupling_refresh(tumble_world *world);
tumble_status coupling_limit_steps(tumble_world *world, u64 *steps); // to those left in the interval
tumble_status coupling_queue_forecast(tumble_world *world);          // once the grains' loads are collected
tumble_status coupling_note_outcome(tumble_world *world, outcome outcome);
tumble_status coupling_step_if_due(tumble_world *world);
// Before a change to the bodies, their poses or the step, which an interval cannot span.
tumble_status coupling_end_interval(tumble_world *world);
// After a body was given a velocity or spin for this very step. `flags` are those that it loses.
tumble_status coupling_note_set(tumble_world *world, size_t body, u32 flags);
tumble_status coupling_note_placed(tumble_world *world, size_t body); // after it was given a pose
void coupling_release(tumble_world *world);

// coupling_view.c
tumble_status coupling_show(tumble_world *world);
tumble_status coupling_fetch_shown(tumble_world *world); // refreshes it first

// coupling_limits.c
tumble_status coupling_choose_every(tumble_world *world, u32 *every);
tumble_status coupling_limit_time_step(tumble_world *world, double *stable_step); // lowers it
