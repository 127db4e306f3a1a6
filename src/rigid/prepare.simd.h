// rigid_prepare_contacts, with a contact in each lane of a vector.
#pragma once

#define NUM_IS_LANES
#include "device/prefetch.h"
#include "lcp/mover.h"
#include "rigid/preparation.h"
#include "rigid/record_lanes.h"

// Lanes that are left over work on the run's last contact, and keep zeros.
typedef struct filling {
    real *words;
    lane_mask is_used;
    u32 features, slots[LANES], bodies[2][LANES], surfaces[LANES];
    lanes count, shares[2];
    contact_axes axes;
    lanes4 points[MOST_POINTS];
    lanes3 middle;
    lanes twist_arm;
    // What a unit force or torque along an axis does to the relative motion. Of a `mover`, only the tensor is used.
    lanes3 sliding; // along, mixed and across
    lanes3 pushing; // the speed along the normal, and the two tilts
    mover turning;
    lanes3 closing;
    lanes least_impact;
} filling;

PORTABLE void put(const filling *fill, u32 word, lanes value) {
    set_word(fill->words, word, (lanes)((lane_mask)value & fill->is_used));
}

PORTABLE void put_vector(const filling *fill, u32 word, lanes3 v) {
    put(fill, word, v.x), put(fill, word + 1, v.y), put(fill, word + 2, v.z);
}

// As round_gain.
PORTABLE lanes round_gains(lanes along, lanes mixed, lanes across) {
    lanes mean = (along + across) / 2, difference = (along - across) / (2 * mean), skew = mixed / mean;
    return 1 / (mean * (1 + lanes_sqrt(difference * difference + skew * skew)));
}

PORTABLE lanes squares_apart(lanes3 a, lanes3 b) {
    return lanes3_square_plus(lanes3_sub(a, b), lanes_all(0));
}

// As patch_of.
PORTABLE void find_patches(filling *fill, const contact *fresh) {
    lanes4 *points = fill->points;
    lanes zero = lanes_all(0), square = zero, total = zero, weights[MOST_POINTS];
    points[0] = FIELD_LANES(fresh, points[0], fill->slots);
    fill->middle = points[0].xyz, fill->twist_arm = zero;
    if (!(fill->features & HAS_POINTS))
        return;
    lanes nearest = points[0].w;
    for (u32 i = 1; i < MOST_POINTS; i++) {
        lanes4 point = FIELD_LANES(fresh, points[i], fill->slots);
        lane_mask exists = lanes_less(lanes_all((real)i), fill->count);
        points[i] =
            (lanes4){lanes3_choose(exists, point.xyz, points[0].xyz), lanes_choose(exists, point.w, points[0].w)};
        nearest = lanes_smaller(nearest, points[i].w);
        square = lanes_larger(square, squares_apart(points[i].xyz, points[0].xyz));
    }
    lanes band = LIFTED_SLOPE * lanes_sqrt(square);
    lanes3 sum = num3_zero();
    for (u32 i = 0; i < MOST_POINTS; i++) {
        lanes lift = points[i].w - lanes_larger(nearest, zero);
        lanes weight = lanes_choose(lanes_less(zero, lift), lanes_choose(lanes_less(lift, band), 1 - lift / band, zero),
                                    lanes_all(1));
        weights[i] = lanes_choose(lanes_less(lanes_all((real)i), fill->count), weight, zero);
        sum = lanes3_add_scaled(sum, points[i].xyz, weights[i]), total += weights[i];
    }
    fill->middle = lanes3_scale(sum, 1 / total);
    for (u32 i = 0; i < MOST_POINTS; i++)
        fill->twist_arm += weights[i] * lanes_sqrt(squares_apart(points[i].xyz, fill->middle));
    fill->twist_arm /= total;
}

PORTABLE void add_side(filling *fill, u32 side, lanes3 arm, const stride *strides, const mobility *mobilities) {
    const contact_axes *axes = &fill->axes;
    const u32 *places = fill->bodies[side];
    lanes shares = fill->shares[side];
    mover body;
    if (fill->features & HAS_TENSORS) {
        lanes4 diagonal = FIELD_LANES(mobilities, diagonal, places);
        body.inverse_mass = diagonal.w * shares, body.diagonal = lanes3_scale(diagonal.xyz, shares);
        body.across = lanes3_scale(FIELD_LANES(mobilities, across, places).xyz, shares);
        put(fill, WORD_MASSES + 7 * side, body.inverse_mass);
        put_vector(fill, WORD_MASSES + 7 * side + 1, body.diagonal);
        put_vector(fill, WORD_MASSES + 7 * side + 4, body.across);
    } else {
        lanes inverse_moment = FIELD_LANES(strides, spin, places).w;
        body.inverse_mass = FIELD_LANES(strides, velocity, places).w;
        body.diagonal = (lanes3){inverse_moment, inverse_moment, inverse_moment}, body.across = num3_zero();
    }
    put_vector(fill, WORD_ARMS + 3 * side, arm);
    lanes3 pushed = lanes3_cross(arm, axes->normal), along = lanes3_cross(arm, axes->along);
    lanes3 across = lanes3_cross(arm, axes->across), by_push = mover_turn(&body, pushed);
    lanes3 by_along = mover_turn(&body, along);
    fill->sliding = lanes3_add(fill->sliding,
                               (lanes3){body.inverse_mass + lanes3_dot(along, by_along), lanes3_dot(across, by_along),
                                        body.inverse_mass + lanes3_dot(across, mover_turn(&body, across))});
    fill->pushing =
        lanes3_add(fill->pushing, (lanes3){body.inverse_mass + lanes3_dot(pushed, by_push),
                                           lanes3_dot(axes->along, by_push), lanes3_dot(axes->across, by_push)});
    fill->turning.diagonal = lanes3_add(fill->turning.diagonal, body.diagonal);
    fill->turning.across = lanes3_add(fill->turning.across, body.across);
}

