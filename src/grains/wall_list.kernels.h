// Building the lists of faces and triangles.
#pragma once

#include "grains/ledger.h"
#include "grains/slabs.h"
#include "grains/wall_list.h"

// Where a sphere may be seen from a collider before the lists are next built: a second image on each axis where it is
// at the edge of the window.
typedef struct views {
    vec3 first, jump;
    u32 axes; // a bit for each that has a second
} views;

// How much nearer to each other it and a sphere may come before the lists are next built.
PORTABLE double skin_of(GLOBAL const grain_settings *settings, GLOBAL const collider *collider) {
    return (1 + collider_leeways(collider)) * settings->leeway.wide;
}

PORTABLE views views_of(GLOBAL const grain_settings *settings, GLOBAL const collider *collider, vec3 position) {
    vec3 window = window_of(settings, collider), first = vec3_sub(position, shift_into(settings, window, position));
    vec3 offset = vec3_sub(first, window);
    double skin = skin_of(settings, collider);
    vec3 outward =
        vec3_add(first, vec3_of(copysign(skin, offset.x), copysign(skin, offset.y), copysign(skin, offset.z)));
    vec3 jump = shift_into(settings, window, outward);
    views found = {first, jump, (u32)(jump.x != 0) | (u32)(jump.y != 0) << 1 | (u32)(jump.z != 0) << 2};
    return found;
}

PORTABLE vec3 view_at(views views, u32 axes) {
    return vec3_sub(views.first,
                    vec3_of(axes & 1 ? views.jump.x : 0, axes & 2 ? views.jump.y : 0, axes & 4 ? views.jump.z : 0));
}

typedef struct wall_search {
    GLOBAL const collider *collider;
    views views;
    vec3 own_point; // the first view, in the collider's axes
    double reach;
} wall_search;

#define FOR_EACH_VIEW(search, axes) for (u32 axes = 0; (axes) <= (search)->views.axes; (axes)++)

PORTABLE vec3 local_view(const wall_search *search, u32 axes) {
    return axes ? in_own_axes(search->collider, view_at(search->views, axes)) : search->own_point;
}

PORTABLE bool reaches_node(const wall_search *search, GLOBAL const tree_node *node) {
    FOR_EACH_VIEW(search, axes) {
        if (box_gap_squared(node->low, node->high, local_view(search, axes)) < search->reach * search->reach)
            return true;
    }
    return false;
}

PORTABLE bool reaches_part(const walls *walls, const wall_search *search, u32 part) {
    GLOBAL const collider *collider = search->collider;
    FOR_EACH_VIEW(search, axes) {
        vec3 own_point = local_view(search, axes);
        double distance =
            collider->solid.kind == SOLID_MESH
                ? vec3_length(vec3_sub(own_point,
                                       triangle_nearest(walls->triangles[collider->first_triangle + part], own_point)))
                : solid_nearest(collider->solid, part, own_point).distance;
        if (distance < search->reach)
            return true;
    }
    return collider->is_near_all;
}

// Counts the features within reach and, given `entries`, lists them. A fixed sphere meets no wall.
PORTABLE u32 search_walls(GLOBAL const grain_settings *settings, const walls *walls, GLOBAL const tree_node *nodes,
                          GLOBAL const u32 *slabs, word_range words, u32 world, bool is_fixed, vec3 position,
                          double radius, GLOBAL wall_entry *entries) {
    u32 count = 0;
    slab_rows rows = slabs_at(settings, position);
    for (u32 number = words.first * COLLIDERS_PER_WORD;
         (number = next_in_slabs(slabs, rows, number, words.end)) < words.end * COLLIDERS_PER_WORD; number++) {
        GLOBAL const collider *collider = &walls->colliders[number];
        if (collider->world != world || (is_fixed && !collider_is_dynamic(collider)))
            continue;
        double reach = radius + 1.001 * skin_of(settings, collider);
        views views = views_of(settings, collider, position);
        vec3 from_centre = vec3_sub(views.first, collider->centre);
        if (!views.axes && (!collider->solid.is_inside || collider->solid.kind == SOLID_MESH) &&
            box_gap_squared(vec3_scale(collider->reach, -1), collider->reach, from_centre) >= reach * reach)
            continue;
        wall_search search = {collider, views, in_own_axes(collider, views.first), reach};
        bool is_mesh = collider->solid.kind == SOLID_MESH;
        if (!views.axes && is_deep_within(collider, search.own_point, reach))
            continue;
        // Any other shape is like a tree of one leaf.
        for (u32 at = 0; at < (is_mesh ? collider->node_count : 1);) {
            GLOBAL const tree_node *node = nodes + collider->first_node + at;
            if (is_mesh && !reaches_node(&search, node)) {
                at = node->skip;
                continue;
            }
            u32 first = is_mesh ? node->first : 0,
                end = first + (is_mesh ? node->count : solid_face_count(collider->solid));
            for (u32 part = first; part < end; part++) {
                if (!reaches_part(walls, &search, part))
                    continue;
                wall_entry entry = {number, part, false, false, 0};
                if (entries)
                    entries[count] = entry;
                count++;
            }
            at++;
        }
    }
    return count;
}

