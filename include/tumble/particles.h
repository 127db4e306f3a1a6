// Adding point masses, and reading and writing them by id.
#ifndef TUMBLE_PARTICLES_H
#define TUMBLE_PARTICLES_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t tumble_id;

#define TUMBLE_MAX_PARTICLES 1000000000U // on one device
#define TUMBLE_NO_SOURCE_ID UINT64_MAX
#define TUMBLE_WORLD_SOFTENING (-1.0) // a body's softening when it follows the world's

// Labels that snapshot files carry, numbered as in Gadget. They do not affect the physics.
enum { TUMBLE_TYPE_GAS = 0, TUMBLE_TYPE_DARK = 1, TUMBLE_TYPE_DISC = 2, TUMBLE_TYPE_BULGE = 3, TUMBLE_TYPE_STAR = 4 };

// Vectors are x, y, z for each particle in turn. The arrays are copied.
typedef struct tumble_particles_def {
    size_t size;
    size_t count;
    const double *positions;
    const double *velocities;   // NULL: at rest
    const double *masses;       // 0 makes a test particle, which feels gravity and exerts none; NULL: all 0
    const double *softenings;   // NULL: all TUMBLE_WORLD_SOFTENING
    const uint32_t *types;      // NULL: all TUMBLE_TYPE_DARK
    const uint64_t *source_ids; // a file's own ids; NULL: all TUMBLE_NO_SOURCE_ID
    const char *group;          // made on first use, joined afterwards; NULL: "particles"
    int32_t world_index;
} tumble_particles_def;

static inline tumble_particles_def tumble_default_particles(void) {
    tumble_particles_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

// Ids count from 0 in order of addition; `first_id` (may be NULL) gets the first new one. A refusal adds nothing.
// Adding a large set in chunks costs no more than adding it at once.
tumble_status tumble_add_particles(tumble_world *world, const tumble_particles_def *def, tumble_id *first_id);

// Makes room for this many more. Adding them in chunks then takes no more memory than adding them at once.
tumble_status tumble_reserve_particles(tumble_world *world, uint64_t more);

// Of particles and grains.
uint64_t tumble_count(const tumble_world *world);

// Groups are numbered from 0 in order of first use.
uint32_t tumble_group_count(const tumble_world *world);
const char *tumble_group_name(const tumble_world *world, uint32_t group); // NULL past the last

// `count` particles or grains: those listed in `ids` or, where that is NULL, the consecutive ones in order of id from
// place `first`. Places are ids until a grain is removed or a wall added.
typedef struct tumble_selection {
    const tumble_id *ids;
    tumble_id first;
    size_t count;
} tumble_selection;

static inline tumble_selection tumble_range(tumble_id first, size_t count) {
    tumble_selection selection = {NULL, first, count};
    return selection;
}

static inline tumble_selection tumble_list(const tumble_id *ids, size_t count) {
    tumble_selection selection = {ids, 0, count};
    return selection;
}

static inline tumble_selection tumble_all(const tumble_world *world) {
    return tumble_range(0, (size_t)tumble_count(world));
}

// Reading never changes a run's bits. Accelerations and potentials (per unit mass) sum mutual gravity, the fixed
// potentials and uniform gravity, and a grain's acceleration its contacts too. They are kept until the world changes,
// so reading in chunks costs nothing extra.
tumble_status tumble_get_ids(tumble_world *world, tumble_selection bodies, tumble_id *ids);
tumble_status tumble_get_positions(tumble_world *world, tumble_selection bodies, double *positions);
tumble_status tumble_get_velocities(tumble_world *world, tumble_selection bodies, double *velocities);
tumble_status tumble_get_accelerations(tumble_world *world, tumble_selection bodies, double *accelerations);
tumble_status tumble_get_potentials(tumble_world *world, tumble_selection bodies, double *potentials);
tumble_status tumble_get_masses(tumble_world *world, tumble_selection bodies, double *masses);
tumble_status tumble_get_softenings(tumble_world *world, tumble_selection bodies, double *softenings); // as in force
tumble_status tumble_get_groups(tumble_world *world, tumble_selection bodies, uint32_t *groups);
tumble_status tumble_get_types(tumble_world *world, tumble_selection bodies, uint32_t *types);
tumble_status tumble_get_source_ids(tumble_world *world, tumble_selection bodies, uint64_t *source_ids);

// A refusal (an unknown id, a value that is not finite) changes nothing.
tumble_status tumble_set_positions(tumble_world *world, tumble_selection bodies, const double *positions);
tumble_status tumble_set_velocities(tumble_world *world, tumble_selection bodies, const double *velocities);
tumble_status tumble_set_softenings(tumble_world *world, tumble_selection bodies, const double *softenings);

#ifdef __cplusplus
}
#endif
#endif
