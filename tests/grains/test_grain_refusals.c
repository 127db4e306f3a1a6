// Bad input, runs that blow up and damaged checkpoints.
#include "busy_grains.h"
#include "support/files.h"

#define assert_bad(call, words) assert_refused(call, TUMBLE_BAD_INPUT, words)

static tumble_world *plain_world(void) {
    return grain_world(TUMBLE_PRECISION_MIXED, 1, 1e-3, soft_material());
}

static tumble_grains_def two_grains(void) {
    static const double positions[] = {0, 0, 0, 3, 0, 0}, radii[] = {1, 1};
    tumble_grains_def def = tumble_default_grains();
    def.count = 2, def.positions = positions, def.radii = radii;
    return def;
}

#define assert_grains_refused(world, field, value, words)            \
    do {                                                             \
        tumble_grains_def changed = two_grains();                    \
        changed.field = value;                                       \
        assert_bad(tumble_add_grains(world, &changed, NULL), words); \
    } while (0)

static void bad_grains_are_named_and_add_nothing(void **state) {
    (void)state;
    const double zero[] = {1, 0}, negative[] = {-1, 1}, tiny[] = {1, 1e-20}, unlike[] = {1, 1e-6};
    const double not_finite[] = {0, 0, 0, 0, NAN, 0};
    tumble_world *world = plain_world();
    assert_grains_refused(world, radii, zero, "the radius of grain 1 must be above zero");
    assert_grains_refused(world, radii, negative, "the radius of grain 0");
    assert_grains_refused(world, radii, NULL, "radii are NULL");
    assert_grains_refused(world, radii, tiny, "use double precision");
    assert_grains_refused(world, radii, unlike, "times apart");
    assert_grains_refused(world, masses, zero, "the mass of grain 1");
    assert_grains_refused(world, positions, not_finite, "position of grain 1");
    assert_grains_refused(world, velocities, not_finite, "velocity of grain 1");
    assert_grains_refused(world, spins, not_finite, "spin of grain 1");
    assert_grains_refused(world, material, "cheese", "no material \"cheese\"");
    assert_grains_refused(world, clump, 0, "no clump template 0");
    assert_grains_refused(world, world_index, 1, "world");
    int32_t clump;
    assert_bad(tumble_add_clump(world, (const double[]){0, 0, 0, 0}, 1, &clump), "radius");
    assert_true(tumble_count(world) == 0 && isinf(stable_step_of(world)));
    assert_ok(tumble_step(world, 1));
    world = reloaded(world);
    assert_int_equal(add_grain(world, (grain){.radius = 1}), 0);
    add_body(world, NULL, vec3_of(5, 0, 0), vec3_of(0, 0, 0), 1);
    assert_bad(tumble_remove_grains(world, tumble_all(world)), "1 is a particle");
    assert_int_equal(tumble_count(world), 2);
    tumble_world_destroy(world);
}

static void coincident_grains_are_named_and_can_be_parted(void **state) {
    (void)state;
    for (int by_removal = 0; by_removal < 2; by_removal++) {
        tumble_world *world = plain_world();
        add_grain(world, (grain){{1, 2, 3}, .radius = 1});
        add_grain(world, (grain){{9, 0, 0}, {1, 0, 0}, .radius = 1});
        assert_ok(tumble_step(world, 10));
        add_grain(world, (grain){{1, 2, 3}, .radius = 0.2, .group = "late"});
        for (int attempt = 0; attempt < 2; attempt++)
            assert_bad(tumble_step(world, 1),
                       "grain 0 (group \"grains\") and grain 2 (group \"late\") are at the same point");
        if (by_removal)
            assert_ok(tumble_remove_grains(world, tumble_range(2, 1)));
        else
            assert_ok(tumble_set_positions(world, tumble_range(2, 1), (const double[]){-5, 0, 0}));
        assert_ok(tumble_step(world, 10));
        assert_vec3_near(position_of(world, 1), vec3_of(9.02, 0, 0), 1e-12);
        assert_vec3_near(velocity_of(world, 0), vec3_of(0, 0, 0), 0);
        tumble_world_destroy(world);
    }
}

