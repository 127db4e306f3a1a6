// The space that particles and grains move in, which is unbounded until it is set. Every world of a batch has the same.
#ifndef TUMBLE_DOMAIN_H
#define TUMBLE_DOMAIN_H

#include "world.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TUMBLE_MAX_GHOSTS = 8 };

typedef struct tumble_domain_def {
    size_t size;
    double min[3], max[3]; // may be infinite on an axis that is not periodic
    bool periodic[3];      // at least two diameters of the largest grain wide
    bool remove_outside;   // a particle or grain whose centre passes `min` or `max` on another axis is removed
    // Lees-Edwards shear, d(vx)/dy: the image above in y slides along x. Both must be periodic. Velocities
    // include the flow.
    double strain_rate;
    // If above 0, the angular frequency of Hill's frame: x points away from the planet and y along the orbit, which
    // passes through the origin. Velocities include the shear, -1.5 orbit x. If x is periodic y must be too, and the
    // image above in x slides along y.
    double orbit;
    int32_t ghosts; // how many rings of images mutual gravity sums over on each periodic axis, up to TUMBLE_MAX_GHOSTS
} tumble_domain_def;

static inline tumble_domain_def tumble_default_domain(void) {
    tumble_domain_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    for (int axis = 0; axis < 3; axis++) {
        def.min[axis] = -INFINITY;
        def.max[axis] = INFINITY;
    }
    return def;
}

// Particles and grains are wrapped into the new domain or, if it says so, removed.
tumble_status tumble_set_domain(tumble_world *world, const tumble_domain_def *def);

// How far the image above has slid by now, from 0 up to the domain's width: along x, or in Hill's frame along y.
double tumble_shear_offset(const tumble_world *world);

#ifdef __cplusplus
}
#endif
#endif
