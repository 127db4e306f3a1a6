// Which pairs of shapes may touch, and putting them in the list of candidates.
#pragma once

#include "rigid/box_tree.h"
#include "rigid/tally.h"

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

// Wherever they stand.
PORTABLE bool may_touch(const pair_filter *filter, shape_label own, shape_label other) {
    if (own.body == other.body || !((own.traits | other.traits) & BODY_IS_DYNAMIC) || !(own.layers & other.meets) ||
        !(other.layers & own.meets) || (own.group && own.group == other.group))
        return false;
    return !(own.traits & other.traits & BODY_IS_JOINTED && is_exempt(filter, own.body, other.body));
}

PORTABLE bool is_fixed_plane(const pair_filter *filter, shape_label label) {
    return !(label.traits & (BODY_IS_DYNAMIC | BODY_IS_DRIVEN)) &&
           filter->figures[label.figure].solid.kind == SOLID_PLANE;
}

PORTABLE bool is_clear_of_plane(const pair_filter *filter, box bounds, u32 plane) {
    GLOBAL const placed_shape *own = filter->shapes + plane;
    vec3 normal = quaternion_turn(own->orientation, filter->figures[own->figure].solid.size);
    vec3 lowest = vec3_of(normal.x > 0 ? bounds.low[0] : bounds.high[0], normal.y > 0 ? bounds.low[1] : bounds.high[1],
                          normal.z > 0 ? bounds.low[2] : bounds.high[2]);
    return vec3_dot(normal, vec3_sub(lowest, vec3_sub(own->position, filter->plan->origin))) > 0;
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

PORTABLE candidate candidate_of(const pair_filter *filter, u32 shape, u32 partner) {
    shape_label own = filter->labels[shape], other = filter->labels[partner];
    candidate forwards = {{shape, partner}, {marked_body(own), marked_body(other)}};
    candidate backwards = {{partner, shape}, {marked_body(other), marked_body(own)}};
    bool is_first = goes_first(filter->figures + own.figure, filter->figures + other.figure, shape < partner);
    return is_first ? forwards : backwards;
}

PORTABLE u32 kind_of_candidate(const pair_filter *filter, candidate pair) {
    return pair_kind(filter->figures + filter->labels[pair.shapes[0]].figure,
                     filter->figures + filter->labels[pair.shapes[1]].figure);
}

// `regions` has where each kind's slots start.
#define LISTING_PARAMETERS IN(u32, regions), OUT(candidate, candidates), OUT(u32, tally)

typedef struct pair_list {
    EACH(MEMBER, LISTING_PARAMETERS)
} pair_list;

PORTABLE void open_list(GLOBAL u32 *tally) {
    tally[TALLY_NEEDS_PAIRS] = 1;
    for (u32 kind = 0; kind < PAIR_KINDS; kind++)
        tally[TALLY_PAIRS + kind] = 0;
}

// Halts the step if the kind's region lacks these slots.
PORTABLE bool has_slots(const pair_list *list, u32 kind, u32 place, u32 count, halt_line halt) {
    bool fits = (u64)place + count <= list->regions[kind + 1] - list->regions[kind];
    if (!fits)
        halt_raise(halt, HALT_OVERFLOW, MIN(place, (u32)MOST_PAIRS));
    return fits;
}

PORTABLE void put_pair(const pair_list *list, u32 kind, u32 place, candidate pair) {
    for (u32 i = 0; i < slots_of_pair(kind); i++)
        list->candidates[list->regions[kind] + place + i] = pair;
}
