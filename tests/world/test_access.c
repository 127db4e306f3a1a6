// Adding particles, and reading and writing them by id.
#include "support/worlds.h"

static void what_is_added_reads_back(void **state) {
    (void)state;
    const double positions[] = {1, 2, 3, 4, 5, 1e-300}, velocities[] = {-1, -2, -3, 0.1, 0, 1e300};
    const double masses[] = {7, 0}, softenings[] = {0, 0.25};
    const uint32_t types[] = {TUMBLE_TYPE_STAR, UINT32_MAX};
    const uint64_t source_ids[] = {(1ULL << 60) + 1, 0};
    tumble_particles_def def = {sizeof def, 2, positions, velocities, masses, softenings, types, source_ids, "all", 0};
    tumble_world *world = empty_world(test_world_def());
    assert_ok(tumble_add_particles(world, &def, NULL));
    double reals[6];
    uint32_t found_types[2];
    uint64_t found_ids[2];
    assert_ok(tumble_get_positions(world, tumble_all(world), reals));
    assert_memory_equal(reals, positions, sizeof positions);
    assert_ok(tumble_get_velocities(world, tumble_all(world), reals));
    assert_memory_equal(reals, velocities, sizeof velocities);
    assert_ok(tumble_get_masses(world, tumble_all(world), reals));
    assert_memory_equal(reals, masses, sizeof masses);
    assert_ok(tumble_get_softenings(world, tumble_all(world), reals));
    assert_memory_equal(reals, softenings, sizeof softenings);
    assert_ok(tumble_get_types(world, tumble_all(world), found_types));
    assert_memory_equal(found_types, types, sizeof types);
    assert_ok(tumble_get_source_ids(world, tumble_all(world), found_ids));
    assert_memory_equal(found_ids, source_ids, sizeof source_ids);
    tumble_world_destroy(world);
}

static void absent_arrays_take_their_defaults(void **state) {
    (void)state;
    tumble_world *world = empty_world(gravity_def(TUMBLE_PRECISION_MIXED, 0.125));
    tumble_particles_def def = tumble_default_particles();
    def.count = 1;
    def.positions = (const double[]){1, 2, 3};
    assert_ok(tumble_add_particles(world, &def, NULL));
    double mass, softening;
    uint32_t type;
    uint64_t source_id;
    assert_ok(tumble_get_masses(world, tumble_all(world), &mass));
    assert_ok(tumble_get_softenings(world, tumble_all(world), &softening));
    assert_ok(tumble_get_types(world, tumble_all(world), &type));
    assert_ok(tumble_get_source_ids(world, tumble_all(world), &source_id));
    assert_true(mass == 0 && softening == 0.125 && type == TUMBLE_TYPE_DARK && source_id == TUMBLE_NO_SOURCE_ID);
    assert_below(vec3_length(velocity_of(world, 0)), 0);
    assert_string_equal(tumble_group_name(world, 0), "particles");
    tumble_world_destroy(world);
}

static void ids_and_groups_count_in_order_of_addition(void **state) {
    (void)state;
    const char *const names[] = {"disc", "halo", "disc", "bulge"};
    tumble_world *world = empty_world(test_world_def());
    tumble_particles_def def = tumble_default_particles();
    def.count = 2;
    def.positions = (const double[6]){0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        tumble_id first;
        def.group = names[i];
        assert_ok(tumble_add_particles(world, &def, &first));
        assert_int_equal(first, 2 * i);
    }
    const uint32_t expected[] = {0, 0, 1, 1, 0, 0, 2, 2};
    uint32_t groups[8];
    assert_ok(tumble_get_groups(world, tumble_all(world), groups));
    assert_memory_equal(groups, expected, sizeof expected);
    assert_int_equal(tumble_group_count(world), 3);
    assert_string_equal(tumble_group_name(world, 2), "bulge");
    assert_null(tumble_group_name(world, 3));
    tumble_world_destroy(world);
}

