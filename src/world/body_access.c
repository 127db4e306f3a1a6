// Reading bodies, and setting their motion.
#include "core/sized.h"
#include "world/world.h"

// Past this many, fetching all bodies at once is quicker than fetching each.
enum { FEW_BODIES = 16, BODIES_PER_FETCH = 512 };

static body_motion motion_now(const tumble_world *world, size_t body) {
    return motion_at(world->bodies.motions[body], world->bodies.waypoints, tumble_time(world));
}

// Of its own axes.
static pose pose_of_dynamic(const body_record *record) {
    pose now = {record->state.position, record->state.orientation};
    return pose_then(now, pose_within(record->principal, (pose){.orientation = quaternion_identity()}));
}

static void describe_dynamic(const body_record *record, tumble_body_state *found) {
    pose own = pose_of_dynamic(record);
    vec3_store(found->position, own.position), quaternion_store(found->orientation, own.orientation);
    vec3_store(found->velocity, record->state.velocity), vec3_store(found->spin, record->state.spin);
    vec3_store(found->centre_of_mass, record->state.position);
    found->mass = record->mass, found->is_asleep = (int32_t)record->state.is_asleep;
    for (int axis = 0; axis < 3; axis++) {
        double column[3];
        vec3_store(column, angular_momentum_of(record->moments, record->principal.orientation,
                                               vec3_of(axis == 0, axis == 1, axis == 2)));
        found->inertia[axis] = column[axis], found->inertia[3 + (axis + 2) % 3] = column[(axis + 1) % 3];
    }
}

static tumble_status add_grain_loads(tumble_world *world, size_t body, rigid_load *load) {
    double now[LOAD_WORDS], sums[LOAD_WORDS];
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    TRY(buffer_read(world->bodies.loads.buffer, body * LOAD_WORDS, LOAD_WORDS, now));
    TRY(buffer_read(world->bodies.impulses.buffer, body * LOAD_WORDS, LOAD_WORDS, sums));
    double unsolved = world->coupling.phase * world->clock.time_step; // for which bodies' forces are taken to last
    load->impulse = vec3_add(vec3_add_scaled(load->impulse, load->force, unsolved), vec3_load(sums));
    load->angular_impulse =
        vec3_add(vec3_add_scaled(load->angular_impulse, load->torque, unsolved), vec3_load(sums + 3));
    load->force = vec3_add(load->force, vec3_load(now)), load->torque = vec3_add(load->torque, vec3_load(now + 3));
    return TUMBLE_OK;
}

static tumble_status describe(tumble_world *world, size_t body, tumble_body_state *found) {
    TRY(dynamics_fetch_body(world, body));
    const body_record *record = world->dynamics.bodies + body;
    rigid_load load = record->load;
    if (!world->dynamics.dynamic_count)
        load.force = load.torque = vec3_of(0, 0, 0);
    TRY(add_grain_loads(world, body, &load));
    *found = (tumble_body_state){.size = sizeof *found,
                                 .motion = (tumble_motion)world->bodies.bodies[body].motion,
                                 .world_index = (int32_t)world->bodies.bodies[body].world};
    vec3_store(found->force, load.force), vec3_store(found->torque, load.torque);
    vec3_store(found->impulse, load.impulse), vec3_store(found->angular_impulse, load.angular_impulse);
    if (body_is_dynamic(&world->bodies, body)) {
        body_record shown = *record;
        shown.state = coupling_is_on(world) ? world->coupling.shown[body] : record->state;
        describe_dynamic(&shown, found);
        return TUMBLE_OK;
    }
    body_motion now = motion_now(world, body);
    vec3_store(found->position, now.start.position), vec3_store(found->centre_of_mass, now.start.position);
    quaternion_store(found->orientation, now.start.orientation);
    vec3_store(found->velocity, now.velocity), vec3_store(found->spin, now.spin);
    return TUMBLE_OK;
}

