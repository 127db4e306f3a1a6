// Sampling a model. Particles come in pairs, at opposite places with opposite velocities, which puts the centre of
// mass on the densest point and the momentum at zero without a pass over the whole model. An odd count ends in three,
// a third of a turn apart in the plane z = 0.
#include "scene/generate/generator.h"

#include "core/memory.h"
#include "core/random.h"
#include "scene/generate/definition.h"
#include "scene/generate/disc.h"
#include "scene/generate/sphere.h"

struct tumble_generator {
    profile shape;
    uint64_t count, seed;
    tumble_id first_id;
    double length_unit, speed_unit, particle_mass;
    sphere_speeds *sphere; // at most one of these two
    disc_motions *disc;
};

typedef struct particle {
    vec3 position, velocity;
} particle;

// What decides one pair. The shares are spread evenly over the pairs, so profiles and energies have little noise.
typedef struct draw {
    double mass_share, second_share, third_share;
    random_stream stream;
    bool in_plane;
} draw;

static tumble_status solve(tumble_generator *generator, const tumble_generator_def *def, const particle_walk *walk) {
    source_list sources = {0};
    tumble_status status = sources_gather(&sources, def, walk);
    if (!status)
        status = def->model == TUMBLE_MODEL_DISC ? disc_solve(&sources, def->toomre_q, &generator->disc)
                                                 : sphere_solve(&sources, &generator->sphere);
    generator->speed_unit = sources.speed_unit;
    free(sources.items);
    return status;
}

static tumble_status solve_for_all(tumble_generator *generator, const tumble_generator_def *def,
                                   const particle_walk *walk, team *team) {
    bool is_disc = def->model == TUMBLE_MODEL_DISC;
    size_t bytes = is_disc ? DISC_MOTIONS_BYTES : SPHERE_SPEEDS_BYTES;
    if (team_rank(team) == 0)
        TRY(solve(generator, def, walk));
    else if (is_disc)
        generator->disc = memory_allocate(1, bytes, "a generator");
    else
        generator->sphere = memory_allocate(1, bytes, "a generator");
    void *tables = is_disc ? (void *)generator->disc : generator->sphere;
    TRY(tables ? team_pass(team, 0, EVERY_RANK, tables, bytes) : TUMBLE_NO_MEMORY);
    return team_pass(team, 0, EVERY_RANK, &generator->speed_unit, sizeof generator->speed_unit);
}

tumble_status tumble_generator_create(const tumble_generator_def *def, tumble_generator **generator) {
    return generator_create(def, NULL, NULL, generator);
}

tumble_status generator_create(const tumble_generator_def *def, const particle_walk *walk, team *team,
                               tumble_generator **generator) {
    REQUIRE(generator, "the place for the generator is NULL");
    *generator = NULL;
    tumble_generator_def checked;
    TRY(definition_read(&checked, def));
    tumble_generator *made;
    TRY(ALLOCATE(made, 1, "a generator"));
    *made = (tumble_generator){.shape = profile_of(&checked),
                               .count = checked.count,
                               .seed = checked.seed,
                               .first_id = checked.first_id,
                               .length_unit = checked.scale_radius,
                               .particle_mass = checked.mass / (double)checked.count};
    tumble_status status = model_is_at_rest(checked.model) ? TUMBLE_OK : solve_for_all(made, &checked, walk, team);
    if (status)
        tumble_generator_destroy(made);
    else
        *generator = made;
    return status;
}

void tumble_generator_destroy(tumble_generator *generator) {
    if (!generator)
        return;
    free(generator->sphere);
    free(generator->disc);
    free(generator);
}

static double share_of(uint64_t bits) {
    return ((double)(bits >> 12) + 0.5) * 0x1p-52;
}

// Steps of the golden ratio and the roots of two and three, from a random start, fill the unit cube evenly, and so does
// any run of them: a range of ids is a fair sample of the model.
static draw draw_for(const tumble_generator *generator, uint64_t pair, bool in_plane) {
    random_stream starts = random_start(~generator->seed, generator->first_id);
    double mass_share = share_of(random_bits(&starts) + pair * 0x9e3779b97f4a7c15U);
    double second_share = share_of(random_bits(&starts) + pair * 0x6a09e667f3bcc909U);
    double third_share = share_of(random_bits(&starts) + pair * 0xbb67ae8584caa73bU);
    random_stream stream = random_start(generator->seed, generator->first_id + 2 * pair);
    return (draw){mass_share, second_share, third_share, stream, in_plane};
}

