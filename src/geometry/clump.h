// Mass properties of a union of spheres.
#pragma once

#include "core/error.h"
#include "core/vector.h"

typedef struct clump_properties {
    double volume;
    vec3 centre;
    double inertia[3][3]; // per unit mass, about the centre, in the template's axes
} clump_properties;

// Checks the spheres, which are x, y, z and a radius each. Good to 1e-4.
tumble_status clump_measure(const double *spheres, size_t count, clump_properties *found);
