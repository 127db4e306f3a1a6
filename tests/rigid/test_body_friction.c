// Bodies that slide, roll, bounce and are carried, against closed forms.
#include "support/rigid.h"

static const vec3 NONE = {0, 0, 0};

// On a plane that rises at 30 degrees. Gives the way downhill.
static vec3 place_on_slope(tumble_world *world, tumble_shape_def shape, double height, double heading, double yaw,
                           tumble_id *body) {
    quaternion tilt = quaternion_product(quaternion_from_rotation(vec3_of(0, 0, heading)),
                                         quaternion_from_rotation(vec3_of(0, PI / 6, 0)));
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    vec3_store(plane.normal, quaternion_turn(tilt, vec3_of(0, 0, 1)));
    place_shape(world, plane, NONE);
    tumble_body_def def = body_at(&shape, quaternion_turn(tilt, vec3_of(0, 0, height)));
    quaternion_store(def.orientation, quaternion_product(tilt, quaternion_from_rotation(vec3_of(0, 0, yaw))));
    *body = place_body(world, def);
    return quaternion_turn(tilt, vec3_of(1, 0, 0));
}

static vec3 mean_acceleration(tumble_world *world, tumble_id body) {
    run_for(world, 0.25);
    vec3 before = view_of(world, body).velocity;
    run_for(world, 1);
    return vec3_sub(view_of(world, body).velocity, before);
}

static void round_shapes_roll_down_a_slope(void **state) {
    (void)state;
    tumble_shape_def wheel = round_shape(TUMBLE_SHAPE_CYLINDER, 0.5, 0.4);
    quaternion_store(wheel.orientation, quaternion_from_rotation(vec3_of(PI / 2, 0, 0)));
    const tumble_shape_def shapes[] = {ball_shape(0.5), wheel};
    const double expected[] = {3.50357, GRAVITY / 2 / 1.5};
    for (int i = 0; i < 4; i++) {
        tumble_world_def def = test_world_def();
        def.precision = i / 2 ? TUMBLE_PRECISION_DOUBLE : TUMBLE_PRECISION_MIXED;
        tumble_world *world = rigid_world_from(def, FRAME, 0.6);
        tumble_id body;
        vec3 downhill = place_on_slope(world, shapes[i % 2], 0.5, 0.7, 0, &body);
        assert_vec3_near(mean_acceleration(world, body), vec3_scale(downhill, expected[i % 2]), 0.01 * expected[i % 2]);
        tumble_world_destroy(world);
    }
}

static void a_box_slides_straight_downhill_at_any_heading(void **state) {
    (void)state;
    for (int i = 0; i < 7; i++) {
        tumble_world *world = rigid_world(FRAME, 0.3);
        tumble_id body;
        vec3 downhill =
            place_on_slope(world, i % 2 ? brick_shape(1, 1, 1) : brick_shape(3, 0.7, 1), 0.5, 0.9 * i, 0.37 * i, &body);
        assert_vec3_near(mean_acceleration(world, body), vec3_scale(downhill, 2.35629), 0.0235629);
        tumble_world_destroy(world);
    }
}

static void a_box_does_not_creep(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.6);
    tumble_id body;
    place_on_slope(world, brick_shape(1, 1, 1), 0.5, 2.1, 0.4, &body);
    vec3 start = view_of(world, body).position;
    run_for(world, 10);
    assert_vec3_near(view_of(world, body).position, start, 1e-3);
    tumble_world_destroy(world);
}

// Each corner's friction acts at half a diagonal, and the moment of inertia is a sixth.
static void a_spinning_cube_is_braked_by_its_corners(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.2);
    place_floor(world);
    tumble_id body = place_shape(world, brick_shape(1, 1, 1), vec3_of(0, 0, 0.5));
    set_moving(world, body, NONE, vec3_of(0, 0, 6));
    run_for(world, 0.5);
    assert_relative(6 - view_of(world, body).spin.z, 0.5 * 0.2 * GRAVITY * sqrt(0.5) * 6, 0.01);
    tumble_world_destroy(world);
}

