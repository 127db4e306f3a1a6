// Rings are summed into a thin sheet, and sheets into a thick disc. Plummer softening acts on a sheet as extra height,
// so one table of the sheet's pull by distance serves every height and softening. Lengths are in the disc's own unit.
#include "scene/generate/disc_gravity.h"

#include "core/vector.h"
#include "scene/generate/log_grid.h"

enum { DISTANCES = 48, SHEETS = 64 };

static const double HALF_THICKNESS = 8; // in scale heights; 2e-7 of the mass is further from the plane

typedef struct sheet_table {
    log_grid distances;
    double radial[DISTANCES], vertical[DISTANCES];
} sheet_table;

// A ring of unit mass has the potential -1 / M(far, near), with M the arithmetic-geometric mean of the distances to
// its farthest and nearest points (Gauss). M's derivatives are carried through the iteration.
static pull ring_pull(double radius, double ring_radius, double z) {
    double sum = radius + ring_radius, difference = radius - ring_radius;
    double far = sqrt(sum * sum + z * z), near = sqrt(difference * difference + z * z);
    double high = far, low = near, high_by_near = 0, low_by_near = 1;
    while (high - low > 1e-6 * high) {
        double geometric = sqrt(high * low), by_near = (high_by_near * low + high * low_by_near) / (2 * geometric);
        high = (high + low) / 2;
        high_by_near = (high_by_near + low_by_near) / 2;
        low = geometric;
        low_by_near = by_near;
    }
    double mean = (high + low) / 2, by_near = (high_by_near + low_by_near) / 2, by_far = (mean - near * by_near) / far;
    return (pull){(by_far * sum / far + by_near * difference / near) / (mean * mean),
                  (by_far / far + by_near / near) * z / (mean * mean)};
}

// Adds the rings from `inner` to `outer` by Gauss-Legendre panels, which are `width` wide at `focus` and grow with the
// distance from it.
static void add_rings(pull *total, const profile *shape, double radius, double z, double inner, double outer,
                      double focus, double width) {
    static const double points[] = {0.0694318442029737, 0.3300094782075719, 0.6699905217924281, 0.9305681557970263};
    static const double weights[] = {0.1739274225687269, 0.3260725774312731, 0.3260725774312731, 0.1739274225687269};
    if (inner >= outer)
        return;
    double start = asinh((inner - focus) / width), span = asinh((outer - focus) / width) - start;
    int panels = (int)ceil(span);
    for (int panel = 0; panel < panels; panel++)
        for (int point = 0; point < 4; point++) {
            double stretch = start + span * (panel + points[point]) / panels, ring = focus + width * sinh(stretch);
            double ring_width = weights[point] * span / panels * width * cosh(stretch);
            double mass = 2 * PI * ring * ring_width * profile_surface_density(shape, ring);
            pull of_ring = ring_pull(radius, ring, z);
            total->radial += mass * of_ring.radial;
            total->vertical += mass * of_ring.vertical;
        }
}

// Two places need care: the centre, which has the mass, and the rings just under the point.
static pull sheet_pull(const profile *shape, double radius, double z) {
    pull total = {0, 0};
    add_rings(&total, shape, radius, z, 0, fmin(radius / 2, shape->edge), 0, 1);
    add_rings(&total, shape, radius, z, radius / 2, shape->edge, radius, fmin(z, 1));
    return total;
}

static void tabulate_sheet(sheet_table *table, const source *disc, double radius, double highest) {
    double softest = disc->softening.lengths[disc->softening.terms - 1] / disc->length;
    double farthest = hypot(highest + HALF_THICKNESS * disc->shape.height, softest);
    table->distances = log_grid_between(HALF_THICKNESS * disc->shape.height / (2 * SHEETS), farthest, DISTANCES);
    for (int node = 0; node < DISTANCES; node++) {
        pull here = sheet_pull(&disc->shape, radius, log_grid_at(&table->distances, node));
        table->radial[node] = here.radial;
        table->vertical[node] = here.vertical;
    }
}

static pull softened_sheet_pull(const sheet_table *table, const source *disc, double z) {
    pull total = {0, 0};
    for (int term = 0; term < disc->softening.terms; term++) {
        double softening = disc->softening.lengths[term] / disc->length, weight = disc->softening.weights[term];
        double distance = sqrt(z * z + softening * softening), place = log_grid_place(&table->distances, distance);
        total.radial += weight * log_grid_cubic(&table->distances, table->radial, place);
        total.vertical += weight * log_grid_cubic(&table->distances, table->vertical, place) * z / distance;
    }
    return total;
}

// Sheets are taken in pairs, equally far below and above the point, which makes the integrand smooth.
static pull thick_disc_pull(const sheet_table *table, const source *disc, double z) {
    double reach = HALF_THICKNESS * disc->shape.height, nearest = fmax(z - reach, 0);
    double step = (z + reach - nearest) / SHEETS;
    pull total = {0, 0};
    for (int sheet = 0; sheet < SHEETS; sheet++) {
        double distance = nearest + (sheet + 0.5) * step;
        double below = profile_vertical_density(&disc->shape, z - distance);
        double above = profile_vertical_density(&disc->shape, z + distance);
        pull of_sheet = softened_sheet_pull(table, disc, distance);
        total.radial += step * (below + above) * of_sheet.radial;
        total.vertical += step * (below - above) * of_sheet.vertical;
    }
    return total;
}

void disc_gravity_add(const source *disc, double radius, double height_step, int count, pull *column) {
    if (disc->strength == 0)
        return;
    sheet_table table;
    tabulate_sheet(&table, disc, radius / disc->length, (count - 1) * height_step / disc->length);
    double unit = disc->strength / (disc->length * disc->length);
    for (int level = 0; level < count; level++) {
        pull here = thick_disc_pull(&table, disc, level * height_step / disc->length);
        column[level].radial += unit * here.radial;
        column[level].vertical += unit * here.vertical;
    }
}
