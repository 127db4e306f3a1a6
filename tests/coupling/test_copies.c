// Batches of copies: their arrays, what may differ between them, resets, and worlds that blow up.
#include "crowd.h"
#include "support/files.h"

enum { WORLDS = 3, MOST_NUMBERS = WORLDS * 3 * 140, STEPS = 90 };

enum { BODIES = 1, GRAINS = 2, PARTICLES = 4, ATTRACTION = 8, HELD = 16 };

static const unsigned MIXTURES[] = {BODIES | PARTICLES, GRAINS, PARTICLES | ATTRACTION, BODIES | GRAINS,
                                    BODIES | GRAINS | PARTICLES | ATTRACTION | HELD};

static const tumble_quantity STATE[] = {TUMBLE_POSITIONS,      TUMBLE_VELOCITIES,        TUMBLE_SPINS,
                                        TUMBLE_BODY_POSITIONS, TUMBLE_BODY_ORIENTATIONS, TUMBLE_BODY_VELOCITIES,
                                        TUMBLE_BODY_SPINS,     TUMBLE_CONTACT_FORCES,    TUMBLE_JOINT_POSITIONS,
                                        TUMBLE_JOINT_SPEEDS,   TUMBLE_JOINT_EFFORTS};

typedef struct numbers {
    size_t each; // for a world
    double values[MOST_NUMBERS];
    tumble_array array;
} numbers;

static void fetch(tumble_world *world, tumble_quantity quantity, numbers *found) {
    uint64_t shape[3];
    assert_ok(tumble_get_array_shape(world, quantity, shape));
    memset(found, 0, sizeof *found);
    found->each = shape[1] * shape[2];
    assert_true(shape[0] * found->each <= MOST_NUMBERS);
    found->array = tumble_default_array(found->values, shape[0] * found->each);
    assert_ok(tumble_get_array(world, quantity, &found->array));
}

static const tumble_array *only_the_second(void) {
    static bool chosen[WORLDS] = {false, true, false};
    static tumble_array mask;
    mask = tumble_default_array(chosen, WORLDS), mask.type = TUMBLE_BOOL8;
    return &mask;
}

// One component of one row of the second world. The others' values are spoiled, since they must not be looked at.
static void change_second(tumble_world *world, tumble_quantity quantity, size_t place, double value) {
    numbers own;
    fetch(world, quantity, &own);
    own.values[own.each + place] = value, own.values[0] = NAN;
    assert_ok(tumble_set_array(world, quantity, &own.array, only_the_second()));
}

static void assert_same_world(tumble_world *one, size_t one_index, tumble_world *other, size_t other_index) {
    numbers a, b;
    for (size_t i = 0; i < COUNT_OF(STATE); i++) {
        fetch(one, STATE[i], &a), fetch(other, STATE[i], &b);
        assert_int_equal(a.each, b.each);
        for (size_t place = 0; place < a.each; place++)
            if (a.values[one_index * a.each + place] != b.values[other_index * a.each + place])
                fail_test(__FILE__, __LINE__, "quantity %d differs at %zu", STATE[i], place);
    }
}

static tumble_world *batch_of(unsigned mixture, int32_t worlds) {
    tumble_world_def def = test_world_def();
    tumble_material_def material = soft_material();
    material.young = 5e6, material.rolling_friction = 0.1;
    def.worlds = worlds, def.time_step = mixture & GRAINS ? 4e-5 : 1e-3, def.gravity.uniform[2] = -GRAVITY;
    def.gravity.mutual = mixture & ATTRACTION, def.gravity.G = 1e-3, def.gravity.every = mixture & HELD ? 4 : 1;
    tumble_world *world = empty_world(def);
    assert_ok(tumble_set_material(world, &material));
    set_every(world, 5, false);
    random_stream random = random_start(7, 0);
    if (mixture & BODIES)
        add_crowd_bodies(world, 0, true, &random);
    if (mixture & GRAINS)
        add_crowd_grains(world, 0, &random);
    for (int i = 0; i < 3 && mixture & PARTICLES; i++)
        add_body(world, "dust", vec3_of(1 + i, i * i, 1), vec3_of(0, 1, 0), 1);
    place_wall(world, tumble_default_shape(TUMBLE_SHAPE_PLANE), vec3_of(0, 0, mixture & GRAINS ? -0.032 : -0.018));
    assert_ok(tumble_copy_first_world(world));
    assert_ok(tumble_mark_start(world));
    return world;
}

