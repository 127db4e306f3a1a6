// The force between two things that touch. It is written without branches on data, in terms of `num`: one real, or in
// the SIMD twins a vector of them.
#pragma once

#include "device/num.h"

// As tumble_contact_model, which kernels cannot include.
enum { MODEL_HERTZ, MODEL_HOOKE, MODEL_SPRING };

// Of a pair of materials. With S the normal stiffness and m the effective mass, a damper is ratio * sqrt(S m) + rate *
// m. Hertz's stiffnesses are per contact radius. The `spring` model's dampers are the rates themselves, and its
// attraction is in `cohesion`.
// clang-format off
#define PAIR_CONSTANTS(X)                                                                                     \
    X(stiffness) X(normal_ratio) X(normal_rate) X(friction) X(tangential_stiffness) X(tangential_compliance)  \
    X(tangential_ratio) X(tangential_rate) X(rolling_friction) X(twisting_friction) X(cohesion) X(jkr_length) \
    X(jkr_tension) X(least_normal) X(rolling_ratio) X(unused) X(loss_exponent) X(loss_offset)   \
    X(per_damping_ratio) X(unused_too)
// clang-format on
enum { PAIR_CONSTANT_COUNT = 20, PUSH_CONSTANT_COUNT = 16 }; // those after the push's are for impact.h

#define AS_REAL(name) real name;
#define AS_NUM(name) num name;
typedef struct __attribute__((aligned(16))) pair_constants {
    PAIR_CONSTANTS(AS_REAL)
} pair_constants;

#if defined(NUM_IS_LANES)
typedef struct pair_nums {
    PAIR_CONSTANTS(AS_NUM)
} pair_nums;
#else
typedef pair_constants pair_nums;
#endif

typedef struct touch {
    num3 normal;   // from the other to this one
    num3 velocity; // this one's less the other's
    num3 own_spin, other_spin;
    num overlap;
    num own_arm, other_arm; // from each centre to where friction acts
    num effective_radius;
    num inverse_mass; // the sum of the two
    num distance;
} touch;

// The stretch of each spring. The other side's has the opposite `slide`, and the same `roll` and `twist`.
typedef struct springs {
    num3 slide, roll;
    num twist;
    num impact; // the fastest that the two have closed since they met
} springs;

enum { SLIDING_WORDS = 3, ROLLING_WORDS = 7, IMPACT_WORDS = 8 };

// On this one. The other gets the opposite force and couple.
typedef struct contact_push {
    num3 force;
    num3 turning; // times either arm, the torque of friction
    num3 couple;
} contact_push;

// What a kernel is specialised for.
typedef struct law_kind {
    u32 model;
    bool has_rolling, has_cohesion;
    bool remembers_impacts; // with rolling, whose history it extends
} law_kind;

#define TINY_SQUARE (REAL_IS_DOUBLE ? (real)1e-290 : (real)1e-37)

// A JKR contact holds on until its overlap is minus this times jkr_length times the effective radius's cube root.
#define JKR_STRETCH 0.47247039371057745

PORTABLE num3 across(num3 v, num3 normal) {
    return num3_add_scaled(v, normal, -num3_dot(v, normal));
}

PORTABLE num share_within(num3 v, num bound) {
    return num_smaller(bound * num_rsqrt(num3_square_plus(v, num_all(TINY_SQUARE))), num_all(1));
}

// A spring and a damper beside it, in series with a slider. All is in stretches, whose squares stay in float's range
// where those of forces might not. Gives the stretch that would make the whole force.
PORTABLE num3 slip(num3 *stretch, num3 damper, num bound) {
    *stretch = num3_scale(*stretch, share_within(*stretch, bound));
    num3 whole = num3_add(*stretch, damper);
    return num3_scale(whole, share_within(whole, bound));
}

// LAMMPS's rule, which takes the damper's share out of the spring.
PORTABLE num3 slip_as_lammps(num3 *stretch, num3 damper, num bound) {
    num3 whole = num3_add(*stretch, damper), held = num3_scale(whole, share_within(whole, bound));
    *stretch = num3_add(*stretch, num3_sub(held, whole));
    return held;
}

typedef struct normal_spring {
    num repulsion, adhesion, pull_off;
    num contact_radius, inverse_contact_radius; // 1 for Hooke's law
} normal_spring;

