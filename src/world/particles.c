// Adding rows.
#include "core/memory.h"
#include "core/sized.h"
#include "world/part/part.h"
#include "world/world.h"

#include <float.h>

#define COLUMN_INFO(name, element, scalar, rule) {#name, sizeof(element), scalar, rule},
const column_info PARTICLE_COLUMN_INFO[PARTICLE_COLUMNS] = {
    STATE_COLUMNS(COLUMN_INFO) GRAIN_COLUMNS(COLUMN_INFO) BLOCK_COLUMNS(COLUMN_INFO) DERIVED_COLUMNS(COLUMN_INFO)};

size_t particle_column_width(particle_column column) {
    const column_info *info = &PARTICLE_COLUMN_INFO[column];
    return info->element_bytes / (info->scalar == SCALAR_U32 ? sizeof(u32) : sizeof(u64));
}

u64 particle_bytes(size_t first, size_t end) {
    u64 bytes = 0;
    for (size_t i = first; i < end; i++)
        bytes += PARTICLE_COLUMN_INFO[i].element_bytes;
    return bytes;
}

// What is wrong with the scalar at `place`, or NULL.
static const char *find_fault(const tumble_world *world, column_rule rule, const void *values, size_t place) {
    if (rule == RULE_ID) {
        const u64 *ids = values;
        return ids[place] >= (place ? ids[place - 1] + 1 : world->particles.last_id) && ids[place] < INT64_MAX
                   ? NULL
                   : "is out of order";
    }
    if (rule >= RULE_WORLD) {
        const u32 counts[] = {world->world_count, world->groups.count, FORM_CLUMP + (u32)world->granular.template_count,
                              MAX(world->materials.names.count, 1)};
        u32 number = ((const u32 *)values)[place] & ~(rule == RULE_MATERIAL ? MATERIAL_FIXED : 0);
        return number < counts[rule - RULE_WORLD] ? NULL : "does not exist";
    }
    double value = ((const double *)values)[place];
    if (!isfinite(value))
        return isnan(value) ? "is NaN" : "is infinite";
    if (rule == RULE_REAL && world->device->precision == TUMBLE_PRECISION_MIXED && fabs(value) > FLT_MAX)
        return "is too large for mixed precision: change the units, or use double precision";
    bool may_be_negative =
        rule == RULE_FINITE || rule == RULE_REAL || (rule == RULE_SOFTENING && value == TUMBLE_WORLD_SOFTENING);
    return value < 0 && !may_be_negative ? "is negative" : NULL;
}

tumble_status particles_check(const tumble_world *world, particle_column column, tumble_selection bodies,
                              const void *values, const char *noun) {
    const column_info *info = &PARTICLE_COLUMN_INFO[column];
    size_t width = particle_column_width(column);
    for (size_t i = 0; i < bodies.count && info->rule != RULE_ANY; i++) {
        tumble_id id = bodies.ids ? bodies.ids[i] : bodies.first + i;
        for (size_t place = i * width; place < (i + 1) * width; place++) {
            const char *fault = find_fault(world, info->rule, values, place);
            REQUIRE(!fault, "the %s of %s %llu %s", info->name, noun, (unsigned long long)id, fault);
        }
    }
    return TUMBLE_OK;
}

// Finding this out a column at a time would first fill the memory, and perhaps have the process killed.
static tumble_status check_room(const device *device, u64 count) {
    u64 bytes = count *
                (particle_bytes(0, PARTICLE_spin) + particle_bytes(PARTICLE_mutual_acceleration, PARTICLE_contacts)),
        room = device->is_mapped ? memory_limit() : device->info.memory_bytes;
    if (bytes > room)
        return FAIL(TUMBLE_NO_MEMORY, "out of memory on %s: %llu bytes for %llu particles, and it has %llu",
                    device->is_mapped ? "the host" : device->info.name, (unsigned long long)bytes,
                    (unsigned long long)count, (unsigned long long)room);
    return TUMBLE_OK;
}

static tumble_status reserve_column(tumble_world *world, particle_column column, size_t count) {
    return buffer_reserve(world->device, &world->particles.columns[column], count,
                          PARTICLE_COLUMN_INFO[column].element_bytes,
                          world->device->is_mapped ? MEMORY_MAPPED : MEMORY_DEVICE, "particles");
}

tumble_status particles_need(tumble_world *world, particle_column column) {
    return world->particles.columns[column] ? TUMBLE_OK
                                            : reserve_column(world, column, world->particles.position.buffer->capacity);
}

tumble_status particles_reserve(tumble_world *world, size_t more) {
    particles *particles = &world->particles;
    REQUIRE(more <= TUMBLE_MAX_PARTICLES - particles->owned,
            "%zu more particles would pass the limit of %u on one device", more, TUMBLE_MAX_PARTICLES);
    TRY(check_room(world->device, particles->owned + more));
    for (int column = 0; column < PARTICLE_COLUMNS; column++)
        if (column < PARTICLE_spin || particles->columns[column])
            TRY(reserve_column(world, column, particles->owned + more));
    return TUMBLE_OK;
}

