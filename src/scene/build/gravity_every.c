// The longest interval of mutual gravity that suits a scene, with the grains it will pour and the G it will reach.
#include "scene/build/grains.h"

#include <inttypes.h>

static double largest_G(const tumble_scene *scene) {
    double G = scene->forces.G;
    for (const scene_event *event = scene->events; event < scene->events + scene->event_count; event++)
        if (event->kind == EVENT_FORCE && event->offset == offsetof(scene_forces, G))
            G = fmax(G, event->to[0]);
    return G;
}

// From a scratch world with one grain of each group, since only a grain's density matters.
static tumble_status interval_for_groups(const tumble_scene *scene, tumble_world *scratch, double *interval) {
    TRY(scene_add_materials(scene, scratch));
    TRY(tumble_set_gravitational_constant(scratch, TUMBLE_ALL_WORLDS, largest_G(scene)));
    double place[3] = {0};
    EACH_GROUP (group, scene) {
        if (group->source != SOURCE_POUR && group->source != SOURCE_FILL)
            continue;
        double radius = group->grains.largest, mass = scene_grain_mass(group, radius);
        group_chunk chunk = {{.count = 1, .positions = place, .masses = &mass}, .radii = &radius};
        TRY_AT(group->entry, scene_add_grains(scratch, group, &chunk, NULL));
    }
    return tumble_safe_gravity_interval(scratch, interval);
}

tumble_status scene_safe_gravity_every(const tumble_scene *scene, tumble_world *world, uint64_t *every) {
    *every = 0;
    if (!scene->mutual || scene->blocks.levels > 1)
        return TUMBLE_OK;
    double now, later;
    scene_forces forces;
    TRY(tumble_safe_gravity_interval(world, &now));
    scene_forces_at(scene, (double)tumble_steps_taken(world), &forces);
    now *= forces.G > 0 ? sqrt(forces.G / largest_G(scene)) : 1;

    tumble_world_def def = tumble_default_world();
    def.device.backend = TUMBLE_BACKEND_CPU, def.device.threads = 1, def.gravity.mutual = true;
    def.precision = scene->precision;
    tumble_world *scratch;
    TRY(tumble_world_create(&def, &scratch));
    tumble_status status = interval_for_groups(scene, scratch, &later);
    tumble_world_destroy(scratch);
    TRY(status);
    *every = (uint64_t)fmax(1, fmin(fmin(now, later) / scene->time_step, TUMBLE_MAX_GRAVITY_EVERY));
    return TUMBLE_OK;
}

tumble_status scene_warn_of_gravity_every(const tumble_scene *scene, tumble_world *world) {
    uint64_t most;
    if (scene->gravity_every <= 1)
        return TUMBLE_OK;
    TRY(scene_safe_gravity_every(scene, world, &most));
    if (scene->gravity_every > most)
        scene_notify(scene, TUMBLE_WARNING, node_find(node_find(node_find(scene->root, "gravity"), "mutual"), "every"),
                     "%" PRIu64 " steps is too long for this gravity; the largest safe value is %" PRIu64,
                     scene->gravity_every, most);
    return TUMBLE_OK;
}
