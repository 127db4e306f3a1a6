// Moving particles and grains between parts, a column at a time, with all that the solver knows of them.
#include "core/memory.h"
#include "device/gather.h"
#include "world/part/part.h"
#include "world/part/part.kernels.h"
#include "world/world.h"

static const char *const WHAT = "passing members between ranks";

typedef struct shipment {
    tumble_world *world;
    team *team;
    courier *courier;
    bool makes_ghosts; // after the owned rows; otherwise the arrivals replace them
    traffic rows, *spheres, contacts;
    u32 *bounds;        // by rank, and one more
    u32 sent, received; // rows
    u32 first_row, first_sphere, first_entry;
} shipment;

tumble_status part_index_spheres(tumble_world *world) {
    const grain_solver *solver = &world->granular.solver;
    device *device = world->device;
    courier *own = &world->part->courier;
    u32 rows = world->particles.owned, count = grains_own_count(solver);
    TRY(MAKE_ROOM(device, own->first_slots, rows + 1, WHAT));
    TRY(MAKE_ROOM(device, own->spheres_by_slot, count, WHAT));
    TRY(scan_reserve(device, &own->sorter.scan, rows + 1));
    TRY(launch_part_count_slots(device, rows, world->particles.form, solver->templates, own->first_slots));
    TRY(device_scan(device, &own->sorter.scan, own->first_slots, rows + 1));
    return launch_part_index_spheres(device, count, solver->identities, solver->spins, grains_now(solver),
                                     own->first_slots, own->spheres_by_slot);
}

// Ghosts keep the order in which they come, so neighbours had better be close in it.
static u32 curve_bits_of(const shipment *self) {
    enum { MOST_CURVE_BITS = 30 };
    return self->makes_ghosts ? MIN(3 * self->world->part->division.bits, MOST_CURVE_BITS) : 0;
}

static tumble_status queue_routes(const shipment *self, bool fills) {
    const particles *table = &self->world->particles;
    const grain_solver *solver = &self->world->granular.solver;
    const courier *own = self->courier;
    return launch_part_route(self->world->device, table->owned, own->division, own->cuts, own->owners, table->position,
                             table->radius, table->form, table->form.buffer != NULL, own->first_slots,
                             own->spheres_by_slot, solver->spins, grains_now(solver), self->team->rank,
                             self->makes_ghosts, fills, curve_bits_of(self), own->starts, own->sorter.keys, own->rows);
}

static tumble_status send_division(tumble_world *world) {
    device *device = world->device;
    courier *own = &world->part->courier;
    division grid = world->part->division;
    u64 cells = (u64)grid.cells[0] * grid.cells[1] * grid.cells[2];
    grid.has_table = cells <= 2 * (u64)world->particles.owned;
    TRY(UPLOAD(device, own->division, &grid, 1, WHAT));
    TRY(UPLOAD(device, own->cuts, world->part->cuts, grid.ranks - 1, WHAT));
    TRY(MAKE_ROOM(device, own->owners, grid.has_table ? cells : 0, WHAT));
    return launch_part_table_owners(device, grid.has_table ? (u32)cells : 0, own->division, own->cuts, own->owners);
}

// Lists the rows that leave, in order of the ranks that they go to.
static tumble_status route(shipment *self) {
    tumble_world *world = self->world;
    courier *own = self->courier;
    device *device = world->device;
    u32 ranks = self->team->ranks, owned = world->particles.owned;
    TRY(grains_drop_lists(&world->granular.solver));
    TRY(granular_queue_positions(world));
    TRY(world->granular.has_grains ? part_index_spheres(world) : TUMBLE_OK);
    TRY(send_division(world));
    TRY(MAKE_ROOM(device, own->starts, owned + 1, WHAT));
    TRY(queue_routes(self, false));
    TRY(scan_and_total(device, &own->sorter.scan, own->starts, owned, &self->sent));
    TRY(sorter_reserve(device, &own->sorter, self->sent));
    TRY(MAKE_ROOM(device, own->rows, self->sent, WHAT));
    TRY(queue_routes(self, true));
    TRY(device_sort(device, &own->sorter.space, own->sorter.keys, own->rows, self->sent,
                    MAX(bits_for(ranks), 1) + curve_bits_of(self)));
    TRY(MAKE_ROOM(device, own->bounds, ranks + 1, WHAT));
    TRY(launch_part_bound_routes(device, ranks + 1, own->sorter.keys, self->sent, curve_bits_of(self), own->bounds));
    return buffer_read(own->bounds.buffer, 0, ranks + 1, self->bounds);
}

