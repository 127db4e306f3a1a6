// Piles of grains under their own gravity, alone and with particles and bodies.
#include "support/files.h"
#include "support/grains.h"
#include "support/rigid.h"

static const double HOUR = 3600, BULK_DENSITY = 2000;

// Its surface would be weightless at a period of 2.33 hours. It is soft, so that the steps are long.
static const char SPHERE[] =
    "time: {step: 3.6, steps: 0}\n"
    "gravity: {mutual: {every: 25}}\n"
    "materials: {default: {density: 3150, friction: 0.8, restitution: 0.5, young: 2e5, poisson: 0.25}}\n"
    "grains:\n"
    "  - {name: rubble, radius: {min: 45, max: 55}, fill: {shape: {sphere: 610}, packing: dense, settle: true}}\n"
    "events:\n"
    "  - {at: 0, set: grains.rubble.spin, to: [0, 0, 2.9089e-4]}\n"
    "  - {at: 10800, set: grains.rubble.spin, to: [0, 0, 8.7266e-4]}\n";

static tumble_cluster pile_after(const tumble_scene *scene, tumble_world *world, double hours) {
    tumble_clusters_def def = tumble_default_clusters();
    tumble_cluster pile = {.size = sizeof pile};
    size_t count;
    assert_ok(tumble_scene_step(scene, world, (uint64_t)round(hours * HOUR / tumble_time_step(world))));
    assert_ok(tumble_find_clusters(world, &def, &pile, 1, &count));
    return pile;
}

static void a_sphere_holds_at_six_hours_and_fails_at_two(void **state) {
    (void)state;
    tumble_scene_def def = tumble_default_scene(NULL);
    tumble_device_def device = test_world_def().device;
    tumble_scene *scene;
    tumble_world *world;
    def.text = SPHERE;
    assert_ok(tumble_scene_load(&def, &scene));
    assert_ok(tumble_scene_build(scene, &device, &world));
    tumble_cluster start = pile_after(scene, world, 0);
    const double *axes = start.semi_axes;
    assert_true(start.count >= 1000 && start.count == tumble_count(world));
    assert_relative(start.mass / (4 * PI / 3 * axes[0] * axes[1] * axes[2]), BULK_DENSITY, 0.02);

    tumble_cluster slow = pile_after(scene, world, 3);
    assert_int_equal(slow.count, start.count);
    assert_relative(slow.spin[2], 2 * PI / (6 * HOUR), 0.01);
    for (int axis = 0; axis < 3; axis++)
        assert_relative(slow.semi_axes[axis], axes[axis], 0.01);

    tumble_cluster fast = pile_after(scene, world, 1);
    assert_true(fast.mass < 0.9 * start.mass || fast.semi_axes[0] > 1.2 * fast.semi_axes[2]);
    tumble_world_destroy(world);
    tumble_scene_destroy(scene);
}

// A hinged pair of boxes and a ball strike a loose pile, and each other, while two particles fly past. G is 1.
static tumble_world *collision(uint64_t every, tumble_id bodies[3]) {
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0);
    def.time_step = 1e-3, def.gravity.every = every;
    tumble_world *world = empty_world(def);
    tumble_material_def material = soft_material();
    material.density = 1, material.young = 1e3;
    assert_ok(tumble_set_material(world, &material));
    add_body(world, NULL, vec3_of(0, 3, 0), vec3_of(1, 0, 0), 2);
    add_body(world, NULL, vec3_of(0, -2, 2), vec3_of(0, 0, -1), 1);
    tumble_shape_def ball = ball_shape(1), box = brick_shape(1, 0.8, 0.6);
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    fill.shape = &ball, fill.min_radius = 0.15, fill.max_radius = 0.25;
    add_fill(world, &fill, tumble_default_grains(), 0.1);
    bodies[0] = place_shape(world, box, vec3_of(-0.6, 0, 1.4));
    bodies[1] = place_shape(world, box, vec3_of(0.6, 0, 1.4));
    bodies[2] = place_shape(world, ball_shape(0.5), vec3_of(0.5, 0.1, 2.3));
    place_joint(world, joint_between(TUMBLE_JOINT_HINGE, bodies[0], bodies[1], vec3_of(0, 0, 1.4), vec3_of(0, 1, 0)));
    set_moving(world, bodies[2], vec3_of(0, 0, -2), vec3_of(1, 0, 0));
    return world;
}

