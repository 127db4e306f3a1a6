// A vector of targets against one source tile, for the SIMD twins: a lane is a target, and each source is broadcast.
#pragma once

#include "device/cpu/lanes.h"
#include "gravity/direct_twins.h"

enum { VECTORS_PER_TILE = TILE_SIZE / LANES };

typedef struct target_lanes {
    lanes3 high, low, sum; // a depth is summed in x
    lanes mass, core_squared;
} target_lanes;

typedef struct source_tile {
    const real4 *high, *low, *locals;
    tile_box box;
    u32 members;
} source_tile;

typedef enum wanted { WANTS_PULL, WANTS_DEPTH, WANTS_BOTH_PULLS } wanted;

PORTABLE void load_targets(target_lanes *own, const real4 *high, const real4 *low, u32 vectors) {
    for (u32 v = 0; v < vectors; v++) {
        own[v] = (target_lanes){0};
        for (u32 lane = 0, slot = v * LANES; lane < LANES; lane++, slot++) {
            lanes3_set(&own[v].high, lane, real4_xyz(high[slot]));
            lanes3_set(&own[v].low, lane, real4_xyz(low[slot]));
            own[v].mass[lane] = high[slot].w;
            own[v].core_squared[lane] = low[slot].w;
        }
    }
}

// `push` gathers, lane by lane, minus the pull on the source.
PORTABLE void add_pairs(lanes3 *sum, lanes3 *push, lanes3 offset, lanes law, lanes own_mass, real source_mass,
                        wanted wanted) {
    if (wanted == WANTS_DEPTH)
        sum->x = lanes_fma(law, lanes_all(source_mass), sum->x);
    else
        *sum = lanes3_add_scaled(*sum, offset, law * source_mass);
    if (wanted == WANTS_BOTH_PULLS)
        *push = lanes3_add_scaled(*push, offset, law * own_mass);
}

enum { FAR_GROUP = 2 };
#define FOR_FAR_SOURCES(j) _Pragma("GCC unroll 4") for (u32 j = 0; (j) < TILE_SIZE; (j)++)
#define FOR_FAR_GROUP(v) UNROLL for (u32 v = 0; (v) < FAR_GROUP; (v)++)

// The law is FAR_FACTOR times this. AVX2's rough root would need two terms of the series to reach float's last place.
// Far pulls are many, so they take one, which errs by under 1e-6; its constant, a hair over 5/3, centres that error.
#if !defined(__AVX512F__) && !defined(KERNEL_DOUBLE)
#define FAR_FACTOR(wanted) ((wanted) == WANTS_DEPTH ? 1 : 1.5F)
#else
#define FAR_FACTOR(wanted) 1
#endif

PORTABLE lanes far_law(lanes square, wanted wanted) {
#if !defined(__AVX512F__) && !defined(KERNEL_DOUBLE)
    if (wanted != WANTS_DEPTH) {
        lanes estimate = _mm256_rsqrt_ps(square), squared = estimate * estimate;
        return estimate * squared * lanes_fnma(square, squared, lanes_all(1.66666675F));
    }
#endif
    return lanes_inverse_root(square, wanted == WANTS_DEPTH ? 1 : 3, true);
}

