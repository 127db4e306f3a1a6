#include "core/memory.h"
#include "core/sized.h"
#include "world/world.h"

static const char *const DEFAULT_NAME = "default";

typedef struct constant {
    const char *name;
    double value, least, most;
    bool may_be_unstated, may_be_least;
} constant;

static tumble_status check_constants(const constant *constants, size_t count) {
    for (const constant *own = constants; own < constants + count; own++) {
        if (isnan(own->value) && own->may_be_unstated)
            continue;
        REQUIRE(isfinite(own->value), "%s must be finite, not %g", own->name, own->value);
        REQUIRE(own->may_be_least ? own->value >= own->least : own->value > own->least, "%s must be %s %g, not %g",
                own->name, own->may_be_least ? "at least" : "above", own->least, own->value);
        REQUIRE(own->value <= own->most, "%s must be at most %g, not %g", own->name, own->most, own->value);
    }
    return TUMBLE_OK;
}

#define AMOUNT(def, name, may_be_unstated) \
    { #name, (def).name, 0, INFINITY, may_be_unstated, true }
#define POSITIVE(def, name) \
    { #name, (def).name, 0, INFINITY, true, false }
#define SURFACE_CONSTANTS(def, may_be_unstated)                                                          \
    {"restitution", (def).restitution, 0, 1, true, true}, AMOUNT(def, friction, may_be_unstated),        \
        AMOUNT(def, rolling_friction, may_be_unstated), AMOUNT(def, twisting_friction, may_be_unstated), \
        AMOUNT(def, surface_energy, may_be_unstated), AMOUNT(def, cohesion_strength, may_be_unstated)

static tumble_status check_speed_law(double restitution, speed_law law) {
    REQUIRE(law.exponent <= 0 && isfinite(law.exponent), "restitution_exponent must be finite and 0 or below, not %g",
            law.exponent);
    REQUIRE(law.exponent == 0 || (law.reference_speed > 0 && isfinite(law.reference_speed)),
            "restitution_speed must be above 0 and finite, not %g", law.reference_speed);
    REQUIRE(law.exponent == 0 || !isnan(restitution), "restitution_exponent needs a restitution");
    return TUMBLE_OK;
}

tumble_status tumble_set_material(tumble_world *world, const tumble_material_def *def) {
    tumble_material_def whole = tumble_default_material();
    REQUIRE(world, "the world is NULL");
    TRY(sized_read(&whole, def, "tumble_material_def"));
    REQUIRE(whole.name, "the material's name is NULL");
    const constant constants[] = {POSITIVE(whole, density),
                                  POSITIVE(whole, young),
                                  {"poisson", whole.poisson, -1, 0.5, true, false},
                                  SURFACE_CONSTANTS(whole, false)};
    if (check_constants(constants, COUNT_OF(constants)) ||
        check_speed_law(whole.restitution, (speed_law){whole.restitution_speed, whole.restitution_exponent})) {
        error_prefix("material \"%s\"", whole.name);
        return TUMBLE_BAD_INPUT;
    }
    materials *materials = &world->materials;
    u32 number = materials->names.count;
    if (!name_list_find(&materials->names, whole.name, &number)) {
        REQUIRE(number < TUMBLE_MAX_MATERIALS, "a world holds at most %d materials", TUMBLE_MAX_MATERIALS);
        TRY(name_list_add(&materials->names, whole.name));
    }
    whole.name = materials->names.names[number];
    materials->defs[number] = whole;
    world->stale |= AFTER_MATERIALS;
    return dynamics_wake_all(world);
}

tumble_status materials_find(tumble_world *world, const char *name, u32 *number) {
    tumble_material_def def = tumble_default_material();
    def.name = name ? name : DEFAULT_NAME;
    if (!name && !name_list_find(&world->materials.names, def.name, NULL))
        TRY(tumble_set_material(world, &def));
    REQUIRE(name_list_find(&world->materials.names, def.name, number), "there is no material \"%s\"", def.name);
    return TUMBLE_OK;
}

tumble_status tumble_set_pair(tumble_world *world, const tumble_pair_def *def) {
    tumble_pair_def whole = tumble_default_pair();
    u32 first, second;
    REQUIRE(world, "the world is NULL");
    TRY(sized_read(&whole, def, "tumble_pair_def"));
    const constant constants[] = {SURFACE_CONSTANTS(whole, true)};
    TRY(check_constants(constants, COUNT_OF(constants)));
    speed_law by_speed = {whole.restitution_speed, whole.restitution_exponent};
    TRY(check_speed_law(whole.restitution, by_speed));
    TRY(materials_find(world, whole.materials[0], &first));
    TRY(materials_find(world, whole.materials[1], &second));
    pair_override stated = {{MIN(first, second), MAX(first, second)},
                            whole.restitution,
                            whole.friction,
                            whole.rolling_friction,
                            whole.twisting_friction,
                            whole.surface_energy,
                            whole.cohesion_strength,
                            by_speed};
    materials *materials = &world->materials;
    size_t place = 0;
    while (place < materials->override_count && (materials->overrides[place].materials[0] != stated.materials[0] ||
                                                 materials->overrides[place].materials[1] != stated.materials[1]))
        place++;
    TRY(GROW(materials->overrides, materials->override_capacity, place + 1, "pairs of materials"));
    materials->overrides[place] = stated;
    materials->override_count = MAX(materials->override_count, place + 1);
    world->stale |= AFTER_MATERIALS;
    return dynamics_wake_all(world);
}

tumble_status tumble_set_contact(tumble_world *world, const tumble_contact_def *def) {
    static const char *const models[] = {"hertz", "hooke", "spring"};
    tumble_contact_def whole = tumble_default_contact();
    REQUIRE(world, "the world is NULL");
    TRY(sized_read(&whole, def, "tumble_contact_def"));
    REQUIRE((unsigned)whole.model < COUNT_OF(models), "%d is not a contact model", whole.model);
    bool is_hooke = whole.model == TUMBLE_CONTACT_HOOKE, is_spring = whole.model == TUMBLE_CONTACT_SPRING;
    const constant constants[] = {POSITIVE(whole, stiffness),
                                  AMOUNT(whole, damping, true),
                                  POSITIVE(whole, tangential_stiffness),
                                  AMOUNT(whole, tangential_damping, true),
                                  AMOUNT(whole, shear, true),
                                  AMOUNT(whole, attraction, true)};
    const bool is_taken[] = {is_hooke || is_spring, is_hooke || is_spring, is_hooke, is_hooke, is_spring, is_spring};
    TRY(check_constants(constants, COUNT_OF(constants)));
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        REQUIRE(is_taken[i] || isnan(constants[i].value), "the %s model takes no %s", models[whole.model],
                constants[i].name);
    REQUIRE(!is_spring || !whole.allow_tension, "the spring model takes no allow_tension");
    REQUIRE(!is_taken[0] || !isnan(whole.stiffness), "the %s model needs a stiffness", models[whole.model]);
    world->materials.contact = whole;
    world->stale |= AFTER_MATERIALS;
    return TUMBLE_OK;
}

tumble_status materials_mix(const materials *materials, pair_table *table) {
    pair_inputs inputs = {&materials->contact,  materials->defs,        materials->uses,
                          materials->overrides, materials->names.count, (u32)materials->override_count};
    return pairs_mix(&inputs, table);
}

void materials_release(materials *materials) {
    name_list_free(&materials->names);
    free(materials->overrides);
}
