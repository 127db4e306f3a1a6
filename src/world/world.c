// Making and ending a world; its clock and attachments.
#include "world/world.h"
#include "world/part/part.h"

#include "core/memory.h"
#include "core/sized.h"
#include "world/diagnostics.kernels.h"

static tumble_status read_def(const tumble_world_def *callers, tumble_world_def *def) {
    *def = tumble_default_world();
    TRY(sized_read(def, callers, "tumble_world_def"));
    TRY(sized_check_reserved(def->gravity.reserved, sizeof def->gravity.reserved, "tumble_gravity_def"));
    REQUIRE(def->worlds >= 1 && def->worlds <= TUMBLE_MAX_WORLDS, "worlds must be from 1 to %d, not %d",
            TUMBLE_MAX_WORLDS, def->worlds);
    REQUIRE(isfinite(def->time), "the time must be finite, not %g", def->time);
    REQUIRE((unsigned)def->gravity.kernel <= TUMBLE_KERNEL_SPLINE, "%d is not a softening kernel", def->gravity.kernel);
    REQUIRE((unsigned)def->gravity.method <= TUMBLE_METHOD_FMM, "%d is not a gravity method", def->gravity.method);
    def->gravity.tolerance = def->gravity.tolerance == 0 ? TUMBLE_DEFAULT_TOLERANCE : def->gravity.tolerance;
    return multipoles_check_def(def);
}

static tumble_status set_up(tumble_world *world, const tumble_world_def *def) {
    world->world_count = (u32)def->worlds;
    world->has_mutual_gravity = def->gravity.mutual;
    world->kernel = def->gravity.kernel;
    world->method = def->gravity.method;
    world->tolerance = def->gravity.tolerance;
    world->clock.epoch_time = def->time;
    world->stale = AFTER_MEMBERS | AFTER_BODY_MODEL | DERIVED_SURFACES;
    world->blocks.def = tumble_default_blocks();
    world->dynamics.settings = tumble_default_solver();
    TRY(ALLOCATE(world->settings, world->world_count, "the worlds' settings"));
    for (u32 i = 0; i < world->world_count; i++)
        vec3_store(world->settings[i].friction_scales, vec3_of(1, 1, 1));
    TRY(tumble_set_gravity_every(world, MAX(def->gravity.every, 1)));
    TRY(tumble_set_time_step(world, def->time_step));
    TRY(tumble_set_uniform_gravity(world, TUMBLE_ALL_WORLDS, def->gravity.uniform));
    TRY(tumble_set_gravitational_constant(world, TUMBLE_ALL_WORLDS, def->gravity.G));
    TRY(tumble_set_softening(world, TUMBLE_ALL_WORLDS, def->gravity.softening));
    TRY(device_open(&def->device, def->precision, &world->device));
    world->granular.solver.device = world->dynamics.solver.device = world->device;
    world->granular.domain = tumble_default_domain();
    world->materials.contact = tumble_default_contact();
    return particles_reserve(world, 0);
}

tumble_status tumble_world_create(const tumble_world_def *def, tumble_world **world) {
    REQUIRE(world, "the place for the new world is NULL");
    *world = NULL;
    tumble_world_def whole_def;
    tumble_world *made;
    TRY(read_def(def, &whole_def));
    TRY(ALLOCATE(made, 1, "a world"));
    tumble_status status = set_up(made, &whole_def);
    if (status)
        tumble_world_destroy(made);
    else
        *world = made;
    return status;
}

void tumble_world_destroy(tumble_world *world) {
    if (!world)
        return;
    for (int side = 0; side < 2 && world->device; side++)
        replay_release(world->device, &world->step_replays[side]);
    part_release(world->part);
    coupling_release(world);
    held_release(world);
    attractors_release(&world->attractors);
    granular_release(&world->granular);
    dynamics_release(&world->dynamics);
    bodies_release(&world->bodies);
    materials_release(&world->materials);
    device_close(world->device);
    mutual_release(&world->mutual);
    cohorts_release(&world->cohorts);
    for (u32 i = 0; i < world->attachment_names.count; i++)
        free(world->attachments[i].data);
    name_list_free(&world->attachment_names);
    name_list_free(&world->groups);
    free(world->attachments);
    free(world->settings);
    free(world->fields);
    free(world->damped_groups);
    free(world->totals);
    free(world->ids);
    free(world);
}

tumble_status world_select(const tumble_world *world, int32_t world_index, world_range *range) {
    REQUIRE(world, "the world is NULL");
    bool is_all = world_index == TUMBLE_ALL_WORLDS;
    REQUIRE(is_all || (u32)world_index < world->world_count, "there is no world %d in a batch of %u", world_index,
            world->world_count);
    *range = is_all ? (world_range){0, world->world_count} : (world_range){(u32)world_index, (u32)world_index + 1};
    return TUMBLE_OK;
}

bool world_scales_frictions(const tumble_world *world) {
    for (size_t i = 0; i < 3 * (size_t)world->world_count; i++)
        if (world->settings[i / 3].friction_scales[i % 3] != 1)
            return true;
    return false;
}

