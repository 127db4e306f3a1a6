#include "scene/generate/spherical_gravity.h"

#include "core/vector.h"

// Mass is gathered into thin shells between the grid's nodes. Some lie outside the grid, since a softened shell pulls
// on its inside too. Shell i lies just inside boundary i, and the last one is the centre.
enum { OUTER_SHELLS = 256, SHELLS = OUTER_SHELLS + SPHERICAL_NODES };

void spherical_gravity_start(spherical_gravity *gravity, double edge) {
    *gravity = (spherical_gravity){.radii = log_grid_between(edge, 1e-5 * fmin(edge, 1), SPHERICAL_NODES)};
}

static void shells_of_model(const source *model, const log_grid *boundaries, double *masses) {
    double inside = 0;
    for (int shell = SHELLS - 1; shell >= 0; shell--) {
        double within = profile_mass_in_sphere(&model->shape, log_grid_at(boundaries, shell) / model->length);
        masses[shell] = within - inside;
        inside = within;
    }
}

// Spreads each shell over about a tenth of its radius, because the inversion differentiates the pull, and would turn
// the steps at single particles into noise.
static void add_blurred(const double *sharp, double spacing, double *masses) {
    enum { REACH = 48 };
    double weights[2 * REACH + 1], total = 0;
    for (int offset = -REACH; offset <= REACH; offset++)
        total += weights[offset + REACH] = exp(-0.5 * pow(offset * spacing / 0.07, 2));
    for (int shell = 0; shell < SHELLS - 1; shell++)
        for (int offset = -REACH; offset <= REACH; offset++)
            masses[MIN(MAX(shell + offset, 0), SHELLS - 1)] += sharp[shell] * weights[offset + REACH] / total;
    masses[SHELLS - 1] += sharp[SHELLS - 1];
}

typedef struct sharp_shells {
    const source *item;
    const log_grid *boundaries;
    double masses[SHELLS];
} sharp_shells;

static tumble_status file_particles(void *context, const tumble_particles_def *chunk) {
    sharp_shells *self = context;
    for (size_t i = 0; i < chunk->count; i++) {
        double radius = vec3_length(vec3_scale(vec3_load(chunk->positions + 3 * i), self->item->length));
        if (radius < self->boundaries->first)
            self->masses[(int)log_grid_place(self->boundaries, radius)] += chunk->masses[i] / self->item->mass;
    }
    return TUMBLE_OK;
}

static tumble_status shells_of_particles(const source *item, const log_grid *boundaries, double *masses) {
    sharp_shells sharp = {item, boundaries, {0}};
    TRY(source_visit_particles(item, file_particles, &sharp));
    add_blurred(sharp.masses, boundaries->spacing, masses);
    return TUMBLE_OK;
}

// A shell of unit mass has the potential -2 / (far + near), from the softened distances to its two poles.
static double shell_pull(double radius, double shell_radius, double softening) {
    double sum = radius + shell_radius, difference = radius - shell_radius;
    double far = sqrt(sum * sum + softening * softening), near = sqrt(difference * difference + softening * softening);
    return 2 * (sum / far + difference / near) / ((far + near) * (far + near));
}

static void add_shells(spherical_gravity *gravity, const source *item, const log_grid *boundaries,
                       const double *masses) {
    double shell_radii[SHELLS] = {0};
    for (int shell = 0; shell < SHELLS - 1; shell++)
        shell_radii[shell] = log_grid_at(boundaries, shell + 0.5);
    for (int term = 0; term < item->softening.terms; term++)
        for (int node = 0; node < SPHERICAL_NODES; node++) {
            double radius = log_grid_at(&gravity->radii, node), sum = 0;
            for (int shell = 0; shell < SHELLS; shell++)
                sum += masses[shell] * shell_pull(radius, shell_radii[shell], item->softening.lengths[term]);
            gravity->pulls[node] += item->strength * item->softening.weights[term] * sum;
        }
}

// The sine of the latitude goes as the square of the step, to crowd the samples where a flat field changes.
static double averaged_field_pull(const source *field, double radius) {
    enum { LATITUDES = 64 };
    double sum = 0;
    for (int i = 0; i < LATITUDES; i++) {
        double step = (i + 0.5) / LATITUDES, sine = step * step, cosine = sqrt(1 - sine * sine);
        pull here = source_field_pull(field, radius * cosine, radius * sine);
        sum += 2 * step * (here.radial * cosine + here.vertical * sine);
    }
    return sum / LATITUDES;
}

tumble_status spherical_gravity_add(spherical_gravity *gravity, const source *item) {
    if (item->strength == 0)
        return TUMBLE_OK;
    if (item->kind == SOURCE_FIELD) {
        for (int node = 0; node < SPHERICAL_NODES; node++)
            gravity->pulls[node] += averaged_field_pull(item, log_grid_at(&gravity->radii, node));
        return TUMBLE_OK;
    }
    log_grid boundaries = {log_grid_at(&gravity->radii, -OUTER_SHELLS), gravity->radii.spacing, SHELLS};
    double masses[SHELLS] = {0};
    if (item->kind == SOURCE_MODEL)
        shells_of_model(item, &boundaries, masses);
    else
        TRY(shells_of_particles(item, &boundaries, masses));
    add_shells(gravity, item, &boundaries, masses);
    return TUMBLE_OK;
}