// Takes a group of vectors, which share each source's loads and stores.
PORTABLE void meet_far_tile(target_lanes *RESTRICT own, const source_tile *source, lanes3 *RESTRICT pushes,
                            real core_squared, bool is_varied, wanted wanted) {
    // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): only the mixed build reads the centre
    lanes3 centre = lanes3_all(real4_xyz(source->box.centre)), seen[FAR_GROUP], sums[FAR_GROUP] = {0};
    const real4 *locals = source->locals;
    lanes laws[TILE_SIZE][FAR_GROUP], masses[FAR_GROUP];
    FOR_FAR_GROUP (v) {
        seen[v] = REAL_IS_DOUBLE ? own[v].high : lanes3_add(lanes3_sub(own[v].high, centre), own[v].low);
        masses[v] = own[v].mass * FAR_FACTOR(wanted);
    }
    // Short chains, one loop each, keep the processor busier than one long one.
    FOR_FAR_SOURCES (j)
        FOR_FAR_GROUP (v) {
            lanes core =
                is_varied ? lanes_larger(own[v].core_squared, lanes_all(source->low[j].w)) : lanes_all(core_squared);
            laws[j][v] = lanes3_square_plus(lanes3_sub(lanes3_all(real4_xyz(locals[j])), seen[v]), core);
        }
    FOR_FAR_SOURCES (j)
        FOR_FAR_GROUP (v)
            laws[j][v] = far_law(laws[j][v], wanted);
    FOR_FAR_SOURCES (j) {
        lanes3 push = wanted == WANTS_BOTH_PULLS ? pushes[j] : centre;
        FOR_FAR_GROUP (v)
            add_pairs(&sums[v], &push, lanes3_sub(lanes3_all(real4_xyz(locals[j])), seen[v]), laws[j][v], masses[v],
                      locals[j].w, wanted);
        if (wanted == WANTS_BOTH_PULLS)
            pushes[j] = push;
    }
    FOR_FAR_GROUP (v)
        own[v].sum = lanes3_add_scaled(own[v].sum, sums[v], lanes_all(FAR_FACTOR(wanted)));
}

// `itself` is the first lane's place in the tile, if it is in it.
PORTABLE lanes3 meet_close_tile(const target_lanes *own, const source_tile *source, lanes3 *RESTRICT pushes, u32 itself,
                                bool is_careful, bool is_spline, wanted wanted) {
    lanes3 sum = {0};
    for (u32 j = 0; j < source->members; j++) {
        real4 high = source->high[j], low = source->low[j];
        lanes3 offset = lanes3_sub(lanes3_all(real4_xyz(high)), own->high);
        if (!REAL_IS_DOUBLE)
            offset = lanes3_add(offset, lanes3_sub(lanes3_all(real4_xyz(low)), own->low));
        lanes core = lanes_larger(own->core_squared, lanes_all(low.w));
        lanes square = lanes3_square_plus(offset, is_careful && is_spline ? lanes_all(0) : core);
        lanes law = lanes_inverse_root(square, wanted == WANTS_DEPTH ? 1 : 3, false);
        for (u32 inside = is_careful && is_spline ? lanes_below(square, core) : 0; inside; inside &= inside - 1) {
            int lane = __builtin_ctz(inside);
            law[lane] = spline_law(square[lane], core[lane], wanted == WANTS_DEPTH);
        }
        if (is_careful && j - itself < LANES)
            law[j - itself] = 0;
        add_pairs(&sum, &pushes[j], offset, law, own->mass, high.w, wanted);
    }
    return sum;
}

// Adds what the source tile does to each vector of the target tile and, for both pulls, the reverse to `pushes`.
PORTABLE void meet_tiles(target_lanes *own, lanes3 *pushes, u32 target, u32 source, bool has_boxes, bool is_spline,
                         wanted wanted EACH(PARAMETER, PACKED_BODIES)) {
    u32 first = source * TILE_SIZE;
    source_tile other = {high + first, low + first, locals + first, .members = tiles[source].members};
    tile_path path = choose_path(boxes, target, source, has_boxes, is_spline);
    if (has_boxes)
        other.box = boxes[source];
    bool is_far = path == PATH_FAR || path == PATH_FAR_VARIED;
    for (u32 v = 0; v < DIVIDE_UP(tiles[target].members, LANES); v += is_far ? FAR_GROUP : 1) {
        if (path == PATH_FAR)
            meet_far_tile(own + v, &other, pushes, shared_core_squared(boxes[target], other.box, is_spline), false,
                          wanted);
        else if (path == PATH_FAR_VARIED)
            meet_far_tile(own + v, &other, pushes, 0, true, wanted);
        else if (path == PATH_CLOSE)
            own[v].sum = lanes3_add(own[v].sum, meet_close_tile(&own[v], &other, pushes, 0, false, false, wanted));
        else
            own[v].sum =
                lanes3_add(own[v].sum, meet_close_tile(&own[v], &other, pushes, target * TILE_SIZE + v * LANES - first,
                                                       true, is_spline, wanted));
    }
}
