#include "scene/fill/ball_grid.h"

#include "core/memory.h"

#include <string.h>

// Cells grow in a sparse level until they are this few, so that memory follows the count.
enum { MOST_CELLS_PER_BALL = 4 };

static int level_of(double radius, double largest) {
    int level = 0;
    for (; level < GRID_LEVELS - 1 && radius <= largest / 2; level++)
        radius *= 2;
    return level;
}

static double choose_cells(grid_level *level, bounds box, const periods *space, double width) {
    double total = 1;
    for (int axis = 0; axis < 3; axis++) {
        bool wraps = isfinite(space->length[axis]);
        level->low[axis] = wraps ? space->low[axis] : vec3_component(box.low, axis);
        double extent = wraps ? space->length[axis] : vec3_component(box.high, axis) - level->low[axis] + width / 2;
        double cells = fmin(fmax(floor(extent / width), 1), 1 << 29);
        level->cells[axis] = (int)cells;
        level->cells_per_length[axis] = cells / extent;
        total *= cells;
    }
    return total;
}

// Returns the number of cells.
static size_t lay_out_levels(ball_grid *grid, const ball *balls, size_t count, double largest) {
    bounds boxes[GRID_LEVELS];
    for (int i = 0; i < GRID_LEVELS; i++) {
        grid->levels[i] = (grid_level){0};
        boxes[i] = bounds_empty();
    }
    for (size_t i = 0; i < count; i++) {
        int level = level_of(balls[i].radius, largest);
        boxes[level] = bounds_with(boxes[level], balls[i].centre);
        grid->levels[level].ball_count++;
        grid->levels[level].largest = MAX(grid->levels[level].largest, balls[i].radius);
    }
    size_t cell_count = 0;
    for (int i = 0; i < GRID_LEVELS; i++) {
        grid_level *level = &grid->levels[i];
        if (level->ball_count == 0)
            continue;
        double width = 2 * level->largest, cells;
        while ((cells = choose_cells(level, boxes[i], &grid->space, width)) >
               MOST_CELLS_PER_BALL * (double)level->ball_count)
            width *= 1.2;
        level->first_cell = cell_count;
        cell_count += (size_t)cells;
    }
    return cell_count;
}

static size_t cell_of(const ball_grid *grid, ball next, double largest) {
    const grid_level *level = &grid->levels[level_of(next.radius, largest)];
    size_t cell = 0;
    for (int axis = 2; axis >= 0; axis--) {
        int along = (int)((vec3_component(next.centre, axis) - level->low[axis]) * level->cells_per_length[axis]);
        cell = cell * level->cells[axis] + MIN(along, level->cells[axis] - 1);
    }
    return level->first_cell + cell;
}

tumble_status ball_grid_build(ball_grid *grid, const ball *balls, size_t count, const periods *space) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = MAX(largest, balls[i].radius);
    grid->space = *space;
    size_t cell_count = lay_out_levels(grid, balls, count, largest);
    TRY(GROW(grid->cell_starts, grid->cell_capacity, cell_count + 2, "a fill's grid"));
    TRY(GROW(grid->balls, grid->ball_capacity, count, "a fill's grid"));
    TRY(GROW(grid->origins, grid->origin_capacity, count, "a fill's grid"));

    // A counting sort. Each cell's cursor ends as the start of the next.
    u32 *cursors = grid->cell_starts + 1;
    memset(grid->cell_starts, 0, (cell_count + 2) * sizeof *cursors);
    for (size_t i = 0; i < count; i++)
        cursors[cell_of(grid, balls[i], largest) + 1]++;
    for (size_t cell = 0; cell < cell_count; cell++)
        cursors[cell + 1] += cursors[cell];
    for (u32 i = 0; i < count; i++) {
        u32 place = cursors[cell_of(grid, balls[i], largest)]++;
        grid->balls[place] = balls[i];
        grid->origins[place] = i;
    }
    return TUMBLE_OK;
}

void ball_grid_free(ball_grid *grid) {
    free(grid->cell_starts);
    free(grid->balls);
    free(grid->origins);
    *grid = (ball_grid){0};
}