static tumble_world *stepped(tumble_world *world, uint64_t steps) {
    assert_ok(tumble_step(world, steps));
    return world;
}

static void a_copy_runs_as_its_world_would_alone(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(MIXTURES); i++) {
        tumble_world *alone = stepped(batch_of(MIXTURES[i], 1), STEPS);
        tumble_world *batch = stepped(batch_of(MIXTURES[i], WORLDS), STEPS);
        for (size_t index = 0; index < WORLDS; index++)
            assert_same_world(batch, index, alone, 0);
        tumble_world_destroy(alone), tumble_world_destroy(batch);
    }
}

static void check_bodies_by_id(tumble_world *world, size_t index) {
    static const struct {
        tumble_quantity quantity;
        size_t offset;
    } parts[] = {{TUMBLE_BODY_POSITIONS, offsetof(tumble_body_state, position)},
                 {TUMBLE_BODY_ORIENTATIONS, offsetof(tumble_body_state, orientation)},
                 {TUMBLE_BODY_VELOCITIES, offsetof(tumble_body_state, velocity)},
                 {TUMBLE_BODY_SPINS, offsetof(tumble_body_state, spin)},
                 {TUMBLE_BODY_MASSES, offsetof(tumble_body_state, mass)},
                 {TUMBLE_CONTACT_FORCES, offsetof(tumble_body_state, force)},
                 {TUMBLE_CONTACT_TORQUES, offsetof(tumble_body_state, torque)}};
    tumble_id ids[CROWD_BODIES];
    tumble_body_state states[CROWD_BODIES] = {{.size = sizeof *states}};
    numbers found;
    assert_ok(tumble_get_array_ids(world, TUMBLE_BODY_MASSES, (int32_t)index, ids));
    assert_ok(tumble_get_bodies(world, ids, CROWD_BODIES, states));
    assert_int_equal(states->world_index, index);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        fetch(world, parts[i].quantity, &found);
        for (size_t width = found.each / CROWD_BODIES, place = 0; place < found.each; place++)
            assert_near(found.values[index * found.each + place],
                        ((double *)((char *)(states + place / width) + parts[i].offset))[place % width], 1e-13);
    }
}

static void arrays_hold_what_ids_give(void **state) {
    (void)state;
    tumble_world *world = batch_of(BODIES | GRAINS | PARTICLES, WORLDS);
    change_second(world, TUMBLE_UNIFORM_GRAVITY, 0, 50);
    stepped(world, STEPS + 2);
    numbers positions, angles;
    tumble_id ids[MOST_NUMBERS];
    fetch(world, TUMBLE_POSITIONS, &positions), fetch(world, TUMBLE_JOINT_POSITIONS, &angles);
    assert_int_equal(angles.each, LINKS - 1);
    for (size_t index = 0; index < WORLDS; index++) {
        check_bodies_by_id(world, index);
        assert_ok(tumble_get_array_ids(world, TUMBLE_POSITIONS, (int32_t)index, ids));
        for (size_t row = 0; row < positions.each / 3; row++)
            assert_vec3_near(vec3_load(positions.values + index * positions.each + 3 * row),
                             position_of(world, ids[row]), 0);
        assert_ok(tumble_get_array_ids(world, TUMBLE_JOINT_POSITIONS, (int32_t)index, ids));
        assert_near(angles.values[index * angles.each + 1], joint_of(world, ids[1]).position[0], 0);
    }
    float narrow[MOST_NUMBERS];
    tumble_array floats = tumble_default_array(narrow, positions.array.count);
    floats.type = TUMBLE_FLOAT32;
    assert_ok(tumble_get_array(world, TUMBLE_POSITIONS, &floats));
    for (size_t i = 0; i < floats.count; i++)
        assert_true(narrow[i] == (float)positions.values[i]);
    tumble_world_destroy(world);
}

