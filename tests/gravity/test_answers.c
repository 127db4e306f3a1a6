// Gravity against known answers: public snapshots, orbits with closed forms, and cases that have tripped other engines.
#include "core/memory.h"
#include "support/gravity.h"
#include "support/worlds.h"

typedef struct snapshot_answer {
    const char *name;
    uint64_t count;
    double mass, kinetic, potential;
} snapshot_answer;

static void check_snapshot(snapshot_answer answer) {
    const char *path = shared_file(answer.name);
    FOR_EACH_PRECISION(precision) {
        if (precision == TUMBLE_PRECISION_DOUBLE && answer.count > 20000 && !is_on_gpu())
            continue; // for time
        tumble_world_def def = gravity_def(precision, 0.01);
        def.gravity.method = TUMBLE_METHOD_DIRECT;
        tumble_world *world = read_world(path, &def);
        tumble_diagnostics found = diagnostics_of(world);
        const double printed_digits = 5e-8;
        assert_int_equal(found.count, answer.count);
        assert_relative(found.mass, answer.mass, printed_digits);
        assert_relative(found.kinetic, answer.kinetic, printed_digits);
        assert_relative(found.potential, answer.potential, precision == TUMBLE_PRECISION_MIXED ? 1e-6 : printed_digits);
        tumble_world_destroy(world);
    }
}

static void the_galaxy_snapshot_has_its_energies(void **state) {
    (void)state;
    check_snapshot((snapshot_answer){"data/snapshots/galaxy_20K.bin", 20000, 130.91738, 97.639390, -195.60513});
}

static void the_bonsai_snapshot_has_its_energies(void **state) {
    (void)state;
    check_snapshot(
        (snapshot_answer){"data/snapshots/model3_child_compact.tipsy", 22000, 97.278090, 411.73272, -827.12890});
}

static void the_king_snapshot_has_its_energies(void **state) {
    (void)state;
    check_snapshot((snapshot_answer){"data/snapshots/king_soft.bin", 36000, 25.054064, 32.655804, -64.931100});
}

static void the_gadget_snapshot_has_its_mass_and_first_particle(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    tumble_world *world = read_world(shared_file("data/snapshots/lcdm_gas_littleendian.dat"), &def);
    tumble_diagnostics found = diagnostics_of(world);
    assert_int_equal(found.count, 65536);
    assert_near(found.mass, 1040812.37, 0.005);
    uint64_t source_id;
    double position[3];
    assert_ok(tumble_get_source_ids(world, tumble_range(0, 1), &source_id));
    assert_ok(tumble_get_positions(world, tumble_range(0, 1), position));
    assert_int_equal(source_id, 1);
    // These are the shortest decimals that name the file's floats.
    assert_true(position[0] == (double)395.23444F && position[1] == (double)395.7521F);
    assert_true(position[2] == (double)1244.3115F);
    tumble_world_destroy(world);
}

// How far from the true place at t = 1 an orbit with GM = a = 1 and e = 0.6 ends. The orbiter has `share` of the mass.
static double kepler_error(tumble_precision precision, double share, int steps) {
    bodies pair = make_bodies(2);
    const double weights[] = {-share, 1 - share};
    for (size_t i = 0; i < 2; i++) {
        pair.positions[i].x = 0.4 * weights[i];
        pair.velocities[i].y = 2 * weights[i];
        pair.masses[1 - i] = fabs(weights[i]);
    }
    tumble_world_def def = gravity_def(precision, 0);
    def.time_step = 1.0 / steps;
    tumble_world *world = world_of(&def, &pair);
    assert_ok(tumble_step(world, steps));
    assert_near(tumble_time(world), 1, 1e-15);
    vec3 *positions = positions_of(world);
    double error = vec3_length(vec3_sub(vec3_sub(positions[1], positions[0]), vec3_of(-0.6289481768, 0.7996647310, 0)));
    free(positions);
    free_bodies(&pair);
    tumble_world_destroy(world);
    return error;
}

static void a_kepler_orbit_reaches_its_place(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        assert_below(kepler_error(precision, 0, 1000), 1e-5);
        assert_below(kepler_error(precision, 0.3, 1000), 1e-5);
    }
}

