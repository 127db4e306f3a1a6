// Nearest points on shapes and triangles, against closed forms and dense samples of their surfaces.
#include "geometry/meshes.h"
#include "geometry/shape.h"

static solid round_solid(tumble_shape_kind kind, double radius, double top_radius, bool inside, bool open) {
    tumble_shape_def def = tumble_default_shape(kind);
    def.radius = radius;
    def.top_radius = top_radius;
    def.length = 2;
    def.inside = inside;
    def.open = open;
    shape made;
    assert_ok(shape_from_def(&def, &made));
    return made.solid;
}

static void assert_surface(surface_point found, vec3 normal, double distance) {
    assert_near(found.distance, distance, 1e-14);
    assert_below(vec3_length(vec3_sub(found.normal, normal)), 1e-14);
}

static void spheres_capsules_planes_and_boxes_match_closed_forms(void **state) {
    (void)state;
    solid sphere = round_solid(TUMBLE_SHAPE_SPHERE, 2, 0, false, false);
    solid capsule = round_solid(TUMBLE_SHAPE_CAPSULE, 6, 0, true, false);
    assert_surface(solid_nearest(sphere, 0, vec3_of(0, 3, 4)), vec3_of(0, 0.6, 0.8), 3);
    assert_surface(solid_nearest(capsule, 0, vec3_of(3, 0, -5)), vec3_of(-0.6, 0, 0.8), 1);
    assert_surface(solid_nearest(capsule, 0, vec3_of(0, 7, 0.5)), vec3_of(0, -1, 0), -1);
    solid plane = {.size = {0.6, 0.8, 0}, .kind = SOLID_PLANE}, box = {.size = {1, 2, 3}, .kind = SOLID_BOX};
    assert_surface(solid_nearest(plane, 0, vec3_of(-5, 0, 9)), plane.size, -3);
    assert_surface(solid_nearest(box, 0, vec3_of(-4, 6, 1)), vec3_of(-0.6, 0.8, 0), 5);
    assert_surface(solid_nearest(box, 0, vec3_of(0.2, 0, -2.5)), vec3_of(0, 0, -1), -0.5);
    box.is_inside = true;
    assert_int_equal(solid_face_count(box), 6);
    assert_surface(solid_nearest(box, 1, vec3_of(0.75, -1.5, 0)), vec3_of(-1, 0, 0), 0.25);
    assert_surface(solid_nearest(box, 2, vec3_of(0.75, -1.5, 0)), vec3_of(0, 1, 0), 0.5);
}

static double sampled_cone_distance(double bottom, double top, bool has_ends, vec3 point) {
    enum { SAMPLES = 2000 };
    double out = hypot(point.x, point.y), least = INFINITY;
    for (int i = 0; i <= SAMPLES; i++) {
        double share = (double)i / SAMPLES;
        least = fmin(least, hypot(out - bottom - share * (top - bottom), point.z + 1 - 2 * share));
        if (has_ends)
            least = fmin(least, fmin(hypot(out - share * bottom, point.z + 1), hypot(out - share * top, point.z - 1)));
    }
    return least;
}

static void check_cone_at(double bottom, double top, vec3 point) {
    bool is_within = fabs(point.z) < 1 && hypot(point.x, point.y) < bottom + (top - bottom) * (point.z + 1) / 2;
    for (int is_open = 0; is_open < 2; is_open++) {
        surface_point found = solid_nearest(round_solid(TUMBLE_SHAPE_CONE, bottom, top, false, is_open), 0, point);
        double distance = sampled_cone_distance(bottom, top, !is_open, point);
        vec3 foot = vec3_add_scaled(point, found.normal, -found.distance);
        assert_near(found.distance, is_within && !is_open ? -distance : distance, 1e-3);
        assert_near(vec3_length(found.normal), 1, 1e-14);
        assert_below(sampled_cone_distance(bottom, top, !is_open, foot), 1e-3);
    }
    solid container = round_solid(TUMBLE_SHAPE_CONE, bottom, top, true, false);
    double least = INFINITY;
    for (u32 face = 0; face < solid_face_count(container); face++)
        least = fmin(least, solid_nearest(container, face, point).distance);
    if (is_within)
        assert_near(least, sampled_cone_distance(bottom, top, true, point), 1e-3);
    else
        assert_true(least <= 0);
}

