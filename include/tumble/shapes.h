// Shapes, for bodies and for regions to fill.
#ifndef TUMBLE_SHAPES_H
#define TUMBLE_SHAPES_H

#include "status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

// Triangles. It never changes once made, and whatever is given one keeps its own copy.
typedef struct tumble_mesh tumble_mesh;

typedef enum tumble_shape_kind {
    TUMBLE_SHAPE_SPHERE = 0,      // radius
    TUMBLE_SHAPE_BOX = 1,         // sides
    TUMBLE_SHAPE_CAPSULE = 2,     // radius, and length along z between the centres of its caps
    TUMBLE_SHAPE_CYLINDER = 3,    // radius, length along z
    TUMBLE_SHAPE_CONE = 4,        // radius at z = -length / 2, top_radius at z = length / 2
    TUMBLE_SHAPE_PLANE = 5,       // normal, which points out of the solid
    TUMBLE_SHAPE_MESH = 6,        // mesh: a thin shell, touched from either side
    TUMBLE_SHAPE_CONVEX = 7,      // mesh: the solid within its convex hull
    TUMBLE_SHAPE_HEIGHTFIELD = 8, // mesh: ground, which is solid beneath it along -z
} tumble_shape_kind;

typedef struct tumble_shape_def {
    size_t size;
    tumble_shape_kind kind;
    bool inside; // a container: the solid is all that lies outside it
    bool open;   // a cylinder or cone with no ends: a thin shell, touched from either side
    double radius, length, top_radius;
    double sides[3]; // in full
    double normal[3];
    const tumble_mesh *mesh;
    double position[3], orientation[4]; // within its body; a quaternion is w, x, y, z
} tumble_shape_def;

static inline tumble_shape_def tumble_default_shape(tumble_shape_kind kind) {
    tumble_shape_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.kind = kind;
    def.normal[2] = def.orientation[0] = 1;
    return def;
}

#ifdef __cplusplus
}
#endif
#endif
