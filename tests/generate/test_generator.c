// What holds for every model: repeatability, centring, units and refusals.
#include "generate/sample.h"

#include <omp.h>

enum { MODELS = TUMBLE_MODEL_SHELL + 1 };

static void chunks_and_threads_change_no_bit(void **state) {
    (void)state;
    enum { COUNT = 10001, CHUNK = 777 };
    for (int model = 0; model < MODELS; model++) {
        tumble_generator_def def = unit_model((tumble_model)model, COUNT);
        omp_set_num_threads(3);
        sample whole = sample_of(&def);
        omp_set_num_threads(1);
        tumble_generator *generator;
        assert_ok(tumble_generator_create(&def, &generator));
        for (size_t first = 0; first < COUNT; first += CHUNK) {
            size_t count = MIN((size_t)CHUNK, COUNT - first);
            double positions[3 * CHUNK], velocities[3 * CHUNK];
            assert_ok(tumble_generate(generator, first, count, positions, NULL, NULL));
            assert_ok(tumble_generate(generator, first, count, NULL, velocities, NULL));
            assert_memory_equal(positions, whole.positions + first, count * sizeof(vec3));
            assert_memory_equal(velocities, whole.velocities + first, count * sizeof(vec3));
        }
        tumble_generator_destroy(generator);
        sample_free(&whole);
    }
}

static void another_seed_or_first_id_gives_other_particles(void **state) {
    (void)state;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_COLD_SPHERE, 100), reseeded = def, later = def;
    reseeded.seed = 1;
    later.first_id = 100;
    sample models[] = {sample_of(&def), sample_of(&reseeded), sample_of(&later)};
    for (size_t i = 0; i < 100; i++)
        for (size_t other = 1; other < COUNT_OF(models); other++)
            assert_true(fabs(vec3_length(models[0].positions[i]) - vec3_length(models[other].positions[i])) > 1e-9);
    for (size_t i = 0; i < COUNT_OF(models); i++)
        sample_free(&models[i]);
}

static void any_count_is_centred_with_no_momentum(void **state) {
    (void)state;
    static const uint64_t counts[] = {1, 2, 3, 1001};
    for (int model = 0; model < MODELS; model++)
        for (size_t choice = 0; choice < COUNT_OF(counts); choice++) {
            tumble_generator_def def = unit_model((tumble_model)model, counts[choice]);
            sample made = sample_of(&def);
            vec3 centre = {0, 0, 0}, momentum = {0, 0, 0};
            for (size_t i = 0; i < made.count; i++) {
                centre = vec3_add_scaled(centre, made.positions[i], made.masses[i]);
                momentum = vec3_add_scaled(momentum, made.velocities[i], made.masses[i]);
            }
            assert_below(vec3_length(centre), 1e-14);
            assert_below(vec3_length(momentum), 1e-14);
            sample_free(&made);
        }
}

static sample galaxy_part(tumble_model model, double G, double mass, double length) {
    tumble_field_def halo = unit_field(TUMBLE_FIELD_NFW, 5 * mass, 6 * length);
    tumble_generator_def def = unit_model(model, 200);
    def.G = halo.G = G;
    def.mass = mass;
    def.scale_radius = length;
    def.cutoff = 8 * length;
    def.softening = 0.05 * length;
    def.companion_fields = (const tumble_field_def *[]){&halo};
    def.companion_field_count = 1;
    return sample_of(&def);
}

static void si_units_give_the_same_galaxy(void **state) {
    (void)state;
    const double mass = 1e41, length = 1e20, speed = sqrt(TUMBLE_G_SI * mass / length);
    static const tumble_model models[] = {TUMBLE_MODEL_HERNQUIST, TUMBLE_MODEL_DISC};
    for (size_t choice = 0; choice < COUNT_OF(models); choice++) {
        sample plain = galaxy_part(models[choice], 1, 1, 1),
               si = galaxy_part(models[choice], TUMBLE_G_SI, mass, length);
        for (size_t i = 0; i < plain.count; i++) {
            assert_below(vec3_length(vec3_add_scaled(plain.positions[i], si.positions[i], -1 / length)), 1e-8);
            assert_below(vec3_length(vec3_add_scaled(plain.velocities[i], si.velocities[i], -1 / speed)), 1e-8);
        }
        sample_free(&plain);
        sample_free(&si);
    }
}

static tumble_status try_model(const tumble_generator_def *def) {
    tumble_generator *generator;
    tumble_status status = tumble_generator_create(def, &generator);
    assert_true((generator == NULL) == (status != TUMBLE_OK));
    tumble_generator_destroy(generator);
    return status;
}

