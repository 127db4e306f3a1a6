#include "formats/checkpoint_slices.h"

#include "core/digest.h"

static const char *const WHAT = "a checkpoint";

tumble_status slices_require(const checkpoint_file *file, bool are_alike) {
    REQUIRE(are_alike, "%s: its worlds do not hold like things in like order, so the batch runs on one device only",
            file->path);
    return TUMBLE_OK;
}

static u32 count_referred(const tumble_world *slice, const table_layout *layout) {
    return (u32)(layout->references.are_to_shapes ? slice->bodies.collider_count : slice->bodies.count);
}

static u32 *references_in(const table_layout *layout, char *row) {
    return (u32 *)(row + layout->references.field.offset);
}

static void shift_references(const table_layout *layout, char *rows, size_t count, u32 by) {
    for (size_t row = 0; row < count; row++) {
        u32 *references = references_in(layout, rows + row * layout->struct_bytes);
        for (size_t i = 0; i < layout->references.field.count; i++)
            references[i] += references[i] == NO_BODY ? 0 : by;
    }
}

tumble_status slices_join_table(const tumble_world *slice, const table_layout *layout, const void *structs,
                                char **joined, size_t *count) {
    world_range held = slice_worlds(slice);
    size_t bytes = layout->struct_bytes, first = layout->slicing == SLICES_FILL_IN ? held.first : 0;
    *count = layout->slicing == SLICES_FILL_IN ? held.end - held.first : *count;
    TRY(ALLOCATE(*joined, *count * bytes, WHAT));
    if (*count)
        memcpy(*joined, (const char *)structs + first * bytes, *count * bytes);
    shift_references(layout, *joined, *count, (u32)slice_headcount(slice, count_referred(slice, layout)).before);
    return team_collect(slice->slicers, 0, (void *)joined, count, bytes, NULL);
}

tumble_status slices_cut_table(const checkpoint_file *file, const table_layout *layout, void *pointer_to_array,
                               size_t *count) {
    if (layout->slicing == SLICES_SHARE || layout->slicing == SLICES_FILL_IN)
        return TUMBLE_OK;
    const tumble_world *slice = file->slice;
    world_range held = slice_worlds(slice);
    u32 referred = count_referred(slice, layout), before = (u32)slice_headcount(slice, referred).before;
    size_t bytes = layout->struct_bytes, each = *count / slice->world_count, kept = 0;
    bool picks = layout->slicing == SLICES_PICK_OUT;
    char *rows;
    TRY(slices_require(file, picks || *count % slice->world_count == 0));
    memcpy((void *)&rows, pointer_to_array, sizeof rows);
    for (size_t row = 0; row < *count; row++)
        if (picks ? *references_in(layout, rows + row * bytes) - before < referred
                  : row >= each * held.first && row < each * held.end)
            memmove(rows + kept++ * bytes, rows + row * bytes, bytes);
    shift_references(layout, rows, *count = kept, 0 - before);
    char *shrunk = realloc(rows, MAX(kept, 1) * bytes);
    if (shrunk)
        memcpy(pointer_to_array, (void *)&shrunk, sizeof shrunk);
    return TUMBLE_OK;
}

// The digest takes in a world's own names later.
static void digest_other_slices(checkpoint_file *file, const name_list *own) {
    world_range held = slice_worlds(file->slice);
    u32 worlds = held.end - held.first;
    for (u32 i = 0; i < own->count / worlds; i++)
        file->digest += (file->slice->world_count - worlds) * digest_of(own->names[i], strlen(own->names[i]) + 1, 0);
}

tumble_status slices_write_names(checkpoint_file *file, const char *dataset, const name_list *names) {
    size_t total = slice_headcount(file->slice, names->count).total;
    const char **all;
    TRY(ALLOCATE(all, total, WHAT));
    for (size_t i = 0; i < total; i++)
        all[i] = names->names[i % names->count];
    digest_other_slices(file, names);
    tumble_status status = hdf5_write_names(file->file, dataset, all, total);
    free((void *)all);
    return status;
}

tumble_status slices_cut_names(checkpoint_file *file, name_list *names) {
    world_range held = slice_worlds(file->slice);
    u32 each = names->count / file->slice->world_count;
    TRY(slices_require(file, names->count % file->slice->world_count == 0));
    for (u32 i = each; i < names->count; i++)
        TRY(slices_require(file, strcmp(names->names[i], names->names[i - each]) == 0));
    while (names->count > each * (held.end - held.first))
        name_list_drop_last(names);
    digest_other_slices(file, names);
    return TUMBLE_OK;
}

tumble_status slices_pool_planes(const tumble_world *slice, flow_plane *planes) {
    team *team = slice->slicers;
    size_t count = slice->granular.flow_plane_count;
    flow_plane *all;
    TRY(ALLOCATE(all, count * team->ranks, WHAT));
    tumble_status status = team_gather(team, TOPIC_SUMS, planes, count * sizeof *planes, all);
    for (u32 rank = 0; rank < team->ranks && !status; rank++) {
        world_range held = slice_of_rank(slice->world_count, rank, team->ranks);
        for (size_t i = 0; i < count; i++)
            if (planes[i].world >= held.first && planes[i].world < held.end)
                planes[i] = all[rank * count + i];
    }
    free(all);
    return status;
}

u32 slices_features_before(const tumble_world *slice) {
    u64 features = 0;
    for (size_t i = 0; i < slice->bodies.collider_count; i++)
        features += collider_feature_count(slice->bodies.colliders + i);
    return (u32)slice_headcount(slice, features).before;
}

tumble_status slices_find_members(const checkpoint_file *file, const char *world_column, u64 total, row_stretch *rows) {
    world_range held = slice_worlds(file->slice);
    u64 end;
    TRY(checkpoint_count_below(file, world_column, total, 1, held.first, &rows->first));
    TRY(checkpoint_count_below(file, world_column, total, 1, held.end, &end));
    rows->count = end - rows->first, rows->total = total;
    return slices_require(file, rows->first <= end);
}
