// One Gauss-Seidel pass over a lane of a tile, or over a vector's worth of lanes.
#pragma once

#include "lcp/mover.h"
#include "lcp/tiles.h"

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

// The words of a contact that sweeps leave alone.
typedef struct contact_terms {
    num3 normal, tangent, first_arm, second_arm, rhs, cfm, couplings, gains;
    num frictions[2], grips[2];
} contact_terms;

// A `plain` contact is known to have no CFM or grip, which spares reading them.
PORTABLE contact_terms terms_of_contact(GLOBAL const real *contact, bool is_plain) {
    contact_terms terms = {vector_of(contact, CONTACT_NORMAL),
                           vector_of(contact, CONTACT_TANGENT),
                           vector_of(contact, CONTACT_ARMS),
                           vector_of(contact, CONTACT_ARMS + 3),
                           vector_of(contact, CONTACT_RHS),
                           num3_zero(),
                           vector_of(contact, CONTACT_COUPLINGS),
                           vector_of(contact, CONTACT_GAINS),
                           {word_of(contact, CONTACT_FRICTIONS), word_of(contact, CONTACT_FRICTIONS + 1)},
                           {num_all(0), num_all(0)}};
    if (!is_plain) {
        terms.cfm = vector_of(contact, CONTACT_CFM);
        terms.grips[0] = word_of(contact, CONTACT_GRIPS), terms.grips[1] = word_of(contact, CONTACT_GRIPS + 1);
    }
    return terms;
}

PORTABLE num3 contact_shortfall(contact_terms terms, num3 across, num3 before, const mover *first,
                                const mover *second) {
    num3 relative = num3_sub(mover_velocity_at(first, terms.first_arm), mover_velocity_at(second, terms.second_arm));
    num3 shortfall = {terms.rhs.x - terms.cfm.x * before.x - num3_dot(terms.normal, relative),
                      terms.rhs.y - terms.cfm.y * before.y - num3_dot(terms.tangent, relative),
                      terms.rhs.z - terms.cfm.z * before.z - num3_dot(across, relative)};
    return shortfall;
}

// The three rows in turn, as relax_row would, but they hear of each other through their couplings. Gives the changes.
PORTABLE num3 update_contact(GLOBAL real *contact, contact_terms terms, num3 before, num3 shortfall, num3 gains) {
    num3 couplings = terms.couplings;
    num3 after, change;
    after.x = num_larger(before.x + gains.x * shortfall.x, num_all(0));
    change.x = after.x - before.x;
    num limit = terms.frictions[0] * after.x + terms.grips[0];
    after.y = num_clamp(before.y + gains.y * (shortfall.y - couplings.x * change.x), -limit, limit);
    change.y = after.y - before.y;
    limit = terms.frictions[1] * after.x + terms.grips[1];
    after.z =
        num_clamp(before.z + gains.z * (shortfall.z - couplings.y * change.x - couplings.z * change.y), -limit, limit);
    change.z = after.z - before.z;
    set_vector(contact, CONTACT_MULTIPLIERS, after);
    return change;
}

PORTABLE void push_by_contact(contact_terms terms, num3 across, num3 change, mover *first, mover *second) {
    num3 push =
        num3_add_scaled(num3_add_scaled(num3_scale(terms.normal, change.x), terms.tangent, change.y), across, change.z);
    mover_push(first, push, num3_cross(terms.first_arm, push), num_all(1));
    mover_push(second, push, num3_cross(terms.second_arm, push), num_all(-1));
}

PORTABLE void relax_contact(GLOBAL real *contact, contact_terms terms, num relaxation, mover *first, mover *second) {
    num3 before = vector_of(contact, CONTACT_MULTIPLIERS);
    num3 gains = num3_scale(terms.gains, relaxation), across = num3_cross(terms.normal, terms.tangent);
    num3 shortfall = contact_shortfall(terms, across, before, first, second);
    push_by_contact(terms, across, update_contact(contact, terms, before, shortfall, gains), first, second);
}

PORTABLE void relax_piece(GLOBAL real *words, u32 depths, num relaxation, mover *first, mover *second) {
    num leader = num_all(0);
    for (u32 i = 0; i < depth_of_rows(depths); i++, words += ROW_WORDS * TILE)
        relax_row(words, relaxation, first, second, &leader);
    for (u32 i = 0; i < depth_of_contacts(depths); i++, words += CONTACT_WORDS * TILE)
        relax_contact(words, terms_of_contact(words, false), relaxation, first, second);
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
