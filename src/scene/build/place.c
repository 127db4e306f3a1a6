// Putting a group's grains in its region, for fills and pours alike.
#include "core/compare.h"
#include "core/memory.h"
#include "core/random.h"
#include "scene/build/grains.h"
#include "scene/fill/fill.h"

static const char *const WHAT = "a list of the grains";

// What new grains keep clear of.
typedef struct surroundings {
    size_t count;
    vec3 *positions; // NULL: the census's
    double *reaches;
    tumble_shape_def *shapes;
} surroundings;

// Their order shows in the new grains' bits, so it is that of their ids.
static tumble_status collect_near(placers placers, const grain_census *census, const tumble_fill_def *def,
                                  surroundings *around, tumble_id **ids, obstacle **near) {
    TRY(ALLOCATE(*ids, census->count, WHAT));
    TRY(ALLOCATE(*near, census->count, WHAT));
    TRY(tumble_get_ids(placers.world, tumble_range(census->first, census->count), *ids));
    for (size_t i = 0; i < census->count; i++)
        (*near)[i] = (obstacle){(*ids)[i], {census->positions[i], around->reaches[i]}};
    TRY(fill_keep_near(def, *near, &around->count));
    TRY(team_collect(placers.team, placers.are_together ? EVERY_RANK : 0, (void *)near, &around->count, sizeof **near,
                     compare_u64));
    free(around->reaches);
    TRY(ALLOCATE(around->reaches, around->count, WHAT));
    TRY(ALLOCATE(around->positions, around->count, WHAT));
    for (size_t i = 0; i < around->count; i++)
        around->positions[i] = (*near)[i].ball.centre, around->reaches[i] = (*near)[i].ball.radius;
    return TUMBLE_OK;
}

static tumble_status find_obstacles(placers placers, const grain_census *census, surroundings *around,
                                    tumble_fill_def *def) {
    TRY(ALLOCATE(around->reaches, around->count = census->count, WHAT));
    for (size_t i = 0; i < census->count; i++)
        around->reaches[i] = scene_grain_reach(census->groups[i], census->radii[i]);
    tumble_id *ids = NULL;
    obstacle *near = NULL;
    tumble_status status = placers.team ? collect_near(placers, census, def, around, &ids, &near) : TUMBLE_OK;
    free(ids), free(near);
    def->obstacle_positions = (const double *)(around->positions ? around->positions : census->positions);
    def->obstacle_radii = around->reaches;
    def->obstacle_count = around->count;
    return status;
}

tumble_status scene_place_grains(const tumble_scene *scene, placers placers, const grain_census *census,
                                 tumble_world *walls, uint32_t world_index, tumble_fill_def def,
                                 tumble_filling *filling) {
    grain_census own = scene_census_of_world(census, world_index);
    surroundings around = {0};
    tumble_status status = find_obstacles(placers, &own, &around, &def);
    if (!status)
        status = scene_list_body_shapes(scene, walls, world_index, walls ? WALLS | DYNAMIC_BODIES : WALLS,
                                        &around.shapes, &def.wall_count);
    def.walls = around.shapes;
    if (!status && (placers.are_together || team_rank(placers.team) == 0))
        status = fill_make(&def, placers.are_together ? placers.team : NULL, filling);
    free(around.shapes), free(around.positions), free(around.reaches);
    return status;
}

tumble_status scene_spread_filling(team *team, const scene_group *group, tumble_filling *filling) {
    TRY(team_pass(team, 0, EVERY_RANK, &filling->volume, sizeof filling->volume));
    if (group->grains.clump != TUMBLE_NO_CLUMP)
        TRY(team_spread(team, (void *)&filling->orientations, &(size_t){filling->count}, sizeof(quaternion)));
    TRY(team_spread(team, (void *)&filling->positions, &(size_t){filling->count}, sizeof(vec3)));
    return team_spread(team, (void *)&filling->radii, &filling->count, sizeof(double));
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

static tumble_status add_stretch(const tumble_scene *scene, const scene_group *group, const tumble_filling *filling,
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

tumble_status scene_add_placed(const tumble_scene *scene, team *team, const scene_group *group,
                               const tumble_filling *filling, tumble_id first_id, tumble_world *world,
                               uint32_t world_index) {
    headcount placed;
    TRY(team_count(team, filling->count, &placed));
    TRY(scene_pass_over(world, group, placed.before));
    if (filling->count)
        TRY(add_stretch(scene, group, filling, first_id + placed.before, world, world_index));
    TRY(scene_pass_over(world, group, placed.total - placed.before - filling->count));
    return part_pool_records(team, world, true);
}

static void warn_if_loose(const tumble_scene *scene, const scene_group *group, const tumble_filling *filling) {
    if (group->grains.fill.packing == TUMBLE_PACKING_DENSE && filling->solid_fraction < 0.55)
        scene_notify(scene, TUMBLE_WARNING, node_find(group->entry, "fill"),
                     "its solid fraction is %g, under the 0.55 of a dense packing; %s",
                     floor(1000 * filling->solid_fraction) / 1000,
                     filling->orientations ? "long clumps pack loosely, as does a bed only a few grains wide or deep"
                                           : "a bed only a few grains wide or deep packs loosely");
}

// Only a lattice's grains can be placed without each other.
static tumble_status place_fill(const tumble_scene *scene, team *team, const scene_group *group, tumble_id first_id,
                                const tumble_device_def *device, tumble_world *world, tumble_filling *filling) {
    tumble_fill_def def = group->grains.fill;
    def.first_id = first_id;
    bool settles = group->region.settle && !scene->skips_settling;
    placers placers = {team, world, def.packing == TUMBLE_PACKING_LATTICE && !settles};
    grain_census census = {0};
    tumble_status status = scene_take_census(scene, world, &census);
    if (!status)
        status = scene_place_grains(scene, placers, &census, NULL, 0, def, filling);
    scene_free_census(&census);
    TRY(status);
    if (placers.are_together)
        return scene_leave_out_of_bodies(scene, team, group, filling);
    if (team_rank(team) == 0) {
        warn_if_loose(scene, group, filling);
        TRY(scene_leave_out_of_bodies(scene, NULL, group, filling));
    }
    if (settles)
        TRY(scene_settle(scene, team, group, device, world, filling));
    return scene_spread_filling(team, group, filling);
}

tumble_status scene_fill(const tumble_scene *scene, team *team, const scene_group *group, tumble_id first_id,
                         const tumble_device_def *device, tumble_world *world) {
    tumble_filling filling = tumble_default_filling();
    tumble_status status = place_fill(scene, team, group, first_id, device, world, &filling);
    if (!status)
        status = scene_add_placed(scene, team, group, &filling, first_id, world, 0);
    tumble_filling_free(&filling);
    return status;
}
