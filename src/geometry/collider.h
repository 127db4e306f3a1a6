// Where solvers meet: the shapes of bodies as they stand at this step. The world owns the table and moves it; grains
// push on it, and add up their forces in fixed point.
#pragma once

#include "core/quaternion.h"
#include "device/kernel.h"
#include "geometry/solid.h"
#include "geometry/triangle_tree.h"

typedef struct pose {
    vec3 position;
    quaternion orientation;
} pose;

// Of something whose pose within `outer` is `inner`.
PORTABLE pose pose_then(pose outer, pose inner) {
    pose whole = {vec3_add(outer.position, quaternion_turn(outer.orientation, inner.position)),
                  quaternion_product(outer.orientation, inner.orientation)};
    return whole;
}

// The reverse: `whole` as seen from `outer`.
PORTABLE pose pose_within(pose outer, pose whole) {
    pose inner = {quaternion_turn_back(outer.orientation, vec3_sub(whole.position, outer.position)),
                  quaternion_product(quaternion_inverse(outer.orientation), whole.orientation)};
    return inner;
}

typedef struct collider {
    struct pose pose, listed_pose; // now, and when the grains near it were listed
    vec3 pivot;                    // its body's position, which velocity and torque refer to
    vec3 centre, reach;            // of its bounds, in the world's axes
    vec3 velocity, spin, surface_velocity;
    struct solid solid;
    vec3 middle, half_sides;        // of its bounds, in its own axes; half_sides is infinite for a plane
    struct pose offset;             // within its body
    double inverse_mass, curvature; // of a dynamic body; a wall counts as immovable and flat
    u32 body, world, material;
    u32 is_active;
    u32 is_near_all;   // a plane that turns, whose far parts move at any speed
    u32 first_feature; // faces and triangles are numbered through the whole table
    u32 first_triangle, triangle_count, first_node, node_count;
} collider;

BUFFER_ELEMENT(collider)
BUFFER_ELEMENT(triangle)
BUFFER_ELEMENT(tree_node)

PORTABLE bool collider_is_dynamic(GLOBAL const collider *own) {
    return own->inverse_mass > 0;
}

// How many of a grain's leeways it may move before the grains near it must be listed again. Few are near a dynamic
// body, so a thick skin there costs little and saves rebuilding the lists of a whole bed.
PORTABLE double collider_leeways(GLOBAL const collider *own) {
    return collider_is_dynamic(own) ? 3 : 1;
}

// Only a sphere's is allowed for.
PORTABLE double collider_curvature(GLOBAL const collider *own) {
    return own->solid.kind == SOLID_SPHERE ? 1 / own->solid.size.x : 0;
}

PORTABLE vec3 reach_of(quaternion orientation, vec3 half_sides) {
    vec3 reach = vec3_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++) {
        vec3 side = quaternion_turn(orientation, vec3_of(axis == 0 ? half_sides.x : 0, axis == 1 ? half_sides.y : 0,
                                                         axis == 2 ? half_sides.z : 0));
        reach = vec3_add(reach, vec3_of(fabs(side.x), fabs(side.y), fabs(side.z)));
    }
    return reach;
}

PORTABLE void collider_place(GLOBAL collider *own, pose placed, vec3 pivot, vec3 velocity, vec3 spin) {
    own->pose = placed, own->pivot = pivot, own->velocity = velocity, own->spin = spin;
    own->centre = vec3_add(placed.position, quaternion_turn(placed.orientation, own->middle));
    own->reach = own->solid.kind == SOLID_PLANE ? own->half_sides : reach_of(placed.orientation, own->half_sides);
}

// The farthest that its surface has moved towards anything since it was listed.
PORTABLE double collider_displacement(GLOBAL const collider *own) {
    pose now = own->pose, then = own->listed_pose;
    vec3 moved = vec3_sub(now.position, then.position);
    if (own->solid.kind == SOLID_PLANE)
        return own->is_near_all ? 0 : fabs(vec3_dot(moved, quaternion_turn(now.orientation, own->solid.size)));
    moved = vec3_add(
        moved, vec3_sub(quaternion_turn(now.orientation, own->middle), quaternion_turn(then.orientation, own->middle)));
    if (collider_is_dynamic(own) && own->solid.kind != SOLID_BOX && own->solid.kind != SOLID_MESH) {
        // A round shape that spins about its axis, as a wheel does, comes no nearer to anything.
        vec3 axis = vec3_of(0, 0, own->solid.kind == SOLID_SPHERE ? 0 : vec3_length(own->half_sides));
        return vec3_length(moved) +
               vec3_length(vec3_sub(quaternion_turn(now.orientation, axis), quaternion_turn(then.orientation, axis)));
    }
    quaternion turn = quaternion_product(now.orientation, quaternion_inverse(then.orientation));
    return vec3_length(moved) + 2 * vec3_length(turn.axis) * vec3_length(own->half_sides);
}

// Each body has this many copies of its force and torque, so that atomics seldom queue.
enum { LOAD_COPIES = 32, LOAD_WORDS = 6 };

PORTABLE u64 load_place(u32 body, u32 copy, u32 word) {
    return ((u64)body * LOAD_COPIES + copy) * LOAD_WORDS + word;
}
