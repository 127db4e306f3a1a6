// The list of contacts, and what it adds up to for each grain. A part lists those whose first grain it owns.
#include "core/memory.h"
#include "world/part/gather.h"

// Host copies.
typedef struct listing {
    contact_record *records;
    vec3 *positions;
    u32 count;
} listing;

static bool is_on_wall(const contact_record *record) {
    return record->other_key & WALL_KEY;
}

tumble_status granular_record_contacts(tumble_world *world, u32 *count) {
    grain_solver *solver = &world->granular.solver;
    grain_status status = {.contact_count = 1};
    for (u64 lacks_room = true; lacks_room;) {
        TRY(MAKE_ROOM(world->device, solver->records, status.contact_count, "the list of contacts"));
        u32 room = (u32)MIN(solver->records.buffer->capacity, UINT32_MAX);
        TRY(grains_read_status(solver, &status));
        status.contact_count = 0;
        TRY(buffer_write(solver->status.buffer, 0, 1, &status));
        TRY(granular_observe_with_records(world, room));
        TRY(grains_read_status(solver, &status));
        lacks_room = status.contact_count > room;
        if (world->part) // parts observe together
            TRY(team_agree(world->part->team, TOPIC_COUNTS, &lacks_room));
    }
    *count = status.contact_count;
    return TUMBLE_OK;
}

static tumble_status fetch_records(tumble_world *world, listing *listing) {
    const grain_solver *solver = &world->granular.solver;
    TRY(granular_record_contacts(world, &listing->count));
    TRY(ALLOCATE(listing->records, listing->count, "the list of contacts"));
    TRY(buffer_read(solver->records.buffer, 0, listing->count, listing->records));
    if (world->part)
        TRY(part_complete_contacts(world, &listing->records, &listing->count));
    return particles_download(&world->particles, PARTICLE_position, &listing->positions);
}

// Makes the grain of lower id the first. Each `centre` becomes an arm, from its grain's centre to the point.
static void put_in_order(const tumble_world *world, const listing *listing, contact_record *record) {
    const grain_settings *settings = &world->granular.solver.host_settings;
    double shear = tumble_shear_offset(world);
    vec3 to_point = vec3_sub(record->point, record->centre);
    record->centre =
        vec3_add(to_point, nearest_image(settings, shear, vec3_sub(record->centre, listing->positions[record->row])));
    if (is_on_wall(record)) {
        record->other_centre = vec3_of(0, 0, 0);
        return;
    }
    vec3 to_member =
        nearest_image(settings, shear, vec3_sub(record->other_centre, listing->positions[record->other_row]));
    record->other_centre = vec3_add(vec3_add_scaled(to_point, record->normal, record->distance), to_member);
    if (world->ids[record->row] > world->ids[record->other_row])
        *record = (contact_record){record->point,
                                   vec3_scale(record->normal, -1),
                                   vec3_scale(record->force, -1),
                                   record->overlap,
                                   record->distance,
                                   record->other_row,
                                   record->other_key,
                                   record->row,
                                   record->key,
                                   record->other_centre,
                                   record->centre};
}

static tumble_id second_of(const tumble_world *world, const contact_record *record) {
    return is_on_wall(record) ? world->bodies.bodies[record->other_row].id : world->ids[record->other_row];
}

static int compare(const void *first, const void *second, void *context) {
    const tumble_world *world = context;
    const contact_record *a = first, *b = second;
    const u64 of_a[] = {world->ids[a->row], second_of(world, a), a->key, a->other_key},
              of_b[] = {world->ids[b->row], second_of(world, b), b->key, b->other_key};
    for (size_t i = 0; i < COUNT_OF(of_a); i++)
        if (of_a[i] != of_b[i])
            return of_a[i] < of_b[i] ? -1 : 1;
    return 0;
}

