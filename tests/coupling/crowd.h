// A periodic cloud of spheres and clumps, with a body of every shape and a motorised chain thrown through it.
#pragma once

#include "../geometry/meshes.h"
#include "support/grains.h"
#include "support/rigid.h"

enum { LOOSE_BODIES = 7, LINKS = 3, CROWD_BODIES = LOOSE_BODIES + LINKS };

static inline void set_every(tumble_world *world, uint64_t every, bool sleep) {
    tumble_solver_def def = tumble_default_solver();
    def.every = every, def.sleep = sleep;
    assert_ok(tumble_set_solver(world, &def));
}

// A trough along y, open towards +z, whose outline is 6 by 4 with walls 1 thick.
static inline tumble_mesh *trough_mesh(double unit, double length) {
    enum { CORNERS = 8, CAP = 6 };
    static const double outline[CORNERS][2] = {{-3, -2}, {3, -2}, {3, 2}, {2, 2}, {2, -1}, {-2, -1}, {-2, 2}, {-3, 2}};
    static const uint32_t cap[CAP][3] = {{0, 1, 4}, {0, 4, 5}, {1, 2, 3}, {1, 3, 4}, {0, 5, 6}, {0, 6, 7}};
    vec3 vertices[2 * CORNERS];
    uint32_t indices[2 * (CORNERS + CAP)][3];
    for (uint32_t i = 0; i < CORNERS; i++) {
        uint32_t next = (i + 1) % CORNERS;
        vertices[i] = vec3_of(unit * outline[i][0], -length / 2, unit * outline[i][1]);
        vertices[CORNERS + i] = vec3_add(vertices[i], vec3_of(0, length, 0));
        const uint32_t side[] = {i, CORNERS + i, next, next, CORNERS + i, CORNERS + next};
        memcpy(indices + 2 * i, side, sizeof side);
    }
    for (uint32_t i = 0; i < 3 * CAP; i++) {
        indices[2 * CORNERS + i / 3][i % 3] = cap[i / 3][i % 3];
        indices[2 * CORNERS + CAP + i / 3][2 - i % 3] = CORNERS + cap[i / 3][i % 3];
    }
    return mesh_of(vertices, COUNT_OF(vertices), indices[0], COUNT_OF(indices));
}

static inline tumble_shape_def mesh_shape(tumble_shape_kind kind, const tumble_mesh *mesh) {
    tumble_shape_def shape = tumble_default_shape(kind);
    shape.mesh = mesh;
    return shape;
}

static inline void add_crowd_bodies(tumble_world *world, int32_t world_index, bool has_chain, random_stream *random) {
    tumble_mesh *trough = trough_mesh(0.006, 0.03);
    const tumble_shape_def shapes[LOOSE_BODIES] = {ball_shape(0.015),
                                                   brick_shape(0.03, 0.02, 0.025),
                                                   round_shape(TUMBLE_SHAPE_CAPSULE, 0.008, 0.015),
                                                   round_shape(TUMBLE_SHAPE_CYLINDER, 0.015, 0.02),
                                                   round_shape(TUMBLE_SHAPE_CONE, 0.015, 0.03),
                                                   mesh_shape(TUMBLE_SHAPE_CONVEX, trough),
                                                   mesh_shape(TUMBLE_SHAPE_MESH, trough)};
    const tumble_shape_def link = brick_shape(0.03, 0.015, 0.015);
    for (int i = 0; i < (has_chain ? CROWD_BODIES : LOOSE_BODIES); i++) {
        bool is_link = i >= LOOSE_BODIES;
        div_t place = div(i, 4);
        vec3 position = is_link ? vec3_of(0.035 * (i - LOOSE_BODIES - 1), 0.045, 0)
                                : vec3_of(0.042 * (place.rem - 1.5), 0.045 * (place.quot - 1), 0);
        tumble_body_def def = body_at(is_link ? &link : shapes + i, position);
        def.world_index = world_index, def.meets = has_chain ? def.meets : 0;
        if (!is_link)
            vec3_store(def.velocity, random_point(random, 0.5)), vec3_store(def.spin, random_point(random, 20));
        tumble_id id = place_body(world, def);
        if (i <= LOOSE_BODIES)
            continue;
        tumble_joint_def joint = joint_between(TUMBLE_JOINT_HINGE, id - 1, id,
                                               vec3_sub(position, vec3_of(0.0175, 0, 0)), vec3_of(0, i % 2, !(i % 2)));
        joint.coordinates[0].motor = tumble_default_motor(TUMBLE_MOTOR_SPEED, 15);
        joint.coordinates[0].motor.max_effort = 0.01;
        place_joint(world, joint);
    }
    tumble_mesh_destroy(trough);
}

static inline void add_crowd_grains(tumble_world *world, int32_t world_index, random_stream *random) {
    const double dumbbell[] = {-0.5, 0, 0, 1, 0.5, 0, 0, 1};
    int32_t clump;
    assert_ok(tumble_add_clump(world, dumbbell, 2, &clump));
    for (int side = -1; side <= 1; side += 2) {
        enum { COLUMNS = 9, ROWS = 7, COUNT = COLUMNS * ROWS };
        vec3 positions[COUNT], velocities[COUNT];
        double radii[COUNT];
        for (int i = 0; i < COUNT; i++) {
            div_t place = div(i, COLUMNS);
            positions[i] = vec3_of(0.019 * (place.rem - 4), 0.019 * (place.quot - 3), 0.024 * side);
            velocities[i] = vec3_add(vec3_of(0, 0, side > 0 ? -1 : 0.7), random_point(random, 0.2));
            radii[i] = 0.005 + 0.002 * random_uniform(random);
        }
        tumble_grains_def def = tumble_default_grains();
        def.count = COUNT, def.positions = &positions->x, def.velocities = &velocities->x, def.radii = radii;
        def.clump = side > 0 ? clump : TUMBLE_NO_CLUMP, def.world_index = world_index;
        assert_ok(tumble_add_grains(world, &def, NULL));
    }
}

// The bodies get the first ids. They stand in a layer at z = 0, between two of grains that close on it.
static inline void add_crowd(tumble_world *world, int32_t world_index, bool has_chain) {
    random_stream random = random_start(7, 0);
    add_crowd_bodies(world, world_index, has_chain, &random);
    add_crowd_grains(world, world_index, &random);
}

static inline tumble_world *empty_for_crowds(tumble_precision precision, size_t worlds, uint64_t every) {
    tumble_material_def material = soft_material();
    material.young = 5e6, material.rolling_friction = 0.1;
    tumble_world *world = grain_world(precision, worlds, 4e-5, material);
    set_every(world, every, false);
    return world;
}
