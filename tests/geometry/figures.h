// Figures for tests, a rig that runs the narrow phase on them, and answers by other methods.
#pragma once

#include "geometry/figure_table.h"
#include "geometry/meshes.h"
#include "geometry/shape.h"
#include "geometry/touches.kernels.h"
#include "support/backend.h"

enum { MOST_SHAPES = 64, MOST_CASES = 4096, MOST_RIG_TRIANGLES = 1 << 16 };

typedef struct rig {
    shape shapes[MOST_SHAPES]; // by figure
    tumble_mesh *meshes[MOST_SHAPES];
    figure_table table;
    triangle triangles[MOST_RIG_TRIANGLES];
    tree_node nodes[MOST_RIG_TRIANGLES];
    u32 triangle_count, node_count, count;
    touch_case cases[MOST_CASES];
    touch_result results[MOST_CASES];
    ray_hit hits[MOST_CASES];
} rig;

static inline rig *rig_create(void) {
    rig *made;
    assert_ok(ALLOCATE(made, 1, "a test"));
    return made;
}

static inline void rig_destroy(rig *own) {
    for (int i = 0; i < MOST_SHAPES; i++)
        tumble_mesh_destroy(own->meshes[i]);
    figure_table_release(&own->table);
    free(own);
}

// Gives the figure's number. The rig takes the mesh.
static inline u32 rig_add(rig *own, tumble_shape_def def) {
    shape form;
    assert_ok(shape_from_def(&def, &form));
    collider made = {.solid = form.solid, .half_sides = form.high};
    if (form.mesh) {
        made = (collider){.solid = form.solid,
                          .middle = vec3_scale(vec3_add(form.low, form.high), 0.5),
                          .half_sides = vec3_scale(vec3_sub(form.high, form.low), 0.5),
                          .first_triangle = own->triangle_count,
                          .triangle_count = form.mesh->triangle_count,
                          .first_node = own->node_count,
                          .node_count = form.mesh->node_count};
        assert_true(own->triangle_count + made.triangle_count <= MOST_RIG_TRIANGLES);
        memcpy(own->triangles + own->triangle_count, form.mesh->triangles, made.triangle_count * sizeof(triangle));
        memcpy(own->nodes + own->node_count, form.mesh->nodes, made.node_count * sizeof(tree_node));
        own->triangle_count += made.triangle_count;
        own->node_count += made.node_count;
    }
    u32 number;
    assert_ok(figure_table_add(&own->table, &made, own->triangles, own->nodes, false, &number));
    assert_true(number < MOST_SHAPES);
    own->shapes[number] = form;
    own->meshes[number] = (tumble_mesh *)def.mesh;
    return number;
}

static inline void rig_case(rig *own, u32 first, u32 second, pose at, double margin) {
    assert_true(own->count < MOST_CASES);
    own->cases[own->count++] = (touch_case){at.position,
                                            quaternion_turn(at.orientation, vec3_of(1, 0, 0)),
                                            quaternion_turn(at.orientation, vec3_of(0, 1, 0)),
                                            quaternion_turn(at.orientation, vec3_of(0, 0, 1)),
                                            margin,
                                            first,
                                            second};
}

static inline void rig_run(rig *own, tumble_precision precision, bool casts_rays) {
    tumble_device_def def = test_world_def().device;
    device *device;
    touch_case_buffer cases = {0};
    touch_result_buffer results = {0};
    ray_hit_buffer hits = {0};
    held_figures *held = &own->table.held;
    *held = (held_figures){0};
    assert_ok(device_open(&def, precision, &device));
    assert_ok(
        figure_table_upload(&own->table, device, own->triangles, own->triangle_count, own->nodes, own->node_count));
    assert_ok(UPLOAD(device, cases, own->cases, own->count, "a test"));
    if (casts_rays) {
        assert_ok(RESERVE(device, hits, own->count, "a test"));
        assert_ok(launch_sample_rays(device, own->count EACH(FROM_HELD, FIGURE_PARAMETERS), cases, hits));
        assert_ok(buffer_read(hits.buffer, 0, own->count, own->hits));
    } else {
        assert_ok(RESERVE(device, results, own->count, "a test"));
        assert_ok(launch_sample_touches(device, own->count EACH(FROM_HELD, FIGURE_PARAMETERS), cases, results));
        assert_ok(buffer_read(results.buffer, 0, own->count, own->results));
    }
    device_close(device);
}

