// Fixed potentials, in double.
#pragma once

#include "device/kernel.h"

// As tumble_field_model, which kernels cannot include.
enum { FIELD_POINT_MASS, FIELD_PLUMMER, FIELD_HERNQUIST, FIELD_NFW, FIELD_MIYAMOTO_NAGAI };

typedef struct fixed_field {
    vec3 centre;
    double strength; // G times the mass
    double scale_radius, scale_height;
    i32 model;
    i32 world; // negative for all
} fixed_field;

BUFFER_ELEMENT(fixed_field)

typedef struct field_value {
    vec3 acceleration;
    double potential;
} field_value;

// (ln(1 + x) - x / (1 + x)) / x^2, by its series where the two terms cancel.
PORTABLE double nfw_mass_over_square(double x) {
    if (x < 1e-3)
        return 1.0 / 2 - x * (2.0 / 3 - x * (3.0 / 4 - x * (4.0 / 5 - x * 5.0 / 6)));
    return (log1p(x) - x / (1 + x)) / (x * x);
}

// At the centre of a cusp the pull has no direction, and is taken as zero.
PORTABLE field_value field_at(fixed_field field, vec3 position) {
    vec3 offset = vec3_sub(position, field.centre);
    double a = field.scale_radius, radius = vec3_length(offset), depth, pull;
    if (field.model == FIELD_HERNQUIST) {
        depth = 1 / (radius + a);
        pull = radius > 0 ? depth * depth / radius : 0;
    } else if (field.model == FIELD_NFW) {
        depth = radius > 0 ? log1p(radius / a) / radius : 1 / a;
        pull = radius > 0 ? nfw_mass_over_square(radius / a) / (a * a * radius) : 0;
    } else if (field.model == FIELD_MIYAMOTO_NAGAI) {
        double height = sqrt(offset.z * offset.z + field.scale_height * field.scale_height);
        depth = 1 / vec3_length(vec3_of(offset.x, offset.y, a + height));
        pull = depth * depth * depth;
        offset.z = height > 0 ? offset.z * (a + height) / height : 0;
    } else {
        depth = 1 / sqrt(vec3_dot(offset, offset) + a * a);
        pull = depth * depth * depth;
    }
    field_value value = {vec3_scale(offset, -field.strength * pull), -field.strength * depth};
    return value;
}

PORTABLE field_value fields_at(GLOBAL const fixed_field *fields, u32 count, u32 world, vec3 uniform, vec3 position) {
    field_value sum = {uniform, -vec3_dot(uniform, position)};
    for (u32 i = 0; i < count; i++) {
        if (fields[i].strength == 0 || (fields[i].world >= 0 && (u32)fields[i].world != world))
            continue;
        field_value value = field_at(fields[i], position);
        sum.acceleration = vec3_add(sum.acceleration, value.acceleration);
        sum.potential += value.potential;
    }
    return sum;
}
