// The wrappers that follow the lives of worlds, bodies and joints. ODE calls some of them itself, on things that are
// half made or half destroyed: a record is made after ODE's call and dropped before it, so those calls find none.
#include "originals.h"
#include "step.h"

dWorldID dWorldCreate(void) {
    dWorldID id = original()->dWorldCreate();
    remember_world(id);
    return id;
}

void dWorldDestroy(dWorldID world) {
    forget_world(world);
    original()->dWorldDestroy(world);
}

// ODE itself complains of a step that is not positive.
int dWorldQuickStep(dWorldID w, dReal stepsize) {
    world *world = stepsize > 0 ? find_world(w) : NULL;
    return (world && take_step(world, stepsize)) || original()->dWorldQuickStep(w, stepsize);
}

int dWorldStep(dWorldID w, dReal stepsize) {
    world *world = stepsize > 0 ? find_world(w) : NULL;
    if (world)
        yield_step(world, stepsize);
    return original()->dWorldStep(w, stepsize);
}

dBodyID dBodyCreate(dWorldID world) {
    dBodyID id = original()->dBodyCreate(world);
    remember_body(id);
    return id;
}

void dBodyDestroy(dBodyID id) {
    forget_body(id);
    original()->dBodyDestroy(id);
}

void dBodySetMovedCallback(dBodyID b, void (*callback)(dBodyID)) {
    original()->dBodySetMovedCallback(b, callback);
    body *body = find_body(b);
    if (body)
        body->moved = callback;
}

void dBodyEnable(dBodyID id) {
    original()->dBodyEnable(id);
    body *body = find_body(id);
    if (body)
        restart_idle_count(body);
}

static void forget_samples(dBodyID id) {
    body *body = find_body(id);
    if (body)
        body->idleness.samples.count = body->idleness.next_sample = 0;
}

void dBodySetAutoDisableAverageSamplesCount(dBodyID id, unsigned average_samples_count) {
    original()->dBodySetAutoDisableAverageSamplesCount(id, average_samples_count);
    forget_samples(id);
}

void dBodySetAutoDisableFlag(dBodyID id, int do_auto_disable) {
    original()->dBodySetAutoDisableFlag(id, do_auto_disable);
    if (!do_auto_disable)
        forget_samples(id);
}

#define WRAP_CREATION(kind)                                            \
    dJointID dJointCreate##kind(dWorldID world, dJointGroupID group) { \
        dJointID id = original()->dJointCreate##kind(world, group);    \
        remember_joint(world, group, id);                              \
        return id;                                                     \
    }
KNOWN_JOINTS(WRAP_CREATION)
UNKNOWN_JOINTS(WRAP_CREATION)

dJointID dJointCreateContact(dWorldID world, dJointGroupID group, const dContact *parameters) {
    dJointID id = original()->dJointCreateContact(world, group, parameters);
    remember_contact(world, group, id, parameters);
    return id;
}

void dJointDestroy(dJointID id) {
    forget_loose_joint(id);
    original()->dJointDestroy(id);
}

void dJointGroupEmpty(dJointGroupID group) {
    empty_group(group);
    original()->dJointGroupEmpty(group);
}

void dJointGroupDestroy(dJointGroupID group) {
    forget_group(group);
    original()->dJointGroupDestroy(group);
}
