// Nearest points on a mesh, and which side of it a point is on.
#include "geometry/bounds.h"
#include "geometry/mesh.h"

typedef struct search {
    vec3 point, nearest;
    double least_squared;
} search;

static double gap_squared(const tree_node *node, const search *state) {
    return box_gap_squared(node->low, node->high, state->point);
}

// The nearer child goes first, so that the other can often be skipped.
static void search_node(const tumble_mesh *mesh, const tree_node *node, search *state) {
    for (u32 i = node->first; i < node->first + node->count; i++) {
        vec3 found = triangle_nearest(mesh->triangles[i], state->point), offset = vec3_sub(found, state->point);
        if (vec3_dot(offset, offset) < state->least_squared)
            *state = (search){state->point, found, vec3_dot(offset, offset)};
    }
    if (node->count > 0)
        return;
    const tree_node *children[2] = {node + 1, &mesh->nodes[node[1].skip]};
    double gaps[2] = {gap_squared(children[0], state), gap_squared(children[1], state)};
    for (int turn = 0, child = gaps[1] < gaps[0]; turn < 2; turn++, child = !child)
        if (gaps[child] < state->least_squared)
            search_node(mesh, children[child], state);
}

bool mesh_nearest(const tumble_mesh *mesh, vec3 point, double reach, vec3 *nearest) {
    search state = {point, point, reach * reach};
    search_node(mesh, mesh->nodes, &state);
    *nearest = state.nearest;
    return state.least_squared < reach * reach;
}

// From the ray's start, with the ray along x.
static vec3 seen_along(vec3 corner, vec3 start, int axis) {
    vec3 v = vec3_sub(corner, start);
    return axis == 0 ? v : axis == 1 ? vec3_of(v.y, v.z, v.x) : vec3_of(v.z, v.x, v.y);
}

// Which side of an edge the ray passes. Ties go as if it were nudged, so a ray through an edge or a vertex still
// crosses the surface once.
static int side_of_edge(vec3 from, vec3 to) {
    double side = vec3_cross(from, to).x;
    if (side == 0)
        side = from.z != to.z ? from.z - to.z : to.y - from.y;
    return (side > 0) - (side < 0);
}

static bool ray_crosses(vec3 a, vec3 b, vec3 c) {
    int side = side_of_edge(a, b);
    if (side_of_edge(b, c) != side || side_of_edge(c, a) != side)
        return false;
    return side * (a.x * vec3_cross(b, c).x + b.x * vec3_cross(c, a).x + c.x * vec3_cross(a, b).x) > 0;
}

bool mesh_ray_is_odd(const tumble_mesh *mesh, vec3 point, int axis, u32 ignored) {
    bool is_odd = false;
    for (u32 at = 0; at < mesh->node_count;) {
        const tree_node *node = &mesh->nodes[at];
        vec3 low = seen_along(node->low, point, axis), high = seen_along(node->high, point, axis);
        bool is_hit = high.x >= 0 && low.y <= 0 && high.y >= 0 && low.z <= 0 && high.z >= 0;
        at = is_hit ? at + 1 : node->skip;
        for (u32 i = node->first; is_hit && i < node->first + node->count; i++) {
            const triangle *next = &mesh->triangles[i];
            is_odd ^= i != ignored && ray_crosses(seen_along(next->a, point, axis), seen_along(next->b, point, axis),
                                                  seen_along(next->c, point, axis));
        }
    }
    return is_odd;
}

bool mesh_contains(const tumble_mesh *mesh, vec3 point) {
    return mesh_ray_is_odd(mesh, point, 0, UINT32_MAX);
}

static tumble_status check_points(const tumble_mesh *mesh, const double *points, size_t count, const void *answers) {
    REQUIRE(mesh, "the mesh is NULL");
    REQUIRE(count == 0 || (points && answers), "the array of points or of answers is NULL");
    for (size_t i = 0; i < count; i++)
        REQUIRE(vec3_is_finite(vec3_load(points + 3 * i)), "point %zu is not finite", i);
    return TUMBLE_OK;
}

tumble_status tumble_mesh_distances(const tumble_mesh *mesh, const double *points, size_t count, double *distances) {
    TRY(check_points(mesh, points, count, distances));
    for (size_t i = 0; i < count; i++) {
        vec3 point = vec3_load(points + 3 * i), nearest;
        distances[i] = mesh_nearest(mesh, point, INFINITY, &nearest) ? vec3_length(vec3_sub(point, nearest)) : INFINITY;
    }
    return TUMBLE_OK;
}

tumble_status tumble_mesh_contains(const tumble_mesh *mesh, const double *points, size_t count, bool *inside) {
    TRY(check_points(mesh, points, count, inside));
    TRY(mesh_require_closed(mesh));
    for (size_t i = 0; i < count; i++)
        inside[i] = mesh_contains(mesh, vec3_load(points + 3 * i));
    return TUMBLE_OK;
}
