// The keys of a `wheel` probe.
#include "scene/read/read.h"

static bool is_round(const tumble_shape_def *shape) {
    return shape->kind == TUMBLE_SHAPE_CYLINDER || shape->kind == TUMBLE_SHAPE_SPHERE;
}

// A wheel whose first shape is a cylinder has its radius and axis, and one whose first is a sphere its radius.
static tumble_status read_rim(node *entry, const tumble_body_def *body, wheel_probe *wheel) {
    const tumble_shape_def *shape = body->shape_count && is_round(body->shapes) ? body->shapes : NULL;
    wheel->radius = shape ? shape->radius : 0;
    if (shape)
        wheel->hub = vec3_load(shape->position);
    if (shape && shape->kind == TUMBLE_SHAPE_CYLINDER)
        wheel->axis = quaternion_turn(quaternion_normalised(quaternion_load(shape->orientation)), vec3_of(0, 0, 1));
    TRY(take_number_if_given(entry, "radius", POSITIVE, &wheel->radius));
    if (node_find(entry, "axis")) {
        double axis[3];
        TRY(take_vector(entry, "axis", REQUIRED, 3, axis));
        wheel->axis = vec3_load(axis);
        REQUIRE_AT(node_find(entry, "axis"), isnormal(vec3_length(wheel->axis)), "must not be zero");
        wheel->axis = vec3_scale(wheel->axis, 1 / vec3_length(wheel->axis));
    }
    return TUMBLE_OK;
}

tumble_status scene_read_wheel_probe(tumble_scene *scene, node *entry, wheel_probe *wheel) {
    const char *name;
    TRY(take_text(entry, "body", &name));
    const node *key = node_find(entry, "body");
    copy_range copies = scene_find_bodies(scene, name).copies;
    REQUIRE_AT(key, copies.count || scene->skips_assets, "no body or link is named '%s'", name);
    REQUIRE_AT(key, copies.count <= 1, "'%s' has %zu copies; name one, such as '%s[0]'", name, copies.count, name);
    tumble_body_def body = {0};
    if (copies.count) {
        const scene_body *owner = scene_body_of(scene, copies.first);
        REQUIRE_AT(key, owner->def.motion != TUMBLE_MOTION_FIXED, "'%s' is fixed", name);
        body = scene_copy_of_body(scene, owner, copies.first - owner->copies.first);
    }
    *wheel = (wheel_probe){copies.first, .surface = NAN};
    TRY(read_rim(entry, &body, wheel));
    REQUIRE_AT(entry, (wheel->radius > 0 && vec3_reach(wheel->axis) > 0) || !copies.count,
               "the key '%s' is missing, and the body's first shape is no cylinder to take it from",
               wheel->radius > 0 ? "axis" : "radius");
    TRY(take_number_if_given(entry, "surface", ANY_NUMBER, &wheel->surface));
    return keys_require_used(entry, "a wheel probe");
}
