// What the sections of bodies, robots and joints share, and the `solver` section.
#include "core/memory.h"
#include "formats/text.h"
#include "scene/read/read.h"

tumble_status scene_read_entries(tumble_scene *scene, const char *key, size_t most,
                                 tumble_status (*read)(tumble_scene *scene, node *entry)) {
    node *list;
    if (!node_find(scene->root, key))
        return TUMBLE_OK;
    TRY(take_list(scene->root, key, REQUIRED, 0, most, &list));
    if (list->count > SCENE_LONG_LIST)
        TRY(node_create(scene->root, &scene->document.spare_defaults));
    EACH_CHILD (entry, list)
        TRY(read(scene, entry));
    scene->document.spare_defaults = NULL;
    return TUMBLE_OK;
}

static tumble_status enter(const node *entry, name_list *names, const char *name, copy_range *copies, size_t *total) {
    REQUIRE_AT(entry, !name_list_find(names, name, NULL), "the name '%s' is used twice", name);
    copies->first = *total;
    *total += copies->count;
    REQUIRE_AT(entry, *total <= SCENE_MAX_COPIES, "%zu with their copies are more than the limit of %d", *total,
               SCENE_MAX_COPIES);
    return name_list_add(names, name);
}

tumble_status scene_append_body(tumble_scene *scene, scene_body *body) {
    TRY(GROW(scene->bodies, scene->body_capacity, scene->body_count + 1, "a scene's bodies"));
    TRY(enter(body->entry, &scene->body_names, body->def.name, &body->copies, &scene->body_copies));
    if (body->def.motion == TUMBLE_MOTION_DYNAMIC)
        scene->dynamic_copies += body->copies.count;
    scene->bodies[scene->body_count++] = *body;
    return TUMBLE_OK;
}

tumble_status scene_append_joint(tumble_scene *scene, scene_joint *joint) {
    TRY(GROW(scene->joints, scene->joint_capacity, scene->joint_count + 1, "a scene's joints"));
    TRY(enter(joint->entry, &scene->joint_names, joint->def.name, &joint->copies, &scene->joint_copies));
    scene->joints[scene->joint_count++] = *joint;
    return TUMBLE_OK;
}

static tumble_status take_layers(node *entry, const char *key, uint32_t *bits) {
    enum { LAYERS = 32 };
    node *list;
    if (!node_find(entry, key))
        return TUMBLE_OK;
    TRY(take_list(entry, key, REQUIRED, 0, LAYERS, &list));
    *bits = 0;
    EACH_CHILD (value, list) {
        uint64_t layer;
        TRY(value_count(value, 0, LAYERS - 1, &layer));
        *bits |= 1U << layer;
    }
    return TUMBLE_OK;
}

tumble_status scene_take_filter(node *entry, uint32_t *layers, uint32_t *meets, uint32_t *group) {
    uint64_t number = 0;
    TRY(take_layers(entry, "layers", layers));
    TRY(take_layers(entry, "meets", meets));
    if (node_find(entry, "collision_group"))
        TRY(take_count(entry, "collision_group", REQUIRED, 1, INT32_MAX, &number));
    *group = (uint32_t)number;
    return TUMBLE_OK;
}

tumble_status scene_append_motor(tumble_scene *scene, node *entry, scene_motor motor) {
    static const char *const targets[] = {
        [TUMBLE_MOTOR_SPEED] = "speed", [TUMBLE_MOTOR_POSITION] = "position", [TUMBLE_MOTOR_EFFORT] = "effort"};
    tumble_motor *def = &motor.motor;
    int count = 0;
    entry->used = true;
    motor.entry = entry;
    TRY(keys_expect(entry, "speed position effort max_effort max_speed stiffness damping"));
    for (tumble_motor_mode mode = TUMBLE_MOTOR_SPEED; mode <= TUMBLE_MOTOR_EFFORT; mode++)
        if (node_find(entry, targets[mode])) {
            *def = tumble_default_motor(mode, 0);
            count++;
        }
    REQUIRE_AT(entry, count == 1, "a motor needs exactly one of speed, position and effort");
    TRY(take_number(entry, targets[def->mode], REQUIRED, ANY_NUMBER, &def->target));
    TRY(take_number_if_given(entry, "max_effort", NOT_NEGATIVE, &def->max_effort));
    if (def->mode == TUMBLE_MOTOR_POSITION && node_find(entry, "stiffness")) {
        TRY(take_number(entry, "stiffness", REQUIRED, POSITIVE, &def->stiffness));
        TRY(take_number(entry, "damping", "0", NOT_NEGATIVE, &def->damping));
    } else if (def->mode == TUMBLE_MOTOR_POSITION) {
        TRY(take_number_if_given(entry, "max_speed", POSITIVE, &def->max_speed));
    }
    TRY(keys_require_used(entry, "this motor: one with a position takes `stiffness` and `damping`, or `max_speed`"));
    TRY(GROW(scene->motors, scene->motor_capacity, scene->motor_count + 1, "a scene's motors"));
    scene->motors[scene->motor_count++] = motor;
    return TUMBLE_OK;
}

