// What parts cannot do.
#include "scene/read/values.h"
#include "scene/run/crew/crew.h"

#define ONE_DEVICE_ONLY(what) what " on one device only"

tumble_status crew_check_scene(const tumble_scene *scene) {
    const node *root = scene->root, *domain = node_find(root, "domain");
    REQUIRE_AT(node_find(root, "worlds"), scene->worlds == 1, ONE_DEVICE_ONLY("a batch runs"));
    REQUIRE_AT(domain, !scene_has_grains(scene) || (scene->domain.strain_rate == 0 && scene->domain.orbit == 0),
               ONE_DEVICE_ONLY("grains in a sheared or orbiting domain run"));
    REQUIRE_AT(node_find(root, "damping"), !scene->damping.internal, ONE_DEVICE_ONLY("internal damping runs"));
    EACH_GROUP (group, scene)
        REQUIRE_AT(group->entry, !group->is_grains || group->grains.clump == TUMBLE_NO_CLUMP,
                   ONE_DEVICE_ONLY("clumps run"));
    return TUMBLE_OK;
}

// A jump acts as its step starts, and a ramp within each step or as one ends.
static u64 steps_before_steering(const scene_event *event, u64 now) {
    if (event->start > now || (event->start == now && event->end == now))
        return event->start - now;
    return now < MIN(event->end, event->replaced_at) ? scene_next_nudge(event, now) - 1 - now : UINT64_MAX;
}

u64 crew_steps_in_parts(const tumble_scene *scene, u64 now) {
    u64 steps = scene_steady_steps(scene, now);
    EACH_GROUP (group, scene)
        steps = scene_pours_at(group, now) ? 0 : steps;
    for (const scene_event *event = scene->events; event < scene->events + scene->event_count; event++)
        if (event->kind == EVENT_VELOCITY || event->kind == EVENT_SPIN)
            steps = MIN(steps, steps_before_steering(event, now));
    return steps;
}
