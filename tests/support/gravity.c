#include "support/gravity.h"

#include "core/memory.h"
#include "gravity/multipole/scratch.h"

static const char *const WHAT = "a test";

static gravity_bodies upload_case(device *device, const gravity_case *chosen, const u32 *worlds) {
    const bodies *bodies = chosen->bodies;
    const tumble_gravity_def *gravity = &chosen->def.gravity;
    gravity_bodies made = {.is_spline = gravity->kernel == TUMBLE_KERNEL_SPLINE,
                           .image_count = chosen->image_count,
                           .wanted_count = chosen->wanted_count};
    for (size_t i = 0; i < bodies->count; i++)
        made.has_own_softenings |= bodies->softenings[i] != bodies->softenings[0];
    assert_ok(UPLOAD(device, made.positions, bodies->positions, bodies->count, WHAT));
    assert_ok(UPLOAD(device, made.masses, bodies->masses, bodies->count, WHAT));
    assert_ok(UPLOAD(device, made.softenings, bodies->softenings, bodies->count, WHAT));
    assert_ok(UPLOAD(device, made.worlds, worlds, bodies->count, WHAT));
    assert_ok(RESERVE(device, made.laws, (size_t)chosen->def.worlds, WHAT));
    for (size_t i = 0; i < (size_t)chosen->def.worlds; i++)
        assert_ok(buffer_write(made.laws.buffer, i, 1, &(gravity_law){gravity->G, gravity->softening}));
    if (chosen->images)
        assert_ok(UPLOAD(device, made.images, chosen->images, chosen->image_count, WHAT));
    if (chosen->wanted)
        assert_ok(UPLOAD(device, made.wanted, chosen->wanted, chosen->wanted_count, WHAT));
    return made;
}

tumble_world_def multipole_def(double tolerance, double softening) {
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, softening);
    def.gravity.method = TUMBLE_METHOD_FMM, def.gravity.tolerance = tolerance;
    return def;
}

double percentile_of(double *values, size_t count, size_t percent) {
    median_of(values, count);
    return values[count * percent / 100];
}

gravity_found evaluate_case(const gravity_case *chosen) {
    u32 count = (u32)chosen->bodies->count, *one_world;
    device *device;
    mutual_gravity mutual = {0};
    gravity_found found = {0};
    vec3_buffer accelerations = {0};
    double_buffer potentials = {0};
    assert_ok(ALLOCATE(one_world, count, WHAT));
    assert_ok(ALLOCATE(found.accelerations, count, WHAT));
    assert_ok(ALLOCATE(found.potentials, count, WHAT));
    assert_ok(device_open(&chosen->def.device, chosen->def.precision, &device));
    assert_ok(RESERVE(device, accelerations, count, WHAT));
    assert_ok(RESERVE(device, potentials, count, WHAT));
    gravity_census census = {.masses = chosen->bodies->masses,
                             .softenings = chosen->bodies->softenings,
                             .worlds = chosen->worlds ? chosen->worlds : one_world,
                             .count = count,
                             .target_count = count - chosen->ghost_count,
                             .world_count = (u32)chosen->def.worlds,
                             .image_count = chosen->image_count,
                             .method = chosen->def.gravity.method,
                             .tolerance = chosen->def.gravity.tolerance,
                             .is_spline = chosen->def.gravity.kernel == TUMBLE_KERNEL_SPLINE};
    gravity_bodies on_device = upload_case(device, chosen, census.worlds);
    assert_ok(mutual_prepare(&mutual, device, &census));
    if (chosen->list_room)
        mutual.multipole->host_trees[0].list_room = chosen->list_room;
    assert_ok(mutual_tune(&mutual, &on_device));
    assert_ok(mutual_queue(&mutual, &on_device, (gravity_results){{accelerations.buffer}, .are_by_row = true}));
    assert_ok(mutual_queue(&mutual, &on_device, (gravity_results){potentials, true, .are_by_row = true}));
    assert_ok(buffer_read(accelerations.buffer, 0, count, found.accelerations));
    assert_ok(buffer_read(potentials.buffer, 0, count, found.potentials));
    if (mutual.uses_multipoles && !chosen->wanted) {
        u64 work;
        tree built;
        assert_ok(multipole_count_work(mutual.multipole, &mutual.roster, census.world_count - 1, &on_device, &work));
        assert_ok(buffer_read(mutual.multipole->scratch.trees.buffer, census.world_count - 1, 1, &built));
        found.work = (double)work / count, found.leaf_size = built.most_bodies[0];
    }
    mutual_release(&mutual);
    device_close(device);
    free(one_world);
    return found;
}

void free_found(gravity_found *found) {
    free(found->accelerations);
    free(found->potentials);
}

bodies tiled_sources(const gravity_case *chosen, u32 world) {
    const bodies *home = chosen->bodies;
    bodies tiled = make_bodies(home->count * (chosen->image_count + 1));
    for (size_t i = 0; i < tiled.count; i++) {
        size_t row = i % home->count, image = i / home->count;
        tiled.positions[i] = image ? vec3_add(home->positions[row], chosen->images[image - 1]) : home->positions[row];
        tiled.masses[i] = !chosen->worlds || chosen->worlds[row] == world ? home->masses[row] : 0;
        tiled.softenings[i] = home->softenings[row];
    }
    return tiled;
}

tumble_world *read_world(const char *path, const tumble_world_def *def) {
    tumble_world *world;
    tumble_reader *reader;
    tumble_chunk chunk = tumble_default_chunk();
    assert_ok(tumble_world_create(def, &world));
    assert_ok(tumble_reader_open(path, TUMBLE_FORMAT_AUTO, &reader));
    do {
        assert_ok(tumble_reader_next(reader, &chunk));
        tumble_particles_def particles = tumble_default_particles();
        particles.count = chunk.count;
        particles.positions = chunk.positions;
        particles.velocities = chunk.velocities;
        particles.masses = chunk.masses;
        particles.source_ids = chunk.source_ids;
        assert_ok(tumble_add_particles(world, &particles, NULL));
    } while (chunk.count);
    tumble_reader_close(reader);
    return world;
}
