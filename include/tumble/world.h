// Making, stepping, saving and restoring a world.
//
// Definition structs begin with their size, so they can gain fields without breaking built programs: always start
// from the tumble_default_*() function. Worlds share no state; use each from one thread at a time.
#ifndef TUMBLE_WORLD_H
#define TUMBLE_WORLD_H

#include "device.h"

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TUMBLE_MAX_WORLDS = 1 << 24 }; // in a batch

typedef struct tumble_world tumble_world;

// A world may be a batch of independent ones that never interact. Calls that take a `world_index` address one of
// them, or all where this is allowed.
enum { TUMBLE_ALL_WORLDS = -1 };

#define TUMBLE_G_SI 6.6743e-11

typedef enum tumble_softening_kernel {
    TUMBLE_KERNEL_PLUMMER = 0, // r^2 becomes r^2 + softening^2
    TUMBLE_KERNEL_SPLINE = 1,  // Gadget's cubic spline, Newtonian beyond 2.8 softenings
} tumble_softening_kernel;

typedef enum tumble_gravity_method {
    TUMBLE_METHOD_AUTO = 0,   // the quicker of the two, by the counts and the kind of device
    TUMBLE_METHOD_DIRECT = 1, // every pair
    TUMBLE_METHOD_FMM = 2,    // fast multipoles, to a tolerance
} tumble_gravity_method;

#define TUMBLE_DEFAULT_TOLERANCE 1e-3
#define TUMBLE_LEAST_TOLERANCE 1e-6
#define TUMBLE_MOST_TOLERANCE 1e-2

typedef struct tumble_gravity_def {
    double uniform[3];
    bool mutual; // whether bodies attract each other
    double G;
    double softening; // for bodies without their own; a pair uses the larger of its two
    tumble_softening_kernel kernel;
    tumble_gravity_method method;
    double tolerance;      // of multipoles: the 90th percentile of forces' relative errors; 0 is the default
    uint64_t reserved[14]; // zero; room to grow inside tumble_world_def
    uint64_t every;        // steps from one evaluation of mutual gravity to the next; 0 is 1
} tumble_gravity_def;

typedef struct tumble_world_def {
    size_t size;
    tumble_device_def device;
    tumble_precision precision;
    int32_t worlds; // how many independent worlds the batch holds
    double time;    // at step 0
    double time_step;
    tumble_gravity_def gravity;
} tumble_world_def;

static inline tumble_world_def tumble_default_world(void) {
    tumble_world_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.device = tumble_default_device();
    def.worlds = 1;
    def.time_step = 1e-3;
    def.gravity.G = TUMBLE_G_SI;
    return def;
}

tumble_status tumble_world_create(const tumble_world_def *def, tumble_world **world);
void tumble_world_destroy(tumble_world *world); // NULL is allowed

// Advances by kick-drift-kick leapfrog and returns when the device has finished. How steps are split between calls
// never changes a bit of the result. TUMBLE_NON_FINITE names the step and a body.
tumble_status tumble_step(tumble_world *world, uint64_t steps);

typedef enum tumble_step_part {
    TUMBLE_PART_GRAVITY = 1, // with the moving of particles
    TUMBLE_PART_LISTS = 2,   // of grains' neighbours
    TUMBLE_PART_GRAINS = 4,
    TUMBLE_PART_BODIES = 8,
    TUMBLE_ALL_PARTS = 15,
} tumble_step_part;

// The wall time that this world's steps have spent on `parts`, a sum of those, since it was made or loaded. Beyond the
// CPU back end, parts that are queued together count under their sum and not under each. NaN for a bad argument.
double tumble_step_seconds(const tumble_world *world, uint32_t parts);

tumble_status tumble_set_time_step(tumble_world *world, double time_step);
double tumble_time_step(const tumble_world *world);
double tumble_time(const tumble_world *world);
uint64_t tumble_steps_taken(const tumble_world *world);
tumble_precision tumble_world_precision(const tumble_world *world);
tumble_status tumble_world_device(const tumble_world *world, tumble_device_info *info);

// Device memory, in bytes, that a world made with `def` needs for this many particles. An upper estimate.
tumble_status tumble_estimate_memory(const tumble_world_def *def, uint64_t particles, uint64_t *bytes);

// Device memory, in bytes, that the world holds now.
uint64_t tumble_memory_in_use(const tumble_world *world);

// Writes the whole state to a checksummed HDF5 file, which appears under `path` only when whole.
tumble_status tumble_world_save(tumble_world *world, const char *path);

// Restores a saved world on `device` (NULL: the default). On the same build and kind of device it goes on bit for bit.
tumble_status tumble_world_load(const char *path, const tumble_device_def *device, tumble_world **world);

// Keeps a copy of the caller's own bytes under `name`, replacing earlier ones; they are saved with the world.
tumble_status tumble_attach(tumble_world *world, const char *name, const void *data, size_t bytes);

// The bytes kept under `name`, or NULL. Valid until that name is attached again.
const void *tumble_attachment(const tumble_world *world, const char *name, size_t *bytes);

#ifdef __cplusplus
}
#endif
#endif
