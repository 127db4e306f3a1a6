// Between callers' arrays and rays. An item is a ray of the whole batch.
#pragma once

#include "geometry/collider.h"
#include "rigid/bodies.h"
#include "rigid/ray.h"
#include "rigid/shapes.h"
#include "world/array_numbers.h"

// An array of `count` rays is repeated to fill the batch. `order` is null for rays in the world's axes.
KERNEL(rays_from_arrays, GIVEN(origins), VALUE(u32, origin_count), GIVEN(directions), VALUE(u32, direction_count),
       VALUE(u32, each), VALUE(double, range), IN(u32, order), VALUE(u32, bodies_each), VALUE(u32, body_row),
       IN(rigid_state, states), IN(pose, own_axes), OUT(rigid_ray, rays)) {
    vec3 origin = vector_at(origins, origins_type, 3 * (u64)(item % origin_count));
    vec3 direction = vector_at(directions, directions_type, 3 * (u64)(item % direction_count));
    if (order) {
        u32 body = order[item / each * bodies_each + body_row];
        pose principal = {states[body].position, states[body].orientation}, own = pose_then(principal, own_axes[body]);
        origin = vec3_add(own.position, quaternion_turn(own.orientation, origin));
        direction = quaternion_turn(own.orientation, direction);
    }
    rays[item] = ray_of(origin, direction, range, item / each);
}

// `normals` may be null.
KERNEL(rays_to_arrays, IN(rigid_ray, rays), FILLED(distances), FILLED(normals)) {
    put_number(distances, distances_type, item, rays[item].body == NO_BODY_HIT ? (double)INFINITY : rays[item].range);
    if (normals)
        put_vector(normals, normals_type, 3 * (u64)item, rays[item].direction);
}
