// Changing a world of bodies between steps, sleep, restarts and batches.
#include "support/rigid.h"

#include <stdlib.h>

static const vec3 NONE = {0, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};

// Mixed shapes fall on a belt, a crowded tray and a mesh, beside a geared, driven chain. Gives how many bodies.
static size_t add_busy_scene(tumble_world *world, int32_t world_index, u64 seed) {
    size_t before = tumble_body_count(world);
    random_stream random = random_start(seed, 0);
    tumble_mesh *grid = flat_grid(12, 4);
    tumble_shape_def ground = tumble_default_shape(TUMBLE_SHAPE_HEIGHTFIELD), tray = brick_shape(7, 7, 0.2),
                     dumbbell[] = {ball_shape(0.2), brick_shape(0.5, 0.1, 0.1)};
    const tumble_shape_def shapes[] = {ball_shape(0.3), brick_shape(0.4, 0.5, 0.3),
                                       round_shape(TUMBLE_SHAPE_CAPSULE, 0.15, 0.4),
                                       round_shape(TUMBLE_SHAPE_CYLINDER, 0.25, 0.3)};
    ground.mesh = grid, dumbbell[0].position[0] = 0.2;
    tumble_body_def def = body_at(&ground, NONE);
    def.world_index = world_index, def.surface_velocity[0] = 0.1;
    place_body(world, def);
    tumble_mesh_destroy(grid);
    def = body_at(&tray, vec3_of(0, 0, 0.1));
    def.world_index = world_index;
    place_body(world, def);
    tumble_id last = TUMBLE_GROUND;
    tumble_joint_id leader = TUMBLE_NO_JOINT;
    for (int i = 0; i < 72; i++) {
        int x = i % 6, y = i / 6 % 6, z = i / 36;
        vec3 place =
            vec3_add_scaled(vec3_of(0.9 * x - 2, 0.9 * y - 2, 0.65 + 0.8 * z), random_direction(&random), 0.05);
        def = body_at(i % 5 == 4 ? dumbbell : shapes + i % 5, place);
        def.world_index = world_index, def.shape_count = i % 5 == 4 ? 2 : 1;
        vec3_store(def.spin, random_direction(&random));
        tumble_id body = place_body(world, def);
        if (i < 68)
            continue;
        tumble_joint_def joint = joint_between(TUMBLE_JOINT_HINGE, last, body, vec3_sub(place, vec3_of(0.4, 0, 0)), Y);
        joint.coordinates[0].motor = tumble_default_motor(i == 68 ? TUMBLE_MOTOR_SPEED : TUMBLE_MOTOR_OFF, -0.2);
        joint.coordinates[0].damping = 0.1, joint.mimics = i == 71 ? leader : TUMBLE_NO_JOINT;
        leader = place_joint(world, joint), last = body;
    }
    return tumble_body_count(world) - before;
}

static tumble_world *busy_bodies(tumble_world_def def) {
    tumble_world *world = rigid_world_from(def, FRAME, 0.5);
    tumble_material_def stuff = default_stuff(0.5);
    stuff.restitution = 0.2, stuff.rolling_friction = 0.05;
    assert_ok(tumble_set_material(world, &stuff));
    set_solver(world, 4, true);
    return world;
}

static void assert_same_bodies(tumble_world *one, tumble_id first, tumble_world *other, tumble_id other_first,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        body_view a = view_of(one, first + i), b = view_of(other, other_first + i);
        assert_memory_equal(&a, &b, offsetof(body_view, is_asleep));
    }
}

