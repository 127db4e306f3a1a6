// Grains while they are being packed.
#pragma once

#include "core/random.h"
#include "scene/fill/region.h"
#include "scene/fill/sizes.h"
#include "scene/fill/survey.h"
#include "team/dealing.h"

// The spheres of a grain of unit radius, about its centre of mass. A plain grain has one.
typedef struct grain_form {
    ball balls[TUMBLE_MAX_CLUMP_SPHERES];
    size_t ball_count;
    double reach;            // the bounding radius
    double gyration_squared; // of the centres
    bool is_clump;
} grain_form;

typedef struct grain {
    vec3 position, step;
    double radius;
    float overlap; // the deepest, as a share of its sphere's radius; not positive once it is clear
    u32 place;     // in the fill, which chose its size
    quaternion orientation;
    vec3 turn;
} grain;

typedef struct pile {
    region space;
    survey room;
    sizes spread;
    grain_form form;
    double typical_radius;
    grain *grains;
    size_t count;
    bool is_bed; // it lies under a lid
    team *team;  // NULL, or the ranks that each hold a stretch of a lattice

    bool is_even;         // points come from Halton's sequence, not at random
    u64 next_point;       // of that sequence
    random_stream stream; // for everything but sizes
} pile;

static inline ball pile_ball(const pile *heap, const grain *owner, size_t index) {
    if (!heap->form.is_clump)
        return (ball){owner->position, owner->radius};
    ball own = heap->form.balls[index];
    vec3 centre = vec3_add_scaled(owner->position, quaternion_turn(owner->orientation, own.centre), owner->radius);
    return (ball){periods_wrap(&heap->space.space, centre), own.radius * owner->radius};
}

// Moves grains `first` to `end` to fresh places, or only those that overlap by `least_overlap`. They keep out of the
// middle of the first `settled` grains, but may well overlap. (scatter.c)
tumble_status pile_scatter(pile *heap, size_t first, size_t end, float least_overlap, size_t settled);

// Brings neighbours among the first `count` together in memory.
tumble_status pile_sort_by_cell(pile *heap, size_t count);

// Pushes the first `count` apart until none overlap, progress stalls, or the steps run out. (relax.c)
tumble_status pile_relax(pile *heap, size_t count, int most_steps, bool *is_clear);

// Each of these places as many of `count` grains as it can, and leaves them in the pile.
tumble_status pile_pack(pile *heap, size_t count, bool must_all_fit); // (pack.c)
tumble_status pile_stack(pile *heap, size_t count);                   // on a lattice (lattice.c)

// Uniform over all rotations, for a clump.
quaternion pile_random_orientation(pile *heap);
