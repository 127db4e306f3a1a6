// For the SIMD step: a queue of contacts, whose law is worked out with a contact in every lane.
#pragma once

#define NUM_IS_LANES

#include "grains/motion.h"
#include "grains/place_lanes.h"

#include <string.h>

enum { QUEUE_LENGTH = 256, QUEUE_ROOM = QUEUE_LENGTH + 2 * LANES };

// What is kept while a span of spheres takes its step.
typedef struct span_work {
    u32 first;            // sphere
    u32 count;            // in the queue
    u32 cell[QUEUE_ROOM]; // of the span's lists, and then of its history
    u32 own[QUEUE_ROOM], entry[QUEUE_ROOM];
    u32 next_cells[SPAN]; // of each sphere's history
    u32 *list;
    real *history;
    quad forces[SPAN], torques[SPAN];
} span_work;

typedef union pair_lanes {
    pair_nums nums;
    lanes all[PAIR_CONSTANT_COUNT];
} pair_lanes;

typedef union spring_lanes {
    springs springs;
    lanes words[ROLLING_WORDS + 1];
} spring_lanes;

PORTABLE void gather_constants(const spheres *all, const u32 *own, const u32 *other, pair_lanes *pair) {
    u32 places[LANES];
    for (u32 lane = 0; lane < LANES; lane++)
        places[lane] = (u32)(constants_of(all, own[lane], all->spins[all->now + own[lane]].tag) - all->pairs) +
                       (all->spins[all->now + (other[lane] & ENTRY_SPHERE)].tag & TAG_MATERIAL);
    for (size_t part = 0; part < PUSH_CONSTANT_COUNT; part += 4) {
        lanes4 four = lanes4_gather_shifted((const real *)all->pairs + part, PAIR_CONSTANT_COUNT, places, 0);
        pair->all[part] = four.xyz.x, pair->all[part + 1] = four.xyz.y, pair->all[part + 2] = four.xyz.z,
        pair->all[part + 3] = four.w;
    }
}

PORTABLE touch gather_touch(const spheres *all, law_kind law, const u32 *own, const u32 *other) {
    lanes4 own_place = lanes4_gather(all->places + all->now, own);
    lanes4 other_place = lanes4_gather(all->places + all->now, other);
    lane_metric metric = lane_metric_of(all->settings);
    lanes3 offset = separation_in_lanes(&metric, other_place.xyz, own_place.xyz);
    touch touch;
    meet_spheres(law, &touch, offset, lanes3_square_plus(offset, lanes_all(0)), own_place.w, other_place.w);
    lanes4 own_velocity = lanes4_gather(all->velocities + all->now, own);
    lanes4 other_velocity = lanes4_gather(all->velocities + all->now, other);
    touch.velocity = lanes3_sub(own_velocity.xyz, other_velocity.xyz);
    touch.inverse_mass = own_velocity.w + other_velocity.w;
    touch.own_spin = lanes4_gather(all->spins + all->now, own).xyz;
    touch.other_spin = lanes4_gather(all->spins + all->now, other).xyz;
    return touch;
}

