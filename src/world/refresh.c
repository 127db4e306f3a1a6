// Deriving, on demand, everything that is not state.
#include "core/memory.h"
#include "world/balance.h"
#include "world/part/part.h"
#include "world/world.h"

// Host copies of the columns that the layout depends on.
typedef struct labels {
    double *masses, *softenings;
    u32 *worlds, *groups;
} labels;

static tumble_status prepare_gravity(tumble_world *world, const gravity_census *census) {
    world->has_own_softenings = false;
    for (u32 i = 0; i < census->count; i++)
        world->has_own_softenings |= census->softenings[i] != census->softenings[0];
    return mutual_prepare(&world->mutual, world->device, census);
}

static tumble_status lay_out(tumble_world *world, labels *labels) {
    const particles *particles = &world->particles;
    TRY(particles_download(particles, PARTICLE_mass, &labels->masses));
    TRY(particles_download(particles, PARTICLE_softening, &labels->softenings));
    TRY(particles_download(particles, PARTICLE_world, &labels->worlds));
    TRY(particles_download(particles, PARTICLE_group, &labels->groups));
    TRY(cohorts_build(world, labels->masses, labels->worlds, labels->groups));
    if (!world->has_mutual_gravity)
        return TUMBLE_OK;
    TRY(attractors_refresh(world));
    gravity_census census = {.masses = labels->masses,
                             .softenings = labels->softenings,
                             .worlds = labels->worlds,
                             .count = particles->owned,
                             .target_count = particles->owned,
                             .world_count = world->world_count,
                             .image_count = box_image_count(world),
                             .method = world->method,
                             .tolerance = world->tolerance,
                             .is_spline = world->kernel == TUMBLE_KERNEL_SPLINE};
    TRY(world->part ? part_prepare_gravity(world, census) : prepare_gravity(world, &census));
    return balance_refresh_pulls(world);
}

static tumble_status refresh_layout(tumble_world *world) {
    labels labels = {0};
    device_forget_replays(world->device);
    tumble_status status = lay_out(world, &labels);
    free(labels.masses);
    free(labels.softenings);
    free(labels.worlds);
    free(labels.groups);
    return status;
}

static tumble_status refresh_settings(tumble_world *world) {
    device *device = world->device;
    gravity_law *laws;
    step_settings *settings;
    fixed_field *fields;
    TRY(RESERVE(device, world->laws, world->world_count, "settings"));
    TRY(RESERVE(device, world->step_settings, world->world_count, "settings"));
    TRY(RESERVE(device, world->device_fields, world->field_count, "settings"));
    TRY(buffer_mirror(world->laws.buffer, MEMORY_PAGEABLE, (void **)&laws));
    TRY(buffer_mirror(world->step_settings.buffer, MEMORY_PAGEABLE, (void **)&settings));
    TRY(buffer_mirror(world->device_fields.buffer, MEMORY_PAGEABLE, (void **)&fields));
    for (u32 i = 0; i < world->world_count; i++) {
        const world_settings *own = &world->settings[i];
        laws[i] = (gravity_law){own->G, own->softening};
        settings[i] = (step_settings){vec3_load(own->uniform), world->clock.time_step};
    }
    for (size_t i = 0; i < world->field_count; i++) {
        const tumble_field_def *def = &world->fields[i];
        fields[i] = (fixed_field){vec3_load(def->position), def->G * def->mass, def->scale_radius,
                                  def->scale_height,        (i32)def->model,    def->world_index};
    }
    TRY(buffer_push(world->laws.buffer, 0, world->world_count));
    TRY(buffer_push(world->step_settings.buffer, 0, world->world_count));
    TRY(buffer_push(world->device_fields.buffer, 0, world->field_count));
    TRY(device_finish(device));
    TRY(box_send(world));
    return granular_refresh_settings(world);
}

gravity_bodies world_gravity_bodies(const tumble_world *world, vec3_buffer positions) {
    const particles *particles = &world->particles;
    return (gravity_bodies){.positions = positions,
                            .masses = particles->mass,
                            .softenings = particles->softening,
                            .worlds = particles->world,
                            .laws = world->laws,
                            .is_spline = world->kernel == TUMBLE_KERNEL_SPLINE,
                            .has_own_softenings = world->has_own_softenings,
                            .images = world->box.images,
                            .image_count = box_image_count(world)};
}

