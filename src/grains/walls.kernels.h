// Contacts between spheres and colliders, worked out before the step's main kernel. An item is a sphere near a wall.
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

// A mesh is touched where its distance has a local minimum. So a triangle does not count if its nearest point, on an
// edge or a corner, also lies on one that comes nearer still; a flat mesh then acts as a plane.
PORTABLE bool is_shadowed(const walls *walls, near_wall near, u32 own, vec3 own_point, double radius) {
    GLOBAL const wall_entry *entries = walls->wall_entries + near.first;
    vec3 point = triangle_nearest(triangle_of(walls, entries[own]), own_point);
    for (u32 i = 0; i < near.count; i++) {
        bool is_nearer =
            entries[i].distance < entries[own].distance || (entries[i].distance == entries[own].distance && i < own);
        if (entries[i].collider == entries[own].collider && is_nearer &&
            vec3_length(vec3_sub(triangle_nearest(triangle_of(walls, entries[i]), point), point)) < 1e-6 * radius)
            return true;
    }
    return false;
}

// Whose springs an entry has: its own, or on a mesh those of a contact that has just ended on another triangle.
// Gives the count of entries if there are none.
PORTABLE u32 forebear_of(const walls *walls, near_wall near, u32 own) {
    GLOBAL const wall_entry *entries = walls->wall_entries + near.first;
    if (entries[own].was_touching)
        return own;
    u32 nearest = near.count;
    for (u32 i = 0; i < near.count && walls->colliders[entries[own].collider].solid.kind == SOLID_MESH; i++)
        if (entries[i].collider == entries[own].collider && entries[i].was_touching && !entries[i].is_touching &&
            (nearest == near.count || entries[i].distance < entries[nearest].distance))
            nearest = i;
    return nearest;
}

PORTABLE void find_touching(const spheres *all, const walls *walls, near_wall near, vec3 position, double radius) {
    GLOBAL wall_entry *entries = walls->wall_entries + near.first;
    for (u32 i = 0; i < near.count; i++) {
        GLOBAL const collider *collider = &walls->colliders[entries[i].collider];
        vec3 own_point = in_own_axes(collider, image_for(all->settings, collider, position));
        entries[i].distance = collider->is_active ? nearest_on(walls, entries[i], own_point).distance : INFINITY;
    }
    for (u32 i = 0; i < near.count; i++) {
        GLOBAL const collider *collider = &walls->colliders[entries[i].collider];
        entries[i].is_touching = entries[i].distance < radius + all->settings->margin.wide;
        if (entries[i].is_touching && collider->solid.kind == SOLID_MESH)
            entries[i].is_touching = !is_shadowed(
                walls, near, i, in_own_axes(collider, image_for(all->settings, collider, position)), radius);
    }
}

// Every wall counts as flat where it is touched. `lever` gets the point's offset from the body's position.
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
    touch.inverse_mass = own.velocity.w;
    touch.own_spin = spin_of(own.spin), touch.other_spin = real3_narrow(collider->spin);
    *lever = vec3_add_scaled(vec3_sub(centre, collider->pivot), normal, -touch.own_arm);
    vec3 belt = vec3_add_scaled(collider->surface_velocity, normal, -vec3_dot(collider->surface_velocity, normal));
    vec3 velocity = vec3_add(vec3_add(collider->velocity, belt), vec3_cross(collider->spin, *lever));
    touch.velocity = real3_narrow(vec3_sub(real3_widen(real4_xyz(own.velocity)), velocity));
    return touch;
}

COSTLY_KERNEL(grains_touch_walls, 128, SPHERE_PARAMETERS, WALL_PARAMETERS, OUT(u64, body_loads), REPORT_PARAMETERS,
              VALUE(u32, observes)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    if (must_wait(&all, halt, item) || item >= status->near_wall_count)
        return;
    walls walls = {EACH(LISTED, WALL_PARAMETERS)};
    report report = {EACH(LISTED, REPORT_PARAMETERS)};
    near_wall near = near_walls[item];
    sphere_state own = state_of(&all, near.sphere);
    if (own.spin.tag & TAG_GONE)
        return;
    vec3 position = exact[near.sphere].position;
    law_kind law = kind_in_use(settings);
    u32 words = settings->history_words;
    GLOBAL wall_entry *entries = wall_entries + near.first;
    GLOBAL real *own_history = wall_history + (u64)near.first * words;
    find_touching(&all, &walls, near, position, own.place.radius);

    load total = no_load();
    for (u32 i = 0; i < near.count; i++) {
        if (!entries[i].is_touching)
            continue;
        GLOBAL const collider *collider = &colliders[entries[i].collider];
        pair_constants pair = *constants_of(&all, own.spin.tag, collider->material);
        u32 forebear = forebear_of(&walls, near, i);
        vec3 lever;
        touch touch = meet_wall(&all, &walls, law, entries[i], own, position, &lever);
        if (settings->margin.wide > 0 &&
            !holds_on(&pair, touch.overlap, touch.effective_radius, forebear < near.count)) {
            entries[i].distance = INFINITY;
            continue;
        }
        springs springs = load_springs(own_history + (u64)forebear * words, law, forebear < near.count);
        contact_push push = push_of(law, &pair, &touch, &springs, REAL_OF(settings->elapsed));
        add_push(&total, push, touch.own_arm);
        total.torque = real3_add(total.torque, push.couple);
        GLOBAL u64 *sum = body_loads + load_place(collider->body, item / 8 % LOAD_COPIES, 0);
        vec3 torque = vec3_add(vec3_cross(lever, real3_widen(push.force)), real3_widen(push.couple));
        add_fixed_point(sum, real3_widen(push.force), -settings->per_force);
        add_fixed_point(sum + 3, torque, -settings->per_torque);
        identity body = {key_of_entry(&walls, entries[i]), collider->body, 0, 0};
        if (observes)
            report_contact(&all, &report, near.sphere, body, position, &touch, push.force, own.place.radius,
                           own.place.radius);
        else
            store_springs(own_history + (u64)i * words, law, springs);
    }
    for (u32 i = 0; i < near.count && !observes; i++)
        entries[i].was_touching = words && entries[i].is_touching && entries[i].distance < INFINITY;
    store_load(&all, near.sphere, total);
}

// Once colliders have moved for the next step. An item is one of them.
KERNEL(grains_watch_colliders, SPHERE_PARAMETERS, IN(collider, colliders)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    real displacement = (real)collider_displacement(&colliders[item]);
    if (displacement > REAL_OF(settings->leeway))
        mark_stale(&all, displacement);
}
