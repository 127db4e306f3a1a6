// One pass over a lane of a tile, or over a vector's worth of lanes. Vectors called *parts* are in the contact's axes.
#pragma once

#include "lcp/mover.h"
#include "rigid/softness.h"
#include "rigid/tiles.h"

// Points share three freedoms, so going over them again is cheap, and spreads a load evenly.
enum { POINT_ROUNDS = 2, REBOUND_ROUNDS = 8 };

typedef struct contact_end {
    mover body;
    num3 shift, turn, arm;
} contact_end;

typedef struct contact_work {
    GLOBAL real *lane;
    u32 features, pass;
    real rate; // of sub-steps
    contact_axes axes;
    contact_end first, second;
    num3 force, torque; // in parts: the impulses in all, so far as the pass has come
} contact_work;

PORTABLE num3 num3_of(num x, num y, num z) {
    num3 v = {x, y, z};
    return v;
}

PORTABLE num3 relative_velocity(const contact_work *work) {
    return num3_sub(mover_velocity_at(&work->first.body, work->first.arm),
                    mover_velocity_at(&work->second.body, work->second.arm));
}

PORTABLE num3 relative_spin_parts(const contact_work *work) {
    return into_axes(&work->axes, num3_sub(work->first.body.spin, work->second.body.spin));
}

PORTABLE void push_ends(contact_work *work, num3 force, num3 torque) {
    mover_push(&work->first.body, force, num3_add(torque, num3_cross(work->first.arm, force)), num_all(1));
    mover_push(&work->second.body, force, num3_add(torque, num3_cross(work->second.arm, force)), num_all(-1));
}

// A rebound starts from nothing and leaves no trace, so that the next step is not warm-started with it.
PORTABLE num impulse_of(const contact_work *work, u32 word) {
    return work->pass == PASS_REBOUND ? num_all(0) : word_of(work->lane, word);
}

PORTABLE void keep_impulse(const contact_work *work, u32 word, num impulse) {
    if (work->pass != PASS_REBOUND)
        set_word(work->lane, word, impulse);
}

PORTABLE num3 row_of_point(const contact_work *work, u32 point) {
    return num3_of(num_all(1), word_of(work->lane, WORD_LEVERS + 2 * point),
                   word_of(work->lane, WORD_LEVERS + 2 * point + 1));
}

// An update is kept x impulse - gain x (speed + bias).
typedef struct point_law {
    num kept, gain, bias;
} point_law;

// A point that has yet to touch may close its gap, and no more.
PORTABLE point_law law_of_point(const contact_work *work, u32 point, num moved) {
    num gap = word_of(work->lane, WORD_GAPS + point) + moved, gain = word_of(work->lane, WORD_GAINS + point);
    if (work->pass == PASS_REBOUND) {
        num rebound = word_of(work->lane, WORD_REBOUNDS + point);
        mask has_struck =
            num_below(num_larger(gap * work->rate, num_all(0)),
                      num_choose(num_below(num_all(0), word_of(work->lane, WORD_TOTAL_FORCE)), rebound, num_all(0)));
        point_law law = {num_all(1), num_choose(has_struck, gain, num_all(0)), -rebound};
        return law;
    }
    softness soft = softness_if(work->pass == PASS_PUSH, CONTACT_SOFTNESS);
    mask is_apart = num_below(num_all(0), gap);
    point_law law = {num_choose(is_apart, num_all(1), num_all(1 - soft.leak)),
                     gain * num_choose(is_apart, num_all(1), num_all(soft.firmness)),
                     gap * num_choose(is_apart, num_all(work->rate), num_all(soft.rate * work->rate))};
    if (work->pass == PASS_LAST_RELAX) { // one that strikes in the next step keeps its speed, to rebound from
        num rebound = word_of(work->lane, WORD_REBOUNDS + point);
        mask strikes_later =
            num_below(num_choose(num_below(num_all(0), rebound), rebound, gap * work->rate), gap * work->rate);
        law.kept = num_choose(strikes_later, num_all(0), law.kept),
        law.gain = num_choose(strikes_later, num_all(0), law.gain);
    }
    return law;
}

PORTABLE num pushed_by(point_law law, num impulse, num speed) {
    return num_larger(law.kept * impulse - law.gain * (speed + law.bias), num_all(0));
}

PORTABLE num travel_along_normal(const contact_work *work) {
    num3 first = num3_add(work->first.shift, num3_cross(work->first.turn, work->first.arm));
    num3 second = num3_add(work->second.shift, num3_cross(work->second.turn, work->second.arm));
    return num3_dot(work->axes.normal, num3_sub(first, second));
}