static tumble_status queue_mutual(tumble_world *world, const gravity_bodies *bodies, buffer *values,
                                  bool are_potentials) {
    gravity_results results = {{values}, are_potentials, .are_by_row = true};
    return world->part ? part_queue_gravity(world, *bodies, results) : mutual_queue(&world->mutual, bodies, results);
}

tumble_status world_queue_mutual_gravity_on(tumble_world *world, u32_buffer rows, u32 count) {
    gravity_bodies bodies = world_gravity_bodies(world, world->particles.position);
    bodies.wanted = rows, bodies.wanted_count = count;
    return world->has_mutual_gravity ? queue_mutual(world, &bodies, world->particles.mutual_acceleration.buffer, false)
                                     : TUMBLE_OK;
}

tumble_status world_queue_mutual_gravity_at(tumble_world *world, vec3_buffer positions) {
    gravity_bodies bodies = world_gravity_bodies(world, positions);
    TRY(queue_mutual(world, &bodies, world->particles.mutual_acceleration.buffer, false));
    return balance_queue_pulls(world);
}

tumble_status world_queue_mutual_gravity(tumble_world *world) {
    return world->has_mutual_gravity ? world_queue_mutual_gravity_at(world, world->particles.position) : TUMBLE_OK;
}

tumble_status world_queue_accelerations(tumble_world *world, bool kicks) {
    const particles *particles = &world->particles;
    return launch_accelerate(world->device, particles->owned, particles->position, particles->velocity,
                             particles->mutual_acceleration, particles->acceleration, particles->world,
                             world->step_settings, world->device_fields, (u32)world->field_count, particles->form,
                             particles->form.buffer != NULL, world->has_mutual_gravity, kicks, world->box.settings);
}

static tumble_status refresh_mutual_accelerations(tumble_world *world) {
    if (world->has_mutual_gravity)
        TRY(particles_need(world, PARTICLE_mutual_acceleration));
    TRY(multipoles_tune(world));
    if (held_is_on(world))
        return held_refresh(world);
    TRY(granular_queue_positions(world));
    TRY(box_send(world));
    TRY(box_queue_images(world, 0));
    return world_queue_mutual_gravity(world);
}

static tumble_status refresh_ids(tumble_world *world) {
    free(world->ids);
    world->ids = NULL;
    return particles_download(&world->particles, PARTICLE_id, &world->ids);
}

static tumble_status queue_accelerations(void *world) {
    return world_queue_accelerations(world, false);
}

static tumble_status refresh_accelerations(tumble_world *world) {
    outcome outcome;
    TRY(particles_need(world, PARTICLE_acceleration));
    if (world->field_count) // held gravity does not show them at every step
        TRY(granular_queue_positions(world));
    TRY(device_repeat(world->device, NULL, (stage){queue_accelerations, world}, 1, &outcome));
    return outcome.reason ? world_explain_non_finite(world, TUMBLE_BAD_INPUT) : TUMBLE_OK;
}

static tumble_status refresh_mutual_potentials(tumble_world *world) {
    TRY(particles_need(world, PARTICLE_mutual_potential));
    if (!world->has_mutual_gravity)
        return TUMBLE_OK;
    TRY(granular_queue_positions(world)); // held gravity does not show them at every step
    TRY(box_send(world));
    TRY(box_queue_images(world, 0));
    gravity_bodies bodies = world_gravity_bodies(world, world->particles.position);
    TRY(queue_mutual(world, &bodies, world->particles.mutual_potential.buffer, true));
    return attractors_add_potentials(world);
}

static tumble_status refresh_potentials(tumble_world *world) {
    TRY(particles_need(world, PARTICLE_potential));
    const particles *particles = &world->particles;
    return launch_add_outside_potential(
        world->device, particles->owned, particles->position, particles->mutual_potential, particles->potential,
        particles->world, world->step_settings, world->device_fields, (u32)world->field_count, world->box.settings);
}

