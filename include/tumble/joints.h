// Joints between bodies, with their limits, springs and motors. They may form closed loops.
//
// A joint leaves up to two *coordinates* free, each the second body's angle or travel relative to the first. Angles
// count whole turns. An *effort* is the torque or force along a coordinate.
#ifndef TUMBLE_JOINTS_H
#define TUMBLE_JOINTS_H

#include "bodies.h"

#ifdef __cplusplus
extern "C" {
#endif

// Joints are numbered from 0 in order of addition, apart from bodies.
typedef uint64_t tumble_joint_id;

#define TUMBLE_GROUND UINT64_MAX // in place of a body
#define TUMBLE_NO_JOINT UINT64_MAX

// With their coordinates.
typedef enum tumble_joint_type {
    TUMBLE_JOINT_BALL = 0,      // the angle between the two bodies' copies of `axis`, which takes no motor
    TUMBLE_JOINT_HINGE = 1,     // the angle about `axis`
    TUMBLE_JOINT_SLIDER = 2,    // the travel along `axis`
    TUMBLE_JOINT_FIXED = 3,     // none
    TUMBLE_JOINT_UNIVERSAL = 4, // the angles about `axis`, on the first body, and `second_axis`, on the second
    TUMBLE_JOINT_WHEEL = 5,     // the angle about `axis`, and the travel along `second_axis`; both on the first body
    TUMBLE_JOINT_DISTANCE = 6,  // from `anchor` to `second_anchor`: a rod, unless it has limits, a spring or a motor
} tumble_joint_type;

typedef enum tumble_motor_mode {
    TUMBLE_MOTOR_OFF = 0,
    TUMBLE_MOTOR_SPEED = 1,
    TUMBLE_MOTOR_POSITION = 2,
    TUMBLE_MOTOR_EFFORT = 3,
} tumble_motor_mode;

typedef struct tumble_motor {
    tumble_motor_mode mode;
    double target; // a speed, a position or an effort
    double max_effort;
    // For a position. With a stiffness the effort is stiffness x the error - damping x the speed. With none it is as
    // stiff as the sub-step allows, and moves no faster than `max_speed`. Unless 0, it also caps the speeds that
    // TUMBLE_MOTOR_TARGETS gives a speed motor.
    double max_speed, stiffness, damping;
    double reserved[4]; // zero
} tumble_motor;

static inline tumble_motor tumble_default_motor(tumble_motor_mode mode, double target) {
    tumble_motor motor;
    memset(&motor, 0, sizeof motor);
    motor.mode = mode;
    motor.target = target;
    motor.max_effort = motor.max_speed = INFINITY;
    return motor;
}

typedef struct tumble_coordinate_def {
    double start;     // its value as the bodies stand; a ball's is 0, and a distance's is the distance
    double limits[2]; // may be infinite
    // A spring and a damper, either of which may be zero. A rest of NaN is the starting value.
    double stiffness, damping, rest;
    double friction; // the most effort that it resists motion with
    tumble_motor motor;
    double reserved[4]; // zero
} tumble_coordinate_def;

// Points and axes are in the world, as the bodies stand now.
typedef struct tumble_joint_def {
    size_t size;
    const char *name; // for messages; NULL: "joint"
    tumble_joint_type type;
    int32_t lets_bodies_touch; // 0: its two bodies pass through each other
    tumble_id bodies[2];       // of one world
    double anchor[3], second_anchor[3];
    double axis[3], second_axis[3]; // the second must be across the first
    tumble_coordinate_def coordinates[2];
    // A hinge or slider may be geared to another: its position is `multiplier` x that one's + `offset`.
    tumble_joint_id mimics;
    double multiplier, offset;
} tumble_joint_def;

static inline tumble_joint_def tumble_default_joint(tumble_joint_type type) {
    tumble_joint_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.type = type;
    def.bodies[0] = def.bodies[1] = TUMBLE_GROUND;
    def.axis[2] = 1;
    for (int i = 0; i < 2; i++) {
        def.coordinates[i].limits[0] = -INFINITY;
        def.coordinates[i].limits[1] = INFINITY;
        def.coordinates[i].rest = NAN;
        def.coordinates[i].motor = tumble_default_motor(TUMBLE_MOTOR_OFF, 0);
    }
    def.mimics = TUMBLE_NO_JOINT;
    def.multiplier = 1;
    return def;
}

// `id` may be NULL. A refusal adds nothing.
tumble_status tumble_add_joint(tumble_world *world, const tumble_joint_def *def, tumble_joint_id *id);

// A joint that mimicked it goes free.
tumble_status tumble_remove_joint(tumble_world *world, tumble_joint_id id);

// `ids` gets them in rising order.
uint64_t tumble_joint_count(const tumble_world *world);
tumble_status tumble_get_joint_ids(const tumble_world *world, tumble_joint_id *ids);
const char *tumble_joint_name(const tumble_world *world, tumble_joint_id id); // NULL if there is no such joint

// `coordinate` is 0 or 1.
tumble_status tumble_set_motor(tumble_world *world, tumble_joint_id id, int32_t coordinate, const tumble_motor *motor);
tumble_status tumble_get_motor(tumble_world *world, tumble_joint_id id, int32_t coordinate, tumble_motor *motor);

// Efforts, the force and the torque are means over the last step, on the second body.
typedef struct tumble_joint_state {
    size_t size; // the caller sets this to sizeof(tumble_joint_state)
    double position[2], speed[2];
    double effort[2]; // of the motor, spring, damper, friction, limits and gearing together
    double motor_effort[2];
    double force[3], torque[3]; // in all; the torque is about the anchor
    double separation;          // how far the joint has been pulled apart
    int32_t world_index;
} tumble_joint_state;

tumble_status tumble_get_joint(tumble_world *world, tumble_joint_id id, tumble_joint_state *state);

#ifdef __cplusplus
}
#endif
#endif
