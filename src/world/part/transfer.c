// Moving particles and grains between worlds, a column at a time, with all that the solver knows of them.
#include "core/memory.h"
#include "device/gather.h"
#include "world/part/part.h"
#include "world/part/part.kernels.h"
#include "world/world.h"

static const char *const WHAT = "passing members between ranks";

typedef struct shipment {
    transfer plan;
    traffic rows, *spheres, contacts;
    u32 *bounds;        // by rank, and one more
    u32 sent, received; // rows
    u32 first_row;
} shipment;

tumble_status part_index_spheres(tumble_world *world, courier *courier) {
    const grain_solver *solver = &world->granular.solver;
    device *device = world->device;
    u32 rows = world->particles.owned, count = grains_own_count(solver);
    TRY(MAKE_ROOM(device, courier->first_slots, rows + 1, WHAT));
    TRY(MAKE_ROOM(device, courier->spheres_by_slot, count, WHAT));
    TRY(scan_reserve(device, &courier->sorter.scan, rows + 1));
    TRY(launch_part_count_slots(device, rows, world->particles.form, solver->templates, courier->first_slots));
    TRY(device_scan(device, &courier->sorter.scan, courier->first_slots, rows + 1));
    return launch_part_index_spheres(device, count, solver->identities, solver->spins, grains_now(solver),
                                     courier->first_slots, courier->spheres_by_slot);
}

// Ghosts keep the order in which they come, so neighbours had better be close in it.
static u32 curve_bits_of(const transfer *plan) {
    enum { MOST_CURVE_BITS = 30 };
    return plan->makes_ghosts ? MIN(3 * plan->division->bits, MOST_CURVE_BITS) : 0;
}

static tumble_status queue_routes(const transfer *plan, bool fills) {
    const particles *table = &plan->from->particles;
    const grain_solver *solver = &plan->from->granular.solver;
    const courier *own = plan->leaving;
    return launch_part_route(plan->from->device, table->owned, own->division, own->cuts, own->owners, table->position,
                             table->radius, table->form, table->form.buffer != NULL, own->first_slots,
                             own->spheres_by_slot, solver->spins, grains_now(solver), plan->team->rank,
                             plan->makes_ghosts, fills, curve_bits_of(plan), own->starts, own->sorter.keys,
                             own->sorter.values);
}

static tumble_status send_division(const transfer *plan) {
    device *device = plan->from->device;
    courier *own = plan->leaving;
    division grid = *plan->division;
    u64 cells = (u64)grid.cells[0] * grid.cells[1] * grid.cells[2];
    grid.has_table = cells <= 2 * (u64)plan->from->particles.owned;
    TRY(UPLOAD(device, own->division, &grid, 1, WHAT));
    TRY(UPLOAD(device, own->cuts, plan->cuts, grid.ranks - 1, WHAT));
    TRY(MAKE_ROOM(device, own->owners, grid.has_table ? cells : 0, WHAT));
    return launch_part_table_owners(device, grid.has_table ? (u32)cells : 0, own->division, own->cuts, own->owners);
}

// Lists the rows that leave, in order of the ranks that they go to.
static tumble_status route(shipment *self) {
    const transfer *plan = &self->plan;
    tumble_world *from = plan->from;
    courier *own = plan->leaving;
    device *device = from->device;
    u32 ranks = plan->team->ranks, owned = from->particles.owned;
    TRY(grains_drop_lists(&from->granular.solver));
    TRY(granular_queue_positions(from));
    TRY(from->granular.has_grains ? part_index_spheres(from, own) : TUMBLE_OK);
    TRY(send_division(plan));
    TRY(MAKE_ROOM(device, own->starts, owned + 1, WHAT));
    TRY(queue_routes(plan, false));
    TRY(scan_and_total(device, &own->sorter.scan, own->starts, owned, &self->sent));
    TRY(sorter_reserve(device, &own->sorter, self->sent));
    TRY(queue_routes(plan, true));
    TRY(device_sort(device, &own->sorter.space, own->sorter.keys, own->sorter.values, self->sent,
                    MAX(bits_for(ranks), 1) + curve_bits_of(plan)));
    TRY(MAKE_ROOM(device, own->bounds, ranks + 1, WHAT));
    TRY(launch_part_bound_routes(device, ranks + 1, own->sorter.keys, self->sent, curve_bits_of(plan), own->bounds));
    return buffer_read(own->bounds.buffer, 0, ranks + 1, self->bounds);
}