static vec3 turned(vec3 v, double angle) {
    return vec3_of(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle), v.z);
}

static vec3 draw_direction(draw *lot) {
    return lot->in_plane ? turned(vec3_of(1, 0, 0), 2 * PI * random_uniform(&lot->stream))
                         : random_direction(&lot->stream);
}

static particle sample_sphere(const tumble_generator *generator, draw *lot) {
    double radius = profile_radius_holding(&generator->shape, lot->mass_share);
    double speed = generator->sphere ? sphere_speed(generator->sphere, radius, lot->second_share) : 0;
    vec3 outwards = draw_direction(lot);
    vec3 sideways = vec3_cross(lot->in_plane ? vec3_of(0, 0, 1) : random_direction(&lot->stream), outwards);
    // An even spread of the angle to the radius keeps the sphere from starting with a breath in or out.
    double cosine = 2 * lot->third_share - 1, sine = sqrt(1 - cosine * cosine);
    vec3 heading = vec3_add_scaled(vec3_scale(outwards, cosine), sideways, sine / vec3_length(sideways));
    return (particle){vec3_scale(outwards, radius), vec3_scale(heading, speed)};
}

static particle sample_disc(const tumble_generator *generator, draw *lot) {
    double radius = profile_radius_holding(&generator->shape, lot->mass_share);
    double z = lot->in_plane ? 0 : generator->shape.height * atanh(2 * lot->second_share - 1);
    disc_motion motion = disc_motion_at(generator->disc, radius, z);
    double outwards = motion.radial_dispersion * random_normal(&lot->stream);
    double onwards = motion.rotation + motion.azimuthal_dispersion * random_normal(&lot->stream);
    double upwards = lot->in_plane ? 0 : motion.vertical_dispersion * random_normal(&lot->stream);
    double angle = 2 * PI * random_uniform(&lot->stream);
    return (particle){turned(vec3_of(radius, 0, z), angle), turned(vec3_of(outwards, onwards, upwards), angle)};
}

static particle particle_at(const tumble_generator *generator, uint64_t place) {
    if (generator->count == 1)
        return (particle){{0, 0, 0}, {0, 0, 0}};
    bool in_triple = generator->count % 2 == 1 && place >= generator->count - 3;
    uint64_t leader = in_triple ? generator->count - 3 : place - place % 2;
    draw lot = draw_for(generator, leader / 2, in_triple);
    particle first = generator->disc ? sample_disc(generator, &lot) : sample_sphere(generator, &lot);
    if (in_triple) {
        double angle = 2 * PI / 3 * (double)(place - leader);
        return (particle){turned(first.position, angle), turned(first.velocity, angle)};
    }
    return place == leader ? first : (particle){vec3_scale(first.position, -1), vec3_scale(first.velocity, -1)};
}

// Adding zero turns -0, which text files would show, into 0.
static void store_scaled(double *xyz, vec3 v, double unit) {
    vec3_store(xyz, vec3_add_scaled(vec3_of(0, 0, 0), v, unit));
}

tumble_status tumble_generate(const tumble_generator *generator, uint64_t first, size_t count, double *positions,
                              double *velocities, double *masses) {
    REQUIRE(generator, "the generator is NULL");
    REQUIRE(first <= generator->count && count <= generator->count - first,
            "%zu particles from number %llu are past the end of a model of %llu", count, (unsigned long long)first,
            (unsigned long long)generator->count);
#pragma omp parallel for if (count > 4096)
    for (size_t i = 0; i < count; i++) {
        particle sample = particle_at(generator, first + i);
        if (positions)
            store_scaled(positions + 3 * i, sample.position, generator->length_unit);
        if (velocities)
            store_scaled(velocities + 3 * i, sample.velocity, generator->speed_unit);
        if (masses)
            masses[i] = generator->particle_mass;
    }
    return TUMBLE_OK;
}
