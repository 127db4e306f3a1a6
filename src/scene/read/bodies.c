// The `bodies` section: dynamic bodies, and fixed and driven walls.
#include "core/memory.h"
#include "geometry/shape.h"
#include "scene/read/read.h"

static tumble_status read_shapes(tumble_scene *scene, node *entry, scene_body *body) {
    enum { MOST_SHAPES = 1000 };
    bool is_mixed = node_find(entry, "mixed_shapes"), is_list = is_mixed || node_find(entry, "shapes");
    node *value;
    tumble_shape_def *shapes;
    TRY(take_at_most_one(entry, "shape", "shapes"));
    TRY(take_at_most_one(entry, node_find(entry, "shape") ? "shape" : "shapes", "mixed_shapes"));
    if (!is_list && !node_find(entry, "shape") && node_find(entry, "mass") && node_find(entry, "inertia")) {
        body->def.shape_count = 0;
        return TUMBLE_OK;
    }
    TRY(is_list ? take_list(entry, is_mixed ? "mixed_shapes" : "shapes", REQUIRED, 1, MOST_SHAPES, &value)
                : take_value(entry, "shape", REQUIRED, &value));
    REQUIRE_AT(value, !is_mixed || node_find(entry, "repeat"), "needs `repeat`, whose copies take these in turn");
    size_t count = is_list ? value->count : 1;
    *(is_mixed ? &body->variant_count : &body->def.shape_count) = count;
    TRY(DOCUMENT_ALLOCATE(&scene->document, shapes, count));
    body->def.shapes = shapes;
    if (!is_list)
        return scene_read_body_shape(scene, value, shapes);
    EACH_CHILD (shape, value)
        TRY(scene_read_body_shape(scene, shape, shapes++));
    return TUMBLE_OK;
}

// A shape that has no mass of its own makes a wall.
static const char *default_motion(const node *entry, const scene_body *body) {
    if (node_find(entry, "path"))
        return "driven";
    for (size_t i = 0; i < body->def.shape_count * body->variant_count; i++) {
        const tumble_shape_def *def = &body->def.shapes[i];
        if (def->kind == TUMBLE_SHAPE_PLANE || def->kind == TUMBLE_SHAPE_HEIGHTFIELD || def->inside || def->open)
            return "fixed";
    }
    return "dynamic";
}

static tumble_status read_motion(tumble_scene *scene, node *entry, scene_body *body) {
    tumble_body_def *def = &body->def;
    int choice;
    TRY(take_choice(entry, "motion", default_motion(entry, body), "dynamic fixed driven", &choice));
    def->motion = (tumble_motion)(TUMBLE_MOTION_DYNAMIC + choice);
    if (def->motion == TUMBLE_MOTION_DRIVEN && node_find(entry, "path"))
        return scene_take_motion_path(scene, entry, def);
    TRY(take_vector(entry, "position", "[0, 0, 0]", 3, def->position));
    if (!body->turns_at_random)
        TRY(scene_take_orientation(entry, def->orientation));
    if (def->motion == TUMBLE_MOTION_FIXED)
        return TUMBLE_OK;
    TRY(take_vector(entry, "velocity", "[0, 0, 0]", 3, def->velocity));
    return take_vector(entry, "spin", "[0, 0, 0]", 3, def->spin);
}

static tumble_status read_inertia(node *entry, double inertia[6]) {
    node *list;
    TRY(take_value(entry, "inertia", REQUIRED, &list));
    REQUIRE_AT(list, list->kind == NODE_LIST && (list->count == 3 || list->count == 6),
               "expected three moments, [xx, yy, zz], or the tensor, [xx, yy, zz, yz, zx, xy]");
    inertia[3] = inertia[4] = inertia[5] = 0;
    EACH_CHILD (value, list)
        TRY(value_number(value, ANY_NUMBER, inertia++));
    return TUMBLE_OK;
}