// An item is a sphere. Room is handed out in whatever order they come, and no result depends on it.
COSTLY_KERNEL(grains_list_walls, 256, IN(grain_settings, settings), OUT(grain_status, status), IN(exact_state, exact),
              IN(place, places), IN(real4, velocities), IN(identity, identities), OUT(anchor, anchors), WALL_PARAMETERS,
              LEDGER_PARAMETERS, IN(tree_node, nodes), IN(u32, slabs), IN(word_range, world_words),
              OUT(u32, wall_slots), VALUE(u32, first_side), VALUE(u32, near_room), VALUE(u32, entry_room)) {
    walls walls = {EACH(LISTED, WALL_PARAMETERS)};
    ledger ledger = {EACH(LISTED, LEDGER_PARAMETERS)};
    u32 seen = first_side * settings->stride + item, world = settings->is_batch ? identities[item].world : 0;
    if (places[seen].radius < 0)
        return;
    double radius = places[seen].radius + settings->margin.wide;
    near_wall near = {item, 0, 0};
    for (GLOBAL wall_entry *entries = 0;; entries = wall_entries + near.first) { // to count, and then to list
        near.count = search_walls(settings, &walls, nodes, slabs, world_words[world], world, velocities[seen].w == 0,
                                  exact[item].position, radius, entries);
        if (entries)
            break;
        if (near.count == 0)
            return;
        u32 slot = atomic_add_u32(&status->near_wall_count, 1);
        near.first = atomic_add_u32(&status->wall_entry_count, near.count);
        if (slot >= near_room || near.first > entry_room || near.count > entry_room - near.first) {
            halt_raise(halt, HALT_OVERFLOW, 0);
            return;
        }
        wall_slots[item] = slot;
        near_walls[slot] = near;
    }
    anchors[item].neighbours |= NEAR_WALL;
    u32 words = history_stride(settings->history_words);
    ledger_run run = runs[item];
    for (u32 i = near.first; i < near.first + near.count && words; i++) {
        wall_entries[i].was_touching = seek_key(&ledger, &run, key_of_entry(&walls, wall_entries[i]));
        if (wall_entries[i].was_touching)
            recall_springs(&ledger, run.first, 1, wall_history + (u64)i * words, words);
    }
}

// An item is a word of a slab.
COSTLY_KERNEL(grains_fill_slabs, 256, IN(grain_settings, settings), IN(collider, colliders), OUT(u32, slabs)) {
    u32 words = slab_words(settings->collider_count), first = item % words * COLLIDERS_PER_WORD, bits = 0;
    double radius = settings->levels[MAX(settings->level_count, 1U) - 1].radius + settings->margin.wide;
    for (u32 number = first; number < MIN(first + COLLIDERS_PER_WORD, settings->collider_count); number++)
        if (reaches_slab(settings, colliders + number, (int)(item / words / SLABS), item / words % SLABS,
                         1.01 * (radius + skin_of(settings, colliders + number))))
            bits |= 1U << (number - first);
    slabs[item] = bits;
}

KERNEL(grains_anchor_colliders, OUT(collider, colliders)) {
    colliders[item].listed_pose = colliders[item].pose;
}
