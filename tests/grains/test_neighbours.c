// The contacts between grains, against brute force.
#include "brute_force.h"

// Looks at uneven intervals, so that lists of every age are seen.
static void follow(const tumble_domain_def *domain, const crowd *crowds, size_t crowd_count, int looks) {
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = ghostly_world(precision, crowds[crowd_count - 1].world + 1, domain);
        size_t seen = 0;
        for (size_t i = 0; i < crowd_count; i++)
            add_crowd(world, crowds[i]);
        for (int look = 0; look < looks; look++) {
            seen += assert_contacts_match(world, take_census(world, domain));
            assert_ok(tumble_step(world, 1 + (uint64_t)look * 7 % 31));
        }
        assert_true(seen > 5 * (size_t)looks);
        tumble_world_destroy(world);
    }
}

static void in_unbounded_space(void **state) {
    (void)state;
    tumble_domain_def domain = tumble_default_domain();
    const crowd crowds[] = {{250, 0, {-3, -3, -3}, {3, 3, 3}, 0.3, 0.5, 0},
                            {50, 0, {-3, -3, -3}, {3, 3, 3}, 0.5, 0.5, IS_FIXED}};
    follow(&domain, crowds, COUNT_OF(crowds), 20);
}

// Cells, buckets and mixed precision's coordinates all repeat at some distance.
static void with_crowds_and_grains_far_apart(void **state) {
    (void)state;
    tumble_domain_def domain = tumble_default_domain();
    crowd crowds[12];
    const double places[] = {0, 8, 16, 1024, -1e5, 1 << 20};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        double at = places[i], far = pow(-1e3, (double)(3 + i * i));
        crowds[2 * i] = (crowd){30, 0, {at, 0, at}, {at + 2, 2, at + 2}, 0.5, 0.5, 0};
        crowds[2 * i + 1] = (crowd){1, 0, {far, 0, 0}, {far, far * (double)(i % 2), 1}, 0.5, 0.5, 0};
    }
    follow(&domain, crowds, COUNT_OF(crowds), 10);
}

static void in_periodic_boxes(void **state) {
    (void)state;
    const char *const axes[] = {"xyz", "x", "yz"};
    const crowd one = {150, 0, {-9, 1, 100}, {8, 4.3, 105}, 0.3, 0.5, 0};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        tumble_domain_def domain = periodic_domain(one.low, one.high, axes[i]);
        follow(&domain, &one, 1, 12);
    }
}

static void in_boxes_two_diameters_wide(void **state) {
    (void)state;
    const vec3 corners[] = {{2, 2, 2}, {2.3, 3.1, 2.05}, {2, 9, 2}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        const crowd one = {24, 0, {0, 0, 0}, corners[i], 0.5, 0.5, 0};
        tumble_domain_def domain = periodic_domain(one.low, one.high, "xyz");
        follow(&domain, &one, 1, 20);
    }
}

static void under_shear(void **state) {
    (void)state;
    const double rates[] = {0.4, -3};
    const crowd crowds[] = {{100, 0, {-3, -2, 0}, {15, 2.5, 4}, 0.15, 0.5, 0},
                            {15, 0, {-3, -2, 0}, {15, 2.5, 4}, 0.3, 0.5, IS_CLUMP}};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        tumble_domain_def domain = periodic_domain(crowds[0].low, crowds[0].high, "xyz");
        domain.strain_rate = rates[i];
        follow(&domain, crowds, COUNT_OF(crowds), 16);
    }
}

// Here a pair may be nearer in y by one image when it is listed, and touch by the other.
static void under_shear_in_a_narrow_box(void **state) {
    (void)state;
    const vec3 corners[] = {{8, 2, 2}, {2, 2.04, 2}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        const crowd one = {i ? 25 : 100, 0, {0, 0, 0}, corners[i], 0.5, 0.5, 0};
        tumble_domain_def domain = periodic_domain(one.low, one.high, "xyz");
        domain.strain_rate = 0.5;
        follow(&domain, &one, 1, 16);
    }
}

static void with_sizes_far_apart(void **state) {
    (void)state;
    const double least[] = {0.1, 0.002};
    for (size_t i = 0; i < COUNT_OF(least); i++) {
        const crowd crowds[] = {{150, 0, {0, 0, 0}, {9, 9, 9}, least[i], least[i], 0},
                                {100, 0, {0, 0, 0}, {9, 9, 9}, least[i], 2, 0},
                                {3, 0, {0, 0, 0}, {9, 9, 9}, 2, 2, IS_FIXED}};
        tumble_domain_def domain = periodic_domain(crowds[0].low, crowds[0].high, i ? "xy" : "xyz");
        follow(&domain, crowds, COUNT_OF(crowds), 12);
    }
}

static void in_a_batch_with_clumps(void **state) {
    (void)state;
    const vec3 low = {0, 0, 0}, high = {5, 5, 5};
    const crowd crowds[] = {{60, 0, low, high, 0.3, 0.5, 0},
                            {40, 1, low, high, 0.2, 0.6, IS_CLUMP},
                            {5, 1, low, high, 0.5, 0.5, IS_CLUMP | IS_FIXED},
                            {30, 3, low, high, 0.4, 0.4, IS_CLUMP},
                            {50, 3, low, high, 0.1, 0.5, 0}};
    tumble_domain_def domain = periodic_domain(low, high, "xz");
    follow(&domain, crowds, COUNT_OF(crowds), 14);
}

static void while_grains_come_go_and_are_moved(void **state) {
    (void)state;
    const vec3 low = {0, 0, 0}, high = {6, 6, 3};
    tumble_domain_def domain = periodic_domain(low, high, "xy");
    domain.min[2] = 0, domain.max[2] = 3, domain.remove_outside = true;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = ghostly_world(precision, 1, &domain);
        for (size_t round = 0; round < 14; round++) {
            double radius = 0.5 / (double)(1 + round % 5);
            add_crowd(world, (crowd){20 + round, 0, low, high, radius, radius, round % 3 == 2 ? IS_CLUMP : 0});
            assert_ok(tumble_step(world, round % 2 * 9));
            assert_ok(tumble_remove_grains(world, tumble_range(round, round % 4)));
            assert_ok(tumble_set_positions(world, tumble_range(3, 1), (const double[]){-7, 20, 0.3 * (double)round}));
            assert_contacts_match(world, take_census(world, &domain));
            assert_ok(tumble_step(world, 25));
            assert_contacts_match(world, take_census(world, &domain));
        }
        tumble_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_unbounded_space),
        cmocka_unit_test(with_crowds_and_grains_far_apart),
        cmocka_unit_test(in_periodic_boxes),
        cmocka_unit_test(in_boxes_two_diameters_wide),
        cmocka_unit_test(under_shear),
        cmocka_unit_test(under_shear_in_a_narrow_box),
        cmocka_unit_test(with_sizes_far_apart),
        cmocka_unit_test(in_a_batch_with_clumps),
        cmocka_unit_test(while_grains_come_go_and_are_moved),
    };
    return run_on_backend(argc, argv, tests);
}
