// Bad arguments are refused with a message that names the cause, and change nothing.
#include "support/worlds.h"

#define assert_bad(call, words) assert_refused(call, TUMBLE_BAD_INPUT, words)

// Spoils one field of a copy of `good`, which `call` knows as `bad`.
#define assert_bad_field(good, field, value, call, words) \
    do {                                                  \
        __typeof__(good) bad = (good);                    \
        bad.field = (value);                              \
        assert_bad(call, words);                          \
    } while (0)

static tumble_world *make_subject(void) {
    return busy_world(gravity_def(TUMBLE_PRECISION_MIXED, 0.05), 10);
}

enum { SUBJECT_COUNT = 49 };

static void assert_unchanged_and_destroy(tumble_world *world) {
    tumble_world *untouched = make_subject();
    assert_int_equal(tumble_group_count(world), tumble_group_count(untouched));
    assert_ok(tumble_step(world, 3));
    assert_ok(tumble_step(untouched, 3));
    assert_same_state(world, untouched);
    tumble_world_destroy(world);
    tumble_world_destroy(untouched);
}

static tumble_status try_to_create(const tumble_world_def *def) {
    tumble_world *world = (tumble_world *)&world;
    tumble_status status = tumble_world_create(def, &world);
    assert_null(world);
    return status;
}

static void bad_worlds_are_refused(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    assert_bad(try_to_create(NULL), "tumble_world_def is NULL");
    assert_bad_field(def, size, 0, try_to_create(&bad), "has no size");
    assert_bad_field(def, size, sizeof def + 8, try_to_create(&bad), "newer Tumble");
    assert_bad_field(def, worlds, 0, try_to_create(&bad), "worlds must be from 1");
    assert_bad_field(def, worlds, INT32_MAX, try_to_create(&bad), "worlds must be from 1");
    assert_bad_field(def, time, NAN, try_to_create(&bad), "the time must be finite");
    assert_bad_field(def, time_step, 0, try_to_create(&bad), "time step must be positive");
    assert_bad_field(def, precision, 2, try_to_create(&bad), "precision");
    assert_bad_field(def, gravity.G, -1, try_to_create(&bad), "G must be");
    assert_bad_field(def, gravity.softening, INFINITY, try_to_create(&bad), "softening must be");
    assert_bad_field(def, gravity.uniform[2], NAN, try_to_create(&bad), "uniform gravity");
    assert_bad_field(def, gravity.kernel, 9, try_to_create(&bad), "9 is not a softening kernel");
    assert_bad_field(def, gravity.method, 99, try_to_create(&bad), "99 is not a gravity method");
    assert_bad_field(def, device.backend, 9, try_to_create(&bad), "9 is not a back end");
    assert_bad_field(def, device.threads, -1, try_to_create(&bad), "threads must be");
    assert_bad_field(def, device.memory, 9, try_to_create(&bad), "9 is not a kind of memory");
    assert_bad_field(def, device.kernels, 9, try_to_create(&bad), "9 is not a choice of kernels");
}

static void settings_from_a_newer_version_are_not_ignored(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    assert_bad_field(def, gravity.reserved[1], 1, try_to_create(&bad), "tumble_gravity_def is from a newer Tumble");
    assert_bad_field(def, device.reserved[0], 1, try_to_create(&bad), "tumble_device_def is from a newer Tumble");
}

static void a_shorter_definition_from_an_older_version_gets_defaults(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    def.size = offsetof(tumble_world_def, time_step);
    def.time = 4;
    def.time_step = NAN;
    tumble_world *world = empty_world(def);
    assert_true(tumble_time(world) == 4 && tumble_time_step(world) == tumble_default_world().time_step);
    tumble_diagnostics older = {.size = offsetof(tumble_diagnostics, kinetic), .mass = 7, .kinetic = 7};
    assert_ok(tumble_get_diagnostics(world, 0, &older));
    assert_true(older.mass == 0 && older.kinetic == 7);
    tumble_world_destroy(world);
}

