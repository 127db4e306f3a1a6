// Putting the ranks' records into one order, a window at a time, so that no rank needs room for them all.
//
// Each rank has its own by rising key. The first ranks, up to a limit, are *takers*, and each is handed a stretch of
// the whole.
#pragma once

#include "team/dealing.h"

enum { MOST_TAKERS = 256 };

typedef struct collation {
    team *team; // NULL on one device, which takes its own records
    const u64 *keys;
    size_t count;
    u32 takers;
    u64 cuts[MOST_TAKERS + 1]; // the keys between stretches
    bool takes;
    u64 total, first, taken; // records of all ranks, before this rank's stretch, and in it
} collation;

// The keys, under 2^63, must outlast the plan, and are not needed without a team. If no two are alike, every stretch
// starts at an even place.
tumble_status collation_plan(team *team, const u64 *keys, size_t count, u32 takers, collation *plan);

typedef struct record_flow {
    size_t bytes;
    size_t window;     // keys that a taker is handed at once; without a team, records
    const void *array; // this rank's records, or else
    tumble_status (*give)(void *context, size_t first, size_t count, void *records);
    tumble_status (*take)(void *context, u64 first, size_t count, const void *records); // counting within its stretch
    void *context;
} record_flow;

// One rank's records of one key keep their order.
tumble_status collate(const collation *plan, const record_flow *flow);

// Each taker gets its whole stretch, and the others nothing, in new memory that is to be freed even when this fails.
tumble_status collate_into(const collation *plan, const void *array, size_t bytes, void *pointer_to_array);

// Replaces each of the rising `keys` by the place of its record among all ranks', or by the rank that has it.
typedef enum sought { FIND_PLACES, FIND_RANKS } sought;
tumble_status collation_find(const collation *plan, sought sought, u64 *keys, u32 count);
