// Meshes whose measures are known.
#pragma once

#include "core/memory.h"
#include "core/quaternion.h"
#include "core/random.h"
#include "support/testing.h"

static const uint32_t box_indices[36] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                         2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};

static inline void box_corners(vec3 sides, vec3 centre, quaternion orientation, vec3 corners[8]) {
    for (int i = 0; i < 8; i++) {
        vec3 own = {sides.x * (i & 1 ? 0.5 : -0.5), sides.y * (i & 2 ? 0.5 : -0.5), sides.z * (i & 4 ? 0.5 : -0.5)};
        corners[i] = vec3_add(centre, quaternion_turn(orientation, own));
    }
}

static inline tumble_mesh *mesh_of(const vec3 *vertices, size_t vertex_count, const uint32_t *indices, size_t count) {
    tumble_mesh_def def = {sizeof def, (const double *)vertices, vertex_count, indices, count};
    tumble_mesh *mesh;
    assert_ok(tumble_mesh_create(&def, &mesh));
    return mesh;
}

// With fewer than 12 triangles it is open.
static inline tumble_mesh *box_mesh(vec3 sides, size_t triangles) {
    vec3 corners[8];
    box_corners(sides, vec3_of(0, 0, 0), quaternion_identity(), corners);
    return mesh_of(corners, 8, box_indices, triangles);
}

// About z. Its facets lie within tube / 40 of the true torus when ring is twice tube.
static inline tumble_mesh *torus_mesh(double ring, double tube) {
    enum { ALONG = 64, ROUND = 24 };
    vec3 vertices[ALONG * ROUND];
    uint32_t indices[6 * ALONG * ROUND];
    for (uint32_t i = 0; i < ALONG; i++)
        for (uint32_t j = 0; j < ROUND; j++) {
            double along = 2 * PI * i / ALONG, round = 2 * PI * j / ROUND, out = ring + tube * cos(round);
            uint32_t row = i * ROUND, next_row = (i + 1) % ALONG * ROUND, next = (j + 1) % ROUND;
            uint32_t quad[] = {row + j, next_row + j, next_row + next, row + j, next_row + next, row + next};
            vertices[row + j] = vec3_of(out * cos(along), out * sin(along), tube * sin(round));
            memcpy(indices + 6 * (row + j), quad, sizeof quad);
        }
    return mesh_of(vertices, COUNT_OF(vertices), indices, 2 * COUNT_OF(vertices));
}

// Negative within.
static inline double torus_distance(double ring, double tube, vec3 point) {
    return hypot(hypot(point.x, point.y) - ring, point.z) - tube;
}

static inline tumble_mesh_info info_of(const tumble_mesh *mesh) {
    tumble_mesh_info info = tumble_default_mesh_info();
    assert_ok(tumble_mesh_get_info(mesh, &info));
    return info;
}

static inline vec3 random_point(random_stream *stream, double reach) {
    vec3 direction = random_direction(stream);
    return vec3_scale(direction, reach * random_uniform(stream));
}
