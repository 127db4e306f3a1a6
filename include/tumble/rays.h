// Casting rays at bodies. It never changes a run's bits.
#ifndef TUMBLE_RAYS_H
#define TUMBLE_RAYS_H

#include "bodies.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TUMBLE_NO_BODY UINT64_MAX
enum { TUMBLE_MAX_RAYS = 1 << 27 };

typedef struct tumble_rays_def {
    size_t size;
    size_t count;
    const double *origins, *directions; // x, y, z for each; a direction may have any length but zero
    const int32_t *world_indices;       // NULL: all in world 0
    double range;
    uint32_t meets;         // the layers of the bodies that they can hit
    uint32_t ignored_group; // a collision group that they pass through; 0: none
} tumble_rays_def;

static inline tumble_rays_def tumble_default_rays(void) {
    tumble_rays_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.range = INFINITY;
    def.meets = UINT32_MAX;
    return def;
}

typedef struct tumble_ray_hit {
    tumble_id body;  // TUMBLE_NO_BODY for a miss
    double distance; // infinite for a miss
    double normal[3];
} tumble_ray_hit;

// The nearest hit of each. A ray that starts within a solid passes out of it unseen.
tumble_status tumble_cast_rays(tumble_world *world, const tumble_rays_def *def, tumble_ray_hit *hits);

#ifdef __cplusplus
}
#endif
#endif
