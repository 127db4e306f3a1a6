// Stress, coordination, flow, and the grains that leave.
#include "support/grains.h"

// A cubic lattice, squeezed more along some axes than others.
static void a_squeezed_lattice_has_the_stress_of_its_springs(void **state) {
    (void)state;
    const double stiffness = 1e3, overlaps[] = {0.01, 0.02, 0.04};
    const vec3 spacing = {1 - overlaps[0], 1 - overlaps[1], 1 - overlaps[2]};
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 1e-3, soft_material());
        tumble_domain_def domain = periodic_domain(vec3_of(0, 0, 0), vec3_scale(spacing, 3), "xyz");
        assert_ok(tumble_set_domain(world, &domain));
        use_hooke(world, stiffness);
        for (int i = 0; i < 27; i++) {
            const int cell[] = {i % 3, i / 3 % 3, i / 9};
            add_grain(world, (grain){{cell[0] * spacing.x, cell[1] * spacing.y, cell[2] * spacing.z}, .radius = 0.5});
        }
        double stresses[27][6];
        uint32_t counts[27];
        assert_ok(tumble_get_stresses(world, tumble_all(world), (double *)stresses));
        assert_ok(tumble_get_coordination(world, tumble_all(world), counts));
        for (size_t i = 0; i < 27; i++) {
            assert_int_equal(counts[i], 6);
            for (size_t part = 0; part < 6; part++)
                assert_near(stresses[i][part],
                            part < 3 ? -stiffness * overlaps[part] * (1 - overlaps[part]) / (PI / 6) : 0, 1e-3);
        }
        assert_near(diagnostics_of(world).max_overlap, 0.04, 1e-6);
        assert_near(diagnostics_of(world).max_overlap_ratio, 0.08, 1e-6);
        tumble_world_destroy(world);
    }
}

static void a_contact_is_described_from_its_first_grain(void **state) {
    (void)state;
    const vec3 normal = {0.6, 0, 0.8}, centre = {0.1, 5, 2};
    for (int small_first = 0; small_first < 2; small_first++) {
        tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1e-3, soft_material());
        tumble_domain_def domain = periodic_domain(vec3_of(0, 0, 0), vec3_of(20, 0, 0), "x");
        assert_ok(tumble_set_domain(world, &domain));
        use_hooke(world, 100);
        double own = small_first ? 1 : 3, stress[6];
        add_grain(world, (grain){centre, .radius = own});
        tumble_id other = add_grain(world, (grain){vec3_add_scaled(centre, normal, -3.8), .radius = 4 - own});
        tumble_contact contact = contact_of(world, 0);
        assert_int_equal(contact.second, other);
        assert_vec3_near(vec3_load(contact.normal), normal, 1e-6);
        assert_vec3_near(vec3_load(contact.force), vec3_scale(normal, 20), 1e-3);
        assert_vec3_near(vec3_load(contact.point), vec3_add_scaled(centre, normal, 0.1 - own), 1e-5);
        assert_vec3_near(vec3_load(contact.branch), vec3_scale(normal, 3.8), 1e-5);
        assert_ok(tumble_get_stresses(world, tumble_list(&other, 1), stress));
        assert_relative(stress[4], -20 * (3.9 - own) * 0.6 * 0.8 / (4 * PI / 3 * pow(4 - own, 3)), 1e-4);
        tumble_world_destroy(world);
    }
}

static void assert_flow(tumble_world *world, uint32_t plane, int64_t count, double mass) {
    int64_t found_count;
    double found_mass;
    assert_ok(tumble_get_flow(world, plane, &found_count, &found_mass));
    assert_int_equal(found_count, count);
    assert_relative(found_mass, mass, 1e-6);
}

static void planes_count_net_crossings_in_their_own_world(void **state) {
    (void)state;
    const double places[] = {0, 1.7, 4}; // two are the domain's faces
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 2, 0.01, soft_material());
        tumble_domain_def domain = periodic_domain(vec3_of(0, 0, 0), vec3_of(4, 0, 0), "x");
        assert_ok(tumble_set_domain(world, &domain));
        uint32_t planes[COUNT_OF(places)], backward;
        for (size_t i = 0; i < COUNT_OF(places); i++)
            assert_ok(tumble_add_flow_plane(world, 0, (const double[]){places[i], 0, 0}, (const double[]){2, 0, 0},
                                            &planes[i]));
        add_grain(world, (grain){{1, 0, 0}, {12, 0, 0}, .radius = 0.1, .mass = 5});
        add_grain(world, (grain){{2, 1, 0}, {-4, 0, 0}, .radius = 0.3, .mass = 0.7});
        add_grain(world, (grain){{3, 0, 0}, {8, 0, 0}, .radius = 0.1, .mass = 1e3, .world = 1});
        assert_ok(tumble_step(world, 100));
        assert_ok(tumble_add_flow_plane(world, 1, (const double[]){1, 0, 0}, (const double[]){-1, 0, 0}, &backward));
        assert_ok(tumble_step(world, 100));
        for (size_t i = 0; i < COUNT_OF(places); i++)
            assert_flow(world, planes[i], 6 - 2, 6 * 5 - 2 * 0.7);
        assert_flow(world, backward, -2, -2e3);
        tumble_world_destroy(world);
    }
}

