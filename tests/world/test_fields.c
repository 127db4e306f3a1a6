// Fixed potentials against their closed forms.
#include "support/worlds.h"

static long double known_potential(const tumble_field_def *field, const long double place[3]) {
    long double x = place[0] - field->position[0], y = place[1] - field->position[1], z = place[2] - field->position[2];
    long double r = sqrtl(x * x + y * y + z * z), a = field->scale_radius, strength = field->G * field->mass;
    switch (field->model) {
    case TUMBLE_FIELD_POINT_MASS:
        return -strength / r;
    case TUMBLE_FIELD_PLUMMER:
        return -strength / hypotl(r, a);
    case TUMBLE_FIELD_HERNQUIST:
        return -strength / (r + a);
    case TUMBLE_FIELD_NFW:
        return -strength * log1pl(r / a) / r;
    default:
        return -strength / hypotl(hypotl(x, y), a + hypotl(z, field->scale_height));
    }
}

// By central differences of the potential.
static vec3 known_acceleration(const tumble_field_def *field, vec3 position) {
    double pull[3], nudge = 1e-5 * vec3_length(vec3_sub(position, vec3_load(field->position)));
    for (int axis = 0; axis < 3; axis++) {
        long double place[3] = {position.x, position.y, position.z};
        place[axis] -= nudge;
        long double behind = known_potential(field, place);
        place[axis] += 2 * nudge;
        pull[axis] = (double)((behind - known_potential(field, place)) / (2 * nudge));
    }
    return vec3_load(pull);
}

static double potential_at(const tumble_field_def *field, vec3 position) {
    return (double)known_potential(field, (const long double[]){position.x, position.y, position.z});
}

static void each_model_has_its_potential_and_pull(void **state) {
    (void)state;
    const tumble_field_def models[] = {
        field_of(TUMBLE_FIELD_POINT_MASS, 3, 0, 0),       field_of(TUMBLE_FIELD_PLUMMER, 3, 0.5, 0),
        field_of(TUMBLE_FIELD_HERNQUIST, 3, 0.5, 0),      field_of(TUMBLE_FIELD_NFW, 3, 20, 0),
        field_of(TUMBLE_FIELD_MIYAMOTO_NAGAI, 3, 2, 0.3), field_of(TUMBLE_FIELD_MIYAMOTO_NAGAI, 3, 2, 0)};
    const vec3 centre = {1, -2, 0.5};
    bodies probes = make_bodies(20);
    random_stream random = random_start(1, 0);
    for (size_t i = 0; i < probes.count; i++)
        probes.positions[i] = vec3_add_scaled(centre, random_direction(&random), 0.009 * pow(2, (double)i));
    FOR_EACH_PRECISION(precision) {
        tumble_world_def def = gravity_def(precision, 0.3); // which fields ignore, as they do the world's G
        tumble_world *world = world_of(&def, &probes);
        assert_ok(tumble_add_field(world, &models[0], NULL));
        for (size_t model = 0; model < COUNT_OF(models); model++) {
            tumble_field_def field = models[model];
            field.G = 0.7;
            vec3_store(field.position, centre);
            assert_ok(tumble_set_field(world, 0, &field));
            for (size_t i = 0; i < probes.count; i++) {
                vec3 expected = known_acceleration(&field, probes.positions[i]);
                assert_relative(potential_of(world, i), potential_at(&field, probes.positions[i]), 1e-14);
                assert_vec3_near(acceleration_of(world, i), expected, 1e-8 * vec3_length(expected));
            }
        }
        tumble_world_destroy(world);
    }
    free_bodies(&probes);
}

static void the_centre_of_a_spread_mass_pulls_nowhere(void **state) {
    (void)state;
    const tumble_field_def models[] = {field_of(TUMBLE_FIELD_PLUMMER, 3, 2, 0),
                                       field_of(TUMBLE_FIELD_HERNQUIST, 3, 2, 0), field_of(TUMBLE_FIELD_NFW, 3, 2, 0),
                                       field_of(TUMBLE_FIELD_MIYAMOTO_NAGAI, 3, 1.5, 0.5),
                                       field_of(TUMBLE_FIELD_MIYAMOTO_NAGAI, 3, 2, 0)};
    tumble_world *world = empty_world(test_world_def());
    add_body(world, NULL, vec3_of(0, 0, 0), vec3_of(0, 0, 0), 1);
    for (uint32_t i = 0; i < COUNT_OF(models); i++) {
        uint32_t number;
        assert_ok(tumble_add_field(world, &models[i], &number));
        assert_int_equal(number, i);
        assert_below(vec3_length(acceleration_of(world, 0)), 0);
        assert_relative(potential_of(world, 0), -1.5 * (i + 1), 1e-15);
    }
    tumble_world_destroy(world);
}

static void fields_add_to_uniform_and_mutual_gravity(void **state) {
    (void)state;
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_DOUBLE, 0);
    def.gravity.uniform[2] = -10;
    tumble_world *world = empty_world(def);
    add_body(world, NULL, vec3_of(0, 0, 2), vec3_of(0, 0, 0), 3);
    add_body(world, NULL, vec3_of(0, 0, 4), vec3_of(0, 0, 0), 5);
    tumble_field_def point = field_of(TUMBLE_FIELD_POINT_MASS, 8, 0, 0);
    assert_ok(tumble_add_field(world, &point, NULL));
    assert_vec3_near(acceleration_of(world, 0), vec3_of(0, 0, -10 - 2 + 1.25), 1e-13);
    assert_near(potential_of(world, 0), 20 - 4 - 2.5, 1e-13);
    assert_near(diagnostics_of(world).potential, 3 * (20 - 4) + 5 * (40 - 2) - 7.5, 1e-12); // the pair counts once
    tumble_world_destroy(world);
}

static void a_circular_orbit_in_a_halo_keeps_its_period(void **state) {
    (void)state;
    const double radius = 3, speed = sqrt(5 * radius) / (radius + 2), period = 2 * PI * radius / speed;
    tumble_world_def def = test_world_def();
    def.time_step = period / 2000;
    tumble_world *world = empty_world(def);
    tumble_field_def halo = field_of(TUMBLE_FIELD_HERNQUIST, 5, 2, 0);
    assert_ok(tumble_add_field(world, &halo, NULL));
    add_body(world, NULL, vec3_of(radius, 0, 0), vec3_of(0, speed, 0), 0);
    assert_ok(tumble_step(world, 500));
    assert_vec3_near(position_of(world, 0), vec3_of(0, radius, 0), 1e-5 * radius);
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_model_has_its_potential_and_pull),
        cmocka_unit_test(the_centre_of_a_spread_mass_pulls_nowhere),
        cmocka_unit_test(fields_add_to_uniform_and_mutual_gravity),
        cmocka_unit_test(a_circular_orbit_in_a_halo_keeps_its_period),
    };
    return run_on_backend(argc, argv, tests);
}