static tumble_status make_room_for_words(device *device, courier *courier, size_t count, size_t element_bytes) {
    return MAKE_ROOM(device, courier->words, count * element_bytes / sizeof(u32), WHAT);
}

static tumble_status pack(courier *leaving, buffer *from, size_t first, u32_buffer picks, u64 count) {
    if (!from || !count)
        return TUMBLE_OK;
    TRY(make_room_for_words(from->device, leaving, count, from->element_bytes));
    return device_pick(leaving->words.buffer, 0, from, first, picks, (u32)count, from->element_bytes);
}

// Of arrays by row, either of which may be NULL.
static tumble_status move_column(const shipment *self, buffer *from, buffer *to) {
    const transfer *plan = &self->plan;
    size_t bytes = from ? from->element_bytes : to ? to->element_bytes : 0;
    TRY(pack(plan->leaving, from, 0, plan->leaving->sorter.values, self->sent));
    if (to)
        TRY(make_room_for_words(to->device, plan->arriving, self->received, bytes));
    buffer *arrived = plan->arriving->words.buffer;
    TRY(team_trade(plan->team, TOPIC_MEMBERS, &self->rows, bytes, plan->leaving->words.buffer, arrived, 0));
    return to ? device_pick(to, self->first_row, arrived, 0, plan->arriving->sorter.values, self->received, bytes)
              : TUMBLE_OK;
}

// Owned rows go in order of id, and ghosts as they come.
static tumble_status order_arrivals(const shipment *self) {
    const transfer *plan = &self->plan;
    sorter *sorter = &plan->arriving->sorter;
    if (plan->to) {
        TRY(sorter_reserve(plan->to->device, sorter, self->received));
        TRY(launch_part_number_in_turn(plan->to->device, self->received, sorter->values));
    }
    if (plan->makes_ghosts)
        return TUMBLE_OK;
    TRY(pack(plan->leaving, plan->from ? plan->from->particles.id.buffer : NULL, 0, plan->leaving->sorter.values,
             self->sent));
    TRY(team_trade(plan->team, TOPIC_MEMBERS, &self->rows, sizeof(u64), plan->leaving->words.buffer,
                   sorter->keys.buffer, 0));
    if (!plan->to)
        return TUMBLE_OK;
    u32 id_bits = 64 - (u32)__builtin_clzll(plan->to->next_id | 1);
    return device_sort(plan->to->device, &sorter->space, sorter->keys, sorter->values, self->received, id_bits);
}

static buffer *column_of(const tumble_world *world, int column) {
    return world ? world->particles.columns[column] : NULL;
}

// Pulls that are being held are state too.
static tumble_status move_rows(const shipment *self, const tumble_world *either) {
    const transfer *plan = &self->plan;
    tumble_world *ends[] = {plan->from, plan->to};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (ends[i] && either->has_mutual_gravity)
            TRY(particles_need(ends[i], PARTICLE_mutual_acceleration));
    if (plan->to) {
        size_t rows = (size_t)self->first_row + self->received, owned = plan->to->particles.owned;
        TRY(particles_reserve(plan->to, MAX(rows, owned) - owned));
    }
    for (int column = 0; column <= PARTICLE_mutual_acceleration; column++)
        if (column_of(either, column))
            TRY(move_column(self, column_of(plan->from, column), column_of(plan->to, column)));
    return TUMBLE_OK;
}

