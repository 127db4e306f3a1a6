// The interval of mutual gravity in a checkpoint, and the pulls that are being held through it.
#include "formats/checkpoint_table.h"

static const table_layout SETTINGS = {.dataset = "/held/every", sizeof(held_gravity), {WORDS(held_gravity, every)}};
static const table_layout ROWS = {.dataset = "/held/rows", sizeof(vec3), {{0, 3, FIELD_DOUBLES}}};
static const table_layout BODIES = {"/held/bodies",
                                    sizeof(solid_pull),
                                    {DOUBLES(solid_pull, acceleration), DOUBLES(solid_pull, torque)},
                                    .slicing = SLICES_DIVIDE};

// With a `plan` it is a members' table.
static tumble_status write_buffer(checkpoint_file *file, const table_layout *layout, const collation *plan,
                                  buffer *from, size_t count) {
    char *values;
    TRY(ALLOCATE(values, count * layout->struct_bytes, "a checkpoint"));
    tumble_status status = count ? buffer_read(from, 0, count, values) : TUMBLE_OK;
    if (!status)
        status = plan ? checkpoint_write_members(file, layout, plan, values)
                      : checkpoint_write_table(file, layout, values, count);
    free(values);
    return status;
}

tumble_status checkpoint_write_held(checkpoint_file *file, tumble_world *world) {
    u64 are_held = held_is_state(world);
    TRY(file->slice ? team_agree(file->team, TOPIC_NEWS, &are_held) : TUMBLE_OK);
    if (are_held && !held_is_state(world)) // only some slices have just lost members
        TRY(world_refresh(world, DERIVED_MUTUAL));
    if (world->held.every == 1 && !are_held)
        return TUMBLE_OK;
    TRY(checkpoint_make_group(file, "/held"));
    TRY(checkpoint_write_table(file, &SETTINGS, &world->held, 1));
    if (!are_held)
        return TUMBLE_OK;
    TRY(write_buffer(file, &ROWS, &file->by_id, world->particles.mutual_acceleration.buffer,
                     checkpoint_row_count(file, world)));
    return write_buffer(file, &BODIES, NULL, world->held.on_bodies.buffer, held_body_count(world));
}

static tumble_status read_buffer(checkpoint_file *file, const table_layout *layout, const row_stretch *members,
                                 buffer *to, size_t expected) {
    double *values = NULL;
    size_t count = expected;
    tumble_status status = members ? checkpoint_read_members(file, layout, *members, &values)
                                   : checkpoint_read_table(file, layout, &values, &count);
    bool is_sound = count == expected;
    for (size_t i = 0; !status && i < count * layout->struct_bytes / sizeof *values; i++)
        is_sound = is_sound && isfinite(values[i]);
    if (!status && !is_sound)
        status = FAIL(TUMBLE_BAD_INPUT, "%s: %s does not suit the world", file->path, layout->dataset);
    if (!status && count)
        status = buffer_write(to, 0, count, values);
    free(values);
    return status;
}

tumble_status checkpoint_read_held(checkpoint_file *file, tumble_world *world) {
    if (!hdf5_has(file->file, "/held"))
        return TUMBLE_OK;
    held_gravity stored = {0};
    TRY(checkpoint_read_row(file, &SETTINGS, &stored));
    TRY(checkpoint_blame(file, tumble_set_gravity_every(world, stored.every)));
    if (!hdf5_has(file->file, ROWS.dataset))
        return TUMBLE_OK;
    TRY(particles_need(world, PARTICLE_mutual_acceleration));
    TRY(RESERVE(world->device, world->held.on_bodies, world->bodies.count + 1, "a checkpoint"));
    row_stretch rows;
    TRY(checkpoint_find_stretch(file, world->particles.owned, &rows));
    TRY(read_buffer(file, &ROWS, &rows, world->particles.mutual_acceleration.buffer, world->particles.owned));
    TRY(read_buffer(file, &BODIES, NULL, world->held.on_bodies.buffer, held_body_count(world)));
    world->stale &= ~DERIVED_HELD_PULLS;
    return TUMBLE_OK;
}
