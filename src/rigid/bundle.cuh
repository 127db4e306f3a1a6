// All the sub-steps of a bundle. Joints' warps and contacts' warps go through the same barriers by separate code, so
// that neither's registers crowd out the other's.
#pragma once

#include "rigid/bundle.h"
#include "rigid/contact_ends.h"
#include "rigid/joint_solve.h"
#include "rigid/shares.h"
#include "rigid/strides.h"

// An item is a lane. It is counted, and after a scan it `fills` a place, which leaves each batch's end where the next
// one's start is looked for.
TWIN(rigid_file_lanes_cuda, __launch_bounds__(BUNDLE_WIDTH), FILING_PARAMETERS) {
    if (item >= run_lanes[SLEEPING_RUN])
        return;
    u32 first = lane_ends[lane_end_place(item, 0)], second = lane_ends[lane_end_place(item, 1)], batch = 0;
    if (first == second)
        return;
    while (item >= run_lanes[(batch + 1) * FEATURE_SETS])
        batch++;
    u32 place = atomic_add_u32(lane_starts + places[first] / BUNDLE_WIDTH * BUNDLE_BATCHES + batch + 1, 1);
    if (fills)
        lanes[place] = item;
}

// A bundle's first contacts are solved in the block's memory, and any more where they lie.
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
        real words[MOST_HELD_LANES * LANE_WORDS];
        struct {
            real lean_words[LEAN_LANES * LANE_WORDS];
            real4 shelves[SHELVES][BUNDLE_JOINTS];
        };
    };
    lane_label labels[MOST_HELD_LANES];
    u32 starts[BUNDLE_BATCHES + 1];
} bundle_memory;

typedef struct bundle {
    EACH(MEMBER, BUNDLE_PARAMETERS_OF_BODIES)
    bundle_memory *held;
    bool is_lean;
    u32 body;    // this thread's, if it has one
    u32 batches; // of contacts, a bit for each that has any
    bool has_prescribed;
} bundle;

// Unlike __syncthreads, each warp may reach it from a place of its own.
PORTABLE void await_bundle(void) {
    __barrier_sync(0);
}

PORTABLE bool await_any_in_bundle(bool holds) {
    u32 any;
    asm volatile("{ .reg .pred own, any; setp.ne.u32 own, %1, 0;"
                 "barrier.red.or.pred any, 0, own; selp.u32 %0, 1, 0, any; }"
                 : "=r"(any)
                 : "r"((u32)holds)
                 : "memory");
    return any;
}

PORTABLE u32 body_in_slot(const bundle *own, u32 slot) {
    return own->slot_bodies[blockIdx.x * BUNDLE_WIDTH + slot];
}

PORTABLE u32 slot_of_body(const bundle *own, u32 body) {
    return own->places[body] % BUNDLE_WIDTH;
}

PORTABLE void take_up_bodies(bundle *own) {
    bundle_memory *held = own->held;
    u32 slot = threadIdx.x, body = own->body;
    if (slot <= BUNDLE_BATCHES)
        held->starts[slot] = own->lane_starts[blockIdx.x * BUNDLE_BATCHES + slot];
    if (body != EMPTY_SLOT)
        held->bodies[slot] = {own->strides[body], own->attitudes[body], own->turns[body], own->bases[body]};
    own->has_prescribed = await_any_in_bundle(body != EMPTY_SLOT && own->bodies[body].traits & BODY_IS_PRESCRIBED);
    u32 batch = MIN(threadIdx.x % WARP, (u32)SHARED_BATCH);
    own->batches = __ballot_sync(~0U, held->starts[batch + 1] > held->starts[batch]) % (1U << BUNDLE_BATCHES);
}

PORTABLE void put_down_body(const bundle *own) {
    const held_body *held = own->held->bodies + threadIdx.x;
    u32 body = own->body;
    if (body == EMPTY_SLOT || !(held->stride.velocity.w > 0))
        return;
    own->strides[body] = held->stride, own->turns[body] = held->turn;
    own->attitudes[body].momentum = held->attitude.momentum, own->attitudes[body].free_spin = held->attitude.free_spin;
}

// `place` is among the lanes that are filed by bundle and batch.
PORTABLE lane_label label_lane(const bundle *own, u32 place) {
    u32 lane = own->lanes[place];
    const u32 *ends = own->lane_ends + lane_end_place(lane, 0);
    return {lane, own->tile_features[lane / TILE], {slot_of_body(own, ends[0]), slot_of_body(own, ends[TILE])}};
}

PORTABLE u32 held_lane_count(const bundle *own) {
    return own->is_lean && own->joint_threads ? LEAN_LANES : MOST_HELD_LANES;
}