// Johnson, Kendall and Roberts: with the overlap in units of `length` equal to u^4 - u, the contact radius goes as u^2.
PORTABLE normal_spring jkr_spring(const pair_nums *pair, const touch *touch, normal_spring hertz) {
    num radius = touch->effective_radius, length = pair->jkr_length * num_cbrt(radius);
    num scaled = num_larger(touch->overlap / length, num_all((real)-JKR_STRETCH));
    // Newton's method, from above: near the fold, where it is slow, the parabola there starts it close.
    num from_fold = (real)0.62996052494743658 + num_sqrt((scaled + (real)JKR_STRETCH) * (real)0.42 + TINY_SQUARE);
    num u = num_smaller(from_fold, num_sqrt(num_sqrt(num_larger(scaled, num_all(0)))) + 1);
    for (int i = 0; i < (REAL_IS_DOUBLE ? 9 : 6); i++) {
        num cube = u * u * u;
        u -= (u * cube - u - scaled) / num_larger(4 * cube - 1, num_all((real)1e-3));
    }
    num unit = pair->jkr_tension * radius, cube = u * u * u, contact_radius = num_sqrt(radius * length) * u * u;
    mask sticks = num_below(num_all(0), pair->jkr_length);
    normal_spring found = {num_choose(sticks, unit * (real)(8.0 / 3) * cube * cube, hertz.repulsion),
                           num_choose(sticks, unit * 4 * cube, num_all(0)), unit * (real)1.5,
                           num_choose(sticks, contact_radius, hertz.contact_radius),
                           num_choose(sticks, 1 / contact_radius, hertz.inverse_contact_radius)};
    return found;
}

PORTABLE normal_spring normal_spring_of(law_kind kind, const pair_nums *pair, const touch *touch) {
    num overlap = num_larger(touch->overlap, touch->effective_radius * (REAL_IS_DOUBLE ? (real)1e-30 : (real)1e-12));
    normal_spring found = {pair->stiffness * overlap, num_all(0), num_all(0), num_all(1), num_all(1)};
    if (kind.model == MODEL_HERTZ) {
        found.inverse_contact_radius = num_rsqrt(touch->effective_radius * overlap);
        found.contact_radius = touch->effective_radius * overlap * found.inverse_contact_radius;
        found.repulsion *= (real)(2.0 / 3) * found.contact_radius;
    }
    if (kind.has_cohesion && kind.model == MODEL_HERTZ && mask_any(num_below(num_all(0), pair->jkr_length)))
        found = jkr_spring(pair, touch, found);
    return found;
}

// Whether a pair is in contact, given that its overlap may be negative.
PORTABLE mask holds_on(const pair_nums *pair, num overlap, num effective_radius, mask was_touching) {
    num stretch = (real)JKR_STRETCH * pair->jkr_length * num_cbrt(effective_radius);
    return num_below(num_choose(was_touching, -stretch, num_all(0)), overlap);
}

PORTABLE contact_push spring_push(const pair_nums *pair, const touch *touch) {
    num along = pair->stiffness * touch->overlap - pair->cohesion * touch->distance;
    num3 force = num3_add_scaled(num3_scale(touch->normal, along), touch->velocity, -pair->normal_rate);
    contact_push push = {num3_add_scaled(force, across(touch->velocity, touch->normal), -pair->tangential_rate),
                         num3_zero(), num3_zero()};
    return push;
}

// Rolling and twisting have the sliding spring's stiffness, and act at the effective radius. `load` is in stretch.
PORTABLE num3 resist_turning(const pair_nums *pair, const touch *touch, springs *springs, num elapsed, num load,
                             num lag, num stiffness) {
    num3 normal = touch->normal, turning = num3_sub(touch->own_spin, touch->other_spin);
    num radius = touch->effective_radius, twisting = radius * num3_dot(turning, normal);
    num3 rolling = num3_scale(num3_cross(turning, normal), radius);
    springs->roll = across(num3_add_scaled(springs->roll, rolling, elapsed), normal);
    num3 roll = slip(&springs->roll, num3_scale(rolling, lag), pair->rolling_friction * load);
    num bound = pair->twisting_friction * load;
    springs->twist = num_larger(-bound, num_smaller(springs->twist + twisting * elapsed, bound));
    num twist = num_larger(-bound, num_smaller(springs->twist + twisting * lag, bound));
    return num3_scale(num3_add_scaled(num3_cross(normal, roll), normal, twist), -stiffness * radius);
}