tumble_status scene_take_range(node *map, const char *key, double range[2]) {
    node *list;
    TRY(take_list(map, key, REQUIRED, 2, 2, &list));
    EACH_CHILD (value, list) {
        bool is_negative = *value->text == '-';
        *range = is_negative ? -INFINITY : INFINITY;
        if (words_find(".inf .Inf .INF inf", value->text + is_negative) < 0)
            TRY(value_number(value, ANY_NUMBER, range));
        range++;
    }
    return TUMBLE_OK;
}

static tumble_status refuse_filters(const tumble_scene *scene) {
    EACH_BODY (body, scene)
        EACH_CHILD (value, body->entry)
            REQUIRE_AT(value, words_find("layers meets collision_group", value->key) < 0, "has no effect on grains");
    return TUMBLE_OK;
}

static tumble_status read_every(tumble_scene *scene, node *map) {
    node *every = node_find(map, "every");
    TRY(scene_require_grains(scene, every));
    return every ? take_count(map, "every", REQUIRED, 1, TUMBLE_MAX_SOLVER_EVERY, &scene->solver.every) : TUMBLE_OK;
}

tumble_status scene_read_solver(tumble_scene *scene) {
    const node *walls = node_find(scene->root, "bodies"), *given = node_find(scene->root, "solver");
    tumble_solver_def *def = &scene->solver;
    *def = tumble_default_solver();
    scene->has_dynamics = scene->dynamic_copies || scene->robot_count;
    size_t attracting = 0;
    EACH_BODY (body, scene)
        attracting += body->def.attracts || body->def.motion == TUMBLE_MOTION_DYNAMIC ? body->copies.count : 0;
    REQUIRE_AT(walls ? walls : scene->root, !scene->mutual || attracting <= TUMBLE_MAX_ATTRACTING_BODIES,
               "%zu bodies are more than the limit of %d under mutual gravity", attracting,
               TUMBLE_MAX_ATTRACTING_BODIES);
    scene->attracting_copies = scene->mutual ? attracting : 0;
    if (!scene->has_dynamics) {
        REQUIRE_AT(walls, !walls || scene_has_grains(scene) || (attracting && attracting == scene->body_copies),
                   "has no effect without grains or a dynamic body");
        REQUIRE_AT(given, !given, "has no effect without a dynamic body");
        REQUIRE_AT(scene->root, scene->group_count, "a scene needs particles, grains, bodies or robots");
        return refuse_filters(scene);
    }
    node *map;
    uint64_t substeps, iterations;
    bool sleep;
    char fallback[NUMBER_TEXT_BYTES];
    TRY(take_map(scene->root, "solver", "{}", "substeps iterations sleep every", &map));
    TRY(take_count(map, "substeps", text_from_double(def->substeps, fallback), 1, 1024, &substeps));
    TRY(take_count(map, "iterations", text_from_double(def->iterations, fallback), 1, 64, &iterations));
    TRY(take_flag(map, "sleep", def->sleep ? "true" : "false", &sleep));
    REQUIRE_AT(node_find(map, "sleep"), !sleep || !scene->mutual, "bodies do not sleep under mutual gravity");
    def->substeps = (int32_t)substeps;
    def->iterations = (int32_t)iterations;
    def->sleep = sleep;
    return read_every(scene, map);
}