static void lists_and_ranges_touch_only_their_bodies(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    for (def.device.memory = 0; def.device.memory <= TUMBLE_MEMORY_MAPPED; def.device.memory++) {
        bodies cluster = random_cluster(100, 1);
        tumble_world *world = world_of(&def, &cluster);
        const tumble_id ids[] = {99, 3, 41}, repeated[] = {41, 0, 41};
        const vec3 values[] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
        assert_ok(tumble_set_positions(world, tumble_list(ids, 3), (const double *)values));
        assert_ok(tumble_set_velocities(world, tumble_range(97, 3), (const double *)values));
        for (size_t i = 0; i < 3; i++)
            cluster.positions[ids[i]] = cluster.velocities[97 + i] = values[i];
        tumble_world *expected = world_of(&def, &cluster);
        assert_same_state(world, expected);

        vec3 found[3];
        assert_ok(tumble_get_positions(world, tumble_list(repeated, 3), (double *)found));
        for (size_t i = 0; i < 3; i++)
            assert_vec3_near(found[i], cluster.positions[repeated[i]], 0);
        assert_ok(tumble_get_positions(world, tumble_range(100, 0), NULL));
        assert_ok(tumble_set_positions(world, tumble_list(ids, 0), NULL));
        tumble_world_destroy(world);
        tumble_world_destroy(expected);
        free_bodies(&cluster);
    }
}

// A list is read and written through a host copy, which a step outdates.
static void writing_a_list_after_a_step_leaves_the_bodies_between(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    def.time_step = 1;
    tumble_world *world = empty_world(def);
    for (int i = 0; i < 3; i++)
        add_body(world, NULL, vec3_of(i, 0, 0), vec3_of(0, 1, 0), 1);
    const tumble_id ends[] = {0, 2};
    double positions[6];
    assert_ok(tumble_get_positions(world, tumble_list(ends, 2), positions));
    assert_ok(tumble_step(world, 5));
    assert_ok(tumble_set_positions(world, tumble_list(ends, 2), positions));
    assert_ok(tumble_step(world, 1));
    assert_vec3_near(position_of(world, 1), vec3_of(1, 6, 0), 0);
    assert_vec3_near(position_of(world, 2), vec3_of(2, 1, 0), 0);
    tumble_world_destroy(world);
}

static void ids_stay_with_their_bodies_in_a_sorted_world(void **state) {
    (void)state;
    bodies cluster = random_cluster(crowd_size(), 2);
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0.1);
    tumble_world *world = world_of(&def, &cluster);
    assert_ok(tumble_step(world, 2));
    vec3 *positions = positions_of(world);
    for (size_t i = 0; i < cluster.count; i++)
        assert_vec3_near(positions[i], vec3_add_scaled(cluster.positions[i], cluster.velocities[i], 2e-3), 1e-5);
    free(positions);
    free_bodies(&cluster);
    tumble_world_destroy(world);
}

static void attachments_are_copied_and_replaced(void **state) {
    (void)state;
    tumble_world *world = empty_world(test_world_def());
    char text[] = "first";
    size_t bytes;
    assert_ok(tumble_attach(world, "note", text, sizeof text));
    text[0] = 'w';
    assert_string_equal(tumble_attachment(world, "note", NULL), "first");
    assert_ok(tumble_attach(world, "note", (const char *)tumble_attachment(world, "note", NULL) + 3, 3));
    assert_string_equal(tumble_attachment(world, "note", &bytes), "st");
    assert_int_equal(bytes, 3);
    assert_null(tumble_attachment(world, "other", &bytes));
    assert_int_equal(bytes, 0);
    assert_null(tumble_attachment(world, NULL, &bytes));
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_added_reads_back),
        cmocka_unit_test(absent_arrays_take_their_defaults),
        cmocka_unit_test(ids_and_groups_count_in_order_of_addition),
        cmocka_unit_test(lists_and_ranges_touch_only_their_bodies),
        cmocka_unit_test(writing_a_list_after_a_step_leaves_the_bodies_between),
        cmocka_unit_test(ids_stay_with_their_bodies_in_a_sorted_world),
        cmocka_unit_test(attachments_are_copied_and_replaced),
    };
    return run_on_backend(argc, argv, tests);
}
