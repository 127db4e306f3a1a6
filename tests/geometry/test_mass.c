// Mass properties, held to closed forms, to sums over cells and to a published asteroid.
#include "geometry/figures.h"
#include "geometry/mass.h"

static mass_properties mass_of(tumble_shape_def def) {
    shape form;
    mass_properties found;
    assert_ok(shape_from_def(&def, &form));
    assert_ok(shape_mass(&form, &found));
    return found;
}

static void assert_same_mass(mass_properties found, mass_properties expected, double tolerance) {
    assert_relative(found.mass, expected.mass, tolerance);
    assert_below(vec3_length(vec3_sub(found.centre, expected.centre)), tolerance);
    for (int i = 0; i < 9; i++)
        assert_near(found.inertia[i / 3][i % 3], expected.inertia[i / 3][i % 3], tolerance * expected.inertia[0][0]);
}

static mass_properties textbook(double mass, double centre, double x, double y, double z) {
    return (mass_properties){mass, {0, 0, centre}, {{mass * x, 0, 0}, {0, mass * y, 0}, {0, 0, mass * z}}};
}

static void solids_match_the_textbook(void **state) {
    (void)state;
    assert_same_mass(mass_of(round_def(TUMBLE_SHAPE_SPHERE, 3, 0, 0)), textbook(36 * PI, 0, 3.6, 3.6, 3.6), 1e-14);
    assert_same_mass(mass_of(box_def(1, 2, 3)), textbook(6, 0, 13.0 / 12, 10.0 / 12, 5.0 / 12), 1e-14);
    assert_same_mass(mass_of(round_def(TUMBLE_SHAPE_CYLINDER, 2, 0, 6)), textbook(24 * PI, 0, 4, 4, 2), 1e-14);
    assert_same_mass(mass_of(round_def(TUMBLE_SHAPE_CONE, 2, 0, 12)), textbook(16 * PI, -3, 6, 6, 1.2), 1e-14);
}

static void capsules_and_cut_cones_match_a_stack_of_discs(void **state) {
    (void)state;
    enum { DISCS = 4000 };
    for (int is_cone = 0; is_cone < 2; is_cone++) {
        mass_properties sum = {0};
        for (int i = 0; i < DISCS; i++) {
            double z = 4 * (i + 0.5) / DISCS - 2;
            double square = is_cone ? pow(1 + z / 4, 2) : 0.25 - pow(fmax(fabs(z) - 1.5, 0), 2);
            sum = mass_sum(sum, textbook(PI * square * 4 / DISCS, z, square / 4, square / 4, square / 2));
        }
        assert_same_mass(
            mass_of(round_def(is_cone ? TUMBLE_SHAPE_CONE : TUMBLE_SHAPE_CAPSULE, 0.5, 1.5, is_cone ? 4 : 3)), sum,
            1e-6);
    }
}

static void a_posed_box_is_its_mesh_and_its_halves(void **state) {
    (void)state;
    random_stream stream = random_start(5, 0);
    for (int i = 0; i < 20; i++) {
        pose at = {random_point(&stream, 3), random_turn(&stream)};
        tumble_shape_def box = box_def(1, 2, 3), half = box_def(1, 2, 1.5);
        vec3_store(box.position, at.position);
        quaternion_store(box.orientation, at.orientation);
        mass_properties whole = mass_of(box);
        vec3 corners[8], moments;
        box_corners(vec3_of(1, 2, 3), at.position, at.orientation, corners);
        // One with a hole counts by its hull.
        tumble_mesh *mesh = mesh_of(corners, 8, box_indices, i % 2 ? 12 : 10);
        assert_same_mass(mass_of(mesh_def(i % 3 ? TUMBLE_SHAPE_MESH : TUMBLE_SHAPE_CONVEX, mesh)), whole, 1e-12);
        tumble_mesh_destroy(mesh);
        half.position[2] = 0.75;
        mass_properties upper = mass_of(half);
        half.position[2] = -0.75;
        assert_same_mass(mass_moved(mass_sum(upper, mass_of(half)), at), whole, 1e-13);
        quaternion axes;
        principal_axes(whole.inertia, &moments, &axes);
        assert_same_mass(
            mass_moved(textbook(6, 0, moments.x / 6, moments.y / 6, moments.z / 6), (pose){at.position, axes}), whole,
            1e-13);
    }
}

static void a_diagonal_tensor_keeps_its_axes(void **state) {
    (void)state;
    vec3 moments;
    quaternion axes;
    mass_properties heavy = mass_scaled(mass_of(box_def(1, 2, 3)), 2);
    principal_axes(heavy.inertia, &moments, &axes);
    assert_true(axes.w == 1 && vec3_reach(axes.axis) == 0);
    assert_below(vec3_length(vec3_sub(moments, vec3_of(13, 10, 5))), 1e-14);
}

static void itokawa_has_its_known_moments(void **state) {
    (void)state;
    tumble_mesh *mesh;
    assert_ok(tumble_mesh_read(shared_file("data/meshes/25143itokawa.tab"), TUMBLE_MESH_AUTO, 1, &mesh));
    mass_properties found = mass_of(mesh_def(TUMBLE_SHAPE_MESH, mesh));
    double moments[3];
    assert_true(mass_of(mesh_def(TUMBLE_SHAPE_CONVEX, mesh)).mass > found.mass);
    principal_moments(found.inertia, moments);
    assert_near(found.mass, 0.02405975, 1e-8);
    assert_near(moments[0] / found.mass, 0.00829432, 1e-8);
    assert_near(moments[1] / found.mass, 0.01948317, 1e-8);
    assert_near(moments[2] / found.mass, 0.02050207, 1e-8);
    tumble_mesh_destroy(mesh);
}

static void shapes_with_no_mass_are_refused_by_name(void **state) {
    (void)state;
    tumble_mesh *square = box_mesh(vec3_of(1, 1, 1), 2);
    tumble_shape_def defs[] = {tumble_default_shape(TUMBLE_SHAPE_PLANE), mesh_def(TUMBLE_SHAPE_HEIGHTFIELD, square),
                               box_def(1, 1, 1), round_def(TUMBLE_SHAPE_CONE, 1, 0, 1),
                               mesh_def(TUMBLE_SHAPE_MESH, square)};
    static const char *const words[] = {"plane", "height field", "container", "`open` cone", "flat"};
    defs[2].inside = defs[3].open = true;
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        shape form;
        mass_properties found;
        assert_ok(shape_from_def(defs + i, &form));
        assert_refused(shape_mass(&form, &found), TUMBLE_BAD_INPUT, words[i]);
    }
    tumble_mesh_destroy(square);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_match_the_textbook),
        cmocka_unit_test(capsules_and_cut_cones_match_a_stack_of_discs),
        cmocka_unit_test(a_posed_box_is_its_mesh_and_its_halves),
        cmocka_unit_test(a_diagonal_tensor_keeps_its_axes),
        cmocka_unit_test(itokawa_has_its_known_moments),
        cmocka_unit_test(shapes_with_no_mass_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
