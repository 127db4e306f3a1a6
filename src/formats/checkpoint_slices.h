// Between the tables of a batch's slices and those of its checkpoint, which are the same as from one device.
#pragma once

#include "formats/checkpoint_table.h"

// Collective. Rank 0 gets the whole table, in new memory that is to be freed even when this fails.
tumble_status slices_join_table(const tumble_world *slice, const table_layout *layout, const void *structs,
                                char **joined, size_t *count);

// Leaves only the slice's rows of a whole table.
tumble_status slices_cut_table(const checkpoint_file *file, const table_layout *layout, void *pointer_to_array,
                               size_t *count);

// Every world's bodies, and joints, have the same names.
tumble_status slices_write_names(checkpoint_file *file, const char *dataset, const name_list *names);
tumble_status slices_cut_names(checkpoint_file *file, name_list *names);

// Collective. Takes each plane from the rank that has its world.
tumble_status slices_pool_planes(const tumble_world *slice, flow_plane *planes);

// A wall's feature has this much higher a number in the whole.
u32 slices_features_before(const tumble_world *slice);

// Of the members' rows, those of the slice's worlds.
tumble_status slices_find_members(const checkpoint_file *file, const char *world_column, u64 total, row_stretch *rows);

tumble_status slices_require(const checkpoint_file *file, bool are_alike);
