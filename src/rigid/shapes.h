// The shapes of bodies, and where they stand at the start of a step.
#pragma once

#include "geometry/collider.h"
#include "rigid/bodies.h"

// Past a body's own traits.
enum { SHAPE_IS_CENTRED = 1 << 8, SHAPE_IS_STILL = 1 << 9, SHAPE_IS_ABSENT = 1 << 10, SIZE_CLASS_SHIFT = 16 };

// Sizes in one class are within a factor of four, bar the last.
enum { SIZE_CLASS_BITS = 3, SIZE_CLASSES = 1 << SIZE_CLASS_BITS };

// Shapes this near, over the smaller thickness, have a contact even at rest.
#define CONTACT_MARGIN 0.04F

typedef struct __attribute__((aligned(16))) shape_label {
    u32 body, figure, material, traits;
    u32 layers, meets, group;
    u32 rank; // among the shapes of its world, so that no choice depends on other worlds
} shape_label;

typedef struct box {
    float low[3], high[3];
} box;

// Margins need no more than floats.
typedef struct __attribute__((aligned(16))) placed_shape {
    vec3 position;
    box swept;      // from the position: all that it may touch in this step
    float sweep[3]; // its velocity times the step
    float slack;    // how much further spin and acceleration may take its surface
    u32 figure, material, traits, rank;
    quaternion orientation;
    u32 world, unused[3];
} placed_shape;

// A leaf also names its shape.
typedef struct __attribute__((aligned(16))) box_node {
    box bounds;
    u32 shape, world;
} box_node;

// Two shapes that may touch. A body's number has its mark above it.
typedef struct __attribute__((aligned(16))) candidate {
    u32 shapes[2], bodies[2];
} candidate;

#define WALL_MARK 0x80000000U

BUFFER_ELEMENT(pose)
BUFFER_ELEMENT(shape_label)
BUFFER_ELEMENT(placed_shape)
BUFFER_ELEMENT(box_node)
BUFFER_ELEMENT(candidate)

PORTABLE bool boxes_overlap(box a, box b) {
    return (a.low[0] <= b.high[0]) & (b.low[0] <= a.high[0]) & (a.low[1] <= b.high[1]) & (b.low[1] <= a.high[1]) &
           (a.low[2] <= b.high[2]) & (b.low[2] <= a.high[2]);
}

// Rounded outwards, with `room` to spare on every side.
PORTABLE box box_moved(box bounds, vec3 offset, float room) {
    const float along[] = {(float)offset.x, (float)offset.y, (float)offset.z};
    UNROLL
    for (u32 axis = 0; axis < 3; axis++) {
        float spare = room + 4e-7F * (MAX(along[axis], -along[axis]) + bounds.high[axis] - bounds.low[axis]);
        bounds.low[axis] += along[axis] - spare, bounds.high[axis] += along[axis] + spare;
    }
    return bounds;
}
