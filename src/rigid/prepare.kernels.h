// From fresh contacts to tiles.
#pragma once

#include "rigid/preparation.h"

typedef struct pair_yield {
    mobility bodies[2];
    real3 arms[2];
} pair_yield;

// The relative motion at the patch's middle that a unit force and torque there make.
PORTABLE motion yield_to(const pair_yield *pair, real3 force, real3 torque) {
    motion sum = motion_zero();
    UNROLL
    for (u32 side = 0; side < 2; side++) {
        motion own =
            response_to(pair->bodies[side], motion_of(force, real3_add(torque, real3_cross(pair->arms[side], force))));
        real3 spin = real4_xyz(own.angular);
        sum = motion_add_scaled(
            sum, motion_of(real3_add(real4_xyz(own.linear), real3_cross(spin, pair->arms[side])), spin), 1);
    }
    return sum;
}

// One over the larger eigenvalue of a symmetric 2 x 2 matrix: the same gain both ways keeps friction against the slip.
PORTABLE real round_gain(real along, real mixed, real across) {
    real mean = (along + across) / 2, difference = (along - across) / (2 * mean), skew = mixed / mean;
    return 1 / (mean * (1 + REAL_FUNCTION(sqrt)(difference * difference + skew * skew)));
}

typedef struct patch {
    real3 middle;
    real arm; // the mean distance of its points from that
} patch;

PORTABLE patch patch_of(const real4 *points, u32 count) {
    patch found = {real4_xyz(points[0]), 0};
    if (count == 1)
        return found;
    real nearest = points[0].w, square = 0, weights[MOST_POINTS], total = 0;
    UNROLL
    for (u32 i = 1; i < MOST_POINTS; i++) {
        nearest = real_smaller(nearest, points[i].w);
        square = real_larger(square, real3_square_plus(real3_sub(real4_xyz(points[i]), found.middle), 0));
    }
    real band = LIFTED_SLOPE * REAL_FUNCTION(sqrt)(square);
    real3 sum = real3_all(0);
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++) {
        real lift = points[i].w - real_larger(nearest, (real)0);
        weights[i] = i >= count ? 0 : lift <= 0 ? 1 : lift < band ? 1 - lift / band : 0;
        sum = real3_add_scaled(sum, real4_xyz(points[i]), weights[i]), total += weights[i];
    }
    found.middle = real3_scale(sum, 1 / total);
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++)
        found.arm += weights[i] / total *
                     REAL_FUNCTION(sqrt)(real3_square_plus(real3_sub(real4_xyz(points[i]), found.middle), 0));
    return found;
}

PORTABLE mobility share_of_body(GLOBAL const stride *own, GLOBAL const mobility *whole, u32 features, real shares) {
    mobility body = {real4_of(real3_all(own->spin.w), own->velocity.w), real4_of(real3_all(0), 0)};
    if (features & HAS_TENSORS)
        body = *whole;
    body.diagonal = real4_of(real3_scale(real4_xyz(body.diagonal), shares), body.diagonal.w * shares);
    body.across = real4_of(real3_scale(real4_xyz(body.across), shares), 0);
    return body;
}

PORTABLE void put_extras(GLOBAL real *lane, const contact_axes *axes, const pair_yield *pair, real4 roll, surface own,
                         real3 belt, real substep) {
    real3 none = real3_all(0), belt_parts = into_axes(axes, belt);
    real twisting = real3_dot(axes->normal, real4_xyz(yield_to(pair, none, axes->normal).angular));
    real3 along = into_axes(axes, real4_xyz(yield_to(pair, none, axes->along).angular));
    real across = real3_dot(axes->across, real4_xyz(yield_to(pair, none, axes->across).angular));
    set_word(lane, WORD_BELT, belt_parts.y), set_word(lane, WORD_BELT + 1, belt_parts.z);
    set_word(lane, WORD_ROLL_ARMS, own.twisting_friction * roll.w);
    set_word(lane, WORD_ROLL_ARMS + 1, own.rolling_friction * roll.w);
    set_word(lane, WORD_ROLL_GAINS, 1 / twisting);
    set_word(lane, WORD_ROLL_GAINS + 1, round_gain(along.y, along.z, across));
    set_vector(lane, WORD_ROLL, real3_scale(into_axes(axes, real4_xyz(roll)), substep));
}

