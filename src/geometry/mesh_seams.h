// Which triangles of a mesh meet at each corner and edge, so that contacts can pass over the seams.
#pragma once

#include "core/error.h"
#include "geometry/triangle_tree.h"

// Fills LINKS_PER_TRIANGLE links for each triangle, as figure.h lays them out.
tumble_status mesh_find_seams(const triangle *triangles, u32 count, u32 *links);
