// How full, how even and how repeatable each packing is.
#include "fill/fillings.h"

#include <omp.h>

static void a_lattice_fills_a_whole_number_of_grains_from_the_bottom(void **state) {
    (void)state;
    tumble_shape_def box = box_shape(0.3, 0.7, 0.55);
    tumble_fill_def def = unit_fill(TUMBLE_PACKING_LATTICE, &box);
    def.min_radius = def.max_radius = 0.05;
    tumble_filling made = filled(&def);
    assert_int_equal(made.count, 3 * 7 * 5);
    assert_within_box(&made, &box);
    tumble_filling_free(&made);

    box = box_shape(4, 5, 1e8);
    def = unit_fill(TUMBLE_PACKING_LATTICE, &box);
    def.count = 41;
    made = filled(&def);
    assert_int_equal(made.count, 41);
    assert_near(extent_along(&made, vec3_of(0, 0, 1)), 3 - 5e7, 1e-6);
    tumble_filling_free(&made);
}

// A crystal's structure factor peaks at the number of grains. Without order it is about 4 at most, and noisy.
static void a_periodic_cube_has_no_crystal_order(void **state) {
    (void)state;
    enum { SIDE = 9, WAVES = 27 };
    tumble_shape_def box = box_shape(SIDE, SIDE, SIDE);
    tumble_domain_def domain = {sizeof domain, {0, 0, 0}, {SIDE, SIDE, SIDE}, {true, true, true}, .strain_rate = 0};
    tumble_fill_def def = unit_fill(TUMBLE_PACKING_DENSE, &box);
    def.domain = &domain;
    tumble_filling made = filled(&def);
    assert_true(made.volume > 0.55 * SIDE * SIDE * SIDE);
    for (int index = 0; index < WAVES * WAVES * WAVES / 2; index++) {
        int x = index % WAVES - WAVES / 2, y = index / WAVES % WAVES - WAVES / 2, z = index / WAVES / WAVES - WAVES / 2;
        vec3 wave = vec3_scale(vec3_of(x, y, z), 2 * PI / SIDE);
        double real = 0, imaginary = 0;
        for (size_t i = 0; i < made.count; i++) {
            real += cos(vec3_dot(wave, position_of(&made, i)));
            imaginary += sin(vec3_dot(wave, position_of(&made, i)));
        }
        assert_below((real * real + imaginary * imaginary) / (double)made.count, 40);
    }
    tumble_filling_free(&made);
}

static void a_turned_box_is_dense(void **state) {
    (void)state;
    tumble_shape_def box = box_shape(11, 13, 15);
    vec3_store(box.position, vec3_of(1000, -20, 3));
    quaternion_store(box.orientation, quaternion_from_rotation(vec3_of(0.4, 0.9, -0.2)));
    tumble_fill_def def = unit_fill(TUMBLE_PACKING_DENSE, &box);
    tumble_filling made = filled(&def);
    assert_true(made.volume > 0.55 * 11 * 13 * 15);
    assert_within_box(&made, &box);
    uint64_t estimate;
    assert_ok(tumble_estimate_fill(&def, &estimate));
    assert_relative((double)estimate, (double)made.count, 0.02);
    tumble_filling_free(&made);
}

static void sizes_of_one_to_twenty_are_dense(void **state) {
    (void)state;
    for (int is_steep = 0; is_steep < 2; is_steep++) {
        double side = is_steep ? 4 : 9;
        tumble_shape_def box = box_shape(side, side, side);
        tumble_fill_def def = unit_fill(TUMBLE_PACKING_DENSE, &box);
        def.min_radius = 0.025;
        def.slope = is_steep ? -2.5 : 0;
        tumble_filling made = filled(&def);
        assert_true(made.volume > 0.55 * side * side * side);
        assert_within_box(&made, &box);
        tumble_filling_free(&made);
    }
}

