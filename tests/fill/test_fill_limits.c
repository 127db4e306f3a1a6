// Sizes, obstacles, walls and refusals.
#include "fill/fillings.h"

// The share of the grains' number (power 0) or mass (power 3) with radii under `limit`.
static double share_below(tumble_fill_def def, double limit, double power) {
    tumble_shape_def box = box_shape(1000, 1000, 1000);
    def.shape = &box;
    def.count = 60000;
    tumble_filling made = tumble_default_filling();
    assert_ok(tumble_fill(&def, &made));
    double below = 0, all = 0;
    for (size_t i = 0; i < made.count; i++) {
        all += pow(made.radii[i], power);
        below += made.radii[i] < limit ? pow(made.radii[i], power) : 0;
    }
    tumble_filling_free(&made);
    return below / all;
}

static void radii_follow_their_distributions(void **state) {
    (void)state;
    tumble_fill_def def = tumble_default_fill(TUMBLE_PACKING_RANDOM), sieved = def;
    def.min_radius = 1;
    def.max_radius = 4;
    assert_near(share_below(def, 2, 0), 1.0 / 3, 0.008);
    def.slope = -1;
    assert_near(share_below(def, 2, 0), 0.5, 0.008);
    def.slope = -3;
    assert_near(share_below(def, 2, 0), 0.8, 0.008);
    sieved.sieve = (const double[]){1, 0, 2, 0, 3, 30, 4, 30, 9, 100};
    sieved.sieve_count = 5;
    assert_true(share_below(sieved, 1, 3) == 0);
    assert_near(share_below(sieved, 1.9, 3), 0.3, 0.015);
    assert_near(share_below(sieved, 3, 3), 0.65, 0.015);
}

// Nothing falls away here, so the source chokes.
static void pouring_keeps_clear_of_earlier_grains_and_stops_when_full(void **state) {
    (void)state;
    enum { ROOM = 2000 };
    static double positions[3 * ROOM], radii[ROOM];
    tumble_filling all = {.positions = positions, .radii = radii};
    tumble_shape_def box = box_shape(10, 10, 6);
    tumble_domain_def domain = slab_domain(10);
    tumble_fill_def def = unit_fill(TUMBLE_PACKING_RANDOM, &box);
    def.min_radius = 0.4;
    def.domain = &domain;
    def.count = 100;
    def.as_many_as_fit = true;
    def.obstacle_positions = positions;
    def.obstacle_radii = radii;
    for (int round = 0; round < 30; round++) {
        def.first_id = def.obstacle_count = all.count;
        tumble_filling made = filled(&def);
        assert_true(round < 2 ? made.count == 100 : round < 20 || made.count < 10);
        memcpy(positions + 3 * all.count, made.positions, made.count * sizeof(vec3));
        memcpy(radii + all.count, made.radii, made.count * sizeof(double));
        all.count += made.count;
        tumble_filling_free(&made);
    }
    assert_true(least_gap(&all, 1, &domain) > 0);
    assert_true(solid_volume(&all) > 0.25 * 600);
}

// A ramp, a boulder and a closed mesh, within a drum.
static void grains_keep_to_the_free_side_of_walls(void **state) {
    (void)state;
    tumble_mesh *block = box_mesh(vec3_of(4, 4, 4), 12);
    tumble_shape_def box = box_shape(20, 20, 14);
    tumble_shape_def walls[] = {tumble_default_shape(TUMBLE_SHAPE_PLANE), tumble_default_shape(TUMBLE_SHAPE_CYLINDER),
                                tumble_default_shape(TUMBLE_SHAPE_MESH)};
    vec3_store(walls[0].normal, vec3_of(0, 3, 4));
    walls[0].position[2] = -4;
    walls[1].radius = 8;
    walls[1].length = 99;
    walls[1].inside = true;
    walls[2].mesh = block;
    walls[2].position[0] = 3;
    const double boulder[] = {-4, 0, 2, 2};
    for (int packing = 0; packing < 3; packing++) {
        tumble_fill_def def = unit_fill((tumble_packing)packing, &box);
        def.walls = walls;
        def.wall_count = COUNT_OF(walls);
        def.obstacle_positions = boulder;
        def.obstacle_radii = boulder + 3;
        def.obstacle_count = 1;
        tumble_filling made = filled(&def);
        assert_true(made.count > 1000);
        for (size_t i = 0; i < made.count; i++) {
            vec3 at = position_of(&made, i);
            vec3 beyond = {fmax(fabs(at.x - 3) - 2, 0), fmax(fabs(at.y) - 2, 0), fmax(fabs(at.z) - 2, 0)};
            assert_true(0.6 * at.y + 0.8 * (at.z + 4) > 0.4999 && hypot(at.x, at.y) < 7.5001);
            assert_true(vec3_length(beyond) > 0.4999 && vec3_length(vec3_sub(at, vec3_load(boulder))) > 2.4999);
        }
        tumble_filling_free(&made);
    }
    tumble_mesh_destroy(block);
}

