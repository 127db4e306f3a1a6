// Triangle meshes: making, reading, measuring and asking about points.
#ifndef TUMBLE_MESH_H
#define TUMBLE_MESH_H

#include "shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

// The arrays are copied. Vertices at the same place are welded; repeats and triangles with no area are skipped.
// Triangles may be wound either way, and need not agree.
typedef struct tumble_mesh_def {
    size_t size;
    const double *vertices; // x, y, z
    size_t vertex_count;
    const uint32_t *indices; // three to a triangle, from 0
    size_t triangle_count;
} tumble_mesh_def;

static inline tumble_mesh_def tumble_default_mesh(void) {
    tumble_mesh_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

tumble_status tumble_mesh_create(const tumble_mesh_def *def, tumble_mesh **mesh);
tumble_status tumble_mesh_copy(const tumble_mesh *mesh, tumble_mesh **copy);
void tumble_mesh_destroy(tumble_mesh *mesh); // NULL is allowed

// The convex hull of points (x, y, z), or of a mesh, as a closed mesh. Refuses a hull that is flat.
tumble_status tumble_mesh_hull_of_points(const double *points, size_t count, tumble_mesh **made);
tumble_status tumble_mesh_hull(const tumble_mesh *mesh, tumble_mesh **made);

// A grid that spans size[0] along x and size[1] along y, centred on the origin. heights[row * columns + column] times
// size[2] is a vertex's z; x rises with the column and y with the row.
tumble_status tumble_mesh_from_heights(const double *heights, size_t columns, size_t rows, const double size[3],
                                       tumble_mesh **mesh);

typedef enum tumble_mesh_format {
    TUMBLE_MESH_AUTO = 0, // from the extension, in any case; .tab is OBJ
    TUMBLE_MESH_OBJ = 1,
    TUMBLE_MESH_STL = 2,
    TUMBLE_MESH_PLY = 3,
    TUMBLE_MESH_COLLADA = 4,
} tumble_mesh_format;

// "obj", "stl", "ply" or "dae"; NULL for any other value.
const char *tumble_mesh_format_name(tumble_mesh_format format);
tumble_status tumble_mesh_format_from_name(const char *name, tumble_mesh_format *format);

// TUMBLE_MESH_AUTO when the extension is not a mesh's.
tumble_mesh_format tumble_mesh_format_of_path(const char *path);

// Coordinates are read as floats, then multiplied by `scale`. Polygons are cut into triangles.
tumble_status tumble_mesh_read(const char *path, tumble_mesh_format format, double scale, tumble_mesh **mesh);

// As tumble_mesh_from_heights, from a CSV file that is a grid of numbers.
tumble_status tumble_mesh_read_heights(const char *path, const double size[3], tumble_mesh **mesh);

typedef struct tumble_mesh_info {
    size_t size;
    uint64_t vertex_count, triangle_count; // after welding and skipping
    uint64_t skipped_triangles;            // repeats and those with no area, which deserve a warning
    uint64_t open_edges;                   // those that an odd number of triangles share
    bool closed;                           // it has no open edges
    double min[3], max[3];
    double area;
    // Of the uniform solid within a closed mesh; otherwise zero. Moments are per unit mass, in rising order.
    double volume, centre[3], principal_moments[3];
} tumble_mesh_info;

static inline tumble_mesh_info tumble_default_mesh_info(void) {
    tumble_mesh_info info;
    memset(&info, 0, sizeof info);
    info.size = sizeof info;
    return info;
}

tumble_status tumble_mesh_get_info(const tumble_mesh *mesh, tumble_mesh_info *info);

// From each point (x, y, z) to the nearest triangle; never negative.
tumble_status tumble_mesh_distances(const tumble_mesh *mesh, const double *points, size_t count, double *distances);

// Refuses an open mesh. A closed surface within another bounds a hollow.
tumble_status tumble_mesh_contains(const tumble_mesh *mesh, const double *points, size_t count, bool *inside);

#ifdef __cplusplus
}
#endif
#endif
