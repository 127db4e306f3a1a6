// The parts of a scene that belong to bodies, joints and robots, as plain values.
//
// An entry of `bodies` or `joints` stands for one *copy*, or with `repeat` for many. Copies are numbered through the
// whole scene in the order of their ids: the scene's own and then the robots' for bodies, and the reverse for joints,
// so that the scene's can mimic a robot's.
#pragma once

#include "core/name_list.h"
#include "scene/document/document.h"
#include "scene/robot.h"

// docs/body-scenes.md states these.
enum {
    SCENE_MAX_COPIES = 10000000, // of bodies, and again of joints
    SCENE_MAX_ROBOTS = 1000,
    SCENE_LONG_LIST = 1000, // a longer list of bodies or joints does not have its defaults written in
};

#define SCENE_NO_COPY SIZE_MAX

typedef struct copy_range {
    size_t first, count;
} copy_range;

typedef struct scene_robot {
    const node *entry;
    tumble_robot_def def;           // with no robot in a scene that skips its assets
    size_t first_body, first_joint; // among the scene's entries
    const tumble_material_def *material;
} scene_robot;

// An entry of `bodies`, or a body of a robot, which has no more of a definition than its name, shapes, material and
// motion.
typedef struct scene_body {
    const node *entry;
    tumble_body_def def;
    const scene_robot *robot;
    const tumble_material_def *material;
    copy_range copies;
    uint64_t repeats[3];
    double spacing[3], jitter[3];
    bool turns_at_random;
    size_t variant_count;  // of `mixed_shapes`, which the copies take in turn; otherwise 1
    const double *volumes; // of each variant of a dynamic body
} scene_body;

// An entry of `joints`, or a joint of a robot, which has no more of a definition than its name and type.
typedef struct scene_joint {
    const node *entry;
    tumble_joint_def def; // whose bodies and `mimics` count copies
    const scene_robot *robot;
    copy_range copies;
    double spacing[3];
    bool advances[2]; // each copy takes the next copy of this body
} scene_joint;

typedef struct scene_motor {
    const node *entry;
    tumble_motor motor; // at the start
    copy_range joints;
    int32_t coordinate;
    const robot_joint *limits; // or NULL
} scene_motor;

// Rows of the track: copies of bodies, or the body of one link.
typedef struct tracked_bodies {
    copy_range copies;
    const robot_link *link;
    const char *link_name; // ROBOT/LINK
} tracked_bodies;
