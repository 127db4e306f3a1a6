// Making fills, and checking them by brute force.
#pragma once

#include "geometry/meshes.h"

static inline tumble_shape_def box_shape(double x, double y, double z) {
    tumble_shape_def box = tumble_default_shape(TUMBLE_SHAPE_BOX);
    vec3_store(box.sides, vec3_of(x, y, z));
    return box;
}

// Of grains one unit wide.
static inline tumble_fill_def unit_fill(tumble_packing packing, const tumble_shape_def *shape) {
    tumble_fill_def def = tumble_default_fill(packing);
    def.shape = shape;
    def.min_radius = def.max_radius = 0.5;
    return def;
}

// Periodic in x and y, from the origin.
static inline tumble_domain_def slab_domain(double width) {
    tumble_domain_def domain = tumble_default_domain();
    for (int axis = 0; axis < 2; axis++) {
        domain.periodic[axis] = true;
        domain.min[axis] = 0;
        domain.max[axis] = width;
    }
    return domain;
}

static inline vec3 position_of(const tumble_filling *made, size_t i) {
    return vec3_load(made->positions + 3 * i);
}

// Between the surfaces of spheres in different runs of `each`.
static inline double least_gap(const tumble_filling *made, size_t each, const tumble_domain_def *domain) {
    double least = INFINITY, periods[3];
    for (int axis = 0; axis < 3; axis++)
        periods[axis] = domain && domain->periodic[axis] ? domain->max[axis] - domain->min[axis] : INFINITY;
    for (size_t i = 0; i < made->count; i++)
        for (size_t j = 0, end = i - i % each; j < end; j++) {
            double squared = 0;
            for (int axis = 0; axis < 3; axis++) {
                double apart = fabs(made->positions[3 * i + axis] - made->positions[3 * j + axis]);
                apart = MIN(apart, fabs(periods[axis] - apart));
                squared += apart * apart;
            }
            least = MIN(least, sqrt(squared) - made->radii[i] - made->radii[j]);
        }
    return least;
}

static inline double solid_volume(const tumble_filling *made) {
    double volume = 0;
    for (size_t i = 0; i < made->count; i++)
        volume += 4 * PI / 3 * pow(made->radii[i], 3);
    return volume;
}

// No two grains may overlap, bar a lattice's rounding.
static inline tumble_filling filled(const tumble_fill_def *def) {
    tumble_filling made = tumble_default_filling();
    assert_ok(tumble_fill(def, &made));
    assert_relative(made.volume, solid_volume(&made), 1e-10);
    if (!def->clump_spheres)
        assert_true(least_gap(&made, 1, def->domain) > (def->packing == TUMBLE_PACKING_LATTICE ? -1e-12 : 0));
    return made;
}

// How far the grains' surfaces go in a direction.
static inline double extent_along(const tumble_filling *made, vec3 direction) {
    double most = -INFINITY;
    for (size_t i = 0; i < made->count; i++)
        most = fmax(most, vec3_dot(position_of(made, i), direction) + made->radii[i]);
    return most;
}

static inline void assert_within_box(const tumble_filling *made, const tumble_shape_def *box) {
    for (int face = 0; face < 6; face++) {
        double own[3] = {0};
        own[face / 2] = face % 2 ? 1 : -1;
        vec3 out = quaternion_turn(quaternion_load(box->orientation), vec3_load(own));
        assert_true(extent_along(made, out) - vec3_dot(vec3_load(box->position), out) <
                    box->sides[face / 2] / 2 + 1e-9);
    }
}
