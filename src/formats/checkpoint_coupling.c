// Prescribed motions, and how far the bodies among grains are through their interval, in a checkpoint.
#include "formats/checkpoint_table.h"

typedef struct saved_interval {
    u64 asked;
    u32 every, phase;
} saved_interval;

typedef struct saved_body {
    body_forecast forecast;
    rigid_state start;
} saved_body;

static const table_layout PRESCRIBED = {"/dynamics/prescribed",
                                        sizeof(body_record),
                                        {DOUBLES(body_record, imposed_velocity), DOUBLES(body_record, imposed_spin)},
                                        .slicing = SLICES_DIVIDE};
static const table_layout INTERVAL = {
    .dataset = "/dynamics/interval",
    sizeof(saved_interval),
    {WORDS(saved_interval, asked), WORDS(saved_interval, every), WORDS(saved_interval, phase)}};
static const table_layout FORECASTS = {"/dynamics/forecasts",
                                       sizeof(saved_body),
                                       {DOUBLES(saved_body, forecast.force), DOUBLES(saved_body, forecast.torque),
                                        DOUBLES(saved_body, forecast.last_force),
                                        DOUBLES(saved_body, forecast.last_torque), DOUBLES(saved_body, forecast.lag),
                                        DOUBLES(saved_body, forecast.lag_turn), WORDS(saved_body, forecast.flags),
                                        DOUBLES(saved_body, start.position), DOUBLES(saved_body, start.orientation),
                                        DOUBLES(saved_body, start.velocity), DOUBLES(saved_body, start.spin)},
                                       .slicing = SLICES_DIVIDE};

// Host copies of the device's two arrays, and the table that has both.
typedef struct body_arrays {
    body_forecast *forecasts;
    rigid_state *starts;
    saved_body *saved;
} body_arrays;

static tumble_status allocate_arrays(body_arrays *arrays, size_t count) {
    TRY(ALLOCATE(arrays->forecasts, count, "a checkpoint"));
    return ALLOCATE(arrays->starts, count, "a checkpoint");
}

static tumble_status with_arrays(tumble_status (*job)(checkpoint_file *, tumble_world *, body_arrays *),
                                 checkpoint_file *file, tumble_world *world) {
    body_arrays arrays = {0};
    tumble_status status = allocate_arrays(&arrays, world->bodies.count);
    if (!status)
        status = job(file, world, &arrays);
    free(arrays.forecasts), free(arrays.starts), free(arrays.saved);
    return status;
}

static tumble_status write_forecasts(checkpoint_file *file, tumble_world *world, body_arrays *arrays) {
    size_t count = world->bodies.count;
    TRY(ALLOCATE(arrays->saved, count, "a checkpoint"));
    TRY(buffer_read(world->coupling.forecasts.buffer, 0, count, arrays->forecasts));
    TRY(buffer_read(world->coupling.starts.buffer, 0, count, arrays->starts));
    for (size_t i = 0; i < count; i++) {
        arrays->saved[i].forecast = arrays->forecasts[i];
        if (world->coupling.phase && body_is_dynamic(&world->bodies, i)) // even one that was just reset
            arrays->saved[i].start = arrays->starts[i];
    }
    return checkpoint_write_table(file, &FORECASTS, arrays->saved, count);
}

tumble_status checkpoint_write_coupling(checkpoint_file *file, tumble_world *world) {
    const coupling *own = &world->coupling;
    const saved_interval interval = {world->dynamics.settings.every, own->phase ? own->every : 0, own->phase};
    u64 largest = (u64)interval.every << 32 | interval.phase;
    TRY(file->slice ? team_agree(file->team, TOPIC_NEWS, &largest) : TUMBLE_OK);
    REQUIRE(largest == ((u64)interval.every << 32 | interval.phase),
            "the ranks' worlds step their bodies at different intervals; state solver.every");
    TRY(checkpoint_write_table(file, &PRESCRIBED, world->dynamics.bodies, world->bodies.count));
    TRY(checkpoint_write_table(file, &INTERVAL, &interval, 1));
    return coupling_is_on(world) ? with_arrays(write_forecasts, file, world) : TUMBLE_OK;
}

static tumble_status read_forecasts(checkpoint_file *file, tumble_world *world, body_arrays *arrays) {
    size_t count;
    TRY(checkpoint_read_table(file, &FORECASTS, &arrays->saved, &count));
    REQUIRE(count == world->bodies.count, "%s: %s does not match the bodies", file->path, FORECASTS.dataset);
    for (size_t i = 0; i < count; i++)
        arrays->forecasts[i] = arrays->saved[i].forecast, arrays->starts[i] = arrays->saved[i].start;
    TRY(UPLOAD(world->device, world->coupling.forecasts, arrays->forecasts, count, "a checkpoint"));
    return UPLOAD(world->device, world->coupling.starts, arrays->starts, count, "a checkpoint");
}

static tumble_status read_prescribed(checkpoint_file *file, tumble_world *world) {
    body_record *stored = NULL, none = wall_record();
    size_t count = world->bodies.count;
    tumble_status status = hdf5_has(file->file, PRESCRIBED.dataset)
                               ? checkpoint_read_table(file, &PRESCRIBED, &stored, &count)
                               : TUMBLE_OK;
    if (!status && count != world->bodies.count)
        status = FAIL(TUMBLE_BAD_INPUT, "%s: %s does not match the bodies", file->path, PRESCRIBED.dataset);
    for (size_t i = 0; i < count && !status; i++) {
        const body_record *from = stored ? stored + i : &none;
        world->dynamics.bodies[i].imposed_velocity = from->imposed_velocity;
        world->dynamics.bodies[i].imposed_spin = from->imposed_spin;
    }
    free(stored);
    return status;
}

// Formats 1 and 2 have none of this.
tumble_status checkpoint_read_coupling(checkpoint_file *file, tumble_world *world) {
    saved_interval interval = {0};
    if (!hdf5_has(file->file, "/dynamics"))
        return TUMBLE_OK;
    TRY(read_prescribed(file, world));
    if (hdf5_has(file->file, INTERVAL.dataset))
        TRY(checkpoint_read_row(file, &INTERVAL, &interval));
    REQUIRE(MAX(interval.asked, interval.every) <= TUMBLE_MAX_SOLVER_EVERY && interval.phase <= interval.every &&
                interval.phase <= world->clock.steps - world->clock.epoch_step &&
                (!interval.phase || coupling_is_on(world)),
            "%s: %s does not suit the world", file->path, INTERVAL.dataset);
    world->dynamics.settings.every = interval.asked;
    world->coupling.every = interval.every, world->coupling.phase = interval.phase;
    return coupling_is_on(world) ? with_arrays(read_forecasts, file, world) : TUMBLE_OK;
}
