// Closing up the tables after bodies and joints were removed.
#include "core/memory.h"
#include "world/world.h"

// Keeps the names of those that have a new number.
static tumble_status close_up_names(name_list *names, const u32 *numbers) {
    name_list kept = {0};
    tumble_status status = TUMBLE_OK;
    for (u32 i = 0; i < names->count && !status; i++)
        status = numbers[i] == NO_BODY ? TUMBLE_OK : name_list_add(&kept, names->names[i]);
    name_list_free(status ? &kept : names);
    *names = status ? *names : kept;
    return status;
}

static tumble_status close_up_joints(dynamics *own, u32 *numbers) {
    u32 count = 0;
    for (size_t i = 0; i < own->joint_count; i++)
        numbers[i] = own->joints[i].is_removed ? NO_BODY : count++;
    TRY(close_up_names(&own->joint_names, numbers));
    for (size_t i = 0; i < own->joint_count; i++)
        if (numbers[i] != NO_BODY)
            own->joints[numbers[i]] = own->joints[i];
    own->joint_count = count, own->removed_joints = 0;
    return TUMBLE_OK;
}

static void renumber_contacts(dynamics *own, const u32 *shape_numbers) {
    size_t count = 0;
    for (size_t i = 0; i < own->loose_count; i++) {
        wide_contact contact = own->loose_contacts[i];
        contact.shapes[0] = shape_numbers[contact.shapes[0]], contact.shapes[1] = shape_numbers[contact.shapes[1]];
        if (contact.shapes[0] != NO_BODY && contact.shapes[1] != NO_BODY)
            own->loose_contacts[count++] = contact;
    }
    own->loose_count = count;
}

static tumble_status close_up_bodies(tumble_world *world, u32 *numbers, u32 *shape_numbers) {
    dynamics *own = &world->dynamics;
    body_table *table = &world->bodies;
    u32 count = 0, shapes = 0;
    for (size_t i = 0; i < table->count; i++)
        numbers[i] = own->bodies[i].is_removed ? NO_BODY : count++;
    tumble_status status =
        own->loose_contacts ? TUMBLE_OK : rigid_read_contacts(&own->solver, &own->loose_contacts, &own->loose_count);
    if (status) {
        free(own->loose_contacts);
        own->loose_contacts = NULL;
        return status;
    }
    TRY(close_up_names(&table->names, numbers));
    for (size_t i = 0; i < table->count; i++)
        if (numbers[i] != NO_BODY) {
            table->bodies[numbers[i]] = table->bodies[i], table->motions[numbers[i]] = table->motions[i];
            own->bodies[numbers[i]] = own->bodies[i];
        }
    for (size_t i = 0; i < table->collider_count; i++) {
        collider moved = table->colliders[i];
        moved.body = numbers[moved.body];
        shape_numbers[i] = moved.body == NO_BODY ? NO_BODY : shapes;
        if (moved.body != NO_BODY)
            table->colliders[shapes++] = moved;
    }
    for (size_t end = 0; end < 2 * own->joint_count; end++) {
        u32 *body = &own->joints[end / 2].bodies[end % 2];
        *body = *body == NO_BODY ? NO_BODY : numbers[*body];
    }
    renumber_contacts(own, shape_numbers);
    table->count = count, table->collider_count = shapes, own->removed_bodies = 0;
    return TUMBLE_OK;
}

// Grains know walls by their numbers, so in their world a removed one stays in the table, absent.
tumble_status dynamics_clear_removed(tumble_world *world) {
    dynamics *own = &world->dynamics;
    bool closes_bodies = own->removed_bodies && !world->granular.has_grains;
    if (!closes_bodies && !own->removed_joints)
        return TUMBLE_OK;
    TRY(dynamics_fetch_bodies(world));
    TRY(dynamics_fetch_joints(world));
    own->taken_bodies = own->taken_joints = 0;
    size_t most = MAX(world->bodies.count, own->joint_count);
    u32 *numbers;
    TRY(ALLOCATE(numbers, most + world->bodies.collider_count, "removing bodies"));
    tumble_status status = close_up_joints(own, numbers);
    if (!status && closes_bodies)
        status = close_up_bodies(world, numbers, numbers + most);
    free(numbers);
    dynamics_chain_joints(world);
    return status;
}
