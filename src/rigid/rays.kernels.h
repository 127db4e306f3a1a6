// Casting rays through the tree of boxes.
#pragma once

#include "geometry/figure_ray.h"
#include "rigid/box_tree.h"
#include "rigid/ray.h"

PORTABLE bool ray_meets_box(box bounds, vec3 origin, vec3 slowness, double range) {
    const double from[] = {origin.x, origin.y, origin.z}, per_length[] = {slowness.x, slowness.y, slowness.z};
    double enters = 0, leaves = range;
    UNROLL
    for (u32 axis = 0; axis < 3; axis++) {
        double low = (bounds.low[axis] - from[axis]) * per_length[axis],
               high = (bounds.high[axis] - from[axis]) * per_length[axis];
        enters = MAX(enters, MIN(low, high)), leaves = MIN(leaves, MAX(low, high));
    }
    return enters <= leaves;
}

// Finite, so that a ray in the plane of a box's face gives no NaN.
PORTABLE double slowness_of(double part) {
    return fabs(part) > 1e-200 ? 1 / part : 1e200;
}

// Of two hits as near, the lower shape wins, whatever the tree's order.
COSTLY_KERNEL(rigid_cast_rays, 64, FIGURE_PARAMETERS, IN(box_node, boxes), IN(tree_plan, plan), IN(u32, world_starts),
              IN(shape_label, labels), IN(placed_shape, shapes), VALUE(u32, meets), VALUE(u32, ignored_group),
              OUT(rigid_ray, rays)) {
    const figure_data data = GIVEN_FIGURES;
    rigid_ray ray = rays[item];
    vec3 origin = vec3_sub(ray.origin, plan->origin), normal = vec3_of(0, 0, 0);
    vec3 slowness = vec3_of(slowness_of(ray.direction.x), slowness_of(ray.direction.y), slowness_of(ray.direction.z));
    u32 nearest = NO_BODY_HIT, top = plan->top_level;
    tree_walk walk = {world_starts[ray.world], 0};
    for (walk = walk_up(walk, top); walk_is_before(walk, world_starts[ray.world + 1]);) {
        box_node node = boxes[plan->level_starts[walk.level] + walk.place];
        bool is_met = ray_meets_box(node.bounds, origin, slowness, ray.range), is_leaf = walk.level == 0;
        walk = is_met && !is_leaf ? walk_down(walk) : walk_past(walk, top);
        GLOBAL const placed_shape *shape = shapes + node.shape;
        if (!is_met || !is_leaf || !(labels[node.shape].layers & meets) || shape->traits & SHAPE_IS_ABSENT ||
            (ignored_group && labels[node.shape].group == ignored_group))
            continue;
        ray_hit hit = figure_cast_ray(&data, figures + shape->figure,
                                      quaternion_turn_back(shape->orientation, vec3_sub(ray.origin, shape->position)),
                                      quaternion_turn_back(shape->orientation, ray.direction), ray.range * (1 + 1e-12));
        if (isfinite(hit.distance) && (hit.distance < ray.range || (hit.distance == ray.range && node.shape < nearest)))
            ray.range = hit.distance, nearest = node.shape, normal = quaternion_turn(shape->orientation, hit.normal);
    }
    ray.direction = normal;
    ray.body = nearest == NO_BODY_HIT ? nearest : labels[nearest].body;
    rays[item] = ray;
}
