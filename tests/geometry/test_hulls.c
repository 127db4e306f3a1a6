// Convex hulls, height fields, and the table that keeps each figure once.
#include "geometry/figures.h"
#include "geometry/hull.h"

// A lattice of points that fills a turned box, rounded as a file would.
static void coplanar_faces_merge_at_any_scale(void **state) {
    (void)state;
    random_stream stream = random_start(5, 0);
    for (int power = -6; power <= 6; power++) {
        quaternion turn = random_turn(&stream);
        vec3 points[125];
        double scale = pow(10, power);
        for (int i = 0; i < 125; i++) {
            int x = i % 5, y = i / 5 % 5, z = i / 25;
            points[i] = real3_widen(real3_narrow(vec3_scale(quaternion_turn(turn, vec3_of(x, 2 * y, 3 * z)), scale)));
        }
        hull polygons;
        assert_ok(hull_of_points(points, COUNT_OF(points), &polygons));
        assert_int_equal(polygons.vertex_count, 8);
        assert_int_equal(polygons.face_count, 6);
        hull_free(&polygons);
        tumble_mesh *mesh;
        assert_ok(tumble_mesh_hull_of_points((const double *)points, COUNT_OF(points), &mesh));
        assert_relative(info_of(mesh).volume, 384 * pow(scale, 3), 1e-6);
        tumble_mesh_destroy(mesh);
    }
}

static void a_hull_holds_its_mesh_and_can_be_filled(void **state) {
    (void)state;
    tumble_mesh *torus = torus_mesh(2, 1), *wrapped, *copy;
    assert_ok(tumble_mesh_hull(torus, &wrapped));
    // A cylinder, and by Pappus's theorem the outer half of the tube; the facets lose a little.
    assert_relative(info_of(wrapped).volume, 8 * PI + PI * PI * (2 + 4 / (3 * PI)), 0.012);
    assert_ok(tumble_mesh_copy(torus, &copy));
    assert_true(copy->digest == torus->digest && wrapped->digest != torus->digest);
    tumble_shape_def def = mesh_def(TUMBLE_SHAPE_CONVEX, torus);
    shape one, other;
    assert_ok(shape_from_def(&def, &one));
    assert_ok(shape_from_def(&def, &other));
    assert_true(one.mesh == other.mesh && one.mesh->digest == wrapped->digest && one.solid.mesh_use == MESH_CONVEX);
    // The hull's middle is a hole in the mesh.
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_LATTICE);
    tumble_filling grains = tumble_default_filling();
    fill.shape = &def;
    fill.min_radius = fill.max_radius = 0.2;
    assert_ok(tumble_fill(&fill, &grains));
    double innermost = INFINITY;
    for (size_t i = 0; i < grains.count; i++) {
        vec3 centre = vec3_load(grains.positions + 3 * i);
        innermost = fmin(innermost, vec3_length(centre));
        assert_below(hypot(fmax(hypot(centre.x, centre.y) - 2, 0), centre.z), 0.8 + 1e-9);
    }
    assert_below(innermost, 0.35);
    tumble_filling_free(&grains);
    tumble_mesh_destroy(torus);
    tumble_mesh_destroy(wrapped);
    tumble_mesh_destroy(copy);
}

static void bad_hulls_are_refused(void **state) {
    (void)state;
    tumble_mesh *mesh;
    double plane[] = {0, 0, 0, 1, 0, 1, 0, 1, 1, 1, 1, 2}, line[] = {0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3},
           spot[12] = {0};
    assert_refused(tumble_mesh_hull_of_points(plane, 4, &mesh), TUMBLE_BAD_INPUT,
                   "flat: its points all lie in one plane");
    assert_refused(tumble_mesh_hull_of_points(line, 4, &mesh), TUMBLE_BAD_INPUT, "on one line");
    assert_refused(tumble_mesh_hull_of_points(spot, 4, &mesh), TUMBLE_BAD_INPUT, "at one place");
    assert_refused(tumble_mesh_hull_of_points(plane, 3, &mesh), TUMBLE_BAD_INPUT, "only 3 points");
    plane[7] = NAN;
    assert_refused(tumble_mesh_hull_of_points(plane, 4, &mesh), TUMBLE_BAD_INPUT, "point 2");
    assert_null(mesh);
}

static void heights_rise_by_column_and_row(void **state) {
    (void)state;
    double heights[] = {0, 1, 2, 10, 11, 12}, size[] = {4, 6, 0.5}, distances[2];
    double corners[] = {2, -3, 1, -2, 3, 5};
    tumble_mesh *mesh;
    assert_ok(tumble_mesh_from_heights(heights, 3, 2, size, &mesh));
    assert_ok(tumble_mesh_distances(mesh, corners, 2, distances));
    assert_below(distances[0] + distances[1], 1e-14);
    assert_relative(info_of(mesh).area, 24 * sqrt(1 + 1.0 / 16 + 25.0 / 36), 1e-14);
    tumble_mesh_destroy(mesh);
    assert_refused(tumble_mesh_from_heights(heights, 6, 1, size, &mesh), TUMBLE_BAD_INPUT, "at least 2");
    assert_refused(tumble_mesh_from_heights(heights, SIZE_MAX / 2, 4, size, &mesh), TUMBLE_BAD_INPUT, "at most");
    heights[5] = INFINITY;
    assert_refused(tumble_mesh_from_heights(heights, 3, 2, size, &mesh), TUMBLE_BAD_INPUT, "row 2, column 3");
    size[1] = 0;
    assert_refused(tumble_mesh_from_heights(heights, 3, 2, size, &mesh), TUMBLE_BAD_INPUT, "size");
}

static void figures_that_are_alike_are_kept_once(void **state) {
    (void)state;
    figure_table table = {0};
    u32 number;
    for (u32 i = 0; i < 5000; i++) {
        collider ball = {.solid = {.size = {1 + i % 1000, 1 + i % 1000, 0}, .kind = SOLID_SPHERE}};
        assert_ok(figure_table_add(&table, &ball, NULL, NULL, i % 2, &number));
        assert_int_equal(number, i % 1000);
    }
    figure_table_clear(&table);
    tumble_mesh *mesh = box_mesh(vec3_of(2, 4, 6), 10);
    collider cup = {
        .solid.kind = SOLID_MESH, .half_sides = {1, 2, 3}, .triangle_count = 10, .node_count = mesh->node_count};
    for (u32 i = 0; i < 4; i++) {
        assert_ok(figure_table_add(&table, &cup, mesh->triangles, mesh->nodes, i % 2, &number));
        assert_int_equal(number, i % 2);
    }
    assert_true(isinf(table.figures[0].thickness));
    assert_near(table.figures[1].thickness, 1, 1e-14);
    assert_near(table.figures[1].reach, sqrt(14), 1e-14);
    figure_table_release(&table);
    tumble_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coplanar_faces_merge_at_any_scale),
        cmocka_unit_test(a_hull_holds_its_mesh_and_can_be_filled),
        cmocka_unit_test(bad_hulls_are_refused),
        cmocka_unit_test(heights_rise_by_column_and_row),
        cmocka_unit_test(figures_that_are_alike_are_kept_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
