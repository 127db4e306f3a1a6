// What walls do to grains, and what they feel.
#include "support/grains.h"

static const double RADIUS = 0.01, GRAVITY = 9.81, STEP = 1e-4;

static tumble_id add_resting_grain(tumble_world *world, double x) {
    tumble_material_def material = soft_material();
    double sunk = hertz_overlap(&material, RADIUS, GRAVITY * mass_of_sphere(&material, RADIUS));
    set_gravity(world, 0, vec3_of(0, 0, -GRAVITY));
    return add_grain(world, (grain){{x, 0, RADIUS - sunk}, .radius = RADIUS});
}

static void a_wall_feels_the_weight_on_it_and_its_moment(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, STEP, soft_material());
        tumble_shape_def slab = box_shape(vec3_of(9, 9, 1), vec3_of(-1, -2, -0.5));
        tumble_body_def def = wall_of(&slab, TUMBLE_MOTION_FIXED, 0);
        vec3_store(def.position, vec3_of(1, 2, 0));
        tumble_id wall = add_wall(world, def);
        assert_vec3_near(vec3_load(state_of_wall(world, wall).force), vec3_of(0, 0, 0), 0);
        add_resting_grain(world, 4);
        assert_ok(tumble_step(world, 200));
        double weight = GRAVITY * diagnostics_of(world).mass;
        tumble_body_state found = state_of_wall(world, wall);
        vec3 force = {0, 0, -weight}, torque = vec3_cross(vec3_of(3, -2, 0), force);
        assert_vec3_near(vec3_load(found.force), force, 1e-4 * weight);
        assert_vec3_near(vec3_load(found.torque), torque, 4e-4 * weight);
        assert_vec3_near(vec3_scale(vec3_load(found.impulse), 1 / (200 * STEP)), force, 1e-4 * weight);
        assert_vec3_near(vec3_scale(vec3_load(found.angular_impulse), 1 / (200 * STEP)), torque, 4e-4 * weight);
        assert_ok(tumble_remove_grains(world, tumble_all(world)));
        assert_ok(tumble_step(world, 3));
        assert_vec3_near(vec3_load(state_of_wall(world, wall).force), vec3_of(0, 0, 0), 0);
        assert_vec3_near(vec3_load(state_of_wall(world, wall).impulse), vec3_load(found.impulse), 0);
        tumble_world_destroy(world);
    }
}

// The impulse is that of whole steps from each one's start, so it is half a step behind the velocities.
static void a_drum_gains_what_its_grains_lose(void **state) {
    (void)state;
    tumble_material_def material = soft_material();
    material.rolling_friction = material.twisting_friction = 0.2;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 2e-5, material);
        tumble_shape_def drum = tumble_default_shape(TUMBLE_SHAPE_CYLINDER);
        drum.inside = true, drum.radius = drum.length = 0.06;
        tumble_body_def def = wall_of(&drum, TUMBLE_MOTION_DRIVEN, 0);
        vec3_store(def.spin, vec3_of(10, 0, 40));
        tumble_id wall = add_wall(world, def);
        tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_RANDOM);
        fill.shape = &drum, fill.min_radius = 0.004, fill.max_radius = RADIUS, fill.count = 60;
        add_fill(world, &fill, tumble_default_grains(), 2);
        tumble_diagnostics before = diagnostics_of(world);
        assert_ok(tumble_step(world, 1500));
        tumble_diagnostics after = diagnostics_of(world);
        tumble_body_state felt = state_of_wall(world, wall);
        vec3 impulse = vec3_add_scaled(vec3_load(felt.impulse), vec3_load(felt.force), 1e-5);
        vec3 turning = vec3_add_scaled(vec3_load(felt.angular_impulse), vec3_load(felt.torque), 1e-5);
        assert_vec3_near(vec3_sub(vec3_load(before.momentum), vec3_load(after.momentum)), impulse, 1e-5 * after.mass);
        assert_vec3_near(vec3_sub(vec3_load(before.angular_momentum), vec3_load(after.angular_momentum)), turning,
                         1e-4 * vec3_length(turning));
        tumble_world_destroy(world);
    }
}

static void a_wall_is_there_only_while_active(void **state) {
    (void)state;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, STEP, soft_material());
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    tumble_body_def gate = wall_of(&plane, TUMBLE_MOTION_AUTO, 0), catcher = gate;
    gate.active[1] = 300 * STEP;
    catcher.active[0] = 500 * STEP, catcher.position[2] = -0.003;
    tumble_id grain = add_resting_grain(world, 0);
    add_wall(world, gate);
    tumble_id caught_by = add_wall(world, catcher);
    assert_ok(tumble_step(world, 299));
    assert_int_equal(contact_count_of(world), 1);
    assert_ok(tumble_step(world, 1));
    assert_int_equal(contact_count_of(world), 0);
    assert_ok(tumble_step(world, 200));
    assert_relative(velocity_of(world, grain).z, -GRAVITY * 200.5 * STEP, 1e-4);
    assert_ok(tumble_step(world, 2000));
    assert_int_equal(contact_of(world, grain).second, caught_by);
    tumble_world_destroy(world);
}