// A vector of contacts, from `at` in the queue. Lanes past its end repeat the last.
PORTABLE void push_contacts(const spheres *all, law_kind law, bool is_plain, span_work *work, u32 at,
                            pair_lanes *pair) {
    const u32 *cells = work->cell + at, words = history_words_of(law);
    spring_lanes springs = {0};
    for (u32 word = 0; word < words; word += 4) {
        lanes4 stored = lanes4_gather_shifted(work->history + word, words, cells, 0);
        springs.words[word] = stored.xyz.x, springs.words[word + 1] = stored.xyz.y;
        springs.words[word + 2] = stored.xyz.z, springs.words[word + 3] = stored.w;
    }
    if (!is_plain)
        gather_constants(all, work->own + at, work->entry + at, pair);
    touch touch = gather_touch(all, law, work->own + at, work->entry + at);
    contact_push push = push_of(law, &pair->nums, &touch, &springs.springs, lanes_all(REAL_OF(all->settings->elapsed)));
    lane_quads forces = lanes4_split(push.force, lanes_all(0));
    lane_quads torques = lanes4_split(lanes3_add_scaled(push.couple, push.turning, touch.own_arm), lanes_all(0));
    lane_quads slides = lanes4_split(springs.springs.slide, lanes_all(0));
    lane_quads rolls = lanes4_split(springs.springs.roll, springs.springs.twist);

    u32 filled = work->count - at, first = work->first;
    real *history = work->history;
    UNROLL
    for (u32 lane = 0; lane < LANES; lane++) {
        if (lane == filled)
            break;
        u32 entry = work->entry[at + lane], other = entry & ENTRY_SPHERE, member = work->own[at + lane] - first;
        real *kept = history + (size_t)cells[lane] * words;
        quad slide = quad_of_lane(&slides, lane), roll = quad_of_lane(&rolls, lane);
        if (words)
            memcpy(kept, &slide, SLIDING_WORDS * sizeof(real));
        if (law.has_rolling)
            memcpy(kept + SLIDING_WORDS, &roll, sizeof roll);
        work->forces[member] += quad_of_lane(&forces, lane);
        work->torques[member] += quad_of_lane(&torques, lane);
        if (is_plain || !(entry & ENTRY_ONE_SIDED))
            continue;
        load back = {real3_scale(lanes3_get(&push.force, lane), -1),
                     real3_sub(real3_scale(lanes3_get(&push.turning, lane), touch.other_arm[lane]),
                               lanes3_get(&push.couple, lane))};
        push_larger(all, other, all->places[all->now + other].radius, all->velocities[all->now + other].w, back);
    }
}

PORTABLE void push_queue(const spheres *all, law_kind law, bool is_plain, span_work *work) {
    pair_lanes pair;
    u32 tag = all->spins[all->now + work->first].tag;
    const real *only = (const real *)(constants_of(all, work->first, tag) + (tag & TAG_MATERIAL));
    for (u32 i = 0; i < PUSH_CONSTANT_COUNT && is_plain; i++)
        pair.all[i] = lanes_all(only[i]);
    for (u32 at = 0; at < work->count; at += LANES)
        push_contacts(all, law, is_plain, work, at, &pair);
}

STAGE void empty_queue(const spheres *all, bool is_plain, span_work *work) {
    if (work->count == 0)
        return;
    law_kind law = kind_in_use(all->settings);
    u32 count = work->count, first = work->first, now = all->now;
    const u32 *list = work->list;
    for (u32 i = 0; i < count; i++) {
        u32 entry = work->entry[i] = list[work->cell[i]], other = now + (entry & ENTRY_SPHERE);
        u32 *next_cell = &work->next_cells[work->own[i] - first];
        work->cell[i] = *next_cell, *next_cell += BUNDLE;
        __builtin_prefetch(&all->velocities[other]); // so that the misses overlap
        __builtin_prefetch(&all->spins[other]);
    }
    for (u32 i = count, last = count - 1; i % LANES; i++)
        work->cell[i] = work->cell[last], work->own[i] = work->own[last], work->entry[i] = work->entry[last];
    bool is_simple = is_plain && !law.has_cohesion && !law.has_rolling;
    if (law.model == MODEL_SPRING)
        push_queue(all, (law_kind){MODEL_SPRING, false, false, false}, false, work);
    else if (is_simple && law.model == MODEL_HOOKE)
        push_queue(all, (law_kind){MODEL_HOOKE, false, false, false}, true, work);
    else if (is_simple)
        push_queue(all, (law_kind){MODEL_HERTZ, false, false, false}, true, work);
    else if (law.has_rolling)
        push_queue(all, (law_kind){law.model, true, law.has_cohesion, false}, false, work);
    else
        push_queue(all,
                   (law_kind){law.model == MODEL_HERTZ ? MODEL_HERTZ : MODEL_HOOKE, false, law.has_cohesion, false},
                   false, work);
    work->count = 0;
}
