// A world that is one rank's *part* of a larger one.
//
// Its table has the particles and grains that it owns, in order of id, and after them *ghosts*: copies of others'
// grains that may touch its own. The solver does not move them: their owners tell of them before each step.
// All else in a world is the same on every rank. Whatever works on a part is collective, unless all is fresh.
#pragma once

#include "core/wall_time.h"
#include "device/sorter.h"
#include "grains/settings.h"
#include "team/team.h"
#include "tumble/world.h"
#include "world/part/division.h"
#include "world/part/sources.h"

// Scratch for members that leave and arrive.
typedef struct courier {
    sorter sorter;                           // its values are the arrivals in their new order
    u32_buffer first_slots, spheres_by_slot; // each row's spheres have consecutive slots
    u32_buffer rows, slots, spheres;         // of those that leave
    u32_buffer starts, bounds, words;
    u32_buffer first_entries; // of each arriving sphere's contacts
    u32 entry_count;          // of the contacts that have arrived
    vec3_buffer samples;
    u64_buffer cuts;
    division_buffer division;
    u32_buffer owners; // by cell
} courier;

// The ways by which news of some ghosts goes.
typedef struct news_routes {
    traffic traffic;
    u32_buffer senders; // its own spheres, as they go out
    u32_buffer ghosts;  // as they come in, counted from the first
} news_routes;

typedef struct part {
    team *team;
    bool is_pinned; // so its share does not follow measured time
    u64 whole_count;

    division division;
    u64 *cuts;      // the key at which each rank's cells end
    double *shares; // by rank, adding up to 1
    double busy_seconds;
    u64 split_at, divided_at; // steps

    courier courier;
    u32_buffer ghosted_slots;
    news_routes all_ghosts, listed_ghosts; // a step needs only those on the lists
    u32_buffer news_out, news_in;
    bool has_old_ghosts; // a step has been taken since they were told of
    vec3_buffer homes;   // by row: where each was when the ghosts were chosen
    u32_buffer drift;
    u64 lists_seen; // the solver's count of them
    all_sources sources;
    struct likeness *likeness; // while a picture is drawn; see gather.h
} part;

// upkeep.c

// Makes `world` a part. Between them, the ranks' worlds have every member once.
tumble_status part_split(team *team, bool is_pinned, tumble_world *world);

// Divides space anew, and moves the members to their owners.
tumble_status part_share_out(tumble_world *world);

// Before a step, or with `is_last` after the last: refreshes the members, the ghosts and the lists as the ranks agree.
// Mostly none needs it, and the ghosts' news is then left on its way.
tumble_status part_keep_up(tumble_world *world, bool is_last);

void part_release(part *part);

// division.c

tumble_status part_divide(tumble_world *world);
tumble_status part_weigh_ranks(part *part, const tumble_world *world); // by their devices at first, and then by time
double part_reach(const tumble_world *world);                          // as a division would now need it

// Work between a call with -1 and one with 1 counts as this rank's, less its waits for others.
static inline void part_time_work(part *part, int sign) {
    if (part)
        part->busy_seconds += sign * (wall_time() - part->team->seconds_waiting);
}

// transfer.c

tumble_status part_move_members(tumble_world *world); // to their owners, which leaves no ghosts

// After that. Leaves its plan for spheres in `spheres`, and those that left in the courier's `slots`.
tumble_status part_send_ghosts(tumble_world *world, traffic *spheres);
tumble_status part_index_spheres(tumble_world *world);

// ghosts.c

tumble_status part_choose_ghosts(tumble_world *world);
tumble_status part_route_news(tumble_world *world);               // for new lists
tumble_status part_ready_news(tumble_world *world, trade *trade); // for a step
tumble_status part_take_news(void *world);                        // which finishes its trade
tumble_status part_update_ghosts(tumble_world *world);            // wholly, for anything but a step

// motions.c

tumble_status part_sum_motions(tumble_world *world); // for internal damping; it does nothing in a world that is no part

// exchange.c. These do nothing in a world that is no part.

tumble_status part_sum_loads(tumble_world *world); // of grains on bodies, before they are collected
tumble_status part_sum_flows(tumble_world *world); // into rank 0's planes
enum { MOST_SUMS_ON_DEVICE = 8 };
tumble_status part_sum_on_device(tumble_world *world, double_buffer sums, size_t count);

// To the sums of every rank's planes, or with NULL to zero.
tumble_status part_set_flows(tumble_world *world, const flow_plane *ranks_planes);