static void bits_survive_restarts_looks_and_thread_counts(void **state) {
    (void)state;
    for (tumble_precision precision = TUMBLE_PRECISION_MIXED; precision <= TUMBLE_PRECISION_DOUBLE; precision++) {
        tumble_world_def def = test_world_def();
        def.precision = precision, def.device.threads = def.device.backend == TUMBLE_BACKEND_CPU;
        tumble_world *whole = busy_bodies(def);
        def.device.threads *= 3;
        tumble_world *broken = busy_bodies(def);
        size_t count = add_busy_scene(whole, 0, 1);
        add_busy_scene(broken, 0, 1);
        assert_ok(tumble_step(whole, 90));
        for (int part = 0; part < 3; part++) {
            const tumble_body_contact *contacts;
            size_t contact_count;
            tumble_ray_hit hit;
            tumble_rays_def ray = tumble_default_rays();
            ray.count = 1, ray.origins = (double[]){0, 0, 9}, ray.directions = (double[]){0, 0, -1};
            assert_ok(tumble_step(broken, 13));
            assert_ok(tumble_cast_rays(broken, &ray, &hit));
            assert_ok(tumble_get_body_contacts(broken, &contacts, &contact_count));
            totals_now(broken), joint_of(broken, 1);
            assert_ok(tumble_step(broken, 17));
            const char *path = scratch_file("bodies.h5");
            assert_ok(tumble_world_save(broken, path));
            tumble_world_destroy(broken);
            assert_ok(tumble_world_load(path, &def.device, &broken));
        }
        assert_same_bodies(whole, 0, broken, 0, count);
        tumble_joint_state a = joint_of(whole, 3), b = joint_of(broken, 3);
        assert_memory_equal(&a, &b, sizeof a);
        assert_true(totals_now(broken).contacts > 50);
        assert_int_equal(totals_now(broken).contacts, totals_now(whole).contacts);
        tumble_world_destroy(whole), tumble_world_destroy(broken);
    }
}

static void a_world_of_a_batch_goes_as_it_would_alone(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    tumble_world *alone = busy_bodies(def);
    def.worlds = 4;
    tumble_world *batch = busy_bodies(def);
    size_t count = add_busy_scene(alone, 0, 1);
    add_busy_scene(batch, 3, 2), add_busy_scene(batch, 1, 1), add_busy_scene(batch, 0, 3);
    assert_ok(tumble_step(alone, 60));
    assert_ok(tumble_step(batch, 60));
    assert_same_bodies(alone, 0, batch, count, count);
    tumble_diagnostics own = {.size = sizeof own};
    assert_ok(tumble_get_diagnostics(batch, 1, &own));
    assert_int_equal(own.count, count - 1);
    assert_int_equal(own.contacts, totals_now(alone).contacts);
    tumble_world_destroy(alone), tumble_world_destroy(batch);
}

// One step of each, since rounding grows from there.
static void tuned_kernels_agree_with_the_portable_ones_in_double(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    def.precision = TUMBLE_PRECISION_DOUBLE;
    tumble_world *tuned = busy_bodies(def), *plain;
    size_t count = add_busy_scene(tuned, 0, 5);
    assert_ok(tumble_step(tuned, 50));
    assert_ok(tumble_world_save(tuned, scratch_file("tuned.h5")));
    def.device = tumble_default_device(), def.device.backend = TUMBLE_BACKEND_CPU,
    def.device.kernels = TUMBLE_KERNELS_PORTABLE;
    assert_ok(tumble_world_load(scratch_file("tuned.h5"), &def.device, &plain));
    assert_ok(tumble_step(tuned, 1));
    assert_ok(tumble_step(plain, 1));
    // Joints are coloured differently on a CPU, so their bodies and what those touch may differ.
    size_t alike = 0;
    for (tumble_id body = 0; body < count; body++)
        alike += vec3_length(vec3_sub(view_of(tuned, body).velocity, view_of(plain, body).velocity)) < 1e-6;
    assert_true(alike >= count - 8);
    tumble_world_destroy(tuned), tumble_world_destroy(plain);
}

static tumble_id add_column(tumble_world *world, double x, int height) {
    tumble_id top = 0;
    for (int level = 0; level < height; level++)
        top = place_shape(world, brick_shape(1, 1, 1), vec3_of(x, 0, level + 0.5));
    return top;
}

