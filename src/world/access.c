// Reading and writing bodies by id. While a world holds only particles, an id is also a place in their arrays.
#include "core/memory.h"
#include "world/world.h"

// Checks the ids, and gives the shortest range that holds them.
static tumble_status cover(const tumble_world *world, tumble_selection bodies, const void *values,
                           tumble_selection *range) {
    REQUIRE(world, "the world is NULL");
    REQUIRE(values || !bodies.count, "the array of values is NULL");
    u64 count = tumble_count(world), least = bodies.ids ? count : bodies.first, most = 0;
    for (size_t i = 0; bodies.ids && i < bodies.count; i++) {
        least = MIN(least, bodies.ids[i]);
        most = MAX(most, bodies.ids[i]);
    }
    if (!bodies.ids)
        most = bodies.first < count && bodies.count <= count - bodies.first ? bodies.first + bodies.count - 1
                                                                            : MAX(bodies.first, count);
    REQUIRE(!bodies.count || most < count, "there is no body with id %llu: the world holds %llu",
            (unsigned long long)most, (unsigned long long)count);
    *range = bodies.count ? tumble_range(least, most - least + 1) : tumble_range(0, 0);
    return TUMBLE_OK;
}

static tumble_status pull_range(buffer *column, tumble_selection range, char **mirror) {
    TRY(buffer_mirror(column, MEMORY_PINNED, (void **)mirror));
    TRY(buffer_pull(column, range.first, range.count));
    return device_finish(column->device);
}

static tumble_status get(tumble_world *world, particle_column number, unsigned needs, tumble_selection bodies,
                         void *values) {
    tumble_selection range;
    TRY(cover(world, bodies, values, &range));
    TRY(world_refresh(world, needs));
    buffer *column = world->particles.columns[number];
    if (!bodies.ids)
        return buffer_read(column, range.first, range.count, values);
    char *mirror;
    size_t bytes = column->element_bytes;
    TRY(pull_range(column, range, &mirror));
    for (size_t i = 0; i < bodies.count; i++)
        memcpy((char *)values + i * bytes, mirror + bodies.ids[i] * bytes, bytes);
    return TUMBLE_OK;
}

static tumble_status set(tumble_world *world, particle_column number, unsigned outdates, tumble_selection bodies,
                         const void *values) {
    tumble_selection range;
    TRY(cover(world, bodies, values, &range));
    TRY(particles_check(world, number, bodies, values));
    world->stale |= outdates;
    buffer *column = world->particles.columns[number];
    if (!bodies.ids)
        return buffer_write(column, range.first, range.count, values);
    char *mirror;
    size_t bytes = column->element_bytes;
    TRY(pull_range(column, range, &mirror));
    for (size_t i = 0; i < bodies.count; i++)
        memcpy(mirror + bodies.ids[i] * bytes, (const char *)values + i * bytes, bytes);
    return buffer_push(column, range.first, range.count);
}

tumble_status tumble_get_positions(tumble_world *world, tumble_selection bodies, double *positions) {
    return get(world, PARTICLE_position, 0, bodies, positions);
}

tumble_status tumble_get_velocities(tumble_world *world, tumble_selection bodies, double *velocities) {
    return get(world, PARTICLE_velocity, 0, bodies, velocities);
}

tumble_status tumble_get_accelerations(tumble_world *world, tumble_selection bodies, double *accelerations) {
    return get(world, PARTICLE_acceleration, DERIVED_ACCELERATION, bodies, accelerations);
}

tumble_status tumble_get_potentials(tumble_world *world, tumble_selection bodies, double *potentials) {
    return get(world, PARTICLE_potential, DERIVED_POTENTIAL, bodies, potentials);
}

tumble_status tumble_get_masses(tumble_world *world, tumble_selection bodies, double *masses) {
    return get(world, PARTICLE_mass, 0, bodies, masses);
}

tumble_status tumble_get_softenings(tumble_world *world, tumble_selection bodies, double *softenings) {
    TRY(get(world, PARTICLE_softening, 0, bodies, softenings));
    u32 *worlds;
    TRY(ALLOCATE(worlds, bodies.count, "reading softenings"));
    tumble_status status = get(world, PARTICLE_world, 0, bodies, worlds);
    for (size_t i = 0; i < bodies.count && !status; i++)
        softenings[i] = softenings[i] < 0 ? world->settings[worlds[i]].softening : softenings[i];
    free(worlds);
    return status;
}

tumble_status tumble_get_groups(tumble_world *world, tumble_selection bodies, uint32_t *groups) {
    return get(world, PARTICLE_group, 0, bodies, groups);
}

tumble_status tumble_get_types(tumble_world *world, tumble_selection bodies, uint32_t *types) {
    return get(world, PARTICLE_type, 0, bodies, types);
}

tumble_status tumble_get_source_ids(tumble_world *world, tumble_selection bodies, uint64_t *source_ids) {
    return get(world, PARTICLE_source_id, 0, bodies, source_ids);
}

tumble_status tumble_set_positions(tumble_world *world, tumble_selection bodies, const double *positions) {
    return set(world, PARTICLE_position, AFTER_POSITIONS, bodies, positions);
}

tumble_status tumble_set_velocities(tumble_world *world, tumble_selection bodies, const double *velocities) {
    return set(world, PARTICLE_velocity, AFTER_VELOCITIES, bodies, velocities);
}

tumble_status tumble_set_softenings(tumble_world *world, tumble_selection bodies, const double *softenings) {
    return set(world, PARTICLE_softening, AFTER_MEMBERS, bodies, softenings);
}