static void what_is_set_reads_back_and_is_saved(void **state) {
    (void)state;
    const tumble_quantity settable[] = {TUMBLE_POSITIONS,      TUMBLE_VELOCITIES,     TUMBLE_SPINS,
                                        TUMBLE_MASSES,         TUMBLE_BODY_POSITIONS, TUMBLE_BODY_VELOCITIES,
                                        TUMBLE_BODY_SPINS,     TUMBLE_BODY_MASSES,    TUMBLE_BODY_FORCES,
                                        TUMBLE_BODY_TORQUES,   TUMBLE_MOTOR_TARGETS,  TUMBLE_UNIFORM_GRAVITY,
                                        TUMBLE_FRICTION_SCALES};
    const unsigned mixtures[] = {BODIES, BODIES | GRAINS};
    for (size_t k = 0; k < COUNT_OF(mixtures); k++) {
        tumble_world *world = stepped(batch_of(mixtures[k], WORLDS), 20), *alone = batch_of(mixtures[k], 1);
        numbers found;
        for (size_t i = mixtures[k] & GRAINS ? 0 : 4; i < COUNT_OF(settable); i++) {
            change_second(world, settable[i], 0, 0.25);
            fetch(world, settable[i], &found);
            assert_near(found.values[found.each], 0.25, 1e-15);
        }
        tumble_motor motor;
        assert_ok(tumble_get_motor(world, LINKS - 1, 0, &motor));
        assert_true(motor.target == 0.25 && motor.mode == TUMBLE_MOTOR_SPEED);
        assert_ok(tumble_world_save(world, scratch_file("batch.h5")));
        tumble_world *loaded;
        tumble_world_def def = test_world_def();
        assert_ok(tumble_world_load(scratch_file("batch.h5"), &def.device, &loaded));
        assert_same_world(stepped(world, 40), 1, stepped(loaded, 40), 1);
        assert_same_world(world, 2, stepped(alone, 60), 0);
        tumble_world_destroy(world), tumble_world_destroy(loaded), tumble_world_destroy(alone);
    }
}

static void an_orientation_turns_a_body_about_its_own_origin(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    tumble_shape_def shape = brick_shape(1, 3, 2);
    shape.position[0] = 2;
    tumble_id body = place_shape(world, shape, vec3_of(0, 0, 5));
    tumble_array turn = tumble_default_array((double[]){3, 0, 0, 3}, 4);
    assert_ok(tumble_set_array(world, TUMBLE_BODY_ORIENTATIONS, &turn, NULL));
    tumble_body_state found = state_of_wall(world, body);
    assert_vec3_near(vec3_load(found.position), vec3_of(0, 0, 5), 1e-14);
    assert_vec3_near(vec3_load(found.centre_of_mass), vec3_of(0, 2, 5), 1e-14);
    tumble_world_destroy(world);
}

