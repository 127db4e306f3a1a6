// Binding energy is measured from the edge, so that no orbit leaves the model. Energy bin i lies between the depths of
// nodes i and i + 1, and the distribution function is taken as constant in it. See Binney and Tremaine (2008), 4.3.1.
#include "scene/generate/sphere.h"

#include "core/memory.h"
#include "core/vector.h"
#include "scene/generate/spherical_gravity.h"

enum { NODES = SPHERICAL_NODES, BINS = NODES - 1 };

// The share of the mass that may be out of place where the distribution function is negative and is taken as zero.
static const double LARGEST_MISFIT = 0.05;

struct sphere_speeds {
    spherical_gravity gravity;
    double depths[NODES];
    double widths[BINS]; // kept, since differences of depths lose their digits in a core
    double distribution[BINS];
    double running_densities[NODES * BINS / 2]; // at each node, from the bins outside it, summed from the edge
};

const size_t SPHERE_SPEEDS_BYTES = sizeof(sphere_speeds);

static size_t row_of(int node) {
    return (size_t)node * (size_t)(node - 1) / 2;
}

static tumble_status find_depths(sphere_speeds *speeds) {
    const spherical_gravity *gravity = &speeds->gravity;
    double before = 0;
    for (int node = 0; node < NODES; node++) {
        double radius = log_grid_at(&gravity->radii, node), here = gravity->pulls[node] * radius;
        REQUIRE(here > 0, "no equilibrium exists: nothing pulls inwards at %.3g scale radii", radius);
        if (node > 0) {
            speeds->widths[node - 1] = -gravity->radii.spacing * (before + here) / 2;
            speeds->depths[node] = speeds->depths[node - 1] + speeds->widths[node - 1];
        }
        before = here;
    }
    return TUMBLE_OK;
}

// Eddington's integral is exact between nodes for slopes (of density by depth) that are linear there.
static void invert_density(sphere_speeds *speeds, const profile *shape) {
    double slopes[NODES];
    for (int node = 0; node < NODES; node++)
        slopes[node] =
            -profile_density_gradient(shape, log_grid_at(&speeds->gravity.radii, node)) / speeds->gravity.pulls[node];
    for (int bin = 0; bin < BINS; bin++) {
        double below = speeds->widths[bin] / 2, root = sqrt(below);
        double sum = (slopes[bin + 1] - slopes[bin]) / root;
        for (int outer = bin - 1; outer >= 0; outer--) {
            below += speeds->widths[outer];
            double next_root = sqrt(below);
            sum += 2 * (slopes[outer + 1] - slopes[outer]) / (root + next_root);
            root = next_root;
        }
        sum += 2 * slopes[0] / (sqrt(speeds->depths[bin]) + sqrt(speeds->depths[bin + 1]));
        speeds->distribution[bin] = fmax(sum, 0) / (sqrt(8) * PI * PI);
    }
}

static double speed_cubed(double kinetic_energy) {
    return 2 * kinetic_energy * sqrt(2 * kinetic_energy);
}

// Gives the density that the distribution function puts at the node.
static double fill_row(sphere_speeds *speeds, int node) {
    double *row = speeds->running_densities + row_of(node);
    double kinetic_energy = 0, slower = 0;
    for (int bin = node - 1; bin >= 0; bin--) {
        kinetic_energy += speeds->widths[bin];
        double faster = speed_cubed(kinetic_energy);
        row[bin] = speeds->distribution[bin] * 4 * PI / 3 * (faster - slower);
        slower = faster;
    }
    for (int bin = 1; bin < node; bin++)
        row[bin] += row[bin - 1];
    return row[node - 1];
}

static tumble_status fill_rows(sphere_speeds *speeds, const profile *shape) {
    double mass = 0, misplaced = 0;
    for (int node = 1; node < NODES; node++) {
        double radius = log_grid_at(&speeds->gravity.radii, node), volume = radius * radius * radius;
        double wanted = profile_density(shape, radius);
        mass += wanted * volume;
        misplaced += fabs(fill_row(speeds, node) - wanted) * volume;
    }
    REQUIRE(misplaced <= LARGEST_MISFIT * mass,
            "no isotropic equilibrium exists: the %s model is too shallow for the potential it lies in (%.0f%% of its "
            "mass would move); make it more compact, or its companions less so",
            tumble_model_name(shape->model), 100 * misplaced / mass);
    return TUMBLE_OK;
}

tumble_status sphere_solve(const source_list *sources, sphere_speeds **speeds) {
    const profile *shape = &sources->items[0].shape;
    TRY(ALLOCATE(*speeds, 1, "a distribution function"));
    spherical_gravity_start(&(*speeds)->gravity, shape->edge);
    for (size_t i = 0; i < sources->count; i++)
        TRY(spherical_gravity_add(&(*speeds)->gravity, &sources->items[i]));
    TRY(find_depths(*speeds));
    invert_density(*speeds, shape);
    return fill_rows(*speeds, shape);
}

static int first_reaching(const double *rising, int count, double value) {
    int low = 0, high = count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (rising[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Draws at the nearest node, and keeps the ratio to the escape speed.
double sphere_speed(const sphere_speeds *speeds, double radius, double share) {
    const log_grid *radii = &speeds->gravity.radii;
    double place = log_grid_place(radii, radius);
    int node = MAX((int)lround(place), 1);
    const double *row = speeds->running_densities + row_of(node);
    double wanted = share * row[node - 1], depth = speeds->depths[node];
    int bin = first_reaching(row, node, wanted);
    double before = bin > 0 ? row[bin - 1] : 0, into_bin = (wanted - before) / (row[bin] - before);
    double fastest = speed_cubed(depth - speeds->depths[bin]), slowest = speed_cubed(depth - speeds->depths[bin + 1]);
    return cbrt(fastest + into_bin * (slowest - fastest)) * sqrt(log_grid_linear(radii, speeds->depths, place) / depth);
}
