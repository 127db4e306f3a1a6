#include "world/part/split.h"

#include "core/memory.h"
#include "world/world.h"

static const char *const WHAT = "a part of the world";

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
    double point_masses = whole ? whole->particles.point_masses : 0;
    u64 last_id = whole ? whole->particles.last_id : 0;
    TRY(team_reduce(team, &point_masses, 1, 1));
    TRY(team_agree(team, TOPIC_MEMBERS, &last_id));
    empty->particles.point_masses = (u32)point_masses, empty->particles.last_id = last_id;
    empty->granular.solver.keeps_lists = true;
    TRY(clear_flows(empty));
    TRY(world_refresh(empty, DERIVED_GRAINS));
    return part_share_out(empty, whole, &(courier){.entry_count = 0});
}