PORTABLE void add_closing(filling *fill, u32 side, lanes3 arm, const stride *strides) {
    const u32 *places = fill->bodies[side];
    mover body = {.velocity = FIELD_LANES(strides, velocity, places).xyz,
                  .spin = FIELD_LANES(strides, spin, places).xyz};
    lanes3 parts = into_axes(&fill->axes, body.spin);
    parts.x = lanes3_dot(fill->axes.normal, mover_velocity_at(&body, arm));
    fill->closing = lanes3_add_scaled(fill->closing, parts, lanes_all(side ? 1 : -1));
    fill->least_impact = lanes_larger(fill->least_impact, FIELD_LANES(strides, shift, places).w);
}

// Gives the yields to twisting and to the two tilts, and then that between the tilts.
PORTABLE lanes4 turning_yields(const filling *fill) {
    const contact_axes *axes = &fill->axes;
    lanes3 by_along = mover_turn(&fill->turning, axes->along);
    return (lanes4){{lanes3_dot(axes->normal, mover_turn(&fill->turning, axes->normal)),
                     lanes3_dot(axes->along, by_along),
                     lanes3_dot(axes->across, mover_turn(&fill->turning, axes->across))},
                    lanes3_dot(axes->across, by_along)};
}

PORTABLE lanes rebounds_of(const filling *fill, const surface *surfaces, lanes impact) {
    lanes rebounds = lanes_all(0);
    for (u32 hard = lane_mask_bits(lanes_less(fill->least_impact, impact)); hard; hard &= hard - 1) {
        int lane = __builtin_ctz(hard);
        rebounds[lane] = rebound_of(&surfaces[fill->surfaces[lane]], impact[lane]);
    }
    return rebounds;
}

PORTABLE void put_points(const filling *fill, const mover *yields, lanes4 impulses, lanes unpushed,
                         const surface *surfaces, bool has_rebounds) {
    const lanes pushes[] = {impulses.xyz.x, impulses.xyz.y, impulses.xyz.z, impulses.w}, zero = lanes_all(0);
    for (u32 i = 0; i < (fill->features & HAS_POINTS ? MOST_POINTS : 1); i++) {
        lanes3 offset = into_axes(&fill->axes, lanes3_sub(fill->points[i].xyz, fill->middle));
        lanes3 row = {lanes_all(1), offset.z, -offset.y};
        lanes gain = 1 / lanes3_dot(row, mover_turn(yields, row)), impact = lanes3_dot(row, fill->closing);
        put(fill, WORD_GAPS + i, fill->points[i].w + unpushed), put(fill, WORD_PUSHES + i, pushes[i]);
        put(fill, WORD_GAINS + i, lanes_choose(lanes_less(lanes_all((real)i), fill->count), gain, zero));
        if (has_rebounds)
            put(fill, WORD_REBOUNDS + i, rebounds_of(fill, surfaces, impact));
        if (fill->features & HAS_POINTS)
            put(fill, WORD_LEVERS + 2 * i, row.y), put(fill, WORD_LEVERS + 2 * i + 1, row.z);
    }
}

PORTABLE void put_extras(const filling *fill, lanes4 turning, lanes4 roll, lanes4 material, const rigid_body *bodies,
                         lanes substep) {
    lanes3 belt = num3_zero();
    for (u32 lane = 0; lane < LANES; lane++)
        lanes3_set(&belt, lane,
                   real3_narrow(vec3_sub(bodies[fill->bodies[0][lane]].surface_velocity,
                                         bodies[fill->bodies[1][lane]].surface_velocity)));
    belt = into_axes(&fill->axes, belt);
    put(fill, WORD_BELT, belt.y), put(fill, WORD_BELT + 1, belt.z);
    put(fill, WORD_ROLL_ARMS, material.w * roll.w), put(fill, WORD_ROLL_ARMS + 1, material.xyz.z * roll.w);
    put(fill, WORD_ROLL_GAINS, 1 / turning.xyz.x);
    put(fill, WORD_ROLL_GAINS + 1, round_gains(turning.xyz.y, turning.w, turning.xyz.z));
    put_vector(fill, WORD_ROLL, lanes3_scale(into_axes(&fill->axes, roll.xyz), substep));
}

