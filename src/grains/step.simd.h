// The step for AVX2 and AVX-512. Most listed pairs do not touch, so a bundle's lists are first scanned, a sphere to a
// lane, and the contacts queued; then the law is worked out with a contact in every lane.
#pragma once

#define NUM_IS_LANES

#include "grains/place_lanes.h"
#include "grains/quick_advance.h"

enum { QUEUE_LENGTH = 256, AHEAD = 1024 };

typedef struct bundle_work {
    u32 first; // sphere
    u32 count;
    u32 cell[QUEUE_LENGTH + 2 * LANES]; // of the bundle's list
    u32 own[QUEUE_LENGTH + 2 * LANES], entry[QUEUE_LENGTH + 2 * LANES];
    u32 *list;
    real *history;
    quad_load loads[BUNDLE];
} bundle_work;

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
        places[lane] = (u32)(constants_of(all, all->spins[all->now + own[lane]].tag,
                                          all->spins[all->now + (other[lane] & ENTRY_SPHERE)].tag & TAG_MATERIAL) -
                             all->pairs);
    for (size_t part = 0; part < PAIR_CONSTANT_COUNT; part += 4) {
        lanes4 four = lanes4_gather_shifted((const real *)all->pairs + part, PAIR_CONSTANT_COUNT, places, 0);
        pair->all[part] = four.xyz.x, pair->all[part + 1] = four.xyz.y, pair->all[part + 2] = four.xyz.z,
        pair->all[part + 3] = four.w;
    }
}

