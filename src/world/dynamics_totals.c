// Dynamic bodies in the diagnostics, and the list of their contacts.
#include "core/memory.h"
#include "device/reduce.h"
#include "world/world.h"

static const char *const WHAT = "diagnostics";

static tumble_status read_totals(tumble_world *world, double *totals, u32 *contacts) {
    device *device = world->device;
    dynamics *own = &world->dynamics;
    const rigid_solver *solver = &own->solver;
    size_t worlds = world->world_count;
    TRY(RESERVE(device, own->rows, own->dynamic_count * TOTAL_COLUMNS, WHAT));
    TRY(RESERVE(device, own->totals, worlds * TOTAL_COLUMNS, WHAT));
    TRY(RESERVE(device, own->contact_totals, worlds * CONTACT_TOTAL_WORDS, WHAT));
    TRY(launch_body_terms(device, (u32)own->dynamic_count, own->order, solver->bodies,
                          coupling_is_on(world) ? world->coupling.device_shown : solver->states, world->step_settings,
                          world->device_fields, (u32)world->field_count, own->rows));
    reduce_columns columns = {.sums = TOTAL_SUMS, .maxima = TOTAL_COLUMNS - TOTAL_SUMS};
    TRY(device_reduce(device, own->rows, columns, &own->by_world, own->totals));
    TRY(buffer_zero(own->contact_totals.buffer, 0, worlds * CONTACT_TOTAL_WORDS));
    TRY(launch_body_contact_terms(device, solver->room.lanes, solver->links, solver->kept, solver->kept_loads,
                                  solver->labels, solver->figures.held.figures, solver->bodies, solver->tally,
                                  own->contact_totals));
    TRY(buffer_read(own->totals.buffer, 0, worlds * TOTAL_COLUMNS, totals));
    return buffer_read(own->contact_totals.buffer, 0, worlds * CONTACT_TOTAL_WORDS, contacts);
}

tumble_status dynamics_add_totals(tumble_world *world) {
    if (!world->dynamics.dynamic_count)
        return TUMBLE_OK;
    TRY(world_refresh(world, DERIVED_BODY_MODEL | DERIVED_SHOWN_BODIES));
    double *totals = NULL;
    u32 *contacts = NULL;
    tumble_status status;
    if (!(status = ALLOCATE(totals, (size_t)world->world_count * TOTAL_COLUMNS, WHAT)) &&
        !(status = ALLOCATE(contacts, (size_t)world->world_count * CONTACT_TOTAL_WORDS, WHAT)))
        status = read_totals(world, totals, contacts);
    for (size_t i = 0; i < world->world_count && !status; i++) {
        double *own = totals + i * TOTAL_COLUMNS, *whole = world->totals + i * TOTAL_COLUMNS;
        const u32 *words = contacts + i * CONTACT_TOTAL_WORDS;
        own[TOTAL_CONTACTS] = words[CONTACT_TOTAL_COUNT];
        own[TOTAL_OVERLAP] = float_of_bits(words[CONTACT_TOTAL_OVERLAP]);
        own[TOTAL_OVERLAP_RATIO] = float_of_bits(words[CONTACT_TOTAL_RATIO]);
        for (int column = 0; column < TOTAL_COLUMNS; column++)
            whole[column] = column < TOTAL_SUMS ? whole[column] + own[column] : fmax(whole[column], own[column]);
    }
    free(totals), free(contacts);
    return status;
}

// Says whether it pushed or overlapped.
static bool describe_contact(const tumble_world *world, const wide_contact *own, tumble_body_contact *made) {
    const body_table *table = &world->bodies;
    u32 first = table->colliders[own->shapes[0]].body, second = table->colliders[own->shapes[1]].body;
    u32 count = tag_points(own->tag);
    vec3 middle = vec3_of(0, 0, 0);
    made->overlap = -INFINITY;
    for (u32 i = 0; i < count; i++) {
        middle = vec3_add_scaled(middle, wide_xyz(own->points[i]), 1.0 / count);
        made->overlap = fmax(made->overlap, -own->points[i].w);
    }
    double sign = first < second ? 1 : -1;
    made->first = table->bodies[MIN(first, second)].id, made->second = table->bodies[MAX(first, second)].id;
    vec3 centre = table->bodies[first].motion == TUMBLE_MOTION_DYNAMIC ? world->dynamics.bodies[first].state.position
                                                                       : dynamics_wall_state(world, first).position;
    vec3_store(made->point, vec3_add(centre, middle));
    vec3_store(made->normal, vec3_scale(wide_xyz(own->normal), sign));
    vec3_store(made->force, vec3_scale(own->force, sign));
    vec3_store(made->torque, vec3_scale(vec3_sub(own->torque, vec3_cross(middle, own->force)), sign));
    return made->overlap > 0 || vec3_dot(own->force, wide_xyz(own->normal)) > 0;
}

// Patches of one pair go by their places, so that the order is the same on every system.
static int compare_contacts(const void *one, const void *other) {
    const tumble_body_contact *a = one, *b = other;
    if (a->first != b->first || a->second != b->second)
        return a->first < b->first || (a->first == b->first && a->second < b->second) ? -1 : 1;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): any order will do
    return memcmp(a->point, b->point, sizeof a->point);
}

tumble_status dynamics_list_contacts(tumble_world *world) {
    dynamics *own = &world->dynamics;
    wide_contact *kept = NULL;
    size_t count;
    free(own->contacts);
    own->contacts = NULL, own->contact_count = 0;
    tumble_status status;
    if (!(status = dynamics_fetch_bodies(world)) && !(status = rigid_read_contacts(&own->solver, &kept, &count)) &&
        !(status = ALLOCATE(own->contacts, count, "contacts between bodies"))) {
        for (size_t i = 0; i < count; i++)
            own->contact_count += describe_contact(world, kept + i, own->contacts + own->contact_count);
        qsort(own->contacts, own->contact_count, sizeof *own->contacts, compare_contacts);
    }
    free(kept);
    return status;
}

tumble_status tumble_get_body_contacts(tumble_world *world, const tumble_body_contact **contacts, size_t *count) {
    REQUIRE(world && contacts && count, "listing contacts needs a world, and places for the array and its length");
    TRY(world_refresh(world, DERIVED_BODY_CONTACTS));
    *contacts = world->dynamics.contacts, *count = world->dynamics.contact_count;
    return TUMBLE_OK;
}
