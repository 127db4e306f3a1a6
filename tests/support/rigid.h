// Short ways to build worlds of rigid bodies on the back end under test, and to read them.
#pragma once

#include "core/quaternion.h"
#include "core/random.h"
#include "support/backend.h"
#include "support/worlds.h"

#define GRAVITY 9.81
#define FRAME (1.0 / 120)

// Gravity is down z. The default material has a density of 1000.
tumble_world *rigid_world(double step, double friction);
tumble_world *rigid_world_from(tumble_world_def def, double step, double friction);
void pull_towards(tumble_world *world, vec3 acceleration);
void set_solver(tumble_world *world, int32_t substeps, bool sleep);

// A density of 1000, with nothing else stated.
tumble_material_def default_stuff(double friction);

tumble_shape_def ball_shape(double radius);
tumble_shape_def brick_shape(double x, double y, double z);
tumble_shape_def round_shape(tumble_shape_kind kind, double radius, double length);

// The shape must outlive the definition.
tumble_body_def body_at(const tumble_shape_def *shape, vec3 position);
tumble_id place_body(tumble_world *world, tumble_body_def def);
tumble_id place_shape(tumble_world *world, tumble_shape_def shape, vec3 position);
tumble_id place_wall(tumble_world *world, tumble_shape_def shape, vec3 position);
tumble_id place_floor(tumble_world *world);

// A square of 2 cells^2 triangles at z = 0, about the origin.
tumble_mesh *flat_grid(double side, u32 cells);

tumble_joint_def joint_between(tumble_joint_type type, tumble_id first, tumble_id second, vec3 anchor, vec3 axis);
tumble_joint_id place_joint(tumble_world *world, tumble_joint_def def);

typedef struct body_view {
    vec3 position, velocity, spin, force, torque, impulse;
    quaternion orientation;
    double mass;
    bool is_asleep;
} body_view;

body_view view_of(tumble_world *world, tumble_id body);
tumble_joint_state joint_of(tumble_world *world, tumble_joint_id joint);
tumble_diagnostics totals_now(tumble_world *world);
void set_moving(tumble_world *world, tumble_id body, vec3 velocity, vec3 spin);
void run_for(tumble_world *world, double seconds);
