// Setting block steps, and counting their levels.
#include "core/memory.h"
#include "core/sized.h"
#include "world/part/part.h"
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

static tumble_status count_own_levels(const tumble_world *world, world_range range, u64 *counts) {
    memset(counts, 0, sizeof(u64[TUMBLE_MAX_BLOCK_LEVELS]));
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

tumble_status blocks_count_in_parts(tumble_world *world) {
    u64 *counts = world->blocks.in_all_parts;
    double sums[TUMBLE_MAX_BLOCK_LEVELS];
    if (world->blocks.def.levels == 1)
        return TUMBLE_OK;
    TRY(count_own_levels(world, (world_range){0, world->world_count}, counts));
    for (size_t level = 0; level < COUNT_OF(sums); level++)
        sums[level] = (double)counts[level];
    TRY(team_reduce(world->part->team, sums, COUNT_OF(sums), COUNT_OF(sums)));
    for (size_t level = 0; level < COUNT_OF(sums); level++)
        counts[level] = (u64)sums[level];
    return TUMBLE_OK;
}

tumble_status tumble_count_block_levels(tumble_world *world, int32_t world_index,
                                        uint64_t counts[TUMBLE_MAX_BLOCK_LEVELS]) {
    world_range range;
    TRY(world_select(world, world_index, &range));
    REQUIRE(counts, "the array of counts is NULL");
    REQUIRE(world->blocks.def.levels > 1, "the world does not take block steps");
    TRY(blocks_check_contents(world));
    if (!world->part)
        return count_own_levels(world, range, counts);
    TRY(world_refresh(world, DERIVED_TOTALS));
    memcpy(counts, world->blocks.in_all_parts, sizeof world->blocks.in_all_parts);
    return TUMBLE_OK;
}
