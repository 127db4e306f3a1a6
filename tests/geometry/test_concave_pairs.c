// Convex figures with meshes, height fields, containers and open shells.
#include "geometry/figures.h"

static const vec3 up = {0, 0, 1};

// The lowest point of a figure that is turned so lies this far below its origin.
static double depth_of(const rig *own, u32 number, quaternion turn, vec3 normal) {
    return extent_along(&own->shapes[number], quaternion_turn_back(turn, vec3_scale(normal, -1)));
}

// A square of cells with uneven corners and mixed windings, in the plane z = 0.
static tumble_mesh *flat_mesh(double side, u32 cells) {
    static vec3 vertices[41 * 41];
    static u32 indices[6 * 40 * 40];
    random_stream stream = random_start(2, cells);
    u32 width = cells + 1, count = 0;
    for (u32 i = 0; i < width * width; i++) {
        u32 column = i % width, row = i / width;
        double shift = row % 3 == 1 && column % cells && row < cells ? 0.4 * random_uniform(&stream) : 0;
        vertices[i] = vec3_of(side * ((column + shift) / cells - 0.5), side * ((row - shift) / cells - 0.5), 0);
        u32 cell[] = {i, i + 1, i + width + 1, i, i + width, i + width + 1};
        if (column < cells && row < cells)
            memcpy(indices + 6 * count++, cell, sizeof cell);
    }
    return mesh_of(vertices, width * width, indices, 2 * count);
}

static double expected_gaps[MOST_CASES];

// The case after it is the same figure on a plane.
static void check_like_plane(const rig *own, u32 index) {
    if (index % 2)
        return;
    const touch_result *found = &own->results[index], *on_plane = found + 1;
    double thickness = own->table.figures[own->cases[index].first].thickness;
    assert_case(found->count, 1, 0);
    assert_case(vec3_length(vec3_sub(found->patches[0].normal, up)), 0, 1e-6);
    // Well below the surface, the lowest point may lie under a triangle that the figure does not touch.
    assert_case(least_gap(found), expected_gaps[index],
                0.003 * thickness + 0.25 * fmax(-expected_gaps[index] - 0.05 * thickness, 0));
    check_points(own, index, 0.01 * thickness);
    // A figure that lies level keeps all of its width.
    for (u32 i = 0; i < on_plane->patches[0].count && own->cases[index].z.z == 1 && own->cases[index].first <= BUCKET;
         i++) {
        double nearest = INFINITY;
        for (u32 j = 0; j < found->patches[0].count; j++)
            nearest = fmin(nearest, vec3_length(vec3_sub(found->patches[0].points[j], on_plane->patches[0].points[i])));
        if (on_plane->patches[0].gaps[i] < least_gap(on_plane) + 1e-3 * thickness &&
            least_gap(on_plane) > -0.1 * thickness)
            assert_case(nearest, 0, 0.01 * thickness);
    }
}

static void check_flat_meshes(double scale, u32 repeats) {
    rig *own = rig_of_convex_figures(scale);
    u32 plane = rig_add(own, tumble_default_shape(TUMBLE_SHAPE_PLANE));
    u32 floors[] = {rig_add(own, mesh_def(TUMBLE_SHAPE_MESH, flat_mesh(10 * scale, 40))),
                    rig_add(own, mesh_def(TUMBLE_SHAPE_HEIGHTFIELD, flat_mesh(10 * scale, 8))),
                    rig_add(own, mesh_def(TUMBLE_SHAPE_MESH, flat_mesh(1000 * scale, 2)))};
    random_stream stream = random_start(5, repeats);
    static const double gaps[] = {0, -0.002, 0.02, -0.04, -0.3};
    for (u32 first = 0; first < CONVEX_COUNT; first++)
        for (u32 i = 0; i < repeats; i++) {
            quaternion turn = likely_turn(&stream);
            double thickness = own->table.figures[first].thickness, gap = gaps[i % 5] * thickness;
            vec3 place = vec3_scale(random_point(&stream, 2), i % 7 ? scale : 0);
            place.z = gap + depth_of(own, first, turn, up);
            expected_gaps[own->count] = gap;
            rig_case(own, first, floors[i % 3], (pose){place, turn}, i % 2 ? scale : 0.04 * thickness);
            rig_case(own, first, plane, (pose){place, turn}, i % 2 ? scale : 0.04 * thickness);
        }
    rig_check(own, check_like_plane);
    rig_destroy(own);
}

