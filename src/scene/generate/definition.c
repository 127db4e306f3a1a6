#include "scene/generate/definition.h"

#include "core/memory.h"
#include "core/sized.h"
#include "core/vector.h"

const char *tumble_model_name(tumble_model model) {
    static const char *const names[] = {"plummer", "hernquist", "cold_sphere", "disc", "shell"};
    return (size_t)model < COUNT_OF(names) ? names[model] : NULL;
}

static tumble_status check_positive(double value, const char *name) {
    REQUIRE(isfinite(value) && value > 0, "%s must be finite and above zero, not %g", name, value);
    return TUMBLE_OK;
}

static tumble_status check_not_negative(double value, const char *name) {
    REQUIRE(isfinite(value) && value >= 0, "%s must be finite and not negative, not %g", name, value);
    return TUMBLE_OK;
}

static tumble_status check_cutoff(const tumble_generator_def *def) {
    if (def->cutoff == 0)
        return TUMBLE_OK;
    TRY(check_positive(def->cutoff, "cutoff"));
    REQUIRE(def->model != TUMBLE_MODEL_COLD_SPHERE,
            "cutoff does not apply to the cold_sphere model, which ends at its scale_radius");
    REQUIRE(def->model != TUMBLE_MODEL_SHELL || def->cutoff >= def->scale_radius,
            "a shell's cutoff (%g) is its outer radius, and cannot be below its scale_radius (%g)", def->cutoff,
            def->scale_radius);
    REQUIRE(def->cutoff >= 0.01 * def->scale_radius, "cutoff (%g) must be at least 0.01 of the scale_radius (%g)",
            def->cutoff, def->scale_radius);
    return TUMBLE_OK;
}

static tumble_status check_disc_keys(const tumble_generator_def *def) {
    if (def->model != TUMBLE_MODEL_DISC) {
        REQUIRE(def->scale_height == 0, "scale_height does not apply to the %s model", tumble_model_name(def->model));
        REQUIRE(def->toomre_q == 0, "toomre_q does not apply to the %s model", tumble_model_name(def->model));
        return TUMBLE_OK;
    }
    double thickness = def->scale_height / def->scale_radius;
    REQUIRE(def->scale_height == 0 || (thickness >= 1e-6 && thickness <= 1),
            "scale_height (%g) must be between 1e-6 and 1 times the scale_radius (%g)", def->scale_height,
            def->scale_radius);
    return check_not_negative(def->toomre_q, "toomre_q");
}

tumble_status definition_read_model(tumble_generator_def *def, const tumble_generator_def *callers) {
    *def = tumble_default_generator(TUMBLE_MODEL_PLUMMER);
    TRY(sized_read(def, callers, "tumble_generator_def"));
    REQUIRE(tumble_model_name(def->model), "there is no model number %d", (int)def->model);
    TRY(check_not_negative(def->mass, "mass"));
    TRY(check_positive(def->scale_radius, "scale_radius"));
    TRY(check_not_negative(def->softening, "softening"));
    TRY(check_cutoff(def));
    return check_disc_keys(def);
}

tumble_status definition_read(tumble_generator_def *def, const tumble_generator_def *callers) {
    TRY(definition_read_model(def, callers));
    REQUIRE(def->count > 0, "count must be at least 1");
    if (model_is_at_rest(def->model)) {
        REQUIRE(!def->companion_model_count && !def->companion_particles_count && !def->companion_field_count,
                "the %s model starts at rest, so it cannot be in equilibrium with companions",
                tumble_model_name(def->model));
        return TUMBLE_OK;
    }
    REQUIRE((def->companion_models || !def->companion_model_count) &&
                (def->companion_particles || !def->companion_particles_count) &&
                (def->companion_fields || !def->companion_field_count),
            "a list of companions is NULL, but its count is not zero");
    REQUIRE(def->kernel == TUMBLE_KERNEL_PLUMMER || def->kernel == TUMBLE_KERNEL_SPLINE,
            "there is no softening kernel number %d", (int)def->kernel);
    return check_not_negative(def->G, "G");
}

tumble_status definition_read_particles(tumble_particles_def *def, const tumble_particles_def *callers) {
    *def = tumble_default_particles();
    TRY(sized_read(def, callers, "tumble_particles_def"));
    REQUIRE(def->positions || !def->count, "positions is NULL");
    return TUMBLE_OK;
}

tumble_status definition_check_particles(const tumble_particles_def *def, size_t first) {
    for (size_t i = 0; i < def->count; i++) {
        REQUIRE(vec3_is_finite(vec3_load(def->positions + 3 * i)), "particle %zu's position is not finite", first + i);
        REQUIRE(!def->masses || (isfinite(def->masses[i]) && def->masses[i] >= 0),
                "particle %zu's mass must be finite and not negative, not %g", first + i, def->masses[i]);
        REQUIRE(!def->softenings || isfinite(def->softenings[i]), "particle %zu's softening is not finite", first + i);
    }
    return TUMBLE_OK;
}

tumble_status definition_read_field(tumble_field_def *def, const tumble_field_def *callers) {
    *def = tumble_default_field();
    TRY(sized_read(def, callers, "tumble_field_def"));
    REQUIRE((unsigned)def->model <= TUMBLE_FIELD_MIYAMOTO_NAGAI, "there is no field model number %d", (int)def->model);
    REQUIRE(def->position[0] == 0 && def->position[1] == 0 && def->position[2] == 0,
            "it is at (%g, %g, %g) from the model's centre, and equilibrium needs a common centre", def->position[0],
            def->position[1], def->position[2]);
    TRY(check_not_negative(def->G, "G"));
    TRY(check_not_negative(def->mass, "mass"));
    TRY(check_not_negative(def->scale_height, "scale_height"));
    return def->model == TUMBLE_FIELD_NFW ? check_positive(def->scale_radius, "scale_radius")
                                          : check_not_negative(def->scale_radius, "scale_radius");
}
