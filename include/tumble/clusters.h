// Clusters: sets of grains or particles that are joined through their neighbours. Asking never changes a run's bits.
#ifndef TUMBLE_CLUSTERS_H
#define TUMBLE_CLUSTERS_H

#include "particles.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tumble_clusters_def {
    size_t size;
    int32_t world_index;
    // Two are neighbours if their surfaces are no farther apart than this. NaN is a twentieth of their radii together.
    double gap;
} tumble_clusters_def;

static inline tumble_clusters_def tumble_default_clusters(void) {
    tumble_clusters_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.gap = NAN;
    return def;
}

enum { TUMBLE_MAX_BOUND_CLUSTERS = 100 };

typedef struct tumble_cluster {
    size_t size;     // the caller sets this to sizeof(tumble_cluster)
    tumble_id first; // its lowest id
    uint64_t count;
    double mass;
    // With the lighter clusters that are too slow to escape it, and that no heavier one holds. They count as points.
    // NaN after the first TUMBLE_MAX_BOUND_CLUSTERS.
    double bound_mass;
    double centre[3], velocity[3];
    double spin[3];      // of the rigid rotation that has its angular momentum
    double semi_axes[3]; // of the uniform ellipsoid that has its inertia, longest first
    double long_axis[3]; // the direction of the first
} tumble_cluster;

// `count` gets how many there are, lone grains included. The heaviest `room` go into `clusters`, of which only the
// first needs its size set. Bodies and massless particles are left out, and nothing is joined across a periodic side.
tumble_status tumble_find_clusters(tumble_world *world, const tumble_clusters_def *def, tumble_cluster *clusters,
                                   size_t room, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
