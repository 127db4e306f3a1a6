#include "tumble/diagnostics.h"

#include "core/memory.h"
#include "core/sized.h"
#include "device/reduce.h"
#include "world/diagnostics.kernels.h"
#include "world/part/part.h"
#include "world/world.h"

tumble_status world_sum_totals(tumble_world *world) {
    const particles *particles = &world->particles;
    size_t total_count = (size_t)world->world_count * TOTAL_COLUMNS;
    if (!world->totals)
        TRY(ALLOCATE(world->totals, total_count, "diagnostics"));
    TRY(RESERVE(world->device, world->rows, (size_t)particles->owned * TOTAL_COLUMNS, "diagnostics"));
    TRY(RESERVE(world->device, world->device_totals, total_count, "diagnostics"));
    TRY(launch_total_terms(world->device, particles->owned, world->cohorts.order, particles->position,
                           particles->velocity, particles->acceleration, particles->mass, particles->potential,
                           particles->mutual_potential, world->rows));
    if (world->granular.has_grains)
        TRY(launch_grain_terms(world->device, particles->owned, world->cohorts.order, particles->form, particles->mass,
                               particles->radius, particles->spin, particles->orientation,
                               world->granular.solver.templates, particles->contacts, world->rows));
    reduce_columns columns = {.sums = TOTAL_SUMS, .maxima = TOTAL_COLUMNS - TOTAL_SUMS};
    TRY(device_reduce(world->device, world->rows, columns, &world->cohorts.by_world, world->device_totals));
    TRY(buffer_read(world->device_totals.buffer, 0, total_count, world->totals));
    if (world->part) {
        TRY(team_reduce(world->part->team, world->totals, TOTAL_SUMS, TOTAL_COLUMNS));
        TRY(blocks_count_in_parts(world));
    }
    TRY(attractors_add_totals(world));
    return dynamics_add_totals(world);
}

tumble_status tumble_get_diagnostics(tumble_world *world, int32_t world_index, tumble_diagnostics *diagnostics) {
    world_range range;
    TRY(world_select(world, world_index, &range));
    TRY(world_refresh(world, DERIVED_TOTALS));
    double total[TOTAL_COLUMNS] = {0};
    for (size_t i = range.first; i < range.end; i++) {
        const double *own = world->totals + i * TOTAL_COLUMNS;
        for (int column = 0; column < TOTAL_COLUMNS; column++)
            total[column] = column < TOTAL_SUMS ? total[column] + own[column] : fmax(total[column], own[column]);
    }
    u64 bodies = 0;
    for (size_t i = range.first; i < range.end && world->dynamics.dynamic_count; i++)
        bodies += world->dynamics.counts[i];
    const u32 *offsets = world->cohorts.offsets;
    u64 members = offsets[range.end * world->groups.count] - offsets[range.first * world->groups.count];
    tumble_diagnostics found = {
        .size = sizeof found,
        .count = bodies + (world->part ? world->part->whole_count : members),
        .mass = total[TOTAL_MASS],
        .kinetic = total[TOTAL_KINETIC],
        .potential = total[TOTAL_POTENTIAL],
        .rotational = total[TOTAL_ROTATIONAL],
        .contacts = (u64)total[TOTAL_CONTACTS],
        .max_overlap = total[TOTAL_OVERLAP],
        .max_overlap_ratio = total[TOTAL_OVERLAP_RATIO],
        .max_speed = total[TOTAL_SPEED],
        .max_acceleration = total[TOTAL_ACCELERATION],
    };
    vec3_store(found.centre_of_mass, vec3_scale(vec3_load(total + TOTAL_MOMENT), found.mass > 0 ? 1 / found.mass : 0));
    vec3_store(found.momentum, vec3_load(total + TOTAL_MOMENTUM));
    vec3_store(found.angular_momentum, vec3_load(total + TOTAL_ANGULAR_MOMENTUM));
    return sized_write(diagnostics, &found, "tumble_diagnostics");
}
