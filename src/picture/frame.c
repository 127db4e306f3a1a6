// From a snapshot's rows to a subject on the device.
#include "core/memory.h"
#include "picture/recording.h"

// X(element, name), for the subject's columns.
// clang-format off
#define FRAME_COLUMNS(X) \
    X(vec3, positions) X(vec3, velocities) X(double, radii) X(double, values) X(quaternion, orientations) \
    X(u64, ids) X(u32, worlds) X(u32, groups) X(u32, forms)
// clang-format on

enum { STAGED_ROWS = 16384, NO_EXTRA = TUMBLE_MAX_EXTRAS };

typedef struct frame_reader {
    tumble_painter *painter;
    const tumble_scene *scene;
    tumble_reader *file;
    tumble_snapshot_def def;
    u32 world_extra, stress_extras[3];
    u32 *scene_groups; // by the file's numbers
    rigid_state *states;
    u64 rows_read, body_rows_end; // the second only where there are no ids
    size_t next_body;
    u32 sent, staged;
#define DECLARE_STAGING(element, name) element name[STAGED_ROWS];
    FRAME_COLUMNS(DECLARE_STAGING)
} frame_reader;

tumble_status recording_skim(const char *path, tumble_format format, snapshot_ends *ends) {
    tumble_reader *file;
    tumble_chunk chunk = tumble_default_chunk();
    TRY(tumble_reader_open(path, format, &file));
    tumble_status status;
    for (*ends = (snapshot_ends){0}; !(status = tumble_reader_next(file, &chunk)) && chunk.count;)
        for (size_t i = 0; i < chunk.count; i++) {
            ends->rows++;
            ends->ids = chunk.ids ? MAX(ends->ids, chunk.ids[i] + 1) : 0;
            if (format == TUMBLE_FORMAT_LAMMPS || !chunk.types || chunk.types[i] == TUMBLE_TYPE_DARK)
                ends->body_rows = ends->rows;
        }
    tumble_reader_close(file);
    return status;
}

static u32 find_extra(const tumble_snapshot_def *def, const char *name) {
    for (u32 i = 0; i < def->extra_count; i++)
        if (strcmp(def->extra_names[i], name) == 0)
            return i;
    return NO_EXTRA;
}

static tumble_status send_staged(frame_reader *self) {
    subject *rows = &self->painter->subject;
#define SEND_COLUMN(element, name) TRY(buffer_write(rows->name.buffer, self->sent, self->staged, self->name));
    FRAME_COLUMNS(SEND_COLUMN)
    self->sent += self->staged, self->staged = 0;
    return TUMBLE_OK;
}

// A dump has no groups, but numbers its types by them.
static u32 group_of(const frame_reader *self, const tumble_chunk *chunk, size_t row) {
    u32 group = chunk->groups                                              ? self->scene_groups[chunk->groups[row]]
                : chunk->types && self->def.format == TUMBLE_FORMAT_LAMMPS ? chunk->types[row] - 1
                                                                           : 0;
    return group < self->scene->group_count ? group : 0;
}

// For the row that was just counted.
static bool find_body(frame_reader *self, const tumble_id *id, size_t *body) {
    const tumble_world *world = self->painter->world;
    const body_table *table = &world->bodies;
    if (id)
        return *id >= table->bodies[0].id && *id <= table->bodies[table->count - 1].id &&
               !bodies_find(world, *id, body) && body_is_dynamic(table, *body);
    if (self->rows_read + world->dynamics.dynamic_count <= self->body_rows_end)
        return false;
    while (self->next_body < table->count && !body_is_dynamic(table, self->next_body))
        self->next_body++;
    *body = self->next_body++;
    return *body < table->count;
}

