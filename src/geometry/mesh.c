// Making, winding and measuring a mesh.
#include "core/digest.h"
#include "core/memory.h"
#include "core/sized.h"
#include "geometry/bounds.h"
#include "geometry/mesh_topology.h"
#include "geometry/moments.h"

#include <inttypes.h>

enum { MOST_TRIANGLES = 1 << 30, DECIDING_LEAD = 5 };

static tumble_status check_def(const tumble_mesh_def *def) {
    REQUIRE(def->triangle_count > 0, "the mesh has no triangles");
    REQUIRE(def->triangle_count <= MOST_TRIANGLES && def->vertex_count < UINT32_MAX,
            "the mesh has too many triangles or vertices: %zu and %zu", def->triangle_count, def->vertex_count);
    REQUIRE(def->vertices && def->indices, "the mesh's vertices or indices are NULL");
    for (size_t i = 0; i < 3 * def->vertex_count; i++)
        REQUIRE(fabs(def->vertices[i]) < 1e50, "a vertex of the mesh is not finite, or is too far out: it has %c = %g",
                (int)('x' + i % 3), def->vertices[i]);
    for (size_t i = 0; i < 3 * def->triangle_count; i++)
        REQUIRE(def->indices[i] < def->vertex_count, "triangle %zu names vertex %u, but the mesh has only %zu", i / 3,
                def->indices[i], def->vertex_count);
    return TUMBLE_OK;
}

// A face whose corners are in line still seals its edges, so the topology keeps it until now.
static void keep_faces_with_area(const tumble_mesh_def *def, mesh_topology *topology, tumble_mesh *mesh) {
    for (u32 i = 0; i < topology->face_count; i++) {
        mesh_face face = topology->faces[i];
        vec3 at[3];
        for (int corner = 0; corner < 3; corner++)
            at[corner] = vec3_load(def->vertices + 3 * (size_t)face.corners[corner]);
        triangle corners = {at[0], at[1], at[2]};
        double longest = fmax(vec3_reach(vec3_sub(at[1], at[0])), vec3_reach(vec3_sub(at[2], at[0])));
        if (vec3_length(triangle_area_normal(corners)) <= 1e-14 * longest * longest)
            continue;
        topology->faces[mesh->triangle_count] = face;
        mesh->triangles[mesh->triangle_count++] = corners;
    }
}

// Rays from a few triangles of each patch vote on which of its sides is the outside.
static tumble_status wind_outwards(tumble_mesh *mesh, const mesh_topology *topology, const u32 *origins) {
    int *votes_to_flip;
    TRY(ALLOCATE(votes_to_flip, topology->face_count, "winding a mesh"));
    for (u32 i = 0; i < mesh->triangle_count; i++) {
        mesh_face face = topology->faces[origins[i]];
        if (abs(votes_to_flip[face.patch]) >= DECIDING_LEAD)
            continue;
        vec3 normal = triangle_area_normal(mesh->triangles[i]);
        int axis = vec3_longest_axis(normal);
        bool faces_in =
            mesh_ray_is_odd(mesh, triangle_centre(mesh->triangles[i]), axis, i) == (vec3_component(normal, axis) > 0);
        votes_to_flip[face.patch] += faces_in != face.is_flipped ? 1 : -1;
    }
    for (u32 i = 0; i < mesh->triangle_count; i++) {
        mesh_face face = topology->faces[origins[i]];
        triangle old = mesh->triangles[i];
        if ((votes_to_flip[face.patch] > 0) != face.is_flipped)
            mesh->triangles[i] = (triangle){old.a, old.c, old.b};
    }
    free(votes_to_flip);
    return TUMBLE_OK;
}

// The tetrahedron between a triangle and `apex`, which is the origin of the moments.
static void add_tetrahedron(volume_moments *sums, triangle corners, vec3 apex) {
    vec3 a = vec3_sub(corners.a, apex), b = vec3_sub(corners.b, apex), c = vec3_sub(corners.c, apex);
    double volume = vec3_dot(a, triangle_area_normal(corners)) / 6;
    vec3 terms[] = {a, b, c, vec3_add(vec3_add(a, b), c)};
    sums->volume += volume;
    for (int i = 0; i < 3; i++) {
        sums->first[i] += volume * vec3_component(terms[3], i) / 4;
        for (int j = 0; j < 3; j++)
            for (size_t k = 0; k < COUNT_OF(terms); k++)
                sums->second[i][j] += volume * vec3_component(terms[k], i) * vec3_component(terms[k], j) / 20;
    }
}

