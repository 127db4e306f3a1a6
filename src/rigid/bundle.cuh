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
enum { SLOTS = BUNDLE_SLOTS(REAL_IS_DOUBLE), HELD_LANES = (REAL_IS_DOUBLE ? 1 : 3) * TILE };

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
    real words[HELD_LANES * LANE_WORDS];
    lane_label labels[HELD_LANES];
    u32 starts[BUNDLE_BATCHES + 1];
} bundle_memory;

typedef struct bundle {
    EACH(MEMBER, BUNDLE_PARAMETERS_OF_BODIES)
    bundle_memory *held;
    u32 body;    // this thread's, if it has one
    u32 batches; // of contacts, a bit for each that has any
    bool has_prescribed;
} bundle;

// Unlike __syncthreads, it may be reached from several places.
PORTABLE void await_bundle(void) {
    __barrier_sync(0);
}

PORTABLE u32 body_in_slot(const bundle *own, u32 slot) {
    return own->slot_bodies[blockIdx.x * BUNDLE_WIDTH + slot];
}

PORTABLE u32 slot_of_body(const bundle *own, u32 body) {
    return own->places[body] % BUNDLE_WIDTH;
}

PORTABLE lane_label label_lane(const bundle *own, u32 number) {
    u32 lane = own->lanes[own->held->starts[0] + number];
    const u32 *ends = own->lane_ends + lane_end_place(lane, 0);
    lane_label label = {
        lane, own->tile_features[lane / TILE], {slot_of_body(own, ends[0]), slot_of_body(own, ends[TILE])}};
    return label;
}

PORTABLE u32 held_lane_count(const bundle *own) {
    return MIN(own->held->starts[BUNDLE_BATCHES] - own->held->starts[0], (u32)HELD_LANES);
}

PORTABLE bool is_word_in_use(u32 word, u32 features) {
    if (word < WORD_LEVERS)
        return word < WORD_GAPS || features & HAS_POINTS || (word - WORD_GAPS) % MOST_POINTS == 0;
    return features & (word < WORD_MASSES ? HAS_POINTS : word < WORD_BELT ? HAS_TENSORS : HAS_EXTRAS);
}

PORTABLE bool is_word_solved_for(u32 word) {
    return (word >= WORD_DRAG && word < WORD_GAPS) || (word >= WORD_PUSHES && word < WORD_REBOUNDS) ||
           (word >= WORD_TWIST && word < WORD_MASSES) || word >= WORD_ROLL;
}

PORTABLE void move_held_words(const bundle *own, bool is_leaving) {
    enum { WORDS_AT_ONCE = BUNDLE_WIDTH / TILE };
    for (u32 number = threadIdx.x % TILE; number < held_lane_count(own); number += TILE) {
        lane_label label = own->held->labels[number];
        real *outside = own->words + first_word_of(label.lane), *inside = own->held->words + first_word_of(number);
        real values[DIVIDE_UP(LANE_WORDS, WORDS_AT_ONCE)]; // so that all the loads are under way together
        UNROLL
        for (u32 stage = 0; stage < 2; stage++) {
            UNROLL
            for (u32 i = 0; i * WORDS_AT_ONCE < LANE_WORDS; i++) {
                u32 word = i * WORDS_AT_ONCE + threadIdx.x / TILE;
                if (word >= LANE_WORDS || !is_word_in_use(word, label.features) ||
                    (is_leaving && !is_word_solved_for(word)))
                    continue;
                if (stage == 0)
                    values[i] = word_of(is_leaving ? inside : outside, word);
                else
                    set_word(is_leaving ? outside : inside, word, values[i]);
            }
        }
    }
}

