// A grid of cells for each level, hashed into one table of buckets, so that memory follows the count and not the box.
#pragma once

#include "grains/domain.h"

// Not wrapped: a search may reach past a periodic face.
PORTABLE i64 cell_along(double x, double origin, double inverse_cell) {
    return (i64)floor(MAX(-0x1p60, MIN((x - origin) * inverse_cell, 0x1p60)));
}

// For cells up to a few periods outside.
PORTABLE u32 wrapped_cell(i64 cell, u32 cells) {
    while (cells && cell < 0)
        cell += cells;
    while (cells && cell >= cells)
        cell -= cells;
    return (u32)cell;
}

// Cells along x lie in consecutive buckets. The other strides are fractions from the R4 sequence (Roberts 2018), which
// keeps cells that share a bucket far apart.
PORTABLE u32 bucket_of(GLOBAL const grain_settings *settings, u32 x, u32 y, u32 z, u32 level, u32 world) {
    u32 fraction = y * 0xdb4f0b91U + z * 0xbbe05633U + level * 0xa0f2ec75U + world * 0x89e18285U;
    return ((u32)((u64)fraction * settings->bucket_count >> 32) + x) & (settings->bucket_count - 1);
}

PORTABLE u32 level_in(u32 tag) {
    return (tag & TAG_LEVEL) >> TAG_LEVEL_SHIFT;
}

typedef struct cell {
    u32 x, y, z;
} cell;

PORTABLE cell cell_of(GLOBAL const grain_settings *settings, u32 level, vec3 position) {
    GLOBAL const grid_level *grid = &settings->levels[level];
    cell found = {wrapped_cell(cell_along(position.x, settings->origin.x, grid->inverse_cell.x), grid->cells[0]),
                  wrapped_cell(cell_along(position.y, settings->origin.y, grid->inverse_cell.y), grid->cells[1]),
                  wrapped_cell(cell_along(position.z, settings->origin.z, grid->inverse_cell.z), grid->cells[2])};
    return found;
}

PORTABLE u32 bucket_of_sphere(const spheres *all, u32 sphere, u32 tag) {
    cell own = cell_of(all->settings, level_in(tag), all->exact[sphere].position);
    return bucket_of(all->settings, own.x, own.y, own.z, level_in(tag),
                     all->settings->is_batch ? all->identities[sphere].world : 0);
}