// Each world has a block or a grain that slides, and a ball or a grain that rolls against rolling friction.
static void frictions_gravity_and_masses_differ_by_world(void **state) {
    (void)state;
    double scales[WORLDS][3] = {{1, 1, 1}, {0.5, 2, 1}, {1.5, 0, 1}};
    double gravity[WORLDS][3] = {{0, 0, -10}, {0, 0, -10}, {0, 0, -4}};
    for (int are_grains = 0; are_grains < 2; are_grains++) {
        const double time = 0.1, radius = 0.05, speed = 4;
        tumble_material_def material = soft_material();
        material.rolling_friction = 0.05, material.restitution = are_grains ? 0.1 : 0;
        tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, WORLDS, are_grains ? 2e-4 : 5e-3, material);
        const vec3 places[] = {{0, 0, radius}, {0, 1, radius}}, spins[] = {{0, 0, 0}, {0, speed / radius, 0}};
        for (int i = 0; i < 2 && are_grains; i++)
            add_grain(world, (grain){places[i], vec3_of(speed, 0, 0), spins[i], .radius = radius});
        for (int i = 0; i < 2 && !are_grains; i++)
            set_moving(world, place_shape(world, i ? ball_shape(radius) : brick_shape(1, 1, 2 * radius), places[i]),
                       vec3_of(speed, 0, 0), spins[i]);
        place_floor(world);
        assert_ok(tumble_copy_first_world(world));
        tumble_array given[] = {tumble_default_array(scales, 3 * WORLDS), tumble_default_array(gravity, 3 * WORLDS)};
        assert_ok(tumble_set_array(world, TUMBLE_FRICTION_SCALES, given, NULL));
        assert_ok(tumble_set_array(world, TUMBLE_UNIFORM_GRAVITY, given + 1, NULL));
        change_second(world, are_grains ? TUMBLE_MASSES : TUMBLE_BODY_MASSES, 0, 2);
        numbers before, after;
        run_for(world, time), fetch(world, are_grains ? TUMBLE_VELOCITIES : TUMBLE_BODY_VELOCITIES, &before);
        run_for(world, time), fetch(world, are_grains ? TUMBLE_VELOCITIES : TUMBLE_BODY_VELOCITIES, &after);
        for (size_t i = 0; i < WORLDS; i++) {
            double fall = -gravity[i][2] * time;
            assert_relative(before.values[6 * i] - after.values[6 * i], 0.5 * scales[i][0] * fall, 0.02);
            assert_near(before.values[6 * i + 3] - after.values[6 * i + 3], 5.0 / 7 * 0.05 * scales[i][1] * fall, 2e-3);
        }
        assert_relative(state_of_wall(world, 5).force[2], -10 * (2 + mass_of_sphere(&material, radius)), 0.02);
        tumble_world_destroy(world);
    }
}

static void a_reset_world_starts_again_and_the_others_go_on(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(MIXTURES); i++) {
        tumble_world *alone = batch_of(MIXTURES[i], 1), *batch = reloaded(stepped(batch_of(MIXTURES[i], WORLDS), 80));
        numbers start, now;
        assert_ok(tumble_reset_worlds(batch, only_the_second()));
        for (tumble_quantity quantity = 0; quantity <= TUMBLE_BODY_POSITIONS; quantity += TUMBLE_BODY_POSITIONS) {
            fetch(alone, quantity, &start), fetch(batch, quantity, &now);
            assert_memory_equal(now.values + now.each, start.values, now.each * sizeof(double));
        }
        batch = stepped(reloaded(batch), 80);
        assert_same_world(batch, 1, stepped(alone, 80), 0);
        assert_same_world(batch, 0, stepped(alone, 80), 0);
        tumble_world_destroy(alone), tumble_world_destroy(batch);
    }
}

// Whatever a reset leaves to be derived, or to be saved.
static void a_restart_just_after_a_reset_changes_no_bit(void **state) {
    (void)state;
    const unsigned mixtures[] = {BODIES | ATTRACTION, BODIES | GRAINS};
    for (size_t i = 0; i < COUNT_OF(mixtures); i++) {
        tumble_world *worlds[2];
        for (int restarts = 0; restarts < 2; restarts++) {
            tumble_world *world = stepped(batch_of(mixtures[i], WORLDS), 7);
            assert_ok(tumble_reset_worlds(world, only_the_second()));
            world = restarts ? reloaded(world) : world;
            if (mixtures[i] & GRAINS) // it ends the interval
                change_second(world, TUMBLE_BODY_POSITIONS, 2, 0.001);
            worlds[restarts] = stepped(world, 3);
        }
        assert_same_world(worlds[0], 1, worlds[1], 1);
        tumble_world_destroy(worlds[0]), tumble_world_destroy(worlds[1]);
    }
}

