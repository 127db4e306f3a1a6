#pragma once

#include "core/vector.h"
#include "tumble/mesh.h"

// As tumble_mesh_read, with a scale for each axis. A negative one mirrors the mesh.
tumble_status mesh_read_scaled(const char *path, tumble_mesh_format format, vec3 scale, tumble_mesh **mesh);
