// The step for AVX2 and AVX-512. Most listed pairs do not touch, so a bundle's lists are first scanned, a sphere to a
// lane, and the contacts queued; then the law is worked out with a contact in every lane.
#pragma once

#define NUM_IS_LANES

#include "grains/place_lanes.h"
#include "grains/quick_advance.h"

enum { QUEUE_LENGTH = 256 };

typedef struct bundle_work {
    u32 first; // sphere
    u32 count;
    u32 own[QUEUE_LENGTH + 2 * LANES], other[QUEUE_LENGTH + 2 * LANES];
    u32 cell[QUEUE_LENGTH + 2 * LANES]; // of the bundle's list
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
    lanes words[ROLLING_WORDS];
} spring_lanes;

PORTABLE void gather_constants(const spheres *all, const u32 *own, const u32 *other, pair_lanes *pair) {
    u32 places[LANES];
    for (u32 lane = 0; lane < LANES; lane++)
        places[lane] = (u32)(constants_of(all, all->spins[all->now + own[lane]].tag,
                                          all->spins[all->now + other[lane]].tag & TAG_MATERIAL) -
                             all->pairs);
    for (size_t part = 0; part < PAIR_CONSTANT_COUNT; part += 4) {
        lanes4 four = lanes4_gather((const real *)all->pairs + part, sizeof(pair_constants), places);
        pair->all[part] = four.xyz.x, pair->all[part + 1] = four.xyz.y, pair->all[part + 2] = four.xyz.z,
        pair->all[part + 3] = four.w;
    }
}

PORTABLE touch gather_touch(const spheres *all, law_kind law, const u32 *own, const u32 *other) {
    lanes4 own_place = lanes4_gather(all->places + all->now, sizeof(real4), own);
    lanes4 other_place = lanes4_gather(all->places + all->now, sizeof(real4), other);
    lanes3 offset = separation_in_lanes(all->settings, other_place.xyz, own_place.xyz);
    touch touch;
    meet_spheres(law, &touch, offset, lanes3_square_plus(offset, lanes_all(0)), own_place.w, other_place.w);
    lanes4 own_velocity = lanes4_gather(all->velocities + all->now, sizeof(real4), own);
    lanes4 other_velocity = lanes4_gather(all->velocities + all->now, sizeof(real4), other);
    touch.velocity = lanes3_sub(own_velocity.xyz, other_velocity.xyz);
    touch.inverse_mass = own_velocity.w + other_velocity.w;
    touch.own_spin = lanes4_gather(all->spins + all->now, sizeof(real4), own).xyz;
    touch.other_spin = lanes4_gather(all->spins + all->now, sizeof(real4), other).xyz;
    return touch;
}

PORTABLE real *history_of(const bundle_work *work, u32 cell, u32 words) {
    return work->history + (size_t)(cell / BUNDLE) * words * BUNDLE + cell % BUNDLE;
}