static void a_narrow_domain_is_refused_whichever_comes_first(void **state) {
    (void)state;
    tumble_world *world = plain_world();
    tumble_domain_def narrow = periodic_domain(vec3_of(0, 0, 0), vec3_of(9, 3.9, 0), "xy"),
                      open = tumble_default_domain();
    tumble_grains_def grains = two_grains();
    assert_ok(tumble_set_domain(world, &narrow));
    assert_bad(tumble_add_grains(world, &grains, NULL), "3.9 wide in y, which is under two diameters");
    assert_ok(tumble_set_domain(world, &open));
    assert_ok(tumble_add_grains(world, &grains, NULL));
    assert_bad(tumble_set_domain(world, &narrow), "3.9 wide in y, which is under two diameters");
    open.strain_rate = 1;
    assert_bad(tumble_set_domain(world, &open), "periodic in x and y");
    open.periodic[2] = true;
    assert_bad(tumble_set_domain(world, &open), "periodic in z");
    assert_ok(tumble_step(world, 1));
    tumble_world_destroy(world);
}

static void a_missing_constant_is_named_and_can_be_given(void **state) {
    (void)state;
    const char *const messages[] = {"\"steel\" has no young", "\"steel\" has no poisson",
                                    "\"steel\" has no restitution"};
    tumble_world *world = plain_world();
    tumble_material_def steel = tumble_default_material();
    steel.name = "steel";
    assert_ok(tumble_set_material(world, &steel));
    assert_grains_refused(world, material, "steel", "\"steel\" has no density");
    add_grain(world, (grain){{0, 0, 0.99}, .radius = 1});
    assert_ok(tumble_step(world, 1));
    add_floor(world, 0, "steel");
    double *const constants[] = {&steel.young, &steel.poisson, &steel.restitution};
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        assert_bad(tumble_step(world, 1), messages[i]);
        *constants[i] = i ? 0.3 : 1e7;
        assert_ok(tumble_set_material(world, &steel));
    }
    assert_ok(tumble_step(world, 1));
    assert_int_equal(contact_count_of(world), 1);
    steel.restitution = 1.5;
    assert_bad(tumble_set_material(world, &steel), "restitution must be at most 1");
    tumble_contact_def contact = tumble_default_contact();
    contact.model = TUMBLE_CONTACT_HOOKE;
    assert_bad(tumble_set_contact(world, &contact), "needs a stiffness");
    contact.stiffness = contact.attraction = 1;
    assert_bad(tumble_set_contact(world, &contact), "takes no attraction");
    tumble_world_destroy(world);
}

static void fills_and_walls_that_cannot_be_are_refused(void **state) {
    (void)state;
    tumble_mesh *lidless = box_mesh(vec3_of(9, 9, 9), 10);
    tumble_shape_def shape = box_shape(vec3_of(9, 9, 9), vec3_of(0, 0, 0));
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_RANDOM);
    tumble_filling filling = tumble_default_filling();
    fill.shape = &shape, fill.min_radius = fill.max_radius = 1, fill.count = 1000;
    assert_bad(tumble_fill(&fill, &filling), "fit");
    shape = tumble_default_shape(TUMBLE_SHAPE_MESH), shape.mesh = lidless, fill.count = 1;
    assert_bad(tumble_fill(&fill, &filling), "open");

    tumble_world *world = plain_world();
    tumble_body_def wall = wall_of(&shape, TUMBLE_MOTION_FIXED, 0);
    wall.name = "bin", wall.spin[0] = 1;
    assert_bad(tumble_add_body(world, &wall, NULL), "body \"bin\": it is fixed");
    wall.spin[0] = 0, wall.material = "cheese";
    assert_bad(tumble_add_body(world, &wall, NULL), "no material \"cheese\"");
    wall.material = NULL;
    assert_int_equal(add_wall(world, wall), 0);
    assert_bad(tumble_set_body_velocity(world, 0, (const double[]){1, 0, 0}, NULL), "only a driven body");
    assert_bad(tumble_set_body_pose(world, 0, NULL, (const double[4]){0}), "orientation");
    assert_bad(tumble_set_body_pose(world, 1, NULL, NULL), "id 1");
    tumble_world_destroy(world);
    tumble_mesh_destroy(lidless);
}

