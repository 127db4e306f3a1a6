// A change between steps acts from the next step, as if the world had been made that way.
#include "support/worlds.h"

static void the_clock_follows_changes_of_step(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    def.time = 2;
    def.time_step = 0.1;
    def.gravity.uniform[2] = -3;
    tumble_world *world = empty_world(def);
    add_body(world, NULL, vec3_of(0, 0, 0), vec3_of(1, 0, 0), 1);
    assert_ok(tumble_step(world, 30));
    assert_near(tumble_time(world), 5, 0); // thirty additions of 0.1 would miss
    assert_ok(tumble_set_time_step(world, 0.25));
    assert_ok(tumble_step(world, 0));
    assert_near(tumble_time(world), 5, 0);
    assert_ok(tumble_step(world, 20));
    assert_true(tumble_time(world) == 10 && tumble_time_step(world) == 0.25 && tumble_steps_taken(world) == 50);
    assert_true(tumble_step_seconds(world, TUMBLE_PART_GRAINS) == 0 && isnan(tumble_step_seconds(world, 0)));
    assert_true(isnan(tumble_step_seconds(world, TUMBLE_ALL_PARTS + 1)) && isnan(tumble_step_seconds(NULL, 1)));
    // Leapfrog is exact for a constant force.
    assert_vec3_near(position_of(world, 0), vec3_of(8, 0, -3 * 64 / 2.0), 1e-12);
    assert_vec3_near(velocity_of(world, 0), vec3_of(1, 0, -24), 1e-12);
    tumble_world_destroy(world);
}

static void forces_follow_softening_and_G_at_once(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        double tolerance = precision == TUMBLE_PRECISION_MIXED ? 1e-6 : 1e-14;
        tumble_world *world = empty_world(gravity_def(precision, 0));
        add_body(world, NULL, vec3_of(0, 0, 0), vec3_of(0, 0, 0), 1);
        add_body(world, NULL, vec3_of(4, 0, 0), vec3_of(0, 0, 0), 2);
        assert_relative(potential_of(world, 0), -0.5, tolerance);
        assert_ok(tumble_set_softening(world, 0, 3));
        assert_relative(acceleration_of(world, 0).x, 8.0 / 125, tolerance);
        assert_relative(potential_of(world, 0), -0.4, tolerance);
        assert_ok(tumble_set_gravitational_constant(world, 0, 10));
        assert_relative(acceleration_of(world, 0).x, 80.0 / 125, tolerance);
        assert_relative(diagnostics_of(world).potential, -4, tolerance);
        assert_ok(tumble_set_softenings(world, tumble_range(1, 1), &(double){7.5}));
        assert_relative(potential_of(world, 0), -20 / 8.5, tolerance);
        assert_ok(tumble_set_softenings(world, tumble_range(1, 1), &(double){TUMBLE_WORLD_SOFTENING}));
        assert_relative(potential_of(world, 0), -4, tolerance);
        assert_ok(tumble_set_gravitational_constant(world, 0, 0));
        assert_below(vec3_length(acceleration_of(world, 0)), 0);
        tumble_world_destroy(world);
    }
}

// Everything that can change, in a form that can be handed to a new world.
typedef struct model {
    tumble_world_def def;
    bodies bodies;
    tumble_field_def field; // absent while it has no mass
    double damping;
} model;

// One leapfrog step, from the textbook.
static void step_model(model *model) {
    bodies *all = &model->bodies;
    double step = model->def.time_step;
    for (int half = 0; half < 2; half++) {
        for (size_t i = 0; i < all->count; i++) {
            vec3 x = all->positions[i], pull = exact_force_on(all, i, &model->def.gravity).acceleration;
            double softened = hypot(vec3_length(x), model->field.scale_radius);
            pull = vec3_add_scaled(pull, x, -model->field.mass / pow(softened, 3));
            pull = vec3_add(pull, vec3_load(model->def.gravity.uniform));
            all->velocities[i] = vec3_add_scaled(all->velocities[i], pull, step / 2);
        }
        for (size_t i = 0; i < all->count && half == 0; i++)
            all->positions[i] = vec3_add_scaled(all->positions[i], all->velocities[i], step);
    }
    for (size_t i = 0; i < all->count; i++)
        all->velocities[i] = vec3_scale(all->velocities[i], exp(-model->damping * step));
}

enum { ADDED_BODIES = 5 };