static void a_flat_mesh_is_a_plane_in_any_units(void **state) {
    (void)state;
    check_flat_meshes(1, 90);
    check_flat_meshes(1e-6, 15);
    check_flat_meshes(1e6, 15);
}

// Points on a convex figure's surface, in its axes: the nearest to points about it, which crowd on edges and corners.
static u32 sample_surface(const rig *own, u32 number, u32 count, vec3 *samples) {
    const shape *form = &own->shapes[number];
    random_stream stream = random_start(3, number);
    for (u32 i = 0; i < count; i++) {
        vec3 point = random_point(&stream, 2.5 * own->table.figures[number].reach);
        if (form->mesh) {
            mesh_nearest(form->mesh, point, INFINITY, samples + i);
        } else {
            surface_point nearest = solid_nearest(form->solid, 0, point);
            samples[i] = vec3_add_scaled(point, nearest.normal, -nearest.distance);
        }
    }
    return count;
}

static vec3 from_first_axes(const touch_case *at, vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_add_scaled(at->position, at->x, v.x), at->y, v.y), at->z, v.z);
}

static vec3 nearest_on(const shape *form, vec3 point) {
    vec3 nearest = point;
    if (form->mesh) {
        if (form->solid.mesh_use != MESH_CONVEX || !mesh_contains(form->mesh, point))
            mesh_nearest(form->mesh, point, INFINITY, &nearest);
        return nearest;
    }
    surface_point best = solid_nearest(form->solid, 0, point);
    for (u32 face = 1; face < solid_face_count(form->solid); face++)
        if (solid_nearest(form->solid, face, point).distance < best.distance)
            best = solid_nearest(form->solid, face, point);
    return vec3_add_scaled(point, best.normal, -fmax(best.distance, 0));
}

// Projects to and fro from the best of some samples. Gives the way from the second to the first, which is never shorter
// than their distance.
static vec3 shortest_way(const rig *own, const touch_case *at, const vec3 *samples, u32 count) {
    const shape *first = &own->shapes[at->first], *second = &own->shapes[at->second];
    vec3 point = {0}, way = {INFINITY, 0, 0};
    for (u32 i = 0; i < count + 30; i++) {
        vec3 tried =
            i < count ? samples[i] : nearest_on(first, in_first_axes(at, vec3_sub(vec3_sub(point, way), at->position)));
        tried = from_first_axes(at, tried);
        vec3 offset = vec3_sub(tried, nearest_on(second, tried));
        if (vec3_length(offset) < vec3_length(way))
            point = tried, way = offset;
    }
    return way;
}

// Points that lie on both surfaces bound the distance from above, so the least gap is true if no way is shorter.
static void check_distance(const rig *own, u32 index) {
    const touch_result *found = &own->results[index];
    double thickness = own->table.figures[own->cases[index].first].thickness;
    assert_case(found->count > 0, 1, 0);
    assert_case(fmax(least_gap(found) - expected_gaps[index], 0), 0, 0.01 * thickness);
    assert_case(fmin(least_gap(found) - expected_gaps[index], 0), 0, 0.5 * thickness);
    check_points(own, index, 0.03 * thickness + 0.25 * (found->count == MOST_PATCHES) * own->cases[index].margin);
}

static tumble_shape_def sided(tumble_shape_def def, bool inside, bool open) {
    def.inside = inside;
    def.open = open;
    return def;
}

static tumble_mesh *hills(double side) {
    double heights[144], size[] = {side, side, side / 12};
    random_stream stream = random_start(4, 0);
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = random_uniform(&stream);
    tumble_mesh *mesh;
    assert_ok(tumble_mesh_from_heights(heights, 12, 12, size, &mesh));
    return mesh;
}

