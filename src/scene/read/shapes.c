// Shapes: of bodies, and of regions to fill, pour into or probe.
#include "core/memory.h"
#include "geometry/shape.h"
#include "scene/read/read.h"

// In the order of tumble_shape_kind.
#define KINDS "sphere box capsule cylinder cone plane mesh convex heightfield"

static tumble_status read_round(node *map, const char *kind, tumble_shape_def *def) {
    node *sizes;
    bool is_cone = def->kind == TUMBLE_SHAPE_CONE;
    TRY(take_map(map, kind, REQUIRED, is_cone ? "radius length top_radius" : "radius length", &sizes));
    TRY(take_number(sizes, "radius", REQUIRED, is_cone ? NOT_NEGATIVE : POSITIVE, &def->radius));
    TRY(take_number(sizes, "length", REQUIRED, POSITIVE, &def->length));
    return is_cone ? take_number(sizes, "top_radius", "0", NOT_NEGATIVE, &def->top_radius) : TUMBLE_OK;
}

static tumble_status read_kind(tumble_scene *scene, node *map, double scale, tumble_shape_def *def) {
    const node *named = NULL;
    int count = 0;
    EACH_CHILD (child, map)
        if (words_find(KINDS, child->key) >= 0) {
            named = child;
            count++;
        }
    REQUIRE_AT(map, count == 1, "a shape needs exactly one of %s", words_with_commas(KINDS).text);
    *def = tumble_default_shape((tumble_shape_kind)words_find(KINDS, named->key));
    switch (def->kind) {
    case TUMBLE_SHAPE_SPHERE:
        return take_number(map, "sphere", REQUIRED, POSITIVE, &def->radius);
    case TUMBLE_SHAPE_BOX:
        return take_vector(map, "box", REQUIRED, 3, def->sides);
    case TUMBLE_SHAPE_PLANE:
        return take_vector(map, "plane", REQUIRED, 3, def->normal);
    case TUMBLE_SHAPE_MESH:
    case TUMBLE_SHAPE_CONVEX:
        return scene_take_mesh(scene, map, named->key, scale, &def->mesh);
    case TUMBLE_SHAPE_HEIGHTFIELD:
        return scene_take_heightfield(scene, map, &def->mesh);
    default:
        return read_round(map, named->key, def);
    }
}

static tumble_status check(const tumble_scene *scene, const node *map, const tumble_shape_def *def) {
    shape checked;
    if (!scene->skips_assets)
        TRY_AT(map, shape_from_def(def, &checked));
    return TUMBLE_OK;
}

tumble_status scene_read_body_shape(tumble_scene *scene, node *map, tumble_shape_def *def) {
    TRY(keys_expect(map, KINDS " inside open position orientation"));
    TRY(read_kind(scene, map, 1, def));
    TRY(take_flag(map, "inside", "false", &def->inside));
    if (node_find(map, "open"))
        TRY(take_flag(map, "open", REQUIRED, &def->open));
    TRY(take_vector(map, "position", "[0, 0, 0]", 3, def->position));
    TRY(scene_take_orientation(map, def->orientation));
    return check(scene, map, def);
}

tumble_status scene_take_region_shape(tumble_scene *scene, node *owner, double scale, tumble_shape_def *def) {
    node *map;
    TRY(take_map(owner, "shape", REQUIRED, KINDS " inside open", &map));
    REQUIRE_AT(map, !node_find(map, "heightfield"), "a height field encloses nothing; use a closed mesh");
    TRY(read_kind(scene, map, scale, def));
    TRY(keys_require_used(map, "a region, which is all that lies within its shape"));
    REQUIRE_AT(map, def->kind != TUMBLE_SHAPE_PLANE, "a plane encloses nothing; use a box");
    double *const lengths[] = {&def->radius, &def->top_radius, &def->length,
                               def->sides,   def->sides + 1,   def->sides + 2};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        *lengths[i] *= scale;
    if (def->mesh && def->kind == TUMBLE_SHAPE_MESH)
        REQUIRE_AT(map, def->mesh->info.closed,
                   "the mesh %s is open, so it encloses nothing: %llu of its edges lie on a hole or a rim",
                   node_find(node_find(map, "mesh"), "file")->text, (unsigned long long)def->mesh->info.open_edges);
    return check(scene, map, def);
}
