// What a world keeps for arrays of its whole batch, and for putting some of its worlds back to their start.
#pragma once

#include "device/foreign.h"
#include "device/replay.h"
#include "grains/rows.h"
#include "gravity/solid_pull.h"
#include "rigid/joint.h"
#include "rigid/shapes.h"
#include "tumble/batches.h"
#include "world/array_numbers.h"

typedef enum row_kind { ROWS_MEMBERS, ROWS_BODIES, ROWS_COORDINATES, ROWS_WORLDS, ROW_KINDS } row_kind;

// Where an array's rows are in the tables; see arrays.kernels.h.
typedef struct array_rows {
    bool is_known;
    u64 last_id; // of the members, as it then was
    u32 each;
    u32_buffer order, room; // the first is null or the second
} array_rows;

// By which a start knows that its bodies and joints are still the world's.
typedef struct mechanism_census {
    u64 bodies, last_body_id, joints, next_joint_id;
} mechanism_census;

typedef struct batch_start {
    bool is_marked;
    u32 member_count;
    u64 next_id;
    u64_buffer ids;
    vec3_buffer positions, velocities, spins;
    quaternion_buffer orientations;
    mechanism_census census;
    rigid_state_buffer states;
    rigid_load_buffer loads;
    joint_state_buffer joint_states;
    vec3_buffer member_pulls; // of held gravity, which cannot be worked out again without changing other worlds' bits
    solid_pull_buffer body_pulls;
} batch_start;

enum { ARRAYS_AT_ONCE = 4 };

typedef struct batch {
    // State.
    batch_start start;
    u32_buffer blow_ups; // by world, once a start is marked

    array_rows rows[ROW_KINDS];
    pose_buffer origins; // with the bodies' rows
    u32_buffer chosen, faults;
    foreign_memory memories[ARRAYS_AT_ONCE];
} batch;

// array_layout.c

typedef struct quantity_info {
    const char *name;
    row_kind kind;
    u32 width;
    bool can_be_set;
} quantity_info;

// Brings the rows of its kind up to date too.
tumble_status array_find_quantity(tumble_world *world, tumble_quantity quantity, const quantity_info **info);

// array_memory.c

typedef struct open_array {
    byte_buffer numbers;
    u32 type;
    foreign_memory *memory;
} open_array;

#define NUMBERS_OF(array) (array).numbers, (array).type

typedef struct array_request {
    const char *name; // for messages
    u32 slot;         // below ARRAYS_AT_ONCE
    u64 shape[3];
    bool is_read, is_mask;
} array_request;

tumble_status array_open(tumble_world *world, const tumble_array *given, array_request request, open_array *opened);
tumble_status array_choose_worlds(tumble_world *world, const tumble_array *mask); // into `chosen`

typedef struct array_rule {
    u32 kind; // see arrays.kernels.h
    double most;
    bool is_of_members, heeds_choice;
} array_rule;

tumble_status array_check(tumble_world *world, open_array values, array_request request, array_rule rule);

// start.c
mechanism_census batch_take_census(const tumble_world *world);
bool batch_has_start(const tumble_world *world); // that still suits it

// restart.c

// For the `chosen` worlds. The grain solver takes their rows back from the table.
tumble_status batch_reload_grains(tumble_world *world, bool forgets_contacts);
tumble_status batch_wake_chosen(tumble_world *world);

// As device_repeat, for a stage that ends with the second. Where worlds can start again, one that blows up does not
// cut a pass short; once the outcome is noted, the third puts it back.
tumble_status batch_repeat(tumble_world *world, replay *replay, stage stage, u64 passes, outcome *outcome,
                           bool *has_blow_ups);
tumble_status batch_queue_pass_end(tumble_world *world);
tumble_status batch_restart_blow_ups(tumble_world *world);
tumble_status batch_restart_if_due(tumble_world *world); // by its sequel, which outlasts a want of memory
// After steps, so that grains which have come to one point are found then, and not by a read, which must change
// nothing.
tumble_status batch_list_moved_grains(tumble_world *world);
