// Measures of meshes, and questions about points.
#include "geometry/mesh.h"
#include "geometry/meshes.h"

static void a_box_measures_the_same_however_it_is_wound(void **state) {
    (void)state;
    static const unsigned flips[] = {0, 0xfff, 0x5a3, 1};
    vec3 corners[8], centre = {1e4, -7, 3}, soup[36];
    box_corners(vec3_of(1, 2, 3), centre, quaternion_from_rotation(vec3_of(0.3, -1, 0.5)), corners);
    for (size_t choice = 0; choice < COUNT_OF(flips); choice++) {
        uint32_t indices[36];
        for (uint32_t i = 0; i < 36; i++) {
            soup[i] = corners[box_indices[i]];
            indices[i] = flips[choice] >> (i / 3) & 1 ? i / 3 * 3 + 2 - i % 3 : i;
        }
        tumble_mesh *mesh = mesh_of(soup, 36, indices, 12);
        tumble_mesh_info info = info_of(mesh);
        assert_true(info.closed && info.vertex_count == 8 && info.triangle_count == 12);
        assert_relative(info.volume, 6, 1e-10);
        assert_relative(info.area, 22, 1e-10);
        assert_below(vec3_length(vec3_sub(vec3_load(info.centre), centre)), 1e-10);
        assert_relative(info.principal_moments[0], 5.0 / 12, 1e-10);
        assert_relative(info.principal_moments[1], 10.0 / 12, 1e-10);
        assert_relative(info.principal_moments[2], 13.0 / 12, 1e-10);
        tumble_mesh_destroy(mesh);
    }
}

// The points line up with edges and vertices, where a careless ray counts twice.
static void a_box_within_a_box_is_a_hollow(void **state) {
    (void)state;
    vec3 corners[16];
    uint32_t indices[72];
    box_corners(vec3_of(6, 6, 6), vec3_of(0, 0, 0), quaternion_identity(), corners);
    box_corners(vec3_of(2, 2, 2), vec3_of(0, 0, 0), quaternion_identity(), corners + 8);
    for (uint32_t i = 0; i < 72; i++)
        indices[i] = box_indices[i % 36] + i / 36 * 8;
    tumble_mesh *mesh = mesh_of(corners, 16, indices, 24);
    assert_relative(info_of(mesh).volume, 208, 1e-14);
    for (int x = -4; x <= 4; x++)
        for (int y = -4; y <= 4; y++)
            for (int z = -4; z <= 4; z++) {
                double point[] = {x, y, z}, reach = vec3_reach(vec3_load(point));
                bool inside;
                assert_ok(tumble_mesh_contains(mesh, point, 1, &inside));
                assert_true(reach == 1 || reach == 3 || inside == (reach == 2));
            }
    tumble_mesh_destroy(mesh);
}

// As a kernel walks it.
static size_t triangles_within(const tumble_mesh *mesh, vec3 point, double reach) {
    size_t count = 0;
    for (u32 at = 0; at < mesh->node_count;) {
        tree_node node = mesh->nodes[at];
        bool is_hit = box_gap_squared(node.low, node.high, point) < reach * reach;
        for (u32 i = node.first; is_hit && i < node.first + node.count; i++)
            count += vec3_length(vec3_sub(triangle_nearest(mesh->triangles[i], point), point)) < reach;
        at = is_hit ? at + 1 : node.skip;
    }
    return count;
}

static void the_tree_agrees_with_brute_force(void **state) {
    (void)state;
    tumble_mesh *original = torus_mesh(2, 1), *mesh;
    assert_ok(tumble_mesh_copy(original, &mesh));
    tumble_mesh_destroy(original);
    random_stream stream = random_start(3, 0);
    for (int trial = 0; trial < 500; trial++) {
        vec3 point = random_point(&stream, 4);
        double least = INFINITY, distance, exact = torus_distance(2, 1, point);
        size_t near = 0;
        for (u32 i = 0; i < mesh->triangle_count; i++) {
            double gap = vec3_length(vec3_sub(triangle_nearest(mesh->triangles[i], point), point));
            least = fmin(least, gap);
            near += gap < 0.7;
        }
        bool inside;
        assert_ok(tumble_mesh_distances(mesh, (const double *)&point, 1, &distance));
        assert_ok(tumble_mesh_contains(mesh, (const double *)&point, 1, &inside));
        assert_near(distance, least, 1e-14);
        assert_near(inside ? -distance : distance, exact, 0.025);
        assert_int_equal(triangles_within(mesh, point, 0.7), near);
    }
    tumble_mesh_destroy(mesh);
}

