// Setting block steps, and counting their levels.
#include "core/memory.h"
#include "core/sized.h"
#include "world/world.h"

tumble_status tumble_set_blocks(tumble_world *world, const tumble_blocks_def *def) {
    tumble_blocks_def whole = tumble_default_blocks();
    REQUIRE(world, "the world is NULL");
    TRY(sized_read(&whole, def, "tumble_blocks_def"));
    REQUIRE(whole.levels >= 1 && whole.levels <= TUMBLE_MAX_BLOCK_LEVELS,
            "block steps have from 1 to %d levels, not %d", TUMBLE_MAX_BLOCK_LEVELS, whole.levels);
    REQUIRE(whole.accuracy > 0 && whole.accuracy <= 1,
            "the block steps' accuracy must be above 0 and at most 1, not %g", whole.accuracy);
    buffer **next_steps = &world->particles.next_step.buffer;
    if (whole.levels > 1) {
        TRY(particles_need(world, PARTICLE_next_step));
    } else if (*next_steps) {
        buffer_free(*next_steps);
        *next_steps = NULL;
    }
    world->blocks.def = whole;
    return TUMBLE_OK;
}

tumble_status blocks_check_contents(const tumble_world *world) {
    if (world->blocks.def.levels == 1)
        return TUMBLE_OK;
    REQUIRE(!world->granular.has_grains && !world->dynamics.dynamic_count,
            "block steps are for particles alone, and this world has %s",
            world->granular.has_grains ? "grains" : "dynamic bodies");
    REQUIRE(!world->has_mutual_gravity || world->held.every == 1,
            "block steps choose when gravity is worked out, so its `every` must be 1");
    for (size_t body = 0; body < world->bodies.count; body++)
        REQUIRE(!body_attracts(world, body), "block steps are for particles alone, and a wall of this world attracts");
    return TUMBLE_OK;
}

tumble_status blocks_forget_steps(tumble_world *world, tumble_selection particles, const u32 *rows) {
    buffer *next_steps = world->particles.next_step.buffer;
    if (next_steps && !rows)
        return buffer_zero(next_steps, particles.first, particles.count);
    for (size_t i = 0; i < particles.count && next_steps; i++)
        TRY(buffer_zero(next_steps, rows[i], 1));
    return TUMBLE_OK;
}

tumble_status tumble_count_block_levels(tumble_world *world, int32_t world_index,
                                        uint64_t counts[TUMBLE_MAX_BLOCK_LEVELS]) {
    world_range range;
    TRY(world_select(world, world_index, &range));
    REQUIRE(counts, "the array of counts is NULL");
    REQUIRE(world->blocks.def.levels > 1, "the world does not take block steps");
    TRY(blocks_check_contents(world));
    memset(counts, 0, sizeof(uint64_t[TUMBLE_MAX_BLOCK_LEVELS]));
    double *next_steps = NULL;
    u32 *worlds = NULL;
    tumble_status status = particles_download(&world->particles, PARTICLE_next_step, &next_steps);
    if (!status)
        status = particles_download(&world->particles, PARTICLE_world, &worlds);
    for (u32 row = 0; row < world->particles.owned && !status; row++)
        if (worlds[row] >= range.first && worlds[row] < range.end)
            counts[level_for(next_steps[row], world->clock.time_step, (u32)world->blocks.def.levels)]++;
    free(next_steps);
    free(worlds);
    return status;
}
