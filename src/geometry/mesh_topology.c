#include "geometry/mesh_topology.h"

#include "core/memory.h"

// Sorting these brings equal vertices, faces or edges together, the earliest first.
typedef struct keyed {
    double key[3];
    u32 index;
} keyed;

static bool same_key(const keyed *a, const keyed *b) {
    return a->key[0] == b->key[0] && a->key[1] == b->key[1] && a->key[2] == b->key[2];
}

static int compare_keyed(const void *one, const void *other) {
    const keyed *a = one, *b = other;
    for (int i = 0; i < 3; i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// `firsts[i]` becomes the lowest index that has the same key as index i.
static void find_firsts(keyed *items, size_t count, u32 *firsts) {
    qsort(items, count, sizeof *items, compare_keyed);
    for (size_t i = 0, first = 0; i < count; i++) {
        first = same_key(&items[first], &items[i]) ? first : i;
        firsts[items[i].index] = items[first].index;
    }
}

static void weld_vertices(const tumble_mesh_def *def, keyed *items, u32 *firsts, mesh_topology *topology) {
    for (u32 i = 0; i < def->vertex_count; i++) {
        vec3_store(items[i].key, vec3_load(def->vertices + 3 * (size_t)i));
        items[i].index = i;
    }
    find_firsts(items, def->vertex_count, firsts);
    for (size_t i = 0; i < 3 * def->triangle_count; i++)
        topology->faces[i / 3].corners[i % 3] = firsts[def->indices[i]];
    for (size_t i = 0; i < 3 * def->triangle_count; i++) {
        u32 *mark = &firsts[topology->faces[i / 3].corners[i % 3]];
        topology->vertex_count += *mark != UINT32_MAX;
        *mark = UINT32_MAX;
    }
}

static void keep_distinct_faces(size_t count, keyed *items, u32 *firsts, mesh_topology *topology) {
    for (u32 i = 0; i < count; i++) {
        const u32 *corners = topology->faces[i].corners;
        double a = corners[0], b = corners[1], c = corners[2];
        items[i] = (keyed){{fmin(a, fmin(b, c)), a + b + c, fmax(a, fmax(b, c))}, i};
    }
    find_firsts(items, count, firsts);
    for (u32 i = 0; i < count; i++) {
        mesh_face face = topology->faces[i];
        face.patch = topology->face_count;
        if (firsts[i] == i && face.corners[0] != face.corners[1] && face.corners[1] != face.corners[2] &&
            face.corners[2] != face.corners[0])
            topology->faces[topology->face_count++] = face;
    }
}

// Union-find, with the winding carried along. Afterwards the face points straight at its patch.
static void resolve_patch(mesh_face *faces, u32 start) {
    u32 root = start;
    bool is_flipped = false;
    for (; faces[root].patch != root; root = faces[root].patch)
        is_flipped ^= faces[root].is_flipped;
    for (u32 at = start; at != root;) {
        mesh_face old = faces[at];
        faces[at].patch = root;
        faces[at].is_flipped = is_flipped;
        is_flipped ^= old.is_flipped;
        at = old.patch;
    }
}

// Edge e starts at corner e % 3 of face e / 3. Faces that are wound alike run along their shared edge in opposite ways.
static void join_faces(mesh_face *faces, u32 edge, u32 twin) {
    resolve_patch(faces, edge / 3);
    resolve_patch(faces, twin / 3);
    mesh_face one = faces[edge / 3], other = faces[twin / 3];
    if (one.patch == other.patch)
        return;
    faces[other.patch].patch = one.patch;
    faces[other.patch].is_flipped =
        (one.corners[edge % 3] == other.corners[twin % 3]) ^ one.is_flipped ^ other.is_flipped;
}

static void match_edges(keyed *edges, mesh_topology *topology) {
    u32 count = 3 * topology->face_count;
    for (u32 i = 0; i < count; i++) {
        const u32 *corners = topology->faces[i / 3].corners;
        u32 from = corners[i % 3], to = corners[(i + 1) % 3];
        edges[i] = (keyed){{MIN(from, to), MAX(from, to), 0}, i};
    }
    qsort(edges, count, sizeof *edges, compare_keyed);
    for (u32 first = 0, end = 0; first < count; first = end) {
        while (end < count && same_key(&edges[first], &edges[end]))
            end++;
        topology->open_edges += (end - first) % 2;
        if (end - first == 2)
            join_faces(topology->faces, edges[first].index, edges[first + 1].index);
    }
    for (u32 i = 0; i < topology->face_count; i++)
        resolve_patch(topology->faces, i);
}

tumble_status mesh_find_topology(const tumble_mesh_def *def, mesh_topology *topology) {
    *topology = (mesh_topology){0};
    size_t room = MAX(def->vertex_count, 3 * def->triangle_count);
    keyed *items = NULL;
    u32 *firsts = NULL;
    bool has_room = !ALLOCATE(topology->faces, def->triangle_count, "a mesh's faces") &&
                    !ALLOCATE(items, room, "welding a mesh") && !ALLOCATE(firsts, room, "welding a mesh");
    if (has_room) {
        weld_vertices(def, items, firsts, topology);
        keep_distinct_faces(def->triangle_count, items, firsts, topology);
        match_edges(items, topology);
    }
    free(items);
    free(firsts);
    return has_room ? TUMBLE_OK : TUMBLE_NO_MEMORY;
}
