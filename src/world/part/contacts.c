// A contact between two ranks' grains is recorded by one of them, and the other's rank has to be told.
#include "core/compare.h"
#include "core/memory.h"
#include "world/part/gather.h"

static const char *const WHAT = "the list of contacts";

typedef struct told_contact {
    contact_record record;
    tumble_id id, other_id;
} told_contact;

typedef struct named_row {
    tumble_id id;
    u32 row;
} named_row;

typedef struct telling {
    u32 *starts, *owners; // by rank, and by ghost
    told_contact *out, *in;
    named_row *ghosts; // by id
    u64 *answers;      // in that order
    traffic traffic;
} telling;

static tumble_status list_ghosts(const tumble_world *world, telling *self) {
    const particles *rows = &world->particles;
    TRY(ALLOCATE(self->ghosts, rows->ghosts, WHAT));
    for (u32 i = 0; i < rows->ghosts; i++)
        self->ghosts[i] = (named_row){world->ids[rows->owned + i], rows->owned + i};
    qsort(self->ghosts, rows->ghosts, sizeof *self->ghosts, compare_u64);
    return TUMBLE_OK;
}

static tumble_status find_owners(const tumble_world *world, telling *self) {
    const particles *rows = &world->particles;
    team *team = world->part->team;
    collation plan;
    TRY(ALLOCATE(self->owners, rows->ghosts, WHAT));
    TRY(ALLOCATE(self->answers, rows->ghosts, WHAT));
    for (u32 i = 0; i < rows->ghosts; i++)
        self->answers[i] = self->ghosts[i].id;
    TRY(collation_plan(team, world->ids, rows->owned, team->ranks, &plan));
    TRY(collation_find(&plan, FIND_RANKS, self->answers, rows->ghosts));
    for (u32 i = 0; i < rows->ghosts; i++)
        self->owners[self->ghosts[i].row - rows->owned] = (u32)self->answers[i];
    return TUMBLE_OK;
}

static bool is_with_ghost(const contact_record *record, u32 owned) {
    return !(record->other_key & WALL_KEY) && record->other_row >= owned;
}

static tumble_status pack(const tumble_world *world, const contact_record *records, u32 count, telling *self) {
    u32 owned = world->particles.owned, ranks = world->part->team->ranks;
    TRY(ALLOCATE(self->starts, ranks + 2, WHAT));
    for (u32 i = 0; i < count; i++)
        if (is_with_ghost(records + i, owned))
            self->starts[self->owners[records[i].other_row - owned] + 2]++;
    for (u32 rank = 0; rank < ranks; rank++)
        self->starts[rank + 2] += self->starts[rank + 1];
    TRY(ALLOCATE(self->out, self->starts[ranks + 1], WHAT));
    for (const contact_record *own = records; own < records + count; own++)
        if (is_with_ghost(own, owned))
            self->out[self->starts[self->owners[own->other_row - owned] + 1]++] =
                (told_contact){*own, world->ids[own->row], world->ids[own->other_row]};
    return TUMBLE_OK;
}

static tumble_status unpack(const tumble_world *world, const telling *self, contact_record *records) {
    const particles *rows = &world->particles;
    for (size_t i = 0; i < self->traffic.received; i++) {
        const told_contact *told = self->in + i;
        const named_row *ghost = bsearch(&told->id, self->ghosts, rows->ghosts, sizeof *ghost, compare_u64);
        const u64 *own = bsearch(&told->other_id, world->ids, rows->owned, sizeof *own, compare_u64);
        if (!ghost || !own)
            return FAIL(TUMBLE_DEVICE_ERROR, "grains %llu and %llu touch, but one's rank does not know of the other",
                        (unsigned long long)told->id, (unsigned long long)told->other_id);
        records[i] = told->record;
        records[i].row = ghost->row, records[i].other_row = (u32)(own - world->ids);
    }
    return TUMBLE_OK;
}

static tumble_status tell(tumble_world *world, contact_record **records, u32 *count, telling *self) {
    team *team = world->part->team;
    size_t kept = 0;
    for (u32 i = 0; i < *count; i++)
        if ((*records)[i].row < world->particles.owned)
            (*records)[kept++] = (*records)[i];
    TRY(list_ghosts(world, self));
    TRY(find_owners(world, self));
    TRY(pack(world, *records, (u32)kept, self));
    TRY(traffic_plan(team, self->starts, &self->traffic));
    size_t total = kept + self->traffic.received;
    REQUIRE(total <= UINT32_MAX, "%zu contacts are too many for one device", total);
    TRY(ALLOCATE(self->in, self->traffic.received, WHAT));
    TRY(team_trade_arrays(team, &self->traffic, sizeof *self->in, self->out, self->in));
    contact_record *all = realloc(*records, MAX(total, 1) * sizeof *all);
    if (!all)
        return FAIL(TUMBLE_NO_MEMORY, "out of memory for %s", WHAT);
    *records = all, *count = (u32)total;
    return unpack(world, self, all + kept);
}

tumble_status part_complete_contacts(tumble_world *world, contact_record **records, u32 *count) {
    telling self = {0};
    tumble_status status = tell(world, records, count, &self);
    traffic_release(&self.traffic);
    free(self.starts), free(self.owners), free(self.out), free(self.in), free(self.ghosts), free(self.answers);
    return status;
}
