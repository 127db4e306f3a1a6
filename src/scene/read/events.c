// The `events` section. It is read after the keys that events set, so those are there with their defaults.
#include "core/memory.h"
#include "scene/read/read.h"

#include <stdio.h>

#define IN_FIELD(member) offsetof(scene_forces, fields[0].member)
// A material's and a pair's.
#define IN_BOTH(key, member, range)                                                          \
    {"materials[]." key, EVENT_MATERIAL, range, 1, offsetof(tumble_material_def, member)}, { \
        "pairs[]." key, EVENT_PAIR, range, 1, offsetof(tumble_pair_def, member)              \
    }

#define PRESCRIBED(key, place) \
    { "bodies[].prescribe." key, EVENT_BODY, ANY_NUMBER, 1, offsetof(tumble_body_def, prescribed[place]) }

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
    {"damping.angular", EVENT_FORCE, NOT_NEGATIVE, 1, offsetof(scene_forces, angular_damping)},
    {"materials[].young", EVENT_MATERIAL, POSITIVE, 1, offsetof(tumble_material_def, young)},
    {"materials[].poisson", EVENT_MATERIAL, POISSON_RATIO, 1, offsetof(tumble_material_def, poisson)},
    IN_BOTH("restitution", restitution, FRACTION),
    IN_BOTH("restitution.coefficient", restitution, FRACTION),
    IN_BOTH("friction", friction, NOT_NEGATIVE),
    IN_BOTH("rolling_friction", rolling_friction, NOT_NEGATIVE),
    IN_BOTH("twisting_friction", twisting_friction, NOT_NEGATIVE),
    IN_BOTH("cohesion.surface_energy", surface_energy, NOT_NEGATIVE),
    IN_BOTH("cohesion.strength", cohesion_strength, NOT_NEGATIVE),
    {"bodies[].velocity", EVENT_BODY, ANY_NUMBER, 3, offsetof(tumble_body_def, velocity)},
    {"bodies[].spin", EVENT_BODY, ANY_NUMBER, 3, offsetof(tumble_body_def, spin)},
    {"bodies[].surface_velocity", EVENT_BODY, ANY_NUMBER, 3, offsetof(tumble_body_def, surface_velocity)},
    {"bodies[].force", EVENT_BODY, ANY_NUMBER, 3, offsetof(tumble_body_def, force)},
    {"bodies[].torque", EVENT_BODY, ANY_NUMBER, 3, offsetof(tumble_body_def, torque)},
    PRESCRIBED("vx", 0),
    PRESCRIBED("vy", 1),
    PRESCRIBED("vz", 2),
    PRESCRIBED("wx", 3),
    PRESCRIBED("wy", 4),
    PRESCRIBED("wz", 5),
    {"motor.speed", EVENT_MOTOR, ANY_NUMBER, 1, offsetof(tumble_motor, target)},
    {"motor.position", EVENT_MOTOR, ANY_NUMBER, 1, offsetof(tumble_motor, target)},
    {"motor.effort", EVENT_MOTOR, ANY_NUMBER, 1, offsetof(tumble_motor, target)},
    {"motor.max_effort", EVENT_MOTOR, NOT_NEGATIVE, 1, offsetof(tumble_motor, max_effort)},
    {"motor.max_speed", EVENT_MOTOR, NOT_NEGATIVE, 1, offsetof(tumble_motor, max_speed)},
    {"motor.stiffness", EVENT_MOTOR, NOT_NEGATIVE, 1, offsetof(tumble_motor, stiffness)},
    {"motor.damping", EVENT_MOTOR, NOT_NEGATIVE, 1, offsetof(tumble_motor, damping)},
    {"particles[].velocity", EVENT_VELOCITY, ANY_NUMBER, 3, 0},
    {"particles[].spin", EVENT_SPIN, ANY_NUMBER, 3, 0},
    {"grains[].velocity", EVENT_VELOCITY, ANY_NUMBER, 3, 0},
    {"grains[].spin", EVENT_SPIN, ANY_NUMBER, 3, 0},
};

// The material, pair, body or group that holds a key.
static const node *owner_of(const node *target) {
    while (target->parent->parent->parent)
        target = target->parent;
    return target;
}

// The number of the motor that holds a key, or their count.
static size_t motor_of(const tumble_scene *scene, const node *target) {
    size_t number = 0;
    while (number < scene->motor_count && scene->motors[number].entry != target->parent)
        number++;
    return number;
}

// A dynamic body's motion is steered from whatever it then is.
static void find_body(const tumble_scene *scene, scene_event *event) {
    const tumble_body_def *def = &scene->bodies[event->owner].def;
    if (def->motion == TUMBLE_MOTION_DYNAMIC && words_find("velocity spin", event->target->key) >= 0)
        event->kind = EVENT_BODY_MOTION;
    else
        event->definition = def;
}

