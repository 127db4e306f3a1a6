// The two-way kernel for AVX2 and AVX-512. An item is a meeting of two strips, and alone writes its rows of sums.
#pragma once

#include "gravity/strips.h"
#include "gravity/tile_lanes.h"

TWIN(gravity_two_way_simd, TWO_WAY_PARAMETERS) {
    meeting meeting = meeting_of(item, tiles, first_tile, tile_count, first_diagonal);
    if (meeting.is_repeat)
        return;
    target_lanes own[STRIP * VECTORS_PER_TILE];
    u32 first_slot = meeting.targets.first * TILE_SIZE, slots = meeting.targets.end * TILE_SIZE - first_slot;
    load_targets(own, high + first_slot, low + first_slot, slots / LANES);

    for (u32 source = meeting.sources.first; source < meeting.sources.end; source++) {
        lanes3 pushes[TILE_SIZE] = {0};
        // Within one strip a source meets the tiles before it, and then itself one way.
        u32 end = meeting.is_one_strip ? source : meeting.targets.end;
        target_lanes *vectors = own;
        for (u32 target = meeting.targets.first; target < end; target++, vectors += VECTORS_PER_TILE)
            meet_tiles(vectors, pushes, target, source, true, is_spline, WANTS_BOTH_PULLS EACH(PASS, PACKED_BODIES));
        if (meeting.is_one_strip)
            meet_tiles(vectors, pushes, source, source, true, is_spline, WANTS_PULL EACH(PASS, PACKED_BODIES));
        for (u32 j = 0; j < TILE_SIZE; j++)
            add_to_row(paired, paired_slot_count, meeting, SOURCE_ROW, source * TILE_SIZE + j,
                       real3_scale(lanes3_total(pushes[j]), -1));
    }
    for (u32 i = 0; i < slots; i++)
        add_to_row(paired, paired_slot_count, meeting, TARGET_ROW, first_slot + i,
                   lanes3_get(&own[i / LANES].sum, i % LANES));
}
