// Joints as the solver holds them. Each body has a copy of the joint's frame, whose z is the axis and x the second.
#pragma once

#include "rigid/bodies.h"

// As tumble_joint_type, and then a distance joint that is a rod.
enum { JOINT_BALL, JOINT_HINGE, JOINT_SLIDER, JOINT_FIXED, JOINT_UNIVERSAL, JOINT_WHEEL, JOINT_DISTANCE, JOINT_ROD };
// As tumble_motor_mode.
enum { MOTOR_OFF, MOTOR_SPEED, MOTOR_POSITION, MOTOR_EFFORT };
enum { JOINT_ROWS = 6, COORDINATES = 2 };

#define NO_JOINT 0xffffffffU

typedef struct joint_link {
    u32 bodies[2]; // with their marks
    u32 type, leader;
    // A fixed body may be vast or far off, so its anchor is zero, and this is added to the way from the first centre to
    // the second.
    vec3 fixed_arm;
} joint_link;

// One of its bodies that is no wall, since a mark makes a number larger.
PORTABLE u32 moving_body_of(joint_link link) {
    return MIN(link.bodies[0], link.bodies[1]);
}

// These two lists make structs of real4 for kernels, and of doubles for the host. Anchors and frames are in their
// bodies' axes.
#define JOINT_TERMS(quad)                                                                                  \
    quad anchors[2]; /* the first's w is the gearing's multiplier, and the second's its offset */          \
    quad frames[2];                                                                                        \
    quad ranges[COORDINATES];  /* lower and upper limit, friction, and the value where the frames agree */ \
    quad springs[COORDINATES]; /* stiffness, damping, rest */                                              \
    quad motors[COORDINATES];  /* target, most effort, most speed, mode */                                 \
    quad servos[COORDINATES];  /* stiffness, damping */

// Forces are on the second body.
#define JOINT_STATE(quad)                                                                                            \
    quad row_forces[2];         /* three rows in each; the first's w is the gearing's */                             \
    quad drives[COORDINATES];   /* the efforts of spring, motor, friction and limit */                               \
    quad progress[COORDINATES]; /* the value within a turn and whole turns, at the last push; a servo's mark and its \
                                   speed */                                                                          \
    quad efforts;               /* means over the step: of each coordinate, then of each motor */                    \
    quad force, torque;

typedef struct joint_terms {
    JOINT_TERMS(real4)
} joint_terms;

typedef struct joint_state {
    JOINT_STATE(real4)
} joint_state;

enum { JOINT_TERM_REALS = 48, JOINT_STATE_REALS = 36 };

typedef struct joint_reading {
    double position[COORDINATES], speed[COORDINATES], separation;
} joint_reading;

BUFFER_ELEMENT(joint_link)
BUFFER_ELEMENT(joint_reading)
BUFFER_OF_REALS(joint_terms, JOINT_TERM_REALS)
BUFFER_OF_REALS(joint_state, JOINT_STATE_REALS)