// A vector of contacts, from `at` in the queue. Lanes past its end repeat the last.
PORTABLE void push_contacts(const spheres *all, law_kind law, bool is_plain, bundle_work *work, u32 at,
                            pair_lanes *pair) {
    const u32 *cells = work->cell + at, words = history_words_of(law);
    spring_lanes springs = {0};
    word_lanes entries;
    UNROLL
    for (u32 lane = 0; lane < LANES; lane++)
        entries[lane] = (i32)work->list[cells[lane]];
    lane_mask was_touching = __builtin_convertvector(entries < 0, lane_mask);
    UNROLL
    for (u32 word = 0; word < words; word++) {
        lanes stored;
        UNROLL
        for (u32 lane = 0; lane < LANES; lane++)
            stored[lane] = history_of(work, cells[lane], words)[word * BUNDLE];
        springs.words[word] = lanes_choose(was_touching, stored, lanes_all(0));
    }
    if (!is_plain)
        gather_constants(all, work->own + at, work->other + at, pair);
    touch touch = gather_touch(all, law, work->own + at, work->other + at);
    u32 holding = law.has_cohesion && all->settings->margin.wide > 0
                      ? lane_mask_bits(holds_on(&pair->nums, touch.overlap, touch.effective_radius, was_touching))
                      : ~0U;
    contact_push push = push_of(law, &pair->nums, &touch, &springs.springs, lanes_all(REAL_OF(all->settings->elapsed)));
    lanes3 torque = lanes3_add_scaled(push.couple, push.turning, touch.own_arm);

    for (u32 lane = 0; lane < MIN(work->count - at, (u32)LANES); lane++) {
        u32 entry = work->list[cells[lane]], other = entry & ENTRY_SPHERE;
        if (words)
            work->list[cells[lane]] = (entry & ~ENTRY_TOUCHING) | (holding >> lane) << 31;
        if (!(holding >> lane & 1))
            continue;
        UNROLL
        for (u32 word = 0; word < words; word++)
            history_of(work, cells[lane], words)[word * BUNDLE] = springs.words[word][lane];
        quad_load *total = &work->loads[cells[lane] % BUNDLE];
        total->force += (quad){push.force.x[lane], push.force.y[lane], push.force.z[lane], 0};
        total->torque += (quad){torque.x[lane], torque.y[lane], torque.z[lane], 0};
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
    if (is_plain)
        gather_constants(all, work->own, work->other, &pair);
    for (u32 at = 0; at < work->count; at += LANES)
        push_contacts(all, law, is_plain, work, at, &pair);
}

static void empty_queue(const spheres *all, bool is_plain, bundle_work *work) {
    if (work->count == 0)
        return;
    for (u32 last = work->count - 1, i = work->count; i < last + LANES; i++)
        work->own[i] = work->own[last], work->other[i] = work->other[last], work->cell[i] = work->cell[last];
    law_kind law = kind_in_use(all->settings);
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
    for (i32 slot = 0;; slot++) {
        word_lanes is_listed = slot < length, entries;
        u32 listed = word_lanes_signs(is_listed), cell = (u32)slot * BUNDLE + member, others[LANES];
        if (!listed)
            return;
        memcpy(&entries, work->list + cell, sizeof entries);
        word_lanes places = entries & (i32)ENTRY_SPHERE & is_listed;
        memcpy(others, &places, sizeof others);
        lanes4 other = lanes4_gather(all->places + all->now, sizeof(real4), others);
        lanes square = lanes3_square_plus(separation_in_lanes(all->settings, other.xyz, own.xyz), lanes_all(0));
        lanes reach = own_reach + other.w;
        u32 touching = listed & lanes_below(square, reach * lanes_abs(reach));
        for (u32 parted = listed & word_lanes_signs(entries) & ~touching; parted; parted &= parted - 1)
            work->list[cell + (u32)__builtin_ctz(parted)] &= ~ENTRY_TOUCHING;
        word_lanes chosen = word_lanes_chosen(touching), cells = chosen + (i32)cell,
                   spheres = chosen + (i32)(work->first + member);
        places = word_lanes_pick(places, chosen);
        memcpy(work->cell + work->count, &cells, sizeof cells);
        memcpy(work->own + work->count, &spheres, sizeof spheres);
        memcpy(work->other + work->count, &places, sizeof places);
        work->count += (u32)__builtin_popcount(touching);
        if (work->count >= QUEUE_LENGTH)
            empty_queue(all, is_plain, work);
    }
}

TWIN(grains_step_simd, SPHERE_PARAMETERS, VALUE(u32, count), VALUE(u32, is_plain)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    if (must_wait(&all, halt, item))
        return;
    bundle_work work;
    work.first = item * BUNDLE, work.count = 0;
    work.list = lists + list_place(settings->list_width, work.first, 0);
    work.history = history + history_place(settings->list_width, settings->history_words, work.first, 0);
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