PORTABLE void solve_point(contact_work *work) {
    num before = impulse_of(work, WORD_PUSHES);
    work->force.x = pushed_by(law_of_point(work, 0, travel_along_normal(work)), before,
                              num3_dot(work->axes.normal, relative_velocity(work)));
    keep_impulse(work, WORD_PUSHES, work->force.x);
    push_ends(work, num3_scale(work->axes.normal, work->force.x - before), num3_zero());
}

// In the space of the speed along the normal and the two tilts.
PORTABLE void solve_points(contact_work *work) {
    num3 speeds = relative_spin_parts(work),
         moved = into_axes(&work->axes, num3_sub(work->first.turn, work->second.turn));
    speeds.x = num3_dot(work->axes.normal, relative_velocity(work)), moved.x = travel_along_normal(work);
    mover yields = {.diagonal = vector_of(work->lane, WORD_YIELDS), .across = vector_of(work->lane, WORD_YIELDS + 3)};
    num3 rows[MOST_POINTS], effects[MOST_POINTS], change = num3_zero(), whole = num3_zero();
    point_law laws[MOST_POINTS];
    num pushes[MOST_POINTS];
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++) {
        rows[i] = row_of_point(work, i), effects[i] = mover_turn(&yields, rows[i]);
        laws[i] = law_of_point(work, i, num3_dot(rows[i], moved));
        pushes[i] = impulse_of(work, WORD_PUSHES + i);
        change = num3_add_scaled(change, rows[i], -pushes[i]);
    }
    for (u32 round = 0; round < (work->pass == PASS_REBOUND ? REBOUND_ROUNDS : POINT_ROUNDS); round++) {
        UNROLL
        for (u32 i = 0; i < MOST_POINTS; i++) {
            num after = pushed_by(laws[i], pushes[i], num3_dot(rows[i], speeds));
            speeds = num3_add_scaled(speeds, effects[i], after - pushes[i]);
            pushes[i] = after;
        }
    }
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++) {
        keep_impulse(work, WORD_PUSHES + i, pushes[i]);
        whole = num3_add_scaled(whole, rows[i], pushes[i]);
    }
    change = num3_add(change, whole);
    work->force.x = whole.x, work->torque.y = whole.y, work->torque.z = whole.z;
    push_ends(work, num3_scale(work->axes.normal, change.x),
              out_of_axes(&work->axes, num3_of(num_all(0), change.y, change.z)));
}

// What brings a vector within `limit`. `scale` keeps the squares in range.
PORTABLE num fraction_within(num3 trial, num limit, num scale) {
    num square = num3_square_plus(num3_scale(trial, scale), num_all(0)), most = limit * scale;
    mask is_beyond = num_below(most * most, square);
    return num_choose(is_beyond, most * num_rsqrt(num_larger(square, num_all(1e-37F))), num_all(1));
}

// Sliding and twisting share one limit, which for sliding alone is Coulomb's cone. Sticking takes the quickest gains;
// slipping takes one for all, so that friction ends up exactly against the slip.
PORTABLE void solve_friction(contact_work *work) {
    GLOBAL real *lane = work->lane;
    num scale = work->first.body.inverse_mass + work->second.body.inverse_mass, gain = word_of(lane, WORD_DRAG_GAIN);
    num limit = word_of(lane, WORD_FRICTION) * work->force.x, arm = num_all(0);
    num3 slip = into_axes(&work->axes, relative_velocity(work));
    num3 before = num3_of(num_all(0), impulse_of(work, WORD_DRAG), impulse_of(work, WORD_DRAG + 1));
    slip.x = num_all(0);
    if (work->features & HAS_EXTRAS)
        slip.y += word_of(lane, WORD_BELT), slip.z += word_of(lane, WORD_BELT + 1);
    num3 after = num3_add_scaled(before, slip, -gain);
    if (work->features & HAS_POINTS) {
        num twist_gain = word_of(lane, WORD_TWIST_GAIN);
        arm = word_of(lane, WORD_TWIST_ARM);
        before.x = impulse_of(work, WORD_TWIST), slip.x = arm * relative_spin_parts(work).x;
        after.x = before.x - twist_gain * slip.x;
        mask slips = num_below(limit * scale * (limit * scale), num3_square_plus(num3_scale(after, scale), num_all(0)));
        num3 even = num3_add_scaled(before, slip, -num_smaller(gain, twist_gain));
        after = num3_of(num_choose(slips, even.x, after.x), num_choose(slips, even.y, after.y),
                        num_choose(slips, even.z, after.z));
    }
    after = num3_scale(after, fraction_within(after, limit, scale));
    keep_impulse(work, WORD_DRAG, after.y), keep_impulse(work, WORD_DRAG + 1, after.z);
    if (work->features & HAS_POINTS)
        keep_impulse(work, WORD_TWIST, after.x);
    work->force.y = after.y, work->force.z = after.z, work->torque.x = arm * after.x;
    num3 change = num3_sub(after, before);
    push_ends(work, out_of_axes(&work->axes, num3_of(num_all(0), change.y, change.z)),
              num3_scale(work->axes.normal, arm * change.x));
}

