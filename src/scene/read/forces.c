// The `gravity` and `damping` sections.
#include "scene/read/read.h"

// The direct method meets any tolerance. It may have one, so that --set can switch a scene's method.
static tumble_status read_tolerance(tumble_scene *scene, node *mutual) {
    scene->tolerance = TUMBLE_DEFAULT_TOLERANCE;
    TRY(take_number_or_keep(mutual, "tolerance", POSITIVE, &scene->tolerance));
    REQUIRE_AT(node_find(mutual, "tolerance"),
               scene->tolerance >= TUMBLE_LEAST_TOLERANCE && scene->tolerance <= TUMBLE_MOST_TOLERANCE,
               "must be from %g to %g, not %g; for exact forces use method: direct", TUMBLE_LEAST_TOLERANCE,
               TUMBLE_MOST_TOLERANCE, scene->tolerance);
    return TUMBLE_OK;
}

static tumble_status read_mutual(tumble_scene *scene, node *gravity) {
    node *mutual;
    int kernel, method;
    TRY(take_map(gravity, "mutual", REQUIRED, "G softening kernel method tolerance every", &mutual));
    TRY(take_number_or_keep(mutual, "G", NOT_NEGATIVE, &scene->forces.G));
    TRY(scene_take_softening(mutual, "0", &scene->forces.softening, &scene->softening_from_files));
    TRY(take_choice(mutual, "kernel", "plummer", "plummer spline", &kernel));
    TRY(take_choice(mutual, "method", "auto", "auto direct fmm", &method));
    TRY(read_tolerance(scene, mutual));
    TRY(take_count(mutual, "every", "1", 1, TUMBLE_MAX_GRAVITY_EVERY, &scene->gravity_every));
    scene->mutual = true;
    scene->kernel = (tumble_softening_kernel)kernel;
    scene->method = (tumble_gravity_method)method;
    return TUMBLE_OK;
}

static tumble_status read_field(node *entry, double G, tumble_field_def *field) {
    const char *name;
    int model;
    TRY(keys_expect(entry, "name model G mass scale_radius scale_height position"));
    if (node_find(entry, "name"))
        TRY(scene_take_name(entry, &name));
    TRY(take_choice(entry, "model", REQUIRED, "point_mass plummer hernquist nfw miyamoto_nagai", &model));
    *field = tumble_default_field();
    field->model = (tumble_field_model)model;
    field->G = G;
    TRY(take_number_or_keep(entry, "G", NOT_NEGATIVE, &field->G));
    TRY(take_number(entry, "mass", REQUIRED, NOT_NEGATIVE, &field->mass));
    bool flattened = field->model == TUMBLE_FIELD_MIYAMOTO_NAGAI;
    if (field->model != TUMBLE_FIELD_POINT_MASS)
        TRY(take_number(entry, "scale_radius", REQUIRED, flattened ? NOT_NEGATIVE : POSITIVE, &field->scale_radius));
    if (flattened)
        TRY(take_number(entry, "scale_height", REQUIRED, POSITIVE, &field->scale_height));
    TRY(take_vector(entry, "position", "[0, 0, 0]", 3, field->position));
    return keys_require_used(entry, "this model");
}

tumble_status scene_read_gravity(tumble_scene *scene) {
    node *gravity, *fields;
    scene->forces.G = TUMBLE_G_SI;
    TRY(take_map(scene->root, "gravity", "{}", "uniform mutual fields", &gravity));
    TRY(take_vector(gravity, "uniform", "[0, 0, 0]", 3, scene->forces.uniform));
    if (node_find(gravity, "mutual"))
        TRY(read_mutual(scene, gravity));
    TRY(take_list(gravity, "fields", "[]", 0, SCENE_MAX_FIELDS, &fields));
    EACH_CHILD (entry, fields)
        TRY(read_field(entry, scene->forces.G, &scene->forces.fields[scene->field_count++]));
    return TUMBLE_OK;
}

static tumble_status read_damped_groups(tumble_scene *scene, node *damping) {
    node *list;
    const char **names;
    TRY(take_list(damping, "groups", REQUIRED, 1, SCENE_MAX_GROUPS, &list));
    TRY(DOCUMENT_ALLOCATE(&scene->document, names, list->count));
    scene->damping.groups = names;
    EACH_CHILD (entry, list) {
        const char **name = &names[scene->damping.group_count++];
        TRY(value_text(entry, name));
        REQUIRE_AT(entry, scene_find_group(scene, *name), "no group is named '%s'", *name);
    }
    return TUMBLE_OK;
}

tumble_status scene_read_damping(tumble_scene *scene) {
    node *damping;
    scene->damping = tumble_default_damping();
    TRY(take_map(scene->root, "damping", "{}", "linear angular internal groups", &damping));
    TRY(take_number(damping, "linear", "0", NOT_NEGATIVE, &scene->forces.damping));
    TRY(scene_require_solids(scene, node_find(damping, "angular")));
    if (scene_has_contacts(scene))
        TRY(take_number(damping, "angular", "0", NOT_NEGATIVE, &scene->forces.angular_damping));
    TRY(take_flag(damping, "internal", "false", &scene->damping.internal));
    REQUIRE_AT(node_find(damping, "internal"), !scene->damping.internal || scene->group_count,
               "acts on groups alone, so it would leave the bodies undamped");
    return node_find(damping, "groups") ? read_damped_groups(scene, damping) : TUMBLE_OK;
}