// A sphere on a surface that starts to move ends with 2/7 of its speed, however the surface is moved.
static void belts_paths_and_velocities_drag_alike(void **state) {
    (void)state;
    const double speed = 0.2, path[2][8] = {{0, 0, 0, 0, 1, 0, 0, 0}, {10, 0, 10 * speed, 0, 1, 0, 0, 0}};
    tumble_shape_def slab = box_shape(vec3_of(1, 1, 1), vec3_of(0, 0, -0.5));
    for (int way = 0; way < 5; way++) {
        tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, STEP, soft_material());
        tumble_body_def def = wall_of(&slab, way < 2 ? TUMBLE_MOTION_FIXED : TUMBLE_MOTION_DRIVEN, 0);
        if (way == 0)
            vec3_store(def.surface_velocity, vec3_of(0, speed, 5));
        def.velocity[1] = way == 2 ? speed : 0;
        def.path = (const double *)path, def.path_rows = way == 3 ? 2 : 0;
        tumble_id grain = add_resting_grain(world, 0), wall = add_wall(world, def);
        assert_ok(tumble_step(world, 50));
        if (way == 1)
            assert_ok(tumble_set_surface_velocity(world, wall, (const double[]){0, speed, 0}));
        if (way == 4)
            assert_ok(tumble_set_body_velocity(world, wall, (const double[]){0, speed, 0}, NULL));
        assert_ok(tumble_step(world, 650));
        assert_vec3_near(velocity_of(world, grain), vec3_of(0, 2 * speed / 7, 0), 2e-3 * speed);
        assert_near(state_of_wall(world, wall).position[1], speed * STEP * (way < 2 ? 0 : way < 4 ? 700 : 650), 1e-12);
        tumble_world_destroy(world);
    }
}

static void a_path_is_followed_between_its_rows(void **state) {
    (void)state;
    const double path[3][8] = {{1, 0, 0, 0, 1, 0, 0, 0}, {2, 4, 0, 0, 1, 0, 0, 1}, {4, 4, 2, 0, 1, 0, 0, 1}};
    const struct {
        vec3 position, velocity;
        double angle, spin;
    } expected[] = {{{0, 0, 0}, {0, 0, 0}, 0, 0},
                    {{2, 0, 0}, {4, 0, 0}, PI / 4, PI / 2},
                    {{4, 0.5, 0}, {0, 1, 0}, PI / 2, 0},
                    {{4, 1.5, 0}, {0, 1, 0}, PI / 2, 0},
                    {{4, 2, 0}, {0, 0, 0}, PI / 2, 0}};
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 0.25, soft_material());
    tumble_shape_def cube = box_shape(vec3_of(1, 1, 1), vec3_of(0, 0, 0));
    tumble_body_def def = wall_of(&cube, TUMBLE_MOTION_DRIVEN, 0);
    def.path = (const double *)path, def.path_rows = COUNT_OF(path);
    tumble_id wall = add_wall(world, def);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_ok(tumble_step(world, i ? 4 : 2));
        tumble_body_state found = state_of_wall(world, wall);
        assert_vec3_near(vec3_load(found.position), expected[i].position, 1e-12);
        assert_vec3_near(vec3_load(found.velocity), expected[i].velocity, 1e-12);
        assert_vec3_near(vec3_load(found.spin), vec3_of(0, 0, expected[i].spin), 1e-12);
        assert_near(2 * atan2(found.orientation[3], found.orientation[0]), expected[i].angle, 1e-12);
    }
    tumble_world_destroy(world);
}

static void a_moved_wall_strikes_as_a_bat_does(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 2e-6, soft_material());
        tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
        tumble_id grain = add_grain(world, (struct grain){{0, 0, 5}, .radius = RADIUS});
        tumble_id bat = add_wall(world, wall_of(&plane, TUMBLE_MOTION_DRIVEN, 0));
        assert_ok(tumble_step(world, 7));
        assert_ok(tumble_set_body_pose(world, bat, (const double[]){-RADIUS, 0, 5}, (const double[]){1, 0, 1, 0}));
        assert_ok(tumble_set_body_velocity(world, bat, (const double[]){2, 0, 0}, NULL));
        assert_ok(tumble_step(world, 1300));
        assert_vec3_near(velocity_of(world, grain), vec3_of(2 * (1 + 0.5), 0, 0), 0.01);
        tumble_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_feels_the_weight_on_it_and_its_moment),
        cmocka_unit_test(a_drum_gains_what_its_grains_lose),
        cmocka_unit_test(a_wall_is_there_only_while_active),
        cmocka_unit_test(belts_paths_and_velocities_drag_alike),
        cmocka_unit_test(a_path_is_followed_between_its_rows),
        cmocka_unit_test(a_moved_wall_strikes_as_a_bat_does),
    };
    return run_on_backend(argc, argv, tests);
}
