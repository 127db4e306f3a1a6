// Adding up the ranks' sums for each cohort's rigid motion. Each rank's are taken from its own heaviest member.
#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

static const char *const WHAT = "damping";

// One rank's: every cohort's sums, and then every cohort's reference.
typedef struct motions {
    size_t cohort_count, each;
    double *own, *all;
} motions;

static void add_to(double *sum, vec3 term) {
    vec3_store(sum, vec3_add(vec3_load(sum), term));
}

// Moves sums to a reference from which theirs is `offset` away and `faster`.
static void add_shifted(double *total, const double *sums, vec3 offset, vec3 faster) {
    double weight = sums[MOTION_WEIGHT];
    vec3 r = vec3_load(sums + MOTION_R), u = vec3_load(sums + MOTION_U);
    vec3 moved = vec3_add_scaled(r, offset, weight), both = vec3_add(r, moved);
    for (int column = 0; column < MOTION_COLUMNS; column++)
        total[column] += sums[column];
    add_to(total + MOTION_R, vec3_scale(offset, weight));
    add_to(total + MOTION_U, vec3_scale(faster, weight));
    add_to(total + MOTION_R_CROSS_U, vec3_add(vec3_cross(offset, u), vec3_cross(moved, faster)));
    add_to(total + MOTION_SQUARES, vec3_of(offset.x * both.x, offset.y * both.y, offset.z * both.z));
    add_to(total + MOTION_PRODUCTS, vec3_of(offset.y * r.z + moved.y * offset.z, offset.z * r.x + moved.z * offset.x,
                                            offset.x * r.y + moved.x * offset.y));
}

static const double *reference_in(const motions *self, const double *of_rank, size_t cohort) {
    return of_rank + self->cohort_count * MOTION_COLUMNS + cohort * REFERENCE_COLUMNS;
}

// Members weigh alike only where no rank has one with a mass.
static void add_up_cohort(const motions *self, u32 ranks, size_t cohort) {
    const double *end = self->all + ranks * self->each, *own = reference_in(self, self->own, cohort);
    double *total = self->own + cohort * MOTION_COLUMNS;
    bool has_mass = false;
    for (const double *other = self->all; other < end; other += self->each)
        has_mass |= other[cohort * MOTION_COLUMNS] > 0 && reference_in(self, other, cohort)[REFERENCE_MASS] > 0;
    memset(total, 0, MOTION_COLUMNS * sizeof *total);
    for (const double *other = self->all; other < end; other += self->each) {
        const double *sums = other + cohort * MOTION_COLUMNS, *theirs = reference_in(self, other, cohort);
        if (sums[MOTION_WEIGHT] > 0 && (theirs[REFERENCE_MASS] > 0) == has_mass)
            add_shifted(total, sums,
                        vec3_sub(vec3_load(theirs + REFERENCE_POSITION), vec3_load(own + REFERENCE_POSITION)),
                        vec3_sub(vec3_load(theirs + REFERENCE_VELOCITY), vec3_load(own + REFERENCE_VELOCITY)));
    }
}

static tumble_status add_up(tumble_world *world, const motions *self) {
    const particles *table = &world->particles;
    team *team = world->part->team;
    buffer *sums = world->damping.motion_sums.buffer;
    size_t count = self->cohort_count;
    TRY(RESERVE(world->device, world->rows, count * REFERENCE_COLUMNS, WHAT));
    TRY(launch_note_references(world->device, table->owned ? (u32)count : 0, table->position, table->velocity,
                               table->mass, world->damping.by_cohort, world->rows));
    TRY(buffer_read(sums, 0, count * MOTION_COLUMNS, self->own));
    TRY(buffer_read(world->rows.buffer, 0, count * REFERENCE_COLUMNS, self->own + count * MOTION_COLUMNS));
    TRY(team_gather(team, TOPIC_SUMS, self->own, self->each * sizeof(double), self->all));
    for (size_t cohort = 0; cohort < count; cohort++)
        if (self->own[cohort * MOTION_COLUMNS + MOTION_WEIGHT] > 0)
            add_up_cohort(self, team->ranks, cohort);
    return buffer_write(sums, 0, count * MOTION_COLUMNS, self->own);
}

tumble_status part_sum_motions(tumble_world *world) {
    if (!world->part)
        return TUMBLE_OK;
    size_t count = world->cohorts.by_cohort.count;
    motions self = {count, .each = count * (MOTION_COLUMNS + REFERENCE_COLUMNS)};
    TRY(ALLOCATE(self.own, self.each * (world->part->team->ranks + 1), WHAT));
    self.all = self.own + self.each;
    tumble_status status = add_up(world, &self);
    free(self.own);
    return status;
}