// Makes change number `turn` to both, and says whether there was one.
static bool change(int turn, model *model, tumble_world *world) {
    tumble_gravity_def *gravity = &model->def.gravity;
    bodies *all = &model->bodies;
    switch (turn) {
    case 0:
        assert_ok(tumble_set_time_step(world, model->def.time_step = 0.003));
        return true;
    case 1:
        assert_ok(tumble_set_softening(world, 0, gravity->softening = 0.2));
        return true;
    case 2:
        assert_ok(tumble_set_gravitational_constant(world, 0, gravity->G = 2.5));
        return true;
    case 3:
        set_damping(world, 0, model->damping = 2, false, NULL);
        return true;
    case 4:
        assert_ok(tumble_set_time_step(world, model->def.time_step = 0.007)); // damping goes by time, not by step
        return true;
    case 5:
        gravity->uniform[1] = -0.5;
        assert_ok(tumble_set_uniform_gravity(world, 0, gravity->uniform));
        return true;
    case 6:
        model->field.mass = 1;
        assert_ok(tumble_add_field(world, &model->field, NULL));
        return true;
    case 7:
        model->field.mass = 3;
        assert_ok(tumble_set_field(world, 0, &model->field));
        return true;
    case 8:
        all->positions[1] = vec3_of(0.1, 0.2, 0.3);
        assert_ok(tumble_set_positions(world, tumble_range(1, 1), (double *)&all->positions[1]));
        return true;
    case 9:
        all->velocities[2] = vec3_of(-1, 0, 1);
        assert_ok(tumble_set_velocities(world, tumble_range(2, 1), (double *)&all->velocities[2]));
        return true;
    case 10:
        all->softenings[3] = 0.9;
        assert_ok(tumble_set_softenings(world, tumble_range(3, 1), &all->softenings[3]));
        return true;
    case 11:
        for (size_t i = all->count; i < all->count + ADDED_BODIES; i++)
            add_body(world, "late", all->positions[i], all->velocities[i], all->masses[i]);
        all->count += ADDED_BODIES;
        return true;
    case 12:
        set_damping(world, 0, model->damping = 0, false, NULL);
        return true;
    default:
        return false;
    }
}

static model make_model(tumble_precision precision, size_t count) {
    model made = {.def = gravity_def(precision, 0.1),
                  .bodies = random_cluster(count + ADDED_BODIES, 4),
                  .field = field_of(TUMBLE_FIELD_PLUMMER, 0, 1, 0)};
    made.def.time_step = 0.005;
    made.bodies.count = count;
    return made;
}

static void a_run_with_changes_follows_an_independent_leapfrog(void **state) {
    (void)state;
    enum { STEPS = 17 }; // enough for a long replay and a short one
    FOR_EACH_PRECISION(precision) {
        model model = make_model(precision, 30);
        tumble_world *world = world_of(&model.def, &model.bodies);
        double tolerance = precision == TUMBLE_PRECISION_MIXED ? 1e-5 : 1e-12;
        int turn = 0;
        do {
            assert_ok(tumble_step(world, STEPS));
            for (int i = 0; i < STEPS; i++)
                step_model(&model);
            for (size_t i = 0; i < model.bodies.count; i++) {
                assert_vec3_near(position_of(world, i), model.bodies.positions[i], tolerance);
                assert_vec3_near(velocity_of(world, i), model.bodies.velocities[i], tolerance);
            }
        } while (change(turn++, &model, world));
        free_bodies(&model.bodies);
        tumble_world_destroy(world);
    }
}

static void a_changed_large_world_goes_on_as_a_new_one_would(void **state) {
    (void)state;
    model model = make_model(TUMBLE_PRECISION_MIXED, crowd_size());
    bodies *all = &model.bodies;
    tumble_world *world = world_of(&model.def, all);
    assert_ok(tumble_step(world, 1));
    for (int turn = 0; change(turn, &model, world); turn++) {
        assert_ok(tumble_get_positions(world, tumble_all(world), (double *)all->positions));
        assert_ok(tumble_get_velocities(world, tumble_all(world), (double *)all->velocities));
        tumble_world *fresh = world_of(&model.def, all);
        assert_ok(tumble_add_field(fresh, &model.field, NULL));
        set_damping(fresh, 0, model.damping, false, NULL);
        assert_ok(tumble_step(world, 1));
        assert_ok(tumble_step(fresh, 1));
        vec3 *found = velocities_of(world), *expected = velocities_of(fresh);
        assert_memory_equal(found, expected, all->count * sizeof(vec3));
        free(found);
        free(expected);
        tumble_world_destroy(fresh);
    }
    free_bodies(all);
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_follows_changes_of_step),
        cmocka_unit_test(forces_follow_softening_and_G_at_once),
        cmocka_unit_test(a_run_with_changes_follows_an_independent_leapfrog),
        cmocka_unit_test(a_changed_large_world_goes_on_as_a_new_one_would),
    };
    return run_on_backend(argc, argv, tests);
}
