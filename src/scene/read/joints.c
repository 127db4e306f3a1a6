// The `joints` section.
#include "scene/read/read.h"

#include <stdio.h>

// In the order of tumble_joint_type.
#define TYPES "ball hinge slider fixed universal wheel distance"
#define COORDINATE_KEYS "start limits spring friction motor"

// A scene that skips its assets cannot know its robots' links and joints.
static bool may_lack_names(const tumble_scene *scene) {
    return scene->skips_assets && scene->robot_count;
}

static tumble_status read_side(const tumble_scene *scene, node *value, scene_joint *joint, int side) {
    const char *name;
    TRY(value_text(value, &name));
    copy_range found = scene_find_bodies(scene, name).copies;
    if (strcmp(name, "world") == 0) {
        REQUIRE_AT(value, !found.count, "'world' is the ground here, so rename the body that has that name");
        return TUMBLE_OK;
    }
    if (!found.count && may_lack_names(scene))
        return TUMBLE_OK;
    REQUIRE_AT(value, found.count, "no body is named '%s'; a copy is NAME[0], a link ROBOT/LINK, and the ground world",
               name);
    REQUIRE_AT(value, found.count == 1 || joint->copies.count > 1, "'%s' has %zu copies; name one, as in \"%s[0]\"",
               name, found.count, name);
    copy_range all = scene_body_of(scene, found.first)->copies;
    joint->def.bodies[side] = found.first;
    joint->advances[side] = all.count > 1;
    REQUIRE_AT(value, all.count == 1 || found.first + joint->copies.count <= all.first + all.count,
               "the joint's %zu copies run past the last copy of this body", joint->copies.count);
    return TUMBLE_OK;
}

static tumble_status take_axis(node *entry, const char *key, double axis[3]) {
    TRY(take_vector(entry, key, REQUIRED, 3, axis));
    REQUIRE_AT(node_find(entry, key), vec3_reach(vec3_load(axis)) > 0, "a zero axis has no direction");
    return TUMBLE_OK;
}

// Where the anchor changes nothing but rounding, it may be left at a body.
static tumble_status read_anchor(const tumble_scene *scene, node *entry, tumble_joint_def *def) {
    if (node_find(entry, "anchor") || (def->type != TUMBLE_JOINT_SLIDER && def->type != TUMBLE_JOINT_FIXED))
        return take_vector(entry, "anchor", REQUIRED, 3, def->anchor);
    tumble_id copy = def->bodies[def->bodies[1] != TUMBLE_GROUND];
    if (copy != TUMBLE_GROUND) {
        const scene_body *body = scene_body_of(scene, copy);
        tumble_body_def placed = scene_copy_of_body(scene, body, copy - body->copies.first);
        memcpy(def->anchor, placed.position, sizeof def->anchor);
    }
    return TUMBLE_OK;
}

static tumble_status read_geometry(const tumble_scene *scene, node *entry, tumble_joint_def *def) {
    TRY(read_anchor(scene, entry, def));
    switch (def->type) {
    case TUMBLE_JOINT_FIXED:
        return TUMBLE_OK;
    case TUMBLE_JOINT_DISTANCE:
        return take_vector(entry, "second_anchor", REQUIRED, 3, def->second_anchor);
    case TUMBLE_JOINT_BALL:
        if (!node_find(entry, "axis") && !node_find(entry, "limits") && !node_find(entry, "spring"))
            return TUMBLE_OK;
        break;
    case TUMBLE_JOINT_UNIVERSAL:
    case TUMBLE_JOINT_WHEEL:
        TRY(take_axis(entry, "second_axis", def->second_axis));
        break;
    default:
        break;
    }
    return take_axis(entry, "axis", def->axis);
}

static tumble_status read_limits_and_spring(node *map, tumble_coordinate_def *def) {
    node *spring;
    if (node_find(map, "limits")) {
        TRY(scene_take_range(map, "limits", def->limits));
        REQUIRE_AT(node_find(map, "limits"), def->limits[0] <= def->limits[1],
                   "expected [LOWER, UPPER], in that order");
    }
    if (!node_find(map, "spring"))
        return TUMBLE_OK;
    TRY(take_map(map, "spring", REQUIRED, "stiffness damping rest", &spring));
    TRY(take_number(spring, "stiffness", "0", NOT_NEGATIVE, &def->stiffness));
    TRY(take_number(spring, "damping", "0", NOT_NEGATIVE, &def->damping));
    return take_number_if_given(spring, "rest", ANY_NUMBER, &def->rest);
}