static double sum_of_momenta(tumble_world *world, const tumble_id bodies[3]) {
    double sum = 0, mass;
    for (tumble_id id = 0; id < tumble_count(world); id++) {
        assert_ok(tumble_get_masses(world, tumble_range(id, 1), &mass));
        sum += mass * vec3_length(velocity_of(world, id));
    }
    for (int i = 0; i < 3; i++)
        sum += view_of(world, bodies[i]).mass * vec3_length(view_of(world, bodies[i]).velocity);
    return sum;
}

static void particles_grains_and_bodies_keep_their_momentum(void **state) {
    (void)state;
    for (uint64_t every = 1; every <= 7; every += 6) {
        tumble_id bodies[3];
        tumble_world *world = collision(every, bodies);
        tumble_diagnostics start = diagnostics_of(world);
        for (int look = 0; look < 6; look++) {
            assert_ok(tumble_step(world, 53));
            assert_vec3_near(vec3_load(diagnostics_of(world).momentum), vec3_load(start.momentum),
                             1e-5 * sum_of_momenta(world, bodies));
        }
        for (int i = 0; i < 3; i++)
            assert_true(vec3_length(view_of(world, bodies[i]).impulse) > 0.01);
        tumble_world_destroy(world);
    }
}

// Particles show their pulls to every digit. The grain is far off, so that its own hardly counts, and must not suffer.
static void pulls_cancel_to_more_digits_than_they_have(void **state) {
    (void)state;
    enum { PARTICLES = 50 };
    const double far = 1e9;
    for (uint64_t every = 1; every <= 7; every += 6) {
        tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0);
        def.gravity.every = every;
        tumble_world *world = empty_world(def);
        tumble_material_def material = soft_material();
        assert_ok(tumble_set_material(world, &material));
        random_stream random = random_start(5, 0);
        double masses[PARTICLES], mass = 0, sizes = 0;
        for (int i = 0; i < PARTICLES; i++) {
            mass += masses[i] = 1 + random_uniform(&random);
            add_body(world, NULL, random_direction(&random), vec3_of(0, 0, 0), masses[i]);
        }
        tumble_id lone = add_grain(world, (grain){vec3_of(far, 0, 0), .radius = 1, .mass = 1});
        vec3 net = vec3_of(0, 0, 0);
        for (tumble_id id = 0; id < PARTICLES; id++) {
            net = vec3_add_scaled(net, acceleration_of(world, id), masses[id]);
            sizes += masses[id] * vec3_length(acceleration_of(world, id));
        }
        assert_below(vec3_length(net), 1e-14 * sizes);
        assert_relative(acceleration_of(world, lone).x, -mass / (far * far), 1e-5);
        tumble_world_destroy(world);
    }
}

static void all_three_go_on_bit_for_bit_from_any_step(void **state) {
    (void)state;
    tumble_id bodies[3];
    tumble_world *straight = collision(7, bodies), *broken = collision(7, bodies);
    assert_ok(tumble_step(straight, 210));
    for (uint64_t steps = 0; steps <= 20; steps++) {
        diagnostics_of(broken);
        broken = steps % 3 ? broken : reloaded(broken);
        assert_ok(tumble_step(broken, steps));
    }
    assert_same_state(straight, broken);
    for (int i = 0; i < 3; i++) {
        body_view first = view_of(straight, bodies[i]), second = view_of(broken, bodies[i]);
        assert_memory_equal(&first, &second, offsetof(body_view, mass));
    }
    tumble_world_destroy(straight), tumble_world_destroy(broken);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_holds_at_six_hours_and_fails_at_two),
        cmocka_unit_test(particles_grains_and_bodies_keep_their_momentum),
        cmocka_unit_test(pulls_cancel_to_more_digits_than_they_have),
        cmocka_unit_test(all_three_go_on_bit_for_bit_from_any_step),
    };
    return run_on_backend(argc, argv, tests);
}
