// Clusters, against sums over all pairs and closed forms.
#include "space/friends.h"
#include "support/grains.h"

static const vec3 STILL = {0, 0, 0};

static void friends_are_those_that_all_pairs_join(void **state) {
    (void)state;
    enum { MOST = 700 };
    for (u64 seed = 0; seed < 12; seed++) {
        random_stream random = random_start(seed, 0);
        friend_ball balls[MOST];
        u32 count = 1 + (u32)(random_bits(&random) % MOST), leaders[MOST], expected[MOST];
        for (u32 i = 0; i < count; i++) {
            vec3 place = vec3_scale(random_direction(&random), pow(random_uniform(&random), (double)seed / 4));
            place.z = seed % 3 ? place.z : round(3 * place.z) / 3; // ties
            balls[i] = (friend_ball){place, 0.01 / sqrt(random_uniform(&random)), expected[i] = i};
        }
        for (u32 i = 0; i < count; i++)
            for (u32 j = 0; j < i; j++) {
                u32 low = MIN(expected[i], expected[j]), high = MAX(expected[i], expected[j]);
                if (low == high ||
                    vec3_length(vec3_sub(balls[i].centre, balls[j].centre)) > balls[i].radius + balls[j].radius)
                    continue;
                for (u32 k = 0; k < count; k++)
                    expected[k] = expected[k] == high ? low : expected[k];
            }
        assert_ok(friends_join(balls, count, leaders, count));
        assert_memory_equal(leaders, expected, count * sizeof *leaders);
    }
}

static size_t find(tumble_world *world, double gap, tumble_cluster *clusters, size_t room) {
    tumble_clusters_def def = tumble_default_clusters();
    size_t count;
    def.gap = gap, clusters->size = sizeof *clusters;
    assert_ok(tumble_find_clusters(world, &def, clusters, room, &count));
    return count;
}

static tumble_world *world_with_gravity(void) {
    tumble_world *world = empty_world(gravity_def(TUMBLE_PRECISION_DOUBLE, 0));
    tumble_material_def material = soft_material();
    assert_ok(tumble_set_material(world, &material));
    return world;
}

// A turning block of 5 by 3 by 2 unit masses, far from the origin, with one moon below escape speed and one above.
static void a_block_has_its_axes_its_spin_and_its_moon(void **state) {
    (void)state;
    tumble_world *world = world_with_gravity();
    const vec3 centre = {1e6, 0, 0}, drift = {7, 0, 0}, spin = {0.1, -0.2, 0.3};
    const double escape = sqrt(2 * 31 / 1e3);
    quaternion turn = quaternion_from_rotation(vec3_of(1, 2, 0.5));
    for (int moon = 0; moon < 2; moon++)
        add_grain(world, (grain){vec3_of(1e6, moon ? 1e3 : -1e3, 0), vec3_of(7, 0, escape * (moon ? 0.95 : 1.2)),
                                 .radius = 0.49, .mass = 1});
    for (int i = 0; i < 30; i++) {
        int x = i % 5, y = i / 5 % 3, z = i / 15;
        vec3 arm = quaternion_turn(turn, vec3_of(x - 2, y - 1, z - 0.5));
        add_grain(world, (grain){vec3_add(centre, arm), vec3_add(drift, vec3_cross(spin, arm)), spin, 0.49, .mass = 1});
    }
    tumble_cluster found[4];
    assert_int_equal(find(world, NAN, found, 4), 3);
    assert_true(found->first == 2 && found->count == 30 && found->mass == 30 && found->bound_mass == 31);
    assert_vec3_near(vec3_load(found->centre), centre, 1e-8);
    assert_vec3_near(vec3_load(found->velocity), drift, 1e-12);
    assert_vec3_near(vec3_load(found->spin), spin, 1e-8);
    const double sides[] = {5, 3, 2};
    for (int i = 0; i < 3; i++) {
        assert_relative(found->semi_axes[i], sqrt(5 * (sides[i] * sides[i] - 1) / 12 + 0.49 * 0.49), 1e-8);
        assert_relative(found[1].semi_axes[i], 0.49, 1e-12);
    }
    assert_near(fabs(quaternion_turn_back(turn, vec3_load(found->long_axis)).x), 1, 1e-9);
    assert_true(found[1].first == 0 && found[1].bound_mass == 1);
    assert_int_equal(find(world, 0.01, found, 1), 32);
    tumble_world_destroy(world);
}

static void clumps_join_by_their_spheres_and_particles_by_the_gap(void **state) {
    (void)state;
    const double rod[3][4] = {{-2, 0, 0, 1}, {0, 0, 0, 1}, {2, 0, 0, 1}};
    tumble_world *world = world_with_gravity();
    tumble_grains_def def = tumble_default_grains();
    assert_ok(tumble_add_clump(world, rod[0], 3, &def.clump));
    def.count = 3, def.positions = (const double[9]){0, 0, 0, 6.05, 0, 0, 0, 2.5, 0};
    assert_ok(tumble_add_grains(world, &def, NULL));
    for (int i = 0; i < 3; i++)
        add_body(world, NULL, vec3_of(0, 0, 50 + 0.3 * i), STILL, i < 2);
    tumble_cluster found[3];
    assert_int_equal(find(world, NAN, found, 1), 4);
    assert_int_equal(found->count, 2);
    assert_int_equal(find(world, 0.4, found, 3), 3);
    assert_true(found[2].count == 2 && vec3_length(vec3_load(found[2].spin)) == 0);
    tumble_clusters_def bad = tumble_default_clusters();
    size_t count;
    bad.gap = -1;
    assert_refused(tumble_find_clusters(world, &bad, NULL, 0, &count), TUMBLE_BAD_INPUT, "the gap must be");
    tumble_world_destroy(world);
}

// World w has a chain of w + 2 particles, whose rows are dealt out among the worlds and two groups.
static void each_world_has_its_own_clusters(void **state) {
    (void)state;
    enum { WORLDS = 3 };
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_DOUBLE, 0);
    def.worlds = WORLDS;
    tumble_world *world = empty_world(def);
    tumble_particles_def link = tumble_default_particles();
    link.count = 1;
    for (int place = 0; place <= WORLDS; place++)
        for (link.world_index = MAX(place - 1, 0); link.world_index < WORLDS; link.world_index++) {
            link.group = place % 2 ? "odd" : "even";
            link.positions = (const double[]){place, link.world_index, 0}, link.masses = (const double[]){2};
            assert_ok(tumble_add_particles(world, &link, NULL));
        }
    tumble_clusters_def asked = tumble_default_clusters();
    for (asked.gap = 1.1; asked.world_index < WORLDS; asked.world_index++) {
        tumble_cluster found = {.size = sizeof found};
        size_t count, index = (size_t)asked.world_index;
        assert_ok(tumble_find_clusters(world, &asked, &found, 1, &count));
        assert_true(count == 1 && found.first == index && found.count == index + 2);
        assert_vec3_near(vec3_load(found.centre), vec3_of((index + 1) / 2.0, index, 0), 1e-14);
    }
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(friends_are_those_that_all_pairs_join),
        cmocka_unit_test(a_block_has_its_axes_its_spin_and_its_moon),
        cmocka_unit_test(clumps_join_by_their_spheres_and_particles_by_the_gap),
        cmocka_unit_test(each_world_has_its_own_clusters),
    };
    return run_on_backend(argc, argv, tests);
}
