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
    if (vec3_reach(position) * settings->levels[0].inverse_cell.x > (STAMP_MASK >> 1) - 2 &&
        !bucket_starts[settings->bucket_count + 1])
        atomic_max_u32(&bucket_starts[settings->bucket_count + 1], 1);
    u32 rank = atomic_add_u32(&bucket_starts[bucket_of(settings, own.x, own.y, own.z, 0, 0)], 1);
    ranks[item] = rank | (add_walls(&all, &walls, body_loads, item, position, radius) ? RANK_TOUCHES_WALL : 0);
}

// By bucket. A filed place has its stamp for a fourth, and a filed velocity its radius.
#define FILED_PARAMETERS \
    IN(u32, bucket_starts), OUT(u32, filed), OUT(anchor, filed_places), OUT(real4, filed_velocities)

KERNEL(grains_file_motion, SPHERE_PARAMETERS, FILED_PARAMETERS, IN(u32, ranks)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    place own = places[all.now + item];
    if (own.radius < 0)
        return;
    cell home = cell_of(settings, 0, exact[item].position);
    u32 at = bucket_starts[bucket_of(settings, home.x, home.y, home.z, 0, 0)] + (ranks[item] & ~RANK_TOUCHES_WALL);
    anchor stamped = {own.x, own.y, own.z, stamp_of(home.x, home.y, home.z)};
    filed_places[at] = stamped;
    filed_velocities[at] = real4_of(real4_xyz(velocities[all.now + item]), own.radius);
    filed[at] = item;
}

enum { HITS = 64 };
#define PER_UNIT ((real)0x1p50) // quanta in the force of a sphere squashed by its radius

// The order within a bucket depends on timing, so forces are added in fixed point.
typedef struct gathering {
    EACH(MEMBER, FILED_PARAMETERS)
    u32 sphere;
    bool stamps_repeat;
    anchor place;
    real4 velocity;
    pair_constants pair;
    real per_force;
    u64 sum_x, sum_y, sum_z;
} gathering;

PORTABLE real3 filed_offset(GLOBAL const grain_settings *settings, anchor from, anchor to) {
    place start = {from.x, from.y, from.z, 0}, end = {to.x, to.y, to.z, 0};
    return separation(settings, no_sliding_image(), start, end);
}

PORTABLE void add_hit(const spheres *all, gathering *own, u32 at) {
    real4 other = own->filed_velocities[at];
    real3 offset = filed_offset(all->settings, own->filed_places[at], own->place);
    real square = real3_square_plus(offset, 0), reach = own->velocity.w + other.w;
    if (square >= reach * reach || square == 0)
        return;
    if (own->stamps_repeat &&
        vec3_reach(vec3_sub(all->exact[own->filed[at]].position, all->exact[own->sphere].position)) > 2 * reach)
        return;
    law_kind law = {MODEL_SPRING, false, false};
    touch touch;
    meet_spheres(law, &touch, offset, square, own->velocity.w, other.w);
    touch.velocity = real3_sub(real4_xyz(own->velocity), real4_xyz(other));
    real3 force = real3_scale(real3_scale(spring_push(&own->pair, &touch).force, own->per_force), PER_UNIT);
    own->sum_x += real_to_fixed_point(force.x);
    own->sum_y += real_to_fixed_point(force.y);
    own->sum_z += real_to_fixed_point(force.z);
}

PORTABLE u32 unstamp(u32 stamp, u32 axis) {
    return (u32)((i32)(stamp << (32 - STAMP_BITS * (axis + 1))) >> (32 - STAMP_BITS));
}

// Hits wait in a queue, so that the threads of a warp work out their forces together.
// Takes those from number `skipped` on, as many as fit, and gives how many there are in all.
PORTABLE u32 gather_springs(const spheres *all, gathering *own, u32 skipped) {
    GLOBAL const grain_settings *settings = all->settings;
    u32 stamp = own->place.neighbours, hits[HITS], count = 0, buckets = settings->bucket_count,
        total = own->bucket_starts[buckets];
    cell home = {unstamp(stamp, 0), unstamp(stamp, 1), unstamp(stamp, 2)};
    if (own->stamps_repeat)
        home = cell_of(settings, 0, all->exact[own->sphere].position);
    real reach = own->velocity.w + (real)settings->levels[0].radius;
    for (u32 row = 0; row < 9; row++) {
        u32 y = home.y + row % 3 - 1, z = home.z + row / 3 - 1, in_row = stamp_of(0, y, z);
        u32 first = bucket_of(settings, home.x - 1, y, z, 0, 0), start = own->bucket_starts[first];
        u32 end =
            own->bucket_starts[(first + 3) & (buckets - 1)] + (first + 3 >= buckets ? total : 0); // round the table
        UNROLL_BY_4
        for (u32 i = start; i < end; i++) {
            u32 at = i < total ? i : i - total;
            anchor other = own->filed_places[at];
            bool is_hit = real3_square_plus(filed_offset(settings, other, own->place), 0) < reach * reach &&
                          (other.neighbours & ~STAMP_MASK) == in_row &&
                          ((other.neighbours - home.x + 1) & STAMP_MASK) <= 2;
            if (is_hit && count - skipped < HITS)
                hits[count - skipped] = at;
            count += is_hit;
        }
    }
    for (u32 i = 0; i < MIN(count - skipped, HITS); i++)
        add_hit(all, own, hits[i]);
    return count;
}

// An item is a place in the file, so that neighbouring threads read neighbouring places.
COSTLY_KERNEL(grains_gather_springs, 256, SPHERE_PARAMETERS, FILED_PARAMETERS, OUT(real4, forces)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    if (item >= bucket_starts[settings->bucket_count])
        return;
    u32 tag = spins[all.now].tag; // they are all of one material
    pair_constants pair = *constants_of(&all, tag, tag & TAG_MATERIAL);
    real unit = pair.stiffness * (real)settings->least_radius;
    gathering found = {EACH(LISTED, FILED_PARAMETERS) filed[item],
                       bucket_starts[settings->bucket_count + 1] != 0,
                       filed_places[item],
                       filed_velocities[item],
                       pair,
                       1 / unit,
                       0,
                       0,
                       0};
    for (u32 skipped = 0; gather_springs(&all, &found, skipped) > skipped + HITS;)
        skipped += HITS;
    real3 sum = real3_of((real)(i64)found.sum_x, (real)(i64)found.sum_y, (real)(i64)found.sum_z);
    forces[found.sphere] = real4_of(real3_scale(real3_scale(sum, 1 / PER_UNIT), unit), 0);
}

KERNEL(grains_advance_listless, SPHERE_PARAMETERS, IN(real4, forces), IN(u32, ranks)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    load total = ranks[item] & RANK_TOUCHES_WALL && settings->collider_count ? stored_load(&all, item) : no_load();
    total.force = real3_add(total.force, real4_xyz(forces[item]));
    finish_sphere(&all, halt, item, state_of(&all, item), total, false);
}
