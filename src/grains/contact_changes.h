// For the SIMD step: contacts that begin or end, and so move a sphere's packed history.
#pragma once

#include "grains/contact_queue.h"

// One slot in the lists of as many spheres as there are lanes.
typedef struct list_row {
    u32 cell, member;           // of the first lane, within the span
    uint16_t touching, touched; // a bit for each: now, and a step ago
} list_row;

// Gives a bit for each contact that JKR's law keeps.
PORTABLE u32 still_holding(const spheres *all, const span_work *work, list_row row) {
    u32 own[LANES], other[LANES], parted = row.touched & ~row.touching;
    for (u32 lane = 0; lane < LANES; lane++) {
        u32 taken = parted >> lane & 1 ? lane : (u32)__builtin_ctz(parted);
        own[lane] = work->first + row.member + taken, other[lane] = work->list[row.cell + taken];
    }
    pair_lanes pair;
    gather_constants(all, own, other, &pair);
    touch touch = gather_touch(all, (law_kind){MODEL_HERTZ, false, true, false}, own, other);
    return parted & lane_mask_bits(holds_on(&pair.nums, touch.overlap, touch.effective_radius,
                                            lanes_less(lanes_all(0), lanes_all(1))));
}

PORTABLE void copy_springs(real *to, const real *from, u32 words) {
    memmove(to, from, SLIDING_WORDS * sizeof(real));
    if (words == ROLLING_WORDS)
        memmove(to + SLIDING_WORDS, from + SLIDING_WORDS, (ROLLING_WORDS - SLIDING_WORDS) * sizeof(real));
}

// Closes up the history of one sphere, and then opens it from the end for new contacts.
PORTABLE void repack(span_work *work, const list_row *rows, u32 count, u32 lane, u32 words) {
    static const real unstretched[ROLLING_WORDS];
    real *history = work->history + (size_t)(rows->cell + lane) * words;
    size_t stride = (size_t)BUNDLE * words, before = 0, kept = 0, after = 0;
    for (const list_row *row = rows; row < rows + count; row++) {
        u32 touching = row->touching >> lane & 1, touched = row->touched >> lane & 1;
        if (kept != before && touching & touched)
            copy_springs(history + kept * stride, history + before * stride, words);
        work->list[row->cell + lane] ^= (touching ^ touched) * ENTRY_TOUCHING;
        before += touched, kept += touching & touched, after += touching;
    }
    for (const list_row *row = rows + count; kept < after;) {
        if (!((--row)->touching >> lane & 1))
            continue;
        const real *springs = row->touched >> lane & 1 ? history + --kept * stride : unstretched;
        copy_springs(history + --after * stride, springs, words);
    }
}

// The rows are the whole lists of some spheres, and `changed` has a bit for each whose contacts are not as they were.
STAGE void settle_changes(const spheres *all, span_work *work, list_row *rows, u32 count, u32 changed) {
    if (all->settings->margin.wide > 0) {
        changed = 0;
        for (list_row *row = rows; row < rows + count; row++) {
            if (row->touched & ~row->touching)
                row->touching |= still_holding(all, work, *row);
            changed |= row->touching ^ row->touched;
        }
    }
    for (; changed; changed &= changed - 1)
        repack(work, rows, count, (u32)__builtin_ctz(changed), all->settings->history_words);
}
