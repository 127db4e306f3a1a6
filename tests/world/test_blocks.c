// Block time steps.
#include "support/domains.h"

static tumble_world *block_world(tumble_world_def def, double step, int32_t levels, double accuracy) {
    tumble_blocks_def blocks = tumble_default_blocks();
    def.time_step = step, blocks.levels = levels, blocks.accuracy = accuracy;
    tumble_world *world = empty_world(def);
    assert_ok(tumble_set_blocks(world, &blocks));
    return world;
}

static double energy_of(tumble_world *world) {
    return diagnostics_of(world).kinetic + diagnostics_of(world).potential;
}

static void add_sun(tumble_world *world) {
    tumble_field_def sun = field_of(TUMBLE_FIELD_POINT_MASS, 1, 0, 0);
    assert_ok(tumble_add_field(world, &sun, NULL));
}

// How far from its place an orbit with GM = a = 1 and e = 0.99 is, four whole steps and over half a period after
// apocentre.
static double miss_of_comet(bool is_mutual, double accuracy) {
    const double e = 0.99, speed = sqrt((1 - e) / (1 + e)), anomaly = 2, share = is_mutual ? 0.25 : 0;
    tumble_world *world = block_world(is_mutual ? gravity_def(TUMBLE_PRECISION_DOUBLE, 0) : test_world_def(),
                                      (PI + anomaly - e * sin(anomaly)) / 4, 20, accuracy);
    add_body(world, "comet", vec3_of(-(1 + e) * (1 - share), 0, 0), vec3_of(0, -speed * (1 - share), 0), share);
    if (is_mutual)
        add_body(world, "sun", vec3_of((1 + e) * share, 0, 0), vec3_of(0, speed * share, 0), 1 - share);
    else
        add_sun(world);
    assert_ok(tumble_step(world, 4));
    vec3 offset = vec3_scale(position_of(world, 0), 1 / (1 - share));
    tumble_world_destroy(world);
    return vec3_length(vec3_sub(offset, vec3_of(cos(anomaly) - e, sqrt(1 - e * e) * sin(anomaly), 0)));
}

static void an_eccentric_orbit_passes_its_pericentre(void **state) {
    (void)state;
    for (int is_mutual = 0; is_mutual < 2; is_mutual++) {
        double coarse = miss_of_comet(is_mutual, 0.04), fine = miss_of_comet(is_mutual, 0.01);
        assert_below(fine, 1e-3);
        assert_below(fine, coarse / 8); // a sixteenth, at second order
    }
}

// A circular orbit's pull turns by the accuracy in accuracy / frequency.
static void levels_follow_the_orbital_frequency(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    def.worlds = 2;
    tumble_world *world = block_world(def, 0.6, 12, 0.05);
    add_sun(world);
    for (int i = 0; i < 4; i++)
        add_body(world, "planets", vec3_of(pow(4, i), 0, 0), vec3_of(0, pow(2, -i), 0), 1);
    uint64_t counts[TUMBLE_MAX_BLOCK_LEVELS], expected[TUMBLE_MAX_BLOCK_LEVELS] = {[0] = 2, [1] = 1, [4] = 1};
    assert_ok(tumble_count_block_levels(world, 0, counts));
    assert_int_equal(counts[11], 4);
    assert_ok(tumble_step(world, 3));
    assert_ok(tumble_count_block_levels(world, TUMBLE_ALL_WORLDS, counts));
    assert_memory_equal(counts, expected, sizeof counts);
    assert_vec3_near(position_of(world, 0), vec3_of(cos(1.8), sin(1.8), 0), 2e-3);
    assert_ok(tumble_set_positions(world, tumble_list((tumble_id[]){3}, 1), (double[]){0.1, 0, 0}));
    assert_ok(tumble_count_block_levels(world, 0, counts));
    assert_true(counts[0] == 1 && counts[11] == 1);
    assert_ok(tumble_count_block_levels(world, 1, counts));
    assert_true(counts[0] == 0 && counts[11] == 0);
    tumble_world_destroy(world);
}

static bodies cusp(size_t count) {
    bodies made = make_bodies(count);
    random_stream random = random_start(7, 0);
    for (size_t i = 0; i < count; i++) { // Hernquist's masses, on eccentric orbits
        double root = sqrt(((double)i + 0.5) / (double)count * 0.9), radius = root / (1 - root);
        vec3 outward = random_direction(&random);
        made.positions[i] = vec3_scale(outward, radius);
        made.velocities[i] = vec3_scale(random_direction(&random), 0.8 * sqrt(radius) / (1 + radius));
        made.masses[i] = 0.9 / (double)count;
    }
    return made;
}

