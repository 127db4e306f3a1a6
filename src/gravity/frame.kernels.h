// Finding each world's frame.
#pragma once

#include "gravity/frame.h"

enum {
    FRAME_SAMPLES = 9,
    EXTENT_MARGIN = 6, // over the sample's extent, so that few bodies have to raise it
};

PORTABLE double median_of_three(double a, double b, double c) {
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

// Tukey's ninther.
PORTABLE double rough_median(const double *values) {
    return median_of_three(median_of_three(values[0], values[3], values[6]),
                           median_of_three(values[1], values[4], values[7]),
                           median_of_three(values[2], values[5], values[8]));
}

// An item is a world.
KERNEL(gravity_frame, IN(vec3, positions), IN(gravity_law, laws), ROSTER_ROWS, IN(world_span, spans),
       OUT(frame, frames)) {
    world_span span = spans[item];
    if (span.count == 0)
        return;
    double x[FRAME_SAMPLES], y[FRAME_SAMPLES], z[FRAME_SAMPLES], distances[FRAME_SAMPLES];
    UNROLL
    for (u32 i = 0; i < FRAME_SAMPLES; i++) {
        vec3 position = positions[ROW_AT(span.first + (u32)((u64)span.count * (2 * i + 1) / (2 * FRAME_SAMPLES)))];
        x[i] = position.x, y[i] = position.y, z[i] = position.z;
    }
    vec3 middle = vec3_of(rough_median(x), rough_median(y), rough_median(z));
    double farthest = laws[item].softening;
    UNROLL
    for (u32 i = 0; i < FRAME_SAMPLES; i++) {
        distances[i] = vec3_reach(vec3_sub(vec3_of(x[i], y[i], z[i]), middle));
        farthest = MAX(farthest, distances[i]);
    }
    double spread = rough_median(distances);
    frame found = {middle, spread > 0 ? spread : farthest, extent_of(farthest) + EXTENT_MARGIN, 0};
    found.reach = extent_of(found.spread);
    frames[item] = found;
}

// An item is a row. Completes the frames.
KERNEL(gravity_extend, BODY_SIZES, IN(u32, worlds), IN(world_span, spans), ROSTER_ROWS, IN(vec3, images),
       VALUE(u32, image_count), OUT(frame, frames)) {
    u32 row = ROW_AT(item), world = worlds[row];
    GLOBAL frame *own = frames + world;
    frame found = {own->middle, own->spread, 0, 0};
    double offset = vec3_reach(vec3_sub(positions[row], frame_corner(found)));
    double longest = fmax(offset + found.spread, softening_in_force(softenings[row], laws[world]));
    for (u32 i = 0; i < image_count && item == spans[world].first; i++)
        longest = fmax(longest, vec3_reach(images[i]));
    // Plain reads, as nearly every item finds nothing to raise.
    if (extent_of(longest) > own->extent)
        atomic_raise_u32(&own->extent, extent_of(longest));
    if (extent_of(offset) > own->reach)
        atomic_raise_u32(&own->reach, extent_of(offset));
}
