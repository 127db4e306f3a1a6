// Every pair of convex figures, held to a search over directions for the plane that parts them most.
#include "geometry/figures.h"

typedef struct trial {
    vec3 normal;
    double gap;
} trial;

static trial parting_along(const rig *own, const touch_case *at, vec3 normal) {
    normal = vec3_scale(normal, 1 / vec3_length(normal));
    return (trial){normal, vec3_dot(at->position, normal) - extent_along(&own->shapes[at->second], normal) -
                               extent_along(&own->shapes[at->first], in_first_axes(at, vec3_scale(normal, -1)))};
}

// Its gap is never above the true one.
static trial best_parting(const rig *own, const touch_case *at, int steps, random_stream *stream) {
    const solid *second = &own->shapes[at->second].solid;
    if (second->kind == SOLID_PLANE)
        return parting_along(own, at, second->size);
    trial best = {.gap = -INFINITY};
    const vec3 axes[] = {at->x, at->y, at->z, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double stride = 0.3, shortening = pow(0.01, 1.0 / steps);
    for (int i = 0; i < 100 + steps; i++) {
        vec3 way = i < 12 ? vec3_scale(axes[i / 2], i % 2 ? 1 : -1) : random_direction(stream);
        if (i >= 12 && i < 30)
            way = vec3_cross(axes[i % 3], vec3_scale(axes[3 + i / 3 % 3], i < 21 ? 1 : -1));
        if (i >= 100)
            way = vec3_add_scaled(best.normal, way, stride *= shortening);
        trial tried = parting_along(own, at, way);
        best = tried.gap > best.gap ? tried : best;
    }
    return best;
}

static double thickness_of(const rig *own, const touch_case *at) {
    return fmin(own->table.figures[at->first].thickness, own->table.figures[at->second].thickness);
}

static double known_gaps[MOST_CASES];

// The gap and margin are in thicknesses. The first starts near the second's surface, and moves along their parting.
static void add_case(rig *own, u32 first, u32 second, double gap, double margin, random_stream *stream) {
    const figure *one = &own->table.figures[first], *other = &own->table.figures[second];
    quaternion turn = likely_turn(stream);
    vec3 start = random_direction(stream);
    start = vec3_scale(start, (isinf(other->reach) ? 0 : other->reach) * random_uniform(stream) + 0.6 * one->reach);
    rig_case(own, first, second, (pose){start, turn}, 0);
    touch_case *at = &own->cases[own->count - 1];
    double thickness = thickness_of(own, at);
    trial found = best_parting(own, at, 150, stream);
    at->position = vec3_add_scaled(at->position, found.normal, gap * thickness - found.gap);
    at->margin = margin * thickness;
    known_gaps[own->count - 1] = fmax(gap * thickness, best_parting(own, at, 150, stream).gap);
}

// The search is slow along a ridge, so it takes longer before it says that a contact was missed.
static double known_gap(const rig *own, u32 index) {
    random_stream stream = random_start(1, index);
    if (own->results[index].count == 0 && known_gaps[index] <= own->cases[index].margin)
        known_gaps[index] = fmax(known_gaps[index], best_parting(own, &own->cases[index], 20000, &stream).gap);
    return known_gaps[index];
}

// Boxes with parallel faces that are level pass each other by design.
static bool may_graze(const rig *own, const touch_case *at) {
    bool grazes = false;
    for (int i = 0; i < 6; i++) {
        vec3 axis = vec3_scale(vec3_of(i / 2 == 0, i / 2 == 1, i / 2 == 2), i % 2 ? 1 : -1);
        grazes |= vec3_reach(in_first_axes(at, axis)) > 0.9998 &&
                  fabs(parting_along(own, at, axis).gap) < 0.011 * thickness_of(own, at);
    }
    return grazes && own->shapes[at->first].solid.kind == SOLID_BOX && own->shapes[at->second].solid.kind == SOLID_BOX;
}

// Where there are several points, a face's normal may stand in for one within 0.045 of it.
static double stand_in_error(const rig *own, u32 index) {
    const figure *first = &own->table.figures[own->cases[index].first],
                 *second = &own->table.figures[own->cases[index].second];
    return own->results[index].patches[0].count > 1 && isfinite(second->reach)
               ? 0.045 * 2 * fmax(first->reach, second->reach)
               : 0;
}

// With points on both surfaces and a plane that parts the figures by their gap, that gap is the distance.
static void check_near_pair(const rig *own, u32 index) {
    const touch_case *at = &own->cases[index];
    const touch_result *found = &own->results[index];
    double thickness = thickness_of(own, at), tolerance = 0.006 * thickness, gap = least_gap(found);
    if (known_gap(own, index) > at->margin || (found->count == 0 && may_graze(own, at))) {
        assert_case(found->count, 0, 0);
        return;
    }
    assert_case(found->count, 1, 0);
    check_points(own, index, 0.01 * own->table.figures[at->first].thickness);
    assert_case(fmin(gap - known_gaps[index], 0), 0, tolerance + 0.01 * fabs(gap));

    assert_case(fmax(gap - parting_along(own, at, found->patches[0].normal).gap, 0), 0,
                tolerance + stand_in_error(own, index));
    if (gap < -tolerance)
        assert_case(fmax(known_gaps[index], 0), 0, 0);
}

// The normal leads out by little more than the least depth.
static void check_deep_pair(const rig *own, u32 index) {
    const touch_case *at = &own->cases[index];
    const touch_result *found = &own->results[index];
    double thickness = thickness_of(own, at), known = known_gap(own, index);
    if (known > -0.05 * thickness)
        return;
    assert_case(found->count, 1, 0);
    double gap = parting_along(own, at, found->patches[0].normal).gap;
    assert_case(fmin(least_gap(found) - known, 0), 0, 0.05 * thickness - 0.1 * known);
    assert_case(least_gap(found), gap, 0.02 * thickness + stand_in_error(own, index));
}

static void check_all_pairs(double scale, u32 repeats, bool is_deep) {
    rig *own = rig_of_convex_figures(scale);
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    rig_add(own, plane);
    random_stream stream = random_start(5, repeats);
    static const double gaps[][2] = {{0, 0.2},    {-0.003, 0.2}, {-0.03, 0.2}, {0.0005, 0.2},
                                     {0.03, 0.2}, {0.06, 0.04},  {0.7, 2},     {8, 30}};
    for (u32 first = 0; first < CONVEX_COUNT; first++)
        for (u32 second = 0; second <= CONVEX_COUNT; second++)
            for (u32 i = 0; i < repeats; i++)
                add_case(own, first, second, is_deep ? -0.2 - 1.5 * random_uniform(&stream) : gaps[i % 8][0],
                         gaps[i % 8][1], &stream);
    rig_check(own, is_deep ? check_deep_pair : check_near_pair);
    rig_destroy(own);
}

static void gaps_and_shallow_overlaps_are_true(void **state) {
    (void)state;
    check_all_pairs(1, 24, false);
}

static void deep_overlaps_take_a_short_way_out(void **state) {
    (void)state;
    check_all_pairs(1, 10, true);
}

static void units_do_not_matter(void **state) {
    (void)state;
    check_all_pairs(1e-6, 8, false);
    check_all_pairs(1e6, 8, false);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_and_shallow_overlaps_are_true),
        cmocka_unit_test(deep_overlaps_take_a_short_way_out),
        cmocka_unit_test(units_do_not_matter),
    };
    return run_on_backend(argc, argv, tests);
}
