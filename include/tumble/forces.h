// Gravity and damping, all of which may change between steps. `world_index` may be TUMBLE_ALL_WORLDS.
#ifndef TUMBLE_FORCES_H
#define TUMBLE_FORCES_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

tumble_status tumble_set_uniform_gravity(tumble_world *world, int32_t world_index, const double acceleration[3]);
tumble_status tumble_set_gravitational_constant(tumble_world *world, int32_t world_index, double G);
tumble_status tumble_set_softening(tumble_world *world, int32_t world_index, double softening);

enum { TUMBLE_MAX_GRAVITY_EVERY = 1000000000 };

// Mutual gravity is worked out at each step whose number is a multiple of `steps`, for the middle of the steps until
// the next, and held through them. It is worked out afresh when something is added, removed or put elsewhere. A new G
// or softening waits for the next multiple.
tumble_status tumble_set_gravity_every(tumble_world *world, uint64_t steps);
uint64_t tumble_gravity_every(const tumble_world *world);

// The longest time for which it should be held, as things stand; infinite when nothing limits it.
tumble_status tumble_safe_gravity_interval(tumble_world *world, double *interval);

// With M the mass, a the scale radius and b the scale height, the potential is -G M times:
typedef enum tumble_field_model {
    TUMBLE_FIELD_POINT_MASS = 0,     // 1 / r
    TUMBLE_FIELD_PLUMMER = 1,        // 1 / sqrt(r^2 + a^2)
    TUMBLE_FIELD_HERNQUIST = 2,      // 1 / (r + a)
    TUMBLE_FIELD_NFW = 3,            // ln(1 + r / a) / r, so M is 4 pi rho_0 a^3
    TUMBLE_FIELD_MIYAMOTO_NAGAI = 4, // 1 / sqrt(x^2 + y^2 + (a + sqrt(z^2 + b^2))^2)
} tumble_field_model;

// A fixed potential.
typedef struct tumble_field_def {
    size_t size;
    tumble_field_model model;
    int32_t world_index;
    double G;
    double mass;
    double scale_radius;
    double scale_height;
    double position[3];
} tumble_field_def;

static inline tumble_field_def tumble_default_field(void) {
    tumble_field_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.world_index = TUMBLE_ALL_WORLDS;
    def.G = TUMBLE_G_SI;
    return def;
}

// Fields are numbered from 0 in order of addition; `field` may be NULL.
tumble_status tumble_add_field(tumble_world *world, const tumble_field_def *def, uint32_t *field);
tumble_status tumble_set_field(tumble_world *world, uint32_t field, const tumble_field_def *def);

// After each step, velocities shrink by exp(-linear * time step).
typedef struct tumble_damping_def {
    size_t size;
    double linear;
    bool internal;             // spare each group's rigid motion, which keeps its momentum and angular momentum
    const char *const *groups; // names of existing groups; none means all, later ones too
    size_t group_count;
    double angular; // likewise for spins
} tumble_damping_def;

static inline tumble_damping_def tumble_default_damping(void) {
    tumble_damping_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

tumble_status tumble_set_damping(tumble_world *world, int32_t world_index, const tumble_damping_def *def);

#ifdef __cplusplus
}
#endif
#endif