static tumble_status measure_volumes(tumble_scene *scene, scene_body *body) {
    double *volumes;
    TRY(DOCUMENT_ALLOCATE(&scene->document, volumes, body->variant_count));
    body->volumes = volumes;
    for (size_t i = 0; i < body->def.shape_count * body->variant_count && !scene->skips_assets; i++) {
        shape checked;
        mass_properties filled;
        TRY(shape_from_def(&body->def.shapes[i], &checked));
        TRY(shape_mass(&checked, &filled));
        volumes[i % body->variant_count] += filled.mass;
    }
    return TUMBLE_OK;
}

static tumble_status read_prescribed(node *entry, tumble_body_def *def) {
    static const char *const keys[] = {"vx", "vy", "vz", "wx", "wy", "wz"};
    node *map;
    TRY(take_map(entry, "prescribe", REQUIRED, "vx vy vz wx wy wz", &map));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        double given = i < 3 ? def->velocity[i] : def->spin[i - 3];
        TRY(take_number_if_given(map, keys[i], ANY_NUMBER, def->prescribed + i));
        REQUIRE_AT(node_find(map, keys[i]), isnan(def->prescribed[i]) || given == 0 || given == def->prescribed[i],
                   "is %g, but the body's %s gives it %g", def->prescribed[i], i < 3 ? "velocity" : "spin", given);
    }
    return TUMBLE_OK;
}

static tumble_status read_dynamics(tumble_scene *scene, node *entry, scene_body *body) {
    tumble_body_def *def = &body->def;
    TRY_AT(entry, measure_volumes(scene, body));
    TRY(take_number_if_given(entry, "mass", POSITIVE, &def->mass));
    REQUIRE_AT(entry, !isnan(def->mass) || !isnan(body->material->density),
               "a dynamic body needs a `mass`, or a `material` with a `density`; a wall has `motion: fixed`");
    if (node_find(entry, "inertia"))
        TRY(read_inertia(entry, def->inertia));
    if (node_find(entry, "centre_of_mass"))
        TRY(take_vector(entry, "centre_of_mass", REQUIRED, 3, def->centre_of_mass));
    if (node_find(entry, "prescribe"))
        TRY(read_prescribed(entry, def));
    TRY(take_vector(entry, "force", "[0, 0, 0]", 3, def->force));
    return take_vector(entry, "torque", "[0, 0, 0]", 3, def->torque);
}

// A wall attracts if it has a `mass`, or with `attracts` by its material's density.
static tumble_status read_attraction(const tumble_scene *scene, node *entry, scene_body *body) {
    const node *key = node_find(entry, node_find(entry, "mass") ? "mass" : "attracts");
    if (!key)
        return TUMBLE_OK;
    REQUIRE_AT(key, scene->mutual, "has no effect on a wall without gravity.mutual");
    bool attracts;
    TRY(take_flag(entry, "attracts", "true", &attracts));
    body->def.attracts = attracts;
    if (!attracts)
        return TUMBLE_OK;
    TRY(take_number_if_given(entry, "mass", POSITIVE, &body->def.mass));
    REQUIRE_AT(key, !isnan(body->def.mass) || !isnan(body->material->density),
               "needs a `mass`, or a `material` with a `density`");
    return TUMBLE_OK;
}

static tumble_status read_active(node *entry, tumble_body_def *def) {
    if (!node_find(entry, "active"))
        return TUMBLE_OK;
    TRY(scene_take_range(entry, "active", def->active));
    REQUIRE_AT(node_find(entry, "active"), def->active[0] >= 0 && def->active[1] > def->active[0],
               "expected [FROM, TO] with FROM at least 0 and TO after it; .inf is for ever");
    return TUMBLE_OK;
}