static void bad_particles_are_refused(void **state) {
    (void)state;
    tumble_world *world = make_subject();
    const double nan_last[] = {0, 0, 0, 0, 0, NAN}, infinite_first[6] = {-INFINITY}, negative_last[] = {1, -2};
    tumble_particles_def def = tumble_default_particles();
    def.count = 2;
    def.positions = (const double[6]){0};
    def.group = "new";
#define ADD tumble_add_particles(world, &bad, NULL)
    assert_bad_field(def, positions, NULL, ADD, "positions are NULL");
    assert_bad_field(def, positions, nan_last, ADD, "the position of particle 50 is NaN");
    assert_bad_field(def, velocities, infinite_first, ADD, "the velocity of particle 49 is infinite");
    assert_bad_field(def, masses, negative_last, ADD, "the mass of particle 50 is negative");
    assert_bad_field(def, masses, nan_last + 4, ADD, "the mass of particle 50 is NaN");
    assert_bad_field(def, softenings, negative_last, ADD, "the softening of particle 50 is negative");
    assert_bad_field(def, world_index, 2, ADD, "no world 2 in a batch of 2");
    assert_bad_field(def, world_index, TUMBLE_ALL_WORLDS, ADD, "one world at a time");
    assert_bad_field(def, count, SIZE_MAX, ADD, "limit of 1000000000");
    assert_bad_field(def, size, 0, ADD, "tumble_particles_def has no size");
    assert_unchanged_and_destroy(world);
}

static void bad_ids_and_values_are_refused(void **state) {
    (void)state;
    tumble_world *world = make_subject();
    double values[6] = {1, 2, 3, 4, 5, 6};
    const tumble_id known[] = {5, 2}, unknown[] = {0, UINT64_MAX};
    assert_bad(tumble_get_positions(world, tumble_range(SUBJECT_COUNT - 1, 2), values), "no body with id 49");
    assert_bad(tumble_get_masses(world, tumble_range(1, SIZE_MAX), values), "no body with id 49");
    assert_bad(tumble_get_potentials(world, tumble_range(UINT64_MAX, 2), values), "id 18446744073709551615");
    assert_bad(tumble_set_positions(world, tumble_list(unknown, 2), values), "id 18446744073709551615");
    assert_bad(tumble_get_velocities(world, tumble_all(world), NULL), "values is NULL");
    values[5] = NAN;
    assert_bad(tumble_set_positions(world, tumble_list(known, 2), values), "the position of particle 2 is NaN");
    assert_bad(tumble_set_velocities(world, tumble_range(7, 2), values), "the velocity of particle 8 is NaN");
    values[1] = -0.5;
    assert_bad(tumble_set_softenings(world, tumble_list(known, 2), values), "the softening of particle 2 is negative");
    assert_unchanged_and_destroy(world);
}

static void bad_settings_are_refused(void **state) {
    (void)state;
    tumble_world *world = make_subject();
    const double amounts[] = {-1, NAN, INFINITY};
    tumble_damping_def damping = tumble_default_damping();
    damping.linear = 5;
#define DAMP tumble_set_damping(world, TUMBLE_ALL_WORLDS, &bad)
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        assert_bad(tumble_set_time_step(world, amounts[i]), "the time step must be");
        assert_bad(tumble_set_softening(world, 0, amounts[i]), "the softening must be");
        assert_bad(tumble_set_gravitational_constant(world, 0, amounts[i]), "G must be");
        assert_bad_field(damping, linear, amounts[i], DAMP, "the damping rate must be");
    }
    const char *const misspelt[] = {"gas", "starz"};
    damping.group_count = 2;
    assert_bad_field(damping, groups, misspelt, DAMP, "no group \"starz\"");
    assert_bad_field(damping, groups, NULL, DAMP, "is NULL");
    assert_bad(tumble_set_softening(world, -2, 1), "no world -2");
    assert_bad(tumble_set_uniform_gravity(world, 0, NULL), "uniform gravity");
    assert_bad(tumble_get_diagnostics(world, 2, &(tumble_diagnostics){.size = sizeof(tumble_diagnostics)}), "world 2");
    assert_bad(tumble_get_diagnostics(world, 0, &(tumble_diagnostics){0}), "tumble_diagnostics has no size");
    assert_bad(tumble_attach(world, "note", NULL, 1), "data");
    assert_unchanged_and_destroy(world);
}

