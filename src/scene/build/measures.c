// The sizes and masses of a group's grains, and the volumes of regions.
#include "geometry/shape.h"
#include "scene/build/grains.h"

tumble_status scene_draw_radii(const tumble_scene *scene, const scene_group *group, tumble_id first_id, size_t count,
                               double *radii) {
    if (group->grains.largest == 0)
        return TUMBLE_OK;
    tumble_fill_def def = group->grains.fill;
    def.seed = scene->seed;
    def.first_id = first_id;
    sizes spread;
    TRY(sizes_from_def(&def, 0, &spread));
    for (size_t i = 0; i < count; i++)
        radii[i] = radii[i] > 0 ? radii[i] : sizes_radius(&spread, i);
    return TUMBLE_OK;
}

tumble_status scene_require_density(const scene_group *group) {
    const tumble_material_def *material = group->grains.material;
    REQUIRE(!isnan(material->density) || node_find(group->entry, "material"),
            "its grains have no mass; give it a `material` that has a 'density'");
    REQUIRE(!isnan(material->density), "its grains have no mass: the key 'density' is missing from materials.%s",
            material->name);
    return TUMBLE_OK;
}

double scene_grain_mass(const scene_group *group, double radius) {
    return group->mass_unit * group->grains.material->density * sphere_volume(radius);
}

double scene_grain_reach(const scene_group *group, double radius) {
    if (!group || group->grains.clump == TUMBLE_NO_CLUMP)
        return radius;
    return radius * group->grains.clump_info.bounding_radius / group->grains.clump_info.radius;
}

double scene_shape_volume(const tumble_shape_def *def) {
    double radius = def->radius, top = def->top_radius;
    shape hull;
    switch (def->kind) {
    case TUMBLE_SHAPE_SPHERE:
        return sphere_volume(radius);
    case TUMBLE_SHAPE_BOX:
        return def->sides[0] * def->sides[1] * def->sides[2];
    case TUMBLE_SHAPE_CAPSULE:
        return sphere_volume(radius) + PI * radius * radius * def->length;
    case TUMBLE_SHAPE_CYLINDER:
        return PI * radius * radius * def->length;
    case TUMBLE_SHAPE_CONE:
        return PI / 3 * (radius * radius + radius * top + top * top) * def->length;
    default:
        return def->mesh && !shape_from_def(def, &hull) ? hull.mesh->info.volume : INFINITY;
    }
}
