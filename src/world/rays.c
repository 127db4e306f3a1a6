#include "tumble/rays.h"

#include "core/memory.h"
#include "core/sized.h"
#include "rigid/rays.kernels.h"
#include "world/world.h"

static tumble_status read_rays(const tumble_world *world, const tumble_rays_def *def, rigid_ray *rays) {
    for (size_t i = 0; i < def->count; i++) {
        vec3 origin = vec3_load(def->origins + 3 * i), direction = vec3_load(def->directions + 3 * i);
        int32_t index = def->world_indices ? def->world_indices[i] : 0;
        REQUIRE(vec3_is_finite(origin), "ray %zu: its origin must be finite", i);
        REQUIRE(vec3_is_finite(direction) && isnormal(vec3_reach(direction)),
                "ray %zu: its direction must be finite and not zero", i);
        REQUIRE((u32)index < world->world_count, "ray %zu: there is no world %d in a batch of %u", i, index,
                world->world_count);
        direction = vec3_scale(direction, 1 / vec3_reach(direction));
        rays[i] =
            (rigid_ray){origin, vec3_scale(direction, 1 / vec3_length(direction)), def->range, (u32)index, NO_BODY_HIT};
    }
    return TUMBLE_OK;
}

static tumble_status cast(tumble_world *world, const tumble_rays_def *def, rigid_ray *rays) {
    rigid_solver *solver = &world->dynamics.solver;
    const held_figures *held = &solver->figures.held;
    TRY(read_rays(world, def, rays));
    TRY(world_refresh(world, DERIVED_BODY_PAIRS));
    TRY(buffer_upload(world->device, &solver->rays, rays, def->count, sizeof *rays, "rays"));
    TRY(launch_rigid_cast_rays(world->device, (u32)def->count EACH(FROM_HELD, FIGURE_PARAMETERS), solver->nodes,
                               solver->device_plan, solver->world_starts, solver->labels, solver->shapes, def->meets,
                               def->ignored_group, (rigid_ray_buffer){solver->rays}));
    return buffer_read(solver->rays, 0, def->count, rays);
}

tumble_status tumble_cast_rays(tumble_world *world, const tumble_rays_def *def, tumble_ray_hit *hits) {
    tumble_rays_def whole = tumble_default_rays();
    REQUIRE(world, "the world is NULL");
    TRY(sized_read(&whole, def, "tumble_rays_def"));
    REQUIRE(whole.count <= TUMBLE_MAX_RAYS, "%zu rays are past the limit of %d", whole.count, TUMBLE_MAX_RAYS);
    REQUIRE(!whole.count || (whole.origins && whole.directions && hits),
            "rays need origins, directions and a place for their hits");
    REQUIRE(whole.range >= 0, "the rays' range must not be negative or NaN, but is %g", whole.range);
    rigid_ray *rays;
    TRY(ALLOCATE(rays, whole.count, "rays"));
    tumble_status status = cast(world, &whole, rays);
    for (size_t i = 0; i < whole.count && !status; i++) {
        bool has_hit = rays[i].body != NO_BODY_HIT;
        hits[i] = (tumble_ray_hit){.body = has_hit ? world->bodies.bodies[rays[i].body].id : TUMBLE_NO_BODY,
                                   .distance = has_hit ? rays[i].range : INFINITY};
        vec3_store(hits[i].normal, rays[i].direction);
    }
    free(rays);
    return status;
}
