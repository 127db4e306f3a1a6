// The options that say how a picture looks.
#pragma once

#include "command.h"

// As typed. Those that are not given leave the look as it is.
typedef struct look_options {
    const char *size, *samples, *world, *colour, *range, *background, *walls, *cut;
    const char *camera, *target, *up, *azimuth, *elevation, *zoom, *orbit, *follow;
    bool orthographic, no_legend, no_time;
} look_options;

// clang-format off
#define LOOK_OPTIONS(typed)                                                                                       \
    {"--size", "WxH", "in pixels (default: 1280x720)", .value = &(typed).size},                                   \
    {"--samples", "N", "rays through each pixel: 1 is quickest, 16 for print (default: 4)",                       \
     .value = &(typed).samples},                                                                                  \
    {"--world", "N", "which world of a batch (default: 0)", .value = &(typed).world},                             \
    {"--colour", "BY", "group (default), speed, radius, force or stress", .value = &(typed).colour},              \
    {"--range", "LOW,HIGH", "the values at the ends of the colour map", .value = &(typed).range},                 \
    {"--background", "R,G,B", "each from 0 to 1", .value = &(typed).background},                                  \
    {"--walls", "LOOK", "auto (default), cutaway, translucent, opaque or hidden", .value = &(typed).walls},       \
    {"--cut", "X,Y,Z,D", "leave out what lies beyond D along this direction", .value = &(typed).cut},             \
    {"--camera", "X,Y,Z", "where it stands (default: far enough back to see all)", .value = &(typed).camera},     \
    {"--target", "X,Y,Z", "what it looks at", .value = &(typed).target},                                          \
    {"--up", "X,Y,Z", "(default: against gravity, or along z)", .value = &(typed).up},                            \
    {"--azimuth", "RADIANS", "of the camera, from x towards y", .value = &(typed).azimuth},                       \
    {"--elevation", "RADIANS", "of the camera, above the level", .value = &(typed).elevation},                    \
    {"--zoom", "FACTOR", "magnify", .value = &(typed).zoom},                                                      \
    {"--orbit", "RATE", "circle the target, in radians a unit of time", .value = &(typed).orbit},                 \
    {"--follow", "BODY", "keep this body in the middle", .value = &(typed).follow},                               \
    {"--orthographic", NULL, "no perspective", .flag = &(typed).orthographic},                                    \
    {"--no-legend", NULL, "leave out the key to the colours", .flag = &(typed).no_legend},                        \
    {"--no-time", NULL, "leave out the time", .flag = &(typed).no_time}
// clang-format on

bool has_look_options(const look_options *typed);

// Prints a usage error and returns false if one of them is wrong.
bool read_look_options(const look_options *typed, const tumble_painter *painter, tumble_picture_def *look);
