#include "world/part/shares.h"

#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

team *part_team(const tumble_world *world) {
    return world->part ? world->part->team : NULL;
}

u64 part_own_count(const tumble_world *world) {
    return world->part ? world->particles.owned : tumble_count(world);
}

// Grains get their keys when the solver takes them.
tumble_status part_pass_over(tumble_world *world, u64 members, u64 spheres) {
    granular *grains = &world->granular;
    if (spheres && grains->batch_count)
        TRY(granular_take_rows(world));
    REQUIRE(grains->solver.next_key + spheres < WALL_KEY, "a world holds at most %u spheres in its life", WALL_KEY - 1);
    grains->solver.next_key += (u32)spheres;
    world->next_id += members;
    return TUMBLE_OK;
}

// The ranks find the largest of each value. These turn a least one, which is 0 where there is none, into one, and back.
static double from_least(double least) {
    return least > 0 ? -least : -INFINITY;
}

static double to_least(double largest) {
    return isinf(largest) ? 0 : -largest;
}

static tumble_status pool_extremes(team *team, tumble_world *world, bool has_say) {
    grain_extremes *own = &world->granular.extremes;
    double values[] = {from_least(own->least_radius), own->largest_radius, own->largest_diameter,
                       from_least(has_say ? own->per_mass : 0)};
    TRY(team_reduce(team, values, 0, COUNT_OF(values)));
    *own = (grain_extremes){to_least(values[0]), values[1], values[2], to_least(values[3])};
    return granular_check_extremes(world, own);
}

static tumble_status pool_uses(team *team, materials *materials) {
    enum { WIDTH = 3 };
    double values[TUMBLE_MAX_MATERIALS][WIDTH];
    size_t count = materials->names.count;
    for (size_t i = 0; i < count; i++) {
        const material_use *use = &materials->uses[i];
        values[i][0] = from_least(use->least_mass), values[i][1] = from_least(use->least_mass_by_radius);
        values[i][2] = use->has_grains;
    }
    TRY(team_reduce(team, (double *)values, 0, count * WIDTH));
    for (size_t i = 0; i < count; i++) {
        material_use *use = &materials->uses[i];
        use->least_mass = to_least(values[i][0]), use->least_mass_by_radius = to_least(values[i][1]);
        use->has_grains = values[i][2] > 0, use->is_used |= use->has_grains;
    }
    return TUMBLE_OK;
}

tumble_status part_pool_records(team *team, tumble_world *world, bool has_say) {
    granular *grains = &world->granular;
    if (!team)
        return TUMBLE_OK;
    TRY(pool_extremes(team, world, has_say));
    TRY(pool_uses(team, &world->materials));
    TRY(team_agree(team, TOPIC_MEMBERS, &world->particles.last_id));
    if (grains->has_grains || grains->extremes.largest_radius == 0)
        return TUMBLE_OK;
    grains->has_grains = true;
    world->stale |= AFTER_COLLIDERS;
    return TUMBLE_OK;
}

// An event may have left its ghosts too few.
tumble_status part_show_members(tumble_world *world) {
    if (!world->part || !world->granular.has_grains)
        return TUMBLE_OK;
    TRY(tumble_step(world, 0));
    return world_refresh(world, DERIVED_GRAIN_STATE | DERIVED_SHOWN_BODIES);
}

// New rows go where the ghosts are, and moving members leaves none.
tumble_status part_before_adding(tumble_world *world) {
    return world->part && world->granular.has_grains ? part_move_members(world) : TUMBLE_OK;
}

tumble_status part_after_changing(tumble_world *world) {
    if (!world->part)
        return TUMBLE_OK;
    world->stale |= AFTER_VELOCITIES;
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    TRY(world_refresh(world, DERIVED_GRAINS));
    return part_share_out(world);
}