static void bodies_and_joints_come_and_go(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.6);
    tumble_id floor = place_floor(world), left = add_column(world, 0, 3), right = add_column(world, 3, 8);
    tumble_id lamp = place_shape(world, ball_shape(0.5), vec3_of(-3, 0, 2)),
              other_lamp = place_shape(world, ball_shape(0.5), vec3_of(-5, 0, 2));
    tumble_joint_id cord =
        place_joint(world, joint_between(TUMBLE_JOINT_BALL, TUMBLE_GROUND, lamp, vec3_of(-3, 0, 3), Z));
    tumble_joint_id other_cord =
        place_joint(world, joint_between(TUMBLE_JOINT_BALL, floor, other_lamp, vec3_of(-5, 0, 3), Z));
    run_for(world, 1);
    assert_ok(tumble_remove_body(world, left - 1));
    assert_ok(tumble_remove_joint(world, cord));
    assert_int_equal(tumble_body_count(world), 13);
    assert_null(tumble_body_name(world, left - 1));
    assert_refused(tumble_remove_body(world, left - 1), TUMBLE_BAD_INPUT, "no rigid body with id 2");
    assert_refused(tumble_remove_joint(world, cord), TUMBLE_BAD_INPUT, "no joint with id 0");
    tumble_id newcomer = add_column(world, 6, 1);
    // The others keep their warm starts, and so do not stir.
    assert_ok(tumble_step(world, 1));
    assert_below(vec3_length(view_of(world, right).velocity), 1e-3);
    assert_relative(joint_of(world, other_cord).force[2], view_of(world, other_lamp).mass * GRAVITY, 1e-3);
    run_for(world, 1.5);
    assert_near(view_of(world, left).position.z, 1.5, 1e-3);
    assert_near(view_of(world, lamp).position.z, 0.5, 1e-3);
    assert_near(view_of(world, newcomer).position.z, 0.5, 1e-3);
    assert_ok(tumble_remove_body(world, floor));
    assert_int_equal(tumble_joint_count(world), 0);
    run_for(world, 0.5);
    assert_relative(view_of(world, other_lamp).velocity.z, -GRAVITY / 2, 1e-3);
    tumble_id ids[13];
    assert_ok(tumble_get_body_ids(world, ids));
    assert_true(ids[0] == 1 && ids[1] == left && ids[12] == newcomer);
    tumble_world_destroy(world);
}

static void nothing_is_left_of_the_last_shape_or_the_last_body(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.6);
    tumble_id floor = place_floor(world), cube = add_column(world, 0, 1);
    tumble_body_def def = tumble_default_body();
    def.shape_count = 0, def.mass = 1;
    memcpy(def.inertia, (double[]){1, 1, 1, 0, 0, 0}, sizeof def.inertia);
    tumble_id weight = place_body(world, def), other = place_body(world, def);
    run_for(world, 0.1);
    assert_ok(tumble_remove_body(world, floor));
    assert_ok(tumble_remove_body(world, cube));
    run_for(world, 0.1);
    assert_int_equal(totals_now(world).contacts, 0);
    assert_relative(view_of(world, other).velocity.z, -0.2 * GRAVITY, 1e-4);
    assert_ok(tumble_remove_body(world, weight));
    assert_ok(tumble_remove_body(world, other));

    // A step that was recorded with a body would go on to drop it on the floor, and halt there for want of room.
    place_floor(world);
    tumble_id ball = place_shape(world, ball_shape(0.5), vec3_of(0, 0, 2));
    run_for(world, 0.1);
    assert_ok(tumble_remove_body(world, ball));
    run_for(world, 1);
    assert_near(tumble_time(world), 1.3, 1e-12);
    assert_int_equal(totals_now(world).count, 0);
    tumble_world_destroy(world);
}

static void forces_impulses_and_poses_act_on_the_centre_of_mass(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    pull_towards(world, NONE);
    tumble_shape_def shapes[] = {brick_shape(1, 1, 1), brick_shape(1, 1, 1)};
    shapes[0].position[0] = 1, shapes[1].position[0] = 2;
    tumble_body_def def = body_at(shapes, NONE);
    def.shape_count = 2, def.mass = 12;
    tumble_id body = place_body(world, def);
    tumble_body_state read = {.size = sizeof read};
    assert_ok(tumble_get_body(world, body, &read));
    assert_vec3_near(vec3_load(read.centre_of_mass), vec3_of(1.5, 0, 0), 1e-14);
    assert_vec3_near(vec3_load(read.inertia), vec3_of(2, 5, 5), 1e-13);
    assert_ok(tumble_set_body_force(world, body, (double[]){0, 6, 0}, (double[]){1, 0, 0}));
    run_for(world, 1);
    assert_vec3_near(view_of(world, body).velocity, vec3_of(0, 0.5, 0), 1e-4);
    assert_vec3_near(view_of(world, body).spin, vec3_of(0.5, 0, 0), 1e-4);
    assert_ok(tumble_set_body_force(world, body, NULL, NULL));
    assert_ok(tumble_set_body_pose(world, body, (double[]){0, 0, 5}, (double[]){1, 0, 0, 1}));
    set_moving(world, body, NONE, NONE);
    assert_vec3_near(view_of(world, body).position, vec3_of(0, 0, 5), 1e-14);
    assert_ok(tumble_apply_impulse(world, body, (double[]){0, 0, 6}, (double[]){0, 2.5, 5}));
    assert_ok(tumble_step(world, 1));
    assert_vec3_near(view_of(world, body).velocity, vec3_of(0, 0, 0.5), 1e-6);
    assert_vec3_near(view_of(world, body).spin, vec3_of(1.2, 0, 0), 1e-5);
    tumble_world_destroy(world);
}