static void rolling_and_twisting_friction_hold_and_brake(void **state) {
    (void)state;
    const double coefficients[] = {0.6, 0.3};
    for (int i = 0; i < 2; i++) {
        tumble_world *world = rigid_world(FRAME, 1);
        tumble_material_def stuff = default_stuff(1);
        stuff.rolling_friction = coefficients[i];
        assert_ok(tumble_set_material(world, &stuff));
        tumble_id body;
        vec3 downhill = place_on_slope(world, ball_shape(0.2), 0.2, 1, 0, &body);
        double expected = fmax(GRAVITY * (0.5 - coefficients[i] * cos(PI / 6)) / 1.4, 0);
        assert_vec3_near(mean_acceleration(world, body), vec3_scale(downhill, expected), 0.01 * expected + 1e-4);
        tumble_world_destroy(world);
    }
    tumble_world *world = rigid_world(FRAME, 1);
    tumble_material_def stuff = default_stuff(1);
    stuff.twisting_friction = 0.1;
    assert_ok(tumble_set_material(world, &stuff));
    place_floor(world);
    tumble_id body = place_shape(world, ball_shape(0.2), vec3_of(0, 0, 0.2));
    set_moving(world, body, NONE, vec3_of(0, 0, 20));
    run_for(world, 1);
    assert_relative(20 - view_of(world, body).spin.z, 0.1 * GRAVITY / (0.4 * 0.2), 0.01);
    tumble_world_destroy(world);
}

static void a_bounce_rises_to_the_square_of_restitution(void **state) {
    (void)state;
    const tumble_shape_def shapes[] = {ball_shape(0.1), brick_shape(0.2, 0.3, 0.2)};
    for (int i = 0; i < 2; i++) {
        tumble_world *world = rigid_world(1e-3, 0.5);
        tumble_material_def stuff = default_stuff(0.5);
        stuff.restitution = 0.8;
        assert_ok(tumble_set_material(world, &stuff));
        tumble_id floor = place_floor(world), body = place_shape(world, shapes[i], vec3_of(0, 0, 1.1));
        run_for(world, 0.8);
        body_view now = view_of(world, body);
        assert_relative(now.position.z - 0.1 + now.velocity.z * now.velocity.z / (2 * GRAVITY), 0.64, 0.02);
        assert_below(vec3_length(now.spin), 0.05);
        assert_relative(now.impulse.z, now.mass * (now.velocity.z + 0.8 * GRAVITY), 1e-4);
        assert_relative(view_of(world, floor).impulse.z, -now.impulse.z, 1e-4);
        tumble_world_destroy(world);
    }
}

static void a_rebound_is_the_same_wherever_in_a_step_it_falls(void **state) {
    (void)state;
    enum { PHASES = 64 };
    const int32_t substeps[] = {1, 8};
    for (size_t i = 0; i < 2 * COUNT_OF(substeps); i++) {
        tumble_world *world = rigid_world(FRAME, 0);
        tumble_material_def stuff = default_stuff(0);
        stuff.restitution = 0.3;
        assert_ok(tumble_set_material(world, &stuff));
        pull_towards(world, NONE), set_solver(world, substeps[i / 2], false);
        for (int phase = 0; phase < PHASES; phase++) {
            vec3 start = vec3_of(phase, 0, 0.1 + 3 * FRAME * (1 + (phase + 0.5) / PHASES));
            set_moving(world, place_shape(world, i % 2 ? ball_shape(0.1) : brick_shape(0.2, 0.3, 0.2), start),
                       vec3_of(0, 0, -3), NONE);
        }
        place_floor(world);
        assert_ok(tumble_step(world, 5));
        for (tumble_id body = 0; body < PHASES; body++)
            assert_relative(view_of(world, body).velocity.z, 0.9, 0.01);
        tumble_world_destroy(world);
    }
}

