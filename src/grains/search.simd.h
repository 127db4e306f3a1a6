// The search for AVX2 and AVX-512. Wrong branches would be most of its cost, so each stage runs through all that the
// one before found, with no branch on what it finds.
#pragma once

#include "grains/place_lanes.h"
#include "grains/search.h"

enum { MOST_PIECES = 32, SHORT_LIST = 32 };

// A piece is as many filed places as there are lanes, or fewer.
typedef struct lane_search {
    search search;
    u32 piece_count;
    u32 firsts[MOST_PIECES], ends[MOST_PIECES];
} lane_search;

STAGE void try_pieces(const spheres *all, lane_search *own) {
    const lane_metric metric = lane_metric_of(all->settings);
    const place *places = all->places + all->next;
    static const u32 all_alike[LANES];
    lanes3 centre = lanes4_gather(&own->search.place, all_alike).xyz;
    u32 found[MOST_PIECES * LANES], count = 0;
    for (u32 piece = 0; piece < own->piece_count; piece++) {
        u32 first = own->firsts[piece];
        lanes4 others = lanes4_load(places + first);
        lanes reach = others.w + own->search.reach;
        lanes square = lanes3_square_plus(separation_in_lanes(&metric, others.xyz, centre), lanes_all(0));
        u32 near = lanes_below(square, reach * reach) & word_lanes_signs(word_lanes_before(own->ends[piece] - first));
        word_lanes chosen = word_lanes_chosen(near) + (i32)first;
        memcpy(found + count, &chosen, sizeof chosen);
        count += (u32)__builtin_popcount(near);
    }
    own->piece_count = 0;
    search search = own->search;
    for (u32 i = 0; i < count; i++)
        add_candidate(all, &search, found[i]);
    own->search.count = search.count;
}

PORTABLE void search_filed(const spheres *all, search *search, u32 first, u32 end) {
    if (search->image.is_on) {
        search_one_by_one(all, search, first, end);
        return;
    }
    lane_search *own = (lane_search *)search;
    __builtin_prefetch(&all->places[all->next + first]);
    __builtin_prefetch(&search->filed[first]);
    do {
        if (own->piece_count + 2 > MOST_PIECES)
            try_pieces(all, own);
        u32 count = own->piece_count;
        for (u32 half = 0; half < 2; half++, first += LANES) {
            own->firsts[count] = first, own->ends[count] = end;
            count += first < end;
        }
        own->piece_count = count;
    } while (first < end);
}

PORTABLE u32 count_below(const i32 keys[SHORT_LIST], i32 key) {
    u32 below = 0;
    UNROLL
    for (u32 at = 0; at < SHORT_LIST; at += LANES) {
        word_lanes some;
        memcpy(&some, keys + at, sizeof some);
        below |= word_lanes_signs(some < key) << at;
    }
    return (u32)__builtin_popcount(below);
}

// As finish_list, but an entry's slot is the count of keys below its own. Does nothing, and says so, if one repeats.
PORTABLE bool finish_short_list(const spheres *all, halt_line halt, const ledger *ledger, const search *search,
                                u32 level) {
    identity own = all->identities[search->sphere];
    bool is_fixed = all->velocities[all->now + search->sphere].w == 0;
    i32 keys[SHORT_LIST];
    u32 entries[SHORT_LIST], length = 0;
    for (u32 i = 0; i < SHORT_LIST; i++)
        keys[i] = INT32_MAX;
    for (u32 i = 0; i < search->count; i++) {
        u64 keyed = confirm(all, halt, search, own, level, is_fixed, search->list[i * BUNDLE]);
        if (keyed)
            keys[length] = (i32)((keyed >> 32) - 1), entries[length++] = (u32)keyed;
    }
    u64 taken = 0;
    u32 slots[SHORT_LIST];
    for (u32 i = 0; i < length; i++)
        slots[i] = count_below(keys, keys[i]), taken |= (u64)1 << slots[i];
    if ((u32)__builtin_popcountll(taken) < length)
        return false;
    for (u32 i = 0; i < length; i++)
        search->list[slots[i] * BUNDLE] = entries[i];
    drop_anchor(all, search, length);

    u32 words = all->settings->history_words, width = all->settings->list_width;
    ledger_run run = words ? ledger->runs[search->sphere] : (ledger_run){0};
    for (u32 kept = run.first, recalled = 0; kept < run.first + run.count; kept++) {
        u32 key = ledger->ledger_keys[kept], slot = count_below(keys, (i32)key), *entry = search->list + slot * BUNDLE;
        if (slot == length || all->identities[*entry & ENTRY_SPHERE].key != key)
            continue;
        *entry |= ENTRY_TOUCHING;
        u32 kept_at = is_history_packed(all->settings) ? recalled++ : slot;
        recall_springs(ledger, kept, 1, all->history + history_place(width, words, search->sphere, kept_at), words);
    }
    return true;
}

TWIN(grains_list_neighbours_simd, SEARCH_PARAMETERS) {
    spheres all = SPHERES_IN_PASS(0);
    ledger ledger = {EACH(LISTED, LEDGER_PARAMETERS)};
    u32 tag = spins[all.now + item].tag, width = settings->list_width;
    lane_search own;
    own.search = start_search(&all, bucket_starts, filed, item), own.piece_count = 0;
    for (u32 slot = 0; slot < width; slot++) // the step reads past a list's end, and should find something near at hand
        own.search.list[slot * BUNDLE] = item;
    search_levels(&all, &own.search, tag);
    try_pieces(&all, &own);
    if (asks_both_sides || own.search.count > MIN(width, (u32)SHORT_LIST) ||
        !finish_short_list(&all, halt, &ledger, &own.search, level_in(tag)))
        finish_list(&all, halt, &ledger, &own.search, level_in(tag), asks_both_sides);
}
