// Adding particles.
#include "core/memory.h"
#include "core/sized.h"
#include "world/world.h"

#define COLUMN_INFO(name, element, scalar, rule) {#name, sizeof(element), scalar, rule},
const column_info PARTICLE_COLUMN_INFO[PARTICLE_COLUMNS] = {STATE_COLUMNS(COLUMN_INFO) DERIVED_COLUMNS(COLUMN_INFO)};

size_t particle_column_width(particle_column column) {
    const column_info *info = &PARTICLE_COLUMN_INFO[column];
    return info->element_bytes / (info->scalar == SCALAR_U32 ? sizeof(u32) : sizeof(u64));
}

u64 particle_bytes(void) {
    u64 bytes = 0;
    for (size_t i = 0; i < PARTICLE_COLUMNS; i++)
        bytes += PARTICLE_COLUMN_INFO[i].element_bytes;
    return bytes;
}

// What is wrong with the scalar at `place`, or NULL.
static const char *find_fault(const tumble_world *world, column_rule rule, const void *values, size_t place,
                              tumble_id id) {
    if (rule == RULE_ID)
        return ((const u64 *)values)[place] == id ? NULL : "is out of order";
    if (rule == RULE_WORLD || rule == RULE_GROUP)
        return ((const u32 *)values)[place] < (rule == RULE_WORLD ? world->world_count : world->groups.count)
                   ? NULL
                   : "does not exist";
    double value = ((const double *)values)[place];
    if (!isfinite(value))
        return isnan(value) ? "is NaN" : "is infinite";
    bool may_be_negative = rule == RULE_FINITE || (rule == RULE_SOFTENING && value == TUMBLE_WORLD_SOFTENING);
    return value < 0 && !may_be_negative ? "is negative" : NULL;
}

tumble_status particles_check(const tumble_world *world, particle_column column, tumble_selection bodies,
                              const void *values) {
    const column_info *info = &PARTICLE_COLUMN_INFO[column];
    size_t width = particle_column_width(column);
    for (size_t i = 0; i < bodies.count && info->rule != RULE_ANY; i++) {
        tumble_id id = bodies.ids ? bodies.ids[i] : bodies.first + i;
        for (size_t place = i * width; place < (i + 1) * width; place++) {
            const char *fault = find_fault(world, info->rule, values, place, id);
            REQUIRE(!fault, "the %s of particle %llu %s", info->name, (unsigned long long)id, fault);
        }
    }
    return TUMBLE_OK;
}

// Finding this out a column at a time would first fill the memory, and perhaps have the process killed.
static tumble_status check_room(const device *device, u64 count) {
    u64 bytes = count * particle_bytes(), room = device->is_mapped ? memory_limit() : device->info.memory_bytes;
    if (bytes > room)
        return FAIL(TUMBLE_NO_MEMORY, "out of memory on %s: %llu bytes for %llu particles, and it has %llu",
                    device->is_mapped ? "the host" : device->info.name, (unsigned long long)bytes,
                    (unsigned long long)count, (unsigned long long)room);
    return TUMBLE_OK;
}

tumble_status particles_reserve(tumble_world *world, size_t more) {
    particles *particles = &world->particles;
    REQUIRE(more <= TUMBLE_MAX_PARTICLES - particles->owned,
            "%zu more particles would pass the limit of %u on one device", more, TUMBLE_MAX_PARTICLES);
    TRY(check_room(world->device, particles->owned + more));
    for (int column = 0; column < PARTICLE_COLUMNS; column++)
        TRY(buffer_reserve(world->device, &particles->columns[column], particles->owned + more,
                           PARTICLE_COLUMN_INFO[column].element_bytes,
                           world->device->is_mapped ? MEMORY_MAPPED : MEMORY_DEVICE, "particles"));
    return TUMBLE_OK;
}

tumble_status particles_append(tumble_world *world, size_t count, const void *const columns[PARTICLE_STATE_COLUMNS]) {
    particles *particles = &world->particles;
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        TRY(particles_check(world, column, tumble_range(particles->owned, count), columns[column]));
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        TRY(buffer_write(particles->columns[column], particles->owned, count, columns[column]));
    particles->owned += (u32)count;
    world->stale |= AFTER_MEMBERS;
    return TUMBLE_OK;
}

