// Adding, removing, driving and reading joints.
#include "core/memory.h"
#include "core/sized.h"
#include "world/world.h"

static int compare_id(const void *id, const void *other) {
    tumble_joint_id wanted = *(const tumble_joint_id *)id, own = ((const joint_record *)other)->id;
    return (wanted > own) - (wanted < own);
}

bool dynamics_has_joint(const dynamics *dynamics, tumble_joint_id id, size_t *number) {
    const joint_record *found =
        dynamics->joint_count ? bsearch(&id, dynamics->joints, dynamics->joint_count, sizeof *found, compare_id) : NULL;
    *number = found ? (size_t)(found - dynamics->joints) : 0;
    return found && !found->is_removed;
}

static tumble_status find_joint(const tumble_world *world, tumble_joint_id id, size_t *number) {
    REQUIRE(world, "the world is NULL");
    REQUIRE(dynamics_has_joint(&world->dynamics, id, number), "there is no joint with id %llu", (unsigned long long)id);
    return TUMBLE_OK;
}

static tumble_status about(const char *name, tumble_status status) {
    if (status)
        error_prefix("joint \"%s\"", name);
    return status;
}

static tumble_status wake_ends(tumble_world *world, const joint_record *joint) {
    TRY(dynamics_wake_body(world, joint->bodies[0]));
    return dynamics_wake_body(world, joint->bodies[1]);
}

u32 world_of_joint(const tumble_world *world, const joint_record *joint) {
    return world->bodies.bodies[MIN(joint->bodies[0], joint->bodies[1])].world;
}

static tumble_status find_ends(tumble_world *world, const tumble_joint_def *def, joint_record *made, pose ends[2]) {
    bool moves = false;
    for (u32 side = 0; side < 2; side++) {
        size_t body;
        made->bodies[side] = NO_BODY, ends[side] = (pose){.orientation = quaternion_identity()};
        if (def->bodies[side] == TUMBLE_GROUND)
            continue;
        TRY(bodies_find(world, def->bodies[side], &body));
        TRY(dynamics_fetch_body(world, body));
        bool is_dynamic = world->bodies.bodies[body].motion == TUMBLE_MOTION_DYNAMIC;
        rigid_state state = is_dynamic ? world->dynamics.bodies[body].state : dynamics_wall_state(world, body);
        made->bodies[side] = (u32)body, ends[side] = (pose){state.position, state.orientation};
        moves |= is_dynamic;
    }
    REQUIRE(moves, "neither of its bodies is dynamic");
    REQUIRE(made->bodies[0] != made->bodies[1], "it joins a body to itself");
    u32 other = MAX(made->bodies[0], made->bodies[1]);
    REQUIRE(other == NO_BODY || world->bodies.bodies[other].world == world_of_joint(world, made),
            "its bodies are in different worlds");
    return TUMBLE_OK;
}

static void chain_joint(dynamics *own, size_t number) {
    joint_record *joint = own->joints + number;
    for (u32 side = 0; side < 2; side++)
        if (joint->bodies[side] != NO_BODY) {
            joint->earlier_ends[side] = own->bodies[joint->bodies[side]].last_end;
            own->bodies[joint->bodies[side]].last_end = 2 * (u32)number + side + 1;
        }
}

void dynamics_chain_joints(tumble_world *world) {
    for (size_t i = 0; i < world->bodies.count; i++)
        world->dynamics.bodies[i].last_end = 0;
    for (size_t i = 0; i < world->dynamics.joint_count; i++)
        chain_joint(&world->dynamics, i);
}

void dynamics_remove_joints_of(dynamics *dynamics, size_t body) {
    for (u32 end = dynamics->bodies[body].last_end; end--;) {
        joint_record *joint = dynamics->joints + end / 2;
        dynamics->removed_joints += !joint->is_removed;
        joint->is_removed = true;
        end = joint->earlier_ends[end % 2];
    }
}

static bool has_gear(const joint_record *joint) {
    return joint->type == JOINT_HINGE || joint->type == JOINT_SLIDER;
}

static tumble_status add_joint(tumble_world *world, const tumble_joint_def *def) {
    dynamics *own = &world->dynamics;
    joint_record made = {.id = own->next_joint_id, .leader = def->mimics};
    pose ends[2];
    REQUIRE(own->joint_count < MOST_JOINTS, "a world holds at most %d joints", MOST_JOINTS);
    TRY(find_ends(world, def, &made, ends));
    TRY(joint_from_def(def, ends, &made));
    if (def->mimics != TUMBLE_NO_JOINT) {
        size_t leader;
        TRY(find_joint(world, def->mimics, &leader));
        REQUIRE(has_gear(&made) && has_gear(own->joints + leader), "only hinges and sliders mimic, or are mimicked");
        REQUIRE(world_of_joint(world, &made) == world_of_joint(world, own->joints + leader),
                "the joint that it mimics is in another world");
    }
    TRY(wake_ends(world, &made));
    TRY(GROW(own->joints, own->joint_capacity, own->joint_count + 1, "joints"));
    TRY(name_list_add(&own->joint_names, def->name));
    own->joints[own->joint_count] = made;
    chain_joint(own, own->joint_count++);
    world->stale |= AFTER_BODY_MODEL;
    return TUMBLE_OK;
}

