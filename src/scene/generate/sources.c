#include "scene/generate/sources.h"

#include "core/memory.h"
#include "core/portable.h"
#include "scene/generate/definition.h"

// A pair of particles uses the larger of its two softenings.
static softening_law law_between(const tumble_generator_def *def, double other_softening) {
    return softening_law_of(def->kernel, fmax(def->softening, other_softening) / def->scale_radius);
}

static tumble_status read_model(source *item, const tumble_generator_def *def, const tumble_generator_def *callers) {
    tumble_generator_def model;
    TRY(definition_read_model(&model, callers));
    *item = (source){.kind = SOURCE_MODEL,
                     .strength = def->G * model.mass,
                     .length = model.scale_radius / def->scale_radius,
                     .softening = law_between(def, model.softening),
                     .shape = profile_of(&model)};
    return TUMBLE_OK;
}

tumble_status source_visit_particles(const source *item, particle_visitor *visit, void *context) {
    return item->walk ? item->walk->visit_all(item->walk->owner, visit, context) : visit(context, &item->particles);
}

typedef struct weighing {
    double least_softening;
    size_t count;
    double mass, weighted_softening;
} weighing;

static tumble_status weigh(void *context, const tumble_particles_def *chunk) {
    weighing *sums = context;
    TRY(definition_check_particles(chunk, sums->count));
    sums->count += chunk->count;
    for (size_t i = 0; chunk->masses && i < chunk->count; i++) {
        sums->mass += chunk->masses[i];
        if (chunk->softenings)
            sums->weighted_softening += chunk->masses[i] * fmax(chunk->softenings[i], sums->least_softening);
    }
    return TUMBLE_OK;
}

static tumble_status read_particles(source *item, const tumble_generator_def *def, const tumble_particles_def *callers,
                                    const particle_walk *walk) {
    weighing sums = {.least_softening = def->softening};
    *item = (source){.kind = SOURCE_PARTICLES, .length = 1 / def->scale_radius, .walk = walk};
    TRY(definition_read_particles(&item->particles, callers));
    TRY(source_visit_particles(item, weigh, &sums));
    item->mass = sums.mass, item->strength = def->G * sums.mass;
    item->softening = law_between(def, sums.mass > 0 ? sums.weighted_softening / sums.mass : 0);
    return TUMBLE_OK;
}

static tumble_status read_field(source *item, const tumble_generator_def *def, const tumble_field_def *callers) {
    tumble_field_def field;
    TRY(definition_read_field(&field, callers));
    *item = (source){.kind = SOURCE_FIELD,
                     .strength = field.G * field.mass,
                     .length = field.scale_radius / def->scale_radius,
                     .field = field.model,
                     .field_height = field.scale_height / def->scale_radius};
    return TUMBLE_OK;
}

static tumble_status in_companion(tumble_status status, const char *kind, size_t place) {
    if (status)
        error_prefix("companion %s %zu", kind, place);
    return status;
}

tumble_status sources_gather(source_list *sources, const tumble_generator_def *def, const particle_walk *walk) {
    sources->count = 1 + def->companion_model_count + def->companion_particles_count + def->companion_field_count;
    TRY(ALLOCATE(sources->items, sources->count, "a model's companions"));
    source *next = sources->items;
    TRY(read_model(next++, def, def));
    for (size_t i = 0; i < def->companion_model_count; i++)
        TRY(in_companion(read_model(next++, def, def->companion_models[i]), "model", i));
    for (size_t i = 0; i < def->companion_particles_count; i++)
        TRY(in_companion(read_particles(next++, def, def->companion_particles[i], walk), "particles", i));
    for (size_t i = 0; i < def->companion_field_count; i++)
        TRY(in_companion(read_field(next++, def, def->companion_fields[i]), "field", i));

    double total = 0;
    for (size_t i = 0; i < sources->count; i++)
        total += sources->items[i].strength;
    REQUIRE(total > 0, "the %s model has no gravity to be in equilibrium with: it needs G and a mass, or a companion",
            tumble_model_name(def->model));
    for (size_t i = 0; i < sources->count; i++)
        sources->items[i].strength /= total;
    sources->speed_unit = sqrt(total / def->scale_radius);
    REQUIRE(isnormal(sources->speed_unit), "G x mass / scale_radius is outside the range of a double");
    return TUMBLE_OK;
}

static pull miyamoto_nagai_pull(const source *field, double radius, double z) {
    double thickness = hypot(z, field->field_height), lift = field->length + thickness;
    double per_length = field->strength * pow(radius * radius + lift * lift, -1.5);
    return (pull){per_length * radius, thickness > 0 ? per_length * z * lift / thickness : 0};
}

static double spherical_field_mass(const source *field, double distance) {
    switch (field->field) {
    case TUMBLE_FIELD_PLUMMER:
        return pow(distance / hypot(distance, field->length), 3);
    case TUMBLE_FIELD_HERNQUIST:
        return pow(distance / (distance + field->length), 2);
    case TUMBLE_FIELD_NFW: {
        double x = distance / field->length;
        return x < 1e-4 ? x * x * (0.5 - 2 * x / 3) : log1p(x) - x / (1 + x); // the series avoids cancellation
    }
    default:
        return 1;
    }
}

pull source_field_pull(const source *field, double radius, double z) {
    if (field->field == TUMBLE_FIELD_MIYAMOTO_NAGAI)
        return miyamoto_nagai_pull(field, radius, z);
    double distance = hypot(radius, z);
    double per_length = field->strength * spherical_field_mass(field, distance) / (distance * distance * distance);
    return (pull){per_length * radius, per_length * z};
}
