// Bodies that rest on each other, and free ones.
#include "support/rigid.h"

static const vec3 NONE = {0, 0, 0};

static void assert_top_stands(tumble_world *world, tumble_id top, double height, double weight) {
    vec3 start = view_of(world, top).position;
    run_for(world, 10);
    vec3 moved = vec3_sub(view_of(world, top).position, start);
    assert_below(moved.z, 1e-3 * height);
    assert_below(hypot(moved.x, moved.y), 0.01);
    assert_relative(view_of(world, 0).force.z, -weight, 1e-3);
}

static void a_tower_stands_anywhere(void **state) {
    (void)state;
    for (int far = 0; far < 2; far++) {
        tumble_world *world = rigid_world(FRAME, 0.6);
        vec3 base = vec3_scale(vec3_of(3e6, -1e6, 2e6), far);
        tumble_id top = place_shape(world, tumble_default_shape(TUMBLE_SHAPE_PLANE), base);
        for (int level = 0; level < 20; level++)
            top = place_shape(world, brick_shape(1, 1, 1), vec3_add(base, vec3_of(0, 0, level + 0.5)));
        assert_top_stands(world, top, 20, 20000 * GRAVITY);
        assert_relative(view_of(world, 7).force.z, 1000 * GRAVITY, 1e-3);
        tumble_world_destroy(world);
    }
}

static void a_pyramid_fifty_wide_stands(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.6);
    tumble_id top = place_floor(world);
    for (int level = 0; level < 50; level++)
        for (int i = 0; i < 50 - level; i++)
            top = place_shape(world, brick_shape(1, 1, 1), vec3_of(i + 0.5 * level, 0, level + 0.5));
    assert_top_stands(world, top, 50, 1275000 * GRAVITY);
    tumble_world_destroy(world);
}

static void a_cube_rests_on_one_a_hundredth_of_its_mass(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.6);
    tumble_shape_def cube = brick_shape(1, 1, 1);
    place_floor(world);
    tumble_body_def light = body_at(&cube, vec3_of(0, 0, 0.5));
    light.mass = 10;
    place_body(world, light);
    tumble_id heavy = place_shape(world, cube, vec3_of(0, 0, 1.5));
    run_for(world, 5);
    assert_vec3_near(view_of(world, heavy).position, vec3_of(0, 0, 1.5), 0.01);
    assert_below(vec3_length(view_of(world, heavy).velocity), 1e-3);
    tumble_world_destroy(world);
}

// Their faces overlap in more than four corners, and a heavy, lopsided load tilts them.
static void twisted_stacks_come_to_rest(void **state) {
    (void)state;
    tumble_world *world = rigid_world(2 * FRAME, 0.6);
    random_stream random = random_start(3, 0);
    tumble_shape_def brick = brick_shape(1, 0.8, 0.6);
    place_floor(world);
    for (int stack = 0; stack < 40; stack++)
        for (int level = 0; level < 3; level++) {
            vec3 aside = vec3_scale(random_direction(&random), 0.12);
            tumble_body_def def = body_at(&brick, vec3_of(3 * stack + aside.x, aside.y, 0.6 * level + 0.3));
            quaternion_store(def.orientation, quaternion_from_rotation(vec3_of(0, 0, PI * random_uniform(&random))));
            def.mass = level == 2 ? 15 : 1;
            place_body(world, def);
        }
    run_for(world, 8);
    assert_below(totals_now(world).max_speed, 1e-3);
    tumble_world_destroy(world);
}

// The same tower in microns and in hundreds of kilometres, with time scaled to suit.
static void units_do_not_matter(void **state) {
    (void)state;
    double sinks[3];
    const double sizes[] = {1, 0x1p-20, 0x1p16};
    for (int i = 0; i < 3; i++) {
        double size = sizes[i];
        tumble_world *world = rigid_world(FRAME * sqrt(size), 0.6);
        tumble_id top = place_floor(world);
        for (int level = 0; level < 5; level++)
            top = place_shape(world, brick_shape(size, 1.5 * size, size),
                              vec3_of(0.1 * level * size, 0, (level + 0.5) * size));
        assert_ok(tumble_step(world, 120));
        sinks[i] = 4.5 - view_of(world, top).position.z / size;
        assert_relative(view_of(world, 0).force.z, -7500 * GRAVITY * size * size * size, 1e-3);
        assert_relative(sinks[i], sinks[0], 0.01);
        tumble_world_destroy(world);
    }
}

