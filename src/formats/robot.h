// A robot as plain arrays: a tree of links and joints, and the bodies that its links merge into.
#pragma once

#include "core/name_list.h"
#include "geometry/collider.h"
#include "geometry/mass.h"
#include "tumble/robots.h"

#define ROBOT_NONE UINT32_MAX

// The first three have a position.
typedef enum robot_joint_type {
    ROBOT_REVOLUTE,
    ROBOT_CONTINUOUS,
    ROBOT_PRISMATIC,
    ROBOT_FIXED,
    ROBOT_FLOATING,
    ROBOT_JOINT_TYPES
} robot_joint_type;

extern const char *const robot_joint_type_names[ROBOT_JOINT_TYPES];

typedef struct robot_link {
    uint64_t line;
    mass_properties mass; // in its own axes
    size_t first_shape, shape_count;
    uint32_t joint; // from its parent; the root has none
    uint32_t body;
    pose in_body;
} robot_link;

typedef struct robot_joint {
    uint64_t line;
    robot_joint_type type;
    uint32_t parent, child;
    pose origin; // the child's in the parent's axes, at position 0
    vec3 axis;   // of length 1
    double limits[2], max_effort, max_speed, damping, friction;
    uint32_t mimics;
    double multiplier, offset;
    uint32_t number; // its place in `moving`, or none
} robot_joint;

typedef struct robot_body {
    uint32_t link; // whose axes it has
    mass_properties mass;
    size_t first_shape, shape_count;
    double volume;
} robot_body;

struct tumble_robot {
    char *name;
    name_list link_names, joint_names; // which count the next two
    robot_link *links;
    robot_joint *joints;
    tumble_shape_def *shapes; // by link and in its axes as they are read, then by body and in its axes
    size_t shape_count;
    name_list mesh_paths;
    tumble_mesh **meshes; // one for each of those
    name_list warnings;

    robot_body *bodies; // each after its parent
    uint32_t body_count;
    uint32_t *moving; // the joints that have a position, each after any that it mimics
    uint32_t moving_count;
    double stated_mass;
    bool is_fixed_by_default;
};

static inline bool robot_joint_has_position(const robot_joint *joint) {
    return joint->type < ROBOT_FIXED;
}

// `inner`, which is given in the axes that `outer` places.
static inline pose robot_pose_within(pose outer, pose inner) {
    return (pose){vec3_add(outer.position, quaternion_turn(outer.orientation, inner.position)),
                  quaternion_product(outer.orientation, inner.orientation)};
}

// Keeps "PATH: line N: MESSAGE", up to a limit. (robot.c)
tumble_status robot_warn(tumble_robot *robot, const char *path, uint64_t line, const char *format, ...) PRINTF_LIKE(4);

// These refuse an unknown name; the second also a joint that has no position.
tumble_status robot_find_link(const tumble_robot *robot, const char *name, uint32_t *link);
tumble_status robot_find_moving_joint(const tumble_robot *robot, const char *name, uint32_t *joint);

// Checks that the links form one tree, merges them, and orders the moving joints. Refusals start with their line.
// (robot_tree.c)
tumble_status robot_arrange(tumble_robot *robot);

// Gives each body its links' shapes and mass, or a mass of its own where they have none. (robot_bodies.c)
tumble_status robot_fill_bodies(tumble_robot *robot, const char *path);
