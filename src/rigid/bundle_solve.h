// All the sub-steps of a bundle. On CUDA, joints' warps and contacts' warps go through the same barriers by separate
// code, so that neither's registers crowd out the other's.
#pragma once

// A bundle's first contacts are solved in the block's memory, and any more where they lie. No pointer of OpenCL 1.2
// can lead to both, so there only their labels are held.
#if defined(TUMBLE_OPENCL_C)
#define BODY_SPACE __local
#define JOINT_SPACE __private
#define HOLDS_WORDS 0
#else
#define HOLDS_WORDS 1
#endif

#include "device/warp.h"
#include "rigid/bundle.h"
#include "rigid/contact_ends.h"
#include "rigid/joint_solve.h"
#include "rigid/shares.h"
#include "rigid/strides.h"

enum { SLOTS = BUNDLE_SLOTS(REAL_IS_DOUBLE), MOST_HELD_LANES = (REAL_IS_DOUBLE ? 1 : 4) * TILE };

// A *lean* bundle has hinges alone, in float. Three fit a multiprocessor in place of two, since its joints' threads
// shelve what they need only once in a sub-step. That takes the room of half the contacts.
enum { LEAN_LANES = MOST_HELD_LANES / 2, SHELVES = REAL_IS_DOUBLE ? 1 : 8 };

typedef struct lane_label {
    u32 lane, features, slots[2];
} lane_label;

// Its size is an odd number of real4s, which spreads neighbouring slots over the banks of the block's memory.
typedef struct held_body {
    struct stride stride;
    struct attitude attitude;
    real4 turn;
    motion base;
} held_body;

typedef struct bundle_memory {
    held_body bodies[SLOTS];
    union {
#if HOLDS_WORDS
        real words[MOST_HELD_LANES * LANE_WORDS];
#endif
        struct {
            real words[HOLDS_WORDS ? LEAN_LANES * LANE_WORDS : 1];
            real4 shelves[SHELVES][BUNDLE_JOINTS];
        } lean;
    } spare;
    lane_label labels[MOST_HELD_LANES];
    u32 starts[BUNDLE_BATCHES + 1];
} bundle_memory;

typedef struct bundle {
    EACH(MEMBER, BUNDLE_PARAMETERS_OF_BODIES)
    LOCAL bundle_memory *held;
    bool is_lean;
    u32 body;    // this thread's, if it has one
    u32 batches; // of contacts, a bit for each that has any
} bundle;

PORTABLE u32 body_in_slot(const bundle *own, u32 slot) {
    return own->slot_bodies[block_number() * BUNDLE_WIDTH + slot];
}

PORTABLE u32 slot_of_body(const bundle *own, u32 body) {
    return own->places[body] % BUNDLE_WIDTH;
}

PORTABLE void take_up_bodies(bundle *own) {
    LOCAL bundle_memory *held = own->held;
    u32 slot = place_in_block(), body = own->body;
    if (slot <= BUNDLE_BATCHES)
        held->starts[slot] = own->lane_starts[block_number() * BUNDLE_BATCHES + slot];
    if (body != EMPTY_SLOT) {
        held_body taken = {own->strides[body], own->attitudes[body], own->turns[body], own->bases[body]};
        held->bodies[slot] = taken;
    }
    await_block();
    for (u32 batch = 0; batch < BUNDLE_BATCHES; batch++)
        own->batches |= (u32)(held->starts[batch + 1] > held->starts[batch]) << batch;
}

PORTABLE void put_down_body(const bundle *own) {
    LOCAL const held_body *held = own->held->bodies + place_in_block();
    u32 body = own->body;
    if (body == EMPTY_SLOT || !(held->stride.velocity.w > 0))
        return;
    own->strides[body] = held->stride, own->turns[body] = held->turn;
    own->attitudes[body].momentum = held->attitude.momentum, own->attitudes[body].free_spin = held->attitude.free_spin;
}

