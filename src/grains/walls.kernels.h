// Contacts between spheres and colliders, worked out before the step's main kernel. An item is a sphere near a wall.
#pragma once

#include "grains/wall_touch.h"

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
    u32 words = history_stride(settings->history_words);
    GLOBAL wall_entry *entries = wall_entries + near.first;
    GLOBAL real *own_history = wall_history + (u64)near.first * words;
    find_touching(&all, &walls, near, position, own.place.radius);

    load total = no_load();
    for (u32 i = 0; i < near.count; i++) {
        if (!entries[i].is_touching)
            continue;
        GLOBAL const collider *collider = &colliders[entries[i].collider];
        pair_constants pair = constants_of(&all, near.sphere, own.spin.tag)[collider->material];
        u32 forebear = forebear_of(&walls, near, i);
        vec3 lever;
        touch touch = meet_wall(&all, &walls, law, entries[i], own, position, &lever);
        if (settings->margin.wide > 0 &&
            !holds_on(&pair, touch.overlap, touch.effective_radius, forebear < near.count)) {
            entries[i].distance = INFINITY;
            continue;
        }
        springs springs = load_springs(own_history + (u64)forebear * words, law, forebear < near.count);
        if (law.remembers_impacts)
            damp_for_impact(&pair, &touch, &springs);
        contact_push push = push_of(law, &pair, &touch, &springs, REAL_OF(settings->elapsed));
        add_push(&total, push, touch.own_arm);
        total.torque = real3_add(total.torque, push.couple);
        push_body(settings, body_loads, collider->body, item, lever, push);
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
    real displacement = (real)(collider_displacement(&colliders[item]) / collider_leeways(&colliders[item]));
    if (displacement > REAL_OF(settings->leeway))
        mark_stale(&all, displacement);
}
