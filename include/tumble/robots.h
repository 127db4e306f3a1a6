// Robots: reading a URDF file, describing it, and adding it to a world as bodies and joints. See docs/robots.md.
//
// Links that fixed joints hold together become one body, whose axes are those of the link nearest the root.
#ifndef TUMBLE_ROBOTS_H
#define TUMBLE_ROBOTS_H

#include "joints.h"

#ifdef __cplusplus
extern "C" {
#endif

// Never changes once read, so threads and worlds may share one. The names that it gives last as long as it does.
typedef struct tumble_robot tumble_robot;

enum { TUMBLE_MAX_ROBOT_LINKS = 100000 };

// Reads the collision meshes too. `packages` (may be NULL) are folders in which to look for those named by package://,
// before the folders that hold the file; the list ends with NULL.
tumble_status tumble_robot_read(const char *path, const char *const *packages, tumble_robot **robot);
void tumble_robot_destroy(tumble_robot *robot); // NULL is allowed

// What reading it had to assume, counted from 0; NULL after the last.
const char *tumble_robot_warning(const tumble_robot *robot, size_t index);

typedef struct tumble_robot_info {
    size_t size; // the caller sets this to sizeof(tumble_robot_info)
    const char *name;
    size_t link_count, joint_count; // as in the file, and numbered from 0 in its order
    size_t body_count;
    double mass; // that the file states
} tumble_robot_info;

tumble_status tumble_robot_get_info(const tumble_robot *robot, tumble_robot_info *info);

typedef struct tumble_link_info {
    size_t size; // the caller sets this to sizeof(tumble_link_info)
    const char *name;
    double mass;
    size_t shape_count;
    size_t body;                        // among the robot's, of which 0 is its base
    double position[3], orientation[4]; // within that body
} tumble_link_info;

tumble_status tumble_robot_get_link(const tumble_robot *robot, size_t index, tumble_link_info *info);

typedef struct tumble_robot_joint_info {
    size_t size; // the caller sets this to sizeof(tumble_robot_joint_info)
    const char *name;
    const char *type;                        // "revolute", "continuous", "prismatic", "fixed" or "floating"
    const char *parent, *child;              // links
    bool has_position;                       // it is one of the first three types, and what follows applies
    double axis[3];                          // in the child's axes
    double limits[2], max_effort, max_speed; // infinite where there is none
    double damping, friction;
    const char *mimics; // or NULL
    double multiplier, offset;
} tumble_robot_joint_info;

tumble_status tumble_robot_get_joint(const tumble_robot *robot, size_t index, tumble_robot_joint_info *info);

typedef enum tumble_robot_base {
    TUMBLE_BASE_AUTO = 0, // fixed if the root link is named "world" or its body has no mass, and otherwise free
    TUMBLE_BASE_FREE = 1,
    TUMBLE_BASE_FIXED = 2,
} tumble_robot_base;

typedef struct tumble_joint_start {
    const char *joint;
    double position;
} tumble_joint_start;

typedef struct tumble_robot_def {
    size_t size;
    const tumble_robot *robot;
    const char *name;     // its bodies and joints are called NAME/LINK and NAME/JOINT; NULL: the file's
    const char *material; // an existing one; NULL: "default"
    tumble_robot_base base;
    int32_t world_index;
    double position[3], orientation[4]; // of the root link
    double velocity[3], spin[3];        // of a free robot as a whole; the velocity is at `position`
    const tumble_joint_start *starts;   // other joints start at 0, or at the limit nearest to it
    size_t start_count;
    bool self_collision; // bodies that one joint joins never touch
    // As for a body. With no group and no self-collision it takes a group of its own, from 2^31 up.
    uint32_t layers, meets, collision_group;
} tumble_robot_def;

static inline tumble_robot_def tumble_default_robot(const tumble_robot *robot) {
    tumble_robot_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.robot = robot;
    def.orientation[0] = 1;
    def.layers = 1;
    def.meets = UINT32_MAX;
    return def;
}

// A robot in a world. Its bodies' ids follow one another, as do its joints', so the two numbers find it again in a
// restored world.
typedef struct tumble_placed_robot {
    const tumble_robot *robot;
    tumble_id first_body;
    tumble_joint_id first_joint;
} tumble_placed_robot;

// `placed` may be NULL. A refusal leaves none of it in the world.
tumble_status tumble_add_robot(tumble_world *world, const tumble_robot_def *def, tumble_placed_robot *placed);

// A link's body, and its pose within that. The last two may be NULL.
tumble_status tumble_find_link(const tumble_placed_robot *placed, const char *link, tumble_id *body, double position[3],
                               double orientation[4]);

// Refuses a fixed or floating joint, which has no id.
tumble_status tumble_find_joint(const tumble_placed_robot *placed, const char *joint, tumble_joint_id *id);

// The state of its body, but with the link's own pose and the velocity of its origin.
tumble_status tumble_get_link(tumble_world *world, const tumble_placed_robot *placed, const char *link,
                              tumble_body_state *state);

// As tumble_set_motor, held within the effort and the velocity that the file gives the joint.
tumble_status tumble_set_robot_motor(tumble_world *world, const tumble_placed_robot *placed, const char *joint,
                                     const tumble_motor *motor);

#ifdef __cplusplus
}
#endif
#endif
