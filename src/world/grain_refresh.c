// Bringing the grain solver up to date with the world.
#include "core/memory.h"
#include "world/world.h"

grain_table granular_table(const tumble_world *world) {
    const particles *rows = &world->particles;
    return (grain_table){rows->position, rows->velocity,    rows->spin,     rows->mass,
                         rows->radius,   rows->material,    rows->world,    rows->group,
                         rows->form,     rows->orientation, rows->contacts, particles_row_count(rows)};
}

tumble_status granular_take_rows(tumble_world *world) {
    granular *own = &world->granular;
    grain_solver *solver = &own->solver;
    grain_table table = granular_table(world);
    TRY(UPLOAD(world->device, solver->templates, own->templates, own->template_count, "clump templates"));
    TRY(UPLOAD(world->device, solver->members, own->members, own->member_count, "clump templates"));
    TRY(grains_append(solver, &table, own->batches, own->batch_count));
    TRY(grains_make_room(solver, 1)); // its grains may all have gone, or be on other ranks
    own->batch_count = own->waiting_spheres = 0;
    if (!own->edits)
        return TUMBLE_OK;
    TRY(GROW(own->edits, own->edit_capacity, table.row_count, "setting grains"));
    TRY(grains_reload(solver, &table, own->edits));
    free(own->edits);
    own->edits = NULL, own->edit_capacity = 0;
    return TUMBLE_OK;
}

// Gives each world a table of its own, if their frictions differ.
static tumble_status scale_frictions(const tumble_world *world, pair_table *pairs) {
    size_t each = (size_t)pairs->material_count * pairs->material_count;
    pair_values *values;
    if (!world_scales_frictions(world))
        return TUMBLE_OK;
    TRY(ALLOCATE(values, each * world->world_count, "pairs of materials"));
    for (size_t i = 0; i < each * world->world_count; i++) {
        const double *scales = world->settings[i / each].friction_scales;
        values[i] = pairs->values[i % each];
        values[i].friction *= scales[0], values[i].rolling_friction *= scales[1];
        values[i].twisting_friction *= scales[2];
    }
    free(pairs->values);
    pairs->values = values, pairs->is_by_world = true;
    return TUMBLE_OK;
}

static tumble_status configure(tumble_world *world, bool only_pairs_changed) {
    granular *own = &world->granular;
    grain_conditions conditions = {own->domain,
                                   own->shear_start,
                                   own->shear_start_time,
                                   own->extremes,
                                   .world_count = world->world_count,
                                   .collider_count = (u32)world->bodies.collider_count};
    granular_set_clock(world);
    tumble_status status = materials_mix(&world->materials, &conditions.pairs);
    if (!status)
        status = scale_frictions(world, &conditions.pairs);
    if (!status && only_pairs_changed && grains_can_retune(&own->solver, &conditions))
        status = grains_retune(&own->solver, &conditions);
    else if (!status && (status = grains_configure(&own->solver, &conditions, particles_row_count(&world->particles))))
        world->stale |= DERIVED_GRAINS; // it may be half done
    free(conditions.pairs.values);
    world->stale |= own->solver.gone_grains ? DERIVED_MEMBERS : 0;
    return status;
}

tumble_status granular_refresh_pairs(tumble_world *world) {
    bool will_configure = world->stale & DERIVED_GRAINS;
    return world->granular.has_grains && !will_configure ? configure(world, true) : TUMBLE_OK;
}

tumble_status granular_refresh(tumble_world *world) {
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    TRY(granular_take_rows(world));
    return configure(world, false);
}

tumble_status granular_count_departures(tumble_world *world) {
    return world->granular.domain.remove_outside ? world_put_off(world_refresh(world, DERIVED_GRAINS)) : TUMBLE_OK;
}

tumble_status granular_remove(tumble_world *world, u32 *marks) {
    grain_solver *solver = &world->granular.solver;
    TRY(grains_purge(solver, marks, world->particles.owned, PARTICLE_WIDEST_STATE));
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        if (world->particles.columns[column])
            TRY(grains_thin_rows(solver, world->particles.columns[column]));
    world->particles.owned = solver->row_count;
    world->stale |= AFTER_MEMBERS;
    tumble_status status = configure(world, false);
    world->stale |= status ? DERIVED_GRAINS : 0;
    return status;
}

tumble_status granular_clear_gone(tumble_world *world) {
    if (!world->granular.solver.gone_grains || world->part) // parts clear theirs together
        return TUMBLE_OK;
    u32 *marks;
    TRY(ALLOCATE(marks, world->particles.owned, "removing grains"));
    tumble_status status = granular_remove(world, marks);
    free(marks);
    return status;
}

tumble_status granular_refresh_settings(tumble_world *world) {
    grain_solver *solver = &world->granular.solver;
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    grain_settings *settings = &solver->host_settings;
    bool is_coupled = granular_is_coupled(world), is_internal = damping_is_asked(world, true);
    if (settings->stops_on_removal != is_coupled || world->granular.damps_internally != is_internal)
        device_forget_replays(world->device);
    world->granular.damps_internally = is_internal;
    settings->stops_on_removal = is_coupled; // so that other forces lose the grain at a set step
    settings->has_row_pulls = world->has_mutual_gravity || world->field_count;
    settings->is_damped = damping_is_asked(world, false);
    settings->group_count = world->groups.count;
    settings->flow_plane_count = world->granular.flow_plane_count;
    solver->has_new_settings = true;

    double *pulls;
    TRY(ALLOCATE(pulls, 4 * (size_t)world->world_count, "settings"));
    for (size_t i = 0; i < world->world_count; i++)
        memcpy(pulls + 4 * i, world->settings[i].uniform, sizeof world->settings[i].uniform);
    tumble_status status = UPLOAD_REALS(world->device, solver->pulls, pulls, world->world_count, "settings");
    free(pulls);
    return status;
}
