// The memory that a scene needs, and the time step that its grains do.
//
// The step is that of a scratch world with a few grains from each group: those of the extreme sizes and masses.
#include "gravity/solids.h"
#include "scene/build/build.h"

#include <inttypes.h>

scene_load scene_load_with(scene_load load, const scene_group *group, uint64_t more_members) {
    if (group->is_grains)
        load.spheres += more_members * MAX(group->grains.fill.clump_sphere_count, 1);
    else
        load.particles += more_members;
    return load;
}

static uint64_t count_shapes(const tumble_scene *scene) {
    uint64_t shapes = 0;
    EACH_BODY (body, scene)
        shapes += body->copies.count * MAX(body->def.shape_count, 1);
    return shapes;
}

static uint64_t bytes_for_held_gravity(const tumble_scene *scene, uint64_t rows) {
    uint64_t solids = scene->attracting_copies;
    return solids ? rows * sizeof(vec3) + solids_bytes(solids, rows) : 0;
}

tumble_status scene_estimate_memory(const tumble_scene *scene, const tumble_world_def *def, scene_load load,
                                    uint64_t *bytes) {
    enum { BLOCK_BYTES = 108 }; // for each particle, with room to grow
    uint64_t for_grains = 0, for_bodies = 0;
    bool has_rolling = false;
    for (size_t i = 0; i < scene->material_count; i++)
        has_rolling |= scene->materials[i].def.rolling_friction > 0 || scene->materials[i].def.twisting_friction > 0 ||
                       scene->materials[i].def.restitution_exponent != 0;
    for (size_t i = 0; i < scene->pair_count; i++)
        has_rolling |= scene->pairs[i].def.rolling_friction > 0 || scene->pairs[i].def.twisting_friction > 0 ||
                       scene->pairs[i].def.restitution_exponent != 0;
    if (load.spheres)
        TRY(tumble_estimate_grain_memory(def, load.spheres, has_rolling, &for_grains));
    if (scene->has_dynamics)
        TRY(tumble_estimate_body_memory(def, count_shapes(scene) * (uint64_t)def->worlds,
                                        scene->joint_copies * (uint64_t)def->worlds, &for_bodies));
    TRY(tumble_estimate_memory(def, load.particles, bytes));
    *bytes += for_grains + for_bodies + bytes_for_held_gravity(scene, load.particles + load.spheres) +
              (scene->blocks.levels > 1 ? BLOCK_BYTES * load.particles : 0);
    return TUMBLE_OK;
}

enum { SMALLEST, LARGEST, LIGHTEST, LIGHTEST_FOR_ITS_SIZE, EXTREMES };

typedef struct extremes {
    bool has_any;
    double radii[EXTREMES], masses[EXTREMES];
} extremes;

static double measure(int extreme, double radius, double mass) {
    const double measures[EXTREMES] = {radius, -radius, mass, mass / radius};
    return measures[extreme];
}

static void consider(extremes *found, double radius, double mass) {
    for (int i = 0; i < EXTREMES; i++)
        if (!found->has_any || measure(i, radius, mass) < measure(i, found->radii[i], found->masses[i])) {
            found->radii[i] = radius;
            found->masses[i] = mass;
        }
    found->has_any = true;
}

static tumble_status consider_chunk(void *context, const group_chunk *chunk) {
    for (size_t i = 0; i < chunk->points.count; i++)
        consider(context, chunk->radii[i], chunk->points.masses[i]);
    return TUMBLE_OK;
}

// They go in a row along x, from `*row_end` on.
static tumble_status add_extremes(const tumble_scene *scene, const scene_group *group, tumble_world *world,
                                  double *row_end) {
    extremes found = {0};
    if (group->source == SOURCE_FILL || group->source == SOURCE_POUR) {
        double least = group->grains.smallest, most = group->grains.largest;
        consider(&found, least, scene_grain_mass(group, least));
        consider(&found, most, scene_grain_mass(group, most));
    } else {
        scene_group one_tile = *group;
        one_tile.file.tiles[0] = one_tile.file.tiles[1] = one_tile.file.tiles[2] = 1;
        TRY(scene_stream_group(scene, &one_tile, 0, (particle_sink){.take = consider_chunk, .context = &found}));
    }
    double positions[EXTREMES][3] = {{0}}, reach = scene_grain_reach(group, found.radii[LARGEST]);
    for (int i = 0; i < EXTREMES; i++) {
        positions[i][0] = *row_end + 2 * reach;
        *row_end += 4 * reach;
    }
    group_chunk chunk = {{.count = EXTREMES, .positions = positions[0], .masses = found.masses}, .radii = found.radii};
    return scene_add_grains(world, group, &chunk, NULL);
}

