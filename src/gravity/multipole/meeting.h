// What happens when a target meets a source. Swapping the two mirrors the verdict, so every pull has its equal and
// opposite and momentum holds to rounding.
#pragma once

#include "gravity/multipole/tree.h"

typedef enum verdict {
    VERDICT_NONE,
    VERDICT_FAR,  // by expansions
    VERDICT_NEAR, // body by body
    VERDICT_OPEN_SOURCE,
    VERDICT_OPEN_TARGET,
} verdict;

enum {
    // A leaf that is twice as wide as a near cell of more bodies than this is opened, and its bodies are *strays*.
    CROWD = 256,
    SPLINE_ORDER = 4, // how smooth the spline is within its reach
};
#define WIDEST_ANGLE ((real)0.9)

// Several kernels judge the same meeting and must agree, so a compiler gets no choice of what to fuse.
#if defined(TUMBLE_OPENCL_C) || defined(__CUDACC__)
#define agreed_fma REAL_FUNCTION(fma)
#else
#define agreed_fma(a, b, c) ((a) * (b) + (c))
#endif

// The parts of the tree that every meeting reads.
typedef struct rules {
    real allowance;
    u32 first_branch, first_body, image_shift, order;
    bool is_spline;
} rules;

PORTABLE rules rules_of(const tree_view *view) {
    GLOBAL const tree *own = tree_of(view);
    rules found = {(real)own->tuning.allowance, own->first[1], first_body_of(own), own->image_shift, own->order,
                   own->is_spline != 0};
    return found;
}

PORTABLE u32 number_in(rules rules, u32 entry) {
    return entry & ((1U << rules.image_shift) - 1);
}

PORTABLE u32 image_in(rules rules, u32 entry) {
    return entry >> rules.image_shift;
}

// A body is a cell of no size.
PORTABLE cell cell_at(const tree_view *view, rules rules, u32 number) {
    if (number < rules.first_body)
        return view->cells[number];
    u32 place = number - rules.first_body;
    split_position position = split_of(scaled_body(view, place));
    real core = view->cores[tree_of(view)->has_cores ? place : 0];
    real weakness = view->cells[view->leaves[place] & ~BODY_WANTED].traits.x;
    cell body = {real4_of(position.high, 0), real4_of(position.low, view->locals[place].w),
                 real4_of(real3_of(weakness, core, core), 1)};
    return body;
}

PORTABLE u32 parent_of(const tree_view *view, rules rules, u32 number) {
    return number < rules.first_body ? view->parents[number] : view->leaves[number - rules.first_body] & ~BODY_WANTED;
}

// The target of a walk.
typedef struct walker {
    cell cell;
    u32 number, parent;
} walker;

PORTABLE walker walker_at(const tree_view *view, rules rules, u32 number) {
    walker found = {cell_at(view, rules, number), number, parent_of(view, rules, number)};
    return found;
}

PORTABLE real3 offset_to_source(const tree_view *view, cell own, cell source, u32 image) {
    if (image == 0)
        return offset_of(centre_of(own), centre_of(source));
    vec3 offset = vec3_sub(joined(centre_of(source)), joined(centre_of(own)));
    return real3_narrow(vec3_add(offset, scaled_image(view, image)));
}

// The least and most core_squared among the pairs of their bodies.
PORTABLE real least_core_of(cell own, cell source) {
    return real_larger(own.traits.y, source.traits.y);
}

PORTABLE real most_core_of(cell own, cell source) {
    return real_larger(own.traits.z, source.traits.z);
}

// An expansion uses one core_squared for all pairs.
PORTABLE real core_of(cell own, cell source) {
    return (least_core_of(own, source) + most_core_of(own, source)) / 2;
}

// The error of an expansion goes as the pull times a power of the angle, and as the spread of softenings.
PORTABLE bool is_far_enough(rules rules, cell own, cell source, real3 offset) {
    real size = own.high.w + source.high.w, least = least_core_of(own, source), most = most_core_of(own, source);
    real square = agreed_fma(offset.z, offset.z, agreed_fma(offset.y, offset.y, offset.x * offset.x));
    real spread = most - least, smooth_square = square + least;
    u32 order = rules.order;
    if (rules.is_spline) {
        real reach = size + REAL_FUNCTION(sqrt)(most);
        bool is_within = square < reach * reach && most > 0;
        smooth_square = real_larger(square, least / 4);
        spread = is_within ? spread : 0, order = is_within ? SPLINE_ORDER : order;
    }
    if (size == 0 && spread == 0)
        return true;
    real inverse = real_rsqrt(smooth_square), angle = size * inverse, squared = angle * angle;
    real power = squared * squared * (order == 5 ? angle : order == 6 ? squared : 1);
    real weight = real_larger(source.low.w * own.traits.x, own.low.w * source.traits.x);
    real error = agreed_fma(spread * inverse, inverse, power) * (weight * inverse * inverse);
    return angle < WIDEST_ANGLE && error <= rules.allowance;
}

PORTABLE bool is_branch(rules rules, u32 number) {
    return number >= rules.first_branch && number < rules.first_body;
}

// A softened branch may even be far from itself.
PORTABLE verdict judge(rules rules, const walker *own, u32 entry, cell source, real3 offset) {
    u32 number = number_in(rules, entry);
    bool is_own_branch = is_branch(rules, own->number), is_source_branch = is_branch(rules, number);
    if (!(source.low.w > 0))
        return VERDICT_NONE;
    if (number == own->parent) // a cell that meets itself opens both sides
        return VERDICT_OPEN_SOURCE;
    if ((entry != own->number || own->cell.traits.w > CROWD) && is_far_enough(rules, own->cell, source, offset))
        return VERDICT_FAR;
    if (source.traits.w == 0) // a stump of another tree, cut off where it is far from every body here
        return own->number < rules.first_body ? VERDICT_OPEN_TARGET : VERDICT_FAR;
    if (!is_own_branch && !is_source_branch)
        return VERDICT_NEAR;
    real own_radius = own->cell.high.w, radius = source.high.w;
    bool opens_source = radius > own_radius || (radius == own_radius && number > own->number);
    if (!is_own_branch)
        opens_source = !(own_radius > 2 * radius && source.traits.w > CROWD);
    if (!is_source_branch)
        opens_source = radius > 2 * own_radius && own->cell.traits.w > CROWD;
    return opens_source ? VERDICT_OPEN_SOURCE : VERDICT_OPEN_TARGET;
}

// Whether rounding their local positions, or the spline, or a body's own slot, bars the quick sum over two leaves.
PORTABLE bool needs_care(const tree_view *view, rules rules, const walker *own, u32 entry, cell source, real3 offset,
                         bool wants_depth) {
    u32 number = number_in(rules, entry);
    if (number >= rules.first_body || (entry == own->number && wants_depth))
        return true;
    cell_box here = view->boxes[own->number], there = view->boxes[number];
    real3 ahead = real3_sub(real3_add(offset, real4_xyz(there.least)), real4_xyz(here.most));
    real3 behind = real3_sub(real4_xyz(here.least), real3_add(offset, real4_xyz(there.most)));
    real gap_squared = real3_square_plus(real3_max(real3_max(ahead, behind), real3_all(0)), 0);
    real blurred = (real)tree_of(view)->blur * (own->cell.high.w + source.high.w);
    real least = real_larger(blurred * blurred, (real)0x1p-60);
    return rules.is_spline ? gap_squared <= real_larger(least, most_core_of(own->cell, source))
                           : gap_squared + least_core_of(own->cell, source) <= least;
}
