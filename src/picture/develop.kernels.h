// From light to bytes: the glow of particles, the smoothing of shadows, and the lettering.
#pragma once

#include "picture/stage.h"

// A pixel's glow is its sums of red, green, blue and weight, in fixed point so that their order cannot matter.
enum { GLOW_WORDS = 4 };
#define GLOW_UNITS 0x1p24F

PORTABLE haze haze_add_scaled(haze sum, haze more, float factor) {
    haze both = {real3_add_scaled(sum.colour, more.colour, factor), sum.weight + more.weight * factor};
    return both;
}

// Each particle is a smooth spot of unit weight. `marks` gets the last that covers a pixel, plus one.
PICTURE_KERNEL(picture_glow, 1024, IN(picture_stage, stage), IN(thing, things), IN(pixel_surface, surfaces),
               OUT(u64, sums), OUT(u32, marks)) {
    if (things[item].kind != THING_PARTICLE)
        return;
    real3 point = on_stage(stage, things[item].centre), colour = colour_of(stage, things + item);
    float depth = depth_of(stage, point), per_pixel = 1 / pixel_size_at(stage, point), reach = stage->glow_width;
    float x = real3_dot(point, stage->right) * per_pixel + 0.5F * (float)stage->width;
    float y = real3_dot(point, stage->down) * per_pixel + 0.5F * (float)stage->height;
    if (!(depth > 0 && x > -reach && y > -reach && x < (float)stage->width + reach && y < (float)stage->height + reach))
        return;
    float peak = GLOW_UNITS * 4 / ((float)PI * reach * reach);
    for (u32 row = (u32)real_larger(y - reach + 0.5F, 0.0F); row < stage->height && row + 0.5F < y + reach; row++)
        for (u32 column = (u32)real_larger(x - reach + 0.5F, 0.0F); column < stage->width && column + 0.5F < x + reach;
             column++) {
            u32 pixel = row * stage->width + column;
            float across = (float)column + 0.5F - x, down = (float)row + 0.5F - y;
            float fall = 1 - (across * across + down * down) / (reach * reach);
            if (fall <= 0 || (surfaces[pixel].thing != NO_THING && depth_of(stage, surfaces[pixel].point) < depth))
                continue;
            float weight = peak * fall * fall * fall;
            GLOBAL u64 *sum = sums + (u64)pixel * GLOW_WORDS;
            atomic_add_u64(sum, (u32)(weight * colour.x)), atomic_add_u64(sum + 1, (u32)(weight * colour.y));
            atomic_add_u64(sum + 2, (u32)(weight * colour.z)), atomic_add_u64(sum + 3, (u32)weight);
            atomic_raise_u32(marks + pixel, item + 1);
        }
}

// Level 0 is the sums themselves, and each other is the one before under a binomial filter.
PICTURE_KERNEL(picture_haze, 4096, IN(picture_stage, stage), IN(u64, sums), VALUE(u32, level), OUT(haze, hazes)) {
    haze sum = {real3_all(0), 0};
    if (level == 0) {
        GLOBAL const u64 *own = sums + (u64)item * GLOW_WORDS;
        haze whole = {real3_of((float)(i64)own[0], (float)(i64)own[1], (float)(i64)own[2]), (float)(i64)own[3]};
        hazes[item] = haze_add_scaled(sum, whole, 1 / GLOW_UNITS);
        return;
    }
    i32 width = (i32)side_at_level(stage->width, level - 1), height = (i32)side_at_level(stage->height, level - 1);
    i32 x = 2 * (i32)(item % side_at_level(stage->width, level)),
        y = 2 * (i32)(item / side_at_level(stage->width, level));
    for (i32 down = -1; down <= 2; down++)
        for (i32 across = -1; across <= 2; across++) {
            i32 place = MIN(MAX(y + down, 0), height - 1) * width + MIN(MAX(x + across, 0), width - 1);
            float weight = (down == 0 || down == 1 ? 0.375F : 0.125F) * (across == 0 || across == 1 ? 0.375F : 0.125F);
            sum = haze_add_scaled(sum, hazes[stage->haze_starts[level - 1] + (u32)place], weight);
        }
    hazes[stage->haze_starts[level] + item] = sum;
}