#define FOR_CONTACT_THREADS(own, number, first, end)                                \
    for (u32 number = (first) + threadIdx.x - (own)->joint_threads; number < (end); \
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
    const u32 *starts = own->lane_starts + blockIdx.x * BUNDLE_BATCHES;
    FOR_CONTACT_THREADS(own, number, 0, MIN(starts[BUNDLE_BATCHES] - starts[0], held_lane_count(own))) {
        lane_label label = own->held->labels[number] = label_lane(own, starts[0] + number);
        real values[LANE_WORDS]; // so that all the loads are under way together
        UNROLL
        for (u32 word = 0; word < LANE_WORDS; word++)
            values[word] =
                is_word_in_use(word, label.features) ? word_of(own->words + first_word_of(label.lane), word) : 0;
        UNROLL
        for (u32 word = 0; word < LANE_WORDS; word++)
            set_word(own->held->words + first_word_of(number), word, values[word]);
    }
}

PORTABLE void put_down_contacts(const bundle *own) {
    const bundle_memory *held = own->held;
    FOR_CONTACT_THREADS(own, number, 0, MIN(held->starts[BUNDLE_BATCHES] - held->starts[0], held_lane_count(own))) {
        lane_label label = held->labels[number];
        UNROLL
        for (u32 word = 0; word < LANE_WORDS; word++)
            if (is_word_solved_for(word) && is_word_in_use(word, label.features))
                set_word(own->words + first_word_of(label.lane), word,
                         word_of(held->words + first_word_of(number), word));
    }
}

