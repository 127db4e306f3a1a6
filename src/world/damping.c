#include "device/reduce.h"
#include "world/part/part.h"
#include "world/world.h"

static void damp_cohort(const tumble_world *world, damped_group damped, cohort_damping *table, damping *found) {
    const world_settings *settings = &world->settings[damped.world];
    if (settings->damping_rate == 0 && settings->spin_damping_rate == 0)
        return;
    cohort_damping *own = &table[damped.world * world->groups.count + damped.group];
    own->factor = exp(-settings->damping_rate * world->clock.time_step);
    own->spin_factor = exp(-settings->spin_damping_rate * world->clock.time_step);
    own->spares_rigid_motion = settings->damps_internally;
    found->is_on = true;
    found->is_internal |= settings->damps_internally;
}

tumble_status damping_refresh(tumble_world *world) {
    damping *own = &world->damping, found = {0};
    size_t cohort_count = world->cohorts.by_cohort.count;
    cohort_damping *table;
    TRY(RESERVE(world->device, own->by_cohort, cohort_count, "damping"));
    TRY(buffer_mirror(own->by_cohort.buffer, MEMORY_PAGEABLE, (void **)&table));
    for (size_t i = 0; i < cohort_count; i++)
        table[i] = (cohort_damping){.factor = 1, .spin_factor = 1, .heaviest = world->cohorts.heaviest[i]};
    for (u32 index = 0; index < world->world_count; index++)
        for (u32 group = 0; group < world->groups.count && world->settings[index].damps_all_groups; group++)
            damp_cohort(world, (damped_group){index, group}, table, &found);
    for (size_t i = 0; i < world->damped_group_count; i++)
        damp_cohort(world, world->damped_groups[i], table, &found);

    if (found.is_on != own->is_on || found.is_internal != own->is_internal)
        device_forget_replays(world->device);
    own->is_on = found.is_on;
    own->is_internal = found.is_internal;
    if (own->is_internal) {
        TRY(RESERVE(world->device, world->rows, (size_t)world->particles.owned * MOTION_COLUMNS, "damping"));
        TRY(RESERVE(world->device, own->motion_sums, cohort_count * MOTION_COLUMNS, "damping"));
    }
    TRY(buffer_push(own->by_cohort.buffer, 0, own->is_on ? cohort_count : 0));
    return device_finish(world->device);
}

tumble_status damping_queue_rigid_motions(tumble_world *world) {
    const particles *particles = &world->particles;
    const cohorts *cohorts = &world->cohorts;
    const damping *own = &world->damping;
    TRY(launch_motion_terms(world->device, particles->owned, particles->position, particles->velocity, cohorts->order,
                            particles->mass, particles->world, particles->group, world->groups.count, own->by_cohort,
                            world->rows));
    TRY(device_reduce(world->device, world->rows, (reduce_columns){.sums = MOTION_COLUMNS}, &cohorts->by_cohort,
                      own->motion_sums));
    TRY(part_sum_motions(world));
    return launch_find_rigid_motion(world->device, cohorts->by_cohort.count, particles->position, particles->velocity,
                                    own->motion_sums, own->by_cohort);
}

tumble_status damping_queue(tumble_world *world) {
    const particles *particles = &world->particles;
    if (!world->damping.is_on || !particles->point_masses)
        return TUMBLE_OK;
    if (world->damping.is_internal)
        TRY(damping_queue_rigid_motions(world));
    return launch_damp(world->device, particles->owned, particles->position, particles->velocity, particles->world,
                       particles->group, world->groups.count, world->damping.by_cohort, particles->form,
                       particles->form.buffer != NULL);
}

bool damping_is_asked(const tumble_world *world, bool internally) {
    for (u32 i = 0; i < world->world_count; i++) {
        const world_settings *own = &world->settings[i];
        if ((own->damping_rate > 0 || own->spin_damping_rate > 0) && (own->damps_internally || !internally))
            return true;
    }
    return false;
}
