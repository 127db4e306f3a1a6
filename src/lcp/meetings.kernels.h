// Ends are sorted by (batch, body), and an end's *place* is its position in that order. Slots are by place, or for the
// padded layouts by body and rank. A meeting too large for one thread is always by place, and is folded as a tree.
#pragma once

#include "device/bisect.h"
#include "lcp/bodies.h"

enum { MEETING_FAN = 32 };

// No padded layout has a `rank_stride` of zero.
#define LAYOUT_PARAMETERS VALUE(u32, padded_start), VALUE(u32, body_stride), VALUE(u32, rank_stride)

// One item more than there are ends, which is left out, so that the last meeting is always of those.
KERNEL(meetings_key_ends, IN(u32, bodies), IN(u32, batches), VALUE(u32, end_count), VALUE(u32, body_count),
       VALUE(u32, first_batch), VALUE(u32, batch_count), VALUE(u32, body_bits), OUT(u64, keys), OUT(u32, ends)) {
    u32 batch =
        item < end_count && bodies[item] < body_count ? (batches ? batches[item / 2] : 0) - first_batch : batch_count;
    keys[item] = batch < batch_count ? (u64)batch << body_bits | bodies[item] : (u64)batch_count << body_bits;
    ends[item] = item;
}

KERNEL(meetings_mark, IN(u64, keys), OUT(u32, marks)) {
    marks[item] = keys[item] != keys[item + 1];
}

KERNEL(meetings_list, IN(u64, keys), IN(u32, numbers), VALUE(u32, body_bits), OUT(u32, starts), OUT(u32, bodies)) {
    if (item && keys[item - 1] == keys[item])
        return;
    starts[numbers[item]] = item;
    bodies[numbers[item]] = (u32)(keys[item] & (((u64)1 << body_bits) - 1));
}

// Fills in a meetings_summary, whose arrays have `room` entries. Items are ends, and at least batch_count + 1.
KERNEL(meetings_summarise, IN(u64, keys), IN(u32, numbers), IN(u32, starts), VALUE(u32, end_count),
       VALUE(u32, batch_count), VALUE(u32, body_bits), VALUE(u32, room), OUT(u32, report)) {
    if (item <= batch_count) {
        u32 place = bisect_u64(keys, end_count, (u64)item << body_bits);
        report[item] = numbers[place];
        report[room + item] = place;
    }
    if (item >= numbers[end_count])
        return;
    u32 size = starts[item + 1] - starts[item];
    atomic_raise_u32(report + 2 * room, size);
    if (size <= MEETING_FAN)
        atomic_raise_u32(report + 2 * room + 1, size);
}

KERNEL(meetings_seat, IN(u32, ends), IN(u32, numbers), IN(u32, starts), IN(u32, bodies), LAYOUT_PARAMETERS,
       OUT(u32, slot_of_end), OUT(u32, shares)) {
    u32 meeting = numbers[item], size = starts[meeting + 1] - starts[meeting], rank = item - starts[meeting];
    bool is_padded = rank_stride && size <= MEETING_FAN;
    slot_of_end[ends[item]] = is_padded ? padded_start + bodies[meeting] * body_stride + rank * rank_stride : item;
    shares[ends[item]] = size;
}

PORTABLE motion sum_of_slots(GLOBAL const motion *first, u32 count, u32 stride) {
    motion sum = *first;
    for (u32 i = 1; i < count; i++)
        sum = motion_add_scaled(sum, first[(u64)i * stride], 1);
    return sum;
}

// One level of the tree. Items are places.
KERNEL(meetings_fold, IN(u32, numbers), IN(u32, starts), VALUE(u32, first_place), VALUE(u32, stride),
       OUT(motion, slots)) {
    u32 place = first_place + item, meeting = numbers[place], start = starts[meeting], end = starts[meeting + 1];
    if (end - start > MEETING_FAN * stride && (place - start) % (MEETING_FAN * stride) == 0)
        slots[place] = sum_of_slots(slots + place, MIN(DIVIDE_UP(end - place, stride), MEETING_FAN), stride);
}

KERNEL(meetings_add, IN(u32, starts), IN(u32, bodies), VALUE(u32, first_meeting), LAYOUT_PARAMETERS, IN(motion, slots),
       OUT(motion, totals)) {
    u32 meeting = first_meeting + item, body = bodies[meeting];
    u32 first = starts[meeting], count = starts[meeting + 1] - first, stride = 1;
    if (rank_stride && count <= MEETING_FAN)
        first = padded_start + body * body_stride, stride = rank_stride;
    while (count > MEETING_FAN)
        count = DIVIDE_UP(count, MEETING_FAN), stride *= MEETING_FAN;
    totals[body] = motion_add_scaled(totals[body], sum_of_slots(slots + first, count, stride), 1);
}