// Completes the yields, of which `diagonal` has the first. `pushed_spin` is what a unit push makes.
PORTABLE void put_patch(GLOBAL real *lane, const contact_axes *axes, const pair_yield *pair, real3 pushed_spin,
                        real arm, real twist, real3 *diagonal, real3 *mixed) {
    real3 none = real3_all(0), tilts = into_axes(axes, pushed_spin);
    real3 tilted = into_axes(axes, real4_xyz(yield_to(pair, none, axes->along).angular));
    real twisting = arm * arm * real3_dot(axes->normal, real4_xyz(yield_to(pair, none, axes->normal).angular));
    bool can_twist = twisting > (real)1e-8F * diagonal->x;
    diagonal->y = tilted.y;
    diagonal->z = real3_dot(axes->across, real4_xyz(yield_to(pair, none, axes->across).angular));
    *mixed = real3_of(tilts.y, tilts.z, tilted.z);
    set_vector(lane, WORD_YIELDS, *diagonal), set_vector(lane, WORD_YIELDS + 3, *mixed);
    set_word(lane, WORD_TWIST_ARM, can_twist ? arm : 0);
    set_word(lane, WORD_TWIST_GAIN, 1 / (can_twist ? twisting : diagonal->x));
    set_word(lane, WORD_TWIST, can_twist ? twist / arm : 0);
    set_vector(lane, WORD_TOTAL_TORQUE, none);
}

PORTABLE void empty_rest_of_tile(u32 last_lane, u32 ground, GLOBAL u32 *lane_ends, GLOBAL real *words) {
    for (u32 lane = last_lane + 1; lane % TILE; lane++)
        lane_ends[lane_end_place(lane, 0)] = lane_ends[lane_end_place(lane, 1)] = ground;
#if !defined(__CUDACC__) && !defined(TUMBLE_OPENCL_C)
    // A vector works on its empty lanes too, and must not meet leftovers that are slow to compute with.
    for (u32 word = 0; word < LANE_WORDS; word++)
        for (u32 lane = last_lane + 1; lane % TILE; lane++)
            words[first_word_of(lane) + (u64)word * TILE] = 0;
#endif
    (void)words;
}