static double depth_within(tumble_shape_kind kind, vec3 at) {
    double out = hypot(at.x, at.y), to_end = 6 - fabs(at.z);
    if (kind == TUMBLE_SHAPE_SPHERE || kind == TUMBLE_SHAPE_CAPSULE)
        return 6 - hypot(out, kind == TUMBLE_SHAPE_SPHERE ? at.z : fmin(to_end, 0));
    if (kind == TUMBLE_SHAPE_MESH)
        return -torus_distance(9, 4.5, at);
    return fmin(to_end, kind == TUMBLE_SHAPE_CYLINDER ? 6 - out : (9 + at.z / 2 - out) / hypot(1, 0.5));
}

static void every_shape_is_filled_by_every_packing(void **state) {
    (void)state;
    static const double volumes[] = {288 * PI, 0, 720 * PI, 432 * PI, 1008 * PI, 0, 364.5 * PI * PI};
    static const double fractions[] = {0.35, 0.29, 0.55};
    tumble_mesh *torus = torus_mesh(9, 4.5);
    for (size_t kind = 0; kind < COUNT_OF(volumes); kind++)
        for (size_t packing = 0; packing < COUNT_OF(fractions) && volumes[kind] > 0; packing++) {
            tumble_shape_def form = tumble_default_shape((tumble_shape_kind)kind);
            form.radius = 6;
            form.length = form.top_radius = 12;
            form.mesh = torus;
            tumble_fill_def def = unit_fill((tumble_packing)packing, &form);
            tumble_filling made = filled(&def);
            assert_true(made.volume > fractions[packing] * volumes[kind]);
            for (size_t i = 0; i < made.count; i++)
                assert_true(depth_within(form.kind, position_of(&made, i)) >
                            (kind == TUMBLE_SHAPE_MESH ? 0.48 : 0.4999));
            tumble_filling_free(&made);
        }
    tumble_mesh_destroy(torus);
}

static void a_dense_count_lies_at_the_bottom_and_a_random_one_spreads(void **state) {
    (void)state;
    tumble_shape_def box = box_shape(5000, 12, 12);
    tumble_fill_def def = unit_fill(TUMBLE_PACKING_DENSE, &box);
    def.count = 2000;
    vec3_store(def.down, vec3_of(9.8, 0, 0));
    tumble_filling made = filled(&def);
    assert_int_equal(made.count, 2000);
    assert_within_box(&made, &box);
    assert_true(made.volume > 0.55 * 144 * (2500 + extent_along(&made, vec3_of(-1, 0, 0))));
    tumble_filling_free(&made);
    def.packing = TUMBLE_PACKING_RANDOM;
    made = filled(&def);
    assert_int_equal(made.count, 2000);
    assert_true(extent_along(&made, vec3_of(-1, 0, 0)) > 2400 && extent_along(&made, vec3_of(1, 0, 0)) > 2400);
    tumble_filling_free(&made);
}

// The box is off the domain's centre, and gravity is tilted along the period.
static void a_periodic_bed_is_flat_and_has_no_seam(void **state) {
    (void)state;
    tumble_shape_def box = box_shape(14.5, 14.5, 40);
    box.position[0] = 3;
    tumble_domain_def domain = slab_domain(14.5);
    tumble_fill_def def = unit_fill(TUMBLE_PACKING_DENSE, &box);
    def.domain = &domain;
    def.volume = 1500;
    def.down[0] = 0.5;
    tumble_filling made = filled(&def);
    assert_near(made.volume, 1500, PI / 12);
    assert_true(made.volume > 0.55 * 14.5 * 14.5 * (20 + extent_along(&made, vec3_of(0, 0, 1))));
    size_t on_seam = 0;
    for (size_t i = 0; i < made.count; i++) {
        vec3 at = position_of(&made, i);
        assert_true(at.x >= 0 && at.x < 14.5 && at.y >= 0 && at.y < 14.5);
        on_seam += fabs(at.x - 10.25) < 0.5;
    }
    assert_relative((double)on_seam, (double)made.count / 14.5, 0.15);
    tumble_filling_free(&made);
    def.packing = TUMBLE_PACKING_LATTICE;
    def.volume = 0;
    box.sides[2] = 3;
    made = filled(&def);
    assert_int_equal(made.count, 14 * 14 * 3);
    tumble_filling_free(&made);
}

