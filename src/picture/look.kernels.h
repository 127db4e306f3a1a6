// Sending each pixel's rays, and lighting what they meet.
#pragma once

#include "picture/trace.h"

enum { MOST_PANES = 8, TILE_WIDTH = 8, TILE_HEIGHT = 4 };

#define FAR_AWAY 1e15F

// To the nearest sharp edge, in the world's units.
PORTABLE double distance_to_edge(solid form, vec3 point) {
    vec3 size = form.size;
    double x = size.x - fabs(point.x), y = size.y - fabs(point.y), z = size.z - fabs(point.z);
    if (form.kind == SOLID_BOX)
        return MAX(MIN(x, y), MIN(MAX(x, y), z));
    double across = sqrt(point.x * point.x + point.y * point.y) - (point.z > 0 ? size.y : size.x);
    return sqrt(across * across + z * z);
}

// From 0 to 1, how far a point is on the line that marks a shape's edges. Small shapes have none.
PORTABLE float outline_at(const scenery *all, u32 number, real3 point, float pixel) {
    GLOBAL const picture_stage *stage = all->stage;
    GLOBAL const drawn_shape *shape = all->shapes + (number - stage->first_shape);
    u32 kind = shape->solid.kind;
    float width = pixel * stage->line_width, gap = FAR_AWAY;
    if (kind == SOLID_BOX || kind == SOLID_CYLINDER || kind == SOLID_CONE) {
        vec3 offset = vec3_add_scaled(vec3_sub(stage->origin, shape->pose.position), real3_widen(point), stage->unit);
        gap = (float)(distance_to_edge(shape->solid, quaternion_turn_back(shape->pose.orientation, offset)) *
                      stage->per_unit);
    } else if (kind == SOLID_PLANE) {
        ball own = all->planes[number - stage->first_shape];
        for (u32 other = 0; other < stage->plane_count; other++)
            if (real_abs(real3_dot(own.centre, all->planes[other].centre)) < 0.999F)
                gap = real_smaller(gap, height_above(all->planes[other], point));
        if (!shape->is_floor)
            gap =
                real_smaller(gap, -largest_of(real3_max(real3_sub(stage->low, point), real3_sub(point, stage->high))));
    }
    if (gap > 1.5F * width)
        return 0;
    float size = (float)(all->things[number].radius * stage->per_unit);
    return smooth_step(1.5F - gap / width) * smooth_step(size / (12 * width) - 0.5F);
}

// From -1 to 1. It shows the camera's motion and the scale. The shifts keep both counts above zero.
PORTABLE float chequer_at(GLOBAL const picture_stage *stage, real3 point) {
    float x = real_clamp(real3_dot(point, stage->floor_x) + stage->floor_shift_x, 0, 2 * CHEQUER_SHIFT);
    float y = real_clamp(real3_dot(point, stage->floor_y) + stage->floor_shift_y, 0, 2 * CHEQUER_SHIFT);
    return (float)(2 * (((i32)x + (i32)y) & 1) - 1);
}

// Adds `share` of an opaque hit, whose floor may be fading into the background.
PORTABLE void add_surface(const scenery *all, sighting hit, real3 point, real3 direction, float outline, float share,
                          pixel_light *light) {
    GLOBAL const picture_stage *stage = all->stage;
    GLOBAL const thing *own = all->things + hit.thing;
    float tone = 1 - 0.45F * outline;
    if (own->kind != THING_WALL) {
        real3 halfway = real3_sub(stage->sun, direction);
        float along = real_larger(real3_dot(hit.normal, halfway), 0.0F);
        float glint = real_larger(along * along / real3_dot(halfway, halfway), 0.5F);
        for (u32 i = 0; i < 4; i++)
            glint *= glint;
        light->from_sun = real3_add(light->from_sun, real3_all(0.16F * glint * share));
        if (stage->is_by_group) // so that neighbours can be told apart, and seen to move
            tone *= 0.84F + 0.24F / 256 * (float)((u32)(own->id + 1) * 2654435761U >> 24);
    } else if (all->shapes[hit.thing - stage->first_shape].is_floor) {
        real3 aside = real3_without(point, hit.normal);
        float shown = hit.thing - stage->first_shape >= stage->plane_count
                          ? 1
                          : smooth_step(1.25F - 1.25F * real3_dot(aside, aside) * stage->per_floor_square);
        light->rest = real3_add_scaled(light->rest, stage->background, share * (1 - shown));
        share *= shown, tone *= 0.95F + 0.035F * chequer_at(stage, point);
    }
    real3 colour = real3_scale(colour_of(stage, own), tone * share);
    float facing = real_larger(real3_dot(hit.normal, stage->sun), 0.0F);
    float sky = 0.48F + 0.06F * real3_dot(hit.normal, stage->up) - 0.18F * real3_dot(hit.normal, direction);
    light->from_sun = real3_add_scaled(light->from_sun, colour, 0.54F * facing);
    light->from_sky = real3_add_scaled(light->from_sky, colour, 0.9F * sky);
    light->rest = real3_add_scaled(light->rest, colour, 0.1F * sky);
}

