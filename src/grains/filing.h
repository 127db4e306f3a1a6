// The grid of the step with no lists. A cell's bucket is linear in its coordinates, modulo the table's size, so cells
// far apart may share one. In mixed precision their spheres' places may coincide too, and stamps tell them apart.
#pragma once

#include "grains/grid.h"
#include "grains/wall_list.h"

// Words after the buckets' starts and their total, which the scan leaves alone.
enum { WORD_STAMPS_REPEAT = 1, WORD_NEAR_WALLS, WORDS_AFTER_BUCKETS };

typedef struct __attribute__((aligned(8))) ticket {
    u32 stamp, rank; // within its bucket, in an order that depends on timing
} ticket;

enum { SKETCHES_PER_LOAD = 4 };
typedef struct __attribute__((aligned(16))) sketch_group {
    u32 of[SKETCHES_PER_LOAD];
} sketch_group;

BUFFER_ELEMENT(ticket)
BUFFER_ELEMENT(sketch_group)

// By sphere, but for `bucket_starts` and the list of the spheres near a wall.
#define TICKET_PARAMETERS IN(collider, colliders), OUT(u32, bucket_starts), OUT(ticket, tickets), OUT(u32, wall_slots)

// By bucket. A filed place has its stamp for a fourth, and a filed velocity its radius.
#define FILED_PARAMETERS                                                                              \
    IN(u32, bucket_starts), OUT(u32, filed), OUT(anchor, filed_places), OUT(real4, filed_velocities), \
        OUT(sketch_group, sketches)

PORTABLE u32 linear_bucket(GLOBAL const grain_settings *settings, cell at) {
    return (at.x + at.y * settings->row_stride + at.z * settings->layer_stride) & (settings->bucket_count - 1);
}

PORTABLE cell open_cell(GLOBAL const grain_settings *settings, vec3 position) {
    double inverse = settings->levels[0].inverse_cell.x;
    cell found = {(u32)cell_along(position.x, 0, inverse), (u32)cell_along(position.y, 0, inverse),
                  (u32)cell_along(position.z, 0, inverse)};
    return found;
}

// A stamp is the low bits of a cell. It is all of the cell while no sphere is far from the origin.
enum { STAMP_BITS = 10, STAMP_MASK = (1 << STAMP_BITS) - 1, STAMP_MIDDLE = 1 << (STAMP_BITS - 1) };
enum { STAMP_ONES = 1 | 1 << STAMP_BITS | 1 << 2 * STAMP_BITS };

PORTABLE u32 stamp_of(cell at) {
    return at.x + (at.y << STAMP_BITS) + (at.z << 2 * STAMP_BITS) + STAMP_MIDDLE * STAMP_ONES;
}

PORTABLE cell cell_of_stamp(u32 stamp) {
    cell found = {(stamp & STAMP_MASK) - STAMP_MIDDLE, (stamp >> STAMP_BITS & STAMP_MASK) - STAMP_MIDDLE,
                  (stamp >> 2 * STAMP_BITS) - STAMP_MIDDLE};
    return found;
}

// True for neighbouring cells, and for none more than two apart.
PORTABLE bool stamps_are_close(u32 a, u32 b) {
    return ((a - b + STAMP_ONES) & ~(3U * STAMP_ONES)) == 0;
}

PORTABLE u32 home_bucket(const spheres *all, bool stamps_repeat, u32 stamp, u32 sphere) {
    return linear_bucket(all->settings,
                         stamps_repeat ? open_cell(all->settings, all->exact[sphere].position) : cell_of_stamp(stamp));
}

// A sketch is a place to a byte on each axis, which repeats after half the length that a coordinate does. It rules out
// most of the spheres in nearby cells with one subtraction and one dot product.
enum { SKETCH_SHIFT = 23 };

PORTABLE u32 sketch_along(GLOBAL const grain_settings *settings, coordinate along) {
#if defined(KERNEL_DOUBLE)
    return (u32)cell_along(along, 0, settings->per_quantum.x / (1 << SKETCH_SHIFT)) & 0xff;
#else
    (void)settings;
    return along >> SKETCH_SHIFT & 0xff;
#endif
}

PORTABLE u32 sketch_of(GLOBAL const grain_settings *settings, anchor at) {
    return sketch_along(settings, at.x) | sketch_along(settings, at.y) << 8 | sketch_along(settings, at.z) << 16;
}

// Rounding and borrows make a difference of sketches wrong by less than (1, 2, 2, 1), whose length is under 3.2.
PORTABLE i32 sketch_limit(GLOBAL const grain_settings *settings, real reach) {
    real steps = reach * (real)(settings->per_quantum.x / (1 << SKETCH_SHIFT)) + (real)3.2;
    return (i32)(steps * steps) + 1;
}

// Negative if the two may be within the limit's reach.
PORTABLE i32 sketch_excess(u32 a, u32 b, i32 limit) {
    u32 bytes = a - b;
#if defined(__CUDACC__)
    return __dp4a((i32)bytes, (i32)bytes, -limit);
#else
    i32 x = (i32)(bytes << 24) >> 24, y = (i32)(bytes << 16) >> 24, z = (i32)(bytes << 8) >> 24;
    return x * x + y * y + z * z - limit;
#endif
}

PORTABLE bool may_touch_wall(GLOBAL const collider *collider, vec3 position, real radius) {
    solid filled = collider->solid;
    filled.is_inside = false;
    double distance = solid_nearest(filled, 0, in_own_axes(collider, position)).distance;
    bool is_container = collider->solid.is_inside && !filled.is_open;
    return collider->is_active && (is_container ? -distance : distance) < 1.001 * radius;
}

// Takes a sphere's ticket for the coming step.
PORTABLE void count_sphere(GLOBAL const grain_settings *settings, u32 sphere, vec3 position,
                           real radius EACH(PARAMETER, TICKET_PARAMETERS)) {
    GLOBAL u32 *words = bucket_starts + settings->bucket_count;
    cell own = open_cell(settings, position);
    ticket taken = {stamp_of(own), atomic_add_u32(&bucket_starts[linear_bucket(settings, own)], 1)};
    if (vec3_reach(position) * settings->levels[0].inverse_cell.x > STAMP_MIDDLE - 4 && !words[WORD_STAMPS_REPEAT])
        atomic_max_u32(&words[WORD_STAMPS_REPEAT], 1);
    bool is_near = false;
    for (u32 number = 0; number < settings->collider_count && !is_near; number++)
        is_near = may_touch_wall(&colliders[number], position, radius);
    if (is_near)
        wall_slots[atomic_add_u32(&words[WORD_NEAR_WALLS], 1)] = sphere;
    tickets[sphere] = taken;
}
