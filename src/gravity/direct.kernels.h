// The portable all-pairs kernels. An item sums a share of the sources for a few targets of one tile.
#pragma once

#include "gravity/direct_twins.h"

enum { TARGETS_PER_ITEM = 4 }; // so that each source is loaded once for several pairs

// An item's targets, and their sums over one source tile. A depth is summed in x.
typedef struct targets {
    real4 high[TARGETS_PER_ITEM], low[TARGETS_PER_ITEM];
    real3 sum[TARGETS_PER_ITEM];
} targets;

PORTABLE void add_pair(real3 *sum, real3 offset, real weight, bool wants_depth) {
    if (wants_depth)
        sum->x += weight;
    else
        *sum = real3_add_scaled(*sum, offset, weight);
}

PORTABLE void add_far_tile(targets *own, GLOBAL const real4 *locals, GLOBAL const real4 *low, real4 centre,
                           real core_squared, bool is_varied, bool wants_depth) {
    real3 seen[TARGETS_PER_ITEM];
    UNROLL
    for (u32 i = 0; i < TARGETS_PER_ITEM; i++)
        seen[i] = seen_from(centre, own->high[i], own->low[i]);
    UNROLL_BY_16
    for (u32 j = 0; j < TILE_SIZE; j++) {
        real4 source = locals[j];
        UNROLL
        for (u32 i = 0; i < TARGETS_PER_ITEM; i++) {
            real3 offset = real3_sub(real4_xyz(source), seen[i]);
            real square = real3_square_plus(offset, is_varied ? real_larger(own->low[i].w, low[j].w) : core_squared);
            add_pair(&own->sum[i], offset, source.w * quick_plummer_law(square, wants_depth), wants_depth);
        }
    }
}

// `itself` is the first target's place in the tile, if it is in it.
PORTABLE void add_close_tile(targets *own, GLOBAL const real4 *high, GLOBAL const real4 *low, u32 members, u32 itself,
                             bool is_careful, bool is_spline, bool wants_depth) {
    UNROLL_BY_4
    for (u32 j = 0; j < members; j++) {
        real4 source_high = high[j], source_low = low[j];
        UNROLL
        for (u32 i = 0; i < TARGETS_PER_ITEM; i++) {
            real3 offset = offset_between(own->high[i], own->low[i], source_high, source_low);
            real law = pair_law(offset, real_larger(own->low[i].w, source_low.w), is_careful && is_spline, wants_depth);
            add_pair(&own->sum[i], offset, is_careful && j == itself + i ? 0 : source_high.w * law, wants_depth);
        }
    }
}

PORTABLE void sum_one_way(u32 item, bool wants_depth EACH(PARAMETER, ONE_WAY_PARAMETERS)) {
    u32 items_per_share = slot_count / TARGETS_PER_ITEM;
    u32 share = item / items_per_share, slot = item % items_per_share * TARGETS_PER_ITEM, target = slot / TILE_SIZE;
    if (slot % TILE_SIZE >= tiles[target].members)
        return;
    targets own;
    // Short sums in turn, so that one strong pull does not swallow hundreds of weak ones.
    real3 subtotal[TARGETS_PER_ITEM];
    vec3 total[TARGETS_PER_ITEM];
    UNROLL
    for (u32 i = 0; i < TARGETS_PER_ITEM; i++) {
        own.high[i] = high[slot + i], own.low[i] = low[slot + i];
        own.sum[i] = subtotal[i] = real3_all(0), total[i] = vec3_of(0, 0, 0);
    }
    tile_range sources = share_of_sources(tiles[target], share, shares);
    for (u32 source = sources.first; source < sources.end; source++) {
        u32 first = source * TILE_SIZE;
        tile_path path = choose_path(boxes, target, source, has_boxes, is_spline);
        if (path == PATH_FAR)
            add_far_tile(&own, locals + first, low + first, boxes[source].centre,
                         shared_core_squared(boxes[target], boxes[source], is_spline), false, wants_depth);
        else if (path == PATH_FAR_VARIED)
            add_far_tile(&own, locals + first, low + first, boxes[source].centre, 0, true, wants_depth);
        else if (path == PATH_CLOSE)
            add_close_tile(&own, high + first, low + first, tiles[source].members, 0, false, false, wants_depth);
        else
            add_close_tile(&own, high + first, low + first, tiles[source].members, slot - first, true, is_spline,
                           wants_depth);
        UNROLL
        for (u32 i = 0; i < TARGETS_PER_ITEM; i++) {
            subtotal[i] = real3_add(subtotal[i], own.sum[i]);
            own.sum[i] = real3_all(0);
        }
        if (!REAL_IS_DOUBLE && is_time_to_flush(source, sources)) {
            UNROLL
            for (u32 i = 0; i < TARGETS_PER_ITEM; i++) {
                total[i] = vec3_add(total[i], real3_widen(subtotal[i]));
                subtotal[i] = real3_all(0);
            }
        }
    }
    UNROLL
    for (u32 i = 0; i < TARGETS_PER_ITEM; i++)
        store_partial(partial, share, slot + i, slot_count, REAL_IS_DOUBLE ? subtotal[i] : real3_narrow(total[i]));
}

COSTLY_KERNEL(gravity_pull, 8, ONE_WAY_PARAMETERS) {
    sum_one_way(item, false EACH(PASS, ONE_WAY_PARAMETERS));
}

COSTLY_KERNEL(gravity_depth, 8, ONE_WAY_PARAMETERS) {
    sum_one_way(item, true EACH(PASS, ONE_WAY_PARAMETERS));
}
