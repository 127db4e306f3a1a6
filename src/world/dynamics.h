// The world's side of its dynamic bodies and joints: what it keeps for them, and how it drives their solver.
//
// The host has a record of every body and joint. Once the solver has taken one, the device's copy of its state is the
// true one; it is *fetched* to be read or changed, and a change is *sent* back.
#pragma once

#include "core/name_list.h"
#include "geometry/mass.h"
#include "rigid/prescribed.h"
#include "rigid/solver.h"
#include "tumble/joints.h"
#include "world/dynamics.kernels.h"

#define NO_BODY 0xffffffffU // the ground, in a joint

// One for each body, walls too.
typedef struct body_record {
    pose principal; // the solver's axes, in the body's own
    vec3 moments;
    double mass;
    vec3 force, torque;
    vec3 imposed_velocity, imposed_spin;
    u32 layers, meets, group, is_removed;
    rigid_state state; // a wall's follows from its motion
    rigid_load load;
    u32 last_end; // heads a chain of its joints' ends, each twice the joint's number plus its side plus one; 0 ends it
} body_record;

static inline body_record wall_record(void) {
    tumble_body_def usual = tumble_default_body();
    return (body_record){.principal.orientation = quaternion_identity(),
                         .imposed_velocity = vec3_load(usual.prescribed),
                         .imposed_spin = vec3_load(usual.prescribed + 3),
                         .layers = usual.layers,
                         .meets = usual.meets};
}

static inline bool body_is_prescribed(const body_record *record) {
    return imposes_any(record->imposed_velocity) || imposes_any(record->imposed_spin);
}

typedef struct joint_record {
    tumble_joint_id id, leader;
    u32 bodies[2];
    u32 type, lets_touch, is_removed;
    wide_joint_terms terms;
    wide_joint_state state;
    u32 earlier_ends[2]; // in each body's chain
} joint_record;

typedef struct dynamics {
    // State.
    tumble_solver_def settings;
    body_record *bodies;
    joint_record *joints;
    name_list joint_names;
    size_t joint_count, body_capacity, joint_capacity;
    size_t dynamic_count, removed_bodies, removed_joints;
    tumble_joint_id next_joint_id;
    wide_contact *loose_contacts; // that the solver has yet to take
    size_t loose_count;

    rigid_solver solver;
    size_t taken_bodies, taken_joints;       // the first so many records are on the device
    bool has_new_bodies, has_new_joints;     // there, since they were last all fetched
    bool has_new_constants, has_new_targets; // likewise: arrays have set masses or forces, or motors
    bool may_have_sleepers, has_blown_up, has_bodies_adrift;
    size_t bodies_read;                    // one at a time, since they last moved
    size_t first_new_motor, end_new_motor; // among the joints

    u32 wall_count; // that move, appear or vanish
    u32_buffer walls;
    body_motion_buffer wall_motions;
    waypoint_buffer waypoints;
    double_buffer clock, rows, totals;
    kept_shares_buffer dampings;
    u32_buffer order, contact_totals;
    segments by_world;
    u32 *counts; // of dynamic bodies, by world

    joint_reading *readings;
    tumble_body_contact *contacts;
    size_t contact_count;
} dynamics;

// dynamics_model.c
tumble_status dynamics_refresh_model(tumble_world *world);
tumble_status dynamics_refresh_surfaces(tumble_world *world);
tumble_status dynamics_refresh_motors(tumble_world *world);
rigid_state dynamics_wall_state(const tumble_world *world, size_t body);
void dynamics_release(dynamics *dynamics);

// dynamics_records.c. Each is for a number among the records, and does nothing for one that the solver has not taken.
tumble_status dynamics_fetch_body(tumble_world *world, size_t body);
tumble_status dynamics_fetch_bodies(tumble_world *world);
tumble_status dynamics_fetch_joints(tumble_world *world);
tumble_status dynamics_fetch_constants(tumble_world *world);        // fetching a body does this too
tumble_status dynamics_fetch_targets(tumble_world *world);          // and fetching joints this
tumble_status dynamics_send_body(tumble_world *world, size_t body); // and wakes it
tumble_status dynamics_wake_body(tumble_world *world, size_t body); // or NO_BODY
tumble_status dynamics_wake_all(tumble_world *world);
tumble_status dynamics_check_finiteness(tumble_world *world);

// dynamics_removal.c
tumble_status dynamics_clear_removed(tumble_world *world);

// dynamics_step.c
tumble_status dynamics_refresh_conditions(tumble_world *world);
tumble_status dynamics_refresh_walls(tumble_world *world);
tumble_status dynamics_refresh_placing(tumble_world *world); // of walls, at the present time
tumble_status dynamics_refresh_pairs(tumble_world *world);   // and the tree that rays go through
tumble_status dynamics_before_steps(tumble_world *world);
tumble_status dynamics_send_clock(tumble_world *world, double epoch_time, u64 steps, double step); // for walls
tumble_status dynamics_queue_walls(tumble_world *world, rigid_state_buffer states);
tumble_status dynamics_queue_pulls(tumble_world *world);
tumble_status dynamics_queue_step(tumble_world *world); // unless they are among grains
void dynamics_note_motion(tumble_world *world, outcome outcome);
tumble_status dynamics_make_room(tumble_world *world, outcome outcome);
tumble_status dynamics_note_outcome(tumble_world *world, outcome outcome);

// dynamics_totals.c
tumble_status dynamics_add_totals(tumble_world *world);
tumble_status dynamics_list_contacts(tumble_world *world);

// joints.c
bool dynamics_has_joint(const dynamics *dynamics, tumble_joint_id id, size_t *number);
u32 world_of_joint(const tumble_world *world, const joint_record *joint);
void dynamics_chain_joints(tumble_world *world); // afresh
void dynamics_remove_joints_of(dynamics *dynamics, size_t body);
tumble_status dynamics_read_joints(tumble_world *world);

// joint_def.c. `ends` are the poses of the solver's axes of its bodies.
tumble_status joint_from_def(const tumble_joint_def *def, const pose ends[2], joint_record *made);
tumble_status joint_set_motor(joint_record *joint, u32 coordinate, const tumble_motor *motor);

// body_mass.c. `shapes` is the mass of all its shapes at unit density.
tumble_status body_take_mass(const tumble_body_def *def, const mass_properties *shapes, double density,
                             body_record *record);
tumble_status wall_take_mass(const tumble_body_def *def, double density, body_record *record); // for its gravity
