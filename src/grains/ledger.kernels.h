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

PORTABLE void enter(const ledger *ledger, u32 entry, u32 key, GLOBAL const real *history) {
    ledger->ledger_keys[entry] = key;
    for (u32 word = 0; word < ledger->ledger_words; word++)
        ledger->ledger_springs[(u64)entry * ledger->ledger_words + word] = history[word];
}

COSTLY_KERNEL(grains_write_ledger, 1024, LISTS, LEDGER_PARAMETERS, IN(u32, starts), IN(identity, identities),
              IN(real, history), OUT(grain_status, status), VALUE(u32, room)) {
    if (starts[count] > room) {
        status->ledger_length = starts[count];
        halt_raise(halt, HALT_OVERFLOW, 0);
        return;
    }
    walls walls = {EACH(LISTED, WALL_PARAMETERS)};
    ledger ledger = {EACH(LISTED, LEDGER_PARAMETERS)};
    u32 entry = starts[item], width = settings->list_width, length = anchors[item].neighbours & ~NEAR_WALL;
    ledger_run run = {entry, starts[item + 1] - entry};
    runs[item] = run;
    for (u32 slot = 0; slot < length; slot++) {
        u32 listed = lists[list_place(width, item, slot)];
        u32 kept_at = is_history_packed(settings) ? entry - run.first : slot;
        if (listed & ENTRY_TOUCHING)
            enter(&ledger, entry++, identities[listed & ENTRY_SPHERE].key,
                  history + history_place(width, ledger_words, item, kept_at));
    }
    near_wall near = near_wall_of(anchors, near_walls, wall_slots, item);
    for (u32 i = near.first; i < near.first + near.count; i++)
        if (wall_entries[i].was_touching)
            enter(&ledger, entry++, key_of_entry(&walls, wall_entries[i]), wall_history + (u64)i * ledger_words);
}
