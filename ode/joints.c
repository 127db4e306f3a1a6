// The rows of each kind of joint. ODE's getters answer for the bodies in the order they were attached, but its rows,
// stops and motors take a reversed joint's one body as the first.
#include "rows.h"

typedef void vector_getter(dJointID, dVector3);

static const vector WORLD_AXES[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static vector read_vector(vector_getter *get, dJointID id) {
    dVector3 values;
    get(id, values);
    return vector_from(values);
}

// The point that each body holds, from its centre, and the way from the first's to the second's.
typedef struct anchors {
    vector arms[2], gap;
} anchors;

static anchors read_anchors(const builder *builder, dJointID id, vector_getter *get_first, vector_getter *get_second) {
    vector first = read_vector(builder->reversed ? get_second : get_first, id);
    vector second = read_vector(builder->reversed ? get_first : get_second, id);
    return (anchors){{minus(first, builder->first->position), minus(second, builder->second->position)},
                     minus(second, first)};
}

static void pin_along(const builder *builder, const anchors *anchors, vector direction, double erp, double cfm) {
    closing(builder, add_point_row(builder, direction, anchors->arms), dot(anchors->gap, direction), erp)->cfm = cfm;
}

static void pin(const builder *builder, anchors anchors, double erp, double cfm) {
    for (int i = 0; i < 3; i++)
        pin_along(builder, &anchors, WORLD_AXES[i], erp, cfm);
}

static void align_about(const builder *builder, vector axis, double angle) {
    closing(builder, add_turning_row(builder, axis), angle, builder->step->erp);
}

static void lock_orientation(const builder *builder, quaternion rest) {
    quaternion error = product(turn_between(builder->first->frame, builder->second->frame), conjugate(rest));
    vector angles = to_world(builder->first->frame, scaled(error.imaginary, error.real < 0 ? -2 : 2));
    for (int i = 0; i < 3; i++)
        align_about(builder, WORLD_AXES[i], dot(angles, WORLD_AXES[i]));
}

static void add_ball(const builder *builder, dJointID id) {
    pin(builder, read_anchors(builder, id, dJointGetBallAnchor, dJointGetBallAnchor2),
        dJointGetBallParam(id, dParamERP), dJointGetBallParam(id, dParamCFM));
}

static void add_hinge(const builder *builder, const joint *joint) {
    dJointID id = joint->id;
    pin(builder, read_anchors(builder, id, dJointGetHingeAnchor, dJointGetHingeAnchor2), builder->step->erp,
        builder->step->cfm);
    vector axis = read_vector(dJointGetHingeAxis, id), side = across(axis), other_side = cross(axis, side);
    vector tilt = cross(axis, to_world(builder->second->frame, joint->rest.second_axis));
    align_about(builder, side, dot(tilt, side));
    align_about(builder, other_side, dot(tilt, other_side));

    motor motor = read_motor(id, dJointGetHingeParam, 0);
    if (has_angle_stops(&motor))
        meet_stops(&motor, builder->reversed ? -dJointGetHingeAngle(id) : dJointGetHingeAngle(id));
    add_turning_motor(builder, &motor, axis);
}

static void add_slider(const builder *builder, const joint *joint) {
    lock_orientation(builder, joint->rest.pose.turn);
    vector axis = read_vector(dJointGetSliderAxis, joint->id), side = across(axis), other_side = cross(axis, side);
    vector gap = plus(minus(builder->second->position, builder->first->position),
                      to_world(builder->second->frame, joint->rest.pose.offset));
    closing(builder, add_midway_row(builder, side), dot(gap, side), builder->step->erp);
    closing(builder, add_midway_row(builder, other_side), dot(gap, other_side), builder->step->erp);

    motor motor = read_motor(joint->id, dJointGetSliderParam, 0);
    if (motor.lo <= motor.hi)
        meet_stops(&motor, dJointGetSliderPosition(joint->id));
    add_sliding_motor(builder, &motor, scaled(axis, builder->reversed ? -1 : 1));
}

static void add_universal(const builder *builder, dJointID id) {
    pin(builder, read_anchors(builder, id, dJointGetUniversalAnchor, dJointGetUniversalAnchor2), builder->step->erp,
        builder->step->cfm);
    vector axes[2];
    axes[builder->reversed] = read_vector(dJointGetUniversalAxis1, id);
    axes[!builder->reversed] = read_vector(dJointGetUniversalAxis2, id);
    align_about(builder, unit(cross(axes[0], axes[1])), -dot(axes[0], axes[1]));

    for (int i = 0; i < 2; i++) {
        motor motor = read_motor(id, dJointGetUniversalParam, i);
        if (has_angle_stops(&motor)) {
            dReal angles[2];
            dJointGetUniversalAngles(id, &angles[0], &angles[1]);
            meet_stops(&motor, !builder->reversed ? angles[i] : i == 0 ? -angles[1] : angles[0]);
        }
        add_turning_motor(builder, &motor, axes[i]);
    }
}

// The suspension acts along the first axis, and only that axis has stops.
static void add_hinge2(const builder *builder, const joint *joint) {
    dJointID id = joint->id;
    anchors anchors = read_anchors(builder, id, dJointGetHinge2Anchor, dJointGetHinge2Anchor2);
    vector steering = read_vector(dJointGetHinge2Axis1, id), axle = read_vector(dJointGetHinge2Axis2, id);
    vector side = across(steering), normal = cross(steering, axle);
    pin_along(builder, &anchors, steering, dJointGetHinge2Param(id, dParamSuspensionERP),
              dJointGetHinge2Param(id, dParamSuspensionCFM));
    pin_along(builder, &anchors, side, builder->step->erp, builder->step->cfm);
    pin_along(builder, &anchors, cross(steering, side), builder->step->erp, builder->step->cfm);
    align_about(builder, unit(normal),
                joint->rest.angle.cosine * length(normal) - joint->rest.angle.sine * dot(steering, axle));

    motor steer = read_motor(id, dJointGetHinge2Param, 0), wheel = read_motor(id, dJointGetHinge2Param, 1);
    if (has_angle_stops(&steer))
        meet_stops(&steer, dJointGetHinge2Angle1(id));
    add_turning_motor(builder, &steer, steering);
    add_turning_motor(builder, &wheel, axle);
}

// Holds the second body's centre in the first's frame or, with no second body, the first's centre in the world.
static void add_fixed(const builder *builder, const joint *joint) {
    vector offset = joint->rest.pose.offset, between = minus(builder->second->position, builder->first->position);
    if (builder->paired)
        offset = to_world(builder->first->frame, offset);
    anchors anchors = {.arms = {scaled(offset, builder->paired ? -1 : 0)}, .gap = plus(between, offset)};
    pin(builder, anchors, dJointGetFixedParam(joint->id, dParamERP), dJointGetFixedParam(joint->id, dParamCFM));
    lock_orientation(builder, joint->rest.pose.turn);
}

void add_joint_rows(const builder *builder, joint *joint) {
    switch (joint->type) {
    case dJointTypeBall:
        add_ball(builder, joint->id);
        break;
    case dJointTypeHinge:
        add_hinge(builder, joint);
        break;
    case dJointTypeSlider:
        add_slider(builder, joint);
        break;
    case dJointTypeUniversal:
        add_universal(builder, joint->id);
        break;
    case dJointTypeHinge2:
        add_hinge2(builder, joint);
        break;
    case dJointTypeFixed:
        add_fixed(builder, joint);
        break;
    case dJointTypeAMotor:
        add_angular_motor_joint(builder, joint);
        break;
    case dJointTypeLMotor:
        add_linear_motor_joint(builder, joint);
        break;
    default: // a null joint only keeps its bodies in one island
        break;
    }
}
