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

enum { FAR_GROUP = 2, FAR_LAG = 4 };
#define FOR_FAR_GROUP(v) UNROLL for (u32 v = 0; (v) < FAR_GROUP; (v)++)

// The law is FAR_FACTOR times this. Far pulls are many, so their errors cancel.
#define FAR_FACTOR(wanted) ((wanted) == WANTS_DEPTH ? 1 : ROUGH_FACTOR)

PORTABLE lanes far_law(lanes square, wanted wanted) {
    return wanted == WANTS_DEPTH ? lanes_inverse_root(square, 1, true) : lanes_rough_inverse_cube(square);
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
    // Short chains keep the processor busier than one long one, so each stage runs well behind the one before.
#define SQUARE_OF(j, v)                                                                           \
    lanes3_square_plus(lanes3_sub(lanes3_all(real4_xyz(locals[j])), seen[v]),                     \
                       is_varied ? lanes_larger(own[v].core_squared, lanes_all(source->low[j].w)) \
                                 : lanes_all(core_squared))
    UNROLL
    for (u32 j = 0; j < FAR_LAG; j++)
        FOR_FAR_GROUP (v)
            laws[j][v] = SQUARE_OF(j, v);
#pragma GCC unroll 2
    for (u32 j = FAR_LAG; j < TILE_SIZE; j++)
        FOR_FAR_GROUP (v)
            laws[j - FAR_LAG][v] = far_law(laws[j - FAR_LAG][v], wanted), laws[j][v] = SQUARE_OF(j, v);
    UNROLL
    for (u32 j = TILE_SIZE - FAR_LAG; j < TILE_SIZE; j++)
        FOR_FAR_GROUP (v)
            laws[j][v] = far_law(laws[j][v], wanted);
#undef SQUARE_OF
#pragma GCC unroll 2
    for (u32 j = 0; j < TILE_SIZE; j++) {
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
    lanes3 sum = {0}, offsets[TILE_SIZE];
    lanes laws[TILE_SIZE];
    bool has_cores = is_careful && is_spline;
    for (u32 j = 0; j < source->members; j++) {
        real4 high = source->high[j], low = source->low[j];
        lanes3 offset = lanes3_sub(lanes3_all(real4_xyz(high)), own->high);
        if (!REAL_IS_DOUBLE)
            offset = lanes3_add(offset, lanes3_sub(lanes3_all(real4_xyz(low)), own->low));
        offsets[j] = offset;
        laws[j] =
            lanes3_square_plus(offset, has_cores ? lanes_all(0) : lanes_larger(own->core_squared, lanes_all(low.w)));
    }
    for (u32 j = 0; j < source->members; j++) {
        lanes square = laws[j], core = lanes_larger(own->core_squared, lanes_all(source->low[j].w));
        laws[j] = lanes_inverse_root(square, wanted == WANTS_DEPTH ? 1 : 3, false);
        for (u32 inside = has_cores ? lanes_below(square, core) : 0; inside; inside &= inside - 1) {
            int lane = __builtin_ctz(inside);
            laws[j][lane] = spline_law(square[lane], core[lane], wanted == WANTS_DEPTH);
        }
        if (is_careful && j - itself < LANES)
            laws[j][j - itself] = 0;
    }
    for (u32 j = 0; j < source->members; j++)
        add_pairs(&sum, &pushes[j], offsets[j], laws[j], own->mass, source->high[j].w, wanted);
    return sum;
}

PORTABLE lanes gap_along(lanes high, lanes low, real centre, real half_side) {
    return lanes_larger(lanes_abs(high - centre) - (lanes_abs(low) + half_side), lanes_all(0));
}

// As gap_to_body_squared, for a group of vectors.
PORTABLE bool any_is_within(const target_lanes *own, tile_box box, real square) {
    u32 beyond = (1U << LANES) - 1;
    FOR_FAR_GROUP (v) {
        lanes3 gap = {gap_along(own[v].high.x, own[v].low.x, box.centre.x, box.half_sides.x),
                      gap_along(own[v].high.y, own[v].low.y, box.centre.y, box.half_sides.y),
                      gap_along(own[v].high.z, own[v].low.z, box.centre.z, box.half_sides.z)};
        beyond &= lanes_below(lanes_all(square), lanes3_square_plus(gap, lanes_all(0)));
    }
    return beyond != (1U << LANES) - 1;
}

// Adds what the source tile does to each vector of the target tile and, for both pulls, the reverse to `pushes`.
PORTABLE void meet_tiles(target_lanes *own, lanes3 *pushes, u32 target, u32 source, bool has_boxes, bool is_spline,
                         wanted wanted EACH(PARAMETER, PACKED_BODIES)) {
    u32 first = source * TILE_SIZE, vectors = DIVIDE_UP(tiles[target].members, LANES);
    source_tile other = {high + first, low + first, locals + first, .members = tiles[source].members};
    tile_path of_tiles = choose_path(boxes, target, source, has_boxes, is_spline);
    if (has_boxes)
        other.box = boxes[source];
    // Wide tiles are mostly empty, so where two boxes are close, the targets themselves often are not.
    bool may_be_far = has_boxes && target != source && (of_tiles == PATH_CLOSE || of_tiles == PATH_CAREFUL);
    for (u32 group = 0; group < vectors; group += FAR_GROUP) {
        tile_path path = of_tiles;
        if (may_be_far && !any_is_within(own + group, other.box, close_square(boxes[target], other.box, is_spline)))
            path = far_path(boxes[target], other.box, is_spline);
        if (path == PATH_FAR)
            meet_far_tile(own + group, &other, pushes, shared_core_squared(boxes[target], other.box, is_spline), false,
                          wanted);
        else if (path == PATH_FAR_VARIED)
            meet_far_tile(own + group, &other, pushes, 0, true, wanted);
        for (u32 v = group; v < MIN(group + FAR_GROUP, vectors); v++)
            if (path == PATH_CLOSE)
                own[v].sum = lanes3_add(own[v].sum, meet_close_tile(&own[v], &other, pushes, 0, false, false, wanted));
            else if (path == PATH_CAREFUL)
                own[v].sum = lanes3_add(own[v].sum,
                                        meet_close_tile(&own[v], &other, pushes, target * TILE_SIZE + v * LANES - first,
                                                        true, is_spline, wanted));
    }
}
