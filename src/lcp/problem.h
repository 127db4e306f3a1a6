// A problem as the caller laid it out. Its rows and then its contacts are its *items*. The multipliers are one array
// in the same order, with three for a contact. Inside, the world is one more body, the last.
#pragma once

#include "lcp/bodies.h"

#define LCP_NONE 0xffffffffU

// An array that the caller left out is null.
#define PROBLEM_PARAMETERS                                                                                   \
    VALUE(u32, body_count), VALUE(u32, row_count), IN(u32, row_bodies), IN(real, jacobian), IN(real, rhs),   \
        IN(real, cfm), IN(real, lo), IN(real, hi), IN(u32, friction_index), IN(u32, contact_bodies),         \
        IN(real, normals), IN(real, tangents), IN(real, arms), IN(real, contact_rhs), IN(real, contact_cfm), \
        IN(real, frictions), IN(real, grips)

typedef struct problem {
    EACH(MEMBER, PROBLEM_PARAMETERS)
} problem;

#define GIVEN_PROBLEM \
    { EACH(LISTED, PROBLEM_PARAMETERS) }

typedef struct body_pair {
    u32 first, second;
} body_pair;

PORTABLE body_pair given_bodies(const problem *given, u32 item) {
    GLOBAL const u32 *pair =
        item < given->row_count ? given->row_bodies + 2 * item : given->contact_bodies + 2 * (item - given->row_count);
    body_pair bodies = {pair[0], pair[1]};
    return bodies;
}

PORTABLE body_pair item_bodies(const problem *given, u32 item) {
    body_pair bodies = given_bodies(given, item);
    body_pair with_world = {MIN(bodies.first, given->body_count), MIN(bodies.second, given->body_count)};
    return with_world;
}

PORTABLE u32 item_row_count(const problem *given, u32 item) {
    return item < given->row_count ? 1 : 3;
}

PORTABLE u32 first_multiplier(u32 row_count, u32 item) {
    return item < row_count ? item : row_count + 3 * (item - row_count);
}

PORTABLE real value_or(GLOBAL const real *values, u32 place, real absent) {
    return values ? values[place] : absent;
}

typedef struct contact_frame {
    real3 normal, tangent, first_arm, second_arm; // an arm on the world is zero
} contact_frame;

PORTABLE contact_frame frame_of_contact(const problem *given, u32 item) {
    u32 contact = item - given->row_count;
    body_pair bodies = given_bodies(given, item);
    real3 normal = real3_load(given->normals + 3 * contact);
    contact_frame frame = {normal, given->tangents ? real3_load(given->tangents + 3 * contact) : real3_across(normal),
                           bodies.first == LCP_NONE ? real3_all(0) : real3_load(given->arms + 6 * contact),
                           bodies.second == LCP_NONE ? real3_all(0) : real3_load(given->arms + 6 * contact + 3)};
    return frame;
}

PORTABLE real3 frame_axis(contact_frame frame, u32 axis) {
    if (axis == 2)
        return real3_cross(frame.normal, frame.tangent);
    return axis ? frame.tangent : frame.normal;
}

// Any row, a contact's included. With a `leader` its bounds are lo |leader| - grip and hi |leader| + grip.
typedef struct plain_row {
    motion first, second;
    real rhs, cfm, lo, hi, grip;
    u32 leader; // a multiplier, or LCP_NONE
} plain_row;

PORTABLE motion jacobian_half(const problem *given, u32 row, u32 side) {
    GLOBAL const real *half_row = given->jacobian + 12 * (u64)row + 6 * side;
    if (given->row_bodies[2 * row + side] == LCP_NONE)
        return motion_zero();
    return motion_of(real3_load(half_row), real3_load(half_row + 3));
}

PORTABLE plain_row general_row(const problem *given, u32 row) {
    // Bounds are kept finite, since infinity times a leader of zero would be NaN.
    plain_row plain = {jacobian_half(given, row, 0),
                       jacobian_half(given, row, 1),
                       given->rhs[row],
                       value_or(given->cfm, row, 0),
                       real_larger(value_or(given->lo, row, -REAL_LARGEST), -REAL_LARGEST),
                       real_smaller(value_or(given->hi, row, REAL_LARGEST), REAL_LARGEST),
                       0,
                       given->friction_index ? given->friction_index[row] : LCP_NONE};
    return plain;
}

PORTABLE plain_row contact_row(const problem *given, u32 item, contact_frame frame, u32 axis) {
    u32 contact = item - given->row_count;
    real3 along = frame_axis(frame, axis), against = real3_scale(along, -1);
    real friction = axis ? value_or(given->frictions, 2 * contact + axis - 1, 0) : 0;
    plain_row plain = {motion_of(along, real3_cross(frame.first_arm, along)),
                       motion_of(against, real3_cross(frame.second_arm, against)),
                       given->contact_rhs[3 * contact + axis],
                       value_or(given->contact_cfm, 3 * contact + axis, 0),
                       -friction,
                       axis ? friction : REAL_LARGEST,
                       axis ? value_or(given->grips, 2 * contact + axis - 1, 0) : 0,
                       axis ? first_multiplier(given->row_count, item) : LCP_NONE};
    return plain;
}

PORTABLE plain_row item_row(const problem *given, u32 item, u32 axis) {
    if (item < given->row_count)
        return general_row(given, item);
    return contact_row(given, item, frame_of_contact(given, item), axis);
}

// An entry of J M^-1 J^T for two rows of one pair, with each body's mass cut into the given number of shares.
PORTABLE real row_coupling(plain_row a, plain_row b, mobility first, real first_shares, mobility second,
                           real second_shares) {
    return first_shares * motion_dot(a.first, response_to(first, b.first)) +
           second_shares * motion_dot(a.second, response_to(second, b.second));
}

// Going through a piece's rows, a sweep remembers one multiplier: that of the latest row that did not follow another.
// A row with any other leader is *lagged*, and has its bounds set before each sweep.
PORTABLE bool follows_leader(u32 friction_index, u32 row, u32 *remembered) {
    if (friction_index != LCP_NONE && friction_index == *remembered)
        return true;
    *remembered = row;
    return false;
}
