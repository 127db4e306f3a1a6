// From tiles to kept contacts, and their loads on bodies.
#pragma once

#include "device/prefetch.h"
#include "rigid/fixed_sums.h"
#include "rigid/tally.h"
#include "rigid/tiles.h"

// An item is a shape. The tally's `count_word` has how many contacts are to be kept.
KERNEL(rigid_clear_chains, OUT(u32, chain_heads), OUT(u32, tally), VALUE(u32, count_word)) {
    chain_heads[item] = NO_CONTACT;
    if (item == 0)
        tally[TALLY_KEPT] = tally[count_word];
}

// The force on the first body, and the torque about its centre.
PORTABLE motion load_of_sleeper(GLOBAL const contact *own, u32 count) {
    real3 normal = real4_xyz(own->normal), force = real3_all(0);
    real3 torque = real3_add_scaled(real4_xyz(own->roll), normal, own->normal.w);
    for (u32 i = 0; i < count; i++) {
        real3 part =
            real3_add_scaled(real3_scale(normal, quad_part(own->pushes, i)), real4_xyz(own->drag), 1 / (real)count);
        force = real3_add(force, part), torque = real3_add(torque, real3_cross(real4_xyz(own->points[i]), part));
    }
    return motion_of(force, torque);
}

PORTABLE motion take_from_lane(GLOBAL const real *lane, u32 features, real rate, real step_rate,
                               GLOBAL const contact *fresh, GLOBAL contact *own) {
    contact_axes axes = axes_about(vector_of(lane, WORD_NORMAL));
    real3 none = real3_all(0), force = out_of_axes(&axes, vector_of(lane, WORD_TOTAL_FORCE)), torque = none,
          roll = none;
    real3 drag = out_of_axes(&axes, real3_of(0, word_of(lane, WORD_DRAG), word_of(lane, WORD_DRAG + 1)));
    real4 pushes = real4_of(real3_of(word_of(lane, WORD_PUSHES) * rate, 0, 0), 0);
    real twist = 0;
    if (features & HAS_POINTS) {
        pushes = real4_of(real3_scale(vector_of(lane, WORD_PUSHES), rate), word_of(lane, WORD_PUSHES + 3) * rate);
        twist = word_of(lane, WORD_TWIST) * word_of(lane, WORD_TWIST_ARM);
        torque = out_of_axes(&axes, vector_of(lane, WORD_TOTAL_TORQUE));
    }
    if (features & HAS_EXTRAS)
        roll = out_of_axes(&axes, vector_of(lane, WORD_ROLL));
    own->normal = real4_of(axes.normal, twist * rate);
    own->drag = real4_of(real3_scale(drag, rate), fresh->drag.w), own->pushes = pushes;
    own->roll = real4_of(real3_scale(roll, rate), fresh->roll.w);
    torque = real3_add(torque, real3_cross(vector_of(lane, WORD_ARMS), force));
    return motion_of(real3_scale(force, step_rate), real3_scale(torque, step_rate));
}

// The load on one side, about its own centre.
PORTABLE motion load_on_side(motion load, real3 between, u32 side) {
    real3 force = real4_xyz(load.linear), torque = real3_add(real4_xyz(load.angular), real3_cross(between, force));
    return side ? motion_of(real3_scale(force, -1), real3_scale(torque, -1)) : load;
}

// An item is a place in the sorted order.
COSTLY_KERNEL(rigid_keep_contacts, 512, IN(u64, keys), IN(u32, slots), IN(u32, run_starts), IN(u32, run_lanes),
              IN(candidate, candidates), IN(u32, tags), IN(contact, fresh), IN(real, words), IN(shape_label, labels),
              VALUE(double, rate), VALUE(double, step_rate), OUT(contact, kept), OUT(motion, kept_loads),
              OUT(kept_link, links), OUT(u32, chain_heads), OUT(u32, largest_loads)) {
    if (item >= run_starts[EMPTY_RUN])
        return;
    if (FETCHES_EARLY) {
        u32 ahead = slots[MIN(item + TILE, run_starts[EMPTY_RUN] - 1)];
        fetch_early(fresh + ahead, sizeof(contact) - sizeof(memo)), fetch_early(candidates + ahead, 1),
            fetch_early(tags + ahead, 1);
        fetch_early(kept + item + 4, sizeof(contact) - sizeof(memo));
    }
    u32 run = (u32)keys[item], slot = slots[item], tag = tags[slot];
    candidate pair = candidates[slot];
    kept_link link = {{pair.shapes[0], pair.shapes[1]}, tag, atomic_swap_u32(chain_heads + pair.shapes[0], item)};
    links[item] = link;
    if (run == SLEEPING_RUN)
        copy_contact(kept + item, fresh + slot, tag_points(tag));
    else
        copy_places(kept + item, fresh + slot, tag_points(tag));
    motion load = run == SLEEPING_RUN
                      ? load_of_sleeper(fresh + slot, tag_points(tag))
                      : take_from_lane(words + first_word_of(run_lanes[run] + item - run_starts[run]),
                                       run % FEATURE_SETS, (real)rate, (real)step_rate, fresh + slot, kept + item);
    kept_loads[item] = load;
    for (u32 side = 0; side < 2 && tag >> TAG_GATHERED & 1; side++) {
        shape_label label = labels[link.shapes[side]];
        motion own = load_on_side(load, real4_xyz(fresh[slot].between), side);
        if (gathers_load(label.traits)) {
            sum_offer(largest_loads + 2 * label.body, real4_xyz(own.linear));
            sum_offer(largest_loads + 2 * label.body + 1, real4_xyz(own.angular));
        }
    }
}

// An item is a kept contact.
KERNEL(rigid_gather_loads, IN(kept_link, links), IN(contact, kept), IN(motion, kept_loads), IN(shape_label, labels),
       IN(u32, largest_loads), IN(u32, tally), OUT(u64, sums)) {
    for (u32 side = 0; side < 2 && item < tally[TALLY_KEPT] && links[item].tag >> TAG_GATHERED & 1; side++) {
        shape_label label = labels[links[item].shapes[side]];
        motion own = load_on_side(kept_loads[item], real4_xyz(kept[item].between), side);
        if (gathers_load(label.traits) && (own.linear.x != 0 || own.linear.y != 0 || own.linear.z != 0)) {
            add_fixed_point(sums + 6 * label.body, real3_widen(real4_xyz(own.linear)),
                            scale_for(largest_loads[2 * label.body]));
            add_fixed_point(sums + 6 * label.body + 3, real3_widen(real4_xyz(own.angular)),
                            scale_for(largest_loads[2 * label.body + 1]));
        }
    }
}

// For kept contacts that the host has written, with heads that are clear.
KERNEL(rigid_chain_links, OUT(kept_link, links), OUT(u32, chain_heads)) {
    if (links[item].tag)
        links[item].next = atomic_swap_u32(chain_heads + links[item].shapes[0], item);
}
