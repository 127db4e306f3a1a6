// Looking at the members of all the parts. Calls that return a status are collective.
#pragma once

#include "team/collation.h"
#include "tumble/picture.h"
#include "world/part/part.h"
#include "world/part/shares.h"
#include "world/world.h"

static inline bool part_is_first(const tumble_world *world) { // or the world is whole
    return team_rank(world_team(world)) == 0;
}

// Rank 0 gets a column of every part, in new memory that is to be freed even when this fails. The plan is for the
// rising `rows`, or with NULL for all that are owned.
tumble_status part_gather_column(const collation *plan, buffer *column, const u32 *rows, void *pointer_to_array);

// From the solver's records, makes those of every contact that an owned grain has, each once. The array may move.
tumble_status part_complete_contacts(tumble_world *world, contact_record **records, u32 *count);

// What a picture needs of the members, on rank 0's device. A painter of its part draws this.
typedef struct likeness {
    particles rows;
    double_buffer values; // if the colouring is by force or stress
} likeness;

// Of more than `most` members it takes a sample of about that many, and swells the grains to fill the same volume.
tumble_status part_take_likeness(tumble_world *world, tumble_colouring colouring, u64 most);
void part_drop_likeness(tumble_world *world); // on any world, and on one rank alone
