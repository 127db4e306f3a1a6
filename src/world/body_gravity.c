// The gravity of bodies and on them: working it out, and reading it.
#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

tumble_status attractors_place_walls(tumble_world *world, double time) {
    attractors *own = &world->attractors;
    const body_table *table = &world->bodies;
    if (!own->count)
        return TUMBLE_OK;
    if (world->dynamics.dynamic_count)
        TRY(world_refresh(world, DERIVED_BODY_CONDITIONS));
    for (u32 i = 0; i < own->count; i++) {
        own->places[i].G = world->settings[own->entries[i].world].G;
        if (!own->entries[i].is_wall)
            continue;
        rigid_state wall =
            wall_state(table->motions[own->host_numbers[i]], table->waypoints, time, world->clock.time_step);
        own->places[i].pose =
            pose_then((pose){wall.position, wall.orientation}, (pose){own->centres[i], quaternion_identity()});
        own->places[i].G = wall.is_absent ? 0 : own->places[i].G;
    }
    return buffer_write(own->solids.places.buffer, 0, own->count, own->places);
}

// They are added in the order of ranks, so every rank's bodies get the same bits.
static tumble_status sum_pulls_of_parts(tumble_world *world) {
    const attractors *own = &world->attractors;
    size_t values = own->count * (sizeof(solid_pull) / sizeof(double));
    double *sums;
    TRY(ALLOCATE(sums, values, "the gravity of bodies"));
    tumble_status status;
    if (!(status = buffer_read(own->solids.pulls.buffer, 0, own->count, sums)) &&
        !(status = team_reduce(world->part->team, sums, values, values)))
        status = buffer_write(own->solids.pulls.buffer, 0, own->count, sums);
    free(sums);
    return status;
}

tumble_status attractors_queue(tumble_world *world, vec3_buffer positions, double_buffer results, u32 components) {
    solid_points points = {positions, world->particles.mass, world->cohorts.order};
    TRY(solids_queue(&world->attractors.solids, &points, results, components));
    return world->part ? sum_pulls_of_parts(world) : TUMBLE_OK;
}

tumble_status attractors_add_potentials(tumble_world *world) {
    attractors *own = &world->attractors;
    const rigid_solver *solver = &world->dynamics.solver;
    if (!own->count)
        return TUMBLE_OK;
    TRY(attractors_place_walls(world, tumble_time(world)));
    TRY(launch_place_attractors(world->device, world->dynamics.dynamic_count ? own->count : 0, own->numbers,
                                solver->bodies, solver->states, own->solids.places));
    TRY(attractors_queue(world, world->particles.position, world->particles.mutual_potential, 1));
    return buffer_read(own->solids.pulls.buffer, 0, own->count, own->present);
}

// The other half of each pair's energy is its other member's.
tumble_status attractors_add_totals(tumble_world *world) {
    const attractors *own = &world->attractors;
    for (u32 i = 0; i < own->count; i++) {
        double *totals = world->totals + (size_t)own->entries[i].world * TOTAL_COLUMNS;
        totals[TOTAL_POTENTIAL] += own->entries[i].mass * own->present[i].potential / 2;
        if (!own->entries[i].is_wall)
            totals[TOTAL_ACCELERATION] = fmax(totals[TOTAL_ACCELERATION], vec3_length(own->present[i].acceleration));
    }
    return TUMBLE_OK;
}

static tumble_status find_gravity(tumble_world *world, tumble_id id, solid_pull *found) {
    size_t body;
    fixed_field *fields;
    TRY(bodies_find(world, id, &body));
    REQUIRE(body_is_dynamic(&world->bodies, body), "body \"%s\" is a wall, which gravity does not move",
            world->bodies.names.names[body]);
    TRY(buffer_mirror(world->device_fields.buffer, MEMORY_PAGEABLE, (void **)&fields));
    const body_record *record = world->dynamics.bodies + body;
    u32 index = world->bodies.bodies[body].world;
    field_value outside = fields_at(fields, (u32)world->field_count, index, vec3_load(world->settings[index].uniform),
                                    record->state.position);
    solid_pull mutual =
        world->attractors.count ? world->attractors.present[world->attractors.of_body[body]] : no_pull();
    *found = (solid_pull){vec3_add(mutual.acceleration, outside.acceleration), vec3_scale(mutual.torque, record->mass),
                          mutual.potential + outside.potential};
    return TUMBLE_OK;
}

tumble_status tumble_get_body_gravity(tumble_world *world, const tumble_id *ids, size_t count, double *accelerations,
                                      double *torques, double *potentials) {
    REQUIRE(world && (ids || !count), "the world, or the ids, is NULL");
    TRY(world_refresh(world, DERIVED_MUTUAL_POTENTIAL));
    TRY(dynamics_fetch_bodies(world));
    for (size_t i = 0; i < count; i++) {
        solid_pull found;
        TRY(find_gravity(world, ids[i], &found));
        if (accelerations)
            vec3_store(accelerations + 3 * i, found.acceleration);
        if (torques)
            vec3_store(torques + 3 * i, found.torque);
        if (potentials)
            potentials[i] = found.potential;
    }
    return TUMBLE_OK;
}
