// Keeping a part's members and ghosts right.
#include "core/memory.h"
#include "world/part/part.h"
#include "world/part/part.kernels.h"
#include "world/world.h"

static const char *const WHAT = "a part of the world";

// Members are shared out again at multiples of this, and soon after the split, when their ranks' speeds are known.
enum { STEPS_BETWEEN_DIVISIONS = 1024, FIRST_STEPS = 64 };

static tumble_status move_to_owners(tumble_world *world) {
    part *own = world->part;
    TRY(part_move_members(world));
    TRY(world->granular.has_grains ? part_choose_ghosts(world) : TUMBLE_OK);
    double count = world->particles.owned;
    TRY(team_reduce(own->team, &count, 1, 1));
    own->whole_count = (u64)count, own->has_old_ghosts = false;
    return TUMBLE_OK;
}

tumble_status part_share_out(tumble_world *world) {
    TRY(part_weigh_ranks(world->part, world));
    TRY(part_divide(world));
    world->part->divided_at = world->clock.steps;
    return move_to_owners(world);
}

tumble_status part_split(team *team, bool is_pinned, tumble_world *world) {
    TRY(ALLOCATE(world->part, 1, WHAT));
    part *own = world->part;
    *own = (part){.team = team, .is_pinned = is_pinned, .split_at = world->clock.steps};
    TRY(ALLOCATE(own->cuts, team->ranks, WHAT));
    TRY(ALLOCATE(own->shares, team->ranks, WHAT));
    double point_masses = world->particles.point_masses;
    TRY(team_reduce(team, &point_masses, 1, 1));
    TRY(team_agree(team, TOPIC_MEMBERS, &world->particles.last_id));
    world->particles.point_masses = (u32)fmin(point_masses, UINT32_MAX);
    world->granular.solver.keeps_lists = true;
    world->mutual.is_tuned = false;                              // or it would be for a share alone
    TRY(team->rank ? part_set_flows(world, NULL) : TUMBLE_OK);   // only rank 0 is to count what has crossed so far
    world->stale |= world->particles.owned ? 0 : DERIVED_GRAINS; // as loading some would have
    TRY(world_refresh(world, DERIVED_GRAINS));
    return part_share_out(world);
}