PORTABLE void solve_lane(const bundle *own, lane_label label, real *words, u32 batch, u32 pass, double rate) {
    contact_work work;
    work.lane = words, work.features = label.features, work.pass = pass, work.rate = (real)rate;
    stride *strides[] = {&own->held->bodies[label.slots[0]].stride, &own->held->bodies[label.slots[1]].stride};
    const u32 itself = 0;
    work.first = end_load(strides[0], &itself), work.second = end_load(strides[1], &itself);
    solve_contact(&work);
    UNROLL
    for (u32 side = 0; side < 2; side++) {
        const contact_end *end = side ? &work.second : &work.first;
        if (batch != SHARED_BATCH) {
            end_store(end, strides[side], &itself);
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
    bundle_memory *held = own->held;
    NO_UNROLL
    FOR_CONTACT_THREADS(own, number, held->starts[batch] - held->starts[0], held->starts[batch + 1] - held->starts[0]) {
        bool is_held = number < held_lane_count(own);
        lane_label label = is_held ? held->labels[number] : label_lane(own, held->starts[0] + number);
        solve_lane(own, label, is_held ? held->words + first_word_of(number) : own->words + first_word_of(label.lane),
                   batch, pass, rate);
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
        held_body *held = own->held->bodies + slot;
        if (body != EMPTY_SLOT && own->bodies[body].traits & BODY_IS_PRESCRIBED)
            impose_on_stride(own->bodies + body, rotation_product(held->turn, held->attitude.start), &held->stride);
    }
}

// Those with a colour go last, since they see whole masses.
PORTABLE void pass_over_contacts(const bundle *own, bool takes_part, u32 pass, double rate) {
    for (u32 left = own->batches; left;) {
        u32 batch = left >> SHARED_BATCH ? SHARED_BATCH : __ffs(left) - 1;
        left ^= 1U << batch;
        if (takes_part)
            solve_batch(own, batch, pass, rate);
        await_bundle();
        if (batch != SHARED_BATCH)
            continue;
        if (takes_part)
            join_bundle_shares(own, rate);
        await_bundle();
    }
    if (!own->has_prescribed)
        return;
    if (takes_part)
        impose_on_bundle(own);
    await_bundle();
}

// The barriers of a pass over contacts, for the warps that have none.
PORTABLE void await_contacts(const bundle *own) {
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
    bundled_joint named = own->bundled_joints[blockIdx.x * own->joint_threads + threadIdx.x];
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
    const held_body *bodies = own->held->bodies;
    return bodies[joint->slots[0]].stride.velocity.w + bodies[joint->slots[1]].stride.velocity.w > 0;
}

PORTABLE void move_shelved(const bundle *own, u32 shelf, real4 *value, bool is_leaving) {
    if (own->is_lean && is_leaving)
        own->held->shelves[shelf][threadIdx.x] = *value;
    else if (own->is_lean)
        *value = own->held->shelves[shelf][threadIdx.x];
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
        held_body *body = own->held->bodies + joint->slots[side];
        system->ends[side] = {&body->stride, &body->attitude, &body->turn, &body->base};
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
    return {{real3_scale(turn_by(system->masses[0], whole.first), -1), turn_by(system->masses[1], whole.second)},
            whole.along};
}

// As the two calls of rebase_ends in a sub-step, in one turn.
PORTABLE void rebase_by(const joint_system *system, joint_effect gone) {
    UNROLL
    for (u32 side = 0; side < 2; side++) {
        real inverse_mass = system->masses[side].diagonal.w;
        motion *base = system->ends[side].base;
        if (inverse_mass > 0)
            *base =
                motion_of(real3_add_scaled(real4_xyz(base->linear), gone.momentum, side ? inverse_mass : -inverse_mass),
                          real3_add(real4_xyz(base->angular), gone.spins[side]));
    }
}

PORTABLE joint_room room_for(const bundle *own, u32 pass) {
    joint_room room = {};
    room.pass = pass, room.substep = own->substep, room.substeps = own->substeps;
    return room;
}

// The part of a pass that waits for no other joint's or contact's. `effect` is that of the last push, and is left with
// what relaxing takes away from it.
PORTABLE joint_work begin_pass(const bundle *own, u32 pass, bool has_joints, held_joint *joint, joint_effect *effect) {
    joint_room room = room_for(own, pass);
    joint_work work = {};
    if (!has_joints)
        return work;
    if (pass != PASS_PUSH)
        place_held_joint(own, joint);
    begin_joint(&room, &joint->system, joint->type, &joint->terms, &joint->state, &work);
    if (pass == PASS_WARM)
        move_means(own, &joint->state, true);
    if (pass == PASS_RELAX) {
        joint_effect now = effect_of(&joint->system, sum_of_rows(&joint->system.all, work.impulses));
        *effect = {{real3_sub(effect->spins[0], now.spins[0]), real3_sub(effect->spins[1], now.spins[1])},
                   real3_sub(effect->momentum, now.momentum)};
    }
    return work;
}

PORTABLE void pass_over_joints(const bundle *own, u32 pass, bool has_joints, held_joint *joint, joint_work work,
                               joint_effect *effect) {
    const joint_system *system = &joint->system;
    joint_room room = room_for(own, pass);
    await_bundle();
    NO_UNROLL
    for (u32 turn = 0; turn < own->joint_batches; turn++) {
        if (has_joints && joint->batch == turn) {
            solve_joint(&room, system, &joint->state, &work);
            if (pass == PASS_RELAX)
                rebase_by(system, *effect);
        }
        await_bundle();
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
    held_body *held = own->held->bodies + threadIdx.x;
    joint_effect effect = {};
    double rate = 1 / own->substep;
    pass_over_joints(own, PASS_WARM, has_joints, joint, begin_pass(own, PASS_WARM, has_joints, joint, &effect),
                     &effect);
    if (!has_joints)
        pass_over_contacts(own, true, PASS_WARM, rate);
    NO_UNROLL
    for (u32 substep = 0; substep < own->substeps; substep++) {
        u32 pushes = 0;
        do {
            joint_work work = begin_pass(own, PASS_PUSH, has_joints, joint, &effect);
            motion gain = own->gains[own->body == EMPTY_SLOT ? 0 : own->body];
            if (has_joints)
                await_contacts(own);
            if (substep && pushes == 0 && own->body != EMPTY_SLOT)
                accelerate_stride(&gain, &held->base, &held->stride);
            pass_over_joints(own, PASS_PUSH, has_joints, joint, work, &effect);
            if (!has_joints)
                pass_over_contacts(own, true, PASS_PUSH, rate);
        } while (++pushes < own->iterations);
        if (has_joints)
            await_contacts(own);
        if (own->body != EMPTY_SLOT)
            advance_body(0, (real)own->substep, &held->stride, &held->attitude, &held->turn, &held->base);
        await_bundle();
        joint_work work = begin_pass(own, PASS_RELAX, has_joints, joint, &effect);
        pass_over_joints(own, PASS_RELAX, has_joints, joint, work, &effect);
        bool is_last = own->has_rebounds && substep + 1 == own->substeps;
        if (!has_joints)
            pass_over_contacts(own, true, is_last ? PASS_LAST_RELAX : PASS_RELAX, rate);
    }
    if (has_joints)
        await_contacts(own);
    if (own->has_rebounds)
        pass_over_contacts(own, !has_joints, PASS_REBOUND, rate);
}

PORTABLE void solve_bundle(bundle *own, bool has_joints, bool are_hinges) {
    held_joint joint = {};
    own->body = body_in_slot(own, threadIdx.x);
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

#define BUNDLE_KERNEL(name, are_hinges)                                                                   \
    TWIN(name, __launch_bounds__(BUNDLE_WIDTH, (are_hinges) && !REAL_IS_DOUBLE ? 3 : 2),                  \
         BUNDLE_PARAMETERS_OF_BODIES) {                                                                   \
        __shared__ bundle_memory held;                                                                    \
        bundle own = {EACH(LISTED, BUNDLE_PARAMETERS_OF_BODIES) & held, (are_hinges) && !REAL_IS_DOUBLE}; \
        if (threadIdx.x < joint_threads)                                                                  \
            solve_bundle(&own, true, are_hinges);                                                         \
        else                                                                                              \
            solve_bundle(&own, false, false);                                                             \
    }

BUNDLE_KERNEL(rigid_solve_bundles_cuda, false)
// With no other type of joint, as in most robots, far less of one takes registers.
BUNDLE_KERNEL(rigid_solve_hinged_bundles_cuda, true)