static void find_definition(const tumble_scene *scene, scene_event *event) {
    const node *owner = owner_of(event->target);
    event->owner = node_position(owner);
    switch (event->kind) {
    case EVENT_FORCE:
        event->definition = &scene->forces;
        if (!event->target->parent->key)
            event->offset += node_position(event->target->parent) * sizeof(tumble_field_def);
        break;
    case EVENT_MATERIAL:
        event->definition = &scene->materials[event->owner].def;
        break;
    case EVENT_PAIR:
        event->definition = &scene->pairs[event->owner].def;
        break;
    case EVENT_BODY:
        find_body(scene, event);
        break;
    case EVENT_MOTOR:
        event->owner = motor_of(scene, event->target);
        event->definition = &scene->motors[event->owner].motor;
        break;
    default:
        event->owner = (size_t)(scene_find_group(scene, node_name(owner)) - scene->groups);
    }
}

// A body in a long list lacks the keys that it left to their defaults, so the one that an event sets is written in.
static tumble_status write_in_default(const tumble_scene *scene, node *reached, const char *key) {
    if (!reached->parent || reached->parent != node_find(scene->root, "bodies"))
        return TUMBLE_OK;
    const tumble_body_def *def = &scene->bodies[node_position(reached)].def;
    const char *keys = def->motion == TUMBLE_MOTION_DYNAMIC ? "velocity spin force torque surface_velocity"
                       : def->motion == TUMBLE_MOTION_FIXED || node_find(reached, "path")
                           ? "surface_velocity"
                           : "velocity spin surface_velocity";
    double zero[3];
    return words_find(keys, key) < 0 ? TUMBLE_OK : take_vector(reached, key, "[0, 0, 0]", 3, zero);
}

static tumble_status find_target(tumble_scene *scene, const char *path, scene_event *event, number_range *range) {
    node *target = node_follow(scene->root, &path);
    TRY(write_in_default(scene, target, path));
    target = node_follow(target, &path);
    if (*path)
        return keys_refuse_path(target, path);
    key_path pattern = node_pattern(target);
    if (motor_of(scene, target) < scene->motor_count)
        (void)snprintf(pattern.text, sizeof pattern.text, "motor.%s", target->key);
    const struct settable *row = settables;
    while (row < settables + COUNT_OF(settables) && strcmp(row->pattern, pattern.text) != 0)
        row++;
    REQUIRE(row < settables + COUNT_OF(settables),
            "an event cannot set %s; it can set gravity.uniform, gravity.mutual.G and softening, a field's numbers, "
            "the damping rates, a material's or pair's constants but density, a group's or body's velocity "
            "and spin, a body's force, torque, surface_velocity and what it prescribes, and a motor's numbers",
            node_path(target).text);
    REQUIRE(strcmp(target->text, "file") != 0, "the softening comes from files, so an event cannot set it");
    *event = (scene_event){.target = target, .kind = row->kind, .offset = row->offset, .width = row->width};
    *range = row->range;
    find_definition(scene, event);
    return TUMBLE_OK;
}

static tumble_status read_event(tumble_scene *scene, node *entry, scene_event *event) {
    const char *path;
    double at;
    number_range range = ANY_NUMBER;
    TRY(keys_expect(entry, "at set to over every"));
    TRY(take_number(entry, "at", REQUIRED, NOT_NEGATIVE, &at));
    TRY(take_text(entry, "set", &path));
    TRY_AT(node_find(entry, "set"), find_target(scene, path, event, &range));
    event->entry = entry;
    event->at = at;
    TRY(event->width == 1 ? take_number(entry, "to", REQUIRED, range, event->to)
                          : take_vector(entry, "to", REQUIRED, event->width, event->to));
    TRY(take_number(entry, "over", "0", NOT_NEGATIVE, &event->over));
    bool ramps_group = event->over > 0 && (event->kind == EVENT_SPIN || event->kind == EVENT_VELOCITY);
    event->every = ramps_group ? MAX(scene->gravity_every, 1) : 1;
    if (ramps_group && node_find(entry, "every"))
        TRY(take_count(entry, "every", REQUIRED, 1, SCENE_MAX_STEPS, &event->every));
    return keys_require_used(entry, "an event that does not ramp a group's velocity or spin");
}

tumble_status scene_read_events(tumble_scene *scene) {
    node *list;
    TRY(take_list(scene->root, "events", "[]", 0, SCENE_MAX_EVENTS, &list));
    TRY(DOCUMENT_ALLOCATE(&scene->document, scene->events, list->count));
    EACH_CHILD (entry, list)
        TRY(read_event(scene, entry, &scene->events[scene->event_count++]));
    return TUMBLE_OK;
}

// Events that start together keep the scene's order.
static void move_back_by_start(tumble_scene *scene, size_t place) {
    scene_event event = scene->events[place];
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
    if (event->definition && before)
        scene_event_value(before, (double)event->start, event->from);
    else if (event->definition)
        memcpy(event->from, (const char *)event->definition + event->offset, event->width * sizeof(double));
}

tumble_status scene_schedule_events(tumble_scene *scene) {
    for (size_t i = 0; i < scene->event_count; i++) {
        scene_event *event = &scene->events[i];
        TRY(scene_steps_in(scene, node_find(event->entry, "at"), event->at, &event->start));
        TRY(scene_steps_in(scene, node_find(event->entry, "over"), event->at + event->over, &event->end));
        move_back_by_start(scene, i);
    }
    for (size_t i = 0; i < scene->event_count; i++)
        chain_event(scene, i);
    return TUMBLE_OK;
}
