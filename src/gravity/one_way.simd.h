// The one-way kernels for AVX2 and AVX-512.
#pragma once

#include "gravity/tile_lanes.h"

PORTABLE void sum_in_lanes(u32 item, wanted wanted EACH(PARAMETER, ONE_WAY_PARAMETERS)) {
    u32 share = item / (slot_count / TILE_SIZE), target = item % (slot_count / TILE_SIZE), slot = target * TILE_SIZE;
    u32 vectors = DIVIDE_UP(tiles[target].members, LANES);
    target_lanes own[VECTORS_PER_TILE];
    lanes3 unused_pushes[TILE_SIZE];
    vec3 total[TILE_SIZE] = {0};
    load_targets(own, high + slot, low + slot, DIVIDE_UP(vectors, FAR_GROUP) * FAR_GROUP);
    tile_range sources = share_of_sources(tiles[target], share, shares);
    for (u32 source = sources.first; source < sources.end; source++) {
        meet_tiles(own, unused_pushes, target, source, has_boxes, is_spline, wanted EACH(PASS, PACKED_BODIES));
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
    sum_in_lanes(item, WANTS_PULL EACH(PASS, ONE_WAY_PARAMETERS));
}

TWIN(gravity_depth_simd, ONE_WAY_PARAMETERS) {
    sum_in_lanes(item, WANTS_DEPTH EACH(PASS, ONE_WAY_PARAMETERS));
}