// Written so that both sides get the same bits, however products and sums are fused: one of the excesses is zero.
// Otherwise their copies of a lasting contact's spring wander apart, and the pair pushes itself along.
PORTABLE num3 spins_times_arms(const touch *touch) {
    num shorter = num_smaller(touch->own_arm, touch->other_arm);
    num3 excess = num3_add_scaled(num3_scale(touch->own_spin, touch->own_arm - shorter), touch->other_spin,
                                  touch->other_arm - shorter);
    return num3_add_scaled(excess, num3_add(touch->own_spin, touch->other_spin), shorter);
}

// `elapsed` is the time since the springs were last stretched.
PORTABLE contact_push push_of(law_kind kind, const pair_nums *pair, const touch *touch, springs *springs, num elapsed) {
    if (kind.model == MODEL_SPRING)
        return spring_push(pair, touch);
    bool is_hertz = kind.model == MODEL_HERTZ;
    num3 normal = touch->normal;
    normal_spring spring = normal_spring_of(kind, pair, touch);
    num stiffness = pair->stiffness * spring.contact_radius, parting = num3_dot(touch->velocity, normal);
    num period = num_rsqrt(stiffness * touch->inverse_mass), impedance = stiffness * period; // period / 2 pi
    num normal_ratio = is_hertz ? pair->normal_ratio : pair->normal_ratio + pair->normal_rate * period;
    num pressing = num_larger(spring.repulsion - impedance * normal_ratio * parting, pair->least_normal);
    num normal_force = pressing, load = num_abs(pressing);
    if (kind.has_cohesion) {
        // Under JKR friction is loaded by the force above twice the pull-off force (Thornton 1991).
        load = num_abs(pressing - spring.adhesion + 2 * spring.pull_off);
        normal_force -= spring.adhesion + pair->cohesion * touch->effective_radius * touch->effective_radius;
    }

    num3 arms = spins_times_arms(touch);
    num3 sliding = num3_sub(num3_add_scaled(touch->velocity, normal, -parting), num3_cross(arms, normal));
    num compliance = pair->tangential_compliance * spring.inverse_contact_radius;
    num tangential_stiffness = pair->tangential_stiffness * spring.contact_radius;
    num ratio = is_hertz ? pair->tangential_ratio : pair->tangential_ratio + pair->tangential_rate * period;
    num3 damper = num3_scale(sliding, impedance * ratio * compliance), slide = springs->slide;
    if (is_hertz) {
        // A contact that widens keeps its force, not its stretch, which would gain energy. It turns with the pair.
        num inverse_square = spring.inverse_contact_radius * spring.inverse_contact_radius;
        num widening = num_larger(-parting * elapsed * touch->effective_radius * inverse_square / 2, num_all(0));
        num angle = num3_dot(num3_add(touch->own_spin, touch->other_spin), normal) * (elapsed / 2);
        slide =
            num3_add_scaled(num3_scale(slide, num_larger(1 - widening, num_all(0))), num3_cross(normal, slide), angle);
    }
    springs->slide = across(num3_add_scaled(slide, sliding, elapsed), normal);
    load *= compliance;
    num3 held = is_hertz ? slip(&springs->slide, damper, pair->friction * load)
                         : slip_as_lammps(&springs->slide, damper, pair->friction * load);
    num3 friction = num3_scale(held, -tangential_stiffness);
    contact_push push = {num3_add_scaled(friction, normal, normal_force), num3_cross(friction, normal), num3_zero()};
    if (kind.has_rolling)
        push.couple =
            resist_turning(pair, touch, springs, elapsed, load, pair->rolling_ratio * period, tangential_stiffness);
    return push;
}

// Hertz's friction acts midway through the overlap, which conserves angular momentum; Hooke's at the full radius.
PORTABLE num arm_of(law_kind kind, num radius, num overlap) {
    return kind.model == MODEL_HERTZ ? radius - overlap / 2 : radius;
}

// Fills in the geometry of two spheres. `offset` is from the other to this one.
PORTABLE void meet_spheres(law_kind kind, touch *touch, num3 offset, num square, num own_radius, num other_radius) {
    num inverse = num_rsqrt(square), reach = own_radius + other_radius;
    touch->distance = square * inverse;
    // The root's own rounding would be most of a stiff grain's overlap.
    touch->overlap = reach - touch->distance - (square - touch->distance * touch->distance) * inverse / 2;
    touch->normal = num3_scale(offset, inverse);
    touch->own_arm = arm_of(kind, own_radius, touch->overlap);
    touch->other_arm = arm_of(kind, other_radius, touch->overlap);
    touch->effective_radius = kind.model == MODEL_HERTZ || kind.has_rolling || kind.has_cohesion
                                  ? num_quotient(own_radius * other_radius, reach)
                                  : reach;
}
