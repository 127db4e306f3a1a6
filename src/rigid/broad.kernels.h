// Placing shapes, and listing the pairs whose boxes overlap. A list holds until a shape leaves the box that it was
// listed with, and is only ever a superset: no result depends on when it was made, or on its order.
#pragma once

#include "rigid/box_tree.h"
#include "rigid/tally.h"
#include "space/hilbert.h"

#define LISTING_SKIN 0.1F // over a shape's thickness

PORTABLE float finite_or_zero(double length) {
    return length < (double)INFINITY ? (float)length : 0;
}

PORTABLE real3 half_sides_turned(GLOBAL const figure *own, real4 orientation) {
    real3 half_sides = real3_narrow(own->half_sides);
    if (own->solid.kind == SOLID_SPHERE || own->solid.kind == SOLID_PLANE)
        return half_sides;
    real3 x = real3_abs(rotation_turn(orientation, real3_of(half_sides.x, 0, 0)));
    real3 y = real3_abs(rotation_turn(orientation, real3_of(0, half_sides.y, 0)));
    real3 z = real3_abs(rotation_turn(orientation, real3_of(0, 0, half_sides.z)));
    return real3_min(real3_add(real3_add(x, y), z), real3_all((real)own->reach));
}

PORTABLE box swept_box(GLOBAL const figure *own, const placed_shape *placed) {
    real4 orientation = rotation_narrow(placed->orientation);
    real3 middle = rotation_turn(orientation, real3_narrow(own->middle)), sides = half_sides_turned(own, orientation);
    if (own->solid.mesh_use == MESH_GROUND) { // solid beneath, for as far as it is wide
        real3 down = rotation_turn(orientation, real3_of(0, 0, -(real)own->reach));
        middle = real3_add(middle, down), sides = real3_add(sides, real3_abs(down));
    }
    const float centre[] = {(float)middle.x, (float)middle.y, (float)middle.z};
    const float reach[] = {(float)sides.x, (float)sides.y, (float)sides.z};
    float room = 1.01F * (placed->slack + CONTACT_MARGIN * finite_or_zero(own->thickness));
    box swept;
    UNROLL
    for (u32 axis = 0; axis < 3; axis++) {
        swept.low[axis] = centre[axis] - reach[axis] - room + MIN(placed->sweep[axis], 0);
        swept.high[axis] = centre[axis] + reach[axis] + room + MAX(placed->sweep[axis], 0);
    }
    return swept;
}

// How far spin may take the surface towards anything. A sphere's own does not.
PORTABLE double travel_by_spin(GLOBAL const figure *own, vec3 offset, double angle) {
    double turning_reach = own->solid.kind == SOLID_SPHERE ? 0 : vec3_length(own->middle) + finite_or_zero(own->reach);
    return (vec3_length(offset) + turning_reach) * fmin(angle, 2.0);
}

KERNEL(rigid_place_shapes, IN(shape_label, labels), IN(pose, offsets), IN(figure, figures), IN(rigid_body, bodies),
       IN(rigid_state, states), IN(outside_pull, pulls), IN(tree_plan, plan), IN(box_node, listed), VALUE(double, step),
       OUT(placed_shape, shapes), OUT(u32, tally)) {
    shape_label label = labels[item];
    GLOBAL const figure *own = figures + label.figure;
    GLOBAL const rigid_body *body = bodies + label.body;
    rigid_state state = states[label.body];
    pose offset = offsets[item];
    vec3 sweep = vec3_scale(state.velocity, step);
    double slack = travel_by_spin(own, offset.position, vec3_length(state.spin) * step) +
                   vec3_length(acceleration_of_body(body, pulls + label.body)) * step * step;
    bool is_still = body->traits & BODY_IS_DYNAMIC ? state.is_asleep : state.stillness > 0;
    placed_shape placed = {vec3_add(state.position, quaternion_turn(state.orientation, offset.position)),
                           {{0}, {0}},
                           {(float)sweep.x, (float)sweep.y, (float)sweep.z},
                           (float)slack,
                           label.figure,
                           label.material,
                           label.traits | (is_still ? SHAPE_IS_STILL : 0) | (state.is_absent ? SHAPE_IS_ABSENT : 0),
                           label.rank,
                           quaternion_product(state.orientation, offset.orientation),
                           body->world,
                           {0}};
    placed.swept = swept_box(own, &placed);
    shapes[item] = placed;
    box needed = box_moved(placed.swept, vec3_sub(placed.position, plan->origin), 0), held = listed[item].bounds;
    bool is_within = true;
    UNROLL
    for (u32 axis = 0; axis < 3; axis++)
        is_within &= held.low[axis] <= needed.low[axis] && needed.high[axis] <= held.high[axis];
    if (!is_within)
        atomic_raise_u32(tally + TALLY_NEEDS_PAIRS, 1);
}

