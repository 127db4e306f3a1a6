// Mass properties of a uniform solid, from integrals over its volume.
#pragma once

#include "core/quaternion.h"

// The integrals of 1, of x_i and of x_i x_j.
typedef struct volume_moments {
    double volume, first[3], second[3][3];
} volume_moments;

// The tensor is per unit mass, about the centre.
void moments_to_inertia(const volume_moments *moments, vec3 *centre, double inertia[3][3]);

// The eigenvalues of a symmetric tensor, in rising order. The tensor is left diagonal.
void principal_moments(double inertia[3][3], double principal[3]);

// `axes` turns the principal axes into the tensor's; it is the identity for a tensor that is already diagonal.
void principal_axes(const double inertia[3][3], vec3 *moments, quaternion *axes);
