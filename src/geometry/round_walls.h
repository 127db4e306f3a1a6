// A convex figure against the inside of a round wall, and against the rims of an open one.
//
// A hollow wall is touched by corners, by the ends of a capsule and by rims. A rim, the figure's or the wall's, touches
// where the gap along it stops falling.
#pragma once

#include "geometry/mesh_pieces.h"
#include "geometry/patches.h"

enum { RIM_SAMPLES = 16, RIM_HALVINGS = 10 };

typedef struct rim_probe {
    vec3 radial;         // in the axes of the rim's owner
    real3 place, normal; // the normal points to the first figure
    real gap, slope;     // of the gap along the rim
} rim_probe;

typedef struct rim {
    bool is_walls;
    double radius, height;
    vec3 start, turn; // the radial before the first sample's, and the cosine and sine between samples
} rim;

// From the hollow side, for a point in the frame. The wall is drawn out past its ends.
SHARED_CODE real gap_from_wall(solid wall, const pair_frame *frame, real3 point, real3 *normal) {
    wall.is_inside = true;
    wall.is_open = false;
    surface_point nearest = solid_nearest(wall, 0, vec3_add_scaled(frame->origin, real3_widen(point), frame->unit));
    *normal = real3_narrow(nearest.normal);
    return (real)(nearest.distance * frame->scale);
}

// In the hull's axes.
PORTABLE real gap_from_hull(const convex *own, real3 point, real3 *out) {
    u32 face = 0;
    real height = -REAL_LARGEST, least = REAL_LARGEST;
    for (u32 i = 0; i < own->face_count; i++) {
        real above = real3_dot(hull_normal(own, i), point) - own->points[own->vertex_count + i].w * own->size.x;
        face = above > height ? i : face;
        height = real_larger(height, above);
    }
    *out = hull_normal(own, face);
    bool is_over = true;
    u32 first = own->links[own->vertex_count + face], end = own->links[own->vertex_count + face + 1];
    for (u32 i = first; i < end; i++) {
        real3 from = hull_vertex(own, own->links[i]), to = hull_vertex(own, own->links[i + 1 < end ? i + 1 : first]);
        is_over &= real3_dot(real3_cross(*out, real3_sub(to, from)), real3_sub(point, from)) >= 0;
    }
    if (is_over || height <= GAP_TOLERANCE / 16)
        return height;
    for (u32 vertex = 0; vertex < own->vertex_count; vertex++)
        for (u32 link = own->links[vertex]; link < own->links[vertex + 1]; link += 2) {
            if (own->links[link] < vertex)
                continue;
            real3 offset =
                segment_offset(segment_between(hull_vertex(own, vertex), hull_vertex(own, own->links[link])), point);
            if (real3_dot(offset, offset) < least)
                least = real3_dot(offset, offset), *out = offset;
        }
    *out = real3_unit(*out);
    return real_sqrt(least);
}

SHARED_CODE real gap_from_figure(solid form, const visit *guest, real3 point, real3 *normal) {
    real3 inner = convex_turned_back(&guest->first, real3_sub(point, guest->first.origin)), out;
    real gap;
    if (form.kind == SOLID_MESH) {
        gap = gap_from_hull(&guest->first, inner, &out);
    } else {
        form.size = real3_widen(guest->first.size);
        surface_point nearest = solid_nearest(form, 0, real3_widen(inner));
        out = real3_narrow(nearest.normal);
        gap = (real)nearest.distance;
    }
    *normal = real3_negated(convex_turned(&guest->first, out));
    return gap;
}

SHARED_CODE rim_probe probe_rim(solid form, solid wall, const visit *guest, const rim *own, vec3 radial) {
    rim_probe probe = {radial, real3_all(0), real3_all(0), 0, 0};
    vec3 place = vec3_of(own->radius * radial.x, own->radius * radial.y, own->height);
    real3 tangent = real3_of((real)-radial.y, (real)radial.x, 0);
    if (own->is_walls) {
        probe.place = frame_point(&guest->frame, place);
        probe.gap = gap_from_figure(form, guest, probe.place, &probe.normal);
        probe.slope = -real3_dot(probe.normal, tangent);
    } else {
        probe.place = convex_placed(&guest->first, frame_length(&guest->frame, place));
        probe.gap = gap_from_wall(wall, &guest->frame, probe.place, &probe.normal);
        probe.slope = real3_dot(probe.normal, convex_turned(&guest->first, tangent));
    }
    return probe;
}

