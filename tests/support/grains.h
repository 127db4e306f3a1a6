// Short ways to make worlds of grains and walls.
#pragma once

#include "core/quaternion.h"
#include "support/worlds.h"

// Named "default": density 2500, young 1e7, poisson 0.3, restitution 0.5 and friction 0.5.
tumble_material_def soft_material(void);

// A batch on the back end under test, with that material and no gravity.
tumble_world *grain_world(tumble_precision precision, size_t worlds, double time_step, tumble_material_def material);

void use_hooke(tumble_world *world, double stiffness);
void set_gravity(tumble_world *world, int32_t world_index, vec3 acceleration);

// From `low` to `high` on the axes named in `periodic`, such as "xy", and unbounded on the others.
tumble_domain_def periodic_domain(vec3 low, vec3 high, const char *periodic);

typedef struct grain {
    vec3 position, velocity, spin;
    double radius;
    double mass; // 0: from the density
    const char *material, *group;
    size_t world;
    bool fixed;
} grain;

tumble_id add_grain(tumble_world *world, grain grain);

// Adds what the fill places, with `def` for all else. Velocities are random, up to `speed`. Gives the count.
size_t add_fill(tumble_world *world, const tumble_fill_def *fill, tumble_grains_def def, double speed);

tumble_shape_def box_shape(vec3 sides, vec3 centre);
tumble_body_def wall_of(const tumble_shape_def *shape, tumble_motion motion, size_t world_index);
tumble_id add_wall(tumble_world *world, tumble_body_def def);
tumble_id add_floor(tumble_world *world, size_t world_index, const char *material); // the plane z = 0
tumble_body_state state_of_wall(tumble_world *world, tumble_id wall);

size_t contact_count_of(tumble_world *world);
tumble_contact contact_of(tumble_world *world, tumble_id first); // fails unless it is first in just one
tumble_diagnostics diagnostics_in(tumble_world *world, size_t world_index);
double stable_step_of(tumble_world *world);

double mass_of_sphere(const tumble_material_def *material, double radius);
double hertz_modulus(const tumble_material_def *material); // of two bodies of it

// Of an elastic impact, from Hertz's theory.
double hertz_duration(const tumble_material_def *material, double effective_mass, double effective_radius,
                      double speed);
double hertz_overlap(const tumble_material_def *material, double effective_radius, double force);
