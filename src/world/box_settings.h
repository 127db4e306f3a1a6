// The domain as the particles' kernels take it.
#pragma once

#include "device/kernel.h"
#include "space/hill.h"
#include "space/periodic.h"

typedef struct box_settings {
    vec3 low, high;
    vec3 period; // 0 on an open axis
    double orbit;
    double slide_period, slide_speed, slide_start, slide_start_time; // all 0 unless images slide
    double epoch_time, first_step, time_step;                        // likewise
    i32 ghosts;
    u32 wraps;
} box_settings;

BUFFER_ELEMENT(box_settings)

// How far the image above has slid, so many steps after the settings were sent. The explicit fma gives every kernel the
// same bits.
PORTABLE double box_offset(GLOBAL const box_settings *box, double steps) {
    if (box->slide_period == 0)
        return 0;
    double time = fma(box->first_step + steps, box->time_step, box->epoch_time);
    double slid = fma(box->slide_speed, time - box->slide_start_time, box->slide_start);
    return fma(-box->slide_period, floor(slid / box->slide_period), slid);
}

PORTABLE bool is_in_box(GLOBAL const box_settings *box, vec3 position) {
    return is_between(position, box->low, box->high);
}

// Gives the velocity that it has there.
PORTABLE vec3 wrap_particle(GLOBAL const box_settings *box, double steps, vec3 *position, vec3 velocity) {
    if (!box->wraps || is_in_box(box, *position))
        return velocity;
    double images = wrap_into(position, box->low, box->high, box->period, box->orbit > 0, box_offset(box, steps));
    return boosted(velocity, box->orbit > 0, -images * box->slide_speed);
}

PORTABLE vec3 opening_kick(GLOBAL const box_settings *box, vec3 position, vec3 velocity, vec3 acceleration,
                           double step) {
    return box->orbit > 0 ? hill_opening_kick(box->orbit, position, velocity, acceleration, step)
                          : vec3_add_scaled(velocity, acceleration, step / 2);
}

PORTABLE vec3 closing_kick(GLOBAL const box_settings *box, vec3 position, vec3 velocity, vec3 acceleration,
                           double step) {
    return box->orbit > 0 ? hill_closing_kick(box->orbit, position, velocity, acceleration, step)
                          : vec3_add_scaled(velocity, acceleration, step / 2);
}