PORTABLE void solve_rolling(contact_work *work) {
    GLOBAL real *lane = work->lane;
    num3 spin = relative_spin_parts(work);
    num3 before =
        num3_of(impulse_of(work, WORD_ROLL), impulse_of(work, WORD_ROLL + 1), impulse_of(work, WORD_ROLL + 2));
    num gain = word_of(lane, WORD_ROLL_GAINS + 1), twist_limit = word_of(lane, WORD_ROLL_ARMS) * work->force.x;
    num3 after = num3_of(num_all(0), before.y - gain * spin.y, before.z - gain * spin.z);
    num scale = num_quotient(num_all(1), num_larger(gain, num_all(1e-37F)));
    after = num3_scale(after, fraction_within(after, word_of(lane, WORD_ROLL_ARMS + 1) * work->force.x, scale));
    after.x = num_clamp(before.x - word_of(lane, WORD_ROLL_GAINS) * spin.x, -twist_limit, twist_limit);
    keep_impulse(work, WORD_ROLL, after.x), keep_impulse(work, WORD_ROLL + 1, after.y),
        keep_impulse(work, WORD_ROLL + 2, after.z);
    work->torque = num3_add(work->torque, after);
    push_ends(work, num3_zero(), out_of_axes(&work->axes, num3_sub(after, before)));
}

PORTABLE void warm_start(contact_work *work) {
    GLOBAL real *lane = work->lane;
    num3 force = num3_of(word_of(lane, WORD_PUSHES), word_of(lane, WORD_DRAG), word_of(lane, WORD_DRAG + 1)),
         torque = num3_zero();
    if (work->features & HAS_POINTS) {
        UNROLL
        for (u32 i = 0; i < MOST_POINTS; i++)
            torque = num3_add_scaled(torque, row_of_point(work, i), word_of(lane, WORD_PUSHES + i));
        force.x = torque.x, torque.x = word_of(lane, WORD_TWIST) * word_of(lane, WORD_TWIST_ARM);
    }
    if (work->features & HAS_EXTRAS)
        torque = num3_add(torque, vector_of(lane, WORD_ROLL));
    push_ends(work, out_of_axes(&work->axes, force), out_of_axes(&work->axes, torque));
}

PORTABLE void take_masses(const contact_work *work, u32 side, mover *body) {
    body->inverse_mass = word_of(work->lane, WORD_MASSES + 7 * side);
    body->diagonal = vector_of(work->lane, WORD_MASSES + 7 * side + 1);
    body->across = vector_of(work->lane, WORD_MASSES + 7 * side + 4);
}

PORTABLE void solve_contact(contact_work *work) {
    GLOBAL real *lane = work->lane;
    work->axes = axes_about(vector_of(lane, WORD_NORMAL));
    work->first.arm = vector_of(lane, WORD_ARMS), work->second.arm = vector_of(lane, WORD_ARMS + 3);
    work->force = work->torque = num3_zero();
    if (work->features & HAS_TENSORS)
        take_masses(work, 0, &work->first.body), take_masses(work, 1, &work->second.body);
    if (work->pass == PASS_WARM) {
        warm_start(work);
        return;
    }
    if (work->features & HAS_POINTS)
        solve_points(work);
    else
        solve_point(work);
    if (work->features & HAS_EXTRAS)
        solve_rolling(work);
    solve_friction(work);
    if (work->pass == PASS_PUSH)
        return;
    set_vector(lane, WORD_TOTAL_FORCE, num3_add(vector_of(lane, WORD_TOTAL_FORCE), work->force));
    if (work->features & HAS_POINTS)
        set_vector(lane, WORD_TOTAL_TORQUE, num3_add(vector_of(lane, WORD_TOTAL_TORQUE), work->torque));
}