static void the_kepler_error_falls_as_the_step_squared(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        double coarse = kepler_error(precision, 0, 50);
        for (int steps = 100; steps <= 400; steps *= 2) {
            double fine = kepler_error(precision, 0, steps);
            assert_near(coarse / fine, 4, 0.05);
            coarse = fine;
        }
    }
}

static const double EIGHT_PERIOD = 6.32591398, EIGHT_ENERGY = -1.287142;

static double energy_of(tumble_world *world) {
    tumble_diagnostics found = diagnostics_of(world);
    return found.kinetic + found.potential;
}

// Runs one period, and gives the time at which the third body passes its starting point.
static double figure_eight_period(tumble_precision precision, int steps) {
    bodies three = make_bodies(3);
    three.positions[0] = vec3_of(0.97000436, -0.24308753, 0);
    three.positions[1] = vec3_scale(three.positions[0], -1);
    three.velocities[2] = vec3_of(-0.93240737, -0.86473146, 0);
    three.velocities[0] = three.velocities[1] = vec3_scale(three.velocities[2], -0.5);
    three.masses[0] = three.masses[1] = three.masses[2] = 1;
    tumble_world_def def = gravity_def(precision, 0);
    def.time_step = EIGHT_PERIOD / steps;
    tumble_world *world = world_of(&def, &three);
    assert_near(energy_of(world), EIGHT_ENERGY, 5e-7);
    assert_ok(tumble_step(world, steps));
    assert_near(energy_of(world), EIGHT_ENERGY, 1e-6);
    vec3 *positions = positions_of(world), *velocities = velocities_of(world);
    for (size_t i = 0; i < 3; i++)
        assert_below(vec3_length(vec3_sub(positions[i], three.positions[i])), 5 * def.time_step * def.time_step);
    double period = tumble_time(world) - vec3_dot(positions[2], velocities[2]) / vec3_dot(velocities[2], velocities[2]);
    free(positions);
    free(velocities);
    free_bodies(&three);
    tumble_world_destroy(world);
    return period;
}

static void the_figure_eight_has_its_period_and_energy(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        // Richardson's extrapolation takes out the error that goes as the step squared.
        double period = (4 * figure_eight_period(precision, 2000) - figure_eight_period(precision, 1000)) / 3;
        assert_near(period, EIGHT_PERIOD, precision == TUMBLE_PRECISION_MIXED ? 1e-5 : 1e-7);
    }
}

// Runs `check` on few bodies and on many, with every method, in each precision, with the fastest and portable kernels.
static void for_every_way(size_t few, void (*check)(tumble_world_def def, size_t count)) {
    const size_t counts[] = {few, is_on_gpu() ? 20011 : 2203}; // enough for the kernels of large worlds
    FOR_EACH_PRECISION(precision) {
        tumble_world_def def = gravity_def(precision, 0);
        for (def.gravity.method = 0; def.gravity.method <= TUMBLE_METHOD_DIRECT; def.gravity.method++)
            for (def.device.kernels = 0; def.device.kernels <= TUMBLE_KERNELS_PORTABLE; def.device.kernels++)
                for (size_t i = 0; i < COUNT_OF(counts); i++)
                    check(def, counts[i]);
    }
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        check(multipole_def(1e-3, 0), counts[i]);
}