// In an order in which each comes after all it needs. Potentials wait for accelerations, which find coincident bodies.
static const struct {
    derived thing;
    unsigned needs;
    tumble_status (*refresh)(tumble_world *world);
} DERIVATIONS[] = {
    {DERIVED_FINITENESS, 0, world_check_finiteness},
    {DERIVED_REMOVALS, 0, dynamics_clear_removed},
    {DERIVED_COLLIDERS, DERIVED_REMOVALS, bodies_refresh_colliders},
    {DERIVED_PAIRS, 0, granular_refresh_pairs},
    {DERIVED_GRAINS, DERIVED_COLLIDERS | DERIVED_PAIRS, granular_refresh},
    {DERIVED_MEMBERS, DERIVED_GRAINS, granular_clear_gone},
    {DERIVED_IDS, 0, refresh_ids},
    {DERIVED_LAYOUT, DERIVED_MEMBERS, refresh_layout},
    {DERIVED_SETTINGS, DERIVED_GRAINS, refresh_settings},
    {DERIVED_DAMPING, DERIVED_LAYOUT | DERIVED_SETTINGS, damping_refresh},
    {DERIVED_BODY_MOTION, DERIVED_SETTINGS, bodies_refresh_motion},
    {DERIVED_BODY_MODEL, DERIVED_FINITENESS | DERIVED_REMOVALS, dynamics_refresh_model},
    {DERIVED_SURFACES, 0, dynamics_refresh_surfaces},
    {DERIVED_MOTORS, DERIVED_BODY_MODEL, dynamics_refresh_motors},
    {DERIVED_BODY_CONDITIONS, DERIVED_BODY_MODEL | DERIVED_SETTINGS, dynamics_refresh_conditions},
    {DERIVED_WALLS, DERIVED_BODY_MODEL, dynamics_refresh_walls},
    {DERIVED_WALL_PLACES, DERIVED_WALLS, dynamics_refresh_placing},
    {DERIVED_BODY_PAIRS, DERIVED_WALL_PLACES | DERIVED_BODY_CONDITIONS, dynamics_refresh_pairs},
    {DERIVED_BODY_CONTACTS, DERIVED_BODY_MODEL, dynamics_list_contacts},
    {DERIVED_JOINT_READINGS, DERIVED_WALL_PLACES, dynamics_read_joints},
    {DERIVED_COUPLING, DERIVED_BODY_MOTION | DERIVED_BODY_CONDITIONS, coupling_refresh},
    {DERIVED_LEADS, DERIVED_LAYOUT, held_refresh_leads},
    {DERIVED_MUTUAL, DERIVED_LEADS | DERIVED_DAMPING | DERIVED_FINITENESS, refresh_mutual_accelerations},
    {DERIVED_ACCELERATION, DERIVED_MUTUAL, refresh_accelerations},
    {DERIVED_GRAIN_STATE, DERIVED_MEMBERS | DERIVED_FINITENESS, granular_observe},
    {DERIVED_SHOWN_BODIES, DERIVED_GRAIN_STATE, coupling_show},
    {DERIVED_CONTACTS, DERIVED_GRAIN_STATE | DERIVED_IDS, granular_list_contacts},
    {DERIVED_MUTUAL_POTENTIAL, DERIVED_ACCELERATION, refresh_mutual_potentials},
    {DERIVED_POTENTIAL, DERIVED_MUTUAL_POTENTIAL, refresh_potentials},
    {DERIVED_TOTALS, DERIVED_POTENTIAL | DERIVED_GRAIN_STATE, world_sum_totals},
};

tumble_status world_refresh(tumble_world *world, unsigned wanted) {
    for (size_t i = COUNT_OF(DERIVATIONS); i-- > 0;)
        if (wanted & DERIVATIONS[i].thing)
            wanted |= DERIVATIONS[i].needs;
    for (size_t i = 0; i < COUNT_OF(DERIVATIONS); i++) {
        if (!(wanted & world->stale & DERIVATIONS[i].thing))
            continue;
        TRY(DERIVATIONS[i].refresh(world));
        world->stale &= ~DERIVATIONS[i].thing;
    }
    return TUMBLE_OK;
}