static void a_reset_removes_newer_grains(void **state) {
    (void)state;
    tumble_world *world = batch_of(GRAINS, WORLDS);
    uint64_t count = tumble_count(world), shape[3];
    for (size_t index = 0; index < WORLDS; index++)
        add_grain(world, (grain){vec3_of(1, 1, 1), .radius = 0.005, .world = index});
    assert_ok(tumble_reset_worlds(stepped(world, 3), only_the_second()));
    assert_int_equal(tumble_count(world), count + WORLDS - 1);
    assert_refused(tumble_get_array_shape(world, TUMBLE_MASSES, shape), TUMBLE_BAD_INPUT,
                   "world 0 has 127 particles and grains and world 1 has 126");
    tumble_world_destroy(world);
}

static void check_blow_up(unsigned mixture, tumble_quantity cause, double value) {
    tumble_world *alone = batch_of(mixture, 1), *batch = stepped(batch_of(mixture, WORLDS), 20);
    numbers found;
    fetch(batch, cause, &found);
    change_second(batch, cause, found.each - 1, value);
    fetch(stepped(batch, 30), TUMBLE_BLOW_UPS, &found);
    if (found.values[0] != 0 || found.values[1] < 1 || found.values[2] != 0)
        fail_test(__FILE__, __LINE__, "quantity %d in mixture %u: blow-ups are %g, %g and %g", cause, mixture,
                  found.values[0], found.values[1], found.values[2]);
    assert_same_world(batch, 0, stepped(alone, 50), 0), assert_same_world(batch, 2, alone, 0);
    batch = reloaded(batch);
    fetch(batch, TUMBLE_BLOW_UPS, &found);
    assert_true(found.values[1] >= 1);
    assert_ok(tumble_reset_worlds(batch, NULL));
    fetch(batch, TUMBLE_BLOW_UPS, &found);
    assert_true(found.values[1] == 0);
    tumble_world_destroy(alone), tumble_world_destroy(batch);
}

static void check_speed_limit(unsigned mixture, tumble_quantity cause) {
    tumble_world *alone = batch_of(mixture, 1), *batch = stepped(batch_of(mixture, WORLDS), 20);
    numbers found;
    change_second(batch, cause, 0, 1e6);
    assert_int_equal(tumble_restart_fast_worlds(batch, NAN), TUMBLE_BAD_INPUT);
    for (int is_below = 0; is_below < 2; is_below++) {
        assert_ok(tumble_restart_fast_worlds(batch, is_below ? 100 : 2e6));
        fetch(batch, TUMBLE_BLOW_UPS, &found);
        assert_true(found.values[0] == 0 && found.values[1] == is_below && found.values[2] == 0);
    }
    fetch(batch, cause, &found);
    assert_true(fabs(found.values[found.each]) < 100);
    assert_same_world(stepped(batch, 20), 0, stepped(alone, 40), 0), assert_same_world(batch, 2, alone, 0);
    tumble_world_destroy(alone), tumble_world_destroy(batch);
}

static void a_world_past_a_speed_limit_has_blown_up(void **state) {
    (void)state;
    check_speed_limit(BODIES | GRAINS, TUMBLE_BODY_SPINS);
    check_speed_limit(BODIES | PARTICLES, TUMBLE_BODY_VELOCITIES);
    check_speed_limit(GRAINS, TUMBLE_VELOCITIES);
    check_speed_limit(PARTICLES, TUMBLE_VELOCITIES);
}

