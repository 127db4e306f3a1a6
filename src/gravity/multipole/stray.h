// The bodies of a leaf that was opened, each of which goes on alone, for the ORDER that the including file defines.
#pragma once

#include "gravity/multipole/far_sum.h"
#include "gravity/multipole/near_sum.h"

PORTABLE vec3 pull_of_leaf(const tree_view *view, const walk *walk, u32 entry, bool wants_depth) {
    family sources = places_in(view, walk->rules, number_in(walk->rules, entry));
    vec3 shift = scaled_image(view, image_in(walk->rules, entry));
    real3 sum = real3_all(0);
    for (u32 place = sources.first_child; place < sources.first_child + sources.child_count; place++) {
        real3 apart = offset_of(centre_of(walk->own.cell), split_of(vec3_add(scaled_body(view, place), shift)));
        real core = real_larger(walk->own.cell.traits.y, view->cores[tree_of(view)->has_cores ? place : 0]);
        if (view->locals[place].w > 0)
            add_weighted(&sum, apart, view->locals[place].w * pair_law(apart, core, walk->rules.is_spline, wants_depth),
                         wants_depth);
    }
    return real3_widen(sum);
}

// A pull, or a depth in x.
PORTABLE vec3 meet_stray(const tree_view *view, GLOBAL const real4 *moments, const walk *walk, const meeting *met,
                         bool wants_depth) {
    if (met->verdict == VERDICT_NEAR)
        return pull_of_leaf(view, walk, met->entry, wants_depth);
    far_sources source;
    real field[FIELD_TERMS] = {0};
    set_far_lane(&source, 0, moments, walk->rules, walk->own.cell, met);
    translate(field, 1, 0, &source, walk->rules.is_spline);
    return wants_depth ? vec3_of(field[0], 0, 0) : vec3_of(field[1], field[2], field[3]);
}
