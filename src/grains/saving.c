#include "grains/saving.h"

#include "core/memory.h"

#include <string.h>

static const char *const WHAT = "a checkpoint";

// Host and device scratch.
typedef struct scratch {
    saved_sphere_buffer spheres;
    u64 *order; // a key above a place
    saved_sphere *unordered;
    identity *identities;
    ledger_run *runs;
    u32 *keys;
    double *springs;
    clump_state *clumps;
} scratch;

static void release(scratch *scratch) {
    if (scratch->spheres.buffer)
        buffer_free(scratch->spheres.buffer);
    void *arrays[] = {scratch->order,   scratch->unordered, scratch->runs,      scratch->keys,
                      scratch->springs, scratch->clumps,    scratch->identities};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

static int compare_keys(const void *first, const void *second) {
    u64 a = *(const u64 *)first >> 32, b = *(const u64 *)second >> 32;
    return (a > b) - (a < b);
}

static tumble_status save_spheres(grain_solver *solver, scratch *scratch, saved_grains *saved) {
    u32 count = solver->count;
    TRY(RESERVE(solver->device, scratch->spheres, count, WHAT));
    TRY(launch_grains_save_spheres(solver->device, count, scratch->spheres, solver->exact, solver->velocities,
                                   solver->spins, grains_now(solver), solver->identities));
    TRY(ALLOCATE(scratch->unordered, count, WHAT));
    TRY(ALLOCATE(scratch->order, count, WHAT));
    TRY(ALLOCATE(saved->spheres, count, WHAT));
    TRY(buffer_read(scratch->spheres.buffer, 0, count, scratch->unordered));
    for (u32 i = 0; i < count; i++)
        scratch->order[i] = (u64)scratch->unordered[i].key << 32 | i;
    qsort(scratch->order, count, sizeof *scratch->order, compare_keys);
    for (u32 i = 0; i < count; i++)
        saved->spheres[i] = scratch->unordered[(u32)scratch->order[i]];
    saved->sphere_count = count;
    return TUMBLE_OK;
}

static tumble_status mark_ghosts(grain_solver *solver, u32 owned, scratch *scratch, saved_grains *saved) {
    TRY(ALLOCATE(saved->are_ghosts, solver->count, WHAT));
    if (owned >= solver->row_count)
        return TUMBLE_OK;
    TRY(ALLOCATE(scratch->identities, solver->count, WHAT));
    TRY(buffer_read(solver->identities.buffer, 0, solver->count, scratch->identities));
    for (u32 i = 0; i < solver->count; i++)
        saved->are_ghosts[i] = scratch->identities[(u32)scratch->order[i]].row >= owned;
    return TUMBLE_OK;
}

static tumble_status save_contacts(grain_solver *solver, scratch *scratch, saved_grains *saved) {
    size_t words = saved->spring_words = solver->ledger_words, length = 0;
    TRY(ALLOCATE(scratch->runs, solver->count, WHAT));
    TRY(buffer_read(solver->runs.buffer, 0, solver->count, scratch->runs));
    for (u32 i = 0; i < solver->count; i++)
        length = scratch->runs[i].count ? MAX(length, (size_t)scratch->runs[i].first + scratch->runs[i].count) : length;
    TRY(ALLOCATE(scratch->keys, length, WHAT));
    TRY(ALLOCATE(scratch->springs, length * words, WHAT));
    TRY(ALLOCATE(saved->contacts, length, WHAT));
    TRY(ALLOCATE(saved->springs, length * words, WHAT));
    if (length == 0)
        return TUMBLE_OK;
    TRY(buffer_read(solver->ledger_keys.buffer, 0, length, scratch->keys));
    TRY(buffer_read_reals(solver->ledger_springs.buffer, 0, length * words, scratch->springs));
    for (u32 sphere = 0; sphere < solver->count; sphere++) {
        ledger_run run = saved->are_ghosts[sphere] ? (ledger_run){0, 0} : scratch->runs[(u32)scratch->order[sphere]];
        for (size_t entry = run.first; entry < (size_t)run.first + run.count; entry++) {
            u64 key = (u64)scratch->keys[entry] << 32;
            const u64 *other = bsearch(&key, scratch->order, solver->count, sizeof key, compare_keys);
            if (!other && !(scratch->keys[entry] & WALL_KEY))
                continue; // it was removed
            memcpy(saved->springs + saved->contact_count * words, scratch->springs + entry * words,
                   words * sizeof(double));
            saved->contacts[saved->contact_count++] =
                (saved_contact){sphere, other ? (u32)(other - scratch->order) : scratch->keys[entry]};
        }
    }
    return TUMBLE_OK;
}

static tumble_status save(grain_solver *solver, u32 owned, scratch *scratch, saved_grains *saved) {
    TRY(grains_drop_lists(solver));
    TRY(save_spheres(solver, scratch, saved));
    TRY(mark_ghosts(solver, owned, scratch, saved));
    TRY(save_contacts(solver, scratch, saved));
    u32 rows = solver->has_clumps ? MIN(solver->row_count, owned) : 0;
    TRY(ALLOCATE(saved->clumps, rows, WHAT));
    if (rows)
        TRY(buffer_read(solver->clumps.buffer, 0, rows, saved->clumps));
    for (u32 row = 0; row < rows; row++)
        if (saved->clumps[row].form >= FORM_CLUMP)
            saved->clumps[saved->clump_count++] = saved->clumps[row];
    return TUMBLE_OK;
}

tumble_status grains_save(grain_solver *solver, u32 owned, saved_grains *saved) {
    scratch scratch = {0};
    *saved = (saved_grains){0};
    tumble_status status = solver->count ? save(solver, owned, &scratch, saved) : TUMBLE_OK;
    release(&scratch);
    return status;
}

static tumble_status restore_contacts(grain_solver *solver, scratch *scratch, const saved_grains *saved) {
    REQUIRE(saved->contact_count <= UINT32_MAX && saved->spring_words <= IMPACT_WORDS,
            "its contacts are too many or too wide");
    TRY(ALLOCATE(scratch->runs, solver->count, WHAT));
    TRY(ALLOCATE(scratch->keys, saved->contact_count, WHAT));
    for (u32 i = 0; i < saved->contact_count; i++) {
        saved_contact own = saved->contacts[i], before = saved->contacts[i ? i - 1 : 0];
        REQUIRE(own.sphere < solver->count &&
                    (i == 0 || own.sphere > before.sphere || (own.sphere == before.sphere && own.other > before.other)),
                "its contacts are out of order, or name a sphere that does not exist");
        ledger_run *run = &scratch->runs[own.sphere];
        run->first = run->count++ ? run->first : i;
        scratch->keys[i] = own.other;
    }
    solver->ledger_words = (u32)saved->spring_words;
    TRY(buffer_write(solver->runs.buffer, 0, solver->count, scratch->runs));
    TRY(UPLOAD(solver->device, solver->ledger_keys, scratch->keys, saved->contact_count, WHAT));
    return UPLOAD_REALS(solver->device, solver->ledger_springs, saved->springs,
                        saved->contact_count * saved->spring_words, WHAT);
}

static tumble_status restore_clumps(grain_solver *solver, u32 rows, scratch *scratch, const saved_grains *saved) {
    TRY(ALLOCATE(scratch->clumps, rows, WHAT));
    TRY(buffer_read(solver->clumps.buffer, 0, rows, scratch->clumps));
    size_t taken = 0;
    for (clump_state *own = scratch->clumps; own < scratch->clumps + rows; own++) {
        if (own->form < FORM_CLUMP)
            continue;
        const clump_state *kept = &saved->clumps[taken++];
        own->velocity = kept->velocity, own->spin = kept->spin, own->momentum = kept->momentum;
    }
    return buffer_write(solver->clumps.buffer, 0, rows, scratch->clumps);
}

static tumble_status restore(grain_solver *solver, u32 rows, scratch *scratch, const saved_grains *saved) {
    TRY(UPLOAD(solver->device, scratch->spheres, saved->spheres, solver->count, WHAT));
    TRY(launch_grains_restore_spheres(solver->device, solver->count, scratch->spheres, solver->exact,
                                      solver->velocities, solver->spins, grains_now(solver)));
    TRY(restore_contacts(solver, scratch, saved));
    return solver->has_clumps ? restore_clumps(solver, rows, scratch, saved) : TUMBLE_OK;
}

tumble_status grains_restore(grain_solver *solver, u32 row_count, const saved_grains *saved) {
    scratch scratch = {0};
    tumble_status status = solver->count ? restore(solver, row_count, &scratch, saved) : TUMBLE_OK;
    release(&scratch);
    return status;
}

void grains_release_saved(saved_grains *saved) {
    free(saved->spheres);
    free(saved->clumps);
    free(saved->contacts);
    free(saved->springs);
    free(saved->are_ghosts);
}
