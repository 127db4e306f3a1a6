// Gravity between solids, and between solids and points. Each pair is worked out once, in the field of one solid, which
// takes the reaction; so momentum and angular momentum are kept. Sums have a fixed order.
#pragma once

#include "gravity/solid_model.h"
#include "gravity/solid_pull.h"

// Solids and points lie by world. A world's *targets* are its points and then its solids.
typedef struct solid_world {
    u32 first_point, point_count, first_solid, solid_count, first_slice, end_slice;
} solid_world;

typedef struct solid_entry {
    double mass;
    u32 model, world;
    u32 is_wall; // two walls have no use for each other's pull
    u32 first_slice, slice_count, unused;
} solid_entry;

// Per unit mass of the source and of the target.
typedef struct solid_pair {
    solid_pull on_target;
    vec3 source_torque;
} solid_pair;

BUFFER_ELEMENT(solid_world)
BUFFER_ELEMENT(solid_entry)
BUFFER_ELEMENT(solid_pair)

// A launch covers the slices from `first_slice` on, each with `width` targets. `slices` gives each one's solid.
#define SOLID_PARAMETERS                                                                                         \
    IN(solid_world, worlds), IN(solid_entry, solids), IN(u32, slices), IN(u32, points), VALUE(u32, first_slice), \
        VALUE(u32, width)

PORTABLE solid_pull no_pull(void) {
    solid_pull none = {vec3_of(0, 0, 0), vec3_of(0, 0, 0), 0};
    return none;
}

PORTABLE solid_pull pull_sum(solid_pull one, solid_pull other, double weight) {
    solid_pull sum = {vec3_add_scaled(one.acceleration, other.acceleration, weight),
                      vec3_add_scaled(one.torque, other.torque, weight), one.potential + other.potential * weight};
    return sum;
}

// How many points stand for the smaller of two solids.
PORTABLE u32 stand_in_count(GLOBAL const solid_model *smaller, double larger_reach, double distance) {
    if (smaller->is_ball)
        return 1;
    return 16 * smaller->reach > larger_reach && distance < 1.5 * (smaller->reach + larger_reach) ? GRID_POINTS : 6;
}

// Gives its mass.
PORTABLE double find_stand_in(GLOBAL const solid_model *model, u32 count, u32 number, vec3 *arm) {
    if (count == GRID_POINTS) {
        vec3 steps = grid_steps(number), spacing = model->grid_spacing;
        *arm = vec3_add(model->grid_middle, vec3_of(steps.x * spacing.x, steps.y * spacing.y, steps.z * spacing.z));
        return model->grid_masses[number];
    }
    *arm = vec3_scale(model->spokes[number / 2], count == 1 ? 0 : number % 2 ? 1 : -1);
    return 1.0 / count;
}

// An item is a target of a slice. A solid is a target only of those that are larger, or as large and earlier.
COSTLY_KERNEL(solids_meet, 16, SOLID_PARAMETERS, MODEL_PARAMETERS, IN(solid_place, places), IN(vec3, positions),
              OUT(solid_pair, pairs)) {
    u32 slice = first_slice + item / width, target = item % width, source = slices[slice], count = 1;
    solid_entry own = solids[source];
    solid_world world = worlds[own.world];
    if (target >= world.point_count + world.solid_count)
        return;
    GLOBAL const solid_model *model = models + own.model, *smaller = model;
    solid_place frame = places[source];
    pose seen = {vec3_of(0, 0, 0), quaternion_identity()};
    if (target < world.point_count) {
        seen.position = positions[points[world.first_point + target]];
        seen = pose_within(frame.pose, seen);
    } else {
        u32 other = world.first_solid + target - world.point_count;
        smaller = models + solids[other].model;
        seen = pose_within(frame.pose, places[other].pose);
        bool is_target = smaller->reach < model->reach || (smaller->reach == model->reach && other > source);
        bool is_felt = places[other].G > 0 && !(own.is_wall && solids[other].is_wall);
        count = is_target && is_felt ? stand_in_count(smaller, model->reach, vec3_length(seen.position)) : 0;
    }
    solid_pull sum = no_pull();
    vec3 reaction = vec3_of(0, 0, 0);
    for (u32 i = 0; i < count && frame.G > 0; i++) {
        vec3 arm;
        double mass = frame.G * find_stand_in(smaller, count, i, &arm);
        arm = quaternion_turn(seen.orientation, arm);
        vec3 place = vec3_add(seen.position, arm);
        split_field field = model_field(model, faces, ellipsoids, slice - own.first_slice, own.slice_count, place);
        solid_pull pull = {field.whole.acceleration, vec3_cross(arm, field.whole.acceleration), field.whole.potential};
        sum = pull_sum(sum, pull, mass);
        reaction = vec3_add_scaled(reaction, vec3_cross(place, field.rest), -mass);
    }
    quaternion turn = frame.pose.orientation;
    solid_pair pair = {{quaternion_turn(turn, sum.acceleration), quaternion_turn(turn, sum.torque), sum.potential},
                       quaternion_turn(turn, reaction)};
    pairs[item] = pair;
}