#define TEST_EVERY_WAY(name, few)                              \
    static void name##_in(tumble_world_def def, size_t count); \
    static void name(void **state) {                           \
        (void)state;                                           \
        for_every_way(few, name##_in);                         \
    }                                                          \
    static void name##_in(tumble_world_def def, size_t count)

static vec3 *accelerations_in(const tumble_world_def *def, const bodies *bodies) {
    tumble_world *world = world_of(def, bodies);
    vec3 *accelerations = accelerations_of(world);
    tumble_world_destroy(world);
    return accelerations;
}

// Unit masses on the x axis, and then bodies too light to matter.
static bodies on_the_axis(const double *places, size_t massive, size_t count) {
    bodies made = random_cluster(count, 1);
    for (size_t i = 0; i < count; i++) {
        made.positions[i] = i < massive ? vec3_of(places[i], 0, 0) : vec3_add(made.positions[i], vec3_of(0, 3, 0));
        made.masses[i] = i < massive ? 1 : 1e-15;
    }
    return made;
}

TEST_EVERY_WAY(two_softened_masses_at_one_point_both_pull, 3) {
    bodies line = on_the_axis((const double[]){0, 0, 1}, 3, count);
    def.gravity.softening = 0.1;
    vec3 *found = accelerations_in(&def, &line);
    double tolerance = def.precision == TUMBLE_PRECISION_MIXED ? 1e-6 : 5e-8;
    assert_below(vec3_length(vec3_sub(found[2], vec3_of(-1.9703707, 0, 0))), tolerance);
    assert_below(vec3_length(vec3_sub(found[0], vec3_of(1.9703707 / 2, 0, 0))), tolerance);
    assert_below(vec3_length(vec3_sub(found[1], vec3_of(1.9703707 / 2, 0, 0))), tolerance);
    free(found);
    free_bodies(&line);
}

TEST_EVERY_WAY(a_mass_a_billion_away_spoils_nothing, 3) {
    bodies line = on_the_axis((const double[]){0, 1, 1e9}, 3, count);
    vec3 *found = accelerations_in(&def, &line);
    const double expected[] = {1, -1, -2e-18};
    for (size_t i = 0; i < 3; i++)
        assert_below(vec3_length(vec3_sub(found[i], vec3_of(expected[i], 0, 0))), 1e-5 * fabs(expected[i]));
    free(found);
    free_bodies(&line);
}

// With no softening there is no length at all to scale by.
static void a_lone_mass_feels_nothing(void **state) {
    (void)state;
    tumble_world_def def = multipole_def(1e-3, 0);
    for (def.gravity.method = 0; def.gravity.method <= TUMBLE_METHOD_FMM; def.gravity.method++) {
        tumble_world *world = empty_world(def);
        add_body(world, "star", vec3_of(1, 2, 3), vec3_of(1, 0, 0), 5);
        assert_ok(tumble_step(world, 2));
        assert_true(vec3_reach(acceleration_of(world, 0)) == 0 && potential_of(world, 0) == 0);
        tumble_world_destroy(world);
    }
}

TEST_EVERY_WAY(a_pair_uses_the_larger_softening, 2) {
    bodies pair = on_the_axis((const double[]){0, 0.4}, 2, count);
    pair.masses[1] = 3;
    def.gravity.softening = 0.2;
    // With the larger softening at 0.3, the softened distance is 0.5.
    const double softenings[][2] = {{0.3, 0.1}, {0, 0.3}, {TUMBLE_WORLD_SOFTENING, 0.3}}, pull = 0.4 / 0.125;
    double tolerance = def.precision == TUMBLE_PRECISION_MIXED ? 1e-6 : 1e-10;
    for (size_t i = 0; i < COUNT_OF(softenings); i++) {
        memcpy(pair.softenings, softenings[i], sizeof softenings[i]);
        vec3 *found = accelerations_in(&def, &pair);
        assert_relative(found[0].x, 3 * pull, tolerance);
        assert_relative(found[1].x, -pull, tolerance);
        free(found);
    }
    free_bodies(&pair);
}

// The sum of mass times vector, and the sum of those terms' sizes.
static vec3 weighted_sum(const bodies *bodies, const vec3 *vectors, double *sizes) {
    vec3 sum = {0};
    *sizes = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        sum = vec3_add_scaled(sum, vectors[i], bodies->masses[i]);
        *sizes += bodies->masses[i] * vec3_length(vectors[i]);
    }
    return sum;
}

