// The gravity of uniform solids, in closed form and with G = 1.
#pragma once

#include "gravity/fields.h"

// Of a polyhedron, anticlockwise from outside.
typedef struct solid_face {
    vec3 corners[3], normal;
    double sides[3]; // the length from each corner to the next
    double density;
} solid_face;

BUFFER_ELEMENT(solid_face)

PORTABLE field_value field_sum(field_value one, field_value other, double weight) {
    field_value sum = {vec3_add_scaled(one.acceleration, other.acceleration, weight),
                       one.potential + other.potential * weight};
    return sum;
}

// A face's part of its polyhedron's field, inside or out (Werner and Scheeres 1997). Each face takes its own half of
// their edge terms, so that none needs its neighbours.
PORTABLE field_value face_field(GLOBAL const solid_face *face, vec3 place) {
    vec3 arms[3], normal = face->normal;
    double lengths[3];
    UNROLL
    for (int i = 0; i < 3; i++) {
        arms[i] = vec3_sub(face->corners[i], place);
        lengths[i] = vec3_length(arms[i]);
    }
    double height = vec3_dot(normal, arms[0]), integral = 0, twice_area = 0;
    double cosines = lengths[0] * lengths[1] * lengths[2];
    UNROLL
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        double side = face->sides[i], detour = lengths[i] + lengths[next] - side;
        double swept = vec3_dot(normal, vec3_cross(arms[i], vec3_sub(face->corners[next], face->corners[i])));
        integral += detour > 0 ? swept / side * log1p(2 * side / detour) : 0; // which is its limit on the edge
        twice_area += swept;
        cosines += lengths[(i + 2) % 3] * vec3_dot(arms[i], arms[next]);
    }
    integral -= 2 * height * atan2(height * twice_area, cosines); // of 1 / distance over the face
    field_value value = {vec3_scale(normal, -face->density * integral), -face->density * height * integral / 2};
    return value;
}

// Of a unit mass.
PORTABLE field_value ball_field(double radius, vec3 place) {
    double square = vec3_dot(place, place), outer = fmax(sqrt(square), radius), pull = 1 / (outer * outer * outer);
    field_value value = {vec3_scale(place, -pull), (square - 3 * outer * outer) * pull / 2};
    return value;
}

// The squared semi-axes of the confocal ellipsoid through a place outside, and its own for a place inside.
PORTABLE vec3 confocal_squares(vec3 squares, vec3 place) {
    double growth = fmax(vec3_dot(place, place) - vec3_reach(squares), 0.0);
    for (int round = 0; round < 40; round++) {
        vec3 slope =
            vec3_of(place.x / (squares.x + growth), place.y / (squares.y + growth), place.z / (squares.z + growth));
        double level = vec3_dot(slope, place);
        if (level <= 1 + 1e-14)
            break;
        growth += level * (level - 1) / vec3_dot(slope, slope); // Newton's step on 1 / level, which is nearly straight
    }
    return vec3_add(squares, vec3_of(growth, growth, growth));
}

// Of a unit mass, along the axes. Carlson's duplication gives his R_F and all three R_D at once.
PORTABLE field_value ellipsoid_field(vec3 semi_axes, vec3 place) {
    if (semi_axes.x == semi_axes.y && semi_axes.y == semi_axes.z)
        return ball_field(semi_axes.x, place);
    vec3 own = confocal_squares(
        vec3_of(semi_axes.x * semi_axes.x, semi_axes.y * semi_axes.y, semi_axes.z * semi_axes.z), place);
    vec3 sums = vec3_of(0, 0, 0);
    double weight = 1;
    for (int round = 0; round < 40 && fabs(own.x - own.y) + fabs(own.y - own.z) > 1e-7 * own.y; round++) {
        vec3 roots = vec3_of(sqrt(own.x), sqrt(own.y), sqrt(own.z));
        double shift = roots.x * roots.y + roots.y * roots.z + roots.z * roots.x;
        own = vec3_add(own, vec3_of(shift, shift, shift));
        sums = vec3_add_scaled(sums, vec3_of(1 / (roots.x * own.x), 1 / (roots.y * own.y), 1 / (roots.z * own.z)),
                               3 * weight);
        own = vec3_scale(own, 0.25), weight /= 4;
    }
    double total = own.x + own.y + own.z;
    vec3 means = vec3_scale(vec3_add_scaled(vec3_of(total, total, total), own, 2), 0.2);
    vec3 pull = vec3_of(-place.x * (sums.x + weight / (means.x * sqrt(means.x))),
                        -place.y * (sums.y + weight / (means.y * sqrt(means.y))),
                        -place.z * (sums.z + weight / (means.z * sqrt(means.z))));
    field_value value = {pull, -1.5 / sqrt(total / 3) - vec3_dot(pull, place) / 2};
    return value;
}

// Moments are sums of regular solid harmonics, scaled as by Dehnen (2014), for orders from 0 up to the degree.
enum { SOLID_DEGREE = 8, SOLID_MOMENTS = (SOLID_DEGREE + 1) * (SOLID_DEGREE + 2) / 2 };

typedef struct phasor {
    double along, across; // the real and imaginary parts
} phasor;

PORTABLE phasor phasor_times(phasor a, phasor b, double factor) {
    phasor product = {(a.along * b.along - a.across * b.across) * factor,
                      (a.along * b.across + a.across * b.along) * factor};
    return product;
}

PORTABLE phasor phasor_mix(phasor a, double share_of_a, phasor b, double share_of_b) {
    phasor mixed = {a.along * share_of_a + b.along * share_of_b, a.across * share_of_a + b.across * share_of_b};
    return mixed;
}

PORTABLE i32 moment_place(i32 degree, i32 order) {
    return degree * (degree + 1) / 2 + order;
}

// What the moments from degree 2 up to `last` add to a point mass's field. They are stored as conjugates. An irregular
// harmonic's derivatives are harmonics of the next degree, so each serves up to four moments.
PORTABLE field_value harmonic_field(GLOBAL const phasor *moments, i32 last, vec3 place) {
    double inverse_square = 1 / vec3_dot(place, place), depth = 0, upward = 0;
    phasor diagonal = {sqrt(inverse_square), 0}, flat = {place.x, place.y}, sideways = {0, 0};
    for (i32 order = 0; order <= last + 1; order++) {
        phasor now = diagonal, before = {0, 0};
        double copies = order ? 2 : 1;
        for (i32 degree = order; degree <= last + 1; degree++) {
            if (degree >= 2 && degree <= last)
                depth += phasor_times(moments[moment_place(degree, order)], now, copies).along;
            GLOBAL const phasor *lower = moments + moment_place(MAX(degree - 1, 0), order);
            if (degree > 2 && order < degree)
                upward -= phasor_times(lower[0], now, copies).along;
            if (degree > 2 && order > 0)
                sideways = phasor_mix(sideways, 1, phasor_times(lower[-1], now, 1), -1);
            if (degree > 2 && order + 1 < degree) {
                phasor term = phasor_times(lower[1], now, 1);
                sideways.along += term.along, sideways.across -= term.across;
            }
            phasor next = phasor_mix(now, (2 * degree + 1) * place.z * inverse_square, before,
                                     (order * order - degree * degree) * inverse_square);
            before = now, now = next;
        }
        diagonal = phasor_times(diagonal, flat, (2 * order + 1) * inverse_square);
    }
    field_value value = {vec3_of(sideways.along, sideways.across, upward), -depth};
    return value;
}