// Each figure starts clear of the wall, and creeps up to it by steps that the distance allows.
static void check_walls(double scale, u32 repeats) {
    rig *own = rig_of_convex_figures(scale);
    rig_add(own, sided(box_def(5 * scale, 6 * scale, 7 * scale), true, false));
    rig_add(own, sided(round_def(TUMBLE_SHAPE_SPHERE, 3 * scale, 0, 0), true, false));
    rig_add(own, sided(round_def(TUMBLE_SHAPE_CAPSULE, 2.5 * scale, 0, 2 * scale), true, false));
    rig_add(own, sided(round_def(TUMBLE_SHAPE_CYLINDER, 3 * scale, 0, 5 * scale), true, false));
    rig_add(own, sided(round_def(TUMBLE_SHAPE_CONE, 2 * scale, 4 * scale, 5 * scale), true, false));
    rig_add(own, sided(round_def(TUMBLE_SHAPE_CYLINDER, 2 * scale, 0, 3 * scale), false, true));
    rig_add(own, sided(round_def(TUMBLE_SHAPE_CONE, 0.3 * scale, 3 * scale, 3 * scale), false, true));
    rig_add(own, sided(round_def(TUMBLE_SHAPE_CONE, 2.5 * scale, 0, 3 * scale), false, true));
    rig_add(own, mesh_def(TUMBLE_SHAPE_MESH, box_mesh(vec3_of(5 * scale, 5 * scale, 5 * scale), 10)));
    rig_add(own, mesh_def(TUMBLE_SHAPE_MESH, hills(8 * scale)));
    random_stream stream = random_start(5, repeats);
    for (u32 first = 0; first < CONVEX_COUNT; first++) {
        vec3 samples[100];
        u32 count = sample_surface(own, first, COUNT_OF(samples), samples);
        const figure *form = &own->table.figures[first];
        for (u32 i = 0; i < repeats * (own->table.count - CONVEX_COUNT); i++) {
            u32 second = CONVEX_COUNT + i / repeats;
            vec3 start = random_point(&stream, 6 * scale);
            while (distance_from(&own->shapes[second], start) < 1.3 * form->reach)
                start = random_point(&stream, 6 * scale);
            rig_case(own, first, second, (pose){start, likely_turn(&stream)}, 0.3 * form->thickness);
            touch_case *at = &own->cases[own->count - 1];
            vec3 way = shortest_way(own, at, samples, count);
            for (int move = 0; move < 4; move++) {
                double wanted = move == 3 ? 0.05 * form->thickness : 0.05 * form->thickness + 0.25 * vec3_length(way);
                at->position = vec3_add_scaled(at->position, way, fmin(wanted / vec3_length(way) - 1, 0));
                way = shortest_way(own, at, samples, count);
            }
            // Every other one goes on until it overlaps a little.
            double further = i % 2 ? 0.08 * form->thickness : 0;
            at->position = vec3_add_scaled(at->position, way, -further / vec3_length(way));
            // A shell's edge may be only grazed, so no depth is known.
            expected_gaps[own->count - 1] = own->shapes[second].solid.is_inside
                                                ? vec3_length(way) - further
                                                : vec3_length(shortest_way(own, at, samples, count));
            own->count -= vec3_length(way) < 0.04 * form->thickness;
        }
    }
    assert_true(own->count > 0.8 * repeats * CONVEX_COUNT * (double)(own->table.count - CONVEX_COUNT));
    rig_check(own, check_distance);
    rig_destroy(own);
}

static void walls_are_met_at_their_true_distance(void **state) {
    (void)state;
    check_walls(1, 8);
    check_walls(1e-6, 1);
    check_walls(1e6, 1);
}

static void check_pushed_up(const rig *own, u32 index) {
    const touch_result *found = &own->results[index];
    assert_case(found->count, 1, 0);
    assert_case(vec3_length(vec3_sub(found->patches[0].normal, vec3_of(-0.6, 0, 0.8))), 0, 1e-6);
    assert_case(least_gap(found), expected_gaps[index], 0.003);
}

