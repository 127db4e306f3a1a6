// Between the caller's layout and the tiles. A lane's first body is its piece's lower one, so an item given the other
// way round is *flipped*. A flipped contact has its normal and tangent reversed, which leaves their cross product as
// it was; so its third row changes sign.
#pragma once

#include "lcp/contact_block.h"
#include "lcp/tiles.h"

// An item's place is that of its first word, doubled, plus one if it is a flipped contact.
PORTABLE u64 word_at(u64 place, u32 word) {
    return place / 2 + (u64)word * TILE;
}

PORTABLE real row_sign(u64 place, u32 axis) {
    return place % 2 && axis == 2 ? -1 : 1;
}

// In the item's own order.
typedef struct pair_masses {
    mobility first, second;
    real first_shares, second_shares;
} pair_masses;

PORTABLE void put_motion(GLOBAL real *words, u32 word, motion both) {
    set_vector(words, word, real4_xyz(both.linear));
    set_vector(words, word + 3, real4_xyz(both.angular));
}

PORTABLE void pack_row(GLOBAL real *words, plain_row row, const pair_masses *pair, bool is_flipped, bool follows) {
    real gain =
        gain_of(row_coupling(row, row, pair->first, pair->first_shares, pair->second, pair->second_shares), row.cfm);
    words[ROW_GAIN * TILE] = gain;
    words[ROW_RHS * TILE] = row.rhs;
    words[ROW_CFM * TILE] = row.cfm;
    words[ROW_LO * TILE] = gain > 0 ? row.lo : 0;
    words[ROW_HI * TILE] = gain > 0 ? row.hi : 0;
    words[ROW_FOLLOWS * TILE] = follows ? 1 : 0;
    put_motion(words, ROW_JACOBIAN + (is_flipped ? 6 : 0), row.first);
    put_motion(words, ROW_JACOBIAN + (is_flipped ? 0 : 6), row.second);
}

PORTABLE void pack_contact(GLOBAL real *words, const problem *given, u32 item, const pair_masses *pair,
                           bool is_flipped) {
    u32 contact = item - given->row_count;
    contact_frame frame = frame_of_contact(given, item);
    real sign = is_flipped ? -1 : 1;
    real3 rhs = real3_load(given->contact_rhs + 3 * contact);
    real3 cfm = given->contact_cfm ? real3_load(given->contact_cfm + 3 * contact) : real3_all(0);
    set_vector(words, CONTACT_RHS, real3_of(rhs.x, rhs.y, sign * rhs.z));
    set_vector(words, CONTACT_CFM, cfm);
    set_vector(words, CONTACT_NORMAL, real3_scale(frame.normal, sign));
    set_vector(words, CONTACT_TANGENT, real3_scale(frame.tangent, sign));
    set_vector(words, CONTACT_ARMS + (is_flipped ? 3 : 0), frame.first_arm);
    set_vector(words, CONTACT_ARMS + (is_flipped ? 0 : 3), frame.second_arm);
    for (u32 axis = 0; axis < 2; axis++) {
        set_word(words, CONTACT_FRICTIONS + axis, value_or(given->frictions, 2 * contact + axis, 0));
        set_word(words, CONTACT_GRIPS + axis, value_or(given->grips, 2 * contact + axis, 0));
    }
    contact_block first = block_of_end(frame, frame.first_arm, pair->first, pair->first_shares);
    contact_block second = block_of_end(frame, frame.second_arm, pair->second, pair->second_shares);
    real3 own = real3_add(first.diagonal, second.diagonal), couplings = real3_add(first.couplings, second.couplings);
    set_vector(words, CONTACT_GAINS, real3_of(gain_of(own.x, cfm.x), gain_of(own.y, cfm.y), gain_of(own.z, cfm.z)));
    set_vector(words, CONTACT_COUPLINGS, real3_of(couplings.x, sign * couplings.y, sign * couplings.z));
}

PORTABLE void clear_words(GLOBAL real *words, u32 first, u32 end) {
    for (u32 word = first; word < end; word++)
        words[word * TILE] = 0;
}

// On a CPU a tile's first lane would otherwise wait for all its memory.
PORTABLE void fetch_share_of_next_tile(GLOBAL const real *words, GLOBAL const u32 *tile_starts, u32 lane) {
#if !defined(TUMBLE_OPENCL_C) && !defined(__CUDACC__)
    enum { CACHE_LINE = 64 };
    u64 next = tile_starts[lane / TILE + 1], share = next - tile_starts[lane / TILE];
    for (u64 word = 0; word < share; word += CACHE_LINE / sizeof(real))
        __builtin_prefetch(words + next * TILE + lane % TILE * share + word, 1);
#endif
}