// `place` is among the lanes that are filed by bundle and batch.
PORTABLE lane_label label_lane(const bundle *own, u32 place) {
    u32 lane = own->lanes[place];
    GLOBAL const u32 *ends = own->lane_ends + lane_end_place(lane, 0);
    lane_label label = {
        lane, own->tile_features[lane / TILE], {slot_of_body(own, ends[0]), slot_of_body(own, ends[TILE])}};
    return label;
}

PORTABLE u32 held_lane_count(const bundle *own) {
    return own->is_lean && own->joint_threads ? LEAN_LANES : MOST_HELD_LANES;
}

#define FOR_CONTACT_THREADS(own, number, first, end)                                     \
    for (u32 number = (first) + place_in_block() - (own)->joint_threads; number < (end); \
         number += BUNDLE_WIDTH - (own)->joint_threads)

PORTABLE bool is_word_in_use(u32 word, u32 features) {
    if (word < WORD_LEVERS)
        return word < WORD_GAPS || features & HAS_POINTS || (word - WORD_GAPS) % MOST_POINTS == 0;
    return features & (word < WORD_MASSES ? HAS_POINTS : word < WORD_BELT ? HAS_TENSORS : HAS_EXTRAS);
}

PORTABLE bool is_word_solved_for(u32 word) {
    return (word >= WORD_DRAG && word < WORD_GAPS) || (word >= WORD_PUSHES && word < WORD_REBOUNDS) ||
           (word >= WORD_TWIST && word < WORD_MASSES) || word >= WORD_ROLL;
}

PORTABLE void take_up_contacts(const bundle *own) {
    GLOBAL const u32 *starts = own->lane_starts + block_number() * BUNDLE_BATCHES;
    FOR_CONTACT_THREADS(own, number, 0, MIN(starts[BUNDLE_BATCHES] - starts[0], held_lane_count(own))) {
        lane_label label = label_lane(own, starts[0] + number);
        own->held->labels[number] = label;
#if HOLDS_WORDS
        real values[LANE_WORDS]; // so that all the loads are under way together
        UNROLL
        for (u32 word = 0; word < LANE_WORDS; word++)
            values[word] =
                is_word_in_use(word, label.features) ? word_of(own->words + first_word_of(label.lane), word) : 0;
        UNROLL
        for (u32 word = 0; word < LANE_WORDS; word++)
            set_word(own->held->spare.words + first_word_of(number), word, values[word]);
#endif
    }
}

PORTABLE void put_down_contacts(const bundle *own) {
#if HOLDS_WORDS
    LOCAL const bundle_memory *held = own->held;
    FOR_CONTACT_THREADS(own, number, 0, MIN(held->starts[BUNDLE_BATCHES] - held->starts[0], held_lane_count(own))) {
        lane_label label = held->labels[number];
        UNROLL
        for (u32 word = 0; word < LANE_WORDS; word++)
            if (is_word_solved_for(word) && is_word_in_use(word, label.features))
                set_word(own->words + first_word_of(label.lane), word,
                         word_of(held->spare.words + first_word_of(number), word));
    }
#endif
}

PORTABLE void solve_lane(const bundle *own, lane_label label, GLOBAL real *words, u32 batch, u32 pass, double rate) {
    contact_work work;
    work.lane = words, work.features = label.features, work.pass = pass, work.rate = (real)rate;
    LOCAL stride *strides[] = {&own->held->bodies[label.slots[0]].stride, &own->held->bodies[label.slots[1]].stride};
    work.first = end_of(*strides[0]), work.second = end_of(*strides[1]);
    solve_contact(&work);
    UNROLL
    for (u32 side = 0; side < 2; side++) {
        const contact_end *end = side ? &work.second : &work.first;
        if (batch != SHARED_BATCH) {
            end_put(end, strides[side]);
            continue;
        }
        u32 body = body_in_slot(own, label.slots[side]);
        if (own->shares[body])
            offer_share(end->body, strides[side], own->shares[body], own->bodies[body].reach, rate,
                        own->sums + 6 * body);
    }
}

