// A group's members, from their file, list or model to a sink, a chunk at a time.
#include "scene/build/stream.h"

#include "core/memory.h"

static vec3 place(const scene_group *group, vec3 value, double unit, const double offset[3]) {
    return vec3_add(scene_group_turn(group, vec3_scale(value, unit)), vec3_load(offset));
}

static tumble_status complete_grains(stream *self) {
    const scene_group *group = self->group;
    for (size_t i = 0; i < self->count; i++) {
        self->radii[i] *= group->length_unit;
        self->spins[i] = scene_group_turn(group, vec3_scale(self->spins[i], group->velocity_unit / group->length_unit));
        self->orientations[i] = quaternion_product(quaternion_load(group->orientation), self->orientations[i]);
    }
    TRY(scene_draw_radii(self->scene, group, self->first_id + self->total, self->count, self->radii));
    for (size_t i = 0; i < self->count; i++) {
        if (self->masses[i] > 0)
            continue;
        TRY(scene_require_density(group));
        self->masses[i] = scene_grain_mass(group, self->radii[i]);
    }
    return TUMBLE_OK;
}

// Ranks take chunks in turn, but tiles in stretches, so that each reads only its own.
uint32_t stream_keeper(const stream *self, uint64_t place) {
    uint64_t ranks = team_ranks(self->sink.team);
    return (uint32_t)(self->tiled_count ? (place - self->tile_size) * ranks / self->tiled_count
                                        : (self->first_id + place) / STREAM_CHUNK % ranks);
}

void stream_pass_over(stream *self, uint64_t count) {
    self->total += count, self->passed_over += count;
    self->count = 0;
}

// Says whether the next chunk is this rank's, and passes over it if not.
static bool keeps_chunk(stream *self) {
    if (!self->sink.team || stream_keeper(self, self->total) == self->sink.team->rank)
        return true;
    stream_pass_over(self, self->count);
    return false;
}

static tumble_status tell_of_passing_over(stream *self) {
    uint64_t count = self->passed_over;
    self->passed_over = 0;
    return count ? self->sink.pass_over(self->sink.context, count) : TUMBLE_OK;
}

tumble_status stream_flush(stream *self) {
    const scene_group *group = self->group;
    if (!keeps_chunk(self))
        return TUMBLE_OK;
    TRY(tell_of_passing_over(self));
    for (size_t i = 0; i < self->count; i++) {
        self->positions[i] = place(group, self->positions[i], group->length_unit, group->position);
        self->velocities[i] = place(group, self->velocities[i], group->velocity_unit, group->velocity);
        self->masses[i] *= group->mass_unit;
        self->softenings[i] = group->softening_from_file ? self->softenings[i] * group->length_unit : group->softening;
    }
    if (group->is_grains)
        TRY(complete_grains(self));
    tumble_particles_def particles = tumble_default_particles();
    particles.count = self->count;
    particles.positions = (const double *)self->positions;
    particles.velocities = (const double *)self->velocities;
    particles.masses = self->masses;
    particles.softenings = self->softenings;
    particles.types = group->source == SOURCE_FILE ? self->types : NULL;
    particles.source_ids = group->source == SOURCE_FILE ? self->source_ids : NULL;
    particles.group = group->name;
    self->total += self->count;
    self->count = 0;
    group_chunk chunk = {particles, self->radii, (const double *)self->spins, (const double *)self->orientations};
    return particles.count ? self->sink.take(self->sink.context, &chunk) : TUMBLE_OK;
}

tumble_status stream_announce(stream *self, uint64_t count) {
    TRY(tell_of_passing_over(self));
    return self->sink.expect ? self->sink.expect(self->sink.context, count) : TUMBLE_OK;
}

static tumble_status stream_list(stream *self) {
    const list_source *list = &self->group->list;
    for (size_t first = 0; first < list->count; first += STREAM_CHUNK) {
        self->count = MIN(list->count - first, STREAM_CHUNK);
        memcpy(self->positions, &list->positions[3 * first], self->count * sizeof(vec3));
        memcpy(self->velocities, &list->velocities[3 * first], self->count * sizeof(vec3));
        memcpy(self->masses, &list->masses[first], self->count * sizeof(double));
        if (list->radii) {
            memcpy(self->radii, &list->radii[first], self->count * sizeof(double));
            memcpy(self->spins, &list->spins[3 * first], self->count * sizeof(vec3));
            memcpy(self->orientations, &list->orientations[4 * first], self->count * sizeof(quaternion));
        }
        TRY(stream_flush(self));
    }
    return TUMBLE_OK;
}

static tumble_status stream_model(stream *self) {
    uint64_t count = self->group->generated.def.count;
    tumble_generator *generator;
    TRY(stream_announce(self, count));
    TRY(scene_make_generator(self->scene, self->group, self->first_id, self->sink.team, &generator));
    tumble_status status = TUMBLE_OK;
    for (uint64_t first = 0; first < count && !status; first += STREAM_CHUNK) {
        self->count = MIN(count - first, STREAM_CHUNK);
        if (!keeps_chunk(self))
            continue;
        status = tumble_generate(generator, first, self->count, (double *)self->positions, (double *)self->velocities,
                                 self->masses);
        if (!status)
            status = stream_flush(self);
    }
    tumble_generator_destroy(generator);
    return status;
}

tumble_status scene_stream_group(const tumble_scene *scene, const scene_group *group, tumble_id first_id,
                                 particle_sink sink) {
    stream *self;
    TRY(ALLOCATE(self, 1, "a chunk of particles"));
    self->scene = scene;
    self->first_id = first_id;
    self->group = group;
    self->sink = sink;
    tumble_status status = group->source == SOURCE_FILE   ? stream_file(self)
                           : group->source == SOURCE_LIST ? stream_list(self)
                                                          : stream_model(self);
    if (!status)
        status = tell_of_passing_over(self);
    free(self);
    return status;
}