tumble_status particles_append(tumble_world *world, size_t count, const void *const columns[PARTICLE_STATE_COLUMNS]) {
    particles *particles = &world->particles;
    const u64 *ids = columns[PARTICLE_id];
    const u32 *forms = particles->form.buffer ? columns[PARTICLE_form] : NULL;
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        if (particles->columns[column])
            TRY(particles_check(world, column, tumble_list(ids, count), columns[column],
                                forms && count && forms[0] ? "grain" : "particle"));
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        if (particles->columns[column])
            TRY(buffer_write(particles->columns[column], particles->owned, count, columns[column]));
    if (forms)
        TRY(granular_note_rows(world, forms, (u32)count));
    for (size_t i = 0; i < count; i++)
        particles->point_masses += !forms || forms[i] == FORM_PARTICLE;
    particles->owned += (u32)count;
    particles->last_id = count ? ids[count - 1] + 1 : particles->last_id;
    world->next_id = MAX(world->next_id, particles->last_id);
    world->mutual.is_tuned = false;
    world->stale |= AFTER_MEMBERS | DERIVED_GRAINS | DERIVED_BODY_MOTION;
    return TUMBLE_OK;
}

tumble_status particles_download(const particles *particles, particle_column column, void *pointer_to_array) {
    size_t count = particles_row_count(particles);
    void *array = memory_allocate(count, PARTICLE_COLUMN_INFO[column].element_bytes, "a copy of the particles");
    memcpy(pointer_to_array, &array, sizeof array);
    return array ? buffer_read(particles->columns[column], 0, count, array) : TUMBLE_NO_MEMORY;
}

// Makes an array for each column the caller did not give.
static tumble_status fill_in(const tumble_world *world, const new_rows *rows, u32 group, const void **columns,
                             void **made) {
    const quaternion zero = {0};
    const double softening = TUMBLE_WORLD_SOFTENING;
    const u64 no_id = TUMBLE_NO_SOURCE_ID;
    const u32 type = TUMBLE_TYPE_DARK, world_index = (u32)rows->world_index;
    u64 id;
    const void *const defaults[PARTICLE_STATE_COLUMNS] = {
        [PARTICLE_softening] = &softening, [PARTICLE_id] = &id,       [PARTICLE_source_id] = &no_id,
        [PARTICLE_world] = &world_index,   [PARTICLE_group] = &group, [PARTICLE_type] = &type};
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++) {
        columns[column] = rows->columns[column];
        if (columns[column] || !world->particles.columns[column])
            continue;
        size_t bytes = PARTICLE_COLUMN_INFO[column].element_bytes;
        const void *value = rows->common[column] ? rows->common[column] : defaults[column] ? defaults[column] : &zero;
        columns[column] = made[column] = memory_allocate(rows->count, bytes, "new particles");
        if (!made[column])
            return TUMBLE_NO_MEMORY;
        for (size_t i = 0; i < rows->count; i++) {
            id = world->next_id + i;
            memcpy((char *)made[column] + i * bytes, value, bytes);
        }
    }
    return TUMBLE_OK;
}

static tumble_status add_to_group(tumble_world *world, const new_rows *rows, u32 group) {
    const void *columns[PARTICLE_STATE_COLUMNS];
    void *made[PARTICLE_STATE_COLUMNS] = {0};
    tumble_status status = fill_in(world, rows, group, columns, made);
    if (!status)
        status = particles_append(world, rows->count, columns);
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        free(made[column]);
    return status;
}

tumble_status particles_add(tumble_world *world, const new_rows *rows, tumble_id *first_id) {
    TRY(particles_reserve(world, rows->count));
    if (domain_is_bounded(&world->granular.domain)) // so that box_admit will need no memory
        TRY(box_send(world));
    u32 group = world->groups.count;
    u64 first = world->next_id;
    bool is_new = !name_list_find(&world->groups, rows->group, &group);
    if (is_new) {
        TRY(cohorts_check_count(world->world_count, group + 1));
        TRY(name_list_add(&world->groups, rows->group));
    }
    tumble_status status = add_to_group(world, rows, group);
    if (status && is_new)
        name_list_drop_last(&world->groups);
    if (!status && first_id)
        *first_id = first;
    return status;
}

tumble_status tumble_add_particles(tumble_world *world, const tumble_particles_def *def, tumble_id *first_id) {
    tumble_particles_def whole = tumble_default_particles();
    TRY(sized_read(&whole, def, "tumble_particles_def"));
    TRY(world_check_one(world, whole.world_index, "particles are added to one world at a time"));
    REQUIRE(whole.positions || !whole.count, "the particles' positions are NULL");
    new_rows rows = {whole.count,
                     {[PARTICLE_position] = whole.positions,
                      [PARTICLE_velocity] = whole.velocities,
                      [PARTICLE_mass] = whole.masses,
                      [PARTICLE_softening] = whole.softenings,
                      [PARTICLE_source_id] = whole.source_ids,
                      [PARTICLE_type] = whole.types},
                     .group = whole.group ? whole.group : "particles",
                     .world_index = whole.world_index};
    u32 first_row = world->particles.owned;
    TRY(particles_add(world, &rows, first_id));
    return box_admit(world, first_row);
}

tumble_status tumble_reserve_particles(tumble_world *world, uint64_t more) {
    REQUIRE(world, "the world is NULL");
    return particles_reserve(world, more);
}

uint64_t tumble_count(const tumble_world *world) {
    if (world && world->part)
        return world->part->whole_count;
    return world ? world->particles.owned - world->granular.solver.gone_grains : 0;
}

uint32_t tumble_group_count(const tumble_world *world) {
    return world ? world->groups.count : 0;
}

const char *tumble_group_name(const tumble_world *world, uint32_t group) {
    return group < tumble_group_count(world) ? world->groups.names[group] : NULL;
}
