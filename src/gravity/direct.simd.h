// The one-way kernels for AVX2 and AVX-512: a lane is a target, and each source is broadcast.
#pragma once

#include "device/cpu/lanes.h"
#include "gravity/direct_twins.h"

enum { VECTORS_PER_TILE = TILE / LANES };

typedef struct target_lanes {
    lanes3 high, low, sum; // a depth is summed in x
    lanes core_squared;
} target_lanes;

PORTABLE lanes3 add_pairs(lanes3 sum, lanes3 offset, lanes weight, bool wants_depth) {
    return wants_depth ? (lanes3){sum.x + weight, sum.y, sum.z} : lanes3_add_scaled(sum, offset, weight);
}

PORTABLE lanes3 pull_of_far_tile(const target_lanes *own, const real4 *locals, const real4 *low, real4 centre,
                                 real core_squared, bool is_varied, bool wants_depth) {
    lanes3 seen =
        REAL_IS_DOUBLE ? own->high : lanes3_add(lanes3_sub(own->high, lanes3_all(real4_xyz(centre))), own->low);
    lanes3 sum = {0};
    // Squares first, then the rest: two short chains keep the processor busier than one long one.
    lanes weights[TILE];
    for (u32 j = 0; j < TILE; j++) {
        lanes core = is_varied ? lanes_larger(own->core_squared, lanes_all(low[j].w)) : lanes_all(core_squared);
        weights[j] = lanes3_square_plus(lanes3_sub(lanes3_all(real4_xyz(locals[j])), seen), core);
    }
    for (u32 j = 0; j < TILE; j++) {
        lanes weight = lanes_over_root(lanes_all(locals[j].w), weights[j], wants_depth ? 1 : 3);
        sum = add_pairs(sum, lanes3_sub(lanes3_all(real4_xyz(locals[j])), seen), weight, wants_depth);
    }
    return sum;
}

// `itself` is the first lane's place in the tile, if it is in it.
PORTABLE lanes3 pull_of_close_tile(const target_lanes *own, const real4 *high, const real4 *low, u32 members,
                                   u32 itself, bool is_careful, bool is_spline, bool wants_depth) {
    lanes3 sum = {0};
    for (u32 j = 0; j < members; j++) {
        lanes3 offset = lanes3_sub(lanes3_all(real4_xyz(high[j])), own->high);
        if (!REAL_IS_DOUBLE)
            offset = lanes3_add(offset, lanes3_sub(lanes3_all(real4_xyz(low[j])), own->low));
        lanes core = lanes_larger(own->core_squared, lanes_all(low[j].w));
        lanes square = lanes3_square_plus(offset, is_careful && is_spline ? lanes_all(0) : core);
        lanes weight = lanes_over_root(lanes_all(high[j].w), square, wants_depth ? 1 : 3);
        for (u32 inside = is_careful && is_spline ? lanes_below(square, core) : 0; inside; inside &= inside - 1) {
            int lane = __builtin_ctz(inside);
            weight[lane] = high[j].w * spline_law(square[lane], core[lane], wants_depth);
        }
        if (is_careful && j - itself < LANES)
            weight[j - itself] = 0;
        sum = add_pairs(sum, offset, weight, wants_depth);
    }
    return sum;
}

PORTABLE void sum_in_lanes(u32 item, bool wants_depth EACH(PARAMETER, ONE_WAY_PARAMETERS)) {
    u32 share = item / (slot_count / TILE), target = item % (slot_count / TILE), slot = target * TILE;
    u32 vectors = DIVIDE_UP(tiles[target].members, LANES);
    target_lanes own[VECTORS_PER_TILE] = {0};
    vec3 total[TILE] = {0};
    for (u32 i = 0; i < vectors * LANES; i++) {
        lanes3_set(&own[i / LANES].high, i % LANES, real4_xyz(high[slot + i]));
        lanes3_set(&own[i / LANES].low, i % LANES, real4_xyz(low[slot + i]));
        own[i / LANES].core_squared[i % LANES] = low[slot + i].w;
    }
    tile_range sources = share_of_sources(tiles[target], share, shares);
    for (u32 source = sources.first; source < sources.end; source++) {
        u32 first = source * TILE, members = tiles[source].members;
        tile_path path = choose_path(boxes, target, source, has_boxes, is_spline);
        for (u32 v = 0; v < vectors; v++) {
            lanes3 sum;
            if (path == PATH_FAR)
                sum =
                    pull_of_far_tile(&own[v], locals + first, low + first, boxes[source].centre,
                                     shared_core_squared(boxes[target], boxes[source], is_spline), false, wants_depth);
            else if (path == PATH_FAR_VARIED)
                sum =
                    pull_of_far_tile(&own[v], locals + first, low + first, boxes[source].centre, 0, true, wants_depth);
            else if (path == PATH_CLOSE)
                sum = pull_of_close_tile(&own[v], high + first, low + first, members, 0, false, false, wants_depth);
            else
                sum = pull_of_close_tile(&own[v], high + first, low + first, members, slot + v * LANES - first, true,
                                         is_spline, wants_depth);
            own[v].sum = lanes3_add(own[v].sum, sum);
        }
        if (!is_time_to_flush(source, sources))
            continue;
        for (u32 v = 0; v < vectors; v++) {
            for (u32 lane = 0; lane < LANES; lane++)
                total[v * LANES + lane] = vec3_add(total[v * LANES + lane], real3_widen(lanes3_get(&own[v].sum, lane)));
            own[v].sum = (lanes3){0};
        }
    }
    for (u32 i = 0; i < vectors * LANES; i++)
        store_partial(partial, share, slot + i, slot_count, real3_narrow(total[i]));
}

TWIN(gravity_pull_simd, ONE_WAY_PARAMETERS) {
    sum_in_lanes(item, false EACH(PASS, ONE_WAY_PARAMETERS));
}

TWIN(gravity_depth_simd, ONE_WAY_PARAMETERS) {
    sum_in_lanes(item, true EACH(PASS, ONE_WAY_PARAMETERS));
}
