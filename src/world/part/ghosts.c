// Choosing a part's ghosts, and passing on their news.
#include "device/gather.h"
#include "world/part/part.h"
#include "world/part/part.kernels.h"
#include "world/world.h"

static const char *const WHAT = "copies of other ranks' grains";

tumble_status part_choose_ghosts(tumble_world *world) {
    part *own = world->part;
    transfer plan = {own->team, world, world, &own->leaving, &own->arriving, &own->division, own->cuts, true};
    TRY(part_transfer(&plan, &own->ghost_traffic));
    TRY(MAKE_ROOM(world->device, own->ghosted_slots, own->ghost_traffic.sent, WHAT));
    TRY(MAKE_ROOM(world->device, own->ghosted_spheres, own->ghost_traffic.sent, WHAT));
    TRY(buffer_copy(own->ghosted_slots.buffer, own->leaving.slots.buffer, own->ghost_traffic.sent));
    TRY(MAKE_ROOM(world->device, own->homes, world->particles.owned, WHAT));
    return buffer_copy(own->homes.buffer, world->particles.position.buffer, world->particles.owned);
}

tumble_status part_find_ghosted(tumble_world *world) {
    part *own = world->part;
    TRY(part_index_spheres(world, &own->leaving));
    return device_pick(own->ghosted_spheres.buffer, 0, own->leaving.spheres_by_slot.buffer, 0, own->ghosted_slots,
                       (u32)own->ghost_traffic.sent, sizeof(u32));
}

tumble_status part_ready_news(tumble_world *world, trade *trade) {
    part *own = world->part;
    const grain_solver *solver = &world->granular.solver;
    const traffic *traffic = &own->ghost_traffic;
    size_t bytes = 3 * ELEMENT_BYTES(world->device, solver->velocities);
    TRY(MAKE_ROOM(world->device, own->news_out, traffic->sent * bytes / sizeof(u32), WHAT));
    TRY(MAKE_ROOM(world->device, own->news_in, traffic->received * bytes / sizeof(u32), WHAT));
    TRY(launch_part_pack_news(world->device, (u32)traffic->sent, own->ghosted_spheres, solver->places,
                              solver->velocities, solver->spins, grains_now(solver), own->news_out));
    return team_ready_trade(own->team, traffic, bytes, own->news_out.buffer, own->news_in.buffer, 0, trade);
}

tumble_status part_take_news(void *context) {
    tumble_world *world = context;
    part *own = world->part;
    const grain_solver *solver = &world->granular.solver;
    TRY(team_finish_trade(own->team));
    return launch_part_unpack_news(world->device, own->has_old_ghosts ? solver->ghost_count : 0, own->news_in,
                                   grains_now(solver) + grains_own_count(solver), solver->places, solver->velocities,
                                   solver->spins);
}

tumble_status part_locate_ghosts(tumble_world *world) {
    part *own = world->part;
    const grain_solver *solver = &world->granular.solver;
    TRY(device_pick(own->news_out.buffer, 0, solver->exact.buffer, 0, own->ghosted_spheres,
                    (u32)own->ghost_traffic.sent, sizeof(exact_state)));
    own->has_old_ghosts = false;
    return team_trade(own->team, TOPIC_GHOSTS, &own->ghost_traffic, sizeof(exact_state), own->news_out.buffer,
                      solver->exact.buffer, grains_own_count(solver));
}
