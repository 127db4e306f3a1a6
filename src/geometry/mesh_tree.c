// The tree halves the triangles again and again, across the axis along which their centres spread most.
#include "core/memory.h"
#include "geometry/bounds.h"
#include "geometry/mesh.h"

enum { LEAF_TRIANGLES = 4 };

typedef struct entry {
    vec3 centre;
    u32 origin;
} entry;

static int compare_along(const void *one, const void *other, void *axis) {
    const entry *a = one, *b = other;
    double gap = vec3_component(vec3_sub(a->centre, b->centre), *(const int *)axis);
    if (gap != 0)
        return gap < 0 ? -1 : 1;
    return (a->origin > b->origin) - (a->origin < b->origin);
}

static bounds add_node(tumble_mesh *mesh, entry *entries, u32 first, u32 count, int sorted_axis) {
    tree_node *node = &mesh->nodes[mesh->node_count++];
    bounds box = bounds_empty();
    if (count <= LEAF_TRIANGLES) {
        for (u32 i = first; i < first + count; i++) {
            triangle corners = mesh->triangles[entries[i].origin];
            box = bounds_with(bounds_with(bounds_with(box, corners.a), corners.b), corners.c);
        }
    } else {
        for (u32 i = first; i < first + count; i++)
            box = bounds_with(box, entries[i].centre);
        int axis = vec3_longest_axis(vec3_sub(box.high, box.low));
        if (axis != sorted_axis)
            qsort_r(entries + first, count, sizeof *entries, compare_along, &axis);
        box = add_node(mesh, entries, first, count / 2, axis);
        bounds rest = add_node(mesh, entries, first + count / 2, count - count / 2, axis);
        box = bounds_with(bounds_with(box, rest.low), rest.high);
    }
    *node = (tree_node){box.low, box.high, mesh->node_count, first, count <= LEAF_TRIANGLES ? count : 0, 0};
    return box;
}

tumble_status mesh_build_tree(tumble_mesh *mesh, u32 *origins) {
    u32 count = mesh->triangle_count;
    entry *entries = NULL;
    triangle *ordered = NULL;
    // Only a lone triangle has a leaf to itself, so there are no more nodes than triangles.
    if (ALLOCATE(mesh->nodes, count, "a mesh's tree") || ALLOCATE(entries, count, "a mesh's tree") ||
        ALLOCATE(ordered, count, "a mesh's triangles")) {
        free(entries);
        return TUMBLE_NO_MEMORY;
    }
    for (u32 i = 0; i < count; i++)
        entries[i] = (entry){triangle_centre(mesh->triangles[i]), i};
    add_node(mesh, entries, 0, count, -1);
    for (u32 i = 0; i < count; i++) {
        origins[i] = entries[i].origin;
        ordered[i] = mesh->triangles[origins[i]];
    }
    free(entries);
    free(mesh->triangles);
    mesh->triangles = ordered;
    return TUMBLE_OK;
}