// Follows a line through glass, adding what it sees. It leaves the line's origin on the opaque thing that it gives.
PORTABLE sighting look_along(const scenery *all, sight_line *line, pixel_light *light) {
    GLOBAL const picture_stage *stage = all->stage;
    float share = 1 / (float)stage->samples;
    sighting hit;
    NO_UNROLL
    for (u32 panes = 0;; panes++) {
        hit = trace(all, *line, FAR_AWAY, RAY_OF_SIGHT);
        if (hit.thing == NO_THING || panes == MOST_PANES)
            break;
        real3 point = real3_add_scaled(line->origin, line->direction, hit.distance);
        float pixel = pixel_size_at(stage, point), clearance = 4e-6F * (1 + largest_of(real3_abs(point)));
        float outline = hit.thing < stage->first_shape ? 0 : outline_at(all, hit.thing, point, pixel);
        line->origin = real3_add_scaled(point, hit.normal, hit.side == SIDE_OPAQUE ? clearance : -clearance);
        if (hit.side == SIDE_OPAQUE) {
            add_surface(all, hit, point, line->direction, outline, share, light);
            return hit;
        }
        float slant = 1 + real3_dot(hit.normal, line->direction);
        float cover = real_larger(0.05F + 0.4F * slant * slant * slant * slant, 0.7F * outline);
        light->rest = real3_add_scaled(light->rest, stage->palette[GLASS_COLOUR], share * cover);
        share *= 1 - cover;
    }
    light->rest = real3_add_scaled(light->rest, stage->background, share);
    hit.thing = NO_THING;
    return hit;
}

// Adds what one ray to the sky and one to the sun find.
PORTABLE void feel_light(const scenery *all, real3 point, real3 normal, u32 number, exposure *felt) {
    GLOBAL const picture_stage *stage = all->stage;
    NO_UNROLL
    for (u32 purpose = RAY_TO_SKY; purpose <= RAY_TO_SUN; purpose++) {
        // The normal plus a point on a sphere is spread by the cosine.
        bool is_sun = purpose == RAY_TO_SUN;
        sight_line line = {point,
                           is_sun ? stage->to_sun[number] : real3_unit(real3_add(normal, stage->to_sky[number]))};
        if (real3_dot(line.direction, normal) <= 0)
            continue;
        sighting hit = trace(all, line, is_sun ? FAR_AWAY : stage->sky_range, purpose);
        float open = hit.distance / stage->sky_range;
        if (is_sun)
            felt->sun += hit.thing == NO_THING ? 1.0F : 0.0F;
        else
            felt->sky += open * (1.5F - 0.5F * open);
    }
}

// Items go by tiles, so that neighbours' rays stay together.
PICTURE_KERNEL(picture_look, 256, SCENERY_PARAMETERS, OUT(pixel_surface, surfaces), OUT(pixel_light, lights),
               OUT(exposure, exposures)) {
    const scenery all = {EACH(LISTED, SCENERY_PARAMETERS)};
    u32 tile = item / (TILE_WIDTH * TILE_HEIGHT), tiles_across = DIVIDE_UP(stage->width, TILE_WIDTH);
    u32 x = tile % tiles_across * TILE_WIDTH + item % TILE_WIDTH;
    u32 y = tile / tiles_across * TILE_HEIGHT + item / TILE_WIDTH % TILE_HEIGHT;
    if (x >= stage->width || y >= stage->height)
        return;
    pixel_surface surface = {real3_all(0), real3_all(0), NO_THING, 0};
    exposure felt = {0, 0};
    pixel_light light = {real3_all(0), real3_all(0), real3_all(0)};
    u32 lit = 0, in_pattern = x % PATTERN_SIDE + y % PATTERN_SIDE * PATTERN_SIDE;
    NO_UNROLL
    for (u32 sample = 0; sample < stage->samples; sample++) {
        sight_line line = line_through(stage, (float)x + stage->sample_x[sample], (float)y + stage->sample_y[sample]);
        sighting hit = look_along(&all, &line, &light);
        if (hit.thing == NO_THING || lit > sample / SAMPLES_PER_LIGHT)
            continue;
        if (lit == 0)
            surface.point = line.origin, surface.normal = hit.normal, surface.thing = hit.thing;
        feel_light(&all, line.origin, hit.normal, lit++ * PATTERN + in_pattern, &felt);
    }
    felt.sun /= (float)MAX(lit, 1U), felt.sky /= (float)MAX(lit, 1U);
    exposures[y * stage->width + x] = felt;
    surfaces[y * stage->width + x] = surface;
    lights[y * stage->width + x] = light;
}
