// From lists to the ledger. An item is a sphere.
#pragma once

#include "grains/ledger.h"
#include "grains/wall_list.h"

#define LISTS                                                                                                \
    IN(grain_settings, settings), IN(anchor, anchors), IN(u32, lists), WALL_PARAMETERS, IN(u32, wall_slots), \
        VALUE(u32, count)

PORTABLE near_wall near_wall_of(GLOBAL const anchor *anchors, GLOBAL const near_wall *near_walls,
                                GLOBAL const u32 *wall_slots, u32 sphere) {
    near_wall none = {sphere, 0, 0};
    return anchors[sphere].neighbours & NEAR_WALL ? near_walls[wall_slots[sphere]] : none;
}

// One more item than spheres, so that the scan ends with the total.
KERNEL(grains_count_contacts, LISTS, OUT(u32, starts)) {
    u32 touching = 0;
    if (item < count) {
        GLOBAL const u32 *list = lists + list_place(settings->list_width, item, 0);
        u32 length = anchors[item].neighbours & ~NEAR_WALL;
        UNROLL_BY_4
        for (u32 slot = 0; slot < length; slot++)
            touching += list[slot * BUNDLE] / ENTRY_TOUCHING;
        near_wall near = near_wall_of(anchors, near_walls, wall_slots, item);
        for (u32 i = 0; i < near.count; i++)
            touching += wall_entries[near.first + i].was_touching;
    }
    starts[item] = touching;
}

PORTABLE void enter(const ledger *ledger, u32 entry, GLOBAL const real *history, u32 lane, u32 lanes) {
    for (u32 word = lane; word < ledger->ledger_words; word += lanes)
        ledger->ledger_springs[(u64)entry * ledger->ledger_words + word] = history[word];
}

// A sphere has 2^`lane_bits` items, which share its contacts' words, so that a GPU copies each contact in one access.
COSTLY_KERNEL(grains_write_ledger, 1024, LISTS, LEDGER_PARAMETERS, IN(u32, starts), IN(identity, identities),
              IN(real, history), OUT(grain_status, status), VALUE(u32, room), VALUE(u32, lane_bits)) {
    if (starts[count] > room) {
        status->ledger_length = starts[count];
        halt_raise(halt, HALT_OVERFLOW, 0);
        return;
    }
    walls walls = {EACH(LISTED, WALL_PARAMETERS)};
    ledger ledger = {EACH(LISTED, LEDGER_PARAMETERS)};
    u32 sphere = item >> lane_bits, lanes = 1U << lane_bits, lane = item & (lanes - 1);
    u32 entry = starts[sphere], width = settings->list_width, length = anchors[sphere].neighbours & ~NEAR_WALL;
    ledger_run run = {entry, starts[sphere + 1] - entry};
    if (lane == 0)
        runs[sphere] = run;
    for (u32 slot = 0; slot < length; slot++) {
        u32 listed = lists[list_place(width, sphere, slot)];
        u32 kept_at = is_history_packed(settings) ? entry - run.first : slot;
        if (!(listed & ENTRY_TOUCHING))
            continue;
        if (lane == 0)
            ledger_keys[entry] = identities[listed & ENTRY_SPHERE].key;
        enter(&ledger, entry++, history + history_place(width, ledger_words, sphere, kept_at), lane, lanes);
    }
    near_wall near = near_wall_of(anchors, near_walls, wall_slots, sphere);
    for (u32 i = near.first; i < near.first + near.count; i++) {
        if (!wall_entries[i].was_touching)
            continue;
        if (lane == 0)
            ledger_keys[entry] = key_of_entry(&walls, wall_entries[i]);
        enter(&ledger, entry++, wall_history + (u64)i * history_stride(ledger_words), lane, lanes);
    }
}