// The leaving courier's `starts` count some finer thing for each of `count` things that leave. This scans them, and
// plans the traffic of the finer things.
static tumble_status plan_finer(shipment *self, u64 count, traffic *finer) {
    courier *own = self->plan.leaving;
    u32 ranks = self->plan.team->ranks;
    if (self->plan.from) {
        device *device = self->plan.from->device;
        TRY(scan_reserve(device, &own->sorter.scan, (u32)count + 1));
        TRY(device_scan(device, &own->sorter.scan, own->starts, (u32)count + 1));
        TRY(pack(own, own->starts.buffer, 0, own->bounds, ranks + 1));
        TRY(buffer_copy(own->bounds.buffer, own->words.buffer, ranks + 1));
        TRY(buffer_read(own->bounds.buffer, 0, ranks + 1, self->bounds));
    }
    return traffic_plan(self->plan.team, self->bounds, finer);
}

static tumble_status choose_spheres(shipment *self) {
    courier *own = self->plan.leaving;
    device *device = self->plan.from ? self->plan.from->device : NULL;
    if (device) {
        TRY(MAKE_ROOM(device, own->starts, self->sent + 1, WHAT));
        TRY(launch_part_choose_slots(device, self->sent, own->sorter.values, own->first_slots, false, own->starts,
                                     own->slots));
    }
    TRY(plan_finer(self, self->sent, self->spheres));
    if (!device)
        return TUMBLE_OK;
    u32 count = (u32)self->spheres->sent;
    TRY(MAKE_ROOM(device, own->slots, count, WHAT));
    TRY(MAKE_ROOM(device, own->spheres, count, WHAT));
    TRY(launch_part_choose_slots(device, self->sent, own->sorter.values, own->first_slots, true, own->starts,
                                 own->slots));
    return device_pick(own->spheres.buffer, 0, own->spheres_by_slot.buffer, 0, own->slots, count, sizeof(u32));
}

// Tells the receivers how many contacts each sphere has.
static tumble_status count_contacts(shipment *self, bool keeps_history) {
    const transfer *plan = &self->plan;
    courier *leaving = plan->leaving, *arriving = plan->arriving;
    u32 sent = (u32)self->spheres->sent, received = (u32)self->spheres->received, total;
    if (plan->from) {
        device *device = plan->from->device;
        TRY(MAKE_ROOM(device, leaving->starts, sent + 1, WHAT));
        TRY(keeps_history ? launch_part_count_contacts(device, sent, leaving->spheres, plan->from->granular.solver.runs,
                                                       leaving->starts)
                          : buffer_zero(leaving->starts.buffer, 0, sent));
    }
    if (plan->to)
        TRY(MAKE_ROOM(plan->to->device, arriving->starts, received + 1, WHAT));
    TRY(team_trade(plan->team, TOPIC_MEMBERS, self->spheres, sizeof(u32), leaving->starts.buffer,
                   arriving->starts.buffer, 0));
    if (plan->to)
        TRY(scan_and_total(plan->to->device, &arriving->sorter.scan, arriving->starts, received, &total));
    return plan_finer(self, sent, &self->contacts);
}

// Their keys or, with `words`, their springs.
static tumble_status move_contacts(const shipment *self, const tumble_world *either, u32 first_entry, u32 words) {
    const transfer *plan = &self->plan;
    courier *leaving = plan->leaving;
    size_t bytes = words ? words * ELEMENT_BYTES(either->device, either->granular.solver.ledger_springs) : sizeof(u32);
    buffer *arrived = NULL;
    if (plan->from) {
        const grain_solver *held = &plan->from->granular.solver;
        TRY(make_room_for_words(held->device, leaving, self->contacts.sent, bytes));
        TRY(launch_part_pack_contacts(held->device, (u32)self->spheres->sent, leaving->spheres,
                                      leaving->starts EACH(FROM_HELD, LEDGER_PARAMETERS), words, leaving->words));
    }
    if (plan->to) {
        grain_solver *solver = &plan->to->granular.solver;
        u64 entries = first_entry + self->contacts.received;
        REQUIRE(entries <= UINT32_MAX, "%llu contacts are too many for one device", (unsigned long long)entries);
        TRY(words ? RESERVE(solver->device, solver->ledger_springs, entries * words, WHAT)
                  : RESERVE(solver->device, solver->ledger_keys, entries, WHAT));
        arrived = words ? solver->ledger_springs.buffer : solver->ledger_keys.buffer;
    }
    return team_trade(plan->team, TOPIC_MEMBERS, &self->contacts, bytes, leaving->words.buffer, arrived, first_entry);
}

