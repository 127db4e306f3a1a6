// Handing the world's bodies, joints and materials to the rigid solver.
#include "core/memory.h"
#include "world/world.h"

static const char *const WHAT = "rigid bodies";

rigid_state dynamics_wall_state(const tumble_world *world, size_t body) {
    return wall_state(world->bodies.motions[body], world->bodies.waypoints, tumble_time(world), world->clock.time_step);
}

static void model_bodies(const tumble_world *world, rigid_model *model) {
    const body_table *table = &world->bodies;
    for (u32 i = 0; i < table->count; i++) {
        const body_record *record = world->dynamics.bodies + i;
        vec3 moments = record->moments, belt = table->motions[i].surface_velocity;
        bool moves = body_is_dynamic(&world->bodies, i), is_lopsided = moments.x != moments.y || moments.y != moments.z;
        model->bodies[i] = (rigid_body){
            moments,
            record->mass,
            record->force,
            record->torque,
            belt,
            .reach = moves ? sqrt((moments.x + moments.y + moments.z) / (2 * record->mass)) : 0,
            .world = table->bodies[i].world,
            .traits = (moves ? BODY_IS_DYNAMIC : 0) |
                      (table->bodies[i].motion == TUMBLE_MOTION_DRIVEN ? BODY_IS_DRIVEN : 0) |
                      (moves && is_lopsided ? BODY_IS_LOPSIDED : 0) | (vec3_reach(belt) > 0 ? BODY_HAS_BELT : 0) |
                      (moves && body_is_prescribed(record) ? BODY_IS_PRESCRIBED : 0),
            .imposed_velocity = record->imposed_velocity,
            .imposed_spin = record->imposed_spin};
        model->states[i] = moves ? record->state : dynamics_wall_state(world, i);
        model->loads[i] = record->load;
    }
    model->states[table->count] = (rigid_state){.orientation = quaternion_identity(), .stillness = 1};
}

static tumble_status model_shapes(tumble_world *world, rigid_model *model) {
    const body_table *table = &world->bodies;
    figure_table *figures = &world->dynamics.solver.figures;
    figure_table_clear(figures);
    for (u32 i = 0; i < table->collider_count; i++) {
        const collider *own = table->colliders + i;
        const body_record *record = world->dynamics.bodies + own->body;
        u32 number;
        TRY(figure_table_add(figures, own, table->triangles, table->nodes, body_is_dynamic(&world->bodies, own->body),
                             &number));
        model->labels[i] = (shape_label){own->body,
                                         number,
                                         table->bodies[own->body].material,
                                         .layers = record->layers,
                                         .meets = record->meets,
                                         .group = record->group};
        pose offset = model->offsets[i] = pose_within(record->principal, own->offset);
        const figure *form = figures->figures + number;
        double reach =
            vec3_length(vec3_add(offset.position, quaternion_turn(offset.orientation, form->middle))) + form->reach;
        model->bodies[own->body].reach = fmax(model->bodies[own->body].reach, reach);
    }
    return figure_table_upload(figures, world->device, table->triangles, table->triangle_count, table->nodes,
                               table->node_count);
}

static bool is_fixed(const tumble_world *world, u32 body) {
    return body == NO_BODY || world->bodies.bodies[body].motion == TUMBLE_MOTION_FIXED;
}

// A fixed body's anchor goes to the link, in double.
static wide_joint_terms terms_of(const tumble_world *world, const joint_record *joint) {
    wide_joint_terms terms = joint->terms;
    for (u32 side = 0; side < 2; side++)
        if (is_fixed(world, joint->bodies[side]))
            terms.anchors[side] = (wide_quad){.w = terms.anchors[side].w};
    return terms;
}

static void model_joints(const tumble_world *world, rigid_model *model) {
    const dynamics *own = &world->dynamics;
    for (u32 i = 0; i < own->joint_count; i++) {
        const joint_record *joint = own->joints + i;
        joint_link *link = model->links + i;
        size_t leader;
        *link = (joint_link){.type = joint->type,
                             .leader = dynamics_has_joint(own, joint->leader, &leader) ? (u32)leader : NO_JOINT};
        model->terms[i] = terms_of(world, joint), model->joint_states[i] = joint->state,
        model->lets_touch[i] = joint->lets_touch;
        for (u32 side = 0; side < 2; side++) {
            u32 body = MIN(joint->bodies[side], model->body_count - 1);
            link->bodies[side] = body | (body_is_dynamic(&world->bodies, joint->bodies[side]) ? 0 : WALL_MARK);
            vec3 arm = quaternion_turn(model->states[body].orientation, wide_xyz(joint->terms.anchors[side]));
            if (is_fixed(world, joint->bodies[side]))
                link->fixed_arm = vec3_scale(arm, side ? 1 : -1);
        }
    }
}

