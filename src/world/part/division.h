// Space is cut into cells, and each rank owns a stretch of the Hilbert curve through them.
#pragma once

#include "device/bisect.h"
#include "device/kernel.h"
#include "space/hilbert.h"

enum { STRETCH_BITS = 20 };

// The outermost cells of an open axis reach to infinity.
typedef struct division {
    vec3 origin, per_length;
    double allowance;   // how far a grain may move before ghosts are chosen again
    double reach;       // beyond a grain's radius: within this may lie the centre of one that it will touch by then
    double clump_reach; // the largest, in place of a clump's radius
    u32 cells[3], wraps[3];
    u32 stretches[3]; // make the cells fill a power of two on each axis, so that ranks get compact blocks
    u32 bits, ranks;
    u32 has_table; // of the cells' owners, which spares working out their keys
} division;

BUFFER_ELEMENT(division)

PORTABLE u32 division_cell(GLOBAL const division *grid, int axis, vec3 position) {
    double place =
        floor(vec3_component(vec3_sub(position, grid->origin), axis) * vec3_component(grid->per_length, axis));
    double cells = grid->cells[axis];
    if (grid->wraps[axis] && (place < 0 || place >= cells))
        place -= cells * floor(place / cells);
    return place > 0 ? (u32)fmin(place, cells - 1) : 0;
}

PORTABLE u64 key_of_cell(GLOBAL const division *grid, u64 x, u64 y, u64 z) {
    return hilbert_key((u32)(x * grid->stretches[0] >> STRETCH_BITS), (u32)(y * grid->stretches[1] >> STRETCH_BITS),
                       (u32)(z * grid->stretches[2] >> STRETCH_BITS), grid->bits);
}

PORTABLE u64 key_of_place(GLOBAL const division *grid, vec3 position) {
    return key_of_cell(grid, division_cell(grid, 0, position), division_cell(grid, 1, position),
                       division_cell(grid, 2, position));
}

PORTABLE u32 owner_of_key(GLOBAL const division *grid, GLOBAL const u64 *cuts, u64 key) {
    return bisect_u64(cuts, grid->ranks - 1, key + 1);
}

PORTABLE u32 owner_of_cell(GLOBAL const division *grid, GLOBAL const u64 *cuts, GLOBAL const u32 *owners, u32 x, u32 y,
                           u32 z) {
    return grid->has_table ? owners[(z * grid->cells[1] + y) * grid->cells[0] + x]
                           : owner_of_key(grid, cuts, key_of_cell(grid, x, y, z));
}

PORTABLE u32 owner_of_place(GLOBAL const division *grid, GLOBAL const u64 *cuts, GLOBAL const u32 *owners,
                            vec3 position) {
    return owner_of_cell(grid, cuts, owners, division_cell(grid, 0, position), division_cell(grid, 1, position),
                         division_cell(grid, 2, position));
}

enum { MOST_NEIGHBOUR_RANKS = 8 };

// The other ranks whose cells are within `reach`, which is at most half of a cell. Gives their number.
PORTABLE u32 ranks_around(GLOBAL const division *grid, GLOBAL const u64 *cuts, GLOBAL const u32 *owners, vec3 position,
                          double reach, u32 own, u32 *ranks) {
    u32 ends[3][2], axes = 0, count = 0;
    for (int axis = 0; axis < 3; axis++) {
        ends[axis][0] = division_cell(grid, axis, vec3_sub(position, vec3_of(reach, reach, reach)));
        ends[axis][1] = division_cell(grid, axis, vec3_add(position, vec3_of(reach, reach, reach)));
        axes |= (u32)(ends[axis][0] != ends[axis][1]) << axis;
    }
    for (u32 corner = 0; corner <= axes; corner++) {
        if (corner & ~axes)
            continue;
        u32 rank =
            owner_of_cell(grid, cuts, owners, ends[0][corner & 1], ends[1][corner >> 1 & 1], ends[2][corner >> 2]);
        u32 place = 0;
        while (place < count && ranks[place] != rank)
            place++;
        if (rank != own && place == count)
            ranks[count++] = rank;
    }
    return count;
}
