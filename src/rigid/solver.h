// The rigid solver: what it is given, what it holds on the device, and the stages of its step.
#pragma once

#include "device/replay.h"
#include "device/scan.h"
#include "device/sorter.h"
#include "geometry/figure_table.h"
#include "rigid/box_tree.h"
#include "rigid/bundle.h"
#include "rigid/joint.h"
#include "rigid/softness.h"
#include "rigid/tally.h"
#include "rigid/tiles.h"

#include <string.h>

typedef struct wide_quad {
    double x, y, z, w;
} wide_quad;

static inline vec3 wide_xyz(wide_quad quad) {
    return vec3_of(quad.x, quad.y, quad.z);
}

typedef struct wide_joint_terms {
    JOINT_TERMS(wide_quad)
} wide_joint_terms;

typedef struct wide_joint_state {
    JOINT_STATE(wide_quad)
} wide_joint_state;

// A kept contact on the host: the reals of a `contact` that are in use, and its load.
typedef struct wide_contact {
    u32 shapes[2], tag;
    wide_quad normal, between, drag, pushes, roll, points[MOST_POINTS], memo[3 + MOST_POINTS];
    vec3 force, torque; // about the first body's centre
} wide_contact;

// Host arrays. Those of bodies have the ground last. The solver fills in what it can work out: the traits of being
// jointed, exemptions, ranks and size classes.
typedef struct rigid_model {
    u32 body_count, shape_count, joint_count, world_count;
    rigid_body *bodies;
    rigid_state *states;
    rigid_load *loads;
    shape_label *labels;
    pose *offsets;
    joint_link *links;
    wide_joint_terms *terms;
    wide_joint_state *joint_states;
    bool *lets_touch;
} rigid_model;

// How much the queued step has room for. None of it affects a result.
typedef struct rigid_room {
    u32 regions[PAIR_KINDS + 1]; // where each kind's slots start
    u32 lanes, rounds;
    u32 batches;                       // a bit for each that is queued
    u32 batch_items[SHARED_BATCH + 1]; // on a GPU
} rigid_room;

// Small worlds on a GPU; see bundle.h.
typedef struct rigid_bundles {
    u32 count, joint_threads;
    bool are_hinged; // by no other type of joint
    u32_buffer bodies, places;
    bundled_joint_buffer joints;
    u32_buffer lane_starts, lanes; // by bundle and batch
    scan_space scan;
} rigid_bundles;

// Start from zero, with a device.
typedef struct rigid_solver {
    device *device;
    u32 body_count, shape_count, joint_count, material_count; // the first has the ground
    u32 substeps, iterations;
    double step;
    bool may_sleep, has_rebounds, scales_frictions;
    rigid_room room;
    u32 quiet_looks; // since the colouring last needed its rounds

    rigid_body_buffer bodies;
    rigid_state_buffer states;
    rigid_load_buffer loads;
    outside_pull_buffer pulls; // which the world fills in
    surface_buffer surfaces;
    real4_buffer friction_scales; // by world
    u32_buffer tally, prescribed;
    u32 prescribed_count;

    figure_table figures;
    shape_label_buffer labels;
    pose_buffer offsets;
    placed_shape_buffer shapes;
    tree_plan plan;
    u32 key_bits;
    tree_plan_buffer device_plan;
    box_node_buffer listed, nodes;
    u32_buffer exemptions, world_starts, regions;
    bool has_few_shapes; // in every world; see few_shapes.kernels.h
    u64_buffer partners;

    candidate_buffer candidates;
    u32_buffer tags, uncoloured, chain_heads;
    contact_buffer fresh, kept;
    kept_link_buffer links;
    motion_buffer kept_loads;
    colouring colouring;
    edges edges;
    sorter sorter;
    u32_buffer run_starts, run_lanes, tile_features, lane_ends;
    real_buffer words;

    u32_buffer parents, stirred, sleepers;
    u32_buffer shares, shared_bodies, largest_loads;
    u64_buffer sums;
    stride_buffer strides;
    attitude_buffer attitudes;
    real4_buffer turns;
    mobility_buffer mobilities;
    motion_buffer bases, gains;

    joint_link_buffer joint_links;
    joint_terms_buffer joint_terms;
    joint_state_buffer joint_states;
    joint_reading_buffer readings;
    u32_buffer joint_order, followers, train_starts;
    u32 *joint_batches; // where each starts in the order
    u32 joint_batch_count, train_count;

    rigid_bundles bundles;
    buffer *rays;
} rigid_solver;

// model.c. The figures must be in the solver's table. Kept contacts stay, so shapes must keep their numbers unless
// rigid_write_contacts follows.
tumble_status rigid_take_model(rigid_solver *solver, rigid_model *model);
void rigid_release(rigid_solver *solver);

// joint_batches.c. `batches` gets each joint's.
tumble_status rigid_take_joints(rigid_solver *solver, rigid_model *model, u32 *batches);

// bundles.c
tumble_status rigid_plan_bundles(rigid_solver *solver, const rigid_model *model, const u32 *joint_batches);
tumble_status rigid_queue_bundles(rigid_solver *solver); // all the sub-steps

// room.c
tumble_status rigid_make_room(rigid_solver *solver);
bool rigid_takes_any_batch(const rigid_solver *solver);              // or only those in its room
u64 rigid_bytes(tumble_precision precision, u64 shapes, u64 joints); // in a close pile
tumble_status rigid_note_outcome(rigid_solver *solver, outcome outcome);

// A kernel's items, of which a CPU knows the number as it goes, and a GPU only the most.
u32 rigid_items(const rigid_solver *solver, u32 tally_word, u32 most);

// pairs.c
tumble_status rigid_plan_pairs(rigid_solver *solver, const u32 *world_starts, u32 world_count);
tumble_status rigid_queue_pairs(rigid_solver *solver);
tumble_status rigid_queue_tree(rigid_solver *solver); // for rays; it may list pairs too

// contacts.c. Finding them changes no state, and has all the halts of a step.
tumble_status rigid_queue_finding_contacts(rigid_solver *solver);
tumble_status rigid_queue_keeping_contacts(rigid_solver *solver);

// step.c
tumble_status rigid_queue_step(rigid_solver *solver);
tumble_status rigid_queue_readings(rigid_solver *solver); // of joints
tumble_status rigid_read_joints(rigid_solver *solver, joint_reading *readings);

// kept.c. They are read in order of shapes and patch, into new memory, to be freed even when this fails.
tumble_status rigid_read_contacts(rigid_solver *solver, wide_contact **contacts, size_t *count);
tumble_status rigid_write_contacts(rigid_solver *solver, const wide_contact *contacts, size_t count);
tumble_status rigid_chain_contacts(rigid_solver *solver);
