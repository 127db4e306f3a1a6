// The worlds' friction scales, their start, and how often each has blown up, in a checkpoint.
#include "formats/checkpoint_slices.h"

static const table_layout FRICTIONS = {
    .dataset = "/batch/friction_scales", sizeof(world_settings), {DOUBLES(world_settings, friction_scales)}};
static const table_layout START = {
    .dataset = "/batch/start", sizeof(batch_start), {WORDS(batch_start, member_count), WORDS(batch_start, next_id)}};

// A buffer of the start, as a table.
typedef struct stored_buffer {
    table_layout layout;
    buffer **buffer;
    size_t count;
    bool is_optional;
    size_t element_bytes; // on the device, if it holds reals
} stored_buffer;

enum { STORED_BUFFERS = 11, STATE_DOUBLES = offsetof(rigid_state, is_asleep) / DOUBLE_BYTES };

#define DOUBLES_IN(dataset, type, count) \
    { dataset, sizeof(type), {{0, count, FIELD_DOUBLES}}, .slicing = SLICES_DIVIDE }
#define ALL_DOUBLES(dataset, type) DOUBLES_IN(dataset, type, sizeof(type) / DOUBLE_BYTES)

static void list_buffers(tumble_world *world, stored_buffer list[STORED_BUFFERS]) {
    batch_start *start = &world->batch.start;
    size_t members = start->member_count, bodies = world->dynamics.dynamic_count ? world->bodies.count : 0;
    const stored_buffer all[STORED_BUFFERS] = {
        {{"/batch/blow_ups", sizeof(u32), {{0, 1, FIELD_WORDS}}, .slicing = SLICES_FILL_IN},
         &world->batch.blow_ups.buffer,
         .count = world->world_count},
        {{"/batch/ids", sizeof(u64), {{0, 2, FIELD_WORDS}}, .slicing = SLICES_DIVIDE},
         &start->ids.buffer,
         .count = members},
        {ALL_DOUBLES("/batch/positions", vec3), &start->positions.buffer, .count = members},
        {ALL_DOUBLES("/batch/velocities", vec3), &start->velocities.buffer, .count = members},
        {ALL_DOUBLES("/batch/spins", vec3), &start->spins.buffer, members, .is_optional = true},
        {ALL_DOUBLES("/batch/orientations", quaternion), &start->orientations.buffer, members, .is_optional = true},
        {DOUBLES_IN("/batch/bodies", rigid_state, STATE_DOUBLES), &start->states.buffer, .count = bodies},
        {ALL_DOUBLES("/batch/member_pulls", vec3), &start->member_pulls.buffer, members, .is_optional = true},
        {DOUBLES_IN("/batch/body_pulls", solid_pull, 6), &start->body_pulls.buffer, held_body_count(world),
         .is_optional = true},
        {ALL_DOUBLES("/batch/loads", rigid_load), &start->loads.buffer, .count = bodies},
        {ALL_DOUBLES("/batch/joints", wide_joint_state), &start->joint_states.buffer, world->dynamics.joint_count,
         .element_bytes = ELEMENT_BYTES(world->device, start->joint_states)}};
    memcpy(list, all, sizeof all);
}

static tumble_status write_buffer(checkpoint_file *file, const stored_buffer *own) {
    if (!own->count || !*own->buffer)
        return TUMBLE_OK;
    void *values = memory_allocate(own->count, own->layout.struct_bytes, "a checkpoint");
    if (!values)
        return TUMBLE_NO_MEMORY;
    tumble_status status = own->element_bytes ? buffer_read_reals(*own->buffer, 0, own->count, values)
                                              : buffer_read(*own->buffer, 0, own->count, values);
    if (!status)
        status = checkpoint_write_table(file, &own->layout, values, own->count);
    free(values);
    return status;
}