static void assert_fill_refused(tumble_fill_def def, const char *words) {
    tumble_filling made = tumble_default_filling();
    assert_refused(tumble_fill(&def, &made), TUMBLE_BAD_INPUT, words);
    assert_true(made.count == 0 && !made.positions);
}

static void what_cannot_fit_says_how_many_would(void **state) {
    (void)state;
    tumble_shape_def box = box_shape(10, 10, 10), slab = box_shape(10, 10, 1.2), sheet = box_shape(10, 10, 0.9);
    tumble_fill_def def = unit_fill(TUMBLE_PACKING_LATTICE, &box);
    def.count = 1001;
    assert_fill_refused(def, "1001 grains, and there is room for about 1000");
    def.packing = TUMBLE_PACKING_DENSE;
    def.count = UINT64_MAX;
    assert_fill_refused(def, "room for about 1089"); // 0.57 of the box
    def.shape = &slab;
    def.count = 135;
    assert_fill_refused(def, "cannot fit: it has 135 grains");
    def.as_many_as_fit = true;
    tumble_filling made = filled(&def);
    assert_in_range(made.count, 85, 134);
    assert_within_box(&made, &slab);
    tumble_filling_free(&made);
    assert_fill_refused(unit_fill(TUMBLE_PACKING_RANDOM, &sheet), "largest grain is 1 wide");
}

static void a_buried_shape_holds_nothing(void **state) {
    (void)state;
    tumble_shape_def box = box_shape(10, 10, 10), ground = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    for (int choice = 0; choice < 6; choice++) {
        ground.position[2] = choice % 2 ? 4.4 : 6;
        tumble_fill_def def = unit_fill((tumble_packing)(choice % 3), &box);
        def.walls = &ground;
        def.wall_count = 1;
        assert_fill_refused(def, "no room for even one");
        def.count = 5;
        assert_fill_refused(def, "cannot fit");
        def.as_many_as_fit = true;
        tumble_filling made = filled(&def);
        assert_int_equal(made.count, 0);
        tumble_filling_free(&made);
    }
}

static void bad_definitions_are_refused_by_name(void **state) {
    (void)state;
    tumble_shape_def box = box_shape(10, 10, 10), plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    tumble_shape_def cup = tumble_default_shape(TUMBLE_SHAPE_MESH);
    tumble_mesh *open = box_mesh(vec3_of(9, 9, 9), 10);
    cup.mesh = open;
    assert_fill_refused(unit_fill(TUMBLE_PACKING_DENSE, &cup), "the mesh is open");
    tumble_mesh_destroy(open);
    assert_fill_refused(unit_fill(TUMBLE_PACKING_DENSE, &plane), "a plane cannot be filled");
    assert_fill_refused(unit_fill(TUMBLE_PACKING_DENSE, NULL), "needs a shape");
    assert_fill_refused(unit_fill((tumble_packing)3, &box), "not a packing");

    tumble_domain_def narrow = slab_domain(1.9);
    tumble_fill_def defs[8];
    for (size_t i = 0; i < COUNT_OF(defs); i++)
        defs[i] = unit_fill(TUMBLE_PACKING_DENSE, &box);
    defs[0].min_radius = 0;
    defs[1].min_radius = 0.6;
    defs[2].min_radius = defs[2].max_radius = 1e-5;
    defs[3].domain = &narrow;
    defs[4].volume = NAN;
    defs[5].obstacle_count = 1;
    defs[6].sieve = defs[7].sieve = (const double[]){1, 0.1, 2, 1};
    defs[6].sieve_count = defs[7].sieve_count = 2;
    defs[7].min_radius = defs[7].max_radius = 0;
    static const char *const words[] = {"radii must be positive", "above its max",      "same units", "two diameters",
                                        "volume must be finite",  "obstacle_positions", "not both",   "from 0 to 1"};
    for (size_t i = 0; i < COUNT_OF(defs); i++)
        assert_fill_refused(defs[i], words[i]);
    defs[7].sieve = (const double[]){2, 1, 1, 0};
    assert_fill_refused(defs[7], "list the finest first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(radii_follow_their_distributions),
        cmocka_unit_test(pouring_keeps_clear_of_earlier_grains_and_stops_when_full),
        cmocka_unit_test(grains_keep_to_the_free_side_of_walls),
        cmocka_unit_test(what_cannot_fit_says_how_many_would),
        cmocka_unit_test(a_buried_shape_holds_nothing),
        cmocka_unit_test(bad_definitions_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
