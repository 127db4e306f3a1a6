// Gathering what a picture needs.
#include "core/memory.h"
#include "core/random.h"
#include "world/part/gather.h"

static const char *const WHAT = "a picture of the parts";

typedef struct sitting {
    tumble_world *world;
    double share; // of the members that are drawn
    u32 *rows;
    u64 *ids;
    collation plan;
    double *own_values;
    void *gathered;
} sitting;

// By id, so that the sample is the same whatever the ranks.
static tumble_status choose_rows(sitting *self) {
    const tumble_world *world = self->world;
    u32 count = 0;
    TRY(ALLOCATE(self->rows, world->particles.owned, WHAT));
    TRY(ALLOCATE(self->ids, world->particles.owned, WHAT));
    for (u32 row = 0; row < world->particles.owned; row++)
        if ((double)random_mix(world->ids[row] + 1) <= self->share * 0x1p64)
            self->rows[count] = row, self->ids[count++] = world->ids[row];
    TRY(collation_plan(world->part->team, self->ids, count, 1, &self->plan));
    REQUIRE(self->plan.total <= TUMBLE_MAX_PARTICLES, "%llu members are too many for a picture",
            (unsigned long long)self->plan.total);
    return TUMBLE_OK;
}

static tumble_status upload(sitting *self, size_t element_bytes, buffer **to) {
    tumble_status status =
        buffer_upload(self->world->device, to, self->gathered, self->plan.taken, element_bytes, WHAT);
    free(self->gathered);
    self->gathered = NULL;
    return status;
}

static tumble_status take_column(sitting *self, particle_column column, particles *drawn) {
    buffer *own = self->world->particles.columns[column];
    if (!own)
        return TUMBLE_OK;
    TRY(part_gather_column(&self->plan, own, self->rows, &self->gathered));
    double swelling = cbrt(1 / self->share);
    for (u32 i = 0; i < drawn->owned && column == PARTICLE_radius; i++)
        ((double *)self->gathered)[i] *= swelling;
    for (u32 i = 0; i < drawn->owned && column == PARTICLE_form; i++)
        drawn->point_masses -= ((const u32 *)self->gathered)[i] != FORM_PARTICLE;
    return upload(self, own->element_bytes, &drawn->columns[column]);
}

static tumble_status take_values(sitting *self, bool wants_pressure, double_buffer *drawn) {
    tumble_world *world = self->world;
    TRY(world_refresh(world, DERIVED_CONTACTS));
    TRY(particles_download(&world->particles, PARTICLE_radius, &self->own_values));
    for (size_t i = 0; i < self->plan.count; i++) { // over the radii, of which it needs none before this place
        const grain_stress *own = &world->granular.stresses[self->rows[i]];
        double trace = own->moments[0] + own->moments[1] + own->moments[2], radius = self->own_values[self->rows[i]];
        self->own_values[i] = wants_pressure ? -trace / (4 * PI * radius * radius * radius) : own->largest_force;
    }
    TRY(collate_into(&self->plan, self->own_values, sizeof(double), &self->gathered));
    return upload(self, sizeof(double), &drawn->buffer);
}

static tumble_status take_all(sitting *self, tumble_colouring colouring) {
    static const particle_column columns[] = {PARTICLE_position, PARTICLE_id,   PARTICLE_world,      PARTICLE_group,
                                              PARTICLE_radius,   PARTICLE_form, PARTICLE_orientation};
    tumble_world *world = self->world;
    TRY(world_refresh(world, DERIVED_SHOWN_BODIES | DERIVED_IDS));
    TRY(choose_rows(self));
    TRY(ALLOCATE(world->part->likeness, 1, WHAT));
    likeness *drawn = world->part->likeness;
    drawn->rows.owned = drawn->rows.point_masses = (u32)self->plan.taken;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        TRY(take_column(self, columns[i], &drawn->rows));
    if (colouring == TUMBLE_COLOUR_SPEED)
        return take_column(self, PARTICLE_velocity, &drawn->rows);
    return world->granular.has_grains && colouring >= TUMBLE_COLOUR_FORCE
               ? take_values(self, colouring == TUMBLE_COLOUR_STRESS, &drawn->values)
               : TUMBLE_OK;
}

tumble_status part_take_likeness(tumble_world *world, tumble_colouring colouring, u64 most) {
    sitting self = {world, .share = fmin((double)most / (double)MAX(tumble_count(world), 1), 1)};
    tumble_status status = take_all(&self, colouring);
    free(self.rows), free(self.ids), free(self.own_values), free(self.gathered);
    if (status || !part_is_first(world))
        part_drop_likeness(world);
    return status;
}

void part_drop_likeness(tumble_world *world) {
    likeness *drawn = world->part ? world->part->likeness : NULL;
    if (!drawn)
        return;
    for (int column = 0; column < PARTICLE_COLUMNS; column++)
        if (drawn->rows.columns[column])
            buffer_free(drawn->rows.columns[column]);
    if (drawn->values.buffer)
        buffer_free(drawn->values.buffer);
    free(drawn);
    world->part->likeness = NULL;
}
