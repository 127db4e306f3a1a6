// The motors and stops on joints' axes, and the two joints that are nothing else.
#include "originals.h"
#include "rows.h"

static double parameter(const motor *motor, int name) {
    return motor->get(motor->joint, name + dParamGroup * motor->number);
}

motor read_motor(dJointID joint, dReal (*get)(dJointID, int), int number) {
    motor read = {.joint = joint, .get = get, .number = number};
    read.lo = parameter(&read, dParamLoStop);
    read.hi = parameter(&read, dParamHiStop);
    return read;
}

bool has_angle_stops(const motor *motor) {
    return (motor->lo >= -M_PI || motor->hi <= M_PI) && motor->lo <= motor->hi;
}

void meet_stops(motor *motor, double position) {
    motor->stop = position <= motor->lo ? -1 : position >= motor->hi ? 1 : 0;
    motor->overshoot = position - (motor->stop < 0 ? motor->lo : motor->hi);
}

// One row cannot be both a stop and a motor, so at a stop the motor applies a plain force: all that it has into the
// stop, or the fudge factor's share away from it.
static double push_at_stop(const motor *motor, double strength) {
    double speed = parameter(motor, dParamVel);
    return speed * motor->stop < 0 ? -motor->stop * strength * parameter(motor, dParamFudgeFactor)
                                   : motor->stop * strength;
}

static void drive(const builder *builder, const motor *motor, row *row, double strength, double present_speed) {
    row->memory = ALONE + motor->number;
    if (!motor->stop) {
        row->speed = parameter(motor, dParamVel);
        row->cfm = parameter(motor, dParamCFM);
        row->lo = -strength;
        row->hi = strength;
        return;
    }
    closing(builder, row, -motor->overshoot, parameter(motor, dParamStopERP));
    row->cfm = parameter(motor, dParamStopCFM);
    if (motor->lo == motor->hi)
        return;
    *(motor->stop < 0 ? &row->lo : &row->hi) = 0;
    if (strength > 0)
        row->push = push_at_stop(motor, strength);
    double bounce = parameter(motor, dParamBounce), rebound = -bounce * present_speed;
    if (bounce > 0 && present_speed * motor->stop > 0 && (rebound - row->speed) * motor->stop < 0)
        row->speed = rebound;
}

void add_turning_motor(const builder *builder, const motor *motor, vector axis) {
    double strength = parameter(motor, dParamFMax);
    vector spin = minus(vector_from(builder->first->angular_velocity), vector_from(builder->second->angular_velocity));
    if (strength > 0 || motor->stop)
        drive(builder, motor, add_turning_row(builder, axis), strength, dot(spin, axis));
}

void add_sliding_motor(const builder *builder, const motor *motor, vector axis) {
    double strength = parameter(motor, dParamFMax);
    vector slide = minus(vector_from(builder->first->linear_velocity), vector_from(builder->second->linear_velocity));
    if (strength > 0 || motor->stop)
        drive(builder, motor, add_midway_row(builder, axis), strength, dot(slide, axis));
}

// The first and last Euler axes are fixed in the bodies, and the middle one lies across both. Each row's axis is across
// the other two, so that it changes one angle alone.
static void measure_euler_angles(const builder *builder, joint *joint, vector *row_axes) {
    int owner = builder->reversed; // of the first axis
    frame frames[] = {builder->first->frame, builder->second->frame};
    vector first = to_world(frames[owner], joint->rest.euler.axes[0]);
    vector last = to_world(frames[!owner], joint->rest.euler.axes[2]);
    vector first_zero = to_world(frames[owner], joint->rest.euler.references[owner]);
    vector last_zero = to_world(frames[!owner], joint->rest.euler.references[!owner]);
    vector middle = unit(cross(last, first));
    row_axes[0] = cross(middle, last);
    row_axes[1] = middle;
    row_axes[2] = cross(first, middle);

    double *angles = joint->rest.euler.angles;
    angles[0] = -atan2(dot(last, cross(first, first_zero)), dot(last, first_zero));
    angles[1] = -atan2(dot(last, first), dot(last, row_axes[2]));
    angles[2] = -atan2(dot(last_zero, middle), dot(last_zero, row_axes[0]));
    joint->rest.euler.measured = true;
}

void add_angular_motor_joint(const builder *builder, joint *joint) {
    bool euler = dJointGetAMotorMode(joint->id) == dAMotorEuler;
    vector axes[3];
    if (euler)
        measure_euler_angles(builder, joint, axes);
    for (int i = 0, count = dJointGetAMotorNumAxes(joint->id); i < count && i < 3; i++) {
        if (!euler) {
            dVector3 axis;
            dJointGetAMotorAxis(joint->id, i, axis);
            axes[i] = vector_from(axis);
        }
        motor motor = read_motor(joint->id, dJointGetAMotorParam, i);
        meet_stops(&motor, euler ? joint->rest.euler.angles[i] : original()->dJointGetAMotorAngle(joint->id, i));
        add_turning_motor(builder, &motor, axes[i]);
    }
}

// ODE ignores a linear motor's stops.
void add_linear_motor_joint(const builder *builder, const joint *joint) {
    for (int i = 0, count = dJointGetLMotorNumAxes(joint->id); i < count; i++) {
        dVector3 local;
        dJointGetLMotorAxis(joint->id, i, local);
        int owner = joint->rest.axis_frames[i];
        const body *holder = owner == 1 ? builder->first : owner == 2 ? builder->second : &builder->step->ground;
        motor motor = read_motor(joint->id, dJointGetLMotorParam, i);
        add_sliding_motor(builder, &motor, to_world(holder->frame, vector_from(local)));
    }
}
