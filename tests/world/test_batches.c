// The worlds of a batch share a clock and nothing else.
#include "support/worlds.h"

enum { WORLDS = 5, STEPS = 20 };

// Gives the world at `index` the settings of world number `own`.
static void configure(tumble_world *world, int32_t index, int own) {
    tumble_field_def field = field_of(TUMBLE_FIELD_PLUMMER, own, 1, 0);
    field.world_index = index;
    assert_ok(tumble_add_field(world, &field, NULL));
    assert_ok(tumble_set_gravitational_constant(world, index, 1 + own));
    assert_ok(tumble_set_softening(world, index, 0.1 + 0.05 * own));
    assert_ok(tumble_set_uniform_gravity(world, index, (const double[]){0, own, 0}));
    set_damping(world, index, own, own % 2, own == 3 ? "even" : NULL);
}

static void add_member(tumble_world *world, int32_t index, const bodies *all, size_t i) {
    bodies one = {1, all->positions + i, all->velocities + i, all->masses + i, NULL};
    add_bodies(world, &one, i % 2 ? "odd" : "even", index);
}

static tumble_diagnostics diagnostics_in(tumble_world *world, int32_t index) {
    tumble_diagnostics found = {.size = sizeof found};
    assert_ok(tumble_get_diagnostics(world, index, &found));
    return found;
}

static void each_world_runs_as_it_would_alone(void **state) {
    (void)state;
    enum { MOST = 70 };
    const size_t counts[WORLDS] = {33, 0, 1, MOST, 5};
    bodies cluster = random_cluster(MOST, 1); // every world has bodies at the same points
    cluster.masses[2] = 0;
    FOR_EACH_PRECISION(precision) {
        double tolerance = precision == TUMBLE_PRECISION_MIXED ? 1e-6 : 1e-13, kinetic = 0, fastest = 0;
        tumble_world_def def = gravity_def(precision, 0), batch_def = def;
        batch_def.worlds = WORLDS;
        tumble_world *batch = empty_world(batch_def);
        tumble_id ids[WORLDS][MOST];
        for (size_t i = 0; i < MOST; i++)
            for (int own = 0; own < WORLDS; own++)
                if (i < counts[own]) {
                    ids[own][i] = tumble_count(batch);
                    add_member(batch, own, &cluster, i);
                }
        for (int own = 0; own < WORLDS; own++)
            configure(batch, own, own);
        assert_ok(tumble_step(batch, STEPS));

        for (int own = 0; own < WORLDS; own++) {
            tumble_world *alone = empty_world(def);
            for (size_t i = 0; i < counts[own]; i++)
                add_member(alone, 0, &cluster, i);
            configure(alone, 0, own);
            assert_ok(tumble_step(alone, STEPS));
            for (size_t i = 0; i < counts[own]; i++)
                assert_vec3_near(velocity_of(batch, ids[own][i]), velocity_of(alone, i), tolerance);
            tumble_diagnostics found = diagnostics_in(batch, own), expected = diagnostics_of(alone);
            assert_int_equal(found.count, counts[own]);
            assert_near(found.kinetic, expected.kinetic, tolerance);
            assert_near(found.potential, expected.potential, 10 * tolerance);
            assert_near(found.max_speed, expected.max_speed, tolerance);
            kinetic += expected.kinetic;
            fastest = fmax(fastest, expected.max_speed);
            tumble_world_destroy(alone);
        }
        assert_near(diagnostics_of(batch).kinetic, kinetic, tolerance);
        assert_near(diagnostics_of(batch).max_speed, fastest, tolerance);
        tumble_world_destroy(batch);
    }
    free_bodies(&cluster);
}

// The velocities in world 1, whose neighbours on either side hold bodies of the given scale.
static vec3 *run_between_neighbours(size_t count, u64 seed, double scale) {
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0.05);
    def.worlds = 3;
    tumble_world *batch = empty_world(def);
    bodies own = random_cluster(count, 1), others = random_cluster(count, seed);
    for (size_t i = 0; i < count; i++) {
        others.positions[i] = vec3_scale(others.positions[i], scale);
        others.masses[i] *= scale;
    }
    add_bodies(batch, &own, NULL, 1);
    configure(batch, 1, 1);
    for (int index = 0; index < 3; index += 2) {
        add_bodies(batch, &others, NULL, index);
        configure(batch, index, 2 * (int)seed);
    }
    assert_ok(tumble_step(batch, 2));
    vec3 *velocities = velocities_of(batch);
    free_bodies(&own);
    free_bodies(&others);
    tumble_world_destroy(batch);
    return velocities;
}

static void what_happens_in_other_worlds_changes_no_bit(void **state) {
    (void)state;
    const size_t counts[] = {50, crowd_size()};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        vec3 *first = run_between_neighbours(counts[i], 2, 1), *second = run_between_neighbours(counts[i], 3, 1e30);
        assert_memory_equal(first, second, counts[i] * sizeof(vec3));
        free(first);
        free(second);
    }
}

static void a_thousand_binaries_each_feel_their_own_G(void **state) {
    (void)state;
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0);
    def.worlds = 1000;
    tumble_world *batch = empty_world(def);
    bodies pair = make_bodies(2);
    pair.positions[1].x = 2;
    pair.masses[0] = pair.masses[1] = 4;
    for (int index = 0; index < def.worlds; index++) {
        add_bodies(batch, &pair, NULL, index);
        assert_ok(tumble_set_gravitational_constant(batch, index, index));
    }
    vec3 *found = accelerations_of(batch);
    for (int index = 0; index < def.worlds; index++) {
        assert_relative(found[2 * index].x, index, 1e-6);
        assert_relative(diagnostics_in(batch, index).potential, -8.0 * index, 1e-6);
    }
    assert_ok(tumble_set_gravitational_constant(batch, TUMBLE_ALL_WORLDS, 0.5));
    assert_relative(diagnostics_of(batch).potential, -4.0 * def.worlds, 1e-6);
    free(found);
    free_bodies(&pair);
    tumble_world_destroy(batch);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_world_runs_as_it_would_alone),
        cmocka_unit_test(what_happens_in_other_worlds_changes_no_bit),
        cmocka_unit_test(a_thousand_binaries_each_feel_their_own_G),
    };
    return run_on_backend(argc, argv, tests);
}
