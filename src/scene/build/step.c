// Stepping a world through its scene's events and pours. Times here are counted in steps.
//
// A step runs under the forces of its middle, and ends with those of its end in place for whoever looks. Events keep
// no state and reach the world only when a value changes, so it sees the same calls however the steps are split.
#include "scene/build/grains.h"
#include "scene/build/mechanisms.h"

static bool differ(const double *a, const double *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return true;
    return false;
}

static bool fields_differ(const tumble_field_def *a, const tumble_field_def *b) {
    return a->G != b->G || a->mass != b->mass || a->scale_radius != b->scale_radius ||
           a->scale_height != b->scale_height || differ(a->position, b->position, 3);
}

static tumble_status change_forces(const tumble_scene *scene, tumble_world *world, double from, double to) {
    scene_forces before, after;
    scene_forces_at(scene, from, &before);
    scene_forces_at(scene, to, &after);
    if (differ(before.uniform, after.uniform, 3))
        TRY(tumble_set_uniform_gravity(world, TUMBLE_ALL_WORLDS, after.uniform));
    if (before.G != after.G)
        TRY(tumble_set_gravitational_constant(world, TUMBLE_ALL_WORLDS, after.G));
    if (before.softening != after.softening)
        TRY(tumble_set_softening(world, TUMBLE_ALL_WORLDS, after.softening));
    for (uint32_t i = 0; i < scene->field_count; i++)
        if (fields_differ(&before.fields[i], &after.fields[i]))
            TRY(tumble_set_field(world, i, &after.fields[i]));
    bool damping_changes = before.damping != after.damping || before.angular_damping != after.angular_damping;
    return damping_changes ? scene_apply_damping(scene, world, to) : TUMBLE_OK;
}

// A ramp that acts only now and then does so as a step ends, for all the steps since it last did. Says whether it is
// due, and if so moves `from` back to then.
static bool gather_steps(const scene_event *event, double *from, double to) {
    uint64_t step = (uint64_t)*from;
    if ((double)scene_next_nudge(event, step) != to)
        return false;
    *from = (double)MAX(step - step % event->every, event->start);
    return true;
}

// A ramp closes the gap that is left in proportion to the time that is left, which is a straight line if nothing else
// acts, and ends on target if something does.
static tumble_status apply_event(const tumble_scene *scene, const scene_event *event, tumble_world *world, double from,
                                 double to) {
    bool jumps = event->start == event->end && (double)event->start == from;
    bool ramps = (double)event->start <= from && from < (double)MIN(event->end, event->replaced_at);
    if (!jumps && (!ramps || (event->every > 1 && !gather_steps(event, &from, to))))
        return TUMBLE_OK;
    double part = jumps ? 1 : (to - from) / ((double)event->end - from);
    tumble_material_def material;
    tumble_pair_def pair;
    switch (event->kind) {
    case EVENT_MATERIAL:
        scene_definition_at(scene, event->definition, sizeof material, to, &material);
        return tumble_set_material(world, &material);
    case EVENT_PAIR:
        scene_definition_at(scene, event->definition, sizeof pair, to, &pair);
        return tumble_set_pair(world, &pair);
    case EVENT_BODY:
    case EVENT_MOTOR:
    case EVENT_BODY_MOTION:
        return scene_change_mechanism(scene, event, world, to, part);
    case EVENT_SPIN:
        return scene_group_steer_spin(world, &scene->groups[event->owner], vec3_load(event->to), part);
    default:
        return scene_group_steer_velocity(world, &scene->groups[event->owner], vec3_load(event->to), part);
    }
}

static tumble_status pass_half_step(const tumble_scene *scene, tumble_world *world, double from) {
    TRY(change_forces(scene, world, from, from + 0.5));
    for (size_t i = 0; i < scene->event_count; i++)
        if (scene->events[i].kind != EVENT_FORCE)
            TRY_AT(scene->events[i].entry, apply_event(scene, &scene->events[i], world, from, from + 0.5));
    return TUMBLE_OK;
}

tumble_status tumble_scene_step(const tumble_scene *scene, tumble_world *world, uint64_t steps) {
    REQUIRE(scene && world, "the scene or its world is NULL");
    if (!scene->event_count && !scene_has_grains(scene))
        return tumble_step(world, steps);
    while (steps) {
        uint64_t now = tumble_steps_taken(world), steady = scene_steady_steps(scene, now), batch = MIN(steps, steady);
        EACH_GROUP (group, scene)
            if (scene_pours_at(group, now))
                TRY_AT(group->entry, scene_pour(scene, group, world));
        TRY(pass_half_step(scene, world, (double)now));
        TRY(tumble_step(world, batch));
        TRY(pass_half_step(scene, world, (double)(now + batch) - 0.5));
        steps -= batch;
    }
    return TUMBLE_OK;
}
