// What a ray meets first on the stage.
#pragma once

#include "geometry/figure_ray.h"
#include "picture/tree.h"

#define SCENERY_PARAMETERS                                                                                       \
    IN(picture_stage, stage), IN(thing, things), IN(drawn_shape, shapes), IN(branch, branches), IN(ball, balls), \
        IN(u32, order), IN(ball, planes), IN(figure, meshes), IN(triangle, triangles), IN(tree_node, nodes)

typedef struct scenery {
    EACH(MEMBER, SCENERY_PARAMETERS)
} scenery;

// For a loop that a CPU should run in the lanes of one vector.
#if defined(_OPENMP) && !defined(__CUDACC__) && !defined(TUMBLE_OPENCL_C)
#define SIDE_BY_SIDE _Pragma("omp simd")
#else
#define SIDE_BY_SIDE UNROLL
#endif

// Sight stops at glass too. Light is stopped only by near sides and floors, or it would never reach into a container.
enum { RAY_OF_SIGHT, RAY_TO_SKY, RAY_TO_SUN };

typedef struct sighting {
    float distance;
    u32 thing, side;
    real3 normal; // towards the ray's origin
} sighting;

PORTABLE bool side_stops(u32 side, bool casts_shadow, u32 purpose) {
    return purpose == RAY_OF_SIGHT ? side != SIDE_ABSENT : side == SIDE_OPAQUE && casts_shadow;
}

// Shapes keep the world's units and doubles, since one may be vast beside the stage.
SHARED_CODE void meet_shape(const scenery *all, u32 number, sight_line line, u32 purpose, sighting *nearest) {
    GLOBAL const picture_stage *stage = all->stage;
    GLOBAL const drawn_shape *shape = all->shapes + (number - stage->first_shape);
    bool takes_near = side_stops(shape->near_side, true, purpose),
         takes_far = side_stops(shape->far_side, false, purpose);
    if (!takes_near && !takes_far)
        return;
    quaternion turn = shape->pose.orientation;
    vec3 origin = vec3_add_scaled(vec3_sub(stage->origin, shape->pose.position), real3_widen(line.origin), stage->unit);
    vec3 direction = quaternion_turn_back(turn, real3_widen(line.direction));
    origin = quaternion_turn_back(turn, origin);
    double range = nearest->distance * stage->unit;
    ray_hit hit;
    if (shape->solid.kind == SOLID_MESH) {
        figure_data data = {all->meshes, all->triangles, all->nodes, 0, 0};
        hit = ray_on_mesh(&data, all->meshes + shape->mesh, origin, direction, range, false);
    } else {
        double skipped = -vec3_dot(origin, direction);
        origin = vec3_add_scaled(origin, direction, skipped);
        ray_span span = span_in_solid(shape->solid, origin, direction);
        double length = shape->solid.is_open ? shape->solid.size.z : (double)INFINITY;
        takes_near &=
            span.enters.distance + skipped > 0 && fabs(origin.z + span.enters.distance * direction.z) <= length;
        takes_far &=
            span.leaves.distance + skipped > 0 && fabs(origin.z + span.leaves.distance * direction.z) <= length;
        if (span.enters.distance > span.leaves.distance || !(takes_near || takes_far))
            return;
        hit = takes_near ? span.enters : ray_hit_of(vec3_scale(span.leaves.normal, -1), span.leaves.distance);
        hit.distance += skipped;
    }
    u32 side = takes_near ? shape->near_side : shape->far_side;
    hit.distance += side == SIDE_GLASS ? 1e-5 * stage->unit : 0; // so that it loses to whatever lies flush with it
    if (!(hit.distance < range))
        return;
    nearest->distance = (float)(hit.distance * stage->per_unit), nearest->thing = number;
    nearest->side = side;
    nearest->normal = real3_narrow(quaternion_turn(turn, hit.normal));
}

// Planes are the first shapes. Each has a ball whose centre is its normal, and whose radius is the origin's height.
PORTABLE float height_above(ball plane, real3 point) {
    return real3_dot(plane.centre, point) + plane.radius;
}

