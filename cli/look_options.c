#include "look_options.h"

#include <stdlib.h>

bool has_look_options(const look_options *typed) {
    return typed->size || typed->samples || typed->world || typed->colour || typed->range || typed->background ||
           typed->walls || typed->cut || typed->camera || typed->target || typed->up || typed->azimuth ||
           typed->elevation || typed->zoom || typed->orbit || typed->follow || typed->orthographic ||
           typed->no_legend || typed->no_time;
}

static bool refuse(const char *option, const char *wanted, const char *text) {
    report_error(EXIT_BAD_INPUT, "%s takes %s, not '%s'", option, wanted, text);
    return false;
}

static bool read_numbers(const char *option, const char *text, int count, double *numbers) {
    static const char *const wanted[] = {"a number", "two numbers, such as 0,1", "three numbers, such as 0,0,1",
                                         "four numbers, such as 0,-1,0,0.5"};
    const char *rest = text;
    for (int i = 0; text && i < count; i++) {
        char *end;
        numbers[i] = strtod(rest, &end);
        if (end == rest || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return refuse(option, wanted[count - 1], text);
        rest = end + 1;
    }
    return true;
}

static bool read_size(const char *text, tumble_picture_def *look) {
    if (!text)
        return true;
    char *end;
    long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > TUMBLE_MAX_PICTURE_SIDE || height > TUMBLE_MAX_PICTURE_SIDE)
        return refuse("--size", "a width and a height from 1 to 8192, such as 1920x1080", text);
    look->width = (int32_t)width, look->height = (int32_t)height;
    return true;
}

static bool read_colouring(const char *text, tumble_picture_def *look) {
    for (tumble_colouring by = TUMBLE_COLOUR_GROUP; text && tumble_colouring_name(by); by++)
        if (strcmp(text, tumble_colouring_name(by)) == 0) {
            if (by != look->colouring)
                look->range[0] = look->range[1] = NAN;
            look->colouring = by;
            return true;
        }
    return !text || refuse("--colour", "group, speed, radius, force or stress", text);
}

static bool read_walls(const char *text, tumble_wall_look *walls) {
    static const char *const names[] = {"auto", "cutaway", "translucent", "opaque", "hidden"};
    for (size_t i = 0; text && i < sizeof names / sizeof *names; i++)
        if (strcmp(text, names[i]) == 0) {
            *walls = (tumble_wall_look)i;
            return true;
        }
    return !text || refuse("--walls", "auto, cutaway, translucent, opaque or hidden", text);
}

static bool read_cut(const char *text, tumble_picture_def *look) {
    double cut[4];
    if (!text || !read_numbers("--cut", text, 4, cut))
        return !text;
    double length = hypot(hypot(cut[0], cut[1]), cut[2]);
    for (int axis = 0; axis < 3 && length > 0; axis++)
        look->cut_normal[axis] = cut[axis] / length, look->cut_point[axis] = cut[3] * (cut[axis] / length);
    return length > 0 || refuse("--cut", "a direction that is not zero", text);
}

// What is typed replaces whatever the scene had that would override it.
static bool read_camera(const look_options *typed, tumble_camera *camera) {
    if ((typed->camera && (typed->azimuth || typed->elevation)) || (typed->target && typed->follow)) {
        report_error(EXIT_BAD_INPUT, "give %s, not both",
                     typed->target && typed->follow ? "--target or --follow" : "--camera or its angles");
        return false;
    }
    if (typed->azimuth || typed->elevation || typed->follow)
        camera->position[0] = camera->position[1] = camera->position[2] = NAN;
    if (typed->target)
        camera->follow = TUMBLE_NO_BODY;
    camera->orthographic |= typed->orthographic;
    return read_numbers("--camera", typed->camera, 3, camera->position) &&
           read_numbers("--target", typed->target, 3, camera->target) &&
           read_numbers("--up", typed->up, 3, camera->up) &&
           read_numbers("--azimuth", typed->azimuth, 1, &camera->azimuth) &&
           read_numbers("--elevation", typed->elevation, 1, &camera->elevation) &&
           read_numbers("--zoom", typed->zoom, 1, &camera->zoom) &&
           read_numbers("--orbit", typed->orbit, 1, &camera->orbit);
}

bool read_look_options(const look_options *typed, const tumble_painter *painter, tumble_picture_def *look) {
    long samples = look->samples, world = look->world_index;
    if ((typed->samples && !read_whole_number("--samples", typed->samples, 1, TUMBLE_MAX_PICTURE_SAMPLES, &samples)) ||
        (typed->world && !read_whole_number("--world", typed->world, 0, INT32_MAX, &world)))
        return false;
    look->samples = (int32_t)samples, look->world_index = (int32_t)world;
    look->shows_legend &= !typed->no_legend, look->shows_time &= !typed->no_time;
    if (typed->follow &&
        report_status(tumble_painter_find_body(painter, typed->follow, look->world_index, &look->camera.follow)))
        return false;
    if (!read_size(typed->size, look) || !read_colouring(typed->colour, look) ||
        !read_numbers("--range", typed->range, 2, look->range))
        return false;
    if (typed->range && look->colouring == TUMBLE_COLOUR_GROUP) {
        report_error(EXIT_BAD_INPUT, "--range has no effect on colours by group; give --colour too");
        return false;
    }
    return read_numbers("--background", typed->background, 3, look->background) &&
           read_walls(typed->walls, &look->walls) && read_cut(typed->cut, look) && read_camera(typed, &look->camera);
}
