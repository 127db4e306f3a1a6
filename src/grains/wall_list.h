// The faces and triangles that each sphere near a wall may touch before the lists are next built.
#pragma once

#include "geometry/collider.h"
#include "grains/domain.h"

typedef struct near_wall {
    u32 sphere, first, count; // its entries, by rising feature
} near_wall;

typedef struct wall_entry {
    u32 collider, part; // a face or a triangle
    u32 was_touching;
    u32 is_touching; // scratch, as is the distance
    double distance;
} wall_entry;

BUFFER_ELEMENT(near_wall)
BUFFER_ELEMENT(wall_entry)

#define WALL_PARAMETERS                                                                                          \
    IN(collider, colliders), IN(triangle, triangles), OUT(near_wall, near_walls), OUT(wall_entry, wall_entries), \
        OUT(real, wall_history)

typedef struct walls {
    EACH(MEMBER, WALL_PARAMETERS)
} walls;

PORTABLE u32 key_of_entry(const walls *walls, wall_entry entry) {
    return WALL_KEY + walls->colliders[entry.collider].first_feature + entry.part;
}

// In a periodic domain a collider meets the image of a grain that is nearest to this point: its own centre, or on an
// axis where a wall is as wide as the domain, the domain's.
PORTABLE vec3 window_of(GLOBAL const grain_settings *settings, GLOBAL const collider *collider) {
    if (collider_is_dynamic(collider))
        return collider->centre;
    vec3 middle = vec3_add_scaled(settings->origin, settings->period, 0.5),
         widest = vec3_scale(settings->period, 0.4999);
    return vec3_of(collider->reach.x < widest.x ? collider->centre.x : middle.x,
                   collider->reach.y < widest.y ? collider->centre.y : middle.y,
                   collider->reach.z < widest.z ? collider->centre.z : middle.z);
}

// The periods to take from a position to bring it into the window.
PORTABLE vec3 shift_into(GLOBAL const grain_settings *settings, vec3 window, vec3 position) {
    vec3 offset = vec3_sub(position, window), inverse = settings->inverse_period, period = settings->period;
    return vec3_of(period.x * rint(offset.x * inverse.x), period.y * rint(offset.y * inverse.y),
                   period.z * rint(offset.z * inverse.z));
}

PORTABLE vec3 in_own_axes(GLOBAL const collider *collider, vec3 position) {
    return quaternion_turn_back(collider->pose.orientation, vec3_sub(position, collider->pose.position));
}

// Whether it is a container, and every face of it is at least `reach` away.
PORTABLE bool is_deep_within(GLOBAL const collider *collider, vec3 own_point, double reach) {
    solid filled = collider->solid;
    filled.is_inside = false;
    return collider->solid.is_inside && filled.kind != SOLID_MESH &&
           -solid_nearest(filled, 0, own_point).distance >= reach;
}
