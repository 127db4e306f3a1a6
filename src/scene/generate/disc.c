// After Hernquist (1993), but with the pull of the thick, softened disc, and a vertical dispersion that varies with
// height, so that the sech^2 profile is in balance whatever holds it.
#include "scene/generate/disc.h"

#include "core/memory.h"
#include "scene/generate/disc_gravity.h"
#include "scene/generate/spherical_gravity.h"

enum { RINGS = 128, LEVELS_PER_HEIGHT = 8, LEVELS = 6 * LEVELS_PER_HEIGHT + 1 };

static const double TOOMRE_CONSTANT = 3.36;
static const double LARGEST_UNBALANCED_MASS = 0.05;

struct disc_motions {
    log_grid radii;
    double height_step;
    double circular_squared[RINGS]; // the circular speed's square, averaged over the disc's thickness
    double rotation[RINGS], radial_dispersion[RINGS], azimuthal_dispersion[RINGS];
    double vertical_dispersion[LEVELS][RINGS];
};

const size_t DISC_MOTIONS_BYTES = sizeof(disc_motions);

// Discs and fields keep their true shapes.
static bool is_taken_as_sphere(const source *item) {
    return item->kind != SOURCE_FIELD && !source_is_disc(item);
}

static void find_column(const source_list *sources, const spherical_gravity *spheres, double radius, double height_step,
                        pull *column) {
    for (int level = 0; level < LEVELS; level++) {
        double z = level * height_step, distance = hypot(radius, z);
        double inwards = log_grid_cubic(&spheres->radii, spheres->pulls, log_grid_place(&spheres->radii, distance));
        column[level] = (pull){inwards * radius / distance, inwards * z / distance};
        for (size_t i = 0; i < sources->count; i++)
            if (sources->items[i].kind == SOURCE_FIELD) {
                pull of_field = source_field_pull(&sources->items[i], radius, z);
                column[level].radial += of_field.radial;
                column[level].vertical += of_field.vertical;
            }
    }
    for (size_t i = 0; i < sources->count; i++)
        if (source_is_disc(&sources->items[i]))
            disc_gravity_add(&sources->items[i], radius, height_step, LEVELS, column);
}

// The pressure at each level carries the weight above it. Masses are shares of the column's upper half.
static void balance_column(disc_motions *motions, int ring, const pull *column) {
    double mass_above = 0, weight = 0, radial_pull = 0;
    for (int level = LEVELS - 1; level >= 0; level--) {
        double mass_below = tanh((double)level / LEVELS_PER_HEIGHT), layer = 1 - mass_below - mass_above;
        const pull *upper = &column[MIN(level + 1, LEVELS - 1)];
        mass_above += layer;
        weight += layer * (column[level].vertical + upper->vertical) / 2;
        radial_pull += layer * (column[level].radial + upper->radial) / 2;
        double density = (1 - mass_below * mass_below) / (LEVELS_PER_HEIGHT * motions->height_step);
        motions->vertical_dispersion[level][ring] = sqrt(fmax(weight, 0) / density);
    }
    motions->circular_squared[ring] = radial_pull * log_grid_at(&motions->radii, ring);
}

static tumble_status balance_vertically(disc_motions *motions, const source_list *sources) {
    spherical_gravity spheres;
    spherical_gravity_start(&spheres, sources->items[0].shape.edge + LEVELS * motions->height_step);
    for (size_t i = 0; i < sources->count; i++)
        if (is_taken_as_sphere(&sources->items[i]))
            TRY(spherical_gravity_add(&spheres, &sources->items[i]));
    for (int ring = 0; ring < RINGS; ring++) {
        pull column[LEVELS];
        double radius = log_grid_at(&motions->radii, ring);
        find_column(sources, &spheres, radius, motions->height_step, column);
        balance_column(motions, ring, column);
        REQUIRE(motions->circular_squared[ring] > 0, "no equilibrium exists: nothing pulls inwards at %.3g scale radii",
                radius);
    }
    return TUMBLE_OK;
}

// The square of the epicyclic frequency over twice the circular one. It is held between the values for a point mass
// and a uniform sphere, since a sharp edge takes it to extremes over less than an epicycle.
static double epicycle_ratio_squared(const disc_motions *motions, int ring) {
    return fmin(fmax(0.5 + log_grid_slope(&motions->radii, motions->circular_squared, ring) / 4, 0.25), 1);
}

// The radial Jeans equation gives the asymmetric drift.
static tumble_status balance_radially(disc_motions *motions, const source *disc, double toomre_q) {
    double shape_of_pressure[RINGS], mass = 0, unbalanced_mass = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        double radius = log_grid_at(&motions->radii, ring), density = profile_surface_density(&disc->shape, radius);
        double epicyclic = 2 * sqrt(epicycle_ratio_squared(motions, ring) * motions->circular_squared[ring]) / radius;
        motions->radial_dispersion[ring] = toomre_q * TOOMRE_CONSTANT * disc->strength * density / epicyclic;
        shape_of_pressure[ring] = density * pow(density / epicyclic, 2);
    }
    for (int ring = 0; ring < RINGS; ring++) {
        double radial_squared = pow(motions->radial_dispersion[ring], 2);
        double mean_square = motions->circular_squared[ring] +
                             radial_squared * (1 + log_grid_slope(&motions->radii, shape_of_pressure, ring));
        double variance = fmax(fmin(radial_squared * epicycle_ratio_squared(motions, ring), mean_square), 0);
        motions->azimuthal_dispersion[ring] = sqrt(variance);
        motions->rotation[ring] = sqrt(fmax(mean_square - variance, 0));
        double radius = log_grid_at(&motions->radii, ring);
        double ring_mass = radius * radius * profile_surface_density(&disc->shape, radius);
        mass += ring_mass;
        unbalanced_mass += mean_square < 0 ? ring_mass : 0;
    }
    REQUIRE(unbalanced_mass <= LARGEST_UNBALANCED_MASS * mass,
            "no equilibrium exists: at toomre_q %g, pressure outweighs gravity in %.0f%% of the disc; lower it, or add "
            "a halo",
            toomre_q, 100 * unbalanced_mass / mass);
    return TUMBLE_OK;
}

tumble_status disc_solve(const source_list *sources, double toomre_q, disc_motions **motions) {
    const source *disc = &sources->items[0];
    TRY(ALLOCATE(*motions, 1, "a disc's velocities"));
    (*motions)->radii = log_grid_between(1e-3 * fmin(disc->shape.edge, 1), disc->shape.edge, RINGS);
    (*motions)->height_step = disc->shape.height / LEVELS_PER_HEIGHT;
    TRY(balance_vertically(*motions, sources));
    return balance_radially(*motions, disc, toomre_q);
}

disc_motion disc_motion_at(const disc_motions *motions, double radius, double z) {
    const log_grid *radii = &motions->radii;
    double place = log_grid_place(radii, radius), height = fmin(fabs(z) / motions->height_step, LEVELS - 1);
    int level = MIN((int)height, LEVELS - 2);
    double lower = log_grid_linear(radii, motions->vertical_dispersion[level], place);
    double upper = log_grid_linear(radii, motions->vertical_dispersion[level + 1], place);
    return (disc_motion){.rotation = log_grid_linear(radii, motions->rotation, place),
                         .radial_dispersion = log_grid_linear(radii, motions->radial_dispersion, place),
                         .azimuthal_dispersion = log_grid_linear(radii, motions->azimuthal_dispersion, place),
                         .vertical_dispersion = lower + (height - level) * (upper - lower)};
}