// Dust first and boulders later, or the other way round.
static void planes_weigh_grains_of_any_size(void **state) {
    (void)state;
    for (int dust_first = 0; dust_first < 2; dust_first++) {
        tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 0.1, soft_material());
        uint32_t planes[2];
        for (int i = 0; i < 2; i++) {
            double radius = i == dust_first ? 1 : 1e-3, start = 100 * i;
            assert_ok(tumble_add_flow_plane(world, 0, (const double[]){start + 0.55, 0, 0}, (const double[]){1, 0, 0},
                                            &planes[i]));
            for (int copy = 0; copy < 9; copy++)
                add_grain(world, (grain){{start, 3 * copy, 0}, {1, 0, 0}, .radius = radius, .mass = pow(radius, 3)});
            assert_ok(tumble_step(world, 10));
        }
        assert_flow(world, planes[dust_first], 9, 9);
        assert_flow(world, planes[!dust_first], 9, 9e-9);
        tumble_world_destroy(world);
    }
}

static void a_sheared_image_carries_a_grain_along(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 0.01, soft_material());
        tumble_domain_def domain = periodic_domain(vec3_of(0, 0, 0), vec3_of(10, 4, 0), "xy");
        domain.strain_rate = 0.5;
        assert_ok(tumble_set_domain(world, &domain));
        add_grain(world, (grain){{5, 1, 0}, {0.25, 2, 0}, .radius = 0.1});
        assert_ok(tumble_step(world, 600)); // to (6.5, 13), which is in the third image up
        assert_near(tumble_shear_offset(world), 2, 1e-12);
        assert_vec3_near(position_of(world, 0), vec3_of(6.5 - 3 * 2, 1, 0), 1e-9);
        assert_vec3_near(velocity_of(world, 0), vec3_of(0.25 - 3 * 2, 2, 0), 1e-9);
        tumble_world_destroy(world);
    }
}

static void ids_outlast_removal_by_the_domain_and_by_call(void **state) {
    (void)state;
    enum { COUNT = 40 };
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 0.1, soft_material());
        tumble_domain_def domain = tumble_default_domain();
        domain.min[2] = 0, domain.remove_outside = true;
        assert_ok(tumble_set_domain(world, &domain));
        for (int i = 0; i < COUNT; i++) // grain i leaves in step 1 + (7 i mod COUNT)
            add_grain(world, (grain){{i, 0, 0.05 + 0.1 * (7 * i % COUNT)}, {0, 0, -1}, .radius = 0.2, .mass = 1 + i});
        const tumble_id called[] = {17, 5, 17}; // these would have been among the last
        assert_ok(tumble_remove_grains(world, tumble_list(called, COUNT_OF(called))));
        for (uint64_t step = 3; step < 33; step += 3) {
            assert_ok(tumble_step(world, 3));
            assert_int_equal(tumble_count(world), COUNT - 2 - step);
            tumble_id ids[COUNT];
            double masses[COUNT];
            assert_ok(tumble_get_ids(world, tumble_all(world), ids));
            assert_ok(tumble_get_masses(world, tumble_all(world), masses));
            for (size_t i = 0; i < tumble_count(world); i++)
                assert_true(7 * ids[i] % COUNT >= step && masses[i] == 1 + (double)ids[i] &&
                            position_of(world, ids[i]).x == (double)ids[i]);
        }
        assert_refused(tumble_remove_grains(world, tumble_list((tumble_id[]){34, 0}, 2)), TUMBLE_BAD_INPUT, "id 0");
        assert_int_equal(tumble_count(world), COUNT - 32);
        assert_ok(tumble_step(world, 20));
        assert_int_equal(diagnostics_of(world).count, 0);
        assert_int_equal(add_grain(world, (grain){{0, 0, -1}, .radius = 0.2}), COUNT);
        assert_int_equal(tumble_count(world), 0);
        assert_int_equal(add_grain(world, (grain){{0, 0, 1}, {1, 0, 0}, .radius = 0.2}), COUNT + 1);
        assert_ok(tumble_step(world, 10));
        assert_vec3_near(position_of(world, COUNT + 1), vec3_of(1, 0, 1), 1e-12);
        tumble_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_squeezed_lattice_has_the_stress_of_its_springs),
        cmocka_unit_test(a_contact_is_described_from_its_first_grain),
        cmocka_unit_test(planes_count_net_crossings_in_their_own_world),
        cmocka_unit_test(planes_weigh_grains_of_any_size),
        cmocka_unit_test(a_sheared_image_carries_a_grain_along),
        cmocka_unit_test(ids_outlast_removal_by_the_domain_and_by_call),
    };
    return run_on_backend(argc, argv, tests);
}
