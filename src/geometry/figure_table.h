// The figures of a world's colliders, each kept once, on the host.
#pragma once

#include "geometry/figure.h"

typedef struct held_figures {
    EACH(HELD, FIGURE_PARAMETERS)
} held_figures;

// Start from zero.
typedef struct figure_table {
    figure *figures;
    size_t count, capacity;
    held_figures held;
    double (*points)[4];
    size_t point_count, point_capacity;
    u32 *links;
    size_t link_count, link_capacity;
    u32 *slots; // a hash table of figures' numbers, plus one
    size_t slot_count;
} figure_table;

// Gives the number of the collider's figure, adding it if no earlier one is alike. Meshes are alike if their
// first_triangle is. `triangles` and `nodes` are the world's whole arrays, which the collider points into. A mesh is
// taken by its hull if `is_dynamic` or if it is a convex shape.
tumble_status figure_table_add(figure_table *table, const collider *own, const triangle *triangles,
                               const tree_node *nodes, bool is_dynamic, u32 *number);
tumble_status figure_table_upload(figure_table *table, device *device, const triangle *triangles, size_t triangle_count,
                                  const tree_node *nodes, size_t node_count);

// Forgets the figures, and keeps the device's buffers for reuse.
void figure_table_clear(figure_table *table);

// Frees the host's arrays. The device frees its buffers when it closes.
void figure_table_release(figure_table *table);
