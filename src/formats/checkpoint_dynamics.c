// Dynamic bodies, joints and their warm starts in a checkpoint.
#include "formats/checkpoint_table.h"

static const table_layout SETTINGS = {.dataset = "/dynamics/settings",
                                      sizeof(dynamics),
                                      {WORDS(dynamics, settings.substeps), WORDS(dynamics, settings.iterations),
                                       WORDS(dynamics, settings.sleep), WORDS(dynamics, next_joint_id)}};
static const table_layout BODIES = {
    "/dynamics/bodies",
    sizeof(body_record),
    {DOUBLES(body_record, principal),
     DOUBLES(body_record, moments),
     DOUBLES(body_record, mass),
     DOUBLES(body_record, force),
     DOUBLES(body_record, torque),
     WORDS(body_record, layers),
     WORDS(body_record, meets),
     WORDS(body_record, group),
     WORDS(body_record, is_removed),
     {offsetof(body_record, state), offsetof(rigid_state, is_asleep) / DOUBLE_BYTES, FIELD_DOUBLES},
     WORDS(body_record, state.is_asleep),
     DOUBLES(body_record, load)},
    .slicing = SLICES_DIVIDE};
static const table_layout MESH_USES = {
    "/dynamics/mesh_uses", sizeof(collider), {WORDS(collider, solid.mesh_use)}, .slicing = SLICES_DIVIDE};
static const table_layout JOINTS = {"/dynamics/joints",
                                    sizeof(joint_record),
                                    {WORDS(joint_record, id), WORDS(joint_record, leader), WORDS(joint_record, bodies),
                                     WORDS(joint_record, type), WORDS(joint_record, lets_touch),
                                     DOUBLES(joint_record, terms), DOUBLES(joint_record, state)},
                                    SLICES_DIVIDE,
                                    {WORDS(joint_record, bodies), false}};
static const table_layout CONTACTS = {
    "/dynamics/contacts",
    sizeof(wide_contact),
    {WORDS(wide_contact, shapes), WORDS(wide_contact, tag), DOUBLES(wide_contact, normal),
     DOUBLES(wide_contact, between), DOUBLES(wide_contact, drag), DOUBLES(wide_contact, pushes),
     DOUBLES(wide_contact, roll), DOUBLES(wide_contact, points), DOUBLES(wide_contact, memo),
     DOUBLES(wide_contact, force), DOUBLES(wide_contact, torque)},
    SLICES_PICK_OUT,
    {WORDS(wide_contact, shapes), true}};
static const char *const JOINT_NAMES = "/dynamics/joint_names";

static tumble_status write_contacts(checkpoint_file *file, dynamics *own) {
    if (own->loose_contacts)
        return checkpoint_write_table(file, &CONTACTS, own->loose_contacts, own->loose_count);
    wide_contact *contacts;
    size_t count;
    tumble_status status = rigid_read_contacts(&own->solver, &contacts, &count);
    if (!status)
        status = checkpoint_write_table(file, &CONTACTS, contacts, count);
    free(contacts);
    return status;
}

tumble_status checkpoint_write_dynamics(checkpoint_file *file, tumble_world *world) {
    dynamics *own = &world->dynamics;
    const body_table *table = &world->bodies;
    TRY(dynamics_fetch_bodies(world));
    TRY(dynamics_fetch_joints(world));
    for (size_t i = 0; i < table->count; i++)
        if (table->bodies[i].motion != TUMBLE_MOTION_DYNAMIC)
            own->bodies[i].state = (rigid_state){0};
    TRY(checkpoint_make_index_group(file, "/dynamics"));
    TRY(checkpoint_write_table(file, &SETTINGS, own, 1));
    TRY(checkpoint_write_table(file, &BODIES, own->bodies, table->count));
    TRY(checkpoint_write_table(file, &MESH_USES, table->colliders, table->collider_count));
    TRY(checkpoint_write_names(file, JOINT_NAMES, &own->joint_names));
    TRY(checkpoint_write_table(file, &JOINTS, own->joints, own->joint_count));
    return write_contacts(file, own);
}