tumble_status tumble_get_bodies(tumble_world *world, const tumble_id *ids, size_t count, tumble_body_state *states) {
    size_t body;
    REQUIRE(world, "the world is NULL");
    REQUIRE(!count || (ids && states), "the ids, or the place for the bodies' states, is NULL");
    for (size_t i = 0; i < count; i++)
        TRY(bodies_find(world, ids[i], &body));
    if (world->granular.has_grains)
        TRY(coupling_fetch_shown(world));
    world->dynamics.bodies_read += count;
    if (world->dynamics.bodies_read > FEW_BODIES + world->bodies.count / BODIES_PER_FETCH)
        TRY(dynamics_fetch_bodies(world));
    for (size_t i = 0; i < count; i++) { // the caller's structs may be shorter than ours
        tumble_body_state found, *place = (void *)((char *)states + i * states->size);
        TRY(bodies_find(world, ids[i], &body));
        TRY(describe(world, body, &found));
        place->size = states->size;
        TRY(sized_write(place, &found, "tumble_body_state"));
    }
    return TUMBLE_OK;
}

tumble_status tumble_get_body(tumble_world *world, tumble_id id, tumble_body_state *state) {
    return tumble_get_bodies(world, &id, 1, state);
}

static tumble_status find_for_change(tumble_world *world, tumble_id id, size_t *body, const char **name) {
    TRY(bodies_find(world, id, body));
    *name = world->bodies.names.names[*body];
    REQUIRE(!world->bodies.motions[*body].waypoint_count, "body \"%s\" follows a path", *name);
    return dynamics_fetch_body(world, *body);
}

tumble_status tumble_set_body_pose(tumble_world *world, tumble_id id, const double position[3],
                                   const double orientation[4]) {
    size_t body;
    const char *name;
    TRY(find_for_change(world, id, &body, &name));
    attractors_note_move(world, body);
    body_record *record = world->dynamics.bodies + body;
    if (body_is_dynamic(&world->bodies, body)) {
        TRY(coupling_end_interval(world));
        TRY(dynamics_fetch_body(world, body));
        pose own = pose_of_dynamic(record);
        TRY(about_body(name, body_read_pose(position, orientation, &own)));
        TRY(dynamics_wake_all(world)); // it may have held others up
        own = pose_then(own, record->principal);
        record->state.position = own.position, record->state.orientation = own.orientation;
        world->stale |= coupling_is_on(world) ? AFTER_COLLIDERS : 0;
        TRY(coupling_note_placed(world, body));
        return dynamics_send_body(world, body);
    }
    body_motion now = motion_now(world, body);
    TRY(about_body(name, body_read_pose(position, orientation, &now.start)));
    world->bodies.motions[body] = now;
    bool is_driven = world->bodies.bodies[body].motion == TUMBLE_MOTION_DRIVEN;
    world->stale |= AFTER_COLLIDERS | (is_driven ? AFTER_WALLS : AFTER_BODY_MODEL);
    return dynamics_wake_all(world);
}

tumble_status tumble_set_body_velocity(tumble_world *world, tumble_id id, const double velocity[3],
                                       const double spin[3]) {
    size_t body;
    const char *name;
    TRY(find_for_change(world, id, &body, &name));
    REQUIRE(world->bodies.bodies[body].motion != TUMBLE_MOTION_FIXED,
            "body \"%s\" is fixed, and only a driven body takes a velocity", name);
    rigid_state *state = &world->dynamics.bodies[body].state;
    body_motion now = motion_now(world, body);
    if (body_is_dynamic(&world->bodies, body))
        now.velocity = state->velocity, now.spin = state->spin;
    bool was_turning = vec3_reach(now.spin) > 0;
    TRY(about_body(name, body_read_vector(velocity, "velocity", &now.velocity)));
    TRY(about_body(name, body_read_vector(spin, "spin", &now.spin)));
    if (body_is_dynamic(&world->bodies, body)) {
        state->velocity = now.velocity, state->spin = now.spin;
        TRY(coupling_note_set(world, body, (velocity ? VELOCITY_IS_BEHIND : 0) | (spin ? SPIN_IS_BEHIND : 0)));
        return dynamics_send_body(world, body);
    }
    now.start.orientation = quaternion_normalised(now.start.orientation);
    world->bodies.motions[body] = now;
    world->stale |= AFTER_WALLS | (was_turning == (vec3_reach(now.spin) > 0) ? DERIVED_BODY_MOTION | AFTER_VELOCITIES
                                                                             : AFTER_COLLIDERS);
    return TUMBLE_OK;
}

