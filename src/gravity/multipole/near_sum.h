// The near field of a leaf, written once for reals and for lanes.
#pragma once

#include "gravity/multipole/deliver.h"
#include "gravity/multipole/twins.h"
#include "gravity/num_law.h"

// An item holds `bundles` of targets, and takes each bundle through a source leaf in turn.
enum {
    BUNDLE_NUMS = NUM_LANES > 1 ? 1 : 4,
    BUNDLE_SIZE = BUNDLE_NUMS * NUM_LANES,
#if defined(TUMBLE_OPENCL_C) || defined(__CUDACC__)
    NEAR_BUNDLES = 1,
#else
    NEAR_BUNDLES = LEAF_SIZE / BUNDLE_SIZE,
#endif
    NEAR_HELD = NEAR_BUNDLES * BUNDLE_SIZE,
    NEAR_QUEUE = 48, // sources are gathered first, so that a GPU's threads then sum in step
};

typedef struct bundle {
    num3 locals[BUNDLE_NUMS];
    num cores[BUNDLE_NUMS];
    // Sums move up from a source leaf to a queue of them, and from there to double. A depth is summed in x.
    num3 sums[BUNDLE_NUMS], subtotals[BUNDLE_NUMS];
    vec3 totals[BUNDLE_SIZE];
} bundle;

// A source leaf, or body, that waits to be summed.
typedef struct near_source {
    real4 offset; // w: the core_squared of every pair, or one of these
    u32 entry;
} near_source;
#define CORES_VARY ((real)-1)
#define NEEDS_CARE ((real)-2)

PORTABLE near_source near_source_of(const tree_view *view, rules rules, const walker *own, const meeting *met,
                                    bool wants_depth) {
    real least = least_core_of(own->cell, met->source);
    real core = rules.is_spline ? 0 : least == most_core_of(own->cell, met->source) ? least : CORES_VARY;
    bool is_careful = needs_care(view, rules, own, met->entry, met->source, met->offset, wants_depth);
    near_source found = {real4_of(met->offset, is_careful ? NEEDS_CARE : core), met->entry};
    return found;
}

// The sorted places of a leaf's bodies, or of a body.
PORTABLE family places_in(const tree_view *view, rules rules, u32 number) {
    family found = {number, 1};
    if (number < rules.first_body)
        found = view->families[number];
    found.first_child -= rules.first_body;
    return found;
}

PORTABLE void add_weighted(num3 *sum, num3 offset, num weight, bool wants_depth) {
    if (wants_depth)
        sum->x += weight;
    else
        *sum = num3_add_scaled(*sum, offset, weight);
}

PORTABLE void add_quickly(const tree_view *view, bundle *own, family sources, real4 offset, bool cores_vary,
                          bool wants_depth) {
    num3 seen[BUNDLE_NUMS];
    UNROLL
    for (u32 i = 0; i < BUNDLE_NUMS; i++)
        seen[i] = num3_sub(own->locals[i], num3_all(real4_xyz(offset)));
    UNROLL_BY_4
    for (u32 place = sources.first_child; place < sources.first_child + sources.child_count; place++) {
        real4 source = view->locals[place];
        UNROLL
        for (u32 i = 0; i < BUNDLE_NUMS; i++) {
            num3 apart = num3_sub(num3_all(real4_xyz(source)), seen[i]);
            num core = cores_vary ? num_larger(own->cores[i], num_all(view->cores[place])) : num_all(offset.w);
            num law = num_quick_plummer_law(num3_square_plus(apart, core), wants_depth);
            add_weighted(&own->sums[i], apart, law * source.w, wants_depth);
        }
    }
}

#if defined(NUM_IS_LANES)
// As add_quickly, for pulls with one softening and a tolerance far above the rough law's error.
PORTABLE void add_roughly(const tree_view *view, bundle *own, family sources, real4 offset) {
    lanes3 seen = lanes3_sub(own->locals[0], lanes3_all(real4_xyz(offset))), sum = {0};
    for (u32 place = sources.first_child; place < sources.first_child + sources.child_count; place++) {
        real4 source = view->locals[place];
        lanes3 apart = lanes3_sub(lanes3_all(real4_xyz(source)), seen);
        lanes law = lanes_rough_inverse_cube(lanes3_square_plus(apart, lanes_all(offset.w)));
        sum = lanes3_add_scaled(sum, apart, law * source.w);
    }
    own->sums[0] = lanes3_scale(sum, lanes_all(ROUGH_FACTOR));
}
#endif

// From the positions themselves. The bundle's targets start at `first`, and spare ones repeat `last`.
PORTABLE void add_carefully(const tree_view *view, bundle *own, u32 first, u32 last, family sources, u32 image,
                            bool wants_depth) {
    GLOBAL const tree *whole = tree_of(view);
    split_nums positions[BUNDLE_NUMS];
    UNROLL
    for (u32 i = 0; i < BUNDLE_SIZE; i++)
        set_split_lane(&positions[i / NUM_LANES], i % NUM_LANES, split_of(scaled_body(view, MIN(first + i, last))));
    vec3 shift = scaled_image(view, image);
    for (u32 place = sources.first_child; place < sources.first_child + sources.child_count; place++) {
        real mass = view->locals[place].w, core = view->cores[whole->has_cores ? place : 0];
        if (!(mass > 0))
            continue;
        split_position source = split_of(vec3_add(scaled_body(view, place), shift));
        UNROLL
        for (u32 i = 0; i < BUNDLE_NUMS; i++) {
            num3 apart = offset_to(positions[i], source);
            num weight = mass * num_law(num3_square_plus(apart, num_all(0)), num_larger(own->cores[i], num_all(core)),
                                        whole->is_spline, wants_depth);
            u32 itself = place - first - i * NUM_LANES;
            if (image == 0 && itself < NUM_LANES)
                num_lane(weight, itself) = 0;
            add_weighted(&own->sums[i], apart, weight, wants_depth);
        }
    }
}

