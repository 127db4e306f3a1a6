// The `flow` and `region` probes.
#include "core/memory.h"
#include "geometry/shape.h"
#include "scene/build/grains.h"
#include "scene/run/rows.h"
#include "scene/run/table.h"
#include "world/part/gather.h"

const char flow_header[] = TABLE_START "count,mass,mass_rate\n";
const char region_header[] = TABLE_START "count,mass,solid_fraction,coordination,vx,vy,vz,sxx,syy,szz,syz,szx,sxy\n";

static tumble_status write_flow_row(const row_source *from, const scene_probe *probe, double *marks) {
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
    tumble_id ids[CHUNK];
} region_chunk;

typedef struct inner_grain {
    vec3 position, velocity;
    double mass, radius, stress[STRESSES];
    uint32_t coordination;
    int32_t world;
} inner_grain;

// Rank 0 adds up all ranks' grains in order of id, so that the sums round as one device's do.
typedef struct region_survey {
    const row_source *from;
    shape region;
    region_chunk *chunk;
    inner_grain *grains;
    tumble_id *ids;
    size_t count, capacities[2];
} region_survey;

static void add_products(double sums[STRESSES], vec3 v, double weight) {
    const double products[STRESSES] = {v.x * v.x, v.y * v.y, v.z * v.z, v.y * v.z, v.z * v.x, v.x * v.y};
    for (int part = 0; part < STRESSES; part++)
        sums[part] += weight * products[part];
}

static bool encloses(const shape *region, vec3 point) {
    vec3 local = quaternion_turn_back(region->orientation, vec3_sub(point, region->position));
    return region->mesh ? mesh_contains(region->mesh, local) : solid_nearest(region->solid, 0, local).distance <= 0;
}

static void add_grain(const tumble_scene *scene, const inner_grain *grain, region_sums *sums) {
    double mass = grain->mass, volume = sphere_volume(grain->radius);
    vec3 drift = vec3_sub(grain->velocity, scene_flow_at(scene, grain->position));
    if (sums->count++ == 0)
        sums->first_drift = drift;
    drift = vec3_sub(drift, sums->first_drift);
    sums->mass += mass;
    sums->volume += volume;
    sums->contacts += grain->coordination;
    sums->momentum = vec3_add_scaled(sums->momentum, grain->velocity, mass);
    sums->drift = vec3_add_scaled(sums->drift, drift, mass);
    add_products(sums->drift_products, drift, mass);
    for (int part = 0; part < STRESSES; part++)
        sums->stress[part] += volume * grain->stress[part];
}

static tumble_status add_grains(void *context, uint64_t first, size_t count, const void *records) {
    (void)first;
    const row_source *from = ((const region_survey *)context)->from;
    const inner_grain *grains = records;
    for (size_t i = 0; i < count; i++)
        add_grain(from->scene, grains + i, from->region_sums + grains[i].world);
    return TUMBLE_OK;
}

static tumble_status list_inner_grains(region_survey *self, tumble_selection range) {
    tumble_world *world = self->from->world;
    region_chunk *all = self->chunk;
    TRY(tumble_get_ids(world, range, all->ids));
    TRY(tumble_get_positions(world, range, (double *)all->positions));
    TRY(tumble_get_velocities(world, range, (double *)all->velocities));
    TRY(tumble_get_masses(world, range, all->masses));
    TRY(tumble_get_radii(world, range, all->radii));
    TRY(tumble_get_stresses(world, range, all->stresses[0]));
    TRY(tumble_get_coordination(world, range, all->coordination));
    TRY(tumble_get_world_indices(world, range, all->worlds));
    TRY(GROW(self->grains, self->capacities[0], self->count + range.count, "a region probe"));
    TRY(GROW(self->ids, self->capacities[1], self->count + range.count, "a region probe"));
    for (size_t i = 0; i < range.count; i++) {
        if (!(all->radii[i] > 0 && encloses(&self->region, all->positions[i])))
            continue;
        inner_grain *own = self->grains + self->count;
        *own = (inner_grain){all->positions[i],
                             all->velocities[i],
                             all->masses[i],
                             all->radii[i],
                             .coordination = all->coordination[i],
                             .world = all->worlds[i]};
        memcpy(own->stress, all->stresses[i], sizeof own->stress);
        self->ids[self->count++] = all->ids[i];
    }
    return TUMBLE_OK;
}

static tumble_status sum_region(region_survey *self) {
    tumble_world *world = self->from->world;
    collation plan;
    TRY(ALLOCATE(self->chunk, 1, "a region probe"));
    TRY(world_refresh(world, DERIVED_CONTACTS));
    for (uint64_t first = 0, count = part_own_count(world); first < count; first += CHUNK)
        TRY(list_inner_grains(self, tumble_range(first, MIN(count - first, CHUNK))));
    TRY(collation_plan(part_team(world), self->ids, self->count, 1, &plan));
    return collate(&plan, &(record_flow){sizeof *self->grains, CHUNK, self->grains, NULL, add_grains, self});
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
    region_survey self = {.from = from};
    TRY(shape_from_def(&probe->shape, &self.region));
    TRY(ALLOCATE(from->region_sums, from->scene->worlds, "a region probe"));
    tumble_status status = sum_region(&self);
    free(self.chunk), free(self.grains), free(self.ids);
    return status;
}

static tumble_status write_region_row(row_source *from, const scene_probe *probe) {
    if (!from->region_sums)
        TRY(sum_all_worlds(from, probe));
    write_row_start(from);
    write_means(from->stream, from->region_sums + from->index, scene_shape_volume(&probe->shape));
    return TUMBLE_OK;
}

tumble_status write_probe_rows(row_source *from, const scene_probe *probe, double *marks) {
    if (probe->type == PROBE_WHEEL)
        return write_wheel_row(from, &probe->wheel, marks);
    if (probe->type == PROBE_FLOW)
        return write_flow_row(from, probe, marks);
    return probe->type == PROBE_CLUSTERS ? write_cluster_rows(from, probe) : write_region_row(from, probe);
}

void free_row_source(row_source *from) {
    scene_free_census(&from->census);
    free(from->region_sums);
}
