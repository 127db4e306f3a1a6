// The points at which a box meets a face of another. Nothing is indexed by a variable, so all stays in registers.
#pragma once

#include "geometry/figure.h"

// A box in the axes of another, whose centre is the origin.
typedef struct posed_box {
    real3 centre, x, y, z;
    real3 extent; // half of each side
} posed_box;

// The same vector once the axes are renamed so that `axis` is z, and back.
PORTABLE real3 axis_to_z(real3 v, u32 axis) {
    return axis == 0 ? real3_of(v.y, v.z, v.x) : axis == 1 ? real3_of(v.z, v.x, v.y) : v;
}

PORTABLE real3 axis_from_z(real3 v, u32 axis) {
    return axis == 0 ? real3_of(v.z, v.x, v.y) : axis == 1 ? real3_of(v.y, v.z, v.x) : v;
}

// Its points are centre + s along + t across, for s and t from -1 to 1.
typedef struct rectangle {
    real3 centre, along, across;
} rectangle;

// Component by component: for AVX-512, PoCL's LLVM 15 mixes up whole vectors of doubles that are chosen by branches.
PORTABLE real3 one_of(bool is_first, real3 first, bool is_second, real3 second, real3 third) {
    real3 other =
        real3_of(is_second ? second.x : third.x, is_second ? second.y : third.y, is_second ? second.z : third.z);
    return real3_of(is_first ? first.x : other.x, is_first ? first.y : other.y, is_first ? first.z : other.z);
}

// The face that looks most nearly against a direction, along which the box's axes have the components `rise`.
PORTABLE rectangle box_face_against(const posed_box *box, real3 rise) {
    real3 size = real3_abs(rise);
    real3 x = real3_scale(box->x, box->extent.x), y = real3_scale(box->y, box->extent.y),
          z = real3_scale(box->z, box->extent.z);
    // The bias settles the tie of a box that stands on its edge.
    bool is_z = size.z * (real)1.01 >= real_larger(size.x, size.y), is_y = !is_z && size.y * (real)1.01 >= size.x;
    real side = -real_sign(is_z ? rise.z : is_y ? rise.y : rise.x);
    rectangle face = {real3_add_scaled(box->centre, one_of(is_z, z, is_y, y, x), side), one_of(is_z, x, is_y, z, y),
                      one_of(is_z, y, is_y, x, z)};
    return face;
}

// Anticlockwise.
PORTABLE real3 rectangle_corner(rectangle face, u32 corner) {
    return real3_add_scaled(real3_add_scaled(face.centre, face.along, (corner + 1) & 2 ? (real)1 : (real)-1),
                            face.across, corner & 2 ? (real)1 : (real)-1);
}

// The points offered that lie farthest in four directions, each with how far, and the deepest. A point's z is its gap.
typedef struct outline {
    real3 one, other; // two of the directions; the rest are their opposites
    real4 farthest[4];
    real3 deepest;
} outline;

PORTABLE void outline_offer(outline *kept, real3 point, real margin) {
    if (!(point.z <= margin))
        return;
    real one = kept->one.x * point.x + kept->one.y * point.y, other = kept->other.x * point.x + kept->other.y * point.y;
    UNROLL
    for (u32 i = 0; i < 4; i++) {
        real reach = (i & 1 ? other : one) * (i & 2 ? (real)-1 : (real)1);
        if (reach > kept->farthest[i].w)
            kept->farthest[i] = real4_of(point, reach);
    }
    if (point.z < kept->deepest.z)
        kept->deepest = point;
}

// The directions point to the corners of the narrower face. They are skewed, so that no usual pose makes a tie.
PORTABLE outline outline_start(rectangle face, real3 extent) {
    real along = real3_dot(face.along, face.along), across = real3_dot(face.across, face.across);
    real narrowest = real_smaller(extent.x, extent.y);
    real3 x = real3_of(1, 0, 0), y = real3_of(0, 1, 0);
    if (real_smaller(along, across) < (real)0.9 * narrowest * narrowest) {
        x = real3_scale(face.along, real_rsqrt(along));
        y = real3_scale(face.across, real_rsqrt(across));
    }
    real4 none = {0, 0, REAL_LARGEST, -REAL_LARGEST};
    outline kept = {real3_add_scaled(x, y, (real)0.83),
                    real3_add_scaled(y, x, (real)-0.83),
                    {none, none, none, none},
                    real4_xyz(none)};
    return kept;
}

// Narrows from..to to where start + t / inverse_step is within `extent` of zero.
PORTABLE void clip_to_slab(real start, real inverse_step, real extent, real *from, real *to) {
    real one = (-extent - start) * inverse_step, other = (extent - start) * inverse_step;
    *from = real_larger(*from, real_smaller(one, other));
    *to = real_smaller(*to, real_larger(one, other));
}

