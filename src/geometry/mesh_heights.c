// A mesh from a grid of heights.
#include "core/memory.h"
#include "geometry/mesh.h"

enum { MOST_HEIGHTS = 1 << 26 };

static tumble_status check_grid(const double *heights, size_t columns, size_t rows, const double size[3]) {
    REQUIRE(heights && size, "the heights or their size are NULL");
    REQUIRE(columns >= 2 && rows >= 2, "a height field needs at least 2 columns and 2 rows, not %zu and %zu", columns,
            rows);
    REQUIRE(columns <= MOST_HEIGHTS / rows, "a height field takes at most %d heights, not %zu by %zu", MOST_HEIGHTS,
            columns, rows);
    REQUIRE(size[0] > 0 && size[1] > 0 && vec3_is_finite(vec3_load(size)),
            "a height field's size must be finite, and positive along x and y; it is [%g, %g, %g]", size[0], size[1],
            size[2]);
    for (size_t i = 0; i < columns * rows; i++)
        REQUIRE(isfinite(heights[i]), "the height in row %zu, column %zu is not finite", i / columns + 1,
                i % columns + 1);
    return TUMBLE_OK;
}

tumble_status tumble_mesh_from_heights(const double *heights, size_t columns, size_t rows, const double size[3],
                                       tumble_mesh **mesh) {
    REQUIRE(mesh, "the place for the mesh is NULL");
    *mesh = NULL;
    TRY(check_grid(heights, columns, rows, size));
    vec3 *vertices;
    u32 *indices;
    TRY(ALLOCATE(vertices, columns * rows, "a height field"));
    tumble_status status = ALLOCATE(indices, 6 * columns * rows, "a height field");
    tumble_mesh_def def = {sizeof def, (const double *)vertices, columns * rows, indices, 0};
    for (u32 i = 0, width = (u32)columns; !status && i < def.vertex_count; i++) {
        u32 column = i % width, row = i / width;
        vertices[i] = vec3_of(size[0] * (column / (double)(columns - 1) - 0.5),
                              size[1] * (row / (double)(rows - 1) - 0.5), size[2] * heights[i]);
        if (column + 1 == columns || row + 1 == rows)
            continue;
        u32 cell[] = {i, i + 1, i + width + 1, i, i + width + 1, i + width};
        memcpy(indices + 3 * def.triangle_count, cell, sizeof cell);
        def.triangle_count += 2;
    }
    if (!status)
        status = tumble_mesh_create(&def, mesh);
    free(vertices);
    free(indices);
    return status;
}
