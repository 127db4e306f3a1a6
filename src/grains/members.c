// Spheres coming, going and being set.
#include "core/memory.h"
#include "device/gather.h"
#include "grains/members.kernels.h"
#include "grains/solver.h"

tumble_status grains_make_room(grain_solver *held, u32 count) {
    device *device = held->device;
    u32 stride = held->host_settings.stride;
    if (count <= stride)
        return TUMBLE_OK;
    if (held->first_side)
        TRY(launch_grains_take_first_side(device, held->count HELD_SPHERES));
    held->first_side = 0;
    stride = DIVIDE_UP(MAX(count, stride + stride / 4), BUNDLE) * BUNDLE;
    // A SIMD search reads a few places past the last.
    TRY(RESERVE(device, held->places, 2 * (size_t)stride + BUNDLE, "grains"));
    TRY(RESERVE(device, held->velocities, 2 * (size_t)stride, "grains"));
    TRY(RESERVE(device, held->spins, 2 * (size_t)stride, "grains"));
    TRY(RESERVE(device, held->exact, stride, "grains"));
    TRY(RESERVE(device, held->identities, stride, "grains"));
    TRY(RESERVE(device, held->anchors, stride, "grains"));
    TRY(RESERVE(device, held->runs, stride, "grains"));
    held->host_settings.stride = stride;
    held->has_new_settings = true;
    return grains_send_settings(held);
}

// The chosen rows are as in CHOSEN_ROWS.
static tumble_status load_rows(grain_solver *solver, const grain_table *held, u32 first_sphere, bool has_marks,
                               u32 first_row) {
    TRY(launch_grains_load(
        solver->device, solver->count - first_sphere, solver->identities, solver->exact, solver->places,
        solver->velocities, solver->spins EACH(FROM_HELD, ROW_PARAMETERS, TRAIT_PARAMETERS), held->row_forms,
        solver->templates, solver->members, solver->marks, has_marks, first_row, grains_now(solver), first_sphere));
    solver->has_new_members = true, solver->is_sorted = false;
    if (!solver->has_clumps)
        return TUMBLE_OK;
    TRY(RESERVE(solver->device, solver->clumps, held->row_count, "clumps"));
    return launch_grains_load_clumps(solver->device, held->row_count, solver->clumps EACH(FROM_HELD, ROW_PARAMETERS),
                                     held->row_radii, held->row_orientations, held->row_forms, solver->templates,
                                     solver->members, solver->marks, has_marks, first_row);
}

tumble_status grains_append(grain_solver *solver, const grain_table *table, const grain_batch *batches,
                            size_t batch_count) {
    u64 more = 0;
    bool has_clumps = solver->has_clumps;
    for (size_t i = 0; i < batch_count; i++)
        more += (u64)batches[i].count * MAX(batches[i].members, 1), has_clumps |= batches[i].members > 0;
    if (more == 0)
        return TUMBLE_OK;
    TRY(grains_drop_lists(solver));
    TRY(grains_make_room(solver, solver->count + (u32)more));
    if (has_clumps) // before any is counted
        TRY(RESERVE(solver->device, solver->clumps, table->row_count, "clumps"));
    solver->has_clumps = has_clumps;
    u32 first_sphere = solver->count;
    for (size_t i = 0; i < batch_count; i++) {
        u32 spheres = batches[i].count * MAX(batches[i].members, 1);
        TRY(launch_grains_name_spheres(solver->device, spheres, solver->identities, solver->spins, solver->runs,
                                       grains_now(solver), solver->count, solver->next_key, batches[i].first_row,
                                       batches[i].members));
        solver->count += spheres;
        solver->next_key += spheres;
    }
    return load_rows(solver, table, first_sphere, false, batches[0].first_row);
}

void grains_note_arrivals(grain_solver *solver, u32 count, u32 ghost_count, u32 next_key, u32 ledger_words) {
    solver->ghost_count = ghost_count;
    solver->count = count, solver->next_key = next_key, solver->ledger_words = ledger_words;
    solver->gone_grains = solver->gone_spheres = 0;
    solver->is_sorted = false;
}

tumble_status grains_reload(grain_solver *solver, const grain_table *table, const u32 *marks) {
    TRY(UPLOAD(solver->device, solver->marks, marks, table->row_count, "setting grains"));
    return grains_reload_marked(solver, table, false);
}

tumble_status grains_reload_marked(grain_solver *solver, const grain_table *table, bool forgets_contacts) {
    TRY(grains_drop_lists(solver));
    TRY(launch_grains_forget_contacts(solver->device, forgets_contacts ? solver->count : 0, solver->identities,
                                      solver->marks, solver->runs));
    return load_rows(solver, table, 0, true, table->row_count);
}

static tumble_status renumber(grain_solver *solver, const u32 *marks, u32 row_count, u32 *rows) {
    u32 kept = 0;
    for (u32 row = 0; row < row_count; row++) {
        rows[row] = kept;
        kept += !marks[row];
    }
    TRY(buffer_write(solver->marks.buffer, 0, row_count, rows));
    TRY(launch_grains_renumber_rows(solver->device, solver->count, solver->identities, solver->marks));
    kept = 0;
    for (u32 row = 0; row < row_count; row++)
        if (!marks[row])
            rows[kept++] = row;
    TRY(buffer_write(solver->marks.buffer, 0, kept, rows));
    solver->row_count = kept;
    if (!solver->has_clumps)
        return TUMBLE_OK;
    TRY(grains_thin_rows(solver, solver->clumps.buffer));
    return buffer_zero(solver->clumps.buffer, kept, row_count - kept); // particles may take those rows
}

// It takes all its memory before any is gone.
static tumble_status purge(grain_solver *solver, u32 *marks, u32 row_count, size_t row_bytes, u32 *rows) {
    grain_status status;
    bool has_grid = solver->lists_state != LISTS_NONE; // without one, a sort only puts those that are gone last
    TRY(grains_drop_lists(solver));
    TRY(grains_reserve_sort(solver));
    row_bytes = MAX(row_bytes, solver->has_clumps ? solver->clumps.buffer->element_bytes : 0);
    TRY(gather_reserve(solver->device, row_count * row_bytes, &solver->history));
    TRY(UPLOAD(solver->device, solver->marks, marks, row_count, "removing grains"));
    TRY(launch_grains_mark_gone(solver->device, solver->count, solver->identities, solver->spins, solver->marks,
                                solver->status, grains_now(solver)));
    TRY(buffer_read(solver->marks.buffer, 0, row_count, marks));
    TRY(grains_read_status(solver, &status));
    TRY(grains_sort(solver));
    solver->is_sorted |= has_grid;
    solver->count -= solver->gone_spheres;
    solver->gone_spheres = solver->gone_grains = 0;
    return renumber(solver, marks, row_count, rows);
}

tumble_status grains_purge(grain_solver *solver, u32 *marks, u32 row_count, size_t row_bytes) {
    u32 *rows;
    TRY(ALLOCATE(rows, row_count, "removing grains"));
    tumble_status status = purge(solver, marks, row_count, row_bytes, rows);
    free(rows);
    return status;
}

tumble_status grains_thin_rows(grain_solver *solver, buffer *column) {
    return device_gather(column, 0, solver->marks, solver->row_count, &solver->history);
}