PORTABLE real inverse_or_vast(real value, real least) {
    return 1 / (real_abs(value) > least ? value : least);
}

// Offers the corners of the part of `face` that lies over the rectangle of half sides `extent` about the origin.
PORTABLE void outline_overlap(outline *kept, rectangle face, real3 extent, real slack, real margin) {
    real tiny = slack * ROUNDING;
    real along_x = inverse_or_vast(2 * face.along.x, tiny), along_y = inverse_or_vast(2 * face.along.y, tiny);
    real across_x = inverse_or_vast(2 * face.across.x, tiny), across_y = inverse_or_vast(2 * face.across.y, tiny);
    UNROLL
    for (u32 i = 0; i < 4; i++) {
        real way = i & 2 ? (real)-1 : (real)1, from = 0, to = 1;
        real3 start = rectangle_corner(face, i), step = real3_scale(i & 1 ? face.across : face.along, 2 * way);
        clip_to_slab(start.x, way * (i & 1 ? across_x : along_x), extent.x + slack, &from, &to);
        clip_to_slab(start.y, way * (i & 1 ? across_y : along_y), extent.y + slack, &from, &to);
        if (from <= to)
            outline_offer(kept, real3_add_scaled(start, step, from), margin);
        if (from <= to && to < 1)
            outline_offer(kept, real3_add_scaled(start, step, to), margin);
    }
    real inverse_area = 1 / (face.along.x * face.across.y - face.along.y * face.across.x);
    UNROLL
    for (u32 i = 0; i < 4; i++) {
        real x = i & 1 ? extent.x : -extent.x, y = i & 2 ? extent.y : -extent.y;
        real from_x = x - face.centre.x, from_y = y - face.centre.y;
        real s = (from_x * face.across.y - from_y * face.across.x) * inverse_area;
        real t = (from_y * face.along.x - from_x * face.along.y) * inverse_area;
        if (real_larger(real_abs(s), real_abs(t)) <= 1)
            outline_offer(kept, real3_of(x, y, face.centre.z + s * face.along.z + t * face.across.z), margin);
    }
}

// The deepest point takes the place of the one most like it, unless another is within `tolerance` of as deep.
PORTABLE void outline_keep_deepest(outline *kept, real tolerance) {
    real least = REAL_LARGEST, nearest = REAL_LARGEST;
    u32 place = 0;
    UNROLL
    for (u32 i = 0; i < 4; i++)
        least = real_smaller(least, kept->farthest[i].z);
    if (least <= kept->deepest.z + tolerance)
        return;
    UNROLL
    for (u32 i = 0; i < 4; i++) {
        real3 apart = real3_sub(real4_xyz(kept->farthest[i]), kept->deepest);
        bool is_repeat = kept->farthest[i].x == kept->farthest[(i + 1) & 3].x &&
                         kept->farthest[i].y == kept->farthest[(i + 1) & 3].y;
        real loss = is_repeat ? 0 : real3_dot(apart, apart);
        place = loss < nearest ? i : place;
        nearest = real_smaller(nearest, loss);
    }
    UNROLL
    for (u32 i = 0; i < 4; i++)
        if (i == place)
            kept->farthest[i] = real4_of(kept->deepest, 0);
}

// Where `face` meets the rectangle of half sides `extent` about the origin of the plane z = 0. Points are on `face`.
PORTABLE manifold face_over_rectangle(rectangle face, real3 extent, real tolerance, real margin) {
    manifold found = manifold_empty(real3_of(0, 0, 1));
    real3 span = real3_add(real3_abs(face.centre), real3_add(real3_abs(face.along), real3_abs(face.across)));
    // Faces that match to within the tolerance are not clipped, so that stacked boxes keep their corners.
    if (span.x <= extent.x + tolerance && span.y <= extent.y + tolerance) {
        UNROLL
        for (u32 i = 0; i < 4; i++)
            manifold_add(&found, rectangle_corner(face, i), rectangle_corner(face, i).z, margin);
        return found;
    }
    outline kept = outline_start(face, extent);
    outline_overlap(&kept, face, extent, tolerance / 8, margin);
    outline_keep_deepest(&kept, tolerance);
    UNROLL
    for (u32 i = 0; i < 4; i++) {
        real3 point = real4_xyz(kept.farthest[i]);
        bool is_new = true;
        UNROLL
        for (u32 j = 0; j < i; j++)
            is_new &= real_abs(point.x - kept.farthest[j].x) + real_abs(point.y - kept.farthest[j].y) > tolerance;
        if (is_new && point.z < REAL_LARGEST)
            manifold_add(&found, point, point.z, margin);
    }
    return found;
}
