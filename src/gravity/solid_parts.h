// Making the models of bodies from their shapes, on the host.
#pragma once

#include "geometry/mass.h"
#include "gravity/solid_model.h"

// Start from zero.
typedef struct solid_library {
    solid_model *models;
    solid_face *faces;
    solid_ellipsoid *ellipsoids;
    size_t model_count, face_count, ellipsoid_count, model_capacity, face_capacity, ellipsoid_capacity;
} solid_library;

// solid_parts.c. Parts are appended at unit density. `triangles` is the table that the shape's numbers refer to.
tumble_status solid_add_shape(solid_library *library, const collider *shape, const triangle *triangles, pose placed);
tumble_status solid_add_ellipsoid(solid_library *library, solid_ellipsoid ellipsoid);
void solid_library_release(solid_library *library);

// solid_moments.c. Makes a model of the parts added since the last one. With `moments`, the principal ones per unit
// mass, it is given those and the origin as its centre, whatever its parts have. With none it is moved to the origin
// from `*centre`.
tumble_status solid_finish_model(solid_library *library, const vec3 *moments, vec3 *centre);