static void a_tray_carries_more_contacts_than_there_are_colours(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.5);
    place_floor(world);
    tumble_id tray = place_shape(world, brick_shape(21, 21, 0.5), vec3_of(0, 0, 0.25)), last = 0;
    for (int x = 0; x < 20; x++)
        for (int y = 0; y < 20; y++)
            last = place_shape(world, (x + y) % 2 ? ball_shape(0.4) : brick_shape(0.8, 0.8, 0.8),
                               vec3_of(x - 9.5, y - 9.5, 0.95));
    run_for(world, 1);
    tumble_diagnostics totals = totals_now(world);
    assert_relative(view_of(world, 0).force.z, -totals.mass * GRAVITY, 1e-3);
    assert_vec3_near(view_of(world, tray).position, vec3_of(0, 0, 0.25), 1e-3);
    assert_near(view_of(world, last).position.z, 0.9, 1e-3);
    assert_int_equal(totals.contacts, 401);
    assert_below(totals.max_speed, 1e-3);
    tumble_world_destroy(world);
}

static void bodies_that_start_overlapping_part_gently(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.5);
    pull_towards(world, NONE);
    place_shape(world, brick_shape(1, 1, 1), NONE), place_shape(world, brick_shape(1, 1, 1), vec3_of(0.2, 0, 0));
    place_shape(world, ball_shape(0.5), vec3_of(0, 9, 0)), place_shape(world, ball_shape(0.5), vec3_of(0, 9, 0));
    run_for(world, 2);
    assert_near(view_of(world, 1).position.x - view_of(world, 0).position.x, 1, 0.05);
    assert_near(vec3_length(vec3_sub(view_of(world, 2).position, view_of(world, 3).position)), 1, 0.05);
    assert_below(totals_now(world).max_speed, 0.02);
    tumble_world_destroy(world);
}

static void a_body_buried_in_a_height_field_comes_up(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.5);
    tumble_shape_def ground = tumble_default_shape(TUMBLE_SHAPE_HEIGHTFIELD);
    tumble_mesh *grid = flat_grid(10, 5);
    ground.mesh = grid;
    place_shape(world, ground, NONE);
    tumble_mesh_destroy(grid);
    tumble_id body = place_shape(world, brick_shape(1, 1, 1), vec3_of(0.3, 0.4, -2));
    run_for(world, 4);
    assert_near(view_of(world, body).position.z, 0.5, 1e-3);
    tumble_world_destroy(world);
}

static void a_box_flips_about_its_middle_axis_and_keeps_its_momentum(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    pull_towards(world, NONE);
    tumble_id body = place_shape(world, brick_shape(1, 2, 3), NONE);
    set_moving(world, body, NONE, vec3_of(0.02, 5, 0.01));
    tumble_diagnostics start = totals_now(world);
    assert_relative(start.angular_momentum[1], 6000 * 10 / 12.0 * 5, 1e-12);
    int flips = 0;
    for (int look = 0, side = 1; look < 126; look++) {
        run_for(world, 1);
        tumble_diagnostics now = totals_now(world);
        assert_vec3_near(vec3_load(now.angular_momentum), vec3_load(start.angular_momentum),
                         1e-4 * start.angular_momentum[1]);
        assert_relative(now.rotational, start.rotational, 0.01);
        if (side * quaternion_turn(view_of(world, body).orientation, vec3_of(0, 1, 0)).y < -0.9)
            side = -side, flips++;
    }
    assert_true(flips >= 10);
    tumble_world_destroy(world);
}

