// Finding the spheres near a point. Each factor of two in radius has a grid of its own, so that small spheres are not
// sought in cells made for large ones.
#pragma once

#include "core/error.h"
#include "scene/fill/periods.h"

typedef struct ball {
    vec3 centre;
    double radius;
} ball;

enum { GRID_LEVELS = 12 };

typedef struct grid_level {
    size_t ball_count, first_cell;
    double largest;
    double low[3], cells_per_length[3];
    int cells[3];
} grid_level;

// Start from {0}. It can be built again and again.
typedef struct ball_grid {
    periods space;
    grid_level levels[GRID_LEVELS];
    u32 *cell_starts;
    ball *balls;  // in order of level and cell
    u32 *origins; // where each was in the array given
    size_t cell_capacity, ball_capacity, origin_capacity;
} ball_grid;

// The centres are wrapped already.
tumble_status ball_grid_build(ball_grid *grid, const ball *balls, size_t count, const periods *space);
void ball_grid_free(ball_grid *grid);

// `offset` runs from the sphere's centre to the point.
typedef void ball_visitor(void *context, u32 origin, vec3 offset, double radius);

// The cells within `reach` of a coordinate. On a periodic axis they may run past the last, and so round to the first.
static inline void cell_span(const ball_grid *grid, const grid_level *level, int axis, double at, double reach,
                             int *first, int *end) {
    double cells = level->cells[axis], from_low = at - level->low[axis];
    double low = (from_low - reach) * level->cells_per_length[axis];
    double high = (from_low + reach) * level->cells_per_length[axis] + 1;
    bool wraps = isfinite(grid->space.length[axis]);
    if (wraps && high - low < cells) {
        *first = (int)(low < 0 ? low + cells : low);
        *end = (int)(low < 0 ? high + cells : high);
    } else {
        *first = wraps ? 0 : (int)MIN(MAX(low, 0), cells);
        *end = wraps ? (int)cells : (int)MIN(MAX(high, 0), cells);
    }
}

// Calls `visit` for each sphere whose radius, times `swell`, reaches within `reach` of the wrapped point.
PORTABLE void ball_grid_visit(const ball_grid *grid, vec3 point, double reach, double swell, ball_visitor *visit,
                              void *context) {
    for (const grid_level *level = grid->levels; level < grid->levels + GRID_LEVELS; level++) {
        if (level->ball_count == 0)
            continue;
        int first[3], end[3];
        const int *cells = level->cells;
        for (int axis = 0; axis < 3; axis++)
            cell_span(grid, level, axis, vec3_component(point, axis), reach + swell * level->largest, &first[axis],
                      &end[axis]);
        for (int z = first[2]; z < end[2]; z++)
            for (int y = first[1]; y < end[1]; y++) {
                size_t row = (size_t)(z < cells[2] ? z : z - cells[2]) * cells[1] + (y < cells[1] ? y : y - cells[1]);
                const u32 *starts = grid->cell_starts + level->first_cell + row * cells[0];
                for (int from = first[0], to = end[0]; to > 0; from = 0, to -= cells[0])
                    for (u32 i = starts[from], stop = starts[MIN(to, cells[0])]; i < stop; i++) {
                        vec3 offset = periods_offset(&grid->space, point, grid->balls[i].centre);
                        double range = reach + swell * grid->balls[i].radius;
                        if (vec3_dot(offset, offset) < range * range)
                            visit(context, grid->origins[i], offset, grid->balls[i].radius);
                    }
            }
    }
}