static tumble_status mark_bodies_adrift(tumble_world *world, rigid_model *model) {
    dynamics *own = &world->dynamics;
    const body_table *table = &world->bodies;
    bool *is_held; // by world
    TRY(ALLOCATE(is_held, world->world_count, WHAT));
    for (u32 i = 0; i < table->count; i++)
        is_held[table->bodies[i].world] |=
            body_is_dynamic(table, i) ? body_is_prescribed(own->bodies + i) : !own->bodies[i].is_removed;
    for (const joint_record *joint = own->joints; joint < own->joints + own->joint_count; joint++)
        if (MAX(joint->bodies[0], joint->bodies[1]) == NO_BODY)
            is_held[world_of_joint(world, joint)] = true;
    own->has_bodies_adrift = false;
    for (u32 i = 0; i < table->count; i++)
        if (body_is_dynamic(table, i) && !is_held[table->bodies[i].world])
            model->bodies[i].traits |= BODY_IS_ADRIFT, own->has_bodies_adrift = true;
    free(is_held);
    return TUMBLE_OK;
}

// All that were set since the last step go in one copy.
tumble_status dynamics_refresh_motors(tumble_world *world) {
    dynamics *own = &world->dynamics;
    size_t end = MIN(own->end_new_motor, own->joint_count), first = MIN(own->first_new_motor, end);
    wide_joint_terms *terms;
    TRY(ALLOCATE(terms, end - first, "motors"));
    for (size_t i = first; i < end; i++)
        terms[i - first] = terms_of(world, own->joints + i);
    tumble_status status =
        first < end ? buffer_write_reals(own->solver.joint_terms.buffer, first, end - first, (const double *)terms)
                    : TUMBLE_OK;
    free(terms);
    own->end_new_motor = status ? own->end_new_motor : 0;
    return status;
}

// The dynamic bodies by world, for diagnostics.
static tumble_status order_bodies(tumble_world *world, u32 *labels) {
    dynamics *own = &world->dynamics;
    u32 count = (u32)world->bodies.count, *order = labels + count, *offsets = order + count;
    for (u32 i = 0; i < count; i++)
        labels[i] = body_is_dynamic(&world->bodies, i) ? world->bodies.bodies[i].world : world->world_count;
    segments_from_labels(labels, count, world->world_count + 1, order, offsets);
    for (u32 i = 0; i < world->world_count; i++)
        own->counts[i] = offsets[i + 1] - offsets[i];
    TRY(segments_set(world->device, &own->by_world, offsets, world->world_count));
    return UPLOAD(world->device, own->order, order, own->dynamic_count, WHAT);
}

static tumble_status hand_over(tumble_world *world, rigid_model *model, u32 **scratch) {
    dynamics *own = &world->dynamics;
    TRY(ALLOCATE(model->bodies, model->body_count, WHAT));
    TRY(ALLOCATE(model->states, model->body_count, WHAT));
    TRY(ALLOCATE(model->loads, model->body_count, WHAT));
    TRY(ALLOCATE(model->labels, model->shape_count, WHAT));
    TRY(ALLOCATE(model->offsets, model->shape_count, WHAT));
    TRY(ALLOCATE(model->links, model->joint_count, WHAT));
    TRY(ALLOCATE(model->terms, model->joint_count, WHAT));
    TRY(ALLOCATE(model->joint_states, model->joint_count, WHAT));
    TRY(ALLOCATE(model->lets_touch, model->joint_count, WHAT));
    TRY(ALLOCATE(*scratch, 2 * (size_t)model->body_count + world->world_count + 2, WHAT));
    if (!own->counts)
        TRY(ALLOCATE(own->counts, world->world_count, WHAT));
    model_bodies(world, model);
    TRY(model_shapes(world, model));
    model_joints(world, model);
    TRY(mark_bodies_adrift(world, model));
    TRY(order_bodies(world, *scratch));
    TRY(rigid_take_model(&own->solver, model));
    if (own->loose_contacts)
        TRY(rigid_write_contacts(&own->solver, own->loose_contacts, own->loose_count));
    free(own->loose_contacts);
    own->loose_contacts = NULL, own->loose_count = 0;
    return rigid_chain_contacts(&own->solver);
}