static void bad_fields_are_refused(void **state) {
    (void)state;
    tumble_world *world = make_subject();
    tumble_field_def def = field_of(TUMBLE_FIELD_NFW, 10, 1, 0);
    const tumble_field_def cusp = field_of(TUMBLE_FIELD_HERNQUIST, 1, 0, 0);
#define ADD_FIELD tumble_add_field(world, &bad, NULL)
    assert_bad_field(def, model, 9, ADD_FIELD, "9 is not a model");
    assert_bad_field(def, model, TUMBLE_FIELD_POINT_MASS, ADD_FIELD, "a point mass has no scale radius");
    assert_bad_field(def, mass, -1, ADD_FIELD, "a field's mass");
    assert_bad_field(def, G, NAN, ADD_FIELD, "a field's G");
    assert_bad_field(def, G, 1e308, ADD_FIELD, "a field's G times its mass");
    assert_bad_field(def, scale_radius, 0, ADD_FIELD, "needs a scale radius");
    assert_bad(tumble_add_field(world, &cusp, NULL), "needs a scale radius");
    assert_bad_field(def, scale_height, 1, ADD_FIELD, "scale height");
    assert_bad_field(def, position[1], INFINITY, ADD_FIELD, "a field's position");
    assert_bad_field(def, world_index, 2, ADD_FIELD, "no world 2");
    assert_bad_field(def, mass, NAN, tumble_set_field(world, 0, &bad), "a field's mass");
    assert_bad(tumble_set_field(world, 2, &def), "no field 2");
    assert_unchanged_and_destroy(world);
}

// A program that ignores a failed creation goes on with NULL.
static void a_null_world_crashes_nothing(void **state) {
    (void)state;
    double value[3] = {0};
    const tumble_particles_def particles = tumble_default_particles();
    const tumble_damping_def damping = tumble_default_damping();
    const tumble_field_def field = tumble_default_field();
    assert_bad(tumble_step(NULL, 1), "the world is NULL");
    assert_bad(tumble_add_particles(NULL, &particles, NULL), "the world is NULL");
    assert_bad(tumble_get_positions(NULL, tumble_all(NULL), value), "the world is NULL");
    assert_bad(tumble_set_velocities(NULL, tumble_range(0, 1), value), "the world is NULL");
    assert_bad(tumble_set_time_step(NULL, 1), "the world is NULL");
    assert_bad(tumble_set_damping(NULL, 0, &damping), "the world is NULL");
    assert_bad(tumble_add_field(NULL, &field, NULL), "the world is NULL");
    assert_bad(tumble_set_field(NULL, 0, &field), "the world is NULL");
    assert_bad(tumble_get_diagnostics(NULL, 0, NULL), "the world is NULL");
    assert_bad(tumble_world_device(NULL, NULL), "the world is NULL");
    assert_bad(tumble_world_save(NULL, scratch_file("null.h5")), "needs a world");
    assert_true(isnan(tumble_time(NULL)) && isnan(tumble_time_step(NULL)));
    assert_true(tumble_steps_taken(NULL) == 0 && tumble_group_count(NULL) == 0);
    assert_int_equal(tumble_world_precision(NULL), TUMBLE_PRECISION_MIXED);
    assert_null(tumble_group_name(NULL, 0));
    assert_null(tumble_attachment(NULL, "note", NULL));
    tumble_world_destroy(NULL);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_worlds_are_refused),
        cmocka_unit_test(settings_from_a_newer_version_are_not_ignored),
        cmocka_unit_test(a_shorter_definition_from_an_older_version_gets_defaults),
        cmocka_unit_test(bad_particles_are_refused),
        cmocka_unit_test(bad_ids_and_values_are_refused),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(bad_fields_are_refused),
        cmocka_unit_test(a_null_world_crashes_nothing),
    };
    return run_on_backend(argc, argv, tests);
}
