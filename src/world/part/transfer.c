// Moving particles and grains between worlds, a column at a time, with all that the solver knows of them.
#include "core/memory.h"
#include "device/gather.h"
#include "world/part/part.h"
#include "world/part/part.kernels.h"
#include "world/world.h"

static const char *const WHAT = "passing members between ranks";

typedef struct shipment {
    transfer plan;
    traffic *rows, contacts;
    u32 *bounds;        // by rank, and one more
    u32 sent, received; // rows
    u32 first_row;
} shipment;

tumble_status part_index_spheres(tumble_world *world, courier *courier) {
    const grain_solver *solver = &world->granular.solver;
    TRY(MAKE_ROOM(world->device, courier->spheres_by_row, particles_row_count(&world->particles), WHAT));
    return launch_part_index_spheres(world->device, solver->count, solver->identities, solver->spins,
                                     grains_now(solver), courier->spheres_by_row);
}

// Ghosts are fetched and stored at every step, so they go in an order that is close to the solver's.
static u32 curve_bits_of(const transfer *plan) {
    enum { MOST_CURVE_BITS = 30 };
    return plan->makes_ghosts ? MIN(3 * plan->division->bits, MOST_CURVE_BITS) : 0;
}

static tumble_status queue_routes(const transfer *plan, bool fills) {
    const particles *table = &plan->from->particles;
    const courier *own = plan->leaving;
    return launch_part_route(plan->from->device, table->owned, own->division, own->cuts, table->position, table->radius,
                             table->form, table->form.buffer != NULL, own->spheres_by_row, plan->team->rank,
                             plan->makes_ghosts, fills, curve_bits_of(plan), own->starts, own->sorter.keys,
                             own->sorter.values);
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
    TRY(part_index_spheres(from, own));
    TRY(UPLOAD(device, own->division, plan->division, 1, WHAT));
    TRY(UPLOAD(device, own->cuts, plan->cuts, plan->division->ranks - 1, WHAT));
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

// One array on each side. Elements leave from `first_out` plus each of `picks`, and those that `order` names among the
// arrivals are put from `first_in` on.
typedef struct column_move {
    buffer *from, *to;
    size_t first_out, first_in;
    u32_buffer picks, order;
    u32 count_in;
} column_move;

static tumble_status make_room_for_words(device *device, courier *courier, size_t count, size_t element_bytes) {
    return MAKE_ROOM(device, courier->words, count * element_bytes / sizeof(u32), WHAT);
}

static tumble_status pack(const shipment *self, buffer *from, size_t first, u32_buffer picks) {
    courier *leaving = self->plan.leaving;
    if (!from || !self->sent)
        return TUMBLE_OK;
    TRY(make_room_for_words(from->device, leaving, self->sent, from->element_bytes));
    return device_pick(leaving->words.buffer, 0, from, first, picks, self->sent, from->element_bytes);
}

static tumble_status move_column(const shipment *self, column_move move) {
    const transfer *plan = &self->plan;
    size_t bytes = move.from ? move.from->element_bytes : move.to ? move.to->element_bytes : 0;
    TRY(pack(self, move.from, move.first_out, move.picks));
    if (move.to)
        TRY(make_room_for_words(move.to->device, plan->arriving, self->received, bytes));
    buffer *arrived = plan->arriving->words.buffer;
    TRY(team_trade(plan->team, TOPIC_MEMBERS, self->rows, bytes, plan->leaving->words.buffer, arrived, 0));
    return move.to ? device_pick(move.to, move.first_in, arrived, 0, move.order, move.count_in, bytes) : TUMBLE_OK;
}

// Owned rows go in order of id, and ghosts as they come.
static tumble_status order_arrivals(const shipment *self) {
    const transfer *plan = &self->plan;
    sorter *sorter = &plan->arriving->sorter;
    if (plan->to) {
        TRY(sorter_reserve(plan->to->device, sorter, self->received));
        TRY(launch_part_number_arrivals(plan->to->device, self->received, sorter->values));
    }
    if (plan->makes_ghosts)
        return TUMBLE_OK;
    TRY(pack(self, plan->from ? plan->from->particles.id.buffer : NULL, 0, plan->leaving->sorter.values));
    TRY(team_trade(plan->team, TOPIC_MEMBERS, self->rows, sizeof(u64), plan->leaving->words.buffer, sorter->keys.buffer,
                   0));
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
            TRY(move_column(self, (column_move){column_of(plan->from, column), column_of(plan->to, column), 0,
                                                self->first_row, plan->leaving->sorter.values,
                                                plan->arriving->sorter.values, self->received}));
    return TUMBLE_OK;
}

// Names the sphere of each route, and tells the receivers how many contacts each has.
static tumble_status count_contacts(shipment *self) {
    const transfer *plan = &self->plan;
    courier *leaving = plan->leaving, *arriving = plan->arriving;
    u32 ranks = plan->team->ranks, total;
    if (plan->from) {
        device *device = plan->from->device;
        TRY(MAKE_ROOM(device, leaving->spheres, self->sent, WHAT));
        TRY(MAKE_ROOM(device, leaving->starts, self->sent + 1, WHAT));
        TRY(launch_part_choose_spheres(device, self->sent, leaving->sorter.values, plan->from->particles.form,
                                       leaving->spheres_by_row, plan->from->granular.solver.runs, leaving->spheres,
                                       leaving->starts));
    }
    if (plan->to)
        TRY(MAKE_ROOM(plan->to->device, arriving->starts, self->received + 1, WHAT));
    TRY(team_trade(plan->team, TOPIC_MEMBERS, self->rows, sizeof(u32), leaving->starts.buffer, arriving->starts.buffer,
                   0));
    if (plan->to)
        TRY(scan_and_total(plan->to->device, &arriving->sorter.scan, arriving->starts, self->received, &total));
    if (plan->from) {
        TRY(scan_and_total(plan->from->device, &leaving->sorter.scan, leaving->starts, self->sent, &total));
        TRY(make_room_for_words(plan->from->device, leaving, ranks + 1, sizeof(u32)));
        TRY(device_pick(leaving->words.buffer, 0, leaving->starts.buffer, 0, leaving->bounds, ranks + 1, sizeof(u32)));
        TRY(buffer_read(leaving->words.buffer, 0, ranks + 1, self->bounds));
    }
    return traffic_plan(plan->team, self->bounds, &self->contacts);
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
        TRY(launch_part_pack_contacts(held->device, self->sent, leaving->spheres,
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

// Gives how many of the arrivals are grains.
static tumble_status make_room_for_spheres(const shipment *self, u32 first_sphere, u32 *count) {
    tumble_world *to = self->plan.to;
    courier *own = self->plan.arriving;
    TRY(launch_part_mark_grains(to->device, self->received, to->particles.form, self->first_row, own->sorter.marks));
    TRY(scan_and_total(to->device, &own->sorter.scan, own->sorter.marks, self->received, count));
    TRY(MAKE_ROOM(to->device, own->spheres, *count, WHAT));
    TRY(launch_part_order_spheres(to->device, self->received, own->sorter.values, own->sorter.marks, own->spheres));
    return grains_make_room(&to->granular.solver, MAX(first_sphere + *count, 1));
}

static tumble_status move_spheres(shipment *self, const tumble_world *either) {
    const transfer *plan = &self->plan;
    const courier *arriving = plan->arriving;
    grain_solver *solver = plan->to ? &plan->to->granular.solver : NULL;
    const grain_solver *source = plan->from ? &plan->from->granular.solver : NULL;
    u64 words = source ? source->ledger_words : 0, next_key = source ? source->next_key : 0;
    u32 first_sphere = plan->makes_ghosts && solver ? solver->count : 0, count = 0;
    u32 first_entry = plan->makes_ghosts ? arriving->entry_count : 0;
    TRY(team_agree(plan->team, TOPIC_MEMBERS, &words));
    TRY(team_agree(plan->team, TOPIC_MEMBERS, &next_key));
    TRY(move_contacts(self, either, first_entry, 0));
    TRY(words ? move_contacts(self, either, first_entry, (u32)words) : TUMBLE_OK);
    TRY(solver ? make_room_for_spheres(self, first_sphere, &count) : TUMBLE_OK);
    for (int column = 0; column < SPHERE_COLUMNS; column++) {
        column_move move = {
            .first_in = first_sphere, .picks = plan->leaving->spheres, .order = arriving->spheres, .count_in = count};
        move.from = sphere_column_of(plan->from, column, &move.first_out);
        move.to = sphere_column_of(plan->to, column, &move.first_in);
        TRY(move_column(self, move));
    }
    if (!solver)
        return TUMBLE_OK;
    plan->arriving->entry_count = first_entry + (u32)self->contacts.received;
    grains_note_arrivals(solver, first_sphere + count, (u32)next_key, (u32)words);
    return launch_part_adopt_spheres(solver->device, self->received, arriving->sorter.values, arriving->sorter.marks,
                                     arriving->starts, self->first_row, first_sphere, first_entry, grains_now(solver),
                                     plan->makes_ghosts, solver->identities, solver->spins, solver->runs);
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
    TRY(traffic_plan(plan->team, self->bounds, self->rows));
    self->first_row = plan->makes_ghosts && plan->to ? plan->to->particles.owned : 0;
    REQUIRE(self->first_row + self->rows->received <= TUMBLE_MAX_PARTICLES,
            "%llu members are more than the limit of %u on one device",
            (unsigned long long)(self->first_row + self->rows->received), TUMBLE_MAX_PARTICLES);
    self->received = (u32)self->rows->received;
    TRY(order_arrivals(self));
    TRY(has_grains ? count_contacts(self) : TUMBLE_OK);
    TRY(move_rows(self, either));
    TRY(has_grains ? move_spheres(self, either) : TUMBLE_OK);
    if (plan->to)
        note_arrivals(self);
    return TUMBLE_OK;
}

tumble_status part_transfer(const transfer *transfer, traffic *rows) {
    shipment self = {*transfer, .rows = rows};
    tumble_status status = ship(&self, transfer->to ? transfer->to : transfer->from);
    traffic_release(&self.contacts);
    free(self.bounds);
    return status;
}

tumble_status part_move_members(transfer plan) {
    traffic rows = {0};
    tumble_status status = part_transfer(&plan, &rows);
    traffic_release(&rows);
    return status;
}
