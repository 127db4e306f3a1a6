// The spheres that grains are made of, in an order that keeps neighbours close in memory.
//
// No result depends on that order or on when lists were built: a sphere's contacts are always taken by rising key, and
// what several spheres add to one sum is added in fixed point.
#pragma once

#include "geometry/cohort_damping.h"
#include "grains/law.h"
#include "grains/settings.h"

// In mixed precision a position modulo a few of the largest diameters, in fixed point. Differences between neighbours
// are exact wherever they are, and as that length divides the period, periodic axes need no code.
#if defined(KERNEL_DOUBLE)
typedef double coordinate;
#else
typedef u32 coordinate;
#endif

// What neighbours read is double buffered: `places`, `velocities` (w is the grain's inverse mass) and `spins`.
// Velocities and spins are those of half a step ago, unless the sphere is fresh.
typedef struct __attribute__((aligned(16))) place {
    coordinate x, y, z;
    real radius; // minus infinity once it is gone
} place;

typedef struct __attribute__((aligned(16))) tagged_spin {
    real x, y, z;
    u32 tag;
} tagged_spin;

enum {
    TAG_MATERIAL = 0xff,
    TAG_LEVEL_SHIFT = 8,
    TAG_LEVEL = 0xf << TAG_LEVEL_SHIFT,
    TAG_FRESH = 1 << 12, // its velocity was just set
    TAG_GONE = 1 << 13,
    TAG_IN_CLUMP = 1 << 14,
    TAG_GHOST = 1 << 15,                     // a copy of one that is stepped elsewhere
    TAG_MEMBER_SHIFT = 16,                   // its number in the clump
    TAG_DEFERRED = TAG_LEVEL | TAG_IN_CLUMP, // it moves in a later kernel, once others have pushed on it
};

typedef struct __attribute__((aligned(16))) exact_state {
    vec3 position;
    u64 velocity_rest; // what float leaves over, as three floats of 21 bits, so that tiny kicks add up
} exact_state;

// Where it was when its list was built.
typedef struct __attribute__((aligned(16))) anchor {
    coordinate x, y, z;
    u32 neighbours; // how many, and NEAR_WALL
} anchor;

typedef struct __attribute__((aligned(16))) identity {
    u32 key; // rises in order of addition
    u32 row; // its grain's, in the world's table
    u32 world, group;
} identity;

// A list's entry is the neighbour's place in the arrays, and two flags.
#define ENTRY_TOUCHING 0x80000000U
#define ENTRY_ONE_SIDED 0x40000000U
#define ENTRY_SPHERE 0x3fffffffU
#define NEAR_WALL 0x80000000U
#define WALL_KEY 0x80000000U // plus a feature's number

BUFFER_OF_REALS(place, 4)
BUFFER_OF_REALS(tagged_spin, 4)
BUFFER_OF_REALS(anchor, 4)
BUFFER_OF_REALS(pair_constants, PAIR_CONSTANT_COUNT)
BUFFER_ELEMENT(exact_state)
BUFFER_ELEMENT(identity)

// `pushes` has a force and a torque for each sphere, handed from one kernel to the next; `sums` has six words for each,
// which smaller spheres add to. `pulls` is gravity by world, and `row_pulls` by row where it varies.
#define SPHERE_PARAMETERS                                                                                        \
    IN(grain_settings, settings), OUT(grain_status, status), IN(pair_constants, pairs), OUT(exact_state, exact), \
        OUT(place, places), OUT(real4, velocities), OUT(tagged_spin, spins), OUT(anchor, anchors),               \
        OUT(identity, identities), OUT(u32, lists), OUT(real, history), OUT(real4, pushes), OUT(u64, sums),      \
        IN(real4, pulls), IN(vec3, row_pulls), IN(cohort_damping, dampings), OUT(flow_plane, flow_planes),       \
        VALUE(u32, first_side)

typedef struct spheres {
    EACH(MEMBER, SPHERE_PARAMETERS)
    u32 pass, side;
    u32 now, next; // where each side starts
} spheres;

// Within a kernel that has SPHERE_PARAMETERS.
#define SPHERES_IN_PASS(pass)                                                            \
    {                                                                                    \
        EACH(LISTED, SPHERE_PARAMETERS)                                                  \
        (pass), (first_side + (pass)) % 2, (first_side + (pass)) % 2 * settings->stride, \
            (first_side + (pass) + 1) % 2 * settings->stride                             \
    }