// A plane ends where it meets another and, unless it is a floor, at the stage's box.
PORTABLE void meet_planes(const scenery *all, sight_line line, u32 purpose, sighting *nearest) {
    GLOBAL const ball *planes = all->planes;
    GLOBAL const picture_stage *stage = all->stage;
    for (u32 i = 0; i < stage->plane_count; i++) {
        float climb = real3_dot(planes[i].centre, line.direction);
        float distance = -height_above(planes[i], line.origin) / climb;
        u32 side = climb > 0 ? all->shapes[i].near_side : all->shapes[i].far_side;
        if (!(distance > 0 && distance < nearest->distance) ||
            !side_stops(side, climb > 0 || all->shapes[i].is_floor, purpose))
            continue;
        real3 point = real3_add_scaled(line.origin, line.direction, distance);
        real3 aside = real3_without(point, planes[i].centre);
        bool is_shown = all->shapes[i].is_floor
                            ? real3_dot(aside, aside) * stage->per_floor_square < 1
                            : largest_of(real3_max(real3_sub(stage->low, point), real3_sub(point, stage->high))) <= 0;
        for (u32 other = 0; other < stage->plane_count && is_shown; other++)
            is_shown = other == i || height_above(planes[other], point) > -1e-5F;
        sighting found = {distance, stage->first_shape + i, side, real3_scale(planes[i].centre, -real_sign(climb))};
        *nearest = is_shown ? found : *nearest;
    }
}

PORTABLE void meet_leaf(const scenery *all, u32 link, sight_line line, u32 purpose, sighting *nearest) {
    for (u32 place = leaf_first(link); place < leaf_end(link); place++) {
        ball own = all->balls[place];
        // By the line's nearest point, which keeps the digits of a small sphere far away.
        real3 offset = real3_sub(own.centre, line.origin);
        float along = real3_dot(offset, line.direction);
        real3 aside = real3_add_scaled(offset, line.direction, -along);
        float square = own.radius * own.radius - real3_dot(aside, aside);
        if (square <= 0)
            continue;
        float half_chord = real_sqrt(square), distance = along - half_chord;
        if (distance >= nearest->distance)
            continue;
        if (own.radius < 0) {
            meet_shape(all, all->order[place], line, purpose, nearest);
        } else if (distance > 0) {
            real3 outward = real3_add_scaled(aside, line.direction, half_chord);
            sighting found = {distance, all->order[place], SIDE_OPAQUE, real3_scale(outward, -1 / own.radius)};
            *nearest = found;
        }
    }
}

PORTABLE float slowness(float part) {
    return real_abs(part) > 1e-18F ? 1 / part : 1e18F;
}

// A ray to the sun settles for any hit.
PORTABLE sighting trace(const scenery *all, sight_line line, float range, u32 purpose) {
    sighting nearest = {range, NO_THING, SIDE_ABSENT, real3_all(0)};
    meet_planes(all, line, purpose, &nearest);
    real3 from = line.origin;
    real3 pace = real3_of(slowness(line.direction.x), slowness(line.direction.y), slowness(line.direction.z));
    u32 near_x = pace.x < 0 ? 3 : 0, near_y = pace.y < 0 ? 4 : 1, near_z = pace.z < 0 ? 5 : 2;
    u32 links[(WAYS - 1) * MOST_BRANCH_LEVELS + 2], waiting = all->stage->has_tree;
    float entries[(WAYS - 1) * MOST_BRANCH_LEVELS + 2];
    links[0] = 0, entries[0] = 0;
    while (waiting && !(purpose == RAY_TO_SUN && nearest.thing != NO_THING)) {
        u32 link = links[--waiting];
        if (entries[waiting] >= nearest.distance)
            continue;
        if (link & LEAF_MARK) {
            meet_leaf(all, link, line, purpose, &nearest);
            continue;
        }
        GLOBAL const branch *node = all->branches + link;
        float enters[WAYS], leaves[WAYS];
        SIDE_BY_SIDE
        for (u32 way = 0; way < WAYS; way++) {
            float x = (node->faces[near_x][way] - from.x) * pace.x, y = (node->faces[near_y][way] - from.y) * pace.y;
            float z = (node->faces[near_z][way] - from.z) * pace.z;
            x = real_larger(x, y), z = real_larger(z, 0.0F);
            enters[way] = real_larger(x, z);
            x = (node->faces[3 - near_x][way] - from.x) * pace.x, y = (node->faces[5 - near_y][way] - from.y) * pace.y;
            z = (node->faces[7 - near_z][way] - from.z) * pace.z;
            x = real_smaller(x, y), z = real_smaller(z, nearest.distance);
            leaves[way] = real_smaller(x, z) * (1 + 4e-7F);
        }
        // Those that are met are kept in order, with the nearest on top.
        u32 lowest = waiting;
        UNROLL
        for (u32 way = 0; way < WAYS; way++) {
            if (!(enters[way] <= leaves[way]))
                continue;
            u32 place = waiting++;
            for (; place > lowest && entries[place - 1] < enters[way]; place--)
                links[place] = links[place - 1], entries[place] = entries[place - 1];
            links[place] = node->links[way], entries[place] = enters[way];
        }
    }
    return nearest;
}
