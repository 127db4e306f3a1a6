// The `robots` section. A robot's bodies and joints are entered among the scene's, so that outputs treat all alike.
#include "scene/read/read.h"

static tumble_status enter_body(tumble_scene *scene, const scene_robot *robot, const robot_body *part) {
    const tumble_robot *model = robot->def.robot;
    scene_body body = {robot->entry,       tumble_default_body(),   robot, .copies.count = 1, .repeats = {1, 1, 1},
                       .variant_count = 1, .volumes = &part->volume};
    bool is_fixed = part == model->bodies && robot_base_is_fixed(&robot->def);
    body.def.motion = is_fixed ? TUMBLE_MOTION_FIXED : TUMBLE_MOTION_DYNAMIC;
    body.def.shapes = model->shapes + part->first_shape, body.def.shape_count = part->shape_count;
    body.def.material = robot->def.material, body.material = robot->material;
    memcpy(body.def.position, robot->def.position, sizeof body.def.position);
    TRY(scene_name_part(scene, robot, model->link_names.names[part->link], &body.def.name));
    return scene_append_body(scene, &body);
}

static tumble_status enter_parts(tumble_scene *scene, scene_robot *robot) {
    const tumble_robot *model = robot->def.robot;
    robot->first_body = scene->body_count;
    robot->first_joint = scene->joint_count;
    for (uint32_t i = 0; i < model->body_count; i++)
        TRY(enter_body(scene, robot, &model->bodies[i]));
    for (uint32_t i = 0; i < model->moving_count; i++) {
        bool slides = model->joints[model->moving[i]].type == ROBOT_PRISMATIC;
        scene_joint joint = {robot->entry, tumble_default_joint(slides ? TUMBLE_JOINT_SLIDER : TUMBLE_JOINT_HINGE),
                             robot, .copies.count = 1};
        TRY(scene_name_part(scene, robot, model->joint_names.names[model->moving[i]], &joint.def.name));
        TRY(scene_append_joint(scene, &joint));
    }
    return TUMBLE_OK;
}

static tumble_status take_by_joint(node *entry, const char *key, node **map) {
    TRY(take_value(entry, key, "{}", map));
    REQUIRE_AT(*map, (*map)->kind == NODE_MAP, "expected a mapping, {JOINT: VALUE, ...}");
    return TUMBLE_OK;
}

static tumble_status read_starts(tumble_scene *scene, node *entry, tumble_robot_def *def) {
    node *map;
    tumble_joint_start *starts;
    TRY(take_by_joint(entry, "start", &map));
    TRY(DOCUMENT_ALLOCATE(&scene->document, starts, map->count));
    def->starts = starts;
    EACH_CHILD (value, map) {
        tumble_joint_start *start = &starts[def->start_count++];
        uint32_t joint;
        value->used = true;
        start->joint = value->key;
        TRY(value_number(value, ANY_NUMBER, &start->position));
        if (def->robot)
            TRY_AT(value, robot_check_start(def->robot, *start, &joint));
    }
    return TUMBLE_OK;
}

static tumble_status read_controls(tumble_scene *scene, node *entry, const scene_robot *robot) {
    const tumble_robot *model = robot->def.robot;
    node *map;
    TRY(take_by_joint(entry, "controls", &map));
    EACH_CHILD (value, map) {
        scene_motor motor = {0};
        uint32_t joint;
        if (model) {
            TRY_AT(value, robot_find_moving_joint(model, value->key, &joint));
            motor.limits = &model->joints[joint];
            motor.joints = scene->joints[robot->first_joint + motor.limits->number].copies;
        }
        TRY(scene_append_motor(scene, value, motor));
    }
    return TUMBLE_OK;
}

static tumble_status read_name(tumble_scene *scene, node *entry, const char **name) {
    TRY(scene_take_name(entry, name));
    REQUIRE_AT(node_find(entry, "name"), !strchr(*name, '/'), "cannot hold a slash, which goes before a link's name");
    REQUIRE_AT(entry, !name_list_find(&scene->body_names, *name, NULL), "the name '%s' is a body's too", *name);
    return name_list_add(&scene->robot_names, *name);
}

static tumble_status read_placing(node *entry, tumble_robot_def *def) {
    int base;
    TRY(take_choice(entry, "base", "auto", "auto free fixed", &base));
    def->base = (tumble_robot_base)base;
    TRY(take_vector(entry, "position", "[0, 0, 0]", 3, def->position));
    TRY(scene_take_orientation(entry, def->orientation));
    if (node_find(entry, "velocity"))
        TRY(take_vector(entry, "velocity", REQUIRED, 3, def->velocity));
    return node_find(entry, "spin") ? take_vector(entry, "spin", REQUIRED, 3, def->spin) : TUMBLE_OK;
}

static tumble_status read_robot(tumble_scene *scene, node *entry) {
    if (!scene->robots)
        TRY(DOCUMENT_ALLOCATE(&scene->document, scene->robots, entry->parent->count));
    scene_robot *robot = &scene->robots[scene->robot_count++];
    *robot = (scene_robot){entry, .def = tumble_default_robot(NULL)};
    tumble_robot_def *def = &robot->def;
    TRY(keys_expect(entry, "name file packages material base position orientation velocity spin start controls "
                           "self_collision layers meets collision_group"));
    TRY(read_name(scene, entry, &def->name));
    TRY(scene_take_robot(scene, entry, &def->robot));
    TRY(scene_take_material(scene, entry, &robot->material));
    def->material = node_find(entry, "material") ? robot->material->name : NULL;
    TRY(read_placing(entry, def));
    TRY(take_flag(entry, "self_collision", "false", &def->self_collision));
    TRY(scene_take_filter(entry, &def->layers, &def->meets, &def->collision_group));
    if (def->robot)
        TRY(enter_parts(scene, robot));
    TRY(read_starts(scene, entry, def));
    return read_controls(scene, entry, robot);
}

tumble_status scene_read_robots(tumble_scene *scene) {
    return scene_read_entries(scene, "robots", SCENE_MAX_ROBOTS, read_robot);
}
