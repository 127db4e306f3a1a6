// A step of the `spring` model straight from the grid. It has no history to keep, and its grains move so far in a step
// that a list would seldom be used twice. An item is a sphere.
#pragma once

#include "grains/grid.h"
#include "grains/wall_touch.h"

#define RANK_TOUCHES_WALL 0x80000000U

// A sphere's stamp is the low bits of its cell, which tell it from others that share its bucket.
enum { STAMP_BITS = 10, STAMP_MASK = (1 << STAMP_BITS) - 1 };

PORTABLE u32 stamp_of(u32 x, u32 y, u32 z) {
    return (x & STAMP_MASK) | (y & STAMP_MASK) << STAMP_BITS | (z & STAMP_MASK) << 2 * STAMP_BITS;
}

PORTABLE bool add_walls(const spheres *all, const walls *walls, GLOBAL u64 *body_loads, u32 sphere, vec3 position,
                        real radius) {
    law_kind law = {MODEL_SPRING, false, false};
    load total = no_load();
    bool touches = false;
    for (u32 number = 0; number < all->settings->collider_count; number++) {
        GLOBAL const collider *collider = &walls->colliders[number];
        vec3 own_point = in_own_axes(collider, position);
        if (!collider->is_active || is_deep_within(collider, own_point, radius))
            continue;
        for (u32 face = 0; face < solid_face_count(collider->solid); face++) {
            wall_entry entry = {number, face, false, true, solid_nearest(collider->solid, face, own_point).distance};
            if (entry.distance >= radius)
                continue;
            sphere_state own = state_of(all, sphere);
            if (own.velocity.w == 0)
                return false;
            vec3 lever;
            touch touch = meet_wall(all, walls, law, entry, own, position, &lever);
            pair_constants pair = *constants_of(all, own.spin.tag, collider->material);
            contact_push push = spring_push(&pair, &touch);
            total.force = real3_add(total.force, push.force);
            push_body(all->settings, body_loads, collider->body, sphere, lever, push);
            touches = true;
        }
    }
    if (touches)
        store_load(all, sphere, total);
    return touches;
}

// The word after the buckets' starts, which their scan leaves alone, is set if stamps may repeat.
COSTLY_KERNEL(grains_count_and_touch_walls, 1024, SPHERE_PARAMETERS, WALL_PARAMETERS, OUT(u64, body_loads),
              OUT(u32, bucket_starts), OUT(u32, ranks)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    walls walls = {EACH(LISTED, WALL_PARAMETERS)};
    real radius = places[all.now + item].radius;
    if (radius < 0)
        return;
    vec3 position = exact[item].position;
    cell own = cell_of(settings, 0, position);
    if (vec3_reach(position) * settings->levels[0].inverse_cell.x > STAMP_MASK / 2 - 2 &&
        !bucket_starts[settings->bucket_count + 1])
        atomic_max_u32(&bucket_starts[settings->bucket_count + 1], 1);
    u32 rank = atomic_add_u32(&bucket_starts[bucket_of(settings, own.x, own.y, own.z, 0, 0)], 1);
    ranks[item] = rank | (add_walls(&all, &walls, body_loads, item, position, radius) ? RANK_TOUCHES_WALL : 0);
}

// By bucket. A velocity's tag is the stamp.
#define FILED_PARAMETERS                                                               \
    IN(u32, bucket_starts), IN(u32, ranks), OUT(u32, filed), OUT(place, filed_places), \
        OUT(tagged_spin, filed_velocities)

KERNEL(grains_file_motion, SPHERE_PARAMETERS, FILED_PARAMETERS) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    place own = places[all.now + item];
    if (own.radius < 0)
        return;
    cell home = cell_of(settings, 0, exact[item].position);
    u32 at = bucket_starts[bucket_of(settings, home.x, home.y, home.z, 0, 0)] + (ranks[item] & ~RANK_TOUCHES_WALL);
    filed_places[at] = own;
    filed_velocities[at] = tagged(real4_xyz(velocities[all.now + item]), stamp_of(home.x, home.y, home.z));
    if (bucket_starts[settings->bucket_count + 1])
        filed[at] = item;
}

enum { HITS = 32, ROWS = 9 };
#define PER_UNIT ((real)0x1p50) // quanta in the force of a sphere squashed by its radius