PORTABLE void add_near_source(const tree_view *view, rules rules, bundle *own, u32 first, u32 last, near_source source,
                              bool wants_depth) {
    family sources = places_in(view, rules, number_in(rules, source.entry));
    UNROLL
    for (u32 i = 0; i < BUNDLE_NUMS; i++)
        own->sums[i] = num3_zero();
    if (source.offset.w == NEEDS_CARE)
        add_carefully(view, own, first, last, sources, image_in(rules, source.entry), wants_depth);
    else if (source.offset.w == CORES_VARY)
        add_quickly(view, own, sources, source.offset, true, wants_depth);
    else if (wants_depth)
        add_quickly(view, own, sources, source.offset, false, true);
#if defined(NUM_IS_LANES)
    else if (rules.order == 5)
        add_roughly(view, own, sources, source.offset);
#endif
    else
        add_quickly(view, own, sources, source.offset, false, false);
    UNROLL
    for (u32 i = 0; i < BUNDLE_NUMS; i++)
        own->subtotals[i] = num3_add(own->subtotals[i], own->sums[i]);
}

PORTABLE void add_near_queue(const tree_view *view, rules rules, bundle *own, u32 first, u32 last,
                             const near_source *queue, u32 queued, bool wants_depth) {
    UNROLL
    for (u32 i = 0; i < BUNDLE_NUMS; i++)
        own->subtotals[i] = num3_zero();
    for (u32 i = 0; i < queued; i++)
        add_near_source(view, rules, own, first, last, queue[i], wants_depth);
    UNROLL
    for (u32 i = 0; i < BUNDLE_SIZE; i++)
        own->totals[i] = vec3_add(own->totals[i], real3_widen(num3_lane(own->subtotals[i / NUM_LANES], i % NUM_LANES)));
}

PORTABLE void load_bundle(const tree_view *view, bundle *own, u32 first, u32 last) {
    UNROLL
    for (u32 i = 0; i < BUNDLE_SIZE; i++) {
        u32 place = MIN(first + i, last);
        num3_set_lane(&own->locals[i / NUM_LANES], i % NUM_LANES, real4_xyz(view->locals[place]));
        own->totals[i] = vec3_of(0, 0, 0);
        num_lane(own->cores[i / NUM_LANES], i % NUM_LANES) = view->cores[tree_of(view)->has_cores ? place : 0];
    }
}

// For the bodies of a leaf from `first` to `last`, no more than NEAR_HELD.
PORTABLE void sum_near_held(const tree_view *view, GLOBAL const u32 *lists, const result_view *to, u32 leaf, u32 first,
                            u32 last) {
    bundle held[NEAR_BUNDLES];
    near_source queue[NEAR_QUEUE];
    pending stack[WALK_DEPTH];
    walk walk = start_walk(view, lists, leaf, 0);
    u32 bundles = NEAR_BUNDLES == 1 ? 1 : (last - first) / BUNDLE_SIZE + 1;
    for (u32 b = 0; b < bundles; b++)
        load_bundle(view, &held[b], first + b * BUNDLE_SIZE, last);
    for (u32 queued = NEAR_QUEUE; queued == NEAR_QUEUE;) {
        meeting met;
        for (queued = 0; queued < NEAR_QUEUE && walk_to(view, lists, &walk, stack, VERDICT_BIT(VERDICT_NEAR), &met);)
            queue[queued++] = near_source_of(view, walk.rules, &walk.own, &met, to->wants_depth);
        for (u32 b = 0; b < bundles; b++)
            add_near_queue(view, walk.rules, &held[b], first + b * BUNDLE_SIZE, last, queue, queued, to->wants_depth);
    }
    for (u32 b = 0; b < bundles; b++) {
        UNROLL_BY_4
        for (u32 i = 0; i < BUNDLE_SIZE; i++)
            if (first + b * BUNDLE_SIZE + i <= last)
                deliver(view, to, first + b * BUNDLE_SIZE + i, held[b].totals[i], true);
    }
}

// A crew of items shares each leaf.
PORTABLE void sum_near(const tree_view *view, GLOBAL const u32 *marks, GLOBAL const u32 *lists, const result_view *to,
                       u32 item) {
    const u32 crew = LEAF_SIZE / NEAR_HELD, leaf = item / crew;
    if (leaf >= tree_of(view)->ends[0] || !(marks[leaf] & MARK_WANTED))
        return;
    family bodies = places_in(view, rules_of(view), leaf);
    u32 end = bodies.first_child + bodies.child_count;
    for (u32 first = bodies.first_child + item % crew * NEAR_HELD; first < end; first += LEAF_SIZE)
        sum_near_held(view, lists, to, leaf, first, MIN(first + NEAR_HELD, end) - 1);
}
