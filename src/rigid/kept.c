// Kept contacts to and from the host.
#include "core/memory.h"
#include "rigid/keep.kernels.h"
#include "rigid/solver.h"

static const char *const WHAT = "contacts between bodies";

enum { LOAD_REALS = 8 };

// The device's three arrays, with reals as doubles.
typedef struct kept_arrays {
    kept_link *links;
    double *reals, *loads;
} kept_arrays;

static tumble_status allocate_arrays(kept_arrays *arrays, size_t count) {
    TRY(ALLOCATE(arrays->links, count, WHAT));
    TRY(ALLOCATE(arrays->reals, count * CONTACT_REALS, WHAT));
    return ALLOCATE(arrays->loads, count * LOAD_REALS, WHAT);
}

static void free_arrays(kept_arrays *arrays) {
    free(arrays->links), free(arrays->reals), free(arrays->loads);
}

static u64 key_of(const wide_contact *own) {
    return (u64)own->shapes[0] << 32 | own->shapes[1] << 3 | tag_patch(own->tag);
}

static int compare_contacts(const void *a, const void *b) {
    return (key_of(a) > key_of(b)) - (key_of(a) < key_of(b));
}

static tumble_status download(rigid_solver *solver, kept_arrays *arrays, wide_contact *contacts, size_t count) {
    TRY(allocate_arrays(arrays, count));
    TRY(buffer_read(solver->links.buffer, 0, count, arrays->links));
    TRY(buffer_read_reals(solver->kept.buffer, 0, count, arrays->reals));
    TRY(buffer_read_reals(solver->kept_loads.buffer, 0, count, arrays->loads));
    for (size_t i = 0; i < count; i++) {
        const kept_link *link = arrays->links + i;
        const double *load = arrays->loads + i * LOAD_REALS;
        contacts[i] = (wide_contact){
            {link->shapes[0], link->shapes[1]}, link->tag, .force = vec3_load(load), vec3_load(load + 4)};
        wide_contact *own = contacts + i;
        memcpy((char *)own + offsetof(wide_contact, normal), arrays->reals + i * CONTACT_REALS,
               CONTACT_REALS * sizeof(double));
        // What is not in use holds leftovers.
        memset(own->points + tag_points(own->tag), 0, (MOST_POINTS - tag_points(own->tag)) * sizeof(wide_quad));
        if (own->drag.w == 0)
            memset(own->memo, 0, sizeof own->memo);
    }
    qsort(contacts, count, sizeof *contacts, compare_contacts);
    return TUMBLE_OK;
}

tumble_status rigid_read_contacts(rigid_solver *solver, wide_contact **contacts, size_t *count) {
    u32 kept = 0;
    *contacts = NULL, *count = 0;
    if (solver->tally.buffer)
        TRY(buffer_read(solver->tally.buffer, TALLY_KEPT, 1, &kept));
    TRY(ALLOCATE(*contacts, kept, WHAT));
    kept_arrays arrays = {0};
    tumble_status status = kept ? download(solver, &arrays, *contacts, kept) : TUMBLE_OK;
    free_arrays(&arrays);
    for (size_t i = 0; i < kept && !status; i++)
        if ((*contacts)[i].tag)
            (*contacts)[(*count)++] = (*contacts)[i];
    return status;
}

static tumble_status upload(rigid_solver *solver, kept_arrays *arrays, const wide_contact *contacts, size_t count) {
    TRY(allocate_arrays(arrays, count));
    for (size_t i = 0; i < count; i++) {
        arrays->links[i] = (kept_link){{contacts[i].shapes[0], contacts[i].shapes[1]}, contacts[i].tag, NO_CONTACT};
        memcpy(arrays->reals + i * CONTACT_REALS, (const char *)(contacts + i) + offsetof(wide_contact, normal),
               CONTACT_REALS * sizeof(double));
        vec3_store(arrays->loads + i * LOAD_REALS, contacts[i].force);
        vec3_store(arrays->loads + i * LOAD_REALS + 4, contacts[i].torque);
    }
    solver->room.lanes = MAX(solver->room.lanes, (u32)DIVIDE_UP(count, TILE) * TILE);
    TRY(rigid_make_room(solver));
    TRY(buffer_write(solver->links.buffer, 0, count, arrays->links));
    TRY(buffer_write_reals(solver->kept.buffer, 0, count, arrays->reals));
    TRY(buffer_write_reals(solver->kept_loads.buffer, 0, count, arrays->loads));
    const u32 kept = (u32)count;
    return buffer_write(solver->tally.buffer, TALLY_KEPT, 1, &kept);
}

tumble_status rigid_write_contacts(rigid_solver *solver, const wide_contact *contacts, size_t count) {
    kept_arrays arrays = {0};
    tumble_status status = upload(solver, &arrays, contacts, count);
    free_arrays(&arrays);
    return status;
}

tumble_status rigid_chain_contacts(rigid_solver *solver) {
    u32 kept;
    TRY(buffer_read(solver->tally.buffer, TALLY_KEPT, 1, &kept));
    TRY(launch_rigid_clear_chains(solver->device, solver->shape_count, solver->chain_heads, solver->tally, TALLY_KEPT));
    return launch_rigid_chain_links(solver->device, kept, solver->links, solver->chain_heads);
}
