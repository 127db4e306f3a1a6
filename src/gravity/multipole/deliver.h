// From a sorted body's scaled sum to its result.
#pragma once

#include "device/bisect.h"
#include "gravity/multipole/tree.h"

// `sum` is a pull, or a depth in x. The far field is delivered first, and the rest is added to it.
PORTABLE void deliver(const tree_view *view, const result_view *to, u32 place, vec3 sum, bool adds) {
    if (!(view->leaves[place] & BODY_WANTED))
        return;
    u32 row = view->order[place];
    u64 index = to->is_by_row ? row : bisect_u32(to->wanted, to->wanted_count, row);
    if (to->wants_depth) {
        to->results[index] = (adds ? to->results[index] : 0) - tree_of(view)->depth_factor * sum.x;
        return;
    }
    vec3 before = adds ? vec3_load(to->results + 3 * index) : vec3_of(0, 0, 0);
    vec3_store(to->results + 3 * index, vec3_add_scaled(before, sum, tree_of(view)->pull_factor));
}
