// Mass properties of unions of spheres, and reading their templates.
#include "geometry/clump.h"
#include "geometry/meshes.h"

#include <stdio.h>

static double spheres[4 * TUMBLE_MAX_CLUMP_SPHERES];

static tumble_clump_info measured(size_t count) {
    tumble_clump_info info = tumble_default_clump_info();
    assert_ok(tumble_measure_clump(spheres, count, &info));
    return info;
}

// Unit spheres a radius apart are two caps, each from z = -1/2 to 1 about its own centre.
static void an_overlap_counts_once(void **state) {
    (void)state;
    vec3 axis = vec3_scale(vec3_of(1, 2, 2), 1.0 / 3), start = {5, -3, 100};
    vec3_store(spheres, start);
    vec3_store(spheres + 4, vec3_add(start, axis));
    spheres[3] = spheres[7] = 1;
    double volume = 9 * PI / 4, about_axis = 153 * PI / 160 / volume, along_axis = 189 * PI / 160 / volume;
    tumble_clump_info info = measured(2);
    assert_relative(info.volume, volume, 2e-5);
    assert_relative(info.bounding_radius, 1.5, 2e-5);
    assert_below(vec3_length(vec3_sub(vec3_load(info.centre), vec3_add_scaled(start, axis, 0.5))), 2e-5);
    assert_relative(info.principal_moments[0], about_axis, 2e-5);
    assert_relative(info.principal_moments[2], about_axis / 2 + along_axis, 2e-5);
    clump_properties found;
    assert_ok(clump_measure(spheres, 2, &found));
    assert_relative(found.inertia[1][2], (about_axis / 2 - along_axis) * axis.y * axis.z, 1e-4);
}

static void the_most_spheres_are_measured_apart_or_nested(void **state) {
    (void)state;
    random_stream stream = random_start(4, 0);
    double volume = 0;
    for (size_t i = 0; i < TUMBLE_MAX_CLUMP_SPHERES; i++) {
        vec3_store(spheres + 4 * i, vec3_of(0, 30.0 * (double)i, 0));
        spheres[4 * i + 3] = 0.05 + random_uniform(&stream);
        volume += 4 * PI / 3 * pow(spheres[4 * i + 3], 3);
    }
    assert_relative(measured(TUMBLE_MAX_CLUMP_SPHERES).volume, volume, 1e-4);
    for (size_t i = 0; i < TUMBLE_MAX_CLUMP_SPHERES; i++) {
        vec3_store(spheres + 4 * i, random_point(&stream, i ? 0.1 : 0));
        spheres[4 * i + 3] = i ? 0.9 : 1;
    }
    tumble_clump_info info = measured(TUMBLE_MAX_CLUMP_SPHERES);
    assert_relative(info.radius, 1, 3e-5);
    assert_relative(info.principal_moments[1], 0.4, 1e-4);
}

// The file's comments give its volume, to about four digits.
static void a_public_template_is_read(void **state) {
    (void)state;
    size_t count;
    assert_ok(tumble_read_clump(shared_file("data/grains/3_clump.csv"), spheres, &count));
    assert_int_equal(count, 3);
    assert_relative(measured(count).volume, 5.5886717, 2e-4);
}

static tumble_status read_text(const char *text, size_t *count) {
    const char *path = scratch_file("clump.csv");
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
    return tumble_read_clump(path, spheres, count);
}

static void templates_are_read_by_column_name_or_refused(void **state) {
    (void)state;
    size_t count;
    assert_ok(read_text("# two\nr,x,y,z\n0.5,1,2,3\n2,4,5,6\n# a, b, c", &count));
    assert_int_equal(count, 2);
    assert_memory_equal(spheres, ((double[]){1, 2, 3, 0.5, 4, 5, 6, 2}), 8 * sizeof(double));
    assert_refused(read_text("x,y,z\n1,2,3\n", &count), TUMBLE_BAD_INPUT, "clump.csv: a clump needs a column of radii");
    assert_refused(read_text("x,y,z,r\n", &count), TUMBLE_BAD_INPUT, "not 0");
    assert_refused(read_text("x,y,z,r\n1,2,3,0\n", &count), TUMBLE_BAD_INPUT, "radius of zero");
    clump_properties found;
    assert_refused(clump_measure(spheres, 1, &found), TUMBLE_BAD_INPUT, "radius must be positive");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overlap_counts_once),
        cmocka_unit_test(the_most_spheres_are_measured_apart_or_nested),
        cmocka_unit_test(a_public_template_is_read),
        cmocka_unit_test(templates_are_read_by_column_name_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