// Shut in, with a step far too long, each bounce is harder than the last.
static void a_run_that_blows_up_names_the_step_and_a_grain(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        for (int kind = 0; kind < 3; kind++) {
            tumble_world *world = grain_world(precision, 1, 10, soft_material());
            tumble_shape_def box = box_shape(vec3_of(4, 4, 4), vec3_of(0, 0, 0));
            box.inside = true;
            tumble_domain_def domain = periodic_domain(vec3_of(-3, -3, 0), vec3_of(3, 3, 0), kind == 1 ? "xy" : "");
            domain.strain_rate = kind == 1;
            assert_ok(tumble_set_domain(world, &domain));
            tumble_grains_def def = two_grains();
            if (kind == 2)
                assert_ok(tumble_add_clump(world, (const double *)BUSY_CLUMP, COUNT_OF(BUSY_CLUMP), &def.clump));
            def.velocities = (const double[]){1, 2, 3, -3, 1, 2};
            assert_ok(tumble_add_grains(world, &def, NULL));
            add_wall(world, wall_of(&box, TUMBLE_MOTION_FIXED, 0));
            assert_refused(tumble_step(world, 5000), TUMBLE_NON_FINITE, "of grain ");
            assert_true(strncmp(tumble_last_error(), "step ", 5) == 0);
            assert_int_equal(strtoull(tumble_last_error() + 5, NULL, 10), tumble_steps_taken(world) + 1);
            assert_refused(tumble_step(world, 1), TUMBLE_NON_FINITE, "grain ");
            assert_refused(tumble_world_save(world, scratch_file("blown.h5")), TUMBLE_NON_FINITE, "grain ");
            tumble_world_destroy(world);
        }
    }
}

// In a periodic box a blown-up run may stay finite, and wrap its grains to the same few points.
static void grains_thrown_to_one_point_name_the_step(void **state) {
    (void)state;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1, soft_material());
    add_grain(world, (grain){{-8, 0, 0}, {4, 0, 0}, .radius = 1});
    add_grain(world, (grain){{8, 0, 0}, {-4, 0, 0}, .radius = 1});
    assert_refused(tumble_step(world, 5), TUMBLE_NON_FINITE, "step 3: the time step may be too long: grain 0");
    tumble_world_destroy(world);
}

// Nothing shows this in the positions until the grain touches something.
static void a_spin_too_fast_for_the_precision_is_named(void **state) {
    (void)state;
    tumble_world *world = plain_world();
    add_grain(world, (grain){.spin = {1e30, 0, 0}, .radius = 1});
    assert_bad(tumble_set_spins(world, tumble_all(world), (const double[]){0, 1e40, 0}), "use double precision");
    const double too_fast[] = {0, 0, 0, 0, 1e40, 0};
    assert_grains_refused(world, spins, too_fast, "use double precision");
    assert_ok(tumble_step(world, 1));
    tumble_world_destroy(world);
}

// Damage may fall on bytes that nothing uses. Then the world must be the one that was saved.
static void a_damaged_checkpoint_is_refused(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    tumble_world *world = busy_grains(def, BUSY_SHEARED);
    assert_ok(tumble_step(world, 50));
    assert_ok(tumble_world_save(world, scratch_file("whole.h5")));
    tumble_world_destroy(world);
    contents whole = read_file(scratch_file("whole.h5")), damaged = read_file(scratch_file("whole.h5"));
    tumble_device_def cpu = tumble_default_device();
    cpu.backend = TUMBLE_BACKEND_CPU;
    size_t refused = 0, tries = def.device.backend == TUMBLE_BACKEND_CPU ? 64 : 0;
    for (size_t i = 0; i < tries; i++) {
        size_t place = i * (whole.size / tries);
        memcpy(damaged.bytes, whole.bytes, whole.size);
        memset(damaged.bytes + place, i % 2 ? 0 : ~whole.bytes[place], i % 2 ? MIN(4096, whole.size - place) : 1);
        tumble_status status = tumble_world_load(write_file(damaged.bytes, damaged.size), &cpu, &world);
        if (status) {
            assert_bad(status, "damaged.h5");
            refused++;
            continue;
        }
        assert_ok(tumble_world_save(world, scratch_file("again.h5")));
        assert_file_holds(scratch_file("again.h5"), whole);
        tumble_world_destroy(world);
    }
    assert_true(refused >= tries / 2);
    assert_bad(tumble_world_load(write_file(whole.bytes, whole.size - 1), &def.device, &world), "cut short");
    free(whole.bytes), free(damaged.bytes);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_grains_are_named_and_add_nothing),
        cmocka_unit_test(coincident_grains_are_named_and_can_be_parted),
        cmocka_unit_test(a_narrow_domain_is_refused_whichever_comes_first),
        cmocka_unit_test(a_missing_constant_is_named_and_can_be_given),
        cmocka_unit_test(fills_and_walls_that_cannot_be_are_refused),
        cmocka_unit_test(a_run_that_blows_up_names_the_step_and_a_grain),
        cmocka_unit_test(grains_thrown_to_one_point_name_the_step),
        cmocka_unit_test(a_spin_too_fast_for_the_precision_is_named),
        cmocka_unit_test(a_damaged_checkpoint_is_refused),
    };
    return run_on_backend(argc, argv, tests);
}
