#include "grains/pairs.h"

#include "core/memory.h"

static const double LEAST_RESTITUTION = 0.01;
static const double ROLLING_DAMPING = 0.4; // a third of critical for a sphere on a wall
static const double HARD_IMPACT = 10;      // in reference speeds: where restitution is taken for the stable step

// When the force cannot pull, a contact ends before its overlap does (Schwager and Poeschel 2007).
static double log_restitution_without_pull(double ratio) {
    double root = sqrt(fabs(1 - ratio * ratio));
    return -2 * ratio * (root < 1e-6 ? 1 : (ratio < 1 ? acos(ratio) : acosh(ratio)) / root);
}

double damping_ratio_for(double restitution, bool may_pull) {
    double wanted = log(fmax(restitution, LEAST_RESTITUTION)), low = 0, high = 16;
    if (may_pull)
        return -wanted / hypot(PI, wanted);
    for (int i = 0; i < 60; i++) {
        double middle = (low + high) / 2;
        *(log_restitution_without_pull(middle) > wanted ? &low : &high) = middle;
    }
    return low;
}

static double stated_or(double value, double otherwise) {
    return isnan(value) ? otherwise : value;
}

static pair_override mix(const pair_inputs *inputs, u32 first, u32 second, const pair_override *stated) {
    const tumble_material_def *a = &inputs->materials[first], *b = &inputs->materials[second];
#define MIXED(name) \
    .name = stated_or(stated ? stated->name : NAN, a->name == b->name ? a->name : sqrt(a->name) * sqrt(b->name))
    return (pair_override){MIXED(restitution),
                           MIXED(friction),
                           MIXED(rolling_friction),
                           MIXED(twisting_friction),
                           MIXED(surface_energy),
                           MIXED(cohesion_strength),
                           .by_speed =
                               stated && !isnan(stated->restitution) ? stated->by_speed : mixed_speed_law(a, b)};
#undef MIXED
}

static tumble_status require_restitution(const tumble_material_def *a, const tumble_material_def *b, double mixed,
                                         const char *why) {
    REQUIRE(!isnan(mixed), "material \"%s\" has no restitution, which %s", isnan(a->restitution) ? a->name : b->name,
            why);
    return TUMBLE_OK;
}

// Hertz's damper, which goes as the overlap's fourth root, rebounds as a linear one (Antypov and Elliott 2011).
static tumble_status set_hertz(const tumble_contact_def *contact, const tumble_material_def *a,
                               const tumble_material_def *b, pair_override mixed, pair_values *pair) {
    double normal_compliance = 0, shear_compliance = 0;
    for (int side = 0; side < 2; side++) {
        const tumble_material_def *own = side ? b : a;
        REQUIRE(!isnan(own->young) && !isnan(own->poisson), "material \"%s\" has no %s, which the hertz model needs",
                own->name, isnan(own->young) ? "young" : "poisson");
        normal_compliance += (1 - own->poisson * own->poisson) / own->young;
        shear_compliance += 2 * (2 - own->poisson) * (1 + own->poisson) / own->young;
    }
    TRY(require_restitution(a, b, mixed.restitution, "the hertz model needs"));
    pair->stiffness = 2 / normal_compliance;
    pair->tangential_stiffness = 8 / shear_compliance;
    pair->normal_ratio = 2 * sqrt(5.0 / 6) * damping_ratio_for(mixed.restitution, contact->allow_tension);
    pair->tangential_ratio = pair->normal_ratio * sqrt(pair->tangential_stiffness / pair->stiffness);
    pair->jkr_tension = 2 * PI * mixed.surface_energy;
    pair->jkr_length = pow(2 * pair->jkr_tension * normal_compliance, 2.0 / 3);
    return TUMBLE_OK;
}

static tumble_status set_hooke(const tumble_contact_def *contact, const tumble_material_def *a,
                               const tumble_material_def *b, pair_override mixed, pair_values *pair) {
    REQUIRE(mixed.surface_energy == 0, "materials \"%s\" and \"%s\" have JKR cohesion, which needs the hertz model",
            a->name, b->name);
    pair->stiffness = contact->stiffness;
    pair->tangential_stiffness = stated_or(contact->tangential_stiffness, contact->stiffness * 2 / 7);
    if (isnan(contact->damping)) {
        TRY(require_restitution(a, b, mixed.restitution, "the hooke model needs when it is given no damping"));
        pair->normal_ratio = 2 * damping_ratio_for(mixed.restitution, contact->allow_tension);
    }
    pair->normal_rate = stated_or(contact->damping, 0);
    pair->tangential_ratio = isnan(contact->tangential_damping) ? pair->normal_ratio / 2 : 0;
    pair->tangential_rate = stated_or(contact->tangential_damping, pair->normal_rate / 2);
    return TUMBLE_OK;
}

// Gives the restitution that the pair's dampers are to be set for, and from which each contact scales them.
static double set_speed_law(const tumble_contact_def *contact, pair_override mixed, pair_values *pair) {
    speed_law law = mixed.by_speed;
    double nominal = mixed.restitution * pow(HARD_IMPACT, law.exponent);
    if (!(nominal > 0 && nominal < 1) || law.exponent == 0 || !isnan(contact->damping))
        return mixed.restitution;
    pair->loss_exponent = -law.exponent;
    pair->loss_offset = law.exponent * log(law.reference_speed) - log(mixed.restitution);
    pair->per_damping_ratio = 1 / damping_ratio_for(nominal, contact->allow_tension);
    return nominal;
}

