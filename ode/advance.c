// Moving the bodies, and writing them back to ODE.
#include "step.h"

enum { SOME_CALLBACKS = 1 };

// To first order. ODE normalises the result.
static quaternion nudged(quaternion orientation, vector spin, double duration) {
    return product((quaternion){1, scaled(spin, duration / 2)}, orientation);
}

static quaternion rotated(quaternion orientation, vector spin, double duration) {
    double speed = length(spin), half_angle = speed * duration / 2;
    return speed > 0 ? product((quaternion){cos(half_angle), scaled(spin, sin(half_angle) / speed)}, orientation)
                     : orientation;
}

static quaternion next_orientation(const body *body, vector spin, double duration) {
    quaternion orientation = orientation_of(body->frame);
    if (!dBodyGetFiniteRotationMode(body->id))
        return nudged(orientation, spin, duration);
    dVector3 values;
    dBodyGetFiniteRotationAxis(body->id, values);
    vector axis = vector_from(values), along = scaled(axis, dot(axis, spin));
    if (dot(axis, axis) == 0)
        return rotated(orientation, spin, duration);
    // ODE 0.16 applies the spin across the axis for only half the step.
    return nudged(rotated(orientation, along, duration), minus(spin, along), duration / 2);
}

static void set_vector(void (*set)(dBodyID, dReal, dReal, dReal), dBodyID id, vector value) {
    set(id, (dReal)value.x, (dReal)value.y, (dReal)value.z);
}

static void damp_and_clear(const body *body) {
    dBodyID id = body->id;
    double linear_loss = dBodyGetLinearDamping(id), angular_loss = dBodyGetAngularDamping(id);
    vector linear = vector_from(body->linear_velocity), angular = vector_from(body->angular_velocity);
    if (linear_loss != 0 && length(linear) > dBodyGetLinearDampingThreshold(id))
        set_vector(dBodySetLinearVel, id, scaled(linear, 1 - linear_loss));
    if (angular_loss != 0 && length(angular) > dBodyGetAngularDampingThreshold(id))
        set_vector(dBodySetAngularVel, id, scaled(angular, 1 - angular_loss));
    dBodySetForce(id, 0, 0, 0);
    dBodySetTorque(id, 0, 0, 0);
}

// The setters called here touch nothing but their own body.
static unsigned integrate(step *step, size_t begin, size_t end) {
    unsigned flags = 0;
    for (size_t i = begin; i < end; i++) {
        body *body = &step->world->bodies.at[i];
        if (i + FETCH_AHEAD < end)
            fetch_record(body[FETCH_AHEAD].id, BODY_BYTES);
        if (!body->awake)
            continue;
        vector linear = body->linear, angular = body->angular;
        if (step->solver) {
            linear = plus_scaled(linear, get_vector(step->solver, ACCELERATIONS, 2 * i), step->duration);
            angular = plus_scaled(angular, get_vector(step->solver, ACCELERATIONS, 2 * i + 1), step->duration);
        }
        double fastest = dBodyGetMaxAngularSpeed(body->id);
        if (dot(angular, angular) > fastest * fastest)
            angular = scaled(angular, fastest / length(angular));
        body->position = plus_scaled(body->position, linear, step->duration);
        body->orientation = next_orientation(body, angular, step->duration);
        set_vector(dBodySetLinearVel, body->id, linear);
        set_vector(dBodySetAngularVel, body->id, angular);
        body->owed_callback = body->moved != NULL;
        if (body->owed_callback)
            flags |= SOME_CALLBACKS;
        else
            damp_and_clear(body);
    }
    return flags;
}

// These setters tell a body's geoms that they have moved, which changes the spaces that they share.
static void place_body(const body *body) {
    quaternion q = body->orientation;
    set_vector(dBodySetPosition, body->id, body->position);
    dBodySetQuaternion(body->id,
                       (dQuaternion){(dReal)q.real, (dReal)q.imaginary.x, (dReal)q.imaginary.y, (dReal)q.imaginary.z});
}

// A callback sees its body before damping. It may make or destroy bodies, so no pointer is kept across it.
static void call_back(world *world) {
    for (size_t i = world->bodies.count; i-- > 0;) {
        if (i >= world->bodies.count || !world->bodies.at[i].owed_callback)
            continue;
        body *body = &world->bodies.at[i];
        uint64_t key = key_of(body->id);
        body->owed_callback = false;
        if (body->moved)
            body->moved(body->id);
        const map_value *place = map_find(&world->body_places, key);
        if (place && world->bodies.at[place->index].awake)
            damp_and_clear(&world->bodies.at[place->index]);
    }
}

void advance_bodies(step *step) {
    world *world = step->world;
    unsigned flags = share_work(step, world->bodies.count, integrate);
    for (size_t i = world->bodies.count; i-- > 0;)
        if (world->bodies.at[i].awake)
            place_body(&world->bodies.at[i]);
    if (flags & SOME_CALLBACKS)
        call_back(world);
}
