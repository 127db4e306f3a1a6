// Finding and measuring clusters, on the host. Those of parts are found by rank 0, from the columns that it needs.
#include "tumble/clusters.h"

#include "core/memory.h"
#include "core/sized.h"
#include "geometry/moments.h"
#include "space/friends.h"
#include "world/part/gather.h"

static const char *const WHAT = "finding clusters";
static const double USUAL_GAP = 0.05; // of two radii together
enum { MOST_BINDING_ROUNDS = 32 };

typedef struct cluster {
    u32 leader, count; // its first row
    double mass;
    vec3 centre, velocity;
    bool is_held; // by a heavier one
} cluster;

// About a cluster's centre.
typedef struct turning {
    double inertia[3][3];
    vec3 momentum;
} turning;

typedef struct survey {
    tumble_world *world;
    tumble_clusters_def def;
    // By row, counting those of its world alone. Those that only grains have may be NULL.
    u32 row_count, *table_rows;
    collation parts; // in place of those rows
    tumble_id *ids;
    vec3 *positions, *velocities, *spins;
    double *masses, *radii;
    u32 *forms, *leaders, *places; // the last gives a leader's cluster
    quaternion *orientations;
    friend_ball *balls;
    cluster *clusters;
    turning *turnings;
    size_t ball_count, ball_capacity, count;
} survey;

static int lowest_first(const void *one, const void *other) {
    u32 a = *(const u32 *)one, b = *(const u32 *)other;
    return (a > b) - (a < b);
}

static tumble_status count_parts(survey *self) {
    const tumble_world *world = self->world;
    TRY(collation_plan(world->part->team, world->ids, world->particles.owned, 1, &self->parts));
    REQUIRE(self->parts.total <= TUMBLE_MAX_PARTICLES, "clusters are found among at most %u members, not %llu",
            TUMBLE_MAX_PARTICLES, (unsigned long long)self->parts.total);
    self->row_count = (u32)self->parts.taken;
    return TUMBLE_OK;
}

static tumble_status find_table_rows(survey *self) {
    const tumble_world *world = self->world;
    const u32 *offsets = world->cohorts.offsets + (size_t)self->def.world_index * world->groups.count;
    self->row_count = offsets[world->groups.count] - offsets[0];
    TRY(ALLOCATE(self->table_rows, self->row_count, WHAT));
    TRY(buffer_read(world->cohorts.order.buffer, offsets[0], self->row_count, self->table_rows));
    qsort(self->table_rows, self->row_count, sizeof(u32), lowest_first);
    return TUMBLE_OK;
}

// A run of neighbouring rows at a time, so that asking of every world reads a batch only once.
static tumble_status fetch_column(const survey *self, buffer *column, void *pointer_to_array) {
    if (self->world->part)
        return part_gather_column(&self->parts, column, NULL, pointer_to_array);
    const u32 *rows = self->table_rows;
    char *values = memory_allocate(self->row_count, column->element_bytes, WHAT);
    memcpy(pointer_to_array, (void *)&values, sizeof values);
    if (!values)
        return TUMBLE_NO_MEMORY;
    for (u32 first = 0, end = 1; first < self->row_count; first = end++) {
        while (end < self->row_count && rows[end] == rows[end - 1] + 1)
            end++;
        TRY(buffer_read(column, rows[first], end - first, values + first * column->element_bytes));
    }
    return TUMBLE_OK;
}

static tumble_status fetch(survey *self) {
    const particles *table = &self->world->particles;
    TRY(world_refresh(self->world, DERIVED_GRAIN_STATE));
    TRY(world_refresh(self->world, DERIVED_IDS | DERIVED_LAYOUT));
    TRY(self->world->part ? count_parts(self) : find_table_rows(self));
    const struct {
        particle_column column;
        void *array;
    } wanted[] = {{PARTICLE_id, &self->ids},
                  {PARTICLE_position, &self->positions},
                  {PARTICLE_velocity, &self->velocities},
                  {PARTICLE_mass, &self->masses},
                  {PARTICLE_spin, &self->spins},
                  {PARTICLE_radius, &self->radii},
                  {PARTICLE_form, &self->forms},
                  {PARTICLE_orientation, &self->orientations}};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        if (table->columns[wanted[i].column])
            TRY(fetch_column(self, table->columns[wanted[i].column], wanted[i].array));
    TRY(ALLOCATE(self->leaders, self->row_count, WHAT));
    return ALLOCATE(self->places, self->row_count, WHAT);
}

