// Finding the colliders near a point, in order. Each axis is cut into slabs that repeat, and each slab has a bit for
// every collider that reaches it. Those in all three of a point's slabs are the few that are worth a closer look.
#pragma once

#include "geometry/collider.h"
#include "grains/settings.h"

enum { SLABS = 64, COLLIDERS_PER_WORD = 32 };

// The words that hold a world's colliders.
typedef struct word_range {
    u32 first, end;
} word_range;

BUFFER_ELEMENT(word_range)

PORTABLE u32 slab_words(u32 collider_count) {
    return DIVIDE_UP(collider_count, COLLIDERS_PER_WORD);
}

PORTABLE double within_slabs(double slab) {
    return slab - SLABS * floor(slab / SLABS);
}

// `spare` is how far off a grain's centre may be.
PORTABLE bool reaches_slab(GLOBAL const grain_settings *settings, GLOBAL const collider *own, int axis, u32 slab,
                           double spare) {
    double per_length = vec3_component(settings->slabs_per_length, axis), centre = vec3_component(own->centre, axis);
    double reach = vec3_component(own->reach, axis) + spare;
    double first = floor((centre - reach) * per_length), last = floor((centre + reach) * per_length);
    return own->solid.is_inside || !(last - first < SLABS) || within_slabs(slab - first) <= last - first;
}

// Where the words of each of a point's slabs start.
typedef struct slab_rows {
    u32 starts[3];
} slab_rows;

PORTABLE slab_rows slabs_at(GLOBAL const grain_settings *settings, vec3 point) {
    slab_rows rows;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        double slab = floor(vec3_component(point, axis) * vec3_component(settings->slabs_per_length, axis));
        rows.starts[axis] = (axis * SLABS + (u32)within_slabs(slab) % SLABS) * slab_words(settings->collider_count);
    }
    return rows;
}

// The first from `number` on that is in all three, or `end_word`'s first.
PORTABLE u32 next_in_slabs(GLOBAL const u32 *slabs, slab_rows rows, u32 number, u32 end_word) {
    u32 wanted = ~0U << number % COLLIDERS_PER_WORD;
    for (u32 word = number / COLLIDERS_PER_WORD; word < end_word; word++, wanted = ~0U) {
        u32 bits = wanted & slabs[rows.starts[0] + word] & slabs[rows.starts[1] + word] & slabs[rows.starts[2] + word];
        if (bits)
            return word * COLLIDERS_PER_WORD + count_bits(~bits & (bits - 1));
    }
    return end_word * COLLIDERS_PER_WORD;
}
