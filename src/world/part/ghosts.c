// Choosing a part's ghosts, and passing on their news.
#include "core/memory.h"
#include "device/gather.h"
#include "world/part/part.h"
#include "world/part/part.kernels.h"
#include "world/world.h"

static const char *const WHAT = "copies of other ranks' grains";

static size_t bytes_of_news(const tumble_world *world) {
    return 3 * ELEMENT_BYTES(world->device, world->granular.solver.velocities);
}

tumble_status part_choose_ghosts(tumble_world *world) {
    part *own = world->part;
    device *device = world->device;
    const traffic *traffic = &own->all_ghosts.traffic;
    TRY(part_send_ghosts(world, &own->all_ghosts.traffic));
    traffic_release(&own->listed_ghosts.traffic); // no lists are built while no rank has a grain
    TRY(traffic_open(own->team, &own->listed_ghosts.traffic));
    news_routes *both[] = {&own->all_ghosts, &own->listed_ghosts};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        TRY(MAKE_ROOM(device, both[i]->senders, traffic->sent + GHOSTS_AHEAD, WHAT));
        TRY(MAKE_ROOM(device, both[i]->ghosts, traffic->received + GHOSTS_AHEAD, WHAT));
    }
    TRY(launch_part_number_in_turn(device, (u32)traffic->received, own->all_ghosts.ghosts));
    TRY(MAKE_ROOM(device, own->news_out, traffic->sent * bytes_of_news(world) / sizeof(u32), WHAT));
    TRY(MAKE_ROOM(device, own->news_in, traffic->received * bytes_of_news(world) / sizeof(u32), WHAT));
    TRY(MAKE_ROOM(device, own->ghosted_slots, traffic->sent, WHAT));
    TRY(buffer_copy(own->ghosted_slots.buffer, own->courier.slots.buffer, traffic->sent));
    TRY(MAKE_ROOM(device, own->homes, world->particles.owned, WHAT));
    return buffer_copy(own->homes.buffer, world->particles.position.buffer, world->particles.owned);
}

static tumble_status keep_marked(tumble_world *world, u32_buffer marks, u64 count, u32_buffer values, u32_buffer kept) {
    scan_space *scan = &world->part->courier.sorter.scan;
    TRY(scan_reserve(world->device, scan, (u32)count + 1));
    TRY(device_scan(world->device, scan, marks, (u32)count + 1));
    return launch_part_keep_marked(world->device, (u32)count, marks, values, kept);
}

// From the scanned marks of all that it might send.
static tumble_status plan_listed(part *own, u32_buffer marks, u32 *bounds) {
    const traffic *all = &own->all_ghosts.traffic;
    courier *scratch = &own->courier;
    u32 ranks = own->team->ranks;
    for (u32 rank = 0; rank <= ranks; rank++)
        bounds[rank] = (u32)(rank < ranks ? all->sends[rank].offset : all->sent);
    TRY(UPLOAD(marks.buffer->device, scratch->bounds, bounds, ranks + 1, WHAT));
    TRY(MAKE_ROOM(marks.buffer->device, scratch->words, ranks + 1, WHAT));
    TRY(device_pick(scratch->words.buffer, 0, marks.buffer, 0, scratch->bounds, ranks + 1, sizeof(u32)));
    TRY(buffer_read(scratch->words.buffer, 0, ranks + 1, bounds));
    return traffic_plan(own->team, bounds, &own->listed_ghosts.traffic);
}

// Within a machine the host's news comes at once, and two turns through more than its cache holds cost a twentieth.
static bool should_take_turns(const tumble_world *world) {
    enum { SPHERES_IN_CACHE = 8192 };
    const tumble_team *link = &world->part->team->link;
    return world->device->info.backend != TUMBLE_BACKEND_CPU || link->local_ranks < link->ranks ||
           world->granular.solver.count <= SPHERES_IN_CACHE;
}

// Each rank tells the owners which ghosts are on its lists.
tumble_status part_route_news(tumble_world *world) {
    part *own = world->part;
    courier *scratch = &own->courier;
    const news_routes *all = &own->all_ghosts;
    const traffic back = traffic_reversed(&all->traffic);
    u32_buffer marks = world->granular.solver.listed_ghosts;
    world->granular.solver.steps_in_turns = should_take_turns(world);
    TRY(part_index_spheres(world));
    TRY(device_pick(all->senders.buffer, 0, scratch->spheres_by_slot.buffer, 0, own->ghosted_slots, (u32)back.received,
                    sizeof(u32)));
    TRY(MAKE_ROOM(world->device, scratch->starts, back.received + 1, WHAT));
    TRY(team_trade(own->team, TOPIC_GHOSTS, &back, sizeof(u32), marks.buffer, scratch->starts.buffer, 0));
    TRY(back.sent ? keep_marked(world, marks, back.sent, all->ghosts, own->listed_ghosts.ghosts) : TUMBLE_OK);
    TRY(keep_marked(world, scratch->starts, back.received, all->senders, own->listed_ghosts.senders));
    u32 *bounds;
    TRY(ALLOCATE(bounds, own->team->ranks + 1, WHAT));
    tumble_status status = plan_listed(own, scratch->starts, bounds);
    free(bounds);
    return status;
}

static tumble_status pack_news(tumble_world *world, const news_routes *routes) {
    const grain_solver *solver = &world->granular.solver;
    return launch_part_pack_news(world->device, (u32)routes->traffic.sent, routes->senders, solver->places,
                                 solver->velocities, solver->spins, grains_now(solver), world->part->news_out);
}

static tumble_status unpack_news(tumble_world *world, const news_routes *routes) {
    const grain_solver *solver = &world->granular.solver;
    return launch_part_unpack_news(world->device, (u32)routes->traffic.received, world->part->news_in, routes->ghosts,
                                   grains_now(solver) + grains_own_count(solver), solver->places, solver->velocities,
                                   solver->spins);
}

tumble_status part_ready_news(tumble_world *world, trade *trade) {
    part *own = world->part;
    TRY(pack_news(world, &own->listed_ghosts));
    return team_ready_trade(own->team, &own->listed_ghosts.traffic, bytes_of_news(world), own->news_out.buffer,
                            own->news_in.buffer, 0, trade);
}

tumble_status part_take_news(void *world) {
    part *own = ((tumble_world *)world)->part;
    TRY(team_finish_trade(own->team));
    return own->has_old_ghosts ? unpack_news(world, &own->listed_ghosts) : TUMBLE_OK;
}

tumble_status part_update_ghosts(tumble_world *world) {
    part *own = world->part;
    const grain_solver *solver = &world->granular.solver;
    const news_routes *all = &own->all_ghosts;
    buffer *out = own->news_out.buffer;
    own->has_old_ghosts = false;
    TRY(pack_news(world, all));
    TRY(team_trade(own->team, TOPIC_GHOSTS, &all->traffic, bytes_of_news(world), out, own->news_in.buffer, 0));
    TRY(unpack_news(world, all));
    TRY(device_pick(out, 0, solver->exact.buffer, 0, all->senders, (u32)all->traffic.sent, sizeof(exact_state)));
    return team_trade(own->team, TOPIC_GHOSTS, &all->traffic, sizeof(exact_state), out, solver->exact.buffer,
                      grains_own_count(solver));
}
