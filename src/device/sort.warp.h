// The radix sort with a warp to a chunk, whose lanes take 32 places at a time.
#pragma once

#include "device/sort_twins.h"
#include "device/warp.h"

enum { WARP_DIGITS = 1 << WIDE_DIGIT_BITS };

typedef struct sort_room {
    u32 places[WARP_DIGITS];  // or tallies
    u32 holders[WARP_DIGITS]; // the lanes that have each digit in this round
} sort_room;

#define FOR_DIGITS_OF_LANE(digit) for (u32 digit = lane_number(); digit < WARP_DIGITS; digit += WARP)

WARP_KERNEL(sort_count_by_warp, 1, sort_room, SORT_COUNT_PARAMETERS) {
    u32 own = item / WARP, chunks = DIVIDE_UP(count, chunk), end = MIN(count, (own + 1) * chunk);
    FOR_DIGITS_OF_LANE (digit)
        room->places[digit] = 0;
    await_warp();
    UNROLL_BY_4
    for (u32 i = own * chunk + lane_number(); i < end; i += WARP)
        add_in_room(room->places + (keys[i] >> shift) % WARP_DIGITS, 1);
    await_warp();
    FOR_DIGITS_OF_LANE (digit)
        tallies[digit * chunks + own] = room->places[digit];
}

WARP_KERNEL(sort_place_by_warp, 1, sort_room, SORT_PLACE_PARAMETERS) {
    u32 own = item / WARP, chunks = DIVIDE_UP(count, chunk), end = MIN(count, (own + 1) * chunk);
    FOR_DIGITS_OF_LANE (digit)
        room->places[digit] = starts[digit * chunks + own], room->holders[digit] = 0;
    u32 ahead = MIN(own * chunk + lane_number(), end - 1), next_value = values[ahead];
    u64 next_key = keys[ahead];
    for (u32 first = own * chunk; first < end; first += WARP) {
        u64 key = next_key;
        u32 value = next_value, digit = (key >> shift) % WARP_DIGITS;
        bool has_key = first + lane_number() < end;
        ahead = MIN(ahead + WARP, end - 1), next_key = keys[ahead], next_value = values[ahead];
        await_warp();
        add_in_room(room->holders + digit, (u32)has_key << lane_number());
        await_warp();
        u32 holders = room->holders[digit], place = room->places[digit] + rank_in(holders);
        await_warp();
        if (has_key)
            placed_keys[place] = key, placed_values[place] = value;
        if (has_key && rank_in(holders) == 0)
            room->places[digit] = place + count_bits(holders), room->holders[digit] = 0;
    }
}