static void measure(tumble_mesh *mesh) {
    tumble_mesh_info *info = &mesh->info;
    vec3 apex = mesh->triangles[0].a, centre;
    volume_moments sums = {0};
    mesh->digest = digest_of(mesh->triangles, mesh->triangle_count * sizeof(triangle), 0);
    vec3_store(info->min, mesh->nodes[0].low);
    vec3_store(info->max, mesh->nodes[0].high);
    for (u32 i = 0; i < mesh->triangle_count; i++) {
        info->area += vec3_length(triangle_area_normal(mesh->triangles[i])) / 2;
        add_tetrahedron(&sums, mesh->triangles[i], apex);
    }
    if (!info->closed || sums.volume <= 0)
        return;
    double inertia[3][3];
    moments_to_inertia(&sums, &centre, inertia);
    memcpy(mesh->inertia, inertia, sizeof inertia);
    principal_moments(inertia, info->principal_moments);
    vec3_store(info->centre, vec3_add(apex, centre));
    info->volume = sums.volume;
}

static tumble_status build(const tumble_mesh_def *def, mesh_topology *topology, tumble_mesh *mesh) {
    TRY(mesh_find_topology(def, topology));
    TRY(ALLOCATE(mesh->triangles, topology->face_count, "a mesh's triangles"));
    keep_faces_with_area(def, topology, mesh);
    REQUIRE(mesh->triangle_count > 0, "none of the mesh's %zu triangles has any area", def->triangle_count);
    mesh->info = (tumble_mesh_info){.size = sizeof mesh->info,
                                    .vertex_count = topology->vertex_count,
                                    .triangle_count = mesh->triangle_count,
                                    .skipped_triangles = def->triangle_count - mesh->triangle_count,
                                    .open_edges = topology->open_edges,
                                    .closed = topology->open_edges == 0};
    u32 *origins;
    TRY(ALLOCATE(origins, mesh->triangle_count, "a mesh's tree"));
    tumble_status status = mesh_build_tree(mesh, origins);
    if (!status && mesh->info.closed)
        status = wind_outwards(mesh, topology, origins);
    free(origins);
    if (!status)
        measure(mesh);
    return status;
}

tumble_status tumble_mesh_create(const tumble_mesh_def *def, tumble_mesh **mesh) {
    REQUIRE(mesh, "the place for the mesh is NULL");
    *mesh = NULL;
    tumble_mesh_def ours = tumble_default_mesh();
    TRY(sized_read(&ours, def, "tumble_mesh_def"));
    TRY(check_def(&ours));
    tumble_mesh *made;
    TRY(ALLOCATE(made, 1, "a mesh"));
    mesh_topology topology;
    tumble_status status = build(&ours, &topology, made);
    free(topology.faces);
    if (status)
        tumble_mesh_destroy(made);
    else
        *mesh = made;
    return status;
}

tumble_status tumble_mesh_copy(const tumble_mesh *mesh, tumble_mesh **copy) {
    REQUIRE(mesh && copy, "the mesh, or the place for its copy, is NULL");
    TRY(ALLOCATE(*copy, 1, "a mesh"));
    tumble_mesh *made = *copy;
    *made = (tumble_mesh){.triangle_count = mesh->triangle_count,
                          .node_count = mesh->node_count,
                          .info = mesh->info,
                          .digest = mesh->digest};
    memcpy(made->inertia, mesh->inertia, sizeof mesh->inertia);
    if (ALLOCATE(made->triangles, mesh->triangle_count, "a mesh's triangles") ||
        ALLOCATE(made->nodes, mesh->node_count, "a mesh's tree")) {
        tumble_mesh_destroy(made);
        *copy = NULL;
        return TUMBLE_NO_MEMORY;
    }
    memcpy(made->triangles, mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles);
    memcpy(made->nodes, mesh->nodes, mesh->node_count * sizeof *mesh->nodes);
    return TUMBLE_OK;
}

void tumble_mesh_destroy(tumble_mesh *mesh) {
    if (!mesh)
        return;
    tumble_mesh_destroy(mesh->hull);
    free(mesh->triangles);
    free(mesh->nodes);
    free(mesh);
}

tumble_status tumble_mesh_get_info(const tumble_mesh *mesh, tumble_mesh_info *info) {
    REQUIRE(mesh, "the mesh is NULL");
    return sized_write(info, &mesh->info, "tumble_mesh_info");
}

tumble_status mesh_require_closed(const tumble_mesh *mesh) {
    REQUIRE(mesh->info.closed, "the mesh is open, so it has no inside: %" PRIu64 " of its edges border a hole",
            mesh->info.open_edges);
    return TUMBLE_OK;
}
