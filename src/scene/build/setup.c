// What every world made from a scene needs: its own, and the scratch ones that settle fills and find the step.
#include "scene/build/build.h"

tumble_world_def scene_world_def(const tumble_scene *scene, tumble_device_def device) {
    tumble_world_def def = tumble_default_world();
    def.device = device;
    def.precision = scene->precision;
    def.time_step = scene->time_step;
    memcpy(def.gravity.uniform, scene->forces.uniform, sizeof def.gravity.uniform);
    def.gravity.mutual = scene->mutual;
    def.gravity.G = scene->forces.G;
    def.gravity.softening = scene->forces.softening;
    def.gravity.kernel = scene->kernel;
    def.gravity.method = scene->method;
    def.gravity.tolerance = scene->tolerance;
    def.gravity.every = scene->gravity_every;
    return def;
}

tumble_status scene_add_fields(const tumble_scene *scene, tumble_world *world) {
    const node *field = node_find(node_find(scene->root, "gravity"), "fields")->first;
    for (size_t i = 0; i < scene->field_count; i++, field = field->next)
        TRY_AT(field, tumble_add_field(world, &scene->forces.fields[i], NULL));
    return TUMBLE_OK;
}

tumble_status scene_add_materials(const tumble_scene *scene, tumble_world *world) {
    if (scene_has_grains(scene))
        TRY_AT(node_find(scene->root, "contact"), tumble_set_contact(world, &scene->contact));
    for (size_t i = 0; i < scene->material_count; i++)
        TRY_AT(scene->materials[i].entry, tumble_set_material(world, &scene->materials[i].def));
    for (size_t i = 0; i < scene->pair_count; i++)
        TRY_AT(scene->pairs[i].entry, tumble_set_pair(world, &scene->pairs[i].def));
    EACH_GROUP (group, scene) {
        const tumble_fill_def *fill = &group->grains.fill;
        int32_t clump;
        if (fill->clump_spheres)
            TRY_AT(group->entry, tumble_add_clump(world, fill->clump_spheres, fill->clump_sphere_count, &clump));
    }
    return TUMBLE_OK;
}

tumble_status scene_make_scratch_world(const tumble_scene *scene, tumble_world **world) {
    tumble_world_def def = tumble_default_world();
    def.device.backend = TUMBLE_BACKEND_CPU;
    def.device.threads = 1;
    def.precision = scene->has_dynamics ? scene->precision : def.precision;
    TRY(tumble_world_create(&def, world));
    return scene_add_materials(scene, *world);
}

int64_t world_group_named(const tumble_world *world, const char *name) {
    for (uint32_t group = 0; group < tumble_group_count(world); group++)
        if (strcmp(tumble_group_name(world, group), name) == 0)
            return group;
    return -1;
}

tumble_status scene_apply_damping(const tumble_scene *scene, tumble_world *world, double step) {
    scene_forces forces;
    scene_forces_at(scene, step, &forces);
    const char *present[SCENE_MAX_GROUPS];
    tumble_damping_def damping = scene->damping;
    damping.groups = present;
    damping.group_count = 0;
    for (size_t i = 0; i < scene->damping.group_count; i++)
        if (world_group_named(world, scene->damping.groups[i]) >= 0)
            present[damping.group_count++] = scene->damping.groups[i];
    if (scene->damping.group_count && !damping.group_count)
        return TUMBLE_OK;
    damping.linear = forces.damping;
    damping.angular = forces.angular_damping;
    return tumble_set_damping(world, TUMBLE_ALL_WORLDS, &damping);
}

tumble_status scene_add_grains(tumble_world *world, const scene_group *group, const group_chunk *chunk,
                               tumble_id *first_id) {
    const grain_kind *kind = &group->grains;
    tumble_grains_def def = tumble_default_grains();
    def.count = chunk->points.count;
    def.positions = chunk->points.positions;
    def.velocities = chunk->points.velocities;
    def.masses = chunk->points.masses;
    def.types = chunk->points.types;
    def.source_ids = chunk->points.source_ids;
    def.radii = chunk->radii;
    def.spins = chunk->spins;
    def.orientations = kind->clump == TUMBLE_NO_CLUMP ? NULL : chunk->orientations;
    def.group = group->name;
    def.world_index = chunk->points.world_index;
    def.material = node_find(group->entry, "material") ? kind->material->name : NULL;
    def.clump = kind->clump;
    def.fixed = kind->fixed;
    tumble_id first;
    uint64_t before = part_own_count(world);
    TRY(tumble_add_grains(world, &def, &first));
    if (first_id)
        *first_id = first;
    if (!chunk->points.softenings || (group->softening < 0 && !group->softening_from_file))
        return TUMBLE_OK;
    // The domain may have removed some, but only of a pour, whose softenings are all alike.
    return tumble_set_softenings(world, tumble_range(before, part_own_count(world) - before), chunk->points.softenings);
}

// Adding none gives the world the group, and the columns and material that it needs.
tumble_status scene_pass_over(tumble_world *world, const scene_group *group, uint64_t count) {
    group_chunk none = {.points = tumble_default_particles()};
    none.points.group = group->name;
    none.points.masses = &(double){0};
    if (!count)
        return TUMBLE_OK;
    TRY(group->is_grains ? scene_add_grains(world, group, &none, NULL)
                         : tumble_add_particles(world, &none.points, NULL));
    return part_pass_over(world, count, scene_load_with((scene_load){0}, group, count).spheres);
}