// The order within a bucket depends on timing, so forces are added in fixed point.
typedef struct gathering {
    EACH(MEMBER, FILED_PARAMETERS)
    u32 sphere;
    cell home;
    place place;
    real3 velocity;
    pair_constants pair;
    real per_force;
    u64 sum_x, sum_y, sum_z;
} gathering;

// `hit` is a place in the file above the row of cells that it was found in.
PORTABLE void add_hit(const spheres *all, gathering *own, u64 hit) {
    u32 at = (u32)(hit >> 32), row = (u32)hit;
    tagged_spin other_velocity = own->filed_velocities[at];
    u32 stamp = other_velocity.tag, in_row = stamp_of(0, own->home.y + row % 3 - 1, own->home.z + row / 3 - 1);
    if ((stamp & ~STAMP_MASK) != in_row || ((stamp - own->home.x + 1) & STAMP_MASK) > 2)
        return;
    if (own->bucket_starts[all->settings->bucket_count + 1] &&
        vec3_reach(vec3_sub(all->exact[own->filed[at]].position, all->exact[own->sphere].position)) *
                all->settings->levels[0].inverse_cell.x >
            2)
        return;
    place other = own->filed_places[at];
    real3 offset = separation(all->settings, no_sliding_image(), other, own->place);
    law_kind law = {MODEL_SPRING, false, false};
    touch touch;
    meet_spheres(law, &touch, offset, real3_square_plus(offset, 0), own->place.radius, other.radius);
    touch.velocity = real3_sub(own->velocity, spin_of(other_velocity));
    real3 force = real3_scale(real3_scale(spring_push(&own->pair, &touch).force, own->per_force), PER_UNIT);
    own->sum_x += real_to_fixed_point(force.x), own->sum_y += real_to_fixed_point(force.y),
        own->sum_z += real_to_fixed_point(force.z);
}

// Hits wait in a queue, so that the threads of a warp work out their forces together.
PORTABLE void gather_springs(const spheres *all, gathering *own) {
    u64 hits[HITS];
    u32 count = 0, buckets = all->settings->bucket_count, total = own->bucket_starts[buckets];
    for (u32 row = 0; row < ROWS; row++) {
        u32 first =
            bucket_of(all->settings, own->home.x - 1, own->home.y + row % 3 - 1, own->home.z + row / 3 - 1, 0, 0);
        u32 start = own->bucket_starts[first];
        u32 end =
            own->bucket_starts[(first + 3) & (buckets - 1)] + (first + 3 >= buckets ? total : 0); // round the table
        for (u32 i = start; i < end; i++) {
            u32 at = i < total ? i : i - total;
            place other = own->filed_places[at];
            real square = real3_square_plus(separation(all->settings, no_sliding_image(), other, own->place), 0);
            real reach = own->place.radius + other.radius;
            if (square >= reach * reach || square == 0)
                continue;
            if (count < HITS)
                hits[count++] = (u64)at << 32 | row;
            else
                add_hit(all, own, (u64)at << 32 | row);
        }
    }
    for (u32 i = 0; i < count; i++)
        add_hit(all, own, hits[i]);
}

COSTLY_KERNEL(grains_step_listless, 256, SPHERE_PARAMETERS, FILED_PARAMETERS) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    sphere_state own = state_of(&all, item);
    load total = no_load();
    if (!(own.spin.tag & TAG_GONE)) {
        pair_constants pair = *constants_of(&all, own.spin.tag, own.spin.tag & TAG_MATERIAL);
        real unit = pair.stiffness * (real)settings->least_radius;
        gathering found = {EACH(LISTED, FILED_PARAMETERS) item,
                           cell_of(settings, 0, exact[item].position),
                           own.place,
                           real4_xyz(own.velocity),
                           pair,
                           1 / unit,
                           0,
                           0,
                           0};
        gather_springs(&all, &found);
        total = ranks[item] & RANK_TOUCHES_WALL ? stored_load(&all, item) : total;
        real3 sum = real3_of((real)(i64)found.sum_x, (real)(i64)found.sum_y, (real)(i64)found.sum_z);
        total.force = real3_add_scaled(total.force, real3_scale(sum, 1 / PER_UNIT), unit);
    }
    finish_sphere(&all, halt, item, own, total, false);
}