TEST_EVERY_WAY(momentum_holds_with_a_softening_for_each_body, 50) {
    bodies cluster = random_cluster(count, 2);
    for (size_t i = 0; i < count; i++)
        cluster.softenings[i] = cluster.positions[i].x > 0 ? 0.5 : 0.01 * (double)(1 + i % 7);
    double sizes, tolerance = def.precision == TUMBLE_PRECISION_MIXED ? 1e-6 : 1e-13;
    def.time_step = count > 50 ? 0.2 : 0.01;
    for (def.gravity.kernel = 0; def.gravity.kernel <= TUMBLE_KERNEL_SPLINE; def.gravity.kernel++) {
        tumble_world *world = world_of(&def, &cluster);
        vec3 *accelerations = accelerations_of(world);
        vec3 net_force = weighted_sum(&cluster, accelerations, &sizes);
        assert_below(vec3_length(net_force), tolerance * sizes);
        assert_ok(tumble_step(world, count > 50 ? 1 : 100));
        vec3 *velocities = velocities_of(world);
        vec3 before = weighted_sum(&cluster, cluster.velocities, &sizes);
        vec3 after = weighted_sum(&cluster, velocities, &sizes);
        assert_below(vec3_length(vec3_sub(after, before)), tolerance * sizes);
        free(accelerations);
        free(velocities);
        tumble_world_destroy(world);
    }
    free_bodies(&cluster);
}

// The rms of each body's relative difference.
static double rms_difference(const vec3 *found, double unit, const vec3 *expected, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        vec3 difference = vec3_sub(vec3_scale(found[i], 1 / unit), expected[i]);
        sum += vec3_dot(difference, difference) / vec3_dot(expected[i], expected[i]);
    }
    return sqrt(sum / (double)count);
}

TEST_EVERY_WAY(moving_or_rescaling_a_cluster_changes_nothing, 300) {
    const double half_mass_radius = 0.783, parsec = 3.0857e16, sun = 1.989e30;
    const struct {
        double radii_moved, length, mass, G;
    } changes[] = {
        {1e6, 1, 1, 1},
        {0, 500, 1e11, TUMBLE_G_SI},                  // a rubble pile
        {1e6, 1e4 * parsec, 1e12 * sun, TUMBLE_G_SI}, // a galaxy
    };
    bodies cluster = random_cluster(count, 3), changed = make_bodies(count);
    const double softening = count > 300 ? 0.01 : 0;
    def.gravity.softening = softening;
    vec3 *expected = accelerations_in(&def, &cluster);
    for (size_t change = 0; change < COUNT_OF(changes); change++) {
        double length = changes[change].length, mass = changes[change].mass;
        vec3 shift = vec3_scale(vec3_of(0.48, -0.6, 0.64), changes[change].radii_moved * half_mass_radius);
        for (size_t i = 0; i < count; i++) {
            changed.positions[i] = vec3_scale(vec3_add(cluster.positions[i], shift), length);
            changed.masses[i] = cluster.masses[i] * mass;
        }
        def.gravity.G = changes[change].G;
        def.gravity.softening = softening * length;
        vec3 *found = accelerations_in(&def, &changed);
        assert_below(rms_difference(found, def.gravity.G * mass / (length * length), expected, count),
                     def.gravity.method == TUMBLE_METHOD_FMM   ? 2 * def.gravity.tolerance
                     : def.precision == TUMBLE_PRECISION_MIXED ? 1e-5
                                                               : 1e-8);
        free(found);
    }
    free(expected);
    free_bodies(&cluster);
    free_bodies(&changed);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_galaxy_snapshot_has_its_energies),
        cmocka_unit_test(the_bonsai_snapshot_has_its_energies),
        cmocka_unit_test(the_king_snapshot_has_its_energies),
        cmocka_unit_test(the_gadget_snapshot_has_its_mass_and_first_particle),
        cmocka_unit_test(a_kepler_orbit_reaches_its_place),
        cmocka_unit_test(the_kepler_error_falls_as_the_step_squared),
        cmocka_unit_test(the_figure_eight_has_its_period_and_energy),
        cmocka_unit_test(two_softened_masses_at_one_point_both_pull),
        cmocka_unit_test(a_mass_a_billion_away_spoils_nothing),
        cmocka_unit_test(a_lone_mass_feels_nothing),
        cmocka_unit_test(a_pair_uses_the_larger_softening),
        cmocka_unit_test(momentum_holds_with_a_softening_for_each_body),
        cmocka_unit_test(moving_or_rescaling_a_cluster_changes_nothing),
    };
    return run_on_backend(argc, argv, tests);
}
