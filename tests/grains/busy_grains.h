// Runs that use every part of the grain solver's state, with changes at set steps.
#pragma once

#include "geometry/meshes.h"
#include "support/grains.h"

typedef enum busy_kind {
    BUSY_SHEARED,     // periodic, with a domain that removes
    BUSY_PULLED,      // the same without shear, and with a fixed potential and internal damping
    BUSY_GRAVITATING, // unbounded, with particles
    BUSY_KINDS
} busy_kind;

enum { BUSY_STEPS = 420, STEPS_BETWEEN_CHANGES = 60 };

static const double BUSY_CLUMP[3][4] = {{0, 0, 0, 0.5}, {0.7, 0, 0, 0.4}, {0.1, 0.6, 0.1, 0.2}};

// A layer one unit deep.
static inline void add_busy_layer(tumble_world *world, double bottom, double least, double largest, int32_t clump,
                                  int32_t world_index) {
    tumble_shape_def region = box_shape(vec3_of(2.4, 2.4, 1), vec3_of(0, 0, bottom + 0.5));
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    tumble_grains_def def = tumble_default_grains();
    fill.shape = &region, fill.min_radius = least, fill.max_radius = largest, fill.slope = -2;
    fill.count = 70, fill.as_many_as_fit = true;
    if (clump != TUMBLE_NO_CLUMP)
        fill.clump_spheres = (const double *)BUSY_CLUMP, fill.clump_sphere_count = COUNT_OF(BUSY_CLUMP);
    def.clump = clump, def.world_index = world_index;
    def.material = clump == TUMBLE_NO_CLUMP ? NULL : "sticky";
    add_fill(world, &fill, def, 3);
}

// Ids 0 to 2: a belt that vanishes, a turning mesh and a paddle on a path.
static inline void add_busy_walls(tumble_world *world) {
    const double path[3][8] = {
        {0, -1, 0, 1, 1, 0, 0, 0}, {0.2, 0, 0, 0.9, 1, 0, 0, 0.3}, {0.35, 0, 1, 0.9, 1, 0, 1, 0}};
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE), shell = tumble_default_shape(TUMBLE_SHAPE_MESH);
    tumble_shape_def blade = box_shape(vec3_of(0.2, 1, 0.1), vec3_of(0, 0, 0));
    tumble_mesh *mesh = box_mesh(vec3_of(2, 2, 1), 12);
    shell.mesh = mesh, shell.position[2] = -0.5;
    tumble_body_def belt = wall_of(&plane, TUMBLE_MOTION_FIXED, 0), table = wall_of(&shell, TUMBLE_MOTION_DRIVEN, 1),
                    paddle = wall_of(&blade, TUMBLE_MOTION_DRIVEN, 0);
    belt.surface_velocity[1] = 2, belt.active[1] = 0.25;
    table.spin[2] = 3, table.material = "sticky";
    paddle.path = (const double *)path, paddle.path_rows = COUNT_OF(path);
    add_wall(world, belt), add_wall(world, table), add_wall(world, paddle);
    tumble_mesh_destroy(mesh);
}

static inline tumble_world *busy_grains(tumble_world_def def, busy_kind kind) {
    def.worlds = 2, def.time_step = 1e-3;
    def.gravity.uniform[2] = -30, def.gravity.mutual = kind == BUSY_GRAVITATING;
    def.gravity.G = 1e-3, def.gravity.softening = 0.1;
    tumble_world *world = empty_world(def);
    tumble_material_def material = soft_material();
    material.rolling_friction = 0.1, material.twisting_friction = 0.05;
    assert_ok(tumble_set_material(world, &material));
    material.name = "sticky", material.surface_energy = 300, material.cohesion_strength = 100;
    assert_ok(tumble_set_material(world, &material));
    tumble_pair_def pair = tumble_default_pair();
    pair.materials[0] = "sticky", pair.friction = 0.9;
    assert_ok(tumble_set_pair(world, &pair));
    tumble_domain_def domain = periodic_domain(vec3_of(-1.25, -1.25, 0), vec3_of(1.25, 1.25, 0), "xy");
    domain.min[2] = -0.1, domain.remove_outside = true, domain.strain_rate = kind == BUSY_SHEARED ? 1.5 : 0;
    if (kind != BUSY_GRAVITATING)
        assert_ok(tumble_set_domain(world, &domain));
    add_busy_walls(world);
    int32_t clump;
    uint32_t plane;
    assert_ok(tumble_add_clump(world, (const double *)BUSY_CLUMP, COUNT_OF(BUSY_CLUMP), &clump));
    assert_ok(tumble_add_flow_plane(world, 0, (const double[]){0, 0, 0.5}, (const double[]){0, 0, -1}, &plane));
    add_busy_layer(world, 0, 0.09, 0.4, TUMBLE_NO_CLUMP, 0);
    add_busy_layer(world, 0, 0.3, 0.3, clump, 1);
    add_grain(world, (grain){{0, 0, 1.3}, .radius = 0.3, .world = 1, .fixed = true});
    if (kind == BUSY_GRAVITATING)
        add_body(world, "stars", vec3_of(0, 0, 3), vec3_of(1, 0, 0), 1e4);
    tumble_field_def field = field_of(TUMBLE_FIELD_PLUMMER, 20, 1, 0);
    tumble_damping_def damping = tumble_default_damping();
    damping.linear = 0.5, damping.angular = 2, damping.internal = kind != BUSY_SHEARED;
    assert_ok(tumble_set_damping(world, 0, &damping));
    if (kind == BUSY_PULLED)
        assert_ok(tumble_add_field(world, &field, NULL));
    return world;
}

// Call it once whenever the count of steps reaches a multiple of STEPS_BETWEEN_CHANGES.
static inline void change_busy_grains(tumble_world *world) {
    uint64_t turn = tumble_steps_taken(world) / STEPS_BETWEEN_CHANGES;
    if (turn == 1) // smaller than any so far, which renumbers the levels
        add_busy_layer(world, 1.6, 0.06, 0.2, TUMBLE_NO_CLUMP, 1);
    if (turn == 2)
        assert_ok(tumble_remove_grains(world, tumble_range(4, 5)));
    if (turn == 3)
        assert_ok(tumble_set_velocities(world, tumble_range(1, 1), (const double[]){0.1, 2, 3}));
    if (turn == 3) { // the lists are kept
        tumble_pair_def pair = tumble_default_pair();
        pair.friction = 0.2, pair.restitution = 0.3;
        assert_ok(tumble_set_pair(world, &pair));
    }
    if (turn == 4)
        assert_ok(tumble_set_time_step(world, 8e-4));
    if (turn == 5)
        assert_ok(tumble_set_body_velocity(world, 1, (const double[]){1, 0, 0.2}, NULL));
    if (turn == 6)
        add_busy_layer(world, 2, 0.3, 0.3, 0, 0);
}