// One copy of the arithmetic serves held contacts and others alike, or rounding would depend on a contact's place.
PORTABLE void solve_batch(const bundle *own, u32 batch, u32 pass, double rate) {
    LOCAL bundle_memory *held = own->held;
    NO_UNROLL
    FOR_CONTACT_THREADS(own, number, held->starts[batch] - held->starts[0], held->starts[batch + 1] - held->starts[0]) {
        bool is_held = number < held_lane_count(own);
        lane_label label = is_held ? held->labels[number] : label_lane(own, held->starts[0] + number);
        GLOBAL real *words = own->words + first_word_of(label.lane);
#if HOLDS_WORDS
        words = is_held ? held->spare.words + first_word_of(number) : words;
#endif
        solve_lane(own, label, words, batch, pass, rate);
    }
}

PORTABLE void join_bundle_shares(const bundle *own, double rate) {
    FOR_CONTACT_THREADS(own, slot, 0, SLOTS) {
        u32 body = body_in_slot(own, slot);
        if (body != EMPTY_SLOT && own->shares[body])
            join_shares(&own->held->bodies[slot].stride, own->bodies[body].reach, rate, own->sums + 6 * body);
    }
}

PORTABLE void impose_on_bundle(const bundle *own) {
    FOR_CONTACT_THREADS(own, slot, 0, SLOTS) {
        u32 body = body_in_slot(own, slot);
        LOCAL held_body *held = own->held->bodies + slot;
        if (body != EMPTY_SLOT && own->bodies[body].traits & BODY_IS_PRESCRIBED)
            impose_on_stride(own->bodies + body, rotation_product(held->turn, held->attitude.start), &held->stride);
    }
}

// Those with a colour go last, since they see whole masses.
PORTABLE void pass_over_contacts(const bundle *own, bool takes_part, u32 pass, double rate) {
    for (u32 left = own->batches; left;) {
        u32 batch = left >> SHARED_BATCH ? SHARED_BATCH : lowest_bit(left);
        left ^= 1U << batch;
        if (takes_part)
            solve_batch(own, batch, pass, rate);
        await_block();
        if (batch != SHARED_BATCH)
            continue;
        if (takes_part)
            join_bundle_shares(own, rate);
        await_block();
    }
    if (!own->has_prescribed)
        return;
    if (takes_part)
        impose_on_bundle(own);
    await_block();
}

// Joints' warps leave the barriers of this pass to await_contacts, if they may.
PORTABLE void solve_contacts(const bundle *own, bool has_joints, u32 pass, double rate) {
    if (!WARPS_GO_APART || !has_joints)
        pass_over_contacts(own, !has_joints, pass, rate);
}

PORTABLE void await_contacts(const bundle *own, bool has_joints) {
    if (WARPS_GO_APART && has_joints)
        pass_over_contacts(own, false, PASS_WARM, 0);
}

// A joint, in its thread's registers for the whole step.
typedef struct held_joint {
    u32 joint, batch, type, slots[2];
    real4 span;
    joint_terms terms;
    joint_state state;
    joint_system system;
} held_joint;

// One that is missing is given a batch that never comes.
PORTABLE void take_up_joint(const bundle *own, held_joint *made) {
    bundled_joint named = own->bundled_joints[block_number() * own->joint_threads + place_in_block()];
    made->joint = named.joint, made->batch = NO_JOINT;
    if (named.joint == NO_JOINT)
        return;
    joint_link link = own->links[named.joint];
    made->slots[0] = slot_of_body(own, body_of_link(link, 0)),
    made->slots[1] = slot_of_body(own, body_of_link(link, 1));
    made->batch = named.batch, made->type = link.type, made->span = real4_of(span_of_link(own->states, link), 0);
    made->terms = own->terms[named.joint], made->state = own->joint_states[named.joint];
}

PORTABLE bool can_joint_move(const bundle *own, const held_joint *joint) {
    LOCAL const held_body *bodies = own->held->bodies;
    return bodies[joint->slots[0]].stride.velocity.w + bodies[joint->slots[1]].stride.velocity.w > 0;
}

PORTABLE void move_shelved(const bundle *own, u32 shelf, real4 *value, bool is_leaving) {
    if (own->is_lean && is_leaving)
        own->held->spare.lean.shelves[shelf][place_in_block()] = *value;
    else if (own->is_lean)
        *value = own->held->spare.lean.shelves[shelf][place_in_block()];
}

