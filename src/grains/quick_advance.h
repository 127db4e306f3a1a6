// For the SIMD step: advance_sphere in the usual case, with x, y and z side by side in one short vector.
#pragma once

#include "device/cpu/gather_lanes.h"
#include "grains/motion.h"

#include <string.h>

typedef u32 word_quad __attribute__((vector_size(4 * sizeof(u32))));
typedef double wide_quad __attribute__((vector_size(4 * sizeof(double))));

typedef struct quad_load {
    quad force, torque;
} quad_load;

// The settings in that form. The fourth places leave things alone.
typedef struct quad_settings {
    wide_quad low, high, origin, per_quantum, period, inverse_period;
    quad quantum, pull;
    double time_step;
    real kick_time, leeway_squared;
    bool is_usual;
} quad_settings;

PORTABLE wide_quad wide_quad_of(vec3 v, double fourth) {
    return (wide_quad){v.x, v.y, v.z, fourth};
}

PORTABLE quad_settings quad_settings_of(const spheres *all) {
    const grain_settings *own = all->settings;
    return (quad_settings){wide_quad_of(own->low, -1),
                           wide_quad_of(own->high, 1),
                           wide_quad_of(own->origin, 0),
                           wide_quad_of(own->per_quantum, 0),
                           wide_quad_of(own->period, 0),
                           wide_quad_of(own->inverse_period, 0),
                           {REAL_OF(own->quantum[0]), REAL_OF(own->quantum[1]), REAL_OF(own->quantum[2]), 0},
                           {all->pulls[0].x, all->pulls[0].y, all->pulls[0].z, 0},
                           own->time_step.wide,
                           kick_time(own, false, true),
                           REAL_OF(own->leeway) * REAL_OF(own->leeway),
                           !own->is_damped && !own->is_batch && !own->has_row_pulls};
}

PORTABLE quad quad_at(const void *record) {
    quad loaded;
    memcpy(&loaded, record, sizeof loaded);
    return loaded;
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

PORTABLE __m128i low_words(__m256i longs) {
    return _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(longs, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0)));
}

// The bits of place_of's coordinates.
PORTABLE quad quad_coordinates(const quad_settings *settings, wide_quad position) {
#if defined(KERNEL_DOUBLE)
    return position - settings->origin;
#else
    wide_quad quanta = (position - settings->origin) * settings->per_quantum;
    quanta = _mm256_floor_pd(_mm256_fnmadd_pd(_mm256_set1_pd(0x1p32), _mm256_floor_pd(quanta * 0x1p-32), quanta));
    return (quad)low_words((__m256i)(quanta + 0x1p52));
#endif
}

PORTABLE quad quad_separation(const quad_settings *settings, quad from, quad to) {
#if defined(KERNEL_DOUBLE)
    quad offset = with_fourth_of(to - from, (quad){0});
    return offset - settings->period * (quad)_mm256_round_pd(offset * settings->inverse_period,
                                                             _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#else
    return (quad)_mm_cvtepi32_ps((__m128i)((word_quad)to - (word_quad)from)) * settings->quantum;
#endif
}

// As unpack_rest and pack_rest. The fourth place is zero.
PORTABLE quad quad_of_rest(u64 rest) {
#if defined(KERNEL_DOUBLE)
    (void)rest;
    return (quad){0};
#else
    __m256i fields =
        _mm256_srlv_epi64(_mm256_set1_epi64x((i64)rest), _mm256_setr_epi64x(0, REST_BITS, 2L * REST_BITS, 64));
    return (quad)_mm_slli_epi32(low_words(fields), REST_DROPPED);
#endif
}

PORTABLE u64 rest_of_quad(quad rest) {
#if defined(KERNEL_DOUBLE)
    (void)rest;
    return 0;
#else
    __m256i fields = _mm256_sllv_epi64(_mm256_cvtepu32_epi64(_mm_srli_epi32((__m128i)rest, REST_DROPPED)),
                                       _mm256_setr_epi64x(0, REST_BITS, 2L * REST_BITS, 64));
    __m128i pair = _mm256_castsi256_si128(fields) | _mm256_extracti128_si256(fields, 1);
    return (u64)_mm_cvtsi128_si64(pair | _mm_unpackhi_epi64(pair, pair));
#endif
}

PORTABLE real sum_of_larger(quad a, quad b) {
#if defined(KERNEL_DOUBLE)
    quad larger = _mm256_max_pd(a, b);
#else
    quad larger = _mm_max_ps(a, b);
#endif
    return larger[0] + larger[1] + larger[2];
}

// Does nothing, and says so, for a sphere that is fixed, fresh or gone, or leaves the box.
PORTABLE bool advance_quickly(const spheres *all, const quad_settings *settings, u32 sphere, quad_load load) {
    u32 now = all->now + sphere, next = all->next + sphere;
    real inverse_mass = all->velocities[now].w, radius = all->places[now].radius;
    if (!settings->is_usual || inverse_mass == 0 || all->spins[now].tag & (TAG_FRESH | TAG_GONE))
        return false;
    exact_state *exact = &all->exact[sphere];
    quad stored = quad_at(&all->velocities[now]), velocity = with_fourth_of(stored, (quad){0});
    quad change =
        quad_of_rest(exact->velocity_rest) + (settings->pull + load.force * inverse_mass) * settings->kick_time;
    quad kicked = velocity + change, left = change - (kicked - velocity);
    wide_quad from = _mm256_blend_pd(_mm256_loadu_pd(&exact->position.x), _mm256_setzero_pd(), 8);
    wide_quad to = from + widen(kicked) * settings->time_step;
    if (_mm256_movemask_pd((__m256d)((to >= settings->low) & (to < settings->high))) != 0xf)
        return false;
    vec3 arrived = {to[0], to[1], to[2]};
    if (all->settings->flow_plane_count)
        count_crossings(all, 0, 1 / (double)inverse_mass, exact->position, arrived, arrived);
    _mm256_storeu_pd(&exact->position.x, to);
    exact->velocity_rest = rest_of_quad(left);

    quad tagged = quad_at(&all->spins[now]), coordinates = quad_coordinates(settings, to);
    quad spin = with_fourth_of(tagged, (quad){0}) +
                load.torque * inverse_mass * ((real)2.5 * settings->kick_time / (radius * radius));
    const quad records[] = {with_fourth_of(coordinates, quad_at(&all->places[now])), with_fourth_of(kicked, stored),
                            with_fourth_of(spin, tagged)};
    memcpy(&all->places[next], &records[0], sizeof(quad));
    memcpy(&all->velocities[next], &records[1], sizeof(quad));
    memcpy(&all->spins[next], &records[2], sizeof(quad));

    quad moved = quad_separation(settings, quad_at(&all->anchors[sphere]), coordinates),
         stride = kicked * (real)settings->time_step;
    real square = sum_of_larger(moved * moved, stride * stride);
    if (square > settings->leeway_squared)
        mark_stale(all, REAL_FUNCTION(sqrt)(square));
    return true;
}
