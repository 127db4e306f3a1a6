// How long mutual gravity may be held: while the quickest motion that it drives turns through a fifth of a radian.
//
// For a grain or a body that is an orbit that grazes it. A particle has no size, so its frequency squared is taken as
// its pull over the length in which that may change: its softening or, if that is zero or longer, its depth over its
// pull.
#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

static const double SAFE_ANGLE = 0.2;

typedef struct columns {
    double *masses, *radii, *softenings, *potentials;
    vec3 *pulls;
    u32 *worlds;
} columns;

static double particle_frequency_squared(const columns *own, u32 row, double worlds_softening) {
    double pull = vec3_length(own->pulls[row]), length = fabs(own->potentials[row]) / pull;
    double softening = own->softenings[row] < 0 ? worlds_softening : own->softenings[row];
    return length > 0 ? pull / (softening > 0 ? fmin(softening, length) : length) : 0;
}

static tumble_status survey_rows(tumble_world *world, columns *own, double *most) {
    const particles *rows = &world->particles;
    TRY(world_refresh(world, rows->point_masses ? DERIVED_MUTUAL_POTENTIAL : DERIVED_LAYOUT));
    TRY(particles_download(rows, PARTICLE_mass, &own->masses));
    TRY(particles_download(rows, PARTICLE_world, &own->worlds));
    if (rows->radius.buffer)
        TRY(particles_download(rows, PARTICLE_radius, &own->radii));
    if (rows->point_masses) {
        TRY(particles_download(rows, PARTICLE_softening, &own->softenings));
        TRY(particles_download(rows, PARTICLE_mutual_potential, &own->potentials));
        TRY(particles_download(rows, PARTICLE_mutual_acceleration, &own->pulls));
    }
    for (u32 row = 0; row < rows->owned; row++) {
        const world_settings *law = world->settings + own->worlds[row];
        double radius = own->radii ? own->radii[row] : 0;
        if (radius > 0)
            *most = fmax(*most, law->G * own->masses[row] / radius / radius / radius);
        else if (own->pulls)
            *most = fmax(*most, particle_frequency_squared(own, row, law->softening));
    }
    return TUMBLE_OK;
}

// A body counts as the ball that has its mass and its mean moment of inertia.
static void survey_bodies(const tumble_world *world, double *most) {
    const attractors *own = &world->attractors;
    for (const solid_entry *body = own->entries; body < own->entries + own->count; body++) {
        const vec3 *spokes = own->library.models[body->model].spokes;
        double square = 0;
        for (int i = 0; i < 3; i++)
            square += vec3_dot(spokes[i], spokes[i]) * 5 / 9;
        *most = fmax(*most, world->settings[body->world].G * body->mass / square / sqrt(square));
    }
}

tumble_status tumble_safe_gravity_interval(tumble_world *world, double *interval) {
    REQUIRE(world && interval, "the world or the place for its interval is NULL");
    *interval = INFINITY;
    if (!world->has_mutual_gravity)
        return TUMBLE_OK;
    columns own = {0};
    double most = 0;
    tumble_status status = survey_rows(world, &own, &most);
    free(own.masses), free(own.radii), free(own.softenings), free(own.potentials), free(own.pulls), free(own.worlds);
    TRY(status);
    if (world->part)
        TRY(team_reduce(world->part->team, &most, 0, 1));
    if (world->attractors.count)
        survey_bodies(world, &most);
    *interval = most > 0 ? SAFE_ANGLE / sqrt(most) : INFINITY;
    return TUMBLE_OK;
}
