#include "support/rigid.h"

tumble_material_def default_stuff(double friction) {
    tumble_material_def stuff = tumble_default_material();
    stuff.name = "default", stuff.density = 1000, stuff.friction = friction;
    return stuff;
}

tumble_world *rigid_world_from(tumble_world_def def, double step, double friction) {
    def.time_step = step, def.gravity.uniform[2] = -GRAVITY;
    tumble_world *world = empty_world(def);
    tumble_material_def stuff = default_stuff(friction);
    assert_ok(tumble_set_material(world, &stuff));
    return world;
}

tumble_world *rigid_world(double step, double friction) {
    return rigid_world_from(test_world_def(), step, friction);
}

void pull_towards(tumble_world *world, vec3 acceleration) {
    assert_ok(tumble_set_uniform_gravity(world, TUMBLE_ALL_WORLDS,
                                         (double[]){acceleration.x, acceleration.y, acceleration.z}));
}

void set_solver(tumble_world *world, int32_t substeps, bool sleep) {
    tumble_solver_def def = tumble_default_solver();
    def.substeps = substeps, def.sleep = sleep;
    assert_ok(tumble_set_solver(world, &def));
}

tumble_shape_def round_shape(tumble_shape_kind kind, double radius, double length) {
    tumble_shape_def shape = tumble_default_shape(kind);
    shape.radius = radius, shape.length = length;
    return shape;
}

tumble_shape_def ball_shape(double radius) {
    return round_shape(TUMBLE_SHAPE_SPHERE, radius, 0);
}

tumble_shape_def brick_shape(double x, double y, double z) {
    tumble_shape_def shape = tumble_default_shape(TUMBLE_SHAPE_BOX);
    vec3_store(shape.sides, vec3_of(x, y, z));
    return shape;
}

tumble_body_def body_at(const tumble_shape_def *shape, vec3 position) {
    tumble_body_def def = tumble_default_body();
    def.shapes = shape;
    vec3_store(def.position, position);
    return def;
}

tumble_id place_body(tumble_world *world, tumble_body_def def) {
    tumble_id id;
    assert_ok(tumble_add_body(world, &def, &id));
    return id;
}

tumble_id place_shape(tumble_world *world, tumble_shape_def shape, vec3 position) {
    return place_body(world, body_at(&shape, position));
}

tumble_id place_wall(tumble_world *world, tumble_shape_def shape, vec3 position) {
    tumble_body_def def = body_at(&shape, position);
    def.motion = TUMBLE_MOTION_FIXED;
    return place_body(world, def);
}

tumble_id place_floor(tumble_world *world) {
    return place_shape(world, tumble_default_shape(TUMBLE_SHAPE_PLANE), vec3_of(0, 0, 0));
}

tumble_mesh *flat_grid(double side, u32 cells) {
    size_t row = cells + 1, count = (size_t)cells * cells;
    double *vertices = calloc(3 * row * row, sizeof *vertices);
    u32 *indices = calloc(6 * count, sizeof *indices);
    for (size_t i = 0; i < row * row; i++) {
        size_t x = i % row, y = i / row;
        vec3_store(vertices + 3 * i, vec3_of(side * ((double)x / cells - 0.5), side * ((double)y / cells - 0.5), 0));
    }
    for (size_t i = 0; i < count; i++) {
        u32 corner = (u32)(i / cells * row + i % cells), above = corner + (u32)row;
        memcpy(indices + 6 * i, (u32[]){corner, corner + 1, above + 1, corner, above + 1, above}, 6 * sizeof *indices);
    }
    tumble_mesh_def def = {sizeof def, vertices, row * row, indices, 2 * count};
    tumble_mesh *mesh;
    assert_ok(tumble_mesh_create(&def, &mesh));
    free(vertices), free(indices);
    return mesh;
}

tumble_joint_def joint_between(tumble_joint_type type, tumble_id first, tumble_id second, vec3 anchor, vec3 axis) {
    tumble_joint_def def = tumble_default_joint(type);
    def.bodies[0] = first, def.bodies[1] = second;
    vec3_store(def.anchor, anchor), vec3_store(def.axis, axis);
    return def;
}

tumble_joint_id place_joint(tumble_world *world, tumble_joint_def def) {
    tumble_joint_id id;
    assert_ok(tumble_add_joint(world, &def, &id));
    return id;
}

body_view view_of(tumble_world *world, tumble_id body) {
    tumble_body_state state = {.size = sizeof state};
    assert_ok(tumble_get_body(world, body, &state));
    return (body_view){vec3_load(state.position),
                       vec3_load(state.velocity),
                       vec3_load(state.spin),
                       vec3_load(state.force),
                       vec3_load(state.torque),
                       vec3_load(state.impulse),
                       quaternion_load(state.orientation),
                       state.mass,
                       state.is_asleep};
}

tumble_joint_state joint_of(tumble_world *world, tumble_joint_id joint) {
    tumble_joint_state state = {.size = sizeof state};
    assert_ok(tumble_get_joint(world, joint, &state));
    return state;
}

tumble_diagnostics totals_now(tumble_world *world) {
    tumble_diagnostics totals = {.size = sizeof totals};
    assert_ok(tumble_get_diagnostics(world, TUMBLE_ALL_WORLDS, &totals));
    return totals;
}

void set_moving(tumble_world *world, tumble_id body, vec3 velocity, vec3 spin) {
    assert_ok(tumble_set_body_velocity(world, body, (double[]){velocity.x, velocity.y, velocity.z},
                                       (double[]){spin.x, spin.y, spin.z}));
}

void run_for(tumble_world *world, double seconds) {
    assert_ok(tumble_step(world, (u64)llround(seconds / tumble_time_step(world))));
}
