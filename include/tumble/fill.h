// Placing grains in a shape, with no overlaps, as arrays for tumble_add_grains; and templates of clumps.
#ifndef TUMBLE_FILL_H
#define TUMBLE_FILL_H

#include "domain.h"
#include "grains.h"
#include "shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

// Reads a CSV file with the columns x, y, z and r. `spheres` has room for 4 * TUMBLE_MAX_CLUMP_SPHERES numbers.
tumble_status tumble_read_clump(const char *path, double *spheres, size_t *sphere_count);

// Of the union of a template's spheres.
typedef struct tumble_clump_info {
    size_t size;
    double volume, centre[3];
    double radius;               // of a sphere of that volume
    double bounding_radius;      // about the centre
    double principal_moments[3]; // per unit mass, in rising order
} tumble_clump_info;

static inline tumble_clump_info tumble_default_clump_info(void) {
    tumble_clump_info info;
    memset(&info, 0, sizeof info);
    info.size = sizeof info;
    return info;
}

tumble_status tumble_measure_clump(const double *spheres, size_t sphere_count, tumble_clump_info *info);

typedef enum tumble_packing {
    TUMBLE_PACKING_LATTICE = 0, // simple cubic in the shape's axes, spaced for the largest grain
    TUMBLE_PACKING_RANDOM = 1,  // loose, and spread through the whole shape
    TUMBLE_PACKING_DENSE = 2,   // disordered, at a solid fraction of 0.55 or more in a shape many grains wide
} tumble_packing;

// "lattice", "random" or "dense"; NULL for any other value.
const char *tumble_packing_name(tumble_packing packing);

// Nothing that this points to is kept. Poses, the domain, obstacles and the result all share one set of axes.
typedef struct tumble_fill_def {
    size_t size;
    const tumble_shape_def *shape; // any but a plane; a mesh must be closed; `inside` and `open` make no difference
    tumble_packing packing;

    // Radii have dN/dr proportional to r^slope. For one size, set the two alike.
    double min_radius, max_radius, slope;
    // Or pairs of a diameter and the mass that passes it, both rising. The mass starts at 0 and ends at 1 or 100, and
    // is linear in the logarithm of the diameter between pairs.
    const double *sieve;
    size_t sieve_count;

    // A template, as for tumble_add_clump, and radii as in tumble_grains_def. With no radii it keeps its own size.
    const double *clump_spheres;
    size_t clump_sphere_count;

    // How many grains, or their total volume; with neither, the shape is filled. Lattice and dense fills that need
    // only part of the shape take its bottom.
    uint64_t count;
    double volume;
    double down[3];      // zero: -z
    bool as_many_as_fit; // give fewer, perhaps none, rather than fail

    // Sizes are drawn in turn from the seed and ids that count from first_id. A pour passes its total so far.
    uint64_t seed;
    tumble_id first_id;

    // Grains keep clear of each other's periodic images, and cross the faces of a shape that spans a period.
    const tumble_domain_def *domain; // NULL: unbounded

    // To keep clear of: spheres, and an array of walls. A closed mesh that is not `inside` leaves free whichever of its
    // sides holds most of the shape.
    const double *obstacle_positions, *obstacle_radii;
    size_t obstacle_count;
    const tumble_shape_def *walls;
    size_t wall_count;
} tumble_fill_def;

static inline tumble_fill_def tumble_default_fill(tumble_packing packing) {
    tumble_fill_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.packing = packing;
    def.down[2] = -1;
    return def;
}

typedef struct tumble_filling {
    size_t size;
    size_t count;
    double *positions, *radii;
    double *orientations; // NULL for spheres
    double volume;        // of all the grains
    // That over the shape's free volume; for a dense bed that takes part of the shape, over the part below its top.
    double solid_fraction;
} tumble_filling;

static inline tumble_filling tumble_default_filling(void) {
    tumble_filling filling;
    memset(&filling, 0, sizeof filling);
    filling.size = sizeof filling;
    return filling;
}

// The bits do not depend on the thread count. A failure leaves nothing to free.
tumble_status tumble_fill(const tumble_fill_def *def, tumble_filling *filling);
void tumble_filling_free(tumble_filling *filling); // frees the arrays and leaves it empty

// Checks the definition and gives about how many grains it makes, without placing them.
tumble_status tumble_estimate_fill(const tumble_fill_def *def, uint64_t *count);

#ifdef __cplusplus
}
#endif
#endif
