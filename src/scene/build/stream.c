// A group's particles, from their source to a sink, a chunk at a time.
#include "core/memory.h"
#include "scene/build/build.h"

enum { CHUNK = 16384 };

typedef struct stream {
    const scene_group *group;
    particle_sink sink;
    uint64_t total;
    size_t count; // waiting in the arrays, still in the source's units
    vec3 positions[CHUNK], velocities[CHUNK];
    double masses[CHUNK], softenings[CHUNK];
    uint32_t types[CHUNK];
    uint64_t source_ids[CHUNK];
} stream;

static vec3 place(const scene_group *group, vec3 value, double unit, const double offset[3]) {
    return vec3_add(scene_group_turn(group, vec3_scale(value, unit)), vec3_load(offset));
}

static tumble_status flush(stream *self) {
    const scene_group *group = self->group;
    for (size_t i = 0; i < self->count; i++) {
        self->positions[i] = place(group, self->positions[i], group->length_unit, group->position);
        self->velocities[i] = place(group, self->velocities[i], group->velocity_unit, group->velocity);
        self->masses[i] *= group->mass_unit;
        self->softenings[i] = group->softening_from_file ? self->softenings[i] * group->length_unit : group->softening;
    }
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
    return particles.count ? self->sink.take(self->sink.context, &particles) : TUMBLE_OK;
}

static tumble_status announce(const stream *self, uint64_t count) {
    return self->sink.expect ? self->sink.expect(self->sink.context, count) : TUMBLE_OK;
}

static bool is_wanted(const file_source *file, uint32_t type) {
    for (size_t i = 0; i < file->type_count; i++)
        if (file->types[i] == type)
            return true;
    return file->type_count == 0;
}

static tumble_status take_chunk(stream *self, const tumble_chunk *chunk, vec3 shift) {
    for (size_t i = 0; i < chunk->count; i++) {
        uint32_t type = chunk->types ? chunk->types[i] : TUMBLE_TYPE_DARK;
        if (!is_wanted(&self->group->file, type))
            continue;
        size_t slot = self->count++;
        self->positions[slot] = vec3_add(vec3_load(&chunk->positions[3 * i]), shift);
        self->velocities[slot] = chunk->velocities ? vec3_load(&chunk->velocities[3 * i]) : vec3_of(0, 0, 0);
        self->masses[slot] = chunk->masses ? chunk->masses[i] : 0;
        self->softenings[slot] = chunk->softenings ? chunk->softenings[i] : 0;
        self->types[slot] = type;
        self->source_ids[slot] = chunk->source_ids ? chunk->source_ids[i] : TUMBLE_NO_SOURCE_ID;
        if (self->count == CHUNK)
            TRY(flush(self));
    }
    return TUMBLE_OK;
}

// Tiles are counted along x first.
static tumble_status take_tile(stream *self, tumble_reader *reader, uint64_t tile, uint64_t tile_count) {
    const file_source *file = &self->group->file;
    tumble_snapshot_def contents = tumble_default_snapshot();
    TRY(tumble_reader_describe(reader, &contents));
    REQUIRE(!self->group->softening_from_file || (contents.columns & TUMBLE_COLUMN_SOFTENING),
            "the softening is 'file', but %s holds no softenings", file->path);
    REQUIRE(tile_count == 1 || contents.box_size > 0, "cannot tile %s, which gives no box size", file->path);
    uint64_t x = tile % file->tiles[0], y = tile / file->tiles[0] % file->tiles[1];
    uint64_t z = tile / file->tiles[0] / file->tiles[1];
    vec3 shift = vec3_scale(vec3_of((double)x, (double)y, (double)z), tile ? contents.box_size : 0);
    tumble_chunk chunk = tumble_default_chunk();
    do {
        TRY(tumble_reader_next(reader, &chunk));
        TRY(take_chunk(self, &chunk, shift));
    } while (chunk.count);
    return flush(self);
}

static tumble_status stream_file(stream *self) {
    const file_source *file = &self->group->file;
    uint64_t tile_count = file->tiles[0] * file->tiles[1] * file->tiles[2];
    for (uint64_t tile = 0; tile < tile_count; tile++) {
        tumble_reader *reader;
        TRY(tumble_reader_open(file->path, file->format, &reader));
        tumble_status status = take_tile(self, reader, tile, tile_count);
        tumble_reader_close(reader);
        TRY(status);
        REQUIRE(self->total, "%s holds no particles%s", file->path, file->type_count ? " of those types" : "");
        if (tile == 0)
            TRY(announce(self, self->total * (tile_count - 1)));
    }
    return TUMBLE_OK;
}

static tumble_status stream_list(stream *self) {
    const list_source *list = &self->group->list;
    for (size_t first = 0; first < list->count; first += CHUNK) {
        self->count = MIN(list->count - first, CHUNK);
        memcpy(self->positions, &list->positions[3 * first], self->count * sizeof(vec3));
        memcpy(self->velocities, &list->velocities[3 * first], self->count * sizeof(vec3));
        memcpy(self->masses, &list->masses[first], self->count * sizeof(double));
        TRY(flush(self));
    }
    return TUMBLE_OK;
}

static tumble_status stream_model(stream *self, const tumble_scene *scene, tumble_id first_id) {
    uint64_t count = self->group->generated.def.count;
    tumble_generator *generator;
    TRY(announce(self, count));
    TRY(scene_make_generator(scene, self->group, first_id, &generator));
    tumble_status status = TUMBLE_OK;
    for (uint64_t first = 0; first < count && !status; first += CHUNK) {
        self->count = MIN(count - first, CHUNK);
        status = tumble_generate(generator, first, self->count, (double *)self->positions, (double *)self->velocities,
                                 self->masses);
        if (!status)
            status = flush(self);
    }
    tumble_generator_destroy(generator);
    return status;
}

tumble_status scene_stream_group(const tumble_scene *scene, const scene_group *group, tumble_id first_id,
                                 particle_sink sink) {
    stream *self;
    TRY(ALLOCATE(self, 1, "a chunk of particles"));
    self->group = group;
    self->sink = sink;
    tumble_status status = group->source == SOURCE_FILE   ? stream_file(self)
                           : group->source == SOURCE_LIST ? stream_list(self)
                                                          : stream_model(self, scene, first_id);
    free(self);
    return status;
}
