// A group's members from a snapshot: choosing them, and tiling.
#include "scene/build/stream.h"

#include <inttypes.h>

static bool is_wanted(const file_source *file, uint32_t type) {
    for (size_t i = 0; i < file->type_count; i++)
        if (file->types[i] == type)
            return true;
    return file->type_count == 0;
}

static bool is_in_wanted_group(const file_source *file, const char *name) {
    EACH_CHILD (wanted, file->groups)
        if (strcmp(wanted->text, name) == 0)
            return true;
    return false;
}

// A `radius` in the scene replaces the file's.
static tumble_status take_grain(stream *self, const tumble_chunk *chunk, size_t i, uint64_t place, size_t slot) {
    const grain_kind *grains = &self->group->grains;
    const char *path = self->group->file.path;
    self->radii[slot] = chunk->radii && !grains->states_radius ? chunk->radii[i] : 0;
    REQUIRE(self->radii[slot] > 0 || grains->states_radius || grains->clump != TUMBLE_NO_CLUMP,
            "%s: grain %" PRIu64 " (counting from 0) has %s; give it one, or give the group a `radius`", path, place,
            chunk->radii ? "a radius of zero" : "no radius");
    self->spins[slot] = chunk->spins ? vec3_load(&chunk->spins[3 * i]) : vec3_of(0, 0, 0);
    self->orientations[slot] =
        chunk->orientations ? quaternion_load(&chunk->orientations[4 * i]) : quaternion_identity();
    REQUIRE(grains->clump == TUMBLE_NO_CLUMP || isnormal(quaternion_length(self->orientations[slot])),
            "%s: grain %" PRIu64 " (counting from 0) has an orientation that is no rotation", path, place);
    return TUMBLE_OK;
}

// Only rank 0 reads the first tile. It tells the others how many are waiting, and hands them to their keeper.
static tumble_status hand_on(stream *self, bool *has_ended) {
    team *team = self->sink.team;
    TRY(team_pass(team, 0, EVERY_RANK, &self->count, sizeof self->count));
    if ((*has_ended = !self->count))
        return TUMBLE_OK;
    TRY(team_pass(team, 0, stream_keeper(self, self->total), (char *)self + offsetof(stream, count),
                  sizeof *self - offsetof(stream, count)));
    return stream_flush(self);
}

static tumble_status flush(stream *self) {
    return self->tile_size || !self->count ? stream_flush(self) : hand_on(self, &(bool){false});
}

// `first` counts the file's bodies before the chunk.
static tumble_status take_chunk(stream *self, const tumble_snapshot_def *contents, const tumble_chunk *chunk,
                                uint64_t first, vec3 shift) {
    const file_source *file = &self->group->file;
    for (size_t i = 0; i < chunk->count; i++) {
        uint32_t type = chunk->types ? chunk->types[i] : TUMBLE_TYPE_DARK;
        if (!is_wanted(file, type) ||
            (file->groups && !is_in_wanted_group(file, contents->group_names[chunk->groups[i]])))
            continue;
        size_t slot = self->count++;
        self->positions[slot] = vec3_add(vec3_load(&chunk->positions[3 * i]), shift);
        self->velocities[slot] = chunk->velocities ? vec3_load(&chunk->velocities[3 * i]) : vec3_of(0, 0, 0);
        self->masses[slot] = chunk->masses ? chunk->masses[i] : 0;
        self->softenings[slot] = chunk->softenings ? chunk->softenings[i] : 0;
        self->types[slot] = type;
        self->source_ids[slot] = chunk->source_ids ? chunk->source_ids[i] : TUMBLE_NO_SOURCE_ID;
        if (self->group->is_grains)
            TRY(take_grain(self, chunk, i, first + i, slot));
        if (self->count == STREAM_CHUNK)
            TRY(flush(self));
    }
    return TUMBLE_OK;
}

static tumble_status require_groups(const file_source *file, const tumble_snapshot_def *contents) {
    EACH_CHILD (wanted, file->groups) {
        uint32_t group = 0;
        while (group < contents->group_count && strcmp(contents->group_names[group], wanted->text) != 0)
            group++;
        REQUIRE(group < contents->group_count && (contents->columns & TUMBLE_COLUMN_GROUP),
                "%s has no group named '%s'", file->path, wanted->text);
    }
    return TUMBLE_OK;
}