// A top's axis circles its angular momentum at that over the transverse moment.
static void a_free_rod_precesses(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    pull_towards(world, NONE);
    tumble_id body = place_shape(world, round_shape(TUMBLE_SHAPE_CYLINDER, 0.02, 1), NONE);
    set_moving(world, body, NONE, vec3_of(3, 0, 80));
    double across = (3 * 0.02 * 0.02 + 1) / 12, along = 0.02 * 0.02 / 2;
    run_for(world, 2);
    quaternion expected = quaternion_from_rotation(vec3_scale(vec3_of(3, 0, 80 * along / across), 2));
    assert_vec3_near(quaternion_turn(view_of(world, body).orientation, vec3_of(0, 0, 1)),
                     quaternion_turn(expected, vec3_of(0, 0, 1)), 1e-3);
    tumble_world_destroy(world);
}

static void collisions_keep_momentum(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.5);
    pull_towards(world, NONE);
    random_stream random = random_start(1, 0);
    const tumble_shape_def shapes[] = {
        ball_shape(0.4), brick_shape(0.4, 0.6, 0.8), round_shape(TUMBLE_SHAPE_CAPSULE, 0.2, 0.6),
        round_shape(TUMBLE_SHAPE_CYLINDER, 0.3, 0.5), round_shape(TUMBLE_SHAPE_CONE, 0.4, 0.7)};
    double size = 0;
    for (int i = 0; i < 64; i++) {
        int x = i % 4, y = i / 4 % 4, z = i / 16;
        vec3 place = vec3_scale(vec3_of(x - 1.5, y - 1.5, z - 1.5), 1.3);
        tumble_id body = place_shape(world, shapes[i % 5], place);
        set_moving(world, body, vec3_sub(random_direction(&random), place), random_direction(&random));
        size += view_of(world, body).mass * vec3_length(view_of(world, body).velocity);
    }
    tumble_diagnostics start = totals_now(world);
    run_for(world, 1.5);
    tumble_diagnostics end = totals_now(world);
    assert_vec3_near(vec3_load(end.momentum), vec3_load(start.momentum), 1e-5 * size);
    assert_vec3_near(vec3_load(end.angular_momentum), vec3_load(start.angular_momentum), 2e-3 * size);
    assert_true(end.kinetic + end.rotational < 0.5 * start.kinetic);
    tumble_world_destroy(world);
}

static void a_body_orbits_in_a_field_and_is_damped(void **state) {
    (void)state;
    tumble_world *world = rigid_world(1e-3, 0);
    pull_towards(world, NONE);
    tumble_field_def sun = field_of(TUMBLE_FIELD_POINT_MASS, 1, 0, 0);
    assert_ok(tumble_add_field(world, &sun, NULL));
    tumble_id body = place_shape(world, ball_shape(0.01), vec3_of(0.4, 0, 0));
    set_moving(world, body, vec3_of(0, 2, 0), vec3_of(1, 0, 0));
    run_for(world, 1);
    assert_vec3_near(view_of(world, body).position, vec3_of(-0.6289481768, 0.7996647310, 0), 1e-3);
    tumble_damping_def damping = tumble_default_damping();
    damping.angular = 2;
    assert_ok(tumble_set_damping(world, TUMBLE_ALL_WORLDS, &damping));
    run_for(world, 0.1);
    assert_relative(view_of(world, body).spin.x, exp(-0.2), 1e-5);
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tower_stands_anywhere),
        cmocka_unit_test(a_pyramid_fifty_wide_stands),
        cmocka_unit_test(a_cube_rests_on_one_a_hundredth_of_its_mass),
        cmocka_unit_test(twisted_stacks_come_to_rest),
        cmocka_unit_test(units_do_not_matter),
        cmocka_unit_test(a_tray_carries_more_contacts_than_there_are_colours),
        cmocka_unit_test(bodies_that_start_overlapping_part_gently),
        cmocka_unit_test(a_body_buried_in_a_height_field_comes_up),
        cmocka_unit_test(a_box_flips_about_its_middle_axis_and_keeps_its_momentum),
        cmocka_unit_test(a_free_rod_precesses),
        cmocka_unit_test(collisions_keep_momentum),
        cmocka_unit_test(a_body_orbits_in_a_field_and_is_damped),
    };
    return run_on_backend(argc, argv, tests);
}
