// The camera and the lights. Lengths are measured from the camera's target, in units of its distance, so floats serve
// whatever the world's origin and units.
#pragma once

#include "picture/thing.h"

// The palette is in linear light: the colour map, the groups' hues, and then these.
enum { MAP_COLOURS = 256, HUES = 10, WALL_COLOUR = MAP_COLOURS + HUES, GLASS_COLOUR, PLAIN_COLOUR, PALETTE_COLOURS };

// Each pixel of a square of this side sends its rays of light in other directions, and the square shares what they
// find.
enum { PATTERN_SIDE = 4, PATTERN = PATTERN_SIDE * PATTERN_SIDE, SAMPLES_PER_LIGHT = 4, MOST_PIXEL_SAMPLES = 256 };
enum { MOST_LIGHTS = PATTERN * MOST_PIXEL_SAMPLES / SAMPLES_PER_LIGHT };

enum { HAZE_LEVELS = 7, CURVE_POINTS = 129, CHEQUER_SHIFT = 1024 };

typedef struct picture_stage {
    vec3 origin;
    double unit, per_unit;
    double least_value, per_value;
    real3 eye, right, down, forward;
    real3 up, sun, background;
    real3 low, high;        // of the box at which planes end
    real3 floor_x, floor_y; // the chequer's axes, over a square's side
    float floor_shift_x, floor_shift_y;
    float per_floor_square; // over the square of the radius at which floors have faded out
    float pixel;            // its size at the target
    float line_width;       // in pixels
    float sky_range;        // within which things darken each other
    float glow_width, glow_gain, haze_share;
    u32 width, height, samples;
    u32 is_orthographic, is_by_group, is_dark, has_tree, has_glow;
    u32 first_shape, plane_count;
    u32 haze_starts[HAZE_LEVELS + 1];
    real3 palette[PALETTE_COLOURS];
    float srgb_curve[CURVE_POINTS];
    float sample_x[MOST_PIXEL_SAMPLES], sample_y[MOST_PIXEL_SAMPLES];
    real3 to_sky[MOST_LIGHTS], to_sun[MOST_LIGHTS];
} picture_stage;

BUFFER_ELEMENT(picture_stage)

typedef struct sight_line {
    real3 origin, direction;
} sight_line;

// Through a place in the picture, counted in pixels from its top left corner.
PORTABLE sight_line line_through(GLOBAL const picture_stage *stage, float x, float y) {
    real3 across = real3_add_scaled(real3_scale(stage->right, (x - 0.5F * (float)stage->width) * stage->pixel),
                                    stage->down, (y - 0.5F * (float)stage->height) * stage->pixel);
    sight_line parallel = {real3_add(stage->eye, across), stage->forward};
    sight_line spreading = {stage->eye, real3_unit(real3_add(stage->forward, across))};
    return stage->is_orthographic ? parallel : spreading;
}

PORTABLE real3 on_stage(GLOBAL const picture_stage *stage, vec3 position) {
    return real3_narrow(vec3_scale(vec3_sub(position, stage->origin), stage->per_unit));
}

PORTABLE float depth_of(GLOBAL const picture_stage *stage, real3 point) {
    return real3_dot(real3_sub(point, stage->eye), stage->forward);
}

PORTABLE float pixel_size_at(GLOBAL const picture_stage *stage, real3 point) {
    return stage->is_orthographic ? stage->pixel : stage->pixel * depth_of(stage, point);
}

PORTABLE real3 colour_of(GLOBAL const picture_stage *stage, GLOBAL const thing *own) {
    if (own->kind >= THING_WALL)
        return stage->palette[own->kind == THING_WALL ? WALL_COLOUR : GLASS_COLOUR];
    if (stage->is_by_group)
        return stage->palette[MAP_COLOURS + own->hue % HUES];
    if (isnan(own->value))
        return stage->palette[PLAIN_COLOUR];
    float share = real_clamp((float)((own->value - stage->least_value) * stage->per_value), 0, 1);
    return stage->palette[(u32)(share * (MAP_COLOURS - 1) + 0.5F)];
}

PORTABLE float smooth_step(float value) {
    float share = real_clamp(value, 0, 1);
    return share * share * (3 - 2 * share);
}

// By a table over the square root of the light, which is nearly straight, and quicker than a power.
PORTABLE u32 byte_of_light(GLOBAL const picture_stage *stage, float light) {
    float place = real_sqrt(light > 0 ? real_smaller(light, 1.0F) : 0) * (CURVE_POINTS - 1);
    u32 below = MIN((u32)place, CURVE_POINTS - 2U);
    float low = stage->srgb_curve[below], high = stage->srgb_curve[below + 1];
    return (u32)(low + (high - low) * (place - (float)below) + 0.5F);
}

PORTABLE u32 pixel_of_light(GLOBAL const picture_stage *stage, real3 light) {
    return byte_of_light(stage, light.x) | byte_of_light(stage, light.y) << 8 | byte_of_light(stage, light.z) << 16 |
           0xff000000U;
}

// How much of the sun and of the sky a pixel sees.
typedef struct __attribute__((aligned(8))) exposure {
    float sun, sky;
} exposure;

BUFFER_ELEMENT(exposure)

// A pixel's first opaque hit.
typedef struct __attribute__((aligned(16))) pixel_surface {
    real3 point, normal; // the normal is zero if there is none
    u32 thing, unused;
} pixel_surface;

// A pixel's colour is from_sun * sun + from_sky * sky + rest.
typedef struct pixel_light {
    real3 from_sun, from_sky, rest;
} pixel_light;

BUFFER_ELEMENT(pixel_surface)
BUFFER_ELEMENT(pixel_light)

// Glow, in particles to a full-sized pixel. Each level of haze has half the sides of the one before.
typedef struct __attribute__((aligned(16))) haze {
    real3 colour;
    float weight;
} haze;

BUFFER_ELEMENT(haze)

PORTABLE u32 side_at_level(u32 side, u32 level) {
    return DIVIDE_UP(side, 1U << level);
}
