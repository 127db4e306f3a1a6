// Convex hulls as meshes.
#include "core/memory.h"
#include "geometry/hull.h"
#include "geometry/mesh.h"

static tumble_status cut_into_triangles(const hull *polygons, tumble_mesh **mesh) {
    tumble_mesh_def def = tumble_default_mesh();
    u32 *indices;
    TRY(ALLOCATE(indices, 3 * (size_t)polygons->face_starts[polygons->face_count], "a convex hull"));
    for (u32 face = 0; face < polygons->face_count; face++)
        for (u32 first = polygons->face_starts[face], i = first + 2; i < polygons->face_starts[face + 1]; i++) {
            u32 fan[] = {polygons->corners[first], polygons->corners[i - 1], polygons->corners[i]};
            memcpy(indices + 3 * def.triangle_count++, fan, sizeof fan);
        }
    def.vertices = (const double *)polygons->vertices;
    def.vertex_count = polygons->vertex_count;
    def.indices = indices;
    tumble_status status = tumble_mesh_create(&def, mesh);
    free(indices);
    return status;
}

tumble_status tumble_mesh_hull_of_points(const double *points, size_t count, tumble_mesh **made) {
    REQUIRE(made, "the place for the hull is NULL");
    *made = NULL;
    REQUIRE(points, "the hull's points are NULL");
    hull polygons;
    tumble_status status = hull_of_points((const vec3 *)points, count, &polygons);
    if (!status)
        status = cut_into_triangles(&polygons, made);
    hull_free(&polygons);
    return status;
}

tumble_status tumble_mesh_hull(const tumble_mesh *mesh, tumble_mesh **made) {
    REQUIRE(mesh, "the mesh is NULL");
    return tumble_mesh_hull_of_points((const double *)mesh->triangles, 3 * (size_t)mesh->triangle_count, made);
}

tumble_status mesh_kept_hull(const tumble_mesh *mesh, const tumble_mesh **kept) {
    tumble_mesh **place = (tumble_mesh **)&mesh->hull, *earlier = __atomic_load_n(place, __ATOMIC_ACQUIRE), *made;
    if (!earlier) {
        TRY(tumble_mesh_hull(mesh, &made));
        if (__atomic_compare_exchange_n(place, &earlier, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            earlier = made;
        else
            tumble_mesh_destroy(made);
    }
    *kept = earlier;
    return TUMBLE_OK;
}
