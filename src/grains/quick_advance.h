// For the SIMD step: advance_sphere in the usual case. Kicks have a sphere to a lane; drifts, which are in double, have
// x, y and z side by side.
#pragma once

#include "grains/motion.h"
#include "grains/place_lanes.h"

typedef double wide_quad __attribute__((vector_size(4 * sizeof(double))));

// The fourth places leave things alone.
typedef struct quad_settings {
    wide_quad low, high, origin, per_quantum;
} quad_settings;

PORTABLE wide_quad wide_quad_of(vec3 v, double fourth) {
    return (wide_quad){v.x, v.y, v.z, fourth};
}

PORTABLE quad with_fourth_of(quad first_three, quad fourth) {
#if defined(KERNEL_DOUBLE)
    return _mm256_blend_pd(first_three, fourth, 8);
#else
    return _mm_blend_ps(first_three, fourth, 8);
#endif
}

PORTABLE wide_quad widen(quad narrow) {
#if defined(KERNEL_DOUBLE)
    return narrow;
#else
    return _mm256_cvtps_pd(narrow);
#endif
}

// The bits of place_of's coordinates.
PORTABLE quad quad_coordinates(const quad_settings *settings, wide_quad position) {
#if defined(KERNEL_DOUBLE)
    return position - settings->origin;
#else
    wide_quad quanta = (position - settings->origin) * settings->per_quantum;
    quanta = _mm256_floor_pd(_mm256_fnmadd_pd(_mm256_set1_pd(0x1p32), _mm256_floor_pd(quanta * 0x1p-32), quanta));
    __m256 words = (__m256)(quanta + 0x1p52);
    return _mm_shuffle_ps(_mm256_castps256_ps128(words), _mm256_extractf128_ps(words, 1), 0x88);
#endif
}

// What a kick leaves for the drift to settle, as the exact state has only one side.
typedef struct kicked_span {
    i32 is_usual[SPAN]; // every bit, or none
    u32 rests[2][SPAN]; // the low and high words
} kicked_span;

// As unpack_rest and pack_rest.
PORTABLE lanes3 load_rests(const exact_state *exact) {
#if defined(KERNEL_DOUBLE)
    (void)exact;
    return (lanes3){0};
#else
    lanes4 words = lanes4_gather_shifted(&exact->position.z, sizeof *exact / sizeof(real), LANE_NUMBERS, 0);
    bit_lanes low = (bit_lanes)words.xyz.z, high = (bit_lanes)words.w;
    return (lanes3){(lanes)(low << REST_DROPPED), (lanes)((low >> REST_BITS | high << REST_DROPPED) << REST_DROPPED),
                    (lanes)(high >> (2 * REST_BITS - 32) << REST_DROPPED)};
#endif
}

PORTABLE void store_rests(kicked_span *kicked, u32 member, lanes3 rest) {
#if defined(KERNEL_DOUBLE)
    (void)rest;
    bit_lanes low = {0}, high = {0};
#else
    bit_lanes x = (bit_lanes)rest.x >> REST_DROPPED, y = (bit_lanes)rest.y >> REST_DROPPED,
              z = (bit_lanes)rest.z >> REST_DROPPED;
    bit_lanes low = x | y << REST_BITS, high = y >> REST_DROPPED | z << (2 * REST_BITS - 32);
#endif
    memcpy(kicked->rests[0] + member, &low, sizeof low);
    memcpy(kicked->rests[1] + member, &high, sizeof high);
}

PORTABLE lanes3 pulls_in_lanes(const spheres *all, u32 first, u32 count) {
    lanes3 pull = lanes3_all(real4_xyz(all->pulls[0]));
    for (u32 lane = 0; all->settings->has_row_pulls && lane < count; lane++)
        lanes3_set(&pull, lane, pull_on(all, first + lane));
    return pull;
}

// Writes the next velocities and spins. Those of unusual spheres are written again later.
STAGE void kick_span(const spheres *all, u32 first, u32 members, const quad *forces, const quad *torques,
                     kicked_span *kicked) {
    lanes time = lanes_all(kick_time(all->settings, false, true));
    for (u32 member = 0; member < members; member += LANES) {
        u32 now = all->now + first + member, next = all->next + first + member;
        lanes4 velocity = lanes4_load(all->velocities + now);
        lanes3 pull = pulls_in_lanes(all, first + member, MIN(members - member, LANES));
        lanes3 acceleration = lanes3_add(pull, lanes3_scale(lanes4_load(forces + member).xyz, velocity.w));
        lanes3 change = lanes3_add(load_rests(all->exact + first + member), lanes3_scale(acceleration, time));
        lanes3 faster = lanes3_add(velocity.xyz, change);
        store_rests(kicked, member, lanes3_sub(change, lanes3_sub(faster, velocity.xyz)));
        lanes4_store(all->velocities + next, faster, velocity.w);

        lanes4 spin = lanes4_load(all->spins + now);
        lanes radius = lanes4_load(all->places + now).w;
        lanes3 turning = lanes3_scale(lanes4_load(torques + member).xyz, velocity.w);
        lanes4_store(all->spins + next,
                     lanes3_add(spin.xyz, lanes3_scale(turning, (real)2.5 * time / (radius * radius))), spin.w);
        word_lanes usual = ((words_in(spin.w) & (TAG_DEFERRED | TAG_FRESH | TAG_GONE | TAG_GHOST)) == 0) &
                           __builtin_convertvector(velocity.w != 0, word_lanes);
        memcpy(kicked->is_usual + member, &usual, sizeof usual);
    }
}

