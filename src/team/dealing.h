// Collective calls on arrays in the hosts' memory. A NULL team stands for one rank alone, so that the same code serves
// a world that is split and one that is not.
#pragma once

#include "team/team.h"

static inline u32 team_rank(const team *team) {
    return team ? team->rank : 0;
}

static inline u32 team_ranks(const team *team) {
    return team ? team->ranks : 1;
}

typedef struct headcount {
    u64 before, total; // of the lower ranks, and of all
} headcount;

tumble_status team_count(team *team, u64 own, headcount *count);

// These replace an array from malloc, and its count; free it even when they fail. What arrives lies in the order of
// ranks unless it is sorted.

// Each rank gets an even stretch of every rank's array.
tumble_status team_spread(team *team, void *pointer_to_array, size_t *count, size_t element_bytes);

typedef int element_order(const void *one, const void *other); // as for qsort, with no two equal

// One rank, or every rank, gets all the elements, sorted. Each array is in order already.
tumble_status team_collect(team *team, u32 to, void *pointer_to_array, size_t *count, size_t element_bytes,
                           element_order *order);

// Each rank gets a stretch of all the elements, sorted, and about as many as any other. Each array is in order already.
tumble_status team_sort(team *team, void *pointer_to_array, size_t *count, size_t element_bytes, element_order *order);