static void a_world_that_blows_up_harms_no_other(void **state) {
    (void)state;
    check_blow_up(BODIES | PARTICLES, TUMBLE_BODY_TORQUES, 1e300);
    check_blow_up(BODIES | GRAINS, TUMBLE_BODY_FORCES, 1e300);
    check_blow_up(GRAINS, TUMBLE_UNIFORM_GRAVITY, 1e300);
    check_blow_up(BODIES | GRAINS | PARTICLES | ATTRACTION | HELD, TUMBLE_UNIFORM_GRAVITY, 1e300);
    // Pulls that cannot span the distances.
    check_blow_up(PARTICLES | ATTRACTION, TUMBLE_VELOCITIES, 1e30);
    check_blow_up(PARTICLES | ATTRACTION | HELD, TUMBLE_VELOCITIES, 1e30);
    check_blow_up(GRAINS | ATTRACTION, TUMBLE_VELOCITIES, 1e30);
}

static void a_box_that_overflows_hides_no_other_worlds_shapes(void **state) {
    (void)state;
    for (size_t count = 1; count <= 8; count++) { // so that the tree's nodes straddle the worlds in every way
        tumble_world_def def = test_world_def();
        def.worlds = WORLDS;
        tumble_world *world = rigid_world_from(def, FRAME, 0.5);
        assert_ok(tumble_set_uniform_gravity(world, TUMBLE_ALL_WORLDS, (const double[]){0, 0, -GRAVITY}));
        for (size_t i = 0; i < count; i++)
            place_shape(world, ball_shape(0.1), vec3_of((double)i, 0, 0.1));
        place_floor(world);
        assert_ok(tumble_copy_first_world(world));
        assert_ok(tumble_mark_start(world));
        for (size_t i = 0; i < count; i++) {
            change_second(world, TUMBLE_BODY_POSITIONS, 3 * i + 2, 1e300);
            change_second(world, TUMBLE_BODY_FORCES, 3 * i + 2, 1e300);
        }
        numbers found;
        fetch(stepped(world, 1), TUMBLE_BODY_VELOCITIES, &found);
        for (size_t i = 0; i < count; i++) // the floor has held them
            assert_near(found.values[3 * i + 2], 0, GRAVITY * FRAME / 4);
        tumble_world_destroy(world);
    }
}

// One step takes two grains so far that they round to one point.
static void grains_flung_to_one_point_harm_no_other_world(void **state) {
    (void)state;
    tumble_world *world = grain_world(TUMBLE_PRECISION_DOUBLE, WORLDS, 1e-4, soft_material());
    for (int i = 0; i < 2; i++)
        add_grain(world, (grain){vec3_of(0, 0, i), vec3_of(1, 0, 0), .radius = 0.01});
    assert_ok(tumble_copy_first_world(world));
    assert_ok(tumble_mark_start(world));
    numbers found;
    fetch(world, TUMBLE_VELOCITIES, &found);
    for (size_t place = found.each + 2; place < found.array.count; place += 3)
        found.values[place] = 1e30;
    assert_ok(tumble_set_array(world, TUMBLE_VELOCITIES, &found.array, NULL));
    fetch(stepped(world, 1), TUMBLE_BLOW_UPS, &found);
    assert_true(found.values[0] == 0 && found.values[1] == 1 && found.values[2] == 1);
    fetch(stepped(world, 2), TUMBLE_POSITIONS, &found);
    for (size_t index = 0; index < WORLDS; index++)
        assert_vec3_near(vec3_load(found.values + 6 * index + 3), vec3_of(index ? 2e-4 : 3e-4, 0, 1), 1e-15);
    tumble_world_destroy(world);
}

