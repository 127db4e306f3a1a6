// Adding to the members that ranks hold between them, and changing them.
//
// A *share* is an ordinary world with some of a system's members, under the ids and keys that they have in the whole.
// part_split makes parts of them. With a NULL team, and in a world that is no part, there is nothing to do.
#pragma once

#include "team/dealing.h"
#include "tumble/world.h"

team *part_team(const tumble_world *world); // NULL if it is no part

// The places that a selection may have: in a part, only its own members'.
u64 part_own_count(const tumble_world *world);

// Leaves the next ids, and the keys of that many spheres, to members that another rank adds.
tumble_status part_pass_over(tumble_world *world, u64 members, u64 spheres);

// Gives every rank what any has recorded of new grains' sizes and masses. The scale of flows is taken from the first
// grains that a world is given, so only ranks that have some of those have a say in it.
tumble_status part_pool_records(team *team, tumble_world *world, bool has_say);

// So that each rank can read its own members and the bodies, without the others.
tumble_status part_show_members(tumble_world *world);

tumble_status part_before_adding(tumble_world *world);

// After members were added, or their motions set, on any rank.
tumble_status part_after_changing(tumble_world *world);