// Lists are interleaved in bundles, so that neighbouring spheres read neighbouring words.
enum { BUNDLE = 32 };
enum { SPAN = 4 * BUNDLE }; // what the SIMD step takes at a time
enum { LONGEST_LIST = 4096, WIDEST_LIST = LONGEST_LIST + LONGEST_LIST / 16 };

PORTABLE u64 list_place(u32 width, u32 sphere, u32 slot) {
    return ((u64)(sphere / BUNDLE) * width + slot) * BUNDLE + sphere % BUNDLE;
}

// Beyond the CPU's kernels, a rolling contact's words are padded to two real4s. In float that is one sector of a GPU's
// memory, which is then written whole and need not be fetched first.
#if defined(__CUDACC__) || defined(TUMBLE_OPENCL_C)
#define PADS_HISTORY true
#else
#define PADS_HISTORY false
#endif

PORTABLE u32 padded_words(u32 words, bool pads) {
    return pads && words == ROLLING_WORDS ? IMPACT_WORDS : words;
}

PORTABLE u32 history_stride(u32 words) {
    return padded_words(words, PADS_HISTORY);
}

// A contact's words lie together: few of the listed pairs touch, and each then costs one cache line.
PORTABLE u64 history_place(u32 width, u32 words, u32 sphere, u32 slot) {
    return list_place(width, sphere, slot) * history_stride(words);
}

// Whether a sphere's contacts have its first slots of history, in order, and not those of their entries. The SIMD step
// keeps them so, as it then reads a few lines that it can fetch ahead.
PORTABLE bool is_history_packed(GLOBAL const grain_settings *settings) {
#if defined(__CUDACC__) || defined(TUMBLE_OPENCL_C)
    (void)settings;
    return false;
#else
    return settings->steps_in_lanes;
#endif
}

PORTABLE real3 spin_of(tagged_spin spin) {
    return real3_of(spin.x, spin.y, spin.z);
}

PORTABLE tagged_spin tagged(real3 spin, u32 tag) {
    tagged_spin joined = {spin.x, spin.y, spin.z, tag};
    return joined;
}

enum { REST_BITS = 21, REST_DROPPED = 32 - REST_BITS };

PORTABLE real3 unpack_rest(u64 rest) {
    if (REAL_IS_DOUBLE)
        return real3_all(0);
    return real3_of(float_of_bits((u32)rest << REST_DROPPED), float_of_bits((u32)(rest >> REST_BITS) << REST_DROPPED),
                    float_of_bits((u32)(rest >> 2 * REST_BITS) << REST_DROPPED));
}

PORTABLE u64 pack_rest(real3 rest) {
    if (REAL_IS_DOUBLE)
        return 0;
    return bits_of_float((float)rest.x) >> REST_DROPPED |
           (u64)(bits_of_float((float)rest.y) >> REST_DROPPED) << REST_BITS |
           (u64)(bits_of_float((float)rest.z) >> REST_DROPPED) << 2 * REST_BITS;
}

PORTABLE vec3 whole_velocity(real4 velocity, u64 rest) {
    return vec3_add(real3_widen(real4_xyz(velocity)), real3_widen(unpack_rest(rest)));
}

PORTABLE u64 rest_of(vec3 velocity) {
    return pack_rest(real3_narrow(vec3_sub(velocity, real3_widen(real3_narrow(velocity)))));
}

PORTABLE law_kind kind_in_use(GLOBAL const grain_settings *settings) {
    law_kind kind = {settings->model, settings->history_words >= ROLLING_WORDS, settings->has_cohesion != 0,
                     settings->history_words == IMPACT_WORDS};
    return kind;
}

PORTABLE u32 history_words_of(law_kind kind) {
    if (kind.remembers_impacts)
        return IMPACT_WORDS;
    return kind.model == MODEL_SPRING ? 0 : kind.has_rolling ? ROLLING_WORDS : SLIDING_WORDS;
}

// A sphere's, by the other's material. NVIDIA's OpenCL driver 580 reads far out of bounds if this sum has 64 bits.
PORTABLE GLOBAL const pair_constants *constants_of(const spheres *all, u32 sphere, u32 tag) {
    u32 each = all->settings->pairs_per_world;
    u32 first = each ? all->identities[sphere].world * each : 0;
    return &all->pairs[first + (tag & TAG_MATERIAL) * all->settings->material_count];
}
