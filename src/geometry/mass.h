// The mass, centre and inertia of shapes, on the host.
#pragma once

#include "geometry/collider.h"
#include "geometry/moments.h"
#include "geometry/shape.h"

typedef struct mass_properties {
    double mass;
    vec3 centre;
    double inertia[3][3]; // about the centre
} mass_properties;

// Of a uniform solid of unit density, in its body's axes (the shape's pose is applied). A closed mesh counts by its own
// volume and an open one by its hull's. Refuses, by name, a plane, height field, container, open shell or flat hull.
tumble_status shape_mass(const shape *form, mass_properties *found);

mass_properties mass_scaled(mass_properties own, double factor);
mass_properties mass_sum(mass_properties one, mass_properties other);

// Into the axes in which its own have that pose.
mass_properties mass_moved(mass_properties own, pose to);