// An item is a target of a world, from `first_world` on. Points gain three components of an acceleration, or one of a
// potential.
COSTLY_KERNEL(solids_pull_targets, 256, SOLID_PARAMETERS, IN(solid_pair, pairs), VALUE(u32, first_world),
              VALUE(u32, end_slice), OUT(solid_pull, pulls), OUT(double, results), VALUE(u32, components)) {
    solid_world world = worlds[first_world + item / width];
    u32 target = item % width;
    if (target >= world.point_count + world.solid_count)
        return;
    solid_pull sum = no_pull();
    for (u32 slice = MAX(world.first_slice, first_slice); slice < MIN(world.end_slice, end_slice); slice++)
        sum = pull_sum(sum, pairs[(u64)(slice - first_slice) * width + target].on_target, solids[slices[slice]].mass);
    if (target >= world.point_count) {
        u32 own = world.first_solid + target - world.point_count;
        pulls[own] = pull_sum(pulls[own], sum, 1);
        return;
    }
    GLOBAL double *result = results + (u64)points[world.first_point + target] * components;
    if (components == 1)
        *result += sum.potential;
    else
        vec3_store(result, vec3_add(vec3_load(result), sum.acceleration));
}

// An item is one of a slice's `strands`, each of which takes every so many of its targets.
COSTLY_KERNEL(solids_react, 64, SOLID_PARAMETERS, IN(solid_pair, pairs), IN(double, masses), VALUE(u32, strands),
              OUT(solid_pull, partial)) {
    solid_world world = worlds[solids[slices[first_slice + item / strands]].world];
    solid_pull sum = no_pull();
    for (u32 target = item % strands; target < world.point_count + world.solid_count; target += strands) {
        solid_pair pair = pairs[(u64)(item / strands) * width + target];
        solid_pull back = {vec3_scale(pair.on_target.acceleration, -1), pair.source_torque, pair.on_target.potential};
        sum = pull_sum(sum, back,
                       target < world.point_count ? masses[points[world.first_point + target]]
                                                  : solids[world.first_solid + target - world.point_count].mass);
    }
    partial[item] = sum;
}

// An item is a solid, from `first_solid` on.
COSTLY_KERNEL(solids_pull_sources, 64, IN(solid_entry, solids), IN(solid_pull, partial), VALUE(u32, first_solid),
              VALUE(u32, first_slice), VALUE(u32, end_slice), VALUE(u32, strands), OUT(solid_pull, pulls)) {
    solid_entry own = solids[first_solid + item];
    u32 first = MAX(own.first_slice, first_slice) - first_slice;
    u32 end = MIN(own.first_slice + own.slice_count, end_slice) - first_slice;
    solid_pull sum = pulls[first_solid + item];
    for (u32 i = first * strands; i < end * strands; i++)
        sum = pull_sum(sum, partial[i], 1);
    pulls[first_solid + item] = sum;
}
