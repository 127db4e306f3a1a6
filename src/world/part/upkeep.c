// Keeping a part's members and ghosts right.
#include "core/memory.h"
#include "world/part/part.h"
#include "world/part/part.kernels.h"
#include "world/world.h"

static const char *const WHAT = "a part of the world";

// Members are shared out again at multiples of this, and soon after the split, when their ranks' speeds are known.
enum { STEPS_BETWEEN_DIVISIONS = 1024, FIRST_STEPS = 64 };

static tumble_status choose_ghosts(tumble_world *world) {
    part *own = world->part;
    transfer plan = {own->team, world, world, &own->leaving, &own->arriving, &own->division, own->cuts, true};
    TRY(part_transfer(&plan, &own->ghost_traffic));
    TRY(MAKE_ROOM(world->device, own->ghosted_rows, own->ghost_traffic.sent, WHAT));
    TRY(buffer_copy(own->ghosted_rows.buffer, own->leaving.sorter.values.buffer, own->ghost_traffic.sent));
    TRY(MAKE_ROOM(world->device, own->homes, world->particles.owned, WHAT));
    return buffer_copy(own->homes.buffer, world->particles.position.buffer, world->particles.owned);
}

tumble_status part_share_out(tumble_world *world, tumble_world *from, courier *leaving) {
    part *own = world->part;
    TRY(part_weigh_ranks(own, world));
    TRY(part_divide(world, from, leaving));
    TRY(part_move_members(
        (transfer){own->team, from, world, leaving, &own->arriving, &own->division, own->cuts, false}));
    TRY(world->granular.has_grains ? choose_ghosts(world) : TUMBLE_OK);
    double count = world->particles.owned;
    TRY(team_reduce(own->team, &count, 1, 1));
    own->whole_count = (u64)count, own->divided_at = world->clock.steps;
    return TUMBLE_OK;
}

static tumble_status measure_drift(tumble_world *world, double *drift) {
    const grain_solver *solver = &world->granular.solver;
    part *own = world->part;
    u32 bits;
    TRY(MAKE_ROOM(world->device, own->drift, 1, WHAT));
    TRY(buffer_zero(own->drift.buffer, 0, 1));
    TRY(launch_part_measure_drift(world->device, solver->count, solver->settings, solver->identities, solver->exact,
                                  solver->spins, grains_now(solver), own->homes, own->drift));
    TRY(buffer_read(own->drift.buffer, 0, 1, &bits));
    *drift = float_of_bits(bits);
    return TUMBLE_OK;
}

// While lists hold, nothing has moved further than their leeway, so it is enough to look when they are new. But mutual
// gravity's rounding follows the division, which therefore must not follow when lists happen to be built.
static tumble_status need_new_ghosts(tumble_world *world, bool *is_needed) {
    const grain_solver *solver = &world->granular.solver;
    part *own = world->part;
    bool has_new_lists = own->lists_seen != solver->lists_built;
    double drift = 0;
    own->lists_seen = solver->lists_built;
    if (has_new_lists)
        TRY(part_index_spheres(world, &own->leaving));
    if (has_new_lists || world->has_mutual_gravity)
        TRY(measure_drift(world, &drift));
    drift += has_new_lists && !world->has_mutual_gravity ? solver->host_settings.leeway.wide : 0;
    *is_needed = drift > own->division.allowance || part_reach(world) > own->division.reach;
    return TUMBLE_OK;
}

static bool must_clear_gone(const tumble_world *world, bool is_last) {
    const grain_solver *solver = &world->granular.solver;
    return solver->gone_grains && (is_last || granular_is_coupled(world) || solver->gone_spheres > solver->count / 8);
}

static bool is_division_due(const tumble_world *world) {
    u64 step = world->clock.steps;
    return step != world->part->divided_at &&
           (step % STEPS_BETWEEN_DIVISIONS == 0 || step == world->part->split_at + FIRST_STEPS);
}

tumble_status part_keep_up(tumble_world *world, bool is_last, bool *has_changed) {
    part *own = world->part;
    bool needs_ghosts = false;
    if (world->granular.has_grains)
        TRY(need_new_ghosts(world, &needs_ghosts));
    u64 is_due = needs_ghosts || must_clear_gone(world, is_last) || is_division_due(world), before = own->whole_count;
    TRY(team_agree(own->team, TOPIC_UPKEEP, &is_due));
    if (!(*has_changed = is_due))
        return TUMBLE_OK;
    TRY(part_share_out(world, world, &own->leaving));
    world->stale |= own->whole_count != before ? AFTER_MEMBERS : 0;
    return TUMBLE_OK;
}

void part_release(part *part) {
    if (!part)
        return;
    traffic_release(&part->ghost_traffic);
    part_release_sources(&part->sources);
    free(part->cuts), free(part->shares), free(part);
}