// The grid wraps round, so that a body far away takes nothing from its fineness.
PORTABLE u32 wrapped_cell(double place, double cell, u32 bits) {
    double turns = place / cell / (double)(1U << bits);
    return isfinite(turns) ? (u32)((turns - floor(turns)) * (double)(1U << bits)) % (1U << bits) : 0;
}

COSTLY_KERNEL(rigid_key_shapes, 1024, IN(placed_shape, shapes), IN(figure, figures), IN(tree_plan, plan),
              OUT(box_node, listed), OUT(u64, keys), OUT(u32, order)) {
    GLOBAL const placed_shape *own = shapes + item;
    u32 size_class = own->traits >> SIZE_CLASS_SHIFT, bits = plan->cell_bits, world = own->world;
    vec3 place = vec3_sub(own->position, plan->origin);
    if (bits) {
        double cell = plan->least_reach * (double)(1U << 2 * size_class);
        u64 along = hilbert_key(wrapped_cell(place.x, cell, bits), wrapped_cell(place.y, cell, bits),
                                wrapped_cell(place.z, cell, bits), bits);
        keys[item] = ((u64)world << SIZE_CLASS_BITS | size_class) << 3 * bits | along;
        order[item] = item;
    }
    float skin = own->traits & (BODY_IS_DYNAMIC | BODY_IS_DRIVEN)
                     ? LISTING_SKIN * finite_or_zero(fmin(figures[own->figure].thickness, figures[own->figure].reach))
                     : 0;
    box_node leaf = {box_moved(own->swept, place, skin), item, world};
    listed[item] = leaf;
}

KERNEL(rigid_fill_leaves, IN(box_node, listed), IN(u32, order), OUT(box_node, nodes), OUT(u32, tally)) {
    nodes[item] = listed[order[item]];
    for (u32 kind = 0; kind < PAIR_KINDS && item == 0; kind++)
        tally[TALLY_PAIRS + kind] = 0;
}

// A box that is NaN, in a world that is blowing up, must not hide those of the worlds beside it.
KERNEL(rigid_bound_level, VALUE(u32, first_child), VALUE(u32, first_node), OUT(box_node, nodes)) {
    u32 start = first_child + item * TREE_FAN;
    box_node whole = nodes[start];
    for (u32 child = start + 1; child < MIN(start + TREE_FAN, first_node); child++) {
        box part = nodes[child].bounds;
        UNROLL
        for (u32 axis = 0; axis < 3; axis++) {
            float low = whole.bounds.low[axis], high = whole.bounds.high[axis];
            whole.bounds.low[axis] = part.low[axis] < low || isnan(low) ? part.low[axis] : low;
            whole.bounds.high[axis] = part.high[axis] > high || isnan(high) ? part.high[axis] : high;
        }
    }
    nodes[first_node + item] = whole;
}

#define FILTER_PARAMETERS                                                                           \
    IN(shape_label, labels), IN(placed_shape, shapes), IN(figure, figures), IN(rigid_body, bodies), \
        IN(u32, exemptions), IN(tree_plan, plan)

typedef struct pair_filter {
    EACH(MEMBER, FILTER_PARAMETERS)
} pair_filter;

PORTABLE bool is_exempt(const pair_filter *filter, u32 a, u32 b) {
    bool has_fewer = filter->bodies[a].exempt_count <= filter->bodies[b].exempt_count;
    GLOBAL const rigid_body *own = filter->bodies + (has_fewer ? a : b);
    for (u32 i = 0; i < own->exempt_count; i++)
        if (filter->exemptions[own->first_exempt + i] == (has_fewer ? b : a))
            return true;
    return false;
}

PORTABLE bool is_clear_of_plane(const pair_filter *filter, box bounds, u32 plane) {
    GLOBAL const placed_shape *own = filter->shapes + plane;
    vec3 normal = quaternion_turn(own->orientation, filter->figures[own->figure].solid.size);
    vec3 lowest = vec3_of(normal.x > 0 ? bounds.low[0] : bounds.high[0], normal.y > 0 ? bounds.low[1] : bounds.high[1],
                          normal.z > 0 ? bounds.low[2] : bounds.high[2]);
    return vec3_dot(normal, vec3_sub(lowest, vec3_sub(own->position, filter->plan->origin))) > 0;
}

