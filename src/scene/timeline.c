// The forces as a function of time alone, so that neither batching nor a restart can change them.
#include "scene/scene.h"

void scene_event_value(const scene_event *event, double step, double *value) {
    bool arrived = step >= (double)event->end;
    double part = arrived ? 1 : (step - (double)event->start) / (double)(event->end - event->start);
    for (size_t i = 0; i < event->width; i++)
        value[i] = arrived ? event->to[i] : event->from[i] + part * (event->to[i] - event->from[i]);
}

void scene_forces_at(const tumble_scene *scene, double step, scene_forces *forces) {
    *forces = scene->forces;
    for (size_t i = 0; i < scene->event_count && (double)scene->events[i].start < step; i++)
        if (scene->events[i].kind == EVENT_FORCE)
            scene_event_value(&scene->events[i], step, (double *)((char *)forces + scene->events[i].offset));
}

uint64_t scene_steady_steps(const tumble_scene *scene, uint64_t now) {
    for (size_t i = 0; i < scene->event_count; i++) {
        const scene_event *event = &scene->events[i];
        if (event->start > now)
            return event->start - now;
        if (now < MIN(event->end, event->replaced_at))
            return 1;
    }
    return UINT64_MAX;
}
