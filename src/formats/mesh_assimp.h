// Assimp, which is loaded when the first mesh file is read, so that other commands do not wait for it.
#pragma once

#include "core/error.h"

#include <stddef.h>
#include <stdint.h>

// Start from {0}, and free both arrays even after a failure.
typedef struct mesh_arrays {
    double *vertices;
    uint32_t *indices;
    size_t vertex_count, triangle_count;
} mesh_arrays;

// Every triangle of a file's bytes. `extension` names the format.
tumble_status assimp_read(const char *bytes, size_t length, const char *extension, mesh_arrays *arrays);
