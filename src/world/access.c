// Reading and writing particles and grains by id.
#include "core/memory.h"
#include "world/world.h"

// Ids are often asked for in order, so the `likely` row is tried first.
static tumble_status find_row(tumble_world *world, tumble_id id, u32 likely, u32 *row) {
    u32 low = 0, high = world->particles.owned;
    bool ids_are_rows = world->particles.last_id == high;
    if (!ids_are_rows && (world->stale & DERIVED_IDS))
        TRY(world_refresh(world, DERIVED_IDS));
    if (!ids_are_rows && likely < high && world->ids[likely] == id)
        low = high = likely;
    while (!ids_are_rows && low < high) {
        u32 middle = low + (high - low) / 2;
        if (world->ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_found = ids_are_rows ? id < high : low < world->particles.owned && world->ids[low] == id;
    REQUIRE(is_found, "there is no body with id %llu: the world holds %u", (unsigned long long)id,
            world->particles.owned);
    *row = ids_are_rows ? (u32)id : low;
    return TUMBLE_OK;
}

tumble_status world_find_rows(tumble_world *world, tumble_selection bodies, u32 **rows) {
    *rows = NULL;
    REQUIRE(world, "the world is NULL");
    if (world->granular.solver.gone_grains)
        TRY(world_refresh(world, DERIVED_MEMBERS));
    u64 count = world->particles.owned;
    if (!bodies.ids) {
        REQUIRE(!bodies.count || (bodies.first < count && bodies.count <= count - bodies.first),
                "there is no body %s %llu: the world holds %llu",
                world->particles.last_id == count ? "with id" : "at place",
                (unsigned long long)MAX(bodies.first, count), (unsigned long long)count);
        return TUMBLE_OK;
    }
    TRY(ALLOCATE(*rows, bodies.count, "a selection"));
    for (size_t i = 0; i < bodies.count; i++)
        TRY(find_row(world, bodies.ids[i], i ? (*rows)[i - 1] + 1 : 0, &(*rows)[i]));
    return TUMBLE_OK;
}

// Copies between a column and the caller's array, one way or the other.
static tumble_status transfer(buffer *column, tumble_selection bodies, const u32 *rows, void *to, const void *from) {
    if (!rows)
        return to ? buffer_read(column, bodies.first, bodies.count, to)
                  : buffer_write(column, bodies.first, bodies.count, from);
    u32 least = UINT32_MAX, most = 0;
    for (size_t i = 0; i < bodies.count; i++)
        least = MIN(least, rows[i]), most = MAX(most, rows[i]);
    char *mirror;
    size_t bytes = column->element_bytes;
    TRY(buffer_mirror(column, MEMORY_PINNED, (void **)&mirror));
    TRY(buffer_pull(column, least, most - least + 1));
    TRY(device_finish(column->device));
    for (size_t i = 0; i < bodies.count; i++)
        memcpy(to ? (char *)to + i * bytes : mirror + rows[i] * bytes,
               to ? mirror + rows[i] * bytes : (const char *)from + i * bytes, bytes);
    return to ? TUMBLE_OK : buffer_push(column, least, most - least + 1);
}

// A column that does not exist reads as zero.
static tumble_status get(tumble_world *world, particle_column number, unsigned needs, tumble_selection bodies,
                         void *values) {
    u32 *rows;
    REQUIRE(values || !bodies.count, "the array of values is NULL");
    tumble_status status = world_find_rows(world, bodies, &rows);
    if (!status)
        status = world_refresh(world, world->granular.has_grains ? needs : needs & ~DERIVED_GRAIN_STATE);
    if (!status && bodies.count) {
        if (world->particles.columns[number])
            status = transfer(world->particles.columns[number], bodies, rows, values, NULL);
        else
            memset(values, 0, bodies.count * PARTICLE_COLUMN_INFO[number].element_bytes);
    }
    free(rows);
    return status;
}

// Coincident grains have no forces to observe, but those that have not moved need none, and so can be parted.
static tumble_status show_grains(tumble_world *world, tumble_selection bodies, const u32 *rows) {
    tumble_status status = world_refresh(world, DERIVED_GRAIN_STATE);
    if (status != TUMBLE_BAD_INPUT || !world->granular.solver.has_coincidence)
        return status;
    TRY(world_refresh(world, DERIVED_IDS));
    for (size_t i = 0; i < bodies.count; i++)
        if (world->ids[rows ? rows[i] : bodies.first + i] < world->granular.first_unmoved_id)
            return status;
    return TUMBLE_OK;
}

// The solver takes these rows back whole, so they must first show the grains as they are.
static tumble_status note_edits(tumble_world *world, tumble_selection bodies, const u32 *rows) {
    granular *grains = &world->granular;
    if (grains->solver.count && (!grains->edits || grains->solver.has_coincidence))
        TRY(show_grains(world, bodies, rows));
    TRY(GROW(grains->edits, grains->edit_capacity, world->particles.owned, "setting grains"));
    for (size_t i = 0; i < bodies.count; i++)
        grains->edits[rows ? rows[i] : bodies.first + i] = 1;
    world->stale |= AFTER_CONDITIONS;
    return TUMBLE_OK;
}

static tumble_status set(tumble_world *world, particle_column number, unsigned outdates, tumble_selection bodies,
                         const void *values) {
    u32 *rows;
    REQUIRE(values || !bodies.count, "the array of values is NULL");
    tumble_status status = world_find_rows(world, bodies, &rows);
    if (!status)
        status = particles_check(world, number, bodies, values, world->granular.has_grains ? "body" : "particle");
    if (!status && bodies.count && world->granular.has_grains && number != PARTICLE_softening)
        status = note_edits(world, bodies, rows);
    if (!status && bodies.count && number == PARTICLE_position)
        status = blocks_forget_steps(world, bodies, rows);
    if (!status && bodies.count) {
        world->stale |= outdates;
        world->mutual.is_tuned &= number != PARTICLE_position && number != PARTICLE_softening;
        status = transfer(world->particles.columns[number], bodies, rows, NULL, values);
    }
    free(rows);
    return status;
}

tumble_status tumble_get_ids(tumble_world *world, tumble_selection bodies, tumble_id *ids) {
    return get(world, PARTICLE_id, 0, bodies, ids);
}

tumble_status tumble_get_positions(tumble_world *world, tumble_selection bodies, double *positions) {
    return get(world, PARTICLE_position, DERIVED_GRAIN_STATE, bodies, positions);
}

tumble_status tumble_get_velocities(tumble_world *world, tumble_selection bodies, double *velocities) {
    return get(world, PARTICLE_velocity, DERIVED_GRAIN_STATE, bodies, velocities);
}

tumble_status tumble_get_accelerations(tumble_world *world, tumble_selection bodies, double *accelerations) {
    TRY(get(world, PARTICLE_acceleration, DERIVED_ACCELERATION, bodies, accelerations));
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    contact_totals *totals;
    TRY(ALLOCATE(totals, bodies.count + DIVIDE_UP(bodies.count * sizeof(u32), sizeof *totals),
                 "reading accelerations"));
    u32 *forms = (u32 *)(totals + bodies.count);
    tumble_status status = get(world, PARTICLE_contacts, DERIVED_GRAIN_STATE, bodies, totals);
    if (!status)
        status = get(world, PARTICLE_form, 0, bodies, forms);
    for (size_t i = 0; i < bodies.count && !status; i++)
        if (forms[i] != FORM_PARTICLE)
            vec3_store(accelerations + 3 * i, totals[i].acceleration);
    free(totals);
    return status;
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

tumble_status tumble_get_world_indices(tumble_world *world, tumble_selection members, int32_t *world_indices) {
    return get(world, PARTICLE_world, 0, members, world_indices);
}

tumble_status tumble_get_types(tumble_world *world, tumble_selection bodies, uint32_t *types) {
    return get(world, PARTICLE_type, 0, bodies, types);
}

tumble_status tumble_get_source_ids(tumble_world *world, tumble_selection bodies, uint64_t *source_ids) {
    return get(world, PARTICLE_source_id, 0, bodies, source_ids);
}

tumble_status tumble_set_positions(tumble_world *world, tumble_selection bodies, const double *positions) {
    TRY(set(world, PARTICLE_position, AFTER_POSITIONS | DERIVED_HELD_PULLS, bodies, positions));
    TRY(box_admit(world, 0));
    return granular_count_departures(world);
}

tumble_status tumble_set_velocities(tumble_world *world, tumble_selection bodies, const double *velocities) {
    return set(world, PARTICLE_velocity, AFTER_VELOCITIES, bodies, velocities);
}

tumble_status tumble_set_softenings(tumble_world *world, tumble_selection bodies, const double *softenings) {
    return set(world, PARTICLE_softening, AFTER_MEMBERS, bodies, softenings);
}

tumble_status tumble_get_radii(tumble_world *world, tumble_selection bodies, double *radii) {
    return get(world, PARTICLE_radius, 0, bodies, radii);
}

tumble_status tumble_get_spins(tumble_world *world, tumble_selection bodies, double *spins) {
    return get(world, PARTICLE_spin, DERIVED_GRAIN_STATE, bodies, spins);
}

tumble_status tumble_get_orientations(tumble_world *world, tumble_selection bodies, double *quaternions) {
    TRY(get(world, PARTICLE_orientation, DERIVED_GRAIN_STATE, bodies, quaternions));
    for (size_t i = 0; i < bodies.count; i++)
        if (quaternion_length(quaternion_load(quaternions + 4 * i)) == 0)
            quaternions[4 * i] = 1;
    return TUMBLE_OK;
}

tumble_status tumble_set_spins(tumble_world *world, tumble_selection grains, const double *spins) {
    u32 *forms;
    TRY(ALLOCATE(forms, grains.count, "setting spins"));
    tumble_status status = get(world, PARTICLE_form, 0, grains, forms);
    for (size_t i = 0; i < grains.count && !status; i++)
        if (forms[i] == FORM_PARTICLE)
            status = FAIL(TUMBLE_BAD_INPUT, "%llu is a particle, which has no spin",
                          (unsigned long long)(grains.ids ? grains.ids[i] : grains.first + i));
    free(forms);
    return status ? status : set(world, PARTICLE_spin, AFTER_VELOCITIES, grains, spins);
}
