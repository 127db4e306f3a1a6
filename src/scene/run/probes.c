// The `flow` and `region` probes.
#include "core/memory.h"
#include "geometry/shape.h"
#include "scene/build/grains.h"
#include "scene/run/rows.h"
#include "scene/run/table.h"

const char flow_header[] = TABLE_START "count,mass,mass_rate\n";
const char region_header[] = TABLE_START "count,mass,solid_fraction,coordination,vx,vy,vz,sxx,syy,szz,syz,szx,sxy\n";

tumble_status write_flow_row(const row_source *from, const scene_probe *probe, double *marks) {
    tumble_world *world = from->world;
    int64_t count;
    double mass, interval = tumble_time(world) - marks[0];
    TRY(tumble_get_flow(world, probe->plane + from->index, &count, &mass));
    const double row[] = {(double)count, mass, interval > 0 ? (mass - marks[1]) / interval : 0};
    marks[0] = tumble_time(world);
    marks[1] = mass;
    write_row_start(from);
    write_csv_numbers(from->stream, row, COUNT_OF(row));
    (void)fputc('\n', from->stream);
    return TUMBLE_OK;
}

enum { CHUNK = 16384, STRESSES = 6 };

// Sums over the grains whose centres are in the region. A drift is a velocity less the domain's shear flow, and less
// that of the first grain, so that a fast region keeps the digits of its spread.
typedef struct region_sums {
    double count, mass, volume, contacts;
    vec3 momentum, first_drift, drift;
    double stress[STRESSES], drift_products[STRESSES];
} region_sums;

typedef struct region_chunk {
    vec3 positions[CHUNK], velocities[CHUNK];
    double masses[CHUNK], radii[CHUNK], stresses[CHUNK][STRESSES];
    uint32_t coordination[CHUNK];
    int32_t worlds[CHUNK];
} region_chunk;

static void add_products(double sums[STRESSES], vec3 v, double weight) {
    const double products[STRESSES] = {v.x * v.x, v.y * v.y, v.z * v.z, v.y * v.z, v.z * v.x, v.x * v.y};
    for (int part = 0; part < STRESSES; part++)
        sums[part] += weight * products[part];
}

static bool encloses(const shape *region, vec3 point) {
    vec3 local = quaternion_turn_back(region->orientation, vec3_sub(point, region->position));
    return region->mesh ? mesh_contains(region->mesh, local) : solid_nearest(region->solid, 0, local).distance <= 0;
}

static void add_grain(const tumble_scene *scene, const region_chunk *grains, size_t i, region_sums *sums) {
    double mass = grains->masses[i], volume = sphere_volume(grains->radii[i]);
    vec3 drift = vec3_sub(grains->velocities[i], scene_flow_at(scene, grains->positions[i]));
    if (sums->count++ == 0)
        sums->first_drift = drift;
    drift = vec3_sub(drift, sums->first_drift);
    sums->mass += mass;
    sums->volume += volume;
    sums->contacts += grains->coordination[i];
    sums->momentum = vec3_add_scaled(sums->momentum, grains->velocities[i], mass);
    sums->drift = vec3_add_scaled(sums->drift, drift, mass);
    add_products(sums->drift_products, drift, mass);
    for (int part = 0; part < STRESSES; part++)
        sums->stress[part] += volume * grains->stresses[i][part];
}

static tumble_status sum_region(const tumble_scene *scene, const shape *region, tumble_world *world,
                                region_chunk *grains, region_sums *sums) {
    for (uint64_t first = 0; first < tumble_count(world); first += CHUNK) {
        tumble_selection chunk = tumble_range(first, MIN(tumble_count(world) - first, CHUNK));
        TRY(tumble_get_positions(world, chunk, (double *)grains->positions));
        TRY(tumble_get_velocities(world, chunk, (double *)grains->velocities));
        TRY(tumble_get_masses(world, chunk, grains->masses));
        TRY(tumble_get_radii(world, chunk, grains->radii));
        TRY(tumble_get_stresses(world, chunk, grains->stresses[0]));
        TRY(tumble_get_coordination(world, chunk, grains->coordination));
        TRY(tumble_get_world_indices(world, chunk, grains->worlds));
        for (size_t i = 0; i < chunk.count; i++)
            if (grains->radii[i] > 0 && encloses(region, grains->positions[i]))
                add_grain(scene, grains, i, sums + grains->worlds[i]);
    }
    return TUMBLE_OK;
}

// The stress is that of the contacts, less the flux of momentum by motion about the mean.
static void write_means(FILE *stream, region_sums *sums, double volume) {
    double per_mass = sums->count > 0 ? 1 / sums->mass : 0;
    vec3 velocity = vec3_scale(sums->momentum, per_mass);
    const double row[] = {
        sums->count, sums->mass, sums->volume / volume, sums->contacts / fmax(sums->count, 1), velocity.x,
        velocity.y,  velocity.z};
    write_csv_numbers(stream, row, COUNT_OF(row));
    add_products(sums->drift_products, sums->drift, -per_mass);
    for (int part = 0; part < STRESSES; part++)
        sums->stress[part] = (sums->stress[part] - sums->drift_products[part]) / volume;
    write_csv_numbers(stream, sums->stress, STRESSES);
    (void)fputc('\n', stream);
}

static tumble_status sum_all_worlds(row_source *from, const scene_probe *probe) {
    shape region;
    region_chunk *grains;
    TRY(shape_from_def(&probe->shape, &region));
    TRY(ALLOCATE(from->region_sums, from->scene->worlds, "a region probe"));
    TRY(ALLOCATE(grains, 1, "a region probe"));
    tumble_status status = sum_region(from->scene, &region, from->world, grains, from->region_sums);
    free(grains);
    return status;
}

tumble_status write_region_row(row_source *from, const scene_probe *probe) {
    if (!from->region_sums)
        TRY(sum_all_worlds(from, probe));
    write_row_start(from);
    write_means(from->stream, from->region_sums + from->index, scene_shape_volume(&probe->shape));
    return TUMBLE_OK;
}
