#include "scene/generate/profile.h"

#include "core/vector.h"

// A model with no cutoff ends here. A Hernquist sphere has 2e-6 of its mass further out, and the others under 1e-9.
static const double FARTHEST_SPHERE_EDGE = 1e6, FARTHEST_DISC_EDGE = 25;

static double edge_of(const tumble_generator_def *def) {
    double cutoff = def->cutoff / def->scale_radius;
    if (def->model == TUMBLE_MODEL_COLD_SPHERE || def->model == TUMBLE_MODEL_SHELL)
        return fmax(cutoff, 1);
    double farthest = def->model == TUMBLE_MODEL_DISC ? FARTHEST_DISC_EDGE : FARTHEST_SPHERE_EDGE;
    return cutoff > 0 ? fmin(cutoff, farthest) : farthest;
}

profile profile_of(const tumble_generator_def *def) {
    double height = def->scale_height > 0 ? def->scale_height / def->scale_radius : 0.1;
    return (profile){def->model, edge_of(def), height};
}

static double cube(double x) {
    return x * x * x;
}

// Times 4 pi, for a sphere of unit mass with no edge.
static double uncut_density(tumble_model model, double radius) {
    if (model == TUMBLE_MODEL_HERNQUIST)
        return 2 / (radius * cube(1 + radius));
    double core = 1 + radius * radius;
    return 3 / (core * core * sqrt(core));
}

// No isotropic equilibrium has a step in density, so the whole profile is lowered until it reaches zero at the edge.
double profile_density(const profile *shape, double radius) {
    return uncut_density(shape->model, radius) - uncut_density(shape->model, shape->edge);
}

double profile_density_gradient(const profile *shape, double radius) {
    double fall =
        shape->model == TUMBLE_MODEL_HERNQUIST ? 1 / radius + 3 / (1 + radius) : 5 * radius / (1 + radius * radius);
    return -fall * uncut_density(shape->model, radius);
}

// Inside the edge, times a constant.
static double unscaled_mass_within(const profile *shape, double radius) {
    switch (shape->model) {
    case TUMBLE_MODEL_PLUMMER:
        return cube(radius / sqrt(1 + radius * radius)) - uncut_density(shape->model, shape->edge) * cube(radius) / 3;
    case TUMBLE_MODEL_HERNQUIST:
        return radius * radius / ((1 + radius) * (1 + radius)) -
               uncut_density(shape->model, shape->edge) * cube(radius) / 3;
    case TUMBLE_MODEL_DISC:
        return -expm1(-radius) - radius * exp(-radius);
    case TUMBLE_MODEL_SHELL:
        return fmax(cube(radius) - 1, 0);
    default:
        return cube(radius);
    }
}

double profile_mass_within(const profile *shape, double radius) {
    if (radius >= shape->edge)
        return 1;
    double within = unscaled_mass_within(shape, radius);
    return within > 0 ? within / unscaled_mass_within(shape, shape->edge) : 0;
}

double profile_radius_holding(const profile *shape, double mass) {
    if (shape->model == TUMBLE_MODEL_COLD_SPHERE)
        return cbrt(mass);
    if (shape->model == TUMBLE_MODEL_SHELL)
        return cbrt(1 + mass * (cube(shape->edge) - 1));
    double wanted = mass * unscaled_mass_within(shape, shape->edge);
    double low = 1e-10, high = shape->edge;
    for (int halving = 0; halving < 40; halving++) {
        double middle = sqrt(low * high);
        if (unscaled_mass_within(shape, middle) < wanted)
            low = middle;
        else
            high = middle;
    }
    return low;
}

double profile_mass_in_sphere(const profile *shape, double radius) {
    if (shape->model != TUMBLE_MODEL_DISC)
        return profile_mass_within(shape, radius);
    enum { LAYERS = 64 }; // of equal mass
    double between_poles = tanh(radius / shape->height), sum = 0;
    for (int layer = 0; layer < LAYERS; layer++) {
        double z = shape->height * atanh(between_poles * (layer + 0.5) / LAYERS);
        sum += profile_mass_within(shape, sqrt(radius * radius - z * z));
    }
    return between_poles * sum / LAYERS;
}

double profile_surface_density(const profile *shape, double radius) {
    return exp(-radius) / (2 * PI * unscaled_mass_within(shape, shape->edge));
}

double profile_vertical_density(const profile *shape, double z) {
    double fall = exp(-2 * fabs(z) / shape->height);
    return 2 * fall / (shape->height * (1 + fall) * (1 + fall));
}
