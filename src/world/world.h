// The state of a world, and what is derived from it.
#pragma once

#include "core/name_list.h"
#include "device/replay.h"
#include "gravity/mutual.h"
#include "tumble/forces.h"
#include "world/attractors.h"
#include "world/batch.h"
#include "world/blocks.h"
#include "world/bodies.h"
#include "world/box.h"
#include "world/coupling.h"
#include "world/damping.h"
#include "world/dynamics.h"
#include "world/granular.h"
#include "world/held_gravity.h"
#include "world/leapfrog.kernels.h"
#include "world/materials.h"
#include "world/multipoles.h"
#include "world/particles.h"
#include "world/slice.h"
#include "world/stopwatch.h"

enum { MOST_COLLIDERS = 1 << 24, MOST_JOINTS = 1 << 24 };

// Time is counted from the last change of step, so that it gathers no rounding error.
typedef struct world_clock {
    double time_step, epoch_time;
    u64 steps, epoch_step;
} world_clock;

// What can differ between the worlds of a batch.
typedef struct world_settings {
    double uniform[3];
    double G, softening;
    double friction_scales[3]; // sliding, rolling, twisting
    double damping_rate, spin_damping_rate;
    bool damps_internally, damps_all_groups;
} world_settings;

typedef struct attachment {
    void *data;
    size_t bytes;
} attachment;

// Derived things, each brought up to date on demand by world_refresh.
typedef enum derived {
    DERIVED_FINITENESS = 1, // the knowledge that no position or velocity is infinite or NaN
    DERIVED_COLLIDERS = 1 << 1,
    DERIVED_GRAINS = 1 << 2,   // the solver has every grain, and knows the conditions
    DERIVED_MEMBERS = 1 << 3,  // the table has no grain that is gone
    DERIVED_IDS = 1 << 4,      // the host's copy of them
    DERIVED_LAYOUT = 1 << 5,   // orders, segments and gravity's plan
    DERIVED_SETTINGS = 1 << 6, // the device's copy of them
    DERIVED_DAMPING = 1 << 7,
    DERIVED_BODY_MOTION = 1 << 8,
    DERIVED_MUTUAL = 1 << 9,        // mutual accelerations
    DERIVED_ACCELERATION = 1 << 10, // by gravity
    DERIVED_GRAIN_STATE = 1 << 11,  // in the table, with the loads on bodies
    DERIVED_CONTACTS = 1 << 12,
    DERIVED_MUTUAL_POTENTIAL = 1 << 13,
    DERIVED_POTENTIAL = 1 << 14,
    DERIVED_TOTALS = 1 << 15,
    DERIVED_PAIRS = 1 << 16,      // the grain solver's constants for each pair of materials
    DERIVED_REMOVALS = 1 << 17,   // the tables have no body or joint that was removed
    DERIVED_BODY_MODEL = 1 << 18, // the rigid solver has every body and joint
    DERIVED_SURFACES = 1 << 19,
    DERIVED_MOTORS = 1 << 20,
    DERIVED_BODY_CONDITIONS = 1 << 21,
    DERIVED_WALLS = 1 << 22, // the motions of those that change
    DERIVED_WALL_PLACES = 1 << 23,
    DERIVED_BODY_PAIRS = 1 << 24,
    DERIVED_BODY_CONTACTS = 1 << 25,
    DERIVED_JOINT_READINGS = 1 << 26,
    DERIVED_LEADS = 1 << 27,        // the motions by which held gravity looks ahead
    DERIVED_HELD_PULLS = 1 << 28,   // only a step refreshes it; see held_gravity.h
    DERIVED_COUPLING = 1 << 29,     // the colliders of dynamic bodies are where those are
    DERIVED_SHOWN_BODIES = 1 << 30, // among grains

    DYNAMICS_STEP_NEEDS = DERIVED_SURFACES | DERIVED_MOTORS | DERIVED_BODY_CONDITIONS | DERIVED_WALLS,

    // What each kind of change outdates.
    AFTER_VELOCITIES = DERIVED_LEADS | DERIVED_GRAIN_STATE | DERIVED_SHOWN_BODIES | DERIVED_CONTACTS | DERIVED_TOTALS,
    AFTER_BODY_STATES = DERIVED_WALL_PLACES | DERIVED_BODY_PAIRS | DERIVED_BODY_CONTACTS | DERIVED_JOINT_READINGS |
                        DERIVED_TOTALS | DERIVED_LEADS,
    AFTER_WALLS = DERIVED_WALLS | AFTER_BODY_STATES,
    AFTER_BODY_MODEL = DERIVED_BODY_MODEL | DERIVED_COUPLING | DERIVED_BODY_CONDITIONS | AFTER_WALLS,
    AFTER_SETTINGS = DERIVED_SETTINGS | DERIVED_COUPLING | DERIVED_BODY_CONDITIONS | DERIVED_DAMPING | AFTER_VELOCITIES,
    AFTER_FIELDS = AFTER_SETTINGS | DERIVED_ACCELERATION | DERIVED_POTENTIAL,
    AFTER_POSITIONS =
        AFTER_VELOCITIES | DERIVED_MUTUAL | DERIVED_ACCELERATION | DERIVED_MUTUAL_POTENTIAL | DERIVED_POTENTIAL,
    AFTER_LAW = AFTER_SETTINGS | AFTER_POSITIONS,
    AFTER_MEMBERS = DERIVED_HELD_PULLS | DERIVED_IDS | DERIVED_LAYOUT | AFTER_LAW,
    AFTER_MATERIALS = DERIVED_PAIRS | DERIVED_SURFACES | AFTER_LAW,
    AFTER_CONDITIONS = DERIVED_GRAINS | AFTER_LAW,
    AFTER_COLLIDERS = DERIVED_COLLIDERS | DERIVED_BODY_MOTION | AFTER_CONDITIONS,
} derived;

