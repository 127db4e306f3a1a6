// Mesh files: their formats, and the way from a path to a mesh.
#include "formats/mesh_reader.h"

#include "core/memory.h"
#include "formats/input_file.h"
#include "formats/mesh_assimp.h"
#include "formats/mesh_prepare.h"

#include <math.h>
#include <strings.h>

const char *tumble_mesh_format_name(tumble_mesh_format format) {
    static const char *const names[] = {NULL, "obj", "stl", "ply", "dae"};
    return (size_t)format < COUNT_OF(names) ? names[format] : NULL;
}

static tumble_mesh_format format_named(const char *name) {
    for (tumble_mesh_format format = TUMBLE_MESH_OBJ; tumble_mesh_format_name(format); format++)
        if (strcasecmp(name, tumble_mesh_format_name(format)) == 0)
            return format;
    return TUMBLE_MESH_AUTO;
}

tumble_status tumble_mesh_format_from_name(const char *name, tumble_mesh_format *format) {
    REQUIRE(name && format, "the format's name, or the place for the format, is NULL");
    *format = format_named(name);
    REQUIRE(*format, "'%s' is not a mesh format; they are obj, stl, ply and dae", name);
    return TUMBLE_OK;
}

tumble_mesh_format tumble_mesh_format_of_path(const char *path) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (!dot)
        return TUMBLE_MESH_AUTO;
    return strcasecmp(dot, ".tab") == 0 ? TUMBLE_MESH_OBJ : format_named(dot + 1);
}

static tumble_status read_arrays(input_file *file, tumble_mesh_format format, mesh_arrays *arrays) {
    REQUIRE(format, "its extension is not .obj, .stl, .ply, .dae or .tab, so name its format");
    REQUIRE(file->size < INT32_MAX, "a mesh file must be under 2 GiB");
    mesh_bytes content = {.length = file->size};
    TRY(ALLOCATE(content.bytes, content.length + MESH_SPARE_BYTES, "a mesh file"));
    tumble_status status = input_read_at(file, 0, content.length, content.bytes);
    if (!status)
        status = mesh_prepare(&content, format);
    if (!status)
        status = assimp_read(content.bytes, content.length, tumble_mesh_format_name(format), arrays);
    free(content.bytes);
    return status;
}

static tumble_status create_scaled(mesh_arrays *arrays, vec3 scale, tumble_mesh **mesh) {
    const double factors[3] = {scale.x, scale.y, scale.z};
    for (size_t i = 0; i < 3 * arrays->vertex_count; i++)
        arrays->vertices[i] *= factors[i % 3];
    tumble_mesh_def def = {sizeof def, arrays->vertices, arrays->vertex_count, arrays->indices, arrays->triangle_count};
    return tumble_mesh_create(&def, mesh);
}

tumble_status tumble_mesh_read(const char *path, tumble_mesh_format format, double scale, tumble_mesh **mesh) {
    REQUIRE(path && mesh, "the path, or the place for the mesh, is NULL");
    *mesh = NULL;
    REQUIRE(format == TUMBLE_MESH_AUTO || tumble_mesh_format_name(format), "%d is not a mesh format", (int)format);
    REQUIRE(scale > 0 && isfinite(scale), "%s: a mesh's scale must be positive and finite, not %g", path, scale);
    return mesh_read_scaled(path, format, vec3_of(scale, scale, scale), mesh);
}

tumble_status mesh_read_scaled(const char *path, tumble_mesh_format format, vec3 scale, tumble_mesh **mesh) {
    input_file file;
    TRY(input_open(&file, path));
    mesh_arrays arrays = {0};
    tumble_status status = read_arrays(&file, format ? format : tumble_mesh_format_of_path(path), &arrays);
    input_close(&file);
    if (!status)
        status = create_scaled(&arrays, scale, mesh);
    free(arrays.vertices);
    free(arrays.indices);
    if (status)
        error_prefix("%s", path);
    return status;
}