tumble_status particles_download(const particles *particles, particle_column column, void *pointer_to_array) {
    size_t count = (size_t)particles->owned + particles->ghosts;
    void *array = memory_allocate(count, PARTICLE_COLUMN_INFO[column].element_bytes, "a copy of the particles");
    memcpy(pointer_to_array, &array, sizeof array);
    return array ? buffer_read(particles->columns[column], 0, count, array) : TUMBLE_NO_MEMORY;
}

// Makes an array for each column the caller did not give.
static tumble_status fill_in(const tumble_world *world, const tumble_particles_def *def, u32 group,
                             const void **columns, void **made) {
    const vec3 at_rest = {0};
    const double no_mass = 0, softening = TUMBLE_WORLD_SOFTENING;
    const u64 no_id = TUMBLE_NO_SOURCE_ID;
    const u32 type = TUMBLE_TYPE_DARK, world_index = (u32)def->world_index;
    u64 id;
    const void *const defaults[PARTICLE_STATE_COLUMNS] = {[PARTICLE_position] = &at_rest,
                                                          [PARTICLE_velocity] = &at_rest,
                                                          [PARTICLE_mass] = &no_mass,
                                                          [PARTICLE_softening] = &softening,
                                                          [PARTICLE_id] = &id,
                                                          [PARTICLE_source_id] = &no_id,
                                                          [PARTICLE_world] = &world_index,
                                                          [PARTICLE_group] = &group,
                                                          [PARTICLE_type] = &type};
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++) {
        if (columns[column])
            continue;
        size_t bytes = PARTICLE_COLUMN_INFO[column].element_bytes;
        columns[column] = made[column] = memory_allocate(def->count, bytes, "new particles");
        if (!made[column])
            return TUMBLE_NO_MEMORY;
        for (size_t i = 0; i < def->count; i++) {
            id = world->particles.owned + i;
            memcpy((char *)made[column] + i * bytes, defaults[column], bytes);
        }
    }
    return TUMBLE_OK;
}

static tumble_status add_to_group(tumble_world *world, const tumble_particles_def *def, u32 group) {
    const void *columns[PARTICLE_STATE_COLUMNS] = {
        [PARTICLE_position] = def->positions,   [PARTICLE_velocity] = def->velocities,  [PARTICLE_mass] = def->masses,
        [PARTICLE_softening] = def->softenings, [PARTICLE_source_id] = def->source_ids, [PARTICLE_type] = def->types};
    void *made[PARTICLE_STATE_COLUMNS] = {0};
    tumble_status status = fill_in(world, def, group, columns, made);
    if (!status)
        status = particles_append(world, def->count, columns);
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        free(made[column]);
    return status;
}

tumble_status tumble_add_particles(tumble_world *world, const tumble_particles_def *def, tumble_id *first_id) {
    tumble_particles_def whole = tumble_default_particles();
    world_range range;
    TRY(sized_read(&whole, def, "tumble_particles_def"));
    REQUIRE(whole.world_index != TUMBLE_ALL_WORLDS, "particles are added to one world at a time");
    TRY(world_select(world, whole.world_index, &range));
    REQUIRE(whole.positions || !whole.count, "the particles' positions are NULL");
    TRY(particles_reserve(world, whole.count));

    const char *name = whole.group ? whole.group : "particles";
    u32 group = world->groups.count, first = world->particles.owned;
    bool is_new = !name_list_find(&world->groups, name, &group);
    if (is_new) {
        TRY(cohorts_check_count(world->world_count, group + 1));
        TRY(name_list_add(&world->groups, name));
    }
    tumble_status status = add_to_group(world, &whole, group);
    if (status && is_new)
        name_list_drop_last(&world->groups);
    if (!status && first_id)
        *first_id = first;
    return status;
}

uint64_t tumble_count(const tumble_world *world) {
    return world ? world->particles.owned : 0;
}

uint32_t tumble_group_count(const tumble_world *world) {
    return world ? world->groups.count : 0;
}

const char *tumble_group_name(const tumble_world *world, uint32_t group) {
    return group < tumble_group_count(world) ? world->groups.names[group] : NULL;
}
