// Direct sums in which the targets go to the sources, and partial sums come back.
#include "core/memory.h"
#include "device/gather.h"
#include "world/part/guests.kernels.h"
#include "world/part/part.h"
#include "world/world.h"

static const char *const WHAT = "the other ranks' targets";

static tumble_status join_column(tumble_world *world, const gravity_bodies *bodies, buffer *own, buffer *joined) {
    guests *guests = &world->part->sources.guests;
    size_t bytes = own->element_bytes;
    TRY(buffer_copy(joined, own, world->particles.owned));
    TRY(device_pick(guests->leaving.buffer, 0, own, 0, bodies->wanted, bodies->wanted_count, bytes));
    return team_trade(world->part->team, TOPIC_SOURCES, &guests->coming, bytes, guests->leaving.buffer, joined,
                      world->particles.owned);
}

// The bodies come to want every rank's targets.
static tumble_status receive_guests(tumble_world *world, gravity_bodies *bodies) {
    device *device = world->device;
    joined_rows *rows = &world->part->sources.rows;
    guests *guests = &world->part->sources.guests;
    TRY(traffic_plan_for_all(world->part->team, bodies->wanted_count, &guests->coming));
    u32 count = (u32)guests->coming.received, owned = world->particles.owned;
    TRY(MAKE_ROOM(device, rows->positions, (size_t)owned + count, WHAT));
    TRY(MAKE_ROOM(device, rows->softenings, (size_t)owned + count, WHAT));
    TRY(RESERVE(device, rows->worlds, (size_t)owned + count, WHAT));
    TRY(MAKE_ROOM(device, guests->leaving, 3 * (size_t)bodies->wanted_count, WHAT));
    TRY(MAKE_ROOM(device, guests->rows, count, WHAT));
    TRY(join_column(world, bodies, bodies->positions.buffer, rows->positions.buffer));
    TRY(join_column(world, bodies, bodies->softenings.buffer, rows->softenings.buffer));
    TRY(launch_part_list_guests(device, count, bodies->wanted, bodies->wanted_count, owned, guests->rows));
    bodies->positions = rows->positions, bodies->softenings = rows->softenings, bodies->worlds = rows->worlds;
    bodies->wanted = guests->rows, bodies->wanted_count = count;
    return TUMBLE_OK;
}

static tumble_status return_sums(tumble_world *world, u32 own_count) {
    team *team = world->part->team;
    guests *guests = &world->part->sources.guests;
    if (!guests->returns)
        TRY(ALLOCATE(guests->returns, team->ranks, WHAT));
    for (u64 rank = 0; rank < team->ranks; rank++)
        guests->returns[rank] = (tumble_stretch){rank * own_count, own_count};
    traffic back = {guests->coming.receipts, guests->returns, guests->coming.received, (u64)team->ranks * own_count};
    TRY(MAKE_ROOM(world->device, guests->returned, back.received, WHAT));
    return team_trade(team, TOPIC_SOURCES, &back, sizeof(vec3), guests->given.buffer, guests->returned.buffer, 0);
}

tumble_status part_queue_listed(tumble_world *world, const gravity_bodies *bodies, gravity_results results) {
    guests *guests = &world->part->sources.guests;
    gravity_bodies joined = *bodies;
    TRY(receive_guests(world, &joined));
    TRY(MAKE_ROOM(world->device, guests->given, joined.wanted_count, WHAT));
    TRY(listed_queue(&world->mutual.listed, &world->mutual.roster, &joined,
                     (gravity_results){.values = {guests->given.buffer}}));
    TRY(return_sums(world, bodies->wanted_count));
    return launch_part_add_returns(world->device, bodies->wanted_count, guests->returned, world->part->team->ranks,
                                   bodies->wanted, bodies->wanted_count, results.are_by_row,
                                   (vec3_buffer){results.values.buffer});
}