static void cones_and_cylinders_match_samples_of_their_outline(void **state) {
    (void)state;
    static const double radii[][2] = {{1, 1}, {1.5, 0}, {0, 0.7}, {0.3, 2}};
    random_stream stream = random_start(1, 0);
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        for (int trial = 0; trial < 150; trial++)
            check_cone_at(radii[i][0], radii[i][1], random_point(&stream, 3));
        for (int height = -3; height <= 3; height++)
            check_cone_at(radii[i][0], radii[i][1], vec3_of(0, 0, height / 2.0));
    }
}

static void a_centre_has_a_unit_normal(void **state) {
    (void)state;
    for (u32 kind = SOLID_SPHERE; kind <= SOLID_CONE; kind++)
        for (u32 is_inside = 0; is_inside < 2; is_inside++) {
            solid form = {{1, 1, kind != SOLID_SPHERE}, kind, is_inside, 0, 0};
            for (u32 face = 0; face < solid_face_count(form); face++)
                assert_near(vec3_length(solid_nearest(form, face, vec3_of(0, 0, 0)).normal), 1, 1e-15);
        }
}

// On a convex set, a point is the nearest when no corner lies at an acute angle from it.
static void triangles_and_slivers_give_their_nearest_point(void **state) {
    (void)state;
    random_stream stream = random_start(2, 0);
    for (int trial = 0; trial < 20000; trial++) {
        vec3 at[4];
        for (int i = 0; i < 4; i++)
            at[i] = random_point(&stream, 1);
        vec3 in_line = vec3_add_scaled(at[0], vec3_sub(at[1], at[0]), 3 * random_uniform(&stream) - 1);
        at[2] = vec3_add_scaled(in_line, at[2], pow(10, -(trial % 20)));
        triangle corners = {at[0], at[1], at[2]};
        vec3 nearest = triangle_nearest(corners, at[3]);
        for (int i = 0; i < 3; i++)
            assert_true(vec3_dot(vec3_sub(at[3], nearest), vec3_sub(at[i], nearest)) < 1e-7);
        assert_below(vec3_length(vec3_sub(triangle_nearest(corners, nearest), nearest)), 1e-7);
    }
    triangle flat = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}};
    assert_below(vec3_length(vec3_sub(triangle_nearest(flat, vec3_of(0.5, 1, 7)), vec3_of(0.5, 1, 0))), 1e-15);
    assert_below(vec3_length(vec3_sub(triangle_nearest(flat, vec3_of(2, 2, 1)), vec3_of(1, 1, 0))), 1e-15);
}

static void bad_shapes_are_refused_by_name(void **state) {
    (void)state;
    static const char *const lacks[] = {"radius", "sides", "radius", "radius", "both zero", "normal", "mesh is NULL"};
    shape made;
    for (size_t kind = 0; kind < COUNT_OF(lacks); kind++) {
        tumble_shape_def def = tumble_default_shape((tumble_shape_kind)kind);
        def.normal[2] = 0;
        assert_refused(shape_from_def(&def, &made), TUMBLE_BAD_INPUT, lacks[kind]);
    }
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE), open = plane, inside = plane, unturned = plane;
    open.open = inside.inside = true;
    unturned.orientation[0] = 0;
    assert_refused(shape_from_def(&open, &made), TUMBLE_BAD_INPUT, "`open`");
    assert_refused(shape_from_def(&inside, &made), TUMBLE_BAD_INPUT, "`inside`");
    assert_refused(shape_from_def(&unturned, &made), TUMBLE_BAD_INPUT, "orientation");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spheres_capsules_planes_and_boxes_match_closed_forms),
        cmocka_unit_test(cones_and_cylinders_match_samples_of_their_outline),
        cmocka_unit_test(a_centre_has_a_unit_normal),
        cmocka_unit_test(triangles_and_slivers_give_their_nearest_point),
        cmocka_unit_test(bad_shapes_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