// A wheel's limits and spring are its suspension's.
static tumble_status read_coordinate(tumble_scene *scene, node *map, scene_joint *joint, int32_t coordinate) {
    tumble_joint_type type = joint->def.type;
    tumble_coordinate_def *def = &joint->def.coordinates[coordinate];
    TRY(read_limits_and_spring(map, type == TUMBLE_JOINT_WHEEL ? &joint->def.coordinates[1] : def));
    TRY(take_number_if_given(map, "friction", NOT_NEGATIVE, &def->friction));
    if (type != TUMBLE_JOINT_BALL && type != TUMBLE_JOINT_DISTANCE)
        TRY(take_number_if_given(map, "start", ANY_NUMBER, &def->start));
    if (type == TUMBLE_JOINT_BALL || !node_find(map, "motor"))
        return TUMBLE_OK;
    node *motor;
    TRY(take_value(map, "motor", REQUIRED, &motor));
    copy_range copies = {scene->joint_copies, joint->copies.count};
    TRY(scene_append_motor(scene, motor, (scene_motor){.joints = copies, .coordinate = coordinate}));
    def->motor = scene->motors[scene->motor_count - 1].motor;
    return TUMBLE_OK;
}

static tumble_status read_mimic(const tumble_scene *scene, node *entry, tumble_joint_def *def) {
    node *mimic;
    const char *name;
    TRY(take_map(entry, "mimic", REQUIRED, "joint multiplier offset", &mimic));
    TRY(take_text(mimic, "joint", &name));
    copy_range found = scene_find_joints(scene, name);
    REQUIRE_AT(node_find(mimic, "joint"), found.count == 1 || may_lack_names(scene),
               "'%s' does not name one earlier joint", name);
    def->mimics = found.first;
    TRY(take_number(mimic, "multiplier", "1", ANY_NUMBER, &def->multiplier));
    return take_number(mimic, "offset", "0", ANY_NUMBER, &def->offset);
}

static tumble_status read_coordinates(tumble_scene *scene, node *entry, scene_joint *joint) {
    tumble_joint_type type = joint->def.type;
    node *second;
    if (type != TUMBLE_JOINT_FIXED)
        TRY(read_coordinate(scene, entry, joint, 0));
    if (node_find(entry, "mimic") && (type == TUMBLE_JOINT_HINGE || type == TUMBLE_JOINT_SLIDER))
        TRY(read_mimic(scene, entry, &joint->def));
    if (!node_find(entry, "second") || (type != TUMBLE_JOINT_UNIVERSAL && type != TUMBLE_JOINT_WHEEL))
        return TUMBLE_OK;
    TRY(take_map(entry, "second", REQUIRED, type == TUMBLE_JOINT_WHEEL ? "start friction motor" : COORDINATE_KEYS,
                 &second));
    return read_coordinate(scene, second, joint, 1);
}

static tumble_status read_repeat(node *entry, scene_joint *joint) {
    node *repeat;
    uint64_t count;
    TRY(take_map(entry, "repeat", REQUIRED, "count spacing", &repeat));
    TRY(take_count(repeat, "count", REQUIRED, 1, SCENE_MAX_COPIES, &count));
    joint->copies.count = count;
    return take_vector(repeat, "spacing", REQUIRED, 3, joint->spacing);
}

static tumble_status read_joint(tumble_scene *scene, node *entry) {
    const char *name;
    node *bodies;
    int type;
    bool collide;
    TRY(keys_expect(entry, "name type bodies anchor axis second_anchor second_axis " COORDINATE_KEYS
                           " second mimic collide repeat"));
    TRY(scene_take_any_name(entry, &name));
    TRY(take_choice(entry, "type", REQUIRED, TYPES, &type));
    scene_joint joint = {entry, tumble_default_joint((tumble_joint_type)type), .copies.count = 1};
    joint.def.name = name;
    if (node_find(entry, "repeat"))
        TRY(read_repeat(entry, &joint));
    TRY(take_list(entry, "bodies", REQUIRED, 2, 2, &bodies));
    TRY(read_side(scene, bodies->first, &joint, 0));
    TRY(read_side(scene, bodies->last, &joint, 1));
    TRY(read_geometry(scene, entry, &joint.def));
    TRY(read_coordinates(scene, entry, &joint));
    TRY(take_flag(entry, "collide", "false", &collide));
    joint.def.lets_bodies_touch = collide;
    TRY(scene_append_joint(scene, &joint));
    char kind[32];
    (void)snprintf(kind, sizeof kind, "a %s joint", node_find(entry, "type")->text);
    return keys_require_used(entry, kind);
}

tumble_status scene_read_joints(tumble_scene *scene) {
    const node *list = node_find(scene->root, "joints");
    REQUIRE_AT(list, !list || !list->count || scene->dynamic_copies || scene->robot_count,
               "has no effect without a dynamic body");
    return scene_read_entries(scene, "joints", SCENE_MAX_COPIES, read_joint);
}