// Sends the constants that change most often without the whole model.
static tumble_status send_vectors(tumble_world *world, size_t body) {
    dynamics *own = &world->dynamics;
    rigid_body taken;
    if (body >= own->taken_bodies)
        return TUMBLE_OK;
    TRY(buffer_read(own->solver.bodies.buffer, body, 1, &taken));
    taken.force = own->bodies[body].force, taken.torque = own->bodies[body].torque;
    taken.surface_velocity = world->bodies.motions[body].surface_velocity;
    taken.imposed_velocity = own->bodies[body].imposed_velocity, taken.imposed_spin = own->bodies[body].imposed_spin;
    world->stale |= DERIVED_SHOWN_BODIES | DERIVED_TOTALS;
    return buffer_write(own->solver.bodies.buffer, body, 1, &taken);
}

tumble_status tumble_set_surface_velocity(tumble_world *world, tumble_id id, const double velocity[3]) {
    size_t body;
    TRY(bodies_find(world, id, &body));
    TRY(dynamics_fetch_constants(world));
    vec3 *belt = &world->bodies.motions[body].surface_velocity;
    bool was_running = vec3_reach(*belt) > 0;
    TRY(about_body(world->bodies.names.names[body], body_read_vector(velocity, "surface velocity", belt)));
    world->stale |= DERIVED_BODY_MOTION | AFTER_VELOCITIES |
                    (was_running == (vec3_reach(*belt) > 0) ? 0 : AFTER_BODY_MODEL | AFTER_WALLS);
    TRY(dynamics_wake_body(world, body));
    return send_vectors(world, body);
}

static tumble_status find_dynamic(tumble_world *world, tumble_id id, size_t *body, const char **name) {
    TRY(bodies_find(world, id, body));
    *name = world->bodies.names.names[*body];
    REQUIRE(body_is_dynamic(&world->bodies, *body),
            "body \"%s\" is a wall, and only a dynamic body takes a force or an impulse, or has its motion prescribed",
            *name);
    return dynamics_fetch_constants(world);
}

tumble_status tumble_set_body_force(tumble_world *world, tumble_id id, const double force[3], const double torque[3]) {
    size_t body;
    const char *name;
    vec3 push = vec3_of(0, 0, 0), twist = push;
    TRY(find_dynamic(world, id, &body, &name));
    TRY(about_body(name, body_read_vector(force, "force", &push)));
    TRY(about_body(name, body_read_vector(torque, "torque", &twist)));
    body_record *record = world->dynamics.bodies + body;
    if (vec3_reach(vec3_sub(push, record->force)) + vec3_reach(vec3_sub(twist, record->torque)) == 0)
        return TUMBLE_OK;
    record->force = push, record->torque = twist;
    TRY(dynamics_wake_body(world, body));
    return send_vectors(world, body);
}

tumble_status tumble_set_prescribed(tumble_world *world, tumble_id id, const double prescribed[6]) {
    size_t body;
    const char *name;
    TRY(find_dynamic(world, id, &body, &name));
    TRY(dynamics_fetch_body(world, body));
    body_record *record = world->dynamics.bodies + body;
    bool was_prescribed = body_is_prescribed(record);
    TRY(about_body(name, body_read_prescribed(prescribed, &record->imposed_velocity, &record->imposed_spin)));
    world->stale |= was_prescribed == body_is_prescribed(record) ? 0 : AFTER_BODY_MODEL;
    TRY(send_vectors(world, body));
    return dynamics_send_body(world, body);
}

tumble_status tumble_apply_impulse(tumble_world *world, tumble_id id, const double impulse[3], const double point[3]) {
    size_t body;
    const char *name;
    TRY(find_dynamic(world, id, &body, &name));
    TRY(dynamics_fetch_body(world, body));
    body_record *record = world->dynamics.bodies + body;
    rigid_state *state = &record->state;
    vec3 push = vec3_of(0, 0, 0), place = state->position;
    TRY(about_body(name, body_read_vector(impulse, "impulse", &push)));
    TRY(about_body(name, body_read_vector(point, "impulse's point", &place)));
    state->velocity = vec3_add_scaled(state->velocity, push, 1 / record->mass);
    state->spin = vec3_add(state->spin, spin_from_momentum(record->moments, state->orientation,
                                                           vec3_cross(vec3_sub(place, state->position), push)));
    return dynamics_send_body(world, body);
}
