// Building the tree: down a level at a time to split it, and then up to fit its boxes. Nodes are numbered as they come,
// which may vary, but its shape and the order of a walk do not.
#pragma once

#include "device/bisect.h"
#include "picture/tree.h"

// Above the cell's bits is the class of a thing. Large ones are kept apart, lest they swell the boxes of the small.
enum { CELL_BITS = 10, CLASS_SHIFT = 3 * CELL_BITS, KEY_BITS = CLASS_SHIFT + 2 };
enum { CLASS_SMALL, CLASS_LARGE, CLASS_STRAY, CLASS_LEFT_OUT };

PORTABLE u32 spread_cell(float share) {
    u32 bits = (u32)real_clamp(share * (1 << CELL_BITS), 0, (1 << CELL_BITS) - 1);
    bits = (bits | bits << 16) & 0x030000ffU;
    bits = (bits | bits << 8) & 0x0300f00fU;
    bits = (bits | bits << 4) & 0x030c30c3U;
    return (bits | bits << 2) & 0x09249249U;
}

// Cells cover a cube about the stage's box. Beyond it, space is squeezed so that all of it fits another.
PICTURE_KERNEL(picture_keys, 4096, IN(picture_stage, stage), IN(thing, things), OUT(u64, keys), OUT(u32, order)) {
    GLOBAL const thing *own = things + item;
    float per_side = 0.5F / largest_of(real3_sub(stage->high, stage->low));
    real3 middle = real3_scale(real3_add(stage->low, stage->high), 0.5F), centre = on_stage(stage, own->centre);
    real3 place = real3_scale(real3_sub(centre, middle), per_side);
    float reach = largest_of(real3_abs(place)), radius = (float)(own->radius * stage->per_unit);
    u32 kind = radius * per_side > 0.03F ? CLASS_LARGE : reach > 0.5F ? CLASS_STRAY : CLASS_SMALL;
    if (reach > 0.5F)
        place = real3_scale(place, 0.5F / (reach + 2));
    order[item] = item;
    if (own->kind <= THING_PARTICLE || !real3_is_finite(centre) || !(radius + reach < 1e15F))
        keys[item] = (u64)CLASS_LEFT_OUT << CLASS_SHIFT;
    else
        keys[item] = (u64)kind << CLASS_SHIFT | spread_cell(place.x + 0.5F) << 2 | spread_cell(place.y + 0.5F) << 1 |
                     spread_cell(place.z + 0.5F);
}

// At the highest bit in which the range's keys differ.
PORTABLE u32 place_to_split(GLOBAL const u64 *keys, u32 first, u32 end, bool is_spatial) {
    u64 lower_bits = (keys[first] ^ keys[end - 1]) >> 1;
    if (!is_spatial || keys[first] == keys[end - 1])
        return first + (end - first) / 2;
    for (u32 shift = 1; shift < KEY_BITS; shift *= 2)
        lower_bits |= lower_bits >> shift;
    return first + bisect_u64(keys + first, end - first, keys[end - 1] & ~lower_bits);
}

// The root counts the things that are not left out.
PICTURE_KERNEL(picture_split, 256, IN(u64, keys), VALUE(u32, thing_count), VALUE(u32, first_node), VALUE(u32, level),
               OUT(branch, branches), OUT(u32, node_count)) {
    GLOBAL branch *own = branches + first_node + item;
    if (level == 0)
        own->first = 0, own->end = bisect_u64(keys, thing_count, (u64)CLASS_LEFT_OUT << CLASS_SHIFT);
    u32 firsts[WAYS] = {own->first}, ends[WAYS] = {own->end}, parts = 1;
    for (; parts < WAYS; parts++) {
        u32 longest = 0;
        for (u32 i = 1; i < parts; i++)
            longest = ends[i] - firsts[i] > ends[longest] - firsts[longest] ? i : longest;
        if (ends[longest] - firsts[longest] < 2)
            break;
        ends[parts] = ends[longest];
        firsts[parts] = ends[longest] = place_to_split(keys, firsts[longest], ends[longest], level < SPATIAL_LEVELS);
    }
    for (u32 i = 0; i < WAYS; i++) {
        u32 count = ends[i] - firsts[i], link = count ? leaf_link(firsts[i], count) : 0;
        if (count > LEAF_THINGS) {
            link = 1 + atomic_add_u32(node_count, 1);
            branches[link].first = firsts[i], branches[link].end = ends[i];
        }
        own->links[i] = link;
    }
}

// An item is a child, and fills in the balls if it is a leaf. A link of 0 is no child, and gets a box that no ray
// meets.
PICTURE_KERNEL(picture_fit, 1024, IN(picture_stage, stage), IN(thing, things), IN(drawn_shape, shapes), IN(u32, order),
               VALUE(u32, first_node), OUT(branch, branches), OUT(ball, balls)) {
    GLOBAL branch *own = branches + first_node + item / WAYS;
    u32 way = item % WAYS, link = own->links[way];
    real3 low = real3_all(1e18F), high = real3_all(-1e18F);
    for (u32 place = leaf_first(link); link & LEAF_MARK && place < leaf_end(link); place++) {
        u32 number = order[place];
        ball made = {on_stage(stage, things[number].centre), (float)(things[number].radius * stage->per_unit)};
        float rounding = 1e-6F * (made.radius + largest_of(real3_abs(made.centre)));
        real3 reach = real3_all(made.radius);
        if (number >= stage->first_shape) {
            GLOBAL const drawn_shape *shape = shapes + (number - stage->first_shape);
            vec3 turned = vec3_scale(reach_of(shape->pose.orientation, shape->half_sides), stage->per_unit);
            reach = real3_min(reach, real3_narrow(turned));
            made.radius = -made.radius - rounding;
        }
        reach = real3_add(reach, real3_all(rounding));
        low = real3_min(low, real3_sub(made.centre, reach)), high = real3_max(high, real3_add(made.centre, reach));
        balls[place] = made;
    }
    for (u32 i = 0; link && !(link & LEAF_MARK) && i < WAYS; i++) {
        GLOBAL const branch *child = branches + link;
        low = real3_min(low, real3_of(child->faces[0][i], child->faces[1][i], child->faces[2][i]));
        high = real3_max(high, real3_of(child->faces[3][i], child->faces[4][i], child->faces[5][i]));
    }
    own->faces[0][way] = low.x, own->faces[1][way] = low.y, own->faces[2][way] = low.z;
    own->faces[3][way] = high.x, own->faces[4][way] = high.y, own->faces[5][way] = high.z;
}