static void layers_groups_and_joints_keep_bodies_from_touching(void **state) {
    (void)state;
    for (int kind = 0; kind < 5; kind++) {
        tumble_world *world = rigid_world(FRAME, 0);
        tumble_shape_def cube = brick_shape(1, 1, 1);
        tumble_body_def below = body_at(&cube, NONE), above = body_at(&cube, Z);
        below.motion = TUMBLE_MOTION_FIXED, below.layers = 2, below.collision_group = 7;
        above.meets = kind == 1 ? 1 : 3, above.collision_group = kind == 2 ? 7 : 8;
        tumble_id first = place_body(world, below);
        tumble_joint_def rail = joint_between(TUMBLE_JOINT_SLIDER, first, place_body(world, above), NONE, Z);
        rail.lets_bodies_touch = kind == 4;
        if (kind >= 3)
            place_joint(world, rail);
        run_for(world, 0.5);
        assert_near(view_of(world, 1).velocity.z, kind % 4 ? -GRAVITY / 2 : 0, 1e-3);
        tumble_world_destroy(world);
    }
}

static void contacts_list_their_forces(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.6);
    place_floor(world), add_column(world, 0, 1);
    place_shape(world, ball_shape(0.2), vec3_of(0.3, 0, 1.2));
    place_shape(world, ball_shape(0.2), vec3_of(5, 0, 9));
    run_for(world, 0.5);
    const tumble_body_contact *contacts;
    size_t count;
    assert_ok(tumble_get_body_contacts(world, &contacts, &count));
    assert_int_equal(count, 2);
    double ball = view_of(world, 2).mass * GRAVITY;
    assert_true(contacts[0].first == 0 && contacts[0].second == 1 && contacts[1].first == 1 && contacts[1].second == 2);
    assert_vec3_near(vec3_load(contacts[0].force), vec3_scale(Z, -1000 * GRAVITY - ball), 1);
    assert_vec3_near(vec3_load(contacts[0].torque), vec3_scale(Y, 0.3 * ball), 1);
    assert_vec3_near(vec3_load(contacts[1].point), vec3_of(0.3, 0, 1), 1e-3);
    assert_vec3_near(vec3_load(contacts[1].normal), vec3_scale(Z, -1), 1e-4);
    assert_vec3_near(view_of(world, 0).torque, vec3_scale(Y, 0.3 * ball), 1);
    assert_vec3_near(view_of(world, 3).force, NONE, 0);
    tumble_world_destroy(world);
}

