// A whole step in blocks: kick, drift, kick on each level. The host goes from one tick at which some particle is due to
// the next.
#include "world/part/part.h"
#include "world/world.h"

#define STATE_OF(world)                                                                                      \
    (world)->box.settings, (world)->step_settings, (world)->particles.position, (world)->particles.velocity, \
        (world)->blocks.starts, (world)->blocks.levels, (u32)(world)->blocks.def.levels, (world)->blocks.tick
#define DUE_IN(world)                                                                                  \
    (world)->blocks.due, !(world)->blocks.are_all_due, (world)->particles.acceleration,                \
        (world)->particles.mutual_acceleration, (world)->has_mutual_gravity, (world)->particles.world, \
        (world)->particles.next_step

static u32 last_tick(const blocks *own) {
    return ticks_of(0, (u32)own->def.levels);
}

static tumble_status make_room(tumble_world *world) {
    const char *what = "block steps";
    blocks *own = &world->blocks;
    u32 count = world->particles.owned;
    TRY(MAKE_ROOM(world->device, own->starts, count, what));
    TRY(MAKE_ROOM(world->device, own->levels, count, what));
    TRY(MAKE_ROOM(world->device, own->marks, count, what));
    TRY(MAKE_ROOM(world->device, own->due, count, what));
    TRY(RESERVE(world->device, own->populations, TUMBLE_MAX_BLOCK_LEVELS, what));
    return scan_reserve(world->device, &own->scan, count);
}

static tumble_status queue_opening(tumble_world *world) {
    return launch_blocks_open(world->device, world->blocks.due_count, STATE_OF(world), DUE_IN(world),
                              world->blocks.populations);
}

static tumble_status find_next_tick(tumble_world *world) {
    blocks *own = &world->blocks;
    u32 populations[TUMBLE_MAX_BLOCK_LEVELS], level_count = (u32)own->def.levels, deepest = level_count - 1;
    double in_all_parts[TUMBLE_MAX_BLOCK_LEVELS] = {0}, not_due = 0;
    TRY(buffer_read(own->populations.buffer, 0, level_count, populations));
    populations[0] = world->particles.owned;
    for (u32 level = level_count; level-- > 0;)
        in_all_parts[level] = populations[level], populations[0] -= level ? populations[level] : 0;
    if (world->part)
        TRY(team_reduce(world->part->team, in_all_parts, level_count, level_count));
    while (deepest && in_all_parts[deepest] == 0)
        deepest--;
    own->deepest = MAX(own->deepest, deepest);
    own->tick = (own->tick | (ticks_of(deepest, level_count) - 1)) + 1;
    own->due_count = 0;
    for (u32 level = 0, least_due = level_due_at(own->tick, level_count); level < level_count; level++) {
        own->due_count += level >= least_due ? populations[level] : 0;
        not_due += level >= least_due ? 0 : in_all_parts[level];
    }
    own->are_all_due = not_due == 0;
    return TUMBLE_OK;
}

static tumble_status queue_sub_step(void *context) {
    tumble_world *world = context;
    blocks *own = &world->blocks;
    u32 count = world->particles.owned;
    TRY(launch_blocks_drift(world->device, count, STATE_OF(world), own->marks));
    if (!own->are_all_due) {
        TRY(device_scan(world->device, &own->scan, own->marks, count));
        TRY(launch_blocks_list_due(world->device, count, own->levels, own->marks, own->due,
                                   level_due_at(own->tick, (u32)own->def.levels)));
    }
    TRY(box_queue_images(world, (double)own->tick / last_tick(own)));
    TRY(world_queue_mutual_gravity_on(world, own->are_all_due ? (u32_buffer){0} : own->due, own->due_count));
    TRY(world_queue_accelerations(world, false));
    TRY(launch_blocks_close(world->device, own->due_count, STATE_OF(world), DUE_IN(world), world->particles.softening,
                            world->laws, own->def.accuracy));
    return own->tick == last_tick(own) ? damping_queue(world) : queue_opening(world);
}

tumble_status blocks_take_step(tumble_world *world, outcome *outcome) {
    blocks *own = &world->blocks;
    *outcome = (struct outcome){0};
    own->tick = own->deepest = 0, own->due_count = world->particles.owned, own->are_all_due = true;
    TRY(make_room(world));
    TRY(buffer_zero(own->populations.buffer, 0, TUMBLE_MAX_BLOCK_LEVELS));
    TRY(queue_opening(world));
    while (own->tick < last_tick(own) && !outcome->reason) {
        TRY(find_next_tick(world));
        TRY(device_repeat(world->device, NULL, (stage){queue_sub_step, world}, 1, outcome));
    }
    return TUMBLE_OK;
}
