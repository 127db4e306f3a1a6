// Where a model's mass lies. Lengths are in the model's own scale radius, and its mass is 1.
#pragma once

#include "tumble/generate.h"

typedef struct profile {
    tumble_model model;
    double edge;   // nothing lies beyond this radius, which for a disc is measured in its plane
    double height; // a disc's scale height
} profile;

profile profile_of(const tumble_generator_def *def);

// The mass within a radius, which for a disc is measured in its plane; and the inverse of that.
double profile_mass_within(const profile *shape, double radius);
double profile_radius_holding(const profile *shape, double mass);

// The mass within a sphere, whatever the model's shape.
double profile_mass_in_sphere(const profile *shape, double radius);

// Of a Plummer or Hernquist sphere, times a constant that is the same for both functions.
double profile_density(const profile *shape, double radius);
double profile_density_gradient(const profile *shape, double radius);

// Of a disc: the mass per area, and how it is spread in height (which integrates to 1).
double profile_surface_density(const profile *shape, double radius);
double profile_vertical_density(const profile *shape, double z);