static void add_stress(grain_stress *stress, vec3 arm, vec3 force) {
    const double terms[] = {arm.x * force.x,
                            arm.y * force.y,
                            arm.z * force.z,
                            (arm.y * force.z + arm.z * force.y) / 2,
                            (arm.z * force.x + arm.x * force.z) / 2,
                            (arm.x * force.y + arm.y * force.x) / 2};
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        stress->moments[i] += terms[i];
    stress->coordination++;
    stress->largest_force = fmaxf(stress->largest_force, (float)vec3_length(force));
}

static tumble_status make_list(tumble_world *world, listing *listing) {
    granular *own = &world->granular;
    if (own->has_grains)
        TRY(fetch_records(world, listing));
    TRY(ALLOCATE(own->contacts, listing->count, "the list of contacts"));
    TRY(ALLOCATE(own->stresses, world->particles.owned, "the list of contacts"));
    for (u32 i = 0; i < listing->count; i++)
        put_in_order(world, listing, &listing->records[i]);
    if (listing->count)
        qsort_r(listing->records, listing->count, sizeof *listing->records, compare, world);
    for (u32 i = 0; i < listing->count; i++) {
        const contact_record *record = &listing->records[i];
        if (!is_on_wall(record) && record->other_row < world->particles.owned)
            add_stress(&own->stresses[record->other_row], record->other_centre, vec3_scale(record->force, -1));
        if (record->row >= world->particles.owned)
            continue;
        tumble_contact *contact = &own->contacts[own->contact_count++];
        *contact = (tumble_contact){world->ids[record->row], second_of(world, record), .overlap = record->overlap};
        vec3_store(contact->point, vec3_add(listing->positions[record->row], record->centre));
        vec3_store(contact->normal, record->normal);
        vec3_store(contact->force, record->force);
        vec3_store(contact->branch, vec3_sub(record->other_centre, record->centre));
        add_stress(&own->stresses[record->row], record->centre, record->force);
    }
    return TUMBLE_OK;
}

tumble_status granular_list_contacts(tumble_world *world) {
    granular *own = &world->granular;
    free(own->contacts);
    free(own->stresses);
    own->contacts = NULL, own->stresses = NULL, own->contact_count = 0;
    listing listing = {0};
    tumble_status status = make_list(world, &listing);
    free(listing.records);
    free(listing.positions);
    return status;
}

tumble_status tumble_get_contacts(tumble_world *world, const tumble_contact **contacts, size_t *count) {
    REQUIRE(world && contacts && count, "the world or a place for its contacts is NULL");
    TRY(world_refresh(world, DERIVED_CONTACTS));
    *contacts = world->granular.contacts;
    *count = world->granular.contact_count;
    return TUMBLE_OK;
}

static tumble_status find_stresses(tumble_world *world, tumble_selection bodies, const void *values, u32 **rows) {
    TRY(world_find_rows(world, bodies, rows));
    REQUIRE(values || !bodies.count, "the array of values is NULL");
    return world_refresh(world, DERIVED_CONTACTS);
}

tumble_status tumble_get_coordination(tumble_world *world, tumble_selection bodies, uint32_t *counts) {
    u32 *rows;
    tumble_status status = find_stresses(world, bodies, counts, &rows);
    for (size_t i = 0; i < bodies.count && !status; i++)
        counts[i] = world->granular.stresses[rows ? rows[i] : bodies.first + i].coordination;
    free(rows);
    return status;
}

tumble_status tumble_get_stresses(tumble_world *world, tumble_selection bodies, double *stresses) {
    u32 *rows;
    tumble_status status = find_stresses(world, bodies, stresses, &rows);
    if (!status)
        status = tumble_get_radii(world, bodies, stresses);
    for (size_t i = bodies.count; i-- > 0 && !status;) { // from the end, over the radii
        double volume = 4 * PI / 3 * pow(stresses[i], 3);
        for (size_t part = 0; part < 6; part++)
            stresses[6 * i + part] =
                volume > 0 ? world->granular.stresses[rows ? rows[i] : bodies.first + i].moments[part] / volume : 0;
    }
    free(rows);
    return status;
}
