// The stable step holds for clumps, which turn more easily than spheres and have more contacts.
#include "support/grains.h"

typedef struct clump_kind {
    double spheres[5][4];
    size_t count;
} clump_kind;

// Lumpy, nearly round, and a rod.
static const clump_kind KINDS[] = {
    {{{0, 0, 0, 0.5}, {0.7, 0, 0, 0.4}, {0.1, 0.6, 0.1, 0.3}}, 3},
    {{{0, 0, 0, 0.5}, {0.1, 0, 0, 0.5}, {0, 0.1, 0, 0.5}, {0, 0, 0.1, 0.5}}, 4},
    {{{0, 0, 0, 0.25}, {0.4, 0, 0, 0.25}, {0.8, 0, 0, 0.25}, {1.2, 0, 0, 0.25}, {1.6, 0, 0, 0.25}}, 5}};

// The energy of motion that is left, as the height to which it would lift the pile.
static double unrest_of_a_pile(const clump_kind *kind, double share_of_stable_step) {
    const double gravity = 10, stiffness = 2e6, duration = 4;
    tumble_material_def material = soft_material();
    material.restitution = 0.3;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1, material);
    use_hooke(world, stiffness);
    set_gravity(world, 0, vec3_of(0, 0, -gravity));
    tumble_domain_def domain = periodic_domain(vec3_of(-2.1, -2.1, 0), vec3_of(2.1, 2.1, 0), "xy");
    assert_ok(tumble_set_domain(world, &domain));
    add_floor(world, 0, NULL);
    tumble_shape_def region = box_shape(vec3_of(4.2, 4.2, 2.5), vec3_of(0, 0, 1.25));
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    tumble_grains_def def = tumble_default_grains();
    fill.shape = &region, fill.domain = &domain, fill.min_radius = fill.max_radius = 0.4;
    fill.clump_spheres = (const double *)kind->spheres, fill.clump_sphere_count = kind->count;
    assert_ok(tumble_add_clump(world, fill.clump_spheres, kind->count, &def.clump));
    assert_true(add_fill(world, &fill, def, 0) > 50);
    double step = share_of_stable_step * stable_step_of(world);
    assert_ok(tumble_set_time_step(world, step));
    assert_ok(tumble_step(world, (uint64_t)(duration / step)));
    tumble_diagnostics end = diagnostics_of(world);
    tumble_world_destroy(world);
    return (end.kinetic + end.rotational) / (end.mass * gravity);
}

// A run that is given no step takes half of this at most.
static void a_pile_comes_to_rest_at_the_stable_step(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        assert_below(unrest_of_a_pile(&KINDS[i], 1), 1e-4);
    assert_true(unrest_of_a_pile(&KINDS[0], 4) > 1e-3);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pile_comes_to_rest_at_the_stable_step),
    };
    return run_on_backend(argc, argv, tests);
}