enum { SPHERE_COLUMNS = 5, FIRST_SIDED_COLUMN = 2 };

static buffer *sphere_column_of(const tumble_world *world, int column, size_t *first) {
    if (!world)
        return NULL;
    const grain_solver *own = &world->granular.solver;
    buffer *columns[SPHERE_COLUMNS] = {own->exact.buffer, own->identities.buffer, own->places.buffer,
                                       own->velocities.buffer, own->spins.buffer};
    *first += column >= FIRST_SIDED_COLUMN ? grains_now(own) : 0;
    return columns[column];
}

// What the solvers of all the senders have come to.
typedef struct solver_facts {
    double ledger_words, next_key, has_clumps, has_new_members;
} solver_facts;

static tumble_status agree_on_facts(const transfer *plan, solver_facts *facts) {
    const grain_solver *own = plan->from ? &plan->from->granular.solver : &(grain_solver){0};
    // Once levels differ, a contact's history may be on either side.
    *facts = (solver_facts){own->ledger_words, own->next_key, own->has_clumps,
                            plan->from && ((own->has_new_members && own->count) || !own->is_plain)};
    return team_reduce(plan->team, &facts->ledger_words, 0, sizeof *facts / sizeof(double));
}

// The solver leaves a ghost's spheres as they are told, so its row has no clump.
static tumble_status move_clumps(const shipment *self) {
    const transfer *plan = &self->plan;
    tumble_world *ends[] = {plan->from, plan->to};
    buffer *columns[COUNT_OF(ends)] = {0};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        if (!ends[i])
            continue;
        grain_solver *solver = &ends[i]->granular.solver;
        TRY(RESERVE(solver->device, solver->clumps, MAX(ends[i]->particles.owned, self->first_row + self->received),
                    WHAT));
        columns[i] = solver->clumps.buffer, solver->has_clumps = true;
    }
    if (!plan->makes_ghosts)
        TRY(move_column(self, columns[0], columns[1]));
    size_t kept = plan->makes_ghosts ? self->first_row : self->received;
    return columns[1] ? buffer_zero(columns[1], kept, columns[1]->capacity - kept) : TUMBLE_OK;
}

static tumble_status adopt_spheres(const shipment *self, u32 first_sphere, u32 first_entry) {
    const tumble_world *to = self->plan.to;
    const grain_solver *solver = &to->granular.solver;
    courier *own = self->plan.arriving;
    TRY(launch_part_count_arrivals(to->device, self->received, own->sorter.values, to->particles.form,
                                   solver->templates, self->first_row, own->sorter.marks));
    TRY(device_scan(to->device, &own->sorter.scan, own->sorter.marks, self->received + 1));
    own->entry_count = first_entry + (u32)self->contacts.received;
    return launch_part_adopt_spheres(to->device, self->received, own->sorter.values, own->sorter.marks, own->starts,
                                     self->first_row, first_sphere, first_entry, grains_now(solver),
                                     self->plan.makes_ghosts, solver->identities, solver->spins, solver->runs);
}

