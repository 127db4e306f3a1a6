// The `bodies` section: fixed and driven walls.
#include "scene/read/read.h"

static tumble_status read_shapes(tumble_scene *scene, node *entry, tumble_body_def *def) {
    enum { MOST_SHAPES = 1000 };
    node *value;
    tumble_shape_def *shapes;
    TRY(take_at_most_one(entry, "shape", "shapes"));
    bool is_list = node_find(entry, "shapes");
    TRY(is_list ? take_list(entry, "shapes", REQUIRED, 1, MOST_SHAPES, &value)
                : take_value(entry, "shape", REQUIRED, &value));
    def->shape_count = is_list ? value->count : 1;
    TRY(DOCUMENT_ALLOCATE(&scene->document, shapes, def->shape_count));
    def->shapes = shapes;
    if (!is_list)
        return scene_read_wall_shape(scene, value, shapes);
    EACH_CHILD (shape, value)
        TRY(scene_read_wall_shape(scene, shape, shapes++));
    return TUMBLE_OK;
}

static const char *default_motion(const node *entry, const tumble_body_def *def) {
    if (node_find(entry, "path"))
        return "driven";
    for (size_t i = 0; i < def->shape_count; i++)
        if (def->shapes[i].kind == TUMBLE_SHAPE_PLANE)
            return "fixed";
    return NULL;
}

static tumble_status read_motion(tumble_scene *scene, node *entry, tumble_body_def *def) {
    int is_driven;
    REQUIRE_AT(entry, node_find(entry, "motion") || default_motion(entry, def),
               "a dynamic body " NOT_IN_THIS_VERSION "; give it `motion: fixed` or `motion: driven`", tumble_version());
    TRY(take_choice(entry, "motion", default_motion(entry, def), "fixed driven", &is_driven));
    def->motion = is_driven ? TUMBLE_MOTION_DRIVEN : TUMBLE_MOTION_FIXED;
    if (is_driven && node_find(entry, "path"))
        return scene_take_motion_path(scene, entry, def);
    TRY(take_vector(entry, "position", "[0, 0, 0]", 3, def->position));
    TRY(scene_take_orientation(entry, def->orientation));
    if (!is_driven)
        return TUMBLE_OK;
    TRY(take_vector(entry, "velocity", "[0, 0, 0]", 3, def->velocity));
    return take_vector(entry, "spin", "[0, 0, 0]", 3, def->spin);
}

static tumble_status read_active(node *entry, tumble_body_def *def) {
    node *times;
    TRY(take_list(entry, "active", REQUIRED, 2, 2, &times));
    TRY(value_number(times->first, NOT_NEGATIVE, &def->active[0]));
    if (words_find(".inf .Inf .INF inf", times->last->text) < 0)
        TRY(value_number(times->last, NOT_NEGATIVE, &def->active[1]));
    REQUIRE_AT(times, def->active[1] > def->active[0], "expected [FROM, TO] with TO after FROM; .inf is for ever");
    return TUMBLE_OK;
}

static tumble_status read_repeat(node *entry, scene_body *body) {
    node *repeat, *counts;
    uint64_t *count = body->repeats;
    TRY(take_map(entry, "repeat", REQUIRED, "count spacing", &repeat));
    TRY(take_list(repeat, "count", REQUIRED, 3, 3, &counts));
    EACH_CHILD (axis, counts)
        TRY(value_count(axis, 1, SCENE_MAX_WALLS, count++));
    TRY(take_vector(repeat, "spacing", REQUIRED, 3, body->spacing));
    for (int axis = 0; axis < 3; axis++)
        REQUIRE_AT(node_find(repeat, "spacing"), body->repeats[axis] == 1 || body->spacing[axis] != 0,
                   "is 0 along %c, so the copies would coincide", 'x' + axis);
    return TUMBLE_OK;
}

static tumble_status read_body(tumble_scene *scene, node *entry, scene_body *body) {
    tumble_body_def *def = &body->def;
    *body = (scene_body){entry, tumble_default_body(), .repeats = {1, 1, 1}, .first_wall = scene->wall_count};
    TRY(keys_expect(entry, "name shape shapes material motion position orientation velocity spin path "
                           "surface_velocity active repeat"));
    TRY(scene_take_name(entry, &def->name));
    REQUIRE_AT(entry, !scene_find_group(scene, def->name), "the name '%s' is a group's too", def->name);
    TRY(read_shapes(scene, entry, def));
    TRY(scene_take_material(scene, entry, &body->material));
    def->material = node_find(entry, "material") ? body->material->name : NULL;
    TRY(read_motion(scene, entry, def));
    TRY(take_vector(entry, "surface_velocity", "[0, 0, 0]", 3, def->surface_velocity));
    if (node_find(entry, "active"))
        TRY(read_active(entry, def));
    if (node_find(entry, "repeat"))
        TRY(read_repeat(entry, body));
    body->wall_count = body->repeats[0] * body->repeats[1] * body->repeats[2];
    scene->wall_count += body->wall_count;
    REQUIRE_AT(entry, scene->wall_count <= SCENE_MAX_WALLS, "%zu bodies are more than the limit of %d",
               scene->wall_count, SCENE_MAX_WALLS);
    return keys_require_used(entry, def->motion == TUMBLE_MOTION_FIXED ? "a fixed body; give it `motion: driven`"
                                                                       : "a body that follows a path");
}

tumble_status scene_read_bodies(tumble_scene *scene) {
    node *list;
    if (!node_find(scene->root, "bodies"))
        return TUMBLE_OK;
    TRY(take_list(scene->root, "bodies", REQUIRED, 0, SCENE_MAX_BODIES, &list));
    TRY(DOCUMENT_ALLOCATE(&scene->document, scene->bodies, list->count));
    EACH_CHILD (entry, list)
        TRY(read_body(scene, entry, &scene->bodies[scene->body_count++]));
    return scene_require_grains(scene, list);
}
