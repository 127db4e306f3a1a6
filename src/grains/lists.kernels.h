// Building the lists of neighbours. An item is a sphere.
#pragma once

#include "grains/search.h"
#include "space/hilbert.h"

enum { SORT_BITS_PER_AXIS = 10, SORT_CELL_BITS = 3 * SORT_BITS_PER_AXIS };

// The curve repeats every 1,024 cells, which costs a wider scene only a little locality. Spheres that are gone get
// `last_key`.
COSTLY_KERNEL(grains_sort_keys, 1024, SPHERE_PARAMETERS, OUT(u64, keys), OUT(u32, order), VALUE(u32, level_bits),
              VALUE(u64, last_key)) {
    spheres all = SPHERES_IN_PASS(0);
    u32 tag = spins[all.now + item].tag, within = (1U << SORT_BITS_PER_AXIS) - 1;
    order[item] = item;
    keys[item] = last_key;
    if (tag & TAG_GONE)
        return;
    cell own = cell_of(settings, level_in(tag), exact[item].position);
    keys[item] = ((u64)identities[item].world << level_bits | level_in(tag)) << SORT_CELL_BITS |
                 hilbert_key(own.x & within, own.y & within, own.z & within, SORT_BITS_PER_AXIS);
}

// The order within a bucket depends on timing, and no result on it.
KERNEL(grains_count_buckets, SPHERE_PARAMETERS, OUT(u32, bucket_starts), OUT(u32, ranks)) {
    spheres all = SPHERES_IN_PASS(0);
    u32 tag = spins[all.now + item].tag;
    if (!(tag & TAG_GONE))
        ranks[item] = atomic_add_u32(&bucket_starts[bucket_of_sphere(&all, item, tag)], 1);
}

// Places are filed by bucket on the side that is not in use.
KERNEL(grains_fill_buckets, SPHERE_PARAMETERS, IN(u32, bucket_starts), IN(u32, ranks), OUT(u32, filed)) {
    spheres all = SPHERES_IN_PASS(0);
    u32 tag = spins[all.now + item].tag;
    if (item == 0)
        status->moved[0] = status->moved[1] = status->near_wall_count = status->wall_entry_count = 0;
    if (tag & TAG_GONE)
        return;
    u32 at = bucket_starts[bucket_of_sphere(&all, item, tag)] + ranks[item];
    filed[at] = item;
    places[all.next + at] = places[all.now + item];
}

PORTABLE void search_filed(const spheres *all, search *search, u32 first, u32 end) {
    search_one_by_one(all, search, first, end);
}

COSTLY_KERNEL(grains_list_neighbours, 128, SEARCH_PARAMETERS) {
    spheres all = SPHERES_IN_PASS(0);
    ledger ledger = {EACH(LISTED, LEDGER_PARAMETERS)};
    u32 tag = spins[all.now + item].tag;
    search search = start_search(&all, bucket_starts, filed, item);
    search_levels(&all, &search, tag);
    finish_list(&all, halt, &ledger, &search, level_in(tag), asks_both_sides);
}

SIMD_TWIN(grains_list_neighbours_simd, 128, SEARCH_PARAMETERS)

// Marks the ghosts that have a list or are on one, and the spans that have a ghost or one on a list.
KERNEL(grains_mark_ghosts, IN(grain_settings, settings), IN(anchor, anchors), IN(u32, lists), VALUE(u32, first_ghost),
       OUT(u32, listed_ghosts), OUT(u32, late_spans)) {
    GLOBAL const u32 *list = lists + list_place(settings->list_width, item, 0);
    u32 length = anchors[item].neighbours & ~NEAR_WALL;
    bool is_late = item >= first_ghost;
    if (is_late && length)
        atomic_raise_u32(&listed_ghosts[item - first_ghost], 1);
    for (u32 slot = 0; slot < length; slot++) {
        u32 other = list[slot * BUNDLE] & ENTRY_SPHERE;
        if (other >= first_ghost)
            atomic_raise_u32(&listed_ghosts[other - first_ghost], 1), is_late = true;
    }
    if (is_late)
        atomic_raise_u32(&late_spans[item / SPAN], 1);
}
