// Speeds in an isotropic sphere, from the distribution function that Eddington's inversion gives in the joint
// potential.
#pragma once

#include "scene/generate/sources.h"

typedef struct sphere_speeds sphere_speeds;
extern const size_t SPHERE_SPEEDS_BYTES; // it holds no pointers

// The caller releases `*speeds` with free(), even on failure.
tumble_status sphere_solve(const source_list *sources, sphere_speeds **speeds);

// The speed that this share of the particles at `radius` exceed.
double sphere_speed(const sphere_speeds *speeds, double radius, double share);