// What is still to follow the latest steps.
typedef struct sequel {
    bool restarts_blow_ups, renews_pulls, checks_multipoles;
} sequel;

struct tumble_world {
    device *device;
    struct part *part; // NULL in a whole world; see part/part.h
    team *slicers;     // likewise; see slice.h

    // The state. A checkpoint holds all of it.
    u32 world_count;
    bool has_mutual_gravity;
    tumble_softening_kernel kernel;
    tumble_gravity_method method;
    double tolerance;
    world_clock clock;
    u64 next_id;
    particles particles;
    blocks blocks;
    materials materials;
    granular granular;
    body_table bodies;
    dynamics dynamics;
    coupling coupling;
    held_gravity held;
    batch batch;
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
    sequel sequel;
    domain_box box;
    cohorts cohorts;
    damping damping;
    attractors attractors;
    mutual_gravity mutual;
    bool has_own_softenings;
    gravity_law_buffer laws, tuning_laws;
    step_settings_buffer step_settings;
    fixed_field_buffer device_fields;
    double_buffer rows, device_totals; // scratch for reductions
    double *totals;
    u64 *ids;
    replay step_replays[2]; // by the grains' side
    u32 culprit;            // the body that world_explain_non_finite last named
    stopwatch stopwatch;
};

// Brings the `wanted` things, and those they need, up to date. It changes no state.
tumble_status world_refresh(tumble_world *world, unsigned wanted);

// For what follows from a change that has been made, and is tried again when it is needed. By then there may be memory,
// or a constant that grains lack may have been given.
static inline tumble_status world_put_off(tumble_status status) {
    return status == TUMBLE_BAD_INPUT || status == TUMBLE_NO_MEMORY ? TUMBLE_OK : status;
}

// Does what the latest steps left undone for lack of memory.
tumble_status world_finish_steps(tumble_world *world);

gravity_bodies world_gravity_bodies(const tumble_world *world, vec3_buffer positions);

// The parts of a step, which only queue work.
tumble_status world_queue_mutual_gravity(tumble_world *world);
tumble_status world_queue_mutual_gravity_on(tumble_world *world, u32_buffer rows, u32 count); // all, with no buffer
tumble_status world_queue_mutual_gravity_at(tumble_world *world, vec3_buffer positions);
tumble_status world_queue_accelerations(tumble_world *world, bool kicks);

// Checks the selection. Where it has ids, `rows` gets a new array of their rows, to be freed even when this fails.
tumble_status world_find_rows(tumble_world *world, tumble_selection bodies, u32 **rows);

tumble_status world_sum_totals(tumble_world *world);
tumble_status world_check_finiteness(tumble_world *world);

// Sets the error to name a body whose state or acceleration is not finite, and why if that can be told.
tumble_status world_explain_non_finite(tumble_world *world, tumble_status status);

tumble_status world_explain_coincidence(tumble_world *world, u32 row); // of a grain with another

// The worlds that an index, or TUMBLE_ALL_WORLDS, stands for.
tumble_status world_select(const tumble_world *world, int32_t world_index, world_range *range);

bool world_scales_frictions(const tumble_world *world); // in any of its worlds

// Refuses a NULL world, and any index but that of one of its worlds.
tumble_status world_check_one(const tumble_world *world, int32_t world_index, const char *why_not_all);