static tumble_status make_room_for_words(const shipment *self, size_t count, size_t element_bytes) {
    return MAKE_ROOM(self->world->device, self->courier->words, count * element_bytes / sizeof(u32), WHAT);
}

// Into the courier's words.
static tumble_status pack(const shipment *self, buffer *from, size_t first, u32_buffer picks, u64 count) {
    TRY(make_room_for_words(self, count, from->element_bytes));
    return device_pick(self->courier->words.buffer, 0, from, first, picks, (u32)count, from->element_bytes);
}

static tumble_status send_words(const shipment *self, const traffic *traffic, size_t element_bytes, buffer *to,
                                size_t first) {
    return team_trade(self->team, TOPIC_MEMBERS, traffic, element_bytes, self->courier->words.buffer, to, first);
}

// Of an array by row.
static tumble_status move_column(const shipment *self, buffer *column) {
    const courier *own = self->courier;
    TRY(pack(self, column, 0, own->rows, self->sent));
    TRY(send_words(self, &self->rows, column->element_bytes, column, self->first_row));
    if (self->makes_ghosts)
        return TUMBLE_OK;
    TRY(pack(self, column, 0, own->sorter.values, self->received));
    return buffer_copy(column, own->words.buffer, self->received);
}

// Owned rows go in order of id, and ghosts as they come.
static tumble_status order_arrivals(const shipment *self) {
    const tumble_world *world = self->world;
    sorter *sorter = &self->courier->sorter;
    TRY(sorter_reserve(world->device, sorter, self->received));
    TRY(launch_part_number_in_turn(world->device, self->received, sorter->values));
    if (self->makes_ghosts)
        return TUMBLE_OK;
    TRY(pack(self, world->particles.id.buffer, 0, self->courier->rows, self->sent));
    TRY(send_words(self, &self->rows, sizeof(u64), sorter->keys.buffer, 0));
    u32 id_bits = 64 - (u32)__builtin_clzll(world->next_id | 1);
    return device_sort(world->device, &sorter->space, sorter->keys, sorter->values, self->received, id_bits);
}

// Pulls that are being held are state too.
static tumble_status move_rows(const shipment *self) {
    tumble_world *world = self->world;
    size_t rows = (size_t)self->first_row + self->received, owned = world->particles.owned;
    TRY(world->has_mutual_gravity ? particles_need(world, PARTICLE_mutual_acceleration) : TUMBLE_OK);
    TRY(particles_reserve(world, MAX(rows, owned) - owned));
    TRY(order_arrivals(self));
    for (int column = 0; column <= PARTICLE_mutual_acceleration; column++)
        if (world->particles.columns[column])
            TRY(move_column(self, world->particles.columns[column]));
    return TUMBLE_OK;
}

// The courier's `starts` count some finer thing for each of `count` things that leave. This scans them, and plans the
// traffic of the finer things.
static tumble_status plan_finer(shipment *self, u64 count, traffic *finer) {
    courier *own = self->courier;
    device *device = self->world->device;
    u32 ranks = self->team->ranks;
    TRY(scan_reserve(device, &own->sorter.scan, (u32)count + 1));
    TRY(device_scan(device, &own->sorter.scan, own->starts, (u32)count + 1));
    TRY(pack(self, own->starts.buffer, 0, own->bounds, ranks + 1));
    TRY(buffer_copy(own->bounds.buffer, own->words.buffer, ranks + 1));
    TRY(buffer_read(own->bounds.buffer, 0, ranks + 1, self->bounds));
    return traffic_plan(self->team, self->bounds, finer);
}

