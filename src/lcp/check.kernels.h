// Looking a problem over on the device, where it is quick, and where write-combined arrays can be read.
#pragma once

#include "lcp/problem.h"

typedef enum fault {
    FAULT_NONE,
    FAULT_MASS,
    FAULT_INERTIA,
    FAULT_BODY_INDEX,
    FAULT_SAME_BODY,
    FAULT_JACOBIAN,
    FAULT_RHS,
    FAULT_CFM,
    FAULT_BOUND,
    FAULT_BOUND_ORDER,
    FAULT_FRICTION_INDEX,
    FAULT_NORMAL,
    FAULT_TANGENT,
    FAULT_ARM,
    FAULT_FRICTION,
    FAULT_KINDS = 16
} fault;

// Words of the verdict, each zero or the complement of the first (place, fault).
enum { VERDICT_ON_BODIES, VERDICT_ON_ITEMS, VERDICT_WORDS };

#define ROUNDING_ALLOWED ((real)1e-3F)

PORTABLE void report(GLOBAL u32 *word, u32 place, fault found) {
    if (found)
        atomic_raise_u32(word, ~(place * FAULT_KINDS + found));
}

PORTABLE bool is_amount(real value) {
    return value >= 0 && value <= REAL_LARGEST;
}

// Symmetric, with no negative principal minor, to within rounding.
PORTABLE bool is_inverse_inertia(real3 x, real3 y, real3 z) {
    real trace = x.x + y.y + z.z;
    if (!real3_is_finite(x) || !real3_is_finite(y) || !real3_is_finite(z) || !is_amount(trace))
        return false;
    real scale = trace > 0 ? 1 / trace : REAL_LARGEST;
    x = real3_scale(x, scale), y = real3_scale(y, scale), z = real3_scale(z, scale);
    real3 skew = real3_abs(real3_of(x.y - y.x, x.z - z.x, y.z - z.y));
    real3 least = real3_min(real3_of(x.x, y.y, z.z),
                            real3_of(y.y * z.z - y.z * y.z, x.x * z.z - x.z * x.z, x.x * y.y - x.y * x.y));
    return skew.x + skew.y + skew.z <= ROUNDING_ALLOWED && least.x >= -ROUNDING_ALLOWED &&
           least.y >= -ROUNDING_ALLOWED && least.z >= -ROUNDING_ALLOWED &&
           real3_dot(x, real3_cross(y, z)) >= -ROUNDING_ALLOWED;
}

// One item more than there are bodies, for the world.
KERNEL(lcp_take_bodies, IN(real, inverse_masses), IN(real, inverse_inertias), VALUE(u32, body_count),
       OUT(mobility, mobilities), OUT(u32, verdict)) {
    mobility body = {real4_of(real3_all(0), 0), real4_of(real3_all(0), 0)};
    if (item < body_count) {
        GLOBAL const real *matrix = inverse_inertias + 9 * item;
        real3 x = real3_load(matrix), y = real3_load(matrix + 3), z = real3_load(matrix + 6);
        real inverse_mass = inverse_masses[item];
        report(verdict + VERDICT_ON_BODIES, item,
               !is_amount(inverse_mass)      ? FAULT_MASS
               : is_inverse_inertia(x, y, z) ? FAULT_NONE
                                             : FAULT_INERTIA);
        body.diagonal = real4_of(real3_of(x.x, y.y, z.z), inverse_mass);
        body.across = real4_of(real3_of(x.y, x.z, y.z), inverse_mass > 0 || x.x + y.y + z.z > 0 ? 1 : 0);
    }
    mobilities[item] = body;
}

PORTABLE fault row_fault(const problem *given, u32 row) {
    plain_row plain = general_row(given, row);
    real lo = value_or(given->lo, row, -REAL_LARGEST), hi = value_or(given->hi, row, REAL_LARGEST);
    if (!is_finite_motion(plain.first) || !is_finite_motion(plain.second))
        return FAULT_JACOBIAN;
    if (!isfinite(plain.rhs))
        return FAULT_RHS;
    if (!is_amount(plain.cfm))
        return FAULT_CFM;
    if (lo > hi)
        return FAULT_BOUND_ORDER;
    if (!(lo <= REAL_LARGEST && hi >= -REAL_LARGEST))
        return FAULT_BOUND;
    bool has_bad_leader = plain.leader != LCP_NONE && (plain.leader >= given->row_count || plain.leader == row);
    return has_bad_leader ? FAULT_FRICTION_INDEX : FAULT_NONE;
}

PORTABLE bool is_near(real value, real expected) {
    return real_abs(value - expected) <= ROUNDING_ALLOWED;
}

PORTABLE fault contact_fault(const problem *given, u32 item) {
    u32 contact = item - given->row_count;
    contact_frame frame = frame_of_contact(given, item);
    if (!is_near(real3_dot(frame.normal, frame.normal), 1))
        return FAULT_NORMAL;
    if (!is_near(real3_dot(frame.tangent, frame.tangent), 1) || !is_near(real3_dot(frame.normal, frame.tangent), 0))
        return given->tangents ? FAULT_TANGENT : FAULT_NORMAL;
    if (!real3_is_finite(frame.first_arm) || !real3_is_finite(frame.second_arm))
        return FAULT_ARM;
    if (!real3_is_finite(real3_load(given->contact_rhs + 3 * contact)))
        return FAULT_RHS;
    for (u32 i = 3 * contact; i < 3 * contact + 3; i++)
        if (!is_amount(value_or(given->contact_cfm, i, 0)))
            return FAULT_CFM;
    for (u32 i = 2 * contact; i < 2 * contact + 2; i++)
        if (!is_amount(value_or(given->frictions, i, 0)) || !(value_or(given->grips, i, 0) >= 0))
            return FAULT_FRICTION;
    return FAULT_NONE;
}

PORTABLE fault item_fault(const problem *given, u32 item) {
    body_pair bodies = given_bodies(given, item);
    if ((bodies.first >= given->body_count && bodies.first != LCP_NONE) ||
        (bodies.second >= given->body_count && bodies.second != LCP_NONE))
        return FAULT_BODY_INDEX;
    if (bodies.first == bodies.second && bodies.first != LCP_NONE)
        return FAULT_SAME_BODY;
    return item < given->row_count ? row_fault(given, item) : contact_fault(given, item);
}

KERNEL(lcp_check_items, PROBLEM_PARAMETERS, OUT(u32, verdict)) {
    const problem given = GIVEN_PROBLEM;
    report(verdict + VERDICT_ON_ITEMS, item, item_fault(&given, item));
}