PORTABLE void take_up_bundle(bundle *own) {
    bundle_memory *held = own->held;
    u32 slot = threadIdx.x, body = own->body = body_in_slot(own, slot);
    if (slot <= BUNDLE_BATCHES)
        held->starts[slot] = own->lane_starts[blockIdx.x * BUNDLE_BATCHES + slot];
    if (body != EMPTY_SLOT)
        held->bodies[slot] = {own->strides[body], own->attitudes[body], own->turns[body], own->bases[body]};
    own->has_prescribed = __syncthreads_or(body != EMPTY_SLOT && own->bodies[body].traits & BODY_IS_PRESCRIBED);
    u32 batch = MIN(threadIdx.x % WARP_WIDTH, (u32)SHARED_BATCH);
    own->batches = __ballot_sync(~0U, held->starts[batch + 1] > held->starts[batch]) % (1U << BUNDLE_BATCHES);
    if (threadIdx.x < held_lane_count(own))
        held->labels[threadIdx.x] = label_lane(own, threadIdx.x);
    __syncthreads();
    move_held_words(own, false);
}

PORTABLE void put_down_bundle(const bundle *own) {
    const held_body *held = own->held->bodies + threadIdx.x;
    u32 body = own->body;
    if (body != EMPTY_SLOT && held->stride.velocity.w > 0)
        own->strides[body] = held->stride, own->attitudes[body] = held->attitude, own->turns[body] = held->turn;
    move_held_words(own, true);
}

#define FOR_CONTACT_THREADS(own, number, first, end)                                \
    for (u32 number = (first) + threadIdx.x - (own)->joint_threads; number < (end); \
         number += BUNDLE_WIDTH - (own)->joint_threads)

