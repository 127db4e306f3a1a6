// The step for AVX2 and AVX-512. Most listed pairs do not touch, so a span's lists are first scanned, a sphere to a
// lane, and the contacts queued. Each stage is a short loop of its own, so that the processor overlaps its turns.
#pragma once

#include "device/prefetch.h"
#include "grains/contact_changes.h"
#include "grains/quick_advance.h"

enum { ROWS_AT_A_TIME = 256, USUAL_CONTACTS = 3 };
enum { PLACES_AHEAD = 1024 }; // neighbours further on are met before their own turn

STAGE void queue_rows(const spheres *all, bool is_plain, span_work *work, const list_row *rows, u32 count) {
    u32 queued = work->count, first = work->first;
    for (u32 row = 0; row < count; row++) {
        u32 touching = rows[row].touching;
        word_lanes chosen = word_lanes_chosen(touching);
        word_lanes cells = chosen + (i32)rows[row].cell, own = chosen + (i32)(first + rows[row].member);
        memcpy(work->cell + queued, &cells, sizeof cells);
        memcpy(work->own + queued, &own, sizeof own);
        queued += (u32)__builtin_popcount(touching);
        if (queued >= QUEUE_LENGTH) {
            work->count = queued, queued = 0;
            empty_queue(all, is_plain, work);
        }
    }
    work->count = queued;
}

// What later stages need, asked for a few lines at a time while the scan goes on.
PORTABLE void prefetch_state(const spheres *all, u32 sphere, const real *history, u32 words) {
    fetch_early(all->places + all->now + sphere + PLACES_AHEAD, LANES * sizeof(place));
    fetch_early(all->velocities + all->now + sphere + SPAN, LANES * sizeof(real4));
    fetch_early(all->spins + all->now + sphere + SPAN, LANES * sizeof(tagged_spin));
    fetch_early(all->anchors + sphere + SPAN, LANES * sizeof(anchor));
    fetch_early(all->exact + sphere, LANES * sizeof(exact_state));
    for (size_t slot = 0; slot < USUAL_CONTACTS; slot++) {
        if (words == ROLLING_WORDS)
            fetch_early(history + slot * BUNDLE * ROLLING_WORDS, sizeof(real) * LANES * ROLLING_WORDS);
        else if (words)
            fetch_early(history + slot * BUNDLE * SLIDING_WORDS, sizeof(real) * LANES * SLIDING_WORDS);
    }
}

// Starts the loads of as many spheres as there are lanes, and gives the lengths of their lists.
PORTABLE word_lanes open_lists(const spheres *all, span_work *work, u32 member, u32 members) {
    word_lanes listed =
        words_in(lanes4_load(all->anchors + work->first + member).w) & word_lanes_before(members - member);
    UNROLL
    for (u32 lane = 0; lane < LANES; lane++)
        work->forces[member + lane] = work->torques[member + lane] = (quad){0};
    for (u32 near = word_lanes_signs(listed); near; near &= near - 1) {
        u32 i = member + (u32)__builtin_ctz(near);
        work->forces[i] = quad_at(&all->pushes[2 * (u64)(work->first + i)]);
        work->torques[i] = quad_at(&all->pushes[2 * (u64)(work->first + i) + 1]);
    }
    return listed & (i32)~NEAR_WALL;
}

STAGE void scan_lists(const spheres *all, bool is_plain, span_work *work, u32 members) {
    const place *places = all->places + all->now;
    const lane_metric metric = lane_metric_of(all->settings);
    u32 *list = work->list, width = all->settings->list_width, words = all->settings->history_words;
    list_row rows[ROWS_AT_A_TIME + WIDEST_LIST], *row = rows;
    for (u32 member = 0; member < members; member += LANES) {
        u32 sphere = work->first + member, cell = (u32)list_place(width, member, 0), changed = 0;
        word_lanes length = open_lists(all, work, member, members), cells = word_lanes_in_turn() + (i32)cell;
        memcpy(work->next_cells + member, &cells, sizeof cells);
        lanes4 own = lanes4_load(places + sphere);
        prefetch_state(all, sphere, work->history + (size_t)cell * words, words);
        list_row *first_row = row;
        for (u32 listed; (listed = word_lanes_signs(0 < length)); cell += BUNDLE, length -= 1) {
            word_lanes entries;
            memcpy(&entries, list + cell, sizeof entries);
            __builtin_prefetch(list + cell + (size_t)width * 2 * BUNDLE);
            lanes4 other = lanes4_gather(places, list + cell);
            lanes3 offset = separation_in_lanes(&metric, other.xyz, own.xyz);
            lanes reach = lanes_larger(own.w + other.w, lanes_all(0));
            u32 touching = listed & lanes_below(lanes3_dot(offset, offset), reach * reach);
            u32 touched = listed & word_lanes_signs(entries);
            *row++ = (list_row){cell, member, (uint16_t)touching, (uint16_t)touched};
            changed |= touching ^ touched;
        }
        if (changed && words)
            settle_changes(all, work, first_row, (u32)(row - first_row), changed);
        if (row - rows >= ROWS_AT_A_TIME || member + LANES >= members)
            queue_rows(all, is_plain, work, rows, (u32)(row - rows)), row = rows;
    }
}

TWIN(grains_step_simd, SPHERE_PARAMETERS, TURN_PARAMETERS, VALUE(u32, count), VALUE(u32, is_plain)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    if (must_wait(&all, halt, item) || !has_turn(late_spans, turn, item))
        return;
    span_work work;
    work.first = item * SPAN, work.count = 0;
    work.list = lists + list_place(settings->list_width, work.first, 0);
    work.history = history + history_place(settings->list_width, settings->history_words, work.first, 0);
    u32 members = MIN(count - work.first, (u32)SPAN);
    scan_lists(&all, is_plain, &work, members);
    empty_queue(&all, is_plain, &work);
    advance_span(&all, halt, work.first, members, work.forces, work.torques);
}
