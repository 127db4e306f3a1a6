// Domains for tests, and restarts in them.
#pragma once

#include "support/grains.h"

// Periodic in x and y. It is off the orbit and not square, so that no mistake of axis or origin can hide.
static inline tumble_domain_def ring_patch(double orbit) {
    tumble_domain_def def = periodic_domain(vec3_of(-1, -2, 0), vec3_of(1.5, 1, 0), "xy");
    def.orbit = orbit;
    return def;
}

typedef struct phase {
    vec3 position, velocity;
} phase;

// The image of it that is in a patch whose images were in line at time 0.
static inline phase image_in(const tumble_domain_def *patch, double time, phase own) {
    double width = patch->max[0] - patch->min[0], length = patch->max[1] - patch->min[1];
    double moved = -width * floor((own.position.x - patch->min[0]) / width);
    own.position.x += moved;
    own.velocity.y -= 1.5 * patch->orbit * moved;
    own.position.y -= 1.5 * patch->orbit * moved * time;
    own.position.y -= length * floor((own.position.y - patch->min[1]) / length);
    return own;
}

// Takes `steps` in `straight` at once, and in its twin in pieces, with looks and a restart between. Destroys both.
static inline void assert_restarts_exactly(tumble_world *straight, tumble_world *twin, uint64_t steps) {
    tumble_device_def device = test_world_def().device;
    tumble_world *restored;
    assert_ok(tumble_step(straight, steps));
    assert_ok(tumble_step(twin, 1));
    (void)diagnostics_of(twin);
    assert_ok(tumble_step(twin, steps / 2));
    assert_ok(tumble_world_save(twin, scratch_file("twin.h5")));
    assert_ok(tumble_world_load(scratch_file("twin.h5"), &device, &restored));
    assert_ok(tumble_step(restored, steps - steps / 2 - 1));
    assert_same_state(restored, straight);
    tumble_world_destroy(straight), tumble_world_destroy(twin), tumble_world_destroy(restored);
}
