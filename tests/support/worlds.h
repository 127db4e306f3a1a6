// Ready-made worlds, and short ways to change and read them.
#pragma once

#include "core/memory.h"
#include "support/bodies.h"

#define assert_vec3_near(value, expected, tolerance) assert_below(vec3_length(vec3_sub(value, expected)), tolerance)

tumble_world *empty_world(tumble_world_def def);

// Adds to world 0.
void add_body(tumble_world *world, const char *group, vec3 position, vec3 velocity, double mass);

vec3 position_of(tumble_world *world, tumble_id body);
vec3 velocity_of(tumble_world *world, tumble_id body);
vec3 acceleration_of(tumble_world *world, tumble_id body);
vec3 spin_of_grain(tumble_world *world, tumble_id grain);
double potential_of(tumble_world *world, tumble_id body);

// `group` may be NULL, for all.
void set_damping(tumble_world *world, int32_t world_index, double rate, bool internal, const char *group);

// With G = 1.
tumble_field_def field_of(tumble_field_model model, double mass, double scale_radius, double scale_height);

// Enough bodies that the device under test uses its kernels for large worlds.
size_t crowd_size(void);

// A batch of two that uses every part of a world's state. World 0 holds `count` bodies and a few more.
tumble_world *busy_world(tumble_world_def def, size_t count);