// Planes come last in the tree, so only `other` can be one that matters.
PORTABLE bool may_touch(const pair_filter *filter, shape_label own, box bounds, shape_label other, u32 other_shape) {
    if (own.body == other.body || !((own.traits | other.traits) & BODY_IS_DYNAMIC) || !(own.layers & other.meets) ||
        !(other.layers & own.meets) || (own.group && own.group == other.group))
        return false;
    if (own.traits & other.traits & BODY_IS_JOINTED && is_exempt(filter, own.body, other.body))
        return false;
    return other.traits & (BODY_IS_DYNAMIC | BODY_IS_DRIVEN) ||
           filter->figures[other.figure].solid.kind != SOLID_PLANE || !is_clear_of_plane(filter, bounds, other_shape);
}

// The smaller goes first, and keeps the contact, so that no shape keeps very many.
PORTABLE bool goes_first(GLOBAL const figure *own, GLOBAL const figure *other, bool is_earlier) {
    if (!isfinite(own->thickness + other->thickness))
        return isfinite(own->thickness);
    return own->reach == other->reach ? is_earlier : own->reach < other->reach;
}

PORTABLE u32 marked_body(shape_label label) {
    return label.body | (label.traits & BODY_IS_DYNAMIC ? 0 : WALL_MARK);
}

enum { PAIRS_IN_HAND = 12 }; // reserving places one at a time would queue on the count

// `regions` has where each kind's slots start. A concave pair takes a slot for each of its patches.
PORTABLE void list_pairs(const pair_filter *filter, u32 shape, const u32 *others, u32 count, u32 kind,
                         GLOBAL const u32 *regions, GLOBAL candidate *candidates, GLOBAL u32 *tally, halt_line halt) {
    u32 each = kind == PAIR_CONCAVE ? MOST_PATCHES : 1,
        place = atomic_add_u32(tally + TALLY_PAIRS + kind, count * each);
    if ((u64)place + (u64)count * each > regions[kind + 1] - regions[kind]) {
        halt_raise(halt, HALT_OVERFLOW, MIN(place, (u32)MOST_PAIRS));
        return;
    }
    shape_label own = filter->labels[shape];
    for (u32 i = 0; i < count * each; i++) {
        u32 partner = others[i / each];
        shape_label other = filter->labels[partner];
        candidate forwards = {{shape, partner}, {marked_body(own), marked_body(other)}};
        candidate backwards = {{partner, shape}, {marked_body(other), marked_body(own)}};
        bool is_first = goes_first(filter->figures + own.figure, filter->figures + other.figure, shape < partner);
        candidates[regions[kind] + place + i] = is_first ? forwards : backwards;
    }
}

// An item is a leaf, which finds its pairs among the later leaves of its world.
COSTLY_KERNEL(rigid_find_pairs, 256, FILTER_PARAMETERS, IN(box_node, nodes), IN(u32, world_starts), IN(u32, regions),
              OUT(candidate, candidates), OUT(u32, tally)) {
    const pair_filter filter = {EACH(LISTED, FILTER_PARAMETERS)};
    box_node leaf = nodes[item];
    shape_label own = labels[leaf.shape];
    u32 end = world_starts[leaf.world + 1], top = plan->top_level, others[PAIRS_IN_HAND], count = 0, kind = 0;
    if (atomic_read_u32(&halt.state->needed) == MOST_PAIRS)
        return;
    tree_walk walk = {item, 0};
    for (walk = walk_past(walk, top); walk_is_before(walk, end);) {
        box_node node = nodes[plan->level_starts[walk.level] + walk.place];
        bool overlaps = boxes_overlap(leaf.bounds, node.bounds), is_leaf = walk.level == 0;
        walk = overlaps && !is_leaf ? walk_down(walk) : walk_past(walk, top);
        if (!overlaps || !is_leaf)
            continue;
        shape_label other = labels[node.shape];
        if (!may_touch(&filter, own, leaf.bounds, other, node.shape))
            continue;
        bool is_first = goes_first(figures + own.figure, figures + other.figure, leaf.shape < node.shape);
        u32 new_kind = pair_kind(figures + (is_first ? own.figure : other.figure),
                                 figures + (is_first ? other.figure : own.figure));
        if (count == PAIRS_IN_HAND || (count && new_kind != kind)) {
            list_pairs(&filter, leaf.shape, others, count, kind, regions, candidates, tally, halt);
            count = 0;
            if (atomic_read_u32(&halt.state->needed) == MOST_PAIRS)
                return;
        }
        others[count++] = node.shape, kind = new_kind;
    }
    if (count)
        list_pairs(&filter, leaf.shape, others, count, kind, regions, candidates, tally, halt);
}

KERNEL(rigid_close_list, OUT(u32, tally)) {
    tally[TALLY_NEEDS_PAIRS] = 0;
}