static void islands_sleep_until_something_stirs_them(void **state) {
    (void)state;
    for (int stir = 0; stir < 6; stir++) {
        tumble_world *world = rigid_world(FRAME, 0.6);
        set_solver(world, 8, true);
        tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
        tumble_body_def floor = body_at(&plane, NONE);
        floor.active[1] = stir == 3 ? 2 : INFINITY, floor.motion = TUMBLE_MOTION_DRIVEN;
        place_body(world, floor);
        tumble_id left = add_column(world, 0, 3), right = add_column(world, 3, 3);
        tumble_id ball =
            place_shape(world, ball_shape(0.3), vec3_of(0, 0, stir == 0 ? 3.3 + GRAVITY * 2.05 * 2.05 / 2 : 1e3));
        run_for(world, 1.9);
        body_view asleep = view_of(world, left);
        run_for(world, 0.1);
        assert_true(asleep.is_asleep && view_of(world, right).is_asleep && !view_of(world, ball).is_asleep);
        assert_vec3_near(view_of(world, left).position, asleep.position, 0);
        assert_relative(view_of(world, 0).force.z, -6000 * GRAVITY, 2e-3);
        if (stir == 1)
            assert_ok(tumble_apply_impulse(world, left, (double[]){100, 0, 0}, NULL));
        if (stir == 2)
            pull_towards(world, Z);
        if (stir == 4)
            set_moving(world, 0, Y, NONE);
        if (stir == 5) {
            tumble_field_def star = tumble_default_field();
            star.G = 1, star.mass = 2e5, star.position[2] = 100;
            assert_ok(tumble_add_field(world, &star, NULL));
        }
        run_for(world, 0.1);
        assert_false(view_of(world, left - 2).is_asleep);
        assert_int_equal(view_of(world, right).is_asleep, stir < 2);
        tumble_world_destroy(world);
    }
}

// A speed motor, a servo, and a belt on a free body, each far slower than what counts as rest.
static void slow_drives_keep_bodies_awake(void **state) {
    (void)state;
    for (int kind = 0; kind < 3; kind++) {
        tumble_world *world = rigid_world(FRAME, 0.6);
        set_solver(world, 8, true);
        tumble_id base = add_column(world, 0, 1), load = place_shape(world, brick_shape(1, 1, 1), vec3_of(0, 0, 1.5));
        place_joint(world, joint_between(TUMBLE_JOINT_FIXED, TUMBLE_GROUND, base, NONE, Z));
        tumble_joint_def rail = joint_between(TUMBLE_JOINT_SLIDER, base, load, Z, Y);
        rail.coordinates[0].motor =
            kind ? tumble_default_motor(TUMBLE_MOTOR_POSITION, 0.03) : tumble_default_motor(TUMBLE_MOTOR_SPEED, 0.01);
        rail.coordinates[0].motor.max_speed = 0.01;
        if (kind < 2)
            place_joint(world, rail);
        else
            assert_ok(tumble_set_surface_velocity(world, base, (double[]){0, 0.01, 0}));
        run_for(world, 4);
        assert_relative(view_of(world, load).position.y, kind == 1 ? 0.03 : 0.04, 0.02);
        assert_int_equal(view_of(world, load).is_asleep, kind == 1);
        tumble_world_destroy(world);
    }
}

static void a_blow_up_names_the_body_and_can_be_put_right(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0.6);
    place_floor(world), add_column(world, 0, 2);
    tumble_body_def def = tumble_default_body();
    def.name = "rocket", def.shape_count = 0, def.mass = 1e-9, def.force[2] = 1e306;
    memcpy(def.inertia, (double[]){1, 1, 1, 0, 0, 0}, sizeof def.inertia);
    tumble_id rocket = place_body(world, def);
    for (int again = 0; again < 2; again++)
        assert_refused(tumble_step(world, 5), TUMBLE_NON_FINITE, "\"rocket\"");
    assert_refused(tumble_world_save(world, scratch_file("blown.h5")), TUMBLE_NON_FINITE, "\"rocket\"");
    assert_ok(tumble_remove_body(world, rocket));
    run_for(world, 0.5);
    assert_near(view_of(world, 2).position.z, 1.5, 1e-3);
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_survive_restarts_looks_and_thread_counts),
        cmocka_unit_test(a_world_of_a_batch_goes_as_it_would_alone),
        cmocka_unit_test(tuned_kernels_agree_with_the_portable_ones_in_double),
        cmocka_unit_test(bodies_and_joints_come_and_go),
        cmocka_unit_test(nothing_is_left_of_the_last_shape_or_the_last_body),
        cmocka_unit_test(forces_impulses_and_poses_act_on_the_centre_of_mass),
        cmocka_unit_test(layers_groups_and_joints_keep_bodies_from_touching),
        cmocka_unit_test(contacts_list_their_forces),
        cmocka_unit_test(islands_sleep_until_something_stirs_them),
        cmocka_unit_test(slow_drives_keep_bodies_awake),
        cmocka_unit_test(a_blow_up_names_the_body_and_can_be_put_right),
    };
    return run_on_backend(argc, argv, tests);
}