typedef void case_check(const rig *own, u32 index);

// Runs the cases in both precisions, checks each, and forgets them.
static inline void rig_check(rig *own, case_check *check) {
    for (tumble_precision precision = 0; precision <= TUMBLE_PRECISION_DOUBLE; precision++) {
        rig_run(own, precision, false);
        for (u32 i = 0; i < own->count; i++)
            check(own, i);
    }
    own->count = 0;
}

// As assert_near, naming the case. `own` and `index` are the check's.
#define assert_case(value, expected, tolerance)                                                                        \
    do {                                                                                                               \
        if (!(fabs((double)(value) - (expected)) <= (tolerance)))                                                      \
            fail_test(__FILE__, __LINE__, "case %u, figures %u and %u: %s is %g, not %g", index,                       \
                      own->cases[index].first, own->cases[index].second, #value, (double)(value), (double)(expected)); \
    } while (0)

static inline tumble_shape_def round_def(tumble_shape_kind kind, double radius, double top_radius, double length) {
    tumble_shape_def def = tumble_default_shape(kind);
    def.radius = radius;
    def.top_radius = top_radius;
    def.length = length;
    return def;
}

static inline tumble_shape_def box_def(double x, double y, double z) {
    tumble_shape_def def = tumble_default_shape(TUMBLE_SHAPE_BOX);
    vec3_store(def.sides, vec3_of(x, y, z));
    return def;
}

static inline tumble_shape_def mesh_def(tumble_shape_kind kind, const tumble_mesh *mesh) {
    tumble_shape_def def = tumble_default_shape(kind);
    def.mesh = mesh;
    return def;
}

// Of points on an ellipsoid that is off the origin.
static inline tumble_shape_def pebble_def(u32 count, double scale) {
    vec3 points[256];
    random_stream stream = random_start(count, 0);
    for (u32 i = 0; i < count; i++) {
        vec3 on = random_direction(&stream);
        points[i] = vec3_scale(vec3_of(0.8 * on.x + 0.2, 0.6 * on.y, 0.5 * on.z - 0.1), scale);
    }
    tumble_mesh *mesh;
    assert_ok(tumble_mesh_hull_of_points((const double *)points, count, &mesh));
    return mesh_def(TUMBLE_SHAPE_CONVEX, mesh);
}

enum { BALL, CUBE, PLANK, PILL, CAN, COIN, SPIKE, BUCKET, HULL_BRICK, PEBBLE, COBBLE, CONVEX_COUNT };

// A rig that starts with those figures, each about `scale` across.
static inline rig *rig_of_convex_figures(double scale) {
    rig *own = rig_create();
    rig_add(own, round_def(TUMBLE_SHAPE_SPHERE, 0.5 * scale, 0, 0));
    rig_add(own, box_def(scale, scale, scale));
    rig_add(own, box_def(2 * scale, 0.7 * scale, 0.3 * scale));
    rig_add(own, round_def(TUMBLE_SHAPE_CAPSULE, 0.3 * scale, 0, scale));
    rig_add(own, round_def(TUMBLE_SHAPE_CYLINDER, 0.4 * scale, 0, 1.2 * scale));
    rig_add(own, round_def(TUMBLE_SHAPE_CYLINDER, 0.8 * scale, 0, 0.3 * scale));
    rig_add(own, round_def(TUMBLE_SHAPE_CONE, 0.5 * scale, 0, 1.2 * scale));
    rig_add(own, round_def(TUMBLE_SHAPE_CONE, 0.35 * scale, 0.6 * scale, scale));
    rig_add(own, mesh_def(TUMBLE_SHAPE_CONVEX, box_mesh(vec3_scale(vec3_of(1.2, 0.8, 0.6), scale), 12)));
    rig_add(own, pebble_def(14, scale));
    rig_add(own, pebble_def(60, scale));
    return own;
}

static inline quaternion turn_by(double x, double y, double z) {
    return quaternion_from_rotation(vec3_of(x, y, z));
}

static inline quaternion random_turn(random_stream *stream) {
    double w = random_normal(stream), x = random_normal(stream), y = random_normal(stream);
    return quaternion_normalised(quaternion_of(w, vec3_of(x, y, random_normal(stream))));
}

// At random, or as things come to rest: square to the axes, turned about z or not, and tilted a little or not.
static inline quaternion likely_turn(random_stream *stream) {
    u64 choices = random_bits(stream);
    if (choices & 1)
        return random_turn(stream);
    quaternion turn = turn_by(choices & 2 ? PI / 2 : 0, 0, 0);
    turn = quaternion_product(turn_by(0, 0, choices & 4 ? 2 * PI * random_uniform(stream) : 0), turn);
    double tilt = choices & 8 ? pow(10, -1 - 4 * random_uniform(stream)) : 0;
    return quaternion_product(quaternion_from_rotation(vec3_scale(random_direction(stream), tilt)), turn);
}

static inline vec3 in_first_axes(const touch_case *at, vec3 v) {
    return vec3_of(vec3_dot(at->x, v), vec3_dot(at->y, v), vec3_dot(at->z, v));
}

// How far a convex shape reaches along a unit vector.
static inline double extent_along(const shape *form, vec3 way) {
    vec3 size = form->solid.size;
    double across = sqrt(way.x * way.x + way.y * way.y), farthest = -INFINITY;
    for (u32 i = 0; form->mesh && i < 3 * form->mesh->triangle_count; i++)
        farthest = MAX(farthest, vec3_dot(((const vec3 *)form->mesh->triangles)[i], way));
    switch (form->solid.kind) {
    case SOLID_MESH:
        return farthest;
    case SOLID_PLANE:
        return vec3_dot(size, way) > 1 - 1e-6 ? 0 : INFINITY;
    case SOLID_BOX:
        return size.x * fabs(way.x) + size.y * fabs(way.y) + size.z * fabs(way.z);
    case SOLID_SPHERE:
    case SOLID_CAPSULE:
        return size.x + size.z * fabs(way.z);
    default:
        return fmax(size.x * across - size.z * way.z, size.y * across + size.z * way.z);
    }
}

// From the surface: negative in the material. A shell has none.
static inline double distance_from(const shape *form, vec3 point) {
    vec3 nearest;
    if (form->mesh && mesh_nearest(form->mesh, point, INFINITY, &nearest))
        return vec3_length(vec3_sub(point, nearest)) *
               (form->solid.mesh_use == MESH_CONVEX && mesh_contains(form->mesh, point) ? -1 : 1);
    double least = INFINITY;
    for (u32 face = 0; face < solid_face_count(form->solid); face++)
        least = fmin(least, solid_nearest(form->solid, face, point).distance);
    return least;
}

static inline double least_gap(const touch_result *found) {
    double least = INFINITY;
    for (u32 i = 0; i < found->count; i++)
        for (u32 j = 0; j < found->patches[i].count; j++)
            least = fmin(least, found->patches[i].gaps[j]);
    return least;
}

// Every normal is a unit vector, every point is on the first figure, and its gap leads to the second.
static inline void check_points(const rig *own, u32 index, double tolerance) {
    const touch_case *at = &own->cases[index];
    const touch_result *found = &own->results[index];
    for (const touch_patch *patch = found->patches; patch < found->patches + found->count; patch++) {
        assert_case(vec3_length(patch->normal), 1, 1e-5);
        assert_in_range(patch->count, 1, MOST_POINTS);
        for (u32 i = 0; i < patch->count; i++) {
            vec3 facing = vec3_add_scaled(vec3_add(at->position, patch->points[i]), patch->normal, -patch->gaps[i]);
            assert_case(distance_from(&own->shapes[at->first], in_first_axes(at, patch->points[i])), 0, tolerance);
            assert_case(distance_from(&own->shapes[at->second], facing), 0, tolerance + 0.045 * fabs(patch->gaps[i]));
            assert_true(patch->gaps[i] <= at->margin * (1 + 1e-6));
        }
    }
}