// A sphere that leaves the box is no longer usual. Says whether all still are.
STAGE bool drift_span(const spheres *all, u32 first, u32 members, kicked_span *kicked) {
    const grain_settings *own = all->settings;
    const quad_settings settings = {wide_quad_of(own->low, -1), wide_quad_of(own->high, 1),
                                    wide_quad_of(own->origin, 0), wide_quad_of(own->per_quantum, 0)};
    const wide_quad step = {own->time_step.wide, own->time_step.wide, own->time_step.wide, 0};
    const real4 *velocities = all->velocities + all->next + first;
    const place *places = all->places + all->now + first;
    place *next_places = all->places + all->next + first;
    exact_state *exact = all->exact + first;
    bool has_planes = own->flow_plane_count, are_usual = true;
    for (size_t i = 0; i < members; i++) {
        wide_quad from = _mm256_blend_pd(_mm256_loadu_pd(&exact[i].position.x), _mm256_setzero_pd(), 8);
        wide_quad to = from + widen(quad_at(&velocities[i])) * step;
        int within = _mm256_movemask_pd((__m256d)((to >= settings.low) & (to < settings.high)));
        if (__builtin_expect((within & kicked->is_usual[i]) != 0xf, 0)) {
            kicked->is_usual[i] = 0, are_usual = false;
            continue;
        }
        if (__builtin_expect(has_planes, 0)) {
            vec3 arrived = {to[0], to[1], to[2]};
            count_crossings(all, 0, 1 / (double)velocities[i].w, exact[i].position, arrived, arrived);
        }
        _mm256_storeu_pd(&exact[i].position.x, to);
        exact[i].velocity_rest = kicked->rests[0][i] | (u64)kicked->rests[1][i] << 32;
        quad arrived = with_fourth_of(quad_coordinates(&settings, to), quad_at(&places[i]));
        memcpy(&next_places[i], &arrived, sizeof arrived);
    }
    return are_usual;
}

// As publish does, sees whether the lists of the usual spheres still hold.
STAGE void watch_span(const spheres *all, u32 first, u32 members, const kicked_span *kicked) {
    const lane_metric metric = lane_metric_of(all->settings);
    real step = REAL_OF(all->settings->time_step), leeway = REAL_OF(all->settings->leeway);
    lanes largest = lanes_all(0);
    for (u32 member = 0; member < members; member += LANES) {
        u32 next = all->next + first + member;
        word_lanes usual;
        memcpy(&usual, kicked->is_usual + member, sizeof usual);
        lanes3 moved = separation_in_lanes(&metric, lanes4_load(all->anchors + first + member).xyz,
                                           lanes4_load(all->places + next).xyz);
        lanes3 stride = lanes3_scale(lanes4_load(all->velocities + next).xyz, lanes_all(step));
        lanes square = lanes_larger(lanes3_dot(moved, moved), lanes3_dot(stride, stride));
        lane_mask counts = __builtin_convertvector(usual & word_lanes_before(members - member), lane_mask);
        largest = lanes_larger(largest, lanes_choose(counts, square, lanes_all(0)));
    }
    for (u32 past = lanes_below(lanes_all(leeway * leeway), largest); past; past &= past - 1)
        mark_stale(all, REAL_FUNCTION(sqrt)(largest[__builtin_ctz(past)]));
}

PORTABLE void advance_span(const spheres *all, halt_line halt, u32 first, u32 members, const quad *forces,
                           const quad *torques) {
    kicked_span kicked;
    bool is_quick = !all->settings->is_damped && !all->settings->is_batch;
    if (is_quick) {
        kick_span(all, first, members, forces, torques, &kicked);
        bool are_usual = drift_span(all, first, members, &kicked);
        watch_span(all, first, members, &kicked);
        if (are_usual)
            return;
    }
    for (u32 i = 0; i < members; i++) {
        if (is_quick && kicked.is_usual[i])
            continue;
        load total = {{forces[i][0], forces[i][1], forces[i][2]}, {torques[i][0], torques[i][1], torques[i][2]}};
        finish_sphere(all, halt, first + i, state_of(all, first + i), total, false);
    }
}
