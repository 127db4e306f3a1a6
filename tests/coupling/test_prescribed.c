// Bodies with some components of their motion imposed, alone and among grains.
#include "crowd.h"

// With a grain far away, the bodies step as they do among grains.
static tumble_world *rig(bool has_grains) {
    tumble_material_def material = soft_material();
    material.restitution = 0, material.friction = 0.4, material.young = 1e4;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1e-3, material);
    set_gravity(world, 0, vec3_of(0, 0, -GRAVITY)), set_every(world, 5, true);
    place_floor(world);
    if (has_grains)
        add_grain(world, (grain){vec3_of(-10, 0, 10), .radius = 0.1});
    return world;
}

// The rig's own forces are not among those of its contacts.
static void a_slipping_wheel_pulls_with_coulombs_force(void **state) {
    (void)state;
    for (int has_grains = 0; has_grains < 2; has_grains++) {
        tumble_world *world = rig(has_grains);
        tumble_shape_def ball = ball_shape(0.25);
        tumble_body_def def = body_at(&ball, vec3_of(0, 0, 0.26));
        def.mass = 10, def.prescribed[0] = 0.1, def.prescribed[4] = 2;
        tumble_id wheel = place_body(world, def);
        assert_ok(tumble_step(world, 302));
        body_view view = view_of(world, wheel);
        assert_near(view.position.x, 0.1 * tumble_time(world), 1e-12);
        assert_near(quaternion_to_rotation(view.orientation).y, 2 * tumble_time(world), 1e-6);
        assert_true(view.velocity.x == 0.1 && view.spin.y == 2);
        assert_near(view.position.z, 0.25, 1e-4);
        assert_vec3_near(view.force, vec3_scale(vec3_of(0.4, 0, 1), 10 * GRAVITY), 0.005 * 10 * GRAVITY);

        // Set free, it ends up rolling with the angular momentum that it has about the ground.
        assert_ok(tumble_set_prescribed(world, wheel, NULL));
        assert_ok(tumble_step(world, 100));
        assert_relative(view_of(world, wheel).velocity.x, (5 * 0.1 + 2 * 2 * 0.25) / 7, 0.005);
        tumble_world_destroy(world);
    }
}

// Held about x and y, it is on an axle along z, and its moment about that is all that counts.
static void a_lopsided_body_on_an_imposed_axle_takes_torque_by_its_moment(void **state) {
    (void)state;
    for (int has_grains = 0; has_grains < 2; has_grains++) {
        tumble_world *world = rig(has_grains);
        tumble_body_def def = body_at(NULL, vec3_of(0, 0, 5));
        const double inertia[] = {2, 3, 4, 0.5, -0.7, 0.3};
        memcpy(def.inertia, inertia, sizeof inertia);
        def.shape_count = 0, def.mass = 1, def.torque[0] = 5, def.torque[2] = 8;
        def.prescribed[2] = def.prescribed[3] = def.prescribed[4] = 0;
        tumble_id body = place_body(world, def);
        assert_ok(tumble_step(world, 203));
        assert_vec3_near(view_of(world, body).spin, vec3_of(0, 0, 8.0 / 4 * tumble_time(world)), 1e-4);
        assert_near(view_of(world, body).position.z, 5, 0);
        tumble_world_destroy(world);
    }
}

static void bad_prescriptions_are_refused(void **state) {
    (void)state;
    tumble_world *world = rig(false);
    tumble_shape_def ball = ball_shape(1);
    tumble_body_def def = body_at(&ball, vec3_of(0, 0, 5));
    def.prescribed[1] = INFINITY;
    assert_refused(tumble_add_body(world, &def, NULL), TUMBLE_BAD_INPUT, "must be finite, or NaN");
    def.prescribed[1] = 1, def.motion = TUMBLE_MOTION_DRIVEN;
    assert_refused(tumble_add_body(world, &def, NULL), TUMBLE_BAD_INPUT, "it is a wall");
    assert_refused(tumble_set_prescribed(world, 0, def.prescribed), TUMBLE_BAD_INPUT, "is a wall");
    tumble_solver_def solver = tumble_default_solver();
    solver.every = TUMBLE_MAX_SOLVER_EVERY + 1;
    assert_refused(tumble_set_solver(world, &solver), TUMBLE_BAD_INPUT, "every must be at most");
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slipping_wheel_pulls_with_coulombs_force),
        cmocka_unit_test(a_lopsided_body_on_an_imposed_axle_takes_torque_by_its_moment),
        cmocka_unit_test(bad_prescriptions_are_refused),
    };
    return run_on_backend(argc, argv, tests);
}
