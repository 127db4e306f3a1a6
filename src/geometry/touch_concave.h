// A convex figure with a mesh, a height field, a container or an open shell.
#pragma once

#include "geometry/convex_points.h"
#include "geometry/figure_ray.h"
#include "geometry/round_walls.h"

// A container's flat faces are planes, and the outside of an open shell is a solid's. Gives whether it may be near.
PORTABLE bool piece_of_solid(solid wall, const visit *guest, u32 face, piece *made) {
    bool is_flat = !wall.is_open && (wall.kind == SOLID_BOX || face > 0);
    made->needs_search = wall.is_open;
    wall.is_inside = true;
    wall.is_open = false;
    surface_point nearest = solid_nearest(wall, face, guest->frame.origin);
    if (is_flat)
        convex_become_plane(&made->shape, &guest->frame, nearest.normal, nearest.distance);
    real distance = (real)(nearest.distance * guest->frame.scale), near = guest->reach + guest->margin;
    return is_flat ? distance <= near : made->needs_search && distance < 0 && -distance <= near;
}

// Whether a normal belongs to the side, a rim or the tip of an open shell, with the figure's centre in front of that.
PORTABLE bool is_outside_shell(const convex *shell, real3 normal) {
    real3 radial = radial_of(normal, ROUNDING), side = cone_side_normal(shell->size, radial);
    real up_wall = real3_dot(normal, real3_cross(side, real3_of(-radial.y, radial.x, 0)));
    bool is_on_wall = (real_abs(up_wall) < EDGE_SLOPE && real3_dot(normal, side) > 0) ||
                      real3_dot(normal, radial) > SEGMENTS_PARALLEL;
    return (is_on_wall || (up_wall > 0 ? shell->size.y : shell->size.x) == 0) && convex_reach_along(shell, normal) < 0;
}

PORTABLE void touch_piece(patch_set *set, const figure_data *data, GLOBAL const figure *second, const visit *guest,
                          const piece *own) {
    parting found = {own->shape.size, real3_all(0), 0};
    u32 part = TOUCHES_FACE;
    bool is_at_brink = false;
    if (own->needs_search) {
        found = find_parting(&guest->first, &own->shape, guest->margin);
        if (found.gap > guest->margin || (second->solid.is_open && !is_outside_shell(&own->shape, found.normal)))
            return;
        part = second->solid.is_open ? TOUCHES_SUMMIT : triangle_part_touched(data, second, own, found.normal);
        is_at_brink = part == TOUCHES_FACE && !own->shape.is_seamless && real3_dot(found.normal, own->shape.size) > 0;
        found.normal = part == TOUCHES_SUMMIT ? found.normal : own->shape.size;
    }
    if (second->solid.mesh_use == MESH_GROUND && found.normal.z < -EDGE_SLOPE)
        return;
    spread *kept = patches_spare(set);
    manifold made = convex_points(&guest->first, &own->shape, found, part != TOUCHES_SUMMIT, guest->margin, kept);
    // A disc is clipped by its chords, which may all miss an edge that it barely overhangs.
    if (is_at_brink && spread_is_empty(kept))
        manifold_add(&made, found.point, found.gap, guest->margin);
    if (made.count > 0)
        spread_start(kept, &guest->first, made.normal);
    NO_UNROLL
    for (u32 i = 0; i < made.count; i++)
        spread_offer(kept, real4_xyz(made.points[i]), made.points[i].w);
    bool is_doubtful = part == TOUCHES_SEAM && spread_least_gap(kept) < real_smaller(found.gap, (real)0) - SHALLOW;
    if (spread_is_empty(kept) || (is_doubtful && found.gap >= 0))
        return;
    if (is_doubtful)
        set->doubtful_gap = real_smaller(set->doubtful_gap, found.gap);
    patches_take(set, is_doubtful);
}

// Gives how many patches it filled, each with its own normal.
PORTABLE u32 touch_concave(const figure_data *data, GLOBAL const figure *first, GLOBAL const figure *second,
                           placement at, real margin, manifold patches[MOST_PATCHES]) {
    pair_frame frame = frame_of_pair(first, second, at);
    double reach = first->reach + vec3_length(vec3_sub(first->centre, first->middle));
    visit guest = {frame, convex_of_first(data, first, &frame, at), (real)(reach * frame.scale),
                   margin * (real)frame.scale};
    solid wall = second->solid;
    piece own = {convex_of(data, second, &frame), false, 0, false};
    own.shape.origin = frame_point(&frame, vec3_of(0, 0, 0));
    own.shape.radius = 0;
    patch_set set;
    set.count = 0;
    set.doubtful_gap = 0;
    // A figure whose centre is buried leaves through the surface straight above it.
    ray_hit above = wall.mesh_use == MESH_GROUND ? ground_above(data, second, frame.origin) : ray_miss();
    bool is_buried = above.distance < INFINITY, has_triangles = wall.kind == SOLID_MESH && !is_buried;
    if (is_buried)
        convex_become_plane(&own.shape, &frame, vec3_scale(above.normal, -1), above.distance * above.normal.z);
    mesh_walk walk = mesh_walk_start(first, at, margin);
    for (u32 face = 0; has_triangles ? mesh_walk_on(&walk, data, second) : face < solid_face_count(wall); face++)
        if (has_triangles ? piece_of_triangle(data, second, &guest, walk.next - 1, &own)
                          : is_buried || piece_of_solid(wall, &guest, face, &own))
            touch_piece(&set, data, second, &guest, &own);
    if (wall.kind != SOLID_MESH && wall.kind != SOLID_BOX)
        touch_round_wall(&set, first->solid, wall, &guest);
    patches_settle_doubts(&set);
    for (u32 i = 0; i < set.count; i++)
        patches[i] = manifold_from_frame(&frame, spread_choose(set.spreads + i));
    return set.count;
}