tumble_status tumble_add_joint(tumble_world *world, const tumble_joint_def *def, tumble_joint_id *id) {
    tumble_joint_def whole = tumble_default_joint(TUMBLE_JOINT_BALL);
    REQUIRE(world, "the world is NULL");
    TRY(sized_read(&whole, def, "tumble_joint_def"));
    whole.name = whole.name ? whole.name : "joint";
    TRY(coupling_end_interval(world));
    TRY(about(whole.name, add_joint(world, &whole)));
    if (id)
        *id = world->dynamics.next_joint_id;
    world->dynamics.next_joint_id++;
    return TUMBLE_OK;
}

tumble_status tumble_remove_joint(tumble_world *world, tumble_joint_id id) {
    size_t number;
    TRY(find_joint(world, id, &number));
    TRY(coupling_end_interval(world));
    TRY(dynamics_wake_all(world));
    world->dynamics.joints[number].is_removed = true;
    world->dynamics.removed_joints++;
    world->stale |= DERIVED_REMOVALS | AFTER_BODY_MODEL;
    return TUMBLE_OK;
}

uint64_t tumble_joint_count(const tumble_world *world) {
    return world ? world->dynamics.joint_count - world->dynamics.removed_joints : 0;
}

tumble_status tumble_get_joint_ids(const tumble_world *world, tumble_joint_id *ids) {
    REQUIRE(world && (ids || !tumble_joint_count(world)), "the world, or the place for the ids, is NULL");
    for (size_t i = 0; ids && i < world->dynamics.joint_count; i++)
        if (!world->dynamics.joints[i].is_removed)
            *ids++ = world->dynamics.joints[i].id;
    return TUMBLE_OK;
}

const char *tumble_joint_name(const tumble_world *world, tumble_joint_id id) {
    size_t number;
    return world && dynamics_has_joint(&world->dynamics, id, &number) ? world->dynamics.joint_names.names[number]
                                                                      : NULL;
}

tumble_status tumble_set_motor(tumble_world *world, tumble_joint_id id, int32_t coordinate, const tumble_motor *motor) {
    size_t number;
    TRY(find_joint(world, id, &number));
    TRY(dynamics_fetch_targets(world));
    dynamics *own = &world->dynamics;
    joint_record *joint = own->joints + number;
    const wide_joint_terms before = joint->terms;
    TRY(about(own->joint_names.names[number], joint_set_motor(joint, (u32)coordinate, motor)));
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): just saves work
    if (memcmp(&before, &joint->terms, sizeof before) == 0)
        return TUMBLE_OK;
    own->first_new_motor = own->end_new_motor ? MIN(own->first_new_motor, number) : number;
    own->end_new_motor = MAX(own->end_new_motor, number + 1);
    world->stale |= DERIVED_MOTORS;
    return wake_ends(world, joint);
}

tumble_status tumble_get_motor(tumble_world *world, tumble_joint_id id, int32_t coordinate, tumble_motor *motor) {
    size_t number;
    TRY(find_joint(world, id, &number));
    REQUIRE((u32)coordinate < COORDINATES && motor, "a joint's coordinates are 0 and 1, and the motor needs a place");
    TRY(dynamics_fetch_targets(world));
    const wide_joint_terms *terms = &world->dynamics.joints[number].terms;
    wide_quad own = terms->motors[coordinate], servo = terms->servos[coordinate];
    *motor = (tumble_motor){(tumble_motor_mode)own.w, own.x, own.y, own.z, servo.x, servo.y, {0}};
    return TUMBLE_OK;
}

tumble_status dynamics_read_joints(tumble_world *world) {
    dynamics *own = &world->dynamics;
    free(own->readings);
    TRY(ALLOCATE(own->readings, own->joint_count, "joints"));
    TRY(dynamics_fetch_joints(world));
    return rigid_read_joints(&own->solver, own->readings);
}

tumble_status tumble_get_joint(tumble_world *world, tumble_joint_id id, tumble_joint_state *state) {
    size_t number;
    TRY(find_joint(world, id, &number));
    TRY(world_refresh(world, DERIVED_JOINT_READINGS));
    TRY(find_joint(world, id, &number)); // it may have moved up
    const joint_reading *reading = world->dynamics.readings + number;
    const joint_record *joint = world->dynamics.joints + number;
    const wide_joint_state *own = &joint->state;
    tumble_joint_state found = {sizeof found,
                                {reading->position[0], reading->position[1]},
                                {reading->speed[0], reading->speed[1]},
                                {own->efforts.x, own->efforts.y},
                                {own->efforts.z, own->efforts.w},
                                {own->force.x, own->force.y, own->force.z},
                                {own->torque.x, own->torque.y, own->torque.z},
                                reading->separation,
                                .world_index = (int32_t)world_of_joint(world, joint)};
    return sized_write(state, &found, "tumble_joint_state");
}
