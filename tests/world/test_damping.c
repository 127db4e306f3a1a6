// Damping against closed forms. Nothing attracts here.
#include "support/worlds.h"

static const double STEP = 0.01, RATE = 0.7;

static tumble_world *make_world(void) {
    tumble_world_def def = test_world_def();
    def.time_step = STEP;
    return empty_world(def);
}

static void speed_decays_exponentially(void **state) {
    (void)state;
    tumble_world *world = make_world();
    const vec3 start = {1, -2, 3};
    add_body(world, NULL, vec3_of(0, 0, 0), start, 5);
    set_damping(world, 0, RATE, false, NULL);
    assert_ok(tumble_step(world, 200));
    double left = exp(-RATE * 2), geometric_sum = (1 - left) / (1 - exp(-RATE * STEP));
    assert_vec3_near(velocity_of(world, 0), vec3_scale(start, left), 1e-13);
    assert_vec3_near(position_of(world, 0), vec3_scale(start, STEP * geometric_sum), 1e-12);
    tumble_world_destroy(world);
}

static void a_falling_body_reaches_its_terminal_speed(void **state) {
    (void)state;
    tumble_world *world = make_world();
    add_body(world, NULL, vec3_of(0, 0, 0), vec3_of(0, 0, 0), 1);
    assert_ok(tumble_set_uniform_gravity(world, 0, (const double[]){0, 0, -9.81}));
    set_damping(world, 0, 10, false, NULL);
    assert_ok(tumble_step(world, 400));
    assert_relative(velocity_of(world, 0).z, -9.81 * STEP / expm1(10 * STEP), 1e-12); // g / rate as the step shrinks
    set_damping(world, 0, 1e300, false, NULL);
    assert_ok(tumble_step(world, 1));
    assert_below(velocity_of(world, 0).z, 0);
    tumble_world_destroy(world);
}

static void only_the_named_groups_are_damped(void **state) {
    (void)state;
    tumble_world *world = make_world();
    const vec3 origin = {0}, moving = {1, 0, 0};
    const double left = exp(-RATE * 20 * STEP);
    add_body(world, "stars", origin, moving, 1);
    add_body(world, "gas", origin, moving, 1);
    set_damping(world, 0, RATE, false, "gas");
    add_body(world, "dust", origin, moving, 0);
    add_body(world, "gas", origin, moving, 0);
    assert_ok(tumble_step(world, 20));
    set_damping(world, 0, 2 * RATE, false, "dust"); // replaces the first
    assert_ok(tumble_step(world, 20));
    const double expected[] = {1, left, left * left, left};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_relative(velocity_of(world, i).x, expected[i], 1e-14);
    tumble_world_destroy(world);
}

// The eight corners of a box, askew to the axes, which spin rigidly and swell.
static void check_swelling_box(vec3 centre, double mass, double tolerance) {
    const vec3 drift = {3, -2, 1}, spin = {0.3, -0.5, 0.8}, edges[] = {{1, 2, 2}, {1, 0.5, -1}, {0.5, -0.5, 0.25}};
    tumble_world *world = make_world();
    // The step is so short that nothing moves, and the rate so high that it halves.
    assert_ok(tumble_set_time_step(world, 1e-30));
    add_body(world, "other", vec3_of(9, 9, 9), vec3_of(5, 5, 5), 1);
    vec3 expected[8];
    for (int corner = 0; corner < 8; corner++) {
        vec3 arm = {0};
        for (int axis = 0; axis < 3; axis++)
            arm = vec3_add_scaled(arm, edges[axis], corner >> axis & 1 ? 1 : -1);
        vec3 rigid = vec3_add(drift, vec3_cross(spin, arm));
        add_body(world, "box", vec3_add(centre, arm), vec3_add(rigid, arm), mass);
        expected[corner] = vec3_add_scaled(rigid, arm, 1.0 / 8);
    }
    set_damping(world, 0, log(2) * 1e30, true, NULL);
    assert_ok(tumble_step(world, 3));
    for (int corner = 0; corner < 8; corner++)
        assert_vec3_near(velocity_of(world, 1 + corner), expected[corner], tolerance);
    assert_vec3_near(velocity_of(world, 0), vec3_of(5, 5, 5), 0);
    tumble_world_destroy(world);
}

static void internal_damping_spares_rigid_motion(void **state) {
    (void)state;
    check_swelling_box(vec3_of(0, 0, 0), 2, 1e-11);
    check_swelling_box(vec3_of(0, 0, 0), 0, 1e-11);
    check_swelling_box(vec3_of(1e9, -1e9, 1e9), 1e30, 1e-11);
}

static void internal_damping_keeps_both_momenta(void **state) {
    (void)state;
    tumble_world *world = make_world();
    bodies cluster = random_cluster(1500, 1);
    add_bodies(world, &cluster, NULL, 0);
    set_damping(world, 0, 20, true, NULL);
    tumble_diagnostics before = diagnostics_of(world);
    assert_ok(tumble_step(world, 50));
    tumble_diagnostics after = diagnostics_of(world);
    assert_vec3_near(vec3_load(after.momentum), vec3_load(before.momentum), 1e-13);
    assert_vec3_near(vec3_load(after.angular_momentum), vec3_load(before.angular_momentum), 1e-12);
    assert_below(after.kinetic, 0.01 * before.kinetic);
    free_bodies(&cluster);
    tumble_world_destroy(world);
}

// One mass has no spin, and two have none about their line. Test particles in their group show any that is made up.
static void masses_at_a_point_or_on_a_line_have_no_spin_about_it(void **state) {
    (void)state;
    for (u64 seed = 0; seed < 24; seed++) {
        bodies group = random_cluster(3, seed);
        group.masses[0] = 0;
        group.masses[2] *= (double)(seed % 2);
        double share = group.masses[2] / (group.masses[1] + group.masses[2]);
        vec3 line = vec3_sub(group.positions[2], group.positions[1]);
        vec3 closing = vec3_sub(group.velocities[2], group.velocities[1]);
        vec3 spin = vec3_scale(vec3_cross(line, closing), share > 0 ? 1 / vec3_dot(line, line) : 0);
        vec3 arm = vec3_sub(group.positions[0], vec3_add_scaled(group.positions[1], line, share));
        vec3 rigid = vec3_add(vec3_add_scaled(group.velocities[1], closing, share), vec3_cross(spin, arm));

        tumble_world *world = make_world();
        add_bodies(world, &group, NULL, 0);
        assert_ok(tumble_set_time_step(world, 1e-30));
        set_damping(world, 0, 1e300, true, NULL);
        assert_ok(tumble_step(world, 1));
        assert_vec3_near(velocity_of(world, 0), rigid, 1e-10);
        free_bodies(&group);
        tumble_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speed_decays_exponentially),
        cmocka_unit_test(a_falling_body_reaches_its_terminal_speed),
        cmocka_unit_test(only_the_named_groups_are_damped),
        cmocka_unit_test(internal_damping_spares_rigid_motion),
        cmocka_unit_test(internal_damping_keeps_both_momenta),
        cmocka_unit_test(masses_at_a_point_or_on_a_line_have_no_spin_about_it),
    };
    return run_on_backend(argc, argv, tests);
}
