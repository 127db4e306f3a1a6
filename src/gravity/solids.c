#include "gravity/solids.h"

#include "core/memory.h"
#include "device/replay.h"

#include <string.h>

static const char *const WHAT = "the gravity of bodies";

// Changing one changes the order of sums, and so the last bits of results.
enum {
    PAIRS_PER_LAUNCH = 1 << 19,
    CPU_PAIRS = 1024, // enough to fill the device
    GPU_PAIRS = 1 << 17,
    CPU_SLICE_FACES = 256, // the fewest worth an item
    GPU_SLICE_FACES = 16,
    MOST_SLICES = 256, // of one solid, since one item adds them up
};

tumble_status solids_take_models(solid_gravity *own, device *device, const solid_library *library) {
    own->device = device;
    TRY(UPLOAD(device, own->models, library->models, library->model_count, WHAT));
    TRY(UPLOAD(device, own->faces, library->faces, library->face_count, WHAT));
    return UPLOAD(device, own->ellipsoids, library->ellipsoids, library->ellipsoid_count, WHAT);
}

// A mesh with few targets is cut up, so that many items share its faces. It depends on its own world alone.
static u32 slices_for(const device *device, const solid_model *model, solid_world world) {
    bool is_gpu = device->info.is_gpu;
    u32 wanted = (is_gpu ? GPU_PAIRS : CPU_PAIRS) / (world.point_count + world.solid_count);
    u32 most = MIN(model->face_count / (is_gpu ? GPU_SLICE_FACES : CPU_SLICE_FACES), MOST_SLICES);
    return MAX(MIN(wanted, most), 1);
}

static tumble_status lay_out(solid_gravity *own, const solid_census *census, solid_world *worlds) {
    for (u32 i = census->solid_count; i-- > 0;) {
        solid_world *world = worlds + census->solids[i].world;
        world->first_solid = i, world->solid_count++;
    }
    for (size_t i = 0; i < census->world_count; i++) {
        worlds[i].first_point = census->point_offsets[i * census->point_offset_stride];
        worlds[i].point_count = census->point_offsets[(i + 1) * census->point_offset_stride] - worlds[i].first_point;
        own->width = MAX(own->width, worlds[i].point_count + worlds[i].solid_count);
    }
    size_t capacity = 0;
    for (u32 i = 0; i < census->solid_count; i++) {
        solid_entry solid = census->solids[i];
        solid_world *world = worlds + solid.world;
        solid.first_slice = own->slice_count;
        solid.slice_count = slices_for(own->device, census->library->models + solid.model, *world);
        REQUIRE(own->slice_count < INT32_MAX, "too many bodies attract by their meshes");
        TRY(GROW(own->host_slices, capacity, (size_t)own->slice_count + solid.slice_count, WHAT));
        while (own->slice_count < solid.first_slice + solid.slice_count)
            own->host_slices[own->slice_count++] = i;
        world->first_slice = i == world->first_solid ? solid.first_slice : world->first_slice;
        world->end_slice = own->slice_count;
        own->host_solids[i] = solid;
    }
    for (size_t i = 0; i < census->world_count && census->meets_only_points; i++)
        worlds[i].solid_count = 0;
    return UPLOAD(own->device, own->worlds, worlds, census->world_count, WHAT);
}

tumble_status solids_prepare(solid_gravity *own, const solid_census *census) {
    device *device = own->device;
    device_forget_replays(device);
    solids_release(own);
    solid_world *worlds;
    TRY(ALLOCATE(own->host_solids, census->solid_count, WHAT));
    TRY(ALLOCATE(worlds, census->world_count, WHAT));
    tumble_status status = lay_out(own, census, worlds);
    free(worlds);
    TRY(status);
    own->solid_count = census->solid_count;
    own->slices_per_launch = MIN(MAX(PAIRS_PER_LAUNCH / MAX(own->width, 1), 1), own->slice_count);
    own->strands = MAX((u32)sqrt(own->width) / 2, 1);
    TRY(UPLOAD(device, own->solids, own->host_solids, own->solid_count, WHAT));
    TRY(UPLOAD(device, own->slices, own->host_slices, own->slice_count, WHAT));
    TRY(RESERVE(device, own->pairs, (size_t)own->slices_per_launch * own->width, WHAT));
    TRY(RESERVE(device, own->partial, (size_t)own->slices_per_launch * own->strands, WHAT));
    TRY(RESERVE(device, own->places, own->solid_count, WHAT));
    return RESERVE(device, own->pulls, own->solid_count, WHAT);
}

void solids_release(solid_gravity *own) {
    free(own->host_solids), free(own->host_slices);
    own->host_solids = NULL, own->host_slices = NULL;
    own->solid_count = own->slice_count = own->width = 0;
}

u64 solids_bytes(u64 solids, u64 points) {
    u64 width = solids + points, pairs = MAX(MIN(solids * (width + GPU_PAIRS), PAIRS_PER_LAUNCH), width);
    return pairs * (sizeof(solid_pair) + sizeof(solid_pull)) +
           solids * (sizeof(solid_model) + sizeof(solid_entry) + sizeof(solid_place) + 2 * sizeof(solid_pull));
}

// A launch spans no more worlds than slices, though some between may have no solid.
static u32 end_of_launch(const solid_gravity *own, u32 first) {
    u32 end = MIN(first + own->slices_per_launch, own->slice_count);
    u32 first_world = own->host_solids[own->host_slices[first]].world;
    while (own->host_solids[own->host_slices[end - 1]].world - first_world >= MAX(PAIRS_PER_LAUNCH / own->width, 1))
        end--;
    return end;
}

tumble_status solids_queue(const solid_gravity *own, const solid_points *points, double_buffer results,
                           u32 components) {
    device *device = own->device;
    TRY(buffer_zero(own->pulls.buffer, 0, own->solid_count));
    for (u32 first = 0, end; first < own->slice_count; first = end) {
        end = end_of_launch(own, first);
        u32 first_solid = own->host_slices[first], last_solid = own->host_slices[end - 1];
        u32 first_world = own->host_solids[first_solid].world, last_world = own->host_solids[last_solid].world;
#define LAUNCH own->worlds, own->solids, own->slices, points->order, first, own->width
        TRY(launch_solids_meet(device, (end - first) * own->width, LAUNCH, own->models, own->faces, own->ellipsoids,
                               own->places, points->positions, own->pairs));
        TRY(launch_solids_pull_targets(device, (last_world + 1 - first_world) * own->width, LAUNCH, own->pairs,
                                       first_world, end, own->pulls, results, components));
        TRY(launch_solids_react(device, (end - first) * own->strands, LAUNCH, own->pairs, points->masses, own->strands,
                                own->partial));
#undef LAUNCH
        TRY(launch_solids_pull_sources(device, last_solid + 1 - first_solid, own->solids, own->partial, first_solid,
                                       first, end, own->strands, own->pulls));
    }
    return TUMBLE_OK;
}
