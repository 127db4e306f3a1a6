#include "world/part/split.h"

#include "core/memory.h"
#include "world/world.h"

static const char *const WHAT = "a part of the world";

// What only rank 0 is to count.
static tumble_status clear_flows(tumble_world *world) {
    return world->part->team->rank ? part_set_flows(world, NULL) : TUMBLE_OK;
}

tumble_status part_split(team *team, bool is_pinned, tumble_world *from, tumble_world *world) {
    TRY(ALLOCATE(world->part, 1, WHAT));
    part *own = world->part;
    *own = (part){.team = team, .is_pinned = is_pinned, .split_at = world->clock.steps};
    TRY(ALLOCATE(own->cuts, team->ranks, WHAT));
    TRY(ALLOCATE(own->shares, team->ranks, WHAT));
    double point_masses = from ? from->particles.point_masses : 0;
    u64 last_id = from ? from->particles.last_id : 0;
    TRY(team_reduce(team, &point_masses, 1, 1));
    TRY(team_agree(team, TOPIC_MEMBERS, &last_id));
    world->particles.point_masses = (u32)fmin(point_masses, UINT32_MAX), world->particles.last_id = last_id;
    world->granular.solver.keeps_lists = true;
    world->mutual.is_tuned &= from != world; // or it would be for a share alone
    TRY(clear_flows(world));
    TRY(world_refresh(world, DERIVED_GRAINS));
    return part_share_out(world, from, from == world ? &own->leaving : &(courier){.entry_count = 0});
}