tumble_status world_check_one(const tumble_world *world, int32_t world_index, const char *why_not_all) {
    world_range range;
    REQUIRE(world_index != TUMBLE_ALL_WORLDS, "%s", why_not_all);
    return world_select(world, world_index, &range);
}

tumble_status tumble_set_time_step(tumble_world *world, double time_step) {
    REQUIRE(world, "the world is NULL");
    REQUIRE(isfinite(time_step) && time_step > 0, "the time step must be positive and finite, not %g", time_step);
    if (time_step == world->clock.time_step)
        return TUMBLE_OK;
    TRY(coupling_end_interval(world));
    world->clock = (world_clock){time_step, tumble_time(world), world->clock.steps, world->clock.steps};
    world->stale |= AFTER_SETTINGS | DERIVED_BODY_MOTION | DERIVED_HELD_PULLS;
    world->stale |= box_slides(world) ? AFTER_POSITIONS : 0; // the images' places may round otherwise
    return TUMBLE_OK;
}

double tumble_time_step(const tumble_world *world) {
    return world ? world->clock.time_step : NAN;
}

double tumble_time(const tumble_world *world) {
    if (!world)
        return NAN;
    return world->clock.epoch_time + (double)(world->clock.steps - world->clock.epoch_step) * world->clock.time_step;
}

uint64_t tumble_steps_taken(const tumble_world *world) {
    return world ? world->clock.steps : 0;
}

tumble_precision tumble_world_precision(const tumble_world *world) {
    return world ? world->device->precision : TUMBLE_PRECISION_MIXED;
}

tumble_status tumble_world_device(const tumble_world *world, tumble_device_info *info) {
    REQUIRE(world, "the world is NULL");
    return sized_write(info, &world->device->info, "tumble_device_info");
}

tumble_status tumble_estimate_memory(const tumble_world_def *def, uint64_t particles, uint64_t *bytes) {
    tumble_world_def whole_def;
    tumble_device_info device = {.size = sizeof device};
    REQUIRE(bytes, "the place for the estimate is NULL");
    REQUIRE(particles <= TUMBLE_MAX_PARTICLES, "%llu particles are more than the limit of %u on one device",
            (unsigned long long)particles, TUMBLE_MAX_PARTICLES);
    TRY(read_def(def, &whole_def));
    TRY(tumble_choose_device(&whole_def.device, &device));
    u64 worlds = (u64)whole_def.worlds;
    // Arrays that grow in chunks keep up to a quarter more in hand.
    *bytes =
        particles *
        ((particle_bytes(0, PARTICLE_spin) + particle_bytes(PARTICLE_mutual_acceleration, PARTICLE_contacts)) * 5 / 4 +
         sizeof(u32) + MAX((u64)TOTAL_COLUMNS, (u64)MOTION_COLUMNS) * sizeof(double));
    gravity_census census = {.count = (u32)DIVIDE_UP(particles, worlds),
                             .world_count = (u32)worlds,
                             .method = whole_def.gravity.method,
                             .tolerance = whole_def.gravity.tolerance};
    *bytes += whole_def.gravity.mutual ? mutual_bytes(&device, whole_def.precision, &census) : 0;
    *bytes += whole_def.gravity.every > 1 ? particles * sizeof(vec3) : 0;
    return TUMBLE_OK;
}

tumble_status tumble_estimate_body_memory(const tumble_world_def *def, uint64_t shapes, uint64_t joints,
                                          uint64_t *bytes) {
    tumble_world_def whole_def;
    REQUIRE(bytes, "the place for the estimate is NULL");
    REQUIRE(shapes <= MOST_COLLIDERS && joints <= MOST_JOINTS, "a world holds at most %d shapes and %d joints",
            MOST_COLLIDERS, MOST_JOINTS);
    TRY(read_def(def, &whole_def));
    *bytes = rigid_bytes(whole_def.precision, shapes, joints);
    return TUMBLE_OK;
}

uint64_t tumble_memory_in_use(const tumble_world *world) {
    return world ? buffer_bytes_held(world->device) : 0;
}

tumble_status tumble_attach(tumble_world *world, const char *name, const void *data, size_t bytes) {
    REQUIRE(world && name && (data || !bytes), "attaching needs a world, a name and data");
    u32 index = world->attachment_names.count;
    bool is_known = name_list_find(&world->attachment_names, name, &index);
    TRY(GROW(world->attachments, world->attachment_capacity, (size_t)index + 1, "attachments"));
    char *copy;
    TRY(ALLOCATE(copy, bytes, "an attachment"));
    tumble_status status = is_known ? TUMBLE_OK : name_list_add(&world->attachment_names, name);
    if (status) {
        free(copy);
        return status;
    }
    if (bytes)
        memcpy(copy, data, bytes);
    free(world->attachments[index].data);
    world->attachments[index] = (attachment){copy, bytes};
    return TUMBLE_OK;
}

const void *tumble_attachment(const tumble_world *world, const char *name, size_t *bytes) {
    u32 index;
    bool is_known = world && name && name_list_find(&world->attachment_names, name, &index);
    attachment found = is_known ? world->attachments[index] : (attachment){0};
    if (bytes)
        *bytes = found.bytes;
    return found.data;
}
