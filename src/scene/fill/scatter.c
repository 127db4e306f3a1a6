// First places for grains, which relaxing then puts right.
#include "core/memory.h"
#include "scene/fill/pile.h"

// In radii. A centre may start this near a wall, since a packing is crowded there; but it keeps farther from
// obstacles, or it would lodge in the gaps among them.
static const double wall_margin = 0.3, obstacle_margin = 0.8;

quaternion pile_random_orientation(pile *heap) {
    double wxyz[4] = {1, 0, 0, 0};
    for (int i = 0; i < 4 && heap->form.is_clump; i++)
        wxyz[i] = random_normal(&heap->stream);
    return quaternion_normalised(quaternion_load(wxyz));
}

static vec3 next_fractions(pile *heap) {
    if (heap->is_even)
        return halton_point(heap->next_point++);
    double xyz[3];
    for (int axis = 0; axis < 3; axis++)
        xyz[axis] = random_uniform(&heap->stream);
    return vec3_load(xyz);
}

// How far a point falls short of its margins.
static double shortfall(const region *space, const ball_grid *settled, vec3 point, double radius) {
    touch walls = touch_start(0, wall_margin * radius), obstacles = touch_start(0, obstacle_margin * radius);
    touch grains = touch_start(0, 0);
    touch_vessel(&walls, space, point, true);
    touch_walls(&walls, space, point, false);
    touch_balls(&obstacles, &space->obstacles, point);
    touch_balls(&grains, settled, point);
    return fmax(fmax(walls.reach - walls.clearance, obstacles.reach - obstacles.clearance), -grains.clearance);
}

static void scatter_one(pile *heap, const ball_grid *settled, grain *moved) {
    double least = INFINITY, most_tries = 40 / fmax(heap->room.free_share, 1e-6);
    for (u64 tries = 0; least > 0 && tries < (u64)most_tries; tries++) {
        vec3 point;
        bool is_in_shape = survey_point(&heap->space, next_fractions(heap), &point);
        double missing = is_in_shape ? shortfall(&heap->space, settled, point, moved->radius) : INFINITY;
        if (missing <= least) {
            least = missing;
            moved->position = point;
        }
    }
    moved->orientation = pile_random_orientation(heap);
    moved->step = moved->turn = vec3_of(0, 0, 0);
}

// Of the grains' spheres, or else of their centres as if all were alike.
static tumble_status build_grid(const pile *heap, size_t count, bool of_spheres, ball_grid *grid) {
    size_t each = of_spheres ? heap->form.ball_count : 1;
    ball *balls;
    TRY(ALLOCATE(balls, count * each, "a fill's spheres"));
    for (size_t i = 0; i < count * each; i++)
        balls[i] = of_spheres ? pile_ball(heap, &heap->grains[i / each], i % each)
                              : (ball){heap->grains[i].position, heap->typical_radius};
    tumble_status status = ball_grid_build(grid, balls, count * each, &heap->space.space);
    free(balls);
    return status;
}

tumble_status pile_scatter(pile *heap, size_t first, size_t end, float least_overlap, size_t settled) {
    ball_grid grid = {0};
    tumble_status status = build_grid(heap, settled, true, &grid);
    for (size_t i = first; i < end && !status; i++)
        if (heap->grains[i].overlap >= least_overlap)
            scatter_one(heap, &grid, &heap->grains[i]);
    ball_grid_free(&grid);
    return status;
}

tumble_status pile_sort_by_cell(pile *heap, size_t count) {
    ball_grid grid = {0};
    tumble_status status = build_grid(heap, count, false, &grid);
    // Follows each cycle of the permutation, which needs no second array.
    for (u32 start = 0; start < count && !status; start++) {
        grain held = heap->grains[start];
        for (u32 at = start, from; grid.origins[at] != at; at = from) {
            from = grid.origins[at];
            heap->grains[at] = from == start ? held : heap->grains[from];
            grid.origins[at] = at;
        }
    }
    ball_grid_free(&grid);
    return status;
}