static tumble_status move_spheres(shipment *self, const tumble_world *either) {
    const transfer *plan = &self->plan;
    grain_solver *solver = plan->to ? &plan->to->granular.solver : NULL;
    u32 first_sphere = plan->makes_ghosts && solver ? solver->count : 0;
    u32 first_entry = plan->makes_ghosts ? plan->arriving->entry_count : 0;
    solver_facts facts;
    TRY(agree_on_facts(plan, &facts));
    TRY(choose_spheres(self));
    u64 count = first_sphere + self->spheres->received;
    REQUIRE(count <= TUMBLE_MAX_PARTICLES, "%llu spheres are more than the limit of %u on one device",
            (unsigned long long)count, TUMBLE_MAX_PARTICLES);
    TRY(count_contacts(self, !plan->makes_ghosts || facts.has_new_members));
    TRY(move_contacts(self, either, first_entry, 0));
    TRY(facts.ledger_words ? move_contacts(self, either, first_entry, (u32)facts.ledger_words) : TUMBLE_OK);
    TRY(facts.has_clumps ? move_clumps(self) : TUMBLE_OK);
    TRY(solver ? grains_make_room(solver, MAX((u32)count, 1)) : TUMBLE_OK);
    for (int column = 0; column < SPHERE_COLUMNS; column++) {
        size_t first_out = 0, first_in = first_sphere, unused = 0;
        buffer *from = sphere_column_of(plan->from, column, &first_out);
        buffer *to = sphere_column_of(plan->to, column, &first_in);
        TRY(pack(plan->leaving, from, first_out, plan->leaving->spheres, self->spheres->sent));
        TRY(team_trade(plan->team, TOPIC_MEMBERS, self->spheres,
                       sphere_column_of(either, column, &unused)->element_bytes, plan->leaving->words.buffer, to,
                       first_in));
    }
    if (!solver)
        return TUMBLE_OK;
    grains_note_arrivals(solver, (u32)count, plan->makes_ghosts ? (u32)self->spheres->received : 0, (u32)facts.next_key,
                         (u32)facts.ledger_words);
    solver->has_new_members = facts.has_new_members;
    return adopt_spheres(self, first_sphere, first_entry);
}

static void note_arrivals(const shipment *self) {
    tumble_world *to = self->plan.to;
    to->particles.ghosts = self->plan.makes_ghosts ? self->received : 0;
    to->particles.owned = self->plan.makes_ghosts ? self->first_row : self->received;
    to->granular.first_unmoved_id = to->next_id;
    to->stale |= (AFTER_MEMBERS & ~DERIVED_HELD_PULLS) | DERIVED_GRAINS | DERIVED_BODY_MOTION;
}

static tumble_status ship(shipment *self, const tumble_world *either) {
    const transfer *plan = &self->plan;
    bool has_grains = either->granular.has_grains;
    TRY(ALLOCATE(self->bounds, plan->team->ranks + 1, WHAT));
    if (plan->from && has_grains)
        TRY(grains_make_room(&plan->from->granular.solver, 1));
    TRY(plan->from ? route(self) : TUMBLE_OK);
    TRY(traffic_plan(plan->team, self->bounds, &self->rows));
    self->first_row = plan->makes_ghosts && plan->to ? plan->to->particles.owned : 0;
    REQUIRE(self->first_row + self->rows.received <= TUMBLE_MAX_PARTICLES,
            "%llu members are more than the limit of %u on one device",
            (unsigned long long)(self->first_row + self->rows.received), TUMBLE_MAX_PARTICLES);
    self->received = (u32)self->rows.received;
    TRY(order_arrivals(self));
    TRY(move_rows(self, either));
    TRY(has_grains ? move_spheres(self, either) : TUMBLE_OK);
    if (plan->to)
        note_arrivals(self);
    return TUMBLE_OK;
}

tumble_status part_transfer(const transfer *transfer, traffic *spheres) {
    shipment self = {*transfer, .spheres = spheres};
    tumble_status status = ship(&self, transfer->to ? transfer->to : transfer->from);
    traffic_release(&self.rows), traffic_release(&self.contacts);
    free(self.bounds);
    return status;
}

tumble_status part_move_members(transfer plan) {
    traffic spheres = {0};
    tumble_status status = part_transfer(&plan, &spheres);
    traffic_release(&spheres);
    return status;
}
