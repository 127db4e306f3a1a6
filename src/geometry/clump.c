// The union is integrated exactly along lines parallel to x, which pierce the y-z plane in a square lattice.
#include "geometry/clump.h"

#include "core/sized.h"
#include "geometry/moments.h"
#include "geometry/triangle_tree.h"
#include "tumble/fill.h"

enum { LINES_ACROSS_PATCH = 8 };

// In lattice spacings, from the first sphere's centre.
typedef struct ball {
    vec3 centre;
    double radius;
} ball;

static void add_chord(volume_moments *sums, double from, double to, double y, double z) {
    double length = to - from, middle[3] = {(from + to) / 2, y, z};
    sums->volume += length;
    sums->second[0][0] += length * length * length / 12;
    for (int i = 0; i < 3; i++) {
        sums->first[i] += length * middle[i];
        for (int j = 0; j < 3; j++)
            sums->second[i][j] += length * (middle[i] * middle[j]);
    }
}

// The balls are in order of x, so a new chord can join only the latest ones.
static void add_line(volume_moments *sums, const ball *balls, const uint16_t *near, size_t count, double y, double z) {
    double starts[TUMBLE_MAX_CLUMP_SPHERES], ends[TUMBLE_MAX_CLUMP_SPHERES];
    size_t chords = 0;
    for (size_t i = 0; i < count; i++) {
        const ball *next = &balls[near[i]];
        vec3 aside = vec3_of(0, y - next->centre.y, z - next->centre.z);
        double half_squared = next->radius * next->radius - vec3_dot(aside, aside);
        if (half_squared <= 0)
            continue;
        double start = next->centre.x - sqrt(half_squared), end = next->centre.x + sqrt(half_squared);
        for (; chords > 0 && ends[chords - 1] >= start; chords--) {
            start = MIN(start, starts[chords - 1]);
            end = MAX(end, ends[chords - 1]);
        }
        starts[chords] = start;
        ends[chords++] = end;
    }
    for (size_t i = 0; i < chords; i++)
        add_chord(sums, starts[i], ends[i], y, z);
}

// Halving the square again and again skips empty space and distant balls.
static void add_square(volume_moments *sums, const ball *balls, const uint16_t *candidates, size_t candidate_count,
                       double y, double z, double side) {
    uint16_t near[TUMBLE_MAX_CLUMP_SPHERES];
    size_t count = 0;
    for (size_t i = 0; i < candidate_count; i++) {
        const ball *next = &balls[candidates[i]];
        vec3 at = vec3_of(0, next->centre.y, next->centre.z);
        if (box_gap_squared(vec3_of(0, y, z), vec3_of(0, y + side, z + side), at) < next->radius * next->radius)
            near[count++] = candidates[i];
    }
    if (count == 0)
        return;
    int parts = side > LINES_ACROSS_PATCH ? 2 : LINES_ACROSS_PATCH;
    for (int row = 0; row < parts; row++)
        for (int column = 0; column < parts; column++)
            if (side > LINES_ACROSS_PATCH)
                add_square(sums, balls, near, count, y + row * side / 2, z + column * side / 2, side / 2);
            else
                add_line(sums, balls, near, count, y + row + 0.5, z + column + 0.5);
}

static tumble_status check_spheres(const double *spheres, size_t count) {
    REQUIRE(count >= 1 && count <= TUMBLE_MAX_CLUMP_SPHERES, "a clump needs from 1 to %d spheres, not %zu",
            TUMBLE_MAX_CLUMP_SPHERES, count);
    REQUIRE(spheres, "a clump's spheres are NULL");
    for (size_t i = 0; i < count; i++) {
        double radius = spheres[4 * i + 3];
        REQUIRE(vec3_is_finite(vec3_load(spheres + 4 * i)), "sphere %zu of the clump: its position must be finite", i);
        REQUIRE(radius > 1e-100 && radius < 1e100,
                "sphere %zu of the clump: its radius must be positive and finite, not %g", i, radius);
    }
    return TUMBLE_OK;
}

// The error goes as (spacing / radius)^2, and the time as the number of chords.
static double choose_spacing(const double *spheres, size_t count) {
    double shadows = 0, chords = fmin(2.5e7, 4e5 * (double)count);
    for (size_t i = 0; i < count; i++)
        shadows += PI * spheres[4 * i + 3] * spheres[4 * i + 3];
    return sqrt(shadows / chords);
}

tumble_status clump_measure(const double *spheres, size_t count, clump_properties *found) {
    TRY(check_spheres(spheres, count));
    double spacing = choose_spacing(spheres, count), half_side = LINES_ACROSS_PATCH;
    ball balls[TUMBLE_MAX_CLUMP_SPHERES];
    uint16_t by_x[TUMBLE_MAX_CLUMP_SPHERES];
    for (size_t i = 0; i < count; i++) {
        vec3 offset = vec3_sub(vec3_load(spheres + 4 * i), vec3_load(spheres));
        balls[i] = (ball){vec3_scale(offset, 1 / spacing), spheres[4 * i + 3] / spacing};
        REQUIRE(vec3_reach(balls[i].centre) < 1e12, "sphere %zu of the clump is too far from the first for their size",
                i);
        while (half_side < vec3_reach(balls[i].centre) + balls[i].radius)
            half_side *= 2;
        size_t place = i;
        for (; place > 0 && balls[by_x[place - 1]].centre.x > balls[i].centre.x; place--)
            by_x[place] = by_x[place - 1];
        by_x[place] = (uint16_t)i;
    }
    volume_moments sums = {0};
    add_square(&sums, balls, by_x, count, -half_side, -half_side, 2 * half_side);
    moments_to_inertia(&sums, &found->centre, found->inertia);
    found->volume = sums.volume * spacing * spacing * spacing;
    found->centre = vec3_add_scaled(vec3_load(spheres), found->centre, spacing);
    for (int row = 0; row < 3; row++)
        vec3_store(found->inertia[row], vec3_scale(vec3_load(found->inertia[row]), spacing * spacing));
    return TUMBLE_OK;
}

tumble_status tumble_measure_clump(const double *spheres, size_t sphere_count, tumble_clump_info *info) {
    clump_properties found;
    TRY(clump_measure(spheres, sphere_count, &found));
    tumble_clump_info ours = tumble_default_clump_info();
    ours.volume = found.volume;
    ours.radius = cbrt(found.volume * 3 / (4 * PI));
    vec3_store(ours.centre, found.centre);
    principal_moments(found.inertia, ours.principal_moments);
    for (const double *sphere = spheres; sphere < spheres + 4 * sphere_count; sphere += 4)
        ours.bounding_radius =
            fmax(ours.bounding_radius, vec3_length(vec3_sub(vec3_load(sphere), found.centre)) + sphere[3]);
    return sized_write(info, &ours, "tumble_clump_info");
}