static tumble_status set_pair(const pair_inputs *inputs, u32 first, u32 second, const pair_override *stated,
                              pair_values *pair) {
    const tumble_contact_def *contact = inputs->contact;
    const tumble_material_def *a = &inputs->materials[first], *b = &inputs->materials[second];
    if (contact->model == TUMBLE_CONTACT_SPRING) {
        *pair = (pair_values){.stiffness = contact->stiffness,
                              .normal_rate = stated_or(contact->damping, 0),
                              .tangential_rate = stated_or(contact->shear, 0),
                              .cohesion = stated_or(contact->attraction, 0)};
        return TUMBLE_OK;
    }
    pair_override mixed = mix(inputs, first, second, stated);
    *pair = (pair_values){.friction = mixed.friction,
                          .rolling_friction = mixed.rolling_friction,
                          .twisting_friction = mixed.twisting_friction,
                          .cohesion = PI * mixed.cohesion_strength,
                          .least_normal = contact->allow_tension ? -INFINITY : 0,
                          .rolling_ratio = ROLLING_DAMPING};
    mixed.restitution = set_speed_law(contact, mixed, pair);
    TRY((contact->model == TUMBLE_CONTACT_HERTZ ? set_hertz : set_hooke)(contact, a, b, mixed, pair));
    pair->tangential_compliance = 1 / pair->tangential_stiffness;
    pair->rolling_ratio *= sqrt(pair->stiffness / pair->tangential_stiffness); // as the period is the normal spring's
    return TUMBLE_OK;
}

// The explicit step is stable up to 2 / (sqrt(g^2 + w^2) + g), for a mode of frequency w that decays at the rate g. A
// close-packed crystal has the fastest. Where its planes move against each other a grain feels 8 normal and 8
// tangential springs or dampers, and where all spin alike, 40 tangential ones. The `spring` model's dampers add up to
// 16 and 12.
static void limit_step(u32 model, const pair_values *pair, material_use use, pair_table *table) {
    double per_mass = model == MODEL_HERTZ ? sqrt(DEEP_OVERLAP / 2) / use.least_mass_by_radius : 1 / use.least_mass;
    double normal_square = pair->stiffness * per_mass, impedance = sqrt(normal_square / 2); // each over the mass
    double rates_per = model == MODEL_SPRING ? per_mass : 0.5;
    double tangential_square = pair->tangential_stiffness * per_mass;
    double square = fmax(8 * (normal_square + tangential_square), 40 * tangential_square);
    double normal_damper = pair->normal_ratio * impedance + pair->normal_rate * rates_per;
    double tangential_damper = pair->tangential_ratio * impedance + pair->tangential_rate * rates_per;
    double decay = model == MODEL_SPRING ? 8 * normal_damper + 6 * tangential_damper
                                         : fmax(4 * (normal_damper + tangential_damper), 20 * tangential_damper);
    if (pair->rolling_friction > 0 ||
        pair->twisting_friction > 0) // their dampers add up to 10, whatever the restitution
        decay = fmax(decay, 5 * tangential_square * pair->rolling_ratio / (2 * impedance));
    table->stable_step = fmin(table->stable_step, 2 / (sqrt(decay * decay + square) + decay));
    table->shortest_period = fmin(table->shortest_period, 1 / sqrt(normal_square));
}

static void take_into_account(const pair_values *pair, const material_use uses[2], pair_table *table) {
    table->kind.remembers_impacts |= pair->loss_exponent != 0;
    table->kind.has_rolling |= pair->rolling_friction > 0 || pair->twisting_friction > 0 || pair->loss_exponent != 0;
    table->kind.has_cohesion |= table->kind.model != MODEL_SPRING && (pair->cohesion > 0 || pair->jkr_length > 0);
    table->largest_stiffness = fmax(table->largest_stiffness, pair->stiffness);
    table->largest_jkr_length = fmax(table->largest_jkr_length, pair->jkr_length);
    for (int side = 0; side < 2; side++)
        if (uses[side].least_mass > 0)
            limit_step(table->kind.model, pair, uses[side], table);
}

// Whether anything of the first material can be moved by a contact of grains with the second.
static bool is_pushed_by(material_use own, material_use other) {
    return (own.least_mass > 0 && other.is_used) || (own.dynamic_bodies && other.has_grains);
}

static tumble_status mix_all(const pair_inputs *inputs, const u32 *stated, pair_table *table) {
    u32 count = inputs->material_count;
    for (u32 first = 0; first < count; first++) {
        for (u32 second = first; second < count; second++) {
            const material_use uses[] = {inputs->uses[first], inputs->uses[second]};
            if (!is_pushed_by(uses[0], uses[1]) && !is_pushed_by(uses[1], uses[0]))
                continue;
            u32 override = stated[first * count + second];
            pair_values *pair = &table->values[first * count + second];
            TRY(set_pair(inputs, first, second, override ? &inputs->overrides[override - 1] : NULL, pair));
            table->values[second * count + first] = *pair;
            take_into_account(pair, uses, table);
        }
    }
    return TUMBLE_OK;
}

tumble_status pairs_mix(const pair_inputs *inputs, pair_table *table) {
    u32 count = inputs->material_count, grain_materials = 0, *stated;
    *table = (pair_table){.material_count = count,
                          .kind.model = inputs->contact->model,
                          .shortest_period = INFINITY,
                          .stable_step = INFINITY};
    for (u32 i = 0; i < count; i++)
        grain_materials += inputs->uses[i].has_grains;
    table->has_one_pair = grain_materials <= 1;
    TRY(ALLOCATE(table->values, (size_t)count * count, "pairs of materials"));
    TRY(ALLOCATE(stated, (size_t)count * count, "pairs of materials"));
    for (u32 i = 0; i < inputs->override_count; i++)
        stated[inputs->overrides[i].materials[0] * count + inputs->overrides[i].materials[1]] = i + 1;
    tumble_status status = mix_all(inputs, stated, table);
    free(stated);
    return status;
}