static void the_narrowest_periods_and_shapes_wider_than_them_have_no_overlaps(void **state) {
    (void)state;
    tumble_shape_def forms[] = {box_shape(5, 5, 30), box_shape(5, 5, 30)};
    quaternion_store(forms[1].orientation, quaternion_from_rotation(vec3_of(0, 0, 0.3)));
    for (int choice = 0; choice < 12; choice++) {
        tumble_domain_def domain = slab_domain(choice < 6 ? 2 : 3.7);
        tumble_fill_def def = unit_fill((tumble_packing)(choice % 3), &forms[choice % 2]);
        def.domain = &domain;
        def.as_many_as_fit = true;
        tumble_filling made = filled(&def);
        assert_true(made.count > 50 || def.packing == TUMBLE_PACKING_LATTICE);
        tumble_filling_free(&made);
    }
}

// Two unit spheres a radius apart have a volume of 9 pi / 4.
static void clumps_are_dense_apart_and_turned_every_way(void **state) {
    (void)state;
    static const double pair[] = {5, 0, 0, 1, 5, 0, 1, 1};
    tumble_shape_def box = box_shape(24, 24, 24);
    for (int packing = 0; packing < 3; packing++) {
        tumble_fill_def def = tumble_default_fill((tumble_packing)packing);
        def.shape = &box;
        def.clump_spheres = pair;
        def.clump_sphere_count = 2;
        tumble_filling made = filled(&def);
        assert_relative(made.volume, (double)made.count * 9 * PI / 4, 1e-4);
        assert_true(packing != TUMBLE_PACKING_DENSE || made.volume > 0.55 * 24 * 24 * 24);
        tumble_filling parts = {.size = sizeof parts, .count = 2 * made.count};
        assert_ok(ALLOCATE(parts.positions, 3 * parts.count, "spheres"));
        assert_ok(ALLOCATE(parts.radii, parts.count, "spheres"));
        double alignment = 0;
        for (size_t i = 0; i < parts.count; i++) {
            vec3 axis = quaternion_turn(quaternion_load(made.orientations + i / 2 * 4), vec3_of(0, 0, 1));
            vec3_store(parts.positions + 3 * i, vec3_add_scaled(position_of(&made, i / 2), axis, i % 2 ? 0.5 : -0.5));
            parts.radii[i] = 1 - 1e-5;
            alignment += axis.z * axis.z / (double)parts.count;
        }
        assert_true(least_gap(&parts, 2, NULL) > 0);
        assert_within_box(&parts, &box);
        assert_near(alignment, 1.0 / 3, 0.06);
        tumble_filling_free(&parts);
        tumble_filling_free(&made);
    }
}

static void only_the_seed_changes_the_bits(void **state) {
    (void)state;
    tumble_shape_def box = box_shape(15, 15, 15);
    tumble_fill_def def = unit_fill(TUMBLE_PACKING_DENSE, &box);
    def.min_radius = 0.3;
    tumble_filling made[3];
    for (int i = 0; i < 3; i++) {
        omp_set_num_threads(i == 1 ? 3 : 1);
        def.seed = i == 2;
        made[i] = filled(&def);
    }
    assert_int_equal(made[0].count, made[1].count);
    assert_memory_equal(made[0].positions, made[1].positions, made[0].count * sizeof(vec3));
    assert_memory_not_equal(made[0].positions, made[2].positions, sizeof(vec3));
    for (int i = 0; i < 3; i++)
        tumble_filling_free(&made[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lattice_fills_a_whole_number_of_grains_from_the_bottom),
        cmocka_unit_test(a_periodic_cube_has_no_crystal_order),
        cmocka_unit_test(a_turned_box_is_dense),
        cmocka_unit_test(sizes_of_one_to_twenty_are_dense),
        cmocka_unit_test(every_shape_is_filled_by_every_packing),
        cmocka_unit_test(a_dense_count_lies_at_the_bottom_and_a_random_one_spreads),
        cmocka_unit_test(a_periodic_bed_is_flat_and_has_no_seam),
        cmocka_unit_test(the_narrowest_periods_and_shapes_wider_than_them_have_no_overlaps),
        cmocka_unit_test(clumps_are_dense_apart_and_turned_every_way),
        cmocka_unit_test(only_the_seed_changes_the_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