PORTABLE touch gather_touch(const spheres *all, law_kind law, const u32 *own, const u32 *other) {
    lanes4 own_place = lanes4_gather(all->places + all->now, own);
    lanes4 other_place = lanes4_gather(all->places + all->now, other);
    lanes3 offset = separation_in_lanes(all->settings, other_place.xyz, own_place.xyz);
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

PORTABLE real *history_of(const bundle_work *work, u32 cell, u32 words) {
    return work->history + (size_t)cell * words;
}

// A vector of contacts, from `at` in the queue. Lanes past its end repeat the last.
PORTABLE void push_contacts(const spheres *all, law_kind law, bool is_plain, bundle_work *work, u32 at,
                            pair_lanes *pair) {
    const u32 *cells = work->cell + at, words = history_words_of(law);
    spring_lanes springs = {0};
    word_lanes entries;
    memcpy(&entries, work->entry + at, sizeof entries);
    lane_mask was_touching = __builtin_convertvector(entries < 0, lane_mask);
    for (u32 word = 0; word < words; word += 4) {
        lanes4 stored = lanes4_gather_shifted(work->history + word, words, cells, 0);
        const lanes each[] = {stored.xyz.x, stored.xyz.y, stored.xyz.z, stored.w};
        UNROLL
        for (u32 i = 0; i < 4; i++)
            springs.words[word + i] = lanes_choose(was_touching, each[i], lanes_all(0));
    }
    if (!is_plain)
        gather_constants(all, work->own + at, work->entry + at, pair);
    touch touch = gather_touch(all, law, work->own + at, work->entry + at);
    u32 holding = law.has_cohesion && all->settings->margin.wide > 0
                      ? lane_mask_bits(holds_on(&pair->nums, touch.overlap, touch.effective_radius, was_touching))
                      : ~0U;
    contact_push push = push_of(law, &pair->nums, &touch, &springs.springs, lanes_all(REAL_OF(all->settings->elapsed)));
    lane_quads forces = lanes4_split(push.force, lanes_all(0));
    lane_quads torques = lanes4_split(lanes3_add_scaled(push.couple, push.turning, touch.own_arm), lanes_all(0));
    lane_quads slides = lanes4_split(springs.springs.slide, lanes_all(0));
    lane_quads rolls = lanes4_split(springs.springs.roll, springs.springs.twist);

    holding &= (1U << MIN(work->count - at, (u32)LANES)) - 1;
    UNROLL
    for (u32 lane = 0; lane < LANES; lane++) {
        u32 entry = work->entry[at + lane], other = entry & ENTRY_SPHERE, cell = cells[lane];
        if (!(holding >> lane & 1)) {
            if (at + lane < work->count)
                work->list[cell] = entry & ~ENTRY_TOUCHING;
            continue;
        }
        quad slide = quad_of_lane(&slides, lane), roll = quad_of_lane(&rolls, lane);
        if (words) {
            work->list[cell] = entry | ENTRY_TOUCHING;
            memcpy(history_of(work, cell, words), &slide, SLIDING_WORDS * sizeof(real));
        }
        if (law.has_rolling)
            memcpy(history_of(work, cell, words) + SLIDING_WORDS, &roll, sizeof roll);
        work->loads[cell % BUNDLE].force += quad_of_lane(&forces, lane);
        work->loads[cell % BUNDLE].torque += quad_of_lane(&torques, lane);
        if (is_plain || !(entry & ENTRY_ONE_SIDED))
            continue;
        load back = {real3_scale(lanes3_get(&push.force, lane), -1),
                     real3_sub(real3_scale(lanes3_get(&push.turning, lane), touch.other_arm[lane]),
                               lanes3_get(&push.couple, lane))};
        push_larger(all, other, all->places[all->now + other].radius, all->velocities[all->now + other].w, back);
    }
}

PORTABLE void push_queue(const spheres *all, law_kind law, bool is_plain, bundle_work *work) {
    pair_lanes pair;
    u32 tag = all->spins[all->now + work->first].tag;
    const real *only = (const real *)constants_of(all, tag, tag & TAG_MATERIAL);
    for (u32 i = 0; i < PAIR_CONSTANT_COUNT && is_plain; i++)
        pair.all[i] = lanes_all(only[i]);
    for (u32 at = 0; at < work->count; at += LANES)
        push_contacts(all, law, is_plain, work, at, &pair);
}

static void empty_queue(const spheres *all, bool is_plain, bundle_work *work) {
    if (work->count == 0)
        return;
    law_kind law = kind_in_use(all->settings);
    for (u32 i = 0, last = work->count - 1; i < DIVIDE_UP(work->count, LANES) * LANES; i++) {
        u32 cell = work->cell[i] = work->cell[MIN(i, last)], other = all->now + (work->list[cell] & ENTRY_SPHERE);
        work->own[i] = work->first + cell % BUNDLE, work->entry[i] = work->list[cell];
        __builtin_prefetch(history_of(work, cell, all->settings->history_words)); // so that the misses overlap
        __builtin_prefetch(&all->velocities[other]);
        __builtin_prefetch(&all->spins[other]);
    }
    bool is_simple = is_plain && !law.has_cohesion && !law.has_rolling;
    if (law.model == MODEL_SPRING)
        push_queue(all, (law_kind){MODEL_SPRING, false, false}, false, work);
    else if (is_simple && law.model == MODEL_HOOKE)
        push_queue(all, (law_kind){MODEL_HOOKE, false, false}, true, work);
    else if (is_simple)
        push_queue(all, (law_kind){MODEL_HERTZ, false, false}, true, work);
    else if (law.has_rolling)
        push_queue(all, (law_kind){law.model, true, law.has_cohesion}, false, work);
    else
        push_queue(all, (law_kind){law.model == MODEL_HERTZ ? MODEL_HERTZ : MODEL_HOOKE, false, law.has_cohesion},
                   false, work);
    work->count = 0;
}

// The lists of the spheres from `member` of the bundle on, one for each lane.
PORTABLE void scan_lists(const spheres *all, bool is_plain, bundle_work *work, u32 member, const i32 *lengths) {
    word_lanes length;
    memcpy(&length, lengths + member, sizeof length);
    lanes4 own = lanes4_load(all->places + all->now + work->first + member);
    lanes own_reach = own.w + REAL_OF(all->settings->margin);
    const place *places = all->places + all->now;
    const grain_settings *RESTRICT settings = all->settings;
    u32 *list = work->list, queued = work->count;
    for (u32 cell = member, listed; (listed = word_lanes_signs(0 < length)); cell += BUNDLE, length -= 1) {
        word_lanes entries;
        memcpy(&entries, list + cell, sizeof entries);
        lanes4 other = lanes4_gather(places, list + cell);
        lanes square = lanes3_square_plus(separation_in_lanes(settings, other.xyz, own.xyz), lanes_all(0));
        lanes reach = own_reach + other.w;
        u32 touching = listed & lanes_below(square, reach * lanes_abs(reach));
        for (u32 parted = listed & word_lanes_signs(entries) & ~touching; parted; parted &= parted - 1)
            list[cell + (u32)__builtin_ctz(parted)] &= ~ENTRY_TOUCHING;
        word_lanes cells = word_lanes_chosen(touching) + (i32)cell;
        memcpy(work->cell + queued, &cells, sizeof cells);
        queued += (u32)__builtin_popcount(touching);
        if (queued >= QUEUE_LENGTH) {
            work->count = queued, queued = 0;
            empty_queue(all, is_plain, work);
        }
    }
    work->count = queued;
}

TWIN(grains_step_simd, SPHERE_PARAMETERS, VALUE(u32, count), VALUE(u32, is_plain)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    if (must_wait(&all, halt, item))
        return;
    bundle_work work;
    work.first = item * BUNDLE, work.count = 0;
    work.list = lists + list_place(settings->list_width, work.first, 0);
    work.history = history + history_place(settings->list_width, settings->history_words, work.first, 0);
    for (u32 word = 0; word < settings->list_width * BUNDLE; word += 16)
        __builtin_prefetch(work.list + settings->list_width * BUNDLE + word); // the next bundle's
    for (u32 i = 0; i < BUNDLE; i += 4) // neighbours further on are met before their own turn
        __builtin_prefetch(&places[all.now + work.first + AHEAD + i]);
    u32 members = MIN(count - work.first, (u32)BUNDLE);
    i32 lengths[BUNDLE] = {0};
    for (u32 i = 0; i < members; i++) {
        u32 sphere = work.first + i, listed = anchors[sphere].neighbours;
        lengths[i] = (i32)(listed & ~NEAR_WALL);
        work.loads[i] = listed & NEAR_WALL
                            ? (quad_load){quad_at(&pushes[2 * (u64)sphere]), quad_at(&pushes[2 * (u64)sphere + 1])}
                            : (quad_load){0};
    }
    for (u32 member = 0; member < members; member += LANES)
        scan_lists(&all, is_plain, &work, member, lengths);
    empty_queue(&all, is_plain, &work);

    quad_settings in_quads = quad_settings_of(&all);
    for (u32 i = 0; i < members; i++) {
        u32 sphere = work.first + i, tag = spins[all.now + sphere].tag;
        quad_load felt = work.loads[i];
        if (!(tag & TAG_DEFERRED) && advance_quickly(&all, &in_quads, sphere, felt))
            continue;
        load total = {{felt.force[0], felt.force[1], felt.force[2]}, {felt.torque[0], felt.torque[1], felt.torque[2]}};
        finish_sphere(&all, halt, sphere, state_of(&all, sphere), total, false);
    }
}
