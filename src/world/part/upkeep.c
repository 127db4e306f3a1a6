// Splitting a world, keeping its parts' members and ghosts right, and gathering it again.
#include "core/memory.h"
#include "world/part/part.h"
#include "world/part/part.kernels.h"
#include "world/world.h"

static const char *const WHAT = "a part of the world";

// Members are shared out again at multiples of this, and soon after the split, when their ranks' speeds are known.
enum { STEPS_BETWEEN_DIVISIONS = 1024, FIRST_STEPS = 64 };

static tumble_status move_members(transfer plan) {
    traffic rows = {0};
    tumble_status status = part_transfer(&plan, &rows);
    traffic_release(&rows);
    return status;
}

static tumble_status choose_ghosts(tumble_world *world) {
    part *own = world->part;
    transfer plan = {own->team, world, world, &own->leaving, &own->arriving, &own->division, own->cuts, true};
    TRY(part_transfer(&plan, &own->ghost_traffic));
    TRY(MAKE_ROOM(world->device, own->ghosted_rows, own->ghost_traffic.sent, WHAT));
    TRY(buffer_copy(own->ghosted_rows.buffer, own->leaving.sorter.values.buffer, own->ghost_traffic.sent));
    TRY(MAKE_ROOM(world->device, own->homes, world->particles.owned, WHAT));
    return buffer_copy(own->homes.buffer, world->particles.position.buffer, world->particles.owned);
}

static tumble_status share_out(tumble_world *world, tumble_world *from, courier *leaving) {
    part *own = world->part;
    TRY(part_weigh_ranks(own, world));
    TRY(part_divide(world, from, leaving));
    TRY(move_members((transfer){own->team, from, world, leaving, &own->arriving, &own->division, own->cuts, false}));
    TRY(world->granular.has_grains ? choose_ghosts(world) : TUMBLE_OK);
    double count = world->particles.owned;
    TRY(team_reduce(own->team, &count, 1, 1));
    own->whole_count = (u64)count, own->divided_at = world->clock.steps;
    return TUMBLE_OK;
}

// What only rank 0 is to count.
static tumble_status clear_flows(tumble_world *world) {
    return world->part->team->rank ? part_set_flows(world, NULL) : TUMBLE_OK;
}

tumble_status part_split(team *team, bool is_pinned, tumble_world *whole, tumble_world *empty) {
    TRY(ALLOCATE(empty->part, 1, WHAT));
    part *own = empty->part;
    *own = (part){.team = team, .is_pinned = is_pinned, .split_at = empty->clock.steps};
    TRY(ALLOCATE(own->cuts, team->ranks, WHAT));
    TRY(ALLOCATE(own->shares, team->ranks, WHAT));
    u64 point_masses = whole ? whole->particles.point_masses : 0, last_id = whole ? whole->particles.last_id : 0;
    TRY(team_agree(team, TOPIC_MEMBERS, &point_masses));
    TRY(team_agree(team, TOPIC_MEMBERS, &last_id));
    empty->particles.point_masses = (u32)point_masses, empty->particles.last_id = last_id;
    empty->granular.solver.keeps_lists = true;
    TRY(clear_flows(empty));
    TRY(world_refresh(empty, DERIVED_GRAINS));
    return share_out(empty, whole, &(courier){.entry_count = 0});
}

// So that it need not search for its own.
static tumble_status pass_on_tuning(const tumble_world *world, tumble_world *whole) {
    if (!multipoles_are_tuned(world))
        return TUMBLE_OK;
    TRY(world_refresh(whole, DERIVED_LAYOUT));
    whole->mutual.is_tuned = whole->mutual.uses_multipoles;
    return whole->mutual.is_tuned
               ? multipole_set_tuning(whole->mutual.multipole, 0, multipole_tuning_of(world->mutual.multipole, 0))
               : TUMBLE_OK;
}

tumble_status part_gather(tumble_world *world, tumble_world *whole) {
    part *own = world->part;
    const division undivided = {.cells = {1, 1, 1}, .bits = 1, .ranks = 1};
    TRY(move_members((transfer){own->team, world, whole, &own->leaving, &(courier){.entry_count = 0}, &undivided,
                                own->cuts, false}));
    if (!whole)
        return TUMBLE_OK;
    whole->particles.point_masses = world->particles.point_masses, whole->particles.last_id = world->particles.last_id;
    return pass_on_tuning(world, whole);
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
    TRY(share_out(world, world, &own->leaving));
    world->stale |= own->whole_count != before ? AFTER_MEMBERS : 0;
    return TUMBLE_OK;
}

void part_release(part *part) {
    if (!part)
        return;
    traffic_release(&part->ghost_traffic);
    traffic_release(&part->sources.traffic);
    free(part->cuts), free(part->shares), free(part);
}
