// One Gauss-Seidel pass over a lane of a tile, or over a vector's worth of lanes.
#pragma once

#include "lcp/mover.h"
#include "lcp/tiles.h"

PORTABLE num word_of(GLOBAL const real *words, u32 word) {
    return *(GLOBAL const num *)(words + word * TILE);
}

PORTABLE num3 vector_of(GLOBAL const real *words, u32 word) {
    num3 v = {word_of(words, word), word_of(words, word + 1), word_of(words, word + 2)};
    return v;
}

PORTABLE void set_word(GLOBAL real *words, u32 word, num value) {
    *(GLOBAL num *)(words + word * TILE) = value;
}

// `leader` is the size of the multiplier that rows may follow.
PORTABLE void relax_row(GLOBAL real *row, num relaxation, mover *first, mover *second, num *leader) {
    num3 first_linear = vector_of(row, ROW_JACOBIAN), first_angular = vector_of(row, ROW_JACOBIAN + 3);
    num3 second_linear = vector_of(row, ROW_JACOBIAN + 6), second_angular = vector_of(row, ROW_JACOBIAN + 9);
    num before = word_of(row, ROW_MULTIPLIER);
    num speed = (num3_dot(first_linear, first->velocity) + num3_dot(first_angular, first->spin)) +
                (num3_dot(second_linear, second->velocity) + num3_dot(second_angular, second->spin));
    num shortfall = word_of(row, ROW_RHS) - word_of(row, ROW_CFM) * before - speed;
    mask follows = num_below(num_all(0), word_of(row, ROW_FOLLOWS));
    num scale = num_choose(follows, *leader, num_all(1));
    num after = num_clamp(before + relaxation * word_of(row, ROW_GAIN) * shortfall, word_of(row, ROW_LO) * scale,
                          word_of(row, ROW_HI) * scale);
    *leader = num_choose(follows, *leader, num_abs(after));
    set_word(row, ROW_MULTIPLIER, after);
    mover_push(first, first_linear, first_angular, after - before);
    mover_push(second, second_linear, second_angular, after - before);
}

// The three rows in turn, as relax_row would, but they hear of each other through their couplings and push as one.
PORTABLE void relax_contact(GLOBAL real *contact, num relaxation, mover *first, mover *second) {
    num3 normal = vector_of(contact, CONTACT_NORMAL), tangent = vector_of(contact, CONTACT_TANGENT);
    num3 first_arm = vector_of(contact, CONTACT_ARMS), second_arm = vector_of(contact, CONTACT_ARMS + 3);
    num3 before = vector_of(contact, CONTACT_MULTIPLIERS), rhs = vector_of(contact, CONTACT_RHS);
    num3 cfm = vector_of(contact, CONTACT_CFM), couplings = vector_of(contact, CONTACT_COUPLINGS);
    num3 gains = num3_scale(vector_of(contact, CONTACT_GAINS), relaxation), across = num3_cross(normal, tangent);
    num3 relative = num3_sub(mover_velocity_at(first, first_arm), mover_velocity_at(second, second_arm));
    num3 shortfall = {rhs.x - cfm.x * before.x - num3_dot(normal, relative),
                      rhs.y - cfm.y * before.y - num3_dot(tangent, relative),
                      rhs.z - cfm.z * before.z - num3_dot(across, relative)};
    num3 after, change;
    after.x = num_larger(before.x + gains.x * shortfall.x, num_all(0));
    change.x = after.x - before.x;
    num limit = word_of(contact, CONTACT_FRICTIONS) * after.x + word_of(contact, CONTACT_GRIPS);
    after.y = num_clamp(before.y + gains.y * (shortfall.y - couplings.x * change.x), -limit, limit);
    change.y = after.y - before.y;
    limit = word_of(contact, CONTACT_FRICTIONS + 1) * after.x + word_of(contact, CONTACT_GRIPS + 1);
    after.z =
        num_clamp(before.z + gains.z * (shortfall.z - couplings.y * change.x - couplings.z * change.y), -limit, limit);
    change.z = after.z - before.z;
    set_word(contact, CONTACT_MULTIPLIERS, after.x);
    set_word(contact, CONTACT_MULTIPLIERS + 1, after.y);
    set_word(contact, CONTACT_MULTIPLIERS + 2, after.z);
    num3 push = num3_add_scaled(num3_add_scaled(num3_scale(normal, change.x), tangent, change.y), across, change.z);
    mover_push(first, push, num3_cross(first_arm, push), num_all(1));
    mover_push(second, push, num3_cross(second_arm, push), num_all(-1));
}

PORTABLE void relax_piece(GLOBAL real *words, u32 depths, num relaxation, mover *first, mover *second) {
    num leader = num_all(0);
    for (u32 i = 0; i < depth_of_rows(depths); i++, words += ROW_WORDS * TILE)
        relax_row(words, relaxation, first, second, &leader);
    for (u32 i = 0; i < depth_of_contacts(depths); i++, words += CONTACT_WORDS * TILE)
        relax_contact(words, relaxation, first, second);
}

// Relaxes the lanes from `lane` that a `num` holds, in a batch that shares no moving body.
PORTABLE void relax_alone(GLOBAL const u32 *tile_starts, GLOBAL const u32 *tile_depths, GLOBAL const u32 *lane_ends,
                          GLOBAL real *words, GLOBAL const mobility *mobilities, GLOBAL motion *motions,
                          real relaxation, u32 lane) {
    GLOBAL const u32 *firsts = lane_ends + lane_end_place(lane, 0), *seconds = firsts + TILE;
    mover first = mover_load(mobilities, motions, firsts), second = mover_load(mobilities, motions, seconds);
    if (!mask_any(num_below(num_all(0), first.moves + second.moves)))
        return;
    relax_piece(words + lane_first_word(tile_starts, lane), tile_depths[lane / TILE], num_all(relaxation), &first,
                &second);
    mover_store(&first, motions, firsts);
    mover_store(&second, motions, seconds);
}

#if !defined(NUM_IS_LANES)

// Relaxes a piece as if it had to itself one of the given shares of each body's mass (Tonge and others, 2012), and
// gives the changes to the whole bodies. However many pieces do so at once, their sum cannot overshoot.
PORTABLE void relax_sharing(GLOBAL real *words, u32 depths, real relaxation, mobility first_body, mobility second_body,
                            GLOBAL const u32 *shares, motion *first_then_change, motion *second_then_change) {
    real first_shares = (real)MAX(shares[0], 1), second_shares = (real)MAX(shares[1], 1);
    mover first = mover_of(first_body, *first_then_change, first_shares);
    mover second = mover_of(second_body, *second_then_change, second_shares);
    relax_piece(words, depths, relaxation, &first, &second);
    *first_then_change = mover_change(&first, *first_then_change, first_shares);
    *second_then_change = mover_change(&second, *second_then_change, second_shares);
}

#endif