// Vertex 8 splits an edge for one of its faces only, and a triangle with no area seals the gap.
static void repeats_and_triangles_with_no_area_are_skipped(void **state) {
    (void)state;
    vec3 corners[9];
    box_corners(vec3_of(2, 2, 2), vec3_of(0, 0, 0), quaternion_identity(), corners);
    corners[8] = vec3_of(0, -1, -1);
    uint32_t indices[48] = {0, 2, 8, 8, 2, 1, 0, 8, 1, 3, 3, 5, 3, 2, 1};
    memcpy(indices + 15, box_indices + 3, 33 * sizeof *indices);
    tumble_mesh *mesh = mesh_of(corners, 9, indices, 16);
    tumble_mesh_info info = info_of(mesh);
    assert_true(info.closed && info.triangle_count == 13 && info.skipped_triangles == 3);
    assert_relative(info.volume, 8, 1e-14);
    tumble_mesh_destroy(mesh);
}

static void an_open_mesh_has_no_inside(void **state) {
    (void)state;
    tumble_mesh *mesh = box_mesh(vec3_of(1, 1, 1), 10);
    tumble_mesh_info info = info_of(mesh);
    assert_true(!info.closed && info.open_edges == 4 && info.volume == 0);
    bool inside;
    assert_refused(tumble_mesh_contains(mesh, info.min, 1, &inside), TUMBLE_BAD_INPUT, "open");
    tumble_mesh_destroy(mesh);
}

static void bad_arrays_are_refused(void **state) {
    (void)state;
    double vertices[] = {0, 0, 0, 1, 0, 0, 2, 0, 0};
    uint32_t indices[] = {0, 1, 3};
    tumble_mesh *mesh;
    tumble_mesh_def def = {sizeof def, vertices, 3, indices, 0};
    assert_refused(tumble_mesh_create(&def, &mesh), TUMBLE_BAD_INPUT, "no triangles");
    def.triangle_count = 1;
    assert_refused(tumble_mesh_create(&def, &mesh), TUMBLE_BAD_INPUT, "names vertex 3");
    indices[2] = 2;
    assert_refused(tumble_mesh_create(&def, &mesh), TUMBLE_BAD_INPUT, "any area");
    vertices[4] = NAN;
    assert_refused(tumble_mesh_create(&def, &mesh), TUMBLE_BAD_INPUT, "not finite");
}

static void itokawa_has_its_known_measures(void **state) {
    (void)state;
    static const double moments[] = {0.00829432, 0.01948317, 0.02050207};
    tumble_mesh *mesh;
    assert_ok(tumble_mesh_read(shared_file("data/meshes/25143itokawa.tab"), TUMBLE_MESH_AUTO, 1000, &mesh));
    tumble_mesh_info info = info_of(mesh);
    assert_true(info.closed && info.vertex_count == 6098 && info.triangle_count == 12192);
    assert_relative(info.volume, 0.02405975e9, 1e-6);
    for (int axis = 0; axis < 3; axis++)
        assert_relative(info.principal_moments[axis], moments[axis] * 1e6, 1e-6);
    tumble_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_measures_the_same_however_it_is_wound),
        cmocka_unit_test(a_box_within_a_box_is_a_hollow),
        cmocka_unit_test(the_tree_agrees_with_brute_force),
        cmocka_unit_test(repeats_and_triangles_with_no_area_are_skipped),
        cmocka_unit_test(an_open_mesh_has_no_inside),
        cmocka_unit_test(bad_arrays_are_refused),
        cmocka_unit_test(itokawa_has_its_known_measures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
