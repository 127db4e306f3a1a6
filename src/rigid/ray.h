// A ray, and then its hit.
#pragma once

#include "device/kernel.h"

typedef struct rigid_ray {
    vec3 origin, direction; // a unit vector, and then the normal of what it hits
    double range;           // and then the distance
    u32 world, body;        // that it hits
} rigid_ray;

#define NO_BODY_HIT 0xffffffffU

BUFFER_ELEMENT(rigid_ray)

// The direction may have any length but zero.
PORTABLE rigid_ray ray_of(vec3 origin, vec3 direction, double range, u32 world) {
    direction = vec3_scale(direction, 1 / vec3_reach(direction));
    rigid_ray ray = {origin, vec3_scale(direction, 1 / vec3_length(direction)), range, world, NO_BODY_HIT};
    return ray;
}
