// The domain, as particles and mutual gravity meet it. The grain solver has its own.
#pragma once

#include "tumble/domain.h"
#include "world/box.kernels.h"

// Derived from the domain and the clock.
typedef struct domain_box {
    box_settings sent;
    box_settings_buffer settings;
    vec3_buffer images; // the shifts of those that pull
    u32_buffer marks, departures;
    real_buffer scratch;
} domain_box;

u32 box_image_count(const tumble_world *world);

// Whether kernels need the time, which limits how many steps may be queued.
bool box_slides(const tumble_world *world);

// To be called before anything below is queued, and again once steps have been taken.
tumble_status box_send(tumble_world *world);

// For the time `ahead` steps after the start of the pass.
tumble_status box_queue_images(tumble_world *world, double ahead);

// Wraps or removes the particles from `first_row` on that were put outside. Under shear it wraps grains too, since
// that changes their velocities.
tumble_status box_admit(tumble_world *world, u32 first_row);

// Whether particles can leave. The host then looks after every step, so that gravity loses them at a set one.
bool box_removes_particles(const tumble_world *world);
tumble_status box_remove_departed(tumble_world *world, u32 first_row);