// Going back down, each level takes a share of the one above, which by then holds all that are coarser.
PICTURE_KERNEL(picture_spread_haze, 4096, IN(picture_stage, stage), VALUE(u32, level), VALUE(double, coarser_share),
               OUT(haze, hazes)) {
    i32 width = (i32)side_at_level(stage->width, level + 1), height = (i32)side_at_level(stage->height, level + 1);
    i32 x = (i32)(item % side_at_level(stage->width, level)), y = (i32)(item / side_at_level(stage->width, level));
    haze sum = {real3_all(0), 0};
    sum = haze_add_scaled(sum, hazes[stage->haze_starts[level] + item], 1 - (float)coarser_share);
    for (i32 down = 0; down < 2; down++)
        for (i32 across = 0; across < 2; across++) {
            i32 row = y / 2 + down * (y % 2 * 2 - 1), column = x / 2 + across * (x % 2 * 2 - 1);
            i32 place = MIN(MAX(row, 0), height - 1) * width + MIN(MAX(column, 0), width - 1);
            float weight = (down ? 0.25F : 0.75F) * (across ? 0.25F : 0.75F) * (float)coarser_share;
            sum = haze_add_scaled(sum, hazes[stage->haze_starts[level + 1] + (u32)place], weight);
        }
    hazes[stage->haze_starts[level] + item] = sum;
}

// Brightness goes with the logarithm of the number of particles along the line of sight.
PORTABLE real3 with_glow(GLOBAL const picture_stage *stage, real3 behind, haze glow) {
    if (!(glow.weight > 0))
        return behind;
    float level = REAL_FUNCTION(log)(1 + glow.weight * stage->glow_gain) * 0.165F;
    real3 colour = real3_scale(glow.colour, 1 / glow.weight);
    float cover = stage->is_dark ? real_smaller(2.7F * level * level, 1.0F) : smooth_step(1.7F * level);
    if (stage->is_dark && stage->is_by_group)
        colour = real3_add_scaled(colour, real3_sub(real3_all(1), colour), smooth_step(1.7F * level - 0.65F));
    return real3_add_scaled(behind, real3_sub(colour, behind), cover);
}

// The mean along a row or a column, of the pixels that lie on much the same surface. Its weights fall off in a straight
// line, which gives each place in the pattern an equal say and leaves no steps in a shadow's edge.
PORTABLE exposure smoothed(GLOBAL const picture_stage *stage, GLOBAL const pixel_surface *surfaces,
                           GLOBAL const exposure *exposures, u32 pixel, u32 stride, u32 before, u32 after) {
    pixel_surface own = surfaces[pixel];
    real3 steep = real3_scale(own.normal, 0.25F / pixel_size_at(stage, own.point));
    float sun = 0, sky = 0, total = 1e-20F;
    for (i32 step = -(i32)MIN(before, PATTERN_SIDE - 1U); step <= (i32)MIN(after, PATTERN_SIDE - 1U); step++) {
        u32 other = pixel + (u32)step * stride;
        float gap = real3_dot(real3_sub(surfaces[other].point, own.point), steep);
        float near = 1 - gap * gap, alike = real3_dot(surfaces[other].normal, own.normal);
        float weight = real_larger(near, 0.0F) * real_larger(alike, 0.0F) * (float)(PATTERN_SIDE - MAX(step, -step));
        sun += weight * exposures[other].sun, sky += weight * exposures[other].sky, total += weight;
    }
    exposure mean = {sun / total, sky / total};
    return mean;
}

PICTURE_KERNEL(picture_smooth_rows, 2048, IN(picture_stage, stage), IN(pixel_surface, surfaces), IN(exposure, felt),
               OUT(exposure, by_rows)) {
    u32 x = item % stage->width;
    by_rows[item] = surfaces[item].thing == NO_THING
                        ? felt[item]
                        : smoothed(stage, surfaces, felt, item, 1, x, stage->width - 1 - x);
}

PICTURE_KERNEL(picture_develop, 2048, IN(picture_stage, stage), IN(pixel_surface, surfaces), IN(pixel_light, lights),
               IN(exposure, by_rows), IN(haze, hazes), OUT(u32, pixels)) {
    pixel_light light = lights[item];
    real3 colour = light.rest;
    if (surfaces[item].thing != NO_THING) {
        u32 y = item / stage->width;
        exposure seen = smoothed(stage, surfaces, by_rows, item, stage->width, y, stage->height - 1 - y);
        colour = real3_add_scaled(real3_add_scaled(colour, light.from_sun, seen.sun), light.from_sky, seen.sky);
    }
    pixels[item] = pixel_of_light(stage, stage->has_glow ? with_glow(stage, colour, hazes[item]) : colour);
}

// Lays a label over the picture. Its pixels are already multiplied by their opacity.
PICTURE_KERNEL(picture_stamp, 4096, IN(u32, label), VALUE(u32, label_width), VALUE(u32, corner), VALUE(u32, width),
               OUT(u32, pixels)) {
    u32 place = corner + item / label_width * width + item % label_width;
    u32 over = label[item], under = pixels[place], mixed = 0xff000000U;
    for (u32 shift = 0; shift < 24; shift += 8)
        mixed |= MIN((over >> shift & 255) + ((under >> shift & 255) * (255 - (over >> 24)) + 127) / 255, 255U)
                 << shift;
    pixels[place] = mixed;
}