static bool takes_part(const survey *self, u32 row) {
    return self->masses[row] > 0;
}

static const clump_template *template_of(const survey *self, u32 row) {
    bool is_clump = self->forms && self->forms[row] >= FORM_CLUMP;
    return is_clump ? self->world->granular.templates + (self->forms[row] - FORM_CLUMP) : NULL;
}

static tumble_status list_balls(survey *self, u32 row) {
    const clump_template *clump = template_of(self, row);
    u32 count = clump ? clump->member_count : 1;
    TRY(GROW(self->balls, self->ball_capacity, self->ball_count + count, WHAT));
    for (u32 i = 0; i < count; i++) {
        friend_ball ball = {self->positions[row], self->radii ? self->radii[row] : 0, row};
        if (clump) {
            clump_member member = self->world->granular.members[clump->first_member + i];
            ball.centre =
                vec3_add_scaled(ball.centre, quaternion_turn(self->orientations[row], member.centre), ball.radius);
            ball.radius *= member.radius;
        }
        ball.radius += isnan(self->def.gap) ? USUAL_GAP * ball.radius : self->def.gap / 2;
        self->balls[self->ball_count++] = ball;
    }
    return TUMBLE_OK;
}

// A running mean, which keeps its digits far from the origin.
static void absorb(cluster *whole, double mass, vec3 centre, vec3 velocity) {
    whole->mass += mass;
    whole->centre = vec3_add_scaled(whole->centre, vec3_sub(centre, whole->centre), mass / whole->mass);
    whole->velocity = vec3_add_scaled(whole->velocity, vec3_sub(velocity, whole->velocity), mass / whole->mass);
}

static int heaviest_first(const void *one, const void *other) {
    const cluster *a = one, *b = other;
    return a->mass != b->mass ? (a->mass > b->mass ? -1 : 1) : (a->leader > b->leader) - (a->leader < b->leader);
}

static tumble_status gather(survey *self) {
    u32 rows = self->row_count;
    for (u32 row = 0; row < rows; row++)
        if (takes_part(self, row))
            TRY(list_balls(self, row));
    TRY(friends_join(self->balls, self->ball_count, self->leaders, rows));
    for (u32 row = 0; row < rows; row++)
        if (takes_part(self, row) && self->leaders[row] == row)
            self->places[row] = (u32)self->count++;
    TRY(ALLOCATE(self->clusters, self->count, WHAT));
    for (u32 row = 0; row < rows; row++) {
        if (!takes_part(self, row))
            continue;
        cluster *own = self->clusters + self->places[self->leaders[row]];
        own->leader = self->leaders[row], own->count++;
        absorb(own, self->masses[row], self->positions[row], self->velocities[row]);
    }
    qsort(self->clusters, self->count, sizeof *self->clusters, heaviest_first);
    for (u32 i = 0; i < self->count; i++)
        self->places[self->clusters[i].leader] = i;
    return TUMBLE_OK;
}

// Per unit mass, about its own centre.
static vec3 own_momentum(const survey *self, u32 row, vec3 spin) {
    const clump_template *clump = template_of(self, row);
    double radius = self->radii ? self->radii[row] : 0;
    return clump ? momentum_of_spin(clump, radius, self->orientations[row], spin)
                 : vec3_scale(spin, 0.4 * radius * radius);
}

static void add_turning(const survey *self, u32 row, const cluster *whole, turning *sum) {
    vec3 arm = vec3_sub(self->positions[row], whole->centre);
    double share = self->masses[row] / whole->mass;
    for (int i = 0; i < 3; i++) {
        vec3 axis = vec3_of(i == 0, i == 1, i == 2);
        vec3 column = vec3_add(vec3_cross(arm, vec3_cross(axis, arm)), own_momentum(self, row, axis));
        vec3_store(sum->inertia[i], vec3_add_scaled(vec3_load(sum->inertia[i]), column, share));
    }
    vec3 orbital = vec3_cross(arm, vec3_sub(self->velocities[row], whole->velocity));
    vec3 own = own_momentum(self, row, self->spins ? self->spins[row] : vec3_of(0, 0, 0));
    sum->momentum = vec3_add_scaled(sum->momentum, vec3_add(orbital, own), share);
}