// The blend of two probes that is level. Where the wall's rim cuts an edge, they lie on the faces to either side.
PORTABLE rim_probe probe_between(rim_probe low, rim_probe high) {
    real share = real_clamp(-low.slope / (high.slope - low.slope), 0, 1);
    low.place = real3_add_scaled(low.place, real3_sub(high.place, low.place), share);
    low.normal = real3_add_scaled(low.normal, real3_sub(high.normal, low.normal), share);
    real length = real_larger(real3_length(low.normal), (real)0.01);
    low.normal = real3_scale(low.normal, 1 / length);
    low.gap = (low.gap + (high.gap - low.gap) * share) / length;
    return low;
}

// Whether a point of the figure presses on the hollow side of the wall.
PORTABLE bool presses_on_wall(solid form, solid wall, const visit *guest, real3 point, real3 normal, real gap) {
    real height = real3_dot(point, normal);
    if (gap > guest->margin || height >= 0)
        return false;
    if (!wall.is_open)
        return true;
    // An open wall ends, and has an outside, where the figure's centre may be or a corner may hang.
    real3 foot = real3_add_scaled(point, normal, -gap);
    real to_end = (real)((wall.size.z - fabs(guest->frame.origin.z + foot.z * guest->frame.unit)) * guest->frame.scale);
    // A point that is far nearer the rim than it is deep leaves over the rim.
    if (to_end < real_larger(-gap / 8, (real)0) * real3_length(real3_of(normal.x, normal.y, 0)) || gap <= height)
        return false;
    return gap > -SHALLOW ||
           (fabs(guest->frame.origin.z) < wall.size.z &&
            gap_from_wall(wall, &guest->frame, real3_all(0), &normal) > 0) ||
           gap_from_figure(form, guest, foot, &normal) < GAP_TOLERANCE;
}

PORTABLE void add_rim_contact(patch_set *set, solid form, solid wall, const visit *guest, const rim *own,
                              rim_probe probe) {
    if (own->is_walls) {
        real widening = (real)((wall.size.y - wall.size.x) / (2 * wall.size.z));
        real3 up_wall = real3_unit(real3_of((real)probe.radial.x * widening, (real)probe.radial.y * widening, 1));
        // A normal that leans over the wall belongs to a contact with the wall itself.
        bool leans = real3_dot(probe.normal, up_wall) * (own->height > 0 ? -1 : 1) > EDGE_SLOPE;
        probe.place = real3_add_scaled(probe.place, probe.normal, probe.gap);
        probe.normal = leans ? real3_without(probe.normal, up_wall) : probe.normal;
        if (probe.gap > (leans ? 0 : guest->margin) || real3_dot(probe.normal, probe.normal) < (real)0.1)
            return;
        probe.normal = real3_unit(probe.normal);
    } else if (!presses_on_wall(form, wall, guest, probe.place, probe.normal, probe.gap)) {
        return;
    }
    patches_add_point(set, &guest->first, probe.normal, probe.place, probe.gap);
}

PORTABLE vec3 radial_turned(vec3 radial, double cosine, double sine) {
    return vec3_of(radial.x * cosine - radial.y * sine, radial.x * sine + radial.y * cosine, 0);
}

// Each stretch between samples is searched for where the gap stops falling, and for where it starts to rise; if it is
// level throughout, its end serves.
PORTABLE void touch_rim(patch_set *set, solid form, solid wall, const visit *guest, const rim *own) {
    const real level = (real)1e-4, nearly_level = (real)0.02;
    rim_probe last = {own->start, real3_all(0), real3_all(0), 0, 0};
    for (u32 sample = 0; sample <= RIM_SAMPLES; sample++) {
        rim_probe next = probe_rim(form, wall, guest, own, radial_turned(last.radial, own->turn.x, own->turn.y));
        bool stops = last.slope < -level && next.slope >= -level, starts = last.slope <= level && next.slope > level;
        bool is_level = real_larger(real_abs(last.slope), real_abs(next.slope)) < nearly_level &&
                        (own->is_walls || sample % 4 == 0);
        NO_UNROLL
        for (u32 search = 0; search < 3; search++) {
            if (sample == 0 || !(search == 0 ? stops : search == 1 ? starts && (own->is_walls || !stops) : is_level))
                continue;
            rim_probe low = last, high = next;
            NO_UNROLL
            for (u32 left = search < 2 ? RIM_HALVINGS : 0; left > 0; left--) {
                vec3 radial = vec3_add(low.radial, high.radial);
                rim_probe middle = probe_rim(form, wall, guest, own, vec3_scale(radial, 1 / vec3_length(radial)));
                if (middle.slope < (search == 0 ? -level : level))
                    low = middle;
                else
                    high = middle;
            }
            add_rim_contact(set, form, wall, guest, own, search < 2 ? probe_between(low, high) : next);
        }
        last = next;
    }
}