static void shapes_keep_their_speed_across_the_seams_of_a_mesh(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    tumble_shape_def ground = tumble_default_shape(TUMBLE_SHAPE_MESH);
    tumble_mesh *grid = flat_grid(20, 40);
    ground.mesh = grid;
    place_wall(world, ground, NONE);
    tumble_mesh_destroy(grid);
    const tumble_shape_def shapes[] = {brick_shape(1, 1, 0.6), ball_shape(0.3),
                                       round_shape(TUMBLE_SHAPE_CYLINDER, 0.4, 0.6)};
    const vec3 velocity = {5, 1.3, 0};
    for (int i = 0; i < 3; i++)
        set_moving(world, place_shape(world, shapes[i], vec3_of(-8, 2 * i - 6, 0.3)), velocity, NONE);
    run_for(world, 2);
    for (tumble_id body = 1; body <= 3; body++) {
        assert_vec3_near(view_of(world, body).velocity, velocity, 1e-3);
        assert_near(view_of(world, body).position.z, 0.3, 1e-3);
    }
    tumble_world_destroy(world);
}

static void belts_and_turntables_carry_a_box(void **state) {
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        tumble_world *world = rigid_world(FRAME, 0.6);
        tumble_shape_def table = round_shape(TUMBLE_SHAPE_CYLINDER, 10, 1);
        tumble_body_def def = body_at(&table, vec3_of(0, 0, -0.5));
        def.motion = kind ? TUMBLE_MOTION_DRIVEN : TUMBLE_MOTION_FIXED;
        (kind == 0 ? def.surface_velocity : kind == 1 ? def.velocity : def.spin)[kind == 2 ? 2 : 1] = 0.5;
        place_body(world, def);
        tumble_id body = place_shape(world, brick_shape(1, 1, 1), vec3_of(2, 0, 0.5));
        run_for(world, 3);
        body_view now = view_of(world, body);
        assert_vec3_near(now.velocity, kind == 2 ? vec3_cross(vec3_of(0, 0, 0.5), now.position) : vec3_of(0, 0.5, 0),
                         5e-3);
        assert_near(now.spin.z, kind == 2 ? 0.5 : 0, 1e-3);
        assert_near(kind == 2 ? hypot(now.position.x, now.position.y) : now.position.x, 2, 0.03);
        tumble_world_destroy(world);
    }
}

static void fast_bodies_are_stopped_by_what_they_hit_and_only_that(void **state) {
    (void)state;
    for (int kind = 0; kind < 2; kind++) {
        tumble_world *world = rigid_world(FRAME, 0.5);
        pull_towards(world, NONE);
        tumble_shape_def wall = kind ? tumble_default_shape(TUMBLE_SHAPE_MESH) : brick_shape(4, 4, 0.01);
        tumble_mesh *grid = flat_grid(4, 3);
        wall.mesh = kind ? grid : NULL;
        place_wall(world, wall, NONE);
        tumble_mesh_destroy(grid);
        for (int i = 0; i < 10; i++)
            set_moving(world,
                       place_shape(world, i % 2 ? brick_shape(0.05, 0.05, 0.05) : ball_shape(0.025),
                                   vec3_of(0.3 * i - 1.4, 0.1, 2 + 0.083 * i)),
                       vec3_of(0, 0, -100), NONE);
        tumble_id passer = place_shape(world, ball_shape(0.025), vec3_of(2.06, 0, 2.2));
        set_moving(world, passer, vec3_of(0, 0, -100), NONE);
        run_for(world, 0.2);
        for (tumble_id body = 1; body < passer; body++)
            assert_true(view_of(world, body).position.z > 0.02);
        assert_vec3_near(view_of(world, passer).velocity, vec3_of(0, 0, -100), 1e-3);
        tumble_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_shapes_roll_down_a_slope),
        cmocka_unit_test(a_box_slides_straight_downhill_at_any_heading),
        cmocka_unit_test(a_box_does_not_creep),
        cmocka_unit_test(a_spinning_cube_is_braked_by_its_corners),
        cmocka_unit_test(rolling_and_twisting_friction_hold_and_brake),
        cmocka_unit_test(a_bounce_rises_to_the_square_of_restitution),
        cmocka_unit_test(a_rebound_is_the_same_wherever_in_a_step_it_falls),
        cmocka_unit_test(shapes_keep_their_speed_across_the_seams_of_a_mesh),
        cmocka_unit_test(belts_and_turntables_carry_a_box),
        cmocka_unit_test(fast_bodies_are_stopped_by_what_they_hit_and_only_that),
    };
    return run_on_backend(argc, argv, tests);
}
