// The `events` section. It is read last but for the output, so the keys that events set are there with their defaults.
#include "core/memory.h"
#include "scene/read/read.h"

#define IN_FIELD(member) offsetof(scene_forces, fields[0].member)

static const struct settable {
    const char *pattern;
    event_kind kind;
    number_range range;
    size_t width, offset;
} settables[] = {
    {"gravity.uniform", EVENT_FORCE, ANY_NUMBER, 3, offsetof(scene_forces, uniform)},
    {"gravity.mutual.G", EVENT_FORCE, NOT_NEGATIVE, 1, offsetof(scene_forces, G)},
    {"gravity.mutual.softening", EVENT_FORCE, NOT_NEGATIVE, 1, offsetof(scene_forces, softening)},
    {"gravity.fields[].G", EVENT_FORCE, NOT_NEGATIVE, 1, IN_FIELD(G)},
    {"gravity.fields[].mass", EVENT_FORCE, NOT_NEGATIVE, 1, IN_FIELD(mass)},
    {"gravity.fields[].scale_radius", EVENT_FORCE, POSITIVE, 1, IN_FIELD(scale_radius)},
    {"gravity.fields[].scale_height", EVENT_FORCE, POSITIVE, 1, IN_FIELD(scale_height)},
    {"gravity.fields[].position", EVENT_FORCE, ANY_NUMBER, 3, IN_FIELD(position)},
    {"damping.linear", EVENT_FORCE, NOT_NEGATIVE, 1, offsetof(scene_forces, damping)},
    {"particles[].velocity", EVENT_VELOCITY, ANY_NUMBER, 3, 0},
    {"particles[].spin", EVENT_SPIN, ANY_NUMBER, 3, 0},
};

static tumble_status find_target(tumble_scene *scene, const char *path, scene_event *event, number_range *range) {
    const node *target = node_follow(scene->root, &path);
    if (*path)
        return keys_refuse_path(target, path);
    const struct settable *row = settables;
    while (row < settables + COUNT_OF(settables) && strcmp(row->pattern, node_pattern(target).text) != 0)
        row++;
    REQUIRE(row < settables + COUNT_OF(settables),
            "an event cannot set %s; it can set gravity.uniform, gravity.mutual.G and softening, a field's numbers, "
            "damping.linear, and a group's velocity and spin",
            node_path(target).text);
    REQUIRE(strcmp(target->text, "file") != 0, "the softening comes from files, so an event cannot set it");
    *event = (scene_event){.target = target, .kind = row->kind, .offset = row->offset, .width = row->width};
    *range = row->range;
    if (row->kind != EVENT_FORCE)
        event->group = &scene->groups[node_position(target->parent)];
    else if (strchr(row->pattern, '['))
        event->offset += node_position(target->parent) * sizeof(tumble_field_def);
    return TUMBLE_OK;
}

static tumble_status read_event(tumble_scene *scene, node *entry, scene_event *event) {
    const char *path;
    double at, over;
    number_range range = ANY_NUMBER;
    TRY(keys_expect(entry, "at set to over"));
    TRY(take_number(entry, "at", REQUIRED, NOT_NEGATIVE, &at));
    TRY(take_text(entry, "set", &path));
    TRY_AT(node_find(entry, "set"), find_target(scene, path, event, &range));
    TRY(event->width == 1 ? take_number(entry, "to", REQUIRED, range, event->to)
                          : take_vector(entry, "to", REQUIRED, event->width, event->to));
    TRY(take_number(entry, "over", "0", NOT_NEGATIVE, &over));
    TRY(scene_steps_in(scene, node_find(entry, "at"), at, &event->start));
    return scene_steps_in(scene, node_find(entry, "over"), at + over, &event->end);
}

// Events that start together keep the scene's order.
static void insert_by_start(tumble_scene *scene, scene_event event) {
    size_t place = scene->event_count++;
    for (; place && scene->events[place - 1].start > event.start; place--)
        scene->events[place] = scene->events[place - 1];
    scene->events[place] = event;
}

// Each event takes its key over from the one before, at the value that it then has.
static void chain_event(tumble_scene *scene, size_t position) {
    scene_event *event = &scene->events[position], *before = NULL;
    for (size_t i = 0; i < position; i++)
        if (scene->events[i].target == event->target)
            before = &scene->events[i];
    event->replaced_at = UINT64_MAX;
    if (before)
        before->replaced_at = event->start;
    if (event->kind == EVENT_FORCE && before)
        scene_event_value(before, (double)event->start, event->from);
    else if (event->kind == EVENT_FORCE)
        memcpy(event->from, (const char *)&scene->forces + event->offset, event->width * sizeof(double));
}

tumble_status scene_read_events(tumble_scene *scene) {
    node *list;
    TRY(take_list(scene->root, "events", "[]", 0, SCENE_MAX_EVENTS, &list));
    TRY(DOCUMENT_ALLOCATE(&scene->document, scene->events, list->count));
    EACH_CHILD (entry, list) {
        scene_event event = {0};
        TRY(read_event(scene, entry, &event));
        insert_by_start(scene, event);
    }
    for (size_t i = 0; i < scene->event_count; i++)
        chain_event(scene, i);
    return TUMBLE_OK;
}
