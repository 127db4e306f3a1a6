// The state of a world, and what is derived from it.
#pragma once

#include "core/name_list.h"
#include "device/replay.h"
#include "gravity/direct.h"
#include "tumble/forces.h"
#include "world/damping.h"
#include "world/leapfrog.kernels.h"
#include "world/particles.h"

enum { MOST_WORLDS = 1 << 24 };

// Time is counted from the last change of step, so that it gathers no rounding error.
typedef struct world_clock {
    double time_step, epoch_time;
    u64 steps, epoch_step;
} world_clock;

// What can differ between the worlds of a batch.
typedef struct world_settings {
    double uniform[3];
    double G, softening;
    double damping_rate;
    bool damps_internally, damps_all_groups;
} world_settings;

typedef struct attachment {
    void *data;
    size_t bytes;
} attachment;

// Derived things, each brought up to date on demand by world_refresh.
typedef enum derived {
    DERIVED_LAYOUT = 1,   // orders, segments and gravity's plan
    DERIVED_SETTINGS = 2, // the device's copy of them
    DERIVED_MUTUAL = 4,   // mutual accelerations
    DERIVED_ACCELERATION = 8,
    DERIVED_MUTUAL_POTENTIAL = 16,
    DERIVED_POTENTIAL = 32,
    DERIVED_TOTALS = 64,
    DERIVED_FINITENESS = 128, // the knowledge that no position or velocity is infinite or NaN

    // What each kind of change outdates.
    AFTER_VELOCITIES = DERIVED_TOTALS,
    AFTER_FIELDS = DERIVED_SETTINGS | DERIVED_ACCELERATION | DERIVED_POTENTIAL | DERIVED_TOTALS,
    AFTER_POSITIONS =
        DERIVED_MUTUAL | DERIVED_ACCELERATION | DERIVED_MUTUAL_POTENTIAL | DERIVED_POTENTIAL | DERIVED_TOTALS,
    AFTER_LAW = DERIVED_SETTINGS | AFTER_POSITIONS,
    AFTER_MEMBERS = DERIVED_LAYOUT | AFTER_LAW,
} derived;

struct tumble_world {
    device *device;

    // The state. A checkpoint holds all of it.
    u32 world_count;
    bool has_mutual_gravity;
    tumble_softening_kernel kernel;
    tumble_gravity_method method;
    world_clock clock;
    particles particles;
    name_list groups;
    world_settings *settings;
    tumble_field_def *fields;
    size_t field_count, field_capacity;
    damped_group *damped_groups;
    size_t damped_group_count;
    name_list attachment_names;
    attachment *attachments;
    size_t attachment_capacity;

    unsigned stale; // of `derived`
    cohorts cohorts;
    damping damping;
    direct_gravity direct;
    bool has_own_softenings;
    gravity_law_buffer laws;
    step_settings_buffer step_settings;
    fixed_field_buffer device_fields;
    double_buffer rows, device_totals; // scratch for reductions
    double *totals;
    replay step_replay;
    u32 culprit; // the body that world_explain_non_finite last named
};

// Brings the `wanted` things, and those they need, up to date. It changes no state.
tumble_status world_refresh(tumble_world *world, unsigned wanted);

// The parts of a step, which only queue work.
tumble_status world_queue_mutual_gravity(tumble_world *world);
tumble_status world_queue_accelerations(tumble_world *world, bool kicks);

tumble_status world_sum_totals(tumble_world *world);
tumble_status world_check_finiteness(tumble_world *world);

// Sets the error to name a body whose state or acceleration is not finite, and why if that can be told.
tumble_status world_explain_non_finite(tumble_world *world, tumble_status status);

// The worlds that an index, or TUMBLE_ALL_WORLDS, stands for.
typedef struct world_range {
    u32 first, end;
} world_range;
tumble_status world_select(const tumble_world *world, int32_t world_index, world_range *range);
