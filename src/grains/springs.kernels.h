// The forces between spheres under the `spring` model, straight from the grid. An item is a place in the file, so that
// neighbouring threads read neighbouring places.
#pragma once

#include "grains/filing.h"

#define PER_UNIT ((real)0x1p50) // quanta in the force of a sphere squashed by its radius

// The order within a bucket depends on timing, so forces are added in fixed point.
typedef struct gathering {
    EACH(MEMBER, FILED_PARAMETERS)
    u32 at, sphere, bucket;
    bool stamps_repeat;
    anchor place;
    real4 velocity;
    u32 sketch;
    i32 sketch_limit;
    pair_constants pair;
    real quantum, unit, per_unit; // the unit is of force
    u64 sum_x, sum_y, sum_z;
} gathering;

PORTABLE gathering start_gathering(const spheres *all, u32 at EACH(PARAMETER, FILED_PARAMETERS)) {
    GLOBAL const grain_settings *settings = all->settings;
    gathering own;
    own.bucket_starts = bucket_starts, own.filed = filed, own.sketches = sketches;
    own.filed_places = filed_places, own.filed_velocities = filed_velocities, own.at = at;
    own.sphere = filed[at], own.place = filed_places[at], own.velocity = filed_velocities[at];
    own.stamps_repeat = bucket_starts[settings->bucket_count + WORD_STAMPS_REPEAT] != 0;
    own.bucket = home_bucket(all, own.stamps_repeat, own.place.neighbours, own.sphere);
    own.sketch = sketch_of(settings, own.place);
    own.sketch_limit = sketch_limit(settings, own.velocity.w + (real)settings->levels[0].radius);
    u32 tag = all->spins[all->now].tag; // they are all of one material
    own.pair = all->pairs[(tag & TAG_MATERIAL) * (settings->material_count + 1)];
    own.quantum = REAL_OF(settings->quantum[0]);
    own.unit = own.pair.stiffness * (real)settings->least_radius, own.per_unit = 1 / own.unit;
    own.sum_x = own.sum_y = own.sum_z = 0;
    return own;
}

PORTABLE real3 offset_from(const gathering *own, anchor other) {
    anchor to = own->place;
#if defined(KERNEL_DOUBLE)
    return real3_of(to.x - other.x, to.y - other.y, to.z - other.z);
#else
    return real3_scale(real3_of((real)(i32)(to.x - other.x), (real)(i32)(to.y - other.y), (real)(i32)(to.z - other.z)),
                       own->quantum);
#endif
}

PORTABLE void add_if_touching(const spheres *all, gathering *own, u32 at) {
    anchor place = own->filed_places[at];
    real4 other = own->filed_velocities[at];
    real3 offset = offset_from(own, place);
    real square = real3_square_plus(offset, 0), reach = own->velocity.w + other.w;
    if (square >= reach * reach || square == 0)
        return;
    if (own->stamps_repeat
            ? vec3_reach(vec3_sub(all->exact[own->filed[at]].position, all->exact[own->sphere].position)) > 2 * reach
            : !stamps_are_close(place.neighbours, own->place.neighbours))
        return;
    law_kind law = {MODEL_SPRING, false, false, false};
    touch touch;
    meet_spheres(law, &touch, offset, square, own->velocity.w, other.w);
    touch.velocity = real3_sub(real4_xyz(own->velocity), real4_xyz(other));
    real3 force = real3_scale(real3_scale(spring_push(&own->pair, &touch).force, own->per_unit), PER_UNIT);
    own->sum_x += real_to_fixed_point(force.x);
    own->sum_y += real_to_fixed_point(force.y);
    own->sum_z += real_to_fixed_point(force.z);
}

// The places of three cells along x. Those from the file's total on stand for the ones at its start.
typedef struct row {
    u32 start, end;
} row;

enum { ROWS = 9, SIFTED = 32 };

