// Putting a group's grains in its region, for fills and pours alike.
#include "core/memory.h"
#include "core/random.h"
#include "scene/build/grains.h"

tumble_status scene_place_grains(const tumble_scene *scene, const grain_census *census, tumble_world *walls,
                                 uint32_t world_index, tumble_fill_def def, tumble_filling *filling) {
    grain_census own = scene_census_of_world(census, world_index);
    tumble_shape_def *shapes = NULL;
    double *reaches;
    TRY(ALLOCATE(reaches, own.count, "a list of the grains"));
    for (size_t i = 0; i < own.count; i++)
        reaches[i] = scene_grain_reach(own.groups[i], own.radii[i]);
    tumble_status status = scene_list_body_shapes(scene, walls, world_index, walls ? WALLS | DYNAMIC_BODIES : WALLS,
                                                  &shapes, &def.wall_count);
    if (!status) {
        def.obstacle_positions = (const double *)own.positions;
        def.obstacle_radii = reaches;
        def.obstacle_count = own.count;
        def.walls = shapes;
        status = tumble_fill(&def, filling);
    }
    free(shapes), free(reaches);
    return status;
}

static vec3 velocity_of(const tumble_scene *scene, const scene_group *group, tumble_id id, vec3 position) {
    // Another seed than that of the sizes, so that speed does not follow size.
    random_stream random = random_start(~scene->seed, id);
    double normals[3];
    for (int axis = 0; axis < 3; axis++)
        normals[axis] = random_normal(&random);
    vec3 velocity = vec3_add(vec3_load(group->velocity), scene_flow_at(scene, position));
    if (group->source == SOURCE_POUR)
        velocity =
            vec3_add(velocity, vec3_cross(vec3_load(group->spin), vec3_sub(position, vec3_load(group->position))));
    return vec3_add_scaled(velocity, vec3_load(normals), group->region.velocity_dispersion * group->velocity_unit);
}

tumble_status scene_add_placed(const tumble_scene *scene, const scene_group *group, const tumble_filling *filling,
                               tumble_id first_id, tumble_world *world, uint32_t world_index) {
    size_t count = filling->count;
    double *velocities;
    TRY(ALLOCATE(velocities, 8 * count, "new grains"));
    double *spins = velocities + 3 * count, *masses = spins + 3 * count, *softenings = masses + count;
    for (size_t i = 0; i < count; i++) {
        vec3_store(velocities + 3 * i, velocity_of(scene, group, first_id + i, vec3_load(filling->positions + 3 * i)));
        if (group->source == SOURCE_POUR)
            vec3_store(spins + 3 * i, vec3_load(group->spin));
        masses[i] = scene_grain_mass(group, filling->radii[i]);
        softenings[i] = group->softening;
    }
    group_chunk chunk = {{.count = count,
                          .positions = filling->positions,
                          .velocities = velocities,
                          .masses = masses,
                          .softenings = softenings,
                          .world_index = (int32_t)world_index},
                         filling->radii,
                         spins,
                         filling->orientations};
    tumble_status status = scene_add_grains(world, group, &chunk, NULL);
    free(velocities);
    return status;
}

static void warn_if_loose(const tumble_scene *scene, const scene_group *group, const tumble_filling *filling) {
    if (group->grains.fill.packing == TUMBLE_PACKING_DENSE && filling->solid_fraction < 0.55)
        scene_notify(scene, TUMBLE_WARNING, node_find(group->entry, "fill"),
                     "its solid fraction is %g, under the 0.55 of a dense packing; %s",
                     floor(1000 * filling->solid_fraction) / 1000,
                     filling->orientations ? "long clumps pack loosely, as does a bed only a few grains wide or deep"
                                           : "a bed only a few grains wide or deep packs loosely");
}

tumble_status scene_fill(const tumble_scene *scene, const scene_group *group, const tumble_device_def *device,
                         tumble_world *world) {
    tumble_fill_def def = group->grains.fill;
    tumble_filling filling = tumble_default_filling();
    def.first_id = tumble_count(world);
    grain_census census = {0};
    tumble_status status = scene_take_census(scene, world, &census);
    if (!status)
        status = scene_place_grains(scene, &census, NULL, 0, def, &filling);
    scene_free_census(&census);
    TRY(status);
    warn_if_loose(scene, group, &filling);
    status = scene_leave_out_of_bodies(scene, group, &filling);
    if (!status && group->region.settle && !scene->skips_settling)
        status = scene_settle(scene, group, device, world, &filling);
    if (!status)
        status = scene_add_placed(scene, group, &filling, def.first_id, world, 0);
    tumble_filling_free(&filling);
    return status;
}