// Of a wall, only its material matters; and of a dynamic body's copies, one of each shape.
static tumble_status add_stand_in(const tumble_scene *scene, const scene_body *body, tumble_world *world) {
    if (body->robot)
        return body == scene->bodies + body->robot->first_body ? tumble_add_robot(world, &body->robot->def, NULL)
                                                               : TUMBLE_OK;
    for (size_t copy = 0; copy < body->variant_count && body->def.motion == TUMBLE_MOTION_DYNAMIC; copy++) {
        tumble_body_def def = scene_copy_of_body(scene, body, copy);
        TRY(tumble_add_body(world, &def, NULL));
    }
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    tumble_body_def def = tumble_default_body();
    vec3_store(plane.normal, vec3_of(1, 0, 0));
    def.shapes = &plane;
    def.material = body->def.material;
    return tumble_add_body(world, &def, NULL);
}

// A material may be made stiffer, or a contact more damped, as the run goes on.
static tumble_status lower_for_events(const tumble_scene *scene, tumble_world *world, step_rule *rule, double *limit) {
    for (const scene_event *event = scene->events; event < scene->events + scene->event_count; event++) {
        if (event->kind != EVENT_MATERIAL)
            continue;
        tumble_material_def material = scene->materials[event->owner].def;
        memcpy((char *)&material + event->offset, event->to, sizeof(double));
        double then;
        TRY_AT(event->entry, tumble_set_material(world, &material));
        TRY_AT(event->entry, rule(world, &then));
        *limit = fmin(*limit, then);
    }
    return TUMBLE_OK;
}

static tumble_status find_limit(const tumble_scene *scene, tumble_world *world, step_rule *rule, double *limit) {
    double row_end = 0;
    EACH_GROUP (group, scene)
        if (group->is_grains)
            TRY_AT(group->entry, add_extremes(scene, group, world, &row_end));
    for (size_t i = 0; i < scene->body_count; i++)
        TRY_AT(scene->bodies[i].entry, add_stand_in(scene, &scene->bodies[i], world));
    TRY_AT(node_find(scene->root, "grains"), rule(world, limit));
    return lower_for_events(scene, world, rule, limit);
}

tumble_status scene_least_step(const tumble_scene *scene, step_rule *rule, double *limit) {
    tumble_world *world;
    tumble_status status = scene_make_scratch_world(scene, &world);
    if (!status)
        status = find_limit(scene, world, rule, limit);
    tumble_world_destroy(world);
    return status;
}

static tumble_status least_step_in(const tumble_scene *scene, tumble_world *world, step_rule *rule, double *limit) {
    bool may_change = false;
    EACH_GROUP (group, scene)
        may_change |= group->source == SOURCE_POUR;
    for (size_t i = 0; i < scene->event_count; i++)
        may_change |= scene->events[i].kind == EVENT_MATERIAL;
    double later = INFINITY;
    if (may_change)
        TRY(scene_least_step(scene, rule, &later));
    TRY(rule(world, limit));
    *limit = fmin(*limit, later);
    return TUMBLE_OK;
}

tumble_status scene_stable_step_in(const tumble_scene *scene, tumble_world *world, double *limit) {
    return least_step_in(scene, world, tumble_stable_time_step, limit);
}

tumble_status scene_safe_every(const tumble_scene *scene, tumble_world *world, uint64_t *every) {
    double limit = INFINITY;
    if (scene->has_dynamics && scene_has_grains(scene))
        TRY(least_step_in(scene, world, tumble_stable_body_step, &limit));
    *every = isinf(limit) ? 0 : (uint64_t)fmin(fmax(limit / scene->time_step, 1), TUMBLE_MAX_SOLVER_EVERY);
    return TUMBLE_OK;
}

tumble_status scene_warn_of_long_interval(const tumble_scene *scene, tumble_world *world) {
    uint64_t safe;
    TRY(scene_safe_every(scene, world, &safe));
    if (safe && scene->solver.every > safe)
        scene_notify(scene, TUMBLE_WARNING, node_find(node_find(scene->root, "solver"), "every"),
                     "%" PRIu64 " is too long for the stiffness of the grains on the bodies; the largest safe value is "
                     "%" PRIu64 ". Leave it out to have one chosen",
                     scene->solver.every, safe);
    return TUMBLE_OK;
}
