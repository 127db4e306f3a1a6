#include "geometry/shape.h"

#include "core/memory.h"
#include "core/sized.h"

static const char *const kind_names[] = {"sphere", "box",  "capsule",     "cylinder",    "cone",
                                         "plane",  "mesh", "convex hull", "height field"};

const char *solid_name(solid form) {
    return kind_names[form.kind + form.mesh_use];
}

static tumble_status check_size(const tumble_shape_def *def, const char *name, double value) {
    REQUIRE(value > 0 && isfinite(value), "a %s's %s must be positive and finite, not %g", kind_names[def->kind], name,
            value);
    return TUMBLE_OK;
}

static tumble_status size_round(const tumble_shape_def *def, shape *made) {
    double top_radius = def->kind == TUMBLE_SHAPE_CONE ? def->top_radius : def->radius;
    if (def->kind == TUMBLE_SHAPE_CONE)
        REQUIRE(def->radius >= 0 && top_radius >= 0 && def->radius + top_radius > 0 &&
                    isfinite(def->radius + top_radius),
                "a cone's radius and top_radius must be finite, not negative and not both zero; they are %g and %g",
                def->radius, top_radius);
    else
        TRY(check_size(def, "radius", def->radius));
    if (def->kind != TUMBLE_SHAPE_SPHERE)
        TRY(check_size(def, "length", def->length));
    double half_length = def->kind == TUMBLE_SHAPE_SPHERE ? 0 : def->length / 2, widest = fmax(def->radius, top_radius);
    bool has_caps = def->kind == TUMBLE_SHAPE_SPHERE || def->kind == TUMBLE_SHAPE_CAPSULE;
    made->solid.size = vec3_of(def->radius, top_radius, half_length);
    made->high = vec3_of(widest, widest, half_length + (has_caps ? widest : 0));
    return TUMBLE_OK;
}

static tumble_status size_box(const tumble_shape_def *def, shape *made) {
    for (int axis = 0; axis < 3; axis++)
        TRY(check_size(def, "sides", def->sides[axis]));
    made->solid.size = made->high = vec3_scale(vec3_load(def->sides), 0.5);
    return TUMBLE_OK;
}

static tumble_status size_plane(const tumble_shape_def *def, shape *made) {
    double length = vec3_length(vec3_load(def->normal));
    REQUIRE(length > 0 && isfinite(length), "a plane's normal must be finite and not zero");
    made->solid.size = vec3_scale(vec3_load(def->normal), 1 / length);
    made->high = vec3_of(INFINITY, INFINITY, INFINITY);
    return TUMBLE_OK;
}

static tumble_status size_mesh(const tumble_shape_def *def, shape *made) {
    REQUIRE(def->mesh, "a %s shape's mesh is NULL", kind_names[def->kind]);
    made->solid.kind = SOLID_MESH;
    made->solid.mesh_use = def->kind - TUMBLE_SHAPE_MESH;
    made->mesh = def->mesh;
    if (def->kind == TUMBLE_SHAPE_CONVEX)
        TRY(mesh_kept_hull(def->mesh, &made->mesh));
    made->low = made->mesh->nodes[0].low;
    made->high = made->mesh->nodes[0].high;
    return TUMBLE_OK;
}

static tumble_status set_size(const tumble_shape_def *def, shape *made) {
    if (def->kind >= TUMBLE_SHAPE_MESH)
        return size_mesh(def, made);
    TRY((def->kind == TUMBLE_SHAPE_BOX     ? size_box
         : def->kind == TUMBLE_SHAPE_PLANE ? size_plane
                                           : size_round)(def, made));
    made->low = vec3_scale(made->high, -1);
    return TUMBLE_OK;
}

static tumble_status check_sidedness(const tumble_shape_def *def) {
    REQUIRE(!def->open || def->kind == TUMBLE_SHAPE_CYLINDER || def->kind == TUMBLE_SHAPE_CONE,
            "a %s cannot be `open`: only a cylinder or a cone has ends to leave off", kind_names[def->kind]);
    REQUIRE(!def->inside || def->kind != TUMBLE_SHAPE_PLANE, "a plane has no `inside`: reverse its normal instead");
    REQUIRE(!def->inside || def->kind != TUMBLE_SHAPE_HEIGHTFIELD,
            "a height field has no `inside`: turn it over instead");
    REQUIRE(!def->inside || !def->open, "an `open` %s is touched from either side, so it takes no `inside`",
            kind_names[def->kind]);
    return TUMBLE_OK;
}

tumble_status shape_from_def(const tumble_shape_def *def, shape *made) {
    tumble_shape_def ours = tumble_default_shape(TUMBLE_SHAPE_SPHERE);
    TRY(sized_read(&ours, def, "tumble_shape_def"));
    REQUIRE((size_t)ours.kind < COUNT_OF(kind_names), "%d is not a kind of shape", (int)ours.kind);
    TRY(check_sidedness(&ours));
    quaternion orientation = quaternion_load(ours.orientation);
    double length = quaternion_length(orientation);
    REQUIRE(length > 0 && isfinite(length), "a shape's orientation must be a finite quaternion that is not zero");
    REQUIRE(vec3_is_finite(vec3_load(ours.position)), "a shape's position must be finite");
    *made = (shape){.solid = {.kind = ours.kind, .is_inside = ours.inside, .is_open = ours.open},
                    .position = vec3_load(ours.position),
                    .orientation = quaternion_normalised(orientation)};
    return set_size(&ours, made);
}