static void take_row(frame_reader *self, const tumble_chunk *chunk, size_t row) {
    const tumble_world *world = self->painter->world;
    const tumble_scene *scene = self->scene;
    vec3 position = vec3_load(chunk->positions + 3 * row);
    vec3 velocity = chunk->velocities ? vec3_load(chunk->velocities + 3 * row) : vec3_of(0, 0, 0);
    quaternion turn = chunk->orientations ? quaternion_load(chunk->orientations + 4 * row) : quaternion_identity();
    turn = isnormal(quaternion_length(turn)) ? quaternion_normalised(turn) : quaternion_identity();
    tumble_id id = chunk->ids ? chunk->ids[row] : self->rows_read;
    size_t body;
    self->rows_read++;
    if (scene->has_dynamics && chunk->orientations && find_body(self, chunk->ids ? &id : NULL, &body)) {
        turn = quaternion_product(turn, world->dynamics.bodies[body].principal.orientation);
        self->states[body] = (rigid_state){position, turn, .velocity = velocity};
        return;
    }
    u32 place = self->staged++, group = group_of(self, chunk, row), form = FORM_PARTICLE;
    double radius = chunk->radii ? chunk->radii[row] : 0, pressure = 0;
    if (radius > 0) {
        int32_t clump =
            scene->group_count && scene->groups[group].is_grains ? scene->groups[group].grains.clump : TUMBLE_NO_CLUMP;
        form = clump == TUMBLE_NO_CLUMP ? FORM_SPHERE : FORM_CLUMP + (u32)clump;
    }
    for (int axis = 0; axis < 3 && self->painter->recording->has_stresses; axis++)
        pressure -= chunk->extras[self->stress_extras[axis]][row] / 3;
    double index = self->world_extra == NO_EXTRA ? 0 : chunk->extras[self->world_extra][row];
    self->positions[place] = position, self->velocities[place] = velocity, self->orientations[place] = turn;
    self->radii[place] = radius, self->values[place] = pressure;
    self->ids[place] = id, self->groups[place] = group, self->forms[place] = form;
    self->worlds[place] = index >= 0 && index < scene->worlds ? (u32)index : UINT32_MAX;
    self->painter->subject.particle_count += form == FORM_PARTICLE;
    self->painter->subject.has_grains |= form != FORM_PARTICLE;
}

static tumble_status prepare(frame_reader *self, const char *path) {
    tumble_painter *painter = self->painter;
    const tumble_snapshot_def *def = &self->def;
    TRY(tumble_reader_open(path, self->scene->output.format, &self->file));
    TRY(tumble_reader_describe(self->file, &self->def));
    REQUIRE(def->count <= MOST_THINGS, "%s has more than the %d rows that can be drawn", path, MOST_THINGS);
#define MAKE_COLUMN(element, name) TRY(MAKE_ROOM(painter->device, painter->subject.name, def->count, PICTURE));
    FRAME_COLUMNS(MAKE_COLUMN)
    TRY(ALLOCATE(self->scene_groups, def->group_count, PICTURE));
    for (u32 i = 0; i < def->group_count; i++)
        (void)name_list_find(&painter->world->groups, def->group_names[i], self->scene_groups + i);
    snapshot_ends ends = {0};
    if (self->scene->has_dynamics && !(def->columns & TUMBLE_COLUMN_ID))
        TRY(recording_skim(path, self->scene->output.format, &ends));
    self->body_rows_end = ends.body_rows;
    self->world_extra = find_extra(def, "world");
    painter->recording->has_stresses = true;
    for (int axis = 0; axis < 3; axis++) {
        self->stress_extras[axis] = find_extra(def, (const char *[]){"sxx", "syy", "szz"}[axis]);
        painter->recording->has_stresses &= self->stress_extras[axis] != NO_EXTRA;
    }
    return TUMBLE_OK;
}

static tumble_status read_rows(frame_reader *self, const char *path) {
    tumble_painter *painter = self->painter;
    size_t bodies = painter->world->bodies.count;
    TRY(ALLOCATE(self->states, bodies, PICTURE));
    for (size_t i = 0; i < bodies; i++)
        self->states[i] = (rigid_state){.orientation = quaternion_identity(), .is_absent = true};
    TRY(UPLOAD(painter->device, painter->subject.states, self->states, bodies, PICTURE));
    TRY(prepare(self, path));
    tumble_chunk chunk = tumble_default_chunk();
    for (;;) {
        TRY(tumble_reader_next(self->file, &chunk));
        if (!chunk.count)
            break;
        REQUIRE(self->rows_read + chunk.count <= self->def.count, "%s grew while it was being read", path);
        for (size_t row = 0; row < chunk.count; row++) {
            take_row(self, &chunk, row);
            if (self->staged == STAGED_ROWS)
                TRY(send_staged(self));
        }
    }
    TRY(send_staged(self));
    painter->subject.row_count = self->sent;
    return UPLOAD(painter->device, painter->subject.states, self->states, bodies, PICTURE);
}

tumble_status recording_read_frame(tumble_painter *painter, const char *path) {
    frame_reader *self;
    painter->subject.row_count = painter->subject.particle_count = 0;
    painter->subject.has_grains = scene_has_grains(painter->recording->scene);
    TRY(ALLOCATE(self, 1, PICTURE));
    self->painter = painter, self->scene = painter->recording->scene, self->def = tumble_default_snapshot();
    tumble_status status = read_rows(self, path);
    tumble_reader_close(self->file);
    free(self->scene_groups), free(self->states), free(self);
    return status;
}