tumble_status checkpoint_write_batch(checkpoint_file *file, tumble_world *world) {
    stored_buffer list[STORED_BUFFERS];
    if (!batch_has_start(world) && !world_scales_frictions(world))
        return TUMBLE_OK;
    TRY(checkpoint_make_index_group(file, "/batch"));
    TRY(checkpoint_write_table(file, &FRICTIONS, world->settings, world->world_count));
    if (!batch_has_start(world))
        return TUMBLE_OK;
    batch_start whole = world->batch.start;
    whole.member_count = (u32)slice_headcount(world, whole.member_count).total;
    TRY(checkpoint_write_table(file, &START, &whole, 1));
    list_buffers(world, list);
    for (size_t i = 0; i < STORED_BUFFERS; i++)
        TRY(write_buffer(file, list + i));
    return TUMBLE_OK;
}

static tumble_status take_buffer(checkpoint_file *file, device *device, const stored_buffer *own, const void *values,
                                 size_t count) {
    const table_field *field = own->layout.fields;
    bool is_sound = count == own->count;
    for (size_t i = 0; i < count * field->count && field->kind == FIELD_DOUBLES; i++)
        is_sound &=
            isfinite(((const double *)
                          values)[i / field->count * own->layout.struct_bytes / DOUBLE_BYTES + i % field->count]) != 0;
    REQUIRE(is_sound, "%s: %s does not suit the world", file->path, own->layout.dataset);
    return own->element_bytes
               ? buffer_upload_reals(device, own->buffer, values, count, own->element_bytes, "a checkpoint")
               : buffer_upload(device, own->buffer, values, count, own->layout.struct_bytes, "a checkpoint");
}

static tumble_status read_buffer(checkpoint_file *file, device *device, const stored_buffer *own) {
    if (!own->count || (own->is_optional && !hdf5_has(file->file, own->layout.dataset)))
        return TUMBLE_OK;
    void *values = NULL;
    size_t count = 0;
    tumble_status status = checkpoint_read_table(file, &own->layout, &values, &count);
    if (!status)
        status = take_buffer(file, device, own, values, count);
    free(values);
    return status;
}

static tumble_status take_frictions(checkpoint_file *file, tumble_world *world, const world_settings *stored,
                                    size_t count) {
    REQUIRE(count == world->world_count, "%s: %s does not have a row for each world", file->path, FRICTIONS.dataset);
    for (size_t i = 0; i < 3 * count; i++) {
        double scale = world->settings[i / 3].friction_scales[i % 3] = stored[i / 3].friction_scales[i % 3];
        REQUIRE(isfinite(scale) && scale >= 0, "%s: %s has %g", file->path, FRICTIONS.dataset, scale);
    }
    world->stale |= DERIVED_PAIRS | DERIVED_SURFACES;
    return TUMBLE_OK;
}

static tumble_status require_own_members(const checkpoint_file *file, const tumble_world *world) {
    const batch_start *start = &world->batch.start;
    world_range held = slice_worlds(world);
    u64 each = start->next_id / world->world_count, first, last;
    TRY(buffer_read(start->ids.buffer, 0, 1, &first));
    TRY(buffer_read(start->ids.buffer, start->member_count - 1, 1, &last));
    return slices_require(file, first >= each * held.first && last < each * held.end);
}

tumble_status checkpoint_read_batch(checkpoint_file *file, tumble_world *world) {
    batch_start *start = &world->batch.start;
    world_settings *stored = NULL;
    stored_buffer list[STORED_BUFFERS];
    size_t count = 0;
    if (!hdf5_has(file->file, "/batch"))
        return TUMBLE_OK;
    tumble_status status = checkpoint_read_table(file, &FRICTIONS, &stored, &count);
    if (!status)
        status = take_frictions(file, world, stored, count);
    free(stored);
    if (status || !hdf5_has(file->file, START.dataset))
        return status;
    TRY(checkpoint_read_row(file, &START, start));
    world_range held = slice_worlds(world);
    start->member_count = (u32)((u64)start->member_count * (held.end - held.first) / world->world_count);
    list_buffers(world, list);
    for (size_t i = 0; i < STORED_BUFFERS; i++)
        TRY(read_buffer(file, world->device, list + i));
    TRY(file->slice && start->member_count ? require_own_members(file, world) : TUMBLE_OK);
    start->census = batch_take_census(world), start->is_marked = !world->part; // parts cannot go back
    return TUMBLE_OK;
}