// A column under another name, such as vx_kms, would otherwise pass for zeros without a word.
static void warn_if_misnamed(const stream *self, const tumble_snapshot_def *contents, uint32_t column,
                             const char *quantity, const char *initials) {
    for (uint32_t i = 0; i < contents->extra_count && !(contents->columns & column); i++) {
        if (!strspn(contents->extra_names[i], initials))
            continue;
        scene_notify(self->scene, TUMBLE_WARNING, node_find(self->group->entry, "file"),
                     "%s gives no %s, so they are taken as 0; its column '%s' has no meaning here",
                     self->group->file.path, quantity, contents->extra_names[i]);
        return;
    }
}

// Tiles are counted along x first.
static tumble_status find_shift(const file_source *file, const tumble_snapshot_def *contents, uint64_t tile,
                                double shift[3]) {
    for (int axis = 0; axis < 3; tile /= file->tiles[axis++]) {
        double width = contents->box_size > 0 ? contents->box_size : contents->box_max[axis] - contents->box_min[axis];
        REQUIRE(file->tiles[axis] == 1 || width > 0, "cannot tile %s, which gives no box size", file->path);
        shift[axis] = tile % file->tiles[axis] ? (double)(tile % file->tiles[axis]) * width : 0;
    }
    return TUMBLE_OK;
}

static tumble_status take_tile(stream *self, tumble_reader *reader, uint64_t tile) {
    const file_source *file = &self->group->file;
    tumble_snapshot_def contents = tumble_default_snapshot();
    TRY(tumble_reader_describe(reader, &contents));
    REQUIRE(!self->group->softening_from_file || (contents.columns & TUMBLE_COLUMN_SOFTENING),
            "the softening is 'file', but %s holds no softenings", file->path);
    if (file->groups)
        TRY(require_groups(file, &contents));
    if (tile == 0)
        warn_if_misnamed(self, &contents, TUMBLE_COLUMN_VELOCITY, "velocities", "uUvV");
    if (tile == 0 && !self->group->is_grains)
        warn_if_misnamed(self, &contents, TUMBLE_COLUMN_MASS, "masses", "mM");
    double shift[3];
    TRY(find_shift(file, &contents, tile, shift));
    tumble_chunk chunk = tumble_default_chunk();
    uint64_t first = 0;
    do {
        TRY(tumble_reader_next(reader, &chunk));
        TRY(take_chunk(self, &contents, &chunk, first, vec3_load(shift)));
        first += chunk.count;
    } while (chunk.count);
    return flush(self);
}

static tumble_status read_tile(stream *self, uint64_t tile) {
    tumble_reader *reader;
    TRY(tumble_reader_open(self->group->file.path, self->group->file.format, &reader));
    tumble_status status = take_tile(self, reader, tile);
    tumble_reader_close(reader);
    return status;
}

static tumble_status deal_first_tile(stream *self) {
    if (team_rank(self->sink.team) == 0)
        TRY(read_tile(self, 0));
    for (bool has_ended = false; !has_ended;)
        TRY(hand_on(self, &has_ended));
    return TUMBLE_OK;
}

tumble_status stream_file(stream *self) {
    const file_source *file = &self->group->file;
    uint64_t tile_count = file->tiles[0] * file->tiles[1] * file->tiles[2];
    uint32_t rank = team_rank(self->sink.team);
    TRY(deal_first_tile(self));
    REQUIRE(self->total, "%s holds no particles%s", file->path, file->type_count ? " of those types" : "");
    self->tile_size = self->total, self->tiled_count = self->total * (tile_count - 1);
    TRY(stream_announce(self, self->tiled_count));
    for (uint64_t tile = 1; tile < tile_count; tile++) {
        uint64_t end = self->total + self->tile_size;
        if (stream_keeper(self, self->total) <= rank && rank <= stream_keeper(self, end - 1))
            TRY(read_tile(self, tile));
        else
            stream_pass_over(self, self->tile_size);
        REQUIRE(self->total == end, "%s did not hold the same particles each time that it was read", file->path);
    }
    return TUMBLE_OK;
}
