// The geometry of a sphere against one face or triangle, and the reaction on its body.
#pragma once

#include "grains/neighbours.h"
#include "grains/wall_list.h"

PORTABLE vec3 image_for(GLOBAL const grain_settings *settings, GLOBAL const collider *collider, vec3 position) {
    return vec3_sub(position, shift_into(settings, window_of(settings, collider), position));
}

PORTABLE triangle triangle_of(const walls *walls, wall_entry entry) {
    return walls->triangles[walls->colliders[entry.collider].first_triangle + entry.part];
}

// In the collider's own axes.
PORTABLE surface_point nearest_on(const walls *walls, wall_entry entry, vec3 own_point) {
    if (walls->colliders[entry.collider].solid.kind != SOLID_MESH)
        return solid_nearest(walls->colliders[entry.collider].solid, entry.part, own_point);
    triangle corners = triangle_of(walls, entry);
    vec3 offset = vec3_sub(own_point, triangle_nearest(corners, own_point));
    double distance = vec3_length(offset);
    if (distance == 0)
        offset = vec3_cross(vec3_sub(corners.b, corners.a), vec3_sub(corners.c, corners.a));
    return surface_point_of(vec3_scale(offset, 1 / vec3_length(offset)), distance);
}

// `lever` gets the point's offset from the body's position.
PORTABLE touch meet_wall(const spheres *all, const walls *walls, law_kind law, wall_entry entry, sphere_state own,
                         vec3 position, vec3 *lever) {
    GLOBAL const collider *collider = &walls->colliders[entry.collider];
    vec3 centre = image_for(all->settings, collider, position);
    vec3 normal =
        quaternion_turn(collider->pose.orientation, nearest_on(walls, entry, in_own_axes(collider, centre)).normal);
    touch touch;
    touch.normal = real3_narrow(normal);
    touch.distance = (real)entry.distance;
    touch.overlap = (real)(own.place.radius - entry.distance);
    touch.own_arm = arm_of(law, own.place.radius, touch.overlap), touch.other_arm = 0;
    touch.effective_radius = own.place.radius;
    if (collider->curvature > 0)
        touch.effective_radius /= 1 + own.place.radius * (real)collider->curvature;
    touch.inverse_mass = own.velocity.w + (real)collider->inverse_mass;
    touch.own_spin = spin_of(own.spin), touch.other_spin = real3_narrow(collider->spin);
    *lever = vec3_add_scaled(vec3_sub(centre, collider->pivot), normal, -touch.own_arm);
    vec3 belt = vec3_add_scaled(collider->surface_velocity, normal, -vec3_dot(collider->surface_velocity, normal));
    vec3 velocity = vec3_add(vec3_add(collider->velocity, belt), vec3_cross(collider->spin, *lever));
    touch.velocity = real3_narrow(vec3_sub(real3_widen(real4_xyz(own.velocity)), velocity));
    return touch;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
// The threads of a warp that push on one body add up first, as atomics on so few words would queue.
PORTABLE void add_to_load(GLOBAL u64 *sum, u32 body, const u64 *words) {
    enum { PIECE_BITS = 22 };
    u32 peers = __match_any_sync(__activemask(), body);
    bool leads = threadIdx.x % 32 == (u32)__ffs(peers) - 1;
    UNROLL
    for (u32 i = 0; i < LOAD_WORDS; i++) {
        u64 total = 0;
        UNROLL
        for (u32 shift = 0; shift < 64; shift += PIECE_BITS)
            total += (u64)__reduce_add_sync(peers, (u32)(words[i] >> shift) & ((1U << PIECE_BITS) - 1)) << shift;
        if (leads)
            atomic_add_u64(sum + i, total);
    }
}
#else
PORTABLE void add_to_load(GLOBAL u64 *sum, u32 body, const u64 *words) {
    (void)body;
    for (u32 i = 0; i < LOAD_WORDS; i++)
        atomic_add_u64(sum + i, words[i]);
}
#endif

// `item` only spreads the atomics over the copies.
PORTABLE void push_body(GLOBAL const grain_settings *settings, GLOBAL u64 *body_loads, u32 body, u32 item, vec3 lever,
                        contact_push push) {
    vec3 force = vec3_scale(real3_widen(push.force), -settings->per_force);
    vec3 torque = vec3_add(vec3_cross(lever, real3_widen(push.force)), real3_widen(push.couple));
    torque = vec3_scale(torque, -settings->per_torque);
    const u64 words[LOAD_WORDS] = {to_fixed_point(force.x),  to_fixed_point(force.y),  to_fixed_point(force.z),
                                   to_fixed_point(torque.x), to_fixed_point(torque.y), to_fixed_point(torque.z)};
    add_to_load(body_loads + load_place(body, item / 32 % LOAD_COPIES, 0), body, words);
}