PORTABLE void solve_batch(const bundle *own, u32 batch, u32 pass, double rate) {
    bundle_memory *held = own->held;
    FOR_CONTACT_THREADS(own, number, held->starts[batch] - held->starts[0], held->starts[batch + 1] - held->starts[0]) {
        lane_label label = number < HELD_LANES ? held->labels[number] : label_lane(own, number);
        contact_work work;
        work.lane = number < HELD_LANES ? held->words + first_word_of(number) : own->words + first_word_of(label.lane);
        work.features = label.features, work.pass = pass, work.rate = (real)rate;
        stride *strides[] = {&held->bodies[label.slots[0]].stride, &held->bodies[label.slots[1]].stride};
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

// A joint, in its thread's registers for the whole step.
typedef struct held_joint {
    u32 joint, batch, type, slots[2];
    real3 span;
    joint_terms terms;
    joint_state state;
    joint_system system;
} held_joint;

// One that is missing, or whose bodies cannot move, is given a batch that never comes.
PORTABLE void take_up_joint(const bundle *own, held_joint *made) {
    bundled_joint named = own->bundled_joints[blockIdx.x * own->joint_threads + threadIdx.x];
    made->joint = named.joint, made->batch = NO_JOINT, made->slots[0] = made->slots[1] = 0;
    if (named.joint == NO_JOINT)
        return;
    joint_link link = own->links[named.joint];
    u32 *slots = made->slots;
    slots[0] = slot_of_body(own, body_of_link(link, 0)), slots[1] = slot_of_body(own, body_of_link(link, 1));
    made->type = link.type, made->span = span_of_link(own->states, link);
    made->terms = own->terms[named.joint], made->state = own->joint_states[named.joint];
    if (own->held->bodies[slots[0]].stride.velocity.w + own->held->bodies[slots[1]].stride.velocity.w > 0)
        made->batch = named.batch;
}

#define IN_TURN(own, joint, takes_part, statement)            \
    for (u32 turn = 0; turn < (own)->joint_batches; turn++) { \
        if ((takes_part) && (joint)->batch == turn)           \
            statement;                                        \
        await_bundle();                                       \
    }

// A joint's system holds until its bodies next move.
PORTABLE void pass_over_joints(const bundle *own, const joint_room *room, bool has_joints, held_joint *joint) {
    bool takes_part = has_joints && joint->batch != NO_JOINT;
    joint_system *system = &joint->system;
    UNROLL
    for (u32 side = 0; side < 2 && has_joints; side++) {
        held_body *body = own->held->bodies + joint->slots[side];
        system->ends[side] = {&body->stride, &body->attitude, &body->turn, &body->base};
    }
    joint_work work = {};
    joint_row whole = angular_row(real3_all(0), 0);
    if (takes_part && room->pass != PASS_PUSH) {
        place_joint(joint->type, &joint->terms, joint->span, system);
        eliminate_locked_rows(system);
    }
    if (takes_part)
        begin_joint(room, system, joint->type, &joint->terms, &joint->state, &work);
    if (room->pass == PASS_RELAX) {
        whole = takes_part ? sum_of_rows(&system->all, work.impulses) : whole;
        IN_TURN(own, joint, has_joints, rebase_ends(room, system, whole))
    } else if (room->pass == PASS_WARM) {
        await_bundle();
    }
    IN_TURN(own, joint, has_joints, solve_joint(room, system, &joint->state, &work))
    if (takes_part) {
        whole = sum_of_rows(&system->all, work.impulses);
        end_joint(room, system, &joint->state, &work, whole);
    }
    if (room->is_last_push)
        IN_TURN(own, joint, has_joints, rebase_ends(room, system, whole))
}

// The passes go as in step.c. Each sub-step has its pushes and then its relaxing, and the first is warmed before them.
PORTABLE void take_substeps(const bundle *own, bool has_joints, bool are_hinges) {
    held_body *held = own->held->bodies + threadIdx.x;
    held_joint joint;
    if (has_joints)
        take_up_joint(own, &joint);
    if (are_hinges)
        joint.type = JOINT_HINGE;
    joint_room room = {};
    room.pass = PASS_WARM, room.substep = own->substep, room.substeps = own->substeps;
    double rate = 1 / own->substep;
    for (u32 substep = 0, pushes = 0;;) {
        if (room.pass == PASS_RELAX && own->body != EMPTY_SLOT)
            advance_body(0, (real)own->substep, &held->stride, &held->attitude, &held->turn, &held->base);
        else if (room.pass == PASS_PUSH && substep && pushes == 0 && own->body != EMPTY_SLOT)
            accelerate_stride(own->gains + own->body, &held->base, &held->stride);
        await_bundle();
        room.is_last_push = room.pass == PASS_PUSH && ++pushes == own->iterations;
        if (room.pass != PASS_REBOUND)
            pass_over_joints(own, &room, has_joints, &joint);
        bool is_last = room.pass == PASS_RELAX && ++substep == own->substeps;
        pass_over_contacts(own, !has_joints, is_last && own->has_rebounds ? PASS_LAST_RELAX : room.pass, rate);
        if (room.pass == PASS_REBOUND || (is_last && !own->has_rebounds))
            break;
        pushes = room.pass == PASS_PUSH ? pushes : 0;
        room.pass = is_last ? PASS_REBOUND : room.is_last_push ? PASS_RELAX : PASS_PUSH;
    }
    if (has_joints && joint.batch != NO_JOINT)
        own->joint_states[joint.joint] = joint.state;
}

#define BUNDLE_KERNEL(name, are_hinges)                                           \
    TWIN(name, __launch_bounds__(BUNDLE_WIDTH, 2), BUNDLE_PARAMETERS_OF_BODIES) { \
        __shared__ bundle_memory held;                                            \
        bundle own = {EACH(LISTED, BUNDLE_PARAMETERS_OF_BODIES) & held};          \
        take_up_bundle(&own);                                                     \
        if (threadIdx.x < joint_threads)                                          \
            take_substeps(&own, true, are_hinges);                                \
        else                                                                      \
            take_substeps(&own, false, false);                                    \
        put_down_bundle(&own);                                                    \
    }

BUNDLE_KERNEL(rigid_solve_bundles_cuda, false)
// With no other type of joint, as in most robots, all of one fits in registers.
BUNDLE_KERNEL(rigid_solve_hinged_bundles_cuda, true)