PORTABLE void move_geometry(const bundle *own, held_joint *joint, bool is_leaving) {
    real4 *const parts[] = {joint->terms.anchors, joint->terms.anchors + 1, joint->terms.frames,
                            joint->terms.frames + 1, &joint->span};
    UNROLL
    for (u32 i = 0; i < 5; i++)
        move_shelved(own, i, parts[i], is_leaving);
}

PORTABLE void move_means(const bundle *own, joint_state *state, bool is_leaving) {
    move_shelved(own, 5, &state->efforts, is_leaving), move_shelved(own, 6, &state->force, is_leaving);
    move_shelved(own, 7, &state->torque, is_leaving);
}

// Its system then holds until its bodies next move. Threads with no joint work on the ground, which spares branches.
PORTABLE void place_held_joint(const bundle *own, held_joint *joint) {
    joint_system *system = &joint->system;
    UNROLL
    for (u32 side = 0; side < 2; side++) {
        LOCAL held_body *body = own->held->bodies + joint->slots[side];
        joint_end end = {&body->stride, &body->attitude, &body->turn, &body->base};
        system->ends[side] = end;
    }
    move_geometry(own, joint, false);
    place_joint(joint->type, &joint->terms, real4_xyz(joint->span), system);
    eliminate_locked_rows(system);
}

// What its impulses do to its bodies: to their spins, and to the second's momentum.
typedef struct joint_effect {
    real3 spins[2], momentum;
} joint_effect;

PORTABLE joint_effect effect_of(const joint_system *system, joint_row whole) {
    joint_effect effect = {
        {real3_scale(turn_by(system->masses[0], whole.first), -1), turn_by(system->masses[1], whole.second)},
        whole.along};
    return effect;
}

// As the two calls of rebase_ends in a sub-step, in one turn.
PORTABLE void rebase_by(const joint_system *system, joint_effect gone) {
    UNROLL
    for (u32 side = 0; side < 2; side++) {
        real inverse_mass = system->masses[side].diagonal.w;
        LOCAL motion *base = system->ends[side].base;
        if (inverse_mass > 0)
            *base =
                motion_of(real3_add_scaled(real4_xyz(base->linear), gone.momentum, side ? inverse_mass : -inverse_mass),
                          real3_add(real4_xyz(base->angular), gone.spins[side]));
    }
}

PORTABLE joint_room room_for(const bundle *own, u32 pass) {
    joint_room room = {0};
    room.pass = pass, room.substep = own->substep, room.substeps = own->substeps;
    return room;
}

// The part of a pass that waits for no other joint's or contact's. `effect` is that of the last push, and is left with
// what relaxing takes away from it.
PORTABLE joint_work begin_pass(const bundle *own, u32 pass, bool has_joints, held_joint *joint, joint_effect *effect) {
    joint_room room = room_for(own, pass);
    joint_work work = {0};
    if (!has_joints)
        return work;
    if (pass != PASS_PUSH)
        place_held_joint(own, joint);
    begin_joint(&room, &joint->system, joint->type, &joint->terms, &joint->state, &work);
    if (pass == PASS_WARM)
        move_means(own, &joint->state, true);
    if (pass == PASS_RELAX) {
        joint_effect now = effect_of(&joint->system, sum_of_rows(&joint->system.all, work.impulses));
        effect->spins[0] = real3_sub(effect->spins[0], now.spins[0]);
        effect->spins[1] = real3_sub(effect->spins[1], now.spins[1]);
        effect->momentum = real3_sub(effect->momentum, now.momentum);
    }
    return work;
}

PORTABLE void pass_over_joints(const bundle *own, u32 pass, bool has_joints, held_joint *joint, joint_work work,
                               joint_effect *effect) {
    const joint_system *system = &joint->system;
    joint_room room = room_for(own, pass);
    await_block();
    NO_UNROLL
    for (u32 turn = 0; turn < own->joint_batches; turn++) {
        if (has_joints && joint->batch == turn) {
            solve_joint(&room, system, &joint->state, &work);
            if (pass == PASS_RELAX)
                rebase_by(system, *effect);
        }
        await_block();
    }
    if (!has_joints)
        return;
    joint_row whole = sum_of_rows(&system->all, work.impulses);
    if (pass == PASS_RELAX)
        move_means(own, &joint->state, false);
    end_joint(&room, system, &joint->state, &work, whole);
    if (pass == PASS_RELAX)
        move_means(own, &joint->state, true);
    if (pass == PASS_PUSH)
        *effect = effect_of(system, whole);
}