// Gives whether the rim may be within the margin. Of the wall's, only the arc near the figure is searched.
PORTABLE bool rim_of(solid form, solid wall, const visit *guest, u32 number, rim *made) {
    solid owner = number < 2 ? form : wall;
    double tangent = 0.19891236737965800; // of half the angle between samples, for a whole turn
    made->is_walls = number >= 2;
    made->radius = number & 1 ? owner.size.y : owner.size.x;
    made->height = number & 1 ? owner.size.z : -owner.size.z;
    made->start = vec3_of(1, 0, 0);
    if (made->is_walls) {
        vec3 centre = guest->frame.origin;
        surface_point out = surface_point_from_offset(vec3_of(centre.x, centre.y, 0), made->start);
        double near = (guest->reach + guest->margin) * guest->frame.unit;
        if (!wall.is_open || vec3_length(vec3_of(out.distance - made->radius, 0, centre.z - made->height)) > near)
            return false;
        if (2 * near < made->radius) {
            made->start = out.normal;
            tangent = 1.3 * near / made->radius / RIM_SAMPLES;
        }
    }
    made->turn = vec3_scale(vec3_of(1 - tangent * tangent, 2 * tangent, 0), 1 / (1 + tangent * tangent));
    for (u32 i = 0; i <= RIM_SAMPLES / 2; i++)
        made->start = radial_turned(made->start, made->turn.x, -made->turn.y);
    return made->radius > 0 && (owner.kind == SOLID_CYLINDER || owner.kind == SOLID_CONE);
}

// A box's or hull's corners, a sphere's centre, a capsule's two, or a cone's tip.
PORTABLE u32 point_count_of(const convex *own) {
    if (own->kind == SOLID_CYLINDER || own->kind == SOLID_CONE)
        return own->size.x > 0 && own->size.y > 0 ? 0 : 1;
    return own->kind == SOLID_MESH      ? own->vertex_count
           : own->kind == SOLID_BOX     ? 8
           : own->kind == SOLID_CAPSULE ? 2
                                        : 1;
}

PORTABLE real3 point_of(const convex *own, u32 i) {
    real3 size = own->size;
    if (own->kind == SOLID_MESH)
        return convex_placed(own, hull_vertex(own, i));
    if (own->kind == SOLID_BOX)
        return convex_placed(own,
                             real3_of(i & 1 ? size.x : -size.x, i & 2 ? size.y : -size.y, i & 4 ? size.z : -size.z));
    return real3_add_scaled(own->origin, own->z, i == 1 || size.y == 0 ? size.z : -size.z);
}

SHARED_CODE void touch_round_wall(patch_set *set, solid form, solid wall, const visit *guest) {
    const convex *first = &guest->first;
    real3 normal;
    if (gap_from_wall(wall, &guest->frame, real3_all(0), &normal) > guest->reach + guest->margin)
        return;
    for (u32 i = 0; i < point_count_of(first); i++) {
        real3 point = point_of(first, i);
        real gap = gap_from_wall(wall, &guest->frame, point, &normal) - first->radius;
        if (first->kind == SOLID_CAPSULE && real3_dot(point, normal) > CAPSULE_LYING * first->size.z)
            continue;
        point = real3_add_scaled(point, normal, -first->radius);
        if (presses_on_wall(form, wall, guest, point, normal, gap))
            patches_add_point(set, first, normal, point, gap);
    }
    NO_UNROLL
    for (u32 i = 0; i < 4; i++) {
        rim own;
        if (rim_of(form, wall, guest, i, &own))
            touch_rim(set, form, wall, guest, &own);
    }
}