PORTABLE row row_around(GLOBAL const grain_settings *settings, const gathering *own, u32 number) {
    cell first = {own->bucket - 1, number % 3 - 1, number / 3 - 1};
    u32 bucket = linear_bucket(settings, first), buckets = settings->bucket_count;
    row found = {own->bucket_starts[bucket], own->bucket_starts[(bucket + 3) & (buckets - 1)]};
    if (bucket + 3 >= buckets)
        found.end += own->bucket_starts[buckets];
    return found;
}

// Up to here a row is sifted by its sketches. Few are longer.
PORTABLE u32 sifted_end(row row, u32 total) {
    return MIN(MIN(row.end, total), row.start / SKETCHES_PER_LOAD * SKETCHES_PER_LOAD + SIFTED);
}

// Bit n stands for the place `last` - n.
typedef struct __attribute__((aligned(8))) candidates {
    u32 last, bits;
} candidates;

PORTABLE candidates sift(const gathering *own, u32 start, u32 end) {
    u32 group = start / SKETCHES_PER_LOAD, bits = 0;
    candidates found = {end - 1, 0};
    if (start == end)
        return found;
    NO_UNROLL
    do {
        sketch_group others = own->sketches[group++];
        UNROLL
        for (u32 i = 0; i < SKETCHES_PER_LOAD; i++)
            bits = bits << 1 | (u32)sketch_excess(own->sketch, others.of[i], own->sketch_limit) >> 31;
    } while (group * SKETCHES_PER_LOAD < end);
    found.bits = bits >> (group * SKETCHES_PER_LOAD - end) & 0xffffffffU >> (SIFTED - (end - start));
    return found;
}

PORTABLE u32 highest_bit(u32 bits) {
#if defined(TUMBLE_OPENCL_C)
    return 31 - clz(bits);
#elif defined(__CUDACC__)
    return 31 - __clz(bits);
#else
    return 31 - (u32)__builtin_clz(bits);
#endif
}

// Candidates wait on a stack, so that the threads of a warp work out their forces together. Gives whether some row has
// more than was sifted.
PORTABLE bool gather_sifted(const spheres *all, gathering *own, u32 total) {
    candidates stack[ROWS];
    row rows[ROWS];
    u32 height = 0;
    bool has_more = false;
    UNROLL
    for (u32 number = 0; number < ROWS; number++)
        rows[number] = row_around(all->settings, own, number);
    UNROLL
    for (u32 number = 0; number < ROWS; number++) {
        u32 end = sifted_end(rows[number], total);
        has_more |= end < rows[number].end;
        candidates found = sift(own, rows[number].start, end);
        if (number == ROWS / 2 && found.last - own->at < SIFTED)
            found.bits &= ~(1U << (found.last - own->at));
        if (found.bits)
            stack[height++] = found;
    }
    for (candidates top = {0, 0}; top.bits || height;) {
        if (!top.bits)
            top = stack[--height];
        u32 bit = highest_bit(top.bits);
        top.bits ^= 1U << bit;
        add_if_touching(all, own, top.last - bit);
    }
    return has_more;
}

PORTABLE void gather_unsifted(const spheres *all, gathering *own, u32 total) {
    NO_UNROLL
    for (u32 number = 0; number < ROWS; number++) {
        row whole = row_around(all->settings, own, number);
        NO_UNROLL
        for (u32 at = sifted_end(whole, total); at < whole.end; at++)
            add_if_touching(all, own, at < total ? at : at - total);
    }
}

COSTLY_KERNEL(grains_gather_springs, 256, SPHERE_PARAMETERS, FILED_PARAMETERS, OUT(real4, spring_forces)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    u32 total = bucket_starts[settings->bucket_count];
    if (item >= total)
        return;
    gathering own = start_gathering(&all, item EACH(PASS, FILED_PARAMETERS));
    if (gather_sifted(&all, &own, total))
        gather_unsifted(&all, &own, total);
    real3 sum = real3_of((real)(i64)own.sum_x, (real)(i64)own.sum_y, (real)(i64)own.sum_z);
    spring_forces[own.sphere] = real4_of(real3_scale(real3_scale(sum, 1 / PER_UNIT), own.unit), 0);
}
