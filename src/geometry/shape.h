// A checked shape and its pose, on the host.
#pragma once

#include "core/error.h"
#include "core/quaternion.h"
#include "geometry/mesh.h"
#include "geometry/solid.h"

typedef struct shape {
    solid solid;
    vec3 position;
    quaternion orientation;
    vec3 low, high;          // bounds in the shape's own axes; infinite for a plane
    const tumble_mesh *mesh; // still the caller's; for a convex shape, the hull that the caller's mesh keeps
} shape;

// "box", "height field" and so on.
const char *solid_name(solid form);

// Refuses bad values by name.
tumble_status shape_from_def(const tumble_shape_def *def, shape *made);