static tumble_status choose_spheres(shipment *self) {
    courier *own = self->courier;
    device *device = self->world->device;
    TRY(MAKE_ROOM(device, own->starts, self->sent + 1, WHAT));
    TRY(launch_part_choose_slots(device, self->sent, own->rows, own->first_slots, false, own->starts, own->slots));
    TRY(plan_finer(self, self->sent, self->spheres));
    u32 count = (u32)self->spheres->sent;
    TRY(MAKE_ROOM(device, own->slots, count, WHAT));
    TRY(MAKE_ROOM(device, own->spheres, count, WHAT));
    TRY(launch_part_choose_slots(device, self->sent, own->rows, own->first_slots, true, own->starts, own->slots));
    return device_pick(own->spheres.buffer, 0, own->spheres_by_slot.buffer, 0, own->slots, count, sizeof(u32));
}

// Tells the receivers how many contacts each sphere has.
static tumble_status count_contacts(shipment *self, bool keeps_history) {
    courier *own = self->courier;
    device *device = self->world->device;
    u32 sent = (u32)self->spheres->sent, received = (u32)self->spheres->received, total;
    TRY(MAKE_ROOM(device, own->starts, sent + 1, WHAT));
    TRY(keeps_history
            ? launch_part_count_contacts(device, sent, own->spheres, self->world->granular.solver.runs, own->starts)
            : buffer_zero(own->starts.buffer, 0, sent));
    TRY(MAKE_ROOM(device, own->first_entries, received + 1, WHAT));
    TRY(team_trade(self->team, TOPIC_MEMBERS, self->spheres, sizeof(u32), own->starts.buffer, own->first_entries.buffer,
                   0));
    TRY(scan_and_total(device, &own->sorter.scan, own->first_entries, received, &total));
    return plan_finer(self, sent, &self->contacts);
}

// Their keys or, with `words`, their springs.
static tumble_status move_contacts(const shipment *self, u32 words) {
    grain_solver *held = &self->world->granular.solver;
    const courier *own = self->courier;
    size_t bytes = words ? words * ELEMENT_BYTES(held->device, held->ledger_springs) : sizeof(u32);
    u64 entries = self->first_entry + self->contacts.received;
    REQUIRE(entries <= UINT32_MAX, "%llu contacts are too many for one device", (unsigned long long)entries);
    TRY(make_room_for_words(self, self->contacts.sent, bytes));
    TRY(launch_part_pack_contacts(held->device, (u32)self->spheres->sent, own->spheres,
                                  own->starts EACH(FROM_HELD, LEDGER_PARAMETERS), words, own->words));
    TRY(words ? RESERVE(held->device, held->ledger_springs, entries * words, WHAT)
              : RESERVE(held->device, held->ledger_keys, entries, WHAT));
    return send_words(self, &self->contacts, bytes, words ? held->ledger_springs.buffer : held->ledger_keys.buffer,
                      self->first_entry);
}

// What the solvers of all the ranks have come to.
typedef struct solver_facts {
    double ledger_words, next_key, has_clumps, has_new_members;
} solver_facts;

static tumble_status agree_on_facts(const shipment *self, solver_facts *facts) {
    const grain_solver *own = &self->world->granular.solver;
    // Once levels differ, a contact's history may be on either side.
    *facts = (solver_facts){own->ledger_words, own->next_key, own->has_clumps,
                            (own->has_new_members && own->count) || !own->is_plain};
    return team_reduce(self->team, &facts->ledger_words, 0, sizeof *facts / sizeof(double));
}

// The solver leaves a ghost's spheres as they are told, so its row has no clump.
static tumble_status move_clumps(const shipment *self) {
    grain_solver *solver = &self->world->granular.solver;
    TRY(RESERVE(solver->device, solver->clumps, MAX(self->world->particles.owned, self->first_row + self->received),
                WHAT));
    buffer *clumps = solver->clumps.buffer;
    solver->has_clumps = true;
    TRY(self->makes_ghosts ? TUMBLE_OK : move_column(self, clumps));
    size_t kept = self->makes_ghosts ? self->first_row : self->received;
    return buffer_zero(clumps, kept, clumps->capacity - kept);
}

static tumble_status move_sphere_columns(const shipment *self) {
    enum { FIRST_SIDED = 2 };
    const grain_solver *own = &self->world->granular.solver;
    buffer *columns[] = {own->exact.buffer, own->identities.buffer, own->places.buffer, own->velocities.buffer,
                         own->spins.buffer};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        size_t side = i >= FIRST_SIDED ? grains_now(own) : 0;
        TRY(pack(self, columns[i], side, self->courier->spheres, self->spheres->sent));
        TRY(send_words(self, self->spheres, columns[i]->element_bytes, columns[i], side + self->first_sphere));
    }
    return TUMBLE_OK;
}

