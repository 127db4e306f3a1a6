// The multipole method's tolerance in a checkpoint, and each world's tuning.
#include "formats/checkpoint_table.h"

static const table_layout TOLERANCE = {.dataset = "/multipoles/tolerance", sizeof(double), {{0, 1, FIELD_DOUBLES}}};
static const table_layout TUNINGS = {"/multipoles/tunings",
                                     sizeof(multipole_tuning),
                                     {DOUBLES(multipole_tuning, allowance), WORDS(multipole_tuning, class_bits)},
                                     .slicing = SLICES_FILL_IN};

tumble_status checkpoint_write_multipoles(checkpoint_file *file, const tumble_world *world) {
    if (!world->has_mutual_gravity)
        return TUMBLE_OK;
    TRY(checkpoint_make_index_group(file, "/multipoles"));
    TRY(checkpoint_write_table(file, &TOLERANCE, &world->tolerance, 1));
    u64 lacks_tuning = !multipoles_are_tuned(world);
    TRY(file->slice ? team_agree(file->team, TOPIC_NEWS, &lacks_tuning) : TUMBLE_OK);
    if (lacks_tuning)
        return TUMBLE_OK;
    multipole_tuning tunings[MULTIPOLE_MOST_WORLDS];
    for (u32 i = 0; i < world->world_count; i++)
        tunings[i] = multipole_tuning_of(world->mutual.multipole, i);
    return checkpoint_write_table(file, &TUNINGS, tunings, world->world_count);
}

// Another kind of device may choose the direct method, and has no use for them.
static tumble_status take_tunings(checkpoint_file *file, tumble_world *world, const multipole_tuning *tunings,
                                  size_t count) {
    REQUIRE(count == world->world_count, "%s: %s does not suit the world", file->path, TUNINGS.dataset);
    TRY(checkpoint_blame(file, world_refresh(world, DERIVED_LAYOUT)));
    for (u32 i = 0; i < count; i++) {
        multipole_tuning tuning = tunings[i];
        REQUIRE(tuning.allowance > 0 && tuning.allowance < 1 && tuning.class_bits <= MOST_CLASS_BITS,
                "%s: row %u of %s is not a tuning", file->path, i, TUNINGS.dataset);
        if (world->mutual.uses_multipoles)
            TRY(multipole_set_tuning(world->mutual.multipole, i, tuning));
    }
    world->mutual.is_tuned = true;
    return TUMBLE_OK;
}

tumble_status checkpoint_read_multipoles(checkpoint_file *file, tumble_world *world) {
    if (!hdf5_has(file->file, "/multipoles")) {
        world->method = world->has_mutual_gravity ? TUMBLE_METHOD_DIRECT
                                                  : world->method; // what `auto` meant when the file was written
        return TUMBLE_OK;
    }
    tumble_world_def def = tumble_default_world();
    TRY(checkpoint_read_row(file, &TOLERANCE, &def.gravity.tolerance));
    TRY(checkpoint_blame(file, multipoles_check_def(&def)));
    world->tolerance = def.gravity.tolerance;
    world->mutual.is_tuned = false;
    world->stale |= DERIVED_LAYOUT;
    if (!hdf5_has(file->file, TUNINGS.dataset))
        return TUMBLE_OK;
    multipole_tuning *tunings = NULL;
    size_t count = 0;
    tumble_status status = checkpoint_read_table(file, &TUNINGS, &tunings, &count);
    if (!status)
        status = take_tunings(file, world, tunings, count);
    free(tunings);
    return status;
}
