// What a picture shows, in the world's own units: spheres and particles first, and then the shapes of bodies.
#pragma once

#include "geometry/figure.h"
#include "picture/kernel.h"

// As tumble_pick_kind, and then a distance joint.
enum { THING_ABSENT, THING_PARTICLE, THING_GRAIN, THING_BODY, THING_WALL, THING_CORD };
enum { MOST_THINGS = 1 << 28 };
#define NO_THING 0xffffffffU
#define IN_WORLD_AXES 0xffffffffU // for a body

// As tumble_colouring, and then a value that is given for each row.
enum { BY_GROUP, BY_SPEED, BY_RADIUS, BY_GIVEN };

typedef struct thing {
    vec3 centre;
    double radius; // of a sphere that holds it; infinite for a plane
    double value;  // that colours it, or NaN
    u64 id;
    u32 kind, hue; // the hue of its group
} thing;

enum { SIDE_ABSENT, SIDE_GLASS, SIDE_OPAQUE };

// Its near side hides what it holds: a container's outside, or the back of a plane. Only that side casts shadows.
// Until a cord is placed, its pose's position and its middle are its ends, each in the axes of a body.
typedef struct drawn_shape {
    struct solid solid;
    vec3 middle, half_sides;
    struct pose pose; // a dynamic body's is within the solver's axes, until it is placed
    u32 near_side, far_side;
    u32 body, mesh;
    u32 is_floor, other_body;
} drawn_shape;

BUFFER_ELEMENT(thing)
BUFFER_ELEMENT(drawn_shape)

// Which things are wanted, and how they are valued.
typedef struct listing {
    vec3 cut_point, cut_normal;
    u64 followed;
    u32 world, colouring, has_forms, has_values;
} listing;

BUFFER_ELEMENT(listing)

// A thing's box, and what else the host needs to frame it.
typedef struct thing_sample {
    struct thing thing;
    vec3 reach;
} thing_sample;

BUFFER_ELEMENT(thing_sample)
