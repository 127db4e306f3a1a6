// For the SIMD step: advance_sphere in the usual case, with x, y and z side by side in one short vector.
#pragma once

#include "grains/motion.h"

#include <immintrin.h>
#include <string.h>

typedef real quad __attribute__((vector_size(4 * sizeof(real))));
typedef u32 word_quad __attribute__((vector_size(4 * sizeof(u32))));
typedef double wide_quad __attribute__((vector_size(4 * sizeof(double))));

typedef struct quad_load {
    quad force, torque;
} quad_load;

// The settings in that form. The fourth places leave things alone.
typedef struct quad_settings {
    wide_quad low, high, origin, per_quantum, period, inverse_period;
    quad quantum, pull;
    real kick_time;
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
                           kick_time(own, false, true),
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

// The bits of place_of's coordinates.
PORTABLE quad quad_coordinates(const quad_settings *settings, wide_quad position) {
#if defined(KERNEL_DOUBLE)
    return position - settings->origin;
#else
    wide_quad quanta = (position - settings->origin) * settings->per_quantum;
    quanta = _mm256_floor_pd(quanta - 0x1p32 * (wide_quad)_mm256_floor_pd(quanta * 0x1p-32));
    return (quad)_mm256_castps256_ps128(
        _mm256_permutevar8x32_ps((__m256)(quanta + 0x1p52), _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0)));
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

PORTABLE real quad_square(quad v) {
    v *= v;
    return v[0] + v[1] + v[2];
}

// Does nothing, and says so, for a sphere that is fixed, fresh or gone, or leaves the box.
PORTABLE bool advance_quickly(const spheres *all, const quad_settings *settings, u32 sphere, quad_load load) {
    u32 now = all->now + sphere, next = all->next + sphere;
    real inverse_mass = all->velocities[now].w, radius = all->places[now].radius;
    if (!settings->is_usual || inverse_mass == 0 || all->spins[now].tag & (TAG_FRESH | TAG_GONE))
        return false;
    exact_state *exact = &all->exact[sphere];
    real3 rest = unpack_rest(exact->velocity_rest);
    quad stored = quad_at(&all->velocities[now]), velocity = with_fourth_of(stored, (quad){0});
    quad change =
        (quad){rest.x, rest.y, rest.z, 0} + (settings->pull + load.force * inverse_mass) * settings->kick_time;
    quad kicked = velocity + change, left = change - (kicked - velocity);
    wide_quad from = _mm256_blend_pd(_mm256_loadu_pd(&exact->position.x), _mm256_setzero_pd(), 8);
    wide_quad to = from + __builtin_convertvector(kicked, wide_quad) * all->settings->time_step.wide;
    if (_mm256_movemask_pd((__m256d)((to >= settings->low) & (to < settings->high))) != 0xf)
        return false;
    vec3 arrived = {to[0], to[1], to[2]};
    if (all->settings->flow_plane_count)
        count_crossings(all, 0, 1 / (double)inverse_mass, exact->position, arrived, arrived);
    _mm256_storeu_pd(&exact->position.x, to);
    exact->velocity_rest = pack_rest(real3_of(left[0], left[1], left[2]));

    quad tagged = quad_at(&all->spins[now]), coordinates = quad_coordinates(settings, to);
    quad spin = with_fourth_of(tagged, (quad){0}) +
                load.torque * inverse_mass * ((real)2.5 * settings->kick_time / (radius * radius));
    const quad records[] = {with_fourth_of(coordinates, quad_at(&all->places[now])), with_fourth_of(kicked, stored),
                            with_fourth_of(spin, tagged)};
    memcpy(&all->places[next], &records[0], sizeof(quad));
    memcpy(&all->velocities[next], &records[1], sizeof(quad));
    memcpy(&all->spins[next], &records[2], sizeof(quad));

    real leeway = REAL_OF(all->settings->leeway);
    real square = MAX(quad_square(quad_separation(settings, quad_at(&all->anchors[sphere]), coordinates)),
                      quad_square(kicked * REAL_OF(all->settings->time_step)));
    if (square > leeway * leeway)
        mark_stale(all, REAL_FUNCTION(sqrt)(square));
    return true;
}