static tumble_world *cusp_world(size_t count, int32_t levels, int32_t worlds) {
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0.02);
    def.worlds = worlds;
    tumble_world *world = block_world(def, 0.5, levels, 0.05);
    for (int32_t index = 0; index < worlds; index++) {
        bodies stars = cusp(count + 7 * (size_t)index);
        add_bodies(world, &stars, "stars", index);
        free_bodies(&stars);
    }
    return world;
}

static void a_cusp_keeps_its_energy(void **state) {
    (void)state;
    double errors[2];
    for (int has_blocks = 0; has_blocks < 2; has_blocks++) {
        tumble_world *world = cusp_world(200, has_blocks ? 9 : 1, 1);
        double energy = energy_of(world);
        assert_ok(tumble_step(world, 4));
        errors[has_blocks] = fabs(energy_of(world) / energy - 1);
        tumble_world_destroy(world);
    }
    assert_below(errors[1], 2e-4);
    assert_true(errors[0] > 50 * errors[1]);
}

static void worlds_of_a_batch_keep_their_own_steps(void **state) {
    (void)state;
    tumble_world *alone = cusp_world(20, 8, 1), *batch = cusp_world(20, 8, 3);
    assert_ok(tumble_step(alone, 2));
    assert_ok(tumble_step(batch, 2));
    for (tumble_id id = 0; id < 20; id++)
        assert_vec3_near(position_of(batch, id), position_of(alone, id), 1e-5);
    tumble_world_destroy(alone), tumble_world_destroy(batch);
}

static tumble_world *leaking_patch(void) {
    tumble_world *world = cusp_world(20, 6, 2);
    tumble_domain_def patch = ring_patch(0.5);
    patch.ghosts = 1, patch.max[2] = 0.6, patch.remove_outside = true;
    assert_ok(tumble_set_domain(world, &patch));
    set_damping(world, 1, 0.1, false, NULL);
    return world;
}

static void blocks_restart_exactly(void **state) {
    (void)state;
    assert_restarts_exactly(cusp_world(30, 7, 1), cusp_world(30, 7, 1), 4);
    assert_restarts_exactly(leaking_patch(), leaking_patch(), 4);
}

static void an_epicycle_crosses_the_boundary_within_a_step(void **state) {
    (void)state;
    tumble_world *world = block_world(test_world_def(), 1, 10, 0.01);
    tumble_domain_def patch = ring_patch(1);
    assert_ok(tumble_set_domain(world, &patch));
    add_body(world, "dust", vec3_of(0, 0, 0), vec3_of(3, 0, 0), 1);
    assert_ok(tumble_step(world, 2));
    phase expected = image_in(&patch, 2, (phase){{3 * sin(2), 6 * (cos(2) - 1), 0}, {3 * cos(2), -6 * sin(2), 0}});
    assert_vec3_near(position_of(world, 0), expected.position, 2e-4);
    assert_vec3_near(velocity_of(world, 0), expected.velocity, 2e-4);
    tumble_world_destroy(world);
}

static void what_cannot_be_stepped_is_refused(void **state) {
    (void)state;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1e-4, soft_material());
    tumble_blocks_def def = tumble_default_blocks();
    def.levels = TUMBLE_MAX_BLOCK_LEVELS + 1;
    assert_refused(tumble_set_blocks(world, &def), TUMBLE_BAD_INPUT, "from 1 to 30 levels");
    def.levels = 3, def.accuracy = NAN;
    assert_refused(tumble_set_blocks(world, &def), TUMBLE_BAD_INPUT, "accuracy must be above 0");
    def.accuracy = 0.1;
    assert_ok(tumble_set_blocks(world, &def));
    add_sun(world);
    add_grain(world, (grain){{1, 0, 0}, .radius = 0.1});
    assert_refused(tumble_step(world, 1), TUMBLE_BAD_INPUT, "particles alone, and this world has grains");
    def.levels = 1;
    assert_ok(tumble_set_blocks(world, &def));
    assert_ok(tumble_step(world, 1));
    tumble_world_destroy(world);

    world = block_world(test_world_def(), 1e300, 3, 0.1);
    add_body(world, "dust", vec3_of(0, 0, 0), vec3_of(1e300, 0, 0), 1);
    assert_refused(tumble_step(world, 1), TUMBLE_NON_FINITE, "step 1: the position of particle 0");
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_eccentric_orbit_passes_its_pericentre),
        cmocka_unit_test(levels_follow_the_orbital_frequency),
        cmocka_unit_test(a_cusp_keeps_its_energy),
        cmocka_unit_test(worlds_of_a_batch_keep_their_own_steps),
        cmocka_unit_test(blocks_restart_exactly),
        cmocka_unit_test(an_epicycle_crosses_the_boundary_within_a_step),
        cmocka_unit_test(what_cannot_be_stepped_is_refused),
    };
    return run_on_backend(argc, argv, tests);
}