static void a_height_field_pushes_out_what_is_buried(void **state) {
    (void)state;
    rig *own = rig_of_convex_figures(1);
    double heights[] = {-3, 0, 3, -3, 0, 3}, size[] = {800, 800, 100};
    tumble_mesh *slope;
    assert_ok(tumble_mesh_from_heights(heights, 3, 2, size, &slope));
    u32 ground = rig_add(own, mesh_def(TUMBLE_SHAPE_HEIGHTFIELD, slope));
    random_stream stream = random_start(5, 0);
    for (u32 i = 0; i < 8 * CONVEX_COUNT; i++) {
        pose at = {random_point(&stream, 300), random_turn(&stream)};
        double depth = i % 2 ? 500 * random_uniform(&stream) : random_uniform(&stream);
        at.position.z = 0.75 * at.position.x - depth;
        expected_gaps[i] = -0.8 * depth - depth_of(own, i / 8, at.orientation, vec3_of(-0.6, 0, 0.8));
        rig_case(own, i / 8, ground, at, 0.01);
    }
    rig_check(own, check_pushed_up);
    rig_destroy(own);
}

static void check_held_by_step(const rig *own, u32 index) {
    const touch_result *found = &own->results[index];
    double against_riser = INFINITY;
    for (const touch_patch *patch = found->patches; patch < found->patches + found->count; patch++)
        for (u32 i = 0; patch->normal.x < -0.99 && i < patch->count; i++)
            against_riser = fmin(against_riser, patch->gaps[i]);
    assert_case(against_riser, -0.004, 0.003);
    assert_case(least_gap(found), -0.004, 0.003);
}

// The top of the step is not to lift it, however small the triangles there.
static void a_step_stops_what_is_pressed_against_it(void **state) {
    (void)state;
    rig *own = rig_of_convex_figures(1);
    static const double profile[][2] = {{-3, 0}, {0, 0}, {0, 0.2}, {0.001, 0.2}, {0.002, 0.2}, {3, 0.2}};
    vec3 vertices[6 * 9];
    u32 indices[6 * 5 * 8], count = 0;
    for (u32 i = 0; i < COUNT_OF(vertices); i++) {
        u32 row = i / 6, cell[] = {i, i + 1, i + 7, i, i + 7, i + 6};
        vertices[i] = vec3_of(profile[i % 6][0], 0.4 * row - 1.6, profile[i % 6][1]);
        if (i % 6 < 5 && row < 8)
            memcpy(indices + 6 * count++, cell, sizeof cell);
    }
    u32 stairs = rig_add(own, mesh_def(TUMBLE_SHAPE_MESH, mesh_of(vertices, COUNT_OF(vertices), indices, 2 * count)));
    random_stream stream = random_start(5, 1);
    static const u32 firsts[] = {CUBE, CAN, HULL_BRICK};
    for (u32 i = 0; i < 90; i++) {
        quaternion turn = quaternion_from_rotation(random_point(&stream, i < 9 ? 0 : 0.002));
        turn = quaternion_product(turn, turn_by(0, 0, i % 2 ? 0 : random_uniform(&stream)));
        vec3 place = {0.004 - depth_of(own, firsts[i % 3], turn, vec3_of(-1, 0, 0)), random_uniform(&stream) - 0.5,
                      depth_of(own, firsts[i % 3], turn, up) - 0.002};
        rig_case(own, firsts[i % 3], stairs, (pose){place, turn}, 0.02);
    }
    rig_check(own, check_held_by_step);
    rig_destroy(own);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flat_mesh_is_a_plane_in_any_units),
        cmocka_unit_test(walls_are_met_at_their_true_distance),
        cmocka_unit_test(a_height_field_pushes_out_what_is_buried),
        cmocka_unit_test(a_step_stops_what_is_pressed_against_it),
    };
    return run_on_backend(argc, argv, tests);
}
