// The wrappers of the calls at which ODE takes a joint's rest pose from where its bodies are.
#include "originals.h"
#include "records.h"

// As ODE has them: a joint attached to (NULL, body) is reversed, and that body comes first.
typedef struct ends {
    frame first, second;
    bool attached, reversed, paired;
} ends;

static ends ends_of(dJointID id) {
    dBodyID first = dJointGetBody(id, 0), second = dJointGetBody(id, 1);
    return (ends){frame_of(first ? first : second), frame_of(first ? second : NULL), first || second, !first && second,
                  first && second};
}

static vector separation(ends ends) {
    return minus(vector_from(ends.first.position), vector_from(ends.second.position));
}

// ODE leaves an axis that is fixed in the world at the length it was given, which scales the hinge's ERP.
static void note_hinge(dJointID id, vector axis) {
    joint *joint = find_joint(id);
    ends ends = ends_of(id);
    if (joint && ends.attached)
        joint->rest.second_axis = ends.paired ? to_local(ends.second, unit(axis)) : axis;
}

static void note_slider(dJointID id, vector shift) {
    joint *joint = find_joint(id);
    ends ends = ends_of(id);
    if (!joint || !ends.attached)
        return;
    joint->rest.pose.offset = ends.paired ? to_local(ends.second, separation(ends)) : plus(separation(ends), shift);
    joint->rest.pose.turn = turn_between(ends.first, ends.second);
}

static void note_hinge2(dJointID id) {
    joint *joint = find_joint(id);
    if (!joint || !ends_of(id).paired)
        return;
    dVector3 first, second;
    dJointGetHinge2Axis1(id, first);
    dJointGetHinge2Axis2(id, second);
    joint->rest.angle.sine = length(cross(vector_from(first), vector_from(second)));
    joint->rest.angle.cosine = dot(vector_from(first), vector_from(second));
}

// Each body keeps the other's Euler axis, from which the first and last angles are measured.
static void note_euler_references(joint *joint) {
    ends ends = ends_of(joint->id);
    if (!ends.attached || dJointGetAMotorMode(joint->id) != dAMotorEuler)
        return;
    const vector *axes = joint->rest.euler.axes;
    joint->rest.euler.references[0] = to_local(ends.first, to_world(ends.second, axes[ends.reversed ? 0 : 2]));
    joint->rest.euler.references[1] = to_local(ends.second, to_world(ends.first, axes[ends.reversed ? 2 : 0]));
}

static int axis_number(int asked) {
    return asked < 0 ? 0 : asked > 2 ? 2 : asked;
}

void dJointAttach(dJointID id, dBodyID body1, dBodyID body2) {
    original()->dJointAttach(id, body1, body2);
    if (dJointGetType(id) == dJointTypeContact || (!body1 && !body2))
        return;
    joint *joint = find_joint(id);
    if (!joint) {
        world *world = find_world(dBodyGetWorld(body1 ? body1 : body2));
        if (world && !world->lost)
            world->lost = "a joint was made by a call that this library does not wrap";
        return;
    }
    forget_loads(joint);
    if (joint->type == dJointTypeHinge) {
        dVector3 axis;
        dJointGetHingeAxis(id, axis);
        note_hinge(id, vector_from(axis));
    } else if (joint->type == dJointTypeSlider) {
        note_slider(id, (vector){0});
    } else if (joint->type == dJointTypeHinge2) {
        note_hinge2(id);
    }
}

void dJointSetHingeAxis(dJointID id, dReal x, dReal y, dReal z) {
    original()->dJointSetHingeAxis(id, x, y, z);
    note_hinge(id, (vector){x, y, z});
}

void dJointSetHingeAxisOffset(dJointID j, dReal x, dReal y, dReal z, dReal angle) {
    original()->dJointSetHingeAxisOffset(j, x, y, z, angle);
    note_hinge(j, (vector){x, y, z});
}

void dJointSetSliderAxis(dJointID id, dReal x, dReal y, dReal z) {
    original()->dJointSetSliderAxis(id, x, y, z);
    note_slider(id, (vector){0});
}

void dJointSetSliderAxisDelta(dJointID id, dReal x, dReal y, dReal z, dReal ax, dReal ay, dReal az) {
    original()->dJointSetSliderAxisDelta(id, x, y, z, ax, ay, az);
    note_slider(id, (vector){ax, ay, az});
}

void dJointSetHinge2Axes(dJointID j, const dReal *axis1, const dReal *axis2) {
    original()->dJointSetHinge2Axes(j, axis1, axis2);
    note_hinge2(j);
}

void dJointSetHinge2Axis1(dJointID j, dReal x, dReal y, dReal z) {
    dJointSetHinge2Axes(j, (dVector3){x, y, z}, NULL);
}

void dJointSetHinge2Axis2(dJointID j, dReal x, dReal y, dReal z) {
    dJointSetHinge2Axes(j, NULL, (dVector3){x, y, z});
}

void dJointSetFixed(dJointID id) {
    original()->dJointSetFixed(id);
    joint *joint = find_joint(id);
    ends ends = ends_of(id);
    if (!joint || !ends.attached)
        return;
    joint->rest.pose.offset = ends.paired ? to_local(ends.first, separation(ends)) : separation(ends);
    joint->rest.pose.turn = turn_between(ends.first, ends.second);
}

void dJointSetLMotorAxis(dJointID id, int anum, int rel, dReal x, dReal y, dReal z) {
    original()->dJointSetLMotorAxis(id, anum, rel, x, y, z);
    joint *joint = find_joint(id);
    if (joint)
        joint->rest.axis_frames[axis_number(anum)] = rel == 2 && !ends_of(id).paired ? 1 : rel;
}

void dJointSetAMotorAxis(dJointID id, int anum, int rel, dReal x, dReal y, dReal z) {
    original()->dJointSetAMotorAxis(id, anum, rel, x, y, z);
    joint *joint = find_joint(id);
    if (!joint)
        return;
    frame holder = frame_of(rel == 1 || rel == 2 ? dJointGetBody(id, rel - 1) : NULL);
    joint->rest.euler.axes[axis_number(anum)] = unit(to_local(holder, (vector){x, y, z}));
    note_euler_references(joint);
}

void dJointSetAMotorMode(dJointID id, int mode) {
    original()->dJointSetAMotorMode(id, mode);
    joint *joint = find_joint(id);
    if (joint)
        note_euler_references(joint);
}

// ODE works out Euler angles only in its own step, and offers no way to set them.
dReal dJointGetAMotorAngle(dJointID id, int anum) {
    dReal angle = original()->dJointGetAMotorAngle(id, anum);
    const joint *joint = dJointGetAMotorMode(id) == dAMotorEuler ? find_joint(id) : NULL;
    return joint && joint->rest.euler.measured ? (dReal)joint->rest.euler.angles[axis_number(anum)] : angle;
}