// An item is a place in the sorted order.
COSTLY_KERNEL(rigid_prepare_contacts, 256, PREPARE_PARAMETERS) {
    if (item >= run_starts[SLEEPING_RUN])
        return;
    u32 run = (u32)keys[item], features = run % FEATURE_SETS, number = run_lanes[run] + item - run_starts[run];
    u32 tag = tags[slots[item]], count = tag_points(tag), ends[2];
    GLOBAL const contact *own = fresh + slots[item];
    GLOBAL real *lane = words + first_word_of(number);
    if (number % TILE == 0)
        tile_features[number / TILE] = features;
    if (item + 1 == run_starts[run + 1])
        empty_rest_of_tile(number, ground, lane_ends, words);

    real4 points[MOST_POINTS], pushes = own->pushes;
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++)
        points[i] = i == 0 || i < count ? own->points[i] : points[0];
    patch where = patch_of(points, count);
    contact_axes axes = axes_about(real4_xyz(own->normal));
    pair_yield pair;
    real3 none = real3_all(0), closing = none; // along the normal, and the two tilts
    real least_impact = 0, h = (real)substep;
    UNROLL
    for (u32 side = 0; side < 2; side++) {
        u32 body = ends[side] = candidates[slots[item]].bodies[side] & ~WALL_MARK;
        real parts = run / FEATURE_SETS == SHARED_BATCH ? (real)MAX(shares[body], 1) : 1;
        pair.bodies[side] = share_of_body(strides + body, mobilities + body, features, parts);
        pair.arms[side] = side ? real3_add(where.middle, real4_xyz(own->between)) : where.middle;
        lane_ends[lane_end_place(number, side)] = body;
        set_vector(lane, WORD_ARMS + 3 * side, pair.arms[side]);
        if (features & HAS_TENSORS) {
            set_word(lane, WORD_MASSES + 7 * side, pair.bodies[side].diagonal.w);
            set_vector(lane, WORD_MASSES + 7 * side + 1, real4_xyz(pair.bodies[side].diagonal));
            set_vector(lane, WORD_MASSES + 7 * side + 4, real4_xyz(pair.bodies[side].across));
        }
        if (has_rebounds) {
            real3 spin = real4_xyz(strides[body].spin), parts_of = into_axes(&axes, spin);
            parts_of.x = real3_dot(axes.normal,
                                   real3_add(real4_xyz(strides[body].velocity), real3_cross(spin, pair.arms[side])));
            closing = real3_add_scaled(closing, parts_of, side ? 1 : -1);
            least_impact = real_larger(least_impact, strides[body].shift.w);
        }
    }

    surface material = surfaces[tag >> TAG_SURFACE];
    real3 along = into_axes(&axes, real4_xyz(yield_to(&pair, axes.along, none).linear));
    real across = real3_dot(axes.across, real4_xyz(yield_to(&pair, axes.across, none).linear));
    real3 drag = real3_scale(into_axes(&axes, real4_xyz(own->drag)), h);
    set_vector(lane, WORD_NORMAL, axes.normal);
    set_word(lane, WORD_FRICTION, material.friction);
    set_word(lane, WORD_DRAG_GAIN, round_gain(along.y, along.z, across));
    set_word(lane, WORD_DRAG, drag.y), set_word(lane, WORD_DRAG + 1, drag.z);
    set_vector(lane, WORD_TOTAL_FORCE, none);

    motion pushed = yield_to(&pair, axes.normal, none);
    real3 diagonal = real3_of(real3_dot(axes.normal, real4_xyz(pushed.linear)), 0, 0), mixed = none;
    if (features & HAS_POINTS)
        put_patch(lane, &axes, &pair, real4_xyz(pushed.angular), where.arm, own->normal.w * h, &diagonal, &mixed);
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++) {
        if (i && !(features & HAS_POINTS))
            continue;
        real3 offset = into_axes(&axes, real3_sub(real4_xyz(points[i]), where.middle));
        real3 row = real3_of(1, offset.z, -offset.y);
        real yield = real3_dot(diagonal, real3_times(row, row)) +
                     2 * (mixed.x * row.y + mixed.y * row.z + mixed.z * row.y * row.z);
        real impact = real3_dot(row, closing);
        set_word(lane, WORD_GAPS + i, points[i].w + own->between.w);
        set_word(lane, WORD_GAINS + i, i < count ? 1 / yield : 0);
        set_word(lane, WORD_PUSHES + i, quad_part(pushes, i) * h);
        if (has_rebounds)
            set_word(lane, WORD_REBOUNDS + i,
                     impact > least_impact ? rebound_of(&surfaces[tag >> TAG_SURFACE], impact) : 0);
        if (features & HAS_POINTS)
            set_word(lane, WORD_LEVERS + 2 * i, row.y), set_word(lane, WORD_LEVERS + 2 * i + 1, row.z);
    }
    if (features & HAS_EXTRAS)
        put_extras(lane, &axes, &pair, own->roll, material,
                   real3_narrow(vec3_sub(bodies[ends[0]].surface_velocity, bodies[ends[1]].surface_velocity)), h);
}

// Items are tiles.
SIMD_TWIN(rigid_prepare_contacts_simd, 32, PREPARE_PARAMETERS)