static tumble_status adopt_spheres(const shipment *self) {
    const tumble_world *world = self->world;
    const grain_solver *solver = &world->granular.solver;
    courier *own = self->courier;
    TRY(launch_part_count_arrivals(world->device, self->received, own->sorter.values, world->particles.form,
                                   solver->templates, self->first_row, own->sorter.marks));
    TRY(device_scan(world->device, &own->sorter.scan, own->sorter.marks, self->received + 1));
    own->entry_count = self->first_entry + (u32)self->contacts.received;
    return launch_part_adopt_spheres(world->device, self->received, own->sorter.values, own->sorter.marks,
                                     own->first_entries, self->first_row, self->first_sphere, self->first_entry,
                                     grains_now(solver), self->makes_ghosts, solver->identities, solver->spins,
                                     solver->runs);
}

static tumble_status move_spheres(shipment *self) {
    grain_solver *solver = &self->world->granular.solver;
    solver_facts facts;
    TRY(agree_on_facts(self, &facts));
    TRY(choose_spheres(self));
    u64 count = self->first_sphere + self->spheres->received;
    REQUIRE(count <= TUMBLE_MAX_PARTICLES, "%llu spheres are more than the limit of %u on one device",
            (unsigned long long)count, TUMBLE_MAX_PARTICLES);
    TRY(count_contacts(self, !self->makes_ghosts || facts.has_new_members > 0));
    TRY(move_contacts(self, 0));
    TRY(facts.ledger_words > 0 ? move_contacts(self, (u32)facts.ledger_words) : TUMBLE_OK);
    TRY(facts.has_clumps > 0 ? move_clumps(self) : TUMBLE_OK);
    TRY(grains_make_room(solver, (u32)count));
    TRY(move_sphere_columns(self));
    grains_note_arrivals(solver, (u32)count, self->makes_ghosts ? (u32)self->spheres->received : 0, (u32)facts.next_key,
                         (u32)facts.ledger_words);
    solver->has_new_members = facts.has_new_members > 0;
    return adopt_spheres(self);
}

static tumble_status ship(shipment *self) {
    tumble_world *world = self->world;
    granular *grains = &world->granular;
    TRY(ALLOCATE(self->bounds, self->team->ranks + 1, WHAT));
    TRY(route(self));
    TRY(traffic_plan(self->team, self->bounds, &self->rows));
    REQUIRE(self->first_row + self->rows.received <= TUMBLE_MAX_PARTICLES,
            "%llu members are more than the limit of %u on one device",
            (unsigned long long)(self->first_row + self->rows.received), TUMBLE_MAX_PARTICLES);
    self->received = (u32)self->rows.received;
    TRY(move_rows(self));
    TRY(grains->has_grains ? move_spheres(self) : TUMBLE_OK);
    world->particles.ghosts = self->makes_ghosts ? self->received : 0;
    world->particles.owned = self->makes_ghosts ? self->first_row : self->received;
    grains->first_unmoved_id = world->next_id;
    world->stale |= (AFTER_MEMBERS & ~DERIVED_HELD_PULLS) | DERIVED_GRAINS | DERIVED_BODY_MOTION;
    return TUMBLE_OK;
}

static tumble_status transfer(tumble_world *world, bool makes_ghosts, traffic *spheres) {
    shipment self = {world, world->part->team, &world->part->courier, makes_ghosts, .spheres = spheres};
    if (makes_ghosts) {
        self.first_row = world->particles.owned, self.first_sphere = world->granular.solver.count;
        self.first_entry = self.courier->entry_count;
    }
    tumble_status status = ship(&self);
    traffic_release(&self.rows), traffic_release(&self.contacts);
    free(self.bounds);
    return status;
}

tumble_status part_move_members(tumble_world *world) {
    traffic spheres = {0};
    tumble_status status = transfer(world, false, &spheres);
    traffic_release(&spheres);
    return status;
}

tumble_status part_send_ghosts(tumble_world *world, traffic *spheres) {
    return transfer(world, true, spheres);
}