tumble_status dynamics_refresh_model(tumble_world *world) {
    dynamics *own = &world->dynamics;
    TRY(dynamics_fetch_bodies(world));
    TRY(dynamics_fetch_joints(world));
    own->taken_bodies = own->taken_joints = 0;
    world->batch.rows[ROWS_BODIES].is_known = world->batch.rows[ROWS_COORDINATES].is_known = false;
    rigid_model model = {.body_count = (u32)world->bodies.count + 1,
                         .shape_count = (u32)world->bodies.collider_count,
                         .joint_count = (u32)own->joint_count,
                         .world_count = world->world_count};
    u32 *scratch = NULL;
    tumble_status status = hand_over(world, &model, &scratch);
    void *arrays[] = {model.bodies, model.states, model.loads,        model.labels,     model.offsets,
                      model.links,  model.terms,  model.joint_states, model.lets_touch, scratch};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    if (!status)
        own->taken_bodies = world->bodies.count, own->taken_joints = own->joint_count;
    return status;
}

static double mixed(double first, double second) {
    return isnan(first + second) ? 0 : sqrt(first * second);
}

// As a `surface`.
typedef struct wide_surface {
    double friction, restitution, rolling_friction, twisting_friction;
    speed_law by_speed;
    double unused[2];
} wide_surface;

static tumble_status send_friction_scales(tumble_world *world) {
    rigid_solver *solver = &world->dynamics.solver;
    bool scales_frictions = world_scales_frictions(world);
    if (solver->scales_frictions != scales_frictions)
        device_forget_replays(world->device);
    solver->scales_frictions = scales_frictions;
    double *scales;
    size_t count = solver->scales_frictions ? world->world_count : 0;
    TRY(ALLOCATE(scales, 4 * count, "frictions"));
    for (size_t i = 0; i < count; i++)
        vec3_store(scales + 4 * i, vec3_load(world->settings[i].friction_scales));
    tumble_status status = UPLOAD_REALS(world->device, solver->friction_scales, scales, count, "frictions");
    free(scales);
    return status;
}

tumble_status dynamics_refresh_surfaces(tumble_world *world) {
    TRY(send_friction_scales(world));
    const materials *materials = &world->materials;
    rigid_solver *solver = &world->dynamics.solver;
    size_t count = materials->names.count;
    wide_surface *surfaces;
    TRY(ALLOCATE(surfaces, count * count, "pairs of materials"));
    for (size_t i = 0; i < count * count; i++) {
        const tumble_material_def *a = materials->defs + i / count, *b = materials->defs + i % count;
        surfaces[i] =
            (wide_surface){mixed(a->friction, b->friction), mixed(a->restitution, b->restitution),
                           mixed(a->rolling_friction, b->rolling_friction),
                           mixed(a->twisting_friction, b->twisting_friction), .by_speed = mixed_speed_law(a, b)};
    }
    for (size_t i = 0; i < 2 * materials->override_count; i++) {
        const pair_override *pair = materials->overrides + i / 2;
        const double stated[] = {pair->friction, pair->restitution, pair->rolling_friction, pair->twisting_friction};
        wide_surface *own = surfaces + pair->materials[i % 2] * count + pair->materials[!(i % 2)];
        double *places[] = {&own->friction, &own->restitution, &own->rolling_friction, &own->twisting_friction};
        for (size_t k = 0; k < COUNT_OF(places); k++)
            *places[k] = isnan(stated[k]) ? *places[k] : stated[k];
        own->by_speed = isnan(pair->restitution) ? own->by_speed : pair->by_speed;
    }
    bool has_rebounds = false;
    for (size_t i = 0; i < count * count; i++)
        has_rebounds |= surfaces[i].restitution > 0;
    if (has_rebounds != solver->has_rebounds || count != solver->material_count)
        device_forget_replays(world->device);
    solver->has_rebounds = has_rebounds, solver->material_count = (u32)count;
    tumble_status status =
        UPLOAD_REALS(world->device, solver->surfaces, (const double *)surfaces, count * count, "pairs of materials");
    free(surfaces);
    return status;
}

void dynamics_release(dynamics *dynamics) {
    rigid_release(&dynamics->solver);
    name_list_free(&dynamics->joint_names);
    free(dynamics->bodies), free(dynamics->joints), free(dynamics->loose_contacts);
    free(dynamics->counts), free(dynamics->readings), free(dynamics->contacts);
}
