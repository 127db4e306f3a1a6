#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

static const char *const WHAT = "the other ranks' masses";

static tumble_status gather_column(tumble_world *world, double_buffer own, double_buffer *all, double **copy) {
    const traffic *traffic = &world->part->sources.traffic;
    TRY(MAKE_ROOM(world->device, *all, traffic->received, WHAT));
    TRY(team_trade(world->part->team, TOPIC_SOURCES, traffic, sizeof(double), own.buffer, all->buffer, 0));
    free(*copy);
    TRY(ALLOCATE(*copy, traffic->received, WHAT));
    return buffer_read(all->buffer, 0, traffic->received, *copy);
}

tumble_status part_take_census(tumble_world *world, double **masses, double **softenings, u32 **worlds, u32 *count) {
    all_sources *all = &world->part->sources;
    TRY(traffic_plan_for_all(world->part->team, world->particles.owned, &all->traffic));
    *count = (u32)all->traffic.received;
    TRY(gather_column(world, world->particles.mass, &all->masses, masses));
    TRY(gather_column(world, world->particles.softening, &all->softenings, softenings));
    free(*worlds);
    TRY(ALLOCATE(*worlds, *count, WHAT));
    TRY(RESERVE(world->device, all->worlds, *count, WHAT));
    return MAKE_ROOM(world->device, all->positions, *count, WHAT);
}

tumble_status part_gather_sources(tumble_world *world, gravity_bodies *bodies) {
    const all_sources *all = &world->part->sources;
    TRY(team_trade(world->part->team, TOPIC_SOURCES, &all->traffic, sizeof(vec3), bodies->positions.buffer,
                   all->positions.buffer, 0));
    bodies->positions = all->positions, bodies->masses = all->masses;
    bodies->softenings = all->softenings, bodies->worlds = all->worlds;
    return TUMBLE_OK;
}

tumble_status part_agree_on_tuning(tumble_world *world) {
    u64 is_untuned = !world->mutual.is_tuned;
    if (world->part)
        TRY(team_agree(world->part->team, TOPIC_TUNING, &is_untuned));
    world->mutual.is_tuned = !is_untuned;
    return TUMBLE_OK;
}

// Each rank has searched for its own members, but these change, and the whole world is given rank 0's tuning.
tumble_status part_take_strictest_tuning(tumble_world *world) {
    if (!world->part)
        return TUMBLE_OK;
    multipole_tuning own = multipole_tuning_of(world->mutual.multipole, 0);
    bool has_say = world->particles.owned || !world->part->whole_count;
    double largest[] = {has_say ? -own.allowance : -INFINITY, own.class_bits};
    TRY(team_reduce(world->part->team, largest, 0, COUNT_OF(largest)));
    return multipole_set_tuning(world->mutual.multipole, 0, (multipole_tuning){-largest[0], (u32)largest[1], 0});
}

void part_release_sources(all_sources *sources) {
    traffic_release(&sources->traffic);
}
