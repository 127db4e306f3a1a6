// Building a constraint's rows.
#pragma once

#include "step.h"

typedef struct builder {
    const step *step;
    constraint *constraint;
    const body *first, *second;
    bool paired; // the second is not the ground
    bool reversed;
} builder;

static inline builder start_rows(step *step, constraint *constraint) {
    const attachment *attachment = constraint->attachment;
    constraint->row_count = 0;
    constraint->erp = step->erp;
    return (builder){step,
                     constraint,
                     body_at(step, attachment->bodies[0]),
                     body_at(step, attachment->bodies[1]),
                     attachment->bodies[1] != TUMBLE_LCP_NONE,
                     attachment->reversed};
}

// A new row has no bounds, the world's CFM, and asks for no motion.
static inline row *add_row(const builder *builder, vector linear, vector first_angular, vector second_angular,
                           row_memory memory) {
    row *added = &builder->constraint->rows[builder->constraint->row_count++];
    *added = (row){.linear = linear,
                   .angular = {first_angular, second_angular},
                   .cfm = builder->step->cfm,
                   .lo = -INFINITY,
                   .hi = INFINITY,
                   .memory = memory};
    return added;
}

// On the speed along `direction` of the first body's point at arms[0], less that of the second's at arms[1].
static inline row *add_point_row(const builder *builder, vector direction, const vector *arms) {
    return add_row(builder, direction, cross(arms[0], direction), cross(direction, arms[1]), IN_FORCE);
}

// Likewise for the point midway between the two centres or, with no second body, the first's centre.
static inline row *add_midway_row(const builder *builder, vector direction) {
    vector half = scaled(minus(builder->second->position, builder->first->position), builder->paired ? 0.5 : 0);
    return add_point_row(builder, direction, (vector[]){half, scaled(half, -1)});
}

static inline row *add_turning_row(const builder *builder, vector axis) {
    return add_row(builder, (vector){0}, axis, scaled(axis, -1), IN_TORQUE);
}

// Asks the row to close `erp` of a gap in one step.
static inline row *closing(const builder *builder, row *row, double gap, double erp) {
    row->speed = builder->step->rate * erp * gap;
    builder->constraint->erp = fmax(builder->constraint->erp, erp);
    return row;
}

// One axis of a joint, with its motor and its stops.
typedef struct motor {
    dJointID joint;
    dReal (*get)(dJointID, int);
    int number; // of the axis, from 0
    double lo, hi;
    int stop;         // -1 at the low stop, 1 at the high, 0 between
    double overshoot; // the position less the stop's
} motor;

motor read_motor(dJointID joint, dReal (*get)(dJointID, int), int number);
bool has_angle_stops(const motor *motor);
void meet_stops(motor *motor, double position);
// These add a row only if the motor is on or at a stop.
void add_turning_motor(const builder *builder, const motor *motor, vector axis);
void add_sliding_motor(const builder *builder, const motor *motor, vector axis);

void add_angular_motor_joint(const builder *builder, joint *joint);
void add_linear_motor_joint(const builder *builder, const joint *joint);
void add_joint_rows(const builder *builder, joint *joint);
