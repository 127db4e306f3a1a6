// Fetching a contact's two bodies and putting them back; with NUM_IS_LANES, those of a vector of contacts.
#pragma once

#include "rigid/contact_solve.h"

#define SWEEP_PARAMETERS_OF_CONTACTS \
    LANE_PARAMETERS, OUT(stride, strides), VALUE(u32, batch), VALUE(u32, pass), VALUE(double, rate)

#if defined(NUM_IS_LANES)

PORTABLE contact_end end_load(const stride *strides, const u32 *bodies) {
    lanes4 velocity = lanes4_gather_shifted(&strides->velocity, 16, bodies, 0);
    lanes4 spin = lanes4_gather_shifted(&strides->spin, 16, bodies, 0);
    return (contact_end){{velocity.xyz, spin.xyz, {spin.w, spin.w, spin.w}, num3_zero(), velocity.w, spin.w},
                         lanes4_gather_shifted(&strides->shift, 16, bodies, 0).xyz,
                         lanes4_gather_shifted(&strides->turn, 16, bodies, 0).xyz,
                         num3_zero()};
}

// `moves` has kept the inverse moment.
PORTABLE void end_store(const contact_end *end, stride *strides, const u32 *bodies) {
    const mover *body = &end->body;
    lane_quads linear = lanes4_split(body->velocity, body->inverse_mass),
               angular = lanes4_split(body->spin, body->moves);
    store_moving_lanes(strides, sizeof *strides, bodies, body->inverse_mass, &linear, &angular);
}

#else

PORTABLE contact_end end_of(stride own) {
    contact_end end = {
        {real4_xyz(own.velocity), real4_xyz(own.spin), real3_all(own.spin.w), real3_all(0), own.velocity.w, own.spin.w},
        real4_xyz(own.shift),
        real4_xyz(own.turn),
        real3_all(0)};
    return end;
}

PORTABLE void end_put(const contact_end *end, BODY_SPACE stride *own) {
    if (end->body.inverse_mass > 0) {
        own->velocity = real4_of(end->body.velocity, end->body.inverse_mass);
        own->spin = real4_of(end->body.spin, end->body.moves);
    }
}

PORTABLE contact_end end_load(BODY_SPACE const stride *strides, GLOBAL const u32 *body) {
    return end_of(strides[*body]);
}

PORTABLE void end_store(const contact_end *end, BODY_SPACE stride *strides, GLOBAL const u32 *place) {
    end_put(end, strides + *place);
}

#endif

// Says whether any of the lanes is in use.
PORTABLE bool begin_work(contact_work *work, u32 features, GLOBAL const u32 *ends, GLOBAL real *lane_words,
                         BODY_SPACE const stride *strides, u32 pass, real rate) {
    if (ends[0] == ends[TILE])
        return false;
    work->lane = lane_words, work->features = features, work->pass = pass, work->rate = rate;
    work->first = end_load(strides, ends), work->second = end_load(strides, ends + TILE);
    return true;
}

// The lanes from `lane` that a `num` holds, in a batch that shares no dynamic body.
PORTABLE void solve_alone(GLOBAL const u32 *tile_features, GLOBAL const u32 *lane_ends, GLOBAL real *words,
                          BODY_SPACE stride *strides, u32 lane, u32 pass, real rate) {
    GLOBAL const u32 *ends = lane_ends + lane_end_place(lane, 0);
    contact_work work;
    if (!begin_work(&work, tile_features[lane / TILE], ends, words + first_word_of(lane), strides, pass, rate))
        return;
    // Many of a pile's contacts are gaps that push on nothing, whose bodies need not be written back.
    bool was_idle = !(work.features & HAS_POINTS) && !mask_any(num_below(num_all(0), word_of(work.lane, WORD_PUSHES)));
    solve_contact(&work);
    if (was_idle && !mask_any(num_below(num_all(0), work.force.x)))
        return;
    end_store(&work.first, strides, ends);
    end_store(&work.second, strides, ends + TILE);
}