// The passes go as in step.c. Joints' warps wait out each pass over contacts as late as they can.
PORTABLE void take_substeps(const bundle *own, bool has_joints, held_joint *joint) {
    LOCAL held_body *held = own->held->bodies + place_in_block();
    joint_effect effect = {0};
    double rate = 1 / own->substep;
    pass_over_joints(own, PASS_WARM, has_joints, joint, begin_pass(own, PASS_WARM, has_joints, joint, &effect),
                     &effect);
    solve_contacts(own, has_joints, PASS_WARM, rate);
    NO_UNROLL
    for (u32 substep = 0; substep < own->substeps; substep++) {
        u32 pushes = 0;
        do {
            joint_work work = begin_pass(own, PASS_PUSH, has_joints, joint, &effect);
            motion gain = own->gains[own->body == EMPTY_SLOT ? 0 : own->body];
            await_contacts(own, has_joints);
            if (substep && pushes == 0 && own->body != EMPTY_SLOT)
                accelerate_stride(gain, &held->base, &held->stride);
            pass_over_joints(own, PASS_PUSH, has_joints, joint, work, &effect);
            solve_contacts(own, has_joints, PASS_PUSH, rate);
        } while (++pushes < own->iterations);
        await_contacts(own, has_joints);
        if (own->body != EMPTY_SLOT)
            advance_body(0, (real)own->substep, &held->stride, &held->attitude, &held->turn, &held->base);
        await_block();
        joint_work work = begin_pass(own, PASS_RELAX, has_joints, joint, &effect);
        pass_over_joints(own, PASS_RELAX, has_joints, joint, work, &effect);
        bool is_last = own->has_rebounds && substep + 1 == own->substeps;
        solve_contacts(own, has_joints, is_last ? PASS_LAST_RELAX : PASS_RELAX, rate);
    }
    await_contacts(own, has_joints);
    if (own->has_rebounds)
        pass_over_contacts(own, !has_joints, PASS_REBOUND, rate);
}

PORTABLE void solve_bundle(bundle *own, bool has_joints, bool are_hinges) {
    held_joint joint = {0};
    own->body = body_in_slot(own, place_in_block());
    if (has_joints)
        take_up_joint(own, &joint), move_geometry(own, &joint, true);
    else
        take_up_contacts(own);
    take_up_bodies(own);
    if (has_joints && !can_joint_move(own, &joint))
        joint.batch = NO_JOINT;
    if (are_hinges)
        joint.type = JOINT_HINGE;
    take_substeps(own, has_joints, &joint);
    put_down_body(own);
    if (!has_joints)
        put_down_contacts(own);
    else if (joint.batch != NO_JOINT)
        move_means(own, &joint.state, false), own->joint_states[joint.joint] = joint.state;
}

// Each has a file to itself, since OpenCL compiles a file whole, and takes seconds over one of these.
#define BUNDLE_KERNEL(name, are_hinges)                                                                       \
    BLOCK_KERNEL(name, (are_hinges) && !REAL_IS_DOUBLE ? 3 : 2, bundle_memory, BUNDLE_PARAMETERS_OF_BODIES) { \
        bundle own = {EACH(LISTED, BUNDLE_PARAMETERS_OF_BODIES) room, (are_hinges) && !REAL_IS_DOUBLE};       \
        if (!WARPS_GO_APART)                                                                                  \
            solve_bundle(&own, place_in_block() < joint_threads, are_hinges);                                 \
        else if (place_in_block() < joint_threads)                                                            \
            solve_bundle(&own, true, are_hinges);                                                             \
        else                                                                                                  \
            solve_bundle(&own, false, false);                                                                 \
    }