static void a_clump_whose_turning_overflows_has_blown_up(void **state) {
    (void)state;
    const double dumbbell[] = {-0.5, 0, 0, 1, 0.5, 0, 0, 1};
    tumble_world *world = grain_world(TUMBLE_PRECISION_DOUBLE, WORLDS, 1e-4, soft_material());
    tumble_grains_def def = tumble_default_grains();
    assert_ok(tumble_add_clump(world, dumbbell, 2, &def.clump));
    def.count = 1, def.positions = (const double[3]){0};
    assert_ok(tumble_add_grains(world, &def, NULL));
    assert_ok(tumble_copy_first_world(world));
    assert_ok(tumble_mark_start(world));
    change_second(world, TUMBLE_SPINS, 2, 1e308);
    numbers found;
    fetch(stepped(world, 3), TUMBLE_BLOW_UPS, &found);
    assert_true(found.values[0] == 0 && found.values[1] == 1 && found.values[2] == 0);
    tumble_world_destroy(world);
}

static void a_world_about_to_blow_up_is_saved_but_is_no_start(void **state) {
    (void)state;
    const tumble_quantity causes[] = {TUMBLE_UNIFORM_GRAVITY, TUMBLE_BODY_FORCES};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        tumble_world *world = stepped(batch_of(BODIES | GRAINS, WORLDS), 1);
        numbers found;
        change_second(world, causes[i], 0, 1e300);
        assert_int_equal(tumble_mark_start(stepped(world, i)), TUMBLE_NON_FINITE);
        world = stepped(reloaded(world), 5);
        fetch(world, TUMBLE_BLOW_UPS, &found);
        assert_true(found.values[0] == 0 && found.values[1] >= 1);
        tumble_world_destroy(world);
    }
}

static void rays_ride_on_a_body_in_each_world(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    def.worlds = WORLDS;
    tumble_world *world = rigid_world_from(def, FRAME, 0);
    place_shape(world, ball_shape(0.1), vec3_of(0, 0, 1)), place_floor(world);
    assert_ok(tumble_copy_first_world(world));
    change_second(world, TUMBLE_BODY_POSITIONS, 2, 2);
    change_second(world, TUMBLE_BODY_ORIENTATIONS, 2, tan(PI / 6)); // 60 degrees about y
    double distances[WORLDS][2], normals[WORLDS][2][3];
    tumble_array arrays[] = {tumble_default_array((double[]){0, 0, -0.2, 0, 0, 0.2}, 6),
                             tumble_default_array((double[]){0, 0, -3, 0, 0, 1}, 6),
                             tumble_default_array(distances, 2 * WORLDS), tumble_default_array(normals, 6 * WORLDS)};
    tumble_ray_array_def rays = tumble_default_ray_array();
    rays.count = 2, rays.origins = arrays, rays.directions = arrays + 1, rays.body_row = 0;
    assert_ok(tumble_cast_ray_array(world, &rays, arrays + 2, arrays + 3));
    for (size_t i = 0; i < WORLDS; i++) {
        assert_near(distances[i][0], i == 1 ? 3.8 : 0.8, 1e-6);
        assert_true(isinf(distances[i][1]) && normals[i][0][2] == 1 && normals[i][1][2] == 0);
    }
    rays.body_row = 1;
    assert_refused(tumble_cast_ray_array(world, &rays, arrays + 2, NULL), TUMBLE_BAD_INPUT, "row 1");
    tumble_world_destroy(world);
}

