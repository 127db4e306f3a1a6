#include "scene/fill/neighbours.h"

#include "core/memory.h"

typedef struct listing {
    neighbour_block *block;
    size_t length;
    u32 own_first, each; // the spheres of the grain in hand
    bool is_short;       // of memory
} listing;

static inline void append(listing *list, u32 entry) {
    if (list->length < list->block->capacity ||
        !GROW(list->block->entries, list->block->capacity, list->length + 1, "a fill's neighbours"))
        list->block->entries[list->length++] = entry;
    else
        list->is_short = true;
}

static inline void note_neighbour(void *context, u32 origin, vec3 offset, double radius) {
    (void)offset;
    (void)radius;
    listing *list = context;
    if (origin - list->own_first >= list->each)
        append(list, origin);
}

static bool list_block(neighbours *lists, size_t block, const ball *balls, size_t count, size_t each, double swell) {
    listing list = {.block = &lists->blocks[block], .each = (u32)each};
    for (size_t i = block * BLOCK_GRAINS * each; i < MIN((block + 1) * BLOCK_GRAINS, count) * each; i++) {
        size_t start = list.length;
        list.own_first = (u32)(i - i % each);
        append(&list, 0);
        ball_grid_visit(&lists->grid, balls[i].centre, swell * balls[i].radius, swell, note_neighbour, &list);
        if (list.is_short)
            return false;
        list.block->entries[start] = (u32)(list.length - start - 1);
    }
    return true;
}

tumble_status neighbours_build(neighbours *lists, const ball *balls, size_t grain_count, size_t each, double swell,
                               const periods *space) {
    TRY(GROW(lists->blocks, lists->block_count, DIVIDE_UP(grain_count, BLOCK_GRAINS), "a fill's neighbours"));
    TRY(ball_grid_build(&lists->grid, balls, grain_count * each, space));
    bool has_room = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : has_room) if (lists->block_count > 8)
    for (size_t block = 0; block < lists->block_count; block++)
        has_room = has_room && list_block(lists, block, balls, grain_count, each, swell);
    return has_room ? TUMBLE_OK : FAIL(TUMBLE_NO_MEMORY, "out of memory for the neighbours of a fill's grains");
}

void neighbours_free(neighbours *lists) {
    for (size_t i = 0; i < lists->block_count; i++)
        free(lists->blocks[i].entries);
    free(lists->blocks);
    ball_grid_free(&lists->grid);
}