static tumble_status read_scatter(node *entry, node *repeat, scene_body *body) {
    if (node_find(repeat, "jitter"))
        TRY(take_vector(repeat, "jitter", REQUIRED, 3, body->jitter));
    if (node_find(repeat, "random_orientations"))
        TRY(take_flag(repeat, "random_orientations", REQUIRED, &body->turns_at_random));
    const node *orientation = node_find(entry, "orientation");
    REQUIRE_AT(orientation, !orientation || !body->turns_at_random, "has no effect with random_orientations");
    REQUIRE_AT(repeat, !node_find(entry, "path") || !(body->turns_at_random || node_find(repeat, "jitter")),
               "copies that follow a path take no jitter or random_orientations");
    return TUMBLE_OK;
}

static tumble_status read_repeat(node *entry, scene_body *body) {
    node *repeat, *counts;
    uint64_t *count = body->repeats;
    TRY(take_map(entry, "repeat", REQUIRED, "count spacing jitter random_orientations", &repeat));
    TRY(take_list(repeat, "count", REQUIRED, 3, 3, &counts));
    EACH_CHILD (axis, counts) {
        TRY(value_count(axis, 1, SCENE_MAX_COPIES, count));
        body->copies.count *= *count++;
        REQUIRE_AT(counts, body->copies.count <= SCENE_MAX_COPIES, "makes more than the limit of %d bodies",
                   SCENE_MAX_COPIES);
    }
    TRY(take_vector(repeat, "spacing", REQUIRED, 3, body->spacing));
    for (int axis = 0; axis < 3; axis++)
        REQUIRE_AT(node_find(repeat, "spacing"), body->repeats[axis] == 1 || body->spacing[axis] != 0,
                   "is 0 along %c, so the copies would coincide", 'x' + axis);
    return read_scatter(entry, repeat, body);
}

static const char *describe_motion(const node *entry, tumble_motion motion) {
    if (motion == TUMBLE_MOTION_DYNAMIC)
        return "a dynamic body";
    if (motion == TUMBLE_MOTION_FIXED)
        return "a fixed body; give it `motion: driven` or `motion: dynamic`";
    return node_find(entry, "path") ? "a body that follows a path" : "a driven body";
}

static tumble_status read_body(tumble_scene *scene, node *entry) {
    scene_body body = {entry, tumble_default_body(), .copies.count = 1, .repeats = {1, 1, 1}, .variant_count = 1};
    tumble_body_def *def = &body.def;
    TRY(keys_expect(entry, "name shape shapes mixed_shapes material motion position orientation velocity spin mass "
                           "inertia centre_of_mass force torque path surface_velocity active repeat layers meets "
                           "collision_group prescribe attracts"));
    TRY(scene_take_any_name(entry, &def->name));
    REQUIRE_AT(entry, !scene_find_group(scene, def->name), "the name '%s' is a group's too", def->name);
    TRY(read_shapes(scene, entry, &body));
    TRY(scene_take_material(scene, entry, &body.material));
    def->material = node_find(entry, "material") ? body.material->name : NULL;
    if (node_find(entry, "repeat"))
        TRY(read_repeat(entry, &body));
    TRY(read_motion(scene, entry, &body));
    TRY(take_vector(entry, "surface_velocity", "[0, 0, 0]", 3, def->surface_velocity));
    TRY(def->motion == TUMBLE_MOTION_DYNAMIC ? read_dynamics(scene, entry, &body) : read_active(entry, def));
    if (def->motion != TUMBLE_MOTION_DYNAMIC)
        TRY(read_attraction(scene, entry, &body));
    TRY(scene_take_filter(entry, &def->layers, &def->meets, &def->collision_group));
    TRY(scene_append_body(scene, &body));
    REQUIRE_AT(entry, !scene_has_grains(scene) || scene->body_copies * scene->worlds <= SCENE_MAX_WALLS,
               "%zu bodies are more than the limit of %d among grains", scene->body_copies * scene->worlds,
               SCENE_MAX_WALLS);
    return keys_require_used(entry, describe_motion(entry, def->motion));
}

tumble_status scene_read_bodies(tumble_scene *scene) {
    return scene_read_entries(scene, "bodies", SCENE_MAX_COPIES, read_body);
}