static void wrong_arrays_change_nothing(void **state) {
    (void)state;
    const struct {
        tumble_quantity quantity;
        double last;
        const char *words;
    } cases[] = {{TUMBLE_POSITIONS, NAN, "positions: world 2, row 128: it is NaN"},
                 {TUMBLE_BODY_VELOCITIES, 1e39, "body_velocities: world 2, row 9: it is beyond"},
                 {TUMBLE_SPINS, 1, "a particle, which has no spin"},
                 {TUMBLE_MASSES, -1, "at least"},
                 {TUMBLE_BODY_MASSES, 0, "at least"},
                 {TUMBLE_MOTOR_TARGETS, INFINITY, "motor_targets: world 2, row 1"},
                 {TUMBLE_FRICTION_SCALES, -1, "negative"},
                 {TUMBLE_JOINT_SPEEDS, 0, "can only be read"}};
    tumble_world *world = batch_of(BODIES | GRAINS | PARTICLES, WORLDS);
    numbers before, wrong;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fetch(world, cases[i].quantity, &before), fetch(world, cases[i].quantity, &wrong);
        wrong.values[0] = 0.5, wrong.values[wrong.array.count - 1] = cases[i].last;
        assert_refused(tumble_set_array(world, cases[i].quantity, &wrong.array, NULL), TUMBLE_BAD_INPUT,
                       cases[i].words);
        fetch(world, cases[i].quantity, &wrong);
        assert_memory_equal(before.values, wrong.values, before.array.count * sizeof(double));
    }
    assert_refused(tumble_get_array(world, TUMBLE_BODY_SPINS, &wrong.array), TUMBLE_BAD_INPUT, "is 3 x 10 x 3");
    assert_refused(tumble_reset_worlds(world, &wrong.array), TUMBLE_BAD_INPUT, "mask: it has 6 numbers");
    assert_refused(tumble_copy_first_world(world), TUMBLE_BAD_INPUT, "world 2 is not empty");
    place_shape(world, ball_shape(0.1), vec3_of(0, 0, 1));
    assert_refused(tumble_reset_worlds(world, NULL), TUMBLE_BAD_INPUT, "mark it again");
    tumble_world_destroy(world);
}

// Through the device's memory and back, which only the library can touch here.
static void arrays_may_be_on_a_cuda_device(void **state) {
    (void)state;
    if (test_world_def().device.backend != TUMBLE_BACKEND_CUDA)
        skip();
    tumble_world *world = batch_of(BODIES, WORLDS);
    numbers spins, velocities;
    fetch(world, TUMBLE_BODY_SPINS, &spins);
    tumble_array shared = spins.array;
    shared.is_on_device = true;
    assert_refused(tumble_get_array(world, TUMBLE_BODY_SPINS, &shared), TUMBLE_BAD_INPUT, "not in the memory of CUDA");
    assert_ok(tumble_allocate_device_memory(world, shared.count * sizeof(double), &shared.data));
    assert_ok(tumble_get_array(world, TUMBLE_BODY_SPINS, &shared));
    tumble_world_destroy(world);
    world = batch_of(BODIES, WORLDS);
    assert_ok(tumble_set_array(world, TUMBLE_BODY_VELOCITIES, &shared, NULL));
    tumble_free_device_memory(shared.data);
    fetch(world, TUMBLE_BODY_VELOCITIES, &velocities);
    assert_memory_equal(velocities.values, spins.values, shared.count * sizeof(double));
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_runs_as_its_world_would_alone),
        cmocka_unit_test(arrays_hold_what_ids_give),
        cmocka_unit_test(what_is_set_reads_back_and_is_saved),
        cmocka_unit_test(an_orientation_turns_a_body_about_its_own_origin),
        cmocka_unit_test(frictions_gravity_and_masses_differ_by_world),
        cmocka_unit_test(a_reset_world_starts_again_and_the_others_go_on),
        cmocka_unit_test(a_restart_just_after_a_reset_changes_no_bit),
        cmocka_unit_test(a_reset_removes_newer_grains),
        cmocka_unit_test(a_world_that_blows_up_harms_no_other),
        cmocka_unit_test(a_world_past_a_speed_limit_has_blown_up),
        cmocka_unit_test(a_box_that_overflows_hides_no_other_worlds_shapes),
        cmocka_unit_test(grains_flung_to_one_point_harm_no_other_world),
        cmocka_unit_test(a_clump_whose_turning_overflows_has_blown_up),
        cmocka_unit_test(a_world_about_to_blow_up_is_saved_but_is_no_start),
        cmocka_unit_test(rays_ride_on_a_body_in_each_world),
        cmocka_unit_test(wrong_arrays_change_nothing),
        cmocka_unit_test(arrays_may_be_on_a_cuda_device),
    };
    return run_on_backend(argc, argv, tests);
}