// Items are lanes. It leaves the multipliers to lcp_load_multipliers.
COSTLY_KERNEL(lcp_pack, 512, PROBLEM_PARAMETERS, TILE_PARAMETERS, IN(u32, lane_pieces), IN(u32, items), IN(u32, starts),
              IN(mobility, mobilities), IN(u32, shares), OUT(u64, places)) {
    const problem given = GIVEN_PROBLEM;
    u32 piece = lane_pieces[item], depths = tile_depths[item / TILE], leader = LCP_NONE;
    u32 rows_end = depth_of_rows(depths) * ROW_WORDS, next_row = 0, next_contact = rows_end;
    u64 first_word = lane_first_word(tile_starts, item);
    GLOBAL real *lane = words + first_word;
    fetch_share_of_next_tile(words, tile_starts, item);
    u32 start = piece == LCP_NONE ? 0 : starts[piece], end = piece == LCP_NONE ? 0 : starts[piece + 1];
    for (u32 place = start; place < end; place++) {
        u32 own = items[place];
        body_pair bodies = item_bodies(&given, own);
        bool is_flipped = bodies.first > bodies.second;
        pair_masses pair = {mobilities[bodies.first], mobilities[bodies.second],
                            shares ? (real)MAX(shares[2 * piece + is_flipped], 1) : 1,
                            shares ? (real)MAX(shares[2 * piece + !is_flipped], 1) : 1};
        if (own < row_count) {
            plain_row row = general_row(&given, own);
            pack_row(lane + next_row * TILE, row, &pair, is_flipped, follows_leader(row.leader, own, &leader));
            places[own] = 2 * (first_word + next_row * TILE);
            next_row += ROW_WORDS;
        } else {
            pack_contact(lane + next_contact * TILE, &given, own, &pair, is_flipped);
            places[own] = 2 * (first_word + next_contact * TILE) + is_flipped;
            next_contact += CONTACT_WORDS;
        }
    }
    clear_words(lane, next_row, rows_end);
    clear_words(lane, next_contact, rows_end + depth_of_contacts(depths) * CONTACT_WORDS);
}

// Items are lanes, which makes it several times quicker than loading zeros.
KERNEL(lcp_clear_multipliers, TILE_PARAMETERS) {
    GLOBAL real *own = words + lane_first_word(tile_starts, item);
    u32 depths = tile_depths[item / TILE];
    for (u32 i = 0; i < depth_of_rows(depths); i++, own += ROW_WORDS * TILE)
        set_word(own, ROW_MULTIPLIER, 0);
    for (u32 i = 0; i < depth_of_contacts(depths); i++, own += CONTACT_WORDS * TILE)
        set_vector(own, CONTACT_MULTIPLIERS, real3_all(0));
}

// In rows and contacts alike, the multipliers come first and the gains next.
KERNEL(lcp_load_multipliers, IN(u64, places), VALUE(u32, row_count), IN(real, multipliers), OUT(real, words)) {
    u32 count = item < row_count ? 1 : 3, first = first_multiplier(row_count, item);
    u64 place = places[item];
    for (u32 axis = 0; axis < count; axis++)
        words[word_at(place, axis)] =
            words[word_at(place, count + axis)] > 0 ? row_sign(place, axis) * multipliers[first + axis] : 0;
}

KERNEL(lcp_unload_multipliers, IN(u64, places), VALUE(u32, row_count), IN(real, words), OUT(real, multipliers)) {
    u32 count = item < row_count ? 1 : 3, first = first_multiplier(row_count, item);
    u64 place = places[item];
    for (u32 axis = 0; axis < count; axis++)
        multipliers[first + axis] = row_sign(place, axis) * words[word_at(place, axis)];
}

KERNEL(lcp_bound_lagged_rows, PROBLEM_PARAMETERS, IN(u64, places), OUT(real, words)) {
    const problem given = GIVEN_PROBLEM;
    u64 place = places[item];
    if (friction_index[item] == LCP_NONE || words[word_at(place, ROW_FOLLOWS)] > 0 ||
        !(words[word_at(place, ROW_GAIN)] > 0))
        return;
    plain_row row = general_row(&given, item);
    real scale = real_abs(words[word_at(places[row.leader], ROW_MULTIPLIER)]);
    words[word_at(place, ROW_LO)] = row.lo * scale;
    words[word_at(place, ROW_HI)] = row.hi * scale;
}