// Particles on a line have no inertia about it, and get no spin about it.
static void describe_turning(const turning *sum, tumble_cluster *found) {
    vec3 along_axes;
    quaternion axes;
    double moments[3], spin[3];
    principal_axes(sum->inertia, &along_axes, &axes);
    vec3_store(moments, along_axes), vec3_store(spin, quaternion_turn_back(axes, sum->momentum));
    double half_sum = (moments[0] + moments[1] + moments[2]) / 2;
    for (int i = 0; i < 3; i++) {
        int rank = 0;
        for (int j = 0; j < 3; j++)
            rank += moments[j] < moments[i] || (moments[j] == moments[i] && j < i);
        spin[i] = moments[i] > 1e-13 * half_sum ? spin[i] / moments[i] : 0;
        found->semi_axes[rank] = sqrt(5 * fmax(half_sum - moments[i], 0));
        if (rank == 0)
            vec3_store(found->long_axis, quaternion_turn(axes, vec3_of(i == 0, i == 1, i == 2)));
    }
    vec3_store(found->spin, quaternion_turn(axes, vec3_load(spin)));
}

// What is bound adds its pull, which may bind more. Nothing is taken to be nearer than `radius`.
static double find_bound_mass(const survey *self, size_t place, double radius) {
    const tumble_world *world = self->world;
    double G = world->has_mutual_gravity ? world->settings[self->def.world_index].G : 0, before = 0;
    cluster bound = self->clusters[place];
    for (int round = 0; round < MOST_BINDING_ROUNDS && bound.mass > before; round++) {
        cluster so_far = bound;
        before = bound.mass;
        for (cluster *other = self->clusters + place + 1; other < self->clusters + self->count; other++) {
            vec3 velocity = vec3_sub(other->velocity, so_far.velocity);
            double distance = fmax(vec3_length(vec3_sub(other->centre, so_far.centre)), radius);
            if (other->is_held || vec3_dot(velocity, velocity) * distance >= 2 * G * (so_far.mass + other->mass))
                continue;
            other->is_held = true;
            absorb(&bound, other->mass, other->centre, other->velocity);
        }
    }
    return bound.mass;
}

static tumble_status describe_heaviest(survey *self, tumble_cluster *clusters, size_t count) {
    TRY(ALLOCATE(self->turnings, count, WHAT));
    for (u32 row = 0; row < self->row_count; row++) {
        u32 place = self->places[self->leaders[row]];
        if (takes_part(self, row) && place < count)
            add_turning(self, row, self->clusters + place, self->turnings + place);
    }
    for (size_t i = 0; i < count; i++) { // the caller's structs may be shorter than ours
        const cluster *own = self->clusters + i;
        tumble_cluster found = {sizeof found, self->ids[own->leader], own->count, own->mass, .bound_mass = NAN};
        vec3_store(found.centre, own->centre), vec3_store(found.velocity, own->velocity);
        describe_turning(self->turnings + i, &found);
        if (i < TUMBLE_MAX_BOUND_CLUSTERS)
            found.bound_mass = find_bound_mass(self, i, found.semi_axes[2]);
        tumble_cluster *place = (void *)((char *)clusters + i * clusters->size);
        place->size = clusters->size;
        TRY(sized_write(place, &found, "tumble_cluster"));
    }
    return TUMBLE_OK;
}

tumble_status tumble_find_clusters(tumble_world *world, const tumble_clusters_def *def, tumble_cluster *clusters,
                                   size_t room, size_t *count) {
    survey self = {world, tumble_default_clusters(), .count = 0};
    TRY(sized_read(&self.def, def, "tumble_clusters_def"));
    TRY(world_check_one(world, self.def.world_index, "clusters are found in one world at a time"));
    REQUIRE(count && (clusters || !room), "the place for the clusters, or for their count, is NULL");
    REQUIRE(!(self.def.gap < 0) && !isinf(self.def.gap), "the gap must be finite and not negative, not %g",
            self.def.gap);
    tumble_status status;
    if (!(status = fetch(&self)) && !(status = gather(&self)))
        status = describe_heaviest(&self, clusters, MIN(room, self.count));
    *count = self.count;
    void *arrays[] = {self.positions,  self.velocities, self.spins,    self.masses, self.radii,
                      self.table_rows, self.forms,      self.leaders,  self.places, self.orientations,
                      self.balls,      self.clusters,   self.turnings, self.ids};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return status;
}
