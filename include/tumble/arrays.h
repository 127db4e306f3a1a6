// A quantity of every world of a batch as one array, in the host's memory or the device's. docs/batches.md has more.
//
// An array is packed, by world, then row, then component. Each call copies, and returns when the copy is done.
#ifndef TUMBLE_ARRAYS_H
#define TUMBLE_ARRAYS_H

#include "joints.h"

#ifdef __cplusplus
extern "C" {
#endif

// With their components, if they have more than one. Those marked * can only be read.
typedef enum tumble_quantity {
    // A row for each particle and grain, in order of id.
    TUMBLE_POSITIONS = 0,  // 3
    TUMBLE_VELOCITIES = 1, // 3
    TUMBLE_SPINS = 2,      // 3; a particle's is zero
    TUMBLE_MASSES = 3,

    // A row for each dynamic body, in order of id. They are as in tumble_body_state.
    TUMBLE_BODY_POSITIONS = 16,    // 3
    TUMBLE_BODY_ORIENTATIONS = 17, // 4
    TUMBLE_BODY_VELOCITIES = 18,   // 3
    TUMBLE_BODY_SPINS = 19,        // 3
    TUMBLE_BODY_MASSES = 20,       // setting one scales the inertia with it
    TUMBLE_BODY_FORCES = 21,       // 3; lasting, on its centre of mass
    TUMBLE_BODY_TORQUES = 22,      // 3
    TUMBLE_CONTACT_FORCES = 23,    // 3 *
    TUMBLE_CONTACT_TORQUES = 24,   // 3 *

    // A row for each coordinate, in order of joint: a fixed joint has none, and a universal or a wheel joint two.
    TUMBLE_JOINT_POSITIONS = 48, // *
    TUMBLE_JOINT_SPEEDS = 49,    // *
    TUMBLE_JOINT_EFFORTS = 50,   // *
    TUMBLE_MOTOR_TARGETS = 51,   // a speed, a position or an effort, by the motor's mode

    // One row.
    TUMBLE_UNIFORM_GRAVITY = 64, // 3
    TUMBLE_FRICTION_SCALES = 65, // 3: factors on every sliding, rolling and twisting friction; 1 at first
    TUMBLE_BLOW_UPS = 66,        // *; since the world was last reset: see batches.h
} tumble_quantity;

typedef enum tumble_number_type {
    TUMBLE_FLOAT64 = 0,
    TUMBLE_FLOAT32 = 1,
    TUMBLE_BOOL8 = 2, // a byte, which is 0 or 1; only for masks
} tumble_number_type;

typedef struct tumble_array {
    size_t size;
    void *data;
    uint64_t count; // of numbers
    tumble_number_type type;
    int32_t is_on_device; // not 0: in the memory of the world's CUDA device. A CPU's is the host's.
} tumble_array;

// Of doubles on the host.
static inline tumble_array tumble_default_array(void *data, uint64_t count) {
    tumble_array array;
    memset(&array, 0, sizeof array);
    array.size = sizeof array;
    array.data = data;
    array.count = count;
    return array;
}

// Gives worlds, rows and components. Every world must have as many rows.
tumble_status tumble_get_array_shape(tumble_world *world, tumble_quantity quantity, uint64_t shape[3]);

// The particle, grain, body or joint of each row in one world.
tumble_status tumble_get_array_ids(tumble_world *world, tumble_quantity quantity, int32_t world_index, uint64_t *ids);

tumble_status tumble_get_array(tumble_world *world, tumble_quantity quantity, const tumble_array *values);

// `mask` has a number for each world, and those with 0 are left alone, whatever their values; NULL sets all. A refusal
// names the first wrong value, and changes nothing.
tumble_status tumble_set_array(tumble_world *world, tumble_quantity quantity, const tumble_array *values,
                               const tumble_array *mask);

// As rays.h, with as many rays in every world.
typedef struct tumble_ray_array_def {
    size_t size;
    uint64_t count;                           // in each world
    const tumble_array *origins, *directions; // x, y, z for each ray: of every world, or once for all
    int64_t body_row;                         // they are in the own axes of this row's body; -1: in the world's
    double range;
    uint32_t meets, ignored_group;
} tumble_ray_array_def;

static inline tumble_ray_array_def tumble_default_ray_array(void) {
    tumble_ray_array_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.body_row = -1;
    def.range = INFINITY;
    def.meets = UINT32_MAX;
    return def;
}

// A miss has an infinite distance and a zero normal. Normals are in the world's axes, and `normals` may be NULL.
tumble_status tumble_cast_ray_array(tumble_world *world, const tumble_ray_array_def *def, const tumble_array *distances,
                                    const tumble_array *normals);

// A CUDA world's cudaStream_t, or NULL. Before a call takes an array on the device, make this wait for the work that
// writes or reads that array.
void *tumble_world_stream(const tumble_world *world);

// Memory on a CUDA world's device, which outlives the world. Freeing it waits for the device; NULL is allowed.
tumble_status tumble_allocate_device_memory(tumble_world *world, uint64_t bytes, void **memory);
void tumble_free_device_memory(void *memory);

#ifdef __cplusplus
}
#endif
#endif
