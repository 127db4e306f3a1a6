// The far field of a cell, and what is done with it.
#pragma once

#include "gravity/multipole/deliver.h"
#include "gravity/multipole/far_twins.h"
#include "gravity/multipole/translation.h"

typedef struct far_job {
    EACH(MEMBER, FAR_OWN_PARAMETERS)
} far_job;

#define FAR_JOB \
    { EACH(LISTED, FAR_OWN_PARAMETERS) }

// A body has no moments, and no radius to scale them by, so any cell's will do.
PORTABLE void set_far_lane(far_sources *sources, u32 lane __attribute__((unused)), GLOBAL const real4 *moments,
                           rules rules, cell own, const meeting *met) {
    u32 number = number_in(rules, met->entry);
    real stored[4 * MOMENT_QUADS(ORDER)];
    load_quads(stored, moments + (u64)(number < rules.first_body ? number : 0) * MOMENT_QUADS(ORDER),
               MOMENT_QUADS(ORDER));
    num3_set_lane(&sources->offset, lane, met->offset);
    num_lane(sources->core_squared, lane) = core_of(own, met->source);
    num_lane(sources->radius, lane) = met->source.high.w;
    num_lane(sources->moments[0], lane) = met->source.low.w;
    UNROLL_TERMS
    for (u32 i = FIRST_STORED_MOMENT; i < MOMENT_TERMS; i++)
        num_lane(sources->moments[i], lane) = stored[i - FIRST_STORED_MOMENT];
}

// The cell that an item stands for, and its level, or false. Branches are taken from the root down, as the highest
// have the most to do.
PORTABLE bool find_far_target(const tree_view *view, const far_job *job, u32 item, u32 *number, i32 *level) {
    GLOBAL const tree *whole = tree_of(view);
    u32 room = job->is_of_leaves ? whole->first[1] : first_body_of(whole) - whole->first[1];
    if (item >= room)
        return false;
    *number = job->is_of_leaves ? item : first_body_of(whole) - 1 - item;
    *level = level_of(whole, *number);
    return *number < whole->ends[*level] && job->marks[*number] & MARK_WANTED;
}

// Adds a leaf to the list of those with strays, whose order does not matter.
PORTABLE void note_strays(const tree_view *view, const far_job *job, u32 leaf) {
    if (!(job->marks[leaf] & MARK_STRAYS))
        job->marks[first_body_of(tree_of(view)) + 1 + atomic_add_u32(job->marks + first_body_of(tree_of(view)), 1)] =
            leaf;
    job->marks[leaf] |= MARK_STRAYS;
}

PORTABLE u64 field_place(rules rules, u32 branch) {
    return (u64)(branch - rules.first_branch) * FIELD_QUADS(ORDER);
}

// A cell that is far from itself gives each of its bodies a depth of its own making: this much for a unit of mass.
PORTABLE real own_depth_in(const tree_view *view, rules rules, u32 leaf) {
    real depth = 0;
    for (u32 line = leaf; line != 0xffffffffU; line = view->parents[line]) {
        walker above = {view->cells[line], line, view->parents[line]};
        if (judge(rules, &above, line, above.cell, real3_all(0)) == VERDICT_FAR)
            depth = pair_law(real3_all(0), core_of(above.cell, above.cell), rules.is_spline, true);
    }
    return depth;
}

// Gives the whole far field to every `stride`-th body of a leaf, from the one at `start`.
PORTABLE void deliver_far(const tree_view *view, const far_job *job, const result_view *to, rules rules,
                          const walker *own, real *field, u32 start, u32 stride) {
    if (tree_of(view)->level_count > 1)
        inherit_field(field, own->cell, job->fields + field_place(rules, own->parent), view->cells[own->parent]);
    real own_depth = to->wants_depth ? own_depth_in(view, rules, own->number) : 0;
    family bodies = view->families[own->number];
    NO_UNROLL
    for (u32 i = start; i < bodies.child_count; i += stride) {
        u32 place = bodies.first_child - rules.first_body + i;
        real4 body = view->locals[place];
        real3 sum = field_at(field, real4_xyz(body), unit_of(own->cell), to->wants_depth);
        sum.x -= own_depth * body.w;
        deliver(view, to, place, real3_widen(sum), false);
    }
}

PORTABLE void sum_far(const tree_view *view, const far_job *job, const result_view *to, u32 item) {
    u32 number, filled = 0;
    i32 level;
    if (!find_far_target(view, job, item, &number, &level))
        return;
    pending stack[WALK_DEPTH];
    walk walk = start_walk(view, job->lists, number, level);
    num sums[FIELD_TERMS];
    UNROLL_TERMS
    for (u32 i = 0; i < FIELD_TERMS; i++)
        sums[i] = num_all(0);
    far_sources sources;
    meeting met = {0, walk.own.cell, real3_all(0), VERDICT_NONE, 0};
    u32 verdict_bits = VERDICT_BIT(VERDICT_FAR) | (level == 0 ? VERDICT_BIT(VERDICT_OPEN_TARGET) : 0);
    for (;;) {
        if (!walk_to(view, job->lists, &walk, stack, verdict_bits, &met)) {
            if (filled == 0)
                break;
            met.source.low.w = met.source.high.w = 0, met.offset = real3_all(0x1p20F); // spare lanes
        } else if (met.verdict == VERDICT_OPEN_TARGET) {
            note_strays(view, job, number);
            continue;
        }
        set_far_lane(&sources, filled, job->moments, walk.rules, walk.own.cell, &met);
        filled = (filled + 1) % NUM_LANES;
        if (filled == 0)
            translate(sums, ORDER, walk.own.cell.high.w, &sources, walk.rules.is_spline);
    }
    real field[FIELD_ROOM] = {0};
    UNROLL_TERMS
    for (u32 i = 0; i < FIELD_TERMS; i++)
        field[i] = num_total(sums[i]);
    if (level == 0)
        deliver_far(view, job, to, walk.rules, &walk.own, field, 0, 1);
    else
        store_quads(job->fields + field_place(walk.rules, number), field, FIELD_QUADS(ORDER));
}
