// Keeping the host's records of bodies and joints in step with the device's.
#include "core/memory.h"
#include "world/world.h"

tumble_status dynamics_fetch_constants(tumble_world *world) {
    dynamics *own = &world->dynamics;
    rigid_body *taken;
    if (!own->has_new_constants)
        return TUMBLE_OK;
    TRY(ALLOCATE(taken, own->taken_bodies, "the bodies' masses"));
    tumble_status status = buffer_read(own->solver.bodies.buffer, 0, own->taken_bodies, taken);
    for (size_t i = 0; i < own->taken_bodies && !status; i++) {
        own->bodies[i].mass = taken[i].mass, own->bodies[i].moments = taken[i].moments;
        own->bodies[i].force = taken[i].force, own->bodies[i].torque = taken[i].torque;
    }
    free(taken);
    own->has_new_constants = status != TUMBLE_OK;
    return status;
}

// A target that no array has changed keeps the digits that a float lacks.
tumble_status dynamics_fetch_targets(tumble_world *world) {
    dynamics *own = &world->dynamics;
    wide_joint_terms *taken;
    if (!own->has_new_targets)
        return TUMBLE_OK;
    TRY(ALLOCATE(taken, own->taken_joints, "motors"));
    tumble_status status = buffer_read_reals(own->solver.joint_terms.buffer, 0, own->taken_joints, (double *)taken);
    for (size_t i = 0; i < COORDINATES * own->taken_joints && !status; i++) {
        double *target = &own->joints[i / COORDINATES].terms.motors[i % COORDINATES].x;
        double found = taken[i / COORDINATES].motors[i % COORDINATES].x;
        if (world->device->precision == TUMBLE_PRECISION_DOUBLE || found != (float)*target)
            *target = found;
    }
    free(taken);
    own->has_new_targets = status != TUMBLE_OK;
    return status;
}

tumble_status dynamics_fetch_body(tumble_world *world, size_t body) {
    dynamics *own = &world->dynamics;
    TRY(dynamics_fetch_constants(world));
    if (body >= own->taken_bodies || !own->has_new_bodies)
        return TUMBLE_OK;
    TRY(buffer_read(own->solver.states.buffer, body, 1, &own->bodies[body].state));
    return buffer_read(own->solver.loads.buffer, body, 1, &own->bodies[body].load);
}

// Reads a buffer into one member of each record.
static tumble_status scatter(buffer *from, size_t count, bool has_reals, void *first, size_t member_bytes,
                             size_t record_bytes) {
    char *whole;
    TRY(ALLOCATE(whole, count * member_bytes, "the bodies' state"));
    tumble_status status =
        has_reals ? buffer_read_reals(from, 0, count, (double *)whole) : buffer_read(from, 0, count, whole);
    for (size_t i = 0; i < count && !status; i++)
        memcpy((char *)first + i * record_bytes, whole + i * member_bytes, member_bytes);
    free(whole);
    return status;
}

tumble_status dynamics_fetch_bodies(tumble_world *world) {
    dynamics *own = &world->dynamics;
    TRY(dynamics_fetch_constants(world));
    if (own->has_new_bodies && own->taken_bodies) {
        TRY(scatter(own->solver.states.buffer, own->taken_bodies, false, &own->bodies->state, sizeof(rigid_state),
                    sizeof(body_record)));
        TRY(scatter(own->solver.loads.buffer, own->taken_bodies, false, &own->bodies->load, sizeof(rigid_load),
                    sizeof(body_record)));
    }
    own->has_new_bodies = false;
    return TUMBLE_OK;
}

tumble_status dynamics_fetch_joints(tumble_world *world) {
    dynamics *own = &world->dynamics;
    TRY(dynamics_fetch_targets(world));
    if (own->has_new_joints && own->taken_joints)
        TRY(scatter(own->solver.joint_states.buffer, own->taken_joints, true, &own->joints->state,
                    sizeof(wide_joint_state), sizeof(joint_record)));
    own->has_new_joints = false;
    return TUMBLE_OK;
}

tumble_status dynamics_send_body(tumble_world *world, size_t body) {
    dynamics *own = &world->dynamics;
    rigid_state *state = &own->bodies[body].state;
    state->stillness = 0, state->is_asleep = false;
    state->velocity = with_imposed(own->bodies[body].imposed_velocity, state->velocity);
    state->spin = with_imposed(own->bodies[body].imposed_spin, state->spin);
    world->stale |= AFTER_BODY_STATES | (coupling_is_on(world) ? DERIVED_COUPLING | AFTER_VELOCITIES : 0);
    return body < own->taken_bodies ? buffer_write(own->solver.states.buffer, body, 1, state) : TUMBLE_OK;
}

tumble_status dynamics_wake_body(tumble_world *world, size_t body) {
    if (!world->dynamics.settings.sleep || !body_is_dynamic(&world->bodies, body))
        return TUMBLE_OK;
    TRY(dynamics_fetch_body(world, body));
    return dynamics_send_body(world, body);
}

tumble_status dynamics_wake_all(tumble_world *world) {
    dynamics *own = &world->dynamics;
    if (!own->settings.sleep || !own->may_have_sleepers)
        return TUMBLE_OK;
    own->may_have_sleepers = false;
    for (size_t i = 0; i < world->bodies.count; i++)
        own->bodies[i].state.stillness = 0, own->bodies[i].state.is_asleep = false;
    return launch_wake_bodies(world->device, (u32)own->taken_bodies, own->solver.bodies, own->solver.states);
}

tumble_status dynamics_check_finiteness(tumble_world *world) {
    dynamics *own = &world->dynamics;
    if (!own->has_blown_up)
        return TUMBLE_OK;
    TRY(dynamics_fetch_bodies(world));
    for (size_t i = 0; i < world->bodies.count; i++) {
        const rigid_state *state = &own->bodies[i].state;
        if (world->bodies.bodies[i].motion == TUMBLE_MOTION_DYNAMIC && !is_finite_state(*state))
            return FAIL(TUMBLE_NON_FINITE, "body \"%s\" (id %llu): its motion became infinite or NaN",
                        world->bodies.names.names[i], (unsigned long long)world->bodies.bodies[i].id);
    }
    // The bodies have been put right, and nothing that they touched can be trusted.
    for (size_t i = 0; i < world->bodies.count; i++)
        if (!vec3_is_finite(vec3_add(own->bodies[i].load.impulse, own->bodies[i].load.angular_impulse)))
            own->bodies[i].load = (rigid_load){0};
    TRY(dynamics_fetch_joints(world));
    for (size_t i = 0; i < own->joint_count; i++) {
        wide_joint_state *state = &own->joints[i].state, cleared = {0};
        for (u32 coordinate = 0; coordinate < COORDINATES; coordinate++)
            if (isfinite(state->progress[coordinate].x))
                cleared.progress[coordinate] = state->progress[coordinate];
        *state = cleared;
    }
    own->has_blown_up = false;
    world->stale |= AFTER_BODY_MODEL;
    return rigid_write_contacts(&own->solver, NULL, 0);
}