static tumble_status measure_drift(tumble_world *world, double *drift) {
    const grain_solver *solver = &world->granular.solver;
    part *own = world->part;
    u32 bits, divided_axes = 0;
    for (u32 axis = 0; axis < 3; axis++)
        divided_axes |= (u32)(own->division.cells[axis] > 1) << axis;
    TRY(MAKE_ROOM(world->device, own->drift, 1, WHAT));
    TRY(buffer_zero(own->drift.buffer, 0, 1));
    TRY(launch_part_measure_drift(world->device, grains_own_count(solver), solver->settings, solver->identities,
                                  solver->exact, solver->spins, grains_now(solver), solver->clumps, own->homes,
                                  divided_axes, own->drift));
    TRY(buffer_read(own->drift.buffer, 0, 1, &bits));
    *drift = float_of_bits(bits);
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

// Each calls for those before it too.
enum { NEEDS_NOTHING, NEEDS_SETTLING, NEEDS_LISTS, NEEDS_MOVING, NEEDS_DIVIDING };

// Mutual gravity's rounding follows who owns what, which therefore must not follow when lists happen to be built.
static tumble_status find_needs(tumble_world *world, bool is_last, u64 *needs) {
    const grain_solver *solver = &world->granular.solver;
    const part *own = world->part;
    *needs = is_division_due(world) ? NEEDS_DIVIDING : NEEDS_NOTHING;
    if (*needs || !world->granular.has_grains)
        return TUMBLE_OK;
    double drift = 0;
    grain_status status;
    TRY(grains_read_status(&world->granular.solver, &status));
    if (world->has_mutual_gravity)
        TRY(measure_drift(world, &drift));
    bool has_good_lists = solver->lists_state == LISTS_GOOD && solver->lists_built == own->lists_seen &&
                          !status.moved[solver->first_side];
    if (part_reach(world) > own->division.reach)
        *needs = NEEDS_DIVIDING;
    else if (drift > own->division.allowance || must_clear_gone(world, is_last))
        *needs = NEEDS_MOVING;
    else if (solver->count && !has_good_lists)
        *needs = NEEDS_LISTS;
    else if (is_last || world->stale & (DERIVED_GRAINS | DERIVED_PAIRS))
        *needs = NEEDS_SETTLING;
    return TUMBLE_OK;
}

static tumble_status move_members(tumble_world *world, bool divides) {
    part *own = world->part;
    u64 before = own->whole_count;
    TRY(divides ? part_share_out(world) : move_to_owners(world));
    world->stale |= own->whole_count != before ? AFTER_MEMBERS : 0;
    return TUMBLE_OK;
}

// All build their lists at once and with one skin, so that owners can watch for whether ghosts have outrun them.
static tumble_status agree_on_skin(tumble_world *world) {
    grain_solver *solver = &world->granular.solver;
    grain_status status;
    TRY(grains_read_status(solver, &status));
    u64 moved = solver->lists_state == LISTS_GOOD && solver->count ? status.moved[solver->first_side] : 0;
    TRY(team_agree(world->part->team, TOPIC_LISTS, &moved));
    if (solver->lists_state == LISTS_GOOD)
        grains_note_outcome(solver, (outcome){0, HALT_STALE, (u32)moved});
    double thinnest = solver->count ? -grains_choose_skin(solver) : -INFINITY;
    TRY(team_reduce(world->part->team, &thinnest, 0, 1));
    solver->given_skin = isfinite(thinnest) ? -thinnest : 0;
    solver->skin.skin = solver->given_skin / grains_diameter(solver);
    return TUMBLE_OK;
}

// While lists hold, nothing moves further than their leeway, so it is enough to look at the drift before building them.
static tumble_status renew_lists(tumble_world *world) {
    const grain_solver *solver = &world->granular.solver;
    part *own = world->part;
    double drift = 0;
    TRY(agree_on_skin(world));
    if (!world->has_mutual_gravity)
        TRY(measure_drift(world, &drift));
    u64 must_move = drift + solver->given_skin / 2 > own->division.allowance;
    TRY(team_agree(own->team, TOPIC_UPKEEP, &must_move));
    if (must_move)
        return move_members(world, false);
    stopwatch_switch(&world->stopwatch, TUMBLE_PART_LISTS);
    TRY(granular_prepare(world, false));
    own->lists_seen = solver->lists_built;
    return part_route_news(world);
}

static tumble_status meet_needs(tumble_world *world, u64 needs, bool is_last) {
    TRY(world->part->has_old_ghosts ? part_update_ghosts(world) : TUMBLE_OK);
    do {
        TRY(world_refresh(world, DERIVED_BODY_MOTION));
        if (needs >= NEEDS_LISTS)
            TRY(needs == NEEDS_LISTS ? renew_lists(world) : move_members(world, needs == NEEDS_DIVIDING));
        TRY(world_refresh(world, granular_step_needs(world)));
        TRY(find_needs(world, is_last, &needs));
        TRY(team_agree(world->part->team, TOPIC_UPKEEP, &needs));
    } while (needs > NEEDS_SETTLING);
    return TUMBLE_OK;
}

tumble_status part_keep_up(tumble_world *world, bool is_last) {
    part *own = world->part;
    u64 needs;
    trade news;
    if (own->has_old_ghosts)
        TRY(part_ready_news(world, &news));
    else
        TRY(world_refresh(world, granular_step_needs(world)));
    TRY(find_needs(world, is_last, &needs));
    TRY(team_agree(own->team, TOPIC_UPKEEP, &needs));
    if (needs)
        return meet_needs(world, needs, is_last);
    return own->has_old_ghosts ? team_start_trade(own->team, &news) : TUMBLE_OK;
}

void part_release(part *part) {
    if (!part)
        return;
    traffic_release(&part->all_ghosts.traffic), traffic_release(&part->listed_ghosts.traffic);
    part_release_sources(&part->sources);
    free(part->likeness); // left when another rank failed; its buffers go with the device
    free(part->cuts), free(part->shares), free(part);
}