static tumble_status check_bodies(tumble_world *world) {
    dynamics *own = &world->dynamics;
    for (size_t i = 0; i < world->bodies.count; i++) {
        const body_record *record = own->bodies + i;
        own->removed_bodies += record->is_removed != 0;
        if (world->bodies.bodies[i].motion != TUMBLE_MOTION_DYNAMIC)
            continue;
        REQUIRE(record->mass > 0 && record->moments.x > 0 && record->moments.y > 0 && record->moments.z > 0 &&
                    is_finite_state(record->state) && !record->is_removed,
                "body %zu has no mass or no finite motion", i);
        own->dynamic_count++, world->materials.uses[world->bodies.bodies[i].material].dynamic_bodies++;
    }
    return TUMBLE_OK;
}

static tumble_status check_links(const tumble_world *world) {
    const dynamics *own = &world->dynamics;
    for (size_t i = 0; i < own->joint_count; i++) {
        const joint_record *joint = own->joints + i;
        u32 higher = MAX(joint->bodies[0], joint->bodies[1]);
        REQUIRE(joint->id < own->next_joint_id && (i == 0 || joint->id > joint[-1].id) && joint->type <= JOINT_ROD &&
                    (higher == NO_BODY || higher < world->bodies.count) && joint->bodies[0] != joint->bodies[1] &&
                    (body_is_dynamic(&world->bodies, joint->bodies[0]) ||
                     body_is_dynamic(&world->bodies, joint->bodies[1])),
                "joint %zu refers to something that does not exist", i);
    }
    for (size_t i = 0; i < own->loose_count; i++) {
        const wide_contact *contact = own->loose_contacts + i;
        u32 tag = contact->tag;
        REQUIRE(MAX(contact->shapes[0], contact->shapes[1]) < world->bodies.collider_count && tag_points(tag) >= 1 &&
                    tag_points(tag) <= MOST_POINTS && tag_patch(tag) < MOST_PATCHES &&
                    (tag_colour(tag) < CONTACT_COLOURS || tag_colour(tag) == OVERFLOW_COLOUR),
                "contact %zu refers to something that does not exist", i);
    }
    return TUMBLE_OK;
}

static tumble_status read_mesh_uses(checkpoint_file *file, body_table *table) {
    collider *uses = NULL;
    size_t count = 0;
    tumble_status status = checkpoint_read_table(file, &MESH_USES, &uses, &count);
    for (size_t i = 0; i < table->collider_count && !status; i++)
        if (count != table->collider_count || uses[i].solid.mesh_use > MESH_GROUND)
            status = FAIL(TUMBLE_BAD_INPUT, "%s: %s does not match the shapes", file->path, MESH_USES.dataset);
        else
            table->colliders[i].solid.mesh_use = uses[i].solid.mesh_use;
    free(uses);
    return status;
}

static tumble_status restore(tumble_world *world, tumble_solver_def settings) {
    dynamics *own = &world->dynamics;
    REQUIRE(own->body_capacity == world->bodies.count && own->joint_names.count == own->joint_count,
            "its tables of bodies or of joints differ in length");
    TRY(tumble_set_solver(world, &settings));
    TRY(check_bodies(world));
    own->may_have_sleepers = true;
    TRY(check_links(world));
    dynamics_chain_joints(world);
    return TUMBLE_OK;
}

// Version 1 has walls alone, with none of this.
tumble_status checkpoint_read_dynamics(checkpoint_file *file, tumble_world *world) {
    dynamics *own = &world->dynamics;
    if (!hdf5_has(file->file, "/dynamics")) {
        for (size_t i = 0; i < world->bodies.count; i++)
            own->bodies[i] = wall_record();
        return checkpoint_blame(file, check_bodies(world));
    }
    free(own->bodies);
    own->bodies = NULL;
    TRY(checkpoint_read_row(file, &SETTINGS, own));
    TRY(checkpoint_read_table(file, &BODIES, &own->bodies, &own->body_capacity));
    TRY(read_mesh_uses(file, &world->bodies));
    TRY(checkpoint_read_names(file, JOINT_NAMES, &own->joint_names));
    TRY(checkpoint_read_table(file, &JOINTS, &own->joints, &own->joint_count));
    own->joint_capacity = own->joint_count;
    TRY(checkpoint_read_table(file, &CONTACTS, &own->loose_contacts, &own->loose_count));
    return checkpoint_blame(file, restore(world, own->settings));
}
