#include "world/part/shares.h"
#include "world/world.h"

world_range slice_of_rank(u32 world_count, u32 rank, u32 ranks) {
    return (world_range){(u32)((u64)world_count * rank / ranks), (u32)((u64)world_count * (rank + 1) / ranks)};
}

world_range slice_worlds(const tumble_world *world) {
    return slice_of_rank(world->world_count, team_rank(world->slicers), team_ranks(world->slicers));
}

headcount slice_headcount(const tumble_world *world, u64 own) {
    world_range held = slice_worlds(world);
    u64 each = own / (held.end - held.first);
    return world->slicers ? (headcount){each * held.first, each * world->world_count} : (headcount){0, own};
}

team *world_team(const tumble_world *world) {
    return world->slicers ? world->slicers : part_team(world);
}
