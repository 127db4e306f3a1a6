// What events and pours do as a function of time alone, so that neither batching nor a restart can change them.
#include "scene/scene.h"

void scene_event_value(const scene_event *event, double step, double *value) {
    bool arrived = step >= (double)event->end;
    double part = arrived ? 1 : (step - (double)event->start) / (double)(event->end - event->start);
    for (size_t i = 0; i < event->width; i++)
        value[i] = arrived ? event->to[i] : event->from[i] + part * (event->to[i] - event->from[i]);
}

void scene_definition_at(const tumble_scene *scene, const void *definition, size_t bytes, double step, void *copy) {
    memcpy(copy, definition, bytes);
    for (size_t i = 0; i < scene->event_count && (double)scene->events[i].start < step; i++)
        if (scene->events[i].definition == definition)
            scene_event_value(&scene->events[i], step, (double *)((char *)copy + scene->events[i].offset));
}

void scene_forces_at(const tumble_scene *scene, double step, scene_forces *forces) {
    scene_definition_at(scene, &scene->forces, sizeof *forces, step, forces);
}

// The first step from `earliest` on, or UINT64_MAX.
static uint64_t next_insertion(const scene_group *group, uint64_t earliest) {
    const region_source *pour = &group->region;
    if (group->source != SOURCE_POUR)
        return UINT64_MAX;
    uint64_t step = pour->from + DIVIDE_UP(MAX(earliest, pour->from) - pour->from, pour->every) * pour->every;
    return step < pour->until ? step : UINT64_MAX;
}

bool scene_pours_at(const scene_group *group, uint64_t now) {
    return next_insertion(group, now) == now;
}

uint64_t scene_next_nudge(const scene_event *event, uint64_t now) {
    return MIN((now / event->every + 1) * event->every, MIN(event->end, event->replaced_at));
}

static uint64_t steps_between_events(const tumble_scene *scene, uint64_t now) {
    uint64_t steps = UINT64_MAX;
    for (size_t i = 0; i < scene->event_count; i++) {
        const scene_event *event = &scene->events[i];
        if (event->start > now)
            return MIN(steps, event->start - now);
        if (now < MIN(event->end, event->replaced_at))
            steps = MIN(steps, scene_next_nudge(event, now) - now);
    }
    return steps;
}

uint64_t scene_steady_steps(const tumble_scene *scene, uint64_t now) {
    uint64_t steps = steps_between_events(scene, now);
    EACH_GROUP (group, scene) {
        uint64_t next = next_insertion(group, now + 1);
        steps = MIN(steps, next - now);
    }
    return steps;
}
