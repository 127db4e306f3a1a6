#include "tumble/rays.h"

#include "core/memory.h"
#include "core/sized.h"
#include "rigid/rays.kernels.h"
#include "world/arrays.kernels.h"
#include "world/ray_arrays.kernels.h"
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
        rays[i] = ray_of(origin, direction, def->range, (u32)index);
    }
    return TUMBLE_OK;
}

static tumble_status queue_casting(tumble_world *world, u32 count, u32 meets, u32 ignored_group) {
    const rigid_solver *solver = &world->dynamics.solver;
    const held_figures *held = &solver->figures.held;
    return launch_rigid_cast_rays(world->device, count EACH(FROM_HELD, FIGURE_PARAMETERS), solver->nodes,
                                  solver->device_plan, solver->world_starts, solver->labels, solver->shapes, meets,
                                  ignored_group, (rigid_ray_buffer){solver->rays});
}

static tumble_status cast(tumble_world *world, const tumble_rays_def *def, rigid_ray *rays) {
    rigid_solver *solver = &world->dynamics.solver;
    TRY(read_rays(world, def, rays));
    TRY(world_refresh(world, DERIVED_BODY_PAIRS));
    TRY(buffer_upload(world->device, &solver->rays, rays, def->count, sizeof *rays, "rays"));
    TRY(queue_casting(world, (u32)def->count, def->meets, def->ignored_group));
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

// Gives how many rays it has: those of one world, or of all.
static tumble_status open_vectors(tumble_world *world, const tumble_array *given, array_request request, u32 rule,
                                  open_array *opened, u32 *count) {
    request.shape[0] = given && given->count == 3 * request.shape[1] ? 1 : world->world_count;
    *count = (u32)(request.shape[0] * request.shape[1]);
    TRY(array_open(world, given, request, opened));
    return array_check(world, *opened, request, (array_rule){rule, .most = 1e150});
}

static tumble_status queue_ray_array(tumble_world *world, const tumble_ray_array_def *def) {
    rigid_solver *solver = &world->dynamics.solver;
    const quantity_info *info;
    array_rows bodies = {0};
    if (def->body_row != -1) {
        TRY(array_find_quantity(world, TUMBLE_BODY_POSITIONS, &info));
        bodies = world->batch.rows[ROWS_BODIES];
        REQUIRE((u64)def->body_row < bodies.each, "the rays' body is in row %lld, and each world has %u dynamic bodies",
                (long long)def->body_row, bodies.each);
    }
    open_array origins, directions;
    u32 origin_count, direction_count, count = (u32)def->count * world->world_count;
    TRY(open_vectors(world, def->origins, (array_request){"origins", 0, {1, def->count, 3}, true, false}, ROW_ANY,
                     &origins, &origin_count));
    TRY(open_vectors(world, def->directions, (array_request){"directions", 1, {1, def->count, 3}, true, false},
                     ROW_NOT_ZERO, &directions, &direction_count));
    TRY(world_refresh(world, DERIVED_BODY_PAIRS));
    TRY(buffer_reserve(world->device, &solver->rays, count, sizeof(rigid_ray), MEMORY_DEVICE, "rays"));
    TRY(launch_rays_from_arrays(world->device, count, NUMBERS_OF(origins), origin_count, NUMBERS_OF(directions),
                                direction_count, (u32)def->count, def->range, bodies.order, bodies.each,
                                (u32)def->body_row, solver->states, world->batch.origins,
                                (rigid_ray_buffer){solver->rays}));
    return queue_casting(world, count, def->meets, def->ignored_group);
}

tumble_status tumble_cast_ray_array(tumble_world *world, const tumble_ray_array_def *def, const tumble_array *distances,
                                    const tumble_array *normals) {
    tumble_ray_array_def whole = tumble_default_ray_array();
    REQUIRE(world, "the world is NULL");
    TRY(sized_read(&whole, def, "tumble_ray_array_def"));
    u32 worlds = world->world_count;
    REQUIRE(whole.count <= TUMBLE_MAX_RAYS / worlds, "%u worlds of %llu rays are past the limit of %d", worlds,
            (unsigned long long)whole.count, TUMBLE_MAX_RAYS);
    REQUIRE(whole.range >= 0, "the rays' range must not be negative or NaN, but is %g", whole.range);
    open_array found[2] = {0};
    TRY(array_open(world, distances, (array_request){"distances", 2, .shape = {worlds, whole.count, 1}}, found));
    if (normals)
        TRY(array_open(world, normals, (array_request){"normals", 3, .shape = {worlds, whole.count, 3}}, found + 1));
    TRY(queue_ray_array(world, &whole));
    TRY(launch_rays_to_arrays(world->device, (u32)whole.count * worlds, (rigid_ray_buffer){world->dynamics.solver.rays},
                              NUMBERS_OF(found[0]), NUMBERS_OF(found[1])));
    TRY(foreign_deliver(found[0].memory));
    return normals ? foreign_deliver(found[1].memory) : TUMBLE_OK;
}