PORTABLE void fill_lanes(filling *fill, const contact *fresh, const surface *surfaces, const rigid_body *bodies,
                         const stride *strides, const mobility *mobilities, lanes substep, bool has_rebounds) {
    lanes4 normal = FIELD_LANES(fresh, normal, fill->slots), between = FIELD_LANES(fresh, between, fill->slots);
    lanes4 material = FIELD_LANES(surfaces, friction, fill->surfaces); // in the order of `surface`
    lanes zero = lanes_all(0);
    fill->axes = axes_about(normal.xyz), fill->least_impact = zero;
    fill->sliding = fill->pushing = fill->closing = fill->turning.diagonal = fill->turning.across = num3_zero();
    find_patches(fill, fresh);
    for (u32 side = 0; side < 2; side++) {
        lanes3 arm = side ? lanes3_add(fill->middle, between.xyz) : fill->middle;
        add_side(fill, side, arm, strides, mobilities);
        if (has_rebounds)
            add_closing(fill, side, arm, strides);
    }
    lanes3 drag = lanes3_scale(into_axes(&fill->axes, FIELD_LANES(fresh, drag, fill->slots).xyz), substep);
    put_vector(fill, WORD_NORMAL, normal.xyz), put(fill, WORD_FRICTION, material.xyz.x);
    put(fill, WORD_DRAG_GAIN, round_gains(fill->sliding.x, fill->sliding.y, fill->sliding.z));
    put(fill, WORD_DRAG, drag.y), put(fill, WORD_DRAG + 1, drag.z), put_vector(fill, WORD_TOTAL_FORCE, num3_zero());
    mover yields = {.diagonal = {fill->pushing.x, zero, zero}};
    lanes4 turning = turning_yields(fill), pushes = FIELD_LANES(fresh, pushes, fill->slots);
    if (fill->features & HAS_POINTS) {
        lanes twisting = fill->twist_arm * fill->twist_arm * turning.xyz.x;
        lane_mask can_twist = lanes_less((real)1e-8F * fill->pushing.x, twisting);
        yields.diagonal.y = turning.xyz.y, yields.diagonal.z = turning.xyz.z;
        yields.across = (lanes3){fill->pushing.y, fill->pushing.z, turning.w};
        put_vector(fill, WORD_YIELDS, yields.diagonal), put_vector(fill, WORD_YIELDS + 3, yields.across);
        put(fill, WORD_TWIST_ARM, lanes_choose(can_twist, fill->twist_arm, zero));
        put(fill, WORD_TWIST_GAIN, 1 / lanes_choose(can_twist, twisting, fill->pushing.x));
        put(fill, WORD_TWIST, lanes_choose(can_twist, normal.w * substep / fill->twist_arm, zero));
        put_vector(fill, WORD_TOTAL_TORQUE, num3_zero());
    }
    put_points(fill, &yields, (lanes4){lanes3_scale(pushes.xyz, substep), pushes.w * substep}, between.w, surfaces,
               has_rebounds);
    if (fill->features & HAS_EXTRAS)
        put_extras(fill, turning, FIELD_LANES(fresh, roll, fill->slots), material, bodies, substep);
}

// The last run that starts no later, which passes over those that are empty.
PORTABLE u32 run_of_lane(const u32 *run_lanes, u32 lane) {
    u32 run = 0;
    for (u32 leap = 1U << (RUN_BITS - 1); leap; leap /= 2)
        run += run + leap < SLEEPING_RUN && run_lanes[run + leap] <= lane ? leap : 0;
    return run;
}

TWIN(rigid_prepare_contacts_simd, PREPARE_PARAMETERS) {
    if (item * TILE >= run_lanes[SLEEPING_RUN])
        return;
    u32 run = run_of_lane(run_lanes, item * TILE), last = run_starts[run + 1] - 1;
    filling fill;
    tile_features[item] = fill.features = run % FEATURE_SETS;
    for (u32 first = item * TILE; first < (item + 1) * TILE; first += LANES) {
        fill.words = words + first_word_of(first), fill.shares[0] = fill.shares[1] = lanes_all(1);
        for (u32 lane = 0; lane < LANES; lane++) {
            u32 place = run_starts[run] + first + lane - run_lanes[run], slot = slots[MIN(place, last)];
            u32 ahead = slots[MIN(place + TILE, last)];
            fetch_early(fresh + ahead, sizeof *fresh), fetch_early(candidates + ahead, 1), fetch_early(tags + ahead, 1);
            fill.slots[lane] = slot, fill.surfaces[lane] = tags[slot] >> TAG_SURFACE;
            fill.count[lane] = (real)tag_points(tags[slot]), fill.is_used[lane] = place <= last ? -1 : 0;
            for (u32 side = 0; side < 2; side++) {
                u32 body = fill.bodies[side][lane] = candidates[slot].bodies[side] & ~WALL_MARK;
                lane_ends[lane_end_place(first + lane, side)] = place <= last ? body : ground;
                if (run / FEATURE_SETS == SHARED_BATCH)
                    fill.shares[side][lane] = (real)MAX(shares[body], 1);
            }
        }
        fill_lanes(&fill, fresh, surfaces, bodies, strides, mobilities, lanes_all((real)substep), has_rebounds);
    }
}
