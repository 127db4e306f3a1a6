// Setting gravity and damping. The device sees the change at the next refresh.
#include "core/memory.h"
#include "core/sized.h"
#include "world/world.h"

static tumble_status check_amount(double value, const char *name) {
    REQUIRE(isfinite(value) && value >= 0, "%s must be finite and not negative, not %g", name, value);
    return TUMBLE_OK;
}

tumble_status tumble_set_uniform_gravity(tumble_world *world, int32_t world_index, const double acceleration[3]) {
    world_range range;
    TRY(world_select(world, world_index, &range));
    REQUIRE(acceleration && vec3_is_finite(vec3_load(acceleration)), "uniform gravity must be three finite numbers");
    for (u32 i = range.first; i < range.end; i++)
        vec3_store(world->settings[i].uniform, vec3_load(acceleration));
    world->stale |= AFTER_FIELDS;
    return dynamics_wake_all(world);
}

tumble_status tumble_set_gravitational_constant(tumble_world *world, int32_t world_index, double G) {
    world_range range;
    TRY(world_select(world, world_index, &range));
    TRY(check_amount(G, "G"));
    for (u32 i = range.first; i < range.end; i++)
        world->settings[i].G = G;
    held_note_new_law(world);
    return TUMBLE_OK;
}

tumble_status tumble_set_softening(tumble_world *world, int32_t world_index, double softening) {
    world_range range;
    TRY(world_select(world, world_index, &range));
    TRY(check_amount(softening, "the softening"));
    for (u32 i = range.first; i < range.end; i++)
        world->settings[i].softening = softening;
    world->mutual.is_tuned = false;
    held_note_new_law(world);
    return TUMBLE_OK;
}

static tumble_status read_field(const tumble_world *world, const tumble_field_def *callers, tumble_field_def *def) {
    world_range range;
    *def = tumble_default_field();
    TRY(sized_read(def, callers, "tumble_field_def"));
    TRY(world_select(world, def->world_index, &range));
    REQUIRE((unsigned)def->model <= TUMBLE_FIELD_MIYAMOTO_NAGAI, "%d is not a model of a field", def->model);
    TRY(check_amount(def->G, "a field's G"));
    TRY(check_amount(def->mass, "a field's mass"));
    TRY(check_amount(def->G * def->mass, "a field's G times its mass"));
    TRY(check_amount(def->scale_radius, "a field's scale radius"));
    TRY(check_amount(def->scale_height, "a field's scale height"));
    REQUIRE(vec3_is_finite(vec3_load(def->position)), "a field's position must be finite");
    REQUIRE(def->model != TUMBLE_FIELD_POINT_MASS || def->scale_radius == 0, "a point mass has no scale radius");
    REQUIRE(def->model != TUMBLE_FIELD_NFW || def->scale_radius > 0, "an NFW halo needs a scale radius above zero");
    REQUIRE(def->model != TUMBLE_FIELD_HERNQUIST || def->scale_radius > 0,
            "a Hernquist sphere needs a scale radius above zero");
    REQUIRE(def->model == TUMBLE_FIELD_MIYAMOTO_NAGAI || def->scale_height == 0,
            "only a Miyamoto-Nagai disc has a scale height");
    return TUMBLE_OK;
}

tumble_status tumble_add_field(tumble_world *world, const tumble_field_def *def, uint32_t *field) {
    tumble_field_def whole;
    TRY(read_field(world, def, &whole));
    TRY(GROW(world->fields, world->field_capacity, world->field_count + 1, "fields"));
    if (field)
        *field = (u32)world->field_count;
    world->fields[world->field_count++] = whole;
    world->stale |= AFTER_FIELDS;
    device_forget_replays(world->device);
    return dynamics_wake_all(world);
}

tumble_status tumble_set_field(tumble_world *world, uint32_t field, const tumble_field_def *def) {
    tumble_field_def whole;
    TRY(read_field(world, def, &whole));
    REQUIRE(field < world->field_count, "there is no field %u: the world has %zu", field, world->field_count);
    world->fields[field] = whole;
    world->stale |= AFTER_FIELDS;
    return dynamics_wake_all(world);
}

// Fills `list` with the other worlds' entries, then these worlds' new ones.
static tumble_status list_damped_groups(const tumble_world *world, world_range range, const tumble_damping_def *def,
                                        damped_group *list, size_t *count) {
    for (size_t i = 0; i < world->damped_group_count; i++)
        if (world->damped_groups[i].world < range.first || world->damped_groups[i].world >= range.end)
            list[(*count)++] = world->damped_groups[i];
    for (size_t i = 0; i < def->group_count; i++) {
        u32 group;
        REQUIRE(def->groups && def->groups[i], "the name of a group to damp is NULL");
        REQUIRE(name_list_find(&world->groups, def->groups[i], &group), "there is no group \"%s\" to damp",
                def->groups[i]);
        for (u32 index = range.first; index < range.end; index++)
            list[(*count)++] = (damped_group){index, group};
    }
    return TUMBLE_OK;
}

tumble_status tumble_set_damping(tumble_world *world, int32_t world_index, const tumble_damping_def *def) {
    tumble_damping_def whole = tumble_default_damping();
    world_range range;
    TRY(sized_read(&whole, def, "tumble_damping_def"));
    TRY(world_select(world, world_index, &range));
    TRY(check_amount(whole.linear, "the damping rate"));
    TRY(check_amount(whole.angular, "the angular damping rate"));
    REQUIRE(whole.group_count <= UINT32_MAX, "%zu groups to damp are more than a world can hold", whole.group_count);
    damped_group *list;
    size_t count = 0;
    TRY(ALLOCATE(list, world->damped_group_count + whole.group_count * (range.end - range.first), "damping"));
    tumble_status status = list_damped_groups(world, range, &whole, list, &count);
    if (status) {
        free(list);
        return status;
    }
    free(world->damped_groups);
    world->damped_groups = list;
    world->damped_group_count = count;
    for (u32 i = range.first; i < range.end; i++) {
        world->settings[i].damping_rate = whole.linear;
        world->settings[i].spin_damping_rate = whole.angular;
        world->settings[i].damps_internally = whole.internal;
        world->settings[i].damps_all_groups = whole.group_count == 0;
    }
    world->stale |= AFTER_SETTINGS;
    return TUMBLE_OK;
}
