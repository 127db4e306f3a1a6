// Grains: soft spheres, and rigid clumps of them. particles.h reads and writes them by id, as it does particles.
#ifndef TUMBLE_GRAINS_H
#define TUMBLE_GRAINS_H

#include "particles.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TUMBLE_NO_CLUMP = -1, TUMBLE_MAX_CLUMP_SPHERES = 1024 };

// A clump's template: x, y, z and radius for each sphere in turn. Spheres may overlap; mass properties are those of
// their union. Templates are numbered from 0.
tumble_status tumble_add_clump(tumble_world *world, const double *spheres, size_t sphere_count, int32_t *clump);

// The arrays are copied. Quaternions are w, x, y, z.
typedef struct tumble_grains_def {
    size_t size;
    size_t count;
    const double *positions;  // of centres of mass
    const double *velocities; // NULL: at rest
    const double *spins;      // NULL: none
    // A clump is scaled to the volume of a sphere of this radius. NULL, for clumps alone: the template's own size.
    const double *radii;
    const double *masses;       // NULL: from the material's density
    const double *orientations; // for clumps alone, from the template's axes; NULL: not turned
    const uint32_t *types;      // NULL: all 1
    const uint64_t *source_ids; // NULL: all TUMBLE_NO_SOURCE_ID
    const char *group;          // made on first use, joined afterwards; NULL: "grains"
    const char *material;       // an existing one; NULL: "default", which states nothing until it is set
    int32_t clump;              // a template, or TUMBLE_NO_CLUMP for spheres
    int32_t world_index;
    bool fixed; // they never move, and their velocities and spins are taken as zero
} tumble_grains_def;

static inline tumble_grains_def tumble_default_grains(void) {
    tumble_grains_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.clump = TUMBLE_NO_CLUMP;
    return def;
}

// As tumble_add_particles. It may be called between steps; the other grains' contacts keep their history.
tumble_status tumble_add_grains(tumble_world *world, const tumble_grains_def *def, tumble_id *first_id);

// Ids are never used again. A refusal removes nothing.
tumble_status tumble_remove_grains(tumble_world *world, tumble_selection grains);

// For a particle these are zero. A sphere's orientation is not followed, and reads as 1, 0, 0, 0.
tumble_status tumble_get_radii(tumble_world *world, tumble_selection bodies, double *radii);
tumble_status tumble_get_spins(tumble_world *world, tumble_selection bodies, double *spins);
tumble_status tumble_get_orientations(tumble_world *world, tumble_selection bodies, double *quaternions);
tumble_status tumble_set_spins(tumble_world *world, tumble_selection grains, const double *spins);

// The longest step at which a dense packing of the grains added so far is stable; infinite without grains. Hertz's
// contacts are taken at an overlap of 1% of a radius, and the limit falls as its fourth root. A very light dynamic body
// lowers it.
tumble_status tumble_stable_time_step(tumble_world *world, double *time_step);

// A good step: half of that, but at most a twentieth of the shortest collision, which for Hertz's model is taken to
// reach an overlap of 1% of a radius.
tumble_status tumble_suggest_time_step(tumble_world *world, double *time_step);

// Device memory, in bytes, for this many spheres of like size, densely packed, counting each sphere of a clump.
tumble_status tumble_estimate_grain_memory(const tumble_world_def *def, uint64_t spheres, bool has_rolling,
                                           uint64_t *bytes);

#ifdef __cplusplus
}
#endif
#endif
