// A step of the `spring` model straight from the grid. It has no history to keep, and its grains move so far in a step
// that a list would seldom be used twice. An item is a sphere.
#pragma once

#include "grains/filing.h"
#include "grains/wall_touch.h"

// Of the cells in use, counted from -2^31: the highest along each axis, and then the complements of the lowest.
enum { BOUND_WORDS = 6 };

KERNEL(grains_bound_cells, SPHERE_PARAMETERS, OUT(u32, bounds)) {
    spheres all = SPHERES_IN_PASS(0);
    if (places[all.now + item].radius < 0)
        return;
    cell own = open_cell(settings, exact[item].position);
    u32 words[BOUND_WORDS] = {own.x, own.y, own.z, ~own.x, ~own.y, ~own.z};
    UNROLL
    for (u32 i = 0; i < BOUND_WORDS; i++)
        if ((words[i] ^ 0x80000000U) > bounds[i])
            atomic_max_u32(&bounds[i], words[i] ^ 0x80000000U);
}

// Spheres that are gone go last.
KERNEL(grains_bucket_keys, SPHERE_PARAMETERS, OUT(u64, keys), OUT(u32, order)) {
    spheres all = SPHERES_IN_PASS(0);
    order[item] = item;
    keys[item] = places[all.now + item].radius < 0 ? settings->bucket_count
                                                   : linear_bucket(settings, open_cell(settings, exact[item].position));
}

COSTLY_KERNEL(grains_take_tickets, 1024, SPHERE_PARAMETERS, TICKET_PARAMETERS, VALUE(u32, is_in_step)) {
    spheres all = SPHERES_IN_PASS(is_in_step ? halt_pass(halt) : 0);
    real radius = places[all.now + item].radius;
    if (radius >= 0)
        count_sphere(settings, item, exact[item].position, radius EACH(PASS, TICKET_PARAMETERS));
}

KERNEL(grains_file_motion, SPHERE_PARAMETERS, FILED_PARAMETERS, IN(ticket, tickets)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    place own = places[all.now + item];
    real4 velocity = velocities[all.now + item];
    ticket taken = tickets[item];
    if (own.radius < 0)
        return;
    bool stamps_repeat = bucket_starts[settings->bucket_count + WORD_STAMPS_REPEAT] != 0;
    u32 at = bucket_starts[home_bucket(&all, stamps_repeat, taken.stamp, item)] + taken.rank;
    anchor stamped = {own.x, own.y, own.z, taken.stamp};
    filed_places[at] = stamped;
    filed_velocities[at] = real4_of(real4_xyz(velocity), own.radius);
    sketches[at / SKETCHES_PER_LOAD].of[at % SKETCHES_PER_LOAD] = sketch_of(settings, stamped);
    filed[at] = item;
}

PORTABLE real3 push_of_walls(const spheres *all, const walls *walls, GLOBAL u64 *body_loads, u32 slot, u32 sphere) {
    law_kind law = {MODEL_SPRING, false, false, false};
    sphere_state own = state_of(all, sphere);
    vec3 position = all->exact[sphere].position;
    real3 total = real3_all(0);
    for (u32 number = 0; number < all->settings->collider_count && own.velocity.w != 0; number++) {
        GLOBAL const collider *collider = &walls->colliders[number];
        vec3 own_point = in_own_axes(collider, position);
        u32 faces = collider->is_active ? solid_face_count(collider->solid) : 0;
        for (u32 face = 0; face < faces; face++) {
            wall_entry entry = {number, face, false, true, solid_nearest(collider->solid, face, own_point).distance};
            if (entry.distance >= own.place.radius)
                continue;
            vec3 lever;
            touch touch = meet_wall(all, walls, law, entry, own, position, &lever);
            pair_constants pair = constants_of(all, sphere, own.spin.tag)[collider->material];
            contact_push push = spring_push(&pair, &touch);
            total = real3_add(total, push.force);
            push_body(all->settings, body_loads, collider->body, slot, lever, push);
        }
    }
    return total;
}

// The items share out the spheres that are near a wall.
COSTLY_KERNEL(grains_spring_off_walls, 128, SPHERE_PARAMETERS, WALL_PARAMETERS, OUT(u64, body_loads),
              IN(u32, bucket_starts), IN(u32, wall_slots), OUT(real4, spring_forces), VALUE(u32, items)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    walls walls = {EACH(LISTED, WALL_PARAMETERS)};
    for (u32 slot = item; slot < bucket_starts[settings->bucket_count + WORD_NEAR_WALLS]; slot += items) {
        u32 sphere = wall_slots[slot];
        real3 push = push_of_walls(&all, &walls, body_loads, slot, sphere);
        spring_forces[sphere] = real4_of(real3_add(push, real4_xyz(spring_forces[sphere])), 0);
    }
}

COSTLY_KERNEL(grains_advance_listless, 1024, SPHERE_PARAMETERS, TICKET_PARAMETERS, IN(real4, spring_forces),
              VALUE(u32, takes_ticket)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    load total = {real4_xyz(spring_forces[item]), real3_all(0)};
    sphere_state own = state_of(&all, item);
    exact_state state = exact[item];
    if (own.spin.tag & TAG_GONE) {
        leave_unmoved(&all, item, own);
        return;
    }
    kick(&all, item, &own, &state, total, true, false);
    arrival arrival = drift(&all, halt, item, 1, state.position, real3_widen(real4_xyz(own.velocity)), own.velocity.w);
    state.position = arrival.position;
    exact[item] = state;
    places[all.next + item] = place_of(settings, state.position, arrival.is_gone ? -INFINITY : own.place.radius);
    velocities[all.next + item] = own.velocity;
    spins[all.next + item] = tagged(spin_of(own.spin), (own.spin.tag & ~TAG_FRESH) | (arrival.is_gone ? TAG_GONE : 0));
    if (takes_ticket && !arrival.is_gone)
        count_sphere(settings, item, state.position, own.place.radius EACH(PASS, TICKET_PARAMETERS));
}
