// Each world's gravity and damping, and the fixed potentials, in a checkpoint.
#include "core/digest.h"
#include "formats/checkpoint_table.h"

// The columns of /worlds and of /fields.
enum {
    WORLD_UNIFORM = 0,
    WORLD_G = 3,
    WORLD_SOFTENING,
    WORLD_DAMPING,
    WORLD_INTERNAL,
    WORLD_ALL_GROUPS,
    WORLD_SPIN_DAMPING,
    WORLD_WIDTH
};
enum { FIXED_MODEL, FIXED_WORLD, FIXED_G, FIXED_MASS, FIXED_RADIUS, FIXED_HEIGHT, FIXED_POSITION, FIXED_WIDTH = 9 };

static tumble_status write_forces(hdf5_file *file, const tumble_world *world, double *rows, u64 *digest) {
    for (size_t i = 0; i < world->world_count; i++) {
        const world_settings *own = &world->settings[i];
        const double row[WORLD_WIDTH] = {
            own->uniform[0],       own->uniform[1],   own->uniform[2],       own->G,
            own->softening,        own->damping_rate, own->damps_internally, own->damps_all_groups,
            own->spin_damping_rate};
        memcpy(rows + i * WORLD_WIDTH, row, sizeof row);
    }
    *digest += digest_of(rows, sizeof(double[WORLD_WIDTH]) * world->world_count, 0);
    TRY(hdf5_write_dataset(file, "/worlds", HDF5_F64, world->world_count, WORLD_WIDTH, rows));
    for (size_t i = 0; i < world->field_count; i++) {
        const tumble_field_def *own = &world->fields[i];
        const double row[FIXED_WIDTH] = {own->model,       own->world_index,  own->G,
                                         own->mass,        own->scale_radius, own->scale_height,
                                         own->position[0], own->position[1],  own->position[2]};
        memcpy(rows + i * FIXED_WIDTH, row, sizeof row);
    }
    *digest += digest_of(rows, sizeof(double[FIXED_WIDTH]) * world->field_count, 0);
    TRY(hdf5_write_dataset(file, "/fields", HDF5_F64, world->field_count, FIXED_WIDTH, rows));
    *digest += digest_of(world->damped_groups, sizeof(damped_group) * world->damped_group_count, 0);
    return hdf5_write_dataset(file, "/damped_groups", HDF5_U32, world->damped_group_count, 2, world->damped_groups);
}

tumble_status checkpoint_write_forces(checkpoint_file *file, const tumble_world *world) {
    double *rows;
    TRY(ALLOCATE(rows, MAX((size_t)world->world_count * WORLD_WIDTH, world->field_count * FIXED_WIDTH),
                 "a checkpoint"));
    tumble_status status = write_forces(file->file, world, rows, &file->digest);
    free(rows);
    return status;
}

static tumble_status restore_settings(tumble_world *world, i32 index, const double *row) {
    tumble_damping_def damping = tumble_default_damping();
    damping.linear = row[WORLD_DAMPING];
    damping.angular = row[WORLD_SPIN_DAMPING];
    damping.internal = row[WORLD_INTERNAL] != 0;
    TRY(tumble_set_uniform_gravity(world, index, row + WORLD_UNIFORM));
    TRY(tumble_set_gravitational_constant(world, index, row[WORLD_G]));
    TRY(tumble_set_softening(world, index, row[WORLD_SOFTENING]));
    TRY(tumble_set_damping(world, index, &damping));
    world->settings[index].damps_all_groups = row[WORLD_ALL_GROUPS] != 0;
    return TUMBLE_OK;
}

static tumble_status restore_field(tumble_world *world, const double *row) {
    REQUIRE(fabs(row[FIXED_MODEL]) < INT32_MAX && fabs(row[FIXED_WORLD]) < INT32_MAX,
            "a field's model or world is out of range");
    tumble_field_def def = tumble_default_field();
    def.model = (tumble_field_model)(i32)row[FIXED_MODEL];
    def.world_index = (i32)row[FIXED_WORLD];
    def.G = row[FIXED_G];
    def.mass = row[FIXED_MASS];
    def.scale_radius = row[FIXED_RADIUS];
    def.scale_height = row[FIXED_HEIGHT];
    vec3_store(def.position, vec3_load(row + FIXED_POSITION));
    return tumble_add_field(world, &def, NULL);
}

static tumble_status read_forces(checkpoint_file *file, tumble_world *world, void **table) {
    u64 rows;
    TRY(checkpoint_read_plain(file, "/worlds", HDF5_F64, WORLD_WIDTH * sizeof(double), WORLD_WIDTH, table, &rows));
    REQUIRE(rows == world->world_count, "%s: /worlds does not have a row for each world", file->path);
    for (size_t i = 0; i < rows; i++)
        TRY(checkpoint_blame(file, restore_settings(world, (i32)i, (double *)*table + i * WORLD_WIDTH)));
    TRY(checkpoint_read_plain(file, "/fields", HDF5_F64, FIXED_WIDTH * sizeof(double), FIXED_WIDTH, table, &rows));
    for (size_t i = 0; i < rows; i++)
        TRY(checkpoint_blame(file, restore_field(world, (double *)*table + i * FIXED_WIDTH)));
    TRY(checkpoint_read_plain(file, "/damped_groups", HDF5_U32, sizeof(damped_group), 2, table, &rows));
    damped_group *damped = *table;
    for (size_t i = 0; i < rows; i++)
        REQUIRE(damped[i].world < world->world_count && damped[i].group < world->groups.count,
                "%s: a damped group does not exist", file->path);
    *table = world->damped_groups;
    world->damped_groups = damped;
    world->damped_group_count = rows;
    return TUMBLE_OK;
}

tumble_status checkpoint_read_forces(checkpoint_file *file, tumble_world *world) {
    void *table = NULL;
    tumble_status status = read_forces(file, world, &table);
    free(table);
    return status;
}
