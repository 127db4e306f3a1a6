// Events on bodies and motors.
#include "core/memory.h"
#include "scene/build/grains.h"
#include "scene/build/mechanisms.h"
#include "world/slice.h"

#include <stdlib.h>

tumble_status scene_set_motor(tumble_world *world, const scene_motor *owner, tumble_motor motor,
                              tumble_joint_id first_joint) {
    if (owner->limits)
        motor = robot_limit_motor(owner->limits, motor);
    for (size_t i = 0; i < owner->joints.count; i++)
        TRY(tumble_set_motor(world, first_joint + owner->joints.first + i, owner->coordinate, &motor));
    return TUMBLE_OK;
}

static tumble_status set_body(tumble_world *world, tumble_id id, const tumble_body_def *def, size_t changed_offset) {
    if (changed_offset == offsetof(tumble_body_def, surface_velocity))
        return tumble_set_surface_velocity(world, id, def->surface_velocity);
    if (changed_offset >= offsetof(tumble_body_def, prescribed))
        return tumble_set_prescribed(world, id, def->prescribed);
    if (def->motion == TUMBLE_MOTION_DYNAMIC)
        return tumble_set_body_force(world, id, def->force, def->torque);
    return tumble_set_body_velocity(world, id, def->velocity, def->spin);
}

// All are read before any is set, since among grains a read after a change looks at the whole batch again.
static tumble_status steer(tumble_world *world, const tumble_id *ids, tumble_body_state *states, size_t count,
                           const scene_event *event, double part) {
    bool is_spin = event->offset == offsetof(tumble_body_def, spin);
    states->size = sizeof *states;
    TRY(tumble_get_bodies(world, ids, count, states));
    for (size_t i = 0; i < count; i++) {
        double *motion = is_spin ? states[i].spin : states[i].velocity;
        for (int axis = 0; axis < 3; axis++)
            motion[axis] = part * event->to[axis] + (1 - part) * motion[axis];
        TRY(tumble_set_body_velocity(world, ids[i], is_spin ? NULL : motion, is_spin ? motion : NULL));
    }
    return TUMBLE_OK;
}

static tumble_status steer_copies(const tumble_scene *scene, const scene_ledger *ledger, tumble_world *world,
                                  const scene_event *event, double part) {
    copy_range copies = scene->bodies[event->owner].copies;
    world_range held = slice_worlds(world);
    size_t count = (size_t)copies.count * (held.end - held.first);
    tumble_id *ids;
    tumble_body_state *states;
    TRY(ALLOCATE(ids, count, "the states of bodies"));
    for (size_t i = 0; i < count; i++)
        ids[i] = scene_first_body(scene, ledger, held.first + (uint32_t)(i / copies.count)) + copies.first +
                 i % copies.count;
    tumble_status status = ALLOCATE(states, count, "the states of bodies");
    if (!status)
        status = steer(world, ids, states, count, event, part);
    free(ids), free(states);
    return status;
}

tumble_status scene_change_mechanism(const tumble_scene *scene, const scene_event *event, tumble_world *world,
                                     double to, double part) {
    world_range held = slice_worlds(world);
    if (event->kind == EVENT_MOTOR) {
        tumble_motor motor;
        scene_definition_at(scene, event->definition, sizeof motor, to, &motor);
        for (uint32_t index = held.first; index < held.end; index++)
            TRY(scene_set_motor(world, &scene->motors[event->owner], motor, index * scene->joint_copies));
        return TUMBLE_OK;
    }
    copy_range copies = scene->bodies[event->owner].copies;
    scene_ledger ledger;
    TRY(scene_read_ledger(scene, world, &ledger));
    if (event->kind == EVENT_BODY_MOTION)
        return steer_copies(scene, &ledger, world, event, part);
    tumble_body_def def;
    scene_definition_at(scene, event->definition, sizeof def, to, &def);
    for (uint32_t index = held.first; index < held.end; index++) {
        tumble_id first_body = scene_first_body(scene, &ledger, index);
        for (size_t i = 0; i < copies.count; i++)
            TRY(set_body(world, first_body + copies.first + i, &def, event->offset));
    }
    return TUMBLE_OK;
}
