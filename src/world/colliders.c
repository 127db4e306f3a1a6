// Keeping the device's table of colliders.
#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

static bool turns(const body_table *table, const body_motion *motion) {
    const waypoint *path = table->waypoints + motion->first_waypoint;
    for (u32 i = 1; i < motion->waypoint_count; i++)
        if (vec3_reach(
                quaternion_product(path[i].pose.orientation, quaternion_inverse(path[0].pose.orientation)).axis) >
            1e-15)
            return true;
    return vec3_reach(motion->spin) > 0;
}

// What speeds the search for the colliders near a grain. The mean width is geometric, so that a vast one counts little.
static tumble_status describe_layout(tumble_world *world) {
    const body_table *table = &world->bodies;
    grain_solver *solver = &world->granular.solver;
    word_range *ranges;
    double logarithms = 0, bounded = 0;
    TRY(ALLOCATE(ranges, world->world_count, "colliders"));
    for (u32 i = 0; i < table->collider_count; i++) {
        const collider *own = table->colliders + i;
        word_range *range = ranges + own->world;
        *range = (word_range){range->end ? range->first : i / COLLIDERS_PER_WORD, i / COLLIDERS_PER_WORD + 1};
        if (own->solid.kind != SOLID_PLANE)
            logarithms += log(2 * vec3_reach(own->half_sides)), bounded++;
    }
    solver->collider_width = bounded > 0 ? exp(logarithms / bounded) : 0;
    tumble_status status = UPLOAD(world->device, solver->world_words, ranges, world->world_count, "colliders");
    free(ranges);
    return status;
}

tumble_status bodies_refresh_colliders(tumble_world *world) {
    body_table *table = &world->bodies;
    grain_solver *solver = &world->granular.solver;
    device *device = world->device;
    if (table->count == 0 || !world->granular.has_grains)
        return TUMBLE_OK;
    solver->has_meshes = table->triangle_count > 0;
    solver->has_dynamic_bodies = world->dynamics.dynamic_count > 0;
    u32 features = 0;
    for (collider *own = table->colliders; own < table->colliders + table->collider_count; own++) {
        own->world = table->bodies[own->body].world;
        own->material = table->bodies[own->body].material;
        own->is_near_all = own->solid.kind == SOLID_PLANE && turns(table, &table->motions[own->body]);
        bool is_dynamic = body_is_dynamic(table, own->body);
        own->inverse_mass = is_dynamic ? 1 / world->dynamics.bodies[own->body].mass : 0;
        own->curvature = is_dynamic ? collider_curvature(own) : 0;
        own->first_feature = features;
        features += collider_feature_count(own);
    }
    TRY(describe_layout(world));
    TRY(UPLOAD(device, solver->colliders, table->colliders, table->collider_count, "colliders"));
    TRY(UPLOAD(device, solver->triangles, table->triangles, table->triangle_count, "colliders"));
    TRY(UPLOAD(device, solver->nodes, table->nodes, table->node_count, "colliders"));
    TRY(UPLOAD(device, table->device_waypoints, table->waypoints, table->waypoint_count, "colliders"));
    TRY(RESERVE(device, solver->body_loads, load_place((u32)table->count, 0, 0), "colliders"));
    return RESERVE(device, table->loads, table->count * LOAD_WORDS, "colliders");
}

static tumble_status queue_motion(tumble_world *world, bool ahead) {
    const body_table *table = &world->bodies;
    const grain_solver *solver = &world->granular.solver;
    return launch_move_colliders(world->device, (u32)table->collider_count, solver->colliders, table->device_motions,
                                 table->device_waypoints, solver->settings, ahead);
}

tumble_status bodies_refresh_motion(tumble_world *world) {
    body_table *table = &world->bodies;
    grain_solver *solver = &world->granular.solver;
    if (table->count == 0 || !world->granular.has_grains)
        return TUMBLE_OK;
    bool any_changes = false;
    for (size_t i = 0; i < table->count; i++)
        any_changes |= wall_changes(table, i);
    if (any_changes != solver->has_moving_walls)
        device_forget_replays(world->device);
    solver->has_moving_walls = any_changes;
    solver->has_new_settings = true;
    granular_set_clock(world);
    TRY(grains_send_settings(solver));
    TRY(UPLOAD(world->device, table->device_motions, table->motions, table->count, "colliders"));
    return queue_motion(world, false);
}

static tumble_status queue_collection(tumble_world *world, bool adds_impulse) {
    const body_table *table = &world->bodies;
    const grain_solver *solver = &world->granular.solver;
    TRY(part_sum_loads(world));
    return launch_collect_loads(world->device, (u32)table->count * LOAD_WORDS, solver->body_loads, table->loads,
                                table->impulses, solver->settings, adds_impulse);
}

tumble_status bodies_queue_step(tumble_world *world) {
    TRY(queue_collection(world, true));
    TRY(coupling_queue_forecast(world));
    if (!world->granular.solver.has_moving_walls)
        return TUMBLE_OK;
    TRY(queue_motion(world, true));
    return grains_queue_collider_watch(&world->granular.solver);
}

tumble_status bodies_queue_loads(tumble_world *world) {
    return queue_collection(world, false);
}