#define assert_value_refused(model, field, value, words)          \
    do {                                                          \
        tumble_generator_def def = unit_model(model, 10);         \
        def.field = (value);                                      \
        assert_refused(try_model(&def), TUMBLE_BAD_INPUT, words); \
    } while (0)

static void bad_values_are_named(void **state) {
    (void)state;
    assert_refused(try_model(NULL), TUMBLE_BAD_INPUT, "NULL");
    assert_value_refused(TUMBLE_MODEL_PLUMMER, size, 0, "no size");
    assert_value_refused(TUMBLE_MODEL_PLUMMER, model, (tumble_model)MODELS, "no model number 5");
    assert_value_refused(TUMBLE_MODEL_PLUMMER, count, 0, "count");
    assert_value_refused(TUMBLE_MODEL_PLUMMER, mass, -1, "mass must be");
    assert_value_refused(TUMBLE_MODEL_PLUMMER, mass, 0, "no gravity");
    assert_value_refused(TUMBLE_MODEL_PLUMMER, G, NAN, "G must be");
    assert_value_refused(TUMBLE_MODEL_PLUMMER, scale_radius, 0, "scale_radius must be");
    assert_value_refused(TUMBLE_MODEL_PLUMMER, softening, INFINITY, "softening must be");
    assert_value_refused(TUMBLE_MODEL_PLUMMER, kernel, (tumble_softening_kernel)2, "kernel");
    assert_value_refused(TUMBLE_MODEL_PLUMMER, companion_model_count, 1, "NULL");
    assert_value_refused(TUMBLE_MODEL_HERNQUIST, cutoff, 1e-3, "at least 0.01");
    assert_value_refused(TUMBLE_MODEL_SHELL, cutoff, 0.5, "outer radius");
    assert_value_refused(TUMBLE_MODEL_DISC, scale_height, -0.1, "scale_height");
    assert_value_refused(TUMBLE_MODEL_DISC, toomre_q, -1, "toomre_q must be");
}

static void keys_of_other_models_are_refused(void **state) {
    (void)state;
    assert_value_refused(TUMBLE_MODEL_PLUMMER, scale_height, 0.1, "scale_height does not apply to the plummer");
    assert_value_refused(TUMBLE_MODEL_SHELL, toomre_q, 1, "toomre_q does not apply to the shell");
    assert_value_refused(TUMBLE_MODEL_COLD_SPHERE, cutoff, 2, "cutoff does not apply");
    assert_value_refused(TUMBLE_MODEL_COLD_SPHERE, companion_field_count, 1, "starts at rest");
}

static void impossible_equilibria_are_refused(void **state) {
    (void)state;
    assert_value_refused(TUMBLE_MODEL_DISC, toomre_q, 10, "pressure outweighs gravity");

    // Round a point mass, an isotropic density must rise at least as fast as r^(-1/2).
    tumble_field_def hole = unit_field(TUMBLE_FIELD_POINT_MASS, 10, 0);
    tumble_generator_def core = unit_model(TUMBLE_MODEL_PLUMMER, 10);
    core.cutoff = 0.1;
    core.companion_fields = (const tumble_field_def *[]){&hole};
    core.companion_field_count = 1;
    assert_refused(try_model(&core), TUMBLE_BAD_INPUT, "no isotropic equilibrium");
    hole.position[1] = 3;
    assert_refused(try_model(&core), TUMBLE_BAD_INPUT, "companion field 0: it is at (0, 3, 0)");
}

static void a_range_past_the_end_is_refused(void **state) {
    (void)state;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_SHELL, 10);
    tumble_generator *generator;
    assert_ok(tumble_generator_create(&def, &generator));
    assert_ok(tumble_generate(generator, 10, 0, NULL, NULL, NULL));
    assert_refused(tumble_generate(generator, 5, 6, NULL, NULL, NULL), TUMBLE_BAD_INPUT, "past the end");
    assert_refused(tumble_generate(generator, UINT64_MAX, 2, NULL, NULL, NULL), TUMBLE_BAD_INPUT, "past the end");
    tumble_generator_destroy(generator);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_and_threads_change_no_bit),
        cmocka_unit_test(another_seed_or_first_id_gives_other_particles),
        cmocka_unit_test(any_count_is_centred_with_no_momentum),
        cmocka_unit_test(si_units_give_the_same_galaxy),
        cmocka_unit_test(bad_values_are_named),
        cmocka_unit_test(keys_of_other_models_are_refused),
        cmocka_unit_test(impossible_equilibria_are_refused),
        cmocka_unit_test(a_range_past_the_end_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
